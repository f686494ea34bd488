// Reads the scalars that `scalars.rs` writes.

import tables::geometry;
import super::color_maps::{KIND_LOG, scaled};
import super::geometry::{primitive_at, vertex_index_at};
import super::materials::{color_map_of, shown_scalars_of};

const ENTRY_ROWS = 3u;

// The values that a material's map shows at the corners of a primitive, as `place_between` takes them. Its indices start at
// `word`, and it has so many `corners`; at a vertex of a line, that of the word stands for all three.
fn scalars_of(mesh: u32, material: u32, word: u32, corners: u32) -> vec4f {
    let directory = geometry(mesh + 2u);
    let wanted = shown_scalars_of(material);
    var number = 0u;
    while number < directory.y && wanted != 0u && geometry(directory.x + ENTRY_ROWS * number).x != wanted {
        number++;
    }
    if number == directory.y {
        return vec4f(-1.0);
    }

    let row = directory.x + ENTRY_ROWS * number;
    var map = color_map_of(material);
    if map.span < 0.0 {
        let range = bitcast<vec3f>(geometry(row + 1u + u32(map.kind == KIND_LOG)).xyz);
        map.low = range.xy;
        map.span = range.z;
    }
    var values = vec4f(map.span);
    for (var corner = 0u; corner < 3u; corner++) {
        var place = primitive_at(mesh, word, corners);
        if number < directory.z {
            place = vertex_index_at(word + select(0u, corner, corners == 3u));
        }
        values[corner] = scaled(map, bitcast<f32>(vertex_index_at(geometry(row).y + place)), bitcast<vec2f>(geometry(row).zw));
    }
    return values;
}
