// Puts each splat of one page on the screen, for each job that shows it (Zwicker and others, 2001; Kerbl and others, 2023).

@if(IDENTIFIES) import pass::is_wanted;
import constants::SECTIONED;
import package::draws::removed::is_clipped;
import package::gpu::math::{direction_or, from_srgb, nearness_of, pack_half4, to_srgb, unpack_half4};
import package::gpu::radix::DROPPED;
import package::view::sections::is_cut;
import package::view::uniform::{to_camera, to_clip, to_device, view};
import super::records::{FAINTEST, JOB_ANTIALIASED, JOB_CLIPPED, JOB_LINEAR, Job, reach_of};

struct Page {
    // Of its first splat in the cloud.
    first: u32,
    count: u32,
    // Of each splat's harmonics.
    coefficients: u32,
    rows: array<vec4u>,
}

@group(3) @binding(0) var<storage> page: Page;
@group(3) @binding(1) var<storage> jobs: array<Job>;
@group(3) @binding(2) var<storage, read_write> shapes: array<vec4f>;
@group(3) @binding(3) var<storage, read_write> paints: array<vec4u>;
@group(3) @binding(4) var<storage, read_write> boxes: array<vec2u>;
@group(3) @binding(5) var<storage, read_write> pairs: array<vec2u>;
@group(3) @binding(6) var<uniform> region: vec4u;
@group(3) @binding(7) var<uniform> first_user: u32;

// The variance in pixels that is added to each, as when it was trained.
const BLUR = 0.3;
// Its shape is that which it would have no farther outside the view than this.
const WIDEST_VIEW = 1.3;

// Eight of a splat's coefficients.
fn numbers(index: u32, row: u32) -> mat2x4f {
    let packed = page.rows[(3u + row) * page.count + index];
    return mat2x4f(unpack_half4(packed.xy), unpack_half4(packed.zw));
}

// Four colours, which lie in twelve numbers, each times its weight.
fn weighted(a: vec4f, b: vec4f, c: vec4f, weights: vec4f) -> vec3f {
    return mat4x3f(a.xyz, vec3f(a.w, b.xy), vec3f(b.zw, c.x), c.yzw) * weights;
}

// What the real spherical harmonics above the constant one add in a direction.
fn harmonics(index: u32, way: vec3f) -> vec3f {
    let x = way.x;
    let y = way.y;
    let z = way.z;
    let squares = way * way;
    let across = squares.x + squares.y;
    let apart = squares.x - squares.y;
    let first = numbers(index, 0u);
    let second = numbers(index, 1u);
    var sum = weighted(first[0], first[1], second[0], vec4f(0.48860251 * vec3f(-y, z, -x), 1.0925484 * x * y));
    if page.coefficients > 3u {
        let third = numbers(index, 2u);
        let weights = vec4f(-1.0925484 * y * z, 0.31539157 * (2.0 * squares.z - across), -1.0925484 * x * z, 0.54627422 * apart);
        sum += weighted(second[1], third[0], third[1], weights);
    }
    if page.coefficients > 8u {
        let rest = array(numbers(index, 3u), numbers(index, 4u), numbers(index, 5u));
        let tall = 4.0 * squares.z - across;
        sum += weighted(rest[0][0], rest[0][1], rest[1][0], vec4f(
            -0.59004359 * y * (3.0 * squares.x - squares.y),
            2.8906114 * x * y * z,
            -0.45704580 * y * tall,
            0.37317633 * z * (2.0 * squares.z - 3.0 * across),
        ));
        let last = vec4f(-0.45704580 * x * tall, 1.4453057 * z * apart, -0.59004359 * x * (squares.x - 3.0 * squares.y), 0.0);
        sum += weighted(rest[1][1], rest[2][0], rest[2][1], last);
    }
    return sum;
}

// Turns a vector by the inverse of a unit quaternion.
fn turned_back(q: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) - q.w * v);
}

// Returns its key in the sort.
fn project(job: Job, index: u32, number: u32) -> u32 {
    let center = bitcast<vec4f>(page.rows[index]);
    let position = job.linear * center.xyz + job.translation;
    let clip = to_clip(position);
    var opacity = select(0.0, center.w, job.tint.a > 0.0);
    if !(clip.w > 0.0 && clip.z > 0.0 && clip.z <= clip.w && opacity >= FAINTEST) {
        return DROPPED;
    }
    @if(IDENTIFIES) if !is_wanted(job.slot) {
        return DROPPED;
    }
    if (SECTIONED && is_cut(job.slot, position)) || ((job.flags & JOB_CLIPPED) != 0u && is_clipped(job.slot, position)) {
        return DROPPED;
    }

    // How far each of its axes reaches across the screen, and down it.
    let sizes = page.rows[page.count + index];
    let turn = page.rows[2u * page.count + index];
    let rotation = normalize(vec4f(unpack2x16snorm(turn.x), unpack2x16snorm(turn.y)));
    let rows = transpose(view.clip_from_relative);
    let device = clip.xy / clip.w;
    @if(TILED) let middle = to_device(0.5 * view.picture.size - view.picture.corner);
    @if(TILED) let widest = WIDEST_VIEW * view.picture.size / view.size;
    @if(TILED) let limited = clamp(device, middle - widest, middle + widest);
    @else let limited = clamp(device, vec2f(-WIDEST_VIEW), vec2f(WIDEST_VIEW));
    let to_pixels = view.size * vec2f(0.5, -0.5);
    let scale = bitcast<vec3f>(sizes.xyz) / clip.w;
    let across = turned_back(rotation, (rows[0].xyz - limited.x * rows[3].xyz) * job.linear) * scale * to_pixels.x;
    let down = turned_back(rotation, (rows[1].xyz - limited.y * rows[3].xyz) * job.linear) * scale * to_pixels.y;

    let variances = vec2f(dot(across, across), dot(down, down)) + BLUR;
    let area = cross(across, down);
    let determinant = dot(area, area) + BLUR * (variances.x + variances.y - BLUR);
    if (job.flags & JOB_ANTIALIASED) != 0u {
        opacity *= sqrt(dot(area, area) / determinant);
    }
    // From standard deviations to powers of 2.
    let unit = sqrt(0.5 * log2(exp(1.0)));
    let pixel = device * to_pixels + 0.5 * view.size;
    let extent = sqrt(variances) * reach_of(opacity) / unit + 0.01;
    let least = max(ceil(pixel - extent - 0.5), vec2f(region.xy));
    let most = min(floor(pixel + extent - 0.5), vec2f(region.zw) - 1.0);
    if !(all(least <= most) && opacity >= FAINTEST && determinant < 1e36) {
        return DROPPED;
    }

    var color = vec3f(unpack2x16float(sizes.w), unpack2x16float(turn.z).x);
    if page.coefficients > 0u {
        color += harmonics(index, direction_or(job.inverse * -to_camera(position), vec3f(0.0, 0.0, 1.0)));
    }
    color = max(color, vec3f(0.0));
    if (job.flags & JOB_LINEAR) != 0u {
        color *= job.tint.rgb;
        opacity = -opacity;
    } else if any(job.tint.rgb != vec3f(1.0)) {
        color = to_srgb(from_srgb(color) * max(job.tint.rgb, vec3f(0.0)));
    }

    let u = unit * sqrt(variances.y / determinant);
    let distance = bitcast<u32>(dot(view.forward, position));
    shapes[number] = vec4f(pixel, u, -u * dot(across, down) / variances.y);
    paints[number] = vec4u(bitcast<u32>(unit * inverseSqrt(variances.y)), distance, pack_half4(vec4f(color, opacity)));
    boxes[number] = vec2u(least) | (vec2u(most) << vec2u(16u));
    return ~nearness_of(distance);
}

@compute @workgroup_size(256)
fn project_splats(@builtin(global_invocation_id) id: vec3u) {
    if id.x < page.count {
        let job = jobs[jobs[first_user + id.y].by_cloud];
        let number = job.first + page.first + id.x;
        pairs[number] = vec2u(project(job, id.x, number), number);
    }
}
