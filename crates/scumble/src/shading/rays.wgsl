// From the screen back into the scene.

// The position, relative to the eye, under a point of the screen at a distance along the view axis.
fn position_at(pixel: vec2f, along: f32) -> vec3f {
    let rows = transpose(view.clip_from_relative);
    // An off-centre lens leans its x and y towards the view axis.
    let lean = vec2f(dot(rows[0].xyz, view.forward), dot(rows[1].xyz, view.forward));
    let right = (rows[0].xyz - lean.x * view.forward) / view.projection_scale.x;
    let up = (rows[1].xyz - lean.y * view.forward) / view.projection_scale.y;
    let ndc = (pixel / view.size - 0.5) * vec2f(2.0, -2.0);
    let across = select((ndc - lean) * along, ndc, view.orthographic != 0u) / view.projection_scale;
    return right * across.x + up * across.y + view.forward * along;
}
