// Decides which labels show. One workgroup takes them in the order of their rank: all its threads test one each against the depths and
// the cells that are taken, and the first then gives cells to those that passed, one after another.

import package::view::rays::distance_at_depth;
import package::view::uniform::{to_clip, view};
import super::sheet::Sheets;

struct Label {
    frame: vec4u,
    // Relative to the eye.
    anchor: vec3f,
    sheet: u32,
    avoids_overlap: u32,
    order: u32,
}

@group(1) @binding(0) var<storage, read_write> sheets: Sheets;
@group(1) @binding(1) var<storage> labels: array<Label>;
// A bit for each cell, in rows.
@group(1) @binding(2) var<storage, read_write> taken: array<u32>;
@group(1) @binding(3) var occluders: texture_depth_2d;
// For each sheet, whether the reduced picture of a still has hidden it.
@group(1) @binding(4) var<storage, read_write> verdicts: array<u32>;

// The pixels to a side of a cell.
const CELL = 4u;
const THREADS = 256u;
// An anchor may lie behind a surface by the length of this many pixels, and by this share of its distance.
const SLACK = vec2f(2.0, 1e-3);

var<workgroup> candidates: array<atomic<u32>, THREADS / 32u>;

// An anchor on a surface shows, however that is turned, as the farthest pixel around it counts.
fn is_hidden(anchor: vec3f) -> bool {
    let clip = to_clip(anchor);
    let pixel = floor((clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.size);
    if clip.w <= 0.0 || any(pixel < vec2f(0.0)) || any(pixel >= view.size) {
        return clip.w <= 0.0;
    }
    var farthest = 1.0;
    for (var i = 0; i < 9; i++) {
        let neighbour = clamp(vec2i(pixel) + vec2i(i % 3, i / 3) - 1, vec2i(0), vec2i(view.size) - 1);
        farthest = min(farthest, textureLoad(occluders, neighbour, 0));
    }
    let slack = dot(SLACK, vec2f(clip.w * length(view.across[0]), select(clip.w, 0.0, view.orthographic != 0u)));
    return farthest > 0.0 && dot(view.forward, anchor) - slack > distance_at_depth(farthest);
}

// Whether none of a frame's cells is taken. If it `takes` them, they are from then on.
fn visit_cells(frame: vec4u, takes: bool) -> bool {
    let cells = (frame - vec4u(0u, 0u, 1u, 1u)) / CELL;
    let words = (u32(view.size.x) + 32u * CELL - 1u) / (32u * CELL);
    for (var word = cells.x / 32u; word <= cells.z / 32u; word++) {
        let ends = clamp(cells.xz, vec2u(32u * word), vec2u(32u * word + 31u)) % 32u;
        let mask = (0xffffffffu << ends.x) & (0xffffffffu >> (31u - ends.y));
        for (var row = cells.y; row <= cells.w; row++) {
            if takes {
                taken[row * words + word] |= mask;
            } else if (taken[row * words + word] & mask) != 0u {
                return false;
            }
        }
    }
    return true;
}

fn hide(label: Label) {
    sheets.all[label.sheet].size = 0u;
    @if(KEEPS_VERDICTS) verdicts[label.sheet] = 1u;
}

// A tile does not see all that decides, so it goes by the reduced picture.
@compute @workgroup_size(THREADS)
fn follow_verdicts(@builtin(local_invocation_index) thread: u32) {
    for (var number = thread; number < arrayLength(&labels); number += THREADS) {
        if verdicts[labels[number].sheet] != 0u {
            hide(labels[number]);
        }
    }
}

@compute @workgroup_size(THREADS)
fn hide_labels(@builtin(local_invocation_index) thread: u32) {
    for (var first = 0u; first < arrayLength(&labels); first += THREADS) {
        if first + thread < arrayLength(&labels) {
            let label = labels[first + thread];
            if is_hidden(label.anchor) || (label.avoids_overlap != 0u && !visit_cells(label.frame, false)) {
                hide(label);
            } else if label.avoids_overlap != 0u {
                atomicOr(&candidates[thread / 32u], 1u << (thread % 32u));
            }
        }
        workgroupBarrier();
        storageBarrier();
        for (var word = 0u; word < THREADS / 32u && thread == 0u; word++) {
            for (var bits = atomicExchange(&candidates[word], 0u); bits != 0u; bits &= bits - 1u) {
                let label = labels[first + 32u * word + firstTrailingBit(bits)];
                if visit_cells(label.frame, false) {
                    visit_cells(label.frame, true);
                } else {
                    hide(label);
                }
            }
        }
        workgroupBarrier();
        storageBarrier();
    }
}
