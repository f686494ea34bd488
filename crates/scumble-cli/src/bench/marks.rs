//! Scenes of points, lines and particles that fill much of the view, seen by a camera that orbits.

use clap::Args;
use scumble::glam::{DVec3, Vec3};
use scumble::{
    AlphaMode, Camera, Color, Emitter, EyeDome, Lines, Node, Particles, Points, Projection, Scene, Size, ToneMapping,
    Vertices, View,
};

use super::frames::{Report, Run, SIZE};
use super::random::Random;
use crate::{Result, values};

/// The segments in one polyline.
const PER_LINE: usize = 100;

#[derive(Args)]
#[command(next_help_heading = "Points, lines and particles")]
pub struct Options {
    /// The diameter or width; by default 2 for points and lines, and 4 for particles
    #[arg(long, value_name = "PIXELS", value_parser = values::number)]
    pixels: Option<f64>,
}

#[derive(Args)]
pub struct ParticleOptions {
    #[command(flatten)]
    marks: Options,
    /// Add the particles' light, which needs no sorting, in place of blending them
    #[arg(long)]
    additive: bool,
    /// Give the positions from the CPU in each frame, in place of an emitter
    #[arg(long)]
    supplied: bool,
}

impl Options {
    fn size(&self, default: f64) -> Size {
        Size::Pixels(self.pixels.unwrap_or(default) as f32)
    }
}

fn camera(tick: u32) -> Camera {
    let (sin, cos) = (f64::from(tick) * 0.002).sin_cos();
    let projection = Projection::perspective(60f32.to_radians()).near(0.1);
    Camera::look_at(DVec3::new(sin, 0.3, cos) * 250.0, DVec3::ZERO, DVec3::Y).with_projection(projection)
}

fn measure(run: &Run<'_>, scene: &mut Scene, mut animate: impl FnMut(&mut Scene, f64) -> Result) -> Result<Report> {
    let view = View::new(camera(0), SIZE).background(Color::BLACK).tone_mapping(ToneMapping::None);
    run.measure(scene, view, |scene, view, tick| {
        view.camera = camera(tick);
        animate(scene, f64::from(tick) / 60.0)
    })
}

/// Vertices in a cube 200 units wide, coloured by where they are.
fn colored(positions: impl Iterator<Item = Vec3>) -> Vertices {
    let vertices = Vertices::new(positions);
    let positions = vertices.positions().clone();
    vertices.with_colors(positions.iter().map(|position| (position / 220.0 + 0.5).max(Vec3::splat(0.02)).to_array()))
}

fn scattered(count: usize) -> Vertices {
    let mut random = Random(1);
    colored((0..count).map(|_| random.vector(-100.0, 100.0)))
}

/// A still scene of two nodes: the opaque share of `count`, and the blended one.
fn still(run: &Run<'_>, count: usize, transparent: f32, node: impl Fn(usize, Color) -> Node) -> Result<Report> {
    let (mut scene, blended) = (Scene::new(), (count as f64 * f64::from(transparent)) as usize);
    for (count, alpha) in [(count - blended, 1.0), (blended, 0.5)].into_iter().filter(|&(count, _)| count > 0) {
        scene.add(node(count, Color::WHITE.with_alpha(alpha)))?;
    }
    measure(run, &mut scene, |_, _| Ok(()))
}

pub fn points(run: &Run<'_>, options: &Options, count: usize, transparent: f32) -> Result<Report> {
    let size = options.size(2.0);
    still(run, count, transparent, |count, color| Node::points(Points::new(scattered(count)).size(size).color(color)))
}

pub fn cloud(run: &Run<'_>, options: &Options, count: usize) -> Result<Report> {
    let node = Node::points(Points::new(scattered(count)).size(options.size(2.0)));
    super::media::orbit(run, node, (0.5, 300.0), |view| view.eye_dome(EyeDome::default()))
}

/// Curling polylines with round joins, whose segments are two units long: about six pixels.
pub fn lines(run: &Run<'_>, options: &Options, count: usize, transparent: f32) -> Result<Report> {
    still(run, count, transparent, |count, color| {
        let counts: Vec<usize> = (0..count).step_by(PER_LINE).map(|done| (count - done).min(PER_LINE) + 1).collect();
        let (mut random, mut positions) = (Random(count as u64), Vec::new());
        for &vertices in &counts {
            let (mut position, mut direction) = (random.vector(-100.0, 100.0), random.vector(-1.0, 1.0));
            positions.extend((0..vertices).map(|_| {
                direction = (direction + random.vector(-0.5, 0.5)).normalize_or(Vec3::X);
                position += 2.0 * direction;
                position
            }));
        }
        Node::lines(Lines::strips(colored(positions.into_iter()), counts).width(options.size(2.0)).color(color))
    })
}

/// Soft particles, all of them alive and moving in every frame.
pub fn particles(run: &Run<'_>, options: &ParticleOptions, count: usize) -> Result<Report> {
    let emitter = Emitter::new(count as f64 / 4.0).start(-4.0).lifetime(4.0, 4.0).extent([120.0, 10.0, 120.0]);
    let emitter = emitter.velocity([0.0, 60.0, 0.0]).spread(30.0).gravity([0.0, -35.0, 0.0]);
    let emitter = emitter.colors_over_life([Color::YELLOW, Color::RED, Color::BLUE]);
    let start = scattered(if options.supplied { count } else { 0 });
    let particles = if options.supplied { Particles::new(start.clone()) } else { Particles::emitted(emitter) };
    let alpha_mode = if options.additive { AlphaMode::Add } else { AlphaMode::Blend };
    let mut particles = particles.size(options.marks.size(4.0)).alpha_mode(alpha_mode);

    let mut scene = Scene::new();
    let node = scene.add(Node::particles(particles.clone()))?;
    measure(run, &mut scene, |scene, time| {
        if options.supplied {
            let swell = 1.0 + 0.1 * time.sin() as f32;
            particles.advance(start.clone().with_positions(start.positions().iter().map(|position| position * swell)));
            scene.set_content(node, particles.clone())?;
        }
        Ok(scene.set_time(time)?)
    })
}
