//! URDF: a tree of links, each a node of its name, and a [`Robot`](scumble_scene::Robot) of the joints that move them.
//!
//! Only what shows is read. Masses, transmissions and Gazebo's elements are passed over in silence, as nearly every file has them.

mod joints;
mod packages;
mod shapes;

use std::collections::HashMap;
use std::path::Path;

use joints::Connection;
use scumble_scene::{Metadata, Node, UpAxis};
use shapes::Shapes;

use crate::error::{Brief, ErrorKind, Fault, Result, Within, ensure};
use crate::importer::Importer;
use crate::model::{Model, ModelRobot};
use crate::xml::{self, Element, Tree};

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    let text = xml::text(importer, path, file);
    let tree = Tree::parse(&text, importer.budget)?;
    let robot = tree.root();
    refuse_xacro(robot, path)?;
    ensure!(robot.name() == "robot", "its top element is {}, where URDF has <robot>", Brief(robot.full_name));

    let links = Links::of(robot)?;
    let mut connections =
        robot.all("joint").map(|joint| Connection::read(joint, &links.numbers)).collect::<Result<Vec<_>>>()?;
    let (mut model, mut shapes) = (Model::new(path), Shapes::new(path, robot));
    let mut nodes = vec![0; links.all.len()];
    for (link, connection) in links.in_order(&connections)? {
        let (name, element) = &links.all[link];
        let node = Node::empty().named(name);
        nodes[link] = match connection.map(|index| &mut connections[index]) {
            Some(connection) => connection.add(&mut model, nodes[connection.parent], node),
            None => model.add(None, node),
        };
        shapes.add(importer, &mut model, nodes[link], name, *element).within(|| format!("link {}", Brief(name)))?;
    }
    shapes.finish(importer);

    let name = robot.attribute("name").unwrap_or_default().into_owned();
    (model.up, model.metres_per_unit) = (Some(UpAxis::Z), Some(1.0));
    model.metadata = Metadata::new().with("robot", &*name);
    let joints = joints::finish(connections, |message| importer.warn(path, message));
    model.robots.push(ModelRobot { name, joints, is_unposed: true });
    Ok(model)
}

/// A file that xacro has expanded still declares its namespace, so only its elements and substitutions count.
fn refuse_xacro(robot: Element<'_>, path: &Path) -> Result<()> {
    let has_substitution =
        |element: &Element<'_>| element.attributes().flatten().any(|(_, value)| value.contains("${"));
    let is_read = |element: &Element<'_>| matches!(element.name(), "link" | "joint" | "material");
    let mut shown = robot.children().filter(is_read).flat_map(|element| element.descendants().chain([element]));
    let is_macro = |element: &Element<'_>| element.full_name.starts_with("xacro:");
    let Some(element) = robot.descendants().find(is_macro).or_else(|| shown.find(has_substitution)) else {
        return Ok(());
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let plain = format!("{}.urdf", name.split('.').next().unwrap_or_default());
    let plain = if plain == name { format!("expanded-{plain}") } else { plain };
    let [name, plain] = [&*name, &plain].map(os_display::Quotable::maybe_quote);
    let cause = format!(
        "this is a xacro file; expand it with `xacro {name} > {plain}`, and open that (`pip install xacro` has the command)"
    );
    Err(element.locate(Fault::new(ErrorKind::UnknownFormat, cause)))
}

struct Links<'a> {
    all: Vec<(String, Element<'a>)>,
    numbers: HashMap<String, usize>,
}

impl<'a> Links<'a> {
    fn of(robot: Element<'a>) -> Result<Self> {
        let mut links = Self { all: Vec::new(), numbers: HashMap::new() };
        for link in robot.all("link") {
            let name = link.require("name")?.into_owned();
            if links.numbers.insert(name.clone(), links.all.len()).is_some() {
                return Err(link.fault(format_args!("two links are named {}", Brief(&name))));
            }
            links.all.push((name, link));
        }
        ensure!(!links.all.is_empty(), "it has no <link>");
        Ok(links)
    }

    /// Each link, with the connection to its parent, depth first.
    fn in_order(&self, connections: &[Connection<'_>]) -> Result<Vec<(usize, Option<usize>)>> {
        let (mut below, mut has_parent) = (vec![Vec::new(); self.all.len()], vec![false; self.all.len()]);
        for (index, connection) in connections.iter().enumerate() {
            if std::mem::replace(&mut has_parent[connection.child], true) {
                let name = Brief(&self.all[connection.child].0);
                return Err(connection
                    .element
                    .fault(format_args!("link {name} is the child of two joints; URDF has no loops")));
            }
            below[connection.parent].push((connection.child, Some(index)));
        }
        let mut pending =
            Vec::from_iter((0..self.all.len()).rev().filter(|&link| !has_parent[link]).map(|link| (link, None)));
        let (mut order, mut is_reached) = (Vec::new(), vec![false; self.all.len()]);
        while let Some((link, connection)) = pending.pop() {
            is_reached[link] = true;
            order.push((link, connection));
            pending.extend(below[link].iter().rev());
        }
        let Some(lost) = is_reached.iter().position(|is_reached| !is_reached) else { return Ok(order) };
        let (name, link) = &self.all[lost];
        Err(link
            .locate(Fault::new(ErrorKind::Cycle, format_args!("the joints above link {} make a cycle", Brief(name)))))
    }
}
