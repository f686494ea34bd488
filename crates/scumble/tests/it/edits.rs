//! An edit costs what it changes, and gives the picture that building the scene so would.

use std::collections::BTreeMap;

use scumble::glam::{DVec3, Vec3};
use scumble::*;

use crate::support::*;

type Change<'a> = (&'static str, &'a dyn Fn(&mut Scene, &mut View) -> Result<(), SceneError>);

/// The bytes that each change adds to a frame with a pick, and the items that it has the CPU visit.
fn costs(mut scene: Scene, mut view: View, changes: &[Change<'_>]) -> BTreeMap<&'static str, (u64, usize)> {
    let mut headless = validating(Settings::default());
    let mut frame = |scene: &Scene, view: &View| {
        headless.render(scene, view).unwrap();
        let stats = headless.stats().clone();
        headless.pick(scene, view, [3, 3]).unwrap();
        (stats.uploaded_bytes, stats.items_sorted)
    };
    frame(&scene, &view);
    let cost = |(name, change): &Change<'_>| {
        change(&mut scene, &mut view).unwrap();
        let (changed, still) = (frame(&scene, &view), frame(&scene, &view));
        (*name, (changed.0 - still.0, changed.1))
    };
    changes.iter().map(cost).collect()
}

#[track_caller]
fn assert_cheap(costs: impl Fn(usize) -> BTreeMap<&'static str, (u64, usize)>, most_bytes: u64) {
    let (small, large) = (costs(2000), costs(40_000));
    assert_eq!(small, large);
    assert!(large.values().all(|&(bytes, items)| bytes <= most_bytes && items < 10), "{large:?}");
}

#[test]
fn edits_to_nodes_upload_as_much_in_a_scene_twenty_times_as_large() {
    let costs = |count: usize| {
        let mut scene = Scene::new();
        let cubes = [(); 3].map(|()| node(&mut scene, Mesh::cube(), Material::default()));
        let all = scene.add_nodes(None, &Vec::from_iter(cubes.iter().cycle().take(count).cloned())).unwrap();
        let (one, other) = (all[500], all[900]);
        let sided = scene.add_material(Material::default().double_sided(true)).unwrap();
        let line = SelectionOutline::new(Color::WHITE, 1.0);
        let changes: [Change<'_>; _] = [
            ("hide", &|scene, _| scene.set_visible(one, false)),
            ("show", &|scene, _| scene.set_visible(one, true)),
            ("remove", &|scene, _| scene.remove(all[700])),
            ("add", &|scene, _| scene.add_child(one, cubes[0].clone()).map(drop)),
            ("reparent", &|scene, _| scene.set_parent(one, Some(other))),
            ("mirror", &|scene, _| scene.set_transform(one, Transform::IDENTITY.with_scale([-1.0; 3]))),
            ("new mesh", &|scene, _| {
                let content = node(scene, Mesh::quad(), Material::default()).content;
                scene.set_content(all[800], content)
            }),
            ("material", &|scene, _| scene.set_material(one, sided)),
            ("layers", &|scene, _| scene.update_properties(one, |it| (it.layers, it.class_label) = (Some(2), Some(1)))),
            ("ghost", &|scene, _| scene.set_tint(one, Color::WHITE.with_alpha(0.5))),
            ("override", &|scene, _| scene.set_overrides(other, Overrides::new().tint(Color::RED))),
            ("highlight", &|_, view| {
                view.highlights = vec![Highlight::new([other], line)];
                Ok(())
            }),
            ("hide in the view", &|_, view| {
                view.visibility.hidden = NodeSet::from_iter([all[100]]);
                Ok(())
            }),
            ("ghost in the view", &|_, view| {
                view.visibility.ghost = Some(Ghost::new([all[200]]));
                Ok(())
            }),
        ];
        costs(scene, flat_view(4.0), &changes)
    };
    assert_cheap(costs, 4000);
}

#[test]
fn edits_to_other_kinds_upload_as_much_however_large_those_are() {
    let costs = |count: usize| {
        let mut scene = Scene::new();
        let row = || (0..count).map(|i| Vec3::new((i % 40) as f32, (i / 40) as f32, 0.0));
        let cloud = scene.add(Node::points(Points::new(row()))).unwrap();
        let texture = scene.add_texture(Texture::rgba8([count as u32 / 20, 20], vec![9; 4 * count])).unwrap();
        let mesh = scene.add_mesh(Mesh::new(row(), 0..count as u32 / 3 * 3)).unwrap();
        let material = scene.add_material(Material::default().texture(TextureSlot::Color, texture)).unwrap();
        scene.add(Node::mesh(mesh, material)).unwrap();
        let group = scene.add(Node::empty().painter(Painter::new())).unwrap();
        let dot = Node::path(PathShape::new(Path::ellipse([0.3, 0.3])).fill(Color::RED));
        let dots =
            scene.add_nodes(Some(group), &Vec::from_iter(row().map(|at| dot.clone().at(at.as_dvec3())))).unwrap();
        let texts = scene.add_nodes(None, &vec![Node::text(Text::new("old")); count / 20]).unwrap();
        let lines = scene.add_nodes(None, &vec![Node::lines(Lines::strip([[0.0; 3], [1.0; 3]])); count / 20]).unwrap();
        let balls = scene.add_nodes(None, &vec![Node::sdf(Sdf::sphere(1.0), material); count / 20]).unwrap();
        let changes: [Change<'_>; _] = [
            ("append", &|scene, _| scene.append_points(cloud, [[0.0; 3]; 10])),
            ("append again", &|scene, _| scene.append_points(cloud, [[0.0; 3]; 10])),
            ("vertices", &|scene, _| scene.write_vertices(mesh, 7, &MeshVertices::new([[1.0; 3]; 10]))),
            ("texels", &|scene, _| scene.write_texture(texture, [3, 4], &Texture::rgba8([2, 2], [1; 16]))),
            ("member", &|scene, _| scene.update_transform(dots[90], |it| it.translation.x += 1e-3)),
            ("text", &|scene, _| scene.set_content(texts[50], Text::new("dolo"))),
            ("line", &|scene, _| scene.set_content(lines[50], Lines::strip([[0.0; 3], [2.0; 3]]))),
            ("shape", &|scene, _| scene.set_sdf(balls[50], Sdf::sphere(2.0))),
        ];
        let mut costs = costs(scene, view_from([0.0, 0.0, 50.0]), &changes);
        // With so few opaque items, the CPU sorts them all.
        costs.values_mut().for_each(|(_, items)| *items = 0);
        costs
    };
    let (small, large) = (costs(4000), costs(40_000));
    assert_eq!(small, large);
    assert!(large.values().all(|&(bytes, _)| bytes < 2000), "{large:?}");
}

/// Coincident quads, so that any slip in the order shows.
#[test]
fn a_patched_order_breaks_ties_as_the_assembler_does() {
    let (mut scene, mut random) = (Scene::new(), Random::new(5));
    let coarse = Mesh::quad().with_lod(0.01, [0, 1, 2]);
    let meshes = [Mesh::quad(), Mesh::quad(), coarse].map(|mesh| scene.add_mesh(mesh).unwrap());
    let materials =
        [false, true].map(|sided| scene.add_material(Material::unlit(Color::WHITE).double_sided(sided)).unwrap());
    let quad = |random: &mut Random| {
        let at = DVec3::new(random.0.i32(-8..8).into(), random.0.i32(-8..8).into(), 0.0);
        Node::mesh(random.choose(&meshes), random.choose(&materials)).tint(random.color()).at(at)
    };
    let groups = scene.add_nodes(None, &vec![Node::empty(); 4]).unwrap();
    let [compute, hardware] = [RasterPath::Compute, RasterPath::Hardware].map(|it| Settings::default().raster_path(it));
    let mut renderers = [compute.clone().draw_path(DrawPath::Indirect), compute.draw_path(DrawPath::Direct), hardware]
        .map(headless_with);
    let mut nodes = Vec::new();
    for round in 0..60 {
        for _ in 0..random.choose(&[1, 1, 3, 40]) {
            let (group, node) =
                (random.choose(&groups), random.choose(if nodes.is_empty() { &groups } else { &nodes }));
            // Some of the handles are stale.
            _ = match random.0.u8(..if round == 0 { 1 } else { 24 }) {
                0 => scene
                    .add_nodes(Some(group), &Vec::from_iter((0..600).map(|_| quad(&mut random))))
                    .map(|new| nodes.extend(new)),
                1 | 2 => scene.update_properties(group, |it| it.visible ^= true),
                3..8 => scene.add_child(group, quad(&mut random)).map(|new| nodes.push(new)),
                8..12 => scene.remove(node),
                12..16 => scene.set_parent(node, Some(group)),
                16 => scene.update_properties(node, |it| it.order = Some(random.0.i32(-1..2))),
                17 => scene.update_properties(node, |it| it.layers = Some(2)),
                18 => scene.set_parent(group, None),
                _ => scene.set_content(node, quad(&mut random).content),
            };
        }
        let view = flat_view(18.0).layers(if round % 3 == 0 { 1 } else { u32::MAX });
        let [patched, assembled, in_order] = renderers.each_mut().map(|it| it.render_linear(&scene, &view).unwrap());
        assert_eq!(differing(&patched, &assembled, 0.0), 0, "round {round}");
        assert_eq!(differing(&patched, &in_order, 0.002), 0, "round {round}");
    }
}

#[test]
fn members_that_wander_through_a_large_group_look_as_if_they_had_been_put_there() {
    let (mut scene, mut random) = (Scene::new(), Random::new(6));
    let group = scene.add(Node::empty().painter(Painter::new())).unwrap();
    let faded = scene.add_child(group, Node::empty().painter(Painter::new().opacity(0.5))).unwrap();
    let mut members = vec![faded];
    for number in 0..3000 {
        let shape = PathShape::new(Path::ellipse([0.06, 0.04])).fill(random.color());
        let node = Node::path(shape).at(random.vector(-2.0, 2.0).with_z(0.0).as_dvec3());
        members.push(scene.add_child(if number % 100 == 0 { faded } else { group }, node).unwrap());
    }
    let mut headless = headless();
    for round in 0..12 {
        for _ in 0..30 {
            let (member, step) =
                (random.choose(&members[..if round % 2 == 0 { 3001 } else { 102 }]), random.vector(-0.2, 0.2));
            scene.update_transform(member, |it| it.translation += step.with_z(0.0).as_dvec3()).unwrap();
        }
        scene.set_content(members[7], PathShape::new(Path::rect([0.5, 0.1])).fill(random.color())).unwrap();
        // From afar, a pixel needs more of the index than is listed.
        for view in [flat_view(5.0), flat_view(60.0)].map(|view| view.msaa(Msaa::X4)) {
            let found = headless.render_linear(&scene, &view).unwrap();
            assert_same(&found, &headless.render_linear(&scene.clone(), &view).unwrap());
        }
    }
}

#[test]
fn written_parts_of_assets_look_as_whole_ones_do() {
    let (mut scene, mut random, mut headless) = (Scene::new(), Random::new(7), headless());
    let mut noise =
        |size: [u32; 2]| Texture::rgba8(size, Vec::from_iter((0..4 * size[0] * size[1]).map(|_| random.0.u8(..))));
    let texture = scene.add_texture(noise([75, 53])).unwrap();
    let material = Material::unlit(Color::WHITE).alpha_mode(AlphaMode::Opaque).texture(TextureSlot::Color, texture);
    let (mesh, material) = (scene.add_mesh(Mesh::quad()).unwrap(), scene.add_material(material).unwrap());
    for (x, size) in [(-0.9, 2.0), (0.6, 0.7), (1.5, 0.2)] {
        scene.add(Node::mesh(mesh, material).at([x, 0.0, 0.0]).scaled([size; 3])).unwrap();
    }
    let cloud = scene.add(Node::points(Points::new([[0.0, 1.5, 0.0]]))).unwrap();
    let mut last = headless.render_linear(&scene, &flat_view(4.0)).unwrap();
    for round in 1..6 {
        scene.write_texture(texture, [11 * round, 53 - 9 * round], &noise([17, 9])).unwrap();
        scene.write_vertices(mesh, 1, &MeshVertices::new([[0.5, -0.1 * round as f32, 0.0]])).unwrap();
        scene
            .append_points(cloud, (0..round * round).map(|i| [0.1 * i as f32 - 1.5, 1.0 + 0.15 * round as f32, 0.0]))
            .unwrap();
        let found = headless.render_linear(&scene, &flat_view(4.0)).unwrap();
        assert_same(&found, &headless.render_linear(&scene.clone(), &flat_view(4.0)).unwrap());
        assert!(differing(&found, &std::mem::replace(&mut last, found.clone()), 0.0) > 20);
    }
}
