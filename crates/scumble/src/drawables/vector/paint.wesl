// Runs a sheet's program for one pixel, from the front to the back. Every pass comes through here. `program.rs` and
// `index.rs` give the layouts.
//
// In the id pass it tells `meet` of each member that leaves a mark, and goes on behind what is opaque while that asks for
// more.
//
// A masked layer paints its mask first, as a layer within it, and is passed over where that lets nothing through. A
// tile moves the pixel, and runs its commands again for each piece of it: see `tile.wesl`.

import constants::{HAS_CLIPS, HAS_LAYERS, HAS_MASKS, HAS_MESHES, HAS_TILES, SOFT_EDGES};
import tables::art;
import package::gpu::math::{from_srgb, to_srgb};
import package::gpu_scene::art::heap::art_word;
import package::gpu_scene::art::outline::{outline_coverage, outline_probe, snapped_coverage};
import package::gpu_scene::looks::{fade_of, tint_of};
import package::view::clips::{clip_coverage, mask_coverage};
import super::brush::{gradient_color, in_other_space};
import package::draws::ids::is_faint;
import super::members::meet;
import super::mesh::{mesh_adds, mesh_color};
import super::sheet::{SHEET_SLOT, SheetSpot, sheet_frame, sheets};
import super::tile::{PIECES, Tiling, after_piece, begin_tiling, piece_pixel};

const LAYER = 1u;
const SRGB = 2u;
const GRADIENT = 4u;
const MESH = 8u;
const SUMS = 16u;
const FRONT_ONLY = 32u;
const BACK_ONLY = 64u;
const LUMINANCE_MASK = 128u;
const ALPHA_MASK = 256u;
const TILE = 512u;
const NEVER_PICKED = 1024u;
const PICKED_THROUGH_PATTERN = 2048u;
const PICKED_AS_TARGET = 4096u;

const ANY_MASK = LUMINANCE_MASK | ALPHA_MASK;

const COMMAND_ROWS = 5u;
const NO_COMMAND = 0xffffffffu;
const UNLISTED = 0xffffffffu;
const CELL_MARGIN = 0.25;

// Below this many open layers, the edge of a clip is soft. With `MAX_LAYERS` and one mesh, that fills the stack.
const SOFT_CLIPS = 7u;
// A mask or a pattern takes two places more, and `PainterRole::MAX_DEPTH` of them may be open.
const STACK = select(1u, 16u, HAS_LAYERS) + select(0u, 16u, HAS_MASKS);
// `PainterRole::MAX_PATTERN_DEPTH`.
const TILE_STACK = select(1u, 4u, HAS_TILES);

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

// How much a finished mask lets through. The weights are those of CSS Masking.
fn mask_value(color: vec4f, flags: u32) -> f32 {
    let luminance = dot(color.rgb, vec3f(0.2125, 0.7154, 0.0721));
    return snapped_coverage(select(color.a, luminance, (flags & LUMINANCE_MASK) != 0u));
}

// How far from its centre a pixel may meet a box. A little is added, as boxes are rounded: it is for the outline to say
// on which side of its edge a centre lies.
fn reach_of(pixel: mat3x2f) -> vec2f {
    return select(1e-3, 0.501, SOFT_EDGES) * (abs(pixel[1]) + abs(pixel[2])) + 1e-6 * abs(pixel[0]);
}

// What a fill paints with, in its blend space and with straight alpha.
fn fill_color(spot: SheetSpot, command: u32, flags: u32, slot: u32, local: mat3x2f) -> vec4f {
    let brush = art(command + 3u).z;
    let last = art(command + 4u);
    let is_srgb = (flags & SRGB) != 0u;
    @if(HAS_MESHES) if (flags & MESH) != 0u {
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
        unclipped *= clip_coverage(sheets.all[sheet].clip, spot.position[0], spot.position[1], spot.position[2]);
    }
    if unclipped == 0.0 {
        return vec4f(0.0);
    }
    let program = sheet_frame(sheet).program;
    let whole_reach = select(vec2f(0.0), 0.5 * (abs(spot.point[1]) + abs(spot.point[2])), SOFT_EDGES);
    let listing = listing_of(art(program), spot.point[0], max(whole_reach.x, whole_reach.y));
    var pixel = mat3x2f(spot.point[0], spot.point[1] * listing.shrink, spot.point[2] * listing.shrink);
    var reach = reach_of(pixel);
    let hidden_side = select(BACK_ONLY, FRONT_ONLY, sheets.all[sheet].shows_back != 0u);

    var stack: array<Outer, STACK>;
    var depth = 0u;
    var color = vec4f(0.0);
    var tilings: array<Tiling, TILE_STACK>;
    var tiles = 0u;
    var end = NO_COMMAND;
    var space = 0u;
    var skip_until = 0u;
    var wants_more = false;
    var pattern_target = SHEET_SLOT;
    var next = 0u;
    while next < listing.count || (HAS_LAYERS && depth > 0u) {
        var number = select(NO_COMMAND, next, next < listing.count);
        if listing.first_word != 0u && number != NO_COMMAND {
            number = art_word(listing.first_word + next);
        }

        if HAS_LAYERS && number >= end {
            if HAS_TILES && (space & TILE) != 0u {
                let tiling = after_piece(tilings[tiles - 1u], color);
                if tiling.piece < PIECES {
                    tilings[tiles - 1u] = tiling;
                    pixel = piece_pixel(tiling);
                    reach = reach_of(pixel);
                    color = vec4f(0.0);
                    next = tiling.restart;
                    skip_until = 0u;
                    continue;
                }
                tiles--;
                pixel = tiling.pixel;
                reach = reach_of(pixel);
                color = vec4f(tiling.sum.rgb, snapped_coverage(tiling.sum.a));
            }
            depth--;
            let outer = stack[depth];
            if HAS_MASKS && (space & ANY_MASK) != 0u {
                let value = mask_value(color, space);
                stack[depth - 1u].factor = value;
                color = vec4f(0.0);
                skip_until = select(skip_until, outer.end, value == 0.0);
            } else {
                color = merged_layer(outer, color, space);
            }
            end = outer.end;
            space = outer.flags;
            continue;
        }

        next++;
        if number < skip_until {
            continue;
        }
        let command = program + 1u + COMMAND_ROWS * number;
        let bounds = bitcast<vec4f>(art(command));
        // A layer's box holds all that its members paint, so they are passed over with it. Those of a tile lie elsewhere.
        if any(pixel[0] + reach < bounds.xy) || any(pixel[0] - reach > bounds.zw) {
            if HAS_TILES && (art(command + 2u).w & TILE) != 0u {
                skip_until = art(command + 3u).z;
            }
            continue;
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
        if !is_layer && ((owner.y & sheets.layers) == 0u || (flags & hidden_side) != 0u) {
            continue;
        }
        let matrix = bitcast<vec4f>(art(command + 1u));
        let local = mat2x2f(matrix.xy, matrix.zw) * mat3x2f(pixel[0] - bitcast<vec2f>(head.xy), pixel[1], pixel[2]);
        let probe = outline_probe(local[0], local[1], local[2]);

        if HAS_MASKS && (flags & (ANY_MASK | TILE)) != 0u {
            stack[depth] = Outer(color, end, space, 1.0);
            depth++;
            color = vec4f(0.0);
            end = owner.z;
            space = flags;
            if HAS_TILES && (flags & TILE) != 0u {
                tilings[tiles] = begin_tiling(command, next, pixel, local);
                pixel = piece_pixel(tilings[tiles]);
                reach = reach_of(pixel);
                tiles++;
            } else {
                stack[depth] = Outer(color, end, flags & SRGB, 1.0);
                depth++;
                end = art(command + 4u).y;
            }
            continue;
        }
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
            let slot = select(owner.x, sheets.all[sheet].slot, owner.x == SHEET_SLOT);
            let straight = fill_color(spot, command, flags, slot, local);
            // What is in a mask would fade its target a second time.
            let fade = select(fade_of(slot), 1.0, HAS_MASKS && (flags & (NEVER_PICKED | PICKED_THROUGH_PATTERN)) != 0u);
            let alpha = straight.a * coverage * bitcast<f32>(owner.w) * fade;
            let adds = HAS_MESHES && (flags & MESH) != 0u && mesh_adds(art(command + 4u));
            let showing = select(1.0 - color.a, 1.0, (flags & SUMS) != 0u);
            if HAS_TILES && (flags & PICKED_THROUGH_PATTERN) != 0u && color.a == 0.0 {
                pattern_target = slot;
            }
            color += showing * alpha * vec4f(straight.rgb, f32(!adds));
            color.a = select(color.a, 1.0, color.a > 0.9998);
            @if(!LIT) if !is_faint(alpha) && (flags & (NEVER_PICKED | PICKED_THROUGH_PATTERN)) == 0u {
                wants_more = meet(select(slot, pattern_target, HAS_TILES && (flags & PICKED_AS_TARGET) != 0u), spot);
            }
        }
    }
    color *= unclipped;
    return vec4f(min(color.rgb, vec3f(65504.0)), select(color.a, 1.0, color.a > 0.9995));
}
