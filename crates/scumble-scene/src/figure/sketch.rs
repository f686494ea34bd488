//! Guides as plain marks in logical pixels, from the view's bottom left corner with +Y up.

use glam::{DVec2, Quat};

use crate::color::Color;
use crate::node::Node;
use crate::style::StrokeCap;
use crate::vector::{Font, Gradient, Paint, Path, PathShape, Rect, Stroke, Text};

/// The height of a line of text, in ems.
pub(super) const LINE: f64 = 1.17;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Mark {
    Line(Vec<DVec2>),
    Arrowhead([DVec2; 3]),
    /// With colours at even steps, from its first corner along an axis.
    Patch(Rect, Vec<Color>, DVec2),
    /// With the point of its box that is at the position, and its turn.
    Label {
        string: String,
        at: DVec2,
        anchor: DVec2,
        angle: f64,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Sketch {
    pub(super) marks: Vec<Mark>,
    /// Of the view.
    pub(super) size: DVec2,
    pub(super) em: f64,
    pub(super) scale_factor: f64,
    pub(super) ink: Color,
    /// Behind lines and text.
    pub(super) halo: Color,
    pub(super) fonts: Vec<Font>,
}

impl Sketch {
    /// A whole number of physical pixels.
    fn line_width(&self) -> f64 {
        (self.em / 14.0 * self.scale_factor).round().max(1.0) / self.scale_factor
    }

    /// The nearest point through which a level or an upright line is sharp.
    pub(super) fn snapped(&self, point: DVec2) -> DVec2 {
        let half = self.line_width() / 2.0;
        ((point - half) * self.scale_factor).round() / self.scale_factor + half
    }

    pub(super) fn line(&mut self, points: impl IntoIterator<Item = DVec2>) {
        self.marks.push(Mark::Line(points.into_iter().collect()));
    }

    /// A rectangle with a line around it.
    pub(super) fn patch(&mut self, min: DVec2, max: DVec2, colors: Vec<Color>, along: DVec2) {
        let rect = Rect { min, max };
        self.marks.push(Mark::Patch(rect, colors, along));
        self.line(rect.corners().into_iter().cycle().take(6));
    }

    pub(super) fn label(&mut self, string: impl Into<String>, at: DVec2, anchor: impl Into<DVec2>, angle: f64) {
        self.marks.push(Mark::Label { string: string.into(), at, anchor: anchor.into(), angle });
    }

    /// The size of a label's box.
    pub(super) fn measure(&self, string: &str) -> DVec2 {
        let text = Text::new(string).size(self.em as f32);
        text.with_fallback_fonts(&self.fonts).unwrap_or(text).measure().unwrap_or_default()
    }

    /// The bottom left corner of something of a size, at an anchor within the view's margins.
    pub(super) fn corner_for(&self, size: DVec2, anchor: [f32; 2]) -> DVec2 {
        self.em + (self.size - 2.0 * self.em - size) * DVec2::from(anchor.map(f64::from))
    }

    /// The members of a painter group.
    pub(super) fn nodes(&self) -> Vec<Node> {
        let of_line = |mark: &Mark| if let Mark::Line(points) = mark { Some(points.clone()) } else { None };
        let add = |path: crate::vector::PathBuilder, points: Vec<DVec2>| {
            points[1..].iter().fold(path.move_to(points[0]), |path, &point| path.line_to(point))
        };
        let lines = self.marks.iter().filter_map(of_line).fold(Path::builder(), add).build();
        let stroked = |color, width| {
            Node::path(PathShape::new(lines.clone()).stroke(Stroke::new(color, width).cap(StrokeCap::Round)))
        };

        let mut nodes = vec![stroked(self.halo, 3.0 * self.line_width())];
        for mark in &self.marks {
            match mark {
                Mark::Line(_) => {}
                Mark::Arrowhead(corners) => {
                    nodes.push(Node::path(PathShape::new(Path::polygon(*corners)).fill(self.ink)))
                }
                Mark::Patch(rect, colors, along) => {
                    let paint = paint_of(colors, rect.min, rect.min + (rect.max - rect.min) * *along);
                    nodes.push(Node::path(PathShape::new(Path::polygon(rect.corners())).fill(paint)));
                }
                Mark::Label { string, at, anchor, angle } => {
                    let text = Text::new(string).size(self.em as f32).anchor(*anchor).fill(self.ink);
                    let node = Node::text(text.halo(self.halo, self.em / 7.0)).at(at.extend(0.0));
                    nodes.push(node.rotated(Quat::from_rotation_z(*angle as f32)));
                }
            }
        }
        nodes.push(stroked(self.ink, self.line_width()));
        nodes
    }
}

fn paint_of(colors: &[Color], from: DVec2, to: DVec2) -> Paint {
    let add = |gradient: Gradient, (step, color): (usize, &Color)| {
        gradient.stop(step as f32 / (colors.len() - 1) as f32, *color)
    };
    match colors {
        [only] => (*only).into(),
        _ => colors.iter().enumerate().fold(Gradient::linear(from, to), add).into(),
    }
}
