//! Links, handles and inheritance.

use proptest::prelude::*;
use scumble_scene::internal::Phase;
use scumble_scene::internal::methods::*;
use scumble_scene::{Error, Flags, Instance, Light, Node, NodeId, Scene, Transform};

use crate::support::{add_empties, at_x, drawn_slots, seeded, stage, world_x};

#[test]
fn nodes_come_depth_first_in_insertion_order() {
    let mut scene = Scene::new();
    let [a, b] = add_empties(&mut scene);
    let [b1, a1, a2] = [b, a, a].map(|parent| scene.add_child(parent, Node::empty().named("twin")).unwrap());
    assert_eq!(scene.nodes().collect::<Vec<_>>(), [a, a1, a2, b, b1]);
    assert_eq!(scene.subtree(a).unwrap().collect::<Vec<_>>(), [a, a1, a2]);
    assert_eq!((scene.parent(b1), scene.parent(b)), (Ok(Some(b)), Ok(None)));
    scene.set_name(a, "elder").unwrap();
    assert_eq!([a1, b1].map(|node| scene.name_path(node).unwrap()), [vec!["elder", "twin"], vec!["twin"]]);
    assert_eq!((scene.find("twin"), scene.find("nobody")), (Some(a1), None));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn links_match_a_list_of_parents(edits in prop::collection::vec((0..5u8, 0..64usize, 0..64usize), 1..80)) {
        let mut scene = Scene::new();
        // Each node with its parent, in the order that they were last attached.
        let mut model: Vec<(NodeId, Option<NodeId>)> = Vec::new();
        fn below(model: &[(NodeId, Option<NodeId>)], top: Option<NodeId>) -> Vec<NodeId> {
            let children = model.iter().filter(|entry| entry.1 == top);
            children.flat_map(|entry| [vec![entry.0], below(model, Some(entry.0))].concat()).collect()
        }
        for (edit, first, second) in edits {
            let choose = |choice: usize| model.get(choice % (model.len() + 1)).map(|entry| entry.0);
            match (edit, choose(first), choose(second)) {
                (0, Some(node), _) => {
                    scene.remove(node).unwrap();
                    let gone = below(&model, Some(node));
                    model.retain(|entry| entry.0 != node && !gone.contains(&entry.0));
                    prop_assert!(gone.iter().all(|&node| !scene.contains(node)));
                }
                (1, Some(node), parent) => {
                    let cycle = parent.is_some_and(|p| p == node || below(&model, Some(node)).contains(&p));
                    prop_assert_eq!(matches!(scene.set_parent(node, parent), Err(Error::Cycle { .. })), cycle);
                    if !cycle {
                        model.retain(|entry| entry.0 != node);
                        model.push((node, parent));
                    }
                }
                (_, _, Some(parent)) => model.push((scene.add_child(parent, Node::empty()).unwrap(), Some(parent))),
                (_, _, None) => model.push((scene.add(Node::empty()).unwrap(), None)),
            }
            prop_assert_eq!(scene.nodes().collect::<Vec<_>>(), below(&model, None));
            prop_assert_eq!(scene.len(), model.len());
        }
    }
}

// case: stale-handle
#[test]
fn a_stale_handle_never_reaches_the_node_in_its_slot() {
    let mut scene = Scene::new();
    let [old] = add_empties(&mut scene);
    scene.remove(old).unwrap();
    let new = scene.add(Node::empty().named("new").at([1.0, 0.0, 0.0])).unwrap();
    assert_eq!(old.index(), new.index());
    let version = scene.version();
    let results = [
        scene.name(old).map(drop),
        scene.world_transform(old).map(drop),
        scene.set_transform(old, at_x(9.0)),
        scene.update_transforms(&[new, old], |_, transform| *transform = at_x(9.0)),
        scene.set_visible(old, false),
        scene.set_morph_weights(old, &[1.0]),
        scene.add_instance(old, Instance::at([0.0; 3])).map(drop),
        scene.add_child(old, Node::empty()).map(drop),
        scene.set_parent(new, Some(old)),
        scene.remove(old),
    ];
    for result in results {
        assert!(matches!(result, Err(Error::StaleHandle { kind: "node", .. })), "{result:?}");
    }
    assert_eq!((scene.version(), world_x(&scene, new)), (version, 1.0));
}

#[test]
fn handles_from_another_scene_are_refused() {
    let ((mut first, mesh, material), (mut second, ..)) = (stage(), stage());
    let ([node], [_]) = (add_empties(&mut first), add_empties(&mut second));
    assert!(!second.contains(node));
    assert!(matches!(second.add(Node::mesh(mesh, material)), Err(Error::StaleHandle { kind: "mesh", .. })));
}

#[test]
fn a_clone_knows_older_handles_and_refuses_later_ones() {
    let (mut scene, ..) = stage();
    let [kept, replaced] = add_empties(&mut scene);
    let mut snapshot = scene.clone();
    scene.remove(replaced).unwrap();
    let later: [NodeId; 2] = add_empties(&mut scene);
    let later_material = scene.add_material(Default::default()).unwrap();

    snapshot.remove(replaced).unwrap();
    assert!(snapshot.remove(later[0]).is_err(), "its slot is free in the snapshot");
    add_empties::<2>(&mut snapshot);
    snapshot.add_material(Default::default()).unwrap();
    assert_eq!([kept, later[0], later[1]].map(|node| snapshot.contains(node)), [true, false, false]);
    assert!(snapshot.material(later_material).is_err());
}

#[test]
fn hidden_and_disabled_nodes_prune_their_subtrees() {
    let (mut scene, mesh, material) = stage();
    let [hidden, disabled, shown] = [Node::empty().visible(false), Node::empty().enabled(false), Node::empty()]
        .map(|group| scene.add(group).unwrap());
    let leaves = [hidden, disabled, shown].map(|group| scene.add_child(group, Node::mesh(mesh, material)).unwrap());
    scene.add_child(hidden, Node::light(Light::point(1.0))).unwrap();
    assert_eq!((drawn_slots(&scene), scene.render_list().lights.len()), (vec![leaves[2].index()], 0));

    scene.set_visible(hidden, true).unwrap();
    scene.set_visible(disabled, true).unwrap();
    assert_eq!(drawn_slots(&scene), [leaves[0].index(), leaves[2].index()]);
    assert_eq!(scene.render_list().lights.len(), 1);
}

#[test]
fn properties_are_inherited_until_overridden() {
    let (mut scene, mesh, material) = stage();
    let cube = || Node::mesh(mesh, material);
    let group = Node::empty().layers(6).render_layer(2).order(-3).sort_bias(0.5).flags(Flags::NO_CULLING);
    let group = scene.add(group).unwrap();
    let own = scene.add_child(group, cube().layers(8).order(0)).unwrap();
    scene.add_child(own, cube().flags(Flags::empty())).unwrap();
    scene.add_child(group, cube()).unwrap();
    scene.add(cube()).unwrap();

    let list = scene.render_list();
    let traits = list.items(Phase::Opaque).iter().map(|item| list.traits(item));
    let found: Vec<_> = traits.map(|t| (t.layers, t.render_layer, t.order, t.sort_bias, t.flags)).collect();
    let (exempt, plain) = (Flags::NO_CULLING, Flags::empty());
    assert_eq!(found, [(8, 2, 0, 0.5, exempt), (8, 2, 0, 0.5, plain), (6, 2, -3, 0.5, exempt), (1, 0, 0, 0.0, plain)]);
}

#[test]
fn mirroring_follows_the_whole_lineage() {
    let (mut scene, mesh, material) = stage();
    let [parent] = add_empties(&mut scene);
    for scale in [[1.0, 1.0, 1.0], [-1.0, 1.0, 1.0], [-1.0, -1.0, 1.0], [-1.0, -1.0, -1.0]] {
        scene.add_child(parent, Node::mesh(mesh, material).scaled(scale)).unwrap();
    }
    let mirrored = |scene: &Scene| {
        let list = scene.render_list();
        list.items(Phase::Opaque).iter().map(|item| list.state(item).mirrored).collect::<Vec<_>>()
    };
    assert_eq!(mirrored(&scene), [false, true, false, true]);
    scene.set_transform(parent, Transform::IDENTITY.with_scale([1.0, -2.0, 1.0])).unwrap();
    assert_eq!(mirrored(&scene), [true, false, true, false]);
}

#[test]
fn a_node_that_is_not_finite_is_left_out_until_it_is_again() {
    let (mut scene, mesh, material) = stage();
    let [good, bad] = [0.0, f64::NAN].map(|x| scene.add(Node::mesh(mesh, material).transform(at_x(x))).unwrap());
    let child = scene.add_child(bad, Node::mesh(mesh, material)).unwrap();
    assert_eq!(drawn_slots(&scene), [good.index()]);
    assert_eq!(scene.render_list().non_finite, [(bad, None)]);
    scene.set_transform(bad, at_x(1.0)).unwrap();
    assert_eq!(drawn_slots(&scene), [good, bad, child].map(NodeId::index));
}

#[test]
fn a_hierarchy_can_be_a_hundred_thousand_deep() {
    let (mut scene, mesh, material) = stage();
    let [top] = add_empties(&mut scene);
    let link = || Node::mesh(mesh, material).transform(at_x(1.0));
    let bottom = (0..100_000).fold(top, |parent, _| scene.add_child(parent, link()).unwrap());
    assert_eq!(world_x(&scene, bottom), 100_000.0);
    scene.set_transform(top, at_x(5.0)).unwrap();
    assert_eq!(scene.clone().bounds().max.x, 100_005.5);
    assert_eq!(scene.pick_table().id_of(bottom), Some(100_000));
    assert!(matches!(scene.set_parent(top, Some(bottom)), Err(Error::Cycle { .. })));
    scene.remove(top).unwrap();
    assert!(scene.is_empty() && scene.remove_mesh(mesh).is_ok());
}
