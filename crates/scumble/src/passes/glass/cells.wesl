// What is known of the glass at each pixel, as depths whose bits compare as the depths do. 0 is none.
//
// The first word is the nearest glass in the whole view. Then each cell, which is a pixel in all but huge views, has:

import package::passes::transparency::blending::blending;
import package::view::uniform::view;

// The nearest glass surfaces at the cell's first sample, nearest first.
const GLASS_LAYERS = 0u;
// The nearest glass anywhere in the cell, even if it is hidden.
const NEAREST_GLASS = 4u;
// The nearest blended layer that has been drawn. It stands in for the depth that such layers never write.
const NEAREST_BLENDED = 5u;

@group(2) @binding(6) var<storage, read_write> glass_cells: array<atomic<u32>>;

fn glass_cell(pixel: vec2u) -> u32 {
    let cell = pixel >> vec2u(blending.glass_cell_shift);
    return 1u + 6u * (cell.y * (((u32(view.size.x) - 1u) >> blending.glass_cell_shift) + 1u) + cell.x);
}

fn glass_depth(word: u32) -> f32 {
    return bitcast<f32>(atomicLoad(&glass_cells[word]));
}

// The texels of the view in one level of the copy that glass refracts.
fn level_size(level: u32) -> vec2i {
    return vec2i(((vec2u(view.size) - 1u) >> vec2u(level)) + 1u);
}
