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

fn green(image: &LinearImage) -> usize {
    image.pixels().iter().filter(|pixel| pixel[1] > 0.0).count()
}

fn green_edges(pixels: f32) -> Edges {
    Edges::features().color(Color::GREEN).width(Size::Pixels(pixels))
}

#[test]
fn edges_keep_their_colour_and_a_second_call_replaces_them() {
    let (mut scene, mut renderer, view) = (Scene::new(), headless(), view_from([2.0, 1.5, 3.0]));
    let cube = add(&mut scene, Mesh::cube(), Material::unlit(Color::RED), |node| node);
    scene.add_edges(cube, green_edges(2.0)).unwrap();
    let first = renderer.render_linear(&scene, &view).unwrap();
    assert!(green(&first) > 200);

    scene.add_edges(cube, Edges::wireframe().width(Size::Pixels(5.0))).unwrap();
    scene.add_edges(cube, green_edges(2.0)).unwrap();
    assert_eq!(
        (scene.content(cube).unwrap().parts().len(), scene.meshes().count(), scene.materials().count()),
        (2, 2, 2)
    );
    let red = scene.add_material(Material::unlit(Color::RED)).unwrap();
    scene.set_material(cube, red).unwrap();
    assert_same(&renderer.render_linear(&scene, &view).unwrap(), &first);
}

#[test]
fn edges_are_picked_but_are_in_no_labels() {
    for path in [RasterPath::Hardware, RasterPath::Compute] {
        let (mut scene, mut renderer) = (Scene::new(), headless_with(Settings::default().raster_path(path)));
        let cube = add(&mut scene, Mesh::cube(), Material::default(), |node| node);
        let view = view_from([2.0, 1.5, 3.0]);
        let plain = renderer.labels(&scene, &view).unwrap();
        scene.add_edges(cube, green_edges(4.0)).unwrap();
        let edged = renderer.labels(&scene, &view).unwrap();
        assert!(plain.ids(IdKind::Node) == edged.ids(IdKind::Node));
        assert!(plain.depths() == edged.depths() && plain.normals() == edged.normals());

        let on_edge = view.camera.project([0.5, 0.0, 0.5], view.size).unwrap().0.as_uvec2().to_array();
        let hit = renderer.pick(&scene, &view, on_edge).unwrap().unwrap();
        assert_eq!((hit.node, hit.kind), (cube, HitKind::Line));
    }
}

#[test]
fn edges_cast_no_shadow() {
    let mut scene = crate::shadows::floor_at(glam::DVec3::ZERO);
    let ghost = Material::unlit(Color::RED.with_alpha(0.2));
    let cube = add(&mut scene, Mesh::cube(), ghost, |node| node.at([-2.0, 0.0, 2.0]));
    scene.add(crate::shadows::sun()).unwrap();
    // The box is out of this view, and its shadow would be in it.
    let (mut renderer, view) = (headless(), flat_view(2.0));
    let plain = renderer.render_linear(&scene, &view).unwrap();
    scene.add_edges(cube, Edges::features().width(Size::World(0.2))).unwrap();
    assert_same(&renderer.render_linear(&scene, &view).unwrap(), &plain);
}

#[test]
fn edges_do_not_show_through_a_sheet_far_thinner_than_a_pixel() {
    for path in [RasterPath::Hardware, RasterPath::Compute] {
        let mut renderer = headless_with(Settings::default().raster_path(path));
        for height in [0.3, 0.01] {
            let mut scene = Scene::new();
            add(&mut scene, Mesh::cube(), Material::unlit(Color::RED), |node| {
                node.at([0.0, 0.002, 0.0]).scaled([9.0, 0.004, 9.0])
            });
            let under = add(&mut scene, Mesh::cube(), Material::unlit(Color::RED), |node| {
                node.at([0.0, -0.5 * f64::from(height), 0.0]).scaled([1.0, height, 1.0])
            });
            scene.add_edges(under, green_edges(1.0)).unwrap();
            for eye in [[3.0, 2.2, 4.0], [0.2, 4.0, 1.0], [-3.0, 1.5, 0.4]] {
                let mut view = view_from(eye).msaa(Msaa::X4);
                assert_eq!(green(&renderer.render_linear(&scene, &view).unwrap()), 0, "{height} from {eye:?}");
                view.camera.projection = Projection::orthographic(3.0);
                assert_eq!(green(&renderer.render_linear(&scene, &view).unwrap()), 0, "{height} along {eye:?}");
            }
        }
    }
}

#[test]
fn a_thin_edge_is_whole_where_its_solid_stands_on_another() {
    let (mut scene, mut renderer) = (Scene::new(), headless());
    let cube = add(&mut scene, Mesh::cube(), Material::unlit(Color::RED), |node| node);
    scene.add_edges(cube, green_edges(1.0)).unwrap();
    let view = view_from([1.3, 1.1, 2.0]).msaa(Msaa::X4);
    let ink = |image: LinearImage| image.pixels().iter().map(|pixel| pixel[1]).sum::<f32>();
    let free = ink(renderer.render_linear(&scene, &view).unwrap());
    add(&mut scene, Mesh::cube(), Material::unlit(Color::BLUE), |node| {
        node.at([0.0, -1.0, 0.0]).scaled([9.0, 1.0, 9.0])
    });
    let standing = ink(renderer.render_linear(&scene, &view).unwrap());
    assert!(free > 150.0 && standing > 0.99 * free, "{standing} of {free}");
}
