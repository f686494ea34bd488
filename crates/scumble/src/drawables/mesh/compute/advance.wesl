// Finds what each list holds for the current step, and the workgroups that it takes.

import package::gpu::dispatch::{Workgroups, workgroup_number, workgroups_in_rows};
import super::work::{
    FIRST_COUNT, LANES, PARTS, RECORDS, REST, SPILLED, THREADS, TOUCHED, WINNERS, atomics, current_step, list_at, work,
};

@group(3) @binding(3) var<storage, read_write> arguments: array<Workgroups>;

fn count_of(list: u32) -> u32 {
    let own = list_at(list);
    let is_late = current_step() >= REST;
    return min(atomicLoad(&atomics[FIRST_COUNT + list]), select(own.early_capacity, own.capacity, is_late));
}

// Those of the second step start where the first ended.
fn start_of(list: u32) -> u32 {
    return select(0u, work.words[8u * list + 7u], current_step() == REST);
}

@compute @workgroup_size(THREADS)
fn advance(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let list = workgroup_number(workgroup) * THREADS + thread;
    if list >= work.job.list_count {
        return;
    }
    let own = list_at(list);
    let is_of_class = list >= RECORDS && list < work.job.first_tile_list;
    let kind = select(0u, RECORDS + (list - RECORDS) % 3u, is_of_class);
    let start = select(0u, start_of(list), is_of_class);
    let end = count_of(list);
    let spills = kind >= TOUCHED && atomicLoad(&atomics[FIRST_COUNT + list]) > own.capacity;
    var threads = (end - start) << own.shift;
    var workgroups = (threads + THREADS - 1u) / THREADS;
    if spills {
        let records = list - kind + RECORDS;
        threads = (count_of(records) - start_of(records)) << list_at(records).shift;
        workgroups = (threads + THREADS - 1u) / THREADS * select(1u, LANES / SPILLED, kind == PARTS);
    }
    arguments[list] = workgroups_in_rows(workgroups);
    work.words[8u * list + 4u] = start;
    work.words[8u * list + 5u] = end;
    work.words[8u * list + 6u] = u32(spills);
    if current_step() < REST {
        work.words[8u * list + 7u] = end;
        // What found no room is offered again in the second step.
        if kind < TOUCHED {
            atomicMin(&atomics[FIRST_COUNT + list], end);
        }
    }
}
