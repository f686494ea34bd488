// What a volume holds at a position, and how that looks.

import constants::HAS_LABELS;
import grids::{exact_texel, filtered_texel};
import super::records::{BINS, BRICK, IS_LABELLED, MODE_SLICE, Volume, volumes};

// The bits of the half that stands for the first label.
const FIRST_LABEL = 0x400u;

fn is_labelled(volume: Volume) -> bool {
    return HAS_LABELS && (volume.flags & IS_LABELLED) != 0u;
}

fn palette_row(volume: Volume, row: u32) -> vec4f {
    return bitcast<vec4f>(volumes.rows[volume.palette + row]);
}

fn label_color(volume: Volume, texel: f32) -> vec4f {
    return palette_row(volume, (pack2x16float(vec2f(texel, 0.0)) & 0xffffu) - FIRST_LABEL);
}

// The eight voxels around a position: their texels, and their weights there.
struct Around {
    near: vec4f,
    far: vec4f,
    near_weights: vec4f,
    far_weights: vec4f,
}

fn layer_of(volume: Volume, low: vec2i, high: vec2i, z: i32) -> vec4f {
    return vec4f(
        exact_texel(volume.grid, vec3i(low, z)),
        exact_texel(volume.grid, vec3i(high.x, low.y, z)),
        exact_texel(volume.grid, vec3i(low.x, high.y, z)),
        exact_texel(volume.grid, vec3i(high, z)),
    );
}

fn clamped(volume: Volume, voxel: vec3f) -> vec3i {
    return vec3i(clamp(voxel, vec3f(0.0), volume.size - 1.0));
}

fn voxels_around(volume: Volume, position: vec3f) -> Around {
    let first = floor(position - 0.5);
    let share = position - 0.5 - first;
    let low = clamped(volume, first);
    let high = clamped(volume, first + 1.0);
    let weights = vec4f(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec4f(vec2f(1.0 - share.y), share.yy);
    let near = layer_of(volume, low.xy, high.xy, low.z);
    return Around(near, layer_of(volume, low.xy, high.xy, high.z), weights * (1.0 - share.z), weights * share.z);
}

fn share_of_label(around: Around, label: f32) -> f32 {
    return dot(vec4f(around.near == vec4f(label)), around.near_weights) + dot(vec4f(around.far == vec4f(label)), around.far_weights);
}

// The label with the most weight, which gives smooth borders and never a label that is not there. A slice shows whole voxels.
fn label_at(volume: Volume, position: vec3f) -> f32 {
    if volume.mode == MODE_SLICE {
        return exact_texel(volume.grid, clamped(volume, floor(position)));
    }
    let around = voxels_around(volume, position);
    var best = vec2f(around.near.x, share_of_label(around, around.near.x));
    for (var corner = 1u; corner < 8u && best.y <= 0.5; corner++) {
        let label = select(around.near, around.far, corner >= 4u)[corner % 4u];
        let share = share_of_label(around, label);
        best = select(best, vec2f(label, share), share > best.y);
    }
    return best.x;
}

fn texel_at(volume: Volume, position: vec3f) -> f32 {
    if is_labelled(volume) {
        return label_at(volume, position);
    }
    return filtered_texel(volume.grid, position / volume.size);
}

// The index of the nearest voxel or, in a label map, of the nearest that has a label.
fn voxel_at(volume: Volume, position: vec3f, label: f32) -> u32 {
    var voxel = clamped(volume, floor(position));
    var nearest = 1e9;
    for (var corner = 0u; corner < 8u && is_labelled(volume); corner++) {
        let own = clamped(volume, floor(position - 0.5) + vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)));
        let apart = distance(vec3f(own) + 0.5, position);
        if apart < nearest && exact_texel(volume.grid, own) == label {
            nearest = apart;
            voxel = own;
        }
    }
    let size = vec3i(volume.size);
    return u32((voxel.z * size.y + voxel.y) * size.x + voxel.x);
}

// How the texels grow over a voxel along each axis; in a label map, how the share of one label does.
fn gradient_at(volume: Volume, position: vec3f, label: f32) -> vec3f {
    if is_labelled(volume) {
        var sum = vec3f(0.0);
        for (var corner = 0u; corner < 8u; corner++) {
            let way = vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) * 2.0 - 1.0;
            sum += way * share_of_label(voxels_around(volume, position + 0.9 * way), label);
        }
        return sum;
    }
    let at = position / volume.size;
    let steps = vec4f(1.0 / volume.size, 0.0);
    return 0.5 * vec3f(
        filtered_texel(volume.grid, at + steps.xww) - filtered_texel(volume.grid, at - steps.xww),
        filtered_texel(volume.grid, at + steps.wyw) - filtered_texel(volume.grid, at - steps.wyw),
        filtered_texel(volume.grid, at + steps.wwz) - filtered_texel(volume.grid, at - steps.wwz),
    );
}

// In bins of the window. It may lie beyond either end.
fn place_of(volume: Volume, texel: f32) -> f32 {
    var share = texel * volume.to_place.x + volume.to_place.y;
    if volume.to_place.z != 0.0 {
        share = log(max(share, 1e-20)) * volume.to_place.z;
    }
    return clamp(share, -64.0, 64.0) * f32(BINS);
}

fn between_rows(volume: Volume, first: u32, place: f32) -> vec4f {
    let within = clamp(place, 0.0, f32(BINS));
    let bin = min(u32(within), BINS - 1u);
    let low = palette_row(volume, first + bin);
    return low + (palette_row(volume, first + bin + 1u) - low) * (within - f32(bin));
}

// With straight alpha.
fn color_of_texel(volume: Volume, texel: f32) -> vec4f {
    if is_labelled(volume) {
        return label_color(volume, texel);
    }
    return between_rows(volume, 0u, place_of(volume, texel));
}

// A composite's mean extinction between two places, and that times its colour.
fn density_between(volume: Volume, places: vec2f) -> vec4f {
    var ends = vec2f(min(places.x, places.y), max(places.x, places.y));
    ends += vec2f(-0.5, 0.5) * max(1.0 - (ends.y - ends.x), 0.0);
    let below = min(ends, vec2f(0.0));
    let above = max(ends, vec2f(f32(BINS)));
    let outside = palette_row(volume, 0u) * (below.y - below.x) + palette_row(volume, 1u) * (above.y - above.x);
    return max(between_rows(volume, 2u, ends.y) - between_rows(volume, 2u, ends.x) + outside, vec4f(0.0)) / (ends.y - ends.x);
}

// The least and the greatest texel that a step from a brick can meet.
fn range_of_brick(volume: Volume, brick: vec3u) -> vec2f {
    let counts = (vec3u(volume.size) + BRICK - 1u) / BRICK;
    let word = (brick.z * counts.y + brick.y) * counts.x + brick.x;
    return unpack2x16float(volumes.rows[volume.bricks + word / 4u][word % 4u]);
}
