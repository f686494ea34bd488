//! What the assembler knows of a mesh: its bounds and its levels of detail.

use glam::Vec3;

/// An axis-aligned box in a mesh's own space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The middle of the box.
    pub center: Vec3,
    /// Half its size along each axis.
    pub half_extent: Vec3,
}

impl Bounds {
    /// No plane has this box wholly behind it, and its centre is the origin.
    pub(crate) const UNBOUNDED: Self = Self::new(Vec3::ZERO, Vec3::INFINITY);

    /// Makes a box from its middle and half its size.
    pub const fn new(center: Vec3, half_extent: Vec3) -> Self {
        Self { center, half_extent }
    }

    /// Makes a box from two opposite corners.
    pub fn from_min_max(min: Vec3, max: Vec3) -> Self {
        // Halving first keeps a box that spans most of the f32 range finite.
        let (min, max) = (min * 0.5, max * 0.5);
        Self::new(min + max, (max - min).abs())
    }
}

/// The description of a mesh, given to [`Assembler::set_mesh`](crate::Assembler::set_mesh).
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    pub(crate) bounds: Bounds,
    pub(crate) thresholds: Vec<f32>,
}

impl Mesh {
    /// Describes a mesh with one level of detail. If its bounds are not finite, it is never culled and sorts by origin.
    pub fn new(bounds: Bounds) -> Self {
        let finite = bounds.center.is_finite() && bounds.half_extent.is_finite();
        let bounds = if finite { Bounds::new(bounds.center, bounds.half_extent.abs()) } else { Bounds::UNBOUNDED };
        Self { bounds, thresholds: Vec::new() }
    }

    /// Adds coarser levels: level `k + 1` is used when an instance's size is below `thresholds[k]`.
    ///
    /// The size is `r * clip_from_view[1][1] / d`, about the fraction of the viewport's height that the instance
    /// covers. `r` is the length of the half extent times the longest column of the transform, and `d` is the
    /// distance from the eye to the centre of the bounds, or 1 in an orthographic view.
    ///
    /// Thresholds should descend: the level is the number of them that lie above the size. A level is a `u8`,
    /// so only the first 255 count.
    #[must_use]
    pub fn with_lods(mut self, thresholds: impl IntoIterator<Item = f32>) -> Self {
        self.thresholds = thresholds.into_iter().take(u8::MAX.into()).collect();
        self
    }
}
