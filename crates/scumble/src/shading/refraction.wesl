// How a ray passes through glass.

import package::gpu::math::direction_or;
import package::view::uniform::to_camera;

// A ray's way through a body of glass.
struct Passage {
    // Where it leaves, relative to the eye.
    exit: vec3f,
    // The way that it goes on; zero if it goes on as it came, as through a slab.
    onward: vec3f,
    distance: f32,
}

// The direction inside glass of the ray that the camera sees a surface along.
fn refracted_into(position: vec3f, normal: vec3f, ior: f32) -> vec3f {
    let incoming = -to_camera(position);
    return direction_or(refract(incoming, faceForward(normal, incoming, normal), 1.0 / max(ior, 1.0)), incoming);
}

// The passage through a slab. A thickness of 0 is a thin wall, which shifts nothing.
fn through_slab(position: vec3f, normal: vec3f, ior: f32, thickness: f32) -> Passage {
    return Passage(position + refracted_into(position, normal, ior) * thickness, vec3f(0.0), thickness);
}
