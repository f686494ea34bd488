// Puts the glass that a light sees into layers of its shadow map, which hold nothing but depths.

import package::passes::ids::planes::load_texel;
import package::view::uniform::view;

@fragment
fn glass_depth(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
    let texel = load_texel(vec2u(position.xy));
    let distance = bitcast<f32>(texel.geometry.x);
    let depth = view.depth_terms.x * select(1.0 / distance, distance, view.orthographic != 0u) + view.depth_terms.y;
    return select(0.0, saturate(depth), texel.identity != 0u);
}

// A depth holds 24 bits exactly. They are inverted, so that an empty texel takes no light.
@fragment
fn glass_tint(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
    let texel = load_texel(vec2u(position.xy));
    return select(0.0, f32(~texel.albedo & 0xffffffu) / 16777216.0, texel.identity != 0u);
}
