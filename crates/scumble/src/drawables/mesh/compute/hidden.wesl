// Whether a box is behind what is drawn.

import package::view::boxes::{Box, extent_of};
import package::view::uniform::{from_eye, view};
import super::plane::{FLAT_LIMIT, WIDEST_REACH};
import super::pyramid::is_covered;
import super::work::{LIKELY, current_step, work};

// In the first step this is a guess, from the pyramid and the camera of an earlier frame. In the second it is certain.
fn is_hidden(box: Box) -> bool {
    var matrix = view.clip_from_relative;
    var center = box.center;
    if current_step() == LIKELY {
        if any(work.hint.region != work.job.region) {
            return false;
        }
        matrix = work.hint.clip_from_relative;
        center -= from_eye(work.hint.eye_high, work.hint.eye_low);
    }
    let extent = extent_of(Box(center, box.half_axes, box.rounding), matrix);
    let least = extent.least;
    let most = extent.most;
    let least_w = extent.least_w;
    if !(least_w > 0.0) {
        return false;
    }
    let rounding = box.rounding / least_w;
    let spare = 0.05 + rounding * view.size * (abs(view.projection_scale) + 1.0);
    let region = vec4f(work.job.region);
    let first = (vec2f(least.x, -most.y) * 0.5 + 0.5) * view.size - spare - region.xy;
    let last = (vec2f(most.x, -least.y) * 0.5 + 0.5) * view.size + spare - region.xy;
    let size = region.zw - region.xy;
    if !(all(first < size) && all(last >= vec2f(0.0))) {
        return false;
    }
    // A triangle that is a little behind the front may still win.
    let depth = most.z + WIDEST_REACH * abs(most.z - view.depth_terms.y) + abs(view.depth_terms.x) * rounding / least_w
        + select(0.0, 2.0 * FLAT_LIMIT, view.orthographic != 0u);
    return is_covered(vec2u(max(first, vec2f(0.0))), vec2u(min(last, size - 1.0)), depth);
}
