//! The overlay, the guides that lie on it, and labels.

use scumble::glam::DVec3;
use scumble::*;

use crate::support::*;
use crate::text::BLOCKS;

/// A red square of 10 pixels about its point.
fn label() -> Text {
    let text = Text::new("A").font(Font::from_bytes(BLOCKS).unwrap()).size(Size::Pixels(10.0)).line_height(1.0);
    text.anchor([0.5, 0.5]).fill(Color::RED).facing_camera(true)
}

fn count(image: &Image, color: Color) -> usize {
    image.pixels().iter().filter(|pixel| **pixel == color.to_srgba8()).count()
}

#[test]
fn a_group_on_the_screen_keeps_its_pixels_whatever_the_view_does() {
    let (mut scene, mut headless) = (Scene::new(), headless());
    let wall = add(&mut scene, Mesh::cube(), Material::default(), |it| it.scaled([3.0; 3]));
    let (bounds, color) = (scene.bounds(), Color::from_srgba8([200, 120, 30, 255]));
    let square = PathShape::new(Path::polygon([[0.0, 0.0], [8.0, 0.0], [8.0, 4.0], [0.0, 4.0]])).fill(color);
    let node = scene
        .add_child(wall, Node::path(square).painter(Painter::new().screen([1.0, 0.0])).at([-10.0, 3.0, 0.0]))
        .unwrap();
    assert_eq!(scene.bounds(), bounds);

    let plain = view_from([1.0, 2.0, 3.0]);
    let mut bent = plain.clone();
    let distortion = Distortion::standard(&[-0.2, 0.0, 0.0, 0.0]).unwrap();
    bent.camera.projection =
        Projection::intrinsics(Intrinsics::new(60.0, 60.0, 32.0, 32.0, [64, 64]).distortion(distortion));
    let cut =
        plain.clone().section(Section::new([-9.0; 3], DVec3::ONE)).tone_mapping(ToneMapping::default()).exposure(3.0);
    for view in [plain.clone(), cut.msaa(Msaa::X4), bent] {
        let image = headless.render(&scene, &view).unwrap();
        assert_eq!(count(&image, color), 32);
        assert_eq!([[54, 60], [61, 57]].map(|it| image.pixel(it).unwrap()), [color.to_srgba8(); 2]);
    }
    assert_eq!(headless.pick(&scene, &plain, [56, 58]).unwrap().unwrap().node, node);
    assert!(headless.labels(&scene, &plain).unwrap().hit([56, 58]).is_none_or(|hit| hit.node == wall));
    let mut dense = plain;
    dense.scale_factor = 2.0;
    assert_eq!(count(&headless.render(&scene, &dense).unwrap(), color), 128);
}

#[test]
fn a_colour_bar_has_the_maps_colours_and_follows_it() {
    let (mut scene, mut headless) = (Scene::new(), headless());
    let vertices = Vertices::new([[0.0; 3], [0.1; 3]]).with_scalars(Scalars::new("t", vec![0u8, 9]));
    let node = scene.add(Node::points(Points::new(vertices))).unwrap();
    let mut view = flat_view(2.0).color_bar(ColorBar::default());
    view.size = [240, 200];
    for name in ["viridis", "coolwarm"] {
        let map = ColorMap::from_name(name).unwrap();
        scene.set_color_map(node, map.clone()).unwrap();
        let image = headless.render(&scene, &view).unwrap();
        // It is 120 pixels long, about the middle.
        let has_bar = |x: u32| {
            (44..156).step_by(8).all(|y| {
                let wanted = map.color_of((159.0 - f64::from(y)) / 120.0).to_srgba8();
                (0..3).all(|i| image.pixel([x, y]).unwrap()[i].abs_diff(wanted[i]) <= 6)
            })
        };
        assert_eq!((130..240).filter(|&x| has_bar(x)).count(), 15, "{name}");
    }
    assert_eq!(headless.pick_all(&scene, &view, PickQuery::at([185.0, 100.0]).radius(30.0)).unwrap(), []);
}

#[test]
fn a_scale_bar_is_as_long_as_it_says() {
    let mut view = flat_view(1.0).scale_bar(ScaleBar::default());
    view.size = [400, 200];
    let image = headless().render(&Scene::new(), &view).unwrap();
    // A metre is 200 pixels, and the bar is of 200 mm, with a line around it.
    assert_eq!((0..400).filter(|&x| image.pixel([x, 183]) == Some([255; 4])).count(), 41);
}

#[test]
fn the_ticks_of_axes_lie_at_their_coordinates() {
    let bounds = Aabb { min: DVec3::new(-0.7, -0.4, 0.0), max: DVec3::new(0.7, 0.4, 0.0) };
    let mut view = flat_view(2.0).axes(TickedAxes::default().bounds(bounds));
    view.size = [401, 401];
    let image = headless().render(&Scene::new(), &view).unwrap();
    let row = view.camera.project(bounds.min, view.size).unwrap().0.y as u32 + 3;
    assert_eq!(Vec::from_iter((70..401).filter(|&x| image.pixel([x, row]).unwrap()[0] > 128)), [100, 200, 300]);
}

#[test]
fn a_halo_surrounds_the_glyphs() {
    let mut scene = Scene::new();
    scene.add(Node::text(label().halo(Color::BLUE, 2.0))).unwrap();
    let image = headless().render(&scene, &flat_view(2.0)).unwrap();
    assert_eq!(count(&image, Color::RED), 100);
    assert!((80..=96).contains(&count(&image, Color::BLUE)));
}

#[test]
fn a_label_shows_whole_while_its_point_does() {
    let mut headless = headless();
    for (edge, whole, red) in [(-0.1, false, 80), (-0.1, true, 100), (0.1, false, 20), (0.1, true, 0)] {
        let mut scene = Scene::new();
        add(&mut scene, Mesh::quad(), Material::unlit(Color::BLUE), |it| it.at([edge * 0.9375 - 0.5, 0.0, 1.0]));
        let node = scene.add(Node::text(label().hide_whole(whole))).unwrap();
        assert_eq!(count(&headless.render(&scene, &flat_view(2.0)).unwrap(), Color::RED), red);
        let labels = headless.labels(&scene, &flat_view(2.0)).unwrap();
        assert_eq!(
            (0..64 * 64).filter(|i| labels.hit([i % 64, i / 64]).is_some_and(|hit| hit.node == node)).count(),
            red
        );
    }
}

#[test]
fn labels_give_way_to_nearer_ones_and_to_those_of_a_higher_order() {
    let (mut scene, mut headless) = (Scene::new(), headless());
    let mut add =
        |color: Color, at: [f64; 3]| scene.add(Node::text(label().fill(color).avoid_overlap(true)).at(at)).unwrap();
    let [_, far, _] =
        [add(Color::RED, [0.0, 0.0, 1.0]), add(Color::GREEN, [0.125, 0.0, 0.0]), add(Color::BLUE, [-0.625, 0.0, 0.0])];
    let mut counts = |scene: &Scene| {
        let image = headless.render(scene, &flat_view(2.0)).unwrap();
        [Color::RED, Color::GREEN, Color::BLUE].map(|color| count(&image, color))
    };
    assert_eq!(counts(&scene), [100, 0, 100]);
    scene.update_properties(far, |it| it.order = Some(1)).unwrap();
    assert_eq!(counts(&scene), [0, 100, 100]);
}

#[test]
fn a_fallback_font_fills_in_for_texts_before_and_after_it() {
    let (mut scene, mut headless) = (Scene::new(), headless());
    let text = |x: f64| Node::text(Text::new("漢").size(Size::Pixels(10.0)).fill(Color::RED)).at([x, 0.0, 0.0]);
    let red = |image: LinearImage| image.pixels().iter().map(|pixel| pixel[0]).sum::<f32>().round();
    scene.add(text(-0.5)).unwrap();
    assert!(red(headless.render_linear(&scene, &flat_view(2.0)).unwrap()) < 60.0);
    scene.add_fallback_font(Font::from_bytes(BLOCKS).unwrap());
    scene.add(text(0.5)).unwrap();
    assert_eq!(red(headless.render_linear(&scene, &flat_view(2.0)).unwrap()), 200.0);
}
