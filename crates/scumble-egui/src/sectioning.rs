//! The handles of a view's sections: an outline and an arrow for each, and rings for the one that was last held.

use egui::{Color32, CursorIcon, Key, PointerButton, Pos2, Shape, Stroke};
use scumble::glam::DVec3;
use scumble::{Aabb, Scene, Section, View, Visibility};

use crate::event::Event;
use crate::gizmo::{Drag, Handle, Handles};
use crate::pass::Pass;
use crate::picture::stamp_of;
use crate::screen::{HELD, Screen};

#[derive(Default)]
pub(crate) struct Sectioning {
    /// The index of the one that was last held.
    active: usize,
    /// With that section as it was. The drag is `None` once it is cancelled.
    held: Option<(Section, Option<Drag>)>,
    /// Of what the view shows.
    bounds: Option<(([u64; 2], Visibility), Aabb)>,
}

/// What is left of a convex polygon behind a plane.
fn clipped(polygon: Vec<DVec3>, point: DVec3, normal: DVec3) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [a, b] = [from, to].map(|corner| (corner - point).dot(normal));
        kept.extend((a <= 0.0).then_some(from));
        kept.extend((a * b < 0.0).then(|| from.lerp(to, a / (a - b))));
    }
    kept
}

/// The part of a section's plane that bounds what remains of a box, and the middle of that.
fn face_of(sections: &[Section], index: usize, bounds: Aabb) -> (Vec<DVec3>, DVec3) {
    let (own, reach) = (sections[index], bounds.size().length());
    let normal = own.normal.normalize_or(DVec3::Y);
    let (middle, (u, v)) =
        (own.point + (bounds.center() - own.point).reject_from(normal), normal.any_orthonormal_pair());
    let square = Vec::from([u + v, v - u, -u - v, u - v].map(|corner| middle + corner * reach));
    let room = Section::of_box(Aabb { min: bounds.min - 0.03 * reach, max: bounds.max + 0.03 * reach });
    let others = sections.iter().enumerate().filter(|&(other, it)| other != index && (own.corner || !it.corner));
    // A plane that has been dragged out of the box keeps its outline.
    let sides = room.iter().filter(|side| side.normal.dot(normal).abs() < 0.999);
    let face = others.map(|(_, it)| it).chain(sides).fold(square, |face, other| {
        clipped(face, other.point, if other.corner { -other.normal } else { other.normal })
    });
    let center = Some(face.iter().sum::<DVec3>() / face.len() as f64).filter(|center| center.is_finite());
    (face, center.unwrap_or(middle))
}

impl Sectioning {
    pub fn is_dragging(&self) -> bool {
        self.held.is_some()
    }

    fn faces(&self, sections: &[Section]) -> Vec<(Vec<DVec3>, DVec3)> {
        let bounds = self.bounds.as_ref().map(|(_, bounds)| *bounds).filter(|bounds| !bounds.is_empty());
        bounds
            .into_iter()
            .flat_map(|bounds| (0..sections.len()).map(move |index| face_of(sections, index, bounds)))
            .collect()
    }

    /// With the index of their section, from the back to the front.
    fn handles(&self, sections: &[Section], screen: &Screen) -> Vec<(usize, Handles)> {
        let faces = self.faces(sections);
        let of = |index: usize, turns| {
            Some((index, Handles::of_plane(faces.get(index)?.1, sections[index].normal, turns, screen)?))
        };
        of(self.active, true).into_iter().chain((0..faces.len()).filter_map(|index| of(index, false))).collect()
    }

    fn handle_at(&self, sections: &[Section], screen: &Screen, at: Pos2) -> Option<(usize, Handles, Handle)> {
        let mut all = self.handles(sections, screen).into_iter().rev();
        all.find_map(|(index, handles)| handles.at(at).map(|handle| (index, handles, handle)))
    }

    pub fn hear(&mut self, pass: &mut Pass<'_>, scene: &Scene, view: &mut View, screen: &Screen) {
        let key = (stamp_of(scene), view.visibility.clone());
        self.bounds.take_if(|(old, _)| *old != key);
        self.bounds.get_or_insert_with(|| (key, view.visibility.bounds(scene)));
        let Some(gesture) = pass.gesture else { return self.held = None };
        if gesture.began {
            let pressed = self
                .handle_at(&view.sections, screen, gesture.from)
                .filter(|_| gesture.button == PointerButton::Primary);
            self.held = pressed.map(|(index, handles, handle)| {
                self.active = index;
                (view.sections[index], Some(Drag::new(&handles, handle, gesture.from)))
            });
        }
        let index = self.active;
        let (Some((start, drag)), Some(section)) = (&mut self.held, view.sections.get_mut(index)) else { return };
        let (before, modifiers) = (*section, pass.ui.input(|input| input.modifiers));
        if pass.ui.input_mut(|input| input.consume_key(modifiers, Key::Escape)) || gesture.is_pinch {
            (*section, *drag) = (*start, None);
        }
        let moving = drag.as_mut().filter(|_| gesture.at != gesture.from);
        if let Some(change) = moving.and_then(|drag| drag.follow(screen, gesture.at, modifiers.command)) {
            (section.point, section.normal) = (change.pivot + change.shift, change.linear * start.normal);
        }
        pass.events.extend((*section != before).then_some(Event::SectionMoved(index)));
        self.held.take_if(|_| gesture.ended);
        pass.gesture = None;
    }

    pub fn paint(&self, pass: &Pass<'_>, sections: &[Section], screen: &Screen) {
        let painter = pass.ui.painter_at(screen.rect);
        for (index, (face, _)) in self.faces(sections).into_iter().enumerate() {
            let color = if index == self.active { HELD } else { Color32::from_rgb(120, 170, 240) };
            let corners = face.into_iter().map(|corner| screen.project(corner)).collect::<Option<Vec<Pos2>>>();
            painter.extend(corners.map(|corners| Shape::closed_line(corners, Stroke::new(1.2, color))));
        }
        if let (Some((_, Some(drag))), Some(at)) = (&self.held, pass.response.interact_pointer_pos()) {
            drag.paint(&painter, screen, at);
            return pass.ui.set_cursor_icon(CursorIcon::Grabbing);
        }
        let hovered = pass
            .response
            .hover_pos()
            .filter(|_| pass.gesture.is_none())
            .and_then(|at| self.handle_at(sections, screen, at));
        for (index, handles) in self.handles(sections, screen) {
            // An arrow and the rings never have the same axis.
            handles.paint(&painter, hovered.as_ref().filter(|it| it.0 == index).map(|it| it.2));
        }
        hovered.inspect(|_| pass.ui.set_cursor_icon(CursorIcon::Grab));
    }
}
