//! The mouse, the trackpad, fingers and keys on the camera.

use egui::{Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, TouchPhase, Vec2, vec2};
use egui_kittest::kittest::Queryable;
use scumble::glam::DVec3;
use scumble::{Camera, Lens, NodeId};
use scumble_egui::Viewport;

use crate::rig::*;

/// The middle of the front of the nearer cube, which is far from the depth of the scene's middle.
const SPOT: DVec3 = DVec3::new(1.0, 0.5, 4.5);

/// In perspective, with the place of [`SPOT`] in the window.
fn two_cubes() -> (Rig, NodeId, Pos2) {
    let (scene, [near, _]) = cubes_at([[1.0, 0.5, 4.0], [-1.0, -0.5, -4.0]]);
    let mut rig = Rig::new(scene);
    rig.viewport().view.camera = Camera::look_at([0.0, 0.0, 10.0], DVec3::ZERO, DVec3::Y);
    rig.settle();
    let place = rig.viewport().project(SPOT).unwrap();
    (rig, near, place)
}

#[track_caller]
fn assert_shown_at(rig: &mut Rig, point: DVec3, place: Pos2) {
    let found = rig.viewport().project(point).unwrap();
    assert!(found.distance(place) < 1.5, "{found:?} is not {place:?}");
}

fn scroll(rig: &mut Rig, at: Pos2, delta: Vec2, source: MouseWheelSource) {
    let (unit, phase, modifiers) = (MouseWheelUnit::Point, TouchPhase::Move, Modifiers::NONE);
    rig.0.hover_at(at);
    rig.0.event(Event::MouseWheel { unit, delta, phase, source, modifiers });
    rig.settle();
}

fn distance(rig: &mut Rig) -> f64 {
    rig.viewport().view.camera.position.distance(SPOT)
}

#[test]
fn the_mouse_orbits_pans_and_zooms_about_the_picked_point() {
    let (mut rig, _, place) = two_cubes();
    let before = distance(&mut rig);
    scroll(&mut rig, place, vec2(0.0, 110.0), MouseWheelSource::Wheel);
    assert!((before / distance(&mut rig) - 0.5f64.exp()).abs() < 0.01);
    assert_shown_at(&mut rig, SPOT, place);

    rig.drag(place, place + vec2(-50.0, 0.0));
    assert_near(rig.viewport().view.camera.forward(), [-(0.4f64.sin()), 0.0, -(0.4f64.cos())]);
    assert_shown_at(&mut rig, SPOT, place);

    rig.stroke(PointerButton::Secondary, Modifiers::NONE, &[place, place + vec2(-60.0, 25.0)]);
    assert_shown_at(&mut rig, SPOT, place + vec2(-60.0, 25.0));
    assert_eq!(rig.editor.selection(), []);
}

#[test]
fn a_trackpad_pans_and_pinches() {
    let (mut rig, _, place) = two_cubes();
    scroll(&mut rig, place, vec2(-30.0, 20.0), MouseWheelSource::Trackpad);
    let (place, before) = (place + vec2(-30.0, 20.0), distance(&mut rig));
    rig.0.hover_at(place);
    rig.0.event(Event::Zoom(2.0));
    rig.settle();
    assert!((before / distance(&mut rig) - 2.0).abs() < 0.01);
    assert_shown_at(&mut rig, SPOT, place);
}

#[test]
fn two_fingers_zoom_without_orbiting() {
    let (mut rig, _, place) = two_cubes();
    let before = distance(&mut rig);
    // The first finger is the pointer too, as a window system reports it.
    for (phase, apart) in
        [(TouchPhase::Start, 10.0), (TouchPhase::Move, 10.0), (TouchPhase::Move, 20.0), (TouchPhase::End, 20.0)]
    {
        let [pos, other] = [-apart, apart].map(|x| place + vec2(x, 0.0));
        let touch = |id, pos| Event::Touch {
            device_id: egui::TouchDeviceId(0),
            id: egui::TouchId(id),
            phase,
            pos,
            force: None,
        };
        let (button, pressed) = (PointerButton::Primary, phase == TouchPhase::Start);
        let events = &mut rig.0.input_mut().events;
        events.extend([touch(0, pos), touch(1, other), Event::PointerMoved(pos)]);
        events.extend((phase != TouchPhase::Move).then_some(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        }));
        rig.settle();
    }
    assert!((before / distance(&mut rig) - 2.0).abs() < 0.02);
    assert_near(rig.viewport().view.camera.forward(), DVec3::NEG_Z);
    assert_shown_at(&mut rig, SPOT, place);
    assert_eq!(rig.editor.selection(), []);
}

#[test]
fn keys_and_the_compass_frame_and_choose_views() {
    let (mut rig, near, place) = two_cubes();
    rig.click(place);
    rig.key(Modifiers::NONE, Key::Num5);
    rig.key(Modifiers::NONE, Key::F);
    let center = rig.world(near, DVec3::ZERO);
    assert_shown_at(&mut rig, center, MIDDLE);
    assert_eq!(rig.viewport().view.camera.projection.lens, Lens::Orthographic { height: 1.08 });

    rig.key(Modifiers::NONE, Key::Num7);
    assert_near(rig.viewport().view.camera.forward(), DVec3::NEG_Y);
    assert_shown_at(&mut rig, center, MIDDLE);
    for forward in [DVec3::NEG_X, DVec3::X] {
        rig.0.get_by_label("Look from X").click();
        rig.settle();
        assert_near(rig.viewport().view.camera.forward(), forward);
    }
    rig.key(Modifiers::NONE, Key::A);
    assert_shown_at(&mut rig, DVec3::ZERO, MIDDLE);

    // Keys are for the viewport under the pointer.
    rig.0.hover_at(egui::pos2(500.0, 100.0));
    rig.key(Modifiers::NONE, Key::Num1);
    assert_near(rig.viewport().view.camera.forward(), DVec3::X);
}

#[test]
fn a_new_viewport_frames_the_scene_once_there_is_one() {
    let mut rig = Rig::new(scumble::Scene::new());
    *rig.viewport() = Viewport::new();
    rig.settle();
    rig.scene = cubes_at([[100.0, 0.0, 0.0]]).0;
    for width in [320.0, 100.0] {
        rig.viewports[0].0.set_width(width);
        rig.settle();
        let framed = scumble::View::framing(&rig.scene, [width as u32, 240]).camera;
        assert_near(rig.viewport().view.camera.position, framed.position);
    }
}

#[test]
fn with_z_up_the_camera_starts_above_and_stays_level() {
    let mut rig = Rig::new(cubes_at([[0.0; 3]]).0);
    *rig.viewport() = Viewport::new();
    rig.viewport().up = Some(DVec3::Z);
    rig.settle();
    assert_near(rig.viewport().view.camera.forward(), -DVec3::new(0.55, -1.0, 0.55).normalize());
    rig.drag(at(-3.5, 0.0), at(-1.0, 0.5));
    assert!((rig.viewport().view.camera.rotation * DVec3::X).z.abs() < 1e-9);
}

#[test]
fn framing_in_the_middle_of_a_drag_leaves_the_camera_at_rest() {
    let mut rig = Rig::new(cubes_at([[0.0; 3]]).0);
    rig.button(MIDDLE, PointerButton::Primary, true, Modifiers::NONE);
    rig.0.hover_at(at(1.0, 0.0));
    rig.settle();
    rig.viewport().keep_framed();
    rig.0.hover_at(at(2.0, 0.0));
    rig.button(at(2.0, 0.0), PointerButton::Primary, false, Modifiers::NONE);
    rig.settle();
    let camera = rig.viewport().view.camera;
    rig.click(MIDDLE);
    assert_eq!(rig.viewport().view.camera, camera);
}
