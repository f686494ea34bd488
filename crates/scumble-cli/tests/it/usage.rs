//! Exit codes, messages and the terminal.

use std::process::Stdio;

use serde_json::json;

use crate::sandbox::{Outcome, Sandbox};

#[test]
fn bad_usage_exits_with_two_and_names_the_flag() {
    let sandbox = Sandbox::with_scene(json!({}));
    let flags = [
        "--size 0x10",
        "--size 640",
        "--eye 1,2",
        "--target 1,2,nan",
        "--fov 180",
        "--fov -5",
        "--time inf",
        "--msaa 2",
        "--tonemap filmic",
        "--sort random",
        "--background 1,0",
        "--section w",
        "--section 0,0,0",
        "--edge-angle 10",
        "--max-bytes 1.5G",
        "--no-such-flag",
    ];
    for flag in flags {
        sandbox.run(&format!("render a.json -o out.png {flag}")).assert_failed(2, flag.split(' ').next().unwrap());
    }
    sandbox.run("").assert_failed(2, "Usage");
    sandbox.run("render a.json").assert_failed(2, "--output");
    sandbox.run("render -o out.png").assert_failed(2, "INPUT");
    sandbox.run("render a.json -o out.txt").assert_failed(2, ".png");
    sandbox.run("bench assemble --count 0").assert_failed(2, "--count");
    assert_eq!(sandbox.files(), ["a.json"]);
}

#[test]
fn bad_input_exits_with_one_and_keeps_the_old_output() {
    let sandbox = Sandbox::with_scene(json!({}));
    sandbox.write("out.png", "old");
    sandbox.write("typo.json", "{ \"version\": 1,\n  \"nodez\": [] }");
    sandbox.run("render a.json gone.glb -o out.png").assert_failed(1, "error: gone.glb: file not found\n");
    let message = r#"typo.json: line 2, column 9: unknown key "nodez"; the nearest known key is "nodes""#;
    sandbox.run("render typo.json -o out.png").assert_failed(1, message);
    sandbox.run("render a.json -o out.png --size 1000000x2000").assert_failed(1, "but the limit is");
    sandbox.run("render a.json -o gone/out.png --size 8x8").assert_failed(1, "gone/out.png");
    assert_eq!(sandbox.files(), ["a.json", "out.png", "typo.json"]);
    assert_eq!(sandbox.read("out.png"), b"old");
}

#[test]
fn the_version_goes_to_standard_output() {
    assert_eq!(
        Sandbox::new().run("--version").succeeded().stdout,
        concat!("scumble ", env!("CARGO_PKG_VERSION"), "\n")
    );
}

#[test]
fn the_schema_and_completions_go_to_standard_output() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("schema").succeeded().stdout, scumble::import::SCENE_FILE_SCHEMA);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(sandbox.run(&format!("completions {shell}")).succeeded().stdout.contains("confine-to"), "{shell}");
    }
}

#[test]
fn a_file_that_an_input_refers_to_is_not_overwritten() {
    let sandbox = Sandbox::with_scene(json!({ "nodes": [{ "file": "part.json" }] }));
    sandbox.write_scene("part.json", json!({}));
    sandbox.run("render a.json --ids part.npy --size 8x8").assert_failed(2, "part.json is an input");
}

#[test]
fn a_render_that_is_killed_leaves_whole_files_alone() {
    let sandbox = Sandbox::with_scene(json!({ "background": "#123" }));
    let mut command = sandbox.command("render a.json -o #####.exr --size 256x256 --msaa 1 --times 0:1000");
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    // Encoding takes most of the time, so a frame is nearly always half written.
    while !sandbox.path("00002.exr").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let frames: Vec<_> = sandbox.files().into_iter().filter(|name| name != "a.json").collect();
    assert!(frames.iter().any(|name| name == "00002.exr"));
    assert!(frames.iter().all(|name| sandbox.read(name) == sandbox.read("00002.exr")), "{frames:?}");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::with_scene(json!({ "nodes": [{ "tint": "#f00" }] }));
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    Outcome::of(sandbox.command("inspect a.json").stdout(closed()).stderr(closed())).succeeded();
    assert_eq!(Outcome::of(sandbox.command("inspect gone.json").stderr(closed())).code, Some(1));
}

#[test]
fn names_from_files_stay_text() {
    let name = "a\u{1b}[2J\u{9b}\r\n\u{7f}\u{202e}\"é";
    let sandbox = Sandbox::new();
    let gltf = json!({ "asset": { "version": "2.0" }, "extensionsUsed": [name], "animations": [{ "name": name }] });
    sandbox.write("a.gltf", gltf.to_string());
    for flag in ["", "--json"] {
        let Outcome { stdout, stderr, .. } = sandbox.run(&format!("inspect a.gltf {flag}")).succeeded();
        for (text, start) in [(stdout, r"a\u001b[2J\u009b"), (stderr, r"a\u{1b}[2J\u{9b}")] {
            assert!(text.contains(start) && !text.contains(['\u{1b}', '\u{9b}', '\r', '\u{7f}', '\u{202e}']), "{text}");
        }
    }
    assert_eq!(sandbox.json("inspect a.gltf")["animations"][0]["name"], name);
}

#[test]
fn a_render_without_a_desktop_prints_no_error() {
    let sandbox = Sandbox::with_scene(json!({}));
    let mut command = sandbox.command("render a.json -o out.png --size 8x8");
    let outcome = Outcome::of(command.env_remove("XDG_RUNTIME_DIR").env_remove("DISPLAY")).succeeded();
    assert!(!outcome.stderr.contains("error"), "{outcome:?}");
}
