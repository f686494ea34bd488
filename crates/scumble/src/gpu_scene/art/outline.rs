//! An outline as a tree of boxes over its curves, which gives the winding of any small area in a few steps.
//!
//! A ray from the left counts the curves that it crosses. A connected run of curves that lies wholly to the left counts
//! as the line between its ends does, so only boxes that touch the area are opened. Each node is two rows, and a branch
//! is followed by its subtree:
//!
//! ```text
//! curve   start, end   control, 0, 0                         a quadratic that never turns back in x or y
//! branch  box          start's y, end's y, area, its rows    area: between the run and the box's vertical axis
//! glyph   box          offset, the glyph's address, GLYPH
//! ```

use glam::{DVec2, Vec2};
use kurbo::{ParamCurve, ParamCurveExtrema, PathEl, PathSeg, Point, QuadBez};
use scumble_scene::Path;
use scumble_scene::internal::methods::*;

use crate::gpu_scene::{Row, floats};

const GLYPH: u32 = u32::MAX;
/// The most children of a branch.
const FAN_OUT: usize = 4;
/// How far quadratics may stray from a cubic, as a fraction of its length.
const TOLERANCE: f64 = 4e-4;

/// A subtree's rows, and what its parent needs to know of it.
pub(crate) struct Tree {
    start: Vec2,
    end: Vec2,
    min: Vec2,
    max: Vec2,
    /// The integral of x over y.
    area: f64,
    node: Node,
}

enum Node {
    Curve { control: Vec2 },
    Glyph { offset: Vec2, address: u32 },
    Contour(Vec<Tree>),
}

impl Tree {
    /// `None` for a level one, which no ray crosses.
    fn curve([start, control, end]: [Vec2; 3]) -> Option<Self> {
        let (min, max) = (start.min(end), start.max(end));
        let control = control.clamp(min, max);
        let [a, b, c] = [start, control, end].map(|point| point.as_dvec2());
        let area = ((b.y - a.y) * (3.0 * a.x + 2.0 * b.x + c.x) + (c.y - b.y) * (a.x + 2.0 * b.x + 3.0 * c.x)) / 6.0;
        (start.y != end.y).then_some(Self { start, end, min, max, area, node: Node::Curve { control } })
    }

    /// A use of the outline whose rows start with `root`, at `address`.
    pub(crate) fn glyph(root: [Row; 2], address: u32, offset: Vec2) -> Self {
        let [x0, y0, x1, y1] = root[0].map(f32::from_bits);
        let (min, max, area) = (Vec2::new(x0, y0) + offset, Vec2::new(x1, y1) + offset, f32::from_bits(root[1][2]));
        Self { start: Vec2::ZERO, end: Vec2::ZERO, min, max, area: area.into(), node: Node::Glyph { offset, address } }
    }

    fn contour(curves: Vec<Self>) -> Option<Self> {
        let (min, max, area) = summary(&curves);
        let (start, end) = (Vec2::ZERO, Vec2::ZERO);
        (!curves.is_empty()).then_some(Self { start, end, min, max, area, node: Node::Contour(curves) })
    }

    fn write(&self, rows: &mut Vec<Row>) {
        match self.node {
            Node::Curve { control } => rows.extend([pair(self.start, self.end), pair(control, Vec2::ZERO)]),
            Node::Glyph { offset, address } => {
                rows.extend([pair(self.min, self.max), [offset.x.to_bits(), offset.y.to_bits(), address, GLYPH]]);
            }
            Node::Contour(ref curves) => write_branch(curves, rows),
        }
    }
}

fn pair(a: Vec2, b: Vec2) -> Row {
    floats([a.x, a.y, b.x, b.y])
}

fn summary(trees: &[Tree]) -> (Vec2, Vec2, f64) {
    let nothing = (Vec2::MAX, Vec2::MIN, 0.0);
    trees.iter().fold(nothing, |(min, max, area), tree| (min.min(tree.min), max.max(tree.max), area + tree.area))
}

fn write_branch(trees: &[Tree], rows: &mut Vec<Row>) {
    let (first, (min, max, area)) = (rows.len(), summary(trees));
    rows.extend([pair(min, max), Row::default()]);
    for part in trees.chunks(trees.len().div_ceil(FAN_OUT).max(1)) {
        if let [only] = part { only.write(rows) } else { write_branch(part, rows) }
    }
    let [from, to] = trees.first().zip(trees.last()).map_or([0.0; 2], |(first, last)| [first.start.y, last.end.y]);
    let area = area - f64::from(min.x.midpoint(max.x)) * (f64::from(to) - f64::from(from));
    rows[first + 1] = [from.to_bits(), to.to_bits(), (area as f32).to_bits(), (rows.len() - first) as u32];
}

/// Puts neighbours side by side, by halving along the longer side.
fn cluster(trees: &mut [Tree]) {
    if trees.len() > FAN_OUT {
        let (min, max, _) = summary(trees);
        let (axis, half) = ((max - min).max_position(), trees.len().div_ceil(2));
        let middle = |tree: &Tree| tree.min[axis] + tree.max[axis];
        trees.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)));
        let (low, high) = trees.split_at_mut(half);
        cluster(low);
        cluster(high);
    }
}

/// The rows of closed contours or glyphs. The first node is a branch that holds the rest.
pub(crate) fn rows_of(mut closed: Vec<Tree>) -> Vec<Row> {
    let mut rows = Vec::new();
    cluster(&mut closed);
    match &closed[..] {
        [Tree { node: Node::Contour(curves), .. }] => write_branch(curves, &mut rows),
        all => write_branch(all, &mut rows),
    }
    rows
}

fn line(start: Vec2, end: Vec2) -> Option<Tree> {
    Tree::curve([start, start.midpoint(end), end])
}

/// The contour through these corners.
pub(crate) fn polygon(corners: &[Vec2]) -> Option<Tree> {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    Tree::contour(edges.filter_map(|(&start, &end)| line(start, end)).collect())
}

/// The point that a path's rows are relative to. Near it, an `f32` is at its best.
pub(crate) fn origin_of(path: &Path) -> DVec2 {
    path.bounds().center()
}

/// The rows of a path, with every contour closed.
pub(crate) fn rows_of_path(path: &Path) -> Vec<Row> {
    let origin = origin_of(path);
    let relative = |point: Point| (DVec2::new(point.x, point.y) - origin).as_vec2();
    let subpaths = path.curves().elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    let contour = |elements: &[PathEl]| {
        let start = relative(elements[0].end_point()?);
        let (mut curves, mut pen) = (Vec::new(), start);
        // Each curve starts at the very bits that the last one ended with, or a ray could slip between them.
        let mut add = |quadratic: QuadBez| {
            for part in quadratic.extrema_ranges() {
                let QuadBez { p1, p2, .. } = quadratic.subsegment(part);
                curves.extend(Tree::curve([pen, relative(p1), relative(p2)]));
                pen = relative(p2);
            }
        };
        for segment in kurbo::segments(elements.iter().copied()) {
            match segment {
                PathSeg::Line(line) => add(QuadBez::new(line.p0, line.midpoint(), line.p1)),
                PathSeg::Quad(quadratic) => add(quadratic),
                PathSeg::Cubic(c) => {
                    let length = c.p0.distance(c.p1) + c.p1.distance(c.p2) + c.p2.distance(c.p3);
                    c.to_quads((TOLERANCE * length).max(1e-30)).for_each(|(.., quadratic)| add(quadratic));
                }
            }
        }
        curves.extend(line(pen, start));
        Tree::contour(curves)
    };
    rows_of(subpaths.filter_map(contour).collect())
}
