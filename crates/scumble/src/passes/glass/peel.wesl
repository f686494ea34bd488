// Decides in which peel layer a fragment is drawn. They count down from the number of glass layers to 0.

import package::draws::color::Shaded;
import package::passes::transparency::blending::blending;
import package::view::uniform::view;
import super::cells::{GLASS_LAYERS, NEAREST_BLENDED, NEAREST_GLASS, glass_cell, glass_cells, glass_depth};

const FINDING_DEPTHS = 0xffffffffu;

// How much the depth of a surface at 45° changes over one pixel.
fn depth_per_pixel(depth: f32) -> f32 {
    let m = view.clip_from_relative;
    let per_unit = select(depth, length(vec3f(m[0].z, m[1].z, m[2].z)), view.orthographic != 0u);
    return per_unit / (0.5 * view.size.y * view.projection_scale.y);
}

// The glass layers of a cell that are nearer than a depth, and all of them.
fn count_glass(cell: u32, depth: f32) -> vec2u {
    var counts = vec2u(0u);
    for (var i = 0u; i < blending.glass_layers; i++) {
        let glass = glass_depth(cell + GLASS_LAYERS + i);
        counts += vec2u(vec2<bool>(glass > depth, glass > 0.0));
    }
    return counts;
}

// Keeps the depth of the nearest blended layer that is drawn before any glass.
fn note_blended(pixel: vec2u, color: vec4f, depth: f32) {
    if blending.glass_layers != 0u && blending.peel_layer != 0u && any(color > vec4f(1.0 / 256.0)) {
        atomicMax(&glass_cells[glass_cell(pixel) + NEAREST_BLENDED], bitcast<u32>(max(depth, 1e-30)));
    }
}

// Whether a blended fragment is drawn now. Each goes as early as it can, so that it is in as many copies as can be.
fn is_in_peel_layer(shaded: Shaded) -> bool {
    if blending.glass_layers == 0u {
        return true;
    }
    let cell = glass_cell(vec2u(shaded.pixel));
    // What lies on the glass counts as in front of it.
    let depth = shaded.depth * (1.0 + 1e-6) + dot(abs(shaded.depth_slope), vec2f(1.0 / 128.0));
    let nearest = glass_depth(cell + NEAREST_GLASS);
    let counts = count_glass(cell, depth);
    var own = select(counts.x, blending.glass_layers, counts.x == counts.y);
    own = select(own, 0u, nearest > 0.0 && depth >= nearest);
    if own == blending.peel_layer {
        note_blended(vec2u(shaded.pixel), shaded.color, shaded.depth);
    }
    return own == blending.peel_layer;
}

// The nearest and the farthest depth that are drawn now, by the same rule. If there are none, the first is the farther.
fn depths_in_peel_layer(pixel: vec2u) -> vec2f {
    let layer = blending.peel_layer;
    if blending.glass_layers == 0u {
        return vec2f(1.0, 0.0);
    }
    let cell = glass_cell(pixel);
    let nearest = glass_depth(cell + NEAREST_GLASS);
    let count = count_glass(cell, 0.0).y;
    if nearest == 0.0 || layer == 0u {
        return select(vec2f(0.0, 1.0), vec2f(1.0, nearest), (nearest > 0.0) == (layer == 0u) && (layer == 0u || layer == blending.glass_layers));
    }
    if layer == blending.glass_layers {
        return vec2f(select(nearest, glass_depth(cell + GLASS_LAYERS + max(count, 1u) - 1u), count > 0u), 0.0);
    }
    let around = vec2f(glass_depth(cell + GLASS_LAYERS + layer - 1u), glass_depth(cell + GLASS_LAYERS + layer));
    return select(vec2f(0.0, 1.0), around, layer < count);
}

// False if no blended fragment at a pixel can be drawn now, whatever its depth.
fn may_be_in_peel_layer(pixel: vec2f) -> bool {
    if blending.peel_layer == blending.glass_layers || blending.glass_layers == 0u {
        return true;
    }
    let cell = glass_cell(vec2u(pixel));
    return glass_depth(cell + NEAREST_GLASS) > 0.0 && blending.peel_layer < max(count_glass(cell, 0.0).y, 1u);
}

// Whether a glass fragment is drawn now. While depths are being found it records its own, and is not. Its colour is not
// read, so this can be asked before shading.
fn claims_peel_layer(shaded: Shaded) -> bool {
    let pixel = vec2u(shaded.pixel);
    let cell = glass_cell(pixel);
    let cell_size = 1u << blending.glass_cell_shift;
    // Each surface has exactly one fragment at a cell's first sample, however many triangles meet in the cell.
    let at_first_sample = (shaded.coverage & 1u) != 0u && all(pixel % cell_size == vec2u(0u));
    if blending.peel_layer == FINDING_DEPTHS {
        var bits = bitcast<u32>(clamp(shaded.depth, 1e-30, 1.0));
        atomicMax(&glass_cells[cell + NEAREST_GLASS], bits);
        if bits > atomicLoad(&glass_cells[0]) {
            atomicMax(&glass_cells[0], bits);
        }
        // Passing the farther of each pair on sorts the cell, in whatever order its fragments come.
        for (var i = 0u; at_first_sample && i < blending.glass_layers && bits != 0u; i++) {
            bits = min(bits, atomicMax(&glass_cells[cell + GLASS_LAYERS + i], bits));
        }
        return false;
    }
    // Any other fragment must not take its own surface, as recorded by a neighbour, for a layer in front.
    let near_enough = f32(cell_size) * (dot(abs(shaded.depth_slope), vec2f(1.5)) + 3.0 * depth_per_pixel(shaded.depth));
    let nearer = count_glass(cell, shaded.depth * (1.0 + 1e-6) + select(near_enough, 0.0, at_first_sample)).x;
    return min(nearer + 1u, blending.glass_layers) == blending.peel_layer;
}
