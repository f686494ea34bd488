// Reads the table that `looks.rs` writes.

import tables::looks;

// The first row holds the number of slots that have a look. Each of those has two rows: its tint, and its payload.
fn tint_of(slot: u32) -> vec4f {
    if slot >= looks(0u).x {
        return vec4f(1.0);
    }
    return bitcast<vec4f>(looks(1u + 2u * slot));
}

fn payload_of(slot: u32) -> vec4u {
    if slot >= looks(0u).x {
        return vec4u(0u);
    }
    return looks(2u + 2u * slot);
}
