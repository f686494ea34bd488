// Reads a page of records.

import constants::{RECORD_ROWS, SAMPLES};
import shape::{Mark, covers, unpack_mark};
import package::view::samples::sample_offset;
import super::shape::Record;

@group(3) @binding(1) var<storage> records: array<vec4u>;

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

// A bit for each sample that a mark covers, in the pixel with this centre.
fn coverage_of(mark: Mark, pixel: vec2f) -> u32 {
    var mask = 0u;
    for (var sample = 0u; sample < SAMPLES; sample++) {
        mask |= u32(covers(mark, pixel + sample_offset(sample))) << sample;
    }
    return mask;
}
