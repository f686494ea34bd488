//! The gizmo and the joints. Its axes are 80 points long, which is 2 units.

use std::f32::consts::FRAC_PI_2;

use egui::{Key, Modifiers, PointerButton};
use scumble::glam::{DVec3, Mat4, Quat, Vec3};
use scumble::*;
use scumble_egui::{Axes, Event, Pivot, Tool};

use crate::rig::*;

/// On the ring about Z: up and to the right, and a quarter turn on from there.
const RING: [(f32, f32); 2] = [(1.2, 1.6), (-1.6, 1.2)];

fn selected_cube(scale: f32) -> (Rig, NodeId) {
    let (scene, [node]) = cubes_at([[0.0; 3]]);
    let mut rig = Rig::with(gpu(), scene, scale);
    rig.click(MIDDLE);
    (rig, node)
}

fn turn_a_quarter(rig: &mut Rig) {
    rig.drag(at(RING[0].0, RING[0].1), at(RING[1].0, RING[1].1));
}

#[test]
fn a_handle_moves_the_node_and_undo_restores_it() {
    for scale in [1.0, 2.0] {
        let (mut rig, node) = selected_cube(scale);
        rig.drag(at(1.5, 0.0), at(2.75, 1.0));
        assert_near(rig.world(node, DVec3::ZERO), [1.25, 0.0, 0.0]);
        rig.drag(at(2.05, 0.8), at(1.05, -0.2));
        assert_near(rig.world(node, DVec3::ZERO), [0.25, -1.0, 0.0]);
        assert_eq!(rig.viewport().view.camera, front_view().camera);
        let ends =
            |event: &Event| matches!(event, Event::Transformed { nodes, cancelled: false, .. } if *nodes == [node]);
        assert_eq!(rig.count(ends), 2);

        rig.key(Modifiers::COMMAND, Key::Z);
        rig.key(Modifiers::COMMAND, Key::Z);
        assert_eq!(rig.scene.transform(node).unwrap(), Transform::IDENTITY);
        rig.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
        assert_near(rig.world(node, DVec3::ZERO), [1.25, 0.0, 0.0]);
    }
}

#[test]
fn the_grabbed_point_follows_the_pointer_in_perspective_far_from_the_origin() {
    let center = DVec3::new(-2.3e6, 5.4e6, 2.5e6);
    let (scene, [node]) = cubes_at([center.into()]);
    let mut rig = Rig::new(scene);
    rig.viewport().view.camera = Camera::look_at(center + DVec3::new(4.0, 3.0, 6.0), center, DVec3::Y);
    rig.select([node]);
    let [from, to] = [1.5, 2.5].map(|z| rig.viewport().project(center + z * DVec3::Z).unwrap());
    rig.drag(from, to);
    assert_near(rig.world(node, DVec3::ZERO) - center, DVec3::Z);
}

#[test]
fn the_gizmo_takes_the_pointer_before_the_scene() {
    let (scene, [node, _in_front]) = cubes_at([[0.0; 3], [1.5, 0.0, 3.0]]);
    let mut rig = Rig::new(scene);
    rig.select([node]);
    rig.click(at(1.5, 0.0));
    assert_eq!((rig.editor.selection(), rig.editor.history.can_undo()), (&[node][..], false));
    assert_eq!(rig.count(|event| matches!(event, Event::Clicked(_) | Event::Hovered(_))), 0);
}

#[test]
fn a_drag_goes_on_when_the_host_removes_one_of_its_nodes() {
    let (scene, [doomed, node]) = cubes_at([[0.0, 2.0, 0.0], [0.0; 3]]);
    let mut rig = Rig::new(scene);
    rig.select([doomed, node]);
    rig.button(at(1.5, 0.0), PointerButton::Primary, true, Modifiers::NONE);
    rig.0.hover_at(at(2.0, 0.0));
    rig.settle();
    rig.scene.remove(doomed).unwrap();
    rig.button(at(2.5, 0.0), PointerButton::Primary, false, Modifiers::NONE);
    rig.settle();
    assert_near(rig.world(node, DVec3::ZERO), DVec3::X);
    assert_eq!(rig.count(|event| matches!(event, Event::Failed(_))), 0);
}

#[test]
fn escape_cancels_a_drag() {
    let (mut rig, node) = selected_cube(1.0);
    rig.button(at(1.5, 0.0), PointerButton::Primary, true, Modifiers::NONE);
    rig.0.hover_at(at(2.5, 0.0));
    rig.settle();
    assert_near(rig.world(node, DVec3::ZERO), DVec3::X);
    rig.key(Modifiers::NONE, Key::Escape);
    rig.button(at(3.0, 0.0), PointerButton::Primary, false, Modifiers::NONE);
    rig.settle();
    assert_eq!(rig.scene.transform(node).unwrap(), Transform::IDENTITY);
    assert_eq!((rig.editor.selection(), rig.editor.history.can_undo()), (&[node][..], false));
}

#[test]
fn snapping_goes_in_whole_steps() {
    let (mut rig, node) = selected_cube(1.0);
    rig.key(Modifiers::NONE, Key::E);
    // By 38°, which is nearer to 45° than to 30°.
    rig.drag_with(Modifiers::COMMAND, at(1.2, 1.6), at(-0.04, 2.0));
    assert_near(rig.world(node, DVec3::X), DVec3::new(1.0, 1.0, 0.0).normalize());
    rig.editor.gizmo.snap = true;
    rig.key(Modifiers::NONE, Key::R);
    rig.drag(MIDDLE, at(1.2, 0.0));
    assert_eq!(rig.scene.transform(node).unwrap().scale, Vec3::splat(1.5));
    rig.editor.gizmo.move_step = Some(0.5);
    rig.key(Modifiers::NONE, Key::W);
    rig.drag(at(0.0, 1.5), at(0.0, 0.6));
    assert_near(rig.world(node, DVec3::ZERO), [0.0, -1.0, 0.0]);
}

#[test]
fn a_ring_seen_edge_on_rolls_by_its_near_side() {
    let (mut rig, node) = selected_cube(1.0);
    rig.key(Modifiers::NONE, Key::E);
    // Down by the ring's radius is one radian.
    rig.drag(at(0.0, 1.0), at(0.0, -1.0));
    assert_near(rig.world(node, DVec3::Z), [0.0, -1f64.sin(), 1f64.cos()]);
}

#[test]
fn every_tool_acts_in_the_world_under_any_parent() {
    let turned = Transform::from_translation([1.0, 2.0, -1.0]).with_rotation(Quat::from_scaled_axis(Vec3::splat(0.4)));
    for scale in [[2.0; 3], [-1.0, 1.0, 1.0], [3.0, 0.5, -1.5]] {
        let mut scene = Scene::new();
        let (parent, cube) = (turned.with_scale(scale), cube(&mut scene));
        let at_origin = parent.to_affine().inverse().translation;
        let parent = scene.add(Node::empty().transform(parent)).unwrap();
        let node = scene.add_child(parent, cube.at(at_origin).rotated(Quat::from_rotation_x(0.3))).unwrap();
        let mut rig = Rig::new(scene);
        rig.select([node]);
        let before = DVec3::AXES.map(|axis| rig.world(node, axis));

        rig.editor.gizmo.tool = Some(Tool::Rotate);
        turn_a_quarter(&mut rig);
        rig.editor.gizmo.tool = Some(Tool::Scale);
        rig.drag(at(1.0, 0.0), at(3.0, 0.0));
        rig.editor.gizmo.tool = Some(Tool::Move);
        rig.drag(at(0.0, 1.5), at(0.0, 2.5));
        for (axis, old) in DVec3::AXES.into_iter().zip(before) {
            assert_near(rig.world(node, axis), [-3.0 * old.y, old.x + 1.0, old.z]);
        }
    }
}

#[test]
fn local_axes_turn_with_the_node_and_keep_its_mirror() {
    let (mut rig, node) = selected_cube(1.0);
    let start = Transform::IDENTITY.with_rotation(Quat::from_rotation_z(FRAC_PI_2)).with_scale([1.0, 1.0, -1.0]);
    rig.scene.set_transform(node, start).unwrap();
    (rig.editor.gizmo.axes, rig.editor.gizmo.tool) = (Axes::Local, Some(Tool::Scale));
    // Its Y points to the left.
    rig.drag(at(-1.0, 0.0), at(-2.0, 0.0));
    assert_eq!(rig.scene.transform(node).unwrap(), start.with_scale([1.0, 2.0, -1.0]));
}

#[test]
fn a_selection_turns_as_one_and_a_selected_child_moves_once() {
    let (mut scene, [a, b, child]) = cubes_at([[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, -1.0]]);
    scene.set_parent(child, Some(b)).unwrap();
    let mut rig = Rig::new(scene);
    (rig.editor.gizmo.pivot, rig.editor.gizmo.tool) = (Pivot::Center, Some(Tool::Rotate));
    rig.select([a, b, child]);
    turn_a_quarter(&mut rig);
    for (node, expected) in [(a, [0.0, -1.0, 0.0]), (b, [0.0, 1.0, 0.0]), (child, [0.0, 1.0, -1.0])] {
        assert_near(rig.world(node, DVec3::ZERO), expected);
    }
}

#[test]
fn joints_pose_a_rig_and_a_skinned_mesh_takes_them_along() {
    // A plate that the elbow carries, from X = 1.5 to 2.5.
    let mut scene = Scene::new();
    let shoulder = scene.add(Node::empty()).unwrap();
    let elbow = scene.add_child(shoulder, Node::empty().at([2.0, 0.0, 0.0])).unwrap();
    let mesh = scene.add_mesh(Mesh::quad().with_joints([[1, 0, 0, 0]; 4], [[1.0, 0.0, 0.0, 0.0]; 4])).unwrap();
    let material = scene.add_material(Material::unlit(Color::RED)).unwrap();
    let skin = Skin::new([shoulder, elbow].map(|joint| (joint, Mat4::IDENTITY)));
    let arm = scene.add(Node::mesh(mesh, material).skin(skin)).unwrap();
    let mut rig = Rig::new(scene);
    rig.editor.show_joints = true;

    rig.drag(at(2.0, 0.0), at(0.0, -1.0));
    assert_eq!(rig.editor.selection(), [elbow]);
    assert_near(rig.world(elbow, DVec3::ZERO), [0.0, -2.0, 0.0]);
    rig.click(at(-0.35, -2.35));
    assert_eq!(rig.editor.selection(), [arm]);

    rig.drag(at(1.5, 0.0), at(2.5, 0.0));
    assert_near(rig.scene.bounds().center(), [1.0, -2.0, 0.0]);
}
