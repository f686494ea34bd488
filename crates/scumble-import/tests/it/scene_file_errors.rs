//! Mistakes in scene files, and how they are reported.

use scumble_import::ErrorKind::{self, Cycle, Invalid, Limit, NotFound, Syntax, Truncated, UnknownKey, Version};
use serde_json::json;

use crate::fixture::*;

/// Checks the error for a file whose third line is `keys`.
#[track_caller]
fn assert_refused(keys: &str, kind: ErrorKind, cause: &str) {
    let error = load("a.json", format!("{{\n\"version\": 1,\n{keys}\n}}").as_bytes()).unwrap_err();
    assert_eq!((error.kind(), error.line()), (kind, Some(3)), "{error}");
    assert!(error.to_string().starts_with("a.json: line 3, column ") && error.to_string().ends_with(cause), "{error}");
}

#[track_caller]
pub fn assert_node_refused(node: &str, kind: ErrorKind, cause: &str) {
    assert_refused(&format!(r#""nodes": [{{ "children": [{node}] }}]"#), kind, cause);
}

#[test]
fn an_unknown_key_gives_its_line_and_the_nearest_known_key() {
    let text =
        "{ \"version\": 1, \"nodes\": [\n  { \"mesh\": \"quad\", \"material\": {\n    \"colour\": \"#fff\" } }\n] }";
    let message = r#"a.json: line 3, column 12: unknown key "colour"; the nearest known key is "color""#;
    assert_error(load("a.json", text.as_bytes()), UnknownKey, message);

    assert_refused(r#""backgruond": []"#, UnknownKey, r#""background""#);
    assert_refused(r#""camera": { "FOV": 1 }"#, UnknownKey, r#""fov""#);
    assert_refused(r#""view": { "tone_mapping": 1 }"#, UnknownKey, r#""tonemap""#);
    assert_node_refused(r#"{ "translate": 1 }"#, UnknownKey, r#""translation""#);
    assert_node_refused(r#"{ "material": { "doubleSided": true } }"#, UnknownKey, r#""double_sided""#);
    assert_node_refused(r#"{ "light": { "point": { "intesity": 1 } } }"#, UnknownKey, r#""intensity""#);
    assert_node_refused(r#"{ "light": { "spott": {} } }"#, UnknownKey, r#""spot""#);
    assert_node_refused(r#"{ "path": { "fill": { "stop": [] } } }"#, UnknownKey, r#""stops""#);
    assert_node_refused(r#"{ "mesh": "quad", "instances": [{ "scal": 1 }] }"#, UnknownKey, r#""scale""#);
    assert_node_refused(r#"{ "mesh": "quad", "material": { "depth_bias": { "slop": 1 } } }"#, UnknownKey, r#""slope""#);
    assert_node_refused(r#"{ "a`, expected `b at line 9": 1 }"#, UnknownKey, "\"");
}

#[test]
fn a_repeated_key_is_refused() {
    assert_refused(r#""version": 1"#, Syntax, r#"duplicate key "version""#);
    assert_node_refused(r#"{ "mesh": "quad", "mesh": "cube" }"#, Syntax, r#"duplicate key "mesh""#);
}

#[test]
fn the_version_must_be_one_and_explains_unknown_keys() {
    assert_error(load("a.json", b"{}"), Version, r#"a.json: a scene file needs "version": 1"#);
    let message = "a.json: this is version 2 of the scene file; only version 1 is read";
    assert_error(load("a.json", br#"{ "portals": [], "version": 2 }"#), Version, message);
}

#[test]
fn a_wrong_value_says_what_was_expected() {
    let shapes = r#"unknown value "ball"; expected one of "quad", "cube", "sphere", "cylinder", "cone", "torus""#;
    assert_node_refused(r#"{ "mesh": "ball" }"#, Syntax, shapes);
    assert_node_refused(r#"{ "translation": [1, 2, 3, 4] }"#, Syntax, "expected 3 numbers, not 4");
    assert_node_refused(r#"{ "scale": 2 }"#, Syntax, "expected an array of 3 numbers");
    assert_node_refused(r#"{ "tint": [1, 2] }"#, Syntax, "a colour has 3 or 4 numbers, not 2");
    assert_node_refused(r#"{ "tint": "reddish" }"#, Syntax, "expected sRGB hex such as #3366ff or #3366ff80");
    assert_node_refused(r#"{ "mesh": "quad", "material": [1, 0, 0] }"#, Syntax, "expected an object, not an array");
    assert_node_refused(r#"{ "layers": -1 }"#, Syntax, "expected a whole number from 0 to 4294967295");
    assert_node_refused(r#"{ "sort_bias": NaN }"#, Syntax, "(JSON has no comments, single quotes, NaN or Infinity)");
    assert_refused(r#""view": { "msaa": 2 }"#, Syntax, r#""msaa" is 1 or 4, not 2"#);
    assert_refused(r#""nodes": [{},]"#, Syntax, "not valid JSON: trailing comma");
}

#[test]
fn a_whole_number_may_have_a_point_or_an_exponent() {
    let text = r#"{ "version": 1.0, "view": { "msaa": 4.0, "depth_clearing_layers": [-1e0] }, "nodes": [
        { "name": "shape", "class_label": 4.294967295E+9, "instance_label": -0.0, "order": -30e-1,
          "mesh": { "positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "indices": [2.0, 0.0, 1.000] } },
        { "sdf": { "extrude": { "profile": { "regular": { "sides": 5.0 } } } } } ] }"#;
    let loaded = load("a.json", text.as_bytes()).unwrap();
    let own = loaded.scene.properties(loaded.node("shape")).unwrap();
    assert_eq!((own.class_label, own.instance_label, own.order), (Some(u32::MAX), Some(0), Some(-3)));
    assert_eq!(loaded.mesh().indices, [2, 0, 1]);
    for number in ["2.5", "1e10", "1e300"] {
        let node = format!(r#"{{ "class_label": {number} }}"#);
        assert_node_refused(&node, Syntax, "expected a whole number from 0 to 4294967295");
    }
}

#[test]
fn a_single_backslash_in_a_path_is_named() {
    for path in [r"models\part.stl", r"C:\users\a.stl", r"models\", r"models\new\top.stl", r"..\back.stl"] {
        for (before, after) in [("", ""), ("\n", "\n"), ("", r#", "name": "a""#)] {
            let file = format!(r#"{{ "version": 1, "nodes": [{before}{{ "file": "{path}"{after} }}] }}"#);
            let error = load("a.json", file.as_bytes()).unwrap_err();
            assert!(error.to_string().contains("a single backslash begins an escape"), "{error}");
        }
    }
    let loaded = load("a.json", br#"{ "version": 1, "nodes": [{ "sprite": { "texture": "maps\tile.png" } }] }"#);
    assert!(loaded.unwrap().warnings()[0].contains("a single backslash"));
}

#[test]
fn what_follows_nested_nodes_is_read_with_its_own_line() {
    let nested = r#"{ "children": [{ "name": "]}\"\\", "children": [] }], "name": "outer" }"#;
    let file = format!(r#"{{ "nodes": [{nested}, {{ "name": null }}], "version": 1 }}"#);
    assert_eq!(load("a.json", file.as_bytes()).unwrap().names(), ["outer", "]}\"\\", ""]);
    assert_node_refused(r#"{ "children": [{}], "visible": 1 }"#, Syntax, "expected a boolean");
    assert_node_refused(r#"{ "children": [{},] }"#, Syntax, "not valid JSON: trailing comma");
    let deep = format!(r#"{{ "when_hidden": {}{} }}"#, "[".repeat(2000), "]".repeat(2000));
    assert_node_refused(&deep, Syntax, "a value nests more than 128 deep");
}

#[test]
fn keys_that_contradict_are_refused() {
    let both = r#"a node cannot have both "mesh" and "file"; make one a child"#;
    assert_node_refused(r#"{ "mesh": "quad", "file": "a.glb" }"#, Invalid, both);
    assert_node_refused(
        r#"{ "mesh": { "positions": [[0, 0, 0]], "indices": [0, 0, 1] } }"#,
        Invalid,
        "past its 1 vertices",
    );
    assert_refused(
        r#""camera": { "fov": 40, "height": 2 }"#,
        Invalid,
        r#"one of "fov", "height" and "intrinsics", or is a "panorama""#,
    );
    assert_refused(r#""camera": { "fov": 180 }"#, Invalid, "the field of view must be between 0° and 180°");
    assert_refused(r#""camera": { "eye": [0, 0, 0] }"#, Invalid, "eye and target are the same point");
}

#[test]
fn a_fault_in_an_included_file_names_that_file() {
    let folder = Folder::new();
    folder.write("a.json", "{ \"version\": 1, \"nodes\": [{ \"mesh\": \"cube\" },\n{ \"file\": \"b.glb\" }] }");
    folder.assert_refused(
        "a.json",
        NotFound,
        r#"DIR/a.json: line 2, column 1: file "b.glb" not found (looked in DIR)"#,
    );
    folder.write("b.glb", "glTF");
    folder.assert_refused(
        "a.json",
        Truncated,
        "DIR/b.glb: the file is cut short: it has 4 bytes, and needs at least 8",
    );
}

fn including(file: &str, times: usize) -> String {
    format!(r#"{{"nodes":{},"version":1}}"#, json!(vec![json!({ "file": file }); times]))
}

#[test]
fn files_that_include_each_other_are_refused() {
    let folder = Folder::new();
    folder.write("a.json", including("b.json", 1)).write("b.json", including("a.json", 1));
    folder.assert_refused(
        "a.json",
        Cycle,
        "DIR/b.json: line 1, column 11: DIR/a.json includes itself, which makes a cycle",
    );
}

#[test]
fn includes_that_multiply_or_go_on_and_on_are_refused_before_they_expand() {
    let folder = Folder::new();
    for level in 0..100 {
        folder.write(&format!("{level}.json"), including(&format!("{}.json", level + 1), 10));
    }
    folder.write("100.json", r#"{ "version": 1 }"#);
    assert_eq!(folder.load("97.json").unwrap().scene.len(), 1111);
    folder.assert_refused(
        "60.json",
        Limit,
        "DIR/60.json: the import would exceed its limit of 16777216 nodes (max-nodes)",
    );
    assert!(folder.load("0.json").unwrap_err().to_string().ends_with("files include one another more than 64 deep"));
}

#[test]
fn nodes_nest_up_to_the_limit() {
    let nested =
        |depth| format!(r#"{{"version":1,"nodes":[{}{}]}}"#, r#"{"children":["#.repeat(depth), "]}".repeat(depth));
    assert_eq!(load("a.json", nested(1024).as_bytes()).unwrap().scene.len(), 1025);
    assert_eq!(load("a.json", nested(1025).as_bytes()).unwrap_err().kind(), Limit);
    assert_error(
        load("a.json", nested(100_000).as_bytes()),
        Limit,
        "a.json: nodes nest more than 1024 deep (max-nesting)",
    );
    let brackets = format!("\"{}", "[".repeat(9000));
    assert_eq!(scene_file(json!({ "nodes": [{ "name": brackets }] })).names(), [&brackets]);
}
