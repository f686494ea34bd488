//! The compute rasteriser, which draws meshes as clusters. It needs only 32-bit atomics.
//!
//! | Step | Shader | Work |
//! |---|---|---|
//! | Cull | `cull` | Items, and then their clusters, against the region, the sections, their cones, and a depth pyramid. |
//! | Depths | `small`, `large` | Each sample gets its nearest depth. |
//! | Both again | `pyramid` | The first pyramid was an earlier frame's, and only a guess. What it held back is tested against this frame's. |
//! | Winners | `small`, `large` | The triangles that came near the front are drawn once more, and the latest of those within a tolerance of it gets the sample. |
//! | Shade | `shade` | Each draw shades the tiles that it shows in, once for each triangle in a pixel. |
//!
//! A pass that takes every fragment, as exact transparency does, has only the first two steps, and no depths of its own. The two
//! phases of culling are those of Haar and Aaltonen (2015). A view with too many samples for one binding is drawn in
//! bands, and a queue with too many clusters in rounds.
//!
//! A batch is one view whose pixels are an atlas of small ones. Each of those culls every entry, and a cluster keeps its view.

mod layout;

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::mem::offset_of;
use std::ops::RangeInclusive;

use layout::{Atomics, HELD, HINT, Job, Lists, PARTS, RECORDS, RUNS, TOUCHED, of_class};
use scumble_scene::internal::{Blend, DrawState, Geometry, Phase};
use wgpu::BufferUsages;

use crate::draws::{Class, Groups, Load, Purpose, Round, SurfacePass, Surfaces, owners, work_budget};
use crate::error::Result;
use crate::gpu::{Dispatch, Inputs, Recorder, Region, Workgroups};
use crate::shader::ItemPath;
use crate::view::{self, StoredSamples};

/// The steps of `work.wesl`.
const LIKELY: u32 = 0;
const REST: u32 = 1;
const WINNERS: u32 = 2;
/// `THREADS` there.
const THREADS: u32 = 128;
/// With fewer clusters or pixels than these, testing for occlusion costs more than it saves.
const LEAST_CLUSTERS: u64 = 64;
const LEAST_PIXELS: u64 = 1024;

/// Draws the groups of some render layers. `None` if the pass takes every fragment and keeps nothing.
pub(super) fn draw(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    pass: &SurfacePass,
    (groups, phase): (&Groups, Phase),
    render_layers: RangeInclusive<i16>,
) -> Result<Option<StoredSamples>> {
    let draws: BTreeMap<u32, u32> = groups.draws_in(render_layers.clone()).collect();
    let lists_colors = (pass.purpose, phase) == (Purpose::Color, Phase::Blended);
    let keeps_nearest = !(pass.every_fragment || lists_colors);
    let stored = keeps_nearest.then(|| samples_for(recorder, pass, phase, surfaces.view.size()));
    let is_deformed = |&state: &u32| surfaces.scene.state(state).geometry == Geometry::Mesh { deformed: true };
    let mut shared = owners::inputs(recorder, surfaces, pass)
        .define("TIES", pass.purpose != Purpose::Depth && keeps_nearest)
        .define("EVERY_FRAGMENT", pass.every_fragment)
        .define("LISTS_COLORS", lists_colors)
        .define("OWNS", phase == Phase::Opaque)
        .define("DEFORMED", draws.values().any(is_deformed))
        .bind("entries", &groups.entries)
        .bind("groups", &groups.descriptions);
    if let Some(stored) = &stored {
        let found = stored.found.as_ref().unwrap_or(&stored.colors);
        shared.add(stored.inputs().define("FINDS", stored.found.is_some()).bind("found", found));
    }
    let views = surfaces.view.tiles.map_or(1, |tiles| tiles.count);
    let rounds = Vec::from_iter(groups.rounds.iter().map(|round| round.times(recorder.gpu, views)));
    for band in layout::bands(recorder.gpu, pass.region, pass.samples * u32::from(keeps_nearest)) {
        let rounds = rounds.iter().map(|round| (round, round.loads_in(render_layers.clone(), &groups.classes)));
        for (number, (round, loads)) in rounds.filter(|(_, all)| all.iter().any(|(it, _)| it.entries > 0)).enumerate() {
            let part = Part {
                band,
                round,
                loads,
                keeps_nearest,
                is_first_round: number == 0,
                render_layers: render_layers.clone(),
            };
            Rasteriser::new(recorder, surfaces, pass, groups, &draws, shared.clone(), part)?.draw(recorder)?;
        }
    }
    Ok(stored)
}

/// The textures that a pass stores into. Each kind has its own, so that a batch can hold several at once.
fn samples_for(recorder: &mut Recorder<'_>, pass: &SurfacePass, phase: Phase, size: [u32; 2]) -> StoredSamples {
    let [found, depths] = match (pass.purpose, phase) {
        (Purpose::Depth, _) => ["no triangles", "depths alone"],
        (_, Phase::Opaque) => ["found triangles", "depths of triangles"],
        (_, Phase::Blended) => ["found blended triangles", "depths of blended triangles"],
    };
    pass.stored_samples(recorder, ["shaded triangles", found, depths], size)
}

/// One round in one band.
struct Part<'a> {
    band: Region,
    round: &'a Round,
    /// By class, each with whether that is narrow.
    loads: Vec<(Load, bool)>,
    keeps_nearest: bool,
    is_first_round: bool,
    render_layers: RangeInclusive<i16>,
}

struct Rasteriser<'a> {
    surfaces: &'a Surfaces<'a>,
    pass: &'a SurfacePass,
    /// The classes that have anything to draw, by number.
    classes: Vec<(u32, Class)>,
    /// The state of each draw.
    draws: &'a BTreeMap<u32, u32>,
    keeps_nearest: bool,
    has_runs: bool,
    /// Whether the first step may run out of room.
    is_short: bool,
    job: Job,
    places: Atomics,
    work: wgpu::Buffer,
    atomics: wgpu::Buffer,
    arguments: wgpu::Buffer,
    inputs: Inputs,
}

impl<'a> Rasteriser<'a> {
    fn new(
        recorder: &mut Recorder<'_>,
        surfaces: &'a Surfaces<'a>,
        pass: &'a SurfacePass,
        groups: &Groups,
        draws: &'a BTreeMap<u32, u32>,
        shared: Inputs,
        Part { band, round, loads, keeps_nearest, is_first_round, render_layers }: Part<'_>,
    ) -> Result<Self> {
        let (view, settings) = (surfaces.view, &recorder.gpu.settings);
        let all: Load = loads.iter().map(|(load, _)| *load).sum();
        let shaded =
            draws.keys().last().filter(|_| pass.purpose == Purpose::Color && keeps_nearest).map_or(0, |last| last + 1);
        let lists = Lists::new(recorder.gpu, round, &loads, (band, pass.samples), shaded);
        let is_worthwhile =
            all.clusters + all.spare >= LEAST_CLUSTERS && band.area() >= LEAST_PIXELS && view.tiles.is_none();
        let occludes = settings.occlusion_culling && view.settings.culling && is_worthwhile && keeps_nearest;
        let layout = |occludes| Atomics::new(band, pass.samples * u32::from(keeps_nearest), loads.len(), occludes);
        let occludes = occludes && 4 * layout(true).end + 256 <= work_budget(recorder.gpu);
        let places = layout(occludes);
        let job = Job {
            region: band,
            render_layers: [*render_layers.start(), *render_layers.end()].map(i32::from),
            first_entry: round.entries.start,
            entry_count: round.entries.len() as u32,
            list_count: lists.descriptions.len() as u32,
            first_tile_list: lists.first_tile_list,
            layers: groups.layers,
            culls: view.settings.culling.into(),
            occludes: occludes.into(),
            small_size: settings.small_size.min(96.0) as i32,
            lod_error: view::allowed_error(view.settings, &view.frame),
            first_cell: places.first_cell as u32,
            first_sample: places.first_depth as u32,
            is_first_round: is_first_round.into(),
            profiles: settings.profile.into(),
            views: view.tiles.map_or(1, |tiles| tiles.count),
        };

        let first_word = HINT + size_of::<Job>() as u64;
        let work = recorder.scratch("visible clusters", first_word + 4 * lists.words, BufferUsages::STORAGE)?;
        let atomics = recorder.scratch("nearest triangles", 4 * places.end, BufferUsages::STORAGE)?;
        let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT;
        let arguments = recorder.scratch("rasterising workgroups", 12 * u64::from(job.list_count), usage)?;
        recorder.write(&work, HINT, &[bytemuck::bytes_of(&job), bytemuck::cast_slice(&lists.descriptions)].concat())?;
        let inputs = shared.define("AUTO_LOD", all.spare > 0).bind("work", &work).bind("atomics", &atomics);
        let classes = (0..).zip(&groups.classes).zip(&loads).filter(|(_, (load, _))| load.entries > 0);
        let classes = classes.map(|((number, class), _)| (number, *class)).collect();
        Ok(Self {
            surfaces,
            pass,
            classes,
            draws,
            keeps_nearest,
            has_runs: all.runs > 0,
            is_short: all.spare > round.spare,
            job,
            places,
            work,
            atomics,
            arguments,
            inputs,
        })
    }

    fn draw(&self, recorder: &mut Recorder<'_>) -> Result<()> {
        let Atomics { first_cell, first_depth, first_id, end, .. } = self.places;
        let has_winners = self.pass.purpose != Purpose::Depth && self.keeps_nearest;
        self.clear(recorder, 0, first_cell);
        let first = if self.job.is_first_round != 0 { first_depth } else { first_id };
        self.clear(recorder, first, if has_winners { end } else { first_id });

        let hint = (self.job.occludes != 0).then(|| self.take_hint(recorder)).transpose()?;
        self.find_depths(recorder, LIKELY)?;
        if hint.is_some() {
            self.build_pyramid(recorder)?;
        }
        if hint.is_some() || self.is_short {
            self.find_depths(recorder, REST)?;
        }
        if let Some(hint) = hint {
            self.build_pyramid(recorder)?;
            self.leave_hint(recorder, &hint);
        }
        if has_winners {
            let mut steps = vec![self.advance(recorder, WINNERS)?];
            steps.extend(self.rasterise(recorder, WINNERS, TOUCHED)?);
            steps.extend(self.rasterise(recorder, WINNERS, PARTS)?);
            recorder.compute_pass("settle ties", &steps);
        }
        if has_winners {
            recorder.gpu.profiler.count_clusters(&mut recorder.commands, &self.atomics);
        }
        if self.keeps_nearest { self.store(recorder) } else { Ok(()) }
    }

    fn clear(&self, recorder: &mut Recorder<'_>, first_word: u64, end: u64) {
        recorder.commands.clear_buffer(&self.atomics, 4 * first_word, Some(4 * (end - first_word)));
    }

    /// Puts the pyramid that this view last left in place, and returns the buffer that keeps it. Any other would do as well.
    fn take_hint(&self, recorder: &mut Recorder<'_>) -> Result<wgpu::Buffer> {
        let Job { region, render_layers, .. } = self.job;
        let number = rustc_hash::FxBuildHasher.hash_one((self.surfaces.view.identity, region.min, render_layers[0]));
        let (start, size) = (4 * self.places.first_cell, 4 * (self.places.first_depth - self.places.first_cell));
        let hint = recorder.numbered_scratch("depth pyramid", number as u32, HINT + size, BufferUsages::empty())?;
        recorder.commands.copy_buffer_to_buffer(&hint, 0, &self.work, 0, HINT);
        recorder.commands.copy_buffer_to_buffer(&hint, HINT, &self.atomics, start, size);
        Ok(hint)
    }

    fn leave_hint(&self, recorder: &mut Recorder<'_>, hint: &wgpu::Buffer) {
        let (start, size) = (4 * self.places.first_cell, 4 * (self.places.first_depth - self.places.first_cell));
        let (region, region_size) = (HINT + offset_of!(Job, region) as u64, size_of::<Region>() as u64);
        self.surfaces.view.copy_camera(recorder, hint);
        recorder.commands.copy_buffer_to_buffer(&self.work, region, hint, HINT - region_size, region_size);
        recorder.commands.copy_buffer_to_buffer(&self.atomics, start, hint, HINT, size);
    }

    /// A dispatch for the class or the draw with a number.
    fn dispatch(
        &self,
        recorder: &mut Recorder<'_>,
        entry: ItemPath,
        (number, step): (u32, u32),
        (texture_set, own): (u32, Inputs),
        workgroups: Workgroups,
    ) -> Result<Dispatch> {
        let own = own.bind("task", recorder.gpu.number(4 * number + step)?);
        let [scene, view, pass, material, shared] = self.surfaces.inputs(self.pass, texture_set, &self.inputs);
        recorder.dispatch(entry, &[scene, view, pass, material, shared, &own], workgroups)
    }

    fn plain(
        &self,
        recorder: &mut Recorder<'_>,
        entry: ItemPath,
        step: u32,
        workgroups: Workgroups,
    ) -> Result<Dispatch> {
        self.dispatch(recorder, entry, (0, step), (0, Inputs::new().bind("arguments", &self.arguments)), workgroups)
    }

    fn for_list(&self, list: u32) -> Workgroups {
        Workgroups::Indirect(self.arguments.clone(), 12 * u64::from(list))
    }

    fn advance(&self, recorder: &mut Recorder<'_>, step: u32) -> Result<Dispatch> {
        let workgroups = Workgroups::Count(self.job.list_count.div_ceil(THREADS));
        self.plain(recorder, "drawables::mesh::compute::advance::advance", step, workgroups)
    }

    /// The dispatches over one kind of list of every class.
    fn rasterise(&self, recorder: &mut Recorder<'_>, step: u32, list: u32) -> Result<Vec<Dispatch>> {
        let entry = match list {
            PARTS => "drawables::mesh::compute::large::rasterise_large",
            _ => "drawables::mesh::compute::small::rasterise_small",
        };
        let dispatch = |&(number, Class { deformed, clipped, state, .. }): &(u32, Class)| {
            let plain = DrawState { clipped, ..DrawState::plain(Geometry::Mesh { deformed }, Blend::Opaque) };
            let state = state.map_or(&plain, |state| self.surfaces.scene.state(state));
            let own = self.pass.state_inputs(state).define("DEFORMED", deformed);
            self.dispatch(recorder, entry, (number, step), (state.textures, own), self.for_list(of_class(list, number)))
        };
        self.classes.iter().map(dispatch).collect()
    }

    fn find_depths(&self, recorder: &mut Recorder<'_>, step: u32) -> Result<()> {
        let all = Workgroups::Count((self.job.entry_count * self.job.views).div_ceil(THREADS));
        let entries = if step == LIKELY { all } else { self.for_list(HELD) };
        let mut steps = vec![self.plain(recorder, "drawables::mesh::compute::cull::cull_entries", step, entries)?];
        steps.push(self.advance(recorder, step)?);
        if self.has_runs {
            steps.push(self.plain(
                recorder,
                "drawables::mesh::compute::cull::cull_clusters",
                step,
                self.for_list(RUNS),
            )?);
            steps.push(self.advance(recorder, step)?);
        }
        recorder.compute_pass("cull", &steps);
        let small = self.rasterise(recorder, step, RECORDS)?;
        recorder.compute_pass("rasterise small", &small);
        let mut large = vec![self.advance(recorder, step)?];
        large.extend(self.rasterise(recorder, step, PARTS)?);
        recorder.compute_pass("rasterise large", &large);
        Ok(())
    }

    fn build_pyramid(&self, recorder: &mut Recorder<'_>) -> Result<()> {
        self.clear(recorder, self.places.first_shared_cell, self.places.first_depth);
        let [x, y] = self.job.region.size().map(|side| side.div_ceil(32));
        let step =
            self.plain(recorder, "drawables::mesh::compute::pyramid::build_pyramid", 0, Workgroups::Grid([x, y, 1]))?;
        recorder.compute_pass("depth pyramid", &[step]);
        Ok(())
    }

    /// Stores what the pass makes of each sample.
    fn store(&self, recorder: &mut Recorder<'_>) -> Result<()> {
        let entry = match self.pass.purpose {
            Purpose::Color => "drawables::mesh::compute::shade::list_tiles",
            Purpose::Ids => "drawables::mesh::compute::shade::store_ids",
            Purpose::Depth => "drawables::mesh::compute::shade::store_depths",
        };
        let mut steps = vec![self.plain(recorder, entry, WINNERS, Workgroups::Pixels(self.job.region.size()))?];
        let is_color = self.pass.purpose == Purpose::Color;
        if is_color {
            steps.push(self.advance(recorder, WINNERS)?);
        }
        // Only these need each draw's textures.
        for (&draw, &state) in self.draws.iter().filter(|_| is_color || self.pass.albedo) {
            let (state, Job { first_tile_list, list_count, .. }) = (self.surfaces.scene.state(state), &self.job);
            let own = Inputs::new().define("DEFORMED", state.geometry == Geometry::Mesh { deformed: true });
            let (entry, workgroups) = if is_color {
                let tiles = self.for_list(first_tile_list + draw % (list_count - first_tile_list));
                ("drawables::mesh::compute::shade::shade_tiles", tiles)
            } else {
                ("drawables::mesh::compute::shade::store_albedos", Workgroups::Pixels(self.job.region.size()))
            };
            steps.push(self.dispatch(recorder, entry, (draw, WINNERS), (state.textures, own), workgroups)?);
        }
        recorder.compute_pass("shade", &steps);
        Ok(())
    }
}
