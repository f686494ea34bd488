//! From the assembler's order to draw calls.
//!
//! A [`Queue`] is one phase's items in drawing order, as a buffer of *entries* that the vertex stage reads at instance
//! rate. It is either drawn as it stands, having been culled on the CPU, or culled and compacted on the GPU into
//! indirect draws. A queue whose order is fixed stays on the GPU until the scene's structure changes.
//!
//! That is for meshes. Items of other kinds keep their places among the calls, and [`kinds`] hands them over.

mod cull;
mod direct;
mod entry;
mod groups;
mod kinds;
mod queue;

use std::collections::hash_map::Entry;

pub(crate) use cull::{Culled, WORK as CULLED_WORK};
pub(crate) use entry::ENTRY;
pub(crate) use kinds::{Drawer, Kind, Run, Share};
pub(crate) use queue::{Queue, Queues};
use rustc_hash::FxHashMap;
use scumble_scene::internal::{Batch, DrawState, Phase};
use wgpu::ShaderStages;

use crate::context::{Context, Region};
use crate::error::Result;
use crate::gpu::{Bindings, Part, Recorder, constant};
use crate::mirror::{ROW, Table};
use crate::sections::CapDraws;
use crate::stats::FrameStats;
use crate::transparency::{Delivery, Role};

/// What a [`SurfacePass`] writes. Kinds other than meshes choose their fragment stages by it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Color,
    Ids,
}

/// What a pass makes of the surfaces that it draws. Passes differ only in this, so they agree on where surfaces are.
pub(crate) struct SurfacePass<'a> {
    pub(crate) purpose: Purpose,
    /// For [`Purpose::Ids`], declares `identify`, which the fragment stage of every kind ends with. It needs group 2.
    pub(crate) identify: &'a [Part],
    pub(crate) formats: &'a [wgpu::TextureFormat],
    pub(crate) samples: u32,
    /// Whether blended items blend and leave depth alone. If not, they are drawn as opaque ones are.
    pub(crate) blends: bool,
    /// Whether nothing is left to the compute rasteriser.
    pub(crate) hardware_only: bool,
    /// Whether it draws what only annotates the scene, such as feature edges.
    pub(crate) annotations: bool,
    /// For group 2.
    pub(crate) bindings: Option<&'a Bindings>,
    /// For [`Purpose::Color`].
    pub(crate) delivery: Delivery,
}

impl SurfacePass<'_> {
    /// The parts that declare what a fragment stage ends with: `deliver` for colour, and `identify` for ids. They
    /// also declare `SECTIONED`, which says whether the stage must first leave out what `is_cut`.
    pub(crate) fn ending(&self, context: &Context<'_>, state: &DrawState) -> Vec<Part> {
        let mut parts = match self.purpose {
            Purpose::Color => self.delivery.parts(state),
            Purpose::Ids => self.identify.to_vec(),
        };
        parts.push(constant!(SECTIONED: bool = !context.view.sections.is_empty()));
        parts
    }

    /// Whether surfaces in this state write depth.
    pub(crate) fn writes_depth(&self, state: &DrawState) -> bool {
        !self.blends || self.delivery.blend(state).is_none()
    }

    /// The colour targets of surfaces in this state.
    pub(crate) fn targets(&self, state: &DrawState) -> Vec<Option<wgpu::ColorTargetState>> {
        let blend = self.delivery.blend(state).filter(|_| self.blends);
        self.formats.iter().map(|&format| Some(wgpu::ColorTargetState { blend, ..format.into() })).collect()
    }
}

/// One draw call, or one run of indirect ones.
#[derive(Debug, Clone)]
struct Call {
    state: u32,
    render_layer: i16,
    order: i32,
    kind: CallKind,
}

#[derive(Debug, Clone)]
enum CallKind {
    /// Instances of one mesh.
    Indexed { indices: std::ops::Range<u32>, entries: std::ops::Range<u32> },
    /// Pieces of any meshes, which fetch their own indices.
    Pieces { triangles: u32, entries: std::ops::Range<u32> },
    /// Groups whose instance counts the cull pass writes. Their instances count from `first_entry`.
    Indirect { groups: std::ops::Range<u32>, first_entry: u32 },
    /// A batch of another kind, by its positions in the order. [`kinds::Others::gather`] makes it a `Run`.
    Other(std::ops::Range<u32>),
    /// A run of another kind: the position of the kind in the frame's list, and of the run in the kind's share.
    Run { kind: usize, run: usize },
}

impl Call {
    fn new(first: &Batch, kind: CallKind) -> Self {
        Self { state: first.state, render_layer: first.render_layer, order: first.order, kind }
    }

    fn role(&self, context: &Context<'_>) -> Option<Role> {
        Role::of(&context.list.states[self.state as usize])
    }

    /// The call for a batch that is not of meshes.
    #[inline]
    fn of_other_kind(context: &Context<'_>, batch: &Batch) -> Option<Self> {
        let other = !context.list.states[batch.state as usize].geometry.is_mesh();
        other.then(|| Self::new(batch, CallKind::Other(batch.range.clone())))
    }
}

impl Queue {
    /// Adds what it draws in all render layers.
    pub(crate) fn count(&self, stats: &mut FrameStats) {
        stats.draws += self.draw_count();
        stats.state_changes += self.calls.chunk_by(|a, b| a.state == b.state).count();
    }

    pub(crate) fn draw_count(&self) -> usize {
        let draws = |call: &Call| if let CallKind::Indirect { groups, .. } = &call.kind { groups.len() } else { 1 };
        self.calls.iter().map(draws).sum()
    }
}

/// A queue made ready for one render pass.
pub(crate) struct Draws<'a> {
    queue: &'a Queue,
    /// What the cull pass made of the queue, if it was culled on the GPU.
    pub(crate) culled: Option<Culled<'a>>,
    scene_bindings: Bindings,
    pass_bindings: Option<Bindings>,
    pipelines: FxHashMap<u32, wgpu::RenderPipeline>,
    /// For each of the frame's kinds, if the queue has any of it.
    drawers: Vec<Option<Box<dyn Drawer + 'a>>>,
    caps: Option<CapDraws>,
}

impl<'a> Draws<'a> {
    /// Culls a queue to `region` if that is left to the GPU, and finds its pipelines.
    pub(crate) fn prepare(
        recorder: &mut Recorder<'_>,
        context: &Context<'_>,
        queue: &'a Queue,
        region: Region,
        pass: &SurfacePass<'_>,
    ) -> Result<Self> {
        let culled = cull::run(recorder, context, queue, region, pass)?;
        let scene_bindings = context.bind(recorder.gpu, |table| match table {
            Table::Materials | Table::Art => ShaderStages::FRAGMENT,
            Table::Looks => ShaderStages::VERTEX_FRAGMENT,
            _ => ShaderStages::VERTEX,
        });
        let mut pipelines = FxHashMap::default();
        for call in queue.calls.iter().filter(|call| !matches!(call.kind, CallKind::Run { .. })) {
            if let Entry::Vacant(new) = pipelines.entry(call.state) {
                let state: &DrawState = &context.list.states[call.state as usize];
                let key = crate::mesh::pipeline(recorder.gpu, context, state, pass);
                let textures = &context.mirror.textures.set(state.textures).bindings;
                let groups: Vec<&Bindings> = [&scene_bindings, textures].into_iter().chain(pass.bindings).collect();
                new.insert(recorder.gpu.render_pipeline(key, &groups)?);
            }
        }
        let drawers = queue.others.prepare(recorder, context, region, pass)?;
        let caps = if queue.phase == Phase::Opaque { CapDraws::prepare(recorder, context, pass)? } else { None };
        Ok(Self { queue, culled, scene_bindings, pass_bindings: pass.bindings.cloned(), pipelines, drawers, caps })
    }

    /// The render layers that have anything to draw, ascending.
    pub(crate) fn render_layers(&self) -> impl Iterator<Item = i16> {
        self.queue.calls.chunk_by(|a, b| a.render_layer == b.render_layer).map(|calls| calls[0].render_layer)
    }

    /// Adds what [`record`](Self::record) will draw in all render layers.
    pub(crate) fn count(&self, stats: &mut FrameStats) {
        self.queue.count(stats);
    }

    /// Records the draws of one render layer. It sets all the state that it needs but the viewport.
    pub(crate) fn record(&self, pass: &mut wgpu::RenderPass<'_>, context: &Context<'_>, render_layer: i16) {
        self.drawers.iter().flatten().for_each(|drawer| drawer.begin_layer(pass, render_layer));
        self.record_calls(pass, context, self.calls_in(render_layer));
        self.caps.iter().for_each(|caps| caps.record(pass, render_layer));
    }

    /// Records the draws, of all render layers, whose numbers in the queue are `wanted`. Caps have no number.
    pub(crate) fn record_numbered(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        context: &Context<'_>,
        wanted: impl Fn(usize) -> bool,
    ) {
        let singles = self.queue.calls.iter().flat_map(|call| {
            let groups = if let CallKind::Indirect { groups, .. } = &call.kind { groups.clone() } else { 0..1 };
            groups.map(move |group| (call, group))
        });
        let single = |(_, (call, group)): (usize, (&Call, u32))| {
            let mut call = call.clone();
            if let CallKind::Indirect { groups, .. } = &mut call.kind {
                *groups = group..group + 1;
            }
            call
        };
        let calls: Vec<Call> = singles.enumerate().filter(|&(number, _)| wanted(number)).map(single).collect();
        self.record_calls(pass, context, &calls);
    }

    /// Records those draws of a render layer that have a role in the blended phase and, if one is given, an order.
    pub(crate) fn record_role(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        context: &Context<'_>,
        render_layer: i16,
        role: Role,
        order: Option<i32>,
    ) {
        let wanted = |call: &Call| call.role(context) == Some(role) && order.is_none_or(|order| order == call.order);
        let stretches = self.calls_in(render_layer).chunk_by(|a, b| wanted(a) == wanted(b));
        stretches.filter(|calls| wanted(&calls[0])).for_each(|calls| self.record_calls(pass, context, calls));
    }

    /// The explicit order of each draw with a role in a render layer, as far as batches tell orders apart.
    pub(crate) fn orders(&self, context: &Context<'_>, render_layer: i16, role: Role) -> impl Iterator<Item = i32> {
        self.calls_in(render_layer).iter().filter(move |call| call.role(context) == Some(role)).map(|call| call.order)
    }

    fn calls_in(&self, render_layer: i16) -> &[Call] {
        let calls = &self.queue.calls[self.queue.calls.partition_point(|call| call.render_layer < render_layer)..];
        &calls[..calls.partition_point(|call| call.render_layer == render_layer)]
    }

    fn record_calls(&self, pass: &mut wgpu::RenderPass<'_>, context: &Context<'_>, calls: &[Call]) {
        let is_run = |call: &Call| matches!(call.kind, CallKind::Run { .. });
        for calls in calls.chunk_by(|a, b| is_run(a) == is_run(b)) {
            if is_run(&calls[0]) {
                calls.iter().for_each(|call| self.issue(pass, context, &call.kind));
            } else {
                self.record_meshes(pass, context, calls);
            }
        }
    }

    fn record_meshes(&self, pass: &mut wgpu::RenderPass<'_>, context: &Context<'_>, calls: &[Call]) {
        pass.set_bind_group(0, &self.scene_bindings.group, &[]);
        if let Some(bindings) = &self.pass_bindings {
            pass.set_bind_group(2, &bindings.group, &[]);
        }
        pass.set_index_buffer(context.mirror.geometry.indices().slice(..), wgpu::IndexFormat::Uint32);
        pass.set_vertex_buffer(0, self.queue.entries.get().slice(..));
        for calls in calls.chunk_by(|a, b| a.state == b.state) {
            let textures = context.mirror.textures.set(context.list.states[calls[0].state as usize].textures);
            pass.set_pipeline(&self.pipelines[&calls[0].state]);
            pass.set_bind_group(1, &textures.bindings.group, &[]);
            calls.iter().for_each(|call| self.issue(pass, context, &call.kind));
        }
    }

    fn issue(&self, pass: &mut wgpu::RenderPass<'_>, context: &Context<'_>, call: &CallKind) {
        match call {
            CallKind::Indexed { indices, entries } => pass.draw_indexed(indices.clone(), 0, entries.clone()),
            CallKind::Pieces { triangles, entries } => pass.draw(0..3 * triangles, entries.clone()),
            CallKind::Indirect { groups, first_entry } => {
                let culled = self.culled.as_ref().expect("a queue with indirect draws was culled");
                pass.set_vertex_buffer(0, culled.visible.slice(u64::from(*first_entry) * ROW..));
                pass.multi_draw_indexed_indirect(
                    &culled.arguments,
                    cull::draw_offset(groups.start),
                    groups.len() as u32,
                );
            }
            CallKind::Run { kind, run } => {
                self.drawers[*kind].iter().for_each(|drawer| drawer.record(pass, context, *run))
            }
            CallKind::Other(_) => unreachable!("a queue gathers its other kinds before it is drawn"),
        }
    }
}
