//! 3MF: the core specification, with the extensions for materials and production, and what slicers add to their projects.
//!
//! Each item of the build is a node, with a child for each component. An object is made into meshes once.

mod meshes;
mod package;
mod part;
mod properties;
mod slicers;

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use glam::{DAffine3, DVec3};
use meshes::Mesher;
use package::Package;
use part::{Part, Reference};
use scumble_scene::{Node, UpAxis};
use slicers::{Project, Setting};

use crate::archive::{Archive, part_name};
use crate::error::{Brief, Fault, Result};
use crate::importer::Importer;
use crate::model::Model;
use crate::model::templates::{self, Template, Usage};

/// An object, and how a slicer has set it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    part: String,
    id: u32,
    setting: Setting,
}

struct Reader<'a> {
    archive: Package<'a>,
    project: Project,
    /// The name of the part that has the build.
    main: String,
    parts: HashMap<String, Rc<Part>>,
    mesher: Mesher,
    numbers: HashMap<Key, usize>,
    templates: Vec<Template>,
    unread: Vec<(usize, Key)>,
}

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    let mut archive = Package { path, parts: Archive::open(file, "a 3MF file")? };
    let (main, project) = (archive.main_part(importer)?, Project::read(importer, &mut archive)?);
    let (parts, mesher, numbers, templates, unread) = Default::default();
    let mut reader = Reader { archive, project, main: main.clone(), parts, mesher, numbers, templates, unread };
    let part = reader.part(importer, &main)?;
    let mut roots = Vec::new();
    for item in &part.build {
        let (template, transform) = reader.usage(&main, item, reader.project.object(item.id));
        roots.push((template, DAffine3::from_scale(DVec3::splat(part.metres_per_unit)) * transform));
    }
    while let Some((number, key)) = reader.unread.pop() {
        reader.templates[number] = reader.template(importer, &key)?;
    }
    if roots.is_empty() {
        importer.warn(path, "its build has no items");
    }
    let mut model = Model::new(path);
    (model.up, model.metres_per_unit) = (Some(UpAxis::Z), Some(part.metres_per_unit));
    model.metadata = part.metadata.clone();
    templates::expand(&mut model, &reader.templates, &roots, importer.budget)?;
    Ok(model)
}

impl Reader<'_> {
    fn part(&mut self, importer: &mut Importer<'_>, name: &str) -> Result<Rc<Part>> {
        if !self.parts.contains_key(name) {
            self.parts.insert(name.into(), Rc::new(Part::read(importer, &mut self.archive, name)?));
        }
        Ok(self.parts[name].clone())
    }

    /// `part` is the one that has the reference.
    fn usage(&mut self, part: &str, reference: &Reference, setting: Setting) -> Usage {
        let key = Key { part: reference.part.as_deref().map_or(part.into(), part_name), id: reference.id, setting };
        let number = *self.numbers.entry(key.clone()).or_insert_with(|| {
            self.unread.push((self.templates.len(), key));
            self.templates.push(Template::default());
            self.templates.len() - 1
        });
        (number, reference.transform)
    }

    fn template(&mut self, importer: &mut Importer<'_>, Key { part: name, id, setting }: &Key) -> Result<Template> {
        let part = self.part(importer, name)?;
        let object =
            part.objects.get(id).ok_or_else(|| Fault::invalid(format_args!("{} has no object {id}", Brief(name))))?;
        importer.budget.spend_on::<[Template; 2]>(1 + object.components.len())?;
        let label = setting.name.clone().or(object.name.clone()).unwrap_or_else(|| format!("object {id}"));
        let mut template = Template { node: Node::empty(), children: Vec::new() };
        let volumes = if *name == self.main { self.project.volumes(*id) } else { &[] };
        let mut node_of = |triangles, setting: &Setting, label: &str| {
            let filaments = (&self.project.filaments[..], setting.filament);
            let node = self.mesher.node(importer, &mut self.archive, (name, &part), object, triangles, filaments);
            node.map(|node| node.named(label).visible(!setting.is_helper))
                .map_err(|fault| fault.within(format_args!("object {id}")))
        };
        for (triangles, own) in volumes {
            let own = own.within(setting);
            let node = node_of(triangles.clone(), &own, own.name.as_deref().unwrap_or(&label))?;
            template.children.push((self.templates.len(), DAffine3::IDENTITY));
            self.templates.push(Template { node, children: Vec::new() });
        }
        let triangles = if volumes.is_empty() { 0..object.triangles.len() } else { 0..0 };
        template.node = node_of(triangles, setting, &label)?.metadata(object.metadata.clone());
        for component in &object.components {
            let own = if *name == self.main { self.project.component(*id, component.id) } else { Setting::default() };
            template.children.push(self.usage(name, component, own.within(setting)));
        }
        Ok(template)
    }
}
