//! What is sized in pixels or faces the camera is whole in a framed picture.

use scumble::glam::DVec3;
use scumble::*;

use crate::support::*;

const SIZE: [u32; 2] = [200, 150];

fn label(string: &str) -> Text {
    Text::new(string).size(Size::Pixels(14.0)).facing_camera(true).anchor([0.0, 0.5])
}

fn ball_with(nodes: impl IntoIterator<Item = Node>) -> Scene {
    let mut scene = Scene::new();
    add(&mut scene, Mesh::sphere(), Material::unlit(Color::RED), |node| node);
    for node in nodes {
        scene.add(node).unwrap();
    }
    scene
}

/// The fewest empty pixels between what is drawn and an edge of the picture.
fn clearance(renderer: &mut Headless, scene: &Scene, view: &View) -> u32 {
    let (image, [width, height]) = (renderer.render(scene, view).unwrap(), view.size);
    let drawn = (0..).zip(image.pixels()).filter(|(_, pixel)| pixel[3] > 0).map(|(n, _)| (n % width, n / width));
    drawn.map(|(x, y)| x.min(y).min(width - 1 - x).min(height - 1 - y)).min().unwrap()
}

#[test]
fn labels_sprites_and_wide_marks_are_whole_and_near_the_edge() {
    let mut renderer = headless();
    let disc = || Node::path(PathShape::new(Path::circle(40.0)).fill(Color::BLUE));
    let nodes = [
        Node::text(label("Outflow tract")),
        Node::text(label("Outflow tract").facing_camera(false)),
        Node::text(label("Outflow tract").size(0.4)),
        disc().painter(Painter::new().in_pixels(true).facing_camera(true)),
        Node::sprite(Sprite::default().height(Size::Pixels(50.0)).anchor([0.0, 0.0]).rotation(0.7)),
        Node::sprite(Sprite::default().height(2.0).rotation(0.7)),
        Node::points(Points::new([[0.0; 3]]).size(Size::Pixels(70.0))),
        Node::lines(Lines::strip([[0.0; 3], [0.0, 0.3, 0.0]]).width(Size::Pixels(60.0)).cap(StrokeCap::Round)),
    ];
    for node in nodes {
        let scene = ball_with([node.clone().at([0.5, 0.4, 0.0])]);
        for projection in [Projection::default(), Projection::orthographic(3.0)] {
            let mut view = View::framing(&scene, SIZE);
            view.camera = view.camera.with_projection(projection).framing_scene(&scene, SIZE);
            let clearance = clearance(&mut renderer, &scene, &view);
            assert!((1..=9).contains(&clearance), "{clearance} pixels around {node:?}");
        }
    }
}

#[test]
fn a_label_alone_is_whole_at_any_scale_factor() {
    let (mut renderer, mut scene) = (headless(), Scene::new());
    let node = scene.add(Node::text(label("Outflow"))).unwrap();
    let start = View::framing(&Scene::new(), SIZE).scale_factor(3.0);
    let (mut orbited, mut framing) = (start.clone(), Framing::new(&start));
    Orbit::new(&start, &scene).frame_scene(&mut orbited, &scene);
    framing.add_nodes(&scene, [node]).unwrap();
    assert_eq!(framing.camera(), orbited.camera);
    assert!(clearance(&mut renderer, &scene, &orbited) > 2);
}

#[test]
fn one_framing_holds_a_label_in_every_pose() {
    let (mut renderer, mut scene) = (headless(), ball_with([]));
    let node = scene.add(Node::text(label("Outflow"))).unwrap();
    let mut view = View::framing(&scene, SIZE);
    let mut framing = Framing::new(&view);
    let places = [2.0, -2.0].map(|x| Transform::from_translation([x, 0.0, 0.0]));
    for place in places {
        scene.set_transform(node, place).unwrap();
        framing.add_scene(&scene);
    }
    view.camera = framing.camera();
    for place in places {
        scene.set_transform(node, place).unwrap();
        assert!(clearance(&mut renderer, &scene, &view) > 0);
    }
}

#[test]
fn a_label_that_cannot_fit_or_fits_already_moves_no_camera() {
    let short = Node::text(label("Outflow tract")).at([0.5, 0.0, 0.0]);
    for others in [vec![], vec![short]] {
        let expected = View::framing(&ball_with(others.clone()), SIZE).camera.position;
        for string in ["i".to_owned(), "Outflow tract ".repeat(20)] {
            let scene = ball_with(others.iter().cloned().chain([Node::text(label(&string)).at(DVec3::ZERO)]));
            assert!(View::framing(&scene, SIZE).camera.position.abs_diff_eq(expected, 1e-9));
        }
    }
}
