// Reads the table that `albedo.rs` makes.

@group(0) @binding(3) var environment_sampler: sampler;
@group(0) @binding(4) var albedo_table: texture_2d<f32>;

// The shares of uniform light that lobes send towards the camera: in x and y, the microfacet lobe's for each unit of
// its reflectance face on and edge on, and in z the sheen's.
fn lobe_albedos(n_dot_v: f32, roughness: f32) -> vec3f {
    let size = vec2f(textureDimensions(albedo_table));
    let texel = vec2f(sqrt(n_dot_v), roughness) * (size - 1.0) + 0.5;
    return textureSampleLevel(albedo_table, environment_sampler, texel / size, 0.0).xyz;
}
