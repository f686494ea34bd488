//! A hierarchy of ever coarser clusters, from which a view takes those that are just fine enough.
//!
//! Neighbouring clusters form a *group*, which is simplified to half its triangles and cut into new clusters (Cignoni and
//! others, 2005; Karis, 2021). A group's border is locked, so it meets its neighbours at whichever level those are, and no
//! crack opens. The next level's groups are cut elsewhere, so that no border stays locked for long. A group's error and sphere
//! hold those of the groups below it, so each cluster can decide alone whether it is drawn.

use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::Mesh;
use super::clusters::{CLUSTER, Cluster, Clusters};
use super::simplify::{self, Patch, Simplified};

/// The most clusters in a group.
const GROUP: usize = 40;
/// Where a level's clusters are cut in two, as a share of them, level by level.
const CUTS: [f32; 3] = [0.5, 0.39, 0.58];

/// In place of the group that a vertex is in.
const UNUSED: u32 = u32::MAX;
const SHARED: u32 = u32::MAX - 1;
/// In a group that could not be simplified, and so stays as it is at every later level.
const SETTLED: u32 = u32::MAX - 2;

/// How far some triangles may be from the full mesh, and where.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Deviation {
    /// The centre and the radius.
    pub sphere: Vec4,
    /// In the mesh's units.
    pub error: f32,
}

/// A cluster of a hierarchy. It is drawn where its own deviation is small enough, and that of its replacement is not.
#[derive(Debug, Clone, Copy)]
pub struct LodCluster {
    /// Of its triangles.
    pub bounds: Cluster,
    /// Its first triangle in [`Hierarchy::order`] if it is at full detail, and else in [`Hierarchy::triangles`].
    pub first: u32,
    /// Its triangles.
    pub count: u32,
    /// Of the group that it was made from.
    pub own: Deviation,
    /// Of the group that it is in. The error is infinite if nothing replaces it.
    pub coarser: Deviation,
}

/// The automatic levels of detail of one mesh.
#[derive(Debug, Default)]
pub struct Hierarchy {
    /// The numbers of the mesh's own triangles, cluster by cluster.
    pub order: Vec<u32>,
    /// Those of all coarser levels.
    pub triangles: Vec<[u32; 3]>,
    /// From full detail on.
    pub levels: Vec<Vec<LodCluster>>,
    /// Around the spheres of all clusters.
    pub sphere: Vec4,
}

impl Hierarchy {
    pub(super) fn new(mesh: &Mesh) -> Self {
        let _span = tracing::debug_span!("build_hierarchy").entered();
        let (Clusters { order, all, .. }, welded) =
            rayon::join(|| Clusters::sorted(&mesh.positions, &mesh.indices), || welded(&mesh.positions));
        let finest = (0..).step_by(CLUSTER).zip(all).map(|(first, bounds)| {
            let own = Deviation { sphere: bounds.center.extend(bounds.half_extent.length()), error: 0.0 };
            LodCluster::new(bounds, first, CLUSTER.min(order.len() - first), own)
        });
        let mut level: Vec<LodCluster> = finest.collect();
        let mut hierarchy = Self { order, ..Self::default() };
        let owners = Vec::from_iter(welded.iter().map(|_| AtomicU32::new(UNUSED)));
        while !level.is_empty() {
            let coarser = hierarchy.coarsen(mesh, &mut level, &welded, &owners);
            hierarchy.levels.push(std::mem::replace(&mut level, coarser));
        }
        let tops = hierarchy.levels.iter().flatten().filter(|cluster| cluster.coarser.error.is_infinite());
        hierarchy.sphere = sphere_around(tops.map(|cluster| cluster.own.sphere));
        hierarchy
    }

    /// Of some clusters of the level that is being made.
    fn patch(&self, mesh: &Mesh, group: &[LodCluster]) -> Patch {
        let own: &[[u32; 3]] = mesh.indices.as_chunks().0;
        let places = group.iter().flat_map(|cluster| cluster.first as usize..(cluster.first + cluster.count) as usize);
        let corners = |i: usize| if self.levels.is_empty() { own[self.order[i] as usize] } else { self.triangles[i] };
        Patch::new(mesh, CLUSTER * group.len(), places.map(corners))
    }

    /// Groups a level's clusters, and returns those that replace them.
    fn coarsen(
        &mut self,
        mesh: &Mesh,
        level: &mut [LodCluster],
        welded: &[u32],
        owners: &[AtomicU32],
    ) -> Vec<LodCluster> {
        let mut groups = cut(level, GROUP, CUTS[self.levels.len() % CUTS.len()], 1, &|cluster| cluster.bounds.center);
        let owner = |vertex: u32| &owners[welded[vertex as usize] as usize];
        let set_owners = |patch: &Patch, new: &(dyn Fn(u32) -> u32 + Sync)| {
            for &vertex in &patch.vertices {
                let change = |old| Some(new(old)).filter(|&new| new != old && old != SETTLED);
                _ = owner(vertex).fetch_update(Ordering::Relaxed, Ordering::Relaxed, change);
            }
        };
        let claim = |(number, group): (usize, &&mut [LodCluster])| {
            let patch = self.patch(mesh, group);
            set_owners(&patch, &|old| if old == UNUSED || old == number as u32 { number as u32 } else { SHARED });
            patch
        };
        let patches: Vec<Patch> = groups.par_iter().enumerate().map(claim).collect();
        let is_locked = |vertex| matches!(owner(vertex).load(Ordering::Relaxed), SHARED | SETTLED);
        let halved: Vec<_> = patches.par_iter().map(|patch| simplify::halve(mesh, patch, is_locked)).collect();
        patches.into_par_iter().zip(&halved).for_each(|(patch, halved)| {
            set_owners(&patch, &|_| if halved.is_some() { UNUSED } else { SETTLED });
        });

        let replace = |(group, halved): (&mut &mut [LodCluster], Option<Simplified>)| {
            let Simplified { triangles, error } = halved?;
            let below = group.iter().map(|cluster| cluster.own.error).fold(0.0, f32::max);
            let own = Deviation { sphere: sphere_around(group.iter().map(|it| it.own.sphere)), error: below + error };
            group.iter_mut().for_each(|cluster| cluster.coarser = own);
            let middle = |corners: [u32; 3]| corners.iter().map(|&i| mesh.positions[i as usize]).sum::<Vec3>();
            let mut placed = Vec::from_iter(triangles.into_iter().map(|corners| (middle(corners), corners)));
            let cluster = |part: &mut [(Vec3, [u32; 3])]| {
                LodCluster::new(Cluster::around(&mesh.positions, part.iter().map(|it| it.1)), 0, part.len(), own)
            };
            let clusters = Vec::from_iter(cut(&mut placed, CLUSTER, 0.5, CLUSTER, &|it| it.0).into_iter().map(cluster));
            Some((Vec::from_iter(placed.iter().map(|it| it.1)), clusters))
        };
        let mut coarser = Vec::new();
        for (triangles, clusters) in groups.par_iter_mut().zip(halved).filter_map(replace).collect::<Vec<_>>() {
            let mut end = self.triangles.len() as u32;
            self.triangles.extend(triangles);
            for cluster in clusters {
                coarser.push(LodCluster { first: end, ..cluster });
                end += cluster.count;
            }
        }
        coarser
    }
}

impl LodCluster {
    fn new(bounds: Cluster, first: usize, count: usize, own: Deviation) -> Self {
        Self {
            bounds,
            first: first as u32,
            count: count as u32,
            own,
            coarser: Deviation { error: f32::INFINITY, ..own },
        }
    }
}

/// Sorts things into runs of at most `most` that lie close together, by cutting them across their longest side again and again.
/// The first part of each cut has about a `share` of them, and a multiple of `unit`.
fn cut<'a, T: Send>(
    things: &'a mut [T],
    most: usize,
    share: f32,
    unit: usize,
    point: &(impl Fn(&T) -> Vec3 + Sync),
) -> Vec<&'a mut [T]> {
    if things.len() <= most {
        return Vec::from_iter((!things.is_empty()).then_some(things));
    }
    let (min, max) = things.iter().map(point).fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
    let (axis, units) = ((max - min).max_position(), things.len().div_ceil(unit));
    let middle = ((units as f32 * share) as usize).clamp(1, units - 1) * unit;
    things.select_nth_unstable_by(middle, |a, b| point(a)[axis].total_cmp(&point(b)[axis]));
    let (first, second) = things.split_at_mut(middle);
    let half = |part| cut(part, most, share, unit, point);
    let (mut runs, more) =
        if middle > 1 << 12 { rayon::join(|| half(first), || half(second)) } else { (half(first), half(second)) };
    runs.extend(more);
    runs
}

/// It has room to spare for rounding.
fn sphere_around(spheres: impl Iterator<Item = Vec4> + Clone) -> Vec4 {
    let grow = |(min, max): (Vec3, Vec3), it: Vec4| (min.min(it.truncate() - it.w), max.max(it.truncate() + it.w));
    let (min, max) = spheres.clone().fold((Vec3::MAX, Vec3::MIN), grow);
    let center = min / 2.0 + max / 2.0;
    let radius = spheres.map(|it| it.truncate().distance(center) + it.w).fold(0.0, f32::max);
    center.extend(radius * 1.001 + 1e-6 * center.length())
}

/// For each vertex, the first of those at its position. A seam in normals or texture coordinates is no border.
fn welded(positions: &[Vec3]) -> Vec<u32> {
    // Adding zero turns -0 into 0.
    let key = |(vertex, position): (usize, &Vec3)| ((*position + 0.0).to_array().map(f32::to_bits), vertex as u32);
    let mut sorted: Vec<([u32; 3], u32)> = positions.par_iter().enumerate().map(key).collect();
    sorted.par_sort_unstable();
    let mut firsts = Vec::from_iter(0..positions.len() as u32);
    for alike in sorted.chunk_by(|a, b| a.0 == b.0) {
        alike[1..].iter().for_each(|&(_, vertex)| firsts[vertex as usize] = alike[0].1);
    }
    firsts
}
