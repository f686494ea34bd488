// Which slots a query is about, and what it calls them.

struct Wanted {
    // The mask of the layers that count.
    layers: u32,
    // Whether every slot counts, pickable or not.
    everything: u32,
}

struct Candidate {
    id: u32,
    instance: u32,
    // 0 if it cannot be picked.
    layers: u32,
}

@group(2) @binding(8) var<uniform> wanted: Wanted;
// For each slot.
@group(2) @binding(9) var<storage> candidates: array<Candidate>;

fn identity_of(slot: u32) -> vec2u {
    return vec2u(candidates[slot].id, candidates[slot].instance);
}

fn is_wanted(slot: u32) -> bool {
    return ((candidates[slot].layers & wanted.layers) | wanted.everything) != 0u;
}
