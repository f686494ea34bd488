//! Clips in the art table.
//!
//! A *mask* is a row for each of a clip's paths: its offset, its outline, and the number of paths. A clip that cuts
//! sheets or other items from outside has four rows as well: the two that take a world offset into its plane, with its
//! mask and the clip around it, then the high and low parts of its origin. The table's first row says where the map
//! from a slot to its innermost clip starts.

use glam::{DMat3, DVec2, DVec3};
use rustc_hash::FxHashMap;
use scumble_scene::Clip;
use scumble_scene::internal::Posed;
use scumble_scene::internal::methods::*;

use super::heap::Heap;
use super::outline;
use crate::gpu_scene::{Row, vector_and};

const CLIP_ROWS: u32 = 4;

/// Adds a clip's mask, and returns its address and the point that it is relative to.
pub(crate) fn add_mask(heap: &mut Heap, clip: &Clip) -> (u32, DVec2) {
    let origin = clip.paths().first().map_or(DVec2::ZERO, |(path, _)| outline::origin_of(path));
    let rows = clip.paths().iter().map(|(path, rule)| {
        let offset = (outline::origin_of(path) - origin).as_vec2();
        [offset.x.to_bits(), offset.y.to_bits(), heap.outline(path, *rule), clip.paths().len() as u32]
    });
    let mut rows: Vec<Row> = rows.collect();
    rows.resize(rows.len().max(1), Row::default());
    (heap.add(&rows), origin)
}

/// Where the render list's clips are.
#[derive(Default)]
pub(crate) struct Clips {
    pub(super) first: u32,
    /// The address of the map from slots.
    pub(super) map: u32,
    links: Vec<Link>,
    /// Their positions, by slot.
    numbers: FxHashMap<u32, u32>,
}

/// A node that clips.
struct Link {
    slot: u32,
    /// The slot of the clip around it.
    outer: Option<u32>,
    /// Its address, and the point that it is relative to.
    mask: (u32, DVec2),
}

impl Clips {
    /// Adds the masks and the map, and makes room for [`rows`](Self::rows).
    pub(super) fn add(heap: &mut Heap, posed: &Posed<'_>) -> Self {
        let list = &posed.scene.render_list().flat;
        let link = |(slot, outer)| Some(Link { slot, outer, mask: add_mask(heap, posed.scene.clip_at(slot)?) });
        let links: Vec<Link> = list.clips().into_iter().filter_map(link).collect();
        let first = heap.add(&vec![Row::default(); CLIP_ROWS as usize * links.len()]);
        let clips = Self { first, map: 0, numbers: links.iter().map(|link| link.slot).zip(0..).collect(), links };
        let mut map = vec![0; list.clipped().map(|(slot, _)| slot as usize + 1).max().unwrap_or(0)];
        for (slot, clip) in list.clipped() {
            map[slot as usize] = clips.address(Some(clip));
        }
        Self { map: heap.add_words(&map), ..clips }
    }

    /// Of the clip of the node in a slot; 0 for no clip.
    pub(crate) fn address(&self, clip: Option<u32>) -> u32 {
        clip.map_or(0, |slot| self.first + CLIP_ROWS * self.numbers[&slot])
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = u32> {
        self.links.iter().map(|link| link.slot)
    }

    /// The rows of every clip, where it is now.
    pub(super) fn rows(&self, posed: &Posed<'_>) -> Vec<[Row; CLIP_ROWS as usize]> {
        let rows = |link: &Link| {
            let (mask, origin) = link.mask;
            let world = posed.world_from_node(link.slot);
            let DMat3 { x_axis: x, y_axis: y, z_axis: z } = world.matrix3;
            // A node that is scaled flat still has a plane, and cuts straight through it.
            let along = if world.matrix3.determinant() == 0.0 { x.cross(y) } else { z };
            let inverse = DMat3::from_cols(x, y, along).try_inverse();
            let origin: DVec3 = world.transform_point3(origin.extend(0.0));
            let low = origin - origin.as_vec3().as_dvec3();
            // One with no plane lets nothing through: the table's first row reads as a mask with no paths.
            let (inverse, mask) = inverse.map_or((DMat3::ZERO, 0), |inverse| (inverse, mask));
            [(inverse.row(0), mask), (inverse.row(1), self.address(link.outer)), (origin, 0), (low, 0)]
                .map(|(vector, word)| vector_and(vector.as_vec3(), word))
        };
        self.links.iter().map(rows).collect()
    }
}
