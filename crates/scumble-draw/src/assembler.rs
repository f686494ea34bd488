//! Holds the submitted instances, and culls, sorts and merges them for a view.

use bytemuck::Pod;
use glam::{Mat4, Vec3};
use rustc_hash::FxHashMap;

use crate::{ClipDepth, Command, DrawList, Flags, Instance, Mesh, SortMode, SortPoint, Stats, View};

/// Collects instances and turns them into a sorted, batched [`DrawList`] for any number of views.
#[derive(Clone, Debug)]
pub struct Assembler<P: Pod = ()> {
    meshes: FxHashMap<u32, Mesh>,
    instances: Vec<Instance<P>>,
}

impl<P: Pod> Default for Assembler<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Pod> Assembler<P> {
    /// Makes an empty assembler.
    pub fn new() -> Self {
        Self { meshes: FxHashMap::default(), instances: Vec::new() }
    }

    /// Describes a mesh. One that is not described is never culled and sorts by its origin.
    pub fn set_mesh(&mut self, id: u32, mesh: Mesh) {
        self.meshes.insert(id, mesh);
    }

    /// Forgets the description of a mesh, and returns it.
    pub fn remove_mesh(&mut self, id: u32) -> Option<Mesh> {
        self.meshes.remove(&id)
    }

    /// Drops the instances, and keeps the meshes and the memory.
    pub fn clear(&mut self) {
        self.instances.clear();
    }

    /// The number of instances submitted.
    pub fn len(&self) -> usize {
        self.instances.len()
    }

    /// Whether no instance has been submitted.
    pub fn is_empty(&self) -> bool {
        self.instances.is_empty()
    }

    /// Adds an instance and returns its index.
    pub fn submit(&mut self, instance: Instance<P>) -> u32 {
        self.instances.push(instance);
        self.instances.len() as u32 - 1
    }

    /// Adds instances in order.
    pub fn submit_slice(&mut self, instances: &[Instance<P>]) {
        self.instances.extend_from_slice(instances);
    }

    /// Replaces the contents of `list` with the draws of `view`.
    pub fn assemble(&self, view: &View, list: &mut DrawList<P>) {
        let clip_from_world = view.clip_from_view * view.view_from_world;
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        let planes =
            [w + x, w - x, w + y, w - y, w - z, if view.clip_depth == ClipDepth::ZeroToOne { z } else { w + z }];
        let orthographic = view.clip_from_view.row(3).truncate() == Vec3::ZERO;
        let mut ranks = FxHashMap::default();
        let mut items = Vec::new();
        for (index, it) in self.instances.iter().enumerate() {
            let mode = view.sort_mode(it.pass);
            let by_depth = !matches!(mode, SortMode::Submission | SortMode::State);
            let below = by_depth && view.order_below_depth[it.pass as usize];
            let group = (it.render_layer, it.pass, if below { 0 } else { it.order });
            let rank = *ranks.entry((group, it.program, it.material, it.mesh)).or_insert(index);
            let world_from_local = Mat4::from(it.transform);
            let mesh = self.meshes.get(&it.mesh);
            let outside = |mesh: &Mesh| {
                planes.iter().map(|&plane| world_from_local.transpose() * plane).any(|plane| {
                    plane.dot(mesh.bounds.center.extend(1.0)) + plane.truncate().abs().dot(mesh.bounds.half_extent)
                        < 0.0
                })
            };
            let culled = view.culling && !it.flags.contains(Flags::NO_CULLING) && mesh.is_some_and(outside);
            if culled || it.layers & view.layers == 0 {
                continue;
            }
            let view_from_local = view.view_from_world * world_from_local;
            let center = view_from_local * mesh.map_or(Vec3::ZERO, |mesh| mesh.bounds.center).extend(1.0);
            let point = if view.sort_point == SortPoint::Origin { view_from_local.w_axis } else { center };
            let depth = it.sort_bias - point.z;
            let depth = if by_depth && depth.is_finite() { depth } else { 0.0 };
            let depth = if mode == SortMode::FrontToBack { depth } else { -depth };
            let lod = mesh.filter(|_| view.lod).map_or(0, |mesh| {
                let scale = (0..3).map(|axis| world_from_local.col(axis).length()).fold(0.0, f32::max);
                let distance = if orthographic { 1.0 } else { center.truncate().length() };
                let size = mesh.bounds.half_extent.length() * scale * view.clip_from_view.y_axis.y.abs() / distance;
                mesh.thresholds.iter().filter(|&&threshold| size < threshold).count() as u8
            });
            let batch = match mode {
                SortMode::Submission | SortMode::Depth => (0, 0),
                SortMode::StateThenDepth => (rank, 0),
                _ => (rank, lod),
            };
            items.push(((group, batch, depth, it.order), index as u32, lod));
        }
        items.sort_by(|a, b| a.0.partial_cmp(&b.0).expect("depths are finite"));

        list.commands.clear();
        list.indices.clear();
        list.transforms.clear();
        list.payloads.clear();
        let mut open = false;
        for &(_, index, lod) in &items {
            let it = &self.instances[index as usize];
            let Instance { pass, render_layer, program, material, mesh, .. } = *it;
            let first_instance = list.indices.len() as u32;
            let next = Command { pass, render_layer, program, material, mesh, lod, first_instance, instance_count: 1 };
            let merges = view.batching && !it.flags.contains(Flags::NO_BATCHING);
            match list.commands.last_mut() {
                Some(last) if open && merges && next == Command { first_instance, instance_count: 1, ..*last } => {
                    last.instance_count += 1;
                }
                _ => list.commands.push(next),
            }
            open = merges;
            list.indices.push(index);
            list.transforms.extend(view.gather_transforms.then_some(it.transform));
            list.payloads.extend(view.gather_payloads.then_some(it.payload));
        }
        let (submitted, drawn) = (self.len() as u32, items.len() as u32);
        let state_changes = list.commands.chunk_by(|a, b| (a.program, a.material) == (b.program, b.material)).count();
        let (draws, state_changes) = (list.commands.len() as u32, state_changes as u32);
        list.stats = Stats { submitted, culled: submitted - drawn, drawn, draws, state_changes };
    }
}
