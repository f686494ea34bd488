//! The draws of one pass, as plain data.

use std::ops::Range;

use scumble_scene::internal::{DrawState, Phase};

use super::call::Call;
use super::cull;
use super::pass::Role;
use crate::gpu::BoundPipeline;
use crate::gpu_scene::ROW;

/// The state that some draws share.
pub(crate) struct Setup {
    pub(crate) pipeline: BoundPipeline,
    pub(crate) vertices: Option<wgpu::Buffer>,
    /// With the byte at which they start.
    pub(crate) indices: Option<(wgpu::Buffer, u64)>,
    /// What the cull pass wrote, for [`Command::Indirect`].
    pub(crate) arguments: Option<wgpu::Buffer>,
}

impl From<BoundPipeline> for Setup {
    fn from(pipeline: BoundPipeline) -> Self {
        Self { pipeline, vertices: None, indices: None, arguments: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct SetupId(u32);

#[derive(Debug, Clone)]
pub(crate) enum Command {
    Vertices {
        vertices: Range<u32>,
        instances: Range<u32>,
    },
    Indexed {
        indices: Range<u32>,
        instances: Range<u32>,
    },
    /// Groups of a culled queue, whose instances count from `first_entry`.
    Indirect {
        groups: Range<u32>,
        first_entry: u32,
    },
}

impl Command {
    pub(crate) const FULLSCREEN: Self = Self::Vertices { vertices: 0..3, instances: 0..1 };
}

/// When a draw comes, within its render layer and phase.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    First,
    /// That of the call with this number.
    At(u32),
    Last,
}

struct Draw {
    render_layer: i16,
    role: Role,
    order: i32,
    place: Place,
    setup: SetupId,
    command: Command,
}

impl Draw {
    fn stage(&self) -> (i16, bool) {
        (self.render_layer, self.role != Role::Opaque)
    }
}

/// Draws may be added in any order. Those with one place keep theirs.
#[derive(Default)]
pub(crate) struct DrawList {
    setups: Vec<Setup>,
    draws: Vec<Draw>,
}

impl DrawList {
    pub(crate) fn add_setup(&mut self, setup: impl Into<Setup>) -> SetupId {
        self.setups.push(setup.into());
        SetupId(self.setups.len() as u32 - 1)
    }

    /// Adds a draw in the place of a call, whose state this is.
    #[inline]
    pub(crate) fn add(&mut self, call: &Call, state: &DrawState, setup: SetupId, command: Command) {
        let Call { render_layer, order, number, .. } = *call;
        self.draws.push(Draw { render_layer, role: Role::of(state), order, place: Place::At(number), setup, command });
    }

    /// Adds an opaque draw that no call stands for.
    pub(crate) fn add_opaque(&mut self, render_layer: i16, place: Place, setup: SetupId, command: Command) {
        self.draws.push(Draw { render_layer, role: Role::Opaque, order: 0, place, setup, command });
    }

    pub(super) fn sort(&mut self) {
        self.draws.sort_by_key(|draw| (draw.stage(), draw.place));
    }

    /// The render layers that have anything to draw, ascending.
    pub(crate) fn render_layers(&self) -> impl Iterator<Item = i16> {
        self.draws.chunk_by(|a, b| a.render_layer == b.render_layer).map(|draws| draws[0].render_layer)
    }

    pub(crate) fn has_phase(&self, render_layer: i16, phase: Phase) -> bool {
        !self.draws_in(render_layer, phase).is_empty()
    }

    /// The explicit order of each draw with a role in a render layer.
    pub(crate) fn orders(&self, render_layer: i16, role: Role) -> impl Iterator<Item = i32> {
        self.with_role(render_layer, role).map(|draw| draw.order)
    }

    pub(crate) fn has(&self, render_layer: i16, role: Role) -> bool {
        self.with_role(render_layer, role).next().is_some()
    }

    /// Records everything. This and the others set all the state that they need but the viewport and the scissor.
    pub(crate) fn record_all(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.record(pass, self.draws.iter());
    }

    pub(crate) fn record_phase(&self, pass: &mut wgpu::RenderPass<'_>, render_layer: i16, phase: Phase) {
        self.record(pass, self.draws_in(render_layer, phase).iter());
    }

    /// Records those draws of a render layer that have a role and, if one is given, an explicit order.
    pub(crate) fn record_role(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        render_layer: i16,
        role: Role,
        order: Option<i32>,
    ) {
        let has_order = |draw: &&Draw| order.is_none_or(|order| order == draw.order);
        self.record(pass, self.with_role(render_layer, role).filter(has_order));
    }

    /// Records the draws whose numbers in their queue are `wanted`. Each group of an indirect one has a number.
    pub(crate) fn record_numbered(&self, pass: &mut wgpu::RenderPass<'_>, wanted: impl Fn(Phase, u32) -> bool) {
        let mut singles = Vec::new();
        for draw in &self.draws {
            let Place::At(first) = draw.place else { continue };
            let phase = if draw.role == Role::Opaque { Phase::Opaque } else { Phase::Blended };
            let commands = match draw.command {
                Command::Indirect { ref groups, first_entry } => {
                    groups.clone().map(|group| Command::Indirect { groups: group..group + 1, first_entry }).collect()
                }
                ref command => vec![command.clone()],
            };
            let numbered = (first..).zip(commands).filter(|&(number, _)| wanted(phase, number));
            singles.extend(numbered.map(|(_, command)| Draw { command, ..*draw }));
        }
        self.record(pass, singles.iter());
    }

    fn draws_in(&self, render_layer: i16, phase: Phase) -> &[Draw] {
        let stage = (render_layer, phase == Phase::Blended);
        let draws = &self.draws[self.draws.partition_point(|draw| draw.stage() < stage)..];
        &draws[..draws.partition_point(|draw| draw.stage() == stage)]
    }

    fn with_role(&self, render_layer: i16, role: Role) -> impl Iterator<Item = &Draw> {
        let phase = if role == Role::Opaque { Phase::Opaque } else { Phase::Blended };
        self.draws_in(render_layer, phase).iter().filter(move |draw| draw.role == role)
    }

    fn record<'a>(&self, pass: &mut wgpu::RenderPass<'_>, draws: impl Iterator<Item = &'a Draw>) {
        let (mut current, mut vertices, mut indices) = (None, None, None);
        for draw in draws {
            let setup = &self.setups[draw.setup.0 as usize];
            if current.replace(draw.setup) != Some(draw.setup) {
                setup.pipeline.set(pass);
                if let Some(own) = setup.indices.as_ref().filter(|&own| indices.replace(own) != Some(own)) {
                    pass.set_index_buffer(own.0.slice(own.1..), wgpu::IndexFormat::Uint32);
                }
            }
            if let Some(buffer) = &setup.vertices {
                let first = if let Command::Indirect { first_entry, .. } = draw.command { first_entry } else { 0 };
                if vertices.replace((buffer, first)) != Some((buffer, first)) {
                    pass.set_vertex_buffer(0, buffer.slice(u64::from(first) * ROW..));
                }
            }
            match draw.command.clone() {
                Command::Vertices { vertices, instances } => pass.draw(vertices, instances),
                Command::Indexed { indices, instances } => pass.draw_indexed(indices, 0, instances),
                Command::Indirect { groups, .. } => {
                    let arguments = setup.arguments.as_ref().expect("a setup for indirect draws has arguments");
                    pass.multi_draw_indexed_indirect(arguments, cull::draw_offset(groups.start), groups.len() as u32);
                }
            }
        }
    }
}
