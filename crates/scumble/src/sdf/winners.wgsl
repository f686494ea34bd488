// Reads the compute marcher's visibility buffer: for each sample, its entry's number, cap and side, or 0, and its depth.

@group(3) @binding(3) var<storage> entries: array<vec4u>;
@group(3) @binding(6) var<storage> winners: array<vec2u>;

fn winner_index(pixel: vec2u, sample: u32) -> u32 {
    return (pixel.y * u32(view.size.x) + pixel.x) * SHAPE_SAMPLES + sample;
}

fn winning_cap(winner: vec2u) -> u32 {
    return (winner.x / 2u) % 8u;
}

fn winning_fragment(winner: vec2u, pixel: vec2u, sample: u32) -> Fragment {
    let entry = unpack_entry(entries[winner.x / 16u - 1u]);
    let placed = place_shape(record_of(entry.mesh), placement_of(entry.slot));
    let hit = Hit(true, distance_at(bitcast<f32>(winner.y)), (winner.x & 1u) != 0u, winning_cap(winner));
    return shape_fragment(placed, sample_position(pixel, sample), hit, entry, tint_of(entry.slot));
}
