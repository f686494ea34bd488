//! What a view leaves out.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use scumble_draw::glam::camera::rh::proj::{directx, opengl, vulkan};
use scumble_draw::glam::{Mat4, Vec3};
use scumble_draw::{Assembler, Bounds, ClipDepth, DrawList, Flags, Instance, Mesh, View};

use crate::support::{assemble, assemble_with, at, at_depth, unit_cube, view};

#[test]
fn a_box_is_culled_only_once_wholly_past_a_side() {
    // The cube's far face is at depth 10.5, where the frustum is 10.5 wide each way: its centre may reach 11.
    for (x, y) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)] {
        let instances = [10.99, 11.0, 11.01].map(|offset| at(x * offset, y * offset, -10.0));
        assert_eq!(assemble(view(), &instances).indices(), [0, 1]);
    }
}

#[test]
fn every_kind_of_projection_culls_at_its_near_and_far_planes() {
    let instances = [-20.0, 3.4, 3.6, 100.4, 100.6, 1e9].map(at_depth);
    let (finite, infinite) = (&[2, 3][..], &[2, 3, 4, 5][..]);
    let (standard, gl) = (ClipDepth::ZeroToOne, ClipDepth::NegativeOneToOne);
    for (projection, clip_depth, expected) in [
        (directx::perspective(1.0, 1.0, 4.0, 100.0), standard, finite),
        (directx::perspective(1.0, 1.0, 100.0, 4.0), standard, finite),
        (vulkan::perspective(1.0, 1.0, 4.0, 100.0), standard, finite),
        (opengl::perspective(1.0, 1.0, 4.0, 100.0), gl, finite),
        (directx::perspective_infinite(1.0, 1.0, 4.0), standard, infinite),
        (directx::perspective_infinite_reverse(1.0, 1.0, 4.0), standard, infinite),
        (directx::orthographic(-1.0, 1.0, -1.0, 1.0, 4.0, 100.0), standard, finite),
        (directx::orthographic(-1.0, 1.0, -1.0, 1.0, 100.0, 4.0), standard, finite),
        (opengl::orthographic(-1.0, 1.0, -1.0, 1.0, 4.0, 100.0), gl, finite),
    ] {
        let view = View::new(Mat4::IDENTITY, projection).clip_depth(clip_depth);
        assert_eq!(assemble(view, &instances).indices(), expected, "{projection}");
    }
}

// case: shear-cull
#[test]
fn a_sheared_box_with_one_corner_on_screen_is_drawn() {
    // The turned cube reaches √½ along X, and its parent stretches that to 7.07. The screen ends at x = 1.
    let shear = Mat4::from_scale(Vec3::new(10.0, 1.0, 1.0)) * Mat4::from_rotation_z(FRAC_PI_4);
    let instances = [8.05, 8.1].map(|x| Instance::new(0, 0, Mat4::from_translation(Vec3::new(x, 0.0, -5.0)) * shear));
    let view = View::new(Mat4::IDENTITY, directx::orthographic(-1.0, 1.0, -1.0, 1.0, 1.0, 10.0));
    assert_eq!(assemble(view, &instances).indices(), [0]);
}

#[test]
fn rounding_far_from_the_origin_never_culls_a_visible_box() {
    let eye = Vec3::new(-2.3e6, 5.4e6, 2.5e6);
    let projection = directx::perspective_infinite_reverse(FRAC_PI_2, 1.0, 0.01);
    for step in 0..200 {
        let view_from_world = Mat4::from_rotation_y(step as f32 * 0.1) * Mat4::from_translation(-eye);
        let ahead = view_from_world.as_dmat4().inverse().transform_point3(Vec3::NEG_Z.as_dvec3()).as_vec3();
        let speck = Instance::new(0, 0, Mat4::from_translation(ahead) * Mat4::from_scale(Vec3::splat(0.01)));
        assert_eq!(assemble(View::new(view_from_world, projection), &[speck]).indices(), [0], "step {step}");
    }
}

#[test]
fn the_flag_the_view_and_a_missing_description_each_prevent_culling() {
    let behind = at_depth(-5.0);
    let instances = [behind, behind.flags(Flags::NO_CULLING), behind.mesh(1)];
    assert_eq!(assemble(view(), &instances).indices(), [1, 2]);
    assert_eq!(assemble(view().culling(false), &instances).indices(), [0, 1, 2]);
}

#[test]
fn layer_masks_apply_even_without_culling() {
    let instances = [0b001, 0b110, 0, 0b010].map(|mask| at_depth(5.0).layers(mask).flags(Flags::NO_CULLING));
    assert_eq!(assemble(view().culling(false), &instances).indices(), [0, 1, 3]);
    assert_eq!(assemble(view().layers(0b100), &instances).indices(), [1]);
}

#[test]
fn a_mesh_can_be_described_or_removed_after_submission() {
    let (mut assembler, mut list) = (Assembler::new(), DrawList::new());
    assembler.submit(at_depth(-5.0));
    assembler.set_mesh(0, unit_cube());
    assembler.assemble(&view(), &mut list);
    assert_eq!(list.stats().drawn, 0);
    assert_eq!(assembler.remove_mesh(0), Some(unit_cube()));
    assembler.assemble(&view(), &mut list);
    assert_eq!(list.stats().drawn, 1);
}

#[test]
fn a_mesh_with_non_finite_bounds_is_never_culled() {
    for bounds in [
        Bounds::new(Vec3::new(f32::INFINITY, 0.0, 0.0), Vec3::ONE),
        Bounds::new(Vec3::ZERO, Vec3::NAN),
        Bounds::from_min_max(Vec3::INFINITY, Vec3::NEG_INFINITY),
    ] {
        assert_eq!(assemble_with(Mesh::new(bounds), view(), &[at_depth(-5.0)]).indices(), [0], "{bounds:?}");
    }
}

#[test]
fn a_non_finite_camera_culls_nothing() {
    let view = View::new(Mat4::NAN, view().clip_from_view);
    assert_eq!(assemble(view, &[at_depth(-5.0), at_depth(5.0)]).indices(), [0, 1]);
}
