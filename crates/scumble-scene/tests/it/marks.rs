//! Lines, points, sprites and particles as the scene holds them.

use scumble_scene::glam::DVec3;
use scumble_scene::internal::Phase;
use scumble_scene::internal::methods::*;
use scumble_scene::*;

const TWO: [[f32; 3]; 2] = [[0.0; 3], [1.0, 0.0, 0.0]];

#[test]
fn bad_marks_are_refused_with_their_node_and_the_cause() {
    let emitted = |emitter| Node::particles(Particles::emitted(emitter));
    let cases = [
        (Node::lines(Lines::strip(TWO).with_colors([Color::RED])), "one colour for each position"),
        (Node::lines(Lines::strip(TWO).with_widths([1.0, -1.0])), "sizes or widths is negative"),
        (Node::lines(Lines::strips(TWO, [1, usize::MAX])), "do not add up"),
        (Node::lines(Lines::rings(TWO, [1])), "do not add up"),
        (Node::lines(Lines::pairs([[0.0; 3]])), "even number"),
        (Node::lines(Lines::strip(TWO).dashes(Dashes::world([0.0, 0.0]))), "not all 0"),
        (Node::lines(Lines::strip(TWO).dashes(Dashes::world([1.0; 3]))), "1, 2 or 4"),
        (Node::lines(Lines::strip(TWO).miter_limit(0.5)), "at least 1"),
        (Node::points(Points::new(TWO).size(Size::Pixels(f32::NAN))), "size is negative or not finite"),
        (Node::sprite(Sprite::default().color([f32::INFINITY; 3])), "colour is not finite"),
        (emitted(Emitter::new(1.0).lifetime(2.0, 1.0)), "shortest first"),
        (emitted(Emitter::new(1e9)), "exceeds 16 million"),
        (Node::particles(Particles::new(TWO).trail(Trail::new(1.0).segments(17))), "from 1 to 16"),
        (Node::grid(Grid::default().spacing(0.0)), "spacing must be positive"),
    ];
    let mut scene = Scene::new();
    for (node, cause) in cases {
        let message = scene.add(node.named("culprit")).unwrap_err().to_string();
        assert!(message.starts_with("node \"culprit\": ") && message.contains(cause), "{message}");
    }
    assert!(scene.is_empty() && scene.set_time(f64::NAN).is_err());
}

#[test]
fn segments_are_numbered_through_all_polylines() {
    let positions = [0.0, 1.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(|x| [x, x * x, 0.0]);
    let segments = |lines: Lines| (0..7).map(|index| lines.segment(index)).collect::<Vec<_>>();
    let (open, closed) = (segments(Lines::strips(positions, [4, 0, 3])), segments(Lines::rings(positions, [4, 3])));
    assert_eq!(open, [Some([0, 1]), None, Some([2, 3]), Some([4, 5]), Some([5, 6]), None, None]);
    assert_eq!(closed, [Some([0, 1]), None, Some([2, 3]), Some([3, 0]), Some([4, 5]), Some([5, 6]), Some([6, 4])]);
}

#[test]
fn new_data_in_the_same_draw_state_leaves_the_structure_alone() {
    let mut scene = Scene::new();
    let node = scene.add(Node::points(Points::new(TWO))).unwrap();
    let structure = scene.render_list().structure;
    scene.set_content(node, Points::new([[5.0, 0.0, 0.0]]).size(2.0)).unwrap();
    assert_eq!(scene.render_list().structure, structure);
    assert_eq!(scene.bounds(), Aabb { min: DVec3::new(4.0, -1.0, -1.0), max: DVec3::new(6.0, 1.0, 1.0) });

    scene.set_content(node, Points::new(TWO).color(Color::RED.with_alpha(0.5))).unwrap();
    assert_eq!(
        (scene.render_list().items(Phase::Opaque).len(), scene.render_list().items(Phase::Blended).len()),
        (0, 1)
    );
}

#[test]
fn a_sprite_holds_on_to_its_texture() {
    let mut scene = Scene::new();
    let texture = scene.add_texture(Texture::rgba8([1, 1], [255; 4])).unwrap();
    let node = scene.add(Node::sprite(Sprite::new(texture))).unwrap();
    assert!(matches!(scene.remove_texture(texture), Err(Error::InUse { .. })));
    scene.remove(node).unwrap();
    scene.remove_texture(texture).unwrap();
    assert!(matches!(scene.add(Node::sprite(Sprite::new(texture))), Err(Error::StaleHandle { .. })));
}

#[test]
fn meshes_and_marks_have_one_rule_for_what_is_not_finite() {
    let (mut scene, mesh) = (Scene::new(), || Mesh::new(TWO, [0, 1]).with_topology(Topology::Lines));
    for bad in [f32::NAN, f32::INFINITY] {
        let colors = [[1.0; 4], [1.0, 1.0, 1.0, bad]];
        let errors = [
            scene.add_mesh(mesh().with_colors(colors)).unwrap_err(),
            scene.add(Node::points(Points::new(Vertices::new(TWO).with_colors(colors)))).unwrap_err(),
            scene.add(Node::lines(Lines::strip(TWO).with_colors(colors))).unwrap_err(),
        ];
        assert!(errors.iter().all(|error| error.to_string().ends_with(": one of its colours is not finite")));

        let id = scene.add_mesh(mesh().with_uvs([[bad, 1.0]; 2]).with_normals([[bad, 0.0, 1.0]; 2])).unwrap();
        assert_eq!(scene.mesh(id).unwrap(), &mesh().with_uvs([[0.0; 2]; 2]).with_normals([[0.0; 3]; 2]));
    }
}
