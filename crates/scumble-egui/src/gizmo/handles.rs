//! The gizmo's shapes on the screen, for drawing and for finding the one under the pointer.

use std::f64::consts::TAU;

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2};
use scumble::glam::{DMat3, DVec3};

use super::{Gizmo, Placement, Tool};
use crate::screen::{AXIS_COLORS, HELD, Screen};

/// How near, in points, the pointer must be to a line.
const REACH: f32 = 7.0;
const CENTER_RADIUS: f32 = 7.0;
const RING_PIECES: usize = 96;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Handle {
    Axis(usize),
    /// The plane of the two other axes.
    Plane(usize),
    /// The middle, or the outer ring.
    View,
}

enum Outline {
    Arrow([Pos2; 2]),
    /// The stretches of a ring that face the camera.
    Arcs(Vec<Vec<Pos2>>),
    Square(Vec<Pos2>),
    Center(Pos2),
}

pub(crate) struct Handles {
    pub(super) gizmo: Gizmo,
    pub(super) tool: Tool,
    pub(super) placement: Placement,
    /// Of an axis, in world units.
    pub(super) length: f64,
    pub(super) is_of_plane: bool,
    /// From the back to the front.
    outlines: Vec<(Handle, Outline)>,
}

impl Handles {
    /// `None` if the gizmo is hidden or behind the camera. A handle that is seen end on or edge on is left out, as it
    /// could not follow the pointer.
    pub fn new(gizmo: &Gizmo, placement: Placement, screen: &Screen) -> Option<Self> {
        let (tool, Placement { origin, axes }) = (gizmo.tool?, placement);
        let (center, eye) = (screen.project(origin)?, screen.towards_eye(origin));
        let length = f64::from(gizmo.size) * screen.units_per_point(origin);
        let at = |offset: DVec3| screen.project(origin + offset * length);
        let ring = |normal: DVec3, radius: f64| {
            let (u, v) = normal.any_orthonormal_pair();
            let spoke = |piece: usize| {
                let (sin, cos) = (TAU * piece as f64 / RING_PIECES as f64).sin_cos();
                u * cos + v * sin
            };
            let is_whole = normal.dot(eye).abs() > 0.95;
            let points = (0..=RING_PIECES).map(spoke).map(|s| at(s * radius).filter(|_| is_whole || s.dot(eye) > -0.1));
            let points: Vec<Option<Pos2>> = points.collect();
            let arcs = points.split(Option::is_none).filter(|arc| arc.len() > 1);
            Outline::Arcs(arcs.map(|arc| arc.iter().flatten().copied().collect()).collect())
        };
        let arrow =
            |axis: DVec3| Some(Outline::Arrow([at(0.2 * axis)?, at(axis)?])).filter(|_| axis.dot(eye).abs() < 0.98);
        let square = |[u, v]: [DVec3; 2]| {
            let corners = [(0.3, 0.3), (0.52, 0.3), (0.52, 0.52), (0.3, 0.52)].map(|(a, b)| at(u * a + v * b));
            let corners = corners.into_iter().collect::<Option<Vec<Pos2>>>()?;
            (u.cross(v).dot(eye).abs() > 0.2).then_some(Outline::Square(corners))
        };

        let mut order = [0, 1, 2];
        order.sort_by(|&a, &b| axes.col(a).dot(eye).total_cmp(&axes.col(b).dot(eye)));
        let mut outlines = Vec::new();
        if tool == Tool::Rotate {
            outlines.push((Handle::View, ring(-screen.camera.forward(), 1.2)));
            outlines.extend(order.map(|axis| (Handle::Axis(axis), ring(axes.col(axis), 1.0))));
        } else {
            let planes = order.iter().filter(|_| tool == Tool::Move);
            outlines.extend(planes.filter_map(|&axis| Some((Handle::Plane(axis), square(placement.others(axis))?))));
            outlines.extend(order.iter().filter_map(|&axis| Some((Handle::Axis(axis), arrow(axes.col(axis))?))));
            outlines.push((Handle::View, Outline::Center(center)));
        }
        Some(Self { gizmo: *gizmo, tool, placement, length, is_of_plane: false, outlines })
    }

    /// The arrow along a plane's normal, or the two rings that tilt it.
    pub fn of_plane(origin: DVec3, normal: DVec3, turns: bool, screen: &Screen) -> Option<Self> {
        let normal = normal.try_normalize()?;
        let across = DVec3::AXES[normal.abs().min_position()].reject_from_normalized(normal).normalize();
        let (tool, size) = if turns { (Tool::Rotate, 44.0) } else { (Tool::Move, 100.0) };
        let placement = Placement { origin, axes: DMat3::from_cols(across, normal.cross(across), normal) };
        Self::new(&Gizmo { tool: Some(tool), size, ..Gizmo::default() }, placement, screen).map(Self::for_plane)
    }

    pub(super) fn for_plane(mut self) -> Self {
        let turns = self.tool == Tool::Rotate;
        self.outlines.retain(|(handle, _)| matches!(handle, Handle::Axis(axis) if (*axis != 2) == turns));
        Self { is_of_plane: true, ..self }
    }

    /// The closest handle within reach; of equals, the one in front.
    pub fn at(&self, position: Pos2) -> Option<Handle> {
        let distances = self.outlines.iter().rev().map(|(handle, outline)| (*handle, outline.distance(position)));
        distances
            .filter(|&(_, distance)| distance <= REACH)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(handle, _)| handle)
    }

    pub fn paint(&self, painter: &Painter, lit: Option<Handle>) {
        for (handle, outline) in &self.outlines {
            let color = match *handle {
                _ if lit == Some(*handle) => HELD,
                Handle::Axis(axis) | Handle::Plane(axis) => AXIS_COLORS[axis],
                Handle::View => Color32::from_gray(235),
            };
            outline.paint(painter, color, self.tool);
        }
    }
}

impl Outline {
    fn distance(&self, position: Pos2) -> f32 {
        let to_line = |points: &[Pos2]| {
            let to_piece = |&[a, b]: &[Pos2; 2]| {
                let along = (position - a).dot(b - a) / (b - a).length_sq().max(1e-12);
                position.distance(a.lerp(b, along.clamp(0.0, 1.0)))
            };
            points.array_windows().map(to_piece).fold(f32::INFINITY, f32::min)
        };
        match self {
            Self::Arrow(ends) => to_line(ends),
            Self::Arcs(arcs) => arcs.iter().map(|arc| to_line(arc)).fold(f32::INFINITY, f32::min),
            Self::Square(corners) => {
                let side = |i: usize| (corners[(i + 1) % 4] - corners[i]).rot90().dot(position - corners[i]) > 0.0;
                // An arrow that crosses the square can still be had, by being right on it.
                if (1..4).all(|i| side(i) == side(0)) { 2.0 } else { f32::INFINITY }
            }
            Self::Center(center) => (position.distance(*center) - CENTER_RADIUS).max(0.0),
        }
    }

    fn paint(&self, painter: &Painter, color: Color32, tool: Tool) {
        // A dark rim keeps the handles clear on any picture.
        let rim = |width: f32| Stroke::new(width, Color32::from_black_alpha(110));
        let line = |points: &[Pos2]| {
            painter.line(points.to_vec(), rim(4.5));
            painter.line(points.to_vec(), Stroke::new(2.5, color));
        };
        let block = |center: Pos2, side: f32| {
            let rect = Rect::from_center_size(center, Vec2::splat(side));
            painter.rect(rect, 1.5, color, rim(1.0), egui::StrokeKind::Outside);
        };
        match *self {
            Self::Arrow(ends @ [_, tip]) if tool == Tool::Scale => {
                line(&ends);
                block(tip, 10.0);
            }
            Self::Arrow([root, tip]) => {
                let along = (tip - root).normalized();
                let (neck, across) = (tip - 10.0 * along, 5.5 * along.rot90());
                line(&[root, neck]);
                painter.add(Shape::convex_polygon(
                    vec![tip + 4.0 * along, neck - across, neck + across],
                    color,
                    rim(1.0),
                ));
            }
            Self::Arcs(ref arcs) => arcs.iter().for_each(|arc| line(arc)),
            Self::Square(ref corners) => {
                painter.add(Shape::convex_polygon(
                    corners.clone(),
                    color.gamma_multiply(0.45),
                    Stroke::new(1.0, color),
                ));
            }
            Self::Center(center) if tool == Tool::Scale => block(center, 12.0),
            Self::Center(center) => {
                painter.circle_stroke(center, CENTER_RADIUS, rim(4.0));
                painter.circle_stroke(center, CENTER_RADIUS, Stroke::new(2.0, color));
            }
        }
    }
}
