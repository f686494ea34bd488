// Runs a sheet's program for one pixel, from the front to the back. Every pass comes through here. `program.rs` and
// `index.rs` give the layouts.
//
// It tells `meet` of each member that leaves a mark, and goes on behind what is opaque while that asks for more.

const LAYER = 1u;
const SRGB = 2u;
const GRADIENT = 4u;
const MESH = 8u;
const SUMS = 16u;
const FRONT_ONLY = 32u;
const BACK_ONLY = 64u;

const COMMAND_ROWS = 5u;
// A command's slot if that is the sheet's.
const SHEET_SLOT = 0xffffffffu;
const UNLISTED = 0xffffffffu;
const CELL_MARGIN = 0.25;

// Below this many open layers, the edge of a clip is soft. With `MAX_LAYERS` and one mesh, that fills the stack.
const SOFT_CLIPS = 7u;
const STACK = select(1u, 16u, HAS_LAYERS);

// The commands that a pixel must run.
struct Listing {
    // 0 if they are all of the program's.
    first_word: u32,
    count: u32,
    // Shrinks the pixel to what the list holds.
    shrink: f32,
}

fn listing_of(header: vec4u, point: vec2f, reach: f32) -> Listing {
    if header.y == 0u {
        return Listing(0u, header.x, 1.0);
    }
    var cell = art(header.y);
    var half_side = bitcast<f32>(header.z);
    var center = vec2f(0.0);
    while cell.z != 0u && (cell.y == UNLISTED || reach <= 0.5 * CELL_MARGIN * half_side) {
        let beyond = point >= center;
        half_side *= 0.5;
        center += select(vec2f(-half_side), vec2f(half_side), beyond);
        cell = art(cell.z + u32(beyond.x) + 2u * u32(beyond.y));
    }
    // The root lists everything, however far it reaches.
    let is_root = half_side == bitcast<f32>(header.z);
    let margin = CELL_MARGIN * half_side;
    return Listing(cell.x, cell.y, select(margin / reach, 1.0, is_root || reach <= margin));
}

// What is set aside while a layer is painted.
struct Outer {
    color: vec4f,
    // The number of the first command after the outer layer, and its flags.
    end: u32,
    flags: u32,
    // What the inner layer is multiplied by.
    factor: f32,
}

// A finished layer, under what lies in front of it.
fn merged_layer(outer: Outer, inner: vec4f, flags: u32) -> vec4f {
    var color = inner / max(inner.a, 1.0);
    if ((flags ^ outer.flags) & SRGB) != 0u {
        color = in_other_space(color, (flags & SRGB) != 0u);
    }
    return outer.color + (1.0 - outer.color.a) * outer.factor * color;
}

// What a fill paints with, in its blend space and with straight alpha.
fn fill_color(spot: SheetSpot, command: u32, flags: u32, slot: u32, local: mat3x2f) -> vec4f {
    let brush = art(command + 3u).z;
    let last = art(command + 4u);
    let is_srgb = (flags & SRGB) != 0u;
    if (flags & MESH) != 0u {
        let color = mesh_color(spot, brush, last, slot, local);
        return vec4f(select(color.rgb, to_srgb(color.rgb), is_srgb), color.a);
    }
    var color = bitcast<vec4f>(last);
    if (flags & GRADIENT) != 0u {
        color = gradient_color(brush, local[0]);
    }
    let tint = max(tint_of(slot), vec4f(0.0));
    if is_srgb && any(tint.rgb != vec3f(1.0)) {
        return vec4f(to_srgb(from_srgb(color.rgb) * tint.rgb), saturate(color.a * tint.a));
    }
    return vec4f(color.rgb * tint.rgb, saturate(color.a * tint.a));
}

// The sheet's linear, premultiplied colour at a spot. Its alpha is exactly 1 where it is opaque.
fn paint(sheet: u32, spot: SheetSpot) -> vec4f {
    var unclipped = f32(spot.meets);
    if HAS_CLIPS {
        unclipped *= clip_coverage(sheet_row(sheet, 2u).w, spot.position[0], spot.position[1], spot.position[2]);
    }
    if unclipped == 0.0 {
        return vec4f(0.0);
    }
    let program = sheet_frame(sheet).program;
    let point = spot.point[0];
    var reach = select(vec2f(0.0), 0.5 * (abs(spot.point[1]) + abs(spot.point[2])), SOFT_EDGES);
    let listing = listing_of(art(program), point, max(reach.x, reach.y));
    // A little more, as boxes are rounded: it is for the outline to say on which side of its edge a centre lies.
    reach = reach * listing.shrink + 1e-6 * abs(point) + 1e-3 * (abs(spot.point[1]) + abs(spot.point[2]));
    let steps = mat2x2f(spot.point[1], spot.point[2]) * listing.shrink;
    let hidden_side = select(BACK_ONLY, FRONT_ONLY, sheet_row(sheet, 3u).w != 0u);

    var stack: array<Outer, STACK>;
    var depth = 0u;
    var color = vec4f(0.0);
    var end = 0xffffffffu;
    var space = 0u;
    var skip_until = 0u;
    var wants_more = false;
    for (var i = 0u; i < listing.count; i++) {
        var number = i;
        if listing.first_word != 0u {
            number = art_word(listing.first_word + i);
        }
        if number < skip_until {
            continue;
        }
        let command = program + 1u + COMMAND_ROWS * number;
        let bounds = bitcast<vec4f>(art(command));
        // A layer's box holds those of its members, so they are passed over with it.
        if any(point + reach < bounds.xy) || any(point - reach > bounds.zw) {
            continue;
        }
        while HAS_LAYERS && number >= end {
            depth--;
            color = merged_layer(stack[depth], color, space);
            end = stack[depth].end;
            space = stack[depth].flags;
        }
        if color.a >= 1.0 && !wants_more {
            if depth == 0u {
                break;
            }
            skip_until = end;
            continue;
        }

        let head = art(command + 2u);
        let owner = art(command + 3u);
        let flags = head.w;
        let is_layer = HAS_LAYERS && (flags & LAYER) != 0u;
        if !is_layer && ((owner.y & sheets[0].y) == 0u || (flags & hidden_side) != 0u) {
            continue;
        }
        let matrix = bitcast<vec4f>(art(command + 1u));
        let local = mat2x2f(matrix.xy, matrix.zw) * mat3x2f(point - bitcast<vec2f>(head.xy), steps[0], steps[1]);
        let probe = outline_probe(local[0], local[1], local[2]);

        if is_layer {
            var factor = 1.0;
            if head.z != 0u {
                factor = mask_coverage(head.z, probe);
            }
            factor = select(round(factor), factor, depth < SOFT_CLIPS) * bitcast<f32>(art(command + 4u).x);
            if factor == 0.0 {
                skip_until = owner.z;
            } else if factor < 1.0 || (flags & (SRGB | SUMS)) != (space & SRGB) {
                stack[depth] = Outer(color, end, space, factor);
                depth++;
                color = vec4f(0.0);
                end = owner.z;
                space = flags;
            }
            continue;
        }
        let coverage = outline_coverage(head.z, probe);
        if coverage > 0.0 {
            let slot = select(owner.x, sheet_row(sheet, 1u).w, owner.x == SHEET_SLOT);
            let straight = fill_color(spot, command, flags, slot, local);
            let alpha = straight.a * coverage * bitcast<f32>(owner.w);
            let adds = (flags & MESH) != 0u && mesh_adds(art(command + 4u));
            let showing = select(1.0 - color.a, 1.0, (flags & SUMS) != 0u);
            color += showing * alpha * vec4f(straight.rgb, f32(!adds));
            color.a = select(color.a, 1.0, color.a > 0.9998);
            if alpha > 0.0 {
                wants_more = meet(slot, spot);
            }
        }
    }
    while HAS_LAYERS && depth > 0u {
        depth--;
        color = merged_layer(stack[depth], color, space);
        space = stack[depth].flags;
    }
    color *= unclipped;
    return vec4f(min(color.rgb, vec3f(65504.0)), select(color.a, 1.0, color.a > 0.9995));
}
