//! Every surface at every pixel, hidden or not.

use scumble_scene::{Scene, View};

use super::sight::{Sight, labelled};
use crate::error::Result;
use crate::gpu::{Region, Ticket};
use crate::passes::ids::gather::Gather;
use crate::renderer::Renderer;

/// The slot and the index of the pixel of each fragment or, if there was no room for all, how many there are.
pub(crate) type Fragments = std::result::Result<Vec<[u32; 2]>, u32>;

impl Renderer {
    /// Records a query for the labelled fragments in some rows of a view.
    pub(crate) fn fragments(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (scene, view): (&Scene, &View),
        rows: std::ops::Range<u32>,
        capacity: u32,
    ) -> Result<Ticket<Fragments>> {
        let (rays, copies, width) = (self.rays_of(encoder, scene, view)?, self.copies(), view.size[0]);
        let region = Region { min: [0, rows.start], max: [width, rows.end] };
        let weights = Vec::from_iter(rows.start * width + 1..=rows.end * width);
        let sight = Sight { region, ..labelled(scene, view, rays.as_ref(), false) };
        let (_, lists) =
            self.look_and_gather(encoder, sight, Some((Gather::Fragments(capacity), &weights, &copies)))?;
        Ok(copies.ticket(move || {
            let mut all = Vec::new();
            for (list, _) in lists {
                let list: Vec<[u32; 2]> = list.read()?;
                let Some(listed) = list[1..].get(..list[0][0] as usize) else { return Ok(Err(list[0][0])) };
                all.extend(listed.iter().map(|&[slot, weight]| [slot, weight - 1]));
            }
            Ok(Ok(all))
        }))
    }
}
