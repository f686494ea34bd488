//! Projections, their matrices, and framing.

use proptest::prelude::*;
use scumble_scene::glam::{DMat3, DVec2, DVec3};
use scumble_scene::internal::methods::*;
use scumble_scene::{Aabb, Camera, Error, Intrinsics, Node, Projection, Scene, View};

use crate::support::{assert_near, at_x, seeded, stage};

const SIZE: [u32; 2] = [640, 480];

fn projections() -> [Projection; 3] {
    let calibrated = Intrinsics::new(500.0, 450.0, 300.0, 260.0, SIZE);
    [Projection::perspective(1.0), Projection::orthographic(7.0), Projection::intrinsics(calibrated)]
}

fn point(reach: f64) -> impl Strategy<Value = DVec3> {
    prop::array::uniform3(-reach..reach).prop_map(DVec3::from)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn projecting_unprojecting_and_the_matrices_agree(
        eye in point(1e6), forward in point(1.0), x in 0.0..640.0, y in 0.0..480.0, depth in 0.5..100.0,
    ) {
        for projection in projections() {
            let camera = Camera::look_at(eye, eye + forward, DVec3::Y).with_projection(projection.near(0.5).far(100.0));
            let world = camera.unproject([x, y], depth, SIZE);
            let (pixel, found) = camera.project(world, SIZE).unwrap();
            prop_assert!(pixel.abs_diff_eq(DVec2::new(x, y), 1e-5) && (found - depth).abs() < 1e-7);

            let frame = View::new(camera, SIZE).frame(&Scene::new()).unwrap();
            let ndc = (frame.clip_from_view * frame.view_from_world).project_point3((world - frame.eye).as_vec3());
            let linear = (100.0 - depth) / 99.5;
            let reversed = if frame.orthographic { linear } else { linear * 0.5 / depth };
            prop_assert!(ndc.as_dvec3().abs_diff_eq(DVec3::new(x / 320.0 - 1.0, 1.0 - y / 240.0, reversed), 1e-4));
        }
    }

    #[test]
    fn framing_shows_the_whole_box(center in point(1e3), half in point(1.0), power in -6..6i32, forward in point(1.0)) {
        let half = half.abs() * 10f64.powi(power);
        let bounds = Aabb { min: center - half, max: center + half };
        for projection in projections() {
            let camera = Camera::look_at(DVec3::ZERO, forward, DVec3::Y).with_projection(projection).framing(bounds, SIZE);
            let near = camera.projection.near.unwrap_or(if projection.is_orthographic() { 0.0 } else { 1e-3 });
            let mut shown = Aabb::EMPTY;
            for corner in bounds.corners() {
                let (pixel, depth) = camera.project(corner, SIZE).unwrap();
                prop_assert!(depth > f64::from(near));
                shown = shown.union(Aabb::from_points([(pixel / DVec2::new(640.0, 480.0)).extend(0.0)]));
            }
            prop_assert!(shown.min.min_element() >= 0.0 && shown.max.max_element() <= 1.0);
            prop_assert!(shown.size().max_element() > 0.1);
        }
    }
}

// case: intrinsics
#[test]
fn the_optical_axis_meets_the_image_centre() {
    let camera = Camera::from_opencv(Intrinsics::new(500.0, 500.0, 319.5, 239.5, SIZE), DMat3::IDENTITY, DVec3::ZERO);
    let (pixel, depth) = camera.project([0.0, 0.0, 3.0], SIZE).unwrap();
    assert_near(pixel.extend(depth), [320.0, 240.0, 3.0]);
}

#[test]
fn an_opencv_camera_projects_as_opencv_does() {
    let (rotation, translation) =
        (DMat3::from_rotation_y(0.3) * DMat3::from_rotation_x(2.0), DVec3::new(0.2, -0.4, 6.0));
    let camera = Camera::from_opencv(Intrinsics::new(500.0, 450.0, 300.0, 260.0, SIZE), rotation, translation);
    let world = DVec3::new(1.0, 0.5, -0.7);
    let p = rotation * world + translation;
    let (pixel, depth) = camera.project(world, SIZE).unwrap();
    assert_near((pixel - 0.5).extend(depth), [500.0 * p.x / p.z + 300.0, 450.0 * p.y / p.z + 260.0, p.z]);
    assert_eq!(camera.project(camera.position - camera.forward(), SIZE), None);
}

#[test]
fn an_orthographic_view_with_no_far_plane_holds_the_scene() {
    let (mut scene, mesh, material) = stage();
    scene.add(Node::mesh(mesh, material).at([0.0, 0.0, -1e5])).unwrap();
    let view = View::new(Camera::default().with_projection(Projection::orthographic(2.0)), SIZE);
    assert_eq!(scene.plan(&view).unwrap().drawn, 1);
}

#[test]
fn framing_ignores_what_cannot_be_seen() {
    let (mut scene, mesh, material) = stage();
    let cube = |x| Node::mesh(mesh, material).transform(at_x(x));
    scene.add(cube(0.0)).unwrap();
    let alone = View::framing(&scene, SIZE);
    for node in [cube(f64::NAN), cube(f64::INFINITY), cube(50.0).scaled([0.0; 3]), cube(50.0).visible(false)] {
        scene.add(node).unwrap();
    }
    assert_eq!(View::framing(&scene, SIZE), alone);
    assert!(View::framing(&Scene::new(), SIZE).frame(&Scene::new()).is_ok());
}

#[test]
fn impossible_cameras_are_errors() {
    let bad = [Projection::perspective(0.0), Projection::orthographic(-1.0), Projection::default().near(2.0).far(1.0)];
    let nowhere = Camera::look_at([f64::NAN; 3], DVec3::ZERO, DVec3::Y);
    for camera in bad.map(|projection| Camera::default().with_projection(projection)).into_iter().chain([nowhere]) {
        assert!(matches!(Scene::new().plan(&View::new(camera, SIZE)), Err(Error::Invalid { .. })));
    }
}

#[test]
fn viewports_that_touch_leave_no_gap() {
    let view = |x| View::new(Camera::default(), SIZE).viewport([x, 0.0], [101.0, 50.0], 1.25);
    let (left, right) = (view(1.0), view(102.0));
    assert_eq!(left.origin[0] + left.size[0], right.origin[0]);
}
