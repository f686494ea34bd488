//! The draws of one pass, as plain data.

use std::collections::BTreeSet;
use std::ops::Range;

use scumble_scene::internal::{DrawState, Phase};

use super::call::Call;
use super::pass::Role;
use crate::gpu::{BoundPipeline, RenderPass};

/// The state that some draws share.
pub(crate) struct Setup {
    pub(crate) pipeline: BoundPipeline,
    pub(crate) vertices: Option<wgpu::Buffer>,
    /// With the byte at which they start.
    pub(crate) indices: Option<(wgpu::Buffer, u64)>,
}

impl From<BoundPipeline> for Setup {
    fn from(pipeline: BoundPipeline) -> Self {
        Self { pipeline, vertices: None, indices: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct SetupId(u32);

#[derive(Debug, Clone)]
pub(crate) enum Command {
    Vertices { vertices: Range<u32>, instances: Range<u32> },
    Indexed { indices: Range<u32>, instances: Range<u32> },
}

impl Command {
    pub(crate) const FULLSCREEN: Self = Self::Vertices { vertices: 0..3, instances: 0..1 };
}

/// When a draw comes, within its render layer and phase.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    /// The depths of meshes, in the order of their calls.
    Depths(u32),
    /// Meshes come before all else, which so wins ties with them.
    Meshes(u32),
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
    /// The render layers in which a drawable rasterises samples itself, each with whether those blend.
    pub(crate) rasterised: BTreeSet<(i16, bool)>,
    /// Those in which one has a [medium](super::Medium).
    pub(crate) media: BTreeSet<i16>,
}

impl DrawList {
    pub(crate) fn add_setup(&mut self, setup: impl Into<Setup>) -> SetupId {
        self.setups.push(setup.into());
        SetupId(self.setups.len() as u32 - 1)
    }

    /// Adds a draw in the place of a call, whose state this is.
    #[inline]
    pub(crate) fn add(&mut self, call: &Call, state: &DrawState, setup: SetupId, command: Command) {
        self.add_at(Place::At(call.number), call, state, setup, command);
    }

    /// The same in another place.
    #[inline]
    pub(crate) fn add_at(&mut self, place: Place, call: &Call, state: &DrawState, setup: SetupId, command: Command) {
        let Call { render_layer, order, .. } = *call;
        self.draws.push(Draw { render_layer, role: Role::of(state), order, place, setup, command });
    }

    /// Adds a draw that no call stands for.
    pub(crate) fn add_own(
        &mut self,
        (render_layer, role): (i16, Role),
        place: Place,
        setup: SetupId,
        command: Command,
    ) {
        self.draws.push(Draw { render_layer, role, order: 0, place, setup, command });
    }

    pub(crate) fn sort(&mut self) {
        self.draws.sort_by_key(|draw| (draw.stage(), draw.place));
    }

    /// The render layers that have anything to draw, ascending.
    pub(crate) fn render_layers(&self) -> impl Iterator<Item = i16> + use<> {
        let drawn = self.draws.chunk_by(|a, b| a.render_layer == b.render_layer).map(|draws| draws[0].render_layer);
        let computed = self.rasterised.iter().map(|(render_layer, _)| render_layer).chain(&self.media);
        BTreeSet::from_iter(drawn.chain(computed.copied())).into_iter()
    }

    /// Cuts ascending render layers after each that `ends` a stretch, or that must come before what is rasterised of the next.
    pub(crate) fn stretches<'a>(
        &self,
        layers: &'a [i16],
        ends: impl Fn(i16) -> bool,
    ) -> impl Iterator<Item = &'a [i16]> {
        layers.chunk_by(move |&layer, _| !(ends(layer) || (!self.rasterised.is_empty() && self.has_any(layer))))
    }

    /// Whether a render layer has anything but rasterised opaque samples.
    fn has_any(&self, render_layer: i16) -> bool {
        !self.draws_in(render_layer, Phase::Opaque).is_empty() || self.blends(render_layer)
    }

    /// Whether a render layer has a blended phase.
    pub(crate) fn blends(&self, render_layer: i16) -> bool {
        self.rasterises_blended(render_layer)
            || self.media.contains(&render_layer)
            || !self.draws_in(render_layer, Phase::Blended).is_empty()
    }

    pub(crate) fn rasterises_blended(&self, render_layer: i16) -> bool {
        self.rasterised.contains(&(render_layer, true))
    }

    /// The explicit order of each draw with a role in a render layer.
    pub(crate) fn orders(&self, render_layer: i16, role: Role) -> impl Iterator<Item = i32> {
        self.with_role(render_layer, role).map(|draw| draw.order)
    }

    pub(crate) fn has(&self, render_layer: i16, role: Role) -> bool {
        self.with_role(render_layer, role).next().is_some()
    }

    /// Records everything. This and the others set all the state that they need but the viewport and the scissor.
    pub(crate) fn record_all(&self, pass: &mut RenderPass<'_>) {
        self.record(pass, self.draws.iter());
    }

    pub(crate) fn record_phase(&self, pass: &mut RenderPass<'_>, render_layer: i16, phase: Phase) {
        self.record(pass, self.draws_in(render_layer, phase).iter());
    }

    /// Records those draws of a render layer that have a role and, if one is given, an explicit order.
    pub(crate) fn record_role(&self, pass: &mut RenderPass<'_>, render_layer: i16, role: Role, order: Option<i32>) {
        let has_order = |draw: &&Draw| order.is_none_or(|order| order == draw.order);
        self.record(pass, self.with_role(render_layer, role).filter(has_order));
    }

    /// Records the draws whose numbers in their queue are `wanted`.
    pub(crate) fn record_numbered(&self, pass: &mut RenderPass<'_>, wanted: impl Fn(Phase, u32) -> bool) {
        let is_wanted = |draw: &&Draw| {
            let phase = if draw.role == Role::Opaque { Phase::Opaque } else { Phase::Blended };
            matches!(draw.place, Place::At(number) | Place::Meshes(number) if wanted(phase, number))
        };
        self.record(pass, self.draws.iter().filter(is_wanted));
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

    fn record<'a>(&self, pass: &mut RenderPass<'_>, draws: impl Iterator<Item = &'a Draw>) {
        let (mut current, mut vertices, mut indices) = (None, None, None);
        for draw in draws {
            let setup = &self.setups[draw.setup.0 as usize];
            if current.replace(draw.setup) != Some(draw.setup) {
                setup.pipeline.set(pass);
                if let Some(own) = setup.indices.as_ref().filter(|&own| indices.replace(own) != Some(own)) {
                    pass.set_indices(&own.0, own.1);
                }
            }
            if let Some(buffer) = setup.vertices.as_ref().filter(|&own| vertices.replace(own) != Some(own)) {
                pass.set_vertices(buffer);
            }
            match draw.command.clone() {
                Command::Vertices { vertices, instances } => pass.draw(vertices, instances),
                Command::Indexed { indices, instances } => pass.draw_indexed(indices, instances),
            }
        }
    }
}
