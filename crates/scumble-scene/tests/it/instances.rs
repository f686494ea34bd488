//! Nodes with many copies.

use scumble_scene::internal::Phase;
use scumble_scene::internal::methods::*;
use scumble_scene::{Color, Error, Instance, Node, NodeId, Scene};

use crate::support::{at_x, stage};

fn row_of(count: u32) -> (Scene, NodeId) {
    let (mut scene, mesh, material) = stage();
    let copies = (0..count).map(|i| Instance::new(at_x(f64::from(i))));
    let node = scene.add(Node::mesh(mesh, material).transform(at_x(100.0)).instances(copies)).unwrap();
    (scene, node)
}

#[test]
fn instances_are_drawn_relative_to_their_node_and_are_not_nodes() {
    let (scene, node) = row_of(3);
    assert_eq!(
        (scene.render_list().items(Phase::Opaque).len(), scene.len(), scene.children(node).unwrap().count()),
        (3, 1, 0)
    );
    assert_eq!((scene.bounds().min.x, scene.bounds().max.x), (99.5, 102.5));
    assert_eq!(scene.subtree_bounds(node), Ok(scene.bounds()));
    assert!(row_of(0).0.render_list().items(Phase::Opaque).is_empty());
}

#[test]
fn removing_an_instance_keeps_the_indices_of_the_others() {
    let (mut scene, node) = row_of(3);
    scene.remove_instance(node, 1).unwrap();
    let left: Vec<_> = scene.instances(node).unwrap().map(|(i, copy)| (i, copy.transform.translation.x)).collect();
    assert_eq!((left, scene.instance_count(node)), (vec![(0, 0.0), (2, 2.0)], Ok(Some(2))));
    assert!(matches!(scene.remove_instance(node, 1), Err(Error::NoSuchInstance { index: 1, .. })));
    assert_eq!([(); 2].map(|()| scene.add_instance(node, Instance::at([0.0; 3]))), [Ok(1), Ok(3)]);
}

#[test]
fn each_instance_has_its_own_visibility_phase_and_winding() {
    let (mut scene, node) = row_of(5);
    scene.update_instance(node, 0, |copy| copy.visible = false).unwrap();
    scene.update_instance(node, 1, |copy| copy.tint = Color::RED.with_alpha(0.5)).unwrap();
    scene.update_instance(node, 2, |copy| copy.transform.scale.x = -1.0).unwrap();
    scene.update_instance(node, 3, |copy| copy.transform.scale.x = f32::INFINITY).unwrap();
    let list = scene.render_list();
    let mirrored: Vec<bool> = list.items(Phase::Opaque).iter().map(|item| list.state(item).mirrored).collect();
    assert_eq!((mirrored, list.items(Phase::Blended).len()), (vec![true, false], 1));
    assert_eq!(list.non_finite, [(node, Some(3))]);
}

#[test]
fn a_bulk_update_passes_each_instance_its_index() {
    let (mut scene, node) = row_of(10_000);
    scene.remove_instance(node, 17).unwrap();
    scene.update_instance_transforms(node, |index, transform| transform.translation.y = f64::from(index)).unwrap();
    assert!(scene.instances(node).unwrap().all(|(index, copy)| copy.transform.translation.y == f64::from(index)));
}
