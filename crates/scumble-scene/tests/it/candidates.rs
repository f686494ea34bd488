//! The pick table.

use std::sync::Arc;

use scumble_scene::internal::Phase;
use scumble_scene::internal::methods::*;
use scumble_scene::{Instance, Light, Node, NodeId, Part, PickTable};

use crate::support::{add_empties, at_x, stage};

fn nodes_of(table: &PickTable) -> Vec<NodeId> {
    table.candidates().iter().map(|candidate| candidate.node).collect()
}

#[test]
fn each_shown_drawable_is_one_candidate_in_traversal_order() {
    let (mut scene, mesh, material) = stage();
    let cube = || Node::mesh(mesh, material);
    let [group] = add_empties(&mut scene);
    let last = scene.add(cube().layers(0).pickable(false)).unwrap();
    let blended = scene.add_child(group, cube().tint([1.0, 1.0, 1.0, 0.5])).unwrap();
    let parts = scene.add_child(blended, Node::parts([Part { mesh, material }; 3])).unwrap();
    for left_out in [cube().visible(false), cube().enabled(false)] {
        let left_out = scene.add_child(group, left_out).unwrap();
        scene.add_child(left_out, cube()).unwrap();
    }
    scene.add_child(group, Node::light(Light::point(1.0))).unwrap();

    let table = scene.pick_table();
    assert_eq!(nodes_of(table), [blended, parts, last]);
    assert_eq!([0, 1, 3, 4].map(|id| table.resolve(id).map(|c| c.node)), [None, Some(blended), Some(last), None]);
    assert_eq!([group, parts].map(|node| table.id_of(node)), [None, Some(2)]);
}

#[test]
fn a_render_item_finds_its_id_and_instance_by_its_slot() {
    let (mut scene, mesh, material) = stage();
    scene.add(Node::mesh(mesh, material)).unwrap();
    let many = scene.add(Node::mesh(mesh, material).instances([Instance::at([0.0; 3]); 3])).unwrap();
    scene.remove_instance(many, 1).unwrap();
    let (items, ranking) = (scene.render_list().items(Phase::Opaque), scene.render_list().ranking());
    let found =
        items.iter().map(|item| (ranking.node_and_id(item.slot).unwrap().1, ranking.record(item.slot).instance()));
    assert_eq!(Vec::from_iter(found), [(1, None), (2, Some(0)), (2, Some(2))]);
}

#[test]
fn labels_and_pickability_are_inherited() {
    let (mut scene, mesh, material) = stage();
    let cube = || Node::mesh(mesh, material);
    let car = scene.add(cube().instance_label(41).class_label(7).pickable(false)).unwrap();
    scene.add_child(car, cube().class_label(8)).unwrap();
    scene.add(cube()).unwrap();
    let candidates = scene.pick_table().candidates().iter();
    let found: Vec<_> = candidates.map(|c| (c.instance_label, c.class_label, c.pickable)).collect();
    assert_eq!(found, [(41, 7, false), (41, 8, false), (0, 0, true)]);
}

#[test]
fn a_table_is_shared_through_motion_and_outlives_a_change_of_structure() {
    let (mut scene, mesh, material) = stage();
    let [first, second] = [(); 2].map(|()| scene.add(Node::mesh(mesh, material)).unwrap());
    let held = Arc::clone(scene.pick_table());
    scene.set_transform(first, at_x(3.0)).unwrap();
    assert!(Arc::ptr_eq(&held, scene.pick_table()));

    scene.remove(first).unwrap();
    let third = scene.add(Node::mesh(mesh, material)).unwrap();
    assert_eq!((nodes_of(&held), held.id_of(third)), (vec![first, second], None));
    assert_eq!((nodes_of(scene.pick_table()), scene.pick_table().id_of(first)), (vec![second, third], None));
}

#[test]
fn rebuilding_reuses_memory_and_keeps_no_old_entry() {
    let (mut scene, mesh, material) = stage();
    let [first, _] = [(); 2].map(|()| scene.add(Node::mesh(mesh, material)).unwrap());
    let mut table = PickTable::new();
    table.rebuild(&scene);
    let memory = table.candidates().as_ptr();
    scene.set_visible(first, false).unwrap();
    table.rebuild(&scene);
    assert_eq!((table.candidates().as_ptr(), table.id_at(first.index())), (memory, 0));
    assert_eq!(table, **scene.pick_table());
}
