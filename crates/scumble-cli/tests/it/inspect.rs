//! `scumble inspect`.

use serde_json::json;

use crate::sandbox::Sandbox;

/// Cubes and quads in turn, one cube behind the camera, and one hidden.
fn shapes() -> Sandbox {
    Sandbox::with_scene(json!({
        "camera": { "name": "front" },
        "nodes": [
            { "mesh": "cube" },
            { "mesh": "quad" },
            { "mesh": "cube", "translation": [0, 0, 20.25], "material": { "color": "#f00" } },
            { "mesh": "quad", "children": [{ "mesh": "cube", "visible": false }] },
        ],
    }))
}

#[test]
fn counts_cover_all_that_is_shown_wherever_the_camera_looks() {
    let report = shapes().json("inspect a.json");
    assert_eq!(["nodes", "meshes", "items", "triangles", "draws"].map(|key| &report[key]), [5, 2, 4, 28, 2]);
    assert_eq!(report["bounds"], json!({ "min": [-0.5, -0.5, -0.5], "max": [0.5, 0.5, 20.75] }));
}

#[test]
fn draws_follow_the_view_flags() {
    let sandbox = shapes();
    assert_eq!(sandbox.json("inspect a.json --no-batching")["draws"], 4);
    assert_eq!(sandbox.json("inspect a.json --sort submission")["draws"], 4);
}

#[test]
fn several_inputs_add_up() {
    let report = shapes().json("inspect a.json a.json");
    assert_eq!(["nodes", "triangles"].map(|key| &report[key]), [10, 56]);
}

#[test]
fn the_plain_report_has_a_line_for_each_field() {
    let text = shapes().run("inspect a.json").succeeded().stdout;
    let lines: Vec<_> = text.lines().collect();
    assert_eq!(lines[0], "nodes          5");
    assert_eq!(lines[8], "bounds         min -0.5, -0.5, -0.5, max 0.5, 0.5, 20.75");
    assert_eq!(lines[9..], ["cameras        front", "animations     none"]);
}
