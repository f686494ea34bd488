// What a surface reflects of all the lights, when they are few.

fn punctual_lights(brdf: Brdf, position: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var i = 0u; i < view.light_count; i++) {
        sum += punctual_light(brdf, position, lights[i]);
    }
    return sum;
}
