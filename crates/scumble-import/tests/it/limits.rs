//! Each limit can be moved, and small files that stand for huge scenes are refused by the defaults.

use scumble_import::ErrorKind::Limit;
use scumble_import::{Error, Options};
use scumble_scene::Content;
use serde_json::json;

use crate::fixture::*;
use crate::svg::{svg, zipped};

fn with(options: Options, name: &str, file: impl AsRef<[u8]>) -> Result<Loaded, Error> {
    load_with(|scene| options.load_bytes(scene, name, file.as_ref()))
}

#[track_caller]
fn assert_past(result: Result<Loaded, Error>, setting: &str) {
    let error = result.map(drop).unwrap_err();
    assert!(error.kind() == Limit && error.to_string().ends_with(&format!("({setting})")), "{error}");
}

fn shape(sdf: &str) -> String {
    format!(r#"{{ "version": 1, "nodes": [{{ "name": "a", "sdf": {sdf} }}] }}"#)
}

#[test]
fn bytes_and_nodes_are_counted() {
    let glb = Gltf::everything().glb();
    // Three nodes, one more for the camera that shares a node with a light, and three instances.
    assert_eq!(with(Options::new().max_nodes(7), "a.glb", &glb).unwrap().scene.len(), 5);
    let message = "a.glb: the import would exceed its limit of 6 nodes (max-nodes)";
    assert_error(with(Options::new().max_nodes(6), "a.glb", &glb), Limit, message);
    let message = "a.glb: image 0: the import would exceed its limit of 3 bytes (max-bytes)";
    assert_error(with(Options::new().max_bytes(3), "a.glb", &glb), Limit, message);
}

#[test]
fn an_image_is_refused_by_the_size_in_its_header() {
    let folder = Folder::new();
    folder.write("huge.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16384 +X 16385\n");
    let error = scumble_import::load_environment(folder.path("huge.hdr")).unwrap_err();
    let message = "DIR/huge.hdr: its 16385 × 16384 pixels exceed the limit of 268435456 (max-image-pixels)";
    assert_eq!((folder.shorten(&error).as_str(), error.kind()), (message, Limit));

    let glb = Gltf::everything().glb();
    assert!(with(Options::new().max_image_pixels(1), "a.glb", &glb).is_ok());
    assert_past(with(Options::new().max_image_pixels(0), "a.glb", &glb), "max-image-pixels");
}

#[test]
fn accessors_without_data_are_refused_by_their_counts() {
    let mut gltf = Gltf::triangle();
    let huge = gltf.push("accessors", json!({ "componentType": F32, "type": "VEC3", "count": 20_000_000 }));
    let mut instanced = gltf.clone();
    instanced.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": huge } } });
    assert_past(load("a.glb", &instanced.glb()), "max-nodes");
    gltf.primitive()["attributes"]["POSITION"] = json!(huge);
    gltf.assert_refused(Limit, "mesh 0, primitive 0: POSITION: accessor 1: it has 20000000 elements, but data for 0");
}

#[test]
fn what_each_use_of_a_file_copies_is_counted() {
    let folder = Folder::new();
    let file = |nodes| json!({ "version": 1, "nodes": nodes }).to_string();
    folder.write("0.json", file(vec![json!({ "name": "n".repeat(100_000) })]));
    folder.write("1.json", file(vec![json!({ "file": "0.json" }); 1000]));
    folder.write("2.json", file(vec![json!({ "file": "1.json" }); 1000]));
    assert_past(folder.load("2.json"), "max-bytes");
}

#[test]
fn nodes_and_instances_count_against_max_bytes() {
    let many = vec![json!({}); 10_000];
    for nodes in [json!(many), json!([{ "mesh": "quad", "instances": many }])] {
        let file = json!({ "version": 1, "nodes": nodes }).to_string();
        assert_past(with(Options::new().max_bytes(2 << 20), "a.json", &file), "max-bytes");
        assert!(with(Options::new().max_bytes(8 << 20), "a.json", &file).is_ok());
    }
}

#[test]
fn the_default_limit_on_bytes_grows_with_the_files() {
    let folder = Folder::new();
    let file = |node, count| json!({ "version": 1, "nodes": vec![node; count] }).to_string();
    let (part, whole) = (file(json!({}), 2500), file(json!({ "file": "part.json" }), 2000));
    // Five million nodes, which is within the limit on nodes.
    folder.write("part.json", &part).write("whole.json", &whole);
    let limit = (2 << 30) + 100 * (part.len() + whole.len());
    let message = format!("DIR/whole.json: the import would exceed its limit of {limit} bytes (max-bytes)");
    folder.assert_refused("whole.json", Limit, &message);
}

#[test]
fn a_long_name_is_not_repeated_whole() {
    let mut gltf = Gltf::triangle();
    gltf.json["meshes"][0]["name"] = json!("é".repeat(100_000));
    gltf.json["meshes"][0]["primitives"].as_array_mut().unwrap().extend(vec![json!({ "attributes": {} }); 3]);
    gltf.push("extensionsUsed", json!("x".repeat(100_000)));
    let loaded = gltf.load();
    assert_eq!(loaded.mesh().name, Some("é".repeat(512)));
    let warnings = loaded.warnings();
    assert!(warnings.len() == 4 && warnings.iter().all(|warning| warning.len() < 2100), "{}", warnings.len());
}

#[test]
fn shapes_grow_and_nest_up_to_their_limits() {
    let union = |count| shape(&json!({ "union": vec![json!({ "sphere": {} }); count] }).to_string());
    assert!(load("a.json", union(4096).as_bytes()).is_ok());
    assert_past(load("a.json", union(4097).as_bytes()), "max-sdf-nodes");
    assert_past(with(Options::new().max_sdf_nodes(usize::MAX), "a.json", union(4097)), "max-sdf-nodes");
    assert!(with(Options::new().max_sdf_nodes(5), "a.json", union(3)).is_ok());
    assert_past(with(Options::new().max_sdf_nodes(4), "a.json", union(3)), "max-sdf-nodes");

    let ball = r#"{ "sphere": {} }"#;
    let chain =
        |links| shape(&format!("{}{ball}{}", r#"{ "union": ["#.repeat(links), format!(", {ball}] }}").repeat(links)));
    let loaded = load("a.json", chain(1023).as_bytes()).unwrap();
    assert!(
        matches!(loaded.scene.content(loaded.node("a")), Ok(Content::Sdf(shape)) if shape.sdf.node_count() == 2047)
    );
    assert_past(load("a.json", chain(1024).as_bytes()), "max-nesting");
    assert!(with(Options::new().max_nesting(1025), "a.json", chain(1024)).is_ok());
}

#[test]
fn an_svg_file_is_measured_before_it_grows() {
    let small = || Options::new().max_bytes(1 << 20);
    assert_past(with(small(), "a.svgz", zipped(svg(&" ".repeat(100_000)).as_bytes())), "max-bytes");

    let entities = format!("<!DOCTYPE svg [<!ENTITY a '{}'>]>{}", "a".repeat(100_000), svg(&"&a;".repeat(100_000)));
    assert_past(load("a.svg", entities.as_bytes()), "max-bytes");
    let hidden = entities.replacen("<!ENTITY", "<!-- <!ENTITY ' --><!ENTITY", 1);
    assert_past(load("a.svg", hidden.as_bytes()), "max-bytes");

    let doubling = |element: fn(usize) -> String| svg(&(1..40).map(element).collect::<String>());
    let uses = doubling(|n| format!("<g id='{n}'>{}</g>", format!("<use href='#{}'/>", n - 1).repeat(2)));
    let markers =
        doubling(|n| format!("<marker id='{n}'><path d='M0 0h1v1h1v1' style='marker-mid: url(#{})'/></marker>", n - 1));
    let styled = doubling(|n| {
        format!(
            "<style>.p{n} {{ marker: url(#{}) }}</style><marker id='{n}'><path class='p{n}' d='M0 0h1v1'/></marker>",
            n - 1
        )
    });
    for file in [uses, markers, styled] {
        assert_past(load("a.svg", file.as_bytes()), "max-nodes");
        let shown =
            svg(&format!("<image href=\"data:,{}\"/>", file.replace('#', "%23").replace('<', "%3c").replace('"', "'")));
        assert_past(load("a.svg", shown.as_bytes()), "max-nodes");
    }
    let dashes = svg(&"<path d='M0 0h1e6' stroke='red' stroke-dasharray='11'/>".repeat(200));
    assert_past(load("a.svg", dashes.as_bytes()), "max-bytes");
    let clips: String = (1..2000).map(|n| format!("<clipPath id='{n}' clip-path='url(#{})'/>", n - 1)).collect();
    assert_past(load("a.svg", svg(&clips).as_bytes()), "max-nesting");
}
