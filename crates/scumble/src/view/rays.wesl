// From the screen back into the scene.

import super::uniform::{to_device, view};

// How far a point of the screen is from the view axis; in perspective, at a distance of 1.
fn across_axis(pixel: vec2f) -> vec3f {
    let rows = transpose(view.clip_from_relative);
    // An off-centre lens leans its x and y towards the view axis.
    let lean = vec2f(dot(rows[0].xyz, view.forward), dot(rows[1].xyz, view.forward));
    let right = (rows[0].xyz - lean.x * view.forward) / view.projection_scale.x;
    let up = (rows[1].xyz - lean.y * view.forward) / view.projection_scale.y;
    let across = (to_device(pixel) - lean) / view.projection_scale;
    return right * across.x + up * across.y;
}

// The position, relative to the eye, under a point of the screen at a distance along the view axis.
fn position_at(pixel: vec2f, along: f32) -> vec3f {
    return across_axis(pixel) * select(along, 1.0, view.orthographic != 0u) + view.forward * along;
}
