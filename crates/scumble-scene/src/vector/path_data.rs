//! Reads a path from the text of SVG's `d` attribute.

use std::str::FromStr;

use glam::DVec2;
use svgtypes::{PathParser, PathSegment as Segment};

use super::Path;
use crate::error::Error;

/// Reads SVG path data, such as `M 0 0 h 1 a 1 1 0 0 1 -1 1 z`. The coordinates are taken as they are, so +Y is up.
impl FromStr for Path {
    type Err = Error;

    fn from_str(data: &str) -> Result<Self, Error> {
        let mut path = Self::builder();
        // The control points that a smooth cubic and a smooth quadratic would mirror.
        let (mut cubic, mut quadratic) = (None, None);
        for segment in PathParser::from(data) {
            let segment = segment.map_err(|error| Error::invalid("path data", None, error.to_string()))?;
            let pen = path.pen;
            let at = |x: f64, y: f64| DVec2::new(x, y) + if segment.is_abs() { DVec2::ZERO } else { pen };
            let [after_cubic, after_quadratic] =
                [cubic.take(), quadratic.take()].map(|control| 2.0 * pen - control.unwrap_or(pen));
            path = match segment {
                Segment::MoveTo { x, y, .. } => path.move_to(at(x, y)),
                Segment::LineTo { x, y, .. } => path.line_to(at(x, y)),
                Segment::HorizontalLineTo { x, .. } => path.line_to(at(x, 0.0).with_y(pen.y)),
                Segment::VerticalLineTo { y, .. } => path.line_to(at(0.0, y).with_x(pen.x)),
                Segment::CurveTo { x1, y1, x2, y2, x, y, .. } => {
                    path.cubic_to(at(x1, y1), *cubic.insert(at(x2, y2)), at(x, y))
                }
                Segment::SmoothCurveTo { x2, y2, x, y, .. } => {
                    path.cubic_to(after_cubic, *cubic.insert(at(x2, y2)), at(x, y))
                }
                Segment::Quadratic { x1, y1, x, y, .. } => path.quad_to(*quadratic.insert(at(x1, y1)), at(x, y)),
                Segment::SmoothQuadratic { x, y, .. } => path.quad_to(*quadratic.insert(after_quadratic), at(x, y)),
                Segment::EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, x, y, .. } => {
                    path.arc_to([rx, ry], x_axis_rotation.to_radians(), large_arc, sweep, at(x, y))
                }
                Segment::ClosePath { .. } => path.close(),
            };
        }
        Ok(path.build())
    }
}
