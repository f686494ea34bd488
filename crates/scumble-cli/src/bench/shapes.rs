//! Signed-distance shapes: a cloud of primitives, each a node of its own, and one large tree that never rests.

use std::f32::consts::TAU;

use clap::Args;
use scumble::glam::{DVec3, Quat, Vec3};
use scumble::{Camera, Color, Material, Node, Projection, Scene, Sdf, View};

use super::frames::{Report, Run, SIZE};
use super::random::Random;
use crate::Result;

#[derive(Args)]
#[command(next_help_heading = "Trees")]
pub struct TreeOptions {
    /// Evaluate the whole tree at every step of every ray
    #[arg(long)]
    pub unpruned: bool,
}

/// One of eight kinds, about a unit across.
fn primitive(random: &mut Random) -> Sdf {
    let size = random.vector(0.6, 1.0);
    match random.below(8) {
        0 => Sdf::sphere(size.x / 2.0),
        1 => Sdf::cuboid(size * 0.8),
        2 => Sdf::rounded_cuboid(size * 0.9, 0.15),
        3 => Sdf::capsule(size.x / 4.0, size.y * 0.7),
        4 => Sdf::cylinder(size.x / 3.0, size.y),
        5 => Sdf::cone(size.x / 2.0, size.y),
        6 => Sdf::torus(size.x * 0.4, size.y * 0.16),
        _ => Sdf::ellipsoid(size * Vec3::new(0.6, 0.3, 0.45)),
    }
}

fn hue(turns: f32) -> Color {
    let [r, g, b] = [0.0, 1.0, 2.0].map(|third| 0.6 + 0.35 * (TAU * (turns - third / 3.0)).cos());
    Color::srgb(r, g, b)
}

/// The camera in a frame, as it circles the origin.
fn camera(distance: f64, tick: u32) -> Camera {
    let (sin, cos) = (f64::from(tick) * 0.002).sin_cos();
    let projection = Projection::perspective(60f32.to_radians());
    Camera::look_at(DVec3::new(sin, 0.0, cos) * distance, DVec3::ZERO, DVec3::Y).with_projection(projection)
}

/// Primitives 3 units across in a box that fills the view.
pub fn cloud(run: &Run<'_>, count: usize, moving: f32, transparent: f32) -> Result<Report> {
    const DISTANCE: f64 = 280.0;
    let (mut scene, mut random, mut movers) = (Scene::new(), Random(1), Vec::new());
    let mut materials = Vec::new();
    for color in (0..16).map(|number| hue(number as f32 / 16.0)) {
        let mut add = |alpha| scene.add_material(Material::new(color.with_alpha(alpha)).roughness(0.4));
        materials.push([add(1.0)?, add(0.5)?]);
    }
    for _ in 0..count {
        let material = materials[random.below(16)][usize::from(random.unit() < transparent)];
        let place = random.vector(-100.0, 100.0) * Vec3::new(1.8, 1.0, 1.0);
        let node = Node::sdf(primitive(&mut random), material).at(place.as_dvec3()).scaled([3.0; 3]);
        let node = scene.add(node.rotated(Quat::from_scaled_axis(random.vector(-3.0, 3.0))))?;
        movers.extend((random.unit() < moving).then_some(node));
    }
    run.measure(&mut scene, View::new(camera(DISTANCE, 0), SIZE).background(Color::BLACK), |scene, view, tick| {
        view.camera = camera(DISTANCE, tick);
        if !movers.is_empty() {
            scene.update_transforms(&movers, |_, transform| transform.rotation *= Quat::from_rotation_y(0.05))?;
        }
        Ok(())
    })
}

/// Primitives along a knot, each swaying, smoothly joined to all the earlier ones or, one in eight, cut from them.
fn knot(nodes: usize, tick: u32) -> Sdf {
    let (mut random, leaves) = (Random(1), nodes.div_ceil(2));
    let mut piece = |number: usize| {
        let turns = number as f32 / leaves as f32;
        let (around, twist) = (3.0 * TAU * turns, 7.0 * TAU * turns);
        let radius = 6.0 + 2.5 * twist.cos();
        let on_knot = Vec3::new(1.7 * radius * around.cos(), radius * around.sin(), 2.5 * twist.sin());
        let sway = random.vector(-0.5, 0.5) * (0.05 * tick as f32 + TAU * random.unit()).sin();
        let turned = primitive(&mut random).scaled(1.6).rotated(Quat::from_scaled_axis(random.vector(-3.0, 3.0)));
        turned.translated(on_knot + random.vector(-0.4, 0.4) + sway).color(hue(2.0 * turns))
    };
    let joined = (1..leaves).fold(piece(0), |all, number| match number % 8 {
        7 => all.smooth_subtract(piece(number), 0.2),
        _ => all.smooth_union(piece(number), 0.5),
    });
    if joined.node_count() < nodes { joined.round(0.02) } else { joined }
}

/// One tree of `nodes` nodes, built anew for each frame.
pub fn tree(run: &Run<'_>, nodes: usize) -> Result<Report> {
    const DISTANCE: f64 = 18.5;
    // One node too many is enough for the scene to say what the limit is.
    let nodes = nodes.min(Sdf::MAX_NODES + 1);
    let mut scene = Scene::new();
    let material = scene.add_material(Material::new(Color::WHITE).roughness(0.35))?;
    let node = scene.add(Node::sdf(knot(nodes, 0), material).named("knot"))?;
    run.measure(&mut scene, View::new(camera(DISTANCE, 0), SIZE).background(Color::BLACK), |scene, view, tick| {
        view.camera = camera(DISTANCE, tick);
        Ok(scene.set_sdf(node, knot(nodes, tick))?)
    })
}
