//! Projects, sorts and bins the splats of some render layers, for one pass.

use std::ops::RangeInclusive;

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;
use scumble_scene::internal::Geometry;
use scumble_scene::internal::methods::*;
use scumble_scene::{BlendSpace, Content};
use wgpu::BufferUsages;

use super::pages::Pages;
use crate::draws::{Purpose, SurfacePass, Surfaces};
use crate::error::{Error, Result};
use crate::gpu::split::{BUCKETS, Splits};
use crate::gpu::{Inputs, Recorder, Region, Workgroups};
use crate::gpu_scene::ROW;
use crate::shader::shared_struct;
use crate::view::padded;

/// `TILE` in `records.wesl`.
pub(super) const TILE: u32 = 16;
/// The bins have room for each splat to lie in two, and for this many entries more.
const SPARE_ENTRIES: u64 = 1 << 22;
const ENTRY: u64 = 8;

shared_struct! {
    struct Job = "drawables::splats::records::Job" {
        linear: [Vec4; 3],
        inverse: [Vec4; 3],
        tint: [f32; 4],
        translation: Vec3,
        slot: u32,
        first: u32,
        flags: u32,
        draw: u32,
        by_cloud: u32,
    }
}

shared_struct! {
    struct Grid = "drawables::splats::records::Grid" {
        region: Region,
        corner: [u32; 2],
        side: u32,
        columns: u32,
        spare: u32,
        first_spilled: u32,
        job_count: u32,
        spilled_unit: u32,
        first_job: u32,
        padding: [u32; 3],
    }
}

/// Square bins of whole tiles, as small as leaves one bucket for what is spilled.
fn grid_over(region: Region, spare: u32, first_job: u32, job_count: u32) -> Grid {
    let corner = region.min.map(|least| least / TILE * TILE);
    let size = [0, 1].map(|axis| region.max[axis] - corner[axis]);
    let fits = |side: &u32| size[0].div_ceil(*side) * size[1].div_ceil(*side) < BUCKETS;
    let side = (TILE..).step_by(TILE as usize).find(fits).unwrap_or(TILE);
    let (columns, spilled_unit) = (size[0].div_ceil(side), size[0].max(size[1]).div_ceil(256));
    Grid {
        region,
        corner,
        side,
        columns,
        spare,
        first_spilled: u32::MAX,
        job_count,
        spilled_unit,
        first_job,
        padding: [0; 3],
    }
}

/// Returns the inputs of `tiles.wesl`, which last until the next call; `None` if there are no splats.
pub(super) fn prepare(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    pass: &SurfacePass,
    clouds: &FxHashMap<[usize; 2], Pages>,
    render_layers: RangeInclusive<i16>,
) -> Result<Option<Inputs>> {
    let (scene, eye) = (surfaces.scene, surfaces.view.frame.eye);
    let calls = surfaces.calls_of(Geometry::Splats).filter(|(_, call, ..)| render_layers.contains(&call.render_layer));
    let mut items =
        Vec::from_iter(calls.flat_map(|(_, call, state, items)| items.iter().map(move |it| (it, call, state))));
    // The sort is stable and runs from near to far, so this puts the later node in front at equal depth.
    items.sort_by_key(|(item, ..)| std::cmp::Reverse(item.key()));

    let (mut jobs, mut users, mut count) = (Vec::new(), Vec::new(), 0u64);
    for &(item, call, state) in &items {
        let Content::Splats(splats) = scene.posed.scene.content_at(item.slot) else { continue };
        let relative = scene.relative_from_local(item.slot, eye);
        let inverse =
            relative.matrix3.try_inverse().map(|inverse| inverse.as_mat3()).filter(|inverse| inverse.is_finite());
        // The `JOB_` constants.
        let flags = [splats.blend_space == BlendSpace::Linear, splats.antialiased, state.clipped];
        users.push((splats.identity(), jobs.len() as u32));
        jobs.push(Job {
            linear: padded(relative.matrix3.as_mat3()),
            inverse: padded(inverse.unwrap_or_default()),
            tint: scene.tint(item.slot).to_array(),
            translation: relative.translation.as_vec3(),
            slot: item.slot,
            first: count as u32,
            flags: (0..).zip(flags).map(|(bit, is_set)| u32::from(is_set) << bit).sum(),
            draw: surfaces.queues[0].end_of_numbers() + call.number,
            by_cloud: 0,
        });
        count += splats.len() as u64;
    }
    if count == 0 {
        return Ok(None);
    }
    let binding = recorder.gpu.largest_binding().min(1 << 32) - 8192;
    Error::check_limit("the view", count, binding / ROW, "splats")?;
    users.sort_unstable();
    jobs.iter_mut().zip(&users).for_each(|(job, (_, number))| job.by_cloud = *number);

    let (job_table, job_count) = (recorder.storage("clouds of splats", &jobs)?, jobs.len() as u64);
    let entries = (2 * count + SPARE_ENTRIES).min(count * u64::from(BUCKETS)).min(binding / ENTRY - job_count);
    let grid = grid_over(pass.region, (entries - count) as u32, entries as u32, job_count as u32);
    let end_of_entries = size_of::<Grid>() as u64 + ENTRY * (u64::from(BUCKETS) + entries);
    let mut buffer = |label, size| recorder.scratch(label, size, BufferUsages::STORAGE);
    let [pairs, spare] = [buffer("depths of splats", 8 * count)?, buffer("spare depths of splats", 8 * count)?];
    let bins = buffer("bins of splats", end_of_entries + ENTRY * (job_count + 4))?;
    let inputs = Inputs::new()
        .define("FADED_SPLATS", jobs.iter().any(|job| job.tint[3] < 1.0))
        .bind("shapes", &buffer("shapes of splats", ROW * count)?)
        .bind("paints", &buffer("colours of splats", ROW * count)?)
        .bind("boxes", &buffer("boxes of splats", 8 * count)?)
        .bind("pairs", &pairs)
        .bind("bins", &bins)
        .bind("jobs", &job_table);
    recorder.write(&bins, 0, &[grid])?;
    recorder.write(
        &bins,
        end_of_entries,
        &Vec::from_iter(jobs.iter().map(|job| [job.first, job.tint[3].to_bits()])),
    )?;

    let own = (inputs.clone())
        .define("CLIPPED", items.iter().any(|(.., state)| state.clipped))
        .define("SOFT_EDGES", false)
        .define("IDENTIFIES", pass.purpose != Purpose::Color)
        .bind("region", &recorder.uniform("region of splats", &pass.region)?);
    let (mut steps, mut first) = (Vec::new(), 0);
    for same in users.chunk_by(|a, b| a.0 == b.0).flat_map(|same| same.chunks(u16::MAX.into())) {
        for (page, count) in &clouds[&same[0].0].all {
            let own = own.clone().bind("page", page.get()).bind("first_user", recorder.gpu.number(first)?);
            let workgroups = Workgroups::Grid([count.div_ceil(256), same.len() as u32, 1]);
            steps.push(recorder.dispatch(
                "drawables::splats::project::project_splats",
                &surfaces.inputs(pass, 0, &own),
                workgroups,
            )?);
        }
        first += same.len() as u32;
    }
    recorder.compute_pass("project splats", &steps);

    let mut splits = Splits::new(recorder, count as u32)?;
    splits.sort(recorder, &pairs, &spare)?;
    splits.record(recorder, "sort splats");
    let binning = inputs.clone().define("buckets", "drawables::splats::bins");
    splits.split(recorder, &binning, Some("drawables::splats::bins::spill_blocks"))?;
    splits.record(recorder, "bin splats");
    Ok(Some(inputs))
}
