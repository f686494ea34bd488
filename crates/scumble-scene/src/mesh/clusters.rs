//! Clusters: runs of a mesh's triangles that lie close together, and are culled as one.
//!
//! Most meshes have their triangles in a good order already, and then a cluster is just the next few of them. Others get an
//! order of their own, along a Morton curve. Either way the indices stay as they are, and the work is parallel and linear.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{UVec3, Vec3};
use rayon::prelude::*;

/// The most triangles in a cluster.
pub const CLUSTER: usize = 64;
/// The clusters that are worth a thread.
const SHARE: usize = 256;
/// A mesh with no more clusters than this gains nothing from a better order.
const FEW: usize = 16;
/// A cluster is loose if the square of its diagonal is this many times those of its triangles together. A straight strip has
/// about a third of that.
const LOOSE: f32 = 16.0;

/// The bounds of some triangles. Those with a corner that is not finite do not count.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cluster {
    /// Of their box.
    pub center: Vec3,
    /// Half of its size.
    pub half_extent: Vec3,
    /// The mean of their normals, as a unit vector or zero.
    pub axis: Vec3,
    /// The cosine of the widest angle between that and any of the normals.
    pub spread: f32,
    /// The least and the greatest index of their vertices.
    reach: [u32; 2],
    is_loose: bool,
}

impl Cluster {
    /// Of at most [`CLUSTER`] triangles.
    pub(super) fn around(positions: &[Vec3], triangles: impl Iterator<Item = [u32; 3]>) -> Self {
        let (mut min, mut max, mut reach) = (Vec3::MAX, Vec3::MIN, [u32::MAX, 0]);
        let (mut normals, mut count, mut sizes) = ([Vec3::ZERO; CLUSTER], 0, 0.0);
        for corners in triangles {
            reach = corners.iter().fold(reach, |[least, most], &index| [least.min(index), most.max(index)]);
            let [a, b, c] = corners.map(|index| positions[index as usize]);
            if a.is_finite() && b.is_finite() && c.is_finite() {
                (min, max) = (min.min(a.min(b).min(c)), max.max(a.max(b).max(c)));
                sizes += a.distance_squared(b) + a.distance_squared(c);
                normals[count] = (b - a).cross(c - a).normalize_or_zero();
                count += 1;
            }
        }
        let (min, max) = if count == 0 { (Vec3::ZERO, Vec3::ZERO) } else { (min / 2.0, max / 2.0) };
        let axis = normals[..count].iter().sum::<Vec3>().normalize_or_zero();
        // A triangle with no normal may face anywhere, and so opens the cone.
        let spread = normals[..count].iter().map(|normal| normal.dot(axis)).fold(1.0, f32::min);
        let is_loose = 4.0 * min.distance_squared(max) > LOOSE * sizes;
        Self { center: min + max, half_extent: max - min, axis, spread, reach, is_loose }
    }
}

/// The clusters of one list of triangles.
#[derive(Debug, Clone, Default)]
pub struct Clusters {
    /// The numbers of the triangles, cluster by cluster; empty if that is the order that they are in.
    pub order: Vec<u32>,
    /// Each but the last has [`CLUSTER`] triangles.
    pub all: Vec<Cluster>,
    /// The vertices that each share of them reaches.
    reaches: Vec<[u32; 2]>,
}

impl Clusters {
    /// In the triangles' own order, if that is good enough.
    pub fn new(positions: &[Vec3], indices: &[u32]) -> Self {
        let as_given = Self::in_order(positions, indices, Vec::new());
        if as_given.all.len() <= FEW || 8 * as_given.loose() <= as_given.all.len() {
            return as_given;
        }
        let sorted = Self::sorted(positions, indices);
        if 2 * sorted.loose() < as_given.loose() { sorted } else { as_given }
    }

    /// Along a Morton curve.
    pub(super) fn sorted(positions: &[Vec3], indices: &[u32]) -> Self {
        Self::in_order(positions, indices, morton_order(positions, indices.as_chunks().0))
    }

    fn in_order(positions: &[Vec3], indices: &[u32], order: Vec<u32>) -> Self {
        let mut clusters = Self { order, ..Self::default() };
        let numbers = (0..(indices.len() / 3).div_ceil(CLUSTER)).into_par_iter().with_min_len(SHARE);
        clusters.all = numbers.map(|number| Cluster::around(positions, clusters.triangles(indices, number))).collect();
        let join = |all: [u32; 2], it: &Cluster| [all[0].min(it.reach[0]), all[1].max(it.reach[1])];
        clusters.reaches = clusters.all.chunks(SHARE).map(|share| share.iter().fold([u32::MAX, 0], join)).collect();
        clusters
    }

    fn loose(&self) -> usize {
        self.all.iter().filter(|cluster| cluster.is_loose).count()
    }

    pub(super) fn triangles(&self, indices: &[u32], number: usize) -> impl Iterator<Item = [u32; 3]> {
        let triangles = indices.as_chunks().0;
        let places = CLUSTER * number..triangles.len().min(CLUSTER * (number + 1));
        places.map(|place| triangles[self.order.get(place).map_or(place, |&triangle| triangle as usize)])
    }

    /// Bounds again those that may have any of some vertices, and returns their numbers, ascending.
    pub fn follow(&mut self, positions: &[Vec3], indices: &[u32], vertices: &Range<u32>) -> Vec<u32> {
        let is_near = |[least, most]: [u32; 2]| least < vertices.end && vertices.start <= most;
        let shares = (0..self.reaches.len()).filter(|&share| is_near(self.reaches[share]));
        let numbers = shares.flat_map(|share| SHARE * share..self.all.len().min(SHARE * (share + 1)));
        let stale = Vec::from_iter(numbers.filter(|&number| is_near(self.all[number].reach)));
        let around = |&number: &usize| Cluster::around(positions, self.triangles(indices, number));
        let fresh: Vec<Cluster> = stale.par_iter().with_min_len(SHARE).map(around).collect();
        stale.iter().zip(fresh).for_each(|(&number, cluster)| self.all[number] = cluster);
        stale.into_iter().map(|number| number as u32).collect()
    }
}

fn morton_order(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<u32> {
    let corners = || triangles.par_iter().with_min_len(SHARE * CLUSTER);
    let middle = |corners: &[u32; 3]| corners.iter().map(|&index| positions[index as usize] / 3.0).sum::<Vec3>();
    let finite = corners().map(middle).filter(|point| point.is_finite()).map(|point| (point, point));
    let (min, max) = finite.reduce(|| (Vec3::MAX, Vec3::MIN), |a, b| (a.0.min(b.0), a.1.max(b.1)));
    let scale = 1023.0 / (max - min).max_element();
    let spread = |bits: UVec3| {
        let steps = [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)];
        steps.into_iter().fold(bits, |bits, (shift, mask)| (bits | bits << shift as u32) & mask)
    };
    let keyed = corners().enumerate().map(|(number, corners)| {
        let cell = spread(((middle(corners) - min) * scale).as_uvec3().min(UVec3::splat(1023)));
        AtomicU64::new(u64::from(cell.x | cell.y << 1 | cell.z << 2) << 32 | number as u64)
    });
    let sorted = [32, 42, 52].into_iter().fold(keyed.collect(), |keyed: Vec<_>, shift| sorted_by_digit(&keyed, shift));
    sorted.into_par_iter().map(|keyed| keyed.into_inner() as u32).collect()
}

/// One pass of a radix sort, by ten bits. The values are atomic only so that threads can write between one another.
fn sorted_by_digit(values: &[AtomicU64], shift: u32) -> Vec<AtomicU64> {
    const DIGITS: usize = 1024;
    let digit = |value: &AtomicU64| (value.load(Ordering::Relaxed) >> shift) as usize % DIGITS;
    let shares = || values.par_chunks(1 << 18);
    let count = |share: &[AtomicU64]| {
        let mut counts = vec![0; DIGITS];
        share.iter().for_each(|value| counts[digit(value)] += 1);
        counts
    };
    let (mut starts, mut end): (Vec<Vec<usize>>, usize) = (shares().map(count).collect(), 0);
    for digit in 0..DIGITS {
        for of_share in &mut starts {
            end += std::mem::replace(&mut of_share[digit], end);
        }
    }
    let sorted = Vec::from_iter(std::iter::repeat_with(AtomicU64::default).take(values.len()));
    shares().zip(starts).for_each(|(share, mut next)| {
        for value in share {
            sorted[next[digit(value)]].store(value.load(Ordering::Relaxed), Ordering::Relaxed);
            next[digit(value)] += 1;
        }
    });
    sorted
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A flat grid of 64 × 64 unit squares, whose triangles come `stride` apart.
    fn grid(stride: usize) -> (Vec<Vec3>, Vec<u32>) {
        let positions = (0..65 * 65).map(|i| Vec3::new((i % 65) as f32, (i / 65) as f32, 0.0)).collect();
        let triangle = |i: u32| [[0, 1, 66], [0, 66, 65]][i as usize % 2].map(|step| i / 128 * 65 + i / 2 % 64 + step);
        (positions, (0..8192).flat_map(|i| triangle((i * stride % 8192) as u32)).collect())
    }

    #[test]
    fn a_good_order_is_kept_and_a_scattered_one_is_sorted() {
        let (positions, indices) = grid(1);
        let Clusters { order, all, .. } = Clusters::new(&positions, &indices);
        assert_eq!((order.len(), all.len()), (0, 128));
        let Cluster { center, half_extent, axis, spread, .. } = all[3];
        assert_eq!((center, half_extent), (Vec3::new(48.0, 1.5, 0.0), Vec3::new(16.0, 0.5, 0.0)));
        assert_eq!((axis, spread), (Vec3::Z, 1.0));

        let (positions, indices) = grid(2741);
        let Clusters { mut order, all, .. } = Clusters::new(&positions, &indices);
        let area: f32 = all.iter().map(|cluster| 4.0 * cluster.half_extent.x * cluster.half_extent.y).sum();
        assert!(area < 2.0 * 64.0 * 64.0, "{area}");
        order.sort_unstable();
        assert!(order.into_iter().eq(0..8192));
    }
}
