//! The view that an import asks for, and changes to its camera.

use glam::{DVec2, DVec3};
use scumble_import::CameraChoice;
use scumble_scene::*;
use serde_json::json;

use super::fixture;
use crate::fixture::*;

const SIZE: [u32; 2] = [640, 480];

fn camera(loaded: &Loaded, choice: CameraChoice) -> Camera {
    loaded.imported.view_with(&loaded.scene, SIZE, &choice).unwrap().camera
}

#[track_caller]
fn assert_sees(camera: Camera, point: [f64; 3], pixel: [f64; 2]) {
    let (found, _) = camera.project(point, SIZE).unwrap();
    assert!(found.abs_diff_eq(DVec2::from(pixel), 1e-3), "{found}");
}

#[test]
fn the_view_has_the_files_settings_and_first_camera() {
    let loaded = fixture("core");
    let projection = Projection::perspective(60f32.to_radians()).near(0.5).far(50.0);
    let mut expected = View::new(Camera::new([0.0, 0.0, 5.0], glam::DQuat::IDENTITY, projection), SIZE)
        .background([0.1, 0.2, 0.3, 0.4])
        .msaa(Msaa::Off)
        .tone_mapping(ToneMapping::Agx)
        .layers(6)
        .opaque_sort(OpaqueSort::FrontToBack)
        .blended_sort(BlendedSort::StateThenDepth);
    (expected.sort_point, expected.order_below_depth, expected.depth_clearing_layers) =
        (SortPoint::Origin, true, vec![2]);
    (expected.batching, expected.culling, expected.lod) = (false, false, false);
    assert_eq!(loaded.imported.view(&loaded.scene, SIZE).unwrap(), expected);
}

#[test]
fn each_view_setting_has_its_name() {
    let plain = || View::new(Camera::look_at([0.0, 0.0, 5.0], [0.0; 3], DVec3::Y), SIZE);
    let mut aces = (plain().tone_mapping(ToneMapping::Aces).opaque_sort(OpaqueSort::Submission))
        .blended_sort(BlendedSort::Submission)
        .transparency(Transparency::Weighted)
        .ambient_occlusion(AmbientOcclusion::new().radius(0.5).strength(2.0))
        .section(Section::new([1.0, 2.0, 3.0], DVec3::Y).cap_color(Color::RED))
        .section(Section::new([0.0; 3], DVec3::X).capped(false));
    (aces.refraction, aces.glass_layers) = (false, 2);
    let none = plain().tone_mapping(ToneMapping::None).opaque_sort(OpaqueSort::BackToFront);
    let none = none.transparency(Transparency::Sorted);
    let views = [
        ("view-aces", aces),
        ("view-neutral", plain().transparency(Transparency::Exact)),
        ("view-none", none.ambient_occlusion(AmbientOcclusion::new())),
    ];
    for (name, expected) in views {
        let Loaded { scene, imported } = fixture(name);
        let mut view = imported.view(&scene, SIZE).unwrap();
        view.environment = None;
        assert_eq!(view, expected);
    }
}

#[test]
fn other_cameras_are_chosen_by_index() {
    let loaded = fixture("core");
    assert_eq!(
        loaded.imported.cameras.iter().map(|camera| camera.name().unwrap()).collect::<Vec<_>>(),
        ["front", "plan", "robot"]
    );
    // From above, 4 units tall, with -Z at the top.
    assert_sees(camera(&loaded, CameraChoice::new().index(1)), [1.0, 0.0, -1.0], [440.0, 120.0]);
    // R p + t is (-0.4, 0.2, 2), which OpenCV puts at (219.5, 279.5).
    assert_sees(camera(&loaded, CameraChoice::new().index(2)), [0.2, 0.4, 0.0], [220.0, 280.0]);
    let error = loaded.imported.view_with(&loaded.scene, SIZE, &CameraChoice::new().index(3)).unwrap_err();
    assert!(error.to_string().ends_with("a.json: camera 3 does not exist (the file has 3)"));
}

#[test]
fn a_change_to_one_field_keeps_the_others() {
    let loaded =
        scene_file(json!({ "camera": { "eye": [1, 2, 3], "target": [1, 2, 0], "up": [1, 0, 0], "height": 2 } }));
    let expected = |eye: [f64; 3], target: [f64; 3], projection| {
        Camera::look_at(eye, target, DVec3::X).with_projection(projection)
    };
    let (eye, target, other, flat) =
        ([1.0, 2.0, 3.0], [1.0, 2.0, 0.0], [4.0, 5.0, -6.0], Projection::orthographic(2.0));
    assert_eq!(camera(&loaded, CameraChoice::new().eye(other)), expected(other, target, flat));
    assert_eq!(camera(&loaded, CameraChoice::new().target(other)), expected(eye, other, flat));
    assert_eq!(camera(&loaded, CameraChoice::new().fov(1.0)), expected(eye, target, Projection::perspective(1.0)));
}

#[test]
fn without_a_camera_the_scene_is_framed() {
    let loaded = scene_file(json!({ "nodes": [{ "mesh": "cube", "translation": [10, 0, 0] }] }));
    assert_eq!(loaded.imported.view(&loaded.scene, SIZE).unwrap(), View::framing(&loaded.scene, SIZE));
    assert_sees(camera(&loaded, CameraChoice::new().eye([0.0, 3.0, 4.0])), [10.0, 0.0, 0.0], [320.0, 240.0]);

    let narrow = camera(&loaded, CameraChoice::new().fov(0.1));
    assert_eq!(narrow.projection.lens, Lens::Perspective { fov: 0.1 });
    let rows = loaded.scene.bounds().corners().map(|corner| narrow.project(corner, SIZE).unwrap().0.y);
    assert!(rows.iter().all(|row| (0.0..480.0).contains(row)) && rows.iter().any(|&row| row > 440.0), "{rows:?}");
}

#[test]
fn a_gltf_camera_moves_with_its_node() {
    let mut loaded = Gltf::everything().load();
    assert_eq!(camera(&loaded, CameraChoice::new()).position, DVec3::new(0.0, 0.0, 3.0));
    loaded.imported.pose(&mut loaded.scene, 0.5).unwrap();
    assert_eq!(camera(&loaded, CameraChoice::new()).position, DVec3::new(0.5, 0.0, 0.0));
}

#[test]
fn automatic_levels_of_detail_have_an_error_in_pixels() {
    let loaded = fixture("view-levels");
    assert_eq!(loaded.imported.view_with(&loaded.scene, SIZE, &CameraChoice::new()).unwrap().lod_error, 1.5);
}

#[test]
fn a_z_up_file_is_stood_along_the_scenes_axis_with_its_camera() {
    let loaded = fixture("up");
    let lamp = loaded.scene.world_transform(loaded.node("lamp")).unwrap().translation;
    assert!(lamp.abs_diff_eq(2.0 * DVec3::Y, 1e-6), "{lamp}");
    // The model has no axis of its own, so it has the file's.
    assert!(loaded.scene.bounds().center().abs_diff_eq(DVec3::new(1.0, 3.0, -2.0), 1e-5));
    let camera = camera(&loaded, CameraChoice::new());
    assert!(camera.position.abs_diff_eq(DVec3::new(4.0, 1.0, 0.0), 1e-9));
    assert!((camera.rotation * DVec3::Y).abs_diff_eq(DVec3::Y, 1e-9));
}

#[test]
fn lenses_bend_a_point_half_way_to_the_side() {
    let loaded = fixture("lenses");
    for (index, column) in [(0, 430.0), (1, 320.0 + 25.0 * std::f64::consts::PI), (2, 400.0)] {
        assert_sees(camera(&loaded, CameraChoice::new().index(index)), [5.0, 0.0, 0.0], [column, 240.0]);
    }
    assert_eq!(loaded.imported.view(&loaded.scene, SIZE).unwrap().alpha_threshold, 0.5);
}
