//! The scenes of `scumble bench inside`, `plant` and `scan`.

use std::f32::consts::TAU;

use bevy::{
    asset::RenderAssetUsages,
    camera::{
        primitives::{Aabb, MeshAabb},
        visibility::{NoAutoAabb, NoCpuCulling},
    },
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

use crate::args::Args;

/// A linear congruential generator.
struct Dice(u64);

impl Dice {
    fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    fn point(&mut self, half: f32) -> Vec3 {
        (vec3(self.unit(), self.unit(), self.unit()) * 2.0 - 1.0) * half
    }

    fn color(&mut self) -> Color {
        LinearRgba::from_f32_array_no_alpha([(); 3].map(|()| 0.1 + 0.7 * self.unit())).into()
    }
}

/// A bumpy torus of twice `side` squared triangles.
fn part(side: u32, seed: f32) -> Mesh {
    let grid = || (0..side).flat_map(|i| (0..side).map(move |j| (i, j)));
    let (positions, normals): (Vec<Vec3>, Vec<Vec3>) = grid()
        .map(|(i, j)| {
            let [u, v] = [i, j].map(|step| step as f32 / side as f32 * TAU);
            let tube = 0.14 + 0.03 * (5.0 * u + seed).sin() * (3.0 * v + 2.0 * seed).cos();
            let out = vec3(u.cos() * v.cos(), v.sin(), u.sin() * v.cos());
            (vec3(u.cos(), 0.0, u.sin()) * 0.33 + out * tube, out)
        })
        .unzip();
    let corners = [(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)];
    let indices = grid().flat_map(|(i, j)| corners.map(|(di, dj)| (i + di) % side * side + (j + dj) % side));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_indices(Indices::U32(indices.collect()))
}

fn add_mesh(world: &mut World, mesh: Mesh) -> (Mesh3d, Aabb) {
    let bounds = mesh.compute_aabb().expect("it has positions");
    (Mesh3d(world.add_asset(mesh)), bounds)
}

fn add_material(world: &mut World, args: &Args, base_color: Color) -> Handle<StandardMaterial> {
    world.add_asset(StandardMaterial { base_color, unlit: args.unlit, ..default() })
}

fn spawn(world: &mut World, args: &Args, mesh: (Mesh3d, Aabb), material: Handle<StandardMaterial>, place: Transform) {
    let common = (mesh, MeshMaterial3d(material), place, NoAutoAabb);
    if args.no_cpu_culling {
        world.spawn((common, NoCpuCulling));
    } else {
        world.spawn(common);
    }
}

pub fn inside(world: &mut World, args: &Args) {
    let (mut dice, mesh) = (Dice(1), add_mesh(world, Cuboid::from_length(1.0).into()));
    let materials = Vec::from_iter((0..16).map(|_| add_material(world, args, dice.color())));
    for i in 0..args.count {
        let place = Transform::from_translation(dice.point(100.0)).with_scale(Vec3::splat(1.5));
        spawn(world, args, mesh.clone(), materials[i % 16].clone(), place);
    }
}

pub fn plant(world: &mut World, args: &Args) {
    let mut dice = Dice(2);
    for i in 0..args.count {
        let (mesh, material) = (add_mesh(world, part(32, i as f32)), add_material(world, args, dice.color()));
        let rotation = Quat::from_scaled_axis(dice.point(3.0));
        let place = Transform { translation: dice.point(100.0), rotation, scale: Vec3::splat(6.0) };
        spawn(world, args, mesh, material, place);
    }
}

/// `--count` is of triangles.
pub fn scan(world: &mut World, args: &Args) {
    let mesh = add_mesh(world, part((args.count / 2).isqrt().max(3) as u32, 1.0));
    let (material, turned) = (add_material(world, args, Color::WHITE), Quat::from_rotation_x(1.0));
    spawn(world, args, mesh, material, Transform::from_rotation(turned).with_scale(Vec3::splat(250.0)));
}
