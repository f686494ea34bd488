// Which slots a query is about. The bindings start at 8, to share group 2 with the compute rasteriser's.

// The mask of the layers that count, and whether every slot does, pickable or not.
@group(2) @binding(8) var<uniform> picked_layers: vec4u;
// For each slot: its id, its instance, and its layer mask, which is 0 if it cannot be picked.
@group(2) @binding(9) var<storage> candidates: array<vec4u>;

fn identity_of(slot: u32) -> vec2u {
    return candidates[slot].xy;
}

fn is_wanted(slot: u32) -> bool {
    return ((candidates[slot].z & picked_layers.x) | picked_layers.y) != 0u;
}
