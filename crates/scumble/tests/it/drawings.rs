//! Silhouettes, hidden lines, hatching, and sections that come in sets.

use scumble::glam::{DVec2, DVec3, Quat, Vec3};
use scumble::*;

use crate::support::*;

fn on_paper(view: View, side: u32) -> View {
    let mut view = view.background(Color::WHITE).msaa(Msaa::X4).drawing(Drawing::new(DrawingStyle::HiddenLine));
    view.size = [side; 2];
    view
}

/// How dark each pixel looks, with its centre.
fn ink(image: &Image) -> impl Iterator<Item = (DVec2, f64)> + Clone {
    let width = image.size()[0] as usize;
    let place = move |index: usize| DVec2::new((index % width) as f64, (index / width) as f64) + 0.5;
    image.pixels().iter().enumerate().map(move |(index, pixel)| (place(index), 1.0 - f64::from(pixel[1]) / 255.0))
}

/// The amount of ink in a region, and its mean of some measure.
fn weigh(image: &Image, is_within: impl Fn(DVec2) -> bool, measure: impl Fn(DVec2) -> f64) -> (f64, f64) {
    let within = ink(image).filter(|(at, _)| is_within(*at));
    let (sum, moment) = within.fold((0.0, 0.0), |(sum, moment), (at, dark)| (sum + dark, moment + dark * measure(at)));
    (sum, moment / sum)
}

fn block(scene: &mut Scene, color: Color, at: [f64; 3], size: [f32; 3]) -> NodeId {
    add(scene, Mesh::cube(), Material::unlit(color), |node| node.at(at).scaled(size))
}

#[test]
fn the_silhouette_of_a_ball_is_the_circle_of_its_tangent_cone() {
    let mut scene = Scene::new();
    let turn = Quat::from_scaled_axis(Vec3::new(0.4, 0.9, 0.2));
    add(&mut scene, Mesh::sphere(), Material::default(), |node| node.scaled([2.0; 3]).rotated(turn));
    let view = on_paper(view_from([0.0, 0.0, 3.0]), 128);
    let radius = 64.0 / 22.5f64.to_radians().tan() / 8f64.sqrt();
    for mut headless in every_path() {
        let image = headless.render(&scene, &view).unwrap();
        for sector in 0..24 {
            let is_within = |at: DVec2| ((at - 64.0).to_angle().to_degrees() + 180.0) as u32 / 15 == sector;
            let (amount, mean) = weigh(&image, is_within, |at| (at - 64.0).length());
            let width = amount / (radius * 15f64.to_radians());
            // The flat faces fall short of the ball by up to 1% of its radius.
            assert!(
                (0.85..1.3).contains(&width) && (radius - 0.55..radius + 0.1).contains(&mean),
                "{width} {mean} {radius}"
            );
        }
        assert_eq!(weigh(&image, |at| ((at - 64.0).length() - radius).abs() > 2.0, |_| 0.0).0, 0.0);
        let none = view.clone().drawing(view.drawing.unwrap().silhouettes(false));
        assert_eq!(weigh(&headless.render(&scene, &none).unwrap(), |_| true, |_| 0.0).0, 0.0);
    }
}

#[test]
fn the_sides_of_a_shaft_are_one_pixel_wide_wherever_they_fall() {
    let (mut headless, mut random) = (headless(), Random::new(1));
    for case in 0..12 {
        let (angle, shift) = (if case < 3 { 0.0 } else { random.between(0.0, 3.0) }, random.between(-0.1, 0.1));
        let (mut scene, across) = (Scene::new(), DVec2::from_angle(-f64::from(angle)));
        let turn = Quat::from_rotation_z(angle) * Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
        let place = |node: Node| node.rotated(turn).at(turn.as_dquat() * DVec3::X * f64::from(shift));
        add(&mut scene, tube([1.0, 0.5], 20.0, 256), Material::default(), place);
        let view = on_paper(flat_view(4.0), 64);
        let image = headless.render(&scene, &view).unwrap();
        for side in [-1.0, 1.0] {
            let is_within =
                |at: DVec2| (at - 32.0).dot(across) * side > 0.0 && (at - 32.0).perp_dot(across).abs() < 16.0;
            let (amount, mean) = weigh(&image, is_within, |at| (at - 32.0).dot(across));
            let wanted = 16.0 * (side + f64::from(shift));
            assert!(
                (amount / 32.0 - 1.0).abs() < 0.12 && (mean - wanted).abs() < 0.1,
                "{case}: {amount} at {mean}, not {wanted}"
            );
        }
    }
}

#[test]
fn hidden_edges_are_gone_or_dashed() {
    let mut scene = Scene::new();
    let wall = block(&mut scene, Color::RED, [0.0, 0.0, 1.0], [3.0, 3.0, 0.01]);
    block(&mut scene, Color::BLUE, [0.0, 0.0, 0.48], [2.0625, 2.0625, 1.0]);
    for mut headless in every_path() {
        // The top edge of the block behind runs through the middle of row 15.
        let mut row = |drawing: Drawing, hidden: &[NodeId]| {
            let view = on_paper(flat_view(4.0), 64).drawing(drawing).hide(hidden.iter().copied());
            let image = headless.render(&scene, &view).unwrap();
            let darker =
                |x: u32| image.pixel([x, 15]).unwrap()[1] < image.pixel([x, 17]).unwrap()[1].saturating_sub(40);
            (20..44).filter(|&x| darker(x)).count()
        };
        let (lines, x_ray) = (Drawing::new(DrawingStyle::HiddenLine), Drawing::new(DrawingStyle::XRay));
        assert_eq!([row(lines, &[]), row(lines, &[wall]), row(x_ray.hidden_edges(HiddenEdges::Gone), &[])], [0, 24, 0]);
        for dashed in [row(lines.hidden_edges(HiddenEdges::Dashed), &[]), row(x_ray, &[])] {
            assert!((12..=18).contains(&dashed), "{dashed}");
        }
    }
}

#[test]
fn caps_are_outlined_and_neighbours_are_hatched_differently() {
    let mut scene = Scene::new();
    for x in [-0.75, 0.75] {
        block(&mut scene, Color::RED, [x, 0.0, 0.0], [1.5, 3.0, 1.0]);
    }
    let view = on_paper(flat_view(4.0), 128).section(Section::new([0.0; 3], DVec3::Z));
    for mut headless in every_path() {
        let image = headless.render(&scene, &view).unwrap();
        // Along its strokes, hatching does not change.
        let slant = |left: u32| {
            let at = |x: u32, y: u32| i32::from(image.pixel([x, y]).unwrap()[1]);
            let cells = || (left..left + 32).flat_map(|x| (32..96).map(move |y| (x, y)));
            let [falling, rising] =
                [2, 0].map(|dy| cells().map(|(x, y)| (at(x, y) - at(x + 1, y + dy - 1)).abs()).sum::<i32>());
            assert!(falling.max(rising) > 10 * falling.min(rising) + 1000, "{falling} {rising}");
            falling > rising
        };
        assert_ne!(slant(24), slant(72));
        let plain = headless.render(&scene, &view.clone().drawing(view.drawing.unwrap().hatching(false))).unwrap();
        let (amount, mean) = weigh(&plain, |at| (at.y - 64.0).abs() < 20.0, |at| (at.x - 64.0).abs());
        assert!((amount / 40.0 - 3.0).abs() < 0.1 && (mean - 32.17).abs() < 0.4, "{amount} {mean}");
    }
}

#[test]
fn no_background_shows_between_touching_solids() {
    let (mut random, mut scene) = (Random::new(2), Scene::new());
    for radii in [[4.0, 1.0], [1.0, 0.6], [0.6, 0.0]] {
        add(&mut scene, tube(radii, 9.0, 48), Material::unlit(Color::BLACK), |node| node);
    }
    for mut headless in every_path() {
        for _ in 0..4 {
            let eye = (random.vector(-1.0, 1.0) + 4.0 * Vec3::Z).as_dvec3();
            let view = view_from(eye).background(Color::WHITE).msaa(Msaa::X4);
            let view = view.section(Section::new([0.0; 3], (random.vector(-0.2, 0.2) + Vec3::Z).as_dvec3()));
            assert_eq!(covered(&headless.render_linear(&scene, &view).unwrap()), 0);
        }
    }
}

#[test]
fn a_box_keeps_its_inside_and_a_corner_takes_only_its_own() {
    let (mut meshes, mut shapes) = (Scene::new(), Scene::new());
    block(&mut meshes, Color::RED, [0.0; 3], [3.0; 3]);
    let material = shapes.add_material(Material::unlit(Color::RED)).unwrap();
    shapes.add(Node::sdf(Sdf::cuboid([3.0; 3]), material)).unwrap();
    let inside = Aabb { min: DVec3::new(0.0, -2.0, -1.0), max: DVec3::new(1.0, 2.0, 0.25) };
    let cases = [
        (Vec::from(Section::of_box(inside)), [Some(0.25), None, Some(0.25), None]),
        (Section::of_corner([0.0, 0.0, -0.5], DVec3::ONE).into(), [Some(-0.5), Some(1.5), Some(1.5), Some(1.5)]),
    ];
    for (mut headless, scene) in every_path().into_iter().zip([&meshes, &meshes, &shapes, &meshes]) {
        for (sections, wanted) in &cases {
            let view = flat_view(4.0).sections(sections.iter().copied());
            let image = headless.render_linear(scene, &view).unwrap();
            for (pixel, wanted) in [[40, 24], [24, 24], [40, 40], [24, 40]].into_iter().zip(wanted) {
                let found = headless.pick(scene, &view, PickQuery::pixel(pixel)).unwrap();
                assert_eq!(found.map(|hit| (hit.position.z * 100.0).round() / 100.0), *wanted, "{pixel:?}");
                assert_color(image.pixel(pixel).unwrap(), [f32::from(wanted.is_some()), 0.0, 0.0]);
            }
        }
    }
}

#[test]
fn an_exempt_subtree_stays_whole_and_a_ghost_is_capped() {
    let mut scene = Scene::new();
    let (ghost, group) = (block(&mut scene, Color::RED, [-1.0, 0.0, 0.0], [1.0; 3]), scene.add(Node::empty()).unwrap());
    let shaft = block(&mut scene, Color::GREEN, [1.0, 0.0, 0.0], [1.0; 3]);
    scene.set_parent(shaft, Some(group)).unwrap();
    let view = flat_view(4.0).section(Section::new([0.0; 3], DVec3::Z).cap_color(Color::BLUE));
    let view = view.ghost(Ghost::new([ghost]).tint(Color::WHITE.with_alpha(0.5)));
    for mut headless in every_path() {
        for (sectioned, color, z) in [(true, [0.0, 0.0, 1.0], 0.0), (false, [0.0, 1.0, 0.0], 0.5)] {
            scene.update_properties(group, |own| own.sectioned = sectioned).unwrap();
            let image = headless.render_linear(&scene, &view).unwrap();
            assert_color(pixel_at(&image, &view, [1.0, 0.0, 0.0]), color);
            assert!(
                (headless.pick(&scene, &view, PickQuery::pixel([48, 32])).unwrap().unwrap().position.z - z).abs()
                    < 1e-3
            );
            assert!((pixel_at(&image, &view, [-1.0, 0.0, 0.0])[2] - 0.5).abs() < 0.01);
        }
    }
}

#[test]
fn an_explosion_moves_nested_parts_and_instances_and_puts_them_back_exactly() {
    let mut scene = Scene::new();
    let outer = block(&mut scene, Color::RED, [-2.1, 0.0, 0.0], [1.0; 3]);
    let inner = node(&mut scene, Mesh::cube(), Material::default());
    let nested = scene.add_child(outer, inner.clone().at([4.2, 0.0, 0.0])).unwrap();
    let many = scene
        .add(inner.rotated(Quat::from_rotation_y(1.0)).instances([-1.0, 1.0].map(|y| Instance::at([0.0, y, 0.0]))))
        .unwrap();
    let (before, mut explosion) = (scene.clone(), Explosion::new(&scene, scene.roots()).unwrap());
    explosion.set(&mut scene, 0.5).unwrap();
    let found = [outer, nested].map(|node| scene.world_transform(node).unwrap().translation.x);
    assert!((found[0] + 3.15).abs() < 1e-6 && (found[1] - 3.15).abs() < 1e-6, "{found:?}");
    assert!(scene.instance_bounds(many, 1).unwrap().center().abs_diff_eq(1.5 * DVec3::Y, 1e-6));
    explosion.set(&mut scene, 0.0).unwrap();
    assert!(scene.nodes().all(|node| scene.node(node) == before.node(node)));
}

#[test]
fn a_covered_selection_shows_only_if_it_is_asked_to() {
    let (mut headless, mut scene) = (headless(), Scene::new());
    block(&mut scene, Color::BLUE, [0.0, 0.0, 1.0], [3.0, 3.0, 0.1]);
    let highlight =
        Highlight::new([block(&mut scene, Color::GREEN, [0.0; 3], [1.0; 3])], SelectionOutline::new(Color::RED, 2.0));
    let mut reds = |highlight: Highlight| {
        let image = headless.render_linear(&scene, &flat_view(4.0).highlight(highlight)).unwrap();
        [32, 23, 12].map(|x| image.pixel([x, 32]).unwrap()[0] > 0.02)
    };
    assert_eq!([reds(highlight.clone()), reds(highlight.show_covered(true))], [[false; 3], [true, true, false]]);
}
