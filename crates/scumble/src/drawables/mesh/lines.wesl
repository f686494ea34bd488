// Finds the borders, creases, silhouettes and cuts of meshes, and hands them to the pen. `lines.rs` has the steps.

import constants::{DASHED, SECTIONED};
import pen::{Line, SHORT, draw_share, is_covered, line_through, spare_pixels, steps_of};
import package::draws::vertex::{RIGID, posed_position};
import package::gpu::dispatch::{Workgroups, workgroup_number, workgroups_in_rows};
import package::gpu::math::{PI, direction_or};
import package::gpu_scene::clusters::{CLUSTER, CLUSTER_ROWS, cluster_at};
import package::gpu_scene::geometry::{mesh_at, primitive_at, vertex_index_at};
import package::gpu_scene::looks::is_sectioned;
import package::view::boxes::{box_of, cut_of, is_outside};
import package::view::sections::NO_SECTION;
import package::view::transform::{transform_of, transform_point};
import package::view::uniform::{to_camera, view};

const JOB_HIDES_ITS_BACK = 1u;
const JOB_CLIPPED = 2u;

// One mesh of one slot.
struct Job {
    // Of its clusters, among those of all jobs.
    first: u32,
    slot: u32,
    mesh: u32,
    deformation: u32,
    // Their first rows.
    clusters: u32,
    bends: u32,
    render_layer: i32,
    flags: u32,
}

struct Round {
    render_layers: vec2i,
    first: u32,
    count: u32,
    job_count: u32,
    // The least code of one.
    crease: u32,
    silhouettes: u32,
    culls: u32,
}

// A cluster that may show lines.
struct Entry {
    // In the mesh's own space, where its angles hold: a point or, with a w of 0, a direction.
    eye: vec4f,
    job: u32,
    row: u32,
    // Bit 0: whether a section crosses it. Bits 1 and 2: whether each half is in the list of those with long lines.
    flags: atomic<u32>,
    // A bit for each triangle that has lines and, once the short ones are drawn, for each that has long ones.
    marks: array<atomic<u32>, 2>,
    // Two places in the list of the marks with long lines, which have nothing to do with this cluster.
    long_ones: array<u32, 2>,
}

struct Listed {
    count: atomic<u32>,
    long_count: atomic<u32>,
    all: array<Entry>,
}

@group(3) @binding(0) var<uniform> this_round: Round;
@group(3) @binding(1) var<storage> jobs: array<Job>;
@group(3) @binding(2) var<storage, read_write> listed: Listed;
@group(3) @binding(3) var<storage, read_write> arguments: array<Workgroups, 2>;

// As `mesh/bends.rs` in the scene's crate has them.
const HALF_TURN = 510.0;
const OPEN = 511u;
const CONCAVE = 512u;
const NO_AREA = 0x80000000u;
// A face is seen edge on while the cosine between its normal and the view is within this.
const EDGE_ON = 1e-4;

@compute @workgroup_size(256)
fn list_clusters(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let offset = workgroup_number(workgroup) * 256u + thread;
    let number = this_round.first + offset;
    var place = 0u;
    for (var stride = 1u << firstLeadingBit(this_round.job_count); stride > 0u; stride >>= 1u) {
        if place + stride < this_round.job_count && jobs[place + stride].first <= number {
            place += stride;
        }
    }
    let job = jobs[place];
    if offset >= this_round.count || job.render_layer != clamp(job.render_layer, this_round.render_layers.x, this_round.render_layers.y) {
        return;
    }
    let row = job.clusters + (number - job.first) * CLUSTER_ROWS;
    let transform = transform_of(job.slot);
    var cut = vec2(SECTIONED && is_sectioned(job.slot), false);
    if this_round.culls != 0u && job.deformation == RIGID {
        let cluster = cluster_at(row);
        let box = box_of(transform, cluster.center, cluster.half_extent);
        let region = vec4f(-spare_pixels(), -spare_pixels(), view.size + spare_pixels());
        cut = cut_of(job.slot, box);
        if is_outside(box, region) || cut.y || is_covered(box) {
            return;
        }
    }
    let scale = 1.0 / length(abs(transform.linear[0]) + abs(transform.linear[1]) + abs(transform.linear[2]));
    let m = transform.linear * scale;
    let eye = select(vec4f(-transform.translation * scale, 1.0), vec4f(-view.forward, 0.0), view.orthographic != 0u);
    let adjugate = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    let own = &listed.all[atomicAdd(&listed.count, 1u)];
    (*own).eye = vec4f(eye.xyz * adjugate, eye.w * determinant(m)) * select(1.0, -1.0, determinant(m) < 0.0);
    (*own).job = place;
    (*own).row = row;
    atomicStore(&(*own).flags, u32(cut.x));
    atomicStore(&(*own).marks[0], 0u);
    atomicStore(&(*own).marks[1], 0u);
}

@compute @workgroup_size(1)
fn count_clusters() {
    arguments[0] = workgroups_in_rows(atomicLoad(&listed.count));
    arguments[1] = workgroups_in_rows((8u * atomicLoad(&listed.count) + 63u) / 64u);
}

@compute @workgroup_size(1)
fn count_long_lines() {
    arguments[0] = workgroups_in_rows(atomicLoad(&listed.long_count));
}

// A triangle with its lines. Each is a bit: its three edges, and then its cut by each section.
struct Traced {
    // In the mesh's own space.
    corners: mat3x3f,
    lines: u32,
    // The edges beyond which the mesh does not go on across the screen.
    ends: u32,
}

fn placed(job: Job, corners: mat3x3f) -> mat3x3f {
    let transform = transform_of(job.slot);
    return mat3x3f(transform_point(transform, corners[0]), transform_point(transform, corners[1]), transform_point(transform, corners[2]));
}

fn is_cut(entry: u32) -> bool {
    return (atomicLoad(&listed.all[entry].flags) & 1u) != 0u;
}

fn as_bits(edges: vec3<bool>) -> u32 {
    return dot(vec3u(edges), vec3u(1u, 2u, 4u));
}

fn trace_triangle(job: Job, entry: u32, number: u32) -> Traced {
    let cluster = cluster_at(listed.all[entry].row);
    if number >= cluster.count {
        return Traced();
    }
    var word = cluster.first + 3u * number;
    if cluster.is_ordered {
        word = vertex_index_at(cluster.first + number);
    }
    let bends = vertex_index_at(4u * job.bends + primitive_at(job.mesh, word, 3u));
    let mesh = mesh_at(job.mesh);
    let a = posed_position(mesh, vertex_index_at(word), job.deformation);
    let b = posed_position(mesh, vertex_index_at(word + 1u), job.deformation);
    let c = posed_position(mesh, vertex_index_at(word + 2u), job.deformation);
    var traced = Traced(mat3x3f(a, b, c), 0u, 0u);
    if bends == NO_AREA {
        return traced;
    }
    let eye = listed.all[entry].eye;
    let to_eye = mat3x3f(eye.xyz - a * eye.w, eye.xyz - b * eye.w, eye.xyz - c * eye.w);
    let sides = mat3x3f(direction_or(b - a, vec3f(0.0)), direction_or(c - b, vec3f(0.0)), direction_or(a - c, vec3f(0.0)));
    let normal = direction_or(cross(sides[0], sides[1]), vec3f(0.0));
    // How far the eye is over this face, and over the one beyond each edge.
    let fields = vec3u(bends) >> vec3u(0u, 10u, 20u);
    let codes = fields & vec3u(OPEN);
    let angles = select(vec3f(PI), vec3f(-PI), (fields & vec3u(CONCAVE)) != vec3u(0u)) * vec3f(codes * codes) / (HALF_TURN * HALF_TURN);
    let own = dot(normal, to_eye[0]);
    let outside = vec3f(dot(cross(sides[0], normal), to_eye[0]), dot(cross(sides[1], normal), to_eye[1]), dot(cross(sides[2], normal), to_eye[2]));
    let others = cos(angles) * own + sin(angles) * outside;
    let edge_on = EDGE_ON * length(to_eye[0]);
    let is_seen = abs(own) > edge_on;
    traced.ends = select(7u, as_bits((codes == vec3u(OPEN)) | (others * sign(own) <= vec3f(edge_on))), is_seen);
    let silhouettes = select(0u, traced.ends & as_bits(codes != vec3u(0u)), is_seen && this_round.silhouettes != 0u);
    let may_show = DASHED || own >= -edge_on || (job.flags & JOB_HIDES_ITS_BACK) == 0u;
    traced.lines = select(0u, as_bits(codes >= vec3u(this_round.crease)) | silhouettes, may_show);
    if SECTIONED && is_cut(entry) {
        let corners = placed(job, traced.corners);
        for (var i = 0u; i < view.sections.count; i++) {
            let plane = view.sections.planes[i];
            let is_removed = plane.xyz * corners + plane.w > vec3f(0.0);
            traced.lines |= u32(any(is_removed) && !all(is_removed)) << (3u + i);
        }
    }
    return traced;
}

fn line_of(job: Job, traced: Traced, number: u32) -> Line {
    let corners = placed(job, traced.corners);
    var line: Line;
    if number < 3u {
        let is_end = ((traced.ends >> number) & 1u) != 0u;
        let first = vec3f(vec3u(number) == vec3u(0u, 1u, 2u));
        line = Line(corners * first, corners * first.zxy, corners * first.yzx, job.slot, vec2u(NO_SECTION), is_end, false, false);
    } else {
        line = line_through(job.slot, corners, number - 3u, 1.0);
        // From the side that is removed, nothing of the mesh is nearer than the plane.
        let normal = view.sections.planes[number - 3u].xyz;
        line.apex = select(line.apex, line.start + cross(normal, line.end - line.start), dot(normal, to_camera(line.start)) > 0.0);
    }
    line.is_clipped = (job.flags & JOB_CLIPPED) != 0u;
    return line;
}

@compute @workgroup_size(CLUSTER)
fn mark_triangles(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let entry = workgroup_number(workgroup);
    if entry < atomicLoad(&listed.count) && trace_triangle(jobs[listed.all[entry].job], entry, thread).lines != 0u {
        atomicOr(&listed.all[entry].marks[thread / 32u], 1u << (thread % 32u));
    }
}

// Draws a share of either the short or the long lines of half a cluster. Returns the triangles that have long ones. One on the
// border is both, as two shaders may round differently.
fn draw_marked(part: u32, among: u32, is_long: bool, first_step: u32, stride: u32) -> u32 {
    let job = jobs[listed.all[part / 2u].job];
    var marks = atomicLoad(&listed.all[part / 2u].marks[part % 2u]) & among;
    var traced: Traced;
    var number = 0u;
    var with_long = 0u;
    while (marks | traced.lines) != 0u {
        if traced.lines == 0u {
            number = firstTrailingBit(marks);
            marks &= marks - 1u;
            traced = trace_triangle(job, part / 2u, 32u * (part % 2u) + number);
        }
        var line = line_of(job, traced, firstTrailingBit(traced.lines | 0x100u));
        let steps = select(0u, steps_of(line), traced.lines != 0u);
        with_long |= u32(steps > SHORT) << number;
        traced.lines &= traced.lines - 1u;
        if select(steps > 0u && steps <= SHORT, steps >= SHORT, is_long) {
            line.is_whole = !is_cut(part / 2u);
            draw_share(line, first_step, stride);
        }
    }
    return with_long;
}

@compute @workgroup_size(64)
fn draw_short_lines(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    // Four threads share the triangles of half a cluster.
    let part = 16u * workgroup_number(workgroup) + thread / 4u;
    let own = 0x11111111u << (thread % 4u);
    if part >= 2u * atomicLoad(&listed.count) {
        return;
    }
    let long_ones = draw_marked(part, own, false, 0u, 1u);
    atomicAnd(&listed.all[part / 2u].marks[part % 2u], long_ones | ~own);
    let is_listed = 2u << (part % 2u);
    if long_ones != 0u && (atomicOr(&listed.all[part / 2u].flags, is_listed) & is_listed) == 0u {
        let place = atomicAdd(&listed.long_count, 1u);
        listed.all[place / 2u].long_ones[place % 2u] = part;
    }
}

@compute @workgroup_size(64)
fn draw_long_lines(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let place = workgroup_number(workgroup);
    if place < atomicLoad(&listed.long_count) {
        _ = draw_marked(listed.all[place / 2u].long_ones[place % 2u], ~0u, true, thread, 64u);
    }
}
