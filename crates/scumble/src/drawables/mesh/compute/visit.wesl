// What a triangle does to the samples that it covers.
//
// The first visit leaves at each sample the greatest of all depths, each less its triangle's tolerance. The second offers the
// sample to every triangle whose depth, with its tolerance, reaches that, and the latest of them keeps it. Neither depends on the
// order of the threads, or on whether what is hidden was drawn.

import constants::{ADDITIVE, MASKED, SAMPLES, SECTIONED, TIES};
@if(EVERY_FRAGMENT) import pass::witness;
@if(LISTS_COLORS) import pass::{list_color, shown_samples};
import package::draws::color::Shaded;
import package::draws::ids::{Found, KIND_SURFACE, NO_PRIMITIVE, is_faint};
import package::draws::owners::is_outranked;
import package::draws::removed::is_removed;
import package::gpu_scene::looks::is_later;
import package::shading::lighting::shade;
import package::shading::normals::smooth_normal;
import package::shading::surface::{base_color, is_cut_out, surface_at};
import package::shading::types::Fragment;
import package::view::rays::position_at;
import package::view::uniform::{view, view_origin};
import super::interpolate::{Face, face_of, fragment_at};
import super::plane::{Plane, depths_of, distance_of, is_turned_away, nearness_at, plane_of, unbounded};
import super::triangle::{EIGHTHS_X, EIGHTHS_Y, Triangle, first_index_of};
import super::work::{RECORD_CUT, WINNERS, atomics, current_step, places_of, record_of};

// The triangle that this thread draws.
var<private> visitor: Triangle;
var<private> visitor_id: u32;
var<private> visitor_plane: Plane;
// It is found when a fragment first needs it.
var<private> visitor_face: Face;
var<private> has_face: bool;

// Returns false if there is nothing to draw.
fn begin_visit(triangle: Triangle, id: u32) -> bool {
    visitor = triangle;
    visitor_id = id;
    visitor_plane = plane_of(triangle);
    has_face = false;
    return !is_turned_away(triangle, visitor_plane);
}

// By render layer, explicit order and traversal, then by the parts of one node, and by the triangles of one mesh.
fn comes_after(id: u32, other_id: u32) -> bool {
    let own = record_of(id);
    let other = record_of(other_id);
    if own.render_layer != other.render_layer {
        return own.render_layer > other.render_layer;
    }
    if own.slot != other.slot {
        return is_later(own.slot, other.slot);
    }
    // Positions wrap around.
    let ahead = bitcast<i32>((own.detail & 0xfff00000u) - (other.detail & 0xfff00000u));
    return select(ahead > 0, first_index_of(own, id) > first_index_of(other, other_id), ahead == 0);
}

// An id that was taken out goes back in for as long as it comes after the one that replaced it. So the latest is never dropped.
fn settle(place: u32, taken_out: u32) {
    var placed = visitor_id;
    var held = taken_out;
    while held != 0u && comes_after(held, placed) {
        placed = held;
        held = atomicExchange(&atomics[place], placed);
    }
}

// `inside` has a bit for each sample that is covered.
fn visitor_fragment(pixel: vec2i, inside: u32) -> Fragment {
    if !has_face {
        visitor_face = face_of(visitor, visitor_plane);
        has_face = true;
    }
    let first = firstTrailingBit(inside);
    let sample = vec2f(pixel) + vec2f(f32(EIGHTHS_X[first]), f32(EIGHTHS_Y[first])) / 8.0;
    return fragment_at(visitor, visitor_plane, visitor_face, vec2f(pixel) + 0.5, sample);
}

fn bits_of(samples: vec4<bool>) -> u32 {
    return dot(vec4u(samples), vec4u(1u, 2u, 4u, 8u));
}

// Its depth at a pixel's centre, even if that is outside it, and all else of a fragment but the colour.
fn uncolored(pixel: vec2i, inside: u32) -> Shaded {
    let centre = vec2f(pixel) + 0.5;
    let plane = unbounded(visitor_plane);
    let nearness = nearness_at(plane, centre.xxxx, centre.yyyy).x;
    let bias = plane.bias.x + plane.bias.y * abs(view.depth_terms.x * nearness);
    let depth = fma(view.depth_terms.x, nearness, view.depth_terms.y) + bias;
    let record = visitor.record;
    let in_target = centre + vec2f(view_origin());
    return Shaded(in_target, depth, view.depth_terms.x * plane.nearness.xy, inside, vec4f(0.0), record.slot, record.material);
}

// Whether its material leaves no trace at a pixel, or it blends and loses to an opaque mesh in its plane.
fn is_absent(pixel: vec2i, inside: u32) -> bool {
    @if(MASKED) return is_cut_out(visitor_fragment(pixel, inside));
    @elif(BLENDED) {
        let shaded = uncolored(pixel, inside);
        return is_outranked(shaded.pixel, shaded.depth, shaded.depth_slope, shaded.slot)
            || is_faint(base_color(visitor_fragment(pixel, inside)).a);
    }
    @else return false;
}

fn load(place: u32, is_wanted: bool) -> f32 {
    if is_wanted {
        return bitcast<f32>(atomicLoad(&atomics[place]));
    }
    return 2.0;
}

// All four requests go out before any answer is waited for.
fn fronts_at(at: vec4u, are_wanted: vec4<bool>) -> vec4f {
    return vec4f(load(at.x, are_wanted.x), load(at.y, are_wanted.y), load(at.z, are_wanted.z), load(at.w, are_wanted.w));
}

fn raise(place: u32, depth: f32, is_shown: bool) -> f32 {
    if is_shown {
        return bitcast<f32>(atomicMax(&atomics[place], bitcast<u32>(depth)));
    }
    return 2.0;
}

fn claim(place: u32, is_shown: bool) -> u32 {
    if is_shown {
        return atomicExchange(&atomics[place], visitor_id);
    }
    return 0u;
}

// Returns whether the triangle may win any of the samples.
fn visit(pixel: vec2i, inside: vec4<bool>) -> bool {
    let x = f32(pixel.x) + vec4f(EIGHTHS_X) / 8.0;
    let y = f32(pixel.y) + vec4f(EIGHTHS_Y) / 8.0;
    let nearness = nearness_at(visitor_plane, x, y);
    let depths = depths_of(visitor_plane, nearness);
    let tolerance = depths.tolerance * f32(TIES);
    var shown = inside & depths.are_within;
    @if(CLIPPED) let may_be_cut = true;
    @else let may_be_cut = SECTIONED && (visitor.record.flags & RECORD_CUT) != 0u;
    if may_be_cut {
        for (var i = 0u; i < SAMPLES; i++) {
            shown[i] = shown[i] && !is_removed(visitor.record.slot, position_at(vec2f(x[i], y[i]), distance_of(nearness[i])));
        }
    }
    if !any(shown) {
        return false;
    }

    @if(EVERY_FRAGMENT) {
        if !is_absent(pixel, 1u) {
            let fragment = visitor_fragment(pixel, 1u);
            let found = Found(fragment.slot, fragment.position, smooth_normal(fragment), KIND_SURFACE, NO_PRIMITIVE);
            witness(vec2f(pixel) + 0.5, found, visitor.record.draw);
        }
        return false;
    }
    @elif(LISTS_COLORS) {
        var shaded = uncolored(pixel, bits_of(shown));
        let unhidden = shown_samples(shaded);
        if any(unhidden != vec4u(0u)) && !is_outranked(shaded.pixel, shaded.depth, shaded.depth_slope, shaded.slot) {
            let fragment = visitor_fragment(pixel, shaded.coverage);
            let surface = surface_at(fragment);
            let alpha = surface.color.a;
            shaded.color = vec4f(shade(surface, fragment.position) * alpha, select(alpha, 0.0, ADDITIVE));
            list_color(shaded, unhidden);
        }
        return false;
    }
    @else {
        let places = places_of(vec2u(pixel) + view_origin(), SAMPLES);
        let strides = places.stride * vec4u(0u, 1u, 2u, 3u);
        // An empty sample holds 0.
        let reach = max(depths.biased + tolerance, vec4f(1e-37));
        if MASKED || (TIES && current_step() == WINNERS) {
            shown &= reach >= fronts_at(places.depth + strides, shown);
        }
        if !any(shown) || is_absent(pixel, bits_of(inside)) {
            return false;
        }
        if TIES && current_step() == WINNERS {
            let at = places.id + strides;
            let held = vec4u(claim(at.x, shown.x), claim(at.y, shown.y), claim(at.z, shown.z), claim(at.w, shown.w));
            if any(held != vec4u(0u)) {
                for (var i = 0u; i < SAMPLES; i++) {
                    settle(at[i], held[i]);
                }
            }
            return false;
        }
        let own = max(depths.biased - tolerance, vec4f(1e-37));
        let at = places.depth + strides;
        let fronts =
            vec4f(raise(at.x, own.x, shown.x), raise(at.y, own.y, shown.y), raise(at.z, own.z, shown.z), raise(at.w, own.w, shown.w));
        return TIES && any(reach >= fronts);
    }
}
