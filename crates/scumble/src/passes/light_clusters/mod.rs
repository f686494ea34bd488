//! Finds the few of many lights that can reach a point.
//!
//! The view is cut into columns, rows and slices of depth. Each has a bit for every light whose range touches it, and a
//! cluster's lights are those in all three of its masks. So there are no lists to overflow, the masks are small enough
//! to make on the CPU, and a shader visits lights in their own order: it leaves out only terms that are exactly zero.

use bytemuck::Zeroable;
use glam::{DVec3, Vec3, Vec4};
use scumble_scene::LightKind;
use scumble_scene::internal::Posed;
use scumble_scene::internal::methods::*;

use crate::error::Result;
use crate::gpu::{Inputs, Recorder};
use crate::shading::lights::{self, Shining};
use crate::view::{GpuView, LightClusters, SLABS};

/// With fewer lights that have a range, reading the masks would cost more than it saves.
const LEAST_LIGHTS: usize = 8;

/// Around all that a light reaches, relative to the eye.
#[derive(Clone, Copy)]
struct Sphere {
    center: Vec3,
    radius: f32,
}

impl Sphere {
    fn of(shining: &Shining<'_>, eye: DVec3) -> Option<Self> {
        let range = shining.light.range.filter(|range| range.is_finite())?;
        let (along, radius) = match shining.light.kind {
            LightKind::Directional => return None,
            // The sphere through the cone's tip and its rim.
            LightKind::Spot { outer_angle, .. } if outer_angle.cos() > 0.5 => {
                (range / (2.0 * outer_angle.cos()), range / (2.0 * outer_angle.cos()))
            }
            _ => (0.0, range),
        };
        let center = (shining.position - eye).as_vec3() + shining.direction.as_vec3() * along;
        // With room for the rounding of a shader's arithmetic.
        Some(Self { center, radius: 1.001 * radius + 1e-5 * center.length() })
    }

    /// Whether any of it lies on the positive side of a plane.
    fn reaches(&self, plane: Vec4) -> bool {
        plane.dot(self.center.extend(1.0)) >= -self.radius * plane.truncate().length()
    }
}

/// The inputs with which a view that has many lights shades each point with only those in its cluster.
pub(crate) fn assign(recorder: &mut Recorder<'_>, posed: &Posed<'_>, view: &GpuView<'_>) -> Result<Inputs> {
    if posed.scene.render_list().lights.len() < LEAST_LIGHTS || !view.settings.culling {
        return Ok(Inputs::new());
    }
    let lights = lights::shining(posed, view.settings);
    let spheres: Vec<Option<Sphere>> = lights.map(|shining| Sphere::of(&shining, view.frame.eye)).collect();
    if spheres.iter().flatten().count() < LEAST_LIGHTS {
        return Ok(Inputs::new());
    }

    // Slices grow with distance, from the typical size of a light, and span the lights.
    let forward = -view.frame.view_from_world.row(2).truncate();
    let ends =
        |sign: f32| spheres.iter().flatten().map(move |sphere| forward.dot(sphere.center) + sign * sphere.radius);
    let start = ends(-1.0).fold(f32::MAX, f32::min).max(if view.frame.orthographic { f32::MIN } else { 0.0 });
    let mut radii: Vec<f32> = spheres.iter().flatten().map(|sphere| sphere.radius).collect();
    radii.sort_by(f32::total_cmp);
    let unit = 8.0 * radii[radii.len() / 2];
    let slices_per_doubling = SLABS as f32 / (2.0 + (ends(1.0).fold(start, f32::max) - start) / unit).log2();

    let clip_from_relative = view.frame.clip_from_view * view.frame.view_from_world;
    let plane_before = |axis: usize, slab: usize| match axis {
        2 => forward.extend(-start - unit * ((slab as f32 / slices_per_doubling).exp2() - 1.0)),
        _ => clip_from_relative.row(axis) - (2.0 * slab as f32 / SLABS as f32 - 1.0) * clip_from_relative.row(3),
    };
    let mut clusters = LightClusters { start, inverse_unit: unit.recip(), slices_per_doubling, ..Zeroable::zeroed() };
    for (number, mask) in clusters.masks.as_flattened_mut().iter_mut().enumerate() {
        // The outermost slabs go on for ever, as vertices are shaded outside the view too.
        let (axis, slab) = (number / SLABS, number % SLABS);
        let sides =
            [(slab > 0).then(|| plane_before(axis, slab)), (slab + 1 < SLABS).then(|| -plane_before(axis, slab + 1))];
        for (light, sphere) in spheres.iter().enumerate() {
            let touches = sphere.is_none_or(|sphere| sides.iter().flatten().all(|&side| sphere.reaches(side)));
            mask[light / 32] |= u32::from(touches) << (light % 32);
        }
    }

    view.write_light_clusters(recorder, &clusters)?;
    Ok(Inputs::new().define("LIGHT_CLUSTERS", true))
}
