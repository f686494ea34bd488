//! Draws four clusters of points, each with a label that faces the camera, and saves them as `labelled_points.png`.

use scumble::glam::Vec3;
use scumble::{Camera, Color, Headless, Lines, Node, PickQuery, Points, Scene, Size, Text, Vertices, View};

/// The render layer of the labels. It starts with no depth, so no point hides one.
const LABELS: i16 = 1;

fn main() -> scumble::Result<()> {
    let clusters = [
        ("Glass", [-2.6, 0.2, 0.4], [0.5, 0.2, 0.4], Color::srgb(0.3, 0.7, 1.0)),
        ("Steel", [0.0, 0.6, -1.8], [0.3, 0.45, 0.3], Color::srgb(1.0, 0.6, 0.2)),
        ("Timber", [2.4, 0.1, 0.0], [0.6, 0.15, 0.3], Color::srgb(0.5, 0.85, 0.4)),
        ("Brick", [0.2, -0.3, 1.8], [0.35, 0.2, 0.35], Color::srgb(0.95, 0.35, 0.5)),
    ];
    let (mut scene, mut random) = (Scene::new(), fastrand::Rng::with_seed(1));
    let mut bell = || (0..12).map(|_| random.f32()).sum::<f32>() - 6.0;
    for (name, center, spread, color) in clusters {
        let offsets: Vec<Vec3> = (0..20_000).map(|_| Vec3::new(bell(), bell(), bell())).collect();
        let colors = offsets.iter().map(|offset| color * Color::from([(0.55 + 0.2 * offset.y).clamp(0.1, 1.0); 3]));
        let vertices = Vertices::new(offsets.iter().map(|&offset| offset * Vec3::from(spread))).with_colors(colors);
        let cluster = scene.add(Node::points(Points::new(vertices).size(Size::Pixels(2.0))).named(name).at(center))?;

        let top = 2.5 * spread[1] + 0.5;
        let text = Text::new(name).size(Size::Pixels(20.0)).facing_camera(true).anchor([0.5, 0.0]);
        let label = scene.add_child(cluster, Node::empty().render_layer(LABELS).pickable(false))?;
        scene.add_child(label, Node::lines(Lines::strip(Vertices::new([[0.0; 3], [0.0, top, 0.0]]))))?;
        scene.add_child(label, Node::text(text).at([0.0, top.into(), 0.0]))?;
    }

    let camera = Camera::look_at([2.0, 4.0, 6.0], [0.0, 0.3, 0.0], [0.0, 1.0, 0.0]);
    let mut view = View::new(camera, [1280, 720]).background(Color::srgb(0.07, 0.08, 0.1));
    view.depth_clearing_layers.push(LABELS);
    let mut renderer = Headless::new()?;
    if let Some(hit) = renderer.pick(&scene, &view, PickQuery::pixel([640, 360]).radius(100.0))? {
        println!("Nearest to the middle is point {:?} of {:?}.", hit.primitive, scene.name(hit.node)?);
    }
    renderer.render_to_file(&scene, &view, "labelled_points.png")
}
