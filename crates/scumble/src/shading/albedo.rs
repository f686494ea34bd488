//! The table of how much of a uniform light each lobe returns, by the angle of view and the roughness.
//!
//! Columns are even steps in the root of the angle's cosine, as albedos change fastest edge on. The lobes are those of
//! `brdf.wesl`.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::LazyLock;

use glam::{Vec2, Vec3};
use half::f16;
use rayon::prelude::*;

use crate::error::Result;
use crate::gpu::Region;
use crate::gpu::{self, Recorder};

const SIDE: usize = 32;
/// The microfacet lobe is summed over a lattice of this many points.
const POINTS: usize = 233;
/// The sheen is summed over this many angles up from the horizon, and this many around.
const RINGS: usize = 16;
const SPOKES: usize = 8;

pub(crate) fn upload(recorder: &mut Recorder<'_>) -> Result<wgpu::TextureView> {
    static TABLE: LazyLock<Vec<[f16; 4]>> = LazyLock::new(table);
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let descriptor = gpu::describe_texture("albedos", [SIDE as u32; 2], wgpu::TextureFormat::Rgba16Float, usage);
    let texture = recorder.gpu.device.create_texture(&descriptor);
    recorder.write_texture(
        (&texture, 0),
        Region::of_size([texture.width(), texture.height()]),
        bytemuck::cast_slice(&TABLE),
    )?;
    Ok(texture.create_view(&Default::default()))
}

fn table() -> Vec<[f16; 4]> {
    let middle = |index: usize, count: usize| (index as f32 + 0.5) / count as f32;
    let on_sphere = |height: f32, turn: f32| (Vec2::from_angle(turn) * (1.0 - height * height).sqrt()).extend(height);
    let lattice: Vec<(f32, Vec2)> =
        (0..POINTS).map(|i| (middle(i, POINTS), Vec2::from_angle(TAU * (i as f32 * 0.618_034).fract()))).collect();
    // Half of the sky is enough, as the lobe is symmetric. Rings crowd towards the horizon, where the sheen is.
    let sky: Vec<(Vec3, f32)> = (0..RINGS * SPOKES)
        .map(|i| {
            let step = middle(i / SPOKES, RINGS);
            let elevation = FRAC_PI_2 * step * step;
            let solid_angle = elevation.cos() * PI * step * TAU / (RINGS * SPOKES) as f32;
            (on_sphere(elevation.sin(), PI * middle(i % SPOKES, SPOKES)), solid_angle)
        })
        .collect();
    let entry = |index: usize| {
        let [root, roughness] = [index % SIDE, index / SIDE].map(|step| step as f32 / (SIDE - 1) as f32);
        let to_camera = on_sphere((root * root).max(1e-4), 0.0);
        let [face_on, edge_on] = microfacets(to_camera, roughness.max(0.045).powi(2), &lattice).to_array();
        [face_on, edge_on, sheen(to_camera, roughness.max(0.15).powi(2), &sky), 0.0].map(f16::from_f32)
    };
    (0..SIDE * SIDE).into_par_iter().map(entry).collect()
}

/// Draws the normals that the camera sees, after Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps"
/// (2023). What is left of each is its Fresnel term, and its chance of seeing the light too.
fn microfacets(to_camera: Vec3, alpha: f32, lattice: &[(f32, Vec2)]) -> Vec2 {
    let stretch = Vec3::new(alpha, alpha, 1.0);
    let stretched = (to_camera * stretch).normalize();
    let masking = |cosine: f32| (alpha * alpha * (1.0 - cosine * cosine) + cosine * cosine).sqrt() / cosine;
    let masked = masking(to_camera.z);
    let terms = lattice.iter().map(|&(share, around)| {
        let height = 1.0 - share * (1.0 + stretched.z);
        let normal = (((around * (1.0 - height * height).sqrt()).extend(height) + stretched) * stretch).normalize();
        let v_dot_h = to_camera.dot(normal);
        let n_dot_l = 2.0 * v_dot_h * normal.z - to_camera.z;
        let seen = if n_dot_l > 0.0 { (1.0 + masked) / (masked + masking(n_dot_l)) } else { 0.0 };
        let schlick = (1.0 - v_dot_h).powi(5);
        Vec2::new(1.0 - schlick, schlick) * seen
    });
    terms.sum::<Vec2>() / lattice.len() as f32
}

fn sheen(to_camera: Vec3, alpha: f32, sky: &[(Vec3, f32)]) -> f32 {
    let terms = sky.iter().map(|&(to_light, solid_angle)| {
        let n_dot_h = (to_light + to_camera).normalize().z;
        let distribution = (2.0 + 1.0 / alpha) * (1.0 - n_dot_h * n_dot_h).max(0.0).powf(0.5 / alpha) / TAU;
        distribution * to_light.z * solid_angle / (4.0 * (to_light.z + to_camera.z - to_light.z * to_camera.z))
    });
    terms.sum()
}
