//! An item as the GPU sees it. `entry.wgsl` reads what this writes.

use scumble_scene::Flags;
use scumble_scene::internal::{Geometry, Item};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::gpu::{Part, wgsl};
use crate::mirror::Row;

/// Unpacks an entry.
pub(crate) const ENTRY: Part = wgsl!("entry.wgsl");

const MATERIAL_BITS: u32 = 22;
const NO_CULLING: u32 = 1 << MATERIAL_BITS;
const HARDWARE_ONLY: u32 = NO_CULLING << 1;
const PIECE_SHIFT: u32 = MATERIAL_BITS + 3;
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
