//! Tiles against the untiled picture, accumulated frames, and the ground.

use scumble::glam::{DVec3, Quat};
use scumble::*;

use crate::support::*;

fn tiled() -> Headless {
    headless_with(Settings::default().tile_size(256))
}

/// Something of all that looks beyond its own pixel.
fn table() -> (Scene, View) {
    let (mut scene, mut random) = (Scene::new(), Random::new(5));
    add(&mut scene, Mesh::cube(), Material::default(), |node| node.at([0.0, -0.6, 0.0]).scaled([7.0, 0.2, 5.0]));
    for index in 0..12 {
        let (mesh, material) = ([Mesh::cube(), Mesh::torus()][index % 2].clone(), Material::new(random.color()));
        let at = (random.vector(-2.0, 2.0) * scumble::glam::Vec3::new(1.3, 0.05, 0.8)).as_dvec3();
        add(&mut scene, mesh, material, |node| node.at(at).rotated(random.rotation()));
    }
    let pane = add_pane(&mut scene, Color::GREEN.with_alpha(0.5), 2.0);
    let mut view = View::new(Camera::look_at([1.0, 3.0, 6.0], [0.0; 3], DVec3::Y), [700, 420]).background(Color::WHITE);
    scene.add_shadows(&mut view, Shadow::new()).unwrap();
    (scene, view.highlight(Highlight::new([pane], SelectionOutline::new(Color::RED, 3.0))))
}

/// The share of the pixels that differ visibly, in all and in the worst row or column, where a seam would be.
fn compare(scene: &Scene, view: &View, tolerance: u8) -> [f64; 2] {
    let mut tiled = tiled();
    let (whole, parts) = (headless().render(scene, view).unwrap(), tiled.render(scene, view).unwrap());
    let [width, height] = view.size.map(|side| side as usize);
    let (mut columns, mut rows) = (vec![0.0; width], vec![0.0; height]);
    for (index, (a, b)) in whole.pixels().iter().zip(parts.pixels()).enumerate() {
        if a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > tolerance) {
            columns[index % width] += 1.0 / height as f64;
            rows[index / width] += 1.0 / width as f64;
        }
    }
    [columns.iter().sum::<f64>() / width as f64, columns.into_iter().chain(rows).fold(0.0, f64::max)]
}

#[test]
fn tiles_give_the_untiled_picture() {
    let (scene, view) = table();
    let figure =
        view.clone().scale_bar(ScaleBar::default()).dimension(Dimension::Distance([-2.0 * DVec3::X, 2.0 * DVec3::X]));
    let drawing = Drawing::default().hidden_edges(HiddenEdges::Dashed);
    let cut = view
        .clone()
        .drawing(drawing)
        .section(Section::new([0.0; 3], DVec3::Z))
        .standard(&scene, StandardView::Isometric);
    let fine = view.clone().quality(3).environment(Environment::studio().skybox(true)).ground(Ground::default());
    for (name, view) in [("figure", figure), ("cut", cut), ("fine", fine), ("supersampled", view.supersampling(2))] {
        let [all, seam] = compare(&scene, &view, 6);
        assert!(all < 0.002 && seam < 0.03, "{name}: {all} {seam}");
    }
}

#[test]
fn occlusion_and_glass_have_no_seams() {
    let (mut scene, view) = table();
    let [all, seam] = compare(&scene, &view.clone().ambient_occlusion(AmbientOcclusion::new()), 20);
    assert!(all < 0.005 && seam < 0.06, "occlusion: {all} {seam}");
    let mut glass = Material::new(Color::WHITE).roughness(0.15);
    (glass.transmission, glass.thickness) = (1.0, 1.0);
    add(&mut scene, Mesh::sphere(), glass, |node| node.at([0.0, 1.0, 1.5]).scaled([2.5; 3]));
    let [all, seam] = compare(&scene, &view, 20);
    assert!(all < 0.01 && seam < 0.1, "glass: {all} {seam}");
}

#[test]
fn a_picture_can_be_wider_than_any_texture() {
    let (mut headless, mut scene) = (headless(), Scene::new());
    let width = headless.device().limits().max_texture_dimension_2d + 1000;
    add(&mut scene, Mesh::quad(), Material::unlit(Color::RED), |node| node.scaled([width as f32 - 200.0, 4.0, 1.0]));
    let mut view = flat_view(8.0);
    view.size = [width, 8];
    let image = headless.render(&scene, &view).unwrap();
    let is_red = |x: u32, y: u32| image.pixel([x, y]) == Some([255, 0, 0, 255]);
    assert!(
        (0..width).all(|x| (0..8).all(|y| is_red(x, y) == ((100..width - 100).contains(&x) && (2..6).contains(&y))))
    );
}

#[test]
fn quality_and_supersampling_approach_the_covered_area() {
    let (mut headless, mut scene) = (headless(), Scene::new());
    let turn = Quat::from_rotation_z(0.1f32.atan());
    add(&mut scene, Mesh::quad(), Material::unlit(Color::WHITE), |it| {
        it.rotated(turn).at(turn.as_dquat() * (-50.0 * DVec3::Y)).scaled([100.0; 3])
    });
    let mut worst = |view: View| {
        let image = headless.render_linear(&scene, &view).unwrap();
        // The edge is y = x / 10, and ten columns cross the row above the middle.
        (0..10).map(|x| (image.pixel([32 + x, 31]).unwrap()[0] - (x as f32 + 0.5) / 10.0).abs()).fold(0.0, f32::max)
    };
    let view = flat_view(64.0);
    let errors = [view.clone(), view.clone().quality(64), view.msaa(Msaa::X4).supersampling(4)].map(&mut worst);
    assert!(errors[0] > 0.4 && errors[1] < 0.04 && errors[2] < 0.04, "{errors:?}");
}

#[test]
fn a_shadow_softens_with_its_length_and_the_ground_shows_nothing_else() {
    let (mut headless, mut scene) = (headless(), Scene::new());
    // Seen from above, the shadow of its right edge lies along x = 0, far from itself.
    add(&mut scene, Mesh::cube(), Material::default(), |node| node.at([-7.0, 4.0, 0.0]).scaled([6.0, 0.01, 12.0]));
    let sun = Light::directional(3.0).shadow(Shadow::new().spread(0.1));
    scene.add(Node::light(sun).looking_at([1.0, -1.0, 0.0])).unwrap();
    let camera =
        Camera::look_at([0.0, 9.0, 0.0], [0.0; 3], DVec3::NEG_Z).with_projection(Projection::orthographic(4.0));
    let view = View::new(camera, [64, 64]).ground(Ground::default().height(0.0).opacity(0.8));
    let mut row = |view: View| {
        let image = headless.render_linear(&scene, &view).unwrap();
        assert_eq!((covered(&image), headless.pick(&scene, &view, PickQuery::pixel([8, 32])).unwrap()), (0, None));
        Vec::from_iter((0..64).map(|x| image.pixel([x, 32]).unwrap()[3] / 0.8))
    };
    let (hard, soft) = (row(view.clone()), row(view.quality(64)));
    assert!(hard[29] > 0.99 && hard[34] < 0.01, "{hard:?}");
    // The penumbra reaches 4 × 0.1 / cos² 45° to either side, and a round light gives the area of a circle's segment.
    for (x, found) in soft.iter().enumerate() {
        let t = ((x as f32 - 31.5) / 16.0 / 0.8).clamp(-1.0, 1.0);
        let wanted = (t.acos() - t * (1.0 - t * t).sqrt()) / std::f32::consts::PI;
        assert!((found - wanted).abs() < 0.09, "{x}: {soft:?}");
    }
}

#[test]
fn a_ground_with_no_light_has_a_shadow_from_above() {
    let mut scene = Scene::new();
    add(&mut scene, Mesh::sphere(), Material::default(), |node| node);
    let view = view_from([0.0, 0.6, 3.0]).background(Color::WHITE);
    let [plain, grounded] =
        [view.clone(), view.clone().ground(Ground::default())].map(|it| headless().render_linear(&scene, &it).unwrap());
    assert_eq!(centre(&plain), centre(&grounded));
    assert!(pixel_at(&grounded, &view, [0.35, -0.5, 0.1])[0] < 0.8);
    assert_color(pixel_at(&grounded, &view, [1.1, -0.5, 0.0]), [1.0; 3]);
}

#[test]
fn a_standard_view_frames_what_is_shown_and_magnifies_with_its_lines() {
    let (mut headless, mut scene) = (headless(), Scene::new());
    scene.set_up(UpAxis::Z);
    let part = add(&mut scene, Mesh::cube(), Material::default(), |node| node.scaled([4.0, 2.0, 1.0]));
    add(&mut scene, Mesh::cube(), Material::default(), |node| node.at([50.0, 0.0, 0.0]));
    let view = View::framing(&scene, [108, 108]).isolate([part]);
    for (side, wanted) in [(StandardView::Front, 2500), (StandardView::Top, 5000), (StandardView::Left, 5000)] {
        let image = headless.render_linear(&scene, &view.clone().standard(&scene, side)).unwrap();
        assert_eq!(image.pixels().iter().map(|pixel| pixel[3]).sum::<f32>().round() as u32, wanted, "{side:?}");
    }
    let drawn = view
        .background(Color::WHITE)
        .drawing(Drawing::new(DrawingStyle::HiddenLine))
        .standard(&scene, StandardView::Top);
    let image = headless.render(&scene, &drawn.magnified(3.0)).unwrap();
    let ink: f32 = (0..324).map(|x| 1.0 - f32::from(image.pixel([x, 162]).unwrap()[0]) / 255.0).sum();
    assert!(image.size() == [324, 324] && (ink - 6.0).abs() < 0.1, "{ink}");
}
