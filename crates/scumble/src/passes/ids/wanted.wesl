// Which slots a query is about.

import package::gpu_scene::looks::pickable_layers_of;

struct Wanted {
    // The mask of the layers that count.
    layers: u32,
    // Whether every slot counts, pickable or not.
    everything: u32,
}

@group(2) @binding(8) var<uniform> wanted: Wanted;

fn is_wanted(slot: u32) -> bool {
    return ((pickable_layers_of(slot) & wanted.layers) | wanted.everything) != 0u;
}
