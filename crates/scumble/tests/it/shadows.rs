//! Shadows, against outlines worked out by hand. The floor is the plane z = 0.

use scumble::glam::{DVec3, Mat4};
use scumble::*;

use crate::support::*;

fn matte() -> Material {
    Material::new(Color::WHITE).roughness(1.0)
}

fn shadow() -> Shadow {
    Shadow::new().resolution(512)
}

/// A floor 8 wide about `origin`.
pub fn floor_at(origin: DVec3) -> Scene {
    let mut scene = Scene::new();
    add(&mut scene, Mesh::quad(), matte(), |node| node.at(origin).scaled([8.0, 8.0, 1.0]));
    scene
}

/// A sun from which what is at height z casts its shadow z further along X.
pub fn sun() -> Node {
    Node::light(Light::directional(3.0).shadow(shadow())).looking_at([1.0, 0.0, -1.0])
}

/// For points of the floor: their light, over what it is with no shadows.
pub fn shares(renderer: &mut Headless, scene: &Scene, view: &View, points: &[[f64; 2]]) -> Vec<f32> {
    let mut plain = scene.clone();
    for node in plain.nodes().collect::<Vec<_>>() {
        if let Content::Light(mut light) = plain.content(node).unwrap().clone() {
            light.shadow = None;
            plain.set_content(node, Content::Light(light)).unwrap();
        }
    }
    let images = [scene, &plain].map(|scene| renderer.render_linear(scene, view).unwrap());
    let share = |&[x, y]: &[f64; 2]| {
        let [shadowed, plain] = images.each_ref().map(|image| pixel_at(image, view, [x, y, 0.0])[0]);
        assert!(plain > 0.001, "no light falls on ({x}, {y})");
        (100.0 * shadowed / plain).round() / 100.0
    };
    points.iter().map(share).collect()
}

#[test]
fn a_sun_casts_the_outline_of_a_caster_on_every_path() {
    let mut scene = floor_at(DVec3::ZERO);
    add(&mut scene, Mesh::quad(), matte(), |node| node.at([-1.0, 1.0, 2.0]));
    scene.add(sun()).unwrap();
    let points = [[1.0, 1.0], [0.7, 1.3], [1.3, 0.7], [0.2, 1.0], [1.8, 1.0], [1.0, 1.8], [1.0, -1.0], [-1.0, 1.0]];
    let settings = Settings::default();
    for settings in [settings.clone(), settings.clone().raster_path(RasterPath::Compute), settings.core_only(true)] {
        let found = shares(&mut headless_with(settings), &scene, &flat_view(8.0), &points);
        assert_eq!(found, [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0]);
    }
}

#[test]
fn small_casters_in_the_compute_rasteriser_cast_the_same_shadows() {
    let (mut scene, mut random) = (floor_at(DVec3::ZERO), Random::new(1));
    let copies: Vec<_> = (0..600).map(|_| Instance::new(random.transform(2.0, 0.15))).collect();
    add(&mut scene, Mesh::cube(), matte(), |node| node.at([-2.0, 0.0, 2.0]).instances(copies));
    scene.add(sun()).unwrap();
    let [hardware, compute] = [RasterPath::Hardware, RasterPath::Compute].map(|path| {
        headless_with(Settings::default().raster_path(path)).render_linear(&scene, &flat_view(8.0)).unwrap()
    });
    assert!(differing(&hardware, &compute, 0.03) <= 4);
}

#[test]
fn spot_and_point_lights_cast_shadows_that_grow_with_distance() {
    let spots = [Light::spot(40.0, 0.8, 0.9), Light::spot(40.0, 1.4, 1.5), Light::point(40.0).range(30.0)];
    let mut renderer = headless();
    for light in spots {
        let mut scene = floor_at(DVec3::ZERO);
        add(&mut scene, Mesh::quad(), matte(), |node| node.at([1.0, 0.0, 2.0]));
        scene.add(Node::light(light.shadow(shadow())).at([0.0, 0.0, 4.0])).unwrap();
        // The shadow spans x from 1 to 3, and y from -1 to 1.
        let points = [[2.0, 0.7], [2.5, -0.7], [2.0, 1.4], [3.5, 0.0], [-2.0, 0.0]];
        assert_eq!(shares(&mut renderer, &scene, &flat_view(8.0), &points), [0.0, 0.0, 1.0, 1.0, 1.0]);
    }
}

#[test]
fn a_point_light_casts_to_every_side() {
    let mut scene = floor_at(DVec3::ZERO);
    let sides = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0], [0.8, 0.8]];
    for [x, y] in sides {
        add(&mut scene, Mesh::cube(), matte(), |node| node.at([x, y, 0.7]).scaled([0.3; 3]));
    }
    scene.add(Node::light(Light::point(40.0).shadow(shadow())).at([0.0, 0.0, 1.0])).unwrap();
    let points = [sides.map(|side| side.map(|axis| 3.3 * axis)), [[-2.5, 2.5]; 5]].concat();
    assert_eq!(shares(&mut headless(), &scene, &flat_view(8.0), &points[..6]), [0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_convex_surface_does_not_shadow_itself() {
    let mut renderer = headless();
    for (light, height) in [Light::directional(3.0), Light::point(90.0)].into_iter().flat_map(|l| [(l, 0.4), (l, 4.0)])
    {
        for mesh in [Mesh::quad(), Mesh::sphere()] {
            let [plain, shadowed] = [light, light.shadow(shadow())].map(|light| {
                let mut scene = Scene::new();
                add(&mut scene, mesh.clone(), matte(), |node| node.scaled([3.0; 3]));
                scene.add(Node::light(light).at([5.0, 1.0, height]).looking_at([0.0; 3])).unwrap();
                renderer.render_linear(&scene, &view_from([1.0, 1.0, 5.0])).unwrap()
            });
            assert_eq!(differing(&plain, &shadowed, 0.02), 0);
        }
    }
}

#[test]
fn an_edge_is_soft_and_stays_put_as_the_camera_moves() {
    let mut scene = Scene::new();
    add(&mut scene, Mesh::quad(), Material::new(Color::WHITE).roughness(1.0), |node| node.scaled([500.0, 500.0, 1.0]));
    add(&mut scene, Mesh::quad(), matte(), |node| node.at([-9.0, 0.0, 9.0]).rotated(glam::Quat::from_rotation_z(0.4)));
    scene
        .add(
            Node::light(Light::directional(3.0).shadow(shadow().resolution(256).distance(6.0)))
                .looking_at([1.0, 0.0, -1.0]),
        )
        .unwrap();
    let mut renderer = headless();
    // Each step is one pixel, and no whole number of texels.
    let frames = [0, 1, 2, 5].map(|step| {
        let mut view = flat_view(2.0);
        view.camera.position.x += f64::from(step) / 32.0;
        let image = renderer.render_linear(&scene, &view).unwrap();
        (8..56).map(|x| image.pixel([x - step, 30]).unwrap()[0]).collect::<Vec<_>>()
    });
    let lit = frames[0][0];
    assert!(frames[0].contains(&0.0) && frames[0].iter().any(|&value| value > 0.1 * lit && value < 0.9 * lit));
    for frame in &frames[1..] {
        assert!(frame.iter().zip(&frames[0]).all(|(a, b)| (a - b).abs() < 0.005), "{frame:?} {:?}", frames[0]);
    }
}

#[test]
fn cascades_resolve_near_and_far_casters_in_a_large_scene() {
    let mut scene = Scene::new();
    add(&mut scene, Mesh::quad(), matte(), |node| node.scaled([400.0, 400.0, 1.0]));
    for y in [0.0, 10.0, 100.0] {
        add(&mut scene, Mesh::quad(), matte(), |node| node.at([-500.0, y, 500.0]).scaled([0.6 + y as f32 / 2.0; 3]));
    }
    scene
        .add(Node::light(Light::directional(3.0).shadow(Shadow::new().resolution(1024))).looking_at([1.0, 0.0, -1.0]))
        .unwrap();
    let mut view = view_from([0.0, -4.0, 3.0]);
    (view.camera, view.size) = (Camera::look_at([0.0, -4.0, 3.0], [0.0, 5.0, 0.0], DVec3::Z), [256, 256]);
    let points = [[0.0, 0.0], [0.0, 10.0], [0.0, 100.0], [0.7, 0.0], [0.0, 4.0], [0.0, 35.0]];
    assert_eq!(shares(&mut headless(), &scene, &view, &points), [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
}

#[test]
fn shadows_far_from_the_origin_are_as_at_the_origin() {
    let mut renderer = headless();
    for light in [Light::directional(3.0), Light::point(0.02)] {
        let [near, far] = [DVec3::ZERO, DVec3::new(-2.3e6, 5.4e6, 2.5e6)].map(|origin| {
            let mut scene = Scene::new();
            add(&mut scene, Mesh::quad(), matte(), |node| node.at(origin).scaled([0.08; 3]));
            add(&mut scene, Mesh::cube(), matte(), |node| node.at(origin + DVec3::Z * 0.01).scaled([0.01; 3]));
            let light = Node::light(light.shadow(Shadow::new().resolution(1024)));
            scene.add(light.at(origin + DVec3::new(-0.05, 0.0, 0.05)).looking_at(origin)).unwrap();
            let mut view = view_from([0.0, 0.0, 0.1]);
            view.camera.position += origin;
            renderer.render_linear(&scene, &view).unwrap()
        });
        assert!(covered(&near) < 3800);
        assert_eq!(differing(&near, &far, 0.25), 0);
    }
}

#[test]
fn holes_let_light_through_and_blended_and_masked_out_nodes_cast_nothing() {
    let mut scene = floor_at(DVec3::ZERO);
    let fading = Mesh::quad();
    let colors: Vec<_> = fading.positions.iter().map(|corner| Color::WHITE.with_alpha(corner.x + 0.5)).collect();
    let masked = matte().alpha_mode(AlphaMode::Mask(0.5));
    add(&mut scene, fading.with_colors(colors), masked, |node| node.at([-3.0, 2.0, 3.0]).scaled([2.0, 1.0, 1.0]));
    add_pane(&mut scene, Color::RED.with_alpha(0.5), 2.0);
    add(&mut scene, Mesh::quad(), matte(), |node| node.at([-3.0, -2.0, 3.0]).layers(2));
    scene.add(Node::light(Light::directional(3.0).shadow(shadow().casters(1))).looking_at([1.0, 0.0, -1.0])).unwrap();
    let points = [[0.5, 2.0], [-0.5, 2.0], [2.0, 0.0], [0.0, -2.0]];
    assert_eq!(shares(&mut headless(), &scene, &flat_view(8.0), &points), [0.0, 1.0, 1.0, 1.0]);
}

// case: skin-cull
#[test]
fn a_mesh_that_its_joint_carries_on_screen_casts_and_receives_shadows() {
    for mut renderer in both_draw_paths() {
        let mut scene = floor_at(DVec3::ZERO);
        let joint = scene.add(Node::empty().at([50.0, 0.0, 0.0])).unwrap();
        let mesh = Mesh::quad().with_joints([[0; 4]; 4], [[1.0, 0.0, 0.0, 0.0]; 4]);
        add(&mut scene, mesh, matte(), |node| node.at([100.0, 0.0, 0.0]).skin(Skin::new([(joint, Mat4::IDENTITY)])));
        add(&mut scene, Mesh::quad(), matte(), |node| node.at([-1.0, 0.5, 3.0]));
        scene.add(sun()).unwrap();
        let view = flat_view(8.0);
        assert!(pixel_at(&renderer.render_linear(&scene, &view).unwrap(), &view, [2.0, -0.7, 0.0])[0] > 0.1);
        scene.set_transform(joint, Transform::from_translation([0.0, 0.0, 2.0])).unwrap();
        assert_eq!(shares(&mut renderer, &scene, &view, &[[2.0, -0.3], [0.0, 0.3], [0.0, -0.3]]), [0.0, 0.0, 1.0]);
    }
}

#[test]
fn a_still_scene_keeps_its_maps_and_its_bytes() {
    let mut scene = floor_at(DVec3::ZERO);
    let cube = add(&mut scene, Mesh::cube(), matte(), |node| node.at([0.0, 0.0, 1.0]));
    scene.add(sun()).unwrap();
    let (mut renderer, view) = (headless(), flat_view(8.0));
    let (first, draws) = (renderer.render_linear(&scene, &view).unwrap(), renderer.stats().draws);
    assert_same(&first, &renderer.render_linear(&scene, &view).unwrap());
    assert!(renderer.stats().draws < draws);
    scene.set_transform(cube, Transform::from_translation([0.0, 2.0, 1.0])).unwrap();
    assert_same(&renderer.render_linear(&scene, &view).unwrap(), &headless().render_linear(&scene, &view).unwrap());
}

#[test]
fn bad_settings_are_refused_and_too_many_maps_are_reported() {
    let mut scene = floor_at(DVec3::ZERO);
    for bad in [shadow().resolution(0), shadow().softness(f32::NAN), shadow().cascades(0), shadow().distance(-1.0)] {
        let error = scene.add(Node::light(Light::point(1.0).shadow(bad))).unwrap_err();
        assert!(error.to_string().contains("a shadow's"), "{error}");
    }
    for _ in 0..22 {
        scene.add(Node::light(Light::point(1.0).shadow(shadow().resolution(64))).at([0.0, 0.0, 1.0])).unwrap();
    }
    let mut renderer = headless();
    renderer.render_linear(&scene, &flat_view(8.0)).unwrap();
    assert!(matches!(renderer.take_warnings()[..], [Warning::TooManyShadows { limit: 128, .. }]));
}

#[test]
fn every_other_opaque_kind_casts() {
    for path in [RasterPath::Hardware, RasterPath::Compute] {
        let mut renderer = headless_with(Settings::default().raster_path(path));
        for kind in crate::sections::OTHER_KINDS {
            let (mut scene, _) =
                crate::sections::load(&format!(r#""nodes": [{{ "translation": [-2, 0, 3], {kind} }}]"#));
            add(&mut scene, Mesh::quad(), matte(), |node| node.scaled([8.0, 8.0, 1.0]));
            scene.add(sun()).unwrap();
            assert_eq!(shares(&mut renderer, &scene, &flat_view(8.0), &[[1.0, 0.0], [1.0, 2.0]]), [0.0, 1.0], "{kind}");
        }
    }
}

#[test]
fn blended_surfaces_receive_shadows_in_every_mode() {
    let mut scene = Scene::new();
    add(&mut scene, Mesh::quad(), Material::new(Color::WHITE.with_alpha(0.5)), |node| node.scaled([8.0, 8.0, 1.0]));
    add(&mut scene, Mesh::quad(), matte(), |node| node.at([-2.0, 0.0, 2.0]));
    scene.add(sun()).unwrap();
    let mut renderer = headless();
    for mode in [Transparency::Sorted, Transparency::Weighted, Transparency::Exact] {
        assert_eq!(
            shares(&mut renderer, &scene, &flat_view(8.0).transparency(mode), &[[0.0, 0.0], [2.0, 0.0]]),
            [0.0, 1.0]
        );
    }
}
