//! The part of the review panel that cuts the scene open.

use eframe::egui::Ui;
use scumble::glam::DVec3;
use scumble::{Aabb, Scene, Section, View};

use super::widgets::{number_slider, row};

#[derive(Clone, Copy, PartialEq)]
pub enum Cut {
    None,
    Plane,
    Corner,
    Box,
}

impl Cut {
    fn of(sections: &[Section]) -> Self {
        match sections.len() {
            0 => Self::None,
            _ if sections.iter().all(|section| section.corner) => Self::Corner,
            View::MAX_SECTIONS => Self::Box,
            _ => Self::Plane,
        }
    }

    /// What faces the camera goes, so that the cut is seen.
    pub fn through(self, scene: &Scene, view: &View) -> Vec<Section> {
        let (bounds, back) = (shown_bounds(scene, view), -view.camera.forward());
        let (axis, inset) = (back.abs().max_position(), 0.15 * bounds.size());
        match self {
            Self::None => Vec::new(),
            Self::Plane => vec![Section::new(bounds.center(), DVec3::AXES[axis] * back[axis].signum() + 0.0)],
            Self::Corner => Section::of_corner(bounds.center(), back).into(),
            Self::Box => Section::of_box(Aabb { min: bounds.min + inset, max: bounds.max - inset }).into(),
        }
    }
}

fn shown_bounds(scene: &Scene, view: &View) -> Aabb {
    Some(view.visibility.bounds(scene))
        .filter(|bounds| !bounds.is_empty())
        .unwrap_or(Aabb { min: DVec3::NEG_ONE, max: DVec3::ONE })
}

/// Returns whether a new cut was made.
pub fn show(ui: &mut Ui, scene: &Scene, view: &mut View) -> bool {
    let (old, mut chosen) = (Cut::of(&view.sections), None);
    ui.horizontal(|ui| {
        for (cut, name) in [(Cut::None, "Whole"), (Cut::Plane, "Plane"), (Cut::Corner, "Corner"), (Cut::Box, "Box")] {
            chosen = chosen.or(ui.selectable_label(old == cut, name).clicked().then_some(cut));
        }
    });
    if let Some(cut) = chosen {
        view.sections = cut.through(scene, view);
    }
    for index in 0..view.sections.len() {
        ui.push_id(index, |ui| plane(ui, scene, view, index));
    }
    if !view.sections.is_empty() {
        ui.horizontal(|ui| {
            let mut is_capped = view.sections.iter().all(|section| section.capped);
            if ui.checkbox(&mut is_capped, "Cap solids").changed() {
                view.sections.iter_mut().for_each(|section| section.capped = is_capped);
            }
            if Cut::of(&view.sections) == Cut::Plane && view.sections.len() < 3 && ui.button("Add a plane").clicked() {
                let is_new =
                    |axis: &DVec3| view.sections.iter().all(|old| old.normal.normalize().dot(*axis).abs() < 0.99);
                let axis = DVec3::AXES.into_iter().find(is_new).unwrap_or(DVec3::X);
                let normal = axis * (-view.camera.forward()).dot(axis).signum() + 0.0;
                view.sections.push(Section::new(shown_bounds(scene, view).center(), normal));
            }
        });
    }
    chosen.is_some_and(|cut| cut != Cut::None)
}

fn plane(ui: &mut Ui, scene: &Scene, view: &mut View, index: usize) {
    let mut section = view.sections[index];
    let normal = section.normal.normalize();
    if Cut::of(&view.sections) == Cut::Plane {
        row(ui, "Across", |ui| {
            for (axis, name) in DVec3::AXES.into_iter().zip(["X", "Y", "Z"]) {
                if ui.selectable_label(normal.abs() == axis, name).clicked() {
                    (section.point, section.normal) = (shown_bounds(scene, view).center(), axis);
                }
            }
            if ui.button("Flip").clicked() {
                section.normal = -normal;
            }
        });
    }
    // The distance from the origin, in a direction that flipping leaves alone.
    let (axis, bounds) = (normal.abs().max_position(), scene.bounds());
    let (along, unit) = (normal * normal[axis].signum(), view.guides.unit.as_ref().map_or(1.0, |unit| unit.length));
    let (middle, reach) = (bounds.center().dot(along) / unit, along.abs().dot(bounds.size()) / 2.0 / unit);
    let range = if reach > 0.0 { middle - reach..=middle + reach } else { -1.0..=1.0 };
    let name = if along == DVec3::AXES[axis] { ["At X", "At Y", "At Z"][axis] } else { "At" };
    let mut position = section.point.dot(along) / unit;
    if row(ui, name, |ui| number_slider(ui, &mut position, range)).changed() {
        section.point = section.point.reject_from_normalized(along) + along * position * unit;
    }
    view.sections[index] = section;
}
