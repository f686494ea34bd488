// Gives a thread the camera, the lights and the world of one view of a batch.

import package::gpu_scene::worlds::{first_slot_row, first_varied_row, worlds};
import super::uniform::{atlas, view};

// As `GpuView::batch_rows` makes them.
const VIEW_ROWS = 12u;

fn numbers(row: u32) -> vec4f {
    return bitcast<vec4f>(worlds[row]);
}

fn load_view(row: u32) {
    view.clip_from_relative = mat4x4f(numbers(row), numbers(row + 1u), numbers(row + 2u), numbers(row + 3u));
    view.eye_high = numbers(row + 4u).xyz;
    view.orthographic = worlds[row + 4u].w;
    view.eye_low = numbers(row + 5u).xyz;
    view.lod_error = numbers(row + 5u).w;
    view.forward = numbers(row + 6u).xyz;
    view.alpha_threshold = numbers(row + 6u).w;
    view.size = numbers(row + 7u).xy;
    view.projection_scale = numbers(row + 7u).zw;
    view.across = mat3x3f(numbers(row + 8u).xyz, numbers(row + 9u).xyz, numbers(row + 10u).xyz);
    view.depth_terms = numbers(row + 11u).xy;
    first_slot_row = worlds[row + 8u].w;
    first_varied_row = worlds[row + 9u].w;
    view.first_light = worlds[row + 10u].w;
}

// The same for a view that is being drawn into the atlas.
fn enter_view(number: u32) {
    load_view(atlas.tiles.first_row + number * VIEW_ROWS);
    view.lighting = atlas.lighting;
    view.number = number;
    view.origin = vec2u(number % atlas.tiles.columns, number / atlas.tiles.columns) * atlas.tiles.size;
}
