//! The scene of `benches/bevy-peer`: cuboids of 64 meshes and 16 materials scattered in a cube 200 units wide, under
//! one directional light, seen by a camera that orbits. Each is a node of its own.

use std::path::PathBuf;

use clap::Args;
use scumble::glam::{DVec3, Quat, Vec3};
use scumble::{
    Camera, Color, Instance, Light, Material, Mesh, Node, NodeId, Projection, Scene, ToneMapping, Transform, View,
};

use super::frames::{Report, Run, SIZE};
use super::random::Random;
use crate::{Result, values};

#[derive(Args)]
#[command(next_help_heading = "Cubes")]
pub struct Options {
    /// How far the camera is from the centre
    #[arg(long, default_value_t = 300.0, value_parser = values::number)]
    distance: f64,
    /// Multiplies the size of each object, which is about half a unit
    #[arg(long, default_value_t = 1.0, value_parser = values::number)]
    scale: f64,
    /// Draw copies of this model's meshes in place of cuboids, still and in the model's own materials
    #[arg(long, value_name = "FILE", conflicts_with_all = ["moving", "transparent"])]
    model: Option<PathBuf>,
    /// Hide one more of them in each frame
    #[arg(long, conflicts_with = "model")]
    hide: bool,
}

/// The nodes that move, and for each where it rests and how it swings.
#[derive(Default)]
pub struct Movers {
    nodes: Vec<NodeId>,
    swings: Vec<(Vec3, Vec3)>,
}

impl Movers {
    /// Puts every mover where it is in a frame.
    pub fn advance(&self, scene: &mut Scene, tick: u32) -> Result {
        if self.nodes.is_empty() {
            return Ok(());
        }
        let time = tick as f32 * 0.05;
        let (amount, rotation) = (time.sin(), Quat::from_rotation_y(time));
        Ok(scene.update_transforms(&self.nodes, |i, transform| {
            let (base, swing) = self.swings[i];
            *transform = Transform::from_translation((base + swing * amount).as_dvec3()).with_rotation(rotation);
        })?)
    }
}

/// Sixteen hues at saturation 0.7 and lightness 0.6.
fn material(number: usize, alpha: f32) -> Material {
    let channel = |offset: f32| {
        let sector = (offset + number as f32 * 12.0 / 16.0) % 12.0;
        0.6 - 0.28 * (sector - 3.0).min(9.0 - sector).clamp(-1.0, 1.0)
    };
    let color = Color::srgb(channel(0.0), channel(8.0), channel(4.0));
    // The glow stands in for Bevy's ambient light, so that no face is as black as the background.
    Material::new(color.with_alpha(alpha)).emissive(color * Color::rgb(0.08, 0.08, 0.08))
}

impl Options {
    /// Builds the scene, in which the given fractions move and blend.
    pub fn scene(&self, count: usize, moving: f32, transparent: f32) -> Result<(Scene, Movers)> {
        let (mut scene, mut random, mut movers) = (Scene::new(), Random(1), Movers::default());
        let (mut meshes, mut materials) = (Vec::new(), Vec::new());
        for _ in 0..64 {
            let (mut mesh, size) = (Mesh::cube(), random.vector(0.4, 0.6) * self.scale as f32);
            mesh.positions.iter_mut().for_each(|position| *position *= size);
            meshes.push(scene.add_mesh(mesh)?);
        }
        for number in 0..16 {
            materials.push([scene.add_material(material(number, 1.0))?, scene.add_material(material(number, 0.5))?]);
        }
        let mut copies = Vec::new();
        for _ in 0..count {
            let (base, swing) = (random.vector(-100.0, 100.0), random.vector(-1.0, 1.0));
            let (mesh, material) = (meshes[random.below(64)], materials[random.below(16)]);
            let (moves, blends) = (random.unit() < moving, random.unit() < transparent);
            if self.model.is_some() {
                copies.push(
                    Transform::from_translation(base.as_dvec3()).with_rotation(Quat::from_scaled_axis(swing * 3.0)),
                );
                continue;
            }
            let node = scene.add(Node::mesh(mesh, material[usize::from(blends)]).at(base.as_dvec3()))?;
            if moves {
                movers.nodes.push(node);
                movers.swings.push((base, swing));
            }
        }
        if let Some(path) = &self.model {
            scatter_model(&mut scene, path, &copies, 0.5 * self.scale)?;
        }
        scene.add(Node::light(Light::directional(3.0)).looking_at([-0.5, -0.7, -1.0]))?;
        Ok((scene, movers))
    }

    /// The camera in a frame.
    pub fn camera(&self, tick: u32) -> Camera {
        let (sin, cos) = (f64::from(tick) * 0.002).sin_cos();
        let projection = Projection::perspective(60f32.to_radians()).near(0.1).far(1000.0);
        Camera::look_at(DVec3::new(sin, 0.0, cos) * self.distance, DVec3::ZERO, DVec3::Y).with_projection(projection)
    }

    /// The view of the first frame.
    pub fn view(&self) -> View {
        View::new(self.camera(0), SIZE).background(Color::BLACK).tone_mapping(ToneMapping::None)
    }
}

/// Shows each mesh of a model at every one of `copies`, with the model centred and its longest side `size` long.
fn scatter_model(scene: &mut Scene, path: &std::path::Path, copies: &[Transform], size: f64) -> Result {
    let root = scumble::import::load(scene, path)?.root;
    let bounds = scene.subtree_bounds(root)?;
    let scale = size / bounds.size().max_element();
    let fitted = Transform::from_translation(-bounds.center() * scale).with_scale([scale as f32; 3]).to_affine();
    let nodes: Vec<NodeId> = scene.subtree(root)?.collect();
    for node in nodes {
        let (parts, local) = (scene.content(node)?.parts().to_vec(), fitted * scene.world_transform(node)?);
        if !parts.is_empty() {
            scene
                .add(Node::parts(parts).instances(copies.iter().map(|copy| Instance::new(copy.to_affine() * local))))?;
        }
    }
    Ok(scene.remove(root)?)
}

pub fn run(run: &Run<'_>, options: &Options, count: usize, moving: f32, transparent: f32) -> Result<Report> {
    let (mut scene, movers) = options.scene(count, moving, transparent)?;
    let frames = if options.hide { run.all_frames() } else { 0 };
    let mut to_hide = Vec::from_iter(scene.nodes().take(frames.min(count))).into_iter();
    run.measure(&mut scene, options.view(), |scene, view, tick| {
        to_hide.next().map(|node| scene.set_visible(node, false)).transpose()?;
        view.camera = options.camera(tick);
        movers.advance(scene, tick)
    })
}
