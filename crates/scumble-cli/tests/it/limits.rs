//! The flags that limit and confine the inputs.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn each_limit_is_named_by_the_error_that_it_gives() {
    let shape = json!({ "sdf": { "union": [{ "sphere": {} }, { "box": {} }] } });
    let sandbox = Sandbox::with_scene(json!({ "nodes": [{ "children": [shape] }] }));
    sandbox.write("sky.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\0\0\x81\x80\0\0\x81");
    let limits =
        [("bytes", 9, "1K"), ("image-pixels", 1, "2"), ("nodes", 1, "2"), ("nesting", 1, "2"), ("sdf-nodes", 2, "3")];
    for (name, too_low, enough) in limits {
        let command = format!("inspect a.json --environment sky.hdr --max-{name}");
        sandbox.run(&format!("{command} {too_low}")).assert_failed(1, &format!("(max-{name})"));
        sandbox.run(&format!("{command} {enough}")).succeeded();
    }
}

#[test]
fn references_can_be_confined_to_a_folder() {
    let sandbox = Sandbox::with_scene(json!({}));
    std::fs::create_dir(sandbox.path("upload")).unwrap();
    sandbox.write_scene("upload/b.json", json!({ "nodes": [{ "file": "../a.json" }] }));
    sandbox.run("inspect upload/b.json --confine-to .").succeeded();
    sandbox.run("inspect upload/b.json --confine-to upload").assert_failed(1, r#"file "../a.json" lies outside"#);
}
