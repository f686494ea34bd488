//! `scumble render`.

use serde_json::{Value, json};

use crate::sandbox::{Outcome, Sandbox, extent};

fn pane(color: Value, translation: [f64; 3]) -> Value {
    json!({ "mesh": "quad", "translation": translation, "material": { "color": color, "unlit": true, "double_sided": true } })
}

/// A red quad up and to the right of the origin, in a view 4 units tall.
fn corner() -> Sandbox {
    Sandbox::with_scene(json!({ "camera": { "height": 4 }, "nodes": [pane(json!([1, 0, 0]), [0.5, 0.5, 0.0])] }))
}

#[test]
fn the_default_image_is_1280_by_720_on_a_transparent_background() {
    let image = corner().render("a.json");
    assert_eq!((image.dimensions(), extent(&image)), ((1280, 720), Some([640, 180, 820, 360])));
}

#[test]
fn each_camera_flag_changes_one_field_and_takes_negative_numbers() {
    let sandbox = corner();
    let seen = |flags| extent(&sandbox.render(&format!("a.json --size 40x40 --msaa 1 {flags}")));
    assert_eq!(seen("--eye -1,-1,5 --target -1,-1,0"), Some([30, 0, 40, 10]));
    assert_eq!(seen("--eye 0,0,-5"), Some([10, 10, 20, 20]));
    // At 90°, the view is 10 units tall at a distance of 5.
    assert_eq!(seen("--fov 90"), Some([20, 16, 24, 20]));
}

#[test]
fn the_first_input_gives_the_camera_and_all_are_drawn() {
    let sandbox = corner();
    sandbox.write_scene(
        "b.json",
        json!({ "camera": { "height": 100 }, "nodes": [pane(json!("#00f"), [-0.5, -0.5, 0.0])] }),
    );
    let image = sandbox.render("a.json b.json --size 40x40 --tonemap none");
    assert_eq!([image[(25, 15)].0, image[(15, 25)].0], [[255, 0, 0, 255], [0, 0, 255, 255]]);
}

#[test]
fn the_background_flag_overrides_the_file_and_keeps_its_colour() {
    let sandbox = Sandbox::with_scene(json!({ "background": "#102030" }));
    let shown = |flags| sandbox.render(&format!("a.json --size 2x2 {flags}"))[(0, 0)].0;
    assert_eq!(shown(""), [0x10, 0x20, 0x30, 255]);
    assert_eq!(shown("--background #3366ff --tonemap aces"), [0x33, 0x66, 0xff, 255]);
    assert_eq!(shown("--background 1,0.21586,0"), [255, 128, 0, 255]);
}

#[test]
fn the_extension_chooses_the_format() {
    let panes = [pane(json!([1, 0, 0, 0.5]), [0.0, 0.0, 1.0]), pane(json!([0, 0, 1, 0.5]), [0.0; 3])];
    let sandbox = Sandbox::with_scene(json!({ "camera": { "height": 0.5 }, "background": [0, 0, 0], "nodes": panes }));
    for name in ["out.npy", "out.exr", "out.JPG"] {
        sandbox.run(&format!("render a.json --size 3x2 --tonemap none -o {name}")).succeeded();
    }
    let near =
        |found: &[f32], expected: [f32; 4], within| found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= within);

    let npy = sandbox.read("out.npy");
    assert!(npy.starts_with(b"\x93NUMPY") && String::from_utf8_lossy(&npy).contains("(2, 3, 4)"));
    let last: Vec<_> = npy[npy.len() - 16..].as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    assert!(near(&last, [0.5, 0.0, 0.25, 1.0], 0.005), "{last:?}");
    let exr = image::open(sandbox.path("out.exr")).unwrap().into_rgba32f()[(0, 0)].0;
    assert!(near(&exr, [0.5, 0.0, 0.25, 1.0], 0.005), "{exr:?}");
    let jpeg = sandbox.image("out.JPG")[(0, 0)].0.map(f32::from);
    assert!(near(&jpeg, [188.0, 0.0, 137.0, 255.0], 4.0), "{jpeg:?}");
}

#[test]
fn time_plays_the_first_clip_and_holds_its_ends() {
    // A triangle stored at x = -2, whose clip moves it from x = 0 to 1 in 2 s.
    let numbers = [0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 2.0];
    let accessor = |offset, shape, count| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "type": shape, "count": count });
    let gltf = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "b.bin", "byteLength": 44 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 44 }],
        "accessors": [accessor(0, "VEC3", 3), accessor(36, "SCALAR", 2), accessor(0, "VEC3", 2)],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "nodes": [{ "mesh": 0, "translation": [-2, 0, 0] }],
        "animations": [{
            "samplers": [{ "input": 1, "output": 2 }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
        }],
    });
    let sandbox = Sandbox::with_scene(json!({ "camera": { "height": 4 }, "nodes": [{ "file": "b.gltf" }] }));
    sandbox.write("b.gltf", gltf.to_string());
    sandbox.write("b.bin", numbers.map(f32::to_le_bytes).as_flattened());
    let left_edge = |flags| extent(&sandbox.render(&format!("a.json --size 40x40 {flags}"))).unwrap()[0];
    assert_eq!(["", "--time -1", "--time 1", "--time 99"].map(left_edge), [0, 20, 25, 30]);
}

#[test]
fn a_node_that_cannot_be_drawn_is_a_warning_by_name() {
    let sandbox = Sandbox::with_scene(json!({ "nodes": [{ "name": "huge", "mesh": "cube", "scale": [1e39, 1, 1] }] }));
    let outcome = sandbox.run("render a.json -o out.png --size 8x8").succeeded();
    assert_eq!(outcome.stderr.matches(r#"warning: node "huge""#).count(), 1, "{outcome:?}");
}

#[test]
fn the_demo_scene_gives_the_same_bytes_without_batching_and_culling() {
    let sandbox = Sandbox::new();
    for flags in ["-o fast.png", "-o slow.png --no-batching --no-culling"] {
        let mut command = sandbox.command(&format!("render --size 160x90 {flags}"));
        let outcome =
            Outcome::of(command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/demo.json"))).succeeded();
        assert!(!outcome.stderr.contains("warning"), "{outcome:?}");
    }
    let colours: std::collections::HashSet<_> = sandbox.image("fast.png").pixels().map(|pixel| pixel.0).collect();
    assert!(colours.len() > 1000, "{}", colours.len());
    assert!(sandbox.read("fast.png") == sandbox.read("slow.png"));
}
