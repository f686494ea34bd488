// From the winner of each sample to what a pass makes of it.

import constants::SAMPLES;
import package::draws::albedo::note_surface;
import package::draws::found::{store_details, store_place};
import package::draws::ids::{Found, KIND_TRIANGLE};
import package::draws::owners::owner_texel;
import package::gpu::dispatch::workgroup_number;
import package::gpu_scene::geometry::primitive_at;
import package::shading::lighting::shade;
import package::shading::normals::smooth_normal;
import package::shading::surface::surface_at;
import package::shading::types::Fragment;
import package::view::stored::{PUSH_SCALE, store_color, stored_depths};
import package::view::ties::tie_margin;
import package::view::uniform::{view, view_origin};
import super::interpolate::{face_of, fragment_at};
import super::plane::{Plane, depths_of, nearness_at, plane_of, unbounded};
import super::triangle::{EIGHTHS_X, EIGHTHS_Y, Triangle, triangle_of};
import super::work::{Record, THREADS, append, atomics, current_number, list_at, places_of, record_of, work};

@group(3) @binding(10) var owners: texture_storage_2d<rg32uint, write>;

// The pixels to a side of a tile, and the most lists of those.
const TILE = 8u;
const TILE_LISTS = 256u;

fn winners_at(pixel: vec2u) -> vec4u {
    let places = places_of(pixel, SAMPLES);
    var ids = vec4u(0u);
    for (var sample = 0u; sample < SAMPLES; sample++) {
        ids[sample] = atomicLoad(&atomics[places.id + sample * places.stride]);
    }
    return ids;
}

fn list_of_draw(draw: u32) -> u32 {
    return draw % (work.job.list_count - work.job.first_tile_list);
}

// As the depth buffer holds a mesh: pushed back, so that whatever is drawn in its plane later passes.
fn pushed_back(plane: Plane, depths: vec4f) -> vec4f {
    let margin = tie_margin(depths.x, view.depth_terms.x * plane.nearness.xy);
    return max(depths - min(vec4f(margin), 0.01 * depths), vec4f(1e-37));
}

// Only the last render layer has anything that could lie in its plane and come earlier.
fn store_owner(pixel: vec2u, record: Record, plane: Plane) {
    @if(OWNED && OWNS) {
        let centre = vec2f(pixel - view_origin()) + 0.5;
        let depth = depths_of(plane, nearness_at(unbounded(plane), centre.xxxx, centre.yyyy)).biased.x;
        let texel = owner_texel(record.slot, depth) * u32(record.render_layer == work.job.render_layers.y);
        textureStore(owners, pixel, vec4u(texel, 0u, 0u));
    }
}

fn found_of(triangle: Triangle, fragment: Fragment) -> Found {
    let number = primitive_at(triangle.record.mesh, triangle.first_index, 3u);
    return Found(fragment.slot, fragment.position, smooth_normal(fragment), KIND_TRIANGLE, number);
}

fn store_albedo(pixel: vec2u, triangle: Triangle, fragment: Fragment) {
    note_surface(fragment);
    store_details(pixel, found_of(triangle, fragment));
}

var<workgroup> draws_in_tile: array<atomic<u32>, TILE_LISTS / 32u>;

// Lists each tile for the draws that show in it, and empties the samples that have no winner.
@compute @workgroup_size(TILE, TILE)
fn list_tiles(
    @builtin(global_invocation_id) offset: vec3u,
    @builtin(workgroup_id) tile: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let pixel = work.job.region.xy + offset.xy;
    if all(pixel < work.job.region.zw) {
        let ids = winners_at(pixel);
        for (var sample = 0u; sample < SAMPLES; sample++) {
            if ids[sample] == 0u && work.job.is_first_round != 0u {
                store_color(pixel, sample, vec4f(0.0));
                textureStore(stored_depths, pixel, sample, vec4f(0.0));
                @if(OWNED && OWNS) if sample == 0u {
                    textureStore(owners, pixel, vec4u(0u));
                }
            } else if ids[sample] != 0u && (sample == 0u || ids[sample] != ids.x) {
                let list = list_of_draw(record_of(ids[sample]).draw);
                atomicOr(&draws_in_tile[list / 32u], 1u << (list % 32u));
            }
        }
    }
    workgroupBarrier();
    for (var list = thread; list < TILE_LISTS; list += TILE * TILE) {
        if ((atomicLoad(&draws_in_tile[list / 32u]) >> (list % 32u)) & 1u) != 0u {
            let own = work.job.first_tile_list + list;
            work.words[list_at(own).first + append(own, 1u).x] = tile.x | (tile.y << 16u);
        }
    }
}

// Shades each triangle of one draw once for each pixel, and stores that for the samples that it has won.
@compute @workgroup_size(THREADS)
fn shade_tiles(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let tiles = list_at(work.job.first_tile_list + list_of_draw(current_number()));
    let number = (workgroup_number(workgroup) * THREADS + thread) / (TILE * TILE);
    if number >= tiles.end {
        return;
    }
    let tile = work.words[tiles.first + number];
    let pixel = work.job.region.xy + vec2u(tile & 0xffffu, tile >> 16u) * TILE + vec2u(thread, thread / TILE) % TILE;
    if any(pixel >= work.job.region.zw) {
        return;
    }
    var waiting = winners_at(pixel);
    for (var sample = 0u; sample < SAMPLES; sample++) {
        waiting[sample] *= u32(record_of(waiting[sample]).draw == current_number());
    }
    while any(waiting != vec4u(0u)) {
        // By sample, as ids depend on the order of threads, and a driver may round each turn of a loop differently.
        let pair = select(waiting.zw, waiting.xy, any(waiting.xy != vec2u(0u)));
        let id = select(pair.y, pair.x, pair.x != 0u);
        let won = waiting == vec4u(id);
        let triangle = triangle_of(record_of(id), id);
        let plane = plane_of(triangle);
        let corner = vec2f(pixel - view_origin());
        let x = corner.x + vec4f(EIGHTHS_X) / 8.0;
        let y = corner.y + vec4f(EIGHTHS_Y) / 8.0;
        let depths = depths_of(plane, nearness_at(plane, x, y)).biased;
        let pushed = pushed_back(plane, depths);
        if won.x {
            store_owner(pixel, triangle.record, plane);
        }
        let inside = vec2f(dot(x, vec4f(won)), dot(y, vec4f(won))) / dot(vec4f(won), vec4f(1.0));
        let fragment = fragment_at(triangle, plane, face_of(triangle, plane), corner + 0.5, inside);
        @if(FINDS) store_place(pixel, found_of(triangle, fragment), depths.x);
        @if(FINDS && ALBEDO) store_albedo(pixel, triangle, fragment);
        let color = shade(surface_at(fragment), fragment.position);
        for (var sample = 0u; sample < SAMPLES; sample++) {
            if won[sample] {
                let push = max(PUSH_SCALE * (depths[sample] / pushed[sample] - 1.0), 1e-3);
                store_color(pixel, sample, vec4f(color, min(push, PUSH_SCALE)));
                textureStore(stored_depths, pixel, sample, vec4f(pushed[sample]));
            }
        }
        waiting = select(waiting, vec4u(0u), won);
    }
}

@compute @workgroup_size(TILE, TILE)
fn store_ids(@builtin(global_invocation_id) offset: vec3u) {
    let pixel = work.job.region.xy + offset.xy;
    if any(pixel >= work.job.region.zw) {
        return;
    }
    let id = winners_at(pixel).x;
    if id != 0u {
        let triangle = triangle_of(record_of(id), id);
        let centre = vec2f(pixel - view_origin()) + 0.5;
        let plane = plane_of(triangle);
        let depth = depths_of(plane, nearness_at(plane, centre.xxxx, centre.yyyy)).biased;
        let found = found_of(triangle, fragment_at(triangle, plane, face_of(triangle, plane), centre, centre));
        store_place(pixel, found, depth.x);
        @if(!BATCHED) store_details(pixel, found);
        textureStore(stored_depths, pixel, 0, pushed_back(plane, depth));
        store_owner(pixel, triangle.record, plane);
    } else if work.job.is_first_round != 0u {
        textureStore(stored_depths, pixel, 0, vec4f(0.0));
        @if(OWNED && OWNS) textureStore(owners, pixel, vec4u(0u));
    }
}

// For the pixels that one draw has won.
@compute @workgroup_size(TILE, TILE)
fn store_albedos(@builtin(global_invocation_id) offset: vec3u) {
    let pixel = work.job.region.xy + offset.xy;
    if any(pixel >= work.job.region.zw) {
        return;
    }
    let id = winners_at(pixel).x;
    if id != 0u && record_of(id).draw == current_number() {
        let triangle = triangle_of(record_of(id), id);
        let centre = vec2f(pixel - view_origin()) + 0.5;
        let plane = plane_of(triangle);
        store_albedo(pixel, triangle, fragment_at(triangle, plane, face_of(triangle, plane), centre, centre));
    }
}

@compute @workgroup_size(TILE, TILE)
fn store_depths(@builtin(global_invocation_id) offset: vec3u) {
    let pixel = work.job.region.xy + offset.xy;
    if all(pixel < work.job.region.zw) {
        textureStore(stored_depths, pixel, 0, vec4f(bitcast<f32>(atomicLoad(&atomics[places_of(pixel, 1u).depth]))));
    }
}
