//! What the transforms of a block of instances have in common, so that a view can accept the block without reading them.

use glam::{Vec3, Vec4};

use crate::Transform;

/// How many consecutive instances make a block. Its transforms fit the first-level cache.
pub(crate) const BLOCK: usize = 256;

/// The least and the greatest of each element of some transforms. One that is NaN is passed over, or makes both NaN.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    least: [Vec4; 3],
    greatest: [Vec4; 3],
}

impl Span {
    pub const EMPTY: Self = Self { least: [Vec4::INFINITY; 3], greatest: [Vec4::NEG_INFINITY; 3] };

    pub fn of(transforms: &[Transform]) -> Self {
        transforms.iter().fold(Self::EMPTY, Self::with)
    }

    #[inline(always)]
    pub fn with(mut self, transform: &Transform) -> Self {
        for (row, values) in transform.rows.iter().enumerate() {
            let values = Vec4::from_array(*values);
            self.least[row] = values.min(self.least[row]);
            self.greatest[row] = values.max(self.greatest[row]);
        }
        self
    }

    /// The corners of a box that holds wherever the transforms take any point within `reach` of their origin.
    pub fn corners(&self, reach: Vec3) -> [Vec3; 2] {
        let spread = |row: usize| self.least[row].abs().max(self.greatest[row].abs()).truncate().dot(reach);
        let spread = Vec3::from_array([0, 1, 2].map(spread));
        let translation = |rows: [Vec4; 3]| Vec3::from_array(rows.map(|row| row.w));
        [translation(self.least) - spread, translation(self.greatest) + spread]
    }
}
