//! The view cube, whose faces, edges and corners are buttons for the views from there.

use std::sync::Arc;

use egui::{Color32, FontId, Id, Painter, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo};
use scumble::glam::DVec3;
use scumble::{StandardView, UpAxis};

use crate::screen::Screen;

/// In points: half of a side, and the square that it turns in.
const HALF: f32 = 26.0;
pub(crate) const ROOM: f32 = 104.0;
/// Where a face's three strips begin and end. The outer ones belong to its edges and corners.
const STRIPS: [f32; 4] = [-1.0, -0.6, 0.6, 1.0];
const FACES: [StandardView; 6] = {
    use StandardView::*;
    [Front, Back, Left, Right, Top, Bottom]
};

/// One that is turned to the camera.
struct Face {
    name: String,
    /// To its right, to its bottom and outwards, in the world and on the screen.
    axes: [DVec3; 3],
    seen: [Vec2; 3],
    center: Pos2,
    facing: f32,
}

impl Face {
    fn at(&self, x: f32, y: f32) -> Pos2 {
        self.center + self.seen[0] * x + self.seen[1] * y
    }

    fn side(&self, column: usize, row: usize) -> DVec3 {
        self.axes[2] + self.axes[0] * (column as f64 - 1.0) + self.axes[1] * (row as f64 - 1.0)
    }

    fn side_at(&self, position: Pos2) -> Option<DVec3> {
        let ([right, down, _], offset) = (self.seen, position - self.center);
        let strip = |across: Vec2, along: Vec2| {
            let share = offset.dot(across.rot90()) / along.dot(across.rot90());
            STRIPS.array_windows().position(|&[from, to]| (from..=to).contains(&share))
        };
        Some(self.side(strip(down, right)?, strip(right, down)?))
    }

    fn patch(&self, [left, right]: [f32; 2], [top, bottom]: [f32; 2]) -> Vec<Pos2> {
        vec![self.at(left, top), self.at(right, top), self.at(right, bottom), self.at(left, bottom)]
    }

    /// Its name, lying on it.
    fn lettering(&self, painter: &Painter) -> Shape {
        let mut galley = painter.layout_no_wrap(self.name.clone(), FontId::proportional(13.0), Color32::from_gray(30));
        let (middle, origin) = ((galley.size() / 2.0).round(), self.center.round());
        for row in &mut Arc::make_mut(&mut galley).rows {
            for vertex in &mut Arc::make_mut(&mut row.row).visuals.mesh.vertices {
                let offset = (vertex.pos.to_vec2() - middle) / HALF;
                vertex.pos = self.at(offset.x, offset.y) - origin.to_vec2();
            }
        }
        Shape::galley(origin, galley, Color32::BLACK)
    }
}

/// Returns the side to look from, if one was clicked.
pub(crate) fn show(ui: &Ui, id: Id, screen: &Screen, up: UpAxis) -> Option<DVec3> {
    if screen.rect.size().min_elem() < 2.0 * ROOM {
        return None;
    }
    let (painter, center) =
        (ui.painter_at(screen.rect), (screen.rect.right_top() + Vec2::new(-ROOM, ROOM) / 2.0).round());
    let view_from_world = screen.camera.rotation.normalize().inverse();
    let faces = FACES.map(|side| {
        let axes = [DVec3::X, DVec3::NEG_Y, DVec3::Z].map(|axis| (side.rotation(up) * axis).round());
        let in_view = axes.map(|axis| (view_from_world * axis).as_vec3());
        let seen = in_view.map(|axis| HALF * Vec2::new(axis.x, -axis.y));
        Face { name: format!("{side:?}"), axes, seen, center: center + seen[2], facing: in_view[2].z }
    });
    let faces = Vec::from_iter(faces.into_iter().filter(|face| face.facing > 0.03));
    let (mut pointer, mut is_clicked) = (None, false);
    for face in &faces {
        let response =
            ui.interact(Rect::from_points(&face.patch([-1.0, 1.0], [-1.0, 1.0])), id.with(&face.name), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{} of the cube", face.name)));
        pointer = pointer.or(response.interact_pointer_pos()).or(response.hover_pos());
        is_clicked |= response.clicked();
    }
    let lit = pointer.and_then(|at| faces.iter().find_map(|face| face.side_at(at)));
    for face in &faces {
        let (fill, rim) =
            (Color32::from_gray(175 + (55.0 * face.facing) as u8), Stroke::new(1.0, Color32::from_gray(80)));
        painter.add(Shape::convex_polygon(face.patch([-1.0, 1.0], [-1.0, 1.0]), fill, Stroke::NONE));
        for (column, row) in (0..9).map(|cell| (cell % 3, cell / 3)).filter(|&(x, y)| Some(face.side(x, y)) == lit) {
            let cell = face.patch([STRIPS[column], STRIPS[column + 1]], [STRIPS[row], STRIPS[row + 1]]);
            painter.add(Shape::convex_polygon(cell, Color32::from_rgb(120, 175, 250), Stroke::NONE));
        }
        let corners = face.patch([-1.0, 1.0], [-1.0, 1.0]);
        painter.extend((0..4).map(|side| Shape::line_segment([corners[side], corners[(side + 1) % 4]], rim)));
        painter.add(face.lettering(&painter));
    }
    lit.filter(|_| is_clicked)
}
