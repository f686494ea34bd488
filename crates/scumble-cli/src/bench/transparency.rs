//! The three transparency modes on one scene: lit, half-transparent panes that cross each other before a wall.

use scumble::glam::{DVec3, Quat};
use scumble::{Camera, Color, Material, Mesh, Node, Projection, Scene, Transparency, View};
use serde::Serialize;

use super::frames::{self, Run, SIZE};
use super::random::Random;
use crate::Result;

/// The mean number of panes over a pixel.
const LAYERS: f32 = 8.0;

#[derive(Serialize)]
pub struct Report {
    /// Of the exact mode.
    #[serde(flatten)]
    exact: frames::Report,
    sorted_ms: f64,
    weighted_ms: f64,
    exact_over_sorted: f64,
}

fn scene(count: usize) -> Result<Scene> {
    let (mut scene, mut random) = (Scene::new(), Random(1));
    let quad = scene.add_mesh(Mesh::quad())?;
    let wall = scene.add_material(Material::new([0.5; 3]))?;
    scene.add(Node::mesh(quad, wall).at([0.0, 0.0, -10.0]).scaled([20.0; 3]))?;
    // The panes spread over 20 × 13 units, beyond the 16 × 9 that are seen. Tilting leaves them 0.92 of their area.
    let side = (LAYERS * 20.0 * 13.0 / 0.92 / count as f32).sqrt();
    for _ in 0..count {
        let color = Color::from(random.vector(0.1, 1.0).to_array()).with_alpha(0.5);
        let pane = Node::mesh(quad, scene.add_material(Material::new(color).double_sided(true))?);
        let position = random.vector(-1.0, 1.0).as_dvec3() * DVec3::new(10.0, 6.5, 1.0);
        scene.add(pane.at(position).rotated(Quat::from_scaled_axis(random.vector(-0.5, 0.5))).scaled([side; 3]))?;
    }
    Ok(scene)
}

pub fn run(run: &Run<'_>, count: usize) -> Result<Report> {
    let mut scene = scene(count)?;
    let camera = |tick: u32| {
        let eye = [(f64::from(tick) * 0.02).sin(), 0.0, 30.0];
        Camera::look_at(eye, DVec3::ZERO, DVec3::Y).with_projection(Projection::perspective(2.0 * 0.15f32.atan()))
    };
    let mut measure = |transparency| {
        run.with_transparency(transparency).measure(&mut scene, View::new(camera(0), SIZE), |_, view, tick| {
            view.camera = camera(tick);
            Ok(())
        })
    };
    let exact = measure(Transparency::Exact)?;
    let (sorted_ms, weighted_ms) = (measure(Transparency::Sorted)?.frame_ms, measure(Transparency::Weighted)?.frame_ms);
    Ok(Report { exact_over_sorted: exact.frame_ms / sorted_ms, exact, sorted_ms, weighted_ms })
}
