//! The nodes of the file's scene, and those that they use.

use std::collections::HashMap;

use glam::{DAffine3, DMat4, DVec3};
use scumble_scene::{Metadata, Node, Part, Transform};

use super::document::Document;
use super::effects::Materials;
use super::geometry::{self, Geometry};
use super::sources::Sources;
use crate::error::{Brief, Result};
use crate::importer::Importer;
use crate::model::templates::{Template, Usage};
use crate::plain::parts;
use crate::xml::Element;

struct Reader<'d, 'a> {
    document: &'d Document<'a>,
    sources: Sources,
    materials: Materials<'d, 'a>,
    /// These two by the number of their element.
    geometries: HashMap<usize, Geometry>,
    usages: HashMap<usize, Usage>,
    templates: Vec<Template>,
    unread: Vec<(usize, Element<'a>)>,
}

/// Returns the templates, and the top-level nodes among them.
pub(super) fn read<'a>(importer: &mut Importer<'_>, document: &Document<'a>) -> Result<(Vec<Template>, Vec<Usage>)> {
    let (sources, geometries, usages, templates, unread) = Default::default();
    let mut reader =
        Reader { document, sources, materials: Materials::new(document), geometries, usages, templates, unread };
    let root = document.root;
    let chosen = root
        .child("scene")
        .and_then(|it| document.follow(it.child("instance_visual_scene")?, "url", "visual_scene").ok());
    let mut roots = Vec::new();
    if let Some(scene) = chosen.or_else(|| root.find("visual_scene")) {
        roots = scene.all("node").map(|node| reader.usage(importer, node)).collect::<Result<_>>()?;
    } else {
        // A file with no scene shows all its geometry.
        for geometry in root.all("library_geometries").flat_map(|library| library.all("geometry")) {
            let (parts, origin) = reader.parts(importer, geometry, geometry)?;
            roots.push(reader.leaf(
                &geometry.attribute("name").unwrap_or_default(),
                &parts,
                DAffine3::from_translation(origin),
            ));
        }
    }
    while let Some((number, element)) = reader.unread.pop() {
        reader.templates[number] = reader.template(importer, element)?;
    }
    Ok((reader.templates, roots))
}

impl<'a> Reader<'_, 'a> {
    fn usage(&mut self, importer: &mut Importer<'_>, node: Element<'a>) -> Result<Usage> {
        if let Some(&known) = self.usages.get(&node.number) {
            return Ok(known);
        }
        if node.child("skew").is_some() {
            importer.warn(self.document.path, "the <skew> of its nodes is ignored");
        }
        let usage = (self.templates.len(), transform(node)?);
        self.templates.push(Template::default());
        self.unread.push((usage.0, node));
        Ok(*self.usages.entry(node.number).or_insert(usage))
    }

    fn leaf(&mut self, name: &str, parts: &[Part], transform: DAffine3) -> Usage {
        self.templates.push(Template { node: parts::node(name, parts, DVec3::ZERO), children: Vec::new() });
        (self.templates.len() - 1, transform)
    }

    fn template(&mut self, importer: &mut Importer<'_>, element: Element<'a>) -> Result<Template> {
        let (name, document) =
            (element.attribute("name").filter(|it| !it.is_empty()).or(element.attribute("id")), self.document);
        let (mut own, mut children) = (Vec::new(), Vec::new());
        for child in element.children() {
            let (geometry, shape) = match child.name() {
                "node" => {
                    children.push(self.usage(importer, child)?);
                    continue;
                }
                "instance_node" => {
                    if let Some(node) = self.follow(importer, child, "node") {
                        children.push(self.usage(importer, node)?);
                    }
                    continue;
                }
                "instance_geometry" => (self.follow(importer, child, "geometry"), DAffine3::IDENTITY),
                "instance_controller" => self.at_rest(importer, child)?,
                // They are what the exporter's window happened to have, and would take the place of the studio and the framing.
                "instance_light" | "instance_camera" => {
                    importer.warn(document.path, "its lights and cameras are left out");
                    continue;
                }
                _ => continue,
            };
            let Some(geometry) = geometry else { continue };
            let (parts, origin) = self.parts(importer, geometry, child)?;
            match shape * DAffine3::from_translation(origin) {
                place if place == DAffine3::IDENTITY => own.extend(parts),
                place => children.push(self.leaf(name.as_deref().unwrap_or_default(), &parts, place)),
            }
        }
        let mut node: Node = parts::node("", &own, DVec3::ZERO).metadata(metadata(element));
        node.name = name.map(Into::into);
        Ok(Template { node, children })
    }

    /// What an instance is of. It may lie in another file, which is not read.
    fn follow(&self, importer: &mut Importer<'_>, instance: Element<'a>, name: &'a str) -> Option<Element<'a>> {
        let url = instance.attribute("url").unwrap_or_default();
        let found = self.document.get(name, &url);
        if found.is_none() {
            importer
                .warn(self.document.path, format_args!("{name} {} is not in the file; it is left out", Brief(&url)));
        }
        found
    }

    /// The geometry that a skin or a morph would move, and where it is bound.
    fn at_rest(&self, importer: &mut Importer<'_>, instance: Element<'a>) -> Result<(Option<Element<'a>>, DAffine3)> {
        importer.warn(self.document.path, "its skins and morphs are shown at rest");
        let (mut controller, mut shape) = (self.follow(importer, instance, "controller"), DAffine3::IDENTITY);
        // A skin may move a morph.
        for _ in 0..2 {
            let Some(kind) = controller.and_then(|it| it.child("skin").or(it.child("morph"))) else { break };
            shape *= kind.child("bind_shape_matrix").map_or(Ok(DAffine3::IDENTITY), matrix)?;
            let source = kind.require("source")?;
            if let Some(geometry) = self.document.get("geometry", &source) {
                return Ok((Some(geometry), shape));
            }
            controller = self.document.get("controller", &source);
        }
        Ok((None, shape))
    }

    /// The parts of one instance of a geometry, and the point that they are measured from.
    fn parts(
        &mut self,
        importer: &mut Importer<'_>,
        geometry: Element<'a>,
        instance: Element<'a>,
    ) -> Result<(Vec<Part>, DVec3)> {
        if !self.geometries.contains_key(&geometry.number) {
            self.geometries
                .insert(geometry.number, geometry::read(importer, self.document, &mut self.sources, geometry)?);
        }
        let Geometry { pieces, origin } = &self.geometries[&geometry.number];
        importer.budget.spend_on::<[Part; 4]>(pieces.len())?;
        let bindings = Vec::from_iter(instance.descendants().filter(|it| it.name() == "instance_material"));
        let by_symbol: HashMap<_, _> = bindings.iter().filter_map(|&it| Some((it.attribute("symbol")?, it))).collect();
        let part = |piece: &geometry::Piece| {
            let binding = by_symbol
                .get(piece.symbol.as_str())
                .or(bindings.first().filter(|_| bindings.len() == 1 && pieces.len() == 1));
            Ok(Part { mesh: piece.mesh, material: self.materials.get(importer, piece, binding.copied())? })
        };
        Ok((pieces.iter().map(part).collect::<Result<_>>()?, *origin))
    }
}

/// Row by row.
fn matrix(element: Element<'_>) -> Result<DAffine3> {
    Ok(DAffine3::from_mat4(DMat4::from_cols_array(&element.array_in(element.text())?).transpose()))
}

fn transform(node: Element<'_>) -> Result<DAffine3> {
    node.children().try_fold(DAffine3::IDENTITY, |so_far, step| {
        let own = match step.name() {
            "matrix" => matrix(step)?,
            "translate" => DAffine3::from_translation(step.array_in(step.text())?.into()),
            "scale" => DAffine3::from_scale(step.array_in(step.text())?.into()),
            "rotate" => {
                let [x, y, z, degrees] = step.array_in(step.text())?;
                let axis = DVec3::new(x, y, z).try_normalize();
                axis.map_or(DAffine3::IDENTITY, |axis| DAffine3::from_axis_angle(axis, degrees.to_radians()))
            }
            "lookat" => {
                let numbers: [f64; 9] = step.array_in(step.text())?;
                let [eye, target, up] = [0, 3, 6].map(|start| DVec3::from_slice(&numbers[start..]));
                Transform::from_translation(eye).looking_at(target, up).to_affine()
            }
            _ => return Ok(so_far),
        };
        Ok(so_far * own)
    })
}

/// Its id, which in a building model holds the GUID, and the texts in its `<extra>`.
fn metadata(node: Element<'_>) -> Metadata {
    let id = node.attribute("id").filter(|id| node.attribute("name").is_some_and(|name| name != *id));
    let extras = node.all("extra").flat_map(Element::descendants).filter(|it| !it.text().is_empty());
    let extras = extras.map(|it| (it.attribute("name").unwrap_or(it.name().into()), it.text().into()));
    id.map(|id| ("id".into(), id)).into_iter().chain(extras).collect()
}
