//! What makes a cloud of points readable.

use scumble::glam::Vec3;
use scumble::*;

use crate::lines::scene_of;
use crate::support::*;

/// A white point at the centre of each pixel of a `flat_view(64.0)`, at the heights of a function.
fn sheet(height: impl Fn(f32) -> f32) -> Points {
    let point = |i: u32| Vec3::new((i % 64) as f32 - 31.5, (i / 64) as f32 - 31.5, height((i % 64) as f32 - 31.5));
    Points::new(Vertices::new((0..64 * 64).map(point))).size(Size::Pixels(1.0)).shape(PointShape::Square)
}

#[test]
fn eye_dome_lighting_darkens_the_far_side_of_a_step_and_nothing_else() {
    let scene = scene_of(Node::points(sheet(|x| if x < 0.0 { -4.0 } else { 0.0 })));
    // Three of eight neighbours are 4 higher: one 2 pixels away, and two √2. A slope counts as s / (1 + s / 8).
    let slopes: f32 = [2.0, 8f32.sqrt(), 8f32.sqrt()].map(|slope: f32| slope / (1.0 + slope / 8.0)).iter().sum();
    for mut headless in every_path() {
        for msaa in [Msaa::Off, Msaa::X4] {
            let image =
                headless.render_linear(&scene, &flat_view(64.0).msaa(msaa).eye_dome(EyeDome::default())).unwrap();
            for (x, brightness) in [(10, 1.0), (29, 1.0), (31, (-slopes / 16.0).exp()), (32, 1.0)] {
                assert_color(image.pixel([x, 20]).unwrap(), [brightness; 3]);
            }
        }
    }
}

#[test]
fn a_sphere_is_a_disc_that_darkens_towards_its_rim() {
    let points = Points::new([[0.5, 0.5, 0.0]]).size(Size::Pixels(20.0)).shape(PointShape::Sphere).color(Color::RED);
    let scene = scene_of(Node::points(points));
    for mut headless in every_path() {
        let image = headless.render_linear(&scene, &flat_view(64.0)).unwrap();
        assert_color(image.pixel([32, 31]).unwrap(), [1.0, 0.0, 0.0]);
        assert_color(image.pixel([38, 31]).unwrap(), [0.2 + 0.8 * 0.8, 0.0, 0.0]);
        assert_color(image.pixel([41, 40]).unwrap(), [0.0; 3]);
    }
}

#[test]
fn culling_by_chunks_changes_no_pixel() {
    let mut random = Random::new(1);
    let along = |i: u32| Vec3::new(i as f32 / 5000.0 - 30.0, 0.0, 0.0) + random.vector(-1.0, 1.0);
    let vertices = Vertices::new((0..300_000).map(along)).with_colors((0..300_000).map(|_| random.color()));
    let scene = scene_of(Node::points(Points::new(vertices).size(Size::Pixels(2.0))));
    for mut headless in [headless(), headless_with(Settings::default().core_only(true))] {
        let mut view = view_from([3.0, 1.0, 5.0]);
        let culled = headless.render_linear(&scene, &view).unwrap();
        view.culling = false;
        assert!(covered(&culled) > 1000);
        assert_same(&culled, &headless.render_linear(&scene, &view).unwrap());
    }
}

#[test]
fn an_area_selects_single_points_that_show_or_all_of_them() {
    let mut scene = Scene::new();
    let cloud = scene.add(Node::points(sheet(|_| 0.0))).unwrap();
    add(&mut scene, Mesh::quad(), Material::default(), |it| it.at([-50.0, 0.0, 3.0]).scaled([100.0; 3]));
    let area = SelectQuery::rectangle([30.0, 62.0], [34.0, 64.0]);
    for mut headless in every_path() {
        for (hidden_too, points) in [(false, vec![32, 33, 96, 97]), (true, vec![30, 31, 32, 33, 94, 95, 96, 97])] {
            let found = headless.select_points(&scene, &flat_view(64.0), &area.clone().hidden_too(hidden_too)).unwrap();
            assert_eq!(Vec::from_iter(found.into_iter().map(|it| (it.node, it.points))), [(cloud, points)]);
        }
    }
}

#[test]
fn a_selected_cloud_is_outlined_and_the_gaps_between_its_points_stay_clear() {
    let point = |i: u32| Vec3::new((i % 8) as f32 * 4.0 - 13.5, (i / 8) as f32 * 4.0 - 13.5, 0.0);
    let mut scene = Scene::new();
    let cloud =
        scene.add(Node::points(Points::new(Vertices::new((0..64).map(point))).size(Size::Pixels(1.0)))).unwrap();
    let view = flat_view(64.0).highlight(Highlight::new([cloud], SelectionOutline::new(Color::RED, 2.0)));
    let image = headless().render(&scene, &view).unwrap();
    let is_red = |pixel: [u32; 2]| image.pixel(pixel).is_some_and(|[red, green, ..]| red > 100 && green < 100);
    assert_eq!((0..24 * 24).filter(|i| is_red([20 + i % 24, 20 + i / 24])).count(), 0);
    assert!((20..44).all(|y| (10..19).any(|x| is_red([x, y]))));
}
