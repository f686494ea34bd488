//! Levels of detail.

use scumble_draw::glam::camera::rh::proj::{directx, vulkan};
use scumble_draw::glam::{Mat4, Vec3};
use scumble_draw::{Bounds, DrawList, Instance, Mesh, Pass, SortMode, View};

use crate::support::{assemble_with, at, at_depth, view};

/// Radius 1, so in [`view`] the levels change at distances 10 and 20.
fn mesh() -> Mesh {
    Mesh::new(Bounds::new(Vec3::ZERO, Vec3::new(0.6, 0.8, 0.0))).with_lods([0.1, 0.05])
}

fn levels(list: &DrawList) -> Vec<u8> {
    list.commands().iter().flat_map(|command| command.instances().map(|_| command.lod)).collect()
}

/// Three times as large along one axis, so its levels change at distances 30 and 60.
fn stretched(depth: f32) -> Instance {
    Instance::new(0, 0, Mat4::from_translation(Vec3::NEG_Z * depth) * Mat4::from_scale(Vec3::new(1.0, -3.0, 1.0)))
}

#[test]
fn the_level_follows_distance_from_the_eye_and_the_largest_scale() {
    let instances =
        [at_depth(9.9), at_depth(10.1), at_depth(20.1), at(8.0, 0.0, -9.0), stretched(29.0), stretched(31.0)];
    let view = view().sort(Pass::Opaque, SortMode::Submission);
    assert_eq!(levels(&assemble_with(mesh(), view, &instances)), [0, 1, 2, 1, 0, 1]);
    assert_eq!(levels(&assemble_with(mesh(), view.lod(false), &instances)), [0; 6]);
}

#[test]
fn an_orthographic_level_follows_zoom_and_not_distance() {
    for orthographic in [directx::orthographic, vulkan::orthographic] {
        for (half_height, level) in [(9.0, 0), (11.0, 1), (21.0, 2)] {
            let view = View::new(Mat4::IDENTITY, orthographic(-1.0, 1.0, -half_height, half_height, 1.0, 100.0));
            assert_eq!(levels(&assemble_with(mesh(), view, &[at_depth(2.0), at_depth(90.0)])), [level; 2]);
        }
    }
}

#[test]
fn the_level_outranks_depth_only_in_the_opaque_modes() {
    let instances = [at_depth(15.0), at_depth(5.0), stretched(25.0)];
    for (mode, expected) in [
        (SortMode::State, [1, 2, 0]),
        (SortMode::BackToFront, [2, 1, 0]),
        (SortMode::Depth, [2, 0, 1]),
        (SortMode::StateThenDepth, [2, 0, 1]),
    ] {
        assert_eq!(assemble_with(mesh(), view().sort(Pass::Opaque, mode), &instances).indices(), expected, "{mode:?}");
    }
}

#[test]
fn levels_stop_at_255() {
    let mesh = mesh().with_lods((0..300).map(|level| 1000.0 - level as f32));
    assert_eq!(levels(&assemble_with(mesh, view(), &[at_depth(5.0)])), [255]);
}
