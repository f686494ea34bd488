//! What one view hides, isolates or ghosts.

use scumble::*;

use crate::support::*;

/// Something red of each kind that covers the middle of the picture.
fn kinds(scene: &mut Scene) -> Vec<Node> {
    let red = Material::unlit(Color::RED).alpha_mode(AlphaMode::Opaque);
    let shape = PathShape::new(Path::rect([1.0, 1.0])).fill(Color::RED);
    vec![
        node(scene, Mesh::cube(), red.clone()),
        Node::sdf(Sdf::sphere(0.5), scene.add_material(red).unwrap()),
        Node::path(shape),
        Node::points(Points::new([[0.0; 3]]).size(1.0).color(Color::RED)),
        Node::lines(Lines::strip([[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]]).width(1.0).color(Color::RED)),
    ]
}

#[test]
fn two_views_differ_in_what_they_show_and_pick_of_every_kind() {
    for mut headless in both_draw_paths() {
        let mut scene = Scene::new();
        let wall = add_pane(&mut scene, Color::BLUE, -2.0);
        let mut parents = vec![Node::empty(); 5];
        parents.push(Node::empty().painter(Painter::new()));
        let mut contents = kinds(&mut scene);
        contents.push(contents[2].clone());
        for (parent, content) in parents.into_iter().zip(contents) {
            let parent = scene.add(parent).unwrap();
            let thing = scene.add_child(parent, content).unwrap();
            let (red, blue, ghostly) = ([1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.2, 0.0, 0.8]);
            let plain = flat_view(4.0);
            let cases = [
                (plain.clone().hide([parent]), blue, wall),
                (plain.clone(), red, thing),
                (plain.clone().isolate([wall]), blue, wall),
                (plain.clone().isolate([thing]), red, thing),
                (plain.clone().ghost(Ghost::new([thing])), ghostly, wall),
                (plain.clone().ghost(Ghost::all_but([wall]).pickable(true)), ghostly, thing),
                (plain.clone().ghost(Ghost::new([parent])).transparency(Transparency::Sorted), ghostly, wall),
            ];
            for (view, color, picked) in cases {
                println!("{} {:?}", scene.content(thing).unwrap().kind(), view.visibility);
                assert_color(centre(&headless.render_linear(&scene, &view).unwrap()), color);
                assert_eq!(headless.pick(&scene, &view, [32, 32]).unwrap().unwrap().node, picked);
            }
            scene.remove(parent).unwrap();
        }
    }
}

#[test]
fn what_a_view_hides_casts_no_shadow_and_has_no_cap_there() {
    let mut scene = Scene::new();
    add(&mut scene, Mesh::quad(), Material::default(), |node| node.at([0.0, 0.0, -1.0]).scaled([8.0; 3]));
    let cube = add(&mut scene, Mesh::cube(), Material::default(), |node| node);
    let shadow = Shadow::new().resolution(128);
    scene.add(Node::light(Light::point(20.0).shadow(shadow)).at([1.0, 1.0, 2.0])).unwrap();
    let (mut headless, view) =
        (headless(), view_from([0.0, 0.0, 5.0]).section(Section::new([0.0, 0.0, 0.2], [0.0, 0.0, 1.0])));
    let whole = headless.render_linear(&scene, &view).unwrap();
    let hidden = headless.render_linear(&scene, &view.clone().hide([cube])).unwrap();
    assert_same(&whole, &headless.render_linear(&scene, &view).unwrap());
    assert!(differing(&whole, &hidden, 0.0) > 200);
    assert_eq!(scene.plan(&view.clone().hide([cube])).unwrap().drawn, 1);

    scene.remove(cube).unwrap();
    assert_same(&hidden, &headless.render_linear(&scene, &view).unwrap());
}

#[test]
fn a_node_that_joins_a_hidden_subtree_is_hidden_until_it_leaves() {
    let (mut scene, mut headless) = (Scene::new(), headless());
    let (group, pane) = (scene.add(Node::empty()).unwrap(), add_pane(&mut scene, Color::RED, 0.0));
    let view = flat_view(4.0).hide([group]);
    for (parent, pixels) in [(None, 256), (Some(group), 0), (None, 256)] {
        scene.set_parent(pane, parent).unwrap();
        assert_eq!(covered(&headless.render_linear(&scene, &view).unwrap()), pixels);
    }
}
