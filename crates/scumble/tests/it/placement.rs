//! Things are drawn where their transforms, skins and morphs put them, however odd those are.

use std::f32::consts::FRAC_PI_4;

use scumble::glam::{DVec3, Mat4, Quat, Vec3};
use scumble::*;

use crate::support::*;

/// Two bars that make an L in the XY plane, with no symmetry about any axis.
fn ell() -> Mesh {
    let (mut ell, cube) = (Mesh::default(), Mesh::cube());
    for (size, centre) in [
        (Vec3::new(0.3, 1.0, 0.3), Vec3::new(0.15, 0.5, 0.15)),
        (Vec3::new(0.5, 0.3, 0.3), Vec3::new(0.55, 0.15, 0.15)),
    ] {
        let first = ell.positions.len() as u32;
        ell.indices.extend(cube.indices.iter().map(|index| index + first));
        ell.positions.extend(cube.positions.iter().map(|position| *position * size + centre));
        ell.normals.extend(&cube.normals);
    }
    ell
}

// case: mirrors
#[test]
fn mirrored_meshes_are_lit_from_outside() {
    let scales = [[1.0, 1.0, 1.0], [-1.0, 1.0, 1.0], [-1.0, -1.0, 1.0], [-1.0, -1.0, -1.0]].map(Vec3::from);
    let compute = headless_with(Settings::default().raster_path(RasterPath::Compute).small_size(96.0));
    for mut renderer in both_draw_paths().into_iter().chain([compute]) {
        for (double_sided, normals) in [(false, true), (true, true), (false, false), (true, false)] {
            let mut scene = Scene::new();
            scene.add(Node::light(Light::directional(std::f32::consts::PI))).unwrap();
            let parent = scene.add(Node::empty()).unwrap();
            let mesh = if normals { ell() } else { Mesh::new(ell().positions, ell().indices) };
            let shape = node(&mut scene, mesh, Material::default().roughness(1.0).double_sided(double_sided));
            let places = [[-1.2, -1.2], [1.2, -1.2], [-1.2, 1.2], [1.2, 1.2]].map(|[x, y]| [x, y, 0.0]);
            let children =
                [0, 1, 2, 3].map(|i| scene.add_child(parent, shape.clone().at(places[i]).scaled(scales[i])).unwrap());
            // Inside each L, so that it shows if the near face is culled in place of the far one.
            for &child in &children {
                let marker = node(&mut scene, Mesh::cube(), Material::unlit(Color::RED).double_sided(true));
                scene.add_child(child, marker.at([0.15, 0.6, 0.15]).scaled([0.25; 3])).unwrap();
            }
            for parent_scale in [Vec3::ONE, Vec3::new(1.0, -1.0, 1.0)] {
                scene.update_transform(parent, |transform| transform.scale = parent_scale).unwrap();
                let view = flat_view(5.0);
                let image = renderer.render_linear(&scene, &view).unwrap();
                for child in children {
                    let point = scene.world_transform(child).unwrap().transform_point3(DVec3::new(0.15, 0.6, 0.15));
                    // Face on: 0.96 diffuse, and 0.04 × D × V × π = 0.01 specular.
                    assert_color(pixel_at(&image, &view, point), [MATTE; 3]);
                }
            }
        }
    }
}

// case: bad-matrix
#[test]
fn nodes_that_are_not_finite_are_left_out_and_reported_once() {
    let build = |with_bad: bool, alpha: f32| {
        let (mut scene, mut random) = (Scene::new(), Random::new(4));
        let cube = node(&mut scene, Mesh::cube(), Material::new(Color::WHITE.with_alpha(alpha)));
        for i in 0..100 {
            let node = cube.clone().transform(random.transform(2.0, 0.8)).tint(random.color());
            match i {
                10 | 50 | 90 if !with_bad => continue,
                10 => scene.add(node.named("nan").at([f64::NAN, 0.0, 0.0])),
                50 => scene.add(node.named("infinite").scaled([1.0, f32::INFINITY, 1.0])),
                90 => scene.add(node.named("nothing").at([500.0, 0.0, 0.0]).scaled([0.0; 3])),
                _ => scene.add(node),
            }
            .unwrap();
        }
        scene
    };
    for (mut renderer, alpha) in [1.0, 0.5].into_iter().flat_map(|alpha| both_draw_paths().map(|r| (r, alpha))) {
        let (good, bad) = (build(false, alpha), build(true, alpha));
        let view = View::framing(&bad, [64, 64]);
        assert_eq!(view, View::framing(&good, [64, 64]));
        let expected = renderer.render_linear(&good, &view).unwrap();
        for _ in 0..2 {
            assert_same(&renderer.render_linear(&bad, &view).unwrap(), &expected);
        }
        let warnings: Vec<String> = renderer.take_warnings().iter().map(Warning::to_string).collect();
        let left_out = |name| format!("node \"{name}\" is left out: its transform is not finite");
        assert_eq!(warnings, [left_out("nan"), left_out("infinite")]);
    }
}

// case: shear-cull
#[test]
fn a_sheared_child_with_one_corner_on_screen_is_drawn() {
    let mut scene = Scene::new();
    // The corner reaches 10 × √½ = 7.07 from the centre, to x = 1.43, and the view ends at x = 2.
    let parent = scene.add(Node::empty().at([8.5, 0.0, 0.0]).scaled([10.0, 5.0, 1.0])).unwrap();
    let child = node(&mut scene, Mesh::quad(), Material::unlit(Color::GREEN));
    scene.add_child(parent, child.rotated(Quat::from_rotation_z(FRAC_PI_4))).unwrap();
    let view = flat_view(4.0);
    for mut renderer in both_draw_paths() {
        let image = renderer.render_linear(&scene, &view).unwrap();
        assert_color(pixel_at(&image, &view, [1.8, 0.0, 0.0]), [0.0, 1.0, 0.0]);
        assert_color(pixel_at(&image, &view, [1.3, 0.0, 0.0]), [0.0, 0.0, 0.0]);
    }
}

fn moved(mut mesh: Mesh, offset: [f32; 3]) -> Mesh {
    mesh.positions.iter_mut().for_each(|position| *position += Vec3::from(offset));
    mesh
}

// case: skin-cull
#[test]
fn a_mesh_that_its_joint_carries_on_screen_is_drawn() {
    for (mut renderer, alpha) in [1.0, 0.5].into_iter().flat_map(|alpha| both_draw_paths().map(|r| (r, alpha))) {
        let mut scene = Scene::new();
        let joint = scene.add(Node::empty()).unwrap();
        let mesh = moved(Mesh::quad(), [100.0, 0.0, 0.0]).with_joints([[0; 4]; 4], [[1.0, 0.0, 0.0, 0.0]; 4]);
        let material = Material::unlit(Color::GREEN.with_alpha(alpha));
        add(&mut scene, mesh, material, |node| node.skin(Skin::new([(joint, Mat4::IDENTITY)])));
        let view = view_from([0.0, 0.0, 5.0]);
        assert_eq!(covered(&renderer.render_linear(&scene, &view).unwrap()), 0);
        scene.set_transform(joint, Transform::from_translation([-100.0, 0.0, 0.0])).unwrap();
        assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), [0.0, alpha, 0.0]);
    }
}

#[test]
fn a_vertex_takes_the_weighted_mean_of_up_to_eight_joints() {
    let mut scene = Scene::new();
    let joints: Vec<_> =
        (0..8).map(|x| (scene.add(Node::empty().at([f64::from(x), 0.0, 0.0])).unwrap(), Mat4::IDENTITY)).collect();
    // Weights of 1 on joint 0 and 3 on joint 6 give x = 4.5. The node's own transform must not count.
    let sets = ([[0, 1, 2, 3], [4, 5, 6, 7]].repeat(4), [[1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 3.0, 0.0]].repeat(4));
    let mesh = Mesh::quad().with_joints(sets.0, sets.1);
    add(&mut scene, mesh, Material::unlit(Color::GREEN), |node| {
        node.skin(Skin::new(joints)).at([0.0, 3.0, 0.0]).scaled([-2.0, 1.0, 1.0])
    });
    let view = flat_view(16.0);
    let image = headless().render_linear(&scene, &view).unwrap();
    assert_eq!(covered(&image), 16);
    [4.1, 4.9].into_iter().for_each(|x| assert_color(pixel_at(&image, &view, [x, 0.1, 0.0]), [0.0, 1.0, 0.0]));
}

// case: morph-cull
#[test]
fn a_mesh_that_its_morph_targets_carry_on_screen_is_drawn() {
    let mut scene = Scene::new();
    let target = MorphTarget::new([[5.0, 0.0, 0.0]; 4]);
    let mesh = moved(Mesh::quad(), [-10.0, 0.0, 0.0]).with_morph_target(target.clone()).with_morph_target(target);
    let quad = add(&mut scene, mesh, Material::unlit(Color::GREEN), |node| node);
    for mut renderer in both_draw_paths() {
        for (weights, pixels) in [([0.0, 0.0], 0), ([1.0, 1.0], 256), ([0.0, 1.0], 0), ([3.0, -1.0], 256)] {
            scene.set_morph_weights(quad, &weights).unwrap();
            assert_eq!(covered(&renderer.render_linear(&scene, &flat_view(4.0)).unwrap()), pixels, "{weights:?}");
        }
    }
}

// case: far-from-origin
#[test]
fn small_parts_far_from_the_origin_look_as_they_do_at_it() {
    let compute = headless_with(Settings::default().raster_path(RasterPath::Compute));
    for mut renderer in both_draw_paths().into_iter().chain([compute]) {
        let mut picture = |offset: DVec3| {
            let (mut scene, mut random) = (Scene::new(), Random::new(5));
            let cube = node(&mut scene, Mesh::cube(), Material::default());
            let group = scene.add(Node::empty().at(offset)).unwrap();
            for i in 0..60 {
                let mut part = cube.clone().transform(random.transform(0.03, 0.01));
                part.tint = random.color().with_alpha(if i % 3 == 0 { 0.5 } else { 1.0 });
                if i % 2 == 0 {
                    scene.add_child(group, part).unwrap();
                } else {
                    part.transform.translation += offset;
                    scene.add(part).unwrap();
                }
            }
            let mut view = view_from([0.03, 0.04, 0.1]);
            (view.size, view.camera.position) = ([128, 128], view.camera.position + offset);
            renderer.render_linear(&scene, &view).unwrap()
        };
        let (near, far) = (picture(DVec3::ZERO), picture(DVec3::new(-2.3e6, 5.4e6, 2.5e6)));
        assert!(covered(&near) > 2000);
        assert!(differing(&near, &far, 0.01) <= 4, "{} pixels differ", differing(&near, &far, 0.01));
    }
}

#[test]
fn a_step_fraction_draws_between_two_steps() {
    let mut scene = Scene::new();
    let quad = add_pane(&mut scene, Color::GREEN, 0.0);
    scene.begin_step();
    scene.set_transform(quad, Transform::from_translation([4.0, 0.0, 0.0])).unwrap();
    let view = flat_view(16.0);
    for mut renderer in both_draw_paths() {
        for fraction in [0.5, 0.25, 1.0, 0.0] {
            scene.set_step_fraction(fraction);
            let image = renderer.render_linear(&scene, &view).unwrap();
            assert_eq!(covered(&image), 16);
            assert_color(pixel_at(&image, &view, [4.0 * f64::from(fraction), 0.0, 0.0]), [0.0, 1.0, 0.0]);
        }
    }
}

#[test]
fn instances_have_their_own_place_tint_and_visibility() {
    let mut scene = Scene::new();
    let copies = [
        Instance::at([-2.0, 0.0, 0.0]).tint(Color::YELLOW),
        Instance::at([0.0; 3]).visible(false),
        Instance::at([2.0, 0.0, 0.0]).tint([1.0, 1.0, 1.0, 0.5]),
    ];
    add(&mut scene, Mesh::quad(), Material::unlit(Color::WHITE), |node| {
        node.at([0.0, 1.0, 0.0]).tint(Color::CYAN).instances(copies)
    });
    let view = flat_view(8.0);
    for mut renderer in both_draw_paths() {
        let image = renderer.render_linear(&scene, &view).unwrap();
        assert_color(pixel_at(&image, &view, [-2.0, 1.0, 0.0]), [0.0, 1.0, 0.0]);
        assert_color(pixel_at(&image, &view, [0.0, 1.0, 0.0]), [0.0, 0.0, 0.0]);
        assert_color(pixel_at(&image, &view, [2.0, 1.0, 0.0]), [0.0, 0.5, 0.5]);
    }
}

#[test]
fn a_level_of_detail_is_chosen_by_size_on_screen() {
    let colored = |color| Mesh::quad().with_colors([color; 4]);
    let mesh = colored(Color::RED)
        .with_lod_mesh(0.5, colored(Color::GREEN))
        .with_lod_mesh(0.25, colored(Color::BLUE))
        .with_lod(0.1, []);
    let mut scene = Scene::new();
    add(&mut scene, mesh, Material::unlit(Color::WHITE), |node| node);
    let compute = headless_with(Settings::default().raster_path(RasterPath::Compute));
    for mut renderer in both_draw_paths().into_iter().chain([compute]) {
        // The size is √½ × cot 22.5° / distance, so the levels start at 3.41, 6.83 and 17.07.
        for (distance, color) in
            [(3.3, Color::RED), (3.5, Color::GREEN), (6.7, Color::GREEN), (6.9, Color::BLUE), (17.2, Color::BLACK)]
        {
            let mut view = view_from([0.0, 0.0, distance]);
            assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), color.to_array());
            view.lod = false;
            assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), Color::RED.to_array());
        }
    }
}

#[test]
fn near_and_far_distances_cut_in_both_projections() {
    let mut scene = Scene::new();
    add_pane(&mut scene, Color::RED, 3.0);
    add_pane(&mut scene, Color::GREEN, 0.0);
    let compute = headless_with(Settings::default().raster_path(RasterPath::Compute).small_size(96.0));
    for mut renderer in both_draw_paths().into_iter().chain([compute]) {
        for projection in [Projection::default(), Projection::orthographic(4.0)] {
            let cuts = [
                (projection, Color::RED),
                (projection.near(2.1), Color::GREEN),
                (projection.near(2.1).far(4.9), Color::BLACK),
            ];
            for (projection, color) in cuts {
                let mut view = view_from([0.0, 0.0, 5.0]);
                view.camera.projection = projection;
                assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), color.to_array());
            }
        }
    }
}
