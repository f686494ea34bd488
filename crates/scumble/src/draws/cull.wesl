// Culls a queue and compacts what is left into indirect draws, keeping its order.
//
// Appending with atomics would order instances by chance, and ties in depth would flicker. So there are three steps:
// `classify` sets a bit for each entry, `sum` makes prefix sums of the bits, and `compact` copies each entry to the place
// that they give it. Counts are pairs throughout: instances for the hardware, and small ones for the software rasteriser.

import package::gpu::dispatch::{Workgroups, workgroup_number, workgroups_in_rows};
import package::gpu::math::max_component;
import package::gpu::prefix_sum::{SUM_THREADS, share_of, sum_before};
import package::gpu_scene::deformations::deformation_of;
import package::gpu_scene::looks::solid_layers_of;
import package::view::sections::is_beyond;
import package::view::transform::{transform_of, transform_point};
import package::view::uniform::view;
import super::culled::{GROUP_DEFORMED, GROUP_RASTERISED, RASTER_THREADS, Span, Spans, culling};
import super::entry::{Entry, unpack_entry, with_mesh};

// The entries that one workgroup classifies.
const BLOCK = SUM_THREADS;

// The instances of one level of one mesh, in one draw state.
struct Group {
    first_entry: u32,
    entry_count: u32,
    first_index: u32,
    index_count: u32,
    center: vec3f,
    // The sizes on screen that this level of detail takes; 0 for no limit.
    from_size: f32,
    half_extent: vec3f,
    below_size: f32,
    longest_edge: f32,
    mesh: u32,
    flags: u32,
    texture_set: u32,
}

// Of 32 entries.
struct Word {
    bits: vec2u,
    // The counts before it in its block.
    before: vec2u,
}

struct Block {
    words: array<Word, 8>,
    // Its own counts, until `sum` puts those of the blocks before it here.
    before: vec2u,
}

struct IndexedDraw {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
}

struct Arguments {
    rasterise: Workgroups,
    @align(16) draws: array<IndexedDraw>,
}

@group(3) @binding(1) var<storage> entries: array<vec4u>;
@group(3) @binding(2) var<storage> groups: array<Group>;
// The group of each draw is first in its row.
@group(3) @binding(3) var<storage> sequence: array<vec4u>;
@group(3) @binding(4) var<storage, read_write> blocks: array<Block>;
@group(3) @binding(5) var<storage, read_write> spans: Spans;
@group(3) @binding(6) var<storage, read_write> visible: array<vec4u>;
@group(3) @binding(7) var<storage, read_write> arguments: Arguments;

// An oriented box, relative to the eye. Its axes need not be perpendicular.
struct Box {
    center: vec3f,
    half_axes: mat3x3f,
}

// How far the box reaches from its centre along a direction.
fn reach(box: Box, direction: vec3f) -> f32 {
    return dot(abs(direction * box.half_axes), vec3f(1.0));
}

fn is_outside(box: Box) -> bool {
    var outside = false;
    for (var i = 0; i < 6; i++) {
        let plane = culling.planes[i];
        let rounding = 1e-5 * dot(abs(plane), vec4f(abs(box.center), 1.0));
        outside |= dot(plane, vec4f(box.center, 1.0)) + reach(box, plane.xyz) + rounding < 0.0;
    }
    return outside;
}

// Whether no edge can be longer on screen than the limit, and no triangle needs clipping at the near plane.
fn is_small(box: Box, linear: mat3x3f, longest_edge: f32) -> bool {
    let near = culling.planes[5];
    let clears_near = dot(near, vec4f(box.center, 1.0)) > 1.001 * reach(box, near.xyz);
    // Gershgorin's bound on how much the matrix can stretch, which is exact unless it shears.
    let gram = transpose(linear) * linear;
    let stretch = sqrt(max_component(abs(gram[0]) + abs(gram[1]) + abs(gram[2])));
    let scale = 0.5 * view.size * view.projection_scale;
    var pixels = longest_edge * stretch * max(scale.x, scale.y);
    if view.orthographic == 0u {
        // Away from the axis, perspective lengthens an edge by up to its distance over its depth.
        let nearest = dot(view.forward, box.center) - reach(box, view.forward);
        let farthest = length(abs(box.center) + abs(box.half_axes[0]) + abs(box.half_axes[1]) + abs(box.half_axes[2]));
        pixels *= farthest / (nearest * nearest);
    }
    return clears_near && pixels <= culling.small_size;
}

const DROPPED = 0u;
const HARDWARE = 1u;
const SMALL = 2u;

fn destination(index: u32) -> u32 {
    let entry = unpack_entry(entries[index]);
    let group = groups[entry.mesh];
    // What lies between the runs of groups is left over from others.
    if index - group.first_entry >= group.entry_count {
        return DROPPED;
    }
    if culling.layers != 0u && (solid_layers_of(entry.slot) & culling.layers) == 0u {
        return DROPPED;
    }
    let transform = transform_of(entry.slot);
    var center = group.center;
    var half = group.half_extent;
    if (group.flags & GROUP_DEFORMED) != 0u {
        let deformation = deformation_of(entry.detail);
        center = deformation.center;
        half = deformation.half_extent;
    }
    let m = transform.linear;
    let box = Box(transform_point(transform, center), mat3x3f(m[0] * half.x, m[1] * half.y, m[2] * half.z));

    if group.from_size > 0.0 || group.below_size > 0.0 {
        let radius = length(half) * sqrt(max_component(vec3f(dot(m[0], m[0]), dot(m[1], m[1]), dot(m[2], m[2]))));
        let size = radius * view.projection_scale.y / select(length(box.center), 1.0, view.orthographic != 0u);
        if size < group.from_size || (group.below_size > 0.0 && !(size < group.below_size)) {
            return DROPPED;
        }
    }
    if is_outside(box) {
        return select(HARDWARE, DROPPED, culling.culls != 0u && !entry.no_culling);
    }
    // The software rasteriser cuts nothing.
    for (var i = 0u; i < view.sections.count; i++) {
        let plane = view.sections.planes[i];
        let spread = reach(box, plane.xyz);
        if dot(plane, vec4f(box.center, 1.0)) + spread > 0.0 {
            let is_gone = is_beyond(plane, vec4f(box.center - 1.001 * spread * plane.xyz, 1.0));
            return select(HARDWARE, DROPPED, is_gone && culling.culls != 0u && !entry.no_culling);
        }
    }
    let may_be_small = (group.flags & GROUP_RASTERISED) != 0u && !entry.hardware_only;
    return select(HARDWARE, SMALL, may_be_small && is_small(box, m, group.longest_edge));
}

// The hardware's eight words of a block, then the software rasteriser's.
var<workgroup> bits: array<atomic<u32>, 16>;

@compute @workgroup_size(BLOCK)
fn classify(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let block = workgroup_number(workgroup);
    let index = block * BLOCK + thread;
    if index < culling.entry_count {
        let to = destination(index);
        if to != DROPPED {
            atomicOr(&bits[8u * (to - 1u) + thread / 32u], 1u << (thread % 32u));
        }
    }
    workgroupBarrier();
    if thread < 8u && block < culling.block_count {
        var before = vec2u(0u);
        for (var word = 0u; word < thread; word++) {
            before += countOneBits(vec2u(atomicLoad(&bits[word]), atomicLoad(&bits[8u + word])));
        }
        let own = vec2u(atomicLoad(&bits[thread]), atomicLoad(&bits[8u + thread]));
        blocks[block].words[thread] = Word(own, before);
        if thread == 7u {
            blocks[block].before = before + countOneBits(own);
        }
    }
}

fn word_of(index: u32) -> Word {
    return blocks[index / BLOCK].words[index / 32u % 8u];
}

// The counts of the entries before this one. Valid once `sum` has done the blocks.
fn count_before(index: u32) -> vec2u {
    let word = word_of(index);
    return blocks[index / BLOCK].before + word.before + countOneBits(word.bits & vec2u((1u << (index % 32u)) - 1u));
}

fn small_triangles_in(group: Group) -> u32 {
    let instances = count_before(group.first_entry + group.entry_count) - count_before(group.first_entry);
    return instances.y * (group.index_count / 3u);
}

// One workgroup sums the blocks, and then the small triangles of each group, which gives every one its rank.
@compute @workgroup_size(SUM_THREADS)
fn sum(@builtin(local_invocation_index) thread: u32) {
    let own_blocks = share_of(thread, culling.block_count);
    var instances = vec2u(0u);
    for (var block = own_blocks.x; block < own_blocks.y; block++) {
        instances += blocks[block].before;
    }
    instances = sum_before(thread, instances);
    for (var block = own_blocks.x; block < own_blocks.y; block++) {
        let own = blocks[block].before;
        blocks[block].before = instances;
        instances += own;
    }
    storageBarrier();

    let own_spans = share_of(thread, culling.span_count);
    var triangles = 0u;
    for (var number = own_spans.x; number < own_spans.y; number++) {
        triangles += small_triangles_in(groups[sequence[number].x]);
    }
    triangles = sum_before(thread, vec2u(triangles, 0u)).x;
    for (var number = own_spans.x; number < own_spans.y; number++) {
        let group = groups[sequence[number].x];
        let last_entry = group.first_entry + group.entry_count - 1u;
        let each = group.index_count / 3u;
        spans.of_groups[number] = Span(triangles, last_entry, group.first_index, each, group.flags, group.texture_set);
        triangles += small_triangles_in(group);
    }

    if thread == SUM_THREADS - 1u {
        spans.hardware_instances = instances.x;
        spans.small_instances = instances.y;
        spans.small_triangles = triangles;
        arguments.rasterise = workgroups_in_rows((triangles + RASTER_THREADS - 1u) / RASTER_THREADS);
    }
}

@compute @workgroup_size(BLOCK)
fn compact(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = workgroup_number(workgroup) * BLOCK + thread;
    if index < culling.draw_count {
        let group = groups[sequence[index].x];
        let instances = count_before(group.first_entry + group.entry_count).x - count_before(group.first_entry).x;
        let first_instance = group.first_entry * culling.offsets_instances;
        arguments.draws[index] = IndexedDraw(group.index_count, instances, group.first_index, 0u, first_instance);
    }
    if index >= culling.entry_count {
        return;
    }
    let own = (word_of(index).bits >> vec2u(index % 32u)) & vec2u(1u);
    if any(own != vec2u(0u)) {
        let packed = entries[index];
        let group = groups[unpack_entry(packed).mesh];
        let last_entry = group.first_entry + group.entry_count - 1u;
        let before = count_before(index) - count_before(group.first_entry);
        visible[select(last_entry - before.y, group.first_entry + before.x, own.x != 0u)] = with_mesh(packed, group.mesh);
    }
}
