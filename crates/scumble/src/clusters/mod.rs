//! Finds the few of many lights that can reach a point.
//!
//! The view is cut into columns, rows and slices of depth. Each has a bit for every light whose range touches it, and a
//! cluster's lights are those in all three of its masks. So there are no lists to overflow, the masks are small enough
//! to make on the CPU, and a shader visits lights in their own order: it leaves out only terms that are exactly zero.

use glam::{Vec3, Vec4};
use scumble_scene::LightKind;

use crate::context::Context;
use crate::error::Result;
use crate::gpu::{Part, Recorder, wgsl};
use crate::shading::punctual::{self, Shining};
use crate::shading::{self, MAX_LIGHTS};

/// Declares a `punctual_lights` that visits every light.
pub(crate) const NONE: Part = wgsl!("none.wgsl");

/// With fewer lights that have a range, reading the masks would cost more than it saves.
const LEAST_LIGHTS: usize = 8;
/// `SLABS` in `clusters.wgsl`: the number of columns, of rows, and of slices.
const SLABS: usize = 64;
/// `SLICING_ROW` in `clusters.wgsl`.
const SLICING_ROW: u64 = 896;

const _: () = assert!(SLICING_ROW >= crate::shadows::END_ROW);

type Mask = [u32; MAX_LIGHTS / 32];

/// Around all that a light reaches, relative to the eye.
#[derive(Clone, Copy)]
struct Sphere {
    center: Vec3,
    radius: f32,
}

impl Sphere {
    fn of(shining: &Shining<'_>, context: &Context<'_>) -> Option<Self> {
        let range = shining.light.range.filter(|range| range.is_finite())?;
        let (along, radius) = match shining.light.kind {
            LightKind::Directional => return None,
            // The sphere through the cone's tip and its rim.
            LightKind::Spot { outer_angle, .. } if outer_angle.cos() > 0.5 => {
                (range / (2.0 * outer_angle.cos()), range / (2.0 * outer_angle.cos()))
            }
            _ => (0.0, range),
        };
        let center = (shining.position - context.frame.eye).as_vec3() + shining.direction.as_vec3() * along;
        // With room for the rounding of a shader's arithmetic.
        Some(Self { center, radius: 1.001 * radius + 1e-5 * center.length() })
    }

    /// Whether any of it lies on the positive side of a plane.
    fn reaches(&self, plane: Vec4) -> bool {
        plane.dot(self.center.extend(1.0)) >= -self.radius * plane.truncate().length()
    }
}

/// Has a view with many lights shade each point with only those in its cluster.
pub(crate) fn assign(recorder: &mut Recorder<'_>, context: &mut Context<'_>) -> Result<()> {
    if context.list.lights.len() < LEAST_LIGHTS || !context.view.culling {
        return Ok(());
    }
    let lights = punctual::shining(&context.posed, context.view);
    let spheres: Vec<Option<Sphere>> = lights.map(|shining| Sphere::of(&shining, context)).collect();
    if spheres.iter().flatten().count() < LEAST_LIGHTS {
        return Ok(());
    }

    // Slices grow with distance, from the typical size of a light, and span the lights.
    let forward = -context.frame.view_from_world.row(2).truncate();
    let ends =
        |sign: f32| spheres.iter().flatten().map(move |sphere| forward.dot(sphere.center) + sign * sphere.radius);
    let start = ends(-1.0).fold(f32::MAX, f32::min).max(if context.frame.orthographic { f32::MIN } else { 0.0 });
    let mut radii: Vec<f32> = spheres.iter().flatten().map(|sphere| sphere.radius).collect();
    radii.sort_by(f32::total_cmp);
    let unit = 8.0 * radii[radii.len() / 2];
    let slices_per_doubling = SLABS as f32 / (2.0 + (ends(1.0).fold(start, f32::max) - start) / unit).log2();

    let clip_from_relative = context.frame.clip_from_view * context.frame.view_from_world;
    let plane_before = |axis: usize, slab: usize| match axis {
        2 => forward.extend(-start - unit * ((slab as f32 / slices_per_doubling).exp2() - 1.0)),
        _ => clip_from_relative.row(axis) - (2.0 * slab as f32 / SLABS as f32 - 1.0) * clip_from_relative.row(3),
    };
    let mut masks = vec![Mask::default(); 3 * SLABS];
    for (number, mask) in masks.iter_mut().enumerate() {
        // The outermost slabs go on for ever, as vertices are shaded outside the view too.
        let (axis, slab) = (number / SLABS, number % SLABS);
        let sides =
            [(slab > 0).then(|| plane_before(axis, slab)), (slab + 1 < SLABS).then(|| -plane_before(axis, slab + 1))];
        for (light, sphere) in spheres.iter().enumerate() {
            let touches = sphere.is_none_or(|sphere| sides.iter().flatten().all(|&side| sphere.reaches(side)));
            mask[light / 32] |= u32::from(touches) << (light % 32);
        }
    }

    let slicing = [start, unit.recip(), slices_per_doubling, 0.0];
    shading::write_tail(recorder, SLICING_ROW, &slicing)?;
    shading::write_tail(recorder, SLICING_ROW + 1, &masks)?;
    context.light_with(NONE, wgsl!("clusters.wgsl"), []);
    Ok(())
}
