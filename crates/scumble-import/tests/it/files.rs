//! Containers, encodings, paths and URIs.

use scumble_import::ErrorKind::{Io, Limit, NotFound, Refused, Truncated, UnknownFormat, Version};
use scumble_import::Options;
use serde_json::json;

use crate::fixture::*;

/// The bytes of [`TRIANGLE`].
const DATA_URI: &str = "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"][0]["name"] = json!("größe");
    let scene = json!({ "version": 1, "nodes": [{ "name": "größe", "mesh": "quad" }] });
    for (name, text) in [("A.GLTF", gltf.text(Some(DATA_URI))), ("A.Json", format!("{scene:#}"))] {
        let marked = format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n").replace("  ", "\t"));
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for file in [text.into_bytes(), marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            let loaded = load(name, &file).unwrap();
            assert_eq!((loaded.names(), loaded.scene.bounds().size().x), (vec!["größe"], 1.0));
        }
    }
}

#[test]
fn binary_gltf_is_known_by_its_bytes_and_may_be_padded_with_zeros() {
    assert_eq!(load("avatar.vrm", &Gltf::triangle().glb_padded_with(0)).unwrap().positions(), TRIANGLE);
}

#[test]
fn a_buffer_is_found_however_its_uri_is_spelt() {
    let gltf = Gltf::triangle();
    let spellings = [
        ("a b é.bin", "a%20b%20%C3%A9.bin"),
        ("a b é.bin", "a b é.bin"),
        ("50%25 off.bin", "50%25 off.bin"),
        ("data/a.bin", ".\\data\\a.bin"),
        ("../a.bin", "../a.bin"),
    ];
    for (name, uri) in spellings {
        let folder = Folder::new();
        folder.write("models/car.gltf", gltf.text(Some(uri))).write(&format!("models/{name}"), &gltf.buffer);
        assert_eq!(folder.load("models/car.gltf").unwrap().positions(), TRIANGLE, "{uri}");
    }
}

#[test]
fn a_missing_or_short_buffer_is_named() {
    let (gltf, folder) = (Gltf::triangle(), Folder::new());
    folder.write("car.gltf", gltf.text(Some("car.bin")));
    folder.assert_refused("car.gltf", NotFound, r#"DIR/car.gltf: buffer "car.bin" not found (looked in DIR)"#);
    folder.write("car.bin", &gltf.buffer[..20]);
    folder.assert_refused(
        "car.gltf",
        Truncated,
        r#"DIR/car.gltf: buffer "car.bin" is cut short: it has 20 of 36 bytes"#,
    );
}

#[test]
fn an_address_is_never_taken_for_a_file() {
    let (gltf, folder) = (Gltf::triangle(), Folder::new());
    // The buffer is where the URI would lead if it were joined to the folder as a path.
    #[cfg(unix)]
    folder.write("store:/car.bin", &gltf.buffer);
    folder.write("car.gltf", gltf.text(Some("store://car.bin")));
    let message = r#"DIR/car.gltf: buffer "store://car.bin" is an address, and only local files are read"#;
    folder.assert_refused("car.gltf", Refused, message);
}

#[test]
fn what_is_no_model_says_what_it_is() {
    let folder = Folder::new();
    folder.write("empty.glb", "").write("notes.txt", "hello").write("dir.gltf/a", "");
    folder.write("lfs.glb", "version https://git-lfs.github.com/spec/v1\n");
    folder.write("old.gltf", r#"{ "asset": { "version": "1.0" }, "nodes": {} }"#);
    folder.assert_refused("gone.glb", NotFound, "DIR/gone.glb: file not found");
    folder.assert_refused("empty.glb", Truncated, "DIR/empty.glb: the file is empty");
    folder.assert_refused("dir.gltf", Io, "DIR/dir.gltf: this is a folder, not a file");
    folder.assert_refused("old.gltf", Version, "DIR/old.gltf: this is glTF 1.0; only 2.0 is read");
    assert_eq!(["notes.txt", "lfs.glb"].map(|name| folder.load(name).unwrap_err().kind()), [UnknownFormat; 2]);
}

#[test]
fn limits_can_be_lowered() {
    let glb = Gltf::everything().glb();
    let with = |options: Options| load_with(|scene| options.load_bytes(scene, "test.glb", &glb));
    // Three nodes, one more for the camera that shares a node with a light, and three instances.
    assert_eq!(with(Options::new().max_nodes(7)).unwrap().scene.len(), 5);
    assert_error(with(Options::new().max_nodes(6)), Limit, "test.glb: the import would exceed its limit of 6 nodes");
    assert_error(
        with(Options::new().max_bytes(3)),
        Limit,
        "test.glb: image 0: the import would exceed its limit of 3 bytes",
    );
}
