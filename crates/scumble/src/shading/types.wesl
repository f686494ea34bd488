// What goes into the surface function, and what comes out. Materials' own shaders see both, so fields may only be added.

struct Fragment {
    // Relative to the eye.
    position: vec3f,
    // Its change over one pixel to the right, and one down.
    position_dx: vec3f,
    position_dy: vec3f,
    // Of the front face, of any length; zero to shade flat.
    normal: vec3f,
    // With the sign of the bitangent; zero to follow the texture coordinates.
    tangent: vec4f,
    // Both sets.
    uv: vec4f,
    uv_dx: vec4f,
    uv_dy: vec4f,
    // Multiplies the material's.
    color: vec4f,
    front_facing: bool,
    material: u32,
    slot: u32,
    // Where its scalar lies in the material's colour map; 0 if it has none.
    palette_place: f32,
}

struct Surface {
    // With straight alpha.
    color: vec4f,
    // A unit vector on the side that is seen.
    normal: vec3f,
    emissive: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    unlit: bool,
    // What a dielectric reflects face on.
    reflectance: f32,
    transmission: f32,
    // Each of the rest is read only if the material uses its layer.
    specular: f32,
    specular_color: vec3f,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal: vec3f,
    sheen_color: vec3f,
    sheen_roughness: f32,
    iridescence: f32,
    iridescence_ior: f32,
    // In nanometres.
    iridescence_thickness: f32,
    anisotropy: f32,
    anisotropy_direction: vec3f,
    // Whether its colour stands for a number, so that light may only darken it.
    is_mapped: bool,
}
