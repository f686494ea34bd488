// Prunes a shape's program for each cell of a grid, after Barbier et al., "Lipschitz Pruning" (2025).
//
// No node changes faster than the point moves. So if a join's operands differ at a cell's centre by more than its blend
// and the cell's diameter, one of them decides it throughout the cell, and the other's subtree can go. A forward walk
// finds those joins, and a backward one lists the nodes that remain. Fine cells start from their coarse cell's list.

import package::gpu::dispatch::workgroup_number;
import super::program::{JOIN, Program, SPLIT, fine_cell_word, joined, leaf_distance, modified, op_of};
import super::record::{Shape, shape_at};

@group(3) @binding(2) var<storage, read_write> cells: array<atomic<u32>>;
// One for each workgroup.
@group(3) @binding(3) var<storage> tasks: array<Task>;
@group(3) @binding(4) var<uniform> pruning: Pruning;

struct Task {
    record: u32,
    coarse_cell: u32,
}

struct Pruning {
    task_count: u32,
    fine: u32,
}

const KEEPS_FIRST = 1u;
const KEEPS_SECOND = 2u;
const KEEPS_BOTH = 3u;

fn index_in(program: Program, position: u32) -> u32 {
    if program.first == 0u {
        return position;
    }
    return atomicLoad(&cells[program.first + position]);
}

fn pruned(shape: Shape, parent: Program, center: vec3f, side: f32) -> Program {
    let diameter = 1.75 * side;
    // Two bits for each join.
    var verdicts: array<u32, 256>;
    var joins = 0u;
    var distances: array<f32, 14>;
    var counts: array<u32, 14>;
    var top = 0u;
    for (var i = 0u; i < parent.count; i++) {
        let op = op_of(shape, index_in(parent, i));
        if op.kind < JOIN {
            top++;
            distances[top] = leaf_distance(op, center);
            counts[top] = 1u;
        } else if op.kind == JOIN {
            top--;
            let lead = op.factor * (distances[top + 1u] - distances[top]);
            let decided = abs(lead) > op.length + diameter && !op.special;
            let verdict = select(KEEPS_BOTH, select(KEEPS_SECOND, KEEPS_FIRST, lead > 0.0), decided);
            distances[top] = joined(op, distances[top], distances[top + 1u]);
            counts[top] = (verdict & 1u) * counts[top] + (verdict >> 1u) * counts[top + 1u] + u32(!decided);
            verdicts[joins / 16u] |= verdict << (2u * (joins % 16u));
            joins++;
        } else {
            distances[top] = modified(op, distances[top]);
            counts[top]++;
        }
    }

    // Far from the surface a bound will do, but effects measure true distances there.
    if abs(distances[1]) > 0.7 * diameter && shape.effects == 0u {
        return Program(bitcast<u32>(distances[1]), 0u);
    }
    var count = counts[1];
    let room = atomicLoad(&cells[shape.grid + 1u]);
    if count == parent.count || atomicLoad(&cells[shape.grid]) > room {
        return parent;
    }
    // Which cells find room is left to chance, but the parent's list gives the same distances, only more slowly.
    let own = Program(atomicAdd(&cells[shape.grid], count), count);
    if own.first + count > room {
        return parent;
    }
    // A bit for each subtree still to be visited, which says whether it remains.
    var pending = 1u;
    for (var i = parent.count; i > 0u; i--) {
        let index = index_in(parent, i - 1u);
        let kind = op_of(shape, index).kind;
        var remains = (pending & 1u) != 0u;
        if kind < JOIN {
            pending >>= 1u;
        } else if kind == JOIN {
            joins--;
            let verdict = select(0u, (verdicts[joins / 16u] >> (2u * (joins % 16u))) & 3u, remains);
            pending = ((pending >> 1u) << 2u) | ((verdict & 1u) << 1u) | (verdict >> 1u);
            remains = verdict == KEEPS_BOTH;
        }
        if remains {
            count--;
            atomicStore(&cells[own.first + count], index);
        }
    }
    return own;
}

fn unravel(number: u32, size: vec3u) -> vec3u {
    return vec3u(number % size.x, number / size.x % size.y, number / (size.x * size.y));
}

fn coarse_cell_word(shape: Shape, number: u32) -> u32 {
    return fine_cell_word(shape, vec3u(0u, 0u, shape.grid_size.z)) + 2u * number;
}

// A workgroup does 64 coarse cells from the task's on, or else the fine cells within the task's.
@compute @workgroup_size(64)
fn prune(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    if workgroup_number(workgroup) >= pruning.task_count {
        return;
    }
    let task = tasks[workgroup_number(workgroup)];
    let shape = shape_at(task.record);
    let coarse_size = shape.grid_size / SPLIT;
    let fine = pruning.fine != 0u;
    let number = task.coarse_cell + select(thread, 0u, fine);
    if number >= coarse_size.x * coarse_size.y * coarse_size.z {
        return;
    }
    var word = coarse_cell_word(shape, number);
    var cell = unravel(number, coarse_size) * SPLIT;
    var program = Program(0u, shape.op_count);
    if fine {
        program = Program(atomicLoad(&cells[word]), atomicLoad(&cells[word + 1u]));
        cell += unravel(thread, vec3u(SPLIT));
        word = fine_cell_word(shape, cell);
    }
    let side = select(f32(SPLIT), 1.0, fine);
    let center = shape.grid_origin + (vec3f(cell) + 0.5 * side) * shape.cell_size;
    if program.count != 0u {
        program = pruned(shape, program, center, side * shape.cell_size);
    } else {
        let far = bitcast<f32>(program.first);
        let off_center = length(vec3f(cell % SPLIT) + 0.5 - 0.5 * f32(SPLIT)) * shape.cell_size;
        program.first = bitcast<u32>(far - sign(far) * off_center);
    }
    atomicStore(&cells[word], program.first);
    atomicStore(&cells[word + 1u], program.count);
}
