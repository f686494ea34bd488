// The nearest surface of any volume at each sample: for the colours of those that are opaque, and for the ids and depths of all.
// A composite has its surface where its opacity passes one half.

import constants::HAS_COMPOSITES;
@if(!WITNESSES) import pass::is_wanted;
@if(WITNESSES) import pass::{is_wanted, witness};
import package::draws::found::store_found;
import package::draws::ids::{Found, KIND_SURFACE, is_faint, note_albedo};
import package::gpu::math::direction_or;
import package::view::rays::{FARTHEST, depth_at_distance, position_at};
import package::view::samples::sample_offset;
import package::view::stored::{store_color, stored_depths};
import package::view::uniform::view;
import super::field::{gradient_at, voxel_at};
import super::march::{Piece, color_of_length, end_maximum_at, next_piece, no_piece, open_cursor, position_on};
import super::records::{MODE_COMPOSITE, MODE_MAXIMUM, MODE_SLICE, Volume, volumes};
import super::shade::shade_piece;

@group(3) @binding(0) var<uniform> region: vec4u;
// Of the opaque surfaces that the id pass has drawn.
@group(3) @binding(1) var drawn_depths: texture_depth_2d;

// The extinction that leaves half of the light.
const HALF = 0.69314718;

// Looks no farther than a distance.
fn first_surface(volume: Volume, pixel: vec2f, limit: f32) -> Piece {
    var cursor = open_cursor(volume, pixel);
    @if(DRAWN) end_maximum_at(volume, &cursor, textureLoad(drawn_depths, vec2u(pixel), 0));
    var start = cursor.start;
    var sum = vec4f(0.0);
    var left = HALF;
    while start <= limit {
        var piece = next_piece(volume, &cursor, start);
        if piece.end >= FARTHEST {
            break;
        }
        if HAS_COMPOSITES && piece.density.a > 0.0 {
            let length = min(piece.end - start, left / piece.density.a);
            sum += color_of_length(piece.density, length) * (1.0 - sum.a);
            left -= piece.density.a * (piece.end - start);
            if left <= 0.0 {
                piece.end = start + length;
                piece.color = sum / sum.a;
            }
        }
        if !is_faint(piece.color.a) && (volume.mode != MODE_MAXIMUM || piece.color.a >= 0.5) {
            return piece;
        }
        start = piece.end;
    }
    return no_piece();
}

fn depth_of(piece: Piece) -> f32 {
    return select(clamp(depth_at_distance(piece.end), 1e-37, 1.0), 0.0, piece.end >= FARTHEST);
}

@compute @workgroup_size(8, 8)
fn color_volumes(@builtin(global_invocation_id) id: vec3u) {
    let pixel = region.xy + id.xy;
    if any(pixel >= region.zw) {
        return;
    }
    let at = vec2f(pixel) + 0.5 + sample_offset(id.z);
    var nearest = no_piece();
    for (var number = 0u; number < volumes.count; number++) {
        let piece = first_surface(volumes.all[number], at, nearest.end);
        if piece.end <= nearest.end {
            nearest = piece;
        }
    }
    // The alpha of an opaque sample says how far it was pushed back, and must not be 0.
    store_color(pixel, id.z, select(vec4f(0.0), vec4f(shade_piece(nearest, at), 1e-3), nearest.end < FARTHEST));
    textureStore(stored_depths, pixel, id.z, vec4f(depth_of(nearest)));
}

fn found_at(volume: Volume, piece: Piece, pixel: vec2f) -> Found {
    let position = position_at(pixel, piece.end);
    let in_voxels = volume.eye + volume.to_voxels * position;
    var normal = piece.normal;
    if volume.mode == MODE_SLICE {
        normal = volume.plane.xyz * volume.to_voxels;
    } else if all(normal == vec3f(0.0)) && volume.mode != MODE_MAXIMUM {
        normal = gradient_at(volume, in_voxels, piece.texel) * volume.to_voxels;
    }
    normal = direction_or(normal, view.forward);
    let facing = select(normal, -normal, dot(normal, view.forward) > 0.0);
    return Found(volume.slot, position, facing, KIND_SURFACE, voxel_at(volume, in_voxels, piece.texel));
}

@compute @workgroup_size(8, 8)
fn find_volumes(@builtin(global_invocation_id) id: vec3u) {
    let pixel = region.xy + id.xy;
    if any(pixel >= region.zw) {
        return;
    }
    let centre = vec2f(pixel) + 0.5;
    var nearest = no_piece();
    var found = Found();
    for (var number = 0u; number < volumes.count; number++) {
        let volume = volumes.all[number];
        if !is_wanted(volume.slot) {
            continue;
        }
        let piece = first_surface(volume, centre, nearest.end);
        if piece.end < FARTHEST && piece.end <= nearest.end {
            @if(WITNESSES) witness(centre, found_at(volume, piece, centre), volume.draw);
            @if(!WITNESSES) nearest = piece;
            @if(!WITNESSES && IDENTIFIES) found = found_at(volume, piece, centre);
        }
    }
    note_albedo(nearest.color.rgb);
    @if(IDENTIFIES) store_found(pixel, found, depth_of(nearest));
    @else textureStore(stored_depths, pixel, 0, vec4f(depth_of(nearest)));
}
