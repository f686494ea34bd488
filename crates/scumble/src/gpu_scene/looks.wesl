// Reads the table that `looks.rs` writes. Its first row holds the number of slots that it has looks for, and where those start.
// Each has three rows: its tint, its payload, and the rest. Numbers are stored as the bits in which they differ from 1.

import tables::looks;
@if(BATCHED) import super::worlds::{TINT_ROW, varied_row, worlds};

const ONE = 0x3f800000u;
const FIRST_RANK = 16u;

const NO_EXPLICIT_ORDER = 0x80000000u;

// It ascends with the order.
fn explicit_order_of(slot: u32) -> u32 {
    return looks(FIRST_RANK + slot).x;
}

// Whether a slot comes after another of its render layer: by explicit order, and then by traversal.
fn is_later(slot: u32, other: u32) -> bool {
    let own = looks(FIRST_RANK + slot);
    let others = looks(FIRST_RANK + other);
    let weights = vec4u(8u, 4u, 2u, 1u);
    return dot(vec4u(own > others), weights) > dot(vec4u(own < others), weights);
}

fn look_row(slot: u32, row: u32) -> vec4u {
    if slot >= looks(0u).x {
        return vec4u(0u);
    }
    return looks(looks(0u).y + 3u * slot + row);
}

fn tint_of(slot: u32) -> vec4f {
    @if(BATCHED) if varied_row(slot) != 0u {
        return bitcast<vec4f>(worlds[varied_row(slot) + TINT_ROW]);
    }
    return bitcast<vec4f>(look_row(slot, 0u) ^ vec4u(ONE));
}

fn payload_of(slot: u32) -> vec4u {
    return look_row(slot, 1u);
}

// Its layer mask; 0 if the view hides or ghosts it.
fn solid_layers_of(slot: u32) -> u32 {
    return look_row(slot, 2u).x ^ 1u;
}

// Its layer mask; 0 if picks pass through it.
fn pickable_layers_of(slot: u32) -> u32 {
    return look_row(slot, 2u).y ^ 1u;
}

// What overrides and the view multiply its alpha by, whatever its material's alpha mode.
fn fade_of(slot: u32) -> f32 {
    return bitcast<f32>(look_row(slot, 2u).z ^ ONE);
}

// Whether sections cut it.
fn is_sectioned(slot: u32) -> bool {
    return look_row(slot, 2u).w == 0u;
}
