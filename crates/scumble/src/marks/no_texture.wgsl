// For marks without a picture.

fn texel_at(mark: Mark, at: vec2f) -> vec4f {
    return vec4f(1.0);
}
