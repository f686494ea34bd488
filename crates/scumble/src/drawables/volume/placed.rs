//! The volumes of some render layers as one view sees them, in one buffer: their records, and copies of their bricks and palettes.

use std::fmt::Write;
use std::ops::RangeInclusive;

use glam::{DAffine3, DVec3, UVec3, Vec3, Vec4};
use rustc_hash::FxHashMap;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Geometry, Phase};
use scumble_scene::{ColorScale, Content, Volume, VolumeMode};

use super::grid::{Grid, GridKey};
use super::palette::Palette;
use crate::draws::Surfaces;
use crate::error::{Error, Result};
use crate::gpu::{Inputs, Recorder};
use crate::gpu_scene::ROW;
use crate::shader::Generated;
use crate::view::padded;

/// Of the opaque ones in a render layer, and of those that blend. A stage has few textures to spare for the grids.
const MOST_GRIDS: u64 = 8;
const MOST_VOLUMES: usize = 64;
/// In voxels. A small volume gets shorter steps, so that its diagonal has this many.
const LONGEST_STEP: f64 = 0.7;
const FEWEST_STEPS: f64 = 256.0;

crate::shader::shared_struct! {
    struct Record = "drawables::volume::records::Volume" {
        to_voxels: [Vec4; 3],
        eye: Vec3,
        step: f32,
        size: Vec3,
        density_scale: f32,
        tint: [f32; 4],
        plane: Vec4,
        to_place: Vec4,
        level: f32,
        mode: u32,
        flags: u32,
        grid: u32,
        bricks: u32,
        palette: u32,
        slot: u32,
        draw: u32,
    }
}

/// The `MODE_` constant of each, and the define that says that some volume has it.
const MODES: [(VolumeMode, &str); 4] = [
    (VolumeMode::Composite, "HAS_COMPOSITES"),
    (VolumeMode::Maximum, "HAS_MAXIMA"),
    (VolumeMode::Surface, "HAS_SURFACES"),
    (VolumeMode::Slice, "HAS_SLICES"),
];

/// All of a record that follows from the volume and its place. `None` if it is scaled to nothing.
fn describe(volume: &Volume, relative_from_local: DAffine3, grid: &Grid, palette: &Palette) -> Option<Record> {
    // A voxel's centre is half a voxel from its corner here, as a texel's is.
    let local_from_voxels = volume.voxels.get_placement() * DAffine3::from_translation(DVec3::splat(-0.5));
    let from_voxels = relative_from_local * local_from_voxels;
    let (to_voxels, size) = (from_voxels.matrix3.try_inverse()?, UVec3::from(volume.voxels.size()).as_dvec3());
    let diagonal = DVec3::from([0, 1, 2].map(|axis| from_voxels.matrix3.col(axis).length() * size[axis])).length();

    let normal = (local_from_voxels.matrix3.transpose() * volume.slice_normal.as_dvec3()).normalize();
    let [first, last] = [normal.min(DVec3::ZERO), normal.max(DVec3::ZERO)].map(|towards| towards.dot(size));
    let offset = first + (last - first) * f64::from(volume.slice_position).clamp(1e-5, 1.0 - 1e-5);

    let ([low, high], [unit, start]) = (palette.map.range?, grid.decoding);
    let is_log = palette.map.scale == ColorScale::Log;
    let to_place = match is_log {
        _ if high <= low => [0.0, 0.5, 0.0],
        true => [unit / low, start / low, (high / low).ln().recip()],
        false => [unit / (high - low), (start - low) / (high - low), 0.0],
    };
    let record = Record {
        to_voxels: padded(to_voxels.as_mat3()),
        eye: (to_voxels * -from_voxels.translation).as_vec3(),
        step: LONGEST_STEP.min(size.length() / FEWEST_STEPS).max(0.05) as f32,
        size: size.as_vec3(),
        density_scale: (100.0 / diagonal) as f32,
        plane: normal.extend(-offset).as_vec4(),
        to_place: DVec3::from(to_place).clamp(DVec3::splat(-1e30), DVec3::splat(1e30)).as_vec3().extend(0.0),
        level: ((volume.level_in_effect() - start) / unit).clamp(-1e30, 1e30) as f32,
        mode: MODES.iter().position(|(mode, _)| *mode == volume.mode)? as u32,
        // The `IS_` constants.
        flags: u32::from(!grid.labels.is_empty()) | u32::from(volume.lit) << 1,
        ..bytemuck::Zeroable::zeroed()
    };
    (to_voxels.as_mat3().is_finite() && record.eye.is_finite() && record.density_scale.is_finite()).then_some(record)
}

/// The module `grids`, which reads any of so many textures by its number.
fn declare(count: usize) -> Generated {
    let mut source = String::from("@group(1) @binding(1) var voxel_sampler: sampler;\n");
    let (mut filtered, mut exact) = (String::new(), String::new());
    for number in (0..count).rev() {
        let test = if number == 0 { String::new() } else { format!("if grid == {number}u ") };
        let _ = writeln!(source, "@group(1) @binding({}) var voxels_{number}: texture_3d<f32>;", 2 + number);
        let _ = write!(filtered, "{test}{{ return textureSampleLevel(voxels_{number}, voxel_sampler, at, 0.0).x; }} ");
        let _ = write!(exact, "{test}{{ return textureLoad(voxels_{number}, at, 0).x; }} ");
    }
    let _ = writeln!(source, "fn filtered_texel(grid: u32, at: vec3f) -> f32 {{ {filtered} }}");
    let _ = writeln!(source, "fn exact_texel(grid: u32, at: vec3i) -> f32 {{ {exact} }}");
    Generated::new(source)
}

/// Returns the inputs of `march.wesl`, which last until the next call for the phase; `None` if there are no volumes.
pub(super) fn upload(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    (grids, palettes): (&FxHashMap<GridKey, Grid>, &FxHashMap<u32, Palette>),
    (phase, render_layers): (Phase, RangeInclusive<i16>),
) -> Result<Option<Inputs>> {
    let (scene, eye) = (surfaces.scene, surfaces.view.frame.eye);
    let calls = surfaces
        .calls_of(Geometry::Volume)
        .filter(|(own, call, ..)| *own == phase && render_layers.contains(&call.render_layer));
    let mut items =
        Vec::from_iter(calls.flat_map(|(_, call, state, items)| items.iter().map(move |it| (it, call, state))));
    // The fixed order of opaque items has those of every layer mask.
    items.retain(|(item, ..)| scene.list.traits(item).layers & surfaces.view.settings.layers != 0);
    items.sort_by_key(|(item, call, _)| (call.render_layer, scene.list.traits(item).order, item.key()));
    Error::check_limit("a render layer", items.len() as u64, MOST_VOLUMES as u64, "volumes")?;

    let (mut records, mut used, mut tables) = (Vec::new(), Vec::<(GridKey, u32)>::new(), Vec::<&wgpu::Buffer>::new());
    let mut add = |table| {
        let row = tables.iter().map(|earlier| earlier.size() / ROW).sum::<u64>() as u32;
        tables.push(table);
        row
    };
    for &(item, call, state) in &items {
        let (Content::Volume(volume), palette) = (scene.posed.scene.content_at(item.slot), &palettes[&item.mesh])
        else {
            continue;
        };
        let grid = &grids[&palette.grid];
        let Some(record) = describe(volume, scene.relative_from_local(item.slot, eye), grid, palette) else { continue };
        let number = used.iter().position(|(key, _)| *key == palette.grid).unwrap_or_else(|| {
            used.push((palette.grid, add(grid.bricks.get())));
            used.len() - 1
        });
        let tint = scene.tint(item.slot);
        records.push(Record {
            tint: tint.to_array().map(|channel| channel.max(0.0)),
            flags: record.flags | u32::from(state.clipped) << 2,
            grid: number as u32,
            bricks: used[number].1,
            palette: add(palette.buffer.get()),
            slot: item.slot,
            draw: call.number + if phase == Phase::Blended { surfaces.queues[0].end_of_numbers() } else { 0 },
            ..record
        });
    }
    Error::check_limit("a render layer", used.len() as u64, MOST_GRIDS, "different grids of voxels")?;
    if records.is_empty() {
        return Ok(None);
    }

    let mut end = ROW + (MOST_VOLUMES * size_of::<Record>()) as u64;
    let size = end + tables.iter().map(|table| table.size()).sum::<u64>();
    let buffer = recorder.numbered_scratch("volumes in view", phase as u32, size, wgpu::BufferUsages::STORAGE)?;
    recorder.write(&buffer, 0, &[&[records.len() as u32, 0, 0, 0], bytemuck::cast_slice(&records)].concat())?;
    for table in tables {
        recorder.commands.copy_buffer_to_buffer(table, 0, &buffer, end, table.size());
        end += table.size();
    }

    let linear = wgpu::FilterMode::Linear;
    let sampler =
        recorder.gpu.sampler(wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() });
    let mut inputs = Inputs::new()
        .define("grids", declare(used.len()))
        .define("VOLUMES", records.len().next_power_of_two() as u32)
        .define("HAS_LABELS", records.iter().any(|record| record.flags & 1 != 0))
        .define("CLIPPED", items.iter().any(|(.., state)| state.clipped))
        .define("SOFT_EDGES", false)
        .bind("volumes", &buffer)
        .bind("voxel_sampler", &sampler)
        .bind_list("voxels", used.iter().map(|(key, _)| &grids[key].texture));
    for (number, (_, name)) in (0..).zip(MODES) {
        inputs = inputs.define(name, records.iter().any(|record| record.mode == number));
    }
    Ok(Some(inputs))
}
