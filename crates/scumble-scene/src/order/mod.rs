//! Derives a view's order from the render list, by feeding it to the assembler.
//!
//! There are two ways. An order with no depth key is *fixed*: it holds for every camera, so the GPU culls it. The render list
//! keeps the default one up to date itself, and others are made here for each change of structure. Any order can be *sorted*
//! for one camera, with positions relative to the eye so that depths keep their precision far from the origin.

mod draws;
mod plan;
mod shown;

use std::ops::Range;

pub use draws::{BatchBreak, DrawCall};
pub use plan::DrawPlan;
pub use shown::{Showing, Shown};

use glam::{DAffine3, DMat3, DVec3, Mat4, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use scumble_draw::{self as draw, Assembler, DrawList, Flags, Pass, SortMode, SortPoint};

use crate::camera::Frame;
use crate::list::{Geometry, Item, Phase, RenderList};
use crate::scene::{Posed, Scene};
use crate::view::{BlendedSort, OpaqueSort, Transparency, View};

/// Marks the assembler's id for a deformed mesh. It is described as a unit box, and its bounds go in its transform.
const DEFORMED: u32 = 1 << 31;
/// The assembler's id for all that is no mesh. It is a unit box too, and no mesh has the index that remains.
const NO_MESH: u32 = u32::MAX;
/// Meshes with more triangles than this keep a draw of their own, which then costs less than merging would.
const MERGE_UP_TO: usize = 4096;

/// How the items of different meshes come to share a draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Merging {
    /// Neighbours are cut into equal pieces, if they are rigid and small. They keep their order.
    Pieces,
    /// They are drawn as clusters, in no order. That takes any opaque mesh.
    Clusters,
}

/// Neighbouring items with one draw state, mesh and level of detail.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Batch {
    /// Its part of [`Ordered::indices`]. In a fixed order, the levels of one mesh repeat the same part.
    pub range: Range<u32>,
    /// An index into the render list's states.
    pub state: u32,
    /// The index of the mesh, if the state's geometry is one.
    pub mesh: u32,
    /// The level of detail.
    pub lod: u8,
    /// The render layer.
    pub render_layer: i16,
    /// The explicit order, in a view whose batches never span two; otherwise 0.
    pub order: i32,
    /// Whether it goes into the same draw as the batch before it, although the mesh differs.
    pub merged: bool,
}

/// One phase of a render list in drawing order.
#[derive(Debug, Clone, Copy)]
pub struct Ordered<'a> {
    /// Positions in the phase's items.
    pub indices: &'a [u32],
    /// In drawing order.
    pub batches: &'a [Batch],
}

/// Makes orders, and keeps its memory from one to the next.
#[derive(Default)]
pub struct Orderer {
    assembler: Assembler,
    instances: Vec<draw::Instance>,
    list: DrawList,
    batches: Vec<Batch>,
    /// For each mesh, whether the assembler has been told of it for the order in hand. All are false between orders.
    described: Vec<bool>,
}

impl View {
    /// Whether the order of this phase is the same for every camera.
    pub(crate) fn has_fixed_order(&self, phase: Phase) -> bool {
        matches!(self.sort_mode(phase), SortMode::Submission | SortMode::State)
    }

    fn sort_mode(&self, phase: Phase) -> SortMode {
        match (phase, self.opaque_sort, self.blended_sort) {
            (Phase::Opaque, OpaqueSort::Submission, _) | (Phase::Blended, _, BlendedSort::Submission) => {
                SortMode::Submission
            }
            (Phase::Opaque, OpaqueSort::State, _) => SortMode::State,
            (Phase::Opaque, OpaqueSort::FrontToBack, _) => SortMode::FrontToBack,
            (Phase::Opaque, OpaqueSort::BackToFront, _) => SortMode::BackToFront,
            (Phase::Blended, _, BlendedSort::Depth) => SortMode::Depth,
            (Phase::Blended, _, BlendedSort::StateThenDepth) => SortMode::StateThenDepth,
        }
    }

    fn for_assembler(&self, phase: Phase, view_from_world: Mat4, clip_from_view: Mat4) -> draw::View {
        draw::View::new(view_from_world, clip_from_view)
            .sort(phase.pass(), self.sort_mode(phase))
            .order_below_depth(Pass::Transparent, self.order_below_depth)
            .sort_point(self.sort_point)
            .layers(self.layers)
    }
}

impl Phase {
    fn merging(self) -> Merging {
        if self == Self::Opaque { Merging::Clusters } else { Merging::Pieces }
    }

    fn pass(self) -> Pass {
        match self {
            Self::Opaque => Pass::Opaque,
            Self::Blended => Pass::Transparent,
        }
    }
}

impl Orderer {
    /// The order of some items, as opaque ones, if [`View::has_fixed_order`] holds for those. Nothing is culled.
    ///
    /// A mesh with levels of detail gives a batch for each, of which every item belongs in the one that fits its size.
    pub fn fixed(&mut self, scene: &Scene, view: &View, items: &[Item]) -> Ordered<'_> {
        let _span = tracing::debug_span!("fix_order").entered();
        let (list, phase) = (scene.render_list(), Phase::Opaque);
        self.assembler.clear();
        for item in items {
            // Flags are applied below, so that they cannot change which items a level of detail spans.
            self.assembler.submit(instance(list, item, phase).flags(Flags::empty()));
        }
        let settings = view.for_assembler(phase, Mat4::IDENTITY, Mat4::IDENTITY).culling(false).lod(false);
        self.assembler.assemble(&settings, &mut self.list);

        let traits_at = |position: u32| list.traits(&items[self.list.indices()[position as usize] as usize]);
        let alone = |position: u32| list.has_unbatched() && traits_at(position).flags.contains(Flags::NO_BATCHING);
        let by_submission = view.sort_mode(phase) == SortMode::Submission;
        self.batches.clear();
        for command in self.list.commands() {
            let mesh = scene.meshes.at(command.mesh & !DEFORMED).filter(|_| view.lod);
            let coarser = mesh.map_or(0, |mesh| mesh.value.mesh.lods.len() as u8);
            // Levels regroup the items that they span, which must not undo a key that ranks above them.
            let outranks = |i: u32| coarser > 0 && (by_submission || traits_at(i - 1).order != traits_at(i).order);
            for span in split(command.instances(), outranks) {
                for lod in 0..=coarser {
                    let draws = split(span.clone(), |i| !view.batching || alone(i - 1) || alone(i));
                    self.batches.extend(draws.map(|range| Batch { range, lod, ..batch(command) }));
                }
            }
        }
        self.merge(scene, view, phase, items, Merging::Clusters);
        Ordered { indices: self.list.indices(), batches: &self.batches }
    }

    /// The order of the [items](Shown::items) of a phase for one camera, with culling and levels of detail applied.
    pub fn sorted(
        &mut self,
        posed: &Posed<'_>,
        (view, frame, shown): (&View, &Frame, &Shown),
        (phase, merging): (Phase, Merging),
        items: &[Item],
    ) -> Ordered<'_> {
        let _span = tracing::debug_span!("sort_view").entered();
        let list = posed.scene.render_list();
        self.describe_meshes(posed.scene, list, items);
        // Weighted transparency blends each explicit order on its own. As the program, the order ends batches.
        let apart = phase == Phase::Blended
            && view.transparency_in_effect() == Transparency::Weighted
            && !view.order_below_depth;
        let placed = |item: &Item| {
            let mut instance = instance(list, item, phase);
            if shown.leaves_out(list, item) {
                instance.layers = 0;
            }
            let program = if apart { instance.order.cast_unsigned() } else { 0 };
            place(instance.program(program), item, posed, view, frame)
        };
        if items.len() < 4096 {
            self.instances.clear();
            self.instances.extend(items.iter().map(placed));
        } else {
            items.par_iter().with_min_len(1024).map(placed).collect_into_vec(&mut self.instances);
        }
        self.assembler.clear();
        self.assembler.submit_slice(&self.instances);
        let settings = view.for_assembler(phase, frame.view_from_world, frame.clip_from_view);
        self.assembler.assemble(&settings.culling(view.culling).batching(view.batching).lod(view.lod), &mut self.list);

        self.batches.clear();
        self.batches.extend(self.list.commands().iter().map(batch));
        self.merge(posed.scene, view, phase, items, merging);
        Ordered { indices: self.list.indices(), batches: &self.batches }
    }

    fn describe_meshes(&mut self, scene: &Scene, list: &RenderList, items: &[Item]) {
        let any_deformed = list.states_in_use().any(|state| state.geometry == Geometry::Mesh { deformed: true });
        let unit = draw::Bounds::new(Vec3::ZERO, Vec3::ONE);
        self.assembler.set_mesh(NO_MESH, draw::Mesh::new(unit));
        self.described.resize(scene.meshes.capacity() as usize, false);
        let meshes = items.iter().filter(|item| list.state(item).geometry.is_mesh()).map(|item| item.mesh);
        let meshes: Vec<u32> =
            meshes.filter(|&id| !std::mem::replace(&mut self.described[id as usize], true)).collect();
        for id in meshes {
            self.described[id as usize] = false;
            let record = &scene.meshes.at(id).expect("a mesh in use cannot be removed").value;
            let lods = || record.mesh.lods.iter().map(|lod| lod.below);
            let (center, size) = (record.bounds.center().as_vec3(), record.bounds.size().as_vec3());
            self.assembler.set_mesh(id, draw::Mesh::new(draw::Bounds::new(center, size / 2.0)).with_lods(lods()));
            if any_deformed {
                self.assembler.set_mesh(id | DEFORMED, draw::Mesh::new(unit).with_lods(lods()));
            }
        }
    }

    /// Joins batches that differ only in their meshes.
    fn merge(&mut self, scene: &Scene, view: &View, phase: Phase, items: &[Item], merging: Merging) {
        let list = scene.render_list();
        if !view.batching {
            return;
        }
        let any_alone = list.traits.iter().any(|traits| traits.flags.contains(Flags::NO_BATCHING));
        let is_mesh = |batch: &Batch| list.states[batch.state as usize].geometry.is_mesh();
        if merging == Merging::Clusters && view.sort_mode(phase) != SortMode::Submission && !list.has_unbatched() {
            // Their order decides nothing, so all of one state join the first.
            let (mut firsts, mut places) = (FxHashMap::default(), 0..);
            self.batches.sort_by_cached_key(|batch| {
                let place = places.next();
                if is_mesh(batch) { *firsts.entry((batch.render_layer, batch.state)).or_insert(place) } else { place }
            });
        }
        let mut open = None;
        for batch in &mut self.batches {
            let first = || &items[self.list.indices()[batch.range.start as usize] as usize];
            let can_merge = is_mesh(batch)
                && (merging == Merging::Clusters || scene.can_cut_into_pieces(batch.state, batch.mesh))
                && !(any_alone && list.traits(first()).flags.contains(Flags::NO_BATCHING));
            let key = can_merge.then_some((batch.state, batch.render_layer, batch.order));
            batch.merged = can_merge && key == open;
            open = key;
        }
    }
}

impl Scene {
    /// Whether the hardware draws items of this mesh, in this state, together with their neighbours.
    pub(crate) fn can_cut_into_pieces(&self, state: u32, mesh: u32) -> bool {
        self.render_list().states[state as usize].geometry == Geometry::Mesh { deformed: false }
            && self.meshes.at(mesh).is_some_and(|mesh| mesh.value.mesh.triangle_count() <= MERGE_UP_TO)
    }
}

/// An item as the assembler sees it: the draw state is its material.
#[inline]
fn instance(list: &RenderList, item: &Item, phase: Phase) -> draw::Instance {
    let traits = list.traits(item);
    let (mesh, flags) = match list.state(item).geometry {
        Geometry::Mesh { deformed, .. } => (if deformed { item.mesh | DEFORMED } else { item.mesh }, traits.flags),
        other if other.exceeds_bounds() => (NO_MESH, traits.flags | Flags::NO_CULLING),
        _ => (NO_MESH, traits.flags),
    };
    draw::Instance::new(mesh, item.state, draw::Transform::IDENTITY)
        .pass(phase.pass())
        .render_layer(traits.render_layer)
        .order(traits.order)
        .sort_bias(traits.sort_bias)
        .flags(flags)
        .layers(traits.layers)
}

/// Gives an instance its transform relative to the eye.
#[inline]
fn place(mut instance: draw::Instance, item: &Item, posed: &Posed<'_>, view: &View, frame: &Frame) -> draw::Instance {
    let mut placement = posed.world_from_local(item.slot);
    placement.translation -= frame.eye;
    if instance.mesh & DEFORMED != 0 {
        let bounds = posed.item_bounds(posed.scene.render_list(), item);
        if view.sort_point == SortPoint::Origin {
            let offset = placement.transform_vector3(bounds.center()).as_vec3();
            instance.sort_bias += frame.view_from_world.transform_vector3(offset).z;
        }
        placement *= DAffine3::from_mat3_translation(DMat3::from_diagonal(bounds.size() / 2.0), bounds.center());
    }
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = placement.matrix3;
    let row = |of: fn(DVec3) -> f64| [x, y, z, placement.translation].map(|column| of(column) as f32);
    instance.transform = draw::Transform::from_rows([row(|v| v.x), row(|v| v.y), row(|v| v.z)]);
    instance
}

fn batch(command: &draw::Command) -> Batch {
    Batch {
        range: command.instances(),
        state: command.material,
        mesh: command.mesh & !DEFORMED,
        lod: command.lod,
        render_layer: command.render_layer,
        order: command.program.cast_signed(),
        merged: false,
    }
}

/// Cuts a range before each position for which `cut` holds.
fn split(mut range: Range<u32>, cut: impl Fn(u32) -> bool) -> impl Iterator<Item = Range<u32>> {
    std::iter::from_fn(move || {
        let start = range.next()?;
        range.start = range.clone().find(|&position| cut(position)).unwrap_or(range.end);
        Some(start..range.start)
    })
}
