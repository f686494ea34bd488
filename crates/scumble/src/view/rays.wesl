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

// The depth of what is at a distance along the view axis.
fn depth_at_distance(along: f32) -> f32 {
    return select(view.depth_terms.x / along, view.depth_terms.x * along, view.orthographic != 0u) + view.depth_terms.y;
}

const FARTHEST = 1e30;

// The inverse. With no far plane, a depth of 0 is at `FARTHEST`.
fn distance_at_depth(depth: f32) -> f32 {
    let changing = depth - view.depth_terms.y;
    let in_perspective = select(FARTHEST, min(view.depth_terms.x / changing, FARTHEST), changing > 1e-36);
    return select(in_perspective, changing / view.depth_terms.x, view.orthographic != 0u);
}
