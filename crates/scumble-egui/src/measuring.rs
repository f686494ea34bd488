//! The points of a measurement that is under way, and the mark that shows what the pointer has snapped to.

use egui::{Color32, CursorIcon, Key, Modifiers, Painter, Pos2, Shape, Stroke, Vec2};
use scumble::{Circle, Dimension, Measure, Snap, SnapKind, Unit};

use crate::event::Event;
use crate::pass::Pass;
use crate::picking::Answer;
use crate::screen::{HELD, Screen, paint_note};

/// Of a mark, in points.
const RADIUS: f32 = 6.0;
const CIRCLE_PIECES: u32 = 96;

#[derive(Default)]
pub(crate) struct Measuring {
    points: Vec<Snap>,
    pub under_pointer: Option<Snap>,
}

impl Measuring {
    /// Returns whether there were any points.
    pub fn start_over(&mut self) -> bool {
        !std::mem::take(&mut self.points).is_empty()
    }

    pub fn hear(&mut self, pass: &mut Pass<'_>, measure: Measure, dimensions: &mut Vec<Dimension>) {
        let Self { points, under_pointer } = self;
        for answer in &pass.answers {
            match *answer {
                Answer::Snap { snap, is_click: false } => *under_pointer = snap,
                // The second click of a double one adds nothing.
                Answer::Snap { snap: Some(snap), .. }
                    if points.last().is_none_or(|last| last.position != snap.position) =>
                {
                    points.push(snap);
                    if let Some(dimension) = measure.of(points) {
                        points.clear();
                        dimensions.extend((dimensions.last() != Some(&dimension)).then_some(dimension));
                        pass.events.push(Event::Measured(dimension));
                    }
                }
                _ => {}
            }
        }
        for () in pass.shortcuts.take(&pass.response, &[(Modifiers::NONE, Key::Backspace, ())]) {
            _ = points.pop().is_some() || dimensions.pop().is_some();
            pass.ui.request_repaint();
        }
    }

    pub fn paint(&self, pass: &Pass<'_>, measure: Measure, screen: &Screen, unit: Option<&Unit>) {
        let Self { points, under_pointer } = self;
        let (painter, all) =
            (pass.ui.painter_at(screen.rect), Vec::from_iter(points.iter().chain(under_pointer).copied()));
        let (dimension, places) =
            (measure.of(&all), Vec::from_iter(all.iter().filter_map(|it| screen.project(it.position))));
        match dimension {
            Some(Dimension::Diameter(circle)) => paint_circle(&painter, screen, circle),
            _ => paint_line(&painter, places),
        }
        all.iter().for_each(|snap| paint_mark(&painter, screen, snap));
        let Some(pointer) = pass.response.hover_pos() else { return };
        pass.ui.set_cursor_icon(CursorIcon::Crosshair);
        if let Some(snap) = under_pointer {
            let value = dimension.map(|it| format!("  {}", it.text(unit))).unwrap_or_default();
            let kind = if snap.kind == SnapKind::Center { "Centre".into() } else { format!("{:?}", snap.kind) };
            paint_note(&painter, pointer, kind + &value);
        }
    }
}

fn paint_line(painter: &Painter, points: Vec<Pos2>) {
    painter.line(points.clone(), Stroke::new(3.5, Color32::from_black_alpha(140)));
    painter.line(points, Stroke::new(1.5, HELD));
}

fn paint_circle(painter: &Painter, screen: &Screen, Circle { center, normal, radius, .. }: Circle) {
    let (u, v) = normal.normalize().any_orthonormal_pair();
    let on_rim = |piece: u32| {
        let (sin, cos) = (std::f64::consts::TAU * f64::from(piece) / f64::from(CIRCLE_PIECES)).sin_cos();
        screen.project(center + (u * cos + v * sin) * radius)
    };
    paint_line(painter, (0..=CIRCLE_PIECES).filter_map(on_rim).collect());
}

/// The shapes are those of drafting programs.
fn paint_mark(painter: &Painter, screen: &Screen, snap: &Snap) {
    let Some(at) = screen.project(snap.position) else { return };
    let (sides, first, radius) = match snap.kind {
        SnapKind::Vertex => (4, 0.5, RADIUS),
        SnapKind::Midpoint => (3, 0.75, RADIUS + 1.0),
        SnapKind::Center => (24, 0.0, RADIUS),
        SnapKind::Edge => (4, 0.0, RADIUS),
        _ => (12, 0.0, 2.5),
    };
    let corner = |side: u8| {
        at + radius * Vec2::angled(std::f32::consts::TAU * (f32::from(side) - first + 3.0) / f32::from(sides))
    };
    for stroke in [Stroke::new(4.0, Color32::from_black_alpha(170)), Stroke::new(2.0, HELD)] {
        painter.add(Shape::closed_line((0..sides).map(corner).collect(), stroke));
    }
}
