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

#[test]
fn shadows_darken_the_floor_under_a_roof() {
    let slab = |height: f64, width: f64| json!({ "mesh": "cube", "translation": [0, height, 0], "scale": [width, 0.1, width] });
    let sandbox =
        Sandbox::with_scene(json!({ "camera": { "eye": [0, 1, 3] }, "nodes": [slab(0.0, 9.0), slab(0.3, 1.0)] }));
    sandbox.write_scene("sun.json", json!({ "nodes": [{ "look_at": [0, -1, -0.1], "light": { "directional": {} } }] }));
    // The floor under the roof, as a share of the open floor.
    let share = |flags: &str| {
        let image = sandbox.render(&format!("a.json {flags} --size 64x64 --msaa 1 --tonemap none --exposure -1"));
        f32::from(image[(32, 31)][0]) / f32::from(image[(2, 31)][0])
    };
    assert!(share("") > 0.95 && share("sun.json") > 0.95);
    assert!((0.5..0.85).contains(&share("--shadows")) && share("sun.json --shadows") < 0.1);
}

#[test]
fn ambient_occlusion_darkens_the_foot_of_a_wall() {
    let nodes = json!([{ "mesh": "cube", "scale": [9, 0.01, 9] }, { "mesh": "cube", "scale": [9, 9, 0.01] }]);
    let sandbox = Sandbox::with_scene(json!({ "camera": { "eye": [0, 2, 2] }, "nodes": nodes }));
    let [plain, occluded] = ["", "--ambient-occlusion"]
        .map(|flag| sandbox.render(&format!("a.json {flag} --size 64x64 --msaa 1 --tonemap none --exposure -1")));
    assert!(occluded[(32, 32)][0] + 10 < plain[(32, 32)][0] && occluded[(32, 56)][0].abs_diff(plain[(32, 56)][0]) <= 2);
}
