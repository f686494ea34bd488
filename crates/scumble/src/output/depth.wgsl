// Copies the frame's depth to the host's texture.

@group(0) @binding(0) var<uniform> origin: vec2u;

@fragment
fn output_depth(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
    return nearest_depth(vec2u(position.xy) - origin);
}
