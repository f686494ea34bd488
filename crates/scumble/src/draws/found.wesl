// Where a compute pass leaves what it has found at each pixel, for `rasterised.wesl` to read.

import package::gpu::math::pack_direction;
import package::view::stored::stored_depths;
import package::view::uniform::view;
import super::ids::{Found, found_albedo, packed_primitive};

@group(3) @binding(11) var found: texture_storage_2d_array<rgba32uint, write>;

// The slot, the normal, the distance along the view axis, and the true depth.
fn store_place(pixel: vec2u, surface: Found, depth: f32) {
    let numbers = bitcast<vec2u>(vec2f(dot(view.forward, surface.position), depth));
    textureStore(found, pixel, 0, vec4u(surface.slot, pack_direction(surface.normal), numbers));
}

// The albedo that was last noted, and the primitive.
fn store_details(pixel: vec2u, surface: Found) {
    textureStore(found, pixel, 1, vec4u(found_albedo, packed_primitive(surface), 0u, 0u));
}

// All of it. With a depth of 0, nothing was found.
fn store_found(pixel: vec2u, surface: Found, depth: f32) {
    if depth != 0.0 {
        store_place(pixel, surface, depth);
        store_details(pixel, surface);
    }
    textureStore(stored_depths, pixel, 0, vec4f(depth));
}
