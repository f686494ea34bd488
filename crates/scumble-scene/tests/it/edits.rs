//! A render list that follows edits equals one that is built afresh, and costs what the edits touch.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Item, ListedBatch, Phase};
use scumble_scene::*;

use crate::support::{seeded, stage};

/// All that a reader can tell of a scene's list, with no index that depends on its history.
fn described(scene: &Scene) -> impl PartialEq + std::fmt::Debug + use<> {
    let (list, posed) = (scene.render_list(), scene.posed(StepPose::Interpolated));
    let of_item = |item: &Item| {
        let (state, record) = (*list.state(item), list.record(item.slot));
        let identity = (list.ranking().node_and_id(item.slot), record.instance(), record.class_label);
        (item.slot, item.mesh, item.material, state, *list.traits(item), identity, posed.world_from_local(item.slot))
    };
    let phases = [Phase::Opaque, Phase::Blended].map(|phase| Vec::from_iter(list.items(phase).iter().map(of_item)));
    let slots = |batch: &ListedBatch| Vec::from_iter(batch.items.iter().map(|it| it.slot));
    // Meshes have no order among their batches.
    let all = (0..list.batches.end() as u32).map(|number| slots(list.batches.get(number)));
    let all = BTreeSet::from_iter(all.filter(|slots| !slots.is_empty()));
    let batches = (all, Vec::from_iter(list.batches.of_others().map(slots)));
    let counts = (list.count(Phase::Opaque), list.has_explicit_order(), list.states_in_use().count());
    let notes = (list.lights.clone(), list.non_finite.clone());
    (phases, batches, counts, notes, scene.rough_bounds(), scene.pick_table().candidates().to_vec())
}

struct Editor {
    scene: Scene,
    history: History,
    meshes: [MeshId; 2],
    materials: [MaterialId; 2],
    /// Those that were added on their own. Most others are in crowds.
    nodes: Vec<NodeId>,
}

impl Editor {
    fn new() -> Self {
        let (mut scene, mesh, material) = stage();
        let meshes = [mesh, scene.add_mesh(Mesh::quad()).unwrap()];
        let materials = [material, scene.add_material(Material::default()).unwrap()];
        let nodes = vec![scene.add(Node::empty()).unwrap()];
        Self { scene, history: History::new(), meshes, materials, nodes }
    }

    /// Stale handles and cycles are refused, which is part of the test.
    fn edit(&mut self, kind: u8, [a, b, c]: [usize; 3]) -> Result<()> {
        let Self { scene, history, nodes, .. } = self;
        let (node, other) = (nodes[a % nodes.len()], nodes[b % nodes.len()]);
        let (mesh, material, flip) = (self.meshes[b % 2], self.materials[c % 2], c % 3 == 0);
        let part = Node::mesh(mesh, material).at([(c % 7) as f64, 1.0, 0.0]);
        let scale =
            Transform::from_translation([0.0, (b % 5) as f64, 0.0]).with_scale([[1.0, -1.0, 2.0, f32::NAN][c % 4]; 3]);
        match kind {
            0 => nodes.push(scene.add(part)?),
            1..4 => nodes.push(scene.add_child(node, part)?),
            4 => nodes.push(scene.add_nodes(Some(node), &vec![part; 600])?[a % 600]),
            5 => nodes.push(scene.add_child(node, Node::light(Light::point(1.0)))?),
            // So deep that its labels run out.
            6 => {
                for _ in 0..12 {
                    nodes.push(scene.add_child(nodes[nodes.len() - 1], part.clone())?);
                    scene.render_list();
                }
            }
            7 if flip => scene.remove(node)?,
            7 => history.apply(scene, [Edit::Remove(node)])?,
            8 => history.apply(scene, [Edit::Parent(node, Some(other).filter(|_| !flip))])?,
            9..13 => scene.update_properties(node, |properties| properties.visible ^= true)?,
            13 => scene.set_transform(node, scale)?,
            14 => scene.set_tint(node, Color::WHITE.with_alpha(if flip { 0.5 } else { 1.0 }))?,
            15 => scene
                .update_properties(node, |it| (it.layers, it.class_label) = (Some(b as u32 % 4), Some(c as u32 % 3)))?,
            16 => scene
                .update_properties(node, |it| (it.order, it.render_layer) = (flip.then_some(1), Some(b as i16 % 2)))?,
            17 => scene.set_content(node, if flip { Content::Empty } else { part.content })?,
            18 => _ = history.add_instance(scene, node, Instance::new(scale).class_label(9))?,
            19 => history.apply(scene, [Edit::Instance(node, b as u32 % 3, None)])?,
            20 => scene.update_instance(node, b as u32 % 3, |instance| instance.visible ^= true)?,
            21 => scene.update_material(material, |material| material.double_sided ^= true)?,
            22 => drop(scene.replace_mesh(mesh, if flip { Mesh::default() } else { Mesh::cube() })?),
            23 => {
                scene.set_overrides(node, if flip { Overrides::NONE } else { Overrides::new().material(material) })?
            }
            24 if scene.len() < 3000 => nodes.push(scene.clone_subtree(node, Some(other))?),
            25 => _ = history.redo(scene),
            _ => _ = history.undo(scene),
        }
        Ok(())
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_list_that_follows_edits_equals_a_fresh_one(edits in prop::collection::vec((0..28u8, any::<[usize; 3]>(), 0..3u8), 1..70)) {
        let mut editor = Editor::new();
        for (kind, choices, looks) in edits {
            let _ = editor.edit(kind, choices);
            if looks > 0 {
                // A clone has nothing that was derived from the original.
                prop_assert!(described(&editor.scene) == described(&editor.scene.clone()));
            }
        }
    }
}

/// Groups of a hundred cubes.
fn crowd(count: usize) -> (Scene, Vec<NodeId>, Node) {
    let (mut scene, mesh, material) = stage();
    let (cube, mut cubes) = (Node::mesh(mesh, material), Vec::new());
    for _ in 0..count / 100 {
        let group = scene.add(Node::empty()).unwrap();
        cubes.extend(scene.add_nodes(Some(group), &vec![cube.clone(); 100]).unwrap());
    }
    (scene, cubes, cube)
}

#[test]
fn an_edit_visits_as_many_slots_in_a_scene_ten_times_as_large() {
    let visits = |count: usize| {
        let (mut scene, cubes, cube) = crowd(count);
        let (node, far) = (cubes[250], cubes[750]);
        let new = scene.add_material(Material::default().double_sided(true)).unwrap();
        type Change<'a> = &'a dyn Fn(&mut Scene) -> Result<()>;
        let edits: [(&str, Change<'_>); 12] = [
            ("hide", &|scene| scene.set_visible(node, false)),
            ("show", &|scene| scene.set_visible(node, true)),
            ("remove", &|scene| scene.remove(cubes[251])),
            ("add", &|scene| scene.add_child(node, cube.clone()).map(drop)),
            ("reparent", &|scene| scene.set_parent(node, Some(far))),
            ("mirror", &|scene| scene.set_transform(node, Transform::IDENTITY.with_scale([-1.0; 3]))),
            ("move", &|scene| scene.set_transform(cubes[3], Transform::from_translation([9.0; 3]))),
            ("material", &|scene| scene.set_material(node, new)),
            ("its state", &|scene| scene.update_material(new, |material| material.double_sided = false)),
            ("labels", &|scene| scene.update_properties(node, |it| (it.layers, it.class_label) = (Some(2), Some(3)))),
            ("ghost", &|scene| scene.set_tint(node, Color::WHITE.with_alpha(0.5))),
            ("override", &|scene| scene.set_overrides(far, Overrides::new().material(new))),
        ];
        let mut before = scene.visited();
        BTreeMap::from(edits.map(|(name, edit)| {
            edit(&mut scene).unwrap();
            (name, scene.visited() - std::mem::replace(&mut before, scene.visited()))
        }))
    };
    let (small, large) = (visits(20_000), visits(200_000));
    assert_eq!(small, large);
    assert!(large.values().all(|&count| count < 150), "{large:?}");
}

#[test]
fn a_large_subtree_that_is_hidden_comes_back_as_it_was() {
    let (mut scene, cubes, cube) = crowd(100);
    scene.add_nodes(Some(cubes[0]), &vec![cube; 5000]).unwrap();
    let items = scene.render_list().items(Phase::Opaque).to_vec();
    scene.set_visible(cubes[0], false).unwrap();
    assert_eq!(scene.render_list().count(Phase::Opaque), 99);
    scene.set_visible(cubes[0], true).unwrap();
    assert_eq!(scene.render_list().items(Phase::Opaque), items);
}

#[test]
fn a_ranking_keeps_the_ids_of_its_own_moment() {
    let (mut scene, cubes, _) = crowd(1000);
    let before = scene.render_list().ranking().clone();
    scene.remove(cubes[10]).unwrap();
    scene.set_parent(cubes[999], Some(cubes[0])).unwrap();
    let ids = |ranking: &internal::Ranking| [500, 999].map(|at| ranking.node_and_id(cubes[at].index()).unwrap());
    assert_eq!(ids(scene.render_list().ranking()), [(cubes[500], 501), (cubes[999], 2)]);
    assert_eq!(ids(&before), [(cubes[500], 501), (cubes[999], 1000)]);
}

/// Every node with its parent and all that it holds, and the assets.
fn contents(scene: &Scene) -> impl PartialEq + std::fmt::Debug + use<> {
    let of_node = |node| {
        let indices = Vec::from_iter(scene.instances(node).unwrap().map(|(index, _)| index));
        (node, scene.parent(node).unwrap(), scene.node(node).unwrap(), indices)
    };
    let (meshes, textures) = (scene.meshes().map(|(_, it)| it.clone()), scene.textures().map(|(_, it)| it.clone()));
    (Vec::from_iter(scene.nodes().map(of_node)), Vec::from_iter(meshes), Vec::from_iter(textures), scene.time())
}

#[test]
fn every_edit_is_undone_and_redone_exactly() {
    let (mut scene, mesh, material) = stage();
    let texture = scene.add_texture(Texture::rgba8([2, 2], [7; 16])).unwrap();
    let [first, middle, last] = [(); 3].map(|()| scene.add(Node::mesh(mesh, material)).unwrap());
    let child = scene.add_child(middle, Node::mesh(mesh, material).instances([Instance::at([1.0; 3]); 3])).unwrap();
    let cloud = scene.add(Node::points(Points::new([[0.0; 3]]))).unwrap();
    let mut effects = Effects::default();
    effects.selection = Some(SelectionOutline::new(Color::RED, 2.0));
    let edits = [
        Edit::Name(first, Some("first".into())),
        Edit::Tint(first, Color::RED),
        Edit::Payload(first, Payload([1; 4])),
        Edit::Overrides(middle, Overrides::new().tint(Color::BLUE)),
        Edit::Effects(first, Box::new(effects)),
        Edit::Skin(first, Some(Skin::new([(child, glam::Mat4::IDENTITY)]))),
        Edit::Painter(last, Some(Painter::new())),
        Edit::Clip(last, Some(Path::ellipse([1.0, 2.0]).into())),
        Edit::Instance(child, 1, None),
        Edit::Instance(child, 2, Some(Instance::at([2.0; 3]))),
        Edit::Instance(last, 0, Some(Instance::at([3.0; 3]))),
        Edit::Remove(middle),
        Edit::Instances(last, None),
        Edit::Parent(first, Some(last)),
        Edit::AppendPoints(cloud, Box::new(Vertices::new([[1.0; 3]]))),
        Edit::Vertices(mesh, 2, Box::new(MeshVertices::new([[5.0; 3]]))),
        Edit::Mesh(mesh, Box::new(Mesh::quad())),
        Edit::Texels(texture, [1, 0], Box::new(Texture::rgba8([1, 2], [9; 8]))),
        Edit::Texture(texture, Box::new(Texture::rgba8([1, 1], [1; 4]))),
        Edit::Time(2.0),
    ];
    let (mut history, mut states) = (History::new(), vec![contents(&scene)]);
    for edit in edits {
        history.apply(&mut scene, [edit]).unwrap();
        states.push(contents(&scene));
        // Nodes that the history knows nothing of must not take what it will need again.
        let passing = scene.add(Node::empty()).unwrap();
        scene.remove(passing).unwrap();
    }
    history.add(&mut scene, Some(last), Node::empty()).unwrap();
    states.push(contents(&scene));
    assert!(states.windows(2).all(|pair| pair[0] != pair[1]) && !scene.contains(child));

    for state in states.iter().rev().skip(1) {
        assert!(history.undo(&mut scene));
        assert_eq!(contents(&scene), *state);
    }
    for state in &states[1..] {
        assert!(history.redo(&mut scene));
        assert_eq!(contents(&scene), *state);
    }
}

#[test]
fn what_a_history_has_removed_keeps_its_mesh_until_the_history_goes() {
    let (mut scene, mesh, material) = stage();
    let (node, mut history) = (scene.add(Node::mesh(mesh, material)).unwrap(), History::new());
    history.apply(&mut scene, [Edit::Remove(node)]).unwrap();
    scene.remove_unused();
    assert_eq!((scene.len(), scene.meshes().count()), (0, 1));
    drop(history);
    scene.remove_unused();
    assert_eq!(scene.meshes().count(), 0);
}

#[test]
fn a_clone_shares_assets_and_follows_its_own_joints() {
    let (mut scene, mesh, material) = stage();
    let [root, outside] = [(); 2].map(|()| scene.add(Node::empty()).unwrap());
    let joint = scene.add_child(root, Node::empty().named("joint")).unwrap();
    let skin = Skin::new([joint, outside].map(|joint| (joint, glam::Mat4::IDENTITY)));
    let body = Node::mesh(mesh, material).skin(skin).instances([Instance::at([0.0; 3]); 2]);
    let body = scene.add_child(root, body).unwrap();
    scene.remove_instance(body, 0).unwrap();

    let copy = scene.clone_subtree(root, Some(joint)).unwrap();
    let [_, own_joint, own_body] = Vec::from_iter(scene.subtree(copy).unwrap())[..] else { panic!("three nodes") };
    assert_eq!((scene.parent(copy), scene.name(own_joint)), (Ok(Some(joint)), Ok(Some("joint"))));
    assert_eq!(
        Vec::from_iter(scene.skin(own_body).unwrap().unwrap().joints().iter().map(|it| it.0)),
        [own_joint, outside]
    );
    assert_eq!(Vec::from_iter(scene.instances(own_body).unwrap().map(|(index, _)| index)), [1]);
    assert_eq!((scene.content(own_body), scene.meshes().count()), (scene.content(body), 1));
}

#[test]
fn a_bulk_call_with_one_bad_argument_changes_nothing() {
    let (mut scene, cubes, cube) = crowd(100);
    scene.remove(cubes[99]).unwrap();
    let version = scene.version();
    assert!(scene.add_nodes(None, &[cube.clone(), cube.tint([f32::NAN; 3])]).is_err());
    assert!(scene.set_tints(&cubes[..2], &[Color::RED, [f32::NAN; 3].into()]).is_err());
    assert!(scene.set_tints(&cubes[..3], &[Color::RED; 2]).unwrap_err().to_string().contains("2 tints for 3 nodes"));
    assert!(scene.set_visibilities(&cubes, &[false]).is_err());
    assert_eq!(scene.version(), version);

    scene.set_tints(&cubes[..2], &[Color::RED, Color::BLUE]).unwrap();
    scene.set_visibilities(&cubes[2..99], &[false]).unwrap();
    assert_eq!((scene.tint(cubes[1]), scene.render_list().count(Phase::Opaque)), (Ok(Color::BLUE), 2));
}

#[test]
fn parts_of_assets_are_written_where_they_fit() {
    let mut scene = Scene::new();
    let positions = (0..3000).map(|x| [x as f32, 0.0, 0.0]);
    let (mesh, material) =
        (scene.add_mesh(Mesh::new(positions, [0, 1, 2999])).unwrap(), scene.add_material(Material::default()).unwrap());
    scene.add(Node::mesh(mesh, material)).unwrap();
    scene.write_vertices(mesh, 2998, &MeshVertices::new([[1.0, -4.0, 0.0]; 2])).unwrap();
    assert_eq!(scene.rough_bounds(), Aabb { min: [0.0, -4.0, 0.0].into(), max: [2997.0, 0.0, 0.0].into() });
    let refusal = |result: Result<()>| result.unwrap_err().to_string();
    assert!(refusal(scene.write_vertices(mesh, 2999, &MeshVertices::new([[0.0; 3]; 2]))).contains("3000 vertices"));
    assert!(
        refusal(scene.write_vertices(mesh, 0, &MeshVertices::default().with_uvs([[0.0; 2]]))).contains("no texture")
    );

    let texture = scene.add_texture(Texture::rgba8([2, 2], [0; 16])).unwrap();
    scene.write_texture(texture, [1, 1], &Texture::rgba8([1, 1], [1, 2, 3, 4])).unwrap();
    assert_eq!(
        scene.texture(texture).unwrap().crop([0, 1], [2, 1]),
        Ok(Texture::rgba8([2, 1], [0, 0, 0, 0, 1, 2, 3, 4]))
    );
    assert!(
        refusal(scene.write_texture(texture, [u32::MAX, 0], &Texture::rgba8([1, 1], [0; 4]))).contains("does not fit")
    );
    assert!(
        refusal(scene.write_texture(texture, [0, 0], &Texture::rgba32_float([1, 1], [0.0; 4])))
            .contains("another kind")
    );

    let cloud = scene.add(Node::points(Points::new(Vertices::default()))).unwrap();
    let colored = |x: f32| Vertices::new([[x, 0.0, 0.0]]).with_colors([Color::RED]);
    [1.0, 2.0].into_iter().for_each(|x| scene.append_points(cloud, colored(x)).unwrap());
    assert!(refusal(scene.append_points(cloud, [[0.0; 3]])).contains("colours"));
    let both = Vertices::new([[1.0, 0.0, 0.0], [2.0, 0.0, 0.0]]).with_colors([Color::RED; 2]);
    assert_eq!(scene.content(cloud), Ok(&Points::new(both).into()));
}
