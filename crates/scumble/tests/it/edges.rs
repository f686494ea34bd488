//! Feature edges and wireframes.

use scumble::glam::Mat4;
use scumble::*;

use crate::support::*;

fn segments(mesh: Mesh, edges: Edges) -> usize {
    let mut scene = Scene::new();
    let node = add(&mut scene, mesh, Material::default(), |node| node);
    scene.add_edges(node, edges).unwrap();
    let lines = scene.content(node).unwrap().parts().get(1);
    lines.map_or(0, |part| scene.mesh(part.mesh).unwrap().indices.len() / 2)
}

#[test]
fn features_are_creases_and_borders_and_never_seams() {
    let meshes = [Mesh::cube(), Mesh::quad(), Mesh::sphere(), Mesh::torus()];
    assert_eq!(meshes.map(|mesh| segments(mesh, Edges::features())), [12, 4, 0, 0]);
    assert_eq!([Mesh::cube(), Mesh::quad()].map(|mesh| segments(mesh, Edges::wireframe())), [18, 5]);
    assert_eq!(segments(Mesh::cube(), Edges::features().angle(1.6)), 0);
}

#[test]
fn edges_in_front_are_unbroken_and_those_behind_are_hidden() {
    let mut scene = Scene::new();
    let cube = add(&mut scene, Mesh::cube(), Material::unlit(Color::RED), |node| node.scaled([2.0; 3]));
    scene.add_edges(cube, Edges::features().color(Color::GREEN).width(Size::Pixels(2.0))).unwrap();
    let mut renderer = headless();
    for eye in [[3.0, 2.5, 4.0], [1.6, 2.0, 6.0], [5.0, 1.5, 2.5]] {
        let view = view_from(eye);
        let image = renderer.render_linear(&scene, &view).unwrap();
        for t in (-9..=9).map(|step| f64::from(step) / 10.0) {
            for point in [[t, 1.0, 1.0], [1.0, t, 1.0], [1.0, 1.0, t]] {
                assert_color(pixel_at(&image, &view, point), [0.0, 1.0, 0.0]);
            }
        }
        assert_color(pixel_at(&image, &view, [-1.0, -0.5, -1.0]), [1.0, 0.0, 0.0]);
    }
}

#[test]
fn edges_follow_a_skin() {
    let mut scene = Scene::new();
    let joint = scene.add(Node::empty().at([1.0, 0.0, 0.0])).unwrap();
    let mesh = Mesh::quad().with_joints([[0; 4]; 4], [[1.0, 0.0, 0.0, 0.0]; 4]);
    let quad =
        add(&mut scene, mesh, Material::unlit(Color::RED), |node| node.skin(Skin::new([(joint, Mat4::IDENTITY)])));
    scene.add_edges(quad, Edges::features().color(Color::GREEN).width(Size::Pixels(2.0))).unwrap();
    let view = flat_view(4.0);
    let image = headless().render_linear(&scene, &view).unwrap();
    assert_color(pixel_at(&image, &view, [1.5, 0.0, 0.0]), [0.0, 1.0, 0.0]);
    assert_color(pixel_at(&image, &view, [-0.5, 0.0, 0.0]), [0.0; 3]);
    assert!(scene.add_edges(quad, Edges::features().angle(f32::NAN)).is_err());
}

#[test]
fn the_scene_file_sets_edges_sections_shadows_and_occlusion() {
    let (scene, view) = crate::sections::load(
        r##""view": { "ambient_occlusion": { "radius": 2, "strength": 3 },
              "sections": [{ "point": [1, 2, 3], "normal": [0, 1, 0], "capped": false, "cap_color": "#f00" }] },
            "nodes": [
              { "edges": { "angle": 0, "color": "#fff", "width": "2px" }, "children": [{ "name": "box", "mesh": "cube" }] },
              { "name": "sun", "light": { "directional": { "shadow":
                { "resolution": 64, "softness": 2, "cascades": 3, "distance": 4, "casters": 5 } } } },
              { "name": "bulb", "light": { "point": { "shadow": true } } } ]"##,
    );
    assert_eq!(view.ambient_occlusion, Some(AmbientOcclusion::new().radius(2.0).strength(3.0)));
    assert_eq!(view.sections, [Section::new([1.0, 2.0, 3.0], [0.0, 1.0, 0.0]).capped(false).cap_color(Color::RED)]);
    let content = |name| scene.content(scene.find(name).unwrap()).unwrap();
    let lines = content("box").parts()[1];
    assert_eq!(scene.mesh(lines.mesh).unwrap().indices.len(), 36);
    assert_eq!(scene.material(lines.material).unwrap().line_width, Size::Pixels(2.0));
    let sun = Shadow::new().resolution(64).softness(2.0).cascades(3).distance(4.0).casters(5);
    for (name, shadow) in [("sun", sun), ("bulb", Shadow::new())] {
        assert!(matches!(content(name), Content::Light(light) if light.shadow == Some(shadow)));
    }
}
