//! A shape as rows of the table that the shaders read.
//!
//! A record is a header (`record.wesl`), the nodes (`program.wesl`), what the leaves point to, and any effects
//! (`effects.wesl`).

use glam::{Mat4, Vec3};
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Leaf, Op, Primitive};
use scumble_scene::{Color, Effects, Sdf, WhenHidden};

use super::grid::Grid;
use crate::gpu_scene::{Row, floats, vector_and};

const HEADER_ROWS: usize = 4;
const OP_ROWS: usize = 6;

/// The kinds of node after the primitives.
const JOIN: u32 = 10;
const OFFSET: u32 = 11;
const SHELL: u32 = 12;
/// `special` in `program.wesl`.
const SPECIAL: u32 = 16;

/// Whether a shape's record needs rows for these.
pub(super) fn has_rows(effects: &Effects) -> bool {
    effects.when_hidden != WhenHidden::Hide || effects.bands().iter().any(Option::is_some)
}

/// Appends a record to `rows`, whose first row is at `base` in the table.
pub(super) fn append(rows: &mut Vec<Row>, base: usize, sdf: &Sdf, effects: &Effects, grid: &Grid) {
    let first = rows.len();
    rows.resize(first + HEADER_ROWS + OP_ROWS * sdf.ops().len(), Row::default());
    for (op, row) in sdf.ops().iter().zip((first + HEADER_ROWS..).step_by(OP_ROWS)) {
        let head = |kind: u32, factor: f32, length: f32| [kind, factor.to_bits(), length.to_bits(), 0];
        match *op {
            Op::Leaf(ref leaf) => {
                let own = leaf_rows(rows, base, leaf);
                rows[row..row + OP_ROWS].copy_from_slice(&own);
            }
            Op::Join { sign, blend, locked } => rows[row] = head(JOIN | if locked { SPECIAL } else { 0 }, sign, blend),
            Op::Offset(offset) => rows[row] = head(OFFSET, 1.0, offset),
            Op::Shell { sign, offset } => rows[row] = head(SHELL, sign, offset),
        }
    }
    let effects_row = if has_rows(effects) { base + rows.len() } else { 0 };
    if has_rows(effects) {
        append_effects(rows, effects, sdf.axial_reach());
    }
    let bounds = sdf.bounds();
    rows[first..first + HEADER_ROWS].copy_from_slice(&[
        vector_and(bounds.min.as_vec3(), if sdf.is_tree() { sdf.ops().len() as u32 } else { 0 }),
        vector_and(bounds.max.as_vec3(), grid.words.start),
        floats(grid.origin.extend(grid.cell_size)),
        grid.fine_cells().extend(effects_row as u32).into(),
    ]);
}

/// A leaf's own rows. Its folds and its profile are appended to `rows`.
fn leaf_rows(rows: &mut Vec<Row>, base: usize, leaf: &Leaf) -> [Row; OP_ROWS] {
    let folds = (base + rows.len()) as u32;
    for fold in leaf.folds.iter().rev() {
        rows.extend([floats(fold.axis.extend(fold.origin)), floats([fold.spacing, fold.further, 0.0, 0.0])]);
    }
    let (points, rounding) = leaf.primitive.profile().map(|profile| profile.parts()).unwrap_or_default();
    let upright = |radius, half_height| Vec3::new(radius, half_height, radius);
    let (kind, size) = match leaf.primitive {
        Primitive::Sphere { radius } => (0, Vec3::splat(radius)),
        Primitive::Cuboid { half_size } => (1, half_size),
        Primitive::Capsule { radius, half_height } => (2, upright(radius, half_height)),
        Primitive::Cylinder { radius, half_height } => (3, upright(radius, half_height)),
        Primitive::Cone { radius, half_height } => (4, upright(radius, half_height)),
        Primitive::Ellipsoid { radii } => (5, radii),
        Primitive::Torus { major_radius, minor_radius } => (6, upright(major_radius, minor_radius)),
        Primitive::HalfSpace { normal } => (7, normal),
        Primitive::Extrusion { half_depth, .. } => (8, upright(rounding, half_depth)),
        Primitive::Revolution { .. } => (9, upright(rounding, 0.0)),
    };
    let mut sizes = vector_and(size, points.len() as u32);
    if !points.is_empty() {
        sizes[2] = (base + rows.len()) as u32;
        let edges = points.iter().zip(points.iter().cycle().skip(1));
        rows.extend(edges.map(|(from, to)| floats([from.x, from.y, to.x, to.y])));
    }
    let closed_form = kind <= 5 && leaf.offset == 0.0 && size.min_element() > 0.0;
    let flags = if closed_form { SPECIAL } else { 0 } | (leaf.folds.len() as u32) << 8;
    let [x, y, z] = [0, 1, 2].map(|row| floats(Mat4::from(leaf.leaf_from_shape).row(row)));
    let color = floats(leaf.color.unwrap_or(Color::WHITE).to_array());
    [[kind | flags, leaf.scale.to_bits(), leaf.offset.to_bits(), folds], x, y, z, sizes, color]
}

fn append_effects(rows: &mut Vec<Row>, effects: &Effects, reach: f32) {
    let dimming = |when_hidden| match when_hidden {
        WhenHidden::Dim(alpha) => alpha,
        WhenHidden::Show => -1.0,
        _ => 0.0,
    };
    let [units, pixels] = effects.widths();
    rows.push(floats([units, pixels, reach, dimming(effects.when_hidden)]));
    for band in effects.bands() {
        rows.extend(band.map_or_else(Default::default, |(band, when_hidden)| {
            let [units, pixels] = band.widths();
            [floats(band.color.to_array()), floats([units, pixels, dimming(when_hidden), 0.0])]
        }));
    }
}
