//! What a node changes about the look of its subtree.

use scumble::*;

use crate::support::*;

/// A root with no content, above an opaque, unlit quad as an import would make it.
fn imported(color: Color) -> (Scene, NodeId, NodeId) {
    let mut scene = Scene::new();
    let root = scene.add(Node::empty()).unwrap();
    let quad = node(&mut scene, Mesh::quad(), Material::unlit(color).alpha_mode(AlphaMode::Opaque));
    let quad = scene.add_child(root, quad).unwrap();
    (scene, root, quad)
}

fn middle(scene: &Scene) -> [f32; 4] {
    centre(&headless().render_linear(scene, &flat_view(4.0)).unwrap())
}

#[test]
fn tints_multiply_down_the_tree_and_follow_a_node_that_moves() {
    let (mut scene, root, quad) = imported(Color::rgb(0.8, 0.8, 0.8));
    scene.set_tint(root, [0.5, 1.0, 1.0]).unwrap();
    scene.set_overrides(quad, Overrides::new().tint([1.0, 0.5, 1.0])).unwrap();
    scene.set_tint(quad, [1.0, 1.0, 0.25]).unwrap();
    assert_color(middle(&scene), [0.4, 0.4, 0.2]);
    scene.set_parent(quad, None).unwrap();
    assert_color(middle(&scene), [0.8, 0.4, 0.2]);
}

#[test]
fn the_tint_and_material_of_a_node_with_content_stay_its_own() {
    let (mut scene, root, _) = imported(Color::WHITE);
    let own = node(&mut scene, Mesh::default(), Material::default());
    let black = scene.add_material(Material::unlit(Color::BLACK)).unwrap();
    scene.set_content(root, own.content).unwrap();
    scene.set_tint(root, Color::RED).unwrap();
    scene.set_material(root, black).unwrap();
    assert_color(middle(&scene), [1.0, 1.0, 1.0]);
}

#[test]
fn an_alpha_fades_even_an_opaque_material_whose_own_alpha_counts_for_nothing() {
    let (mut scene, root, _) = imported(Color::WHITE.with_alpha(0.1));
    scene.set_overrides(root, Overrides::new().tint(Color::WHITE.with_alpha(0.5))).unwrap();
    assert_color(middle(&scene), [0.5, 0.5, 0.5]);
}

#[test]
fn the_nearest_material_wins_and_is_in_use() {
    let (mut scene, root, quad) = imported(Color::WHITE);
    let [red, blue] = [Color::RED, Color::BLUE].map(|color| scene.add_material(Material::unlit(color)).unwrap());
    scene.set_material(root, red).unwrap();
    assert_color(middle(&scene), [1.0, 0.0, 0.0]);
    scene.set_overrides(quad, Overrides::new().material(blue)).unwrap();
    assert_color(middle(&scene), [0.0, 0.0, 1.0]);
    assert!(matches!(scene.remove_material(red), Err(SceneError::InUse { .. })));
}

#[test]
fn sizes_reach_clouds_lines_and_meshes_of_them() {
    let (mut scene, mut headless) = (Scene::new(), headless());
    let root = scene.add(Node::empty()).unwrap();
    let ends = [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]];
    let of_points =
        node(&mut scene, Mesh::new(ends, [0]).with_topology(Topology::Points), Material::unlit(Color::WHITE));
    let cloud = Node::points(Points::new([ends[1]]).shape(PointShape::Square));
    let line = Node::lines(Lines::strip(ends).cap(StrokeCap::Butt)).at([0.0, 1.0, 0.0]);
    let nodes = scene.add_nodes(Some(root), &[of_points, cloud, line]).unwrap();
    headless.render(&scene, &flat_view(4.0)).unwrap();

    scene.set_overrides(root, Overrides::new().point_size(Size::Pixels(10.0)).line_width(Size::Pixels(6.0))).unwrap();
    let ids = headless.labels(&scene, &flat_view(4.0)).unwrap().ids(IdKind::Node);
    let pixels = nodes.iter().map(|&node| ids.iter().filter(|&&id| Some(id) == scene.pick_table().id_of(node)).count());
    // The centres of 80 pixels lie in a disc 10 wide. The line is 32 pixels long.
    assert_eq!(Vec::from_iter(pixels), [80, 100, 6 * 32]);
}

#[test]
fn an_instance_has_labels_and_a_highlight_of_its_own() {
    let mut scene = Scene::new();
    let copies = [Instance::at([-1.0, 0.0, 0.0]), Instance::at([1.0, 0.0, 0.0]).instance_label(7).class_label(2)];
    let pair =
        add(&mut scene, Mesh::quad(), Material::unlit(Color::BLUE), |node| node.instances(copies).class_label(1));
    let highlight = Highlight::new([], SelectionOutline::new(Color::RED, 2.0)).with_instances([(pair, 1)]);
    let (mut headless, view) = (headless(), flat_view(4.0).highlight(highlight));
    let labels = headless.labels(&scene, &view).unwrap();
    let [left, right] = [16, 48].map(|x| labels.hit([x, 32]).map(|hit| (hit.id, hit.instance_label, hit.class_label)));
    assert_eq!([left, right], [Some((1, 0, 1)), Some((1, 7, 2))]);
    assert_eq!(labels.ids(IdKind::ClassLabel)[32 * 64 + 48], 2);

    let picture = headless.render_linear(&scene, &view).unwrap();
    assert_color(picture.pixel([16, 23]).unwrap(), [0.0, 0.0, 0.0]);
    assert_color(picture.pixel([48, 23]).unwrap(), [1.0, 0.0, 0.0]);
}
