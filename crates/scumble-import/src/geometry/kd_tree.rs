//! A k-d tree that finds the points in a triangle, among points that are shown and hidden as time goes on.
//!
//! It is a complete binary tree in an array: node 1 is the root, node n has the children 2n and 2n + 1, and each leaf is
//! one point. A node has the box around the points below it that are shown.

use std::cell::Cell;

use glam::DVec2;

/// Positive if `point` lies to the left of the line from `from` to `to`, and zero if on it.
pub(super) fn side(from: DVec2, to: DVec2, point: DVec2) -> f64 {
    (to - from).perp_dot(point - from)
}

#[derive(Clone, Copy, PartialEq)]
struct Bounds {
    min: DVec2,
    max: DVec2,
}

impl Bounds {
    const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    fn at(point: DVec2) -> Self {
        Self { min: point, max: point }
    }

    fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        points.into_iter().map(Self::at).fold(Self::EMPTY, Self::union)
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn overlaps(self, other: Self) -> bool {
        self.min.x <= other.max.x && other.min.x <= self.max.x && self.min.y <= other.max.y && other.min.y <= self.max.y
    }

    fn is_right_of(self, from: DVec2, to: DVec2) -> bool {
        let x = if to.y > from.y { self.min.x } else { self.max.x };
        let y = if to.x > from.x { self.max.y } else { self.min.y };
        side(from, to, DVec2::new(x, y)) < 0.0
    }
}

pub(super) struct KdTree<'a> {
    points: &'a [DVec2],
    /// The point in each leaf, and the node of each point.
    leaves: Vec<usize>,
    node_of: Vec<usize>,
    nodes: Vec<Bounds>,
    steps: Cell<usize>,
}

impl<'a> KdTree<'a> {
    /// All the points start hidden.
    pub fn new(points: &'a [DVec2]) -> Self {
        let first_leaf = points.len().next_power_of_two();
        let mut leaves: Vec<_> = (0..points.len()).collect();
        arrange(points, &mut leaves);
        let mut node_of = vec![0; points.len()];
        for (leaf, &point) in leaves.iter().enumerate() {
            node_of[point] = first_leaf + leaf;
        }
        Self { points, leaves, node_of, nodes: vec![Bounds::EMPTY; 2 * first_leaf], steps: Cell::new(0) }
    }

    pub fn show(&mut self, point: usize, shown: bool) {
        let mut node = self.node_of[point];
        let mut bounds = if shown { Bounds::at(self.points[point]) } else { Bounds::EMPTY };
        while node > 0 && self.nodes[node] != bounds {
            self.nodes[node] = bounds;
            bounds = bounds.union(self.nodes[node ^ 1]);
            node /= 2;
        }
    }

    /// Whether `test` holds for a point in a counter-clockwise triangle or on its border. Points at its first and last
    /// corner do not count.
    pub fn any_in(&self, triangle: [DVec2; 3], test: impl Fn(usize) -> bool) -> bool {
        let [a, b, c] = triangle;
        let around = Bounds::around(triangle);
        let meets = |bounds: Bounds| {
            bounds.overlaps(around)
                && !(bounds.is_right_of(a, b) || bounds.is_right_of(b, c) || bounds.is_right_of(c, a))
                && bounds != Bounds::at(a)
                && bounds != Bounds::at(c)
        };
        self.search(1, &meets, &test)
    }

    fn search(&self, node: usize, meets: &impl Fn(Bounds) -> bool, test: &impl Fn(usize) -> bool) -> bool {
        self.steps.set(self.steps.get() + 1);
        if !meets(self.nodes[node]) {
            return false;
        }
        match node.checked_sub(self.nodes.len() / 2) {
            Some(leaf) => test(self.leaves[leaf]),
            None => self.search(2 * node, meets, test) || self.search(2 * node + 1, meets, test),
        }
    }

    /// How many nodes all searches so far have looked at.
    pub fn steps(&self) -> usize {
        self.steps.get()
    }
}

/// Orders the leaves so that each node parts its points across their longer side.
fn arrange(points: &[DVec2], leaves: &mut [usize]) {
    // The order of so few makes no difference.
    if leaves.len() <= 4 {
        return;
    }
    let bounds = Bounds::around(leaves.iter().map(|&point| points[point]));
    let size = bounds.max - bounds.min;
    let axis = usize::from(size.y > size.x);
    let half = leaves.len().next_power_of_two() / 2;
    leaves.select_nth_unstable_by(half, |&p, &q| {
        let along = |axis: usize| points[p][axis].total_cmp(&points[q][axis]);
        along(axis).then_with(|| along(1 - axis))
    });
    let (low, high) = leaves.split_at_mut(half);
    arrange(points, low);
    arrange(points, high);
}
