//! Labels that face the camera, and the shapes of one painter group.

use std::f64::consts::TAU;

use clap::Args;
use scumble::glam::{DVec2, DVec3, Quat};
use scumble::{
    Camera, Color, Node, NodeId, Painter, Path, PathShape, Scene, Size, Stroke, StrokeJoin, Text, ToneMapping, View,
};

use super::frames::{Report, Run, SIZE};
use super::random::Random;
use crate::Result;

#[derive(Args)]
#[command(next_help_heading = "Paths")]
pub struct Options {
    /// Scatter the shapes in space, each on a plane of its own, and not in one painter group
    #[arg(long)]
    apart: bool,
}

/// How many of the nodes move, and how many blend.
#[derive(Clone, Copy)]
pub struct Fractions {
    pub moving: f32,
    pub transparent: f32,
}

fn color(random: &mut Random, transparent: f32) -> Color {
    Color::from(random.vector(0.1, 1.0).to_array()).with_alpha(if random.unit() < transparent { 0.5 } else { 1.0 })
}

/// A point in the box that the camera sees, `depth` units thick.
fn position(random: &mut Random, depth: f64) -> DVec3 {
    random.vector(-0.5, 0.5).as_dvec3() * DVec3::new(190.0, 106.0, depth)
}

/// Times the nodes under `parent`, as the camera sways and some of them circle.
fn measure(run: &Run<'_>, parent: Node, nodes: impl Iterator<Item = Node>, moving: f32) -> Result<Report> {
    let (mut scene, mut random) = (Scene::new(), Random(2));
    let parent = scene.add(parent)?;
    let mut movers = nodes.map(|node| scene.add_child(parent, node)).collect::<Result<Vec<NodeId>, _>>()?;
    movers.retain(|_| random.unit() < moving);
    let camera = |tick: u32| {
        let (sin, cos) = (0.2 * (f64::from(tick) * 0.01).sin()).sin_cos();
        Camera::look_at(DVec3::new(sin, 0.0, cos) * 150.0, DVec3::ZERO, DVec3::Y)
    };
    let view = View::new(camera(0), SIZE).background(Color::BLACK).tone_mapping(ToneMapping::None);
    run.measure(&mut scene, view, |scene, view, tick| {
        view.camera = camera(tick);
        let step = DVec2::from_angle(f64::from(tick) * 0.1).extend(0.0) * 0.05;
        if !movers.is_empty() {
            scene.update_transforms(&movers, |_, transform| transform.translation += step)?;
        }
        Ok(())
    })
}

/// Each has a string of its own, 12 pixels high.
pub fn labels(run: &Run<'_>, count: usize, Fractions { moving, transparent }: Fractions) -> Result<Report> {
    let mut random = Random(1);
    let label = |number: usize| {
        let text = Text::new(format!("Sensor {number}")).size(Size::Pixels(12.0)).facing_camera(true);
        Node::text(text.fill(color(&mut random, transparent))).at(position(&mut random, 30.0))
    };
    measure(run, Node::empty(), (0..count).map(label), moving)
}

/// Each has an outline of its own, about 10 pixels wide, and is filled and stroked.
pub fn paths(run: &Run<'_>, options: &Options, count: usize, fractions: Fractions) -> Result<Report> {
    let mut random = Random(1);
    let shape = |number: usize| {
        let size = random.vector(0.3, 0.8).as_dvec3();
        let point =
            |i: i32| DVec2::from_angle(f64::from(i) * TAU / 10.0) * if i % 2 == 0 { size.x } else { size.x / 2.0 };
        let path = match number % 3 {
            0 => Path::ellipse(size.truncate()),
            1 => Path::rounded_rect(size.truncate() * 2.0, size.z / 4.0),
            _ => Path::polygon((0..10).map(point)),
        };
        let stroke = Stroke::new(color(&mut random, fractions.transparent), 0.12).join(StrokeJoin::Bevel);
        let shape = PathShape::new(path).fill(color(&mut random, fractions.transparent)).stroke(stroke);
        let node = Node::path(shape).rotated(Quat::from_rotation_z(random.unit() * 6.0));
        node.at(position(&mut random, if options.apart { 30.0 } else { 0.0 }))
    };
    let parent = if options.apart { Node::empty() } else { Node::empty().painter(Painter::new()) };
    measure(run, parent, (0..count).map(shape), fractions.moving)
}
