//! Where surfaces are, and how they are shaded.

use scumble::glam::{Quat, Vec3};

use super::*;

// case: sdf-cut
#[test]
fn a_mesh_plane_cuts_a_sphere_at_its_equator_at_the_edge_of_the_screen() {
    let center = DVec3::new(1.8, 0.3, 0.0);
    for sdf in [Sdf::sphere(1.0), as_tree(Sdf::sphere(1.0))] {
        let mut scene = Scene::new();
        add_shape(&mut scene, sdf, Color::RED, |node| node.at(center));
        let floor = |node: Node| node.at(center).rotated(Quat::from_rotation_x(-90f32.to_radians())).scaled([40.0; 3]);
        add(&mut scene, Mesh::quad(), Material::unlit(Color::GREEN), floor);
        on_both_paths(|renderer| {
            for projection in [Projection::default(), Projection::orthographic(4.0)] {
                let mut view = view_from([0.0, 3.0, 4.0]);
                view.camera.projection = projection;
                let (image, labels) = (renderer.render_linear(&scene, &view).unwrap(), renderer.labels(&scene, &view));
                let (labels, mut seen) = (labels.unwrap(), [0; 2]);
                for pixel in pixels(&view) {
                    let ((origin, step), (depth, miss)) = (ray(&view, pixel), passing(&view, pixel, center));
                    let depth = depth - (1.0 - miss * miss).sqrt() / step.length();
                    let point = origin + step * depth - center;
                    if miss < 0.99 && point.y.abs() > 0.002 {
                        let expected = if point.y > 0.0 { [1.0, 0.0, 0.0] } else { [0.0, 1.0, 0.0] };
                        assert_color(image.pixel(pixel).unwrap(), expected);
                        seen[usize::from(point.y > 0.0)] += 1;
                    }
                    if miss < 0.99 && point.y > 0.002 {
                        let hit = labels.hit(pixel).unwrap();
                        assert!((f64::from(hit.depth) - depth).abs() < 5e-4, "{} is not {depth}", hit.depth);
                        assert!(hit.normal.distance(point.as_vec3()) < 0.01, "{} is not {point}", hit.normal);
                    }
                }
                assert!(seen[0] > 20 && seen[1] > 200, "{seen:?}");
            }
        });
    }
}

// case: sdf-inside
#[test]
fn a_ring_shows_from_its_hole_and_its_inner_wall_from_within() {
    let mut scene = Scene::new();
    let ring = add_shape(&mut scene, Sdf::torus(2.0, 0.5), Color::RED, |node| node);
    add(&mut scene, Mesh::cube(), Material::unlit(Color::GREEN), |node| node.at([0.3, 0.0, -1.0]).scaled([0.1; 3]));
    on_both_paths(|renderer| {
        let mut view = view_from(DVec3::Z);
        view.camera.position = DVec3::ZERO;
        let image = renderer.render_linear(&scene, &view).unwrap();
        assert_color(centre(&image), [1.0, 0.0, 0.0]);
        assert_color(pixel_at(&image, &view, [0.3, 0.0, -1.0]), [0.0, 1.0, 0.0]);
        assert_color(image.pixel([32, 0]).unwrap(), [0.0; 3]);
        assert!((renderer.pick(&scene, &view, [32, 32]).unwrap().unwrap().depth - 1.5).abs() < 1e-3);

        view.camera.position = DVec3::new(0.0, 0.0, -2.0);
        assert_eq!(covered(&renderer.render_linear(&scene, &view).unwrap()), 64 * 64);
        let hit = renderer.pick(&scene, &view, [32, 32]).unwrap().unwrap();
        assert!(hit.node == ring && (hit.depth - 0.5).abs() < 1e-3 && hit.normal.z > 0.99, "{hit:?}");
    });
}

// case: sdf-scale
#[test]
fn a_scaled_sphere_has_the_silhouette_of_the_matching_mesh() {
    for (scale, unit) in [([4.0, 0.25, 1.0], 1.0), ([-4.0, 0.25, 1.0], 1.0), ([0.001; 3], 0.0003), ([1000.0; 3], 300.0)]
    {
        let mut view = view_from(DVec3::new(1.0, 2.0, 5.0) * unit);
        view.camera.projection = Projection::default().near(unit as f32 / 100.0);
        let mut meshes = Scene::new();
        add(&mut meshes, Mesh::sphere(), Material::unlit(Color::RED), |node| node.scaled(scale));
        let expected = draw(&meshes, &view);
        assert!(covered(&expected) > 200);
        for sdf in [Sdf::sphere(0.5), as_tree(Sdf::sphere(0.5))] {
            let mut scene = Scene::new();
            add_shape(&mut scene, sdf, Color::RED, |node| node.scaled(scale));
            on_both_paths(|renderer| {
                let is_red = |image: &LinearImage, pixel| image.pixel(pixel).map(|color| color[0] > 0.5);
                let found = renderer.render_linear(&scene, &view).unwrap();
                for [x, y] in pixels(&view) {
                    let around = [[x, y], [x + 1, y], [x, y + 1], [x.saturating_sub(1), y], [x, y.saturating_sub(1)]];
                    assert!(
                        around.iter().any(|&near| is_red(&expected, near) == is_red(&found, [x, y])),
                        "{scale:?} {x} {y}"
                    );
                }
            });
        }
    }
}

#[test]
fn shapes_far_from_the_origin_look_as_they_do_at_it() {
    let picture = |offset: DVec3| {
        let mut scene = Scene::new();
        let sdf = Sdf::cuboid([0.01; 3]).smooth_union(Sdf::sphere(0.004).translated([0.006, 0.0, 0.0]), 0.002);
        add_shape(&mut scene, sdf, Color::RED, |node| node.at(offset));
        let mut view = view_from([0.01, 0.01, 0.03]);
        view.camera.position += offset;
        draw(&scene, &view)
    };
    let near = picture(DVec3::ZERO);
    assert!(covered(&near) > 500 && differing(&near, &picture(DVec3::new(-2.3e6, 5.4e6, 2.5e6)), 0.0) <= 2);
}

#[test]
fn msaa_smooths_silhouettes_and_the_cuts_of_meshes() {
    // A pixel is 1/16 wide. The box ends halfway through column 48, and a steep wall enters it halfway through column 24.
    let mut scene = Scene::new();
    add_shape(&mut scene, Sdf::cuboid([2.0625, 2.0, 2.0]), Color::RED, |node| node);
    let wall = |node: Node| node.at([-7.5 / 16.0, 0.0, 1.0]).rotated(Quat::from_rotation_y(1.0));
    add(&mut scene, Mesh::quad(), Material::unlit(Color::GREEN), wall);
    on_both_paths(|renderer| {
        let image = renderer.render_linear(&scene, &flat_view(4.0).msaa(Msaa::X4)).unwrap();
        let expected = [(23, [0.0, 1.0]), (24, [0.5, 0.5]), (25, [1.0, 0.0]), (48, [0.5, 0.0]), (49, [0.0, 0.0])];
        expected.into_iter().for_each(|(x, color)| assert_color(image.pixel([x, 32]).unwrap(), color));
    });
}

#[test]
fn a_box_is_lit_and_textured_as_the_cube_mesh_is() {
    let view = view_from([1.0, 1.3, 2.0]);
    for textured in [false, true] {
        let picture = |renderer: &mut Headless, as_shape: bool| {
            let mut scene = Scene::new();
            let mut material = Material::new(Color::rgb(0.8, 0.5, 0.2)).metallic(0.3).roughness(0.5);
            if textured {
                let texels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]].concat();
                material =
                    material.texture(TextureSlot::Color, scene.add_texture(Texture::rgba8([2, 2], texels)).unwrap());
            }
            let (cube, material) = (scene.add_mesh(Mesh::cube()).unwrap(), scene.add_material(material).unwrap());
            let node = if as_shape { Node::sdf(Sdf::cuboid([1.0; 3]), material) } else { Node::mesh(cube, material) };
            scene.add(node.tint([1.0, 0.7, 1.0]).scaled([1.0, 0.8, -1.2])).unwrap();
            scene.add(Node::light(Light::point(20.0)).at([2.0, 3.0, 1.0])).unwrap();
            renderer.render_linear(&scene, &view).unwrap()
        };
        on_both_paths(|renderer| {
            let (mesh, shape) = (picture(renderer, false), picture(renderer, true));
            // The normal turns within a twentieth of a pixel of an edge.
            assert!(covered(&mesh) > 800 && differing(&mesh, &shape, 0.01) < 25, "{}", differing(&mesh, &shape, 0.01));
        });
    }
}

#[test]
fn colours_blend_across_a_smooth_join() {
    let ball = |x: f32, color| Sdf::sphere(0.8).translated([x, 0.0, 0.0]).color(color);
    let mut scene = Scene::new();
    let pair = ball(-0.7, Color::RED).smooth_union(ball(0.7, Color::BLUE), 0.4);
    add_shape(&mut scene, pair, Color::WHITE, |node| node.at([1.0 / 32.0, 0.0, 0.0]));
    on_both_paths(|renderer| {
        let image = renderer.render_linear(&scene, &flat_view(4.0)).unwrap();
        let expected = [(16, [1.0, 0.0, 0.0]), (32, [0.5, 0.0, 0.5]), (48, [0.0, 0.0, 1.0])];
        expected.into_iter().for_each(|(x, color)| assert_color(image.pixel([x, 32]).unwrap(), color));
    });
}

#[test]
fn a_blended_shape_is_sorted_among_panes_and_shows_its_exit_if_two_sided() {
    for sdf in [Sdf::sphere(0.5), as_tree(Sdf::sphere(0.5))] {
        for (double_sided, expected) in [(false, [0.25, 0.5, 0.125]), (true, [0.375, 0.5, 0.0625])] {
            let mut scene = Scene::new();
            add_pane(&mut scene, Color::GREEN.with_alpha(0.5), 1.0);
            let material = Material::unlit(Color::RED.with_alpha(0.5)).double_sided(double_sided);
            let material = scene.add_material(material).unwrap();
            scene.add(Node::sdf(sdf.clone(), material)).unwrap();
            add_pane(&mut scene, Color::BLUE.with_alpha(0.5), -1.0);
            assert_color(centre(&draw(&scene, &flat_view(2.0))), expected);
        }
    }
}

#[test]
fn exact_transparency_puts_a_pane_between_the_two_walls_of_a_shape() {
    let mut scene = Scene::new();
    let material = scene.add_material(Material::unlit(Color::RED.with_alpha(0.5)).double_sided(true)).unwrap();
    scene.add(Node::sdf(Sdf::sphere(0.9), material)).unwrap();
    add_pane(&mut scene, Color::BLUE.with_alpha(0.5), 0.2);
    let view = flat_view(2.0).msaa(Msaa::X4);
    assert_color(centre(&draw(&scene, &view.clone().transparency(Transparency::Exact))), [0.625, 0.0, 0.25]);
    // The weighted mean of the colours is approximate, but its coverage is not.
    let [red, _, blue, _] = centre(&draw(&scene, &view.transparency(Transparency::Weighted)));
    assert!((red + blue - 0.875).abs() < 0.005 && red > blue && blue > 0.1);
}

#[test]
fn picks_hit_the_true_surface_of_each_instance_and_pass_through_a_halo() {
    let mut scene = Scene::new();
    let wall = add(&mut scene, Mesh::quad(), Material::default(), |node| node.at([0.0, 0.0, -2.0]).scaled([9.0; 3]));
    let copies = [-1.0, 1.0].map(|x| Instance::at([x + 1.0 / 32.0, -1.0 / 32.0, 0.0]));
    let bowl = Sdf::cuboid([1.0; 3]).subtract(Sdf::sphere(0.3).translated([0.0, 0.0, 0.5]));
    let bowls = add_shape(&mut scene, bowl, Color::RED, |node| node.instances(copies).halo(Color::WHITE, 0.4));
    let ghost = |node: Node| node.at([0.0, 0.0, 2.0]).pickable(false);
    add_shape(&mut scene, Sdf::cuboid([9.0, 9.0, 0.1]), Color::BLUE, ghost);
    on_both_paths(|renderer| {
        let view = flat_view(4.0);
        let hit = renderer.pick(&scene, &view, [48, 32]).unwrap().unwrap();
        assert_eq!((hit.node, hit.instance), (bowls, Some(1)));
        assert!((hit.position.z - 0.2).abs() < 1e-3 && hit.normal.distance(Vec3::Z) < 0.01, "{hit:?}");
        assert_eq!(renderer.pick(&scene, &view, [58, 32]).unwrap().unwrap().node, wall);
        let all = renderer.pick_all(&scene, &view, [16, 32]).unwrap();
        assert_eq!(
            all.iter().map(|hit| (hit.node, hit.instance)).collect::<Vec<_>>(),
            [(bowls, Some(0)), (wall, None)]
        );
    });
}

#[test]
fn a_ray_that_grazes_a_long_surface_still_ends_on_it() {
    let mut scene = Scene::new();
    add_shape(
        &mut scene,
        as_tree(Sdf::cuboid([2000.0, 1.0, 2000.0])).union(Sdf::sphere(1.0).translated([0.0, 9.0, 900.0])),
        Color::RED,
        |node| node,
    );
    let mut view = view_from(DVec3::Z);
    (view.camera.position, view.camera.projection) = (DVec3::Y * 0.6, Projection::perspective(0.05));
    let image = draw(&scene, &view);
    for [x, y] in pixels(&view) {
        assert_color(image.pixel([x, y]).unwrap(), [f32::from(y >= 32)]);
    }
}

#[test]
fn shapes_with_no_size_draw_nothing_and_spoil_nothing() {
    let mut scene = Scene::new();
    add_pane(&mut scene, Color::GREEN, -1.0);
    let expected = draw(&scene, &flat_view(2.0));
    let apart = Sdf::sphere(0.2).intersect(Sdf::sphere(0.2).translated([0.7, 0.0, 0.0]));
    for sdf in [Sdf::sphere(0.0), Sdf::cuboid([0.0; 3]), Sdf::cone(0.0, 0.0), Sdf::torus(0.0, 0.0), apart] {
        add_shape(&mut scene, sdf, Color::RED, |node| node);
    }
    add_shape(&mut scene, Sdf::sphere(1.0), Color::RED, |node| node.scaled([0.0; 3]).glow(Color::RED, 0.5));
    on_both_paths(|renderer| assert_same(&renderer.render_linear(&scene, &flat_view(2.0)).unwrap(), &expected));
}
