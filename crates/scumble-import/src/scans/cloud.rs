//! Points in double precision, as nodes of points in single precision that lose nothing that was measured.
//!
//! Positions are measured from a point near them, which becomes the node's translation. A cloud that is too wide even for that
//! is cut into tiles, each a child with a translation of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use scumble_scene::internal::methods::*;
use scumble_scene::{Aabb, Color, Node, Points, Scalars, Vertices};

use crate::error::Result;
use crate::limits::Budget;
use crate::model::Model;
use crate::plain::parts::origin;

/// How far a point may move at least, in metres.
pub(super) const FINEST: f64 = 1e-4;
/// The most tiles along a side.
const MAX_TILES: f64 = 256.0;

/// Points whose positions are still in some form `P` of their file's.
pub(super) struct Cloud<P> {
    pub places: Vec<P>,
    /// sRGB, for each point or none.
    pub colors: Vec<[u16; 3]>,
    /// The number that stands for full intensity among those.
    pub full: u16,
    pub scalars: Vec<Scalars>,
}

/// Fills shared memory in place, on all cores.
fn filled<T: bytemuck::Pod + Send + Sync>(count: usize, value: impl Fn(usize) -> T + Sync) -> Arc<[T]> {
    let mut all: Arc<[T]> = super::pages::zeroed_shared(count);
    let own = Arc::get_mut(&mut all).expect("nothing else has it yet");
    own.par_iter_mut().with_min_len(4096).enumerate().for_each(|(index, entry)| *entry = value(index));
    all
}

impl<P: Sync> Cloud<P> {
    /// Adds it to a model as `node`. `position` gives a finite one in metres, which may be off by `tolerance`.
    pub fn add(
        self,
        model: &mut Model,
        node: Node,
        position: impl Fn(&P) -> DVec3 + Sync,
        tolerance: f64,
        budget: &Budget,
    ) -> Result<()> {
        let Self { places, colors, full, scalars } = self;
        let colored = if colors.iter().any(|color| *color != [0; 3]) { places.len() } else { 0 };
        budget.spend_on::<Vec3>(places.len())?;
        budget.spend_on::<Color>(colored)?;
        let around = |a: Aabb, place: &P| a.union(Aabb { min: position(place), max: position(place) });
        let bounds =
            places.par_iter().with_min_len(4096).fold(|| Aabb::EMPTY, around).reduce(|| Aabb::EMPTY, Aabb::union);
        // An `f32` is off by at most 2⁻²⁴ of its size.
        let side = (tolerance * f64::from(1 << 24)).max(bounds.size().max_element() / MAX_TILES);
        let mut tiles = BTreeMap::<[u16; 3], Vec<u32>>::new();
        if bounds.size().max_element() > 2.0 * side {
            for (index, place) in (0..).zip(&places) {
                tiles
                    .entry(((position(place) - bounds.min) / (2.0 * side)).as_u16vec3().into())
                    .or_default()
                    .push(index);
            }
            budget.check_nodes(tiles.len() as u64)?;
        }
        let locate = |count: usize, index: &(dyn Fn(usize) -> usize + Sync), bounds: Aabb| {
            let is_near = bounds.min.abs().max(bounds.max.abs()).max_element() <= side;
            let origin = if is_near || count == 0 { origin([bounds.min, bounds.max]) } else { bounds.center().round() };
            (origin, filled(count, |own| (position(&places[index(own)]) - origin).as_vec3()))
        };
        let mut pieces = Vec::new();
        for indices in tiles.values() {
            let bounds = indices.iter().fold(Aabb::EMPTY, |all, &index| around(all, &places[index as usize]));
            pieces.push((locate(indices.len(), &|own| indices[own] as usize, bounds), Some(indices)));
        }
        if tiles.is_empty() && !places.is_empty() {
            pieces.push((locate(places.len(), &|own| own, bounds), None));
        }
        drop(places);

        let levels =
            Vec::from_iter((0..=full).map(|level| Color::srgb(f32::from(level) / f32::from(full), 0.0, 0.0).r));
        let color = |index: usize| Color::from(colors[index].map(|level| levels[usize::from(level.min(full))]));
        let mut nodes = Vec::from_iter(pieces.into_iter().map(|((origin, positions), indices)| {
            let index = |own: usize| indices.map_or(own, |indices| indices[own] as usize);
            let colors = filled(positions.len().min(colored), |own| color(index(own)));
            let select = |all: &Scalars| {
                if indices.is_some() { all.select((0..positions.len()).map(index)) } else { all.clone() }
            };
            let scalars: Vec<Scalars> = scalars.par_iter().map(select).collect();
            let vertices = Vertices::default().with_shared_positions(positions).with_shared_colors(colors);
            Node::points(Points::new(scalars.into_iter().fold(vertices, Vertices::with_scalars))).at(origin)
        }));
        let only = if nodes.len() == 1 { nodes.remove(0) } else { Node::empty() };
        let mut top = node.transform(only.transform);
        top.content = only.content;
        let (name, top) = (top.name.clone().unwrap_or_default(), model.add(None, top));
        for (number, tile) in nodes.into_iter().enumerate() {
            model.add(Some(top), tile.named(format!("{name} tile {number}")));
        }
        Ok(())
    }
}
