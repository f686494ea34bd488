// A shape's distance, slope and colour at a point in its own coordinates. `TREES` is false where every shape is a lone
// primitive, which leaves the interpreter out.

import constants::TREES;
import super::program::{JOIN, Op, Program, blend_amount, fine_cell_word, joined, leaf_distance, modified, op_of};
import super::record::{Shape, numbers};

@group(3) @binding(2) var<storage> cells: array<u32>;

fn is_tree(shape: Shape) -> bool {
    return TREES && shape.op_count != 0u;
}

// The position of a point in the grid, in cells.
fn in_grid(shape: Shape, p: vec3f) -> vec3f {
    return (p - shape.grid_origin) / shape.cell_size;
}

fn program_at(shape: Shape, p: vec3f) -> Program {
    let at = in_grid(shape, p);
    if shape.grid == 0u || !all((at >= vec3f(0.0)) & (at < vec3f(shape.grid_size))) {
        return Program(0u, max(shape.op_count, 1u));
    }
    let word = fine_cell_word(shape, vec3u(at));
    return Program(cells[word], cells[word + 1u]);
}

fn op_in(shape: Shape, program: Program, position: u32) -> Op {
    var index = position;
    if program.first != 0u {
        index = cells[program.first + position];
    }
    return op_of(shape, index);
}

// Never more than the true distance.
fn field(shape: Shape, p: vec3f) -> f32 {
    if !TREES {
        return leaf_distance(op_of(shape, 0u), p);
    }
    let program = program_at(shape, p);
    if program.count == 0u {
        let at_center = bitcast<f32>(program.first);
        return at_center - sign(at_center) * length(fract(in_grid(shape, p)) - 0.5) * shape.cell_size;
    }
    // The stack shifts through registers, as indexing an array would put it in memory.
    var top = 0.0;
    var upper = vec4f(0.0);
    var middle = vec4f(0.0);
    var lower = vec4f(0.0);
    for (var i = 0u; i < program.count; i++) {
        let op = op_in(shape, program, i);
        if op.kind < JOIN {
            lower = vec4f(middle.w, lower.xyz);
            middle = vec4f(upper.w, middle.xyz);
            upper = vec4f(top, upper.xyz);
            top = leaf_distance(op, p);
        } else if op.kind == JOIN {
            top = joined(op, upper.x, top);
            upper = vec4f(upper.yzw, middle.x);
            middle = vec4f(middle.yzw, lower.x);
            lower = lower.yzww;
        } else {
            top = modified(op, top);
        }
    }
    return top;
}

// The gradient and the value, from the corners of a tetrahedron.
fn field_slope(shape: Shape, p: vec3f, step: f32) -> vec4f {
    var sum = vec4f(0.0);
    for (var i = 0u; i < 4u; i++) {
        let corner = select(vec3f(-1.0), vec3f(1.0), (vec3u(i) == vec3u(1u, 2u, 3u)) | vec3(i == 0u));
        sum += vec4f(corner, 1.0) * field(shape, p + corner * step);
    }
    return sum * 0.25 / vec4f(vec3f(step), 1.0);
}

fn field_color(shape: Shape, p: vec3f) -> vec4f {
    if !is_tree(shape) {
        return numbers(op_of(shape, 0u).row + 5u);
    }
    let program = program_at(shape, p);
    var distances: array<f32, 14>;
    var colors: array<vec4f, 14>;
    var top = 0u;
    colors[1] = vec4f(1.0);
    for (var i = 0u; i < program.count; i++) {
        let op = op_in(shape, program, i);
        if op.kind < JOIN {
            top++;
            distances[top] = leaf_distance(op, p);
            colors[top] = numbers(op.row + 5u);
        } else if op.kind == JOIN {
            top--;
            let a = distances[top];
            let b = distances[top + 1u];
            let lesser_share = 0.5 * blend_amount(op, a, b);
            let share = select(lesser_share, 1.0 - lesser_share, op.factor * b < op.factor * a);
            distances[top] = joined(op, a, b);
            colors[top] = mix(colors[top], colors[top + 1u], smoothstep(0.0, 1.0, share));
        } else {
            distances[top] = modified(op, distances[top]);
        }
    }
    return colors[1];
}
