//! Joins the segments of a cut into closed loops, and tells those around solids from those around holes.
//!
//! Segments are first followed head to tail, which keeps apart solids that touch. The chains left open are then joined
//! by whichever ends meet, across small gaps too, so that a flipped triangle or an open seam costs no loop. What does
//! not close is no solid's outline.

use glam::{DVec2, I64Vec2};
use rustc_hash::{FxHashMap, FxHashSet};

/// The widest gap that is closed, as a share of the outline's size. Rounding opens the seams of many meshes.
const WIDEST_GAP: f64 = 1e-4;
/// Of more ends than this in one place, which only a surface in tatters has, the rest are not compared.
const MAX_NEIGHBOURS: usize = 64;

pub(super) struct Loop {
    points: Vec<DVec2>,
    /// Never negative.
    pub(super) area: f64,
    pub(super) is_hole: bool,
    /// The share of its length whose triangles face as `is_hole` says.
    agreement: f64,
    bounds: [DVec2; 2],
}

impl Loop {
    /// `reversed` is the length of the segments that run against the order of the points.
    fn new(points: Vec<DVec2>, reversed: f64) -> Self {
        let doubled: f64 = sides(&points).map(|(from, to)| (from - points[0]).perp_dot(to - points[0])).sum();
        let against = reversed / length(&points);
        Self {
            area: doubled.abs() / 2.0,
            is_hole: (doubled < 0.0) != (against > 0.5),
            agreement: against.max(1.0 - against),
            bounds: bounds(&points),
            points,
        }
    }

    /// Each point, with the way from there out of the solid.
    pub(super) fn with_ways_out(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let doubled: f64 =
            sides(&self.points).map(|(from, to)| (from - self.points[0]).perp_dot(to - self.points[0])).sum();
        let (count, side) = (self.points.len(), if (doubled > 0.0) == self.is_hole { 1.0 } else { -1.0 });
        (0..count).map(move |own| {
            // Where chains were joined, a point stands twice.
            let apart = |steps: [usize; 2]| steps.map(|step| self.points[(own + step) % count] - self.points[own]);
            let way = |steps| apart(steps).into_iter().find_map(DVec2::try_normalize).unwrap_or_default();
            [self.points[own], (way([1, 2]) - way([2 * count - 1, 2 * count - 2])).perp() * side]
        })
    }

    pub(super) fn surrounds(&self, inner: &Self) -> bool {
        let point = inner.points[0].midpoint(inner.points[1]);
        let crosses = |&(from, to): &(DVec2, DVec2)| {
            (from.y > point.y) != (to.y > point.y) && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y)
        };
        self.area >= inner.area
            && (point.cmpge(self.bounds[0]) & point.cmple(self.bounds[1])).all()
            && sides(&self.points).filter(crosses).count() % 2 == 1
    }
}

/// The loops, from the smallest to the largest.
pub(super) fn find(segments: &[[DVec2; 2]], two_sided: bool) -> Vec<Loop> {
    let (closed, open): (Vec<_>, Vec<_>) = chains(segments).into_iter().partition(|chain| chain[0] == last(chain));
    let mut loops: Vec<Loop> = closed.into_iter().map(|points| Loop::new(points, 0.0)).collect();
    if !open.is_empty() {
        let [min, max] = bounds(segments.as_flattened());
        loops.extend(Ends::new(&open, WIDEST_GAP * min.distance(max)).join());
    }
    loops.sort_by(|a, b| a.area.total_cmp(&b.area));
    settle_holes(&mut loops, two_sided);
    loops
}

/// Corrects the loops whose triangles face the wrong way, from the outside in.
fn settle_holes(loops: &mut [Loop], two_sided: bool) {
    /// Below this agreement, the triangles of an inner loop say nothing.
    const CLEAR: f64 = 0.75;
    let mut turned = vec![false; loops.len()];
    let mut any_turned = false;
    for number in (0..loops.len()).rev() {
        let own = &loops[number];
        if !own.is_hole && own.agreement == 1.0 && !any_turned {
            continue;
        }
        let parent = (number + 1..loops.len()).find(|&other| loops[other].surrounds(own));
        let is_hole = match parent {
            Some(parent) if turned[parent] || own.agreement < CLEAR => !loops[parent].is_hole,
            Some(parent) if !loops[parent].is_hole => own.is_hole,
            // Only a one-sided surface that faces inwards all the way round is meant to be seen from within.
            _ => own.is_hole && own.agreement == 1.0 && !two_sided,
        };
        turned[number] = is_hole != own.is_hole;
        any_turned |= turned[number];
        loops[number].is_hole = is_hole;
    }
}

/// Follows segments head to tail. A chain that closes ends with its first point.
fn chains(segments: &[[DVec2; 2]]) -> Vec<Vec<DVec2>> {
    // Adding zero turns -0 into 0.
    let key = |point: DVec2| (point + 0.0).to_array().map(f64::to_bits);
    let mut onward: FxHashMap<[u64; 2], Vec<DVec2>> = FxHashMap::default();
    for &[from, to] in segments {
        onward.entry(key(from)).or_default().push(to);
    }
    // Open chains are followed from their beginnings, so that each comes out in one piece.
    let heads: FxHashSet<[u64; 2]> = segments.iter().map(|&[_, to]| key(to)).collect();
    let starts = segments.iter().map(|&[from, _]| from);
    let mut chains = Vec::new();
    for start in starts.clone().filter(|&start| !heads.contains(&key(start))).chain(starts) {
        let mut chain = vec![start];
        while let Some(next) = onward.get_mut(&key(last(&chain))).and_then(Vec::pop) {
            chain.push(next);
            if next == start {
                break;
            }
        }
        if chain.len() > 1 {
            chains.push(chain);
        }
    }
    chains
}

/// One end of an open chain.
#[derive(Clone, Copy)]
struct End {
    chain: usize,
    /// Whether it is the last point, from which the chain is followed backwards.
    is_last: bool,
    point: DVec2,
}

/// The ends of the open chains, in a grid of cells as wide as the widest gap.
struct Ends<'a> {
    chains: &'a [Vec<DVec2>],
    gap: f64,
    cells: FxHashMap<I64Vec2, Vec<End>>,
    used: Vec<bool>,
}

impl<'a> Ends<'a> {
    fn new(chains: &'a [Vec<DVec2>], gap: f64) -> Self {
        let mut ends = Self { chains, gap, cells: FxHashMap::default(), used: vec![false; chains.len()] };
        for (chain, points) in chains.iter().enumerate() {
            for (is_last, point) in [(false, points[0]), (true, last(points))] {
                ends.cells.entry(ends.cell_of(point)).or_default().push(End { chain, is_last, point });
            }
        }
        ends
    }

    fn cell_of(&self, point: DVec2) -> I64Vec2 {
        ((point - self.chains[0][0]) / self.gap).floor().as_i64vec2()
    }

    /// The nearest end of a chain that is not used yet, if that is within the gap.
    fn nearest(&self, point: DVec2) -> Option<End> {
        let cells = (0..9).filter_map(|i| self.cells.get(&(self.cell_of(point) + I64Vec2::new(i % 3, i / 3) - 1)));
        let ends = cells.flat_map(|cell| cell.iter().take(MAX_NEIGHBOURS)).filter(|end| !self.used[end.chain]);
        let rank = |end: &&End| (end.point.distance(point).to_bits(), end.is_last);
        ends.min_by_key(rank).copied().filter(|end| end.point.distance(point) <= self.gap)
    }

    fn join(mut self) -> Vec<Loop> {
        let mut loops = Vec::new();
        for first in 0..self.chains.len() {
            if std::mem::replace(&mut self.used[first], true) {
                continue;
            }
            let (mut points, mut reversed) = (self.chains[first].clone(), 0.0);
            while let Some(end) = self.nearest(last(&points)) {
                if points.len() > 2 && points[0].distance(last(&points)) < end.point.distance(last(&points)) {
                    break;
                }
                self.used[end.chain] = true;
                let chain = &self.chains[end.chain];
                if end.is_last {
                    points.extend(chain.iter().rev());
                    reversed += length(chain);
                } else {
                    points.extend(chain);
                }
            }
            if points[0].distance(last(&points)) <= self.gap {
                loops.push(Loop::new(points, reversed));
            }
        }
        loops
    }
}

fn last(points: &[DVec2]) -> DVec2 {
    points[points.len() - 1]
}

fn length(points: &[DVec2]) -> f64 {
    points.windows(2).map(|side| side[0].distance(side[1])).sum()
}

fn bounds(points: &[DVec2]) -> [DVec2; 2] {
    points.iter().fold([DVec2::MAX, DVec2::MIN], |[min, max], &point| [min.min(point), max.max(point)])
}

fn sides(points: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}
