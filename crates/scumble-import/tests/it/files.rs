//! Containers, encodings, paths and URIs.

use scumble_import::ErrorKind::{Io, NotFound, Refused, Truncated, UnknownFormat, Version};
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
        ("a.bin", "../models/a.bin"),
        ("Data/A.bin", "data/a.BIN"),
        ("cafe\u{301}/e\u{301}.bin", "caf%C3%A9/É.bin"),
        ("café/한.bin", "cafe\u{301}/\u{1112}\u{1161}\u{11ab}.bin"),
        ("old data/a (1).bin", r"old\ data/a\ \(1\).bin"),
        ("data/(old)/a.bin", r"data\(old)\a.bin"),
        ("data/a b.bin", r#""data\a b.bin""#),
        ("data/a b.bin", r#" 'C:\Users\me\data\a b.bin' "#),
        ("'a'", "'a'"),
        ("data/a b.bin", "file:///C:/Users/me/data/a%20b.bin"),
        ("data/a.bin", "//data/a.bin"),
    ];
    for (name, uri) in spellings {
        let folder = Folder::new();
        folder.write("models/car.gltf", gltf.text(Some(uri))).write(&format!("models/{name}"), &gltf.buffer);
        assert_eq!(folder.load("models/car.gltf").unwrap().positions(), TRIANGLE, "{uri}");
    }
}

#[test]
fn a_texture_is_found_however_its_path_is_spelt() {
    let header =
        "element vertex 1\nproperty float x\nproperty float y\nproperty float z\nproperty float u\nproperty float v";
    for path in
        ["\"old café.png\"", r"old\ café.png", "OLD CAFÉ.PNG", r#""D:\scans\old café.png""#, "maps/old%20café.png"]
    {
        let folder = Folder::new();
        folder.write("old cafe\u{301}.png", png([9; 4]));
        folder.write(
            "a.ply",
            format!("ply\nformat ascii 1.0\ncomment TextureFile {path}\n{header}\nend_header\n0 0 0 0 0\n"),
        );
        folder
            .write("a.obj", "mtllib a.mtl\nv 0 0 0\nusemtl m\np 1")
            .write("a.mtl", format!("newmtl m\nmap_Kd {path}"));
        folder.write("a.json", json!({ "version": 1, "nodes": [{ "sprite": { "texture": path } }] }).to_string());
        for name in ["a.ply", "a.obj", "a.json"] {
            let loaded = folder.load(name).unwrap();
            assert_eq!((loaded.scene.textures().count(), loaded.warnings()), (1, vec![]), "{name}: {path}");
        }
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
fn an_import_lists_the_files_that_it_read() {
    let (gltf, folder) = (Gltf::triangle(), Folder::new());
    folder.write("a.json", r#"{ "version": 1, "nodes": [{ "file": "b.gltf" }, { "file": "./b.gltf" }] }"#);
    folder.write("b.gltf", gltf.text(Some("c.bin"))).write("c.bin", &gltf.buffer).write("unused.png", "");
    let expected = ["a.json", "b.gltf", "c.bin"].map(|name| folder.path(name).canonicalize().unwrap());
    assert_eq!(folder.load("a.json").unwrap().imported.files, expected);
}

#[test]
fn progress_lists_what_a_failed_import_opened_and_can_cancel_one() {
    let (folder, outer) = (Folder::new(), r#"{ "version": 1, "nodes": [{ "file": "b.json" }] }"#);
    folder.write("a.json", outer).write("b.json", "{");
    let progress = scumble_import::Progress::new();
    let options = scumble_import::Options::new().progress(&progress);
    let load = || options.load(&mut scumble_scene::Scene::new(), folder.path("a.json"));
    load().unwrap_err();
    assert_eq!(progress.files(), ["a.json", "b.json"].map(|name| folder.path(name)));
    assert_eq!(progress.bytes(), outer.len() as u64 + 1);

    folder.write("b.json", r#"{ "version": 1 }"#);
    load().unwrap();
    progress.cancel();
    assert_eq!(load().unwrap_err().kind(), scumble_import::ErrorKind::Cancelled);
}

#[test]
fn letters_that_are_not_utf8_are_a_warning() {
    let files: [(_, &[u8]); 3] = [
        ("a.json", b"{ \"version\": 1,\n\"nodes\": [{ \"name\": \"caf\xe9\" }] }"),
        ("a.obj", b"v 0 0 0\no caf\xe9\np 1"),
        ("a.svg", b"<svg viewBox='0 0 9 9'>\n<circle id='caf\xe9' r='1'/></svg>"),
    ];
    for (name, file) in files {
        let loaded = load(name, file).unwrap();
        let warning =
            format!("{name}: line 2 has letters that are not UTF-8, which are replaced; save the file as UTF-8");
        assert_eq!((loaded.names().pop(), loaded.warnings()), (Some("caf\u{fffd}"), vec![warning]));
    }
}

#[test]
fn a_message_holds_no_control_character() {
    let mut gltf = Gltf::triangle();
    gltf.push("extensionsUsed", json!("a\u{1b}[2J\n"));
    assert_eq!(gltf.load().warnings(), [r"test.glb: extension a\u{1b}[2J\n is not supported, and is ignored"]);
    assert_error(load("\r.glb", b""), Truncated, r"\r.glb: the file is empty");
}

#[test]
fn an_image_file_loads_as_a_texture_with_its_name() {
    let folder = Folder::new();
    folder.write("bark.png", png([10, 20, 30, 40])).write("notes.png", "no picture");
    let texture = scumble_import::load_texture(folder.path("bark.png")).unwrap();
    assert_eq!(texture, scumble_scene::Texture::rgba8([1, 1], [10, 20, 30, 40]).named("bark.png"));
    for name in ["notes.png", "missing.png"] {
        assert!(scumble_import::load_texture(folder.path(name)).unwrap_err().to_string().contains(name));
    }
}
