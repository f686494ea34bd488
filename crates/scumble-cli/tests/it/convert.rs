//! `scumble convert`.

use serde_json::json;

use crate::sandbox::{Sandbox, extent};

fn sandbox() -> Sandbox {
    let nodes = json!([{ "name": "box", "mesh": "cube", "material": { "color": "#c36" } }, { "file": "sail.obj" }]);
    let sandbox = Sandbox::with_scene(json!({ "nodes": nodes }));
    sandbox.write("sail.obj", "o sail\nv 1 0 0\nv 2 0 0\nv 1 2 0\nf 1 2 3\n");
    std::fs::create_dir(sandbox.path("out")).unwrap();
    sandbox
}

#[test]
fn a_scene_file_keeps_what_the_flags_did_and_a_second_save_is_the_same() {
    let sandbox = sandbox();
    let flags = "--edges --section x=0.2 --ghost sail --shadows --eye 3,2,4 --background #fff --exposure 1";
    assert_eq!(sandbox.run(&format!("convert a.json {flags} -o out/b.json")).succeeded().stderr, "");
    assert!(sandbox.render("out/b.json --size 64x48") == sandbox.render(&format!("a.json {flags} --size 64x48")));
    let first = sandbox.read("out/b.json");
    for output in ["out/c.json", "out/b.json"] {
        sandbox.run(&format!("convert out/b.json -o {output}")).succeeded();
        assert!(sandbox.read(output) == first);
    }
}

#[test]
fn a_glb_gives_the_same_picture_and_names_what_it_lacks() {
    let sandbox = sandbox();
    assert_eq!(sandbox.run("convert a.json -o b.GLB").succeeded().stderr, "");
    let picture = sandbox.render("b.GLB --size 64x48");
    assert!(extent(&picture).is_some() && picture == sandbox.render("a.json --size 64x48"));
    let stderr = sandbox.run("convert a.json --section x -o b.glb").succeeded().stderr;
    assert_eq!(stderr, "warning: b.glb: glTF cannot hold sections, so nothing is cut\n");
}

#[test]
fn nothing_that_was_read_is_lost_to_the_output() {
    let sandbox = sandbox();
    sandbox.write_scene("outer.json", json!({ "nodes": [{ "file": "a.json" }] }));
    sandbox.write_scene(
        "bare.json",
        json!({ "nodes": [{ "mesh": "quad", "material": { "textures": { "color": "lost.png" } } }] }),
    );
    sandbox.run("convert outer.json -o a.json").assert_failed(2, "a.json is an input");
    sandbox.run("convert bare.json -o bare.json").assert_failed(2, "bare.json is an input");
    sandbox.run("convert a.json -o b.obj").assert_failed(2, "must end in .json, .glb or .html");
    sandbox.run("convert a.json -o nowhere/b.json").assert_failed(1, "nowhere/b.json: cannot be saved");
    assert_eq!(sandbox.files(), ["a.json", "bare.json", "out", "outer.json", "sail.obj"]);
}
