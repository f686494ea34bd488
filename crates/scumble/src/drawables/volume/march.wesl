// Cuts a ray through a volume into pieces. Each has one density all along, and may end in a surface.
//
// Steps are equal, and start where the ray enters what sections and the near plane leave of the volume. The steps in a brick that
// can show nothing are passed over, so skipping moves none of the others. Distances are along the view axis.

import constants::{HAS_COMPOSITES, HAS_MAXIMA, HAS_SLICES, HAS_SURFACES, SECTIONED};
import package::draws::removed::is_clipped;
import package::gpu::math::direction_or;
import package::shading::headlight::brightness_facing;
import package::view::rays::{FARTHEST, distance_at_depth, position_at};
import package::view::sections::{NO_SECTION, kept_of};
import package::view::uniform::view;
import super::field::{
    color_of_texel, density_between, gradient_at, is_labelled, label_color, palette_row, place_of, range_of_brick, texel_at,
};
import super::records::{BINS, BRICK, IS_CLIPPED, IS_LIT, MODE_COMPOSITE, MODE_MAXIMUM, MODE_SLICE, MODE_SURFACE, Volume};

// Each halves the step in which a surface lies.
const REFINEMENTS = 5u;
// A composite is shaded in full where its values change by this many bins over a voxel.
const STEEP = 12.0;
// The share of the window over which a maximum fades in.
const FADE = 0.125;

struct Cursor {
    // The point of the screen.
    pixel: vec2f,
    // A position is the first plus the second times a distance.
    origin: vec3f,
    direction: vec3f,
    start: f32,
    end: f32,
    step: f32,
    // The steps so far, and those that start in bricks which are known to have something.
    steps: f32,
    checked: f32,
    // At the last of them, unless that was passed over.
    texel: f32,
    knows_texel: bool,
    // Of the face through which it enters, in the world; zero if a solid is to be open there.
    entry_normal: vec3f,
    // What a corner removes from its middle; and the normal at the far end of that, with the end of the rest.
    gap: vec2f,
    beyond_gap: vec4f,
    // Of the label that it is in.
    brightness: f32,
    // The opacity of a composite so far, before its tint fades it.
    opacity: f32,
}

struct Piece {
    // `FARTHEST` once there are no more.
    end: f32,
    // For each unit of distance: the extinction, and that times the colour.
    density: vec4f,
    // Of what lies at its end: the colour with straight alpha, the normal if it is lit, and the texel.
    color: vec4f,
    normal: vec3f,
    texel: f32,
}

fn no_piece() -> Piece {
    return Piece(FARTHEST, vec4f(0.0), vec4f(0.0), vec3f(0.0), 0.0);
}

fn normal_of_cap(section: u32) -> vec3f {
    return select(view.sections.planes[section % 6u].xyz, vec3f(0.0), section == NO_SECTION);
}

fn open_cursor(volume: Volume, pixel: vec2f) -> Cursor {
    let eye = position_at(pixel, 0.0);
    let ray = position_at(pixel, 1.0) - eye;
    var cursor = Cursor();
    cursor.pixel = pixel;
    cursor.origin = volume.eye + volume.to_voxels * eye;
    let direction = volume.to_voxels * ray;
    cursor.direction = select(direction, vec3f(1e-20), abs(direction) < vec3f(1e-20));
    cursor.step = volume.step / length(direction);

    let to_faces = mat2x3f(-cursor.origin / cursor.direction, (volume.size - cursor.origin) / cursor.direction);
    let entries = min(to_faces[0], to_faces[1]);
    let exits = max(to_faces[0], to_faces[1]);
    let entry = max(entries.x, max(entries.y, entries.z));
    cursor.start = max(entry, distance_at_depth(1.0));
    cursor.end = min(min(exits.x, exits.y), min(exits.z, distance_at_depth(0.0)));
    cursor.entry_normal = vec3f(entries == vec3f(cursor.start)) * volume.to_voxels;
    if SECTIONED {
        let kept = kept_of(volume.slot, eye, ray, cursor.start);
        cursor.entry_normal = select(cursor.entry_normal, normal_of_cap(kept.span_caps.x), cursor.start < kept.span.x);
        cursor.start = kept.span.x;
        cursor.end = min(cursor.end, kept.span.y);
        cursor.gap = kept.gap;
        // A solid is followed up to the gap, and then from its cap beyond it.
        if volume.mode == MODE_SURFACE && kept.gap.x < cursor.end {
            cursor.beyond_gap = vec4f(normal_of_cap(kept.gap_caps.y), cursor.end);
            cursor.end = kept.gap.x;
        }
    }
    return cursor;
}

// A maximum is taken of what lies before the depth of an opaque surface.
fn end_maximum_at(volume: Volume, cursor: ptr<function, Cursor>, depth: f32) {
    if volume.mode == MODE_MAXIMUM {
        cursor.end = min(cursor.end, distance_at_depth(depth) - 0.5 * cursor.step);
    }
}

fn distance_of(cursor: Cursor, steps: f32) -> f32 {
    return min(cursor.start + cursor.step * steps, cursor.end);
}

fn position_on(cursor: Cursor, distance: f32) -> vec3f {
    return cursor.origin + cursor.direction * distance;
}

fn is_over(cursor: Cursor) -> bool {
    return !(cursor.start + cursor.step * cursor.steps < cursor.end);
}

fn is_kept(volume: Volume, cursor: Cursor, distance: f32) -> bool {
    let is_in_gap = SECTIONED && cursor.gap.x < distance && distance < cursor.gap.y;
    return !is_in_gap && ((volume.flags & IS_CLIPPED) == 0u || !is_clipped(volume.slot, position_at(cursor.pixel, distance)));
}

fn has_mode(volume: Volume, mode: u32) -> bool {
    let modes = vec4<bool>(HAS_COMPOSITES, HAS_MAXIMA, HAS_SURFACES, HAS_SLICES);
    return modes[mode] && (volume.mode == mode || dot(vec4u(modes), vec4u(1u)) == 1u);
}

// `greatest` is what a maximum has to beat.
fn can_show(volume: Volume, range: vec2f, greatest: f32) -> bool {
    if has_mode(volume, MODE_MAXIMUM) {
        return range.y > greatest;
    }
    if is_labelled(volume) {
        return range.x != range.y || (has_mode(volume, MODE_COMPOSITE) && label_color(volume, range.x).a > 0.0);
    }
    if has_mode(volume, MODE_SURFACE) {
        return range.x < volume.level && range.y >= volume.level;
    }
    return density_between(volume, vec2f(place_of(volume, range.x) - 0.5, place_of(volume, range.y) + 0.5)).a > 0.0;
}

// Moves on to the next step that starts in a brick with something to show.
fn skip_bricks(volume: Volume, cursor: ptr<function, Cursor>, greatest: f32) {
    while cursor.steps >= cursor.checked && !is_over(*cursor) {
        let position = position_on(*cursor, distance_of(*cursor, cursor.steps));
        let brick = floor(clamp(position, vec3f(0.0), volume.size - 0.5) / f32(BRICK));
        let exits = ((brick + vec3f(cursor.direction > vec3f(0.0))) * f32(BRICK) - position) / cursor.direction;
        let next = cursor.steps + clamp(ceil(min(exits.x, min(exits.y, exits.z)) / cursor.step), 1.0, 1e4);
        if can_show(volume, range_of_brick(volume, vec3u(brick)), greatest) {
            cursor.checked = next;
        } else {
            cursor.steps = next;
            cursor.knows_texel = false;
        }
    }
}

// Takes the next step that may show something. Returns its two distances, and the texels at those.
fn take_step(volume: Volume, cursor: ptr<function, Cursor>) -> vec4f {
    let ends = vec2f(distance_of(*cursor, cursor.steps), distance_of(*cursor, cursor.steps + 1.0));
    if !cursor.knows_texel {
        cursor.texel = texel_at(volume, position_on(*cursor, ends.x));
    }
    let taken = vec4f(ends, cursor.texel, texel_at(volume, position_on(*cursor, ends.y)));
    cursor.steps += 1.0;
    cursor.texel = taken.w;
    cursor.knows_texel = true;
    return taken;
}

fn surface_piece(volume: Volume, distance: f32, color: vec4f, normal: vec3f, texel: f32) -> Piece {
    let lit = select(vec3f(0.0), normal, (volume.flags & IS_LIT) != 0u);
    let own = direction_or(lit, vec3f(0.0));
    return Piece(distance, vec4f(0.0), color * volume.tint, select(own, -own, dot(own, view.forward) > 0.0), texel);
}

fn slice_of(volume: Volume, cursor: ptr<function, Cursor>) -> Piece {
    let distance = -dot(volume.plane, vec4f(cursor.origin, 1.0)) / dot(volume.plane.xyz, cursor.direction);
    // A slice that lies in a section's plane stays.
    let slack = 1e-5 * abs(distance);
    let is_met = cursor.steps == 0.0 && distance >= cursor.start - slack && distance <= cursor.end + slack;
    cursor.steps = 1.0;
    if !is_met || !is_kept(volume, *cursor, distance) {
        return no_piece();
    }
    let texel = texel_at(volume, position_on(*cursor, distance));
    return surface_piece(volume, distance, color_of_texel(volume, texel), vec3f(0.0), texel);
}

fn maximum_of(volume: Volume, cursor: ptr<function, Cursor>) -> Piece {
    // The texel, and its distance.
    var best = vec2f(-1e30, FARTHEST);
    loop {
        skip_bricks(volume, cursor, best.x);
        if is_over(*cursor) {
            break;
        }
        for (; cursor.steps < cursor.checked; cursor.steps += 1.0) {
            let distance = distance_of(*cursor, cursor.steps);
            let texel = texel_at(volume, position_on(*cursor, distance));
            if texel > best.x && is_kept(volume, *cursor, distance) {
                best = vec2f(texel, distance);
            }
        }
    }
    if best.y >= FARTHEST {
        return no_piece();
    }
    var color = color_of_texel(volume, best.x);
    color.a *= select(saturate(place_of(volume, best.x) / (FADE * f32(BINS))), 1.0, is_labelled(volume));
    return surface_piece(volume, best.y, color, vec3f(0.0), best.x);
}

// What a solid is at a texel: 0 outside it, and else a number that differs between labels.
fn solid_at(volume: Volume, texel: f32) -> f32 {
    if is_labelled(volume) {
        return select(0.0, texel, label_color(volume, texel).a > 0.0);
    }
    return f32(texel >= volume.level);
}

fn color_of_solid(volume: Volume, texel: f32) -> vec4f {
    if is_labelled(volume) {
        return label_color(volume, texel);
    }
    return palette_row(volume, 0u);
}

// The surface within a step whose ends differ.
fn crossing_in(volume: Volume, cursor: Cursor, whole: vec4f) -> Piece {
    var taken = whole;
    for (var i = 0u; i < REFINEMENTS; i++) {
        let middle = 0.5 * (taken.x + taken.y);
        let texel = texel_at(volume, position_on(cursor, middle));
        let is_before = solid_at(volume, texel) == solid_at(volume, taken.z);
        taken = select(vec4f(taken.x, middle, taken.z, texel), vec4f(middle, taken.y, texel, taken.w), is_before);
    }
    let share = select(saturate((volume.level - taken.z) / (taken.w - taken.z)), 1.0, is_labelled(volume));
    let distance = mix(taken.x, taken.y, share);
    let texel = select(taken.z, taken.w, solid_at(volume, taken.w) != 0.0);
    let normal = gradient_at(volume, position_on(cursor, distance), texel) * volume.to_voxels;
    return surface_piece(volume, distance, color_of_solid(volume, texel), direction_or(normal, view.forward), texel);
}

fn next_surface(volume: Volume, cursor: ptr<function, Cursor>) -> Piece {
    // A solid is closed where the volume's faces and capped sections cut it.
    if any(cursor.entry_normal != vec3f(0.0)) && !is_over(*cursor) {
        let texel = texel_at(volume, position_on(*cursor, cursor.start));
        let normal = cursor.entry_normal;
        cursor.entry_normal = vec3f(0.0);
        if solid_at(volume, texel) != 0.0 && is_kept(volume, *cursor, cursor.start) {
            return surface_piece(volume, cursor.start, color_of_solid(volume, texel), normal, texel);
        }
    }
    var taken = vec4f(0.0);
    var is_crossed = false;
    while !is_crossed {
        skip_bricks(volume, cursor, 0.0);
        if is_over(*cursor) {
            return no_piece();
        }
        taken = take_step(volume, cursor);
        is_crossed = solid_at(volume, taken.z) != solid_at(volume, taken.w) && is_kept(volume, *cursor, taken.y);
    }
    return crossing_in(volume, *cursor, taken);
}

fn cross_gap(cursor: ptr<function, Cursor>) {
    cursor.start = cursor.gap.y;
    cursor.end = cursor.beyond_gap.w;
    cursor.entry_normal = cursor.beyond_gap.xyz;
    cursor.beyond_gap = vec4f(0.0);
    cursor.steps = 0.0;
    cursor.checked = 0.0;
    cursor.knows_texel = false;
}

// The share of its colour that a composite shows at a position.
fn brightness_at(volume: Volume, cursor: Cursor, position: vec3f, texel: f32) -> f32 {
    if (volume.flags & IS_LIT) == 0u {
        return 1.0;
    }
    let gradient = gradient_at(volume, position, texel);
    let steepness = select((place_of(volume, texel + length(gradient)) - place_of(volume, texel)) / STEEP, 1.0, is_labelled(volume));
    let normal = direction_or(gradient * volume.to_voxels, view.forward);
    return mix(1.0, brightness_facing(abs(dot(normal, view.forward))), saturate(steepness));
}

// A tint's alpha multiplies the opacity of the whole, however dense that is. This is the share of a step's optical depth that it leaves.
fn faded_share(cursor: ptr<function, Cursor>, alpha: f32, optical_depth: f32) -> f32 {
    let before = cursor.opacity;
    cursor.opacity += (1.0 - before) * (1.0 - exp(-optical_depth));
    if optical_depth < 1e-2 {
        return alpha * (1.0 - before) / (1.0 - alpha * before);
    }
    return log((1.0 - alpha * before) / (1.0 - alpha * cursor.opacity)) / optical_depth;
}

fn next_slab(volume: Volume, cursor: ptr<function, Cursor>, last_end: f32) -> Piece {
    var piece = no_piece();
    skip_bricks(volume, cursor, 0.0);
    if is_over(*cursor) {
        return piece;
    }
    piece.end = distance_of(*cursor, cursor.steps);
    if piece.end > last_end {
        return piece;
    }

    let taken = take_step(volume, cursor);
    let position = position_on(*cursor, 0.5 * (taken.x + taken.y));
    piece.end = taken.y;
    if is_labelled(volume) {
        piece.texel = taken.w;
        piece.density = label_color(volume, taken.w);
    } else {
        piece.texel = 0.5 * (taken.z + taken.w);
        piece.density = density_between(volume, vec2f(place_of(volume, taken.z), place_of(volume, taken.w)));
    }
    if piece.density.a > 0.0 && (!is_labelled(volume) || taken.z != taken.w || cursor.brightness == 0.0) {
        cursor.brightness = brightness_at(volume, *cursor, position, piece.texel);
    }
    let along_ray = length(position_at(cursor.pixel, 1.0) - position_at(cursor.pixel, 0.0));
    var amount = volume.density_scale * along_ray * f32(is_kept(volume, *cursor, taken.y));
    if volume.tint.a < 1.0 {
        amount *= faded_share(cursor, volume.tint.a, piece.density.a * amount * (taken.y - taken.x));
    }
    piece.density *= vec4f(volume.tint.rgb * cursor.brightness, 1.0) * amount;
    return piece;
}

// The piece after one that ended at a distance.
fn next_piece(volume: Volume, cursor: ptr<function, Cursor>, last_end: f32) -> Piece {
    if has_mode(volume, MODE_COMPOSITE) {
        return next_slab(volume, cursor, last_end);
    }
    if has_mode(volume, MODE_SURFACE) {
        loop {
            let piece = next_surface(volume, cursor);
            if !SECTIONED || piece.end < FARTHEST || cursor.beyond_gap.w == 0.0 {
                return piece;
            }
            cross_gap(cursor);
        }
    }
    if has_mode(volume, MODE_SLICE) {
        return slice_of(volume, cursor);
    }
    if has_mode(volume, MODE_MAXIMUM) {
        return maximum_of(volume, cursor);
    }
    return no_piece();
}

// The premultiplied colour of some length of a density.
fn color_of_length(density: vec4f, length: f32) -> vec4f {
    return vec4f(density.rgb / max(density.a, 1e-30), 1.0) * (1.0 - exp(-density.a * length));
}
