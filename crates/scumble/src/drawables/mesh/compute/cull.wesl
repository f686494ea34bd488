// From entries to the records of the clusters that may show. The order in which threads append them decides nothing.

import pass::is_wanted;
import package::draws::entry::{Entry, unpack_entry};
import package::draws::groups::{GROUP_DEFORMED, GROUP_DOUBLE_SIDED, Group};
import package::gpu::dispatch::workgroup_number;
import package::gpu::math::max_component;
import package::gpu_scene::clusters::{
    CLUSTER_ROWS, Cluster, LOD_CLUSTER_ROWS, NEVER, cluster_at, clusters_within, deviations_at, sphere_of_hierarchy,
};
import package::gpu_scene::deformations::deformation_of;
import package::gpu_scene::looks::solid_layers_of;
@if(BATCHED) import package::gpu_scene::worlds::{STATE_ROW, varied_row, worlds};
@if(BATCHED) import package::view::batch::enter_view;
import package::view::transform::{Transform, transform_of, transform_point};
import package::view::uniform::view;
import package::view::boxes::{Box, box_of, cut_of, is_outside};
import super::hidden::is_hidden;
import super::work::region_in_view;
import super::work::{
    COUNTED_INSTANCES, HELD, LANES, LIKELY, RECORD_CUT, RECORD_ORDERED, REST, RUNS, RUN_WORDS, THREADS, add_record, append,
    atomics, current_step, list_at, work,
};

@group(3) @binding(3) var<storage> entries: array<vec4u>;
@group(3) @binding(4) var<storage> groups: array<Group>;

// Entries are numbered from the round's first, and in a batch view after view.
fn index_of(number: u32) -> u32 {
    @if(BATCHED) return work.job.first_entry + number % work.job.entry_count;
    @else return work.job.first_entry + number;
}

// In a batch, the thread has the entry's view from then on.
fn entry_numbered(number: u32) -> Entry {
    var entry = unpack_entry(entries[index_of(number)]);
    @if(BATCHED) {
        enter_view(number / work.job.entry_count);
        let own = varied_row(entry.slot);
        if own != 0u && worlds[own + STATE_ROW].x != 0u {
            entry.material = worlds[own + STATE_ROW].x - 1u;
        }
    }
    return entry;
}

fn is_in_world(slot: u32) -> bool {
    @if(BATCHED) return varied_row(slot) == 0u || worlds[varied_row(slot) + STATE_ROW].y != 0u;
    @else return true;
}

fn allowed_error() -> f32 {
    @if(BATCHED) return view.lod_error;
    @else return work.job.lod_error;
}

const DROPPED = 0u;
// By the hint, until the second step.
const HELD_BACK = 1u;
const WHOLE = 2u;
const CUT = 3u;

fn verdict_on(box: Box, entry: Entry, group: Group) -> u32 {
    let cut = cut_of(entry.slot, box);
    if work.job.culls != 0u && !entry.no_culling {
        if cut.y || is_outside(box, region_in_view()) {
            return DROPPED;
        }
        if work.job.occludes != 0u && group.bias == 0u && is_hidden(box) {
            return select(DROPPED, HELD_BACK, current_step() == LIKELY);
        }
    }
    return select(WHOLE, CUT, cut.x);
}

// Gershgorin's bound on how much a matrix can stretch, which is exact unless it shears.
fn stretch_of(m: mat3x3f) -> f32 {
    let gram = transpose(m) * m;
    return sqrt(max_component(abs(gram[0]) + abs(gram[1]) + abs(gram[2])));
}

// The errors, in a mesh's units, that are allowed where each of two spheres is nearest.
fn allowed_errors(transform: Transform, spheres: mat2x4f) -> vec2f {
    let stretch = stretch_of(transform.linear);
    let along = view.forward * transform.linear;
    let centers = fma(vec2f(spheres[0].x, spheres[1].x), along.xx, fma(vec2f(spheres[0].y, spheres[1].y), along.yy,
        fma(vec2f(spheres[0].z, spheres[1].z), along.zz, vec2f(dot(view.forward, transform.translation)))));
    let distances = max(fma(vec2f(spheres[0].w, spheres[1].w), vec2f(-stretch), centers), vec2f(0.0));
    return min(select(distances, vec2f(1.0), view.orthographic != 0u) * (allowed_error() / stretch), vec2f(NEVER));
}

// Whether an item's size on screen is that of its group's level of detail.
fn fits_level(transform: Transform, box: Box, half: vec3f, group: Group) -> bool {
    let m = transform.linear;
    let radius = length(half) * sqrt(max_component(vec3f(dot(m[0], m[0]), dot(m[1], m[1]), dot(m[2], m[2]))));
    let size = radius * view.projection_scale.y / select(length(box.center), 1.0, view.orthographic != 0u);
    return !(size < group.from_size) && (group.below_size == 0.0 || size < group.below_size);
}

// The runs of one entry.
struct Runs {
    entry: u32,
    first_cluster: u32,
    cluster_count: u32,
    rows_each: u32,
    // In their list.
    place: u32,
    count: u32,
}

// A run is its entry, the row of its first cluster, and a bit for each cluster that is still to be decided.
fn write_runs(runs: Runs, first: u32, stride: u32) {
    for (var run = first; run < runs.count; run += stride) {
        let at = list_at(RUNS).first + (runs.place + run) * RUN_WORDS;
        let left = runs.cluster_count - min(run * LANES, runs.cluster_count);
        work.words[at] = runs.entry;
        work.words[at + 1u] = runs.first_cluster + run * LANES * runs.rows_each;
        work.words[at + 2u] = select(0xffffffffu, (1u << left) - 1u, left < LANES);
    }
}

// Those that are too many for one thread to write.
var<workgroup> long_runs: array<Runs, THREADS>;
var<workgroup> long_count: atomic<u32>;

// Returns false if the second step must look at it again.
fn cull_entry(number: u32) -> bool {
    let entry = entry_numbered(number);
    let group = groups[entry.mesh];
    let render_layer = bitcast<i32>(group.flags) >> 16u;
    // What lies between the entries of groups is left over from others.
    if index_of(number) - group.first_entry >= group.entry_count || group.cluster_count == 0u || !is_in_world(entry.slot)
        || render_layer < work.job.render_layers.x || render_layer > work.job.render_layers.y
        || (work.job.layers != 0u && (solid_layers_of(entry.slot) & work.job.layers) == 0u) || !is_wanted(entry.slot) {
        return true;
    }
    let transform = transform_of(entry.slot);
    var center = group.center;
    var half = group.half_extent;
    @if(DEFORMED) if (group.flags & GROUP_DEFORMED) != 0u {
        let deformation = deformation_of(entry.detail & 0xfffffu);
        center = deformation.center;
        half = deformation.half_extent;
    }
    let box = box_of(transform, center, half);
    if (group.from_size > 0.0 || group.below_size > 0.0) && !fits_level(transform, box, half, group) {
        return true;
    }
    let verdict = verdict_on(box, entry, group);
    if verdict < WHOLE {
        return verdict == DROPPED;
    }
    if work.job.profiles != 0u {
        atomicAdd(&atomics[COUNTED_INSTANCES], 1u);
    }
    if group.cluster_count == 1u {
        return add_record(entry, group, group.first_index, group.triangles, select(0u, RECORD_CUT, verdict == CUT));
    }

    var runs = Runs(number, group.first_cluster, group.cluster_count, CLUSTER_ROWS, 0u, 0u);
    @if(AUTO_LOD) if group.hierarchy != 0u {
        let sphere = sphere_of_hierarchy(group.hierarchy);
        let allowed = allowed_errors(transform, mat2x4f(sphere, vec4f(sphere.xyz, -sphere.w)));
        let range = clusters_within(group.hierarchy, allowed * vec2f(0.99, 1.01));
        runs = Runs(number, range.x, range.y, LOD_CLUSTER_ROWS, 0u, 0u);
    }
    let needed = (runs.cluster_count + LANES - 1u) / LANES;
    let taken = append(RUNS, needed);
    runs.place = taken.x;
    runs.count = taken.y;
    runs.cluster_count *= u32(runs.count == needed);
    if runs.count > 8u {
        long_runs[atomicAdd(&long_count, 1u)] = runs;
    } else {
        write_runs(runs, 0u, 1u);
    }
    return runs.count == needed;
}

@compute @workgroup_size(THREADS)
fn cull_entries(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let number = workgroup_number(workgroup) * THREADS + thread;
    let held = list_at(HELD);
    let is_rest = current_step() == REST;
    if number < select(work.job.entry_count * work.job.views, held.end, is_rest) {
        var own = number;
        if is_rest {
            own = work.words[held.first + number];
        }
        if !cull_entry(own) && !is_rest {
            work.words[held.first + append(HELD, 1u).x] = own;
        }
    }
    workgroupBarrier();
    for (var i = 0u; i < atomicLoad(&long_count); i++) {
        write_runs(long_runs[i], thread, THREADS);
    }
}

// Whether all of a cluster's triangles show their backs. That is the same in the mesh's own space, whatever the transform.
fn faces_away(cluster: Cluster, transform: Transform) -> bool {
    let m = transform.linear * (1.0 / max_component(abs(transform.linear[0]) + abs(transform.linear[1]) + abs(transform.linear[2])));
    let cofactors = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    let volume = dot(m[0], cofactors[0]);
    if cluster.spread >= 1.0 || !(abs(volume) > 1e-4) {
        return false;
    }
    if view.orthographic != 0u {
        return dot(normalize(view.forward * cofactors / volume), cluster.axis) > cluster.spread;
    }
    let scale = max_component(abs(transform.linear[0]) + abs(transform.linear[1]) + abs(transform.linear[2]));
    let from_eye = transform_point(transform, cluster.center) * cofactors / (volume * scale);
    let radius = length(cluster.half_extent);
    return dot(from_eye, cluster.axis) > cluster.spread * (length(from_eye) + radius) + radius;
}

// Returns false if the second step must look at it again.
fn cull_cluster(entry: Entry, first_row: u32, lane: u32) -> bool {
    let group = groups[entry.mesh];
    let transform = transform_of(entry.slot);
    let row = first_row + lane * select(CLUSTER_ROWS, LOD_CLUSTER_ROWS, group.hierarchy != 0u);
    @if(AUTO_LOD) if group.hierarchy != 0u {
        let deviations = deviations_at(row);
        let is_fine = deviations.errors <= allowed_errors(transform, deviations.spheres);
        if !is_fine.x || is_fine.y {
            return true;
        }
    }
    let cluster = cluster_at(row);
    // A pose may take a cluster anywhere within its item's box.
    var verdict = CUT;
    if (group.flags & GROUP_DEFORMED) == 0u {
        if work.job.culls != 0u && (group.flags & GROUP_DOUBLE_SIDED) == 0u && faces_away(cluster, transform) {
            return true;
        }
        verdict = verdict_on(box_of(transform, cluster.center, cluster.half_extent), entry, group);
    }
    if verdict < WHOLE {
        return verdict == DROPPED;
    }
    let flags = select(0u, RECORD_CUT, verdict == CUT) | select(0u, RECORD_ORDERED, cluster.is_ordered);
    return add_record(entry, group, cluster.first, cluster.count, flags);
}

var<workgroup> undecided: array<atomic<u32>, THREADS / LANES>;

@compute @workgroup_size(THREADS)
fn cull_clusters(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let runs = list_at(RUNS);
    let run = (workgroup_number(workgroup) * THREADS + thread) / LANES;
    let lane = thread % LANES;
    let at = runs.first + run * RUN_WORDS;
    if run < runs.end && ((work.words[at + 2u] >> lane) & 1u) != 0u {
        if !cull_cluster(entry_numbered(work.words[at]), work.words[at + 1u], lane) {
            atomicOr(&undecided[thread / LANES], 1u << lane);
        }
    }
    workgroupBarrier();
    storageBarrier();
    if run < runs.end && lane == 0u {
        work.words[at + 2u] = atomicLoad(&undecided[thread / LANES]);
    }
}
