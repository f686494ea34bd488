//! What `scumble render` does to the files that are there.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn a_file_with_the_legends_name_is_kept_and_a_warning_says_where_the_legend_is() {
    let sandbox = Sandbox::with_scene(json!({ "nodes": [{ "name": "pane", "mesh": "quad" }] }));
    sandbox.write("keep.json", r#"{ "mine": 1 }"#);
    let outcome = sandbox.run("render a.json --size 8x8 --ids keep.npy").succeeded();
    assert!(outcome.stderr.contains("keep.json is not a legend, so it is kept, and the legend is keep.legend.json"));
    assert_eq!(sandbox.files(), ["a.json", "keep.json", "keep.legend.json", "keep.npy"]);
    assert_eq!(sandbox.read("keep.json"), br#"{ "mine": 1 }"#);

    let outcome = sandbox.run("render a.json --size 8x8 --ids keep.npy --class-labels keep.legend.npy");
    outcome.assert_failed(1, "keep.legend.json: two outputs have this name");
}

#[test]
fn the_panorama_is_an_input_too() {
    let sandbox = Sandbox::with_scene(json!({ "background": "#fff" }));
    sandbox.run("render a.json --size 2x1 -o sky.exr").succeeded();
    sandbox.run("render a.json --size 8x8 -o sky.exr --environment sky.exr").assert_failed(2, "sky.exr is an input");
}
