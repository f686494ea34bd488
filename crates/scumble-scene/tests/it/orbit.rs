//! The camera controller.

use std::f64::consts::FRAC_PI_2;

use scumble_scene::glam::{DVec2, DVec3};
use scumble_scene::*;

use crate::support::*;

/// A unit cube at `center`, seen from 5 units along +Z, in both projections.
fn views_of_a_cube(center: DVec3) -> [(Scene, View, Orbit); 2] {
    [Projection::default(), Projection::orthographic(4.0)].map(|projection| {
        let (mut scene, mesh, material) = stage();
        scene.add(Node::mesh(mesh, material).at(center)).unwrap();
        let camera = Camera::look_at(center + 5.0 * DVec3::Z, center, DVec3::Y).with_projection(projection);
        let view = View::new(camera, [400, 200]);
        let orbit = Orbit::new(&view, &scene);
        (scene, view, orbit)
    })
}

fn pixel(view: &View, point: DVec3) -> DVec2 {
    view.camera.project(point, view.size).unwrap().0
}

#[test]
fn the_anchor_stays_under_the_cursor_even_far_from_the_origin() {
    for center in [DVec3::ZERO, DVec3::new(-2.3e6, 5.4e6, 2.5e6)] {
        for (_, mut view, mut orbit) in views_of_a_cube(center) {
            let anchor = center + DVec3::new(0.4, -0.3, 0.5);
            let (start, width) = (pixel(&view, anchor), pixel(&view, anchor + DVec3::X).x - pixel(&view, anchor).x);
            orbit.zoom(&mut view, anchor, 3.0);
            assert!((pixel(&view, anchor + DVec3::X).x - start.x - 3.0 * width).abs() < 1e-3);
            orbit.rotate(&mut view, anchor, [0.7, 0.4]);
            assert!(pixel(&view, anchor).abs_diff_eq(start, 1e-3));
            orbit.pan(&mut view, anchor, [30.0, -20.0]);
            assert!(pixel(&view, anchor).abs_diff_eq(start + DVec2::new(30.0, -20.0), 1e-3));
        }
    }
}

#[test]
fn the_camera_stays_level_and_stops_at_the_pole() {
    let [(_, mut view, mut orbit), _] = views_of_a_cube(DVec3::ZERO);
    orbit.rotate(&mut view, DVec3::ZERO, [FRAC_PI_2, 0.0]);
    assert_near(view.camera.position, [-5.0, 0.0, 0.0]);
    orbit.rotate(&mut view, DVec3::ZERO, [0.0, 9.0]);
    assert_near(view.camera.position, [0.0, 5.0, 0.0]);
    orbit.rotate(&mut view, DVec3::ZERO, [FRAC_PI_2, -FRAC_PI_2]);
    assert_near(view.camera.position, [0.0, 0.0, -5.0]);
    assert_near(view.camera.rotation * DVec3::Y, DVec3::Y);

    view.camera = Camera::look_at([3.0, 4.0, 2.0], DVec3::ZERO, DVec3::Z);
    assert_eq!(Orbit::new(&view, &Scene::new()).up, DVec3::Z);
}

#[test]
fn switching_projection_keeps_sizes_at_the_target() {
    let [(scene, mut view, mut orbit), _] = views_of_a_cube(DVec3::ZERO);
    let before = pixel(&view, DVec3::Y);
    orbit.set_orthographic(&mut view, true);
    assert!(view.camera.projection.is_orthographic() && pixel(&view, DVec3::Y).abs_diff_eq(before, 1e-3));
    orbit.zoom(&mut view, DVec3::ZERO, 20.0);
    orbit.set_orthographic(&mut view, false);
    assert_near(view.camera.position, [0.0, 0.0, 0.25]);

    // The eye is inside the cube, whose front parallel rays must still show.
    orbit.set_orthographic(&mut view, true);
    orbit.look_from(&mut view, DVec3::X);
    orbit.unclip(&mut view, &scene);
    assert_near(view.camera.position, [0.25, 0.0, 0.0]);
    assert!(view.camera.projection.near.unwrap() < -0.25);
}

#[test]
fn no_input_makes_a_camera_that_cannot_be_drawn() {
    for (scene, mut view, mut orbit) in views_of_a_cube(DVec3::ZERO) {
        let before = view.camera;
        for bad in [f64::NAN, f64::INFINITY] {
            orbit.pan(&mut view, DVec3::ZERO, [bad, 0.0]);
            orbit.rotate(&mut view, DVec3::ZERO, [bad, 0.0]);
            [bad, 0.0, -1.0].into_iter().for_each(|factor| orbit.zoom(&mut view, DVec3::ZERO, factor));
        }
        orbit.frame(&mut view, Aabb::EMPTY);
        assert_eq!(view.camera, before);
        for factor in [10.0, 0.1] {
            (0..200).for_each(|_| orbit.zoom(&mut view, DVec3::ZERO, factor));
            orbit.unclip(&mut view, &scene);
            scene.plan(&view).unwrap();
        }
    }
}
