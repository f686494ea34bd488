// Culls a queue and compacts what is left into indirect draws, keeping its order.
//
// Appending with atomics would order instances by chance, and ties in depth would flicker. So there are three steps:
// `classify` sets a bit for each entry, `sum` makes prefix sums of the bits, and `compact` copies each entry to the place
// that they give it. Counts are pairs throughout: instances for the hardware, and small ones for the compute rasteriser.

@group(1) @binding(0) var<uniform> culling: Culling;
@group(1) @binding(1) var<storage> queue: array<vec4u>;
@group(1) @binding(2) var<storage, read_write> work: array<vec4u>;
@group(1) @binding(3) var<storage, read_write> visible: array<vec4u>;
@group(1) @binding(4) var<storage, read_write> arguments: array<u32>;

struct Group {
    first_entry: u32,
    entry_count: u32,
    first_index: u32,
    index_count: u32,
    center: vec3f,
    half_extent: vec3f,
    // The sizes on screen that this level of detail takes; 0 for no limit.
    from_size: f32,
    below_size: f32,
    longest_edge: f32,
    mesh: u32,
    flags: u32,
}

fn group_row(index: u32) -> u32 {
    return culling.entry_count + 4u * index;
}

fn group_of(index: u32) -> Group {
    let row = group_row(index);
    let a = queue[row];
    let b = bitcast<vec4f>(queue[row + 1u]);
    let c = bitcast<vec4f>(queue[row + 2u]);
    let d = queue[row + 3u];
    return Group(a.x, a.y, a.z, a.w, b.xyz, c.xyz, b.w, c.w, bitcast<f32>(d.x), d.y, d.z);
}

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

fn destination(entry: Entry) -> u32 {
    let group = group_of(entry.mesh);
    let placement = placement_of(entry.slot);
    var center = group.center;
    var half = group.half_extent;
    if (group.flags & GROUP_DEFORMED) != 0u {
        let deformation = deformation_of(entry.detail);
        center = deformation.center;
        half = deformation.half_extent;
    }
    let m = placement.linear;
    let box = Box(place(placement, center), mat3x3f(m[0] * half.x, m[1] * half.y, m[2] * half.z));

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
    // The compute rasteriser cuts nothing.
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

// The hardware's eight words of a block, then the compute rasteriser's.
var<workgroup> bits: array<atomic<u32>, 16>;

@compute @workgroup_size(BLOCK)
fn classify(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let block = workgroup_number(workgroup);
    let index = block * BLOCK + thread;
    if index < culling.entry_count {
        let to = destination(unpack_entry(queue[index]));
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
        work[word_row(8u * block + thread)] = vec4u(own, before);
        if thread == 7u {
            work[block_row(block)] = vec4u(before + countOneBits(own), 0u, 0u);
        }
    }
}

// The counts of the entries before this one. Valid once `sum` has done the blocks.
fn count_before(index: u32) -> vec2u {
    let word = work[word_row(index / 32u)];
    return work[block_row(index / BLOCK)].xy + word.zw + countOneBits(word.xy & vec2u((1u << (index % 32u)) - 1u));
}

fn count_in(group: Group) -> vec2u {
    return count_before(group.first_entry + group.entry_count) - count_before(group.first_entry);
}

var<workgroup> partial_sums: array<vec2u, BLOCK>;

// The sum of `own` over the threads before this one.
fn sum_before(thread: u32, own: vec2u) -> vec2u {
    var total = own;
    for (var step = 1u; step < BLOCK; step *= 2u) {
        partial_sums[thread] = total;
        workgroupBarrier();
        if thread >= step {
            total += partial_sums[thread - step];
        }
        workgroupBarrier();
    }
    return total - own;
}

// The start and end of a thread's share of `count` things.
fn share_of(thread: u32, count: u32) -> vec2u {
    return min(vec2u(thread, thread + 1u) * ((count + BLOCK - 1u) / BLOCK), vec2u(count));
}

fn rasterised_group(number: u32) -> u32 {
    return queue[culling.rasterised_row + number / 4u][number % 4u];
}

// One workgroup sums the blocks, and then the small triangles of each group, which gives every one its rank.
@compute @workgroup_size(BLOCK)
fn sum(@builtin(local_invocation_index) thread: u32) {
    let blocks = share_of(thread, culling.block_count);
    var instances = vec2u(0u);
    for (var block = blocks.x; block < blocks.y; block++) {
        instances += work[block_row(block)].xy;
    }
    instances = sum_before(thread, instances);
    for (var block = blocks.x; block < blocks.y; block++) {
        let own = work[block_row(block)].xy;
        work[block_row(block)] = vec4u(instances, 0u, 0u);
        instances += own;
    }
    storageBarrier();

    let groups = share_of(thread, culling.rasterised_count);
    var triangles = 0u;
    for (var number = groups.x; number < groups.y; number++) {
        let group = group_of(rasterised_group(number));
        triangles += count_in(group).y * (group.index_count / 3u);
    }
    triangles = sum_before(thread, vec2u(triangles, 0u)).x;
    for (var number = groups.x; number < groups.y; number++) {
        let index = rasterised_group(number);
        let group = group_of(index);
        let last_entry = group.first_entry + group.entry_count - 1u;
        work[rasterised_row(number)] = vec4u(triangles, last_entry, group.first_index, group.index_count / 3u);
        work[rasterised_row(number) + 1u] = queue[group_row(index) + 3u];
        triangles += count_in(group).y * (group.index_count / 3u);
    }

    if thread == BLOCK - 1u {
        work[0] = vec4u(instances, triangles, 0u);
        let workgroups = (triangles + BLOCK - 1u) / BLOCK;
        arguments[0] = min(workgroups, DISPATCH_ROW);
        arguments[1] = (workgroups + DISPATCH_ROW - 1u) / DISPATCH_ROW;
        arguments[2] = 1u;
    }
}

@compute @workgroup_size(BLOCK)
fn compact(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = workgroup_number(workgroup) * BLOCK + thread;
    if index >= culling.entry_count {
        return;
    }
    let entry = queue[index];
    let group = group_of(entry.z);
    let last_entry = group.first_entry + group.entry_count - 1u;
    let own = (work[word_row(index / 32u)].xy >> vec2u(index % 32u)) & vec2u(1u);
    let before = count_before(index) - count_before(group.first_entry);
    if any(own != vec2u(0u)) {
        visible[select(last_entry - before.y, group.first_entry + before.x, own.x != 0u)] =
            vec4u(entry.xy, group.mesh, entry.w);
    }
    if index == last_entry {
        let at = 4u + 5u * entry.z;
        arguments[at] = group.index_count;
        arguments[at + 1u] = before.x + own.x;
        arguments[at + 2u] = group.first_index;
        arguments[at + 3u] = 0u;
        arguments[at + 4u] = group.first_entry * culling.offsets_instances;
    }
}
