//! Halos, glows and outlines, and what shows where it is hidden.

use std::f64::consts::TAU;

use super::*;

fn falloff(distance: f64, width: f64) -> f32 {
    (1.0 - distance / width).max(0.0).powi(2) as f32
}

// case: halo-occluded
#[test]
fn a_pillar_hides_a_sphere_and_its_glow_which_tints_the_wall_beyond() {
    let mut scene = Scene::new();
    add_shape(&mut scene, Sdf::sphere(1.0), Color::RED, |node| node.glow(Color::GREEN.with_alpha(0.8), 0.6));
    add(&mut scene, Mesh::quad(), Material::unlit(Color::WHITE), |node| node.at([-5.0, 0.0, 1.5]).scaled([10.0; 3]));
    // Both are nearer than the far side of the glow's box, and the pane is drawn after the glow.
    add(&mut scene, Mesh::quad(), Material::unlit(Color::BLUE), |node| node.at([0.0, 0.0, -0.5]).scaled([10.0; 3]));
    let pane = Material::unlit(Color::RED.with_alpha(0.25)).alpha_mode(AlphaMode::Add);
    add(&mut scene, Mesh::quad(), pane, |node| node.at([0.0, 0.0, -0.3]).scaled([10.0; 3]).order(1));
    let view = view_from([0.0, 0.0, 5.0]);
    let image = draw(&scene, &view);
    for pixel in pixels(&view) {
        match passing(&view, pixel, DVec3::ZERO).1 - 1.0 {
            _ if pixel[0] < 32 => assert_color(image.pixel(pixel).unwrap(), [1.0; 3]),
            ..0.0 => assert_color(image.pixel(pixel).unwrap(), [1.0, 0.0, 0.0]),
            outside => assert_color(image.pixel(pixel).unwrap(), [0.25, 0.8 * falloff(outside, 0.6), 1.0]),
        }
    }
}

#[test]
fn a_halo_blends_over_in_its_place_among_panes_and_an_outline_covers_it() {
    let mut scene = Scene::new();
    let wide = |z: f64| move |node: Node| node.at([0.0, 0.0, z]).scaled([9.0; 3]);
    add(&mut scene, Mesh::quad(), Material::unlit(Color::BLACK.with_alpha(0.5)), wide(2.0));
    add_shape(&mut scene, Sdf::sphere(1.0), Color::BLACK, |node| node.halo(Color::RED, 0.9).outline(Color::GREEN, 0.2));
    add(&mut scene, Mesh::quad(), Material::unlit(Color::BLUE.with_alpha(0.5)), wide(-2.0));
    let view = flat_view(4.0);
    let image = draw(&scene, &view);
    assert_eq!(differing(&image, &draw(&scene, &view.clone().transparency(Transparency::Exact)), 0.005), 0);
    for pixel in pixels(&view) {
        let outside = passing(&view, pixel, DVec3::ZERO).1 - 1.0;
        let halo = falloff(outside, 0.9);
        match outside {
            0.001..0.199 => assert_color(image.pixel(pixel).unwrap(), [0.0, 0.5, 0.0]),
            0.201.. => assert_color(image.pixel(pixel).unwrap(), [0.5 * halo, 0.0, 0.25 * (1.0 - halo)]),
            _ => {}
        }
    }
}

// case: outline-grain
#[test]
fn the_bands_of_two_overlapping_blends_are_smooth() {
    let blend =
        Sdf::sphere(0.5).translated([-0.5, 0.0, 0.0]).smooth_union(Sdf::sphere(0.4).translated([0.5, 0.2, 0.0]), 0.6);
    let places = [DVec3::new(0.3, 0.4, -1.0), DVec3::new(-0.2, -0.2, 1.0)];
    let mut scene = Scene::new();
    for (place, color) in places.into_iter().zip([Color::RED, Color::GREEN]) {
        add_shape(&mut scene, blend.clone(), Color::BLUE, |node| node.at(place).outline(color, 0.2).glow(color, 0.5));
    }
    let view = flat_view(4.0);
    let image = draw(&scene, &view);
    for pixel in pixels(&view) {
        // Both lie in planes that face the camera, so the closest approach is in those planes.
        let distances =
            places.map(|place| f64::from(blend.distance((ray(&view, pixel).0 - place).with_z(0.0).as_vec3())));
        let mut expected = [0.0; 3];
        for (channel, distance) in distances.into_iter().enumerate() {
            match distance {
                ..0.0 => expected = [0.0, 0.0, 1.0],
                ..0.2 => expected = std::array::from_fn(|i| f32::from(i == channel)),
                _ => expected[channel] += falloff(distance, 0.5),
            }
        }
        if distances.iter().all(|distance| distance.abs() > 0.002 && (distance - 0.2).abs() > 0.002) {
            assert_color(image.pixel(pixel).unwrap(), expected);
        }
    }
}

// case: sdf-scale
#[test]
fn bands_are_even_under_any_scale() {
    for (scale, unit) in [([4.0, 0.25, 1.0], 1.0), ([0.25, -3.0, 4.0], 1.0), ([0.001; 3], 4e-4), ([1000.0; 3], 400.0)] {
        let mut scene = Scene::new();
        let width = 0.5 * unit;
        let banded =
            |node: Node| node.scaled(scale).glow(Color::RED, width as f32).outline(Color::GREEN, 0.3 * width as f32);
        add_shape(&mut scene, Sdf::sphere(0.5), Color::BLUE, banded);
        let mut view = flat_view(5.5 * unit as f32);
        view.camera.position *= unit;
        let (image, radii) = (draw(&scene, &view), DVec2::new(scale[0].into(), scale[1].into()) / 2.0);
        let rim: Vec<DVec2> = (0..2000).map(|i| DVec2::from_angle(TAU * f64::from(i) / 2000.0) * radii).collect();
        for pixel in pixels(&view) {
            let (point, found) = (ray(&view, pixel).0.truncate(), image.pixel(pixel).unwrap());
            let distance = rim.iter().map(|on| on.distance(point)).fold(f64::MAX, f64::min);
            match distance / width {
                _ if (point / radii).length() < 1.0 => assert_color(found, [0.0, 0.0, 1.0]),
                0.01..0.29 => assert_color(found, [0.0, 1.0, 0.0]),
                0.31.. => assert_color(found, [falloff(distance, width), 0.0, 0.0]),
                _ => {}
            }
        }
    }
}

#[test]
fn a_width_in_pixels_is_the_same_at_any_distance_and_follows_the_scale_factor() {
    for (place, scale_factor) in [([0.0, 0.0, 0.0], 1.0), ([0.0, 0.0, -15.0], 2.0), ([7.0, 0.0, -5.0], 1.0)] {
        let mut scene = Scene::new();
        add_shape(&mut scene, Sdf::sphere(0.95), Color::RED, |node| {
            node.at(place).outline(Color::GREEN, Size::Pixels(5.0))
        });
        let mut view = view_from([0.0, 0.0, 5.0]);
        (view.size, view.scale_factor, view.camera.projection) =
            ([128, 64], scale_factor, Projection::perspective(1.2));
        let image = draw(&scene, &view);
        let band = (0..128).filter(|&x| image.pixel([x, 32]).unwrap()[1] > 0.5).count();
        assert!(band.abs_diff(10 * scale_factor as usize) <= 1, "{band} pixels at {place:?}");
    }
}

#[test]
fn the_glow_of_a_shape_off_screen_is_not_culled() {
    for width in [Size::World(1.0), Size::Pixels(16.0)] {
        let mut scene = Scene::new();
        add_shape(&mut scene, Sdf::sphere(5.0), Color::RED, |node| {
            node.at([2.75, 0.0, 0.0]).scaled([0.1; 3]).glow(Color::GREEN, width)
        });
        let view = flat_view(4.0);
        let outside = passing(&view, [63, 32], DVec3::X * 2.75).1 - 0.5;
        assert_color(draw(&scene, &view).pixel([63, 32]).unwrap(), [0.0, falloff(outside, 1.0)]);
    }
}

#[test]
fn a_clip_cuts_a_shape_and_its_outline() {
    let mut scene = Scene::new();
    let clipped = |node: Node| node.outline(Color::GREEN, 0.5).clip(Path::rect([9.0, 1.0]));
    add_shape(&mut scene, Sdf::sphere(1.0), Color::RED, clipped);
    on_both_paths(|renderer| {
        let image = renderer.render_linear(&scene, &flat_view(4.0)).unwrap();
        let expected = [([32, 32], [1.0, 0.0]), ([52, 32], [0.0, 1.0]), ([32, 20], [0.0; 2]), ([32, 12], [0.0; 2])];
        expected.into_iter().for_each(|(pixel, color)| assert_color(image.pixel(pixel).unwrap(), color));
        assert!(renderer.pick(&scene, &flat_view(4.0), [32, 20]).unwrap().is_none());
    });
}

#[test]
fn what_is_hidden_can_show_dimmed_or_on_top() {
    for (when_hidden, through) in [(WhenHidden::Hide, 0.0), (WhenHidden::Dim(0.25), 0.25), (WhenHidden::Show, 1.0)] {
        let mut scene = Scene::new();
        let ball = add_shape(&mut scene, Sdf::sphere(1.0), Color::RED, |node| {
            node.outline(Color::GREEN, 0.5).when_hidden(when_hidden)
        });
        let wall = |node: Node| node.at([-2.0, 0.0, 2.0]).scaled([4.0; 3]);
        let wall = add(&mut scene, Mesh::quad(), Material::unlit(Color::BLUE), wall);
        let view = flat_view(4.0);
        let row = |scene: &Scene| [12, 24, 40, 52].map(|x| draw(scene, &view).pixel([x, 32]).unwrap());
        let expected = [[0.0, through, 1.0 - through], [through, 0.0, 1.0 - through], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
        row(&scene).into_iter().zip(expected).for_each(|(found, expected)| assert_color(found, expected));
        let picked = renderer(RasterPath::Hardware).pick(&scene, &view, [24, 32]).unwrap().unwrap().node;
        assert_eq!(picked, if when_hidden == WhenHidden::Show { ball } else { wall });

        // An effect can ask for it alone.
        let outline = Effect::new(Color::GREEN, 0.5).when_hidden(when_hidden);
        scene
            .update_effects(ball, |effects| (effects.when_hidden, effects.outline) = (WhenHidden::Hide, Some(outline)))
            .unwrap();
        let found = row(&scene);
        assert_color(found[0], expected[0]);
        assert_color(found[1], [0.0, 0.0, 1.0]);
    }
}

#[test]
fn overlays_outlast_later_render_layers_in_the_picture_and_in_picks() {
    let (mut renderer, mut view) = (headless(), flat_view(4.0));
    view.depth_clearing_layers = vec![2];
    for (when_hidden, red, picked) in [(WhenHidden::Dim(0.5), 0.5, false), (WhenHidden::Show, 1.0, true)] {
        let mut scene = Scene::new();
        let material = scene.add_material(Material::unlit(Color::RED)).unwrap();
        let ball = scene.add(Node::sdf(Sdf::sphere(0.4), material).when_hidden(when_hidden)).unwrap();
        add(&mut scene, Mesh::quad(), Material::unlit(Color::BLACK), |node| node.at([0.0, 0.0, 1.0]).render_layer(1));
        add(&mut scene, Mesh::quad(), Material::unlit(Color::BLUE), |node| node.at([1.5, 0.0, 0.0]).render_layer(2));
        assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), [red, 0.0, 0.0]);
        assert_eq!(renderer.pick(&scene, &view, [32, 32]).unwrap().unwrap().node == ball, picked);
    }
}
