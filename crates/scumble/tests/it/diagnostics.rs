//! Diagnostic views, and the outlines that belong to a view.

use scumble::glam::Quat;
use scumble::*;

use crate::support::*;

/// The colours at these X, on the X axis.
fn along_x<const N: usize>(renderer: &mut Headless, scene: &Scene, view: &View, xs: [f64; N]) -> [[f32; 4]; N] {
    let image = renderer.render_linear(scene, view).unwrap();
    xs.map(|x| pixel_at(&image, view, [x, 0.01, 0.0]))
}

#[test]
fn draws_share_a_colour_exactly_when_they_are_one_draw() {
    let mut scene = Scene::new();
    let quad_at = |x: f32, z: f32| {
        let mut quad = Mesh::quad();
        quad.positions.iter_mut().for_each(|position| *position += glam::Vec3::new(x, 0.0, z));
        quad
    };
    let [shared, front, back] =
        [(0.0, 0.0), (1.0, 1.0), (1.5, 0.0)].map(|(x, z)| scene.add_mesh(quad_at(x, z)).unwrap());
    let [red, blue] = [Color::RED, Color::BLUE].map(|color| scene.add_material(Material::new(color)).unwrap());
    scene.add(Node::mesh(shared, red).at([-3.0, 0.0, 0.0])).unwrap();
    scene.add(Node::mesh(shared, blue).at([-1.5, 0.0, 0.0]).pickable(false)).unwrap();
    // One node of two draws, which overlap between 1 and 1.5.
    let [two_sided, masked] =
        [Material::default().double_sided(true), Material::default().alpha_mode(AlphaMode::Mask(0.5))]
            .map(|material| scene.add_material(material).unwrap());
    scene.add(Node::parts([Part { mesh: front, material: two_sided }, Part { mesh: back, material: masked }])).unwrap();
    scene.add(Node::sdf(Sdf::cuboid([1.0; 3]), red).at([3.0, 0.0, 0.0])).unwrap();

    let mut view = flat_view(8.0).diagnostic(Diagnostic::DrawCalls);
    for mut renderer in both_draw_paths() {
        view.batching = true;
        let [a, b, front, both, back, shape] = along_x(&mut renderer, &scene, &view, [-3.0, -1.5, 0.7, 1.25, 1.8, 3.0]);
        assert_eq!((a, front, renderer.stats().draws), (b, both, 4));
        let colors = [a, front, back, shape, [0.0, 0.0, 0.0, 1.0]];
        assert!((0..5).all(|i| !colors[..i].contains(&colors[i])), "{colors:?}");
        view.batching = false;
        let [a, b] = along_x(&mut renderer, &scene, &view, [-3.0, -1.5]);
        assert_ne!(a, b);
    }
    let [a, b, front, back] =
        along_x(&mut headless(), &scene, &view.diagnostic(Diagnostic::Ids), [-3.0, -1.5, 0.7, 1.8]);
    assert!(a != b && b != front && front == back);
}

#[test]
fn overdraw_counts_hidden_and_blended_surfaces() {
    let mut scene = Scene::new();
    for (x, layers) in [(-1.5, 1), (0.0, 2), (1.5, 4)] {
        for layer in 0..layers {
            let pane = add_pane(&mut scene, Color::WHITE.with_alpha(if layer == 1 { 0.5 } else { 1.0 }), 0.0);
            scene.set_transform(pane, Transform::from_translation([x, 0.0, -f64::from(layer)])).unwrap();
        }
    }
    let (mut renderer, view) = (headless(), flat_view(4.0).msaa(Msaa::X4).diagnostic(Diagnostic::Overdraw));
    let found = along_x(&mut renderer, &scene, &view, [-1.5, 0.0, 1.5, 0.75]);
    let [one, two, four, ..] = Diagnostic::OVERDRAW_COLORS;
    found
        .into_iter()
        .zip([one, two, four, Color::BLACK])
        .for_each(|(found, color)| assert_color(found, color.to_array()));

    let cut = view.section(Section::new([0.0, 0.0, -1.5], [0.0, 0.0, -1.0]));
    assert_color(along_x(&mut renderer, &scene, &cut, [1.5])[0], two.to_array());
}

#[test]
fn a_painter_group_and_a_point_are_one_surface_each() {
    let mut scene = Scene::new();
    let group = scene.add(Node::empty().painter(Painter::default()).at([-1.0, 0.0, 0.0])).unwrap();
    for color in [Color::RED, Color::BLUE] {
        let member = add_pane(&mut scene, color, 0.0);
        scene.set_parent(member, Some(group)).unwrap();
    }
    scene.add(Node::points(Points::new(Vertices::new([[1.0, 0.0, 0.0]])).size(Size::Pixels(8.0)))).unwrap();
    let shown = |diagnostic| along_x(&mut headless(), &scene, &flat_view(4.0).diagnostic(diagnostic), [-1.0, 1.0]);
    for found in shown(Diagnostic::Overdraw) {
        assert_color(found, Diagnostic::OVERDRAW_COLORS[0].to_array());
    }
    let [flat, point] = shown(Diagnostic::DrawCalls);
    assert_ne!(flat, point);
}

#[test]
fn depth_spans_what_is_seen_and_normals_are_in_world_space() {
    let mut scene = Scene::new();
    for (x, z) in [(-1.5, 1.0), (0.0, 0.0), (1.5, -3.0)] {
        add(&mut scene, Mesh::quad(), Material::default(), |node| node.at([x, 0.0, z]));
    }
    let (mut renderer, view) = (headless(), flat_view(4.0).tone_mapping(ToneMapping::Aces));
    let mut shown = |scene: &Scene, diagnostic, column| {
        renderer.render(scene, &view.clone().diagnostic(diagnostic)).unwrap().pixel([column, 32]).unwrap()
    };
    // 255 × (1 − 0.9 × the share of the range).
    let greys = [8, 32, 56].map(|column| shown(&scene, Diagnostic::Depth, column)[0]);
    assert!(greys.iter().zip([255, 198, 26]).all(|(grey, expected)| grey.abs_diff(expected) <= 1), "{greys:?}");

    let middle = scene.roots().nth(1).unwrap();
    scene.update_transform(middle, |transform| transform.rotation = Quat::from_rotation_y(0.6f32.asin())).unwrap();
    let normal = shown(&scene, Diagnostic::Normals, 32);
    assert!(
        normal.iter().zip([204, 128, 230, 255]).all(|(found, expected)| found.abs_diff(expected) <= 1),
        "{normal:?}"
    );
}

#[test]
fn a_highlight_belongs_to_its_view_alone() {
    let mut scene = Scene::new();
    let [pane, gone] = [0.0, 1.0].map(|z| add_pane(&mut scene, Color::RED, z));
    scene.remove(gone).unwrap();
    let (mut renderer, plain) = (headless(), flat_view(4.0));
    let line = |color| Highlight::new([pane, gone], SelectionOutline::new(color, 3.0));
    let green = plain.clone().highlight(line(Color::GREEN));
    let blue = green.clone().highlight(line(Color::BLUE));
    for (view, color) in [(&green, Color::GREEN), (&plain, Color::BLACK), (&blue, Color::BLUE)] {
        assert_color(along_x(&mut renderer, &scene, view, [0.6])[0], color.to_array());
    }
    assert_color(along_x(&mut renderer, &scene, &green.diagnostic(Diagnostic::Depth), [0.6])[0], [0.0, 1.0, 0.0]);
    let wide = plain.highlight(Highlight::new([pane], SelectionOutline::new(Color::RED, 65.0)));
    assert!(renderer.render(&scene, &wide).unwrap_err().to_string().contains("64 pixels"));
}

#[test]
fn the_times_of_a_view_outlast_a_pick_and_a_lone_grid_needs_no_lists() {
    let mut scene = Scene::new();
    scene.add(Node::new(Content::Grid(Default::default()))).unwrap();
    let (mut renderer, view) = (headless_with(Settings::default().profile(true)), view_from([0.0, 2.0, 5.0]));
    assert!(covered(&renderer.render_linear(&scene, &view.clone().transparency(Transparency::Exact)).unwrap()) > 0);
    renderer.pick(&scene, &view, [32, 32]).unwrap();
    let passes = Vec::from_iter(renderer.renderer_mut().gpu_stats().unwrap().passes.iter().map(|pass| pass.name));
    let features = renderer.device().features();
    assert_eq!(
        passes,
        if features.contains(wgpu::Features::TIMESTAMP_QUERY) { &["surfaces", "output"][..] } else { &[] }
    );
}
