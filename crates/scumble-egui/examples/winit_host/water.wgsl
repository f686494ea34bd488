// A square of rippled water at Y = 0, in linear, premultiplied colour.

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) place: vec2f,
}

@vertex
fn place_corner(@builtin(vertex_index) corner: u32) -> Varyings {
    let place = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 2.0;
    return Varyings(clip_from_world * vec4f(place.x, 0.0, place.y, 1.0), place);
}

@fragment
fn shade_water(in: Varyings) -> @location(0) vec4f {
    let ripple = 0.5 + 0.5 * sin(14.0 * distance(in.place, vec2f(-0.5, 0.0)));
    return 0.75 * vec4f(mix(vec3f(0.02, 0.2, 0.45), vec3f(0.08, 0.38, 0.65), ripple), 1.0);
}
