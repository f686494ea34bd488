// Where a unit vector lies in an equirectangular image.

import package::gpu::math::PI;

fn panorama_coordinates(direction: vec3f) -> vec2f {
    // At the poles atan2 is undefined.
    let x = select(direction.x, 1e-9, direction.x == 0.0);
    return vec2f(atan2(direction.z, x) / (2.0 * PI) + 0.5, atan2(length(vec2f(x, direction.z)), direction.y) / PI);
}
