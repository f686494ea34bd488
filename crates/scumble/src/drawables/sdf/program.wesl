// The nodes of a shape's program. `program.rs` in the scene describes them.
//
//   row 0     kind and flags; sign or scale; blend or offset; the first row of a leaf's folds
//   rows 1-3  a leaf's matrix, by rows
//   row 4     its sizes
//   row 5     its colour

import constants::TREES;
import super::primitives::primitive_distance;
import super::record::{HEADER_ROWS, OP_ROWS, Shape, numbers, shapes};

const JOIN = 10u;
const OFFSET = 11u;
const SHELL = 12u;

struct Op {
    row: u32,
    kind: u32,
    // A join that may not be pruned, or a leaf that rays meet in closed form.
    special: bool,
    factor: f32,
    length: f32,
    folds: u32,
    fold_count: u32,
}

fn op_of(shape: Shape, index: u32) -> Op {
    let row = shape.record + HEADER_ROWS + OP_ROWS * index;
    let words = shapes[row];
    return Op(row, words.x & 15u, (words.x & 16u) != 0u, bitcast<f32>(words.y), bitcast<f32>(words.z), words.w, words.x >> 8u);
}

fn to_leaf(leaf: Op, v: vec4f) -> vec3f {
    return v * mat3x4f(numbers(leaf.row + 1u), numbers(leaf.row + 2u), numbers(leaf.row + 3u));
}

fn leaf_distance(leaf: Op, point: vec3f) -> f32 {
    var p = point;
    if TREES {
        for (var i = 0u; i < leaf.fold_count; i++) {
            let plane = numbers(leaf.folds + 2u * i);
            let copies = numbers(leaf.folds + 2u * i + 1u);
            let along = dot(p, plane.xyz) - plane.w;
            let repeated = copies.x * clamp(round(along / copies.x), 0.0, copies.y);
            p -= plane.xyz * select(repeated, 2.0 * min(along, 0.0), copies.x == 0.0);
        }
    }
    return primitive_distance(leaf.kind, shapes[leaf.row + 4u], to_leaf(leaf, vec4f(p, 1.0))) * leaf.factor - leaf.length;
}

// 0 where a join's operands are too far apart to blend, and 1 where they are equal.
fn blend_amount(op: Op, a: f32, b: f32) -> f32 {
    return max(op.length - abs(a - b), 0.0) / max(op.length, 1e-30);
}

fn joined(op: Op, a: f32, b: f32) -> f32 {
    let blend = blend_amount(op, a, b);
    return op.factor * (min(op.factor * a, op.factor * b) - blend * blend * op.length * 0.25);
}

// For an offset or a shell.
fn modified(op: Op, distance: f32) -> f32 {
    return select(distance, op.factor * abs(distance), op.kind == SHELL) - op.length;
}

// Some of a shape's nodes, which give its distance within one cell.
struct Program {
    // Where their numbers are listed among the cells; 0 for all nodes. With no nodes, the bits of the distance at the
    // cell's centre, which is far from the surface.
    first: u32,
    count: u32,
}

// The side of a coarse cell, in fine ones.
const SPLIT = 4u;

// A grid is the number of words that its lists have taken, the word at which they must end, a program for each fine
// cell, one for each coarse cell, and then the lists.
fn fine_cell_word(shape: Shape, cell: vec3u) -> u32 {
    return shape.grid + 2u + 2u * (cell.x + shape.grid_size.x * (cell.y + shape.grid_size.y * cell.z));
}
