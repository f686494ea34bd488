//! Scalars on meshes, points and lines, and the colours that they are given.

use scumble::glam::Quat;
use scumble::*;

use crate::lines::scene_of;
use crate::support::*;

/// It fills a `flat_view(1.0)`, with a value at its left side and one at its right.
fn ramp(left: f32, right: f32) -> Mesh {
    let mesh = Mesh::quad();
    let values = Vec::from_iter(mesh.positions.iter().map(|it| if it.x < 0.0 { left } else { right }));
    mesh.with_scalars(Scalars::new("heat", values))
}

fn mapped(mesh: Mesh, map: &ColorMap) -> (Scene, NodeId) {
    let mut scene = Scene::new();
    let node = add(&mut scene, mesh, Material::new(Color::BLUE), |it| it);
    scene.set_color_map(node, map.clone()).unwrap();
    (scene, node)
}

#[track_caller]
fn assert_bytes(found: Option<[u8; 4]>, wanted: Color) {
    let (found, wanted) = (found.unwrap(), wanted.to_srgba8());
    assert!((0..4).all(|i| found[i].abs_diff(wanted[i]) <= 2), "found {found:?}, expected {wanted:?}");
}

#[test]
fn palettes_have_matplotlibs_colours() {
    let viridis = ColorMap::default();
    assert_eq!([0.0, 1.0].map(|it| viridis.color_of(it).to_srgba8()), [[68, 1, 84, 255], [253, 231, 37, 255]]);
    assert_eq!(ColorMap::from_name("Viridis_r").unwrap().color_of(-3.0), viridis.color_of(1.0));
    assert!(ColorMap::from_name("rainbows").unwrap_err().to_string().contains("viridis, plasma"));
}

#[test]
fn a_value_is_interpolated_and_then_mapped_and_a_pick_gives_it() {
    let linear = ColorMap::from_name("turbo").unwrap();
    let maps = [
        linear.clone().range([1.0, 1001.0]),
        linear.clone().range([200.0, 500.0]),
        linear.range([1.0, 1e3]).scale(ColorScale::Log),
    ];
    let view = flat_view(1.0).tone_mapping(ToneMapping::default()).exposure(2.0);
    for mut headless in every_path() {
        for map in &maps {
            let (scene, _) = mapped(ramp(1.0, 1001.0), map);
            let image = headless.render(&scene, &view).unwrap();
            for x in [2, 19, 27, 50] {
                let value = 1.0 + 1000.0 * (f64::from(x) + 0.5) / 64.0;
                assert_bytes(image.pixel([x, 20]), map.color_of(value));
                assert!(
                    (headless.pick(&scene, &view, [x, 20]).unwrap().unwrap().value(&scene).unwrap() - value).abs()
                        < 0.1
                );
            }
        }
    }
}

#[test]
fn large_values_keep_their_differences() {
    let (mesh, map) = (Mesh::quad(), ColorMap::from_name("gray").unwrap());
    let times = Vec::from_iter(mesh.positions.iter().map(|it| 1.7e9 + f64::from(it.x)));
    let (scene, _) = mapped(mesh.with_scalars(Scalars::new("time", times)), &map);
    assert_bytes(headless().render(&scene, &flat_view(1.0)).unwrap().pixel([16, 5]), map.color_of(16.5 / 64.0));
}

#[test]
fn light_only_darkens_the_legends_colour() {
    let map = ColorMap::new(Palette::new([[0.8, 0.4, 0.1]]));
    let ((mut scene, node), mut headless) = (mapped(ramp(0.0, 1.0), &map), headless());
    scene.set_transform(node, Transform::IDENTITY.with_rotation(Quat::from_rotation_y(60f32.to_radians()))).unwrap();
    assert_color(centre(&headless.render_linear(&scene, &flat_view(1.0)).unwrap()), [0.48, 0.24, 0.06]);
    scene.add(Node::light(Light::directional(100.0).color(Color::BLUE))).unwrap();
    let [red, green, blue, _] = centre(&headless.render_linear(&scene, &flat_view(1.0)).unwrap());
    assert_color([red, green, blue, 1.0], [0.8, 0.4, 0.1]);
}

#[test]
fn faces_categories_and_nans_have_whole_colours() {
    let categories =
        [(1, Color::RED), (2, Color::GREEN), (3, Color::BLUE)].map(|(value, color)| Category::new(value).color(color));
    let map = ColorMap::of_categories(categories).nan_color(Color::WHITE);
    let faces = |values: [f32; 2]| Mesh::quad().with_face_scalars(Scalars::new("kind", values.to_vec()));
    let cases = [
        (ramp(1.0, 3.0), &map, [Color::RED, Color::BLUE]),
        (faces([2.0, 9.0]), &map, [Color::GREEN, Color::WHITE]),
        (
            faces([f32::NAN, 5.0]),
            &ColorMap::new(Palette::new([Color::RED])).nan_color(Color::GREEN),
            [Color::RED, Color::GREEN],
        ),
    ];
    for mut headless in every_path() {
        for (mesh, map, colors) in &cases {
            let (scene, _) = mapped(mesh.clone(), map);
            let image = headless.render(&scene, &flat_view(1.0)).unwrap();
            let counts = colors.map(|color| image.pixels().iter().filter(|it| **it == color.to_srgba8()).count());
            assert!(counts[0] + counts[1] == 64 * 64 && counts[0].abs_diff(2048) < 100, "{counts:?}");
            for pixel in [[3, 30], [60, 30]] {
                let value = headless.pick(&scene, &flat_view(1.0), pixel).unwrap().unwrap().value(&scene).unwrap();
                assert_bytes(image.pixel(pixel), map.color_of(value));
            }
        }
    }
}

#[test]
fn points_and_lines_are_coloured_by_their_values() {
    let vertices =
        Vertices::new([[-16.0, 0.0, 0.0], [16.0, 0.0, 0.0]]).with_scalars(Scalars::new("speed", vec![10u8, 50]));
    let map = ColorMap::from_name("turbo").unwrap().range([10.0, 50.0]);
    for mut headless in every_path() {
        let points =
            scene_of(Node::points(Points::new(vertices.clone()).size(Size::Pixels(4.0)).color_map(map.clone())));
        let image = headless.render(&points, &flat_view(64.0)).unwrap();
        assert_bytes(image.pixel([16, 32]), map.color_of(10.0));
        assert_bytes(image.pixel([48, 32]), map.color_of(50.0));
        assert_eq!(headless.pick(&points, &flat_view(64.0), [48, 32]).unwrap().unwrap().value(&points), Some(50.0));

        let line =
            scene_of(Node::lines(Lines::strip(vertices.clone()).width(Size::Pixels(4.0)).color_map(map.clone())));
        let value = headless.pick(&line, &flat_view(64.0), [28, 32]).unwrap().unwrap().value(&line).unwrap();
        assert!((value - 25.625).abs() < 0.01);
        assert_bytes(headless.render(&line, &flat_view(64.0)).unwrap().pixel([28, 32]), map.color_of(value));
    }
}

#[test]
fn a_new_range_uploads_none_of_the_values() {
    let (mut scene, mut headless, mut random) = (Scene::new(), headless(), Random::new(1));
    let root = scene.add(Node::empty()).unwrap();
    scene
        .add_child(root, Node::points(Points::new(Vertices::new((0..20_000).map(|_| random.vector(-1.0, 1.0))))))
        .unwrap();
    let torus = node(&mut scene, Mesh::torus(), Material::default());
    scene.add_child(root, torus).unwrap();
    let (map, view) = (ColorMap::default().scalars("height"), flat_view(2.0));
    scene.set_color_map(root, map.clone()).unwrap();
    let before = headless.render_linear(&scene, &view).unwrap();
    scene.set_color_map(root, map.range([0.0, 0.2])).unwrap();
    let after = headless.render_linear(&scene, &view).unwrap();
    assert!(headless.stats().uploaded_bytes < 4096, "{:?}", headless.stats());
    assert!(differing(&before, &after, 0.05) > 2000);
    assert_same(&after, &headless.render_linear(&scene.clone(), &view).unwrap());
    let error = scene.set_color_map(root, ColorMap::default().scalars("heat")).unwrap_err();
    assert!(error.to_string().contains(r#"no scalars called "heat"; it can be coloured by "height""#));
}
