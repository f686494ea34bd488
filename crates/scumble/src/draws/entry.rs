//! An item as the GPU sees it. `entry.wgsl` reads what this writes.

use scumble_scene::internal::{Batch, Blend, Geometry, Item};
use scumble_scene::{Flags, Transparency};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::gpu::{Part, wgsl};
use crate::mirror::Row;

/// Unpacks an entry.
pub(crate) const ENTRY: Part = wgsl!("entry.wgsl");

const MATERIAL_BITS: u32 = 21;
const NO_CULLING: u32 = 1 << MATERIAL_BITS;
const HARDWARE_ONLY: u32 = NO_CULLING << 1;
const FACES_SHIFT: u32 = MATERIAL_BITS + 2;
const PIECE_SHIFT: u32 = FACES_SHIFT + 2;
/// The most triangles in one piece of a merged draw.
pub(super) const LARGEST_PIECE: u32 = 64;

const _: () = assert!(LARGEST_PIECE < 1 << (32 - PIECE_SHIFT));

/// Fails if an index would not fit its field.
pub(super) fn check_capacity(context: &Context<'_>) -> Result<()> {
    let materials = context.posed.scene.material_arena().capacity();
    Error::check_limit("the scene", materials.into(), 1 << MATERIAL_BITS, "materials")
}

/// The entry of an item. `shape` is its mesh, or its group in a queue that the GPU culls.
#[inline]
pub(super) fn whole(context: &Context<'_>, item: &Item, shape: u32) -> Row {
    let traits = context.list.traits(item);
    let mut word = item.material;
    word |= if traits.flags.contains(Flags::NO_CULLING) { NO_CULLING } else { 0 };
    word |= if traits.order != 0 { HARDWARE_ONLY } else { 0 };
    let deformation = match context.list.state(item).geometry {
        Geometry::Mesh { deformed: true, .. } => context.posed.deformation_index(item.slot).unwrap_or(0),
        _ => 0,
    };
    [item.slot, word, shape, deformation as u32]
}

/// The entry of some of an item's triangles, whose indices start at `first_index` in the pool.
#[inline]
pub(super) fn piece(item: &Item, first_index: u32, triangles: u32) -> Row {
    [item.slot, item.material | triangles << PIECE_SHIFT, item.mesh, first_index]
}

/// How many times each item of a batch of meshes is drawn: twice if its back faces are to blend before its front ones.
#[inline]
pub(super) fn sides(context: &Context<'_>, batch: &Batch) -> u32 {
    let state = &context.list.states[batch.state as usize];
    let Geometry::Mesh { deformed } = state.geometry else { return 1 };
    // A flat mesh cannot cover itself.
    let flat = || {
        context
            .posed
            .scene
            .mesh_arena()
            .at(batch.mesh)
            .is_some_and(|mesh| mesh.value.bounds.size().min_element() == 0.0)
    };
    let sorted = state.blend == Blend::Over && context.view.transparency_in_effect() == Transparency::Sorted;
    1 + u32::from(sorted && state.double_sided && (deformed || !flat()))
}

/// Narrows an entry to one of its [`sides`], counting from the back.
#[inline]
pub(super) fn on_side([slot, word, shape, detail]: Row, side: u32, sides: u32) -> Row {
    [slot, word | ((sides - 1) << side) << FACES_SHIFT, shape, detail]
}
