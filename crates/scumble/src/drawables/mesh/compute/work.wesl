// The two buffers that the rasteriser works in. `layout.rs` lays them out.

import package::draws::entry::Entry;
import package::draws::groups::{GROUP_DEFORMED, Group};
import package::draws::vertex::RIGID;
import package::gpu_scene::clusters::CLUSTER;
import package::view::uniform::{view, view_origin};

// The threads in a workgroup that takes a list.
const THREADS = 128u;

// The camera and the region that a depth pyramid was made with.
struct Hint {
    clip_from_relative: mat4x4f,
    eye_high: vec3f,
    @align(16) eye_low: vec3f,
    region: vec4u,
}

struct Job {
    // The first pixel, and the one just past the last.
    region: vec4u,
    // The first and the last.
    render_layers: vec2i,
    first_entry: u32,
    entry_count: u32,
    list_count: u32,
    first_tile_list: u32,
    // The view's mask; 0 if the CPU has left out what the view does not show.
    layers: u32,
    culls: u32,
    occludes: u32,
    // The longest side, in pixels, of a box that one thread walks.
    small_size: i32,
    // The error that is allowed; in perspective, at a distance of 1.
    lod_error: f32,
    // Where those start among the atomics.
    first_cell: u32,
    first_sample: u32,
    is_first_round: u32,
    profiles: u32,
    // Each draws all the entries. There are several only in a batch.
    views: u32,
}

struct Work {
    hint: Hint,
    job: Job,
    // Eight for each list, and then the lists.
    @align(16) words: array<u32>,
}

@group(3) @binding(0) var<storage, read_write> work: Work;
// The statistics, each list's count, the depth pyramid, the depth of each sample, and then the id of each.
@group(3) @binding(1) var<storage, read_write> atomics: array<atomic<u32>>;
// Four times the number of a class or a draw, and a step.
@group(3) @binding(2) var<uniform> task: u32;

const COUNTED_CLUSTERS = 0u;
const COUNTED_INSTANCES = 1u;
const FIRST_COUNT = 2u;

// The steps: the depths of what the hint lets through, the depths of what else may show, and who wins each sample.
const LIKELY = 0u;
const REST = 1u;
const WINNERS = 2u;

fn current_step() -> u32 {
    return task & 3u;
}

fn current_number() -> u32 {
    return task >> 2u;
}

// The lists: entries that the hint held back, and runs of clusters. Each class then has three of its own.
const HELD = 0u;
const RUNS = 1u;
// The clusters to rasterise, the small triangles that came near the front, and the parts of large ones.
const RECORDS = 2u;
const TOUCHED = 3u;
const PARTS = 4u;

const RUN_WORDS = 4u;
const RECORD_WORDS = 8u;
const PART_WORDS = 2u;
// The clusters in a run, and the threads that draw a part.
const LANES = 32u;
// The triangles that those threads look at if the list of parts is full.
const SPILLED = 4u;

fn of_class(list: u32, number: u32) -> u32 {
    return list + 3u * number;
}

struct List {
    // Among the words.
    first: u32,
    capacity: u32,
    // What the first step may fill of that.
    early_capacity: u32,
    // Each element has two to this power of threads.
    shift: u32,
    // The elements for this step.
    start: u32,
    end: u32,
    // Whether it ran out of room, so that this step must go through all of its class's records.
    spills: bool,
}

fn list_at(list: u32) -> List {
    let at = 8u * list;
    let words = &work.words;
    return List(words[at], words[at + 1u], words[at + 2u], words[at + 3u], words[at + 4u], words[at + 5u], words[at + 6u] != 0u);
}

// Takes some elements at the end of a list. Returns the place of the first, and how many of them there is room for.
fn append(list: u32, count: u32) -> vec2u {
    let place = atomicAdd(&atomics[FIRST_COUNT + list], count);
    let own = list_at(list);
    let room = select(own.capacity, own.early_capacity, current_step() == LIKELY);
    return vec2u(place, min(count, room - min(place, room)));
}

// Besides the flags of its group, which it keeps with the render layer.
const RECORD_CUT = 64u;
const RECORD_ORDERED = 128u;

// A cluster of one item. A triangle's *id* is the number of its record times `CLUSTER`, and its own number in that.
struct Record {
    slot: u32,
    mesh: u32,
    // As in a `Cluster`.
    first: u32,
    count: u32,
    flags: u32,
    render_layer: i32,
    material: u32,
    // As in a grouped entry.
    detail: u32,
    draw: u32,
    bias: u32,
    view: u32,
}

// In a batch, a record has its view above so many bits of its draw.
@if(BATCHED) const DRAW_BITS = 12u;
@if(!BATCHED) const DRAW_BITS = 31u;

// Returns false if there is no room.
fn add_record(entry: Entry, group: Group, first: u32, count: u32, flags: u32) -> bool {
    let list = of_class(RECORDS, group.raster_class);
    let place = append(list, 1u);
    if place.y != 0u {
        let at = list_at(list).first + place.x * RECORD_WORDS;
        work.words[at] = entry.slot;
        work.words[at + 1u] = group.mesh;
        work.words[at + 2u] = first;
        work.words[at + 3u] = group.flags | flags | (count << 8u);
        work.words[at + 4u] = entry.material;
        work.words[at + 5u] = entry.detail;
        @if(BATCHED) work.words[at + 6u] = group.draw | (view.number << DRAW_BITS);
        @else work.words[at + 6u] = group.draw;
        work.words[at + 7u] = group.bias;
        if work.job.profiles != 0u {
            atomicAdd(&atomics[COUNTED_CLUSTERS], 1u);
        }
    }
    return place.y != 0u;
}

fn record_of(id: u32) -> Record {
    let at = id / CLUSTER * RECORD_WORDS;
    let words = &work.words;
    let packed = words[at + 3u];
    return Record(
        words[at],
        words[at + 1u],
        words[at + 2u],
        (packed >> 8u) & 127u,
        packed,
        bitcast<i32>(packed) >> 16u,
        words[at + 4u],
        words[at + 5u],
        words[at + 6u] & ((1u << DRAW_BITS) - 1u),
        words[at + 7u],
        words[at + 6u] >> DRAW_BITS,
    );
}

fn entry_of(record: Record) -> Entry {
    let deformation = select(RIGID, record.detail & 0xfffffu, (record.flags & GROUP_DEFORMED) != 0u);
    return Entry(record.slot, record.material, record.mesh, 0u, deformation, false, 0u);
}

// The id for a thread, where each record of this step has some; 0 past the last.
fn id_for(records: List, thread: u32) -> u32 {
    let record = records.start + (thread >> records.shift);
    let id = (records.first / RECORD_WORDS + record) * CLUSTER + (thread & ((1u << records.shift) - 1u));
    return select(0u, id, record < records.end);
}

// The part of the region that the view has, in its own pixels.
fn region_in_view() -> vec4f {
    let region = vec4f(work.job.region) - vec2f(view_origin()).xyxy;
    @if(BATCHED) return clamp(region, vec4f(0.0), view.size.xyxy);
    @else return region;
}

// Where the depths and the ids of a pixel's first sample are, and how far apart its samples are.
struct Places {
    depth: u32,
    id: u32,
    stride: u32,
}

fn places_of(pixel: vec2u, samples: u32) -> Places {
    let region = work.job.region;
    let size = region.zw - region.xy;
    let depth = work.job.first_sample + (pixel.y - region.y) * size.x + pixel.x - region.x;
    return Places(depth, depth + samples * size.x * size.y, size.x * size.y);
}
