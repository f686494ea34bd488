//! Where a light's maps look from, in double precision.
//!
//! A directional light's maps are squares around the bounding spheres of slices of the view, so turning the camera does
//! not change their sizes. Sizes come from a fixed ladder and centres lie on whole texels, so the texels stay put in the
//! world as the camera moves. Once a square would be as large as the scene, one map of the whole scene ends the list.

use glam::{DQuat, DVec2, DVec3};
use scumble_scene::internal::methods::*;
use scumble_scene::{Aabb, Camera, LightKind, Projection, Shadow, View};

use crate::shading::lights::Shining;

/// Each slice of a perspective view ends this many times as far away as the one before.
const SLICE_RATIO: f64 = 4.0;
/// A spot light with a wider half angle than this, in radians, gets the six maps of a point light.
const WIDEST_SPOT: f32 = 1.1;
/// On a ground, in diameters of the scene.
const LONGEST_SHADOW: f64 = 4.0;
/// In the order in which `shadow_at` numbers them.
const CUBE_FACES: [DVec3; 6] = [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z];

/// The texels at a map's border that the filter and the bias can reach into.
fn border(shadow: &Shadow) -> f32 {
    2.5 * shadow.softness + 2.0
}

/// The number of maps that a light may need.
pub(super) fn most_maps(kind: LightKind, shadow: &Shadow) -> usize {
    match kind {
        LightKind::Directional => shadow.cascades as usize,
        LightKind::Spot { outer_angle, .. } if outer_angle.abs() <= WIDEST_SPOT => 1,
        _ => CUBE_FACES.len(),
    }
}

/// The point of a light that one of a view's frames casts its shadows from.
pub(super) fn jittered<'a>(
    mut shining: Shining<'a>,
    shadow: &Shadow,
    view: &View,
    bounds: impl FnOnce() -> Aabb,
) -> Shining<'a> {
    let offset = view.window().on_light() * f64::from(shadow.spread).tan();
    let aside = |way: DVec3| {
        let (x, y) = way.normalize_or(DVec3::Z).any_orthonormal_pair();
        (x * offset.x + y * offset.y) * way.length()
    };
    match shining.light.kind {
        _ if offset == DVec2::ZERO => {}
        LightKind::Directional => shining.direction = (shining.direction + aside(shining.direction)).normalize(),
        _ => {
            shining.position += aside(
                Some(bounds()).filter(|it| !it.is_empty()).map_or(DVec3::ZERO, |it| it.center() - shining.position),
            )
        }
    }
    shining
}

/// A scene's box, with as much of a ground at some height as the shadows of directional lights can reach.
pub(super) fn with_ground<'a>(bounds: Aabb, up: DVec3, height: f64, lights: impl Iterator<Item = Shining<'a>>) -> Aabb {
    let suns =
        lights.filter(|it| it.light.kind == LightKind::Directional && it.direction.dot(up) < 0.0 && !bounds.is_empty());
    let reach = |sun: Shining<'_>| {
        let spread = f64::from(sun.light.shadow?.spread).tan() / -sun.direction.dot(up);
        Some(bounds.corners().into_iter().flat_map(move |corner| {
            let length =
                ((height - corner.dot(up)) / sun.direction.dot(up)).clamp(0.0, LONGEST_SHADOW * bounds.size().length());
            [-1.0, 1.0].map(|side| corner + sun.direction * length + (1.0 - up.abs()) * side * length * spread.min(1.0))
        }))
    };
    bounds.union(Aabb::from_points(suns.filter_map(reach).flatten()))
}

/// The cameras of a light's maps. `bounds` holds the scene.
pub(super) fn cameras(
    shining: &Shining,
    shadow: &Shadow,
    resolution: u32,
    view: &View,
    bounds: impl FnOnce() -> Aabb,
) -> Vec<Camera> {
    // What must be seen lies within the border, and for a cascade also within the half texel that snapping may cost.
    let growth = 1.0 / (1.0 - 2.0 * f64::from(border(shadow) + 0.5) / f64::from(resolution));
    let towards = |direction: DVec3| DQuat::from_rotation_arc(DVec3::NEG_Z, direction);
    let from_light = |direction: DVec3, slope: f64| {
        let mut projection = Projection::perspective(2.0 * (slope * growth).atan() as f32).near(1e-5);
        projection.far = shining.light.range.filter(|&range| range > 1e-4);
        Camera::new(shining.position, towards(direction), projection)
    };
    match shining.light.kind {
        LightKind::Directional => cascades(towards(shining.direction), shadow, resolution, growth, view, bounds()),
        LightKind::Spot { outer_angle, .. } if most_maps(shining.light.kind, shadow) == 1 => {
            vec![from_light(shining.direction, outer_angle.abs().max(1e-3).tan().into())]
        }
        _ => CUBE_FACES.map(|direction| from_light(direction, 1.0)).into(),
    }
}

/// The least of the powers of two, with `steps` rungs to each doubling, that is not below `size`.
fn ladder(size: f64, steps: f64) -> f64 {
    ((size.clamp(1e-9, 1e30).log2() * steps - 1e-6).ceil() / steps).exp2()
}

/// From the finest to the coarsest.
fn cascades(rotation: DQuat, shadow: &Shadow, resolution: u32, growth: f64, view: &View, bounds: Aabb) -> Vec<Camera> {
    if bounds.is_empty() {
        return Vec::new();
    }
    let to_light_space = |point: DVec3| rotation.inverse() * point;
    let scene = Aabb::from_points(bounds.corners().map(to_light_space));
    let scene_side = ladder(scene.size().truncate().max_element() * growth, 4.0);
    // Every map spans the scene's depth, with as much to spare as a bias can take a receiver towards the light.
    let spare = scene_side.max(scene.size().z) / 8.0;
    let square = |center: DVec2, side: f64| {
        let texel = side / f64::from(resolution);
        let eye = ((center / texel).round() * texel).extend(scene.max.z + spare);
        let depth = (scene.size().z + 2.0 * spare) as f32;
        Camera::new(rotation * eye, rotation, Projection::orthographic(side as f32).far(depth))
    };

    let mut cameras = Vec::new();
    for slice in slices(shadow, view, bounds) {
        let (center, radius) = sphere_around(view, slice);
        if center.distance(center.clamp(bounds.min, bounds.max)) > radius {
            continue;
        }
        let side = ladder(2.0 * radius * growth, 2.0);
        if side >= scene_side {
            cameras.push(square(scene.center().truncate(), scene_side));
            break;
        }
        cameras.push(square(to_light_space(center).truncate(), side));
    }
    cameras
}

/// The corners of the view at a distance along its axis.
fn corners(view: &View, distance: f64) -> [DVec3; 4] {
    let size = DVec2::from(view.size.map(f64::from));
    [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE]
        .map(|corner| view.camera.unproject(corner * size, distance, view.size))
}

/// The start and end of each slice, along the view's axis.
fn slices(shadow: &Shadow, view: &View, bounds: Aabb) -> Vec<[f64; 2]> {
    let Camera { position, projection, .. } = view.camera;
    let limit = [shadow.distance, projection.far].into_iter().flatten().fold(f64::INFINITY, |a, b| a.min(b.into()));
    if !projection.is_orthographic() {
        let farthest = bounds.corners().iter().map(|corner| corner.distance(position)).fold(0.0, f64::max);
        let end = |later: u32| ladder(farthest, 1.0).min(limit) / SLICE_RATIO.powi(later as i32);
        let start = |later: u32| if later + 1 == shadow.cascades { 0.0 } else { end(later + 1) };
        return (0..shadow.cascades).rev().map(|later| [start(later), end(later)]).collect();
    }

    // Texels are as large near as far, so the stretch over which the view can meet the scene is cut evenly.
    let window = Aabb::from_points(corners(view, 0.0));
    let forward = view.camera.forward();
    let [low, high] = [bounds.min - window.max, bounds.max - window.min].map(|side| side / forward);
    let crossed = forward.abs().cmpgt(DVec3::splat(1e-9));
    let start = DVec3::select(crossed, low.min(high), DVec3::NEG_INFINITY).max_element();
    let start = start.max(projection.near.unwrap_or(0.0).into());
    let length = DVec3::select(crossed, low.max(high), DVec3::INFINITY).min_element().min(limit) - start;
    let count =
        if length >= 0.0 { (length / window.size().length()).ceil().clamp(1.0, shadow.cascades.into()) } else { 0.0 };
    (0..count as u32).map(|slice| [slice, slice + 1].map(|cut| start + length * f64::from(cut) / count)).collect()
}

/// The centre and radius of a small sphere around a slice of the view.
fn sphere_around(view: &View, slice: [f64; 2]) -> (DVec3, f64) {
    let ends = slice.map(|distance| corners(view, distance));
    let [near, far] = ends.map(|corners| corners[0].midpoint(corners[3]));
    let [near_reach, far_reach] = ends.map(|corners| corners[0].distance_squared(corners[3]) / 4.0);
    // The point between the middles of the ends that is as far from the corners of one as of the other.
    let center =
        near.lerp(far, (0.5 + (far_reach - near_reach) / (2.0 * near.distance_squared(far)).max(1e-300)).min(1.0));
    (center, ends.as_flattened().iter().map(|corner| corner.distance(center)).fold(0.0, f64::max))
}
