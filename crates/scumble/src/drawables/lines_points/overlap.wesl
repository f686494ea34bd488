// Keeps a blended polyline from painting a sample twice: a sample belongs to the first segment that covers it.
//
// A segment follows its polyline for as long as that stays near the pixel, so this holds for segments that are much
// shorter than they are wide too. A polyline that leaves and comes back crosses itself as another one would.

import constants::RECORD_ROWS;
import super::axis::in_axes;
import super::records::{coverage_of, load_mark, records};
import super::segment::Mark;
import super::shape::CLOSED;

const MAX_NEIGHBOURS = 128u;

fn is_near(mark: Mark, pixel: vec2f) -> bool {
    let local = in_axes(mark.direction, pixel - mark.start);
    let offset = vec2f(local.x - clamp(local.x, 0.0, mark.length), local.y);
    let radius = max(mark.radii.x, mark.radii.y);
    return radius > 0.0 && length(offset) < 3.0 * radius + 1.0;
}

fn without_overlap(mark: Mark, number: u32, pixel: vec2f, covered: u32) -> u32 {
    var coverage = covered;
    // Only in a ring do earlier segments lie ahead.
    let ways = select(1u, 2u, (mark.flags & CLOSED) != 0u);
    for (var way = 0u; way < ways; way++) {
        var at = number;
        var stride = mark.neighbours[way];
        for (var i = 0u; i < MAX_NEIGHBOURS && stride != 0 && coverage != 0u; i++) {
            at += bitcast<u32>(stride);
            if at == number || at >= arrayLength(&records) / RECORD_ROWS {
                break;
            }
            let other = load_mark(at);
            if at < number {
                coverage &= ~coverage_of(other, pixel);
            }
            stride = select(0, other.neighbours[way], is_near(other, pixel));
        }
    }
    return coverage;
}
