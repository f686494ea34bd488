//! Transforms and their matrices.

use std::f32::consts::FRAC_PI_2;

use proptest::prelude::*;
use scumble_scene::glam::{DAffine3, DVec3, Mat4, Quat, Vec3};
use scumble_scene::{Node, Scene, Transform};

use crate::support::{assert_near, assert_same_matrix, seeded};

#[test]
fn a_transform_scales_rotates_then_translates() {
    let quarter_turn = Quat::from_rotation_z(FRAC_PI_2);
    for rotation in [quarter_turn, quarter_turn * 3.0] {
        let transform =
            Transform::from_translation([10.0, 0.0, 0.0]).with_rotation(rotation).with_scale([2.0, 1.0, 1.0]);
        assert_near(transform.to_affine().transform_point3(DVec3::X), [10.0, 2.0, 0.0]);
    }
}

#[test]
fn a_rotated_child_of_a_stretched_parent_is_sheared() {
    let mut scene = Scene::new();
    let parent = scene.add(Node::empty().scaled([4.0, 1.0, 1.0])).unwrap();
    let child = Node::empty().at([1.0, 0.0, 0.0]).rotated(Quat::from_rotation_z(FRAC_PI_2 / 2.0));
    let child = scene.add_child(parent, child).unwrap();
    let point = scene.world_transform(child).unwrap().transform_point3(DVec3::X * 2f64.sqrt());
    assert_near(point, [8.0, 1.0, 0.0]);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_matrix_survives_decomposition(values in prop::array::uniform12(-10.0..10.0f64)) {
        let matrix = DAffine3::from_cols_array(&values);
        assert_same_matrix(Transform::from(matrix).to_affine(), matrix);
    }

    /// Small whole numbers often give columns that are zero, parallel or in one plane.
    #[test]
    fn singular_matrices_survive_decomposition(values in prop::array::uniform12(-1..=1i8), turn in 0.0..3.0f64) {
        let matrix = DAffine3::from_cols_array(&values.map(f64::from));
        for matrix in [matrix, DAffine3::from_axis_angle(DVec3::new(0.6, 0.0, 0.8), turn) * matrix] {
            assert_same_matrix(Transform::from(matrix).to_affine(), matrix);
        }
    }
}

#[test]
fn a_plain_matrix_decomposes_without_shear() {
    let matrix =
        Mat4::from_scale_rotation_translation(Vec3::new(-2.0, 3.0, 4.0), Quat::from_rotation_y(1.0), Vec3::ONE);
    let transform = Transform::from(matrix);
    assert_near(transform.scale.as_dvec3(), [-2.0, 3.0, 4.0]);
    assert_eq!(transform.shear, Vec3::ZERO);
    assert!(!Transform::from(matrix * f32::NAN).is_finite());
}

#[test]
fn looking_along_the_up_axis_still_gives_a_rotation() {
    for target in [DVec3::Y, DVec3::NEG_Y, DVec3::X, DVec3::Z] {
        let matrix = Transform::IDENTITY.looking_at(target, DVec3::Y).to_affine();
        assert_near(matrix.transform_vector3(DVec3::NEG_Z), target);
    }
}
