//! The camera and the light, which every scene shares.

use bevy::{
    camera::{RenderTarget, visibility::NoCpuCulling},
    core_pipeline::{
        prepass::DepthPrepass,
        tonemapping::{DebandDither, Tonemapping},
    },
    light::cluster::ClusterConfig,
    prelude::*,
    render::{occlusion_culling::OcclusionCulling, view::NoIndirectDrawing},
};

use crate::args::Args;

const ORBIT_PER_FRAME: f32 = 0.002;

/// Animation frame number; 0 while settling. Copied into the render world.
#[derive(Resource, Default)]
pub struct Tick(pub u32);

fn camera_at(args: &Args, tick: u32) -> Transform {
    let (sin, cos) = (tick as f32 * ORBIT_PER_FRAME).sin_cos();
    Transform::from_translation(vec3(sin, 0.0, cos) * args.distance).looking_at(Vec3::ZERO, Vec3::Y)
}

pub fn orbit(args: Res<Args>, tick: Res<Tick>, mut camera: Single<&mut Transform, With<Camera>>) {
    if tick.0 > 0 {
        **camera = camera_at(&args, tick.0);
    }
}

pub fn spawn(world: &mut World, args: &Args, target: Handle<Image>) {
    let fov = if args.scene == "cubes" { 60f32 } else { 45.0 }.to_radians();
    world.spawn((
        DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: false, ..default() },
        Transform::IDENTITY.looking_at(vec3(-0.5, -0.7, -1.0), Vec3::Y),
    ));
    let mut camera = world.spawn((
        Camera3d::default(),
        Camera { clear_color: ClearColorConfig::Custom(Color::BLACK), ..default() },
        RenderTarget::from(target),
        Projection::Perspective(PerspectiveProjection { fov, near: 0.1, far: 1000.0, ..default() }),
        camera_at(args, 0),
        Msaa::from_samples(args.msaa),
        Tonemapping::None,
        DebandDither::Disabled,
        ClusterConfig::None, // no point or spot lights to cluster
    ));
    if args.no_cpu_culling {
        camera.insert(NoCpuCulling);
    }
    if args.no_indirect {
        camera.insert(NoIndirectDrawing);
    }
    if args.occlusion_culling {
        camera.insert((DepthPrepass, OcclusionCulling));
    }
}
