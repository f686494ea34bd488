// Cuts a segment to the near plane before it is widened, so that its width holds up to there, and to a border around
// the view, so that positions in pixels stay small enough to be exact.

import package::gpu::math::direction_or;
import package::view::uniform::view;

// The direction on the screen from one clip-space position to another, which may be behind the camera.
fn heading(a: vec4f, b: vec4f) -> vec2f {
    let delta = (b.xy * a.w - a.xy * b.w) * vec2f(view.size.x, -view.size.y);
    return direction_or(vec3f(delta, 0.0), vec3f(1.0, 0.0, 0.0)).xy;
}

// Narrows a range of fractions to where a quantity that is linear between two values is not negative.
fn keep_positive(range: vec2f, a: f32, b: f32) -> vec2f {
    if a >= 0.0 && b >= 0.0 {
        return range;
    }
    if a < 0.0 && b < 0.0 {
        return vec2f(1.0, 0.0);
    }
    let crossing = a / (a - b);
    return select(vec2f(range.x, min(range.y, crossing)), vec2f(max(range.x, crossing), range.y), a < 0.0);
}

// The fractions of a segment that can show. `reach` is as `radius_parts` gives it.
fn visible_range(a: vec4f, b: vec4f, reach: vec2f) -> vec2f {
    let limit_a = a.w + 2.0 * (reach.x + (reach.y + 4.0) * a.w) / view.size;
    let limit_b = b.w + 2.0 * (reach.x + (reach.y + 4.0) * b.w) / view.size;
    var range = keep_positive(vec2f(0.0, 1.0), a.w - a.z, b.w - b.z);
    range = keep_positive(range, limit_a.x - a.x, limit_b.x - b.x);
    range = keep_positive(range, limit_a.x + a.x, limit_b.x + b.x);
    range = keep_positive(range, limit_a.y - a.y, limit_b.y - b.y);
    return keep_positive(range, limit_a.y + a.y, limit_b.y + b.y);
}

// The value at a fraction between two, and exactly those at 0 and 1.
fn between(a: vec4f, b: vec4f, fraction: f32) -> vec4f {
    return select(a + (b - a) * fraction, b, fraction == 1.0);
}
