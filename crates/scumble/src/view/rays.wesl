// From the screen back into the scene.

import super::uniform::view;

// How far a point of the screen is from the view axis; in perspective, at a distance of 1.
fn across_axis(pixel: vec2f) -> vec3f {
    return view.across * vec3f(pixel, 1.0);
}

// The position, relative to the eye, under a point of the screen at a distance along the view axis.
fn position_at(pixel: vec2f, along: f32) -> vec3f {
    return across_axis(pixel) * select(along, 1.0, view.orthographic != 0u) + view.forward * along;
}
