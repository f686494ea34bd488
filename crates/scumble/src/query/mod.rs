//! Picks, selections and labels: what lies under the pixels of a view.
//!
//! Every query runs the id pass, narrowed to the query's pixels. Queries that look behind the nearest surface add a
//! gather. The results are copied to the CPU and decoded there, with the ranking and camera of the frame that was
//! asked about.

mod footprint;
mod hit;
mod labels;
mod question;
mod texels;

use footprint::Footprint;
pub use hit::{Hit, HitKind, Selected};
pub use labels::{IdKind, Labels};
use question::Scope;
pub use question::{PickQuery, SelectQuery};
use scumble_scene::internal::methods::*;
use scumble_scene::{Scene, View};
use texels::{Decoder, PendingTexels};

use crate::error::Result;
use crate::gpu::{Copies, Readback, Recording, Region, Ticket};
use crate::passes::ids::gather::{self, Gather};
use crate::passes::ids::{Planes, Question, Wanted};
use crate::renderer::Renderer;
use crate::state::Request;

/// A query whose passes are recorded.
struct Asked {
    planes: Planes,
    gathered: Option<Readback>,
    footprint: Footprint,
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
        let asked = self.ask(encoder, scene, view, query.scope, || query.footprint(view), None)?;
        let Some(Asked { planes, footprint, decoder, copies, .. }) = asked else { return Ok(self.empty_answer()) };
        let texels = PendingTexels::new(encoder, &copies, &planes);
        Ok(copies.ticket(move || Ok(texels.read()?.best(&footprint, &decoder))))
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
        let asked = self.ask(encoder, scene, view, query.scope, || query.footprint(view), Some(Gather::Nearest))?;
        let Some(Asked { planes, gathered, footprint, decoder, copies }) = asked else {
            return Ok(self.empty_answer());
        };
        let texels = PendingTexels::new(encoder, &copies, &planes);
        Ok(copies.ticket(move || {
            let best = texels.read()?.best(&footprint, &decoder);
            let records = gathered.map(|gathered| gathered.read()).transpose()?.unwrap_or_default();
            Ok(hit::in_depth_order(best, decoder.gathered(&records, &footprint)))
        }))
    }

    /// Records a query for every node and instance that shows in an area, each once, in traversal order.
    pub fn select(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
        query: &SelectQuery,
    ) -> Result<Ticket<Vec<Selected>>> {
        let gather = query.hidden_too.then_some(Gather::Presence);
        let asked = self.ask(encoder, scene, view, query.scope, || query.footprint(view), gather)?;
        let Some(Asked { planes, gathered, footprint, decoder, copies }) = asked else {
            return Ok(self.empty_answer());
        };
        let identities = copies.texture(encoder, planes.identities.texture(), planes.region);
        Ok(copies.ticket(move || {
            let inside = identities.read()?.into_iter().zip(footprint.weights).filter(|&(_, weight)| weight != 0);
            let bits = gathered.map(|gathered| gathered.read()).transpose()?.unwrap_or_default();
            Ok(decoder.selection(inside.map(|(identity, _)| identity).chain(decoder.present(&bits))))
        }))
    }

    /// Records a query for the id, depth and normal at the centre of every pixel, whatever the view's MSAA.
    pub fn labels(&mut self, encoder: &mut wgpu::CommandEncoder, scene: &Scene, view: &View) -> Result<Ticket<Labels>> {
        let decoder = Decoder::new(scene, view);
        if view.size.contains(&0) {
            return Ok(self.copies().ticket(|| Ok(Labels::new(Default::default(), decoder))));
        }
        let request = Request { scene, view, pose: Scope::SHOWN.pose, recording: Recording::Labels };
        let (planes, _) = self.record(encoder, request, |recorder, uploaded, _| {
            uploaded.with_surfaces(recorder, |recorder, surfaces| {
                Question::new(recorder, Region::of_size(view.size), Wanted::Labelled)?.draw(recorder, surfaces)
            })
        })?;
        let copies = self.copies();
        let texels = PendingTexels::new(encoder, &copies, &planes);
        Ok(copies.ticket(move || Ok(Labels::new(texels.read()?, decoder))))
    }

    /// Records the id pass over a footprint, and any gather. `None` if there is no footprint.
    fn ask(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
        Scope { layers, pose }: Scope,
        footprint: impl FnOnce() -> Option<Footprint>,
        gather: Option<Gather>,
    ) -> Result<Option<Asked>> {
        let _span = tracing::debug_span!("pick").entered();
        self.check_size(view)?;
        let Some(footprint) = footprint() else { return Ok(view.frame(scene).map(|_| None)?) };
        let (copies, request) = (self.copies(), Request { scene, view, pose, recording: Recording::Pick });
        let ((planes, gathered), _) = self.record(encoder, request, |recorder, uploaded, _| {
            uploaded.with_surfaces(recorder, |recorder, surfaces| {
                let question = Question::new(recorder, footprint.region, Wanted::Pickable(layers))?;
                let planes = question.draw(recorder, surfaces)?;
                let Some(gather) = gather else { return Ok((planes, None)) };
                let (results, size) = gather::run(recorder, surfaces, &question, &planes, &footprint.weights, gather)?;
                Ok((planes, Some(copies.buffer(recorder.encoder, &results, size))))
            })
        })?;
        Ok(Some(Asked { planes, gathered, footprint, decoder: Decoder::new(scene, view), copies }))
    }

    fn empty_answer<T: Default>(&self) -> Ticket<T> {
        self.copies().ticket(|| Ok(T::default()))
    }
}
