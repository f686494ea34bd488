//! Turns the meshes of files that give little more than geometry into parts and nodes.
//!
//! Their triangles are often wound either way, so their materials are double-sided.

use std::path::Path;

use glam::DVec3;
use scumble_scene::internal::methods::*;
use scumble_scene::{Aabb, AlphaMode, Material, MaterialId, Mesh, Node, Part, TextureSlot, Topology};

use crate::error::Result;
use crate::geometry::{normals, tangents};
use crate::heights::color_bare_clouds;
use crate::importer::Importer;
use crate::model::Model;

/// The linear shade of what has no colour.
pub(crate) const GREY: f32 = 0.6;

/// The point to measure positions from, so that they fit in 32 bits: the origin, unless they lie far from it.
pub(crate) fn origin(positions: impl IntoIterator<Item = DVec3>) -> DVec3 {
    let bounds = Aabb::from_points(positions);
    let (center, size) = (bounds.center(), bounds.size().max_element());
    if center.abs().max_element() <= (size * 256.0).min(size.max(1024.0)) {
        return DVec3::ZERO;
    }
    // A round number, which is subtracted without error.
    let step = (size / 16.0).log2().floor().exp2();
    if step > 0.0 { (center / step).round() * step } else { center }
}

/// The material of a mesh whose file names none: light grey, or whatever its vertices say.
pub(crate) fn default_material(mesh: &Mesh) -> Material {
    let shade = if mesh.colors.is_empty() { GREY } else { 1.0 };
    let material = Material::new([shade; 3]).double_sided(true);
    material.alpha_mode(if is_translucent(mesh) { AlphaMode::Blend } else { AlphaMode::Auto })
}

pub(crate) fn is_translucent(mesh: &Mesh) -> bool {
    mesh.colors.iter().any(|color| color[3] < 1.0)
}

pub(crate) fn node(name: &str, parts: &[Part], origin: DVec3) -> Node {
    let node = match parts {
        [] => Node::empty(),
        [part] => Node::mesh(part.mesh, part.material),
        _ => Node::parts(parts.iter().copied()),
    };
    node.named(name).at(origin)
}

/// One file's model while it is built, with a count of what will not show.
pub(crate) struct Builder<'a> {
    path: &'a Path,
    pub model: Model,
    /// The faces and lines that were left out for want of corners.
    pub incomplete: usize,
    not_finite: usize,
}

impl<'a> Builder<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, model: Model::new(path), incomplete: 0, not_finite: 0 }
    }

    /// Gives a mesh the normals and tangents that it lacks, and adds it to the scene.
    pub fn add_part(&mut self, importer: &mut Importer<'_>, mut mesh: Mesh, material: MaterialId) -> Result<Part> {
        // Such primitives stay in the mesh, so that a pick's number is the one in the file.
        if !mesh.positions.iter().all(|position| position.is_finite()) {
            let is_lost = |corners: &&[u32]| corners.iter().any(|&index| !mesh.positions[index as usize].is_finite());
            self.not_finite += mesh.indices.chunks(mesh.topology.corners() as usize).filter(is_lost).count();
        }
        if mesh.topology == Topology::Triangles {
            normals::complete(&mut mesh, importer.reading.crease_angle, importer.budget);
        }
        if importer.scene().material(material)?.textures.contains_key(&TextureSlot::Normal) {
            tangents::complete(&mut mesh, 0);
        }
        importer.budget.spend_on::<[f32; 6]>(mesh.positions.len())?;
        importer.budget.spend_on::<u32>(mesh.indices.len())?;
        Ok(Part { mesh: importer.add_mesh(mesh)?, material })
    }

    pub fn finish(mut self, importer: &mut Importer<'_>) -> Result<Model> {
        if self.incomplete > 0 {
            let message = format!("faces or lines with too few corners are left out; it has {}", self.incomplete);
            importer.warn(self.path, message);
        }
        if self.not_finite > 0 {
            let what = "triangles, lines or points with a position that is not finite (NaN or infinite)";
            importer.warn(self.path, format_args!("{what} are not drawn; it has {}", self.not_finite));
        }
        if self.model.node_count() == 0 {
            importer.warn(self.path, "it has no geometry");
        }
        color_bare_clouds(importer, &mut self.model, Some(&default_material(&Mesh::default())))?;
        Ok(self.model)
    }
}
