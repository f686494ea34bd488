// Reads the scene's tables. The Rust file of the same name as each table writes it.

// A slot's place in the world, with positions relative to the eye.
struct Placement {
    linear: mat3x3f,
    translation: vec3f,
}

// Four rows for each slot: three columns, each with one high part of the translation, then the low parts.
fn placement_of(slot: u32) -> Placement {
    let x = bitcast<vec4f>(placements(4u * slot));
    let y = bitcast<vec4f>(placements(4u * slot + 1u));
    let z = bitcast<vec4f>(placements(4u * slot + 2u));
    let low = bitcast<vec3f>(placements(4u * slot + 3u).xyz);
    // Near the eye the high parts cancel exactly, which leaves the low ones all of their precision.
    let translation = (vec3f(x.w, y.w, z.w) - view.eye_high) + (low - view.eye_low);
    return Placement(mat3x3f(x.xyz, y.xyz, z.xyz), translation);
}

fn place(placement: Placement, position: vec3f) -> vec3f {
    return placement.linear * position + placement.translation;
}

// The first row holds the number of slots that have a look. Each of those has two rows: its tint, and its payload.
fn tint_of(slot: u32) -> vec4f {
    if slot >= looks(0u).x {
        return vec4f(1.0);
    }
    return bitcast<vec4f>(looks(1u + 2u * slot));
}

fn payload_of(slot: u32) -> vec4u {
    if slot >= looks(0u).x {
        return vec4u(0u);
    }
    return looks(2u + 2u * slot);
}

// Where a mesh's streams start in the geometry table; 0 for one that it lacks.
struct Mesh {
    // For each vertex: its position, and its normal.
    positions: u32,
    // For each vertex: both sets of texture coordinates.
    uvs: u32,
    // For each vertex: its tangent, the sign of its bitangent, and its colour.
    extras: u32,
    // For each vertex, `joint_sets` rows of four joints and four weights.
    joints: u32,
    // For each vertex, for each target, `morph_rows` rows: the position's offset, then the normal's and the tangent's.
    morphs: u32,
    joint_sets: u32,
    morph_targets: u32,
    morph_rows: u32,
}

fn mesh_of(index: u32) -> Mesh {
    let a = meshes(2u * index);
    let b = meshes(2u * index + 1u);
    return Mesh(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w);
}

// A word of the geometry table, which is the index buffer too.
fn vertex_index_at(word: u32) -> u32 {
    return geometry(word >> 2u)[word & 3u];
}

// A node's skin and morph weights in this frame.
struct Deformation {
    // Of the box around the deformed vertices.
    center: vec3f,
    half_extent: vec3f,
    // Where the matrices start in the deformations table, three rows each. One more follows, for what no joint moves.
    joints: u32,
    joint_count: u32,
    // Where the targets with a weight start, a row of target and weight each.
    weights: u32,
    weight_count: u32,
}

fn deformation_of(index: u32) -> Deformation {
    let at = deformations(3u * index + 2u);
    let center = bitcast<vec3f>(deformations(3u * index).xyz);
    return Deformation(center, bitcast<vec3f>(deformations(3u * index + 1u).xyz), at.x, at.y, at.z, at.w);
}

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

// How a material maps texture coordinates for one of its slots.
struct UvMapping {
    linear: mat2x2f,
    offset: vec2f,
    second_set: bool,
}

fn uv_mapping_of(material: u32, slot: u32) -> UvMapping {
    let row = material * MATERIAL_ROWS + MATERIAL_NUMBER_ROWS + 2u * slot;
    let linear = bitcast<vec4f>(materials(row));
    let rest = materials(row + 1u);
    return UvMapping(mat2x2f(linear.xy, linear.zw), bitcast<vec2f>(rest.xy), rest.z != 0u);
}
