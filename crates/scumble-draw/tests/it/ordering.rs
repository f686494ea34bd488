//! The ordering rules, on scenes small enough to work out by hand.

use scumble_draw::glam::camera::rh::view::look_at_mat4;
use scumble_draw::glam::{Mat4, Vec3};
use scumble_draw::{Assembler, Bounds, DrawList, Instance, Mesh, Pass, SortMode, SortPoint, View};

use crate::support::{assemble, assemble_with, at, at_depth, view};

fn blended(depth: f32) -> Instance {
    at_depth(depth).pass(Pass::Transparent)
}

#[test]
fn render_layer_outranks_pass_which_outranks_explicit_order() {
    let base = at_depth(5.0);
    let instances = [
        base.render_layer(i16::MAX).pass(Pass::Depth),
        base.pass(Pass::User).order(i32::MIN),
        base.pass(Pass::Transparent),
        base.order(i32::MAX),
        base.order(-1),
        base.pass(Pass::Depth).order(9),
        base.render_layer(i16::MIN).pass(Pass::User),
    ];
    assert_eq!(assemble(view(), &instances).indices(), [6, 5, 4, 3, 2, 1, 0]);
}

#[test]
fn each_sort_mode_gives_its_own_order() {
    let instances = [(9, 4.0), (1, 2.0), (9, 3.0), (1, 6.0), (9, 5.0)].map(|(id, depth)| at_depth(depth).material(id));
    for (mode, expected) in [
        (SortMode::Submission, [0, 1, 2, 3, 4]),
        (SortMode::State, [0, 2, 4, 1, 3]),
        (SortMode::FrontToBack, [2, 0, 4, 1, 3]),
        (SortMode::BackToFront, [4, 0, 2, 3, 1]),
        (SortMode::Depth, [3, 4, 0, 2, 1]),
        (SortMode::StateThenDepth, [4, 0, 2, 3, 1]),
    ] {
        assert_eq!(assemble(view().sort(Pass::Opaque, mode), &instances).indices(), expected, "{mode:?}");
    }
}

#[test]
fn a_batch_keeps_its_rank_when_its_first_member_is_hidden() {
    let rest = [at_depth(5.0).material(1), at_depth(5.0)];
    for hidden in [at_depth(-5.0), at_depth(5.0).layers(2)] {
        assert_eq!(assemble(view().layers(1), &[hidden, rest[0], rest[1]]).indices(), [2, 1]);
    }
}

#[test]
fn depths_one_float_apart_sort_far_to_near() {
    for near in [5.0f32, 3000.0, 1e30] {
        assert_eq!(assemble(view().culling(false), &[blended(near), blended(near.next_up())]).indices(), [1, 0]);
    }
}

#[test]
fn depth_is_measured_along_the_view_axis_and_ties_keep_submission_order() {
    let instances = [at(0.0, 0.0, -10.0), at(9.0, 0.0, -10.0), at(8.0, 8.0, -9.0), at(0.0, 1.0, -10.0)];
    assert_eq!(assemble(view(), &instances.map(|it| it.pass(Pass::Transparent))).indices(), [0, 1, 3, 2]);
}

#[test]
fn a_positive_sort_bias_counts_as_farther() {
    let instances = [blended(5.0), blended(4.0).sort_bias(2.0), blended(7.0).sort_bias(-8.0)];
    assert_eq!(assemble(view(), &instances).indices(), [1, 0, 2]);
}

#[test]
fn the_sort_point_is_the_bounds_centre_unless_the_origin_is_asked_for() {
    let offset = Mesh::new(Bounds::from_min_max(Vec3::new(-1.0, -1.0, -4.0), Vec3::new(1.0, 1.0, -2.0)));
    let instances = [blended(5.0), blended(7.0).mesh(1)];
    assert_eq!(assemble_with(offset.clone(), view(), &instances).indices(), [0, 1]);
    assert_eq!(assemble_with(offset, view().sort_point(SortPoint::Origin), &instances).indices(), [1, 0]);
}

#[test]
fn order_below_depth_only_breaks_ties() {
    let instances = [blended(5.0).order(1), blended(5.0), blended(9.0).order(2)];
    assert_eq!(assemble(view(), &instances).indices(), [1, 0, 2]);
    assert_eq!(assemble(view().order_below_depth(Pass::Transparent, true), &instances).indices(), [2, 1, 0]);
}

#[test]
fn one_submission_serves_cameras_that_face_each_other() {
    let mut assembler = Assembler::new();
    assembler.submit_slice(&[blended(4.0), blended(6.0), blended(5.0)]);
    let opposite = View::new(look_at_mat4(Vec3::new(0.0, 0.0, -10.0), Vec3::ZERO, Vec3::Y), view().clip_from_view);
    let mut list = DrawList::new();
    for (view, expected) in [(view(), [1, 2, 0]), (opposite, [0, 2, 1]), (view(), [1, 2, 0])] {
        assembler.assemble(&view, &mut list);
        assert_eq!(list.indices(), expected);
    }
}

// case: bad-matrix
#[test]
fn bad_matrices_count_as_depth_zero_and_leave_the_others_alone() {
    let mut instances: Vec<_> = (0..100).map(|i| blended(2.0 + i as f32 * 0.5)).collect();
    instances[10].transform.rows[0][0] = f32::NAN;
    instances[20].transform.rows[2][3] = f32::NEG_INFINITY;
    instances[30].transform = (Mat4::from(instances[30].transform) * Mat4::from_scale(Vec3::ZERO)).into();
    let expected: Vec<u32> = (0..100).rev().filter(|i| ![10, 20].contains(i)).chain([10, 20]).collect();
    assert_eq!(assemble(view(), &instances).indices(), expected);
}
