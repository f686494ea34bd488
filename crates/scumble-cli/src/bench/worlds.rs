//! Many small views of many worlds: a table with thirty parts, each of which has its own pose in every world and step.

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::time::Instant;

use clap::Args;
use scumble::glam::{DVec3, Quat, Vec3};
use scumble::{
    Batch, Camera, Environment, Headless, IdKind, Light, Material, Mesh, Msaa, Node, NodeId, Output, Projection, Scene,
    Shadow, Shots, Transform, UpAxis, View, Worlds, wgpu,
};
use serde::Serialize;

use super::frames::{self, Gpu, IN_FLIGHT, Run};
use super::geometry::part;
use super::random::Random;
use crate::Result;

const PARTS: usize = 30;
/// The steps whose poses are worked out beforehand.
const STEPS: usize = 8;
const OUTPUTS: [Output; 3] = [Output::Color, Output::Depth, Output::Ids(IdKind::Node)];

#[derive(Args)]
#[command(next_help_heading = "Worlds")]
#[group(id = "worlds")]
pub struct Options {
    /// The width and the height of each view
    #[arg(long, value_name = "PIXELS", default_value_t = 128, value_parser = clap::value_parser!(u32).range(1..))]
    side: u32,
    /// Give each world's sun a shadow map of twice that side
    #[arg(long)]
    shadows: bool,
    /// Read the arrays into the CPU's memory
    #[arg(long)]
    read_back: bool,
}

#[derive(Serialize)]
pub struct Report {
    adapter: String,
    views_per_second: f64,
    batch_ms: f64,
    /// The part of that spent setting poses and recording.
    record_ms: f64,
    peak_rss_mib: Option<f64>,
    /// Of the device's memory, where the driver tells.
    gpu_mib: Option<f64>,
    draws: usize,
    /// In the last view.
    distinct_ids: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    gpu: Option<Gpu>,
}

fn tabletop(shadow: Option<Shadow>) -> Result<(Scene, Vec<NodeId>)> {
    let (mut scene, mut random, mut parts) = (Scene::new(), Random(0), Vec::new());
    scene.set_up(UpAxis::Z);
    let mut add = |mesh: Mesh, color: Vec3, scale: [f32; 3]| -> Result<NodeId> {
        let material = scene.add_material(Material::new(color.to_array()).roughness(0.6))?;
        let mesh = scene.add_mesh(mesh)?;
        Ok(scene.add(Node::mesh(mesh, material).scaled(scale))?)
    };
    for seed in 0..PARTS {
        parts.push(add(part(32, seed as f32), random.vector(0.1, 0.8), [0.17; 3])?);
    }
    add(Mesh::cube(), Vec3::new(0.5, 0.45, 0.4), [1.2, 1.2, 0.04])?;
    let sun = shadow.into_iter().fold(Light::directional(2.5), Light::shadow);
    scene.add(Node::light(sun).looking_at([-0.36, 0.48, -0.8]))?;
    Ok((scene, parts))
}

/// For each step, world by world: a grid of parts that spin and circle.
fn poses(worlds: usize) -> Vec<Vec<Transform>> {
    let mut random = Random(1);
    let spins = Vec::from_iter(
        (0..worlds * PARTS).map(|_| (random.vector(-1.0, 1.0).normalize_or(Vec3::X), TAU * random.unit())),
    );
    let pose = |step: usize, (index, &(axis, start)): (usize, &(Vec3, f32))| {
        let (column, row, turn) = ((index % PARTS / 5) as f32, (index % 5) as f32, start + 0.4 * step as f32);
        let at = Vec3::new((column - 2.5) * 0.17 + 0.02 * turn.cos(), (row - 2.0) * 0.19 + 0.02 * turn.sin(), 0.11);
        Transform::from_translation(at).with_rotation(Quat::from_axis_angle(axis, turn)).with_scale([0.17; 3])
    };
    (0..STEPS).map(|step| spins.iter().enumerate().map(|spin| pose(step, spin)).collect()).collect()
}

pub fn run(run: &Run<'_>, options: &Options, count: usize) -> Result<Report> {
    let (scene, parts) = tabletop(options.shadows.then(|| Shadow::new().resolution(2 * options.side).cascades(1)))?;
    let lens = Projection::perspective(60f32.to_radians()).near(0.05).far(10.0);
    let cameras = vec![Camera::look_at([0.8, 0.0, 0.9], DVec3::ZERO, DVec3::Z).with_projection(lens); count];
    let view = View::new(cameras[0], [options.side; 2]).environment(Environment::studio().intensity(0.3));
    let view = view.msaa(run.options.msaa.map_or(Msaa::Off, Into::into));
    let (mut headless, mut worlds, poses) =
        (Headless::with_settings(run.options.settings())?, Worlds::new(count), poses(count));

    let (device, pixels) = (headless.device().clone(), count * options.side.pow(2) as usize);
    let (size, usage) = (4 * pixels as u64, wgpu::BufferUsages::STORAGE);
    if size > device.limits().max_buffer_size && !options.read_back {
        return Err("an array would be larger than any buffer of this device; add --read-back".into());
    }
    let buffer =
        |_| device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let buffers = Vec::from_iter(OUTPUTS.into_iter().filter(|_| !options.read_back).map(buffer));
    let mut arrays = OUTPUTS.map(|_| vec![0u32; if options.read_back { pixels } else { 0 }]);
    let (mut in_flight, mut unread, mut times) = (VecDeque::new(), None, Vec::new());
    for tick in 0..run.all_frames() {
        let began = Instant::now();
        worlds.set_transforms(&parts, &poses[tick % STEPS])?;
        let batch = Batch::new(&scene, &view, Shots::new(&cameras).worlds(&worlds));
        let earlier = if options.read_back {
            unread.replace(headless.render_batch(&batch, &OUTPUTS)?)
        } else {
            in_flight
                .push_back(headless.render_batch_into(&batch, &Vec::from_iter(OUTPUTS.into_iter().zip(&buffers)))?);
            None
        };
        let record_ms = frames::milliseconds(began);
        if let Some(mut earlier) = earlier {
            OUTPUTS.into_iter().zip(&mut arrays).try_for_each(|(output, array)| earlier.read_into(output, array))?;
        }
        if in_flight.len() > IN_FLIGHT {
            device.poll(wgpu::PollType::Wait { submission_index: in_flight.pop_front(), timeout: None })?;
        }
        times.push([frames::milliseconds(began), record_ms]);
    }
    let (stats, peak_rss_mib) = (headless.stats().clone(), frames::peak_rss_mib());
    let gpu_mib =
        device.generate_allocator_report().map(|report| report.total_allocated_bytes as f64 / f64::from(1 << 20));

    let last = worlds.world(&scene, count - 1)?;
    run.options.picture.iter().try_for_each(|path| headless.render_to_file(&last, &view, path))?;
    let batch = Batch::new(&last, &view, Shots::new(&cameras[..1]));
    let ids: Vec<u32> = headless.render_batch(&batch, &OUTPUTS[2..])?.read(OUTPUTS[2])?;
    let timed = &times[times.len() - run.frames..];
    let [batch_ms, record_ms] = [0, 1].map(|i| super::median(timed.iter().map(|both| both[i]).collect()));
    Ok(Report {
        adapter: device.adapter_info().name,
        views_per_second: 1e3 * count as f64 / batch_ms,
        batch_ms,
        record_ms,
        peak_rss_mib,
        gpu_mib,
        draws: stats.draws,
        distinct_ids: std::collections::BTreeSet::from_iter(ids).len(),
        gpu: stats.gpu.map(Into::into),
    })
}
