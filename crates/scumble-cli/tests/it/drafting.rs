//! The flags for sections and edges.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, extent};

/// A white cube from 4 to 6 along X, which fills the middle 16 of 32 pixels.
fn cube() -> Sandbox {
    let cube = json!({ "mesh": "cube", "translation": [5, 0, 0], "scale": [2, 2, 2], "material": { "unlit": true } });
    Sandbox::with_scene(json!({ "camera": { "eye": [5, 0, 5], "target": [5, 0, 0], "height": 4 }, "nodes": [cube] }))
}

#[test]
fn a_section_goes_through_the_middle_or_a_given_place() {
    let sandbox = cube();
    let left = |flags: &str| extent(&sandbox.render(&format!("a.json --size 32x32 --msaa 1 {flags}")));
    assert_eq!(left("--section x --section -y=0.5"), Some([8, 8, 16, 12]));
    assert_eq!(left("--section -2,0,0@5.5,0,0"), Some([20, 8, 24, 24]));
    let hits: Value =
        sandbox.run("pick a.json --size 32x32 --at 16,16 --section z=0.25").succeeded().stdout.parse().unwrap();
    assert!((hits[0]["position"][2].as_f64().unwrap() - 0.25).abs() < 1e-3, "{hits}");
}

#[test]
fn edges_outline_a_face_and_a_wireframe_crosses_it() {
    let sandbox = cube();
    let red = |flags: &str| {
        let image = sandbox.render(&format!("a.json --size 32x32 --msaa 1 --tonemap none --edge-color #f00 {flags}"));
        let count = |columns: std::ops::Range<u32>| columns.filter(|&x| image[(x, 13)].0 == [255, 0, 0, 255]).count();
        [count(6..10) > 0, count(10..22) > 0]
    };
    assert_eq!(
        ["--edges", "--wireframe", "--edges --edge-angle 100 --no-silhouettes"].map(red),
        [[true, false], [true, true], [false; 2]]
    );
}

#[test]
fn a_box_a_corner_and_an_exemption_decide_what_a_pick_meets() {
    let part = |name, x| json!({ "name": name, "mesh": "cube", "translation": [x, 0, 0], "scale": [2, 2, 2] });
    let sandbox =
        Sandbox::with_scene(json!({ "camera": { "height": 8 }, "nodes": [part("left", -1), part("right", 1)] }));
    let height = |flags: &str| {
        let hits: Value =
            sandbox.run(&format!("pick a.json --size 32x32 --at 17,14 {flags}")).succeeded().stdout.parse().unwrap();
        hits[0]["position"][2].as_f64().map(|z| (z * 100.0).round() / 100.0)
    };
    let flags = [
        "--cutaway 1,1,1",
        "--cutaway -1,0,1",
        "--cutaway 1,1,1 --uncut right",
        "--section-box -1,-1,-1:1,1,0.5",
        "--explode 1",
    ];
    assert_eq!(flags.map(height), [Some(0.0), Some(1.0), Some(1.0), Some(0.5), None]);
    sandbox.run("pick a.json --at 1,1 --section x --section-box 0,0,0:1,1,1").assert_failed(2, "at most 6");
}

#[test]
fn a_pick_snaps_and_has_barycentrics() {
    let sandbox = cube();
    let pick = |flags: &str| {
        sandbox.run(&format!("pick a.json --size 128x128 {flags}")).succeeded().stdout.parse::<Value>().unwrap()
    };
    let snap = &pick("--at 93,35 --snap")[0];
    assert_eq!((&snap["kind"], &snap["position"]), (&json!("vertex"), &json!([6.0, 1.0, 1.0])));
    let hit = &pick("--at 47,79")[0];
    let sum: f64 = hit["barycentrics"].as_array().unwrap().iter().filter_map(Value::as_f64).sum();
    assert!((sum - 1.0).abs() < 1e-9 && (hit["uv"][0].as_f64().unwrap() - 15.5 / 64.0).abs() < 1e-4, "{hit}");
}

#[test]
fn standard_views_scales_and_saved_views_choose_the_picture() {
    let bar = json!({ "id": 0, "mesh": "cube", "scale": [4, 1, 2] });
    let saved = json!([{ "name": "none", "camera": {}, "hidden": [0] }]);
    let sandbox = Sandbox::with_scene(json!({ "camera": { "eye": [9, 9, 9] }, "saved_views": saved, "nodes": [bar] }));
    let extent = |flags: &str| extent(&sandbox.render(&format!("a.json --size 108x108 {flags}")));
    assert_eq!(extent("--view top"), Some([4, 29, 104, 79]));
    assert_eq!(extent("--view top --scale 2 --supersampling 2"), Some([8, 58, 208, 158]));
    assert_eq!(extent("--saved-view none --style x-ray --quality 2"), None);
    sandbox.run("render a.json -o out.png --saved-view other").assert_failed(1, "none");
}
