// Reads the table that `materials.rs` writes, and whose layout that describes.

import tables::materials;
import super::color_maps::{ColorMap, color_between, unpack_color_map, words_around};

const NUMBER_ROWS = 5u;
const PLAIN_SLOTS = 7u;
const MATERIAL_ROWS = NUMBER_ROWS + 2u * PLAIN_SLOTS;
// Within an extension.
const LOBE_ROW = 20u;
const PARAMETER_ROW = 25u;
const PARAMETERS = 8u;
const COLOR_MAP_ROW = PARAMETER_ROW + PARAMETERS;

struct Material {
    color: vec4f,
    emissive: vec3f,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    unlit: bool,
    // Whether alpha is to be 1 from the cut-off up, and 0 below it.
    rounds_alpha: bool,
    transmission: f32,
    ior: f32,
    thickness: f32,
    // For each unit of distance inside glass.
    absorption: vec3f,
    dispersion: f32,
}

fn material_of(index: u32) -> Material {
    let row = index * MATERIAL_ROWS;
    let glow = bitcast<vec4f>(materials(row + 1u));
    let pbr = bitcast<vec4f>(materials(row + 2u));
    let flags = materials(row + 3u).x;
    let glass = bitcast<vec3f>(materials(row + 3u).yzw);
    let volume = bitcast<vec4f>(materials(row + 4u));
    return Material(
        bitcast<vec4f>(materials(row)),
        glow.rgb,
        glow.a,
        pbr.x,
        pbr.y,
        pbr.z,
        pbr.w,
        (flags & 1u) != 0u,
        (flags & 2u) != 0u,
        glass.x,
        glass.y,
        glass.z,
        volume.rgb,
        volume.a,
    );
}

// The first row of a material's extension.
fn extension_of(material: u32) -> u32 {
    return materials(material * MATERIAL_ROWS + 3u).x >> 2u;
}

// One of the five rows of the optional layers' numbers.
fn lobe_numbers(material: u32, row: u32) -> vec4f {
    return bitcast<vec4f>(materials(extension_of(material) + LOBE_ROW + row));
}

// Zero past the last.
fn parameter_of(material: u32, index: u32) -> vec4f {
    let row = materials(extension_of(material) + PARAMETER_ROW + index);
    return select(vec4f(0.0), bitcast<vec4f>(row), index < PARAMETERS);
}

fn color_map_of(material: u32) -> ColorMap {
    let row = extension_of(material) + COLOR_MAP_ROW;
    return unpack_color_map(materials(row), materials(row + 1u));
}

// The number of their name.
fn shown_scalars_of(material: u32) -> u32 {
    return materials(extension_of(material) + COLOR_MAP_ROW + 2u).x;
}

fn palette_color(material: u32, place: f32) -> vec4f {
    let map = color_map_of(material);
    let words = words_around(map, place);
    return color_between(map, place, vec2u(materials(words.x / 4u)[words.x % 4u], materials(words.y / 4u)[words.y % 4u]));
}

// How a material maps texture coordinates for one of its slots.
struct UvMapping {
    linear: mat2x2f,
    offset: vec2f,
    second_set: bool,
    // Of the array that holds the texture.
    layer: u32,
}

fn uv_mapping_of(material: u32, slot: u32) -> UvMapping {
    var row = material * MATERIAL_ROWS + NUMBER_ROWS + 2u * slot;
    if slot >= PLAIN_SLOTS {
        row = extension_of(material) + 2u * (slot - PLAIN_SLOTS);
    }
    let linear = bitcast<vec4f>(materials(row));
    let rest = materials(row + 1u);
    return UvMapping(mat2x2f(linear.xy, linear.zw), bitcast<vec2f>(rest.xy), rest.z != 0u, rest.w);
}
