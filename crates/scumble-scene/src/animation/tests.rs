use glam::{DVec3, Quat, Vec3};

use super::Interpolation::{Cubic, Linear, Step};
use super::*;
use crate::{Node, Transform};

fn pose(track: &Track, time: f64, looping: bool) -> (Transform, Vec<f32>) {
    let mut scene = Scene::new();
    let node = scene.add(Node::empty().at([7.0, 7.0, 7.0])).unwrap();
    Animation::new([(node, track.clone())]).looping(looping).apply(&mut scene, time).unwrap();
    (scene.transform(node).unwrap(), scene.morph_weights(node).unwrap().to_vec())
}

fn along_x(times: &[f32], xs: &[f64], interpolation: Interpolation) -> Result<Track> {
    Track::translation(times, xs.iter().map(|x| DVec3::X * *x), interpolation)
}

fn x_at<const N: usize>(track: &Track, times: [f64; N]) -> [f64; N] {
    times.map(|time| pose(track, time, false).0.translation.x)
}

fn assert_turned(track: &Track, time: f64, degrees: f32) {
    let (found, expected) = (pose(track, time, false).0.rotation, Quat::from_rotation_z(degrees.to_radians()));
    assert!(found.abs_diff_eq(expected, 1e-6), "{found} is not {expected}");
}

#[test]
fn step_holds_each_value_until_the_next_keyframe() {
    let track = along_x(&[0.0, 0.1, 1.0], &[1.0, 2.0, 3.0], Step).unwrap();
    assert_eq!(x_at(&track, [0.0, 0.09, 0.1, 0.99, 1.0]), [1.0, 1.0, 2.0, 2.0, 3.0]);
}

#[test]
fn linear_moves_steadily_and_holds_both_ends() {
    let track = along_x(&[1.0, 2.0, 4.0], &[10.0, 20.0, 0.0], Linear).unwrap();
    assert_eq!(x_at(&track, [-5.0, 1.25, 2.0, 3.5, 1e300]), [10.0, 12.5, 20.0, 5.0, 0.0]);
}

#[test]
fn equal_times_make_a_jump_and_one_keyframe_is_constant() {
    let jump = along_x(&[0.0, 1.0, 1.0, 2.0], &[0.0, 1.0, 5.0, 6.0], Linear).unwrap();
    assert_eq!(x_at(&jump, [0.5, 1.0, 1.5]), [0.5, 5.0, 5.5]);
    assert_eq!(x_at(&along_x(&[1.0], &[9.0, 4.0, 9.0], Cubic).unwrap(), [0.0, 1.0, 2.0]), [4.0; 3]);
}

#[test]
fn cubic_slopes_are_per_second() {
    // x = t³ has slope 3 at t = 1 and 27 at t = 3, and a cubic spline reproduces it. The outer slopes are unused.
    let track = along_x(&[1.0, 3.0], &[99.0, 1.0, 3.0, 27.0, 27.0, 99.0], Cubic).unwrap();
    assert_eq!(x_at(&track, [0.0, 1.5, 2.0, 4.0]), [1.0, 3.375, 8.0, 27.0]);
}

#[test]
fn linear_rotation_turns_steadily_by_the_shorter_way() {
    let end = Quat::from_rotation_z(120f32.to_radians());
    for end in [end, -end, end * 3.0] {
        assert_turned(&Track::rotation([0.0, 1.0], [Quat::IDENTITY, end], Linear).unwrap(), 0.25, 30.0);
    }
}

#[test]
fn cubic_rotation_is_normalised() {
    let (flat, end) = (Quat::from_array([0.0; 4]), Quat::from_rotation_z(90f32.to_radians()));
    let track = Track::rotation([0.0, 1.0], [flat, Quat::IDENTITY, flat, flat, end, flat], Cubic).unwrap();
    assert_turned(&track, 0.5, 45.0);
}

#[test]
fn a_track_leaves_the_rest_of_the_transform_alone() {
    let track = Track::scale([0.0, 1.0], [[1.0, 1.0, 1.0], [3.0, 5.0, -1.0]], Linear).unwrap();
    let expected = Transform::from_translation([7.0, 7.0, 7.0]).with_scale(Vec3::new(2.0, 3.0, 0.0));
    assert_eq!(pose(&track, 0.5, false).0, expected);
}

#[test]
fn morph_weights_are_interpolated_per_target() {
    let linear = Track::morph_weights([0.0, 1.0], 2, [0.0, 1.0, 1.0, -1.0], Linear).unwrap();
    assert_eq!(pose(&linear, 0.25, false).1, [0.25, 0.5]);
    let keyframes = [[0.0, 0.0, 0.0, 1.0, 4.0, 0.0], [0.0, 0.0, 1.0, 1.0, 0.0, 0.0]];
    let cubic = Track::morph_weights([0.0, 1.0], 2, keyframes.concat(), Cubic).unwrap();
    assert_eq!(pose(&cubic, 0.5, false).1, [1.0, 1.0]);
}

#[test]
fn looping_wraps_time_in_both_directions() {
    let track = along_x(&[0.0, 2.0], &[0.0, 8.0], Linear).unwrap();
    assert_eq!([0.5, 6.5, -0.5].map(|time| pose(&track, time, true).0.translation.x), [2.0, 2.0, 6.0]);
    assert_eq!(pose(&along_x(&[0.0], &[3.0], Linear).unwrap(), 1.0, true).0.translation.x, 3.0);
}

#[test]
fn bad_keyframes_are_refused_with_the_cause() {
    let cause = |times: &[f32], xs: &[f64], interpolation| along_x(times, xs, interpolation).unwrap_err().to_string();
    assert_eq!(cause(&[], &[], Linear), "track: it has no keyframes");
    assert_eq!(cause(&[1.0, 0.0], &[0.0, 0.0], Linear), "track: its times must be finite and must not decrease");
    assert_eq!(cause(&[0.0, 1.0], &[0.0, 0.0], Cubic), "track: its 2 keyframes need 18 numbers, not 6");
    assert_eq!(cause(&[0.0], &[f64::NAN], Step), "track: a value is not finite");
}

#[test]
fn a_removed_node_or_a_bad_time_is_an_error_that_changes_nothing() {
    let mut scene = Scene::new();
    let nodes = [(); 2].map(|()| scene.add(Node::empty()).unwrap());
    let animation = Animation::new(nodes.map(|node| (node, along_x(&[0.0], &[1.0], Step).unwrap())));
    assert!(matches!(animation.apply(&mut scene, f64::NAN), Err(Error::Invalid { .. })));
    scene.remove(nodes[1]).unwrap();
    assert!(matches!(animation.apply(&mut scene, 0.0), Err(Error::StaleHandle { .. })));
    assert_eq!(scene.transform(nodes[0]).unwrap(), Transform::IDENTITY);
}
