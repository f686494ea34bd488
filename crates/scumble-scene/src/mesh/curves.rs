//! Recovers the straight lines and the arcs that a mesh's edges were tessellated from.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::Mesh;
use super::bends::{Bends, bends_of, welded};
use crate::circle::Circle;

/// In degrees: the least bend of a crease, the sharpest turn between two sides of an arc, and the least that an arc sweeps.
const CREASE: f64 = 30.0;
const SHARPEST_TURN: f64 = 46.0;
const LEAST_SWEEP: f64 = 60.0;
/// Any four points that are placed symmetrically lie on a circle.
const FEWEST_POINTS: usize = 5;
/// How far a point may be off an arc, as a share of the radius.
pub(crate) const ARC_TOLERANCE: f64 = 5e-4;

/// A straight line of two points, or an arc of more.
#[derive(Debug, Clone)]
pub(crate) struct Curve {
    pub(crate) points: Vec<DVec3>,
    /// Of an arc.
    pub(crate) center: Option<DVec3>,
}

/// Those along its borders and creases.
pub(super) fn curves_of(mesh: &Mesh) -> Vec<Curve> {
    let (welded, crease, mut segments) = (welded(mesh), Bends::code_of(CREASE.to_radians()), Vec::new());
    for (corners, bends) in mesh.indices.as_chunks::<3>().0.iter().zip(bends_of(mesh)) {
        for edge in (0..3).filter(|&edge| bends.reaches(edge, crease)) {
            let ends = [corners[edge], corners[(edge + 1) % 3]];
            segments.push(ends.map(|vertex| mesh.positions[welded[vertex as usize] as usize].as_dvec3()));
        }
    }
    curves_along(&segments)
}

/// Segments are joined where their ends are the very same.
pub(crate) fn curves_along(segments: &[[DVec3; 2]]) -> Vec<Curve> {
    let mut curves = Vec::new();
    for chain in chains(segments) {
        let points = corners_of(chain);
        let mut start = 0;
        while start + 1 < points.len() {
            let rest = &points[start..];
            let (count, center) = longest_arc(rest).map_or((2, None), |(count, circle)| (count, Some(circle.center)));
            curves.push(Curve { points: rest[..count].to_vec(), center });
            start += count - 1;
        }
    }
    curves
}

/// A chain ends where it does not have exactly one way on. One that closes ends with its first point.
fn chains(segments: &[[DVec3; 2]]) -> Vec<Vec<DVec3>> {
    let (mut numbers, mut points, mut links) = (FxHashMap::default(), Vec::new(), Vec::new());
    for segment in segments {
        let [from, to] = segment.map(|point| {
            *numbers.entry((point + 0.0).to_array().map(f64::to_bits)).or_insert_with(|| {
                points.push(point);
                points.len() - 1
            })
        });
        links.extend([(from, to), (to, from)].into_iter().filter(|_| from != to));
    }
    links.sort_unstable();
    links.dedup();
    let from =
        |point: usize| links.partition_point(|link| link.0 < point)..links.partition_point(|link| link.0 <= point);

    let (mut is_used, mut chains) = (vec![false; links.len()], Vec::new());
    for first in (0..links.len()).filter(|&link| from(links[link].0).len() != 2).chain(0..links.len()) {
        let (mut chain, mut next) = (vec![points[links[first].0]], Some(first).filter(|&link| !is_used[link]));
        while let Some(link) = next {
            let (start, end) = links[link];
            is_used[link] = true;
            is_used[links.partition_point(|&other| other < (end, start))] = true;
            chain.push(points[end]);
            next = from(end).find(|&onward| from(end).len() == 2 && !is_used[onward]);
        }
        chains.extend((chain.len() > 1).then_some(chain));
    }
    chains
}

/// Without the points at which it runs straight on. One that closes starts with its longest side, which is in no arc unless all is.
fn corners_of(mut chain: Vec<DVec3>) -> Vec<DVec3> {
    let rounding = 4e-7 * chain.iter().map(|point| point.abs().max_element()).fold(0.0, f64::max);
    let straightened = |chain: &[DVec3]| {
        let mut corners = vec![chain[0]];
        for pair in chain[1..].windows(2) {
            let (own, onward) = (pair[0] - corners[corners.len() - 1], pair[1] - corners[corners.len() - 1]);
            let is_straight = own.reject_from(onward).length() <= rounding
                && (0.0..=onward.length_squared()).contains(&own.dot(onward));
            corners.extend((!is_straight).then_some(pair[0]));
        }
        corners.push(chain[chain.len() - 1]);
        corners
    };
    chain = straightened(&chain);
    if chain.len() > 3 && chain[0] == chain[chain.len() - 1] {
        // Where it was begun need be no corner, so it is begun again at one.
        chain.remove(0);
        chain.push(chain[0]);
        chain = straightened(&chain);
        let length = |side: &usize| chain[*side].distance(chain[side + 1]);
        let longest = (0..chain.len() - 1).max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or(0);
        chain.pop();
        chain.rotate_left(longest);
        chain.push(chain[0]);
    }
    chain
}

/// How many of the first points lie on an arc, and its circle.
fn longest_arc(points: &[DVec3]) -> Option<(usize, Circle)> {
    let turns =
        |count: usize| points[..count].windows(3).map(|it| (it[1] - it[0]).angle_between(it[2] - it[1]).to_degrees());
    let fit = |count: usize| {
        let is_smooth = count <= points.len() && turns(count).all(|turn| turn <= SHARPEST_TURN);
        is_smooth.then(|| Circle::through(&points[..count], ARC_TOLERANCE)).flatten()
    };
    let (mut count, mut circle) = (FEWEST_POINTS, fit(FEWEST_POINTS)?);
    let (mut step, mut is_growing) = (1, true);
    while step > 0 {
        match fit(count + step) {
            Some(longer) => (count, circle) = (count + step, longer),
            None => is_growing = false,
        }
        step = if is_growing { 2 * step } else { step / 2 };
    }
    (turns(count).sum::<f64>() >= LEAST_SWEEP).then_some((count, circle))
}
