//! Undo and redo.

use scumble_scene::*;

use crate::support::*;

#[test]
fn steps_are_undone_and_redone_in_order() {
    let ((mut scene, _, material), mut history) = (stage(), History::new());
    let [node] = add_empties(&mut scene);
    let state = |scene: &Scene| {
        (world_x(scene, node), scene.properties(node).unwrap().visible, scene.material(material).unwrap().color)
    };
    history.apply(&mut scene, [Edit::Transform(node, at_x(1.0)), Edit::Transform(node, at_x(2.0))]).unwrap();
    let red = Edit::Material(material, Material::new(Color::RED).into());
    history.apply(&mut scene, [Edit::Visible(node, false), red]).unwrap();

    assert!(history.undo(&mut scene));
    assert_eq!(state(&scene), (2.0, true, Color::WHITE));
    assert!(history.undo(&mut scene) && !history.undo(&mut scene));
    assert_eq!(state(&scene), (0.0, true, Color::WHITE));
    assert!(history.redo(&mut scene) && history.redo(&mut scene) && !history.can_redo());
    assert_eq!(state(&scene), (2.0, false, Color::RED));

    // A new step ends what could be redone, but one that changes nothing is no step.
    history.undo(&mut scene);
    history.apply(&mut scene, [Edit::Visible(node, true)]).unwrap();
    assert!(history.can_redo());
    history.apply(&mut scene, [Edit::Enabled(node, false)]).unwrap();
    assert!(!history.can_redo());
}

#[test]
fn a_cancelled_or_refused_step_leaves_nothing() {
    let ((mut scene, ..), mut history) = (stage(), History::new());
    let [node, gone] = add_empties(&mut scene);
    [1.0, 2.0].into_iter().for_each(|x| history.preview(&mut scene, [Edit::Transform(node, at_x(x))]).unwrap());
    history.cancel(&mut scene);
    scene.remove(gone).unwrap();
    let refused = history.apply(&mut scene, [node, gone].map(|node| Edit::Transform(node, at_x(3.0))));
    assert!(matches!(refused, Err(Error::StaleHandle { .. })));
    assert_eq!((world_x(&scene, node), history.can_undo()), (0.0, false));
}

#[test]
fn undo_never_reaches_a_node_that_took_a_removed_ones_place() {
    let ((mut scene, ..), mut history) = (stage(), History::new());
    let nodes: [_; 2] = add_empties(&mut scene);
    history.apply(&mut scene, nodes.map(|node| Edit::Transform(node, at_x(1.0)))).unwrap();
    scene.remove(nodes[0]).unwrap();
    let heir = scene.add(Node::empty().transform(at_x(7.0))).unwrap();
    history.undo(&mut scene);
    assert_eq!([heir, nodes[1]].map(|node| world_x(&scene, node)), [7.0, 0.0]);
}

#[test]
fn a_colour_map_is_undone_on_shared_materials_and_on_points() {
    let (mut scene, mut history) = (Scene::new(), History::new());
    let (mesh, shared) = (scene.add_mesh(Mesh::cube()).unwrap(), scene.add_material(Material::default()).unwrap());
    let own = scene.add_material(Material::new(Color::RED)).unwrap();
    let [top, other] = [(); 2].map(|()| scene.add(Node::mesh(mesh, shared)).unwrap());
    let below =
        [Node::mesh(mesh, own), Node::points(Points::new([[0.0; 3]]))].map(|it| scene.add_child(top, it).unwrap());
    let ranges = |scene: &Scene| {
        [top, below[0], below[1], other].map(|node| scene.color_map(node).unwrap().and_then(|it| it.range))
    };
    for high in [1.0, 2.0] {
        let map = ColorMap::default().scalars("height").range([0.0, high]);
        history.preview(&mut scene, [Edit::ColorMap(top, Some(map.into()))]).unwrap();
    }
    history.commit(&scene);
    let colored = [Some([0.0, 2.0]), Some([0.0, 2.0]), Some([0.0, 2.0]), None];
    assert_eq!(ranges(&scene), colored);
    assert!(history.undo(&mut scene) && ranges(&scene) == [None; 4]);
    assert!(history.redo(&mut scene) && ranges(&scene) == colored);
}
