// How much of a pixel an outline covers. `outline.rs` gives the layout. With `SOFT_EDGES` the
// answer is the exact area, and without it 0 or 1 for the pixel's centre.

import constants::SOFT_EDGES;
import tables::art;

const GLYPH_NODE = 0xffffffffu;
// Set in the address of an outline that is filled by the even-odd rule.
const EVEN_ODD = 0x80000000u;

// A pixel in an outline's coordinates.
struct OutlineProbe {
    center: vec2f,
    // Half the size of the box around it.
    reach: vec2f,
    // These take it to the square from -0.5 to 0.5: first x loses `shear` times y, then both are scaled.
    shear: f32,
    scale: vec2f,
}

// `dx` and `dy` span the pixel. The probe is the parallelogram with the same area and spread whose top and bottom are
// level, so that curves which never turn back in y still do not, at any rotation or tilt.
fn outline_probe(center: vec2f, dx: vec2f, dy: vec2f) -> OutlineProbe {
    if !SOFT_EDGES {
        return OutlineProbe(center, vec2f(0.0), 0.0, vec2f(0.0));
    }
    let height = max(length(vec2f(dx.y, dy.y)), 1e-18);
    let up = vec2f(dx.y, dy.y) / height;
    let width = max(abs(dx.x * up.y - dy.x * up.x), 1e-18);
    let lean = dx.x * up.x + dy.x * up.y;
    return OutlineProbe(center, 0.5 * vec2f(width + abs(lean), height), lean / height, 1.0 / vec2f(width, height));
}

// The share of the probe that lies below a height over its centre, less a constant.
fn share_below(probe: OutlineProbe, y: f32) -> f32 {
    return select(f32(y > 0.0), clamp(y * probe.scale.y, -0.5, 0.5), SOFT_EDGES);
}

fn in_square(probe: OutlineProbe, offset: vec2f) -> vec2f {
    return vec2f(offset.x - probe.shear * offset.y, offset.y) * probe.scale;
}

// When a quadratic that never falls reaches a value; 0 or 1 if it starts above it or ends below.
fn quadratic_time(a: f32, b: f32, c: f32, value: f32) -> f32 {
    let rise = value - a;
    let root = sqrt(max((b - a) * (b - a) + (a - 2.0 * b + c) * rise, 0.0));
    return select(saturate(rise / max(b - a + root, 1e-30)), 1.0, value >= c);
}

struct Quadratic {
    a: vec2f,
    b: vec2f,
    c: vec2f,
}

fn quadratic_part(curve: Quadratic, start: f32, end: f32) -> Quadratic {
    let early = mix(curve.a, curve.b, start);
    let late = mix(curve.b, curve.c, start);
    let last = mix(mix(curve.a, curve.b, end), mix(curve.b, curve.c, end), end);
    return Quadratic(mix(early, late, start), mix(early, late, end), last);
}

// The area of the square to the right of a rising curve that never turns back in x and stays within its height.
fn area_beside(given: Quadratic) -> f32 {
    var curve = given;
    if curve.a.x > curve.c.x {
        curve = Quadratic(given.c, given.b, given.a);
    }
    let enters = quadratic_time(curve.a.x, curve.b.x, curve.c.x, -0.5);
    let inside = quadratic_part(curve, enters, quadratic_time(curve.a.x, curve.b.x, curve.c.x, 0.5));
    let widths = saturate(0.5 - vec3f(inside.a.x, inside.b.x, inside.c.x));
    let within = (inside.b.y - inside.a.y) * dot(widths, vec3f(3.0, 2.0, 1.0))
        + (inside.c.y - inside.b.y) * dot(widths, vec3f(1.0, 2.0, 3.0));
    return abs(inside.a.y - curve.a.y + within / 6.0);
}

// The share of the probe to the right of a rising curve, which is given relative to its centre.
fn share_beside(probe: OutlineProbe, offsets: Quadratic) -> f32 {
    if !SOFT_EDGES {
        let t = quadratic_time(offsets.a.y, offsets.b.y, offsets.c.y, 0.0);
        // Written so that an upright line gives its own x exactly.
        let x = offsets.a.x + t * ((2.0 - 2.0 * t) * (offsets.b.x - offsets.a.x) + t * (offsets.c.x - offsets.a.x));
        return f32(x < 0.0);
    }
    let whole = Quadratic(in_square(probe, offsets.a), in_square(probe, offsets.b), in_square(probe, offsets.c));
    let enters = quadratic_time(whole.a.y, whole.b.y, whole.c.y, -0.5);
    var curve = quadratic_part(whole, enters, quadratic_time(whole.a.y, whole.b.y, whole.c.y, 0.5));
    // Exact heights at the ends make the shares of a contour's curves add up to whole numbers.
    curve.a.y = clamp(whole.a.y, -0.5, 0.5);
    curve.c.y = clamp(whole.c.y, -0.5, 0.5);
    curve.b.y = clamp(curve.b.y, curve.a.y, curve.c.y);
    let xs = vec3f(curve.a.x, curve.b.x, curve.c.x);
    if all(xs >= vec3f(0.5)) {
        return 0.0;
    } else if all(xs <= vec3f(-0.5)) {
        return curve.c.y - curve.a.y;
    }
    var area = 0.0;
    if (xs.y - xs.x) * (xs.z - xs.y) < 0.0 {
        // The probe's shear has made it turn back.
        let turn = (xs.x - xs.y) / (xs.x - 2.0 * xs.y + xs.z);
        area = area_beside(quadratic_part(curve, 0.0, turn));
        curve = quadratic_part(curve, turn, 1.0);
    }
    return area + area_beside(curve);
}

// The mean winding number over the probe.
fn winding_of(outline: u32, probe: OutlineProbe) -> f32 {
    var winding = 0.0;
    var center = probe.center;
    var node = outline;
    let last = outline + art(outline + 1u).w;
    var end = last;
    // The node after the glyph that is being visited, or 0.
    var resume = 0u;
    while node < end {
        let ends = bitcast<vec4f>(art(node)) - center.xyxy;
        let words = art(node + 1u);
        let rest = bitcast<vec3f>(words.xyz);
        let is_curve = words.w == 0u;
        let is_glyph = words.w == GLYPH_NODE;
        let low = min(ends.xy, ends.zw);
        let high = max(ends.xy, ends.zw);
        var next = node + select(words.w, 2u, is_curve || is_glyph);
        if high.y > -probe.reach.y && low.y <= probe.reach.y && low.x < probe.reach.x {
            let heights = select(rest.xy - center.y, ends.yw, is_curve);
            let rise = select(share_below(probe, heights.y) - share_below(probe, heights.x), 0.0, is_glyph);
            if high.x < -probe.reach.x {
                winding += rise;
            } else if is_curve {
                let rises = ends.y < ends.w;
                let upwards = select(ends.zwxy, ends, rises);
                let curve = Quadratic(upwards.xy, rest.xy - center, upwards.zw);
                winding += select(-1.0, 1.0, rises) * share_beside(probe, curve);
            } else if is_glyph {
                resume = next;
                center = probe.center - rest.xy;
                next = words.z;
                end = next + art(next + 1u).w;
            } else if SOFT_EDGES && all((high - low) * probe.scale < vec2f(0.125)) {
                // A run this small counts as an upright line and a speck, which bounds the work for distant outlines.
                let middle = in_square(probe, 0.5 * (low + high));
                let speck = select(0.0, rest.z * probe.scale.x * probe.scale.y, all(abs(middle) < vec2f(0.5)));
                winding += rise * saturate(0.5 - middle.x) - speck;
            } else {
                next = node + 2u;
            }
        }
        node = next;
        if node == end && resume != 0u {
            node = resume;
            end = last;
            center = probe.center;
            resume = 0u;
        }
    }
    return winding;
}

// Makes what is whole or empty but for rounding exactly so.
fn snapped_coverage(coverage: f32) -> f32 {
    return select(select(0.0, coverage, coverage > 0.0005), 1.0, coverage > 0.9995);
}

fn outline_coverage(outline: u32, probe: OutlineProbe) -> f32 {
    let winding = winding_of(outline & ~EVEN_ODD, probe);
    return snapped_coverage(abs(winding - select(0.0, 2.0 * round(0.5 * winding), outline >= EVEN_ODD)));
}
