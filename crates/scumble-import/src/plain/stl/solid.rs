//! What both kinds of STL file are read into.

use glam::DVec3;
use scumble_scene::Mesh;

use crate::geometry::weld;
use crate::plain::parts::{GREY, origin};

/// The colour of a facet that has none, among some that have.
pub(super) const UNPAINTED: [f32; 4] = [GREY, GREY, GREY, 1.0];

pub(super) struct Solid {
    pub name: String,
    /// What has been subtracted from the positions.
    pub origin: DVec3,
    pub mesh: Mesh,
    /// Linear, for each triangle or for none.
    pub colors: Vec<[f32; 4]>,
    /// How many facets had too few corners.
    pub incomplete: usize,
}

impl Solid {
    /// A solid with no name or colours, and an index for each corner.
    pub fn of(corners: impl Iterator<Item = DVec3> + Clone) -> Self {
        let origin = origin(corners.clone());
        let mut mesh = Mesh::default();
        (mesh.positions, mesh.indices) = weld(corners.map(|corner| (corner - origin).as_vec3()));
        Self { name: String::new(), origin, mesh, colors: Vec::new(), incomplete: 0 }
    }
}
