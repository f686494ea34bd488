// The colour map of points or lines, which follows their style.

import tables::geometry;
import package::gpu_scene::color_maps::{ColorMap, color_between, place_between, scaled, unpack_color_map, words_around};
import package::gpu_scene::geometry::vertex_index_at;
import super::source::{OWN_ROW, float_at};

fn map_of(style: u32) -> ColorMap {
    return unpack_color_map(geometry(style + OWN_ROW + 1u), geometry(style + OWN_ROW + 2u));
}

// Of a vertex, in a form that can be interpolated.
fn value_at(style: u32, index: u32) -> f32 {
    let row = style + OWN_ROW;
    return scaled(map_of(style), float_at(geometry(row).x + index), bitcast<vec2f>(geometry(row + 3u).xy));
}

// At a share of the way from one value to another.
fn mapped_color(style: u32, values: vec2f, share: f32) -> vec4f {
    let map = map_of(style);
    let place = place_between(map, vec4f(values.xyy, map.span), vec2f(share, 0.0));
    let words = words_around(map, place);
    return color_between(map, place, vec2u(vertex_index_at(words.x), vertex_index_at(words.y)));
}
