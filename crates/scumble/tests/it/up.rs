//! A world with another axis up looks the same, and keeps its own coordinates.

use scumble::glam::DVec3;
use scumble::*;

use crate::support::*;

/// A cone over a grid, with a sun and a sky, as a world with an up axis has it.
fn yard(up: UpAxis) -> (Scene, View) {
    let mut scene = Scene::new();
    scene.set_up(up);
    let turn = UpAxis::Y.rotation_to(up).as_quat();
    add(&mut scene, Mesh::cone(), Material::default().roughness(0.2), |it| it.rotated(turn).at(0.5 * up.direction()));
    scene.add(Node::new(Content::Grid(Grid::default().axis_colors(None).into()))).unwrap();
    let mut view = View::framing(&scene, [96, 96]).environment(Environment::studio().skybox(true));
    scene.add_shadows(&mut view, Shadow::new().resolution(256)).unwrap();
    (scene, view)
}

#[test]
fn sky_sun_grid_and_framing_follow_the_up_axis() {
    let mut renderer = headless();
    let (scene, view) = yard(UpAxis::Y);
    let (expected, hit) = (renderer.render_linear(&scene, &view).unwrap(), renderer.pick(&scene, &view, [48, 48]));
    let DVec3 { x, y, z } = hit.unwrap().unwrap().position;
    for (up, position) in [(UpAxis::Z, DVec3::new(x, -z, y)), (UpAxis::X, DVec3::new(y, -x, z))] {
        let (scene, view) = yard(up);
        assert!(differing(&renderer.render_linear(&scene, &view).unwrap(), &expected, 0.03) < 30, "{up:?}");
        assert!(renderer.pick(&scene, &view, [48, 48]).unwrap().unwrap().position.abs_diff_eq(position, 1e-3));
        assert_eq!(Orbit::new(&view, &scene).up, up.direction());
    }
}

#[test]
fn an_import_is_turned_only_if_its_axis_differs() {
    let tip = |options: import::Options, name: &str, file: &str| {
        let mut scene = Scene::new();
        scene.set_up(UpAxis::Z);
        options.load_bytes(&mut scene, name, file.as_bytes()).unwrap();
        (scene.up(), scene.bounds().center().round().to_array())
    };
    let (plain, cube) =
        (import::Options::new(), r#"{ "version": 1, "nodes": [{ "mesh": "cube", "translation": [1, 2, 3] }] }"#);
    assert_eq!(tip(plain.clone(), "a.obj", "v 1 2 3"), (UpAxis::Z, [1.0, 2.0, 3.0]));
    assert_eq!(tip(plain.clone().up(UpAxis::Y), "a.obj", "v 1 2 3"), (UpAxis::Z, [1.0, -3.0, 2.0]));
    assert_eq!(tip(plain.clone(), "a.json", cube), (UpAxis::Z, [1.0, -3.0, 2.0]));
    assert_eq!(tip(plain.adopt_up(true), "a.json", cube), (UpAxis::Y, [1.0, 2.0, 3.0]));
}
