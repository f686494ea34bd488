//! Picks, selections and labels: what lies under the pixels of a view.
//!
//! Every query runs the id pass, narrowed to the query's pixels. Queries that look behind the nearest surface add a
//! gather. The results are copied to the CPU and decoded there, with the ranking and camera of the frame that was
//! asked about.

mod footprint;
mod hit;
mod labels;
mod points;
mod question;
mod sight;
mod silhouettes;
mod snap;
mod texels;

use footprint::Footprint;
pub use hit::{Hit, HitKind, Selected, SelectedPoints};
pub use labels::{IdKind, Labels};
use question::Scope;
pub use question::{PickQuery, SelectQuery};
use scumble_scene::internal::methods::*;
use scumble_scene::{Lidar, Scene, View};
use sight::Gathered;
use sight::Sight;
pub(crate) use sight::labelled;
pub use snap::Surroundings;
use texels::{Decoder, PendingTexels};

use crate::error::Result;
use crate::gpu::{Copies, Recording, Ticket};
use crate::passes::ids::gather::Gather;
use crate::passes::ids::{Planes, Wanted};
use crate::passes::lens::Rays;
use crate::renderer::Renderer;
use crate::state::Request;

/// A query whose passes are recorded.
struct Asked {
    planes: Planes,
    gathered: Gathered,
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
            let records = gathered.into_iter().map(|(records, face)| Ok((records.read()?, face)));
            Ok(hit::in_depth_order(best, decoder.gathered(&records.collect::<Result<Vec<_>>>()?, &footprint)))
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
            let bits = gathered.iter().map(|(bits, _)| bits.read()).collect::<Result<Vec<Vec<u32>>>>()?;
            let hidden = bits.iter().flat_map(|bits| decoder.present(bits));
            Ok(decoder.selection(inside.map(|(identity, _)| identity).chain(hidden)))
        }))
    }

    /// Records a query for the id, depth and normal at the centre of every pixel, whatever the view's MSAA.
    pub fn labels(&mut self, encoder: &mut wgpu::CommandEncoder, scene: &Scene, view: &View) -> Result<Ticket<Labels>> {
        if view.size.contains(&0) {
            let decoder = Decoder::new(scene, view, None);
            return Ok(self.copies().ticket(|| Ok(Labels::new(Default::default(), decoder))));
        }
        let rays = self.rays_of(encoder, scene, view)?;
        self.labels_along(encoder, scene, view, rays)
    }

    /// Records a query for what each ray of a lidar meets. The view's camera carries it, and the near and far distances of that
    /// cut rays off along the nearest of its axes. A hit's `depth` is its distance, and its `pixel` means nothing.
    pub fn scan(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
        lidar: &Lidar,
    ) -> Result<Ticket<Vec<Option<Hit>>>> {
        let (warp, count, mut view) = (lidar.warp()?, lidar.rays.len(), view.clone());
        view.size = warp.size;
        self.check_size(&view)?;
        let rays = self.record_aside(encoder, |recorder| Rays::upload(recorder, warp))?;
        Ok(self.labels_along(encoder, scene, &view, Some(rays))?.map(move |labels| {
            let side = labels.size()[0];
            (0..count as u32).map(|ray| labels.hit([ray % side, ray / side])).collect()
        }))
    }

    fn labels_along(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
        rays: Option<Rays>,
    ) -> Result<Ticket<Labels>> {
        let planes = self.look(encoder, labelled(scene, view, rays.as_ref(), false))?;
        let (copies, decoder) = (self.copies(), Decoder::new(scene, view, rays));
        let texels = PendingTexels::new(encoder, &copies, &planes);
        Ok(copies.ticket(move || Ok(Labels::new(texels.read()?, decoder))))
    }

    /// Records a query for the base colour, without light, of the surface that [`labels`](Self::labels) has at each pixel: in
    /// 8-bit sRGB, row by row, with an alpha of 0 for nothing.
    pub fn albedo(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
    ) -> Result<Ticket<Vec<[u8; 4]>>> {
        if view.size.contains(&0) {
            return Ok(self.empty_answer());
        }
        let rays = self.rays_of(encoder, scene, view)?;
        let (planes, copies) = (self.look(encoder, labelled(scene, view, rays.as_ref(), true))?, self.copies());
        let albedos = planes.albedos.as_ref().expect("they were asked for");
        let pixels = copies.texture(encoder, albedos.texture(), planes.region);
        Ok(copies.ticket(move || pixels.read()))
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
        let (copies, request) = (self.copies(), Request { scene, view, pose, recording: Recording::Pick, lent: &[] });
        let (rays, region) = (self.rays_of(encoder, scene, view)?, footprint.region);
        let sight = Sight { request, rays: rays.as_ref(), region, wanted: Wanted::Pickable(layers), albedo: false };
        let gathering = gather.map(|gather| (gather, &footprint.weights[..], &copies));
        let (planes, gathered) = self.look_and_gather(encoder, sight, gathering)?;
        Ok(Some(Asked { planes, gathered, footprint, decoder: Decoder::new(scene, view, rays), copies }))
    }

    fn empty_answer<T: Default>(&self) -> Ticket<T> {
        self.copies().ticket(|| Ok(T::default()))
    }
}
