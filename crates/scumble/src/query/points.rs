//! The selection of single points.

use std::collections::BTreeMap;

use scumble_scene::{Scene, View};

use super::Asked;
use super::hit::SelectedPoints;
use super::question::SelectQuery;
use super::texels::PendingTexels;
use crate::error::Result;
use crate::gpu::Ticket;
use crate::passes::ids::gather::{self, Gather};
use crate::renderer::Renderer;

impl Renderer {
    /// Records a query for the single points of clouds that show in an area, by cloud in traversal order. A point counts if it covers
    /// the centre of a pixel there.
    pub fn select_points(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: &View,
        query: &SelectQuery,
    ) -> Result<Ticket<Vec<SelectedPoints>>> {
        let gather = query.hidden_too.then_some(Gather::Points);
        let asked = self.ask(encoder, scene, view, query.scope, || query.footprint(view), gather)?;
        let Some(Asked { planes, gathered, footprint, decoder, copies }) = asked else {
            return Ok(self.empty_answer());
        };
        let (texels, clouds) = (PendingTexels::new(encoder, &copies, &planes), gather::words_of_clouds(scene));
        Ok(copies.ticket(move || {
            let mut by_slot = BTreeMap::<u32, Vec<u32>>::new();
            for (slot, point) in texels.read()?.points(&footprint) {
                by_slot.entry(slot).or_default().push(point);
            }
            for (bits, _) in &gathered {
                let bits: Vec<u32> = bits.read()?;
                for (slot, words) in &clouds {
                    let points = decoder.present(&bits[words.clone()]).map(|identity| identity - 1);
                    by_slot.entry(*slot).or_default().extend(points);
                }
            }

            let (count, mut all) = (by_slot.len(), Vec::new());
            for (slot, mut points) in by_slot.into_iter().filter(|(_, points)| !points.is_empty()) {
                let Some((node, id)) = decoder.node_and_id(slot, count) else { continue };
                points.sort();
                points.dedup();
                all.push((id, SelectedPoints { node, instance: decoder.ranking.record(slot).instance(), points }));
            }
            all.sort_by_key(|(id, selected)| (*id, selected.instance));
            Ok(all.into_iter().map(|(_, selected)| selected).collect())
        }))
    }
}
