//! Finds how far a list of points reaches in a direction: its support function.
//!
//! The first few questions are answered by reading every point. A list that is asked more often, because it has many
//! instances or is measured in every frame, gets a k-d tree, and boxes that cannot beat the best point so far are skipped.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec3};
use rayon::prelude::*;

/// Building a tree costs about as much as reading the points this many times.
const SCANS: u32 = 64;
/// The most points in a box that is not split.
const LEAF: usize = 32;
/// The most points that one core reads alone.
const SHARE: usize = 1 << 18;

/// What is kept beside one list of points to search it. Clones share it, and it never makes two owners differ.
#[derive(Debug, Clone, Default)]
pub(crate) struct Farthest(Arc<Searches>);

#[derive(Debug, Default)]
struct Searches {
    count: AtomicU32,
    tree: OnceLock<Tree>,
}

impl PartialEq for Farthest {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Farthest {
    /// The greatest dot product of a finite point with `direction`, or `floor` if that is more. `points` must be the same
    /// in every call.
    pub(crate) fn along(&self, points: &[Vec3], direction: DVec3, floor: f64) -> f64 {
        let Searches { count, tree } = &*self.0;
        if points.len() <= LEAF || (tree.get().is_none() && count.fetch_add(1, Ordering::Relaxed) < SCANS) {
            return scan(points, direction, floor);
        }
        tree.get_or_init(|| Tree::new(points)).search(direction, floor)
    }
}

fn scan(points: &[Vec3], direction: DVec3, floor: f64) -> f64 {
    if points.len() > SHARE {
        return points.par_chunks(SHARE).map(|share| scan(share, direction, floor)).reduce(|| floor, f64::max);
    }
    let distances = points.iter().map(|point| point.as_dvec3().dot(direction));
    distances.filter(|distance| distance.is_finite()).fold(floor, f64::max)
}

#[derive(Debug)]
struct Tree {
    points: Vec<Vec3>,
    /// The lowest and highest corner of each box. The halves of box `n` are `2n + 1` and `2n + 2`.
    boxes: Vec<[Vec3; 2]>,
}

impl Tree {
    fn new(points: &[Vec3]) -> Self {
        let mut points: Vec<Vec3> = points.iter().copied().filter(|point| point.is_finite()).collect();
        let mut boxes = vec![[Vec3::ZERO; 2]; 2 * points.len().div_ceil(LEAF).next_power_of_two()];
        let mut pending = vec![(0, &mut points[..])];
        while let Some((number, points)) = pending.pop() {
            let min = points.iter().copied().fold(Vec3::INFINITY, Vec3::min);
            let max = points.iter().copied().fold(Vec3::NEG_INFINITY, Vec3::max);
            boxes[number] = [min, max];
            if points.len() > LEAF {
                let (axis, middle) = ((max - min).max_position(), points.len() / 2);
                points.select_nth_unstable_by(middle, |a, b| a[axis].total_cmp(&b[axis]));
                let (low, high) = points.split_at_mut(middle);
                pending.extend([(2 * number + 1, low), (2 * number + 2, high)]);
            }
        }
        Self { points, boxes }
    }

    fn search(&self, direction: DVec3, mut best: f64) -> f64 {
        let rises = direction.cmpgt(DVec3::ZERO);
        let limit = |number: usize| {
            let [min, max] = self.boxes[number];
            Vec3::select(rises, max, min).as_dvec3().dot(direction)
        };
        let mut pending = vec![(0, &self.points[..])];
        while let Some((number, points)) = pending.pop() {
            if limit(number) <= best {
                continue;
            }
            if points.len() <= LEAF {
                best = scan(points, direction, best);
                continue;
            }
            let (low, high) = points.split_at(points.len() / 2);
            let mut halves = [(2 * number + 1, low), (2 * number + 2, high)];
            // The more promising half is searched first, so that it can rule out the other.
            if limit(halves[0].0) > limit(halves[1].0) {
                halves.reverse();
            }
            pending.extend(halves);
        }
        best
    }
}
