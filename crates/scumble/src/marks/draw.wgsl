// Draws records as indexed quads. The hardware does no more than find the pixels: `paint_mark` decides
// which of their samples are covered.

@group(3) @binding(1) var<storage> records: array<vec4u>;

struct MarkVaryings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) @interpolate(flat) first_row: vec4u,
    @location(1) @interpolate(flat) second_row: vec4u,
    @location(2) @interpolate(flat) number: u32,
}

// Rows that a shader makes no use of are never read.
fn rest_of_mark(number: u32, first_row: vec4u, second_row: vec4u) -> Mark {
    let rows = min(vec4u(3u, 4u, 5u, 6u), vec4u(RECORD_ROWS - 1u)) + number * RECORD_ROWS;
    return unpack_mark(Record(
        first_row, second_row, records[number * RECORD_ROWS + 2u],
        records[rows.x], records[rows.y], records[rows.z], records[rows.w],
        records[(number + 1u) * RECORD_ROWS - 1u],
    ));
}

fn load_mark(number: u32) -> Mark {
    return rest_of_mark(number, records[number * RECORD_ROWS], records[number * RECORD_ROWS + 1u]);
}

@vertex
fn place_corner(@builtin(vertex_index) vertex: u32) -> MarkVaryings {
    let number = vertex / 4u;
    let side = vec2f(vec2u(vertex, vertex >> 1u) & vec2u(1u)) * 2.0 - 1.0;
    let corner = corner_of_mark(load_mark(number), side);
    let clip = vec4f((corner.xy / view.size - 0.5) * vec2f(2.0, -2.0), corner.z, 1.0);
    return MarkVaryings(clip, records[number * RECORD_ROWS], records[number * RECORD_ROWS + 1u], number);
}

// Where a pixel of a mark is in the scene. A line or a point that lies in a section's plane is thereby kept whole.
fn position_of_mark(mark: Mark, pixel: vec2f) -> vec3f {
    return position_at(core_at(mark, pixel), distance_at(mark, pixel));
}

// What a mark puts in a pixel.
struct Painted {
    // Premultiplied, with no alpha if it is added.
    color: vec4f,
    // A bit for each sample; none if it leaves no trace.
    coverage: u32,
    slot: u32,
}

fn paint_mark(in: MarkVaryings) -> Painted {
    let mark = rest_of_mark(in.number, in.first_row, in.second_row);
    let color = straight_color(mark, in.clip.xy) * texel_at(mark, in.clip.xy);
    var coverage = coverage_of(mark, in.clip.xy);
    if (MASKED && color.a < unpack2x16float(mark.flags).y) || (BLENDED && color.a <= 0.0) {
        coverage = 0u;
    }
    if SECTIONED && is_cut(position_of_mark(mark, in.clip.xy)) {
        coverage = 0u;
    }
    coverage = without_overlap(mark, in.number, in.clip.xy, coverage);
    if CLIPPED {
        for (var sample = 0u; sample < SAMPLES; sample++) {
            let at = in.clip.xy + sample_offset(sample);
            if ((coverage >> sample) & 1u) != 0u && is_clipped(mark.slot, position_at(at, distance_at(mark, at))) {
                coverage ^= 1u << sample;
            }
        }
    }
    let alpha = select(1.0, saturate(color.a), BLENDED);
    return Painted(vec4f(color.rgb * alpha, select(alpha, 0.0, ADDITIVE)), coverage, mark.slot);
}
