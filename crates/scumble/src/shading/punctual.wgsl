// Directional, point and spot lights.

struct Light {
    position: vec3f,
    directional: u32,
    // The way that it shines.
    direction: vec3f,
    // 0 for no limit.
    inverse_range: f32,
    intensity: vec3f,
    padding: f32,
    // The scale and offset from the cosine of the angle off the axis to the square root of the falloff.
    cone: vec2f,
}

@group(0) @binding(1) var<uniform> lights: array<Light, 1024>;

fn punctual_light(brdf: Brdf, position: vec3f, light: Light) -> vec3f {
    if light.directional != 0u {
        return light.intensity * reflected(brdf, -light.direction);
    }
    let offset = light.position - position;
    let distance2 = max(dot(offset, offset), 1e-12);
    let to_light = offset * inverseSqrt(distance2);
    let reach = distance2 * light.inverse_range * light.inverse_range;
    let cone = saturate(-dot(light.direction, to_light) * light.cone.x + light.cone.y);
    let falloff = saturate(1.0 - reach * reach) * cone * cone / distance2;
    return light.intensity * falloff * reflected(brdf, to_light);
}

// What a surface reflects of all of them.
fn punctual_lights(brdf: Brdf, position: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var i = 0u; i < view.light_count; i++) {
        sum += punctual_light(brdf, position, lights[i]);
    }
    return sum;
}
