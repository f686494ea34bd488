// Has each pixel of a tile visit its splats from near to far. The workgroup reads its bin a thousand entries at a time, and keeps
// those that touch the tile. Once it has one for each thread, it loads them for all its pixels, and notes which patches of 8 × 4 pixels
// each one reaches, so that threads which run together pass over the same ones.
//
// The module that is linked as `visitor` declares:
//
//   first_tile()                    the top left pixel of the dispatch
//   open_pixel(pixel)               whether it wants any splats
//   visit_splat(number, depth, alpha, color, is_linear)   whether it wants more
//   close_pixel(pixel)

import visitor::{close_pixel, first_tile, open_pixel, visit_splat};
import package::gpu::math::unpack_half4;
import package::view::rays::depth_at_distance;
import super::records::{FAINTEST, MOST_ALPHA, SPILLED, TILE, box_in_bin, reach_of};
import super::clears::{Clears, dim};
import super::projected::{bins, fade_of_job, job_of, paints, shapes};

const THREADS = TILE * TILE;
const WORDS = THREADS / 32u;
const PATCHES = 8u;
// The entries that each thread tests at a time.
const EACH = 4u;
// Room for the hits of one round, and for those that are still too few to load.
const RING = (EACH + 1u) * THREADS;
const FINISHED = 0xffffffffu;

// The bits alternate between two halves, so that one is cleared while the other is in use.
var<workgroup> hit_bits: array<atomic<u32>, 2u * EACH * WORDS>;
var<workgroup> patch_bits: array<atomic<u32>, 2u * PATCHES * WORDS>;
// How many of those each 32 threads have set.
var<workgroup> hit_sums: array<atomic<u32>, 2u * WORDS>;
var<workgroup> hits: array<u32, RING>;
var<workgroup> hit_count: u32;
// The last round that began with a pixel that wanted more.
var<workgroup> last_wanted: atomic<u32>;
var<workgroup> loaded_shapes: array<vec4f, THREADS>;
// With the depth in place of the distance.
var<workgroup> loaded_paints: array<vec4u, THREADS>;

fn touches(entry: vec2u, tile: vec4u) -> u32 {
    let box = (vec4u(entry.y) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
    return u32(all(box.xy <= tile.zw) && all(box.zw >= tile.xy));
}

// Adds the splats of the next entries that touch a tile to so many hits, in order. Returns their new number, or `FINISHED` if no pixel
// is open.
fn list_hits(thread: u32, entries: vec2u, tile: vec4u, round: u32, is_open: bool, listed: u32) -> u32 {
    let first = min(entries.x + EACH * thread, entries.y);
    let own = array(bins.entries[first], bins.entries[first + 1u], bins.entries[first + 2u], bins.entries[first + 3u]);
    let found = vec4u(touches(own[0], tile), touches(own[1], tile), touches(own[2], tile), touches(own[3], tile));
    let mask = dot(found, vec4u(1u, 2u, 4u, 8u)) & ((1u << min(entries.y - first, EACH)) - 1u);
    let half = round % 2u * EACH * WORDS;
    let word = half + EACH * thread / 32u;
    let shift = EACH * thread % 32u;
    let sums = round % 2u * WORDS;
    if mask != 0u {
        atomicOr(&hit_bits[word], mask << shift);
        atomicAdd(&hit_sums[sums + thread / 32u], countOneBits(mask));
    }
    if is_open {
        atomicStore(&last_wanted, round);
    }
    workgroupBarrier();

    if thread < EACH * WORDS {
        atomicStore(&hit_bits[EACH * WORDS - half + thread], 0u);
        atomicStore(&hit_sums[WORDS - sums + thread % WORDS], 0u);
    }
    if mask != 0u || thread == THREADS - 1u {
        var place = listed + countOneBits(atomicLoad(&hit_bits[word]) & ((1u << shift) - 1u));
        for (var earlier = word / EACH * EACH; earlier < word; earlier++) {
            place += countOneBits(atomicLoad(&hit_bits[earlier]));
        }
        for (var earlier = 0u; earlier < thread / 32u; earlier++) {
            place += atomicLoad(&hit_sums[sums + earlier]);
        }
        for (var number = 0u; number < EACH; number++) {
            if (mask & (1u << number)) != 0u {
                hits[place % RING] = vec4u(own[0].x, own[1].x, own[2].x, own[3].x)[number];
                place++;
            }
        }
        if thread == THREADS - 1u {
            hit_count = select(FINISHED, place, atomicLoad(&last_wanted) == round);
        }
    }
    return workgroupUniformLoad(&hit_count);
}

// Puts a splat in a thread's place, and sets its bit for each patch of the tile that it may reach.
fn load_splat(thread: u32, number: u32, corner: vec2f, half: u32) {
    let shape = shapes[number];
    let paint = paints[number];
    loaded_shapes[thread] = shape;
    loaded_paints[thread] = vec4u(paint.x, bitcast<u32>(depth_at_distance(bitcast<f32>(paint.y))), paint.zw);

    let v = bitcast<f32>(paint.x);
    let reach = reach_of(abs(unpack2x16float(paint.w).y)) + 0.01;
    let center = shape.xy - corner - 0.5;
    for (var row = 0u; row < PATCHES / 2u; row++) {
        let heights = vec2f(f32(4u * row), f32(4u * row + 3u)) - center.y;
        let within = vec2f(max(heights.x, -reach / v), min(heights.y, reach / v));
        if within.x <= within.y {
            let middles = center.x - within * (shape.w / shape.z);
            let closest = v * clamp(0.0, within.x, within.y);
            let width = sqrt(max(reach * reach - closest * closest, 0.0)) / shape.z;
            let ends = vec2f(min(middles.x, middles.y) - width, max(middles.x, middles.y) + width);
            let word = half + 2u * row * WORDS + thread / 32u;
            if ends.x <= 7.0 && ends.y >= 0.0 {
                atomicOr(&patch_bits[word], 1u << (thread % 32u));
            }
            if ends.x <= 15.0 && ends.y >= 8.0 {
                atomicOr(&patch_bits[word + WORDS], 1u << (thread % 32u));
            }
        }
    }
}

var<private> unfaded: Clears;

// A tint's alpha multiplies the opacity of its node as a whole, however dense that is. This is what it leaves of the next splat's.
fn faded(number: u32, alpha: f32) -> f32 {
    let job = job_of(number);
    let fade = fade_of_job(job);
    if fade >= 1.0 {
        return alpha;
    }
    let clear = fade * dim(&unfaded, job, alpha).x;
    return alpha * clear / (1.0 - fade + clear);
}

// Visits so many loaded splats, which are the hits from `first` on, by the bits from a word on. Returns whether the pixel wants more.
// Its loops have one exit, which keeps neighbouring threads in step.
fn visit_loaded(centre: vec2f, first_word: u32, first: u32, count: u32) -> bool {
    var is_open = true;
    for (var word = 0u; 32u * word < count; word++) {
        for (var bits = atomicLoad(&patch_bits[first_word + word]); bits != 0u; bits &= bits - 1u) {
            let place = 32u * word + firstTrailingBit(bits);
            let shape = loaded_shapes[place];
            let paint = loaded_paints[place];
            let offset = centre - shape.xy;
            let scaled = vec2f(dot(shape.zw, offset), bitcast<f32>(paint.x) * offset.y);
            let color = unpack_half4(paint.zw);
            var alpha = min(abs(color.a) * exp2(-dot(scaled, scaled)), MOST_ALPHA);
            if alpha >= FAINTEST && is_open {
                let number = hits[first % RING + place];
                @if(FADED_SPLATS) { alpha = faded(number, alpha); }
                is_open = visit_splat(number, bitcast<f32>(paint.y), alpha, color.rgb, color.a < 0.0);
            }
        }
    }
    return is_open;
}

@compute @workgroup_size(THREADS)
fn visit_tiles(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let grid = bins.grid;
    let corner = first_tile() + workgroup.xy * TILE;
    let own_patch = thread / 32u;
    let pixel = corner + vec2u(own_patch % 2u * 8u + thread % 8u, own_patch / 2u * 4u + thread / 8u % 4u);
    var is_open = open_pixel(pixel);

    let in_grid = (corner - grid.corner) / grid.side;
    let bin = in_grid.y * grid.columns + in_grid.x;
    var tile = box_in_bin(grid, bin, vec4u(corner, corner + TILE - 1u));
    var entries = bins.ranges[bin];
    var spilled = bins.ranges[SPILLED];
    var round = 0u;
    var listed = 0u;
    for (var first = 0u; true; first += THREADS) {
        while listed < first + THREADS && (entries.x < entries.y || spilled.x < spilled.y) {
            if entries.x >= entries.y {
                tile = box_in_bin(grid, SPILLED, vec4u(corner, corner + TILE - 1u));
                entries = spilled;
                spilled = vec2u(0u);
            }
            round++;
            listed = list_hits(thread, entries, tile, round, is_open, listed);
            entries.x += EACH * THREADS;
        }
        if listed <= first || listed == FINISHED {
            break;
        }

        let half = first / THREADS % 2u * PATCHES * WORDS;
        if first + thread < listed {
            load_splat(thread, hits[first % RING + thread], vec2f(corner), half);
        }
        workgroupBarrier();
        if is_open {
            is_open = visit_loaded(vec2f(pixel) + 0.5, half + own_patch * WORDS, first, min(listed - first, THREADS));
        }
        if thread < PATCHES * WORDS {
            atomicStore(&patch_bits[PATCHES * WORDS - half + thread], 0u);
        }
        workgroupBarrier();
    }
    close_pixel(pixel);
}
