//! Signed-distance shapes, their effects, and selection outlines.

mod edits;
mod effects;
mod glass;
mod random;
mod selection;
mod surfaces;

use std::sync::{Mutex, MutexGuard, PoisonError};

use scumble::glam::{DVec2, DVec3};
use scumble::*;

use crate::lanes::PerLane;
use crate::support::*;

/// A renderer that the tests take turns with, as each new one compiles the marcher again.
fn renderer(path: RasterPath) -> MutexGuard<'static, Headless> {
    static RENDERERS: [PerLane<Mutex<Headless>>; 2] = [PerLane::new(), PerLane::new()];
    let make = || Mutex::new(headless_with(Settings::default().raster_path(path)));
    RENDERERS[usize::from(path == RasterPath::Compute)].get_or_init(make).lock().unwrap_or_else(PoisonError::into_inner)
}

fn draw(scene: &Scene, view: &View) -> LinearImage {
    renderer(RasterPath::Hardware).render_linear(scene, view).unwrap()
}

/// Runs a check with the fragment marcher, and with the compute one.
fn on_both_paths(check: impl Fn(&mut Headless)) {
    [RasterPath::Hardware, RasterPath::Compute].into_iter().for_each(|path| check(&mut renderer(path)));
}

/// Adds an unlit shape, as `place` changes it.
fn add_shape(scene: &mut Scene, sdf: Sdf, color: Color, place: impl FnOnce(Node) -> Node) -> NodeId {
    let node = place(Node::sdf(sdf, scene.add_material(Material::unlit(color)).unwrap()));
    scene.add(node).unwrap()
}

/// The same solid as a tree, which is marched and not met in closed form.
fn as_tree(sdf: Sdf) -> Sdf {
    sdf.clone().union(sdf)
}

fn pixels(view: &View) -> impl Iterator<Item = [u32; 2]> + use<> {
    let [width, height] = view.size;
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}

/// The origin of the ray through a pixel's centre, and its step for a unit of depth.
fn ray(view: &View, pixel: [u32; 2]) -> (DVec3, DVec3) {
    let at = |depth| view.camera.unproject(DVec2::from(pixel.map(f64::from)) + 0.5, depth, view.size);
    (at(0.0), at(1.0) - at(0.0))
}

/// The depth at which a pixel's ray passes closest to a point, and how close that is.
fn passing(view: &View, pixel: [u32; 2], point: DVec3) -> (f64, f64) {
    let (origin, step) = ray(view, pixel);
    let depth = (point - origin).dot(step) / step.length_squared();
    (depth, (origin + step * depth).distance(point))
}
