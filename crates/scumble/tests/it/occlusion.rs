//! Ambient occlusion, as the share of its light that a point keeps.

use scumble::glam::DVec3;
use scumble::*;

use crate::shadows::floor_at;
use crate::support::*;

/// A floor, and a wall that stands on it along x = 0.
fn corner() -> Scene {
    let mut scene = floor_at(DVec3::ZERO);
    add(&mut scene, Mesh::cube(), Material::default(), |node| node.at([-1.0, 0.0, 2.0]).scaled([2.0, 8.0, 4.0]));
    scene
}

fn with_and_without(scene: &Scene, view: &View) -> [LinearImage; 2] {
    let mut renderer = headless();
    let occluded = view.clone().ambient_occlusion(AmbientOcclusion::new().radius(1.0));
    [&occluded, view].map(|view| renderer.render_linear(scene, view).unwrap())
}

#[test]
fn the_foot_of_a_wall_sees_little_over_half_of_its_sky() {
    let mut flat = view_from([4.0, 0.0, 4.0]);
    flat.camera.projection = Projection::orthographic(3.3);
    for mut view in [view_from([3.0, 0.0, 3.0]), flat.msaa(Msaa::X4)] {
        view.size = [128, 128];
        let [with, without] = with_and_without(&corner(), &view);
        let share = |x| pixel_at(&with, &view, [x, 0.0, 0.0])[1] / pixel_at(&without, &view, [x, 0.0, 0.0])[1];
        let shares = [0.06, 0.5, 1.4].map(share);
        assert!((0.5..0.75).contains(&shares[0]) && shares[0] < shares[1] && shares[2] > 0.995, "{shares:?}");
    }
}

#[test]
fn open_surfaces_and_direct_light_are_not_dimmed() {
    let [with, without] = with_and_without(&floor_at(DVec3::ZERO), &view_from([1.0, -6.0, 2.0]));
    assert_eq!(differing(&with, &without, 0.003), 0);
    let mut scene = corner();
    scene.add(Node::light(Light::directional(3.0)).looking_at([-1.0, 0.0, -1.0])).unwrap();
    let [with, without] = with_and_without(&scene, &view_from([3.0, 0.0, 3.0]));
    assert_eq!(differing(&with, &without, 0.001), 0);
}

#[test]
fn a_bad_radius_is_an_error() {
    let view = flat_view(1.0).ambient_occlusion(AmbientOcclusion::new().radius(0.0));
    assert!(headless().render_linear(&corner(), &view).unwrap_err().to_string().contains("radius"));
}

#[test]
fn a_scene_is_occluded_in_any_render_layer_whatever_clears_depth_before_it() {
    let mut view = view_from([3.0, 0.0, 3.0]);
    let expected = &with_and_without(&corner(), &view)[0];
    for layer in [0, 1] {
        let mut scene = corner();
        for node in scene.roots().collect::<Vec<_>>() {
            scene.update_properties(node, |properties| properties.render_layer = Some(layer)).unwrap();
        }
        if layer == 0 {
            add(&mut scene, Mesh::cube(), Material::default(), |node| node.at([1.0, 0.0, 1.0]).render_layer(-1));
        }
        view.depth_clearing_layers = vec![layer];
        assert_same(&with_and_without(&scene, &view)[0], expected);
    }
}
