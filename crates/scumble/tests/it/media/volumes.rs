//! Volumes.

use scumble::glam::DVec3;

use super::*;

fn alone(volume: Volume) -> (Scene, NodeId) {
    let mut scene = Scene::new();
    let node = scene.add(Node::volume(volume)).unwrap();
    (scene, node)
}

fn plain(color: Color) -> ColorMap {
    ColorMap::new(Palette::new([color]))
}

/// The surface of a ball of radius 0.7.
fn ball() -> Volume {
    Volume::new(sampled(48, |at| 100.0 * (1.0 - at.length())))
        .mode(VolumeMode::Surface)
        .level(30.0)
        .color_map(plain(Color::RED))
}

/// The point of a `flat_view(2.0)` that a pixel's centre shows.
fn place_of([x, y]: [u32; 2]) -> [f64; 2] {
    [(f64::from(x) + 0.5) / 32.0 - 1.0, 1.0 - (f64::from(y) + 0.5) / 32.0]
}

#[test]
fn even_mist_dims_by_its_thickness_up_to_whatever_lies_in_it() {
    let volume = Volume::new(sampled(4, |_| 1.0)).mode(VolumeMode::Composite).color_map(plain(Color::GREEN));
    let ((mut scene, node), mut headless) = (alone(volume.opacity([[0.0, 0.02]])), headless());
    let clear = |length: f32| 0.98f32.powf(100.0 * length / 12f32.sqrt());
    let mut seen = |scene: &Scene| centre(&headless.render_linear(scene, &flat_view(4.0)).unwrap());
    assert_color(seen(&scene), [0.0, 1.0 - clear(2.0), 0.0]);
    add_pane(&mut scene, Color::RED, -0.5);
    assert_color(seen(&scene), [clear(1.5), 1.0 - clear(1.5), 0.0]);
    add_pane(&mut scene, Color::BLUE.with_alpha(0.5), 0.6);
    let green = 1.0 - clear(0.4) + 0.5 * (clear(0.4) - clear(1.5));
    assert_color(seen(&scene), [0.5 * clear(1.5), green, 0.5 * clear(0.4)]);

    let hit = headless.pick(&scene, &flat_view(4.0), [20, 20]).unwrap().unwrap();
    assert_eq!((hit.node, hit.value(&scene)), (node, Some(1.0)));
    assert!((clear(hit.depth - 4.0) - 0.5).abs() < 1e-3);
}

#[test]
fn composites_match_the_compositor_from_outside_and_from_within() {
    let (mut random, mut paths) = (Random::new(1), [headless(), headless_with(Settings::default().core_only(true))]);
    let view = small_view([1.0, 1.5, 3.0]);
    let mut things = panes(&mut random, 4, &view);
    things.push(Thing::new(Shape::Volume(mist(&mut random, "plasma")), random.transform(0.1, 2.2)));
    things[4].tint = Color::rgba(0.8, 1.0, 0.6, 0.9);
    assert_composited(&mut paths, &things, &view);
    let mut inside = small_view([0.2, 0.1, 0.3]);
    inside.camera.projection.near = Some(0.01);
    assert_composited(&mut paths, &things[4..], &inside);
}

#[test]
fn a_surface_has_the_depth_the_normal_and_the_value_of_the_field() {
    let (scene, node) = alone(ball());
    for mut headless in every_path() {
        let (image, labels) = (
            headless.render_linear(&scene, &flat_view(2.0)).unwrap(),
            headless.labels(&scene, &flat_view(2.0)).unwrap(),
        );
        assert!(covered(&image).abs_diff((std::f64::consts::PI * (0.7f64 * 32.0).powi(2)) as usize) < 16);
        for pixel in [[32, 32], [20, 26], [45, 44]] {
            let ([x, y], hit) = (place_of(pixel), labels.hit(pixel).unwrap());
            let point = DVec3::new(x, y, (0.49 - x * x - y * y).sqrt());
            assert!(hit.node == node && hit.position.distance(point) < 3e-3, "{hit:?}");
            assert!(hit.normal.as_dvec3().distance(point / 0.7) < 0.02);
            assert!((hit.value(&scene).unwrap() - 30.0).abs() < 3.7);
            assert!((f64::from(image.pixel(pixel).unwrap()[0]) - (0.2 + 0.8 * point.z / 0.7)).abs() < 0.015);
        }
    }
}

#[test]
fn a_surface_crosses_panes_blends_under_a_tint_and_is_capped_by_a_section() {
    let ((mut scene, node), mut headless) = (alone(ball().lit(false)), headless());
    let pane =
        add(&mut scene, Mesh::quad(), Material::unlit(Color::BLUE), |it| it.at([0.0, 0.0, 0.5]).scaled([4.0; 3]));
    // The pane cuts the ball in a circle of radius 0.49, and MSAA smooths that.
    let image = headless.render_linear(&scene, &flat_view(2.0).msaa(Msaa::X4)).unwrap();
    let red: f32 = image.pixels().iter().map(|pixel| pixel[0]).sum();
    assert!((red - std::f32::consts::PI * 0.24 * 1024.0).abs() < 8.0, "{red}");
    assert!(image.pixels().iter().filter(|pixel| (0.2..0.8).contains(&pixel[0])).count() > 40);

    scene.set_transform(pane, Transform::IDENTITY).unwrap();
    scene.set_tint(pane, Color::WHITE.with_alpha(0.5)).unwrap();
    scene.set_tint(node, Color::WHITE.with_alpha(0.5)).unwrap();
    assert_color(centre(&headless.render_linear(&scene, &flat_view(2.0)).unwrap()), [0.625, 0.0, 0.25]);

    let (scene, _) = alone(ball());
    for (capped, depth) in [(true, 4.8), (false, 5.7)] {
        let view = flat_view(2.0).section(Section::new([0.0, 0.0, 0.2], DVec3::Z).capped(capped));
        assert!((headless.pick(&scene, &view, [32, 32]).unwrap().unwrap().depth - depth).abs() < 3e-3);
    }
}

#[test]
fn maximum_intensity_is_the_greatest_value_before_what_is_opaque() {
    let voxels = sampled(32, |at| if (at.z - 0.5).abs() < 0.1 { 0.6 } else { f32::from((at.z + 0.5).abs() < 0.1) });
    let volume =
        Volume::new(voxels).mode(VolumeMode::Maximum).color_map(ColorMap::from_name("gray").unwrap().range([0.0, 1.0]));
    let ((mut scene, _), mut headless) = (alone(volume), headless());
    add_pane(&mut scene, Color::RED, 0.0);
    let (image, labels) =
        (headless.render(&scene, &flat_view(2.0)).unwrap(), headless.labels(&scene, &flat_view(2.0)).unwrap());
    assert_eq!([[32, 32], [4, 4]].map(|it| image.pixel(it).unwrap()), [[153, 153, 153, 255], [255; 4]]);
    for (pixel, z, value) in [([4, 4], -0.5, 1.0), ([32, 32], 0.5, 0.6)] {
        let hit = labels.hit(pixel).unwrap();
        assert!((hit.position.z - z).abs() < 0.1 && (hit.value(&scene).unwrap() - value).abs() < 1e-6, "{hit:?}");
    }
}

#[test]
fn a_slice_shows_the_colours_of_the_legend_and_a_new_window_uploads_no_voxels() {
    let map = ColorMap::from_name("viridis").unwrap().range([500.0, 1500.0]);
    let volume = Volume::new(sampled(32, |at| 1000.0 + 400.0 * at.x + 100.0 * at.z))
        .mode(VolumeMode::Slice)
        .slice_position(0.75);
    let ((mut scene, node), mut headless) = (alone(volume), headless());
    for (round, map) in [map.clone(), map.range([900.0, 1200.0])].into_iter().enumerate() {
        scene.set_color_map(node, map.clone()).unwrap();
        let image = headless.render(&scene, &flat_view(2.0).tone_mapping(ToneMapping::default())).unwrap();
        for pixel in [[5, 30], [30, 9], [41, 50]] {
            let wanted = map.color_of(1050.0 + 400.0 * place_of(pixel)[0]).to_srgba8();
            assert!((0..4).all(|i| image.pixel(pixel).unwrap()[i].abs_diff(wanted[i]) <= 2));
        }
        assert!(round == 0 || headless.stats().uploaded_bytes < 4096);
    }
    assert!((headless.pick(&scene, &flat_view(2.0), [9, 9]).unwrap().unwrap().position.z - 0.5).abs() < 1e-4);
}

#[test]
fn a_label_map_shows_no_label_between_two_neighbours() {
    let voxels = sampled(16, |at| {
        if at.length() > 0.9 {
            0.0
        } else if at.x + 0.3 * at.y < 0.0 {
            1.0
        } else {
            3.0
        }
    });
    let categories =
        [(1, Color::RED), (2, Color::GREEN), (3, Color::BLUE)].map(|(value, color)| Category::new(value).color(color));
    assert_eq!(Volume::new(voxels.clone()).color_map_in_effect().scale, ColorScale::Categories);
    let (mut headless, view) = (headless(), view_from([0.7, 1.0, 3.0]));
    for mode in [VolumeMode::Surface, VolumeMode::Slice, VolumeMode::Composite, VolumeMode::Maximum] {
        let (scene, _) =
            alone(Volume::new(voxels.clone()).color_map(ColorMap::of_categories(categories.clone())).mode(mode));
        let (image, labels) = (headless.render_linear(&scene, &view).unwrap(), headless.labels(&scene, &view).unwrap());
        let with = |channel: usize| image.pixels().iter().filter(|pixel| pixel[channel] > 0.0).count();
        assert!(with(0) > 100 && with(1) == 0 && with(2) > 100, "{mode:?}");
        let values = (0..64 * 64).filter_map(|i| labels.hit([i % 64, i / 64])).map(|hit| hit.value(&scene).unwrap());
        assert_eq!(std::collections::BTreeSet::from_iter(values.map(|it| it as i32)), [1, 3].into(), "{mode:?}");
    }
}

#[test]
fn one_bright_voxel_is_not_skipped_wherever_it_lies_in_its_brick() {
    let mut headless = headless();
    for place in [7, 8, 15, 16, 23] {
        let mut values = vec![0u8; 32 * 32 * 32];
        values[(place * 32 + place) * 32 + place] = 255;
        let voxels = Voxels::new([32; 3], values).unwrap().spacing([0.25; 3]).origin([-0.25 * place as f64; 3]);
        for mode in [VolumeMode::Surface, VolumeMode::Maximum, VolumeMode::Composite] {
            let (scene, _) = alone(Volume::new(voxels.clone()).mode(mode).color_map(plain(Color::WHITE)));
            let mut view = view_from([9.0, 7.0, 12.0]);
            view.camera.projection = Projection::orthographic(1.0);
            assert!(centre(&headless.render_linear(&scene, &view).unwrap())[0] > 0.05, "{mode:?} at {place}");
        }
    }
}

#[test]
fn an_opaque_surface_casts_a_shadow() {
    let (mut scene, _) = alone(ball());
    add(&mut scene, Mesh::quad(), Material::default(), |it| it.at([0.0, 0.0, -2.0]).scaled([12.0; 3]));
    let sun = Node::light(Light::directional(3.0).shadow(Shadow::new().resolution(256)));
    scene.add(sun.rotated(Quat::from_rotation_y(std::f32::consts::FRAC_PI_4))).unwrap();
    let view = flat_view(8.0);
    let image = headless().render_linear(&scene, &view).unwrap();
    assert!(pixel_at(&image, &view, [-2.0, 0.0, -2.0])[1] < 0.2 * pixel_at(&image, &view, [2.0, 0.0, -2.0])[1]);
}
