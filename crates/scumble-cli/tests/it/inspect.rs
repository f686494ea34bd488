//! `scumble inspect`.

use serde_json::{Value, json};

use crate::labels::sliding_triangle;
use crate::sandbox::Sandbox;

/// Cubes and two-sided quads in turn, one cube behind the camera, and one hidden.
fn shapes() -> Sandbox {
    Sandbox::with_scene(json!({
        "camera": { "name": "front" },
        "nodes": [
            { "mesh": "cube" },
            { "mesh": "quad", "material": { "double_sided": true } },
            { "mesh": "cube", "translation": [0, 0, 20.25], "material": { "color": "#f00" } },
            { "mesh": "quad", "material": { "double_sided": true }, "children": [{ "mesh": "cube", "visible": false }] },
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
    assert_eq!(lines[0], "nodes               5");
    assert_eq!(lines[8], "bounds              min -0.5, -0.5, -0.5, max 0.5, 0.5, 20.75");
    assert_eq!(lines[9..11], ["cameras             front", "animations          none"]);
    let lists = "
tree
    0  a.json
    1    (unnamed): mesh, 12 triangles, material 0
    2    (unnamed): mesh, 2 triangles, material 1
    3    (unnamed): mesh, 12 triangles, material 2
    4    (unnamed): mesh, 2 triangles, material 1
    5      (unnamed): mesh, 12 triangles, material 0, hidden

materials
    0  (unnamed): color 1 1 1 1, metallic 0, roughness 0.5, opaque
    1  (unnamed): color 1 1 1 1, metallic 0, roughness 0.5, opaque, double-sided
    2  (unnamed): color 1 0 0 1, metallic 0, roughness 0.5, opaque

draws
    0  2 items from node 1, 24 triangles
    1  2 items from node 2, 4 triangles; differs in sidedness
";
    assert!(text.ends_with(lists), "{text}");
}

#[test]
fn json_has_the_lists_too() {
    let report = shapes().json("inspect a.json");
    assert_eq!([&report["tree"][5]["parent"], &report["tree"][3]["materials"][0]], [4, 2]);
    assert_eq!(report["material_list"][2]["color"], json!([1.0, 0.0, 0.0, 1.0]));
    assert_eq!(report["draw_list"][1]["breaks"], json!(["sidedness"]));
}

#[test]
fn flags_choose_a_files_scene_clip_and_variant_and_its_up_axis() {
    let sandbox = sliding_triangle();
    let mut gltf: Value = serde_json::from_slice(&sandbox.read("a.gltf")).unwrap();
    let mut grow = gltf["animations"][0].clone();
    (grow["name"], grow["channels"][0]["target"]["path"]) = (json!("Grow"), json!("scale"));
    gltf["animations"].as_array_mut().unwrap().push(grow);
    gltf["nodes"] = json!([{ "mesh": 0 }, { "mesh": 0, "translation": [0, 5, 0] }]);
    gltf["scenes"] = json!([{ "nodes": [0] }, { "name": "Both", "nodes": [0, 1] }]);
    gltf["materials"] = json!([{ "name": "gold" }]);
    gltf["extensionsUsed"] = json!(["KHR_materials_variants", "EXT_other"]);
    gltf["extensions"] = json!({ "KHR_materials_variants": { "variants": [{ "name": "Gala" }] } });
    let mappings = json!([{ "material": 0, "variants": [0] }]);
    gltf["meshes"][0]["primitives"][0]["extensions"] = json!({ "KHR_materials_variants": { "mappings": mappings } });
    sandbox.write("a.gltf", gltf.to_string());

    let report = |flags: &str| sandbox.json(&format!("inspect a.gltf {flags}"));
    let corner = |flags, which| [0, 1, 2].map(|n| report(flags)["bounds"][which][n].as_f64().unwrap().round());
    assert_eq!([corner("--scene Both", "max"), corner("--scene 1 --up Z", "min")], [[1.0, 6.0, 0.0], [0.0, 0.0, -6.0]]);
    assert_eq!(corner("--time 0.5", "max"), [5.0, 1.0, 0.0]);
    // This clip scales the triangle to a line, which has no bounds.
    assert_eq!(report("--time 0.5 --animation Grow")["bounds"], Value::Null);
    let gala = report("--variant Gala");
    let found = [&gala["material_list"][0]["name"], &gala["extensions"][0], &gala["ignored_extensions"][0]];
    assert_eq!(found, ["gold", "KHR_materials_variants", "EXT_other"]);
    let outcome = sandbox.run("inspect a.gltf --animation Run");
    outcome.assert_failed(1, r#"animation "Run" does not exist (the file has 0, 1 "Grow")"#);
}
