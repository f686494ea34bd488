//! How kinds of drawable other than meshes take part in a queue.
//!
//! The assembler orders all items together. Each kind then gets its [`Share`] of the order, cut into [`Run`]s. Before
//! a pass it prepares a [`Drawer`] for that share, which is asked for each run when its turn comes. A kind that has no
//! items in a queue is not called. What a kind keeps from frame to frame belongs in the mirror.

use std::ops::Range;

use scumble_scene::internal::{Geometry, Item, Ordered, Phase};

use super::{Call, CallKind, SurfacePass, entry};
use crate::context::{Context, Region};
use crate::error::Result;
use crate::frame::KINDS;
use crate::gpu::{GrowingBuffer, Recorder};
use crate::mirror::ROW;

/// Uploads, runs compute passes and finds pipelines, for a pass that will touch only the region.
///
/// A frame prepares both phases before it draws either, so scratch buffers need a label for each phase.
type Prepare =
    for<'a> fn(&mut Recorder<'_>, &Context<'_>, &'a Share, Region, &SurfacePass<'_>) -> Result<Box<dyn Drawer + 'a>>;

/// A kind of drawable, as the frame lists it.
pub(crate) struct Kind {
    /// Whether items with this geometry are its own.
    pub(crate) draws: fn(Geometry) -> bool,
    pub(crate) prepare: Prepare,
}

/// One kind's share of a queue, made ready for one render pass.
pub(crate) trait Drawer {
    /// Records what comes before all of the queue's draws in a render layer, wherever the kind's own runs are.
    fn begin_layer(&self, _pass: &mut wgpu::RenderPass<'_>, _render_layer: i16) {}

    /// Records one of the share's runs. It sets all the state that it needs, and leaves the viewport and scissor alone.
    fn record(&self, pass: &mut wgpu::RenderPass<'_>, context: &Context<'_>, run: usize);
}

/// Items in one draw state, with nothing else between them in the order.
#[derive(Debug, Clone)]
pub(crate) struct Run {
    /// An index into the render list's states.
    pub(crate) state: u32,
    pub(crate) render_layer: i16,
    /// Its part of the share's items and entries.
    pub(crate) items: Range<u32>,
}

/// One kind's items in one queue, in drawing order. They are culled already, unless the queue's order is fixed.
pub(crate) struct Share {
    pub(crate) phase: Phase,
    pub(crate) items: Vec<Item>,
    pub(crate) runs: Vec<Run>,
    /// A row for each item, as `entry.wgsl` unpacks it, to bind as storage or as an instance-rate vertex buffer.
    pub(crate) entries: GrowingBuffer,
}

/// A share for each of the frame's kinds; none until the queue has had an item of one.
#[derive(Default)]
pub(super) struct Others(Vec<Share>);

impl Others {
    pub(super) fn clear(&mut self) {
        for share in &mut self.0 {
            share.items.clear();
            share.runs.clear();
        }
    }

    /// Moves the items of the calls that are not of meshes into their kinds' shares.
    pub(super) fn gather(
        &mut self,
        recorder: &mut Recorder<'_>,
        context: &Context<'_>,
        items: &[Item],
        ordered: Ordered<'_>,
        calls: &mut [Call],
    ) -> Result<()> {
        for call in calls {
            let CallKind::Other(positions) = &call.kind else { continue };
            let state = &context.list.states[call.state as usize];
            let kind = KINDS.iter().position(|kind| (kind.draws)(state.geometry)).expect("the frame lists every kind");
            self.0.resize_with(KINDS.len(), || Share {
                phase: if state.blend.is_opaque() { Phase::Opaque } else { Phase::Blended },
                items: Vec::new(),
                runs: Vec::new(),
                entries: GrowingBuffer::new("drawn items", wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::STORAGE),
            });
            let share = &mut self.0[kind];
            let first = share.items.len() as u32;
            let indices = &ordered.indices[positions.start as usize..positions.end as usize];
            share.items.extend(indices.iter().map(|&index| items[index as usize]));
            let run =
                Run { state: call.state, render_layer: call.render_layer, items: first..share.items.len() as u32 };
            call.kind = CallKind::Run { kind, run: share.runs.len() };
            share.runs.push(run);
        }
        for Share { items, entries, .. } in self.0.iter_mut().filter(|share| !share.items.is_empty()) {
            let buffer = entries.reset(recorder.gpu, items.len() as u64 * ROW)?;
            recorder.write_with(buffer, 0, items.len(), |part| {
                items[part].iter().map(|item| entry::whole(context, item, item.mesh))
            })?;
        }
        Ok(())
    }

    pub(super) fn prepare(
        &self,
        recorder: &mut Recorder<'_>,
        context: &Context<'_>,
        region: Region,
        pass: &SurfacePass<'_>,
    ) -> Result<Vec<Option<Box<dyn Drawer + '_>>>> {
        let drawers = KINDS.iter().zip(&self.0).map(|(kind, share)| {
            (!share.runs.is_empty()).then(|| (kind.prepare)(recorder, context, share, region, pass)).transpose()
        });
        drawers.collect()
    }
}
