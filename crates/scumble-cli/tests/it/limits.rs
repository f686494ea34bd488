//! The flags that limit and confine the inputs.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn each_limit_is_named_by_the_error_that_it_gives() {
    let shape = json!({ "sdf": { "union": [{ "sphere": {} }, { "box": {} }] } });
    let sandbox = Sandbox::with_scene(json!({ "nodes": [{ "children": [shape] }] }));
    sandbox.write("sky.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\0\0\x81\x80\0\0\x81");
    let limits = [
        ("bytes", 1024, "3K"),
        ("image-pixels", 1, "2"),
        ("nodes", 1, "2"),
        ("nesting", 1, "2"),
        ("sdf-nodes", 2, "3"),
    ];
    for (name, too_low, enough) in limits {
        let command = format!("inspect a.json --environment sky.hdr --max-{name}");
        sandbox.run(&format!("{command} {too_low}")).assert_failed(1, &format!("(max-{name})"));
        sandbox.run(&format!("{command} {enough}")).succeeded();
    }
}

#[test]
fn references_are_confined_to_the_inputs_folder_or_to_those_given() {
    let sandbox = Sandbox::with_scene(json!({}));
    std::fs::create_dir(sandbox.path("upload")).unwrap();
    sandbox.write_scene("upload/b.json", json!({ "nodes": [{ "file": "../a.json" }] }));
    sandbox.run("inspect upload/b.json --confine-to .").succeeded();
    for flags in ["", "--confine-to upload", "a.json"] {
        sandbox.run(&format!("inspect upload/b.json {flags}")).assert_failed(1, r#"file "../a.json" lies outside"#);
    }
}

#[cfg(unix)]
#[test]
fn the_flags_in_a_message_work_when_pasted_into_a_shell() {
    use crate::sandbox::Outcome;

    let (sandbox, parts) = (Sandbox::new(), "Bob's $(touch oops) \"parts\"");
    for folder in ["my room", "other", parts] {
        std::fs::create_dir(sandbox.path(folder)).unwrap();
        sandbox.write_scene(&format!("{folder}/own.json"), json!({ "nodes": [{}] }));
    }
    let outside = format!("../{parts}/own.json");
    sandbox.write_scene("my room/a.json", json!({ "nodes": [{ "file": "own.json" }, { "file": outside }] }));
    sandbox.write_scene("other/b.json", json!({ "nodes": [{ "file": "own.json" }] }));
    let run = |flags: &str| {
        let script = format!("\"$0\" inspect 'my room/a.json' other/b.json {flags}");
        let mut shell = std::process::Command::new("sh");
        Outcome::of(shell.current_dir(sandbox.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_scumble")]))
    };
    let message = run("").stderr;
    let outcome = run(&message[message.find("--confine-to").unwrap()..]).succeeded();
    assert!(outcome.stdout.lines().any(|line| line.split_whitespace().eq(["nodes", "6"])), "{outcome:?}");
    assert!(!sandbox.path("oops").exists());
}

#[test]
fn names_that_a_legend_or_a_report_repeats_count_against_max_bytes() {
    // The import takes about 80 KB, and the name is repeated for 1 MB.
    let (name, quad) = ("n".repeat(10_000), json!({ "mesh": "quad" }));
    let sandbox = Sandbox::with_scene(json!({ "nodes": [{ "name": name, "children": vec![quad; 100] }] }));
    sandbox.write_scene(
        "b.json",
        json!({ "nodes": [{ "name": name, "mesh": "quad", "instances": vec![json!({}); 100] }] }),
    );
    for command in ["render a.json --ids i.npy", "pick a.json --at 4,4", "inspect b.json --no-batching --json"] {
        let run = |limit| sandbox.run(&format!("{command} --size 8x8 --max-bytes {limit}"));
        run("1000K").assert_failed(1, "(max-bytes)");
        run("1200K").succeeded();
    }
    sandbox.run("render a.json --size 8x8 --ids i.npy --max-bytes 100K --no-legend").succeeded();
}
