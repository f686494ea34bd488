//! An item as the GPU sees it. `entry.wesl` reads what this writes.

use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Batch, Blend, Geometry, Item};
use scumble_scene::{Flags, Transparency, View};

use super::scene::UploadedScene;
use crate::error::{Error, Result};
use crate::gpu_scene::{ROW, Row};

/// Entries as a vertex buffer, one to an instance.
pub(crate) const ENTRY_BUFFER: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: ROW,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Uint32x4],
};

const MATERIAL_BITS: u32 = 21;
const NO_CULLING: u32 = 1 << MATERIAL_BITS;
const FACES_SHIFT: u32 = MATERIAL_BITS + 1;
const PIECE_SHIFT: u32 = FACES_SHIFT + 2;
/// The most triangles in one piece of a merged draw.
pub(super) const LARGEST_PIECE: u32 = 64;
/// In place of those, for a whole mesh that fetches its own indices.
const PULLED: u32 = 255;
const DEFORMATION_BITS: u32 = 20;

const _: () = assert!(LARGEST_PIECE < PULLED && PULLED < 1 << (32 - PIECE_SHIFT));

/// Fails if an index would not fit its field.
pub(super) fn check_capacity(scene: &UploadedScene<'_>) -> Result<()> {
    let materials = scene.posed.scene.material_arena().capacity();
    let deformations = scene.posed.deformations().len() as u64;
    Error::check_limit("the scene", deformations, 1 << DEFORMATION_BITS, "nodes with a skin or morph weights")?;
    Error::check_limit("the scene", materials.into(), 1 << MATERIAL_BITS, "materials")
}

/// The entry of an item. `shape` is the row of its mesh, or its kind's own number for it.
#[inline]
pub(super) fn whole(scene: &UploadedScene<'_>, item: &Item, shape: u32) -> Row {
    let traits = scene.list.traits(item);
    let mut word = item.material;
    word |= if traits.flags.contains(Flags::NO_CULLING) { NO_CULLING } else { 0 };
    let deformation = match scene.list.state(item).geometry {
        Geometry::Mesh { deformed: true, .. } => scene.posed.deformation_index(item.slot).unwrap_or(0),
        _ => 0,
    };
    [item.slot, word, shape, deformation as u32]
}

/// The entry of an item for the compute rasteriser.
#[inline]
pub(super) fn grouped(scene: &UploadedScene<'_>, item: &Item, group: u32) -> Row {
    let [slot, word, shape, deformation] = whole(scene, item, group);
    [slot, word, shape, deformation | item.key().1 << DEFORMATION_BITS]
}

/// Has the entry of a whole mesh fetch its own indices.
#[inline]
pub(super) fn pulled([slot, word, shape, detail]: Row) -> Row {
    [slot, word | PULLED << PIECE_SHIFT, shape, detail]
}

/// The entry of some of an item's triangles, whose indices start at `first_index` in the pool.
#[inline]
pub(super) fn piece(item: &Item, mesh: u32, first_index: u32, triangles: u32) -> Row {
    [item.slot, item.material | triangles << PIECE_SHIFT, mesh, first_index]
}

/// How many times each item of a batch of meshes is drawn: twice if its back faces are to blend before its front ones.
#[inline]
pub(super) fn sides(scene: &UploadedScene<'_>, view: &View, batch: &Batch) -> u32 {
    let state = scene.state(batch.state);
    let Geometry::Mesh { deformed } = state.geometry else { return 1 };
    // A flat mesh cannot cover itself.
    let is_flat = || {
        let stored = scene.posed.scene.mesh_arena().at(batch.mesh);
        stored.is_some_and(|mesh| mesh.value.bounds.size().min_element() == 0.0)
    };
    let sorted = state.blend == Blend::Over && view.transparency_in_effect() == Transparency::Sorted;
    1 + u32::from(sorted && state.double_sided && (deformed || !is_flat()))
}

/// Narrows an entry to one of its [`sides`], counting from the back.
#[inline]
pub(super) fn on_side([slot, word, shape, detail]: Row, side: u32, sides: u32) -> Row {
    [slot, word | ((sides - 1) << side) << FACES_SHIFT, shape, detail]
}
