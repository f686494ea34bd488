//! The lighting flags, and materials' own shaders.

use serde_json::json;

use crate::sandbox::Sandbox;

/// A mirror in the middle of the picture, and a panorama that is red towards -Z and blue towards +Z.
fn mirror() -> Sandbox {
    let nodes = json!([{ "mesh": "quad", "material": { "metallic": 1, "roughness": 0 } }]);
    let sandbox =
        Sandbox::with_scene(json!({ "camera": { "fov": 30 }, "environment": { "skybox": true }, "nodes": nodes }));
    let row =
        [[128, 0, 0, 129], [128, 0, 0, 129], [128, 0, 0, 129], [0, 0, 128, 129], [0, 0, 128, 129], [0, 0, 128, 129]];
    sandbox.write("sky.hdr", [b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 6\n", row.as_flattened()].concat());
    sandbox
}

#[test]
fn each_flag_changes_one_setting_of_the_environment() {
    let sandbox = mirror();
    let seen = |flags: &str| {
        let image = sandbox.render(&format!("a.json --size 16x16 --msaa 1 --tonemap none {flags}"));
        [image[(8, 8)].0, image[(0, 0)].0]
    };
    let (red, blue) = ([255, 0, 0, 255], [0, 0, 255, 255]);
    assert_eq!(seen("--environment sky.hdr"), [blue, red]);
    let turned = "--environment sky.hdr --environment-rotation -180 --environment-intensity 0.5 --exposure -1";
    assert_eq!(seen(turned), [[137, 0, 0, 255], [0, 0, 137, 255]]);
    assert_eq!(seen("--environment sky.hdr --background #00ff00"), [blue, [0, 255, 0, 255]]);
    assert_eq!(seen("--environment none"), [[0, 0, 0, 255], [0; 4]]);
}

#[test]
fn a_missing_panorama_is_bad_input_and_a_negative_intensity_bad_usage() {
    let sandbox = mirror();
    sandbox.run("render a.json -o a.png --environment gone.hdr").assert_failed(1, "gone.hdr: file not found");
    sandbox.run("render a.json -o a.png --environment-intensity -1").assert_failed(2, "expected 0 or more");
}

#[test]
fn a_mistake_in_a_shader_names_its_file_and_line() {
    let sandbox = Sandbox::with_scene(json!({ "nodes": [{ "mesh": "quad", "material": { "shader": "lava.wgsl" } }] }));
    sandbox.write("lava.wgsl", "fn surface(fragment: Fragment, base: Surface) -> Surface {\n    return bass;\n}\n");
    sandbox.run("render a.json -o a.png").assert_failed(1, r#"material shader "lava.wgsl", line 2: "#);
}
