//! Chooses a level of detail from the projected size of an instance's bounding sphere.

use glam::{Vec3, Vec4};

use crate::{Mesh, Transform, View};

/// What a view contributes to projected size.
#[derive(Clone, Copy)]
pub(crate) struct Lens {
    /// `None` in an orthographic view, where distance does not matter.
    eye: Option<Vec3>,
    zoom: f32,
}

impl Lens {
    pub fn new(view: &View) -> Self {
        let perspective = view.clip_from_view.row(3).truncate() != Vec3::ZERO;
        let eye = perspective.then(|| view.view_from_world.as_dmat4().inverse().w_axis.truncate().as_vec3());
        // Vulkan programs often flip Y in the projection.
        Self { eye, zoom: view.clip_from_view.y_axis.y.abs() }
    }

    #[inline(always)]
    fn projected_size(&self, center: Vec3, radius: f32, transform: &Transform) -> f32 {
        let [x, y, z] = transform.rows.map(Vec4::from_array);
        let scale = (x * x + y * y + z * z).truncate().max_element().sqrt();
        let center = center.extend(1.0);
        let distance = self.eye.map_or(1.0, |eye| eye.distance(Vec3::new(x.dot(center), y.dot(center), z.dot(center))));
        let size = radius * scale * self.zoom / distance;
        if (x + y + z).is_finite() { size } else { f32::INFINITY }
    }
}

/// The level-of-detail table of one state.
#[derive(Clone, Copy, Debug, Default)]
struct Table {
    radius: f32,
    first_threshold: usize,
    thresholds: u8,
    ranked: bool,
}

/// The tables of all states, flattened for one view. Empty if no state has any.
#[derive(Clone, Debug, Default)]
pub(crate) struct LodTables {
    tables: Vec<Table>,
    thresholds: Vec<f32>,
}

impl LodTables {
    pub fn clear(&mut self) {
        self.tables.clear();
        self.thresholds.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    /// Gives one of `state_count` states the levels of `mesh`. If `ranked`, each level has a slot of its own.
    pub fn set(&mut self, state: u32, state_count: usize, mesh: &Mesh, ranked: bool) {
        self.tables.resize(state_count, Table::default());
        self.tables[state as usize] = Table {
            radius: mesh.bounds.half_extent.length(),
            first_threshold: self.thresholds.len(),
            thresholds: mesh.thresholds.len() as u8,
            ranked,
        };
        self.thresholds.extend_from_slice(&mesh.thresholds);
    }

    /// The level of an instance, and how far that puts its slot after the one of level 0.
    #[inline(always)]
    pub fn select(&self, state: u32, center: Vec3, transform: &Transform, lens: &Lens) -> (u8, u32) {
        let table = &self.tables[state as usize];
        let size = lens.projected_size(center, table.radius, transform);
        let thresholds = &self.thresholds[table.first_threshold..][..table.thresholds.into()];
        let level = thresholds.iter().map(|&threshold| u8::from(size < threshold)).sum::<u8>();
        (level, u32::from(level) * u32::from(table.ranked))
    }
}
