//! A pick hits what is drawn, where it is drawn.

use std::f32::consts::FRAC_PI_2;

use scumble::glam::{DVec3, Mat4, Quat, Vec3};
use scumble::*;

use crate::support::*;

/// The query for the pixel that a world point falls in.
pub fn query_at(view: &View, point: impl Into<DVec3>) -> PickQuery {
    PickQuery::pixel(view.camera.project(point, view.size).unwrap().0.as_uvec2().into())
}

/// The node at the pixel of each point in the plane z = 0.
fn nodes_at<const N: usize>(
    renderer: &mut Headless,
    scene: &Scene,
    view: &View,
    points: [[f64; 2]; N],
) -> [Option<NodeId>; N] {
    points.map(|[x, y]| renderer.pick(scene, view, query_at(view, [x, y, 0.0])).unwrap().map(|hit| hit.node))
}

fn add_cube(scene: &mut Scene, at: [f64; 3]) -> NodeId {
    add(scene, Mesh::cube(), Material::unlit(Color::BLUE), |node| node.at(at))
}

#[test]
fn a_hit_has_its_node_position_normal_and_depth() {
    let mut scene = Scene::new();
    let turn = Quat::from_rotation_y(FRAC_PI_2 / 2.0);
    let place = |node: Node| node.rotated(turn).scaled([-4.0, 4.0, 1.0]).instance_label(41).class_label(7);
    // A bias changes the depth buffer, and must not change the hit.
    let wall = add(&mut scene, Mesh::quad(), Material::default().double_sided(true).depth_bias(1000, 4.0), place);
    let (mut renderer, mut view) = (headless(), flat_view(8.0));

    // The pixel's centre is at x = y = 1/16, on the plane z = -x.
    let hit = renderer.pick(&scene, &view, [32, 31]).unwrap().unwrap();
    assert_eq!((hit.node, hit.instance, hit.id, hit.instance_label, hit.class_label), (wall, None, 1, 41, 7));
    assert_eq!((hit.pixel, hit.kind, hit.primitive), ([32, 31], HitKind::Surface, None));
    assert!(hit.position.abs_diff_eq(DVec3::new(0.0625, 0.0625, -0.0625), 1e-3) && (hit.depth - 5.0625).abs() < 1e-3);
    assert!(hit.normal.abs_diff_eq(turn * Vec3::Z, 1e-3), "{hit:?}");
    assert_eq!([[0, 0], [64, 31], [u32::MAX; 2]].map(|pixel| renderer.pick(&scene, &view, pixel).unwrap()), [None; 3]);

    view.camera = view_from([0.0, 0.0, -5.0]).camera;
    let from_behind = renderer.pick(&scene, &view, [32, 31]).unwrap().unwrap();
    assert!(from_behind.normal.abs_diff_eq(turn * Vec3::NEG_Z, 1e-3), "{from_behind:?}");
}

// case: pick-posed
// case: skin-cull
#[test]
fn a_skinned_mesh_is_hit_in_its_pose() {
    let mut scene = Scene::new();
    // An upper arm from x = 0 to 1 and a forearm from 1 to 2.
    let ends = [0.0, 1.0, 1.0, 2.0].into_iter().flat_map(|x| [[x, -0.2, 0.0], [x, 0.2, 0.0]]);
    let mesh = Mesh::new(ends, [0, 2, 1, 1, 2, 3, 4, 6, 5, 5, 6, 7]);
    let mesh = mesh.with_joints([[[0; 4]; 4], [[1; 4]; 4]].concat(), [[1.0, 0.0, 0.0, 0.0]; 8]);
    let shoulder = scene.add(Node::empty()).unwrap();
    let elbow = scene.add_child(shoulder, Node::empty().at([1.0, 0.0, 0.0])).unwrap();
    let skin = Skin::new([(shoulder, Mat4::IDENTITY), (elbow, Mat4::from_translation(Vec3::NEG_X))]);
    // The node, and with it the bind pose, is far off screen.
    let arm = add(&mut scene, mesh, Material::default(), |node| node.at([100.0, 0.0, 0.0]).skin(skin));
    scene.update_transform(elbow, |transform| transform.rotation = Quat::from_rotation_z(FRAC_PI_2)).unwrap();
    for mut renderer in both_draw_paths() {
        let found = nodes_at(&mut renderer, &scene, &flat_view(5.0), [[0.5, 0.0], [1.0, 0.7], [1.7, 0.0]]);
        assert_eq!(found, [Some(arm), Some(arm), None]);
    }
}

#[test]
fn a_morphed_mesh_is_hit_where_its_weights_put_it() {
    let mut scene = Scene::new();
    let mesh = Mesh::quad().with_morph_target(MorphTarget::new([[4.0, 0.0, 0.0]; 4]));
    let quad = add(&mut scene, mesh, Material::default(), |node| node.morph_weights([0.5]));
    assert_eq!(nodes_at(&mut headless(), &scene, &flat_view(8.0), [[0.0, 0.0], [2.0, 0.0]]), [None, Some(quad)]);
}

// case: pick-interpolated
#[test]
fn a_moving_box_is_hit_where_it_is_drawn_or_on_request_where_it_is() {
    let mut scene = Scene::new();
    let moving = add_cube(&mut scene, [0.0; 3]);
    scene.begin_step();
    scene.set_transform(moving, Transform::from_translation([4.0, 0.0, 0.0])).unwrap();
    scene.set_step_fraction(0.5);
    let view = flat_view(12.0);
    for mut renderer in both_draw_paths() {
        let before = renderer.render_linear(&scene, &view).unwrap();
        for (pose, at) in [(StepPose::Interpolated, 2.0), (StepPose::Current, 4.0)] {
            for x in [0.0, 2.0, 4.0] {
                let hit = renderer.pick(&scene, &view, query_at(&view, [x, 0.0, 0.0]).pose(pose)).unwrap();
                assert_eq!(hit.map(|hit| (hit.node, hit.position.x.round())), (x == at).then_some((moving, at)));
            }
        }
        assert_same(&renderer.render_linear(&scene, &view).unwrap(), &before);
    }
}

// case: pick-instances
#[test]
fn every_pixel_gives_its_own_node_and_instance() {
    let mut scene = Scene::new();
    // A grid of 40 × 25 cells of 2 × 2 pixels, whose cells go to the two nodes in turn.
    let cell = |i: u32| Instance::at([f64::from(i % 40) - 19.5, 12.0 - f64::from(i / 40), 0.0]);
    let nodes = [(Mesh::quad(), 0), (Mesh::cube(), 1)].map(|(mesh, first)| {
        add(&mut scene, mesh, Material::default(), |node| node.instances((0..500).map(|i| cell(2 * i + first))))
    });
    scene.update_instance(nodes[0], 7, |instance| instance.visible = false).unwrap();
    scene.remove_instance(nodes[1], 300).unwrap();
    let mut view = flat_view(25.0);
    view.size = [80, 50];
    for path in [RasterPath::Hardware, RasterPath::Compute] {
        let labels = headless_with(Settings::default().raster_path(path)).labels(&scene, &view).unwrap();
        for (x, y) in (0..80).flat_map(|x| (0..50).map(move |y| (x, y))) {
            let cell = y / 2 * 40 + x / 2;
            let expected = (cell != 14 && cell != 601).then_some((nodes[cell as usize % 2], Some(cell / 2)));
            assert_eq!(labels.hit([x, y]).map(|hit| (hit.node, hit.instance)), expected, "{path:?} at {x}, {y}");
        }
    }
}

// case: pick-cutout
#[test]
fn holes_in_a_fence_give_what_is_behind() {
    let mut renderer = headless();
    for alpha_mode in [AlphaMode::Mask(0.5), AlphaMode::Blend] {
        let mut scene = Scene::new();
        let wire_and_hole = scene.add_texture(Texture::rgba8([2, 1], [255, 255, 255, 255, 255, 255, 255, 0])).unwrap();
        let texture = TextureRef::new(wire_and_hole).with_sampler(Sampler::NEAREST);
        let material = Material::default().alpha_mode(alpha_mode).texture(TextureSlot::Color, texture);
        let fence = add(&mut scene, Mesh::quad(), material, |node| node.at([0.0, 0.0, 1.0]));
        let cube = add_cube(&mut scene, [0.0; 3]);
        let view = flat_view(2.0);
        assert_eq!(nodes_at(&mut renderer, &scene, &view, [[-0.25, 0.0], [0.25, 0.0]]), [Some(fence), Some(cube)]);
        assert_eq!(renderer.pick_all(&scene, &view, query_at(&view, [0.25, 0.0, 0.0])).unwrap().len(), 1);
    }
}

// case: pick-translucent
#[test]
fn a_translucent_pane_is_hit_unless_it_is_unpickable() {
    let mut scene = Scene::new();
    let pane = add_pane(&mut scene, Color::RED.with_alpha(0.3), 2.0);
    let cube = add_cube(&mut scene, [0.0; 3]);
    let (mut renderer, view) = (headless(), view_from([0.0, 0.0, 5.0]));
    let mut deep = |scene: &Scene| {
        let hits = renderer.pick_all(scene, &view, [32, 32]).unwrap();
        assert_eq!(renderer.pick(scene, &view, [32, 32]).unwrap().as_ref(), hits.first());
        hits.iter().map(|hit| (hit.node, (hit.depth * 1000.0).round())).collect::<Vec<_>>()
    };
    assert_eq!(deep(&scene), [(pane, 3000.0), (cube, 4500.0)]);
    scene.update_properties(pane, |properties| properties.pickable = false).unwrap();
    assert_eq!(deep(&scene), [(cube, 4500.0)]);
}

#[test]
fn the_later_of_coincident_surfaces_is_hit() {
    let mut renderer = headless();
    for alpha in [1.0, 0.5] {
        let mut scene = Scene::new();
        let panes =
            [Color::RED, Color::GREEN, Color::BLUE].map(|color| add_pane(&mut scene, color.with_alpha(alpha), 0.0));
        for eye in [[0.0, 0.0, 5.0], [3.0, 1.0, 2.0], [-2.0, 2.0, -3.0]] {
            let hits = renderer.pick_all(&scene, &view_from(eye), [32, 32]).unwrap();
            assert_eq!(hits.iter().rev().map(|hit| hit.node).collect::<Vec<_>>(), panes);
        }
    }
}

#[test]
fn render_layers_decide_a_pick_as_they_decide_the_colour() {
    let mut renderer = headless();
    for (near_alpha, far_z, clears, seen) in
        [(1.0, -1.0, false, 0), (1.0, -1.0, true, 1), (0.5, -1.0, false, 1), (0.5, -3.0, false, 0)]
    {
        let mut scene = Scene::new();
        let panes =
            [add_pane(&mut scene, Color::RED.with_alpha(near_alpha), 1.0), add_pane(&mut scene, Color::BLUE, far_z)];
        scene.update_properties(panes[1], |properties| properties.render_layer = Some(1)).unwrap();
        add_pane(&mut scene, Color::BLACK, -2.0);
        let mut view = flat_view(2.0);
        view.depth_clearing_layers.extend(clears.then_some(1));
        let color = centre(&renderer.render_linear(&scene, &view).unwrap());
        assert_color(color, [[near_alpha, 0.0, 0.0], [0.0, 0.0, 1.0]][seen]);
        let hits = renderer.pick_all(&scene, &view, [32, 32]).unwrap();
        assert_eq!((hits[0].node, hits.len()), (panes[seen], 3));
    }
}

#[test]
fn glass_is_hit_and_hides_a_later_render_layer_behind_it() {
    let mut scene = Scene::new();
    let glass = add(&mut scene, Mesh::quad(), Material::glass(Color::RED), |node| node.at([0.0, 0.0, 1.0]));
    add(&mut scene, Mesh::quad(), Material::unlit(Color::BLUE), |node| node.render_layer(1));
    let (mut renderer, view) = (headless(), flat_view(2.0));
    assert!(centre(&renderer.render_linear(&scene, &view).unwrap())[2] < 0.5);
    assert_eq!(nodes_at(&mut renderer, &scene, &view, [[0.0, 0.0]]), [Some(glass)]);
}

#[test]
fn a_pick_sees_the_level_of_detail_that_is_drawn() {
    let mut scene = Scene::new();
    let mut half = Mesh::quad();
    half.indices.truncate(3);
    add(&mut scene, Mesh::quad().with_lod(0.5, half.indices), Material::unlit(Color::RED), |node| node);
    for mut renderer in both_draw_paths() {
        let view = flat_view(8.0);
        let image = renderer.render_linear(&scene, &view).unwrap();
        let corners = [[28, 31], [35, 32], [31, 28], [32, 35]];
        let hit = corners.map(|pixel| renderer.pick(&scene, &view, pixel).unwrap().is_some());
        assert_eq!(hit, corners.map(|pixel| image.pixel(pixel).unwrap()[0] > 0.5));
        assert_eq!(hit.iter().filter(|&&hit| hit).count(), 2);
    }
}

// case: far-from-origin
#[test]
fn picks_far_from_the_origin_are_within_a_millimetre() {
    let far = DVec3::new(-2.3e6, 5.4e6, 2.5e6);
    let mut scene = Scene::new();
    let parts = [-0.02, 0.0, 0.02].map(|x| far + DVec3::X * x);
    let nodes =
        parts.map(|at| add(&mut scene, Mesh::cube(), Material::default(), |node| node.at(at).scaled([0.01; 3])));
    let view = View::new(Camera::look_at(far + DVec3::new(0.01, 0.02, 0.08), far, DVec3::Y), [128, 128]);
    for path in [RasterPath::Hardware, RasterPath::Compute] {
        let mut renderer = headless_with(Settings::default().raster_path(path).small_size(96.0));
        for (node, face) in nodes.into_iter().zip(parts.map(|at| at + DVec3::Z * 0.005)) {
            let hit = renderer.pick(&scene, &view, query_at(&view, face)).unwrap().unwrap();
            assert!(hit.node == node && hit.position.distance(face) < 1e-3 && (hit.position.z - face.z).abs() < 1e-5);
        }
    }
}

#[test]
fn a_later_render_layer_is_picked_over_nearer_blended_ones_and_behind_opaque_ones() {
    let mut scene = Scene::new();
    let mut pane = |color: Color, z: f64, render_layer: i16| {
        add(&mut scene, Mesh::quad(), Material::unlit(color), |node| node.at([0.0, 0.0, z]).render_layer(render_layer))
    };
    let blended = [0, 1, 2].map(|layer| pane(Color::RED.with_alpha(0.3), 2.0 - f64::from(layer), layer));
    let wall = pane(Color::BLUE, 0.5, -1);
    for mut renderer in both_draw_paths() {
        for (has_wall, expected) in [(false, blended[2]), (true, blended[1])] {
            scene.set_visible(wall, has_wall).unwrap();
            let view = flat_view(2.0);
            assert_eq!(renderer.pick(&scene, &view, [32, 32]).unwrap().unwrap().node, expected);
            assert_eq!(renderer.pick_all(&scene, &view, [32, 32]).unwrap()[0].node, expected);
            assert_eq!(renderer.labels(&scene, &view).unwrap().hit([32, 32]).unwrap().node, expected);
        }
    }
}
