//! The bounds and matrices of skinned and morphed meshes.

use std::f32::consts::FRAC_PI_2;

use scumble_scene::glam::{Mat4, Quat, Vec3};
use scumble_scene::internal::Phase;
use scumble_scene::internal::methods::*;
use scumble_scene::{Camera, Mesh, MorphTarget, Node, NodeId, Scene, Skin, StepPose, Transform, View};

use crate::support::{assert_near, at_x, stage};

/// A quad at x = -10 with two targets that each move it by 5.
fn sliding_quad() -> (Scene, NodeId) {
    let (mut scene, _, material) = stage();
    let target = MorphTarget::new([[5.0, 0.0, 0.0]; 4]);
    let mesh = scene.add_mesh(Mesh::quad().with_morph_target(target.clone()).with_morph_target(target)).unwrap();
    let node = scene.add(Node::mesh(mesh, material).transform(at_x(-10.0))).unwrap();
    (scene, node)
}

#[test]
fn bounds_and_culling_follow_morph_weights() {
    let (mut scene, node) = sliding_quad();
    let view = View::new(Camera::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0]), [64, 64]);
    assert_eq!(scene.plan(&view).unwrap().drawn, 0);
    for weights in [[1.0, 1.0], [3.0, -1.0]] {
        scene.set_morph_weights(node, &weights).unwrap();
        assert_near(scene.bounds().max, [0.5, 0.5, 0.0]);
        assert_eq!(scene.plan(&view).unwrap().drawn, 1);
    }
}

#[test]
fn a_weight_that_is_left_out_is_interpolated_as_zero() {
    let (mut scene, node) = sliding_quad();
    scene.set_step_fraction(0.5);
    for (weights, x) in [(&[0.0, 2.0][..], -5.0), (&[1.0], -2.5), (&[], -7.5)] {
        scene.begin_step();
        scene.set_morph_weights(node, weights).unwrap();
        assert_eq!(scene.bounds().center().x, x);
    }
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let (mut scene, _, material) = stage();
    // The tip of a triangle along X belongs to an elbow at x = 1.
    let mesh = Mesh::new([[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [2.0, 0.0, 0.0]], [0, 1, 2]);
    let mesh = scene.add_mesh(mesh.with_joints([[0; 4], [0; 4], [1; 4]], [[2.0, 0.0, 0.0, 0.0]; 3])).unwrap();
    let shoulder = scene.add(Node::empty()).unwrap();
    let elbow = scene.add_child(shoulder, Node::empty().transform(at_x(1.0))).unwrap();
    let skin = Skin::new([(shoulder, Mat4::IDENTITY), (elbow, Mat4::from_translation(Vec3::NEG_X))]);
    scene.add(Node::mesh(mesh, material).transform(at_x(50.0)).skin(skin)).unwrap();
    assert_near(scene.bounds().max, [2.0, 0.0, 1.0]);

    scene.update_transform(elbow, |transform| transform.rotation = Quat::from_rotation_z(FRAC_PI_2)).unwrap();
    assert_near(scene.bounds().max, [1.0, 1.0, 1.0]);

    scene.set_transform(shoulder, Transform::IDENTITY.with_scale([-1.0, 1.0, 1.0])).unwrap();
    assert!(scene.render_list().state(&scene.render_list().items(Phase::Opaque)[0]).mirrored);

    scene.remove(elbow).unwrap();
    assert_near(scene.bounds().max, [52.0, 0.0, 1.0]);
    assert_eq!(scene.posed(StepPose::Current).deformations()[0].joints.len(), 2);
}
