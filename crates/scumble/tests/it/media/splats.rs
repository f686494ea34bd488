//! Gaussian splats.

use scumble::glam::{DVec2, DVec3};

use super::*;

fn ball(position: [f32; 3], size: f32, color: [f32; 3], opacity: f32) -> Splat {
    let (position, scale, rotation) = (position.into(), Vec3::splat(size), [0.0, 0.0, 0.0, 1.0]);
    Splat { position, scale, rotation, color: color.into(), opacity }
}

fn placed(splats: Splats) -> Thing {
    Thing::new(Shape::Splats(splats), Transform::IDENTITY)
}

#[test]
fn a_run_blends_as_srgb_values_until_a_pane_comes_between() {
    let splats = Splats::new([
        ball([0.0, 0.0, -1.0], 50.0, [0.0, 1.0, 0.0], 0.5),
        ball([0.0, 0.0, 1.0], 50.0, [1.0, 0.0, 0.0], 0.5),
    ]);
    let ((mut scene, _), mut headless) = (scene_with(&[placed(splats)]), headless());
    assert_eq!(headless.render(&scene, &flat_view(2.0)).unwrap().pixel([32, 32]).unwrap()[1..], [64, 0, 255]);

    // Red by half, blue by a quarter, and then a quarter of half of green in sRGB, which is 0.214.
    add_pane(&mut scene, Color::BLUE.with_alpha(0.5), 0.0);
    assert_color(centre(&headless.render_linear(&scene, &flat_view(2.0)).unwrap()), [0.5, 0.0535, 0.25]);
}

#[test]
fn clouds_of_every_degree_are_sorted_together_under_their_transforms_and_tints() {
    let mut random = Random::new(1);
    let mut things =
        Vec::from_iter((0..4).map(|degree| {
            Thing::new(Shape::Splats(cloud(&mut random, 150, 0.15, degree)), random.transform(0.5, 1.6))
        }));
    things[1].tint = Color::rgba(1.0, 0.5, 0.2, 0.7);
    things[2].transform.scale.x *= -1.0;
    things.push(Thing { transform: random.transform(0.5, 1.0), ..things[3].clone() });
    things.push(placed(cloud(&mut random, 60, 0.1, 1).antialiased(true)));
    things.push(placed(cloud(&mut random, 40, 0.2, 0).blend_space(BlendSpace::Linear)));
    let mut paths = [headless(), headless_with(Settings::default().core_only(true))];
    assert_composited(&mut paths, &things, &small_view([2.0, 1.0, 3.0]));
    assert_composited(&mut paths, &things, &small_view([2.0, -1.0, -2.0]).msaa(Msaa::X4));
}

#[test]
fn a_ghost_is_as_clear_as_its_tint_says_however_many_splats_it_has() {
    let wall = |color, z: f32| {
        let stack = (0..40).map(|i| ball([0.0, 0.0, z - 0.01 * i as f32], 50.0, color, 0.9));
        placed(Splats::new(Vec::from_iter(stack)).blend_space(BlendSpace::Linear))
    };
    let walls = [wall([1.0, 0.0, 0.0], 2.0), wall([0.0, 1.0, 0.0], 1.0), wall([0.0, 0.0, 1.0], 0.0)];
    let (mut scene, nodes) = scene_with(&walls);
    // With listed fragments, the walk takes all the bindings that the core features have.
    add_pane(&mut scene, Color::WHITE.with_alpha(0.5), -2.0);
    let mut headless = headless_with(Settings::default().core_only(true));
    let view = flat_view(2.0).ghost(Ghost::all_but([nodes[2]]).tint(Color::WHITE.with_alpha(0.2)));
    assert_color(centre(&headless.render_linear(&scene, &view).unwrap()), [0.2, 0.16, 0.64]);
    assert_eq!(headless.pick(&scene, &view, [32, 32]).unwrap().unwrap().node, nodes[2]);
}

#[test]
fn the_camera_can_stand_among_them() {
    let mut view = small_view([0.3, 0.1, 0.4]);
    view.camera.projection.near = Some(1e-3);
    assert_composited(&mut [headless()], &[placed(cloud(&mut Random::new(2), 400, 0.08, 2))], &view);
}

#[test]
fn small_bindings_split_a_cloud_into_pages_and_spill_its_bins() {
    let mut random = Random::new(3);
    let own = cloud(&mut random, 9000, 0.5, 3);
    let faint = Vec::from_iter(own.splats().iter().map(|it| Splat { opacity: 0.02 * it.opacity, ..*it }));
    let things = [placed(Splats::new(faint).with_harmonics(own.harmonics()))];
    let mut view = small_view([0.0, 0.5, 3.0]);
    view.size = [80, 48];
    assert_composited(&mut [with_bindings_of(1 << 19), headless()], &things, &view);
}

#[test]
fn what_is_not_finite_is_left_out_and_too_many_are_refused() {
    let good = ball([0.0; 3], 0.3, [1.0; 3], 0.8);
    let bad = [
        Splat { position: Vec3::NAN, ..good },
        Splat { scale: Vec3::INFINITY, ..good },
        Splat { opacity: f32::NAN, ..good },
    ];
    let [whole, clean] = [[&bad[..], &[good]].concat(), vec![good]].map(|it| scene_with(&[placed(Splats::new(it))]).0);
    let (mut headless, view) = (with_bindings_of(1 << 19), flat_view(2.0));
    assert_same(&headless.render_linear(&whole, &view).unwrap(), &headless.render_linear(&clean, &view).unwrap());
    assert_eq!(whole.bounds(), clean.bounds());

    let (many, _) = scene_with(&[placed(Splats::new(vec![good; 40_000]))]);
    assert!(headless.render(&many, &view).unwrap_err().to_string().contains("splats"));
    let uneven = Splats::new([good]).with_harmonics([Vec3::ZERO; 4]);
    assert!(Scene::new().add(Node::splats(uneven)).unwrap_err().to_string().contains("4 coefficients"));
}

#[test]
fn a_pixel_is_labelled_with_the_splat_at_which_its_opacity_passes_a_half() {
    let (mut random, view) = (Random::new(4), small_view([1.0, 1.0, 3.0]));
    let mut things = vec![Thing::pane(Color::RED, random.transform(0.1, 2.0))];
    things
        .extend([0, 1].map(|_| Thing::new(Shape::Splats(cloud(&mut random, 150, 0.2, 0)), random.transform(0.4, 1.5))));
    let ((scene, nodes), compositor) = (scene_with(&things), Compositor::new(&things, &view));
    for mut headless in [headless(), headless_with(Settings::default().core_only(true))] {
        let (labels, mut counts) = (headless.labels(&scene, &view).unwrap(), [0; 2]);
        for pixel in (0..56 * 41).map(|index| [index % 56, index / 56]) {
            let mut clear = 1.0;
            let layers = compositor.layers(DVec2::from(pixel.map(f64::from)) + 0.5, DVec2::ZERO);
            let wanted = layers.into_iter().find(|layer| {
                clear *= 1.0 - layer.color.w;
                clear <= 0.5
            });
            let is_same = match (labels.hit(pixel), wanted) {
                (Some(hit), Some(layer)) => {
                    (hit.node, hit.primitive.unwrap_or(0) as usize) == (nodes[layer.source.0], layer.source.1)
                        && (f64::from(hit.depth) - layer.depth).abs() < 1e-3
                }
                (hit, layer) => hit.is_none() && layer.is_none(),
            };
            counts = [counts[0] + usize::from(wanted.is_some()), counts[1] + usize::from(!is_same)];
        }
        assert!(counts[0] > 400 && counts[1] < 10, "{counts:?}");
        for pixel in [[28, 20], [17, 33], [40, 15]] {
            assert_eq!(headless.pick(&scene, &view, pixel).unwrap(), labels.hit(pixel));
        }
    }
}

#[test]
fn deep_picks_selections_instances_and_hiding_know_each_cloud() {
    let (mut scene, mut headless, view) = (Scene::new(), headless(), flat_view(4.0));
    let splats = Splats::new([ball([9.0; 3], 0.1, [1.0; 3], 1.0), ball([0.0; 3], 0.4, [1.0; 3], 0.9)]);
    let instances = [1.0, -1.0].map(|z| Instance::new(Transform::from_translation(DVec3::Z * z)));
    let pair = scene.add(Node::splats(splats.clone()).instances(instances)).unwrap();
    let single = scene.add(Node::splats(splats).class_label(7)).unwrap();
    let hits = headless.pick_all(&scene, &view, [32, 32]).unwrap();
    let found = Vec::from_iter(hits.iter().map(|hit| (hit.node, hit.instance, hit.primitive, hit.depth)));
    assert_eq!(found, [(pair, Some(0), Some(1), 4.0), (single, None, Some(1), 5.0), (pair, Some(1), Some(1), 6.0)]);

    let area = SelectQuery::rectangle([30.0, 30.0], [34.0, 34.0]);
    assert_eq!(headless.select(&scene, &view, &area).unwrap().len(), 1);
    assert_eq!(headless.select(&scene, &view, &area.hidden_too(true)).unwrap().len(), 3);
    assert_eq!(headless.pick(&scene, &view.clone().hide([pair]), [32, 32]).unwrap().unwrap().class_label, 7);
    assert_eq!(covered(&headless.render_linear(&scene, &view.clone().hide([pair, single])).unwrap()), 0);
    scene.update_properties(pair, |it| it.pickable = false).unwrap();
    assert_eq!(headless.pick(&scene, &view, [32, 32]).unwrap().unwrap().node, single);
}

#[test]
fn moving_a_cloud_uploads_none_of_it_and_far_from_the_origin_it_looks_the_same() {
    let ((mut scene, nodes), mut headless) =
        (scene_with(&[placed(cloud(&mut Random::new(5), 3000, 0.05, 3))]), headless());
    let mut view = small_view([0.0, 1.0, 3.0]);
    let near = headless.render_linear(&scene, &view).unwrap();
    let far = DVec3::new(4e6, -3e6, 1e6);
    scene.set_transform(nodes[0], Transform::from_translation(far)).unwrap();
    view.camera.position += far;
    assert_eq!(differing(&headless.render_linear(&scene, &view).unwrap(), &near, 0.002), 0);
    assert!(headless.stats().uploaded_bytes < 4096);
}
