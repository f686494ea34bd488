//! Walking through a building. Nothing stops the walker, so doors need not open.

use egui::{Key, Modifiers, PointerButton};
use scumble::glam::DVec3;
use scumble::internal::methods::*;
use scumble::{Hit, Orbit, Scene, View};

use crate::event::Event;
use crate::pass::Pass;
use crate::picking::{Answer, Purpose};

const EYE_METRES: f64 = 1.65;
/// In eye heights: a second's walk, and a point of scrolling.
const PACE: f64 = 1.5;
const PER_POINT: f64 = 0.01;
const HURRY: f64 = 4.0;
const RADIANS_PER_POINT: f64 = 0.004;

/// To the right, up and ahead.
const STEPS: [(Key, DVec3); 10] = [
    (Key::W, DVec3::Z),
    (Key::ArrowUp, DVec3::Z),
    (Key::S, DVec3::NEG_Z),
    (Key::ArrowDown, DVec3::NEG_Z),
    (Key::D, DVec3::X),
    (Key::ArrowRight, DVec3::X),
    (Key::A, DVec3::NEG_X),
    (Key::ArrowLeft, DVec3::NEG_X),
    (Key::E, DVec3::Y),
    (Key::Q, DVec3::NEG_Y),
];

/// That of a person, unless the scene is too low for one, or so wide that its unit cannot be the metre.
fn eye_height(view: &View, scene: &Scene, up: DVec3) -> f64 {
    let size = scene.rough_bounds().size();
    let least = match view.guides.unit.as_ref().and_then(|unit| Some(unit.length / unit.metres()?)) {
        Some(metre) => EYE_METRES * metre,
        None => EYE_METRES.max(size.length() / 500.0),
    };
    Some(least.min((0.6 * size.dot(up.abs())).max(size.length() / 50.0)))
        .filter(|height| *height > 0.0)
        .unwrap_or(least)
}

pub(crate) fn hear(pass: &mut Pass<'_>, scene: &Scene, view: &mut View, up: Option<DVec3>) {
    let (before, mut orbit) = (view.camera, Orbit::new(view, scene));
    orbit.up = up.and_then(DVec3::try_normalize).unwrap_or(scene.up().direction());
    let eye = eye_height(view, scene, orbit.up);
    orbit.set_orthographic(view, false);

    if let Some(gesture) = pass.gesture.take_if(|gesture| gesture.is_drag && !gesture.is_pinch) {
        orbit.look_around(view, [gesture.step.x, gesture.step.y].map(|it| f64::from(it) * RADIANS_PER_POINT));
    }
    for answer in &pass.answers {
        if let Answer::Pick(Purpose::Click(click), Some(hit)) = answer
            && click.button == PointerButton::Primary
        {
            go_to(view, &mut orbit, hit, eye);
        }
    }
    let pressed = pass.shortcuts.take(&pass.response, &STEPS.map(|(key, _)| (Modifiers::NONE, key, key)));
    let (listens, is_hovered) = (pass.shortcuts.listen(&pass.response), pass.response.hovered());
    let step = pass.ui.input_mut(|input| {
        let is_held = |key: Key| listens && !input.modifiers.command && (input.key_down(key) || pressed.contains(&key));
        let way = STEPS.iter().filter(|(key, _)| is_held(*key)).map(|(_, way)| way).sum::<DVec3>().normalize_or_zero();
        let scrolled = if is_hovered { std::mem::take(&mut input.smooth_scroll_delta).y } else { 0.0 };
        let step = way * PACE * f64::from(input.stable_dt.min(0.25)) + DVec3::Z * PER_POINT * f64::from(scrolled);
        step * eye * if input.modifiers.shift { HURRY } else { 1.0 }
    });
    if step != DVec3::ZERO {
        orbit.walk(view, step);
    }
    if view.camera != before {
        orbit.distance = eye;
        orbit.unclip(view, scene);
        pass.events.push(Event::CameraMoved);
    }
}

/// Stands on a floor and looks ahead, or steps up to a wall.
fn go_to(view: &mut View, orbit: &mut Orbit, hit: &Hit, eye: f64) {
    let (up, way) = (orbit.up, hit.position - view.camera.position);
    let ahead = up.cross(view.camera.rotation.normalize() * DVec3::X).normalize_or(up.any_orthonormal_vector());
    if hit.normal.as_dvec3().dot(up).abs() > 0.7 && way.dot(up) < 0.0 {
        orbit.look_from(view, -ahead);
        view.camera.position = hit.position + up * eye;
    } else {
        let level = way.reject_from_normalized(up);
        view.camera.position += level.normalize_or_zero() * (level.length() - eye).max(0.0);
    }
}
