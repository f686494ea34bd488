// Reads the compute marcher's visibility buffer, where a rank holds an entry's number, the cap, and the side.

import package::draws::entry::unpack_entry;
import package::draws::visibility::Visible;
import package::gpu_scene::looks::tint_of;
import package::shading::types::Fragment;
import package::view::transform::transform_of;
import super::hit::Hit;
import super::material::shape_fragment;
import super::placed::{distance_at, place_shape, sample_position};
import super::record::record_of;

@group(3) @binding(3) var<storage> entries: array<vec4u>;

fn marched_cap(visible: Visible) -> u32 {
    return (visible.rank / 2u) % 8u;
}

fn marched_fragment(visible: Visible, pixel: vec2u, sample: u32) -> Fragment {
    let entry = unpack_entry(entries[visible.rank / 16u - 1u]);
    let placed = place_shape(entry.slot, record_of(entry.mesh), transform_of(entry.slot));
    let hit = Hit(true, distance_at(visible.depth), (visible.rank & 1u) != 0u, marched_cap(visible));
    return shape_fragment(placed, sample_position(pixel, sample), hit, entry, tint_of(entry.slot));
}
