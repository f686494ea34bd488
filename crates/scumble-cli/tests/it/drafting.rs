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
        ["--edges", "--wireframe", "--edges --edge-angle 100"].map(red),
        [[true, false], [true, true], [false; 2]]
    );
}
