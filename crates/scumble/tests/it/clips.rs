//! Clips over members of painter groups, sheets and meshes.

use std::f64::consts::PI;

use scumble::glam::{DAffine2, Quat};
use scumble::*;

use crate::path_shapes::{filled, red_area, smooth_view};
use crate::support::*;

/// Red children, 200 units wide, of each sort that a clip cuts in its own way: with whether they go in a painter group.
fn oversized(scene: &mut Scene) -> [(Node, bool); 4] {
    let path = filled(Path::rect([200.0; 2]), Color::RED);
    let cube = node(scene, Mesh::cube(), Material::unlit(Color::RED)).scaled([200.0, 200.0, 1.0]);
    [(path.clone(), true), (path, false), (cube.clone(), true), (cube, false)]
}

fn root(scene: &mut Scene, grouped: bool) -> NodeId {
    let root = scene.add(Node::empty()).unwrap();
    scene.set_painter(root, grouped.then(Painter::new)).unwrap();
    root
}

// case: many-clips
#[test]
fn a_hundred_sibling_panels_and_32_nested_ones_all_cut() {
    let (mut scene, mut headless, view) = (Scene::new(), headless(), flat_view(64.0));
    for (child, grouped) in oversized(&mut scene) {
        let top = root(&mut scene, grouped);
        for number in 0..100 {
            let [x, y] = [number % 10, number / 10].map(|place| f64::from(place) * 6.0 - 27.0);
            let panel = scene.add_child(top, Node::empty().clip(Path::rect([4.0, 2.0])).at([x, y, 0.0])).unwrap();
            scene.add_child(panel, child.clone()).unwrap();
        }
        assert_eq!(red_area(&headless.render_linear(&scene, &view).unwrap()), 800.0);
        assert!(scene.plan(&view).unwrap().draws <= 2);
        scene.remove(top).unwrap();

        // Each of the nested clips takes away one column that no other does.
        let top = root(&mut scene, grouped);
        let innermost = (0..32).fold(top, |parent, column| {
            let clip = format!("M -40 -40 h 80 v 80 h -80 z M {} -40 h 1 v 80 h -1 z", 2 * column - 32);
            scene.add_child(parent, Node::empty().clip(Clip::new(clip.parse().unwrap(), FillRule::EvenOdd))).unwrap()
        });
        scene.add_child(innermost, child).unwrap();
        let image = headless.render_linear(&scene, &view).unwrap();
        assert!(image.pixels().iter().enumerate().all(|(index, pixel)| pixel[0] == (index % 2) as f32));
        scene.remove(top).unwrap();
    }
}

// case: pick-clipped
#[test]
fn what_overflows_a_clip_is_background() {
    let (mut scene, mut headless, view) = (Scene::new(), headless(), flat_view(64.0));
    for (child, grouped) in oversized(&mut scene) {
        let top = root(&mut scene, grouped);
        let panel = filled(Path::rect([200.0; 2]), Color::BLUE).clip(Path::circle(20.0));
        let panel = scene.add_child(top, panel).unwrap();
        let child = scene.add_child(panel, child.at([100.0, 0.0, 1.0])).unwrap();
        assert_eq!(scene.pick_table().candidates().len(), 2, "a mask is no candidate of its own");
        for (x, expected) in [(45, vec![child, panel]), (20, vec![panel]), (55, vec![]), (5, vec![])] {
            let all: Vec<NodeId> =
                headless.pick_all(&scene, &view, [x, 32]).unwrap().iter().map(|hit| hit.node).collect();
            let nearest = headless.pick(&scene, &view, [x, 32]).unwrap().map(|hit| hit.node);
            assert_eq!((nearest, &all), (expected.first().copied(), &expected));
        }
        scene.remove(top).unwrap();
    }
}

#[test]
fn a_cut_is_smooth_and_follows_its_node() {
    let (mut scene, mut headless) = (Scene::new(), headless());
    for (child, grouped) in oversized(&mut scene) {
        let top = root(&mut scene, grouped);
        let disc =
            |x: f64| (Path::circle(10.0).transformed(DAffine2::from_translation([x, 0.0].into())), FillRule::NonZero);
        let clip = Node::empty().clip(Clip::union([disc(-12.0), disc(12.0)])).rotated(Quat::from_rotation_z(0.5));
        let clip = scene.add_child(top, clip.scaled([1.0, 1.5, 1.0])).unwrap();
        scene.add_child(clip, child).unwrap();
        let image = headless.render_linear(&scene, &smooth_view()).unwrap();
        assert!((red_area(&image) - PI * 300.0).abs() < 4.0, "{}", red_area(&image));
        assert!(image.pixels().iter().filter(|pixel| pixel[0] > 0.1 && pixel[0] < 0.9).count() > 80);
        assert_color(pixel_at(&image, &smooth_view(), [17.0, 9.0, 0.0]), [1.0]);
        scene.remove(top).unwrap();
    }
}

#[test]
fn what_a_member_covers_does_not_show_at_the_edge_of_their_clip() {
    let mut scene = Scene::new();
    let group = scene.add(Node::empty().painter(Painter::new()).clip(Path::circle(20.0))).unwrap();
    for color in [Color::RED, Color::BLUE] {
        scene.add_child(group, filled(Path::rect([60.0; 2]), color)).unwrap();
    }
    let image = headless().render_linear(&scene, &smooth_view()).unwrap();
    assert!(red_area(&image) == 0.0 && covered(&image) > 1200);
}

#[test]
fn the_compute_rasteriser_leaves_clipped_meshes_cut() {
    let mut scene = Scene::new();
    let copies = (0..256).map(|i| Instance::at([f64::from(i % 16) - 7.5, f64::from(i / 16) - 7.5, 0.0]));
    add(&mut scene, Mesh::quad(), Material::unlit(Color::RED), |tiles| {
        tiles.instances(copies).clip(Path::rect([5.0, 3.0]))
    });
    let mut headless = headless_with(Settings::default().raster_path(RasterPath::Compute));
    assert_eq!(red_area(&headless.render_linear(&scene, &flat_view(16.0)).unwrap()), 240.0);
}
