//! What shows around a cursor, from which the scene works out a point to snap to.

use scumble_scene::internal::{self, Sighting};
use scumble_scene::{Scene, Snap, View};

use super::texels::PendingTexels;
use super::{Asked, Hit, HitKind, PickQuery};
use crate::error::Result;
use crate::gpu::Ticket;
use crate::renderer::Renderer;

/// In logical pixels.
const DEFAULT_RADIUS: f32 = 10.0;

/// What [`Renderer::surroundings`] has seen.
#[derive(Debug, Clone, Default)]
pub struct Surroundings(Option<internal::Surroundings>);

impl Surroundings {
    /// The point to measure from: a corner, a midpoint or a centre that shows within the radius; or else a point of an edge, a
    /// vertex, or the surface under the cursor, in that order. Ask the scene as it was when it was seen.
    pub fn snap(&self, scene: &Scene) -> Option<Snap> {
        self.0.as_ref()?.snap(scene)
    }
}

impl Renderer {
    /// Records a query for all that shows around a cursor, to [snap](Surroundings::snap) it. Without a radius, that is 10 pixels.
    pub fn surroundings(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
        query: impl Into<PickQuery>,
    ) -> Result<Ticket<Surroundings>> {
        let query: PickQuery = query.into();
        let radius = if query.get_radius() > 0.0 { query.get_radius() } else { DEFAULT_RADIUS };
        // Whether a point shows depends on the pixels beside it.
        let wider = query.radius(radius + 2.0 / view.scale_factor);
        let asked = self.ask(encoder, scene, view, query.scope, || wider.footprint(view), None)?;
        let Some(Asked { planes, footprint, decoder, copies, .. }) = asked else { return Ok(self.empty_answer()) };
        let (texels, region) = (PendingTexels::new(encoder, &copies, &planes), footprint.region);
        let mut around = internal::Surroundings {
            view: view.clone(),
            cursor: query.center(view).as_dvec2(),
            radius: (radius * view.scale_factor).into(),
            layers: query.get_layers(),
            corner: (glam::UVec2::from(region.min).as_ivec2(), region.size()[0] as usize),
            pixels: Vec::new(),
        };
        Ok(copies.ticket(move || {
            let texels = texels.read()?;
            let hit = |index: usize| decoder.hit(texels.get(index)?, region.pixel(index));
            around.pixels = (0..region.area() as usize).map(|index| hit(index).map(sighting)).collect();
            Ok(Surroundings(Some(around)))
        }))
    }
}

fn sighting(Hit { node, instance, position, depth, triangle, primitive, kind, .. }: Hit) -> Sighting {
    let point = primitive.filter(|_| kind == HitKind::Point);
    Sighting { object: (node, instance), position, depth: depth.into(), triangle, point }
}
