//! A cloud of splats and a volume, each as its peer's script has it.

use clap::Args;
use rayon::prelude::*;
use scumble::glam::{DVec3, Vec3};
use scumble::{Camera, Color, Node, Projection, Scene, Splat, Splats, View, Volume, Voxels};

use super::frames::{Report, Run, SIZE};
use super::random::Random;
use crate::Result;
use crate::figure::VolumeStyle;

#[derive(Args)]
#[command(next_help_heading = "Volumes")]
pub struct Options {
    /// What a ray shows
    #[arg(long, value_enum, default_value_t = VolumeStyle::Maximum)]
    mode: VolumeStyle,
}

/// Shows a node to a camera that turns about it, from an angle and a distance.
pub fn orbit(
    run: &Run<'_>,
    node: Node,
    (angle, distance): (f64, f64),
    view: impl FnOnce(View) -> View,
) -> Result<Report> {
    let camera = |tick: u32| {
        let (sin, cos) = (angle + f64::from(tick) * 0.002).sin_cos();
        Camera::look_at(DVec3::new(sin, 0.0, cos) * distance, DVec3::ZERO, DVec3::Y)
            .with_projection(Projection::perspective(45f32.to_radians()))
    };
    let mut scene = Scene::new();
    scene.add(node)?;
    run.measure(&mut scene, view(View::new(camera(0), SIZE).background(Color::BLACK)), |_, view, tick| {
        view.camera = camera(tick);
        Ok(())
    })
}

/// Splats a few pixels wide with harmonics of degree 3, in a box that fills the view.
pub fn splats(run: &Run<'_>, count: usize) -> Result<Report> {
    let splat = |index: usize| {
        let mut random = Random::of(1, index);
        let position = random.vector(-0.5, 0.5) * Vec3::new(3.2, 1.8, 1.8);
        Splat {
            position,
            scale: 0.002 * (0.5 * random.normal()).exp(),
            rotation: random.normal().extend(random.normal().x).into(),
            color: 0.5 + Splat::CONSTANT_HARMONIC * 1.5 * (position * Vec3::new(6.0, 6.0, 2.0)).map(f32::sin),
            opacity: 0.1 + 0.8 * random.unit(),
        }
    };
    let harmonics = (0..count * Splats::HARMONICS[3]).into_par_iter().map(|index| 0.1 * Random::of(2, index).normal());
    let splats = Splats::new((0..count).into_par_iter().map(splat).collect::<Vec<_>>());
    orbit(run, Node::splats(splats.with_harmonics(harmonics.collect::<Vec<_>>())), (0.0, 3.0), |view| view)
}

/// A gyroid that fades towards the edge of a ball, in about `count` bytes.
pub fn volume(run: &Run<'_>, options: &Options, count: usize) -> Result<Report> {
    let side = ((count as f64).cbrt().round() as usize).max(2);
    let value = |index: usize| {
        let at = Vec3::from([index % side, index / side % side, index / side / side].map(|it| it as f32));
        let at = 2.0 * at / (side - 1) as f32 - 1.0;
        let gyroid = (12.0 * at).map(f32::sin).dot((12.0 * Vec3::new(at.y, at.z, at.x)).map(f32::cos));
        ((0.5 + gyroid / 3.0) * (3.0 * (1.0 - at.length())).clamp(0.0, 1.0) * 255.0) as u8
    };
    let values: Vec<u8> = (0..side.pow(3)).into_par_iter().map(value).collect();
    let voxels = Voxels::new([side as u32; 3], values)?.origin([(1.0 - side as f64) / 2.0; 3]);
    let volume = Volume::new(voxels).mode(options.mode.into()).level(0.63 * 255.0);
    orbit(run, Node::volume(volume), (0.5, 1.7 * side as f64), |view| view)
}
