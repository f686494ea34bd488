// Which slots a query is about.

import package::gpu_scene::looks::pickable_layers_of;

struct Wanted {
    // The mask of the layers that count.
    layers: u32,
    // Whether every slot counts, pickable or not.
    everything: u32,
}

@group(2) @binding(8) var<uniform> wanted: Wanted;

// The marks of `outline/selections.rs`, in rows.
@group(2) @binding(9) var wanted_marks: texture_2d<u32>;

fn is_wanted(slot: u32) -> bool {
    // The mask is then of highlights.
    @if(HIGHLIGHTED) {
        let size = textureDimensions(wanted_marks);
        let highlight = textureLoad(wanted_marks, min(vec2u(slot % size.x, slot / size.x), size - 1u), 0).x ^ 0x80000000u;
        return slot / size.x < size.y && highlight < 32u && ((wanted.layers >> highlight) & 1u) != 0u;
    }
    @else
    return ((pickable_layers_of(slot) & wanted.layers) | wanted.everything) != 0u;
}
