//! Tests an oriented box against the frustum and measures its depth, in one pass over eight SIMD lanes.
//!
//! Each lane holds a plane. Multiplying by the instance's transform takes all of them into its local space, where
//! the box is axis-aligned; that is exact under any scale, shear or mirroring. The box is outside if its centre lies
//! farther behind some plane than its extent reaches.
//!
//! ```text
//! lane   0        1        2      3       4        5     6, 7
//!        depth    unused   left   right   bottom   top   the two ends of the clip depth range
//! ```
//!
//! Lane 0 is the plane through the eye that faces forward, so its distance is the depth.
//!
//! Putting planes in the lanes, and not instances, needs no transposing of transforms and no gather of bounds.
//! Multiplies and adds are never fused, so every instruction set rounds alike and gives the same order.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{DVec3, DVec4, Vec3};

use crate::{Bounds, ClipDepth, SortPoint, Transform, View};

const DEPTH_LANE: usize = 0;
const FIRST_CLIP_LANE: usize = 2;
const CLIP_LANES: u64 = 0b11_1111 << FIRST_CLIP_LANE;

/// Relative slack for rounding, here and in the GPU's own clipping: doubt never culls.
const SLACK: f32 = 8.0 * f32::EPSILON;

/// Grows a box by the error that transforming its centre may bring.
pub(crate) fn pad_for_rounding(bounds: Bounds) -> Bounds {
    Bounds::new(bounds.center, bounds.half_extent + bounds.center.abs() * SLACK)
}

/// The planes of a view in world space, one component to an array.
#[derive(Clone, Copy)]
pub(crate) struct Frustum {
    planes: [[f32; 8]; 4],
    sort_point: SortPoint,
}

impl Frustum {
    pub fn new(view: &View) -> Self {
        let clip_from_world = view.clip_from_view.as_dmat4() * view.view_from_world.as_dmat4();
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        let slack = w * f64::from(SLACK);
        let low_z = match view.clip_depth {
            ClipDepth::ZeroToOne => z,
            ClipDepth::NegativeOneToOne => w + z,
        };
        let mut lanes = [DVec4::ZERO; 8];
        lanes[DEPTH_LANE] = -view.view_from_world.row(2).as_dvec4();
        for (lane, plane) in lanes[FIRST_CLIP_LANE..].iter_mut().zip([w + x, w - x, w + y, w - y, w - z, low_z]) {
            // A plane at infinity has no normal. Its lane stays zero, and nothing is behind that.
            if view.culling && plane.truncate() != DVec3::ZERO {
                *lane = (plane + slack) / (plane + slack).truncate().length();
            }
        }
        let planes = [0, 1, 2, 3].map(|component| lanes.map(|plane| plane[component] as f32));
        Self { planes, sort_point: view.sort_point }
    }

    /// Whether a box lies so far inside that rounding can put no point of it outside.
    pub fn holds(&self, [least, greatest]: [Vec3; 2]) -> bool {
        (FIRST_CLIP_LANE..8).all(|lane| {
            let [x, y, z, offset] = self.planes.map(|components| components[lane]);
            let ends = [least, greatest].map(|corner| corner * Vec3::new(x, y, z));
            let size = ends[0].abs().element_sum() + ends[1].abs().element_sum() + offset.abs();
            size.is_finite() && ends[0].min(ends[1]).element_sum() + offset >= 4.0 * SLACK * size
        })
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Planes<S> {
        let [x, y, z, w] = self.planes;
        Planes {
            simd,
            x: f32x8::load_array(simd, x),
            y: f32x8::load_array(simd, y),
            z: f32x8::load_array(simd, z),
            w: f32x8::load_array(simd, w),
            at_origin: self.sort_point == SortPoint::Origin,
        }
    }
}

/// A [`Frustum`] in registers.
pub(crate) struct Planes<S: Simd> {
    simd: S,
    x: f32x8<S>,
    y: f32x8<S>,
    z: f32x8<S>,
    w: f32x8<S>,
    at_origin: bool,
}

impl<S: Simd> Planes<S> {
    /// Returns the depth of an instance, and whether it is surely outside.
    ///
    /// A non-finite transform or box makes the reach infinite or the sum NaN, and so is never outside.
    #[inline(always)]
    pub fn measure(&self, transform: &Transform, bounds: &Bounds) -> (f32, bool) {
        let [r0, r1, r2] = &transform.rows;
        let Bounds { center, half_extent } = bounds;
        let x = self.x * r0[0] + self.y * r1[0] + self.z * r2[0];
        let y = self.x * r0[1] + self.y * r1[1] + self.z * r2[1];
        let z = self.x * r0[2] + self.y * r1[2] + self.z * r2[2];
        let moved = [self.x * r0[3], self.y * r1[3], self.z * r2[3]];
        let origin = moved[0] + moved[1] + moved[2] + self.w;
        let distance = x * center.x + y * center.y + z * center.z + origin;

        let reach = x.abs() * half_extent.x + y.abs() * half_extent.y + z.abs() * half_extent.z;
        let rounding = (moved[0].abs() + moved[1].abs() + moved[2].abs() + reach) * SLACK;
        let behind = (distance + reach + rounding).simd_lt(f32x8::splat(self.simd, 0.0));
        let depth = if self.at_origin { origin } else { distance };
        (depth[DEPTH_LANE], behind.to_bitmask() & CLIP_LANES != 0)
    }
}
