//! Bulk updates, and poses between two steps.

use scumble_scene::glam::{DVec3, Quat};
use scumble_scene::internal::Phase;
use scumble_scene::internal::methods::*;
use scumble_scene::{Node, NodeId, Scene, StepPose, Transform};

use crate::support::{add_empties, assert_near, at_x, stage, world_x};

#[test]
fn bulk_updates_reach_each_node_in_any_order() {
    for count in [100, 40_000] {
        let in_order: Vec<usize> = (0..count).collect();
        let shuffled = (0..count).map(|i| i * 7919 % count).collect();
        let each_twice = (0..count).map(|i| i / 2).collect();
        let twice_over = (0..count).map(|i| i % (count / 2)).collect();
        for choice in [in_order, shuffled, each_twice, twice_over] {
            let mut scene = Scene::new();
            let nodes: Vec<NodeId> = (0..count).map(|_| scene.add(Node::empty()).unwrap()).collect();
            let chosen: Vec<NodeId> = choice.iter().map(|&i| nodes[i]).collect();
            // Doubling makes the result depend on the order of the calls for one node.
            let apply = |position: usize, x: &mut f64| *x = 2.0 * *x + position as f64;
            let mut expected = vec![0.0; count];
            choice.iter().enumerate().for_each(|(position, &i)| apply(position, &mut expected[i]));

            scene.begin_step();
            scene
                .update_transforms(&chosen, |position, transform| apply(position, &mut transform.translation.x))
                .unwrap();
            scene.set_step_fraction(0.5);
            assert!(nodes.iter().zip(expected).all(|(&node, x)| world_x(&scene, node) == x / 2.0));
        }
    }
}

#[test]
fn a_large_update_changes_the_structure_only_if_it_mirrors() {
    let (mut scene, mesh, material) = stage();
    let nodes: Vec<NodeId> = (0..10_000).map(|_| scene.add(Node::mesh(mesh, material)).unwrap()).collect();
    let structure = scene.render_list().structure;
    scene.update_transforms(&nodes, |i, transform| *transform = at_x(i as f64)).unwrap();
    assert_eq!((scene.render_list().structure, scene.bounds().max.x), (structure, 9999.5));
    scene.update_transforms(&nodes, |i, transform| transform.scale.x = if i == 9000 { -1.0 } else { 1.0 }).unwrap();
    let list = scene.render_list();
    assert!(list.state(&list.items(Phase::Opaque)[9000]).mirrored);
}

#[test]
fn a_step_interpolates_from_where_it_began() {
    let mut scene = Scene::new();
    let [node] = add_empties(&mut scene);
    scene.set_transform(node, at_x(2.0)).unwrap();
    scene.set_step_fraction(0.25);
    assert_eq!(world_x(&scene, node), 2.0, "no step has begun");

    scene.begin_step();
    scene.set_transform(node, at_x(100.0)).unwrap();
    scene.set_transform(node, at_x(6.0)).unwrap();
    assert_eq!(world_x(&scene, node), 3.0);
    assert_eq!(scene.world_transform_in(node, StepPose::Current).unwrap().translation.x, 6.0);

    scene.begin_step();
    assert_eq!(world_x(&scene, node), 6.0, "it has not moved in this step");
}

#[test]
fn new_and_teleported_nodes_do_not_slide() {
    let mut scene = Scene::new();
    let [teleported, removed] = add_empties(&mut scene);
    scene.begin_step();
    scene.set_step_fraction(0.5);
    scene.teleport(teleported, at_x(8.0)).unwrap();
    scene.remove(removed).unwrap();
    let [in_old_slot, in_new_slot] = [(); 2].map(|()| scene.add(Node::empty().transform(at_x(8.0))).unwrap());
    assert_eq!([teleported, in_old_slot, in_new_slot].map(|node| world_x(&scene, node)), [8.0; 3]);
}

#[test]
fn a_child_swings_around_its_turning_parent_by_the_shorter_way() {
    let mut scene = Scene::new();
    let [parent] = add_empties(&mut scene);
    let child = scene.add_child(parent, Node::empty().transform(at_x(2.0))).unwrap();
    scene.begin_step();
    scene.set_transform(parent, Transform::IDENTITY.with_rotation(Quat::from_rotation_z(240f32.to_radians()))).unwrap();
    scene.set_step_fraction(0.75);
    assert_near(scene.world_transform(child).unwrap().translation, DVec3::NEG_Y * 2.0);
}

#[test]
fn fractions_are_clamped() {
    let mut scene = Scene::new();
    for (given, kept) in [(-1.0, 0.0), (7.0, 1.0), (0.5, 0.5), (f32::NAN, 1.0)] {
        scene.set_step_fraction(given);
        assert_eq!(scene.step_fraction(), kept);
    }
}
