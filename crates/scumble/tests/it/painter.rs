//! Painter groups: order, depth, opacity, members of each kind, picks and updates.

use scumble::glam::{DVec2, DVec3, Quat};
use scumble::*;

use crate::path_shapes::{filled, red_area, smooth_view};
use crate::support::*;
use crate::transparency::MODES;

fn group_of(scene: &mut Scene, group: Node, members: impl IntoIterator<Item = Node>) -> Vec<NodeId> {
    let painter = group.painter.unwrap_or_default();
    let group = scene.add(group.painter(painter)).unwrap();
    [group].into_iter().chain(members.into_iter().map(|member| scene.add_child(group, member).unwrap())).collect()
}

fn square(side: f64, color: Color) -> Node {
    filled(Path::rect([side; 2]), color)
}

// case: tilted-art
#[test]
fn art_tilted_80_degrees_keeps_its_order_and_a_cube_just_in_front_hides_it() {
    let (mut scene, mut random, tilt) = (Scene::new(), Random::new(80), Quat::from_rotation_x(-80f32.to_radians()));
    let disc = |_| {
        (
            random.vector(-1.6, 1.6).truncate().as_dvec2(),
            f64::from(random.between(0.2, 0.5)),
            random.color(),
            random.color(),
        )
    };
    let discs: Vec<(DVec2, f64, Color, Color)> = (0..200).map(disc).collect();
    let members = discs.iter().map(|&(center, radius, fill, stroke)| {
        Node::path(PathShape::new(Path::circle(radius)).fill(fill).stroke(Stroke::new(stroke, 0.1)))
            .at(center.extend(0.0))
    });
    let nodes = group_of(&mut scene, Node::empty().rotated(tilt), members);
    let normal = tilt.as_dquat().normalize() * DVec3::Z;
    let place = |cube: Node| cube.rotated(tilt).scaled([0.5, 0.5, 0.002]).at(normal * 0.002);
    let cube = add(&mut scene, Mesh::cube(), Material::unlit(Color::WHITE), place);

    let (mut headless, mut view) = (headless(), view_from([0.0, 0.0, 3.5]));
    view.size = [192, 192];
    let first = headless.render_linear(&scene, &view).unwrap();
    for sort in [OpaqueSort::Submission, OpaqueSort::FrontToBack, OpaqueSort::BackToFront] {
        assert_same(&first, &headless.render_linear(&scene, &view.clone().opaque_sort(sort)).unwrap());
    }
    let (ids, mut checked) = (headless.labels(&scene, &view).unwrap().ids(IdKind::Node), [0, 0]);
    for (index, &color) in first.pixels().iter().enumerate() {
        let pixel = [index as u32 % 192, index as u32 / 192];
        let (eye, ahead) =
            (view.camera.position, view.camera.unproject(pixel.map(|at| f64::from(at) + 0.5), 1.0, view.size));
        let distance = -eye.dot(normal) / (ahead - eye).dot(normal);
        let world = eye + (ahead - eye) * distance;
        let point = (tilt.as_dquat().normalize().inverse() * world).truncate();
        let outside = |&(center, radius, ..): &(DVec2, f64, Color, Color)| point.distance(center) - radius;
        let near_an_edge = discs.iter().any(|disc| (outside(disc).abs() - 0.05).abs() < 1e-3);
        let node = scene.pick_table().resolve(ids[index]).map(|candidate| candidate.node);
        if distance < 0.0 || near_an_edge || (point.abs().max_element() - 0.25).abs() < 0.03 {
            continue;
        } else if point.abs().max_element() < 0.25 {
            assert_color(color, [1.0; 4]);
            assert_eq!(node, Some(cube));
            checked[0] += 1;
        } else if let Some(top) = discs.iter().rposition(|disc| outside(disc) < 0.05) {
            assert_color(color, if outside(&discs[top]) < -0.05 { discs[top].2 } else { discs[top].3 }.to_array());
            assert_eq!(node, Some(nodes[1 + top]));
            checked[1] += 1;
            if checked[1] % 1500 == 0 {
                let hit = headless.pick(&scene, &view, pixel).unwrap().unwrap();
                assert!(hit.position.distance(world) < 1e-3 && hit.normal.as_dvec3().dot(normal) > 0.999, "{hit:?}");
            }
        } else {
            assert_eq!((color, node), ([0.0, 0.0, 0.0, 1.0], None));
        }
    }
    assert!(checked[0] > 100 && checked[1] > 5000, "{checked:?}");
    assert_eq!(scene.plan(&view).unwrap().draws, 3);
}

#[test]
fn members_of_every_kind_paint_in_traversal_order_whatever_their_depth_in_every_mode() {
    let mut scene = Scene::new();
    let near = node(&mut scene, Mesh::quad(), Material::unlit(Color::RED)).at([0.0, 0.0, 0.5]).order(9);
    let far = node(&mut scene, Mesh::sphere(), Material::unlit(Color::BLUE.with_alpha(0.5))).at([0.0, 0.0, -0.5]);
    let last = Node::text(Text::new("■").fill(Color::GREEN.with_alpha(0.5)));
    let nodes = group_of(&mut scene, Node::empty().rotated(Quat::from_rotation_y(1.0)), [near, far, last]);
    add_pane(&mut scene, Color::WHITE.with_alpha(0.5), -2.0);
    add_pane(&mut scene, Color::BLACK.with_alpha(0.2), 2.0);
    let mut headless = headless();
    for mode in MODES {
        let view = view_from([0.0, 0.0, 4.0]).transparency(mode);
        assert_color(centre(&headless.render_linear(&scene, &view).unwrap()), [0.2, 0.4, 0.2]);
    }
    let hits = headless.pick_all(&scene, &view_from([0.0, 0.0, 4.0]), [32, 32]).unwrap();
    assert_eq!(hits.iter().map(|hit| hit.node).collect::<Vec<_>>()[1..4], [nodes[3], nodes[2], nodes[1]]);
    assert!(hits[1..4].iter().all(|hit| hit.position.length() < 0.1));
}

#[test]
fn a_translucent_group_is_one_layer_that_hides_nothing() {
    let mut scene = Scene::new();
    add_pane(&mut scene, Color::GREEN.with_alpha(0.5), -1.0);
    let faded = Node::empty().painter(Painter::new().opacity(0.5));
    group_of(&mut scene, faded, [square(2.0, Color::RED), square(1.0, Color::BLUE)]);
    let (mut headless, view) = (headless(), flat_view(4.0));
    for mode in [Transparency::Sorted, Transparency::Exact] {
        let image = headless.render_linear(&scene, &view.clone().transparency(mode)).unwrap();
        assert_color(centre(&image), [0.0, 0.25, 0.5]);
        assert_color(pixel_at(&image, &view, [0.75, 0.0, 0.0]), [0.5, 0.0, 0.0]);
    }
}

#[test]
fn opacities_multiply_at_any_depth_of_nesting() {
    let mut scene = Scene::new();
    let faded = || Node::empty().painter(Painter::new().opacity(0.95));
    let top = scene.add(faded()).unwrap();
    let innermost = (1..40).fold(top, |parent, _| scene.add_child(parent, faded()).unwrap());
    scene.add_child(innermost, square(2.0, Color::RED)).unwrap();
    scene.add_child(top, square(0.5, Color::BLUE).at([0.75, 0.0, 0.0])).unwrap();
    let (view, mut headless) = (flat_view(4.0), headless());
    let image = headless.render_linear(&scene, &view).unwrap();
    assert_color(centre(&image), [0.95f32.powi(40), 0.0, 0.0]);
    assert_color(pixel_at(&image, &view, [0.75, 0.0, 0.0]), [0.0, 0.0, 0.95]);
}

#[test]
fn a_group_blends_in_its_own_space() {
    let mut headless = headless();
    for (space, half) in [(BlendSpace::Linear, 0.5), (BlendSpace::Srgb, 0.214)] {
        let (mut scene, group) = (Scene::new(), Node::empty().painter(Painter::new().blend_space(space)));
        let veil = square(1.0, Color::WHITE).tint(Color::BLUE.with_alpha(0.5));
        group_of(&mut scene, group, [square(1.0, Color::RED), veil]);
        assert_color(centre(&headless.render_linear(&scene, &flat_view(4.0)).unwrap()), [half, 0.0, half]);
    }
}

#[test]
fn a_mesh_looks_the_same_in_a_group_as_outside_it() {
    let texels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 0, 60]].concat();
    let colored = Mesh::quad().with_colors([Color::RED, Color::GREEN, Color::WHITE, Color::BLUE]);
    let mut headless = headless();
    for (case, eye) in [0, 1, 2, 3].into_iter().flat_map(|case| [(case, 2.0), (case, -2.0)]) {
        let [outside, inside] = [false, true].map(|grouped| {
            let mut scene = Scene::new();
            let image = scene.add_texture(Texture::rgba8([2, 2], texels.clone())).unwrap();
            let textured = Material::unlit(Color::WHITE).texture(TextureSlot::Color, image);
            let (mesh, material) = match case {
                0 => (Mesh::quad(), Material::new(Color::RED).double_sided(true)),
                1 => (colored.clone(), Material::unlit(Color::WHITE.with_alpha(0.5))),
                2 => (Mesh::quad(), textured.alpha_mode(AlphaMode::Blend)),
                _ => (Mesh::quad(), textured.alpha_mode(AlphaMode::Mask(0.5))),
            };
            let member = node(&mut scene, mesh, material).scaled([-1.1, 1.0, 1.0]).rotated(Quat::from_rotation_z(0.2));
            let group = scene.add(Node::empty().rotated(Quat::from_rotation_y(0.4))).unwrap();
            scene.set_painter(group, grouped.then(Painter::new)).unwrap();
            scene.add_child(group, member).unwrap();
            headless.render_linear(&scene, &view_from([0.0, 0.0, eye])).unwrap()
        });
        assert_eq!(covered(&inside) > 1000, case == 0 || eye > 0.0, "case {case}");
        assert!(differing(&outside, &inside, 0.02) <= 4, "case {case} from {eye}");
    }
}

#[test]
fn picks_and_views_pass_over_members_that_they_do_not_want() {
    let mut scene = Scene::new();
    let copies = [Instance::at([-1.0, 0.0, 0.0]), Instance::at([0.0, 0.0, 0.0])];
    let members = [
        square(1.0, Color::RED).instances(copies),
        square(1.0, Color::GREEN).layers(2),
        square(1.0, Color::BLUE).pickable(false).layers(2),
        square(1.0, Color::TRANSPARENT),
    ];
    let nodes = group_of(&mut scene, Node::empty(), members);
    let mut headless = headless();
    for (layers, color, node, instance) in [(3, [0.0, 0.0, 1.0], 2, None), (1, [1.0, 0.0, 0.0], 1, Some(1))] {
        let view = flat_view(4.0).layers(layers);
        assert_color(centre(&headless.render_linear(&scene, &view).unwrap()), color);
        let hit = headless.pick(&scene, &view, [32, 32]).unwrap().unwrap();
        assert_eq!((hit.node, hit.instance), (nodes[node], instance));
    }
    let area = SelectQuery::rectangle([30.0, 30.0], [34.0, 34.0]);
    assert_eq!(headless.select(&scene, &flat_view(4.0), &area.clone()).unwrap().len(), 1);
    assert_eq!(headless.select(&scene, &flat_view(4.0), &area.hidden_too(true)).unwrap().len(), 2);
}

#[test]
fn thousands_of_members_keep_their_mean_when_each_is_smaller_than_a_pixel() {
    let (mut scene, dot) = (Scene::new(), square(0.5, Color::RED));
    let at = |i: i32| [f64::from(i % 100) - 49.5, f64::from(i / 100) - 49.5, 0.0];
    group_of(&mut scene, Node::empty(), (0..10_000).map(|i| dot.clone().at(at(i))));
    let mut headless = headless();
    // Each covers its share of what those before it left, so four of a sixteenth make a little under a quarter.
    let image = headless.render_linear(&scene, &flat_view(128.0).msaa(Msaa::X4)).unwrap();
    assert!((red_area(&image) / 2500.0 - (1.0 - (15.0f64 / 16.0).powi(4))).abs() < 0.002);
    assert_eq!(red_area(&headless.render_linear(&scene, &flat_view(16.0)).unwrap()), 1024.0);
}

#[test]
fn a_group_far_from_the_origin_looks_as_it_does_there() {
    let mut headless = headless();
    let [near, far] = [DVec3::ZERO, DVec3::new(-2.3e6, 5.4e6, 2.5e6)].map(|offset| {
        let mut scene = Scene::new();
        let path = Path::circle(0.01).transformed(glam::DAffine2::from_translation(offset.truncate()));
        let members = [filled(path, Color::RED), square(0.01, Color::BLUE).at(offset + 0.005)];
        group_of(&mut scene, Node::empty().at([0.0, 0.0, offset.z]), members);
        let mut view = smooth_view();
        view.camera = Camera::look_at(offset + DVec3::new(0.02, 0.0, 0.05), offset, DVec3::Y);
        headless.render_linear(&scene, &view).unwrap()
    });
    assert!(covered(&near) > 500 && differing(&near, &far, 0.01) == 0);
}

#[test]
fn every_change_shows_as_it_would_to_a_fresh_renderer() {
    let mut scene = Scene::new();
    let quad = node(&mut scene, Mesh::quad(), Material::unlit(Color::GREEN)).scaled([20.0; 3]);
    let part = quad.content.parts()[0];
    let nodes = group_of(&mut scene, Node::empty(), [quad, square(9.0, Color::RED), square(5.0, Color::BLUE)]);
    let clip = scene.add(Node::empty().clip(Path::circle(6.0)).at([-20.0, 0.0, 0.0])).unwrap();
    scene.set_parent(nodes[3], Some(clip)).unwrap();
    type Change<'a> = &'a dyn Fn(&mut Scene) -> Result<(), SceneError>;
    let changes: [Change<'_>; 10] = [
        &|scene| scene.set_transform(nodes[2], Transform::from_translation([18.0, 3.0, 0.0])),
        &|scene| scene.set_tint(nodes[2], [0.5; 3]),
        &|scene| scene.set_transform(nodes[0], Transform::from_translation([0.0, 7.0, 0.0])),
        &|scene| scene.set_painter(nodes[0], Some(Painter::new().opacity(0.5))),
        &|scene| scene.set_content(nodes[3], Node::text(Text::new("8").size(30.0)).content),
        &|scene| scene.set_transform(clip, Transform::from_translation([-20.0, -15.0, 0.0])),
        &|scene| scene.set_clip(nodes[0], Some(Path::rect([36.0, 8.0]).into())),
        &|scene| scene.replace_mesh(part.mesh, Mesh::sphere()).map(drop),
        &|scene| scene.set_visible(nodes[2], false),
        &|scene| scene.remove(nodes[0]),
    ];
    let (mut headless, view) = (headless(), smooth_view());
    let mut before = headless.render_linear(&scene, &view).unwrap();
    for (number, change) in changes.iter().enumerate() {
        change(&mut scene).unwrap();
        let after = headless.render_linear(&scene, &view).unwrap();
        assert!(differing(&before, &after, 0.01) > 0, "change {number} does not show");
        // A clone is another scene, so nothing that the renderer holds applies to it.
        assert_same(&after, &headless.render_linear(&scene.clone(), &view).unwrap());
        before = after;
    }
}

#[test]
fn batching_culling_and_the_draw_path_leave_the_bytes_alone() {
    let (mut scene, mut random) = (Scene::new(), Random::new(3));
    for number in 0..120 {
        let color = random.color().with_alpha(random.choose(&[0.5, 1.0]));
        let node = match number % 3 {
            0 => filled(Path::circle(0.5), color),
            1 => Node::text(Text::new("Ag").fill(color).facing_camera(true)),
            _ => node(&mut scene, Mesh::cube(), Material::unlit(color)).clip(Path::circle(0.5)),
        };
        scene.add(node.transform(random.transform(3.0, 1.0))).unwrap();
    }
    let (mut view, [mut direct, mut indirect]) = (view_from([0.0, 0.0, 4.0]).msaa(Msaa::X4), both_draw_paths());
    let expected = direct.render_linear(&scene, &view).unwrap();
    assert_same(&expected, &indirect.render_linear(&scene, &view).unwrap());
    (view.batching, view.culling) = (false, false);
    assert_same(&expected, &direct.render_linear(&scene, &view).unwrap());
    assert!(covered(&expected) > 1000);
}
