//! Scenes like those that users bring: one huge scan, many different parts, many copies, a view from inside.

use std::f32::consts::TAU;
use std::time::Instant;

use clap::Args;
use scumble::glam::{DVec3, Quat, Vec3};
use scumble::{
    AmbientOcclusion, Camera, Color, Drawing, Material, Mesh, Node, Scene, Section, Shadow, Texture, TextureSlot, View,
};
use serde::Serialize;

use super::frames::{Report, Run, SIZE};
use crate::{Result, values};

#[derive(Args)]
#[command(next_help_heading = "Scenes of geometry")]
#[group(id = "geometry")]
pub struct Options {
    /// Add a sun with shadows
    #[arg(long)]
    shadows: bool,
    /// Dim the environment's light in creases
    #[arg(long)]
    ambient_occlusion: bool,
    /// Draw edges and silhouettes
    #[arg(long)]
    edges: bool,
    /// Cut the near half away, and cap what is cut
    #[arg(long)]
    section: bool,
    /// The pixels that automatic levels of detail may be off by [default: 0; for forest, 1]
    #[arg(long, value_name = "PIXELS", value_parser = values::not_negative)]
    lod_error: Option<f32>,
}

#[derive(Serialize)]
pub struct GeometryReport {
    #[serde(flatten)]
    frames: Report,
    /// How fast levels of detail were built.
    #[serde(skip_serializing_if = "Option::is_none")]
    lod_triangles_per_second: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Workload {
    Still,
    Inside,
    Plant,
    Scan,
    Forest,
    Textures,
}

/// A linear congruential generator, which `benches/bevy-peer` has too.
struct Dice(u64);

impl Dice {
    fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    fn point(&mut self, half: f32) -> DVec3 {
        ((Vec3::new(self.unit(), self.unit(), self.unit()) * 2.0 - 1.0) * half).as_dvec3()
    }

    fn material(&mut self) -> Material {
        Material::new(Color::from([(); 3].map(|()| 0.1 + 0.7 * self.unit())))
    }
}

/// A bumpy torus of twice `side` squared triangles, 1 wide, and different for each seed.
pub fn part(side: u32, seed: f32) -> Mesh {
    let grid = || (0..side).flat_map(|i| (0..side).map(move |j| (i, j)));
    let (positions, normals): (Vec<Vec3>, Vec<Vec3>) = grid()
        .map(|(i, j)| {
            let [u, v] = [i, j].map(|step| step as f32 / side as f32 * TAU);
            let tube = 0.14 + 0.03 * (5.0 * u + seed).sin() * (3.0 * v + 2.0 * seed).cos();
            let out = Vec3::new(u.cos() * v.cos(), v.sin(), u.sin() * v.cos());
            (Vec3::new(u.cos(), 0.0, u.sin()) * 0.33 + out * tube, out)
        })
        .unzip();
    let corners = [(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)];
    let indices = grid().flat_map(|(i, j)| corners.map(|(di, dj)| (i + di) % side * side + (j + dj) % side));
    Mesh::new(positions, indices).with_normals(normals)
}

impl Workload {
    /// `count` is of objects or, for the scan, of triangles.
    fn scene(self, count: Option<usize>, transparent: f32) -> Result<Scene> {
        let mut scene = Scene::new();
        match self {
            Self::Still | Self::Inside => {
                let (mut dice, mesh) = (Dice(1), scene.add_mesh(Mesh::cube())?);
                let materials: Vec<_> =
                    (0..16).map(|_| scene.add_material(dice.material())).collect::<Result<_, _>>()?;
                let (size, stride) =
                    (if self == Self::Still { 0.5 } else { 1.5 }, transparent.recip().round() as usize);
                for i in 0..count.unwrap_or(1_000_000) {
                    let tint = Color::WHITE.with_alpha(if transparent > 0.0 && i % stride == 0 { 0.5 } else { 1.0 });
                    scene
                        .add(Node::mesh(mesh, materials[i % 16]).at(dice.point(100.0)).scaled([size; 3]).tint(tint))?;
                }
            }
            Self::Plant => {
                let (mut dice, root) = (Dice(2), scene.add(Node::empty())?);
                for i in 0..count.unwrap_or(50_000) {
                    let node = Node::mesh(scene.add_mesh(part(32, i as f32))?, scene.add_material(dice.material())?);
                    let turn = Quat::from_scaled_axis(dice.point(3.0).as_vec3());
                    scene.add_child(root, node.at(dice.point(100.0)).rotated(turn).scaled([6.0; 3]))?;
                }
            }
            Self::Scan => {
                let mesh = scene.add_mesh(part((count.unwrap_or(50_000_000) / 2).isqrt().max(3) as u32, 1.0))?;
                let material = scene.add_material(Material::default())?;
                scene.add(Node::mesh(mesh, material).rotated(Quat::from_rotation_x(1.0)).scaled([250.0; 3]))?;
            }
            Self::Forest => {
                let (mut dice, mesh) = (Dice(3), scene.add_mesh(part(100, 1.0))?);
                let material = scene.add_material(Material::default())?;
                for _ in 0..count.unwrap_or(100_000) {
                    scene.add(Node::mesh(mesh, material).at(dice.point(100.0)).scaled([4.0; 3]))?;
                }
            }
            Self::Textures => {
                let (mut dice, mesh) = (Dice(4), scene.add_mesh(Mesh::sphere())?);
                for i in 0..count.unwrap_or(2_000) {
                    let texels = Vec::from_iter((0..64 * 64).flat_map(|at| [i as u8, (i >> 3) as u8, at as u8, 255]));
                    let texture = scene.add_texture(Texture::rgba8([64, 64], texels))?;
                    let material = scene.add_material(Material::default().texture(TextureSlot::Color, texture))?;
                    scene.add(Node::mesh(mesh, material).at(dice.point(100.0)).scaled([6.0; 3]))?;
                }
            }
        }
        Ok(scene)
    }
}

pub fn run(
    run: &Run<'_>,
    workload: Workload,
    options: &Options,
    count: Option<usize>,
    transparent: f32,
) -> Result<GeometryReport> {
    let mut scene = workload.scene(count, transparent)?;
    let camera = |tick: u32| {
        let ((sin, cos), distance) =
            ((f64::from(tick) * 0.002).sin_cos(), if workload == Workload::Inside { 60.0 } else { 300.0 });
        Camera::look_at(DVec3::new(sin, 0.0, cos) * distance, DVec3::ZERO, DVec3::Y)
    };
    let mut view = View::new(camera(0), SIZE);
    view.lod_error = options.lod_error.unwrap_or(if workload == Workload::Forest { 1.0 } else { 0.0 });
    view.ambient_occlusion = options.ambient_occlusion.then(AmbientOcclusion::new);
    view.drawing = options.edges.then(Drawing::default);
    view.sections.extend(options.section.then(|| Section::new(DVec3::ZERO, DVec3::Z)));
    if options.shadows {
        scene.add_shadows(&mut view, Shadow::new())?;
    }
    let lod_triangles_per_second = (view.lod_error > 0.0).then(|| {
        let (start, triangles) = (Instant::now(), scene.meshes().map(|(_, mesh)| mesh.triangle_count()).sum::<usize>());
        scene.build_lods();
        triangles as f64 / start.elapsed().as_secs_f64()
    });
    let frames = run.measure(&mut scene, view, |_, view, tick| {
        view.camera = camera(tick);
        Ok(())
    })?;
    Ok(GeometryReport { frames, lod_triangles_per_second })
}
