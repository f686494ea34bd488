//! Picks, selections and labels: what lies under the pixels of a view.
//!
//! Every query runs the id pass (`pass.rs`), which draws the view's own queues with another fragment stage, narrowed to
//! the query's pixels. Queries that look behind the nearest surface add a gather (`gather.rs`). The results are copied
//! to the CPU and decoded there, with the pick table and camera of the frame that was asked about.

mod footprint;
mod gather;
mod hit;
mod labels;
pub(crate) mod pass;
mod query;
mod table;
mod texels;

use footprint::Footprint;
pub use hit::{Hit, HitKind, Selected};
pub use labels::{IdKind, Labels};
pub(crate) use pass::{Wanted, draw_ids};
use query::Scope;
pub use query::{PickQuery, SelectQuery};
use scumble_scene::{Scene, View};
pub(crate) use table::IdTable;
use texels::Decoder;

use crate::context::Context;
use crate::draws::Queue;
use crate::error::Result;
use crate::gpu::{Copies, Recorder, Ticket};
use crate::renderer::Renderer;

/// A query whose id pass is recorded.
struct Asked<'a> {
    context: &'a Context<'a>,
    queues: [&'a Queue; 2],
    layers: u32,
    footprint: Footprint,
    planes: pass::Planes,
    decoder: Decoder,
    copies: Copies,
}

impl Renderer {
    /// Records a query for the surface that colours a pixel, or the best one within a [radius](PickQuery::radius).
    ///
    /// It can go into the encoder of a frame or into one of its own, and needs no frame to have been drawn.
    ///
    /// ```no_run
    /// # use scumble::*;
    /// # fn hover(renderer: &mut Renderer, device: &wgpu::Device, queue: &wgpu::Queue, scene: &Scene, view: &View)
    /// #     -> Result<()> {
    /// let mut encoder = device.create_command_encoder(&Default::default());
    /// let mut ticket = renderer.pick(&mut encoder, scene, view, PickQuery::at([412.5, 96.0]).radius(4.0))?;
    /// queue.submit([encoder.finish()]);
    ///
    /// // In each later frame:
    /// if let Some(hit) = ticket.poll().transpose()?.flatten() {
    ///     println!("{:?} at {}", scene.name(hit.node), hit.position);
    /// }
    /// # Ok(()) }
    /// ```
    pub fn pick(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
        query: impl Into<PickQuery>,
    ) -> Result<Ticket<Option<Hit>>> {
        let query = query.into();
        self.ask(
            encoder,
            scene,
            view,
            query.scope,
            || query.footprint(view),
            |recorder, asked| {
                let texels = asked.planes.copy(recorder, &asked.copies);
                let Asked { footprint, decoder, copies, .. } = asked;
                Ok(copies.ticket(move || Ok(texels.read()?.best(&footprint, &decoder))))
            },
        )
    }

    /// Records a deep pick: one hit for each node or instance under the cursor, covered or not, at its nearest surface.
    ///
    /// The first is what [`pick`](Self::pick) gives, and the rest follow from near to far. With a radius, each is hit at
    /// its pixel closest to the cursor.
    pub fn pick_all(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
        query: impl Into<PickQuery>,
    ) -> Result<Ticket<Vec<Hit>>> {
        let query = query.into();
        self.ask(
            encoder,
            scene,
            view,
            query.scope,
            || query.footprint(view),
            |recorder, asked| {
                let texels = asked.planes.copy(recorder, &asked.copies);
                let records = gather::nearest_of_each(recorder, &asked)?;
                let Asked { footprint, decoder, copies, .. } = asked;
                Ok(copies.ticket(move || {
                    let best = texels.read()?.best(&footprint, &decoder);
                    Ok(hit::in_depth_order(best, gather::hits(&records.read()?, &footprint, &decoder)))
                }))
            },
        )
    }

    /// Records a query for every node and instance that shows in an area, each once, in traversal order.
    pub fn select(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
        query: &SelectQuery,
    ) -> Result<Ticket<Vec<Selected>>> {
        self.ask(
            encoder,
            scene,
            view,
            query.scope,
            || query.footprint(view),
            |recorder, asked| {
                let identities = asked.planes.copy_identities(recorder, &asked.copies);
                let marks = query.hidden_too.then(|| gather::mark_each(recorder, &asked)).transpose()?;
                let Asked { footprint, decoder, copies, .. } = asked;
                Ok(copies.ticket(move || {
                    let shown =
                        identities.read()?.into_iter().zip(footprint.weights).filter(|&(_, weight)| weight != 0);
                    let marks = marks.map(|marks| marks.read()).transpose()?.unwrap_or_default();
                    Ok(decoder.selection(shown.map(|(identity, _)| identity).chain(gather::marked(&marks, &decoder))))
                }))
            },
        )
    }

    /// Records a query for the id, depth and normal at the centre of every pixel, whatever the view's MSAA.
    pub fn labels(&mut self, encoder: &mut wgpu::CommandEncoder, scene: &Scene, view: &View) -> Result<Ticket<Labels>> {
        let decoder = Decoder::new(scene, view);
        if view.size.contains(&0) {
            return Ok(self.copies().ticket(|| Ok(Labels::new(Default::default(), decoder))));
        }
        let copies = self.copies();
        self.record(encoder, scene, view, Scope::SHOWN.pose, |recorder, context, queues| {
            recorder.gpu.profiler.is_view = true;
            let planes = pass::draw_ids(recorder, context, queues, context.whole_view(), Wanted::Labelled)?;
            let texels = planes.copy(recorder, &copies);
            Ok(copies.ticket(move || Ok(Labels::new(texels.read()?, decoder))))
        })
    }

    /// Records the id pass over a footprint and lets `answer` go on from there. With no footprint, the answer is empty.
    fn ask<T: Default>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
        Scope { layers, pose }: Scope,
        footprint: impl FnOnce() -> Option<Footprint>,
        answer: impl FnOnce(&mut Recorder<'_>, Asked<'_>) -> Result<Ticket<T>>,
    ) -> Result<Ticket<T>> {
        let _span = tracing::debug_span!("pick").entered();
        let copies = self.copies();
        self.check_size(view)?;
        let Some(footprint) = footprint() else {
            view.frame(scene)?;
            return Ok(copies.ticket(|| Ok(T::default())));
        };
        let decoder = Decoder::new(scene, view);
        self.record(encoder, scene, view, pose, |recorder, context, queues| {
            let planes = pass::draw_ids(recorder, context, queues, footprint.region, Wanted::Pickable(layers))?;
            answer(recorder, Asked { context, queues, layers, footprint, planes, decoder, copies })
        })
    }
}
