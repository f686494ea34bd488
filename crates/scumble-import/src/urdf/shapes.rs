//! A link's visual or collision geometry, and its materials.
//!
//! ROS's rules hold for a mesh file: its unit counts and its up axis does not, and the link's material colours only what has
//! none of its own.

use std::collections::HashMap;
use std::f64::consts::FRAC_PI_2;
use std::path::Path;

use glam::{DAffine3, DVec3};
use scumble_scene::{Color, Content, Material, MaterialId, Mesh, MeshId, Node, Part, TextureSlot};

use super::joints::origin;
use super::packages::Packages;
use crate::error::{Brief, Result, ensure};
use crate::importer::Importer;
use crate::model::Model;
use crate::plain::parts::default_material;
use crate::xml::Element;

pub(super) struct Shapes<'a> {
    path: &'a Path,
    robot: Element<'a>,
    packages: Packages<'a>,
    /// The first `<material>` of each name that says how it looks.
    definitions: HashMap<String, Element<'a>>,
    /// By the number of their element.
    materials: HashMap<Option<usize>, MaterialId>,
    /// The cube, the sphere and the cylinder.
    primitives: [Option<MeshId>; 3],
    is_empty: bool,
}

#[derive(Clone, Copy)]
enum Primitive {
    Cube,
    Sphere,
    Cylinder,
}

fn is_defined(material: &Element<'_>) -> bool {
    material.child("color").or(material.child("texture")).is_some()
}

/// Whether a mesh file has left a material to its reader.
fn is_unpainted(material: &Material) -> bool {
    *material == default_material(&Mesh::default())
}

impl<'a> Shapes<'a> {
    pub fn new(path: &'a Path, robot: Element<'a>) -> Self {
        let of_links = robot.all("link").flat_map(Element::descendants).filter(|it| it.name() == "material");
        let mut definitions = HashMap::new();
        for material in robot.all("material").chain(of_links).filter(is_defined) {
            definitions.entry(material.attribute("name").unwrap_or_default().into_owned()).or_insert(material);
        }
        let (packages, materials) = (Packages::new(path), HashMap::new());
        Self { path, robot, packages, definitions, materials, primitives: [None; 3], is_empty: true }
    }

    /// Adds the geometry of a link below its node.
    pub fn add(
        &mut self,
        importer: &mut Importer<'_>,
        model: &mut Model,
        parent: usize,
        name: &str,
        link: Element<'a>,
    ) -> Result<()> {
        let kind = if importer.reading.collision { "collision" } else { "visual" };
        for shape in link.all(kind) {
            let Some(geometry) = shape.child("geometry").and_then(|it| it.children().next()) else { continue };
            let own_name = shape.attribute("name").filter(|own| !own.is_empty() && own != name);
            let name = own_name.map_or_else(|| format!("{name} {kind}"), Into::into);
            let origin = origin(shape)?;
            for (transform, node) in self.nodes(importer, shape, geometry)? {
                importer.budget.spend((size_of::<Node>() + name.len() + size_of_val(node.content.parts())) as u64)?;
                model.add(Some(parent), node.named(&name).transform(origin * transform));
                importer.budget.check_nodes(model.node_count())?;
                self.is_empty = false;
            }
        }
        Ok(())
    }

    pub fn finish(self, importer: &mut Importer<'_>) {
        let has_collisions = || self.robot.all("link").any(|link| link.child("collision").is_some());
        match (self.is_empty, importer.reading.collision) {
            (false, _) => {}
            (_, true) => importer.warn(self.path, "it has no collision geometry"),
            _ if has_collisions() => {
                importer.warn(self.path, "it has no visual geometry; --collision shows the other kind")
            }
            _ => importer.warn(self.path, "it has no geometry"),
        }
    }

    fn nodes(
        &mut self,
        importer: &mut Importer<'_>,
        shape: Element<'a>,
        geometry: Element<'a>,
    ) -> Result<Vec<(DAffine3, Node)>> {
        let size = |name| geometry.array_in(&geometry.require(name)?).map(|[size]| size);
        let ball = |radius: f64, z: f64| {
            (
                Primitive::Sphere,
                DAffine3::from_translation(DVec3::Z * z) * DAffine3::from_scale(DVec3::splat(2.0 * radius)),
            )
        };
        let tube = |radius: f64, length: f64| {
            let scale = DAffine3::from_scale(DVec3::new(2.0 * radius, length, 2.0 * radius));
            (Primitive::Cylinder, DAffine3::from_rotation_x(FRAC_PI_2) * scale)
        };
        let primitives = match geometry.name() {
            "mesh" => return self.mesh_nodes(importer, shape, geometry),
            "box" => {
                vec![(Primitive::Cube, DAffine3::from_scale(geometry.array_in(&geometry.require("size")?)?.into()))]
            }
            "sphere" => vec![ball(size("radius")?, 0.0)],
            "cylinder" => vec![tube(size("radius")?, size("length")?)],
            "capsule" => {
                let (radius, length) = (size("radius")?, size("length")?);
                vec![tube(radius, length), ball(radius, length / 2.0), ball(radius, -length / 2.0)]
            }
            other => {
                importer.warn(self.path, format_args!("geometry of the kind {} is left out", Brief(other)));
                return Ok(Vec::new());
            }
        };
        let material = self.material(importer, shape)?;
        let node = |(primitive, transform)| Ok((transform, Node::mesh(self.primitive(importer, primitive)?, material)));
        primitives.into_iter().map(node).collect()
    }

    fn primitive(&mut self, importer: &mut Importer<'_>, primitive: Primitive) -> Result<MeshId> {
        let (known, make) =
            (&mut self.primitives[primitive as usize], [Mesh::cube, Mesh::sphere, Mesh::cylinder][primitive as usize]);
        let id = known.map_or_else(|| importer.add_mesh(make()), Ok)?;
        Ok(*known.insert(id))
    }

    fn mesh_nodes(
        &mut self,
        importer: &mut Importer<'_>,
        shape: Element<'a>,
        mesh: Element<'a>,
    ) -> Result<Vec<(DAffine3, Node)>> {
        let reference = mesh.require("filename")?;
        let scale = match mesh.numbers_in(&mesh.attribute("scale").unwrap_or_default())?[..] {
            [factor] => DVec3::splat(factor),
            _ => mesh.array("scale")?.map_or(DVec3::ONE, DVec3::from),
        };
        let file = self.packages.find(importer, "mesh", &reference).map_err(|fault| mesh.locate(fault))?;
        let model = importer.model(&file, importer.reading.for_other_files())?;
        ensure!(model.borrowed.is_none() && model.robots.is_empty(), "{} is no file of meshes", Brief(&reference));
        let mut nodes = Vec::new();
        for (transform, node) in model.drawables() {
            let mut node = node.clone();
            let parts: &mut [Part] = match &mut node.content {
                Content::Mesh(part) => std::slice::from_mut(part),
                Content::Parts(parts) => parts,
                _ => &mut [],
            };
            for part in parts {
                if importer.scene().material(part.material).is_ok_and(is_unpainted) {
                    importer.replaced_materials.push(part.material);
                    part.material = self.material(importer, shape)?;
                }
            }
            nodes.push((DAffine3::from_scale(scale) * transform, node));
        }
        Ok(nodes)
    }

    /// The material of a `<visual>` or `<collision>`.
    fn material(&mut self, importer: &mut Importer<'_>, shape: Element<'a>) -> Result<MaterialId> {
        let given = shape.child("material");
        let name = given.and_then(|it| it.attribute("name")).filter(|name| !name.is_empty());
        let definition = given.filter(is_defined).or_else(|| self.definitions.get(name.as_deref()?).copied());
        if let (None, Some(name)) = (definition, &name) {
            importer.warn(self.path, format_args!("material {} is not defined; what has it is grey", Brief(name)));
        }
        let key = definition.map(|it| it.number);
        if let Some(&known) = self.materials.get(&key) {
            return Ok(known);
        }
        let mut material = default_material(&Mesh::default());
        if let Some(definition) = definition {
            material.name = name.map(Into::into);
            material.color = definition.child("color").map_or(Ok(Color::WHITE), color)?;
            let image =
                definition.child("texture").and_then(|it| it.attribute("filename")).filter(|name| !name.is_empty());
            if let Some(name) = image {
                let found = self.packages.find(importer, "texture", &name).map(|path| importer.disk.identity(&path));
                let texture = importer.found_texture(self.path, &name, found)?;
                material.textures.extend(texture.map(|texture| (TextureSlot::Color, texture.into())));
            }
        }
        let id = importer.add_material(material)?;
        self.materials.insert(key, id);
        Ok(id)
    }
}

/// sRGB, as RViz shows it. Some files count to 255.
fn color(element: Element<'_>) -> Result<Color> {
    let text = element.require("rgba")?;
    let [r, g, b, a] =
        element.array_in(&text).or_else(|fault| element.array_in(&format!("{text} 1")).map_err(|_| fault))?;
    let full = if r.max(g).max(b) >= 16.0 { 255.0 } else { 1.0 };
    let [r, g, b] = [r, g, b].map(|value| (value / full).clamp(0.0, 1.0) as f32);
    Ok(Color::srgb(r, g, b).with_alpha(if a >= 16.0 { a / 255.0 } else { a }.clamp(0.0, 1.0) as f32))
}
