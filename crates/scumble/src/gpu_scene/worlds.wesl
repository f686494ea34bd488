// Reads how the worlds of a batch differ from their scene, in the table that `batch/table.rs` writes.

@group(0) @binding(14) var<storage> worlds: array<vec4u>;

// A slot that differs has four rows of its transform, one of its tint, and one of its material and whether it is shown.
const VARIED_ROWS = 6u;
const TINT_ROW = 4u;
const STATE_ROW = 5u;

// The first rows of the list of slots and of the world that a thread works on.
var<private> first_slot_row: u32;
var<private> first_varied_row: u32;

// One more than its place among those that differ, or 0; its id; its instance label; its class label.
fn slot_row(slot: u32) -> vec4u {
    return worlds[first_slot_row + slot];
}

// The first of a slot's own rows; 0 if it has none.
fn varied_row(slot: u32) -> u32 {
    let place = slot_row(slot).x;
    return select(0u, first_varied_row + (place - 1u) * VARIED_ROWS, place != 0u);
}
