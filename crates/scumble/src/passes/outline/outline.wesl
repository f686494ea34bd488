// Draws a line around the pixels whose slots are selected. `mod.rs` describes the steps.

struct Job {
    size: vec2u,
    first_highlight: u32,
    // The widest line, in whole physical pixels.
    reach: i32,
    scale_factor: f32,
    // The radius by which points are grown and shrunk.
    gap: i32,
}

struct Line {
    color: vec4f,
    // In logical pixels.
    width: f32,
}

const HIGHLIGHT = 1u << 31u;
// In the mark of a pixel at which something else covers what is selected, and the alpha of its fill.
const COVERED = 1u << 31u;
const FILL = 0.12;

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> lines: array<Line>;
// For each slot, up to the last that has ever had a line. `selections.rs` says what they mean.
@group(0) @binding(5) var<storage> slot_marks: array<u32>;
@group(0) @binding(2) var ids: texture_2d<u32>;
// For each pixel, one more than the number of its line, or 0.
@group(0) @binding(3) var<storage, read_write> marks: array<u32>;
// For each pixel, the mark in its row whose line reaches farthest past it, and in the low byte how far off that is.
@group(0) @binding(4) var<storage, read_write> closest: array<u32>;

fn index_of(pixel: vec2i) -> u32 {
    return u32(pixel.y) * job.size.x + u32(pixel.x);
}

// How far a mark's line extends past a pixel's near side, when the centres of the two are some way apart.
fn overhang(mark: u32, apart: f32) -> f32 {
    return lines[mark - 1u].width * job.scale_factor + 1.0 - apart;
}

fn mark_at(pixel: vec2u) -> u32 {
    let slot = textureLoad(ids, pixel, 0).x - 1u;
    var mark = 0u;
    if slot < arrayLength(&slot_marks) {
        mark = slot_marks[slot];
    }
    return select(mark, job.first_highlight + (mark ^ HIGHLIGHT) + 1u, mark >= HIGHLIGHT);
}

@compute @workgroup_size(8, 8)
fn mark_selected(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < job.size) {
        marks[index_of(vec2i(id.xy))] = mark_at(id.xy);
    }
}

// From an id pass of nothing but what shows where it is covered.
@compute @workgroup_size(8, 8)
fn mark_covered(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < job.size) && mark_at(id.xy) != 0u && marks[index_of(vec2i(id.xy))] != mark_at(id.xy) {
        marks[index_of(vec2i(id.xy))] = mark_at(id.xy) | COVERED;
    }
}

@compute @workgroup_size(8, 8)
fn search_rows(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= job.size) {
        return;
    }
    let pixel = vec2i(id.xy);
    var found = 0u;
    var most = 0.0;
    for (var x = max(pixel.x - job.reach, 0); x <= min(pixel.x + job.reach, i32(job.size.x) - 1); x++) {
        let mark = marks[index_of(vec2i(x, pixel.y))] & ~COVERED;
        let apart = u32(abs(x - pixel.x));
        if mark != 0u && overhang(mark, f32(apart)) > most {
            most = overhang(mark, f32(apart));
            found = (mark << 8u) | apart;
        }
    }
    closest[index_of(pixel)] = found;
}

fn paint_of(mark: u32) -> vec4f {
    let color = lines[mark - 1u].color;
    return vec4f(clamp(color.rgb, vec3f(0.0), vec3f(65504.0)), 1.0) * saturate(color.a);
}

@fragment
fn draw_outlines(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    let own_mark = marks[index_of(pixel)];
    if own_mark >= COVERED {
        return paint_of(own_mark ^ COVERED) * FILL;
    }
    if own_mark != 0u {
        discard;
    }
    var mark = 0u;
    var most = 0.0;
    for (var y = max(pixel.y - job.reach, 0); y <= min(pixel.y + job.reach, i32(job.size.y) - 1); y++) {
        let found = closest[index_of(vec2i(pixel.x, y))];
        if found != 0u {
            let own = overhang(found >> 8u, length(vec2f(f32(found & 255u), f32(y - pixel.y))));
            mark = select(mark, found >> 8u, own > most);
            most = max(most, own);
        }
    }
    if mark == 0u {
        discard;
    }
    return paint_of(mark) * saturate(most);
}
