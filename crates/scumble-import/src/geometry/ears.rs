//! Ear clipping: cuts a counter-clockwise outline into triangles, one corner at a time.
//!
//! An ear is a convex corner whose triangle no other part of the outline enters. Only concave corners can be the first
//! to enter one, so they are kept in a [`KdTree`]. Clipping an ear changes only its two neighbours, which go to the
//! back of a queue. That makes about three searches for each corner, and keeps the triangles small.
//!
//! The `earcut` crate would lose corners where an outline touches or crosses itself, and takes quadratic time on a star.

use std::collections::VecDeque;

use glam::DVec2;

use super::kd_tree::{KdTree, side};
use crate::error::{ErrorKind, Fault, Result};

/// How many of the tree's boxes may be searched for each corner, on average. Ordinary outlines need a few dozen.
const MAX_STEPS: usize = 1024;

/// Where an outline touches itself, clipping may free an ear that is no neighbour, so what is left is tried again.
const PASSES: [Doubled; 4] = [Doubled::Bridge, Doubled::Bridge, Doubled::Slit, Doubled::Slit];

/// What to take a corner for that the outline passes there and back. Nothing near it tells.
#[derive(Clone, Copy, PartialEq)]
enum Doubled {
    /// Between two islands, with nothing on either side. It is the safer guess, as it only puts off an ear.
    Bridge,
    /// On the way to a hole, with the polygon on both sides.
    Slit,
}

/// Adds three corners of `outline` for each of its n − 2 triangles.
pub(super) fn clip(outline: &[DVec2], triangles: &mut Vec<usize>) -> Result<()> {
    let count = outline.len();
    let mut ring = Ring::new(outline);
    for doubled in PASSES {
        for corner in ring.corners() {
            ring.review(corner);
        }
        while let Some(corner) = ring.next_in_queue() {
            if ring.is_spike(corner) || ring.is_ear(corner, doubled) {
                triangles.extend(ring.remove(corner));
            }
            if ring.concave.steps() > count.saturating_mul(MAX_STEPS) {
                let cause = format!("a polygon of {count} corners is too tangled to cut into triangles; split it up");
                return Err(Fault::new(ErrorKind::Limit, cause));
            }
        }
        if ring.count == 3 {
            break;
        }
    }
    // More than a triangle is left only where the outline crosses itself, and there no answer is right.
    let rest = ring.corners();
    triangles.extend(rest[1..].windows(2).flat_map(|pair| [rest[0], pair[0], pair[1]]));
    Ok(())
}

#[derive(Clone, Copy)]
struct Link {
    before: usize,
    after: usize,
    /// Tells the corner's latest place in the queue from earlier ones.
    ticket: usize,
}

/// The corners that have not been clipped.
struct Ring<'a> {
    points: &'a [DVec2],
    links: Vec<Link>,
    count: usize,
    /// Any corner that is left.
    start: usize,
    /// Shows the corners that are not convex.
    concave: KdTree<'a>,
    /// The corners to try, each with its ticket.
    queue: VecDeque<(usize, usize)>,
}

impl<'a> Ring<'a> {
    fn new(points: &'a [DVec2]) -> Self {
        let count = points.len();
        let link = |n| Link { before: (n + count - 1) % count, after: (n + 1) % count, ticket: 0 };
        let links = (0..count).map(link).collect();
        Self { points, links, count, start: 0, concave: KdTree::new(points), queue: VecDeque::new() }
    }

    fn corners(&self) -> Vec<usize> {
        std::iter::successors(Some(self.start), |&corner| Some(self.links[corner].after)).take(self.count).collect()
    }

    /// A corner between its neighbours.
    fn triangle(&self, corner: usize) -> [DVec2; 3] {
        let Link { before, after, .. } = self.links[corner];
        [self.points[before], self.points[corner], self.points[after]]
    }

    /// Takes note of a corner's shape, and queues it.
    fn review(&mut self, corner: usize) {
        let [a, b, c] = self.triangle(corner);
        self.concave.show(corner, side(a, b, c) <= 0.0);
        self.links[corner].ticket += 1;
        let entry = (corner, self.links[corner].ticket);
        // A spike hides the true shape of the corners beside it, so it goes first.
        if self.is_spike(corner) { self.queue.push_front(entry) } else { self.queue.push_back(entry) }
    }

    fn next_in_queue(&mut self) -> Option<usize> {
        while self.count > 3 {
            let (corner, ticket) = self.queue.pop_front()?;
            if ticket == self.links[corner].ticket {
                return Some(corner);
            }
        }
        None
    }

    /// Whether the outline stands still or turns straight back, so that the corner's triangle covers nothing.
    fn is_spike(&self, corner: usize) -> bool {
        let [a, b, c] = self.triangle(corner);
        side(a, b, c) == 0.0 && (b - a).dot(c - b) <= 0.0
    }

    fn is_ear(&self, corner: usize, doubled: Doubled) -> bool {
        let ear @ [a, b, c] = self.triangle(corner);
        let spoils = |other| {
            let other = self.triangle(other);
            enters(other, ear) || (doubled == Doubled::Bridge && retraces(other, ear))
        };
        side(a, b, c) > 0.0 && !self.concave.any_in(ear, spoils)
    }

    /// Returns the corner's triangle.
    fn remove(&mut self, corner: usize) -> [usize; 3] {
        let Link { before, after, .. } = self.links[corner];
        self.links[before].after = after;
        self.links[after].before = before;
        self.count -= 1;
        self.start = after;
        self.concave.show(corner, false);
        self.review(before);
        self.review(after);
        [before, corner, after]
    }
}

/// Whether the outline spoils an ear at a point that lies in it or on its border.
fn enters([before, point, after]: [DVec2; 3], [a, b, c]: [DVec2; 3]) -> bool {
    let touches = |from, to| side(from, to, point) == 0.0;
    // It may touch the ear's two edges from outside, as it does along the bridge to a hole.
    let leads_in = |end| [(a, b), (b, c)].into_iter().all(|(from, to)| !touches(from, to) || side(from, to, end) > 0.0);
    leads_in(before) || leads_in(after)
}

/// Whether the outline runs back along both edges of an ear.
fn retraces([before, point, after]: [DVec2; 3], [a, b, c]: [DVec2; 3]) -> bool {
    let heads_for = |end: DVec2, target: DVec2| side(b, target, end) == 0.0 && (end - b).dot(target - b) > 0.0;
    point == b && heads_for(before, c) && heads_for(after, a)
}
