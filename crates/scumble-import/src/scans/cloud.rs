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
/// As many points as are looked at to find a range.
const SAMPLES: usize = 1 << 16;

/// Points whose positions are still in some form `P` of their file's.
pub(super) struct Cloud<P> {
    pub places: Vec<P>,
    /// sRGB, for each point or none.
    pub colors: Vec<[u16; 3]>,
    /// The number that stands for full intensity among those.
    pub full: u16,
    pub scalars: Vec<Scalars>,
}

/// What points are coloured by.
enum Paint<'a> {
    Own(&'a [[u16; 3]]),
    Intensity(&'a Scalars),
    Height,
}

/// Fills shared memory in place, on all cores.
fn filled<T: bytemuck::Pod + Send + Sync>(count: usize, value: impl Fn(usize) -> T + Sync) -> Arc<[T]> {
    let mut all: Arc<[T]> = super::pages::zeroed_shared(count);
    let own = Arc::get_mut(&mut all).expect("nothing else has it yet");
    own.par_iter_mut().with_min_len(4096).enumerate().for_each(|(index, entry)| *entry = value(index));
    all
}

/// The 2nd and 98th percentiles, if they differ.
fn range(count: usize, value: impl Fn(usize) -> f64) -> Option<[f64; 2]> {
    let mut sample = Vec::from_iter((0..count).step_by((count / SAMPLES) | 1).map(value).filter(|it| it.is_finite()));
    sample.sort_by(f64::total_cmp);
    let margin = sample.len() / 50;
    Some([*sample.get(margin)?, sample[sample.len() - 1 - margin]]).filter(|[low, high]| low < high)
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
        budget.spend_on::<(Vec3, Color)>(places.len())?;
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
        let heights = range(places.len(), |index| position(&places[index]).z);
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

        let palette = Palette::new(&colors, full, &scalars, heights);
        let mut nodes = Vec::from_iter(pieces.into_iter().map(|((origin, positions), indices)| {
            let index = |own: usize| indices.map_or(own, |indices| indices[own] as usize);
            let colors =
                filled(positions.len(), |own| palette.color(index(own), origin.z + f64::from(positions[own].z)));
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

/// Points are unlit, so a cloud with no colours would show nothing but its outline. It is shaded by intensity, or else by height.
struct Palette<'a> {
    paint: Paint<'a>,
    /// Of the numbers that are shaded by.
    range: [f64; 2],
    /// Linear levels for colours of its own, and else the shades from one end of the range to the other.
    table: Vec<Color>,
}

impl<'a> Palette<'a> {
    fn new(colors: &'a [[u16; 3]], full: u16, scalars: &'a [Scalars], heights: Option<[f64; 2]>) -> Self {
        let ramp = |steps: u16, [from, to]: [Vec3; 2]| {
            let shade = |step: u16| from.lerp(to, f32::from(step) / f32::from(steps));
            (0..=steps).map(shade).map(|Vec3 { x, y, z }| Color::srgb(x, y, z)).collect()
        };
        if colors.iter().any(|color| *color != [0; 3]) {
            return Self { paint: Paint::Own(colors), range: [0.0; 2], table: ramp(full, [Vec3::ZERO, Vec3::ONE]) };
        }
        let intensity = scalars.iter().find(|it| it.name().eq_ignore_ascii_case("intensity"));
        let range_of = |all: &Scalars| range(all.values().len(), |index| all.values().get(index).unwrap_or(f64::NAN));
        match intensity.and_then(|all| Some((all, range_of(all)?))) {
            Some((all, range)) => {
                Self { paint: Paint::Intensity(all), range, table: ramp(255, [0.2, 0.9].map(Vec3::splat)) }
            }
            None => {
                let table = ramp(255, [Vec3::new(0.2, 0.33, 0.6), Vec3::new(0.92, 0.82, 0.45)]);
                Self { paint: Paint::Height, range: heights.unwrap_or([0.0; 2]), table }
            }
        }
    }

    fn color(&self, index: usize, height: f64) -> Color {
        let number = match self.paint {
            Paint::Own(colors) => {
                return colors[index].map(|level| self.table[usize::from(level).min(self.table.len() - 1)].r).into();
            }
            Paint::Intensity(all) => all.values().get(index).unwrap_or(0.0),
            Paint::Height => height,
        };
        let [low, high] = self.range;
        self.table[if low < high { usize::from((255.0 * (number - low) / (high - low)) as u8) } else { 128 }]
    }
}
