// Directional, point and spot lights.

@if(BATCHED) import package::gpu_scene::worlds::worlds;
import package::view::uniform::view;
import super::brdf::{Brdf, reflected};
import super::shadows::shadow_at;

struct Light {
    position: vec3f,
    directional: u32,
    // The way that it shines.
    direction: vec3f,
    // 0 for no limit.
    inverse_range: f32,
    intensity: vec3f,
    // One more than its place among the lights with shadows, or 0.
    shadow: u32,
    // The scale and offset from the cosine of the angle off the axis to the square root of the falloff.
    cone: vec2f,
}

@group(0) @binding(1) var<uniform> lights: array<Light, 1024>;

@if(!BATCHED)
fn light_at(number: u32) -> Light {
    return lights[number];
}

// A batch's table has the same bytes, but `shadow` is a row of it.
@if(BATCHED)
fn light_at(number: u32) -> Light {
    let row = view.first_light + 4u * number;
    let rows = array(worlds[row], worlds[row + 1u], worlds[row + 2u]);
    let way = bitcast<vec4f>(rows[1]);
    let cone = bitcast<vec2f>(worlds[row + 3u].xy);
    return Light(bitcast<vec3f>(rows[0].xyz), rows[0].w, way.xyz, way.w, bitcast<vec3f>(rows[2].xyz), rows[2].w, cone);
}

// The way to a light, and the share of its intensity that comes that far.
fn arriving_at(position: vec3f, light: Light) -> vec4f {
    var to_light = -light.direction;
    var falloff = 1.0;
    if light.directional == 0u {
        let offset = light.position - position;
        let distance2 = max(dot(offset, offset), 1e-12);
        to_light = offset * inverseSqrt(distance2);
        let reach = distance2 * light.inverse_range * light.inverse_range;
        let cone = saturate(-dot(light.direction, to_light) * light.cone.x + light.cone.y);
        falloff = saturate(1.0 - reach * reach) * cone * cone / distance2;
    }
    return vec4f(to_light, falloff);
}

fn punctual_light(brdf: Brdf, position: vec3f, light: Light) -> vec3f {
    let arriving = arriving_at(position, light);
    let to_light = arriving.xyz;
    var color = vec3f(0.0);
    if arriving.w > 0.0 {
        color = light.intensity * arriving.w * reflected(brdf, to_light);
    }
    @if(SHADOWS) if any(color > vec3f(0.0)) {
        color *= shadow_at(light.shadow, light.directional, position, brdf.normal, to_light);
    }
    return color;
}
