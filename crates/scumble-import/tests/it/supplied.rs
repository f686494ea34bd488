//! Files that the host supplies, and those of an archive.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use scumble_import::{ErrorKind, Options, main_files};

use crate::fixture::{Folder, assert_fault, load, load_with, png};

const SAIL: &str = "mtllib sail.mtl\no sail\nusemtl cloth\nv 0 0 0\nv 1 0 0\nv 0 2 0\nvt 0 0\nf 1/1 2/1 3/1\n";

type Named = BTreeMap<String, Vec<u8>>;

fn named(files: &[(&str, &str)]) -> Named {
    files.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

fn holder(file: &str) -> String {
    serde_json::json!({ "version": 1, "nodes": [{ "file": file }] }).to_string()
}

fn boat() -> Named {
    let mut files = named(&[("boat/sail.obj", SAIL), ("boat/sail.mtl", "newmtl cloth\nmap_Kd Maps\\Cloth.PNG\n")]);
    files.insert("boat/maps/cloth.png".into(), png([255, 0, 0, 255]));
    files
}

fn zipped(files: &Named) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_model_finds_its_files_with_the_host_or_in_its_archive() {
    let supplied = load_with(|scene| Options::new().files(boat()).load(scene, "boat/sail.obj"));
    for loaded in [supplied.unwrap(), load("boat.zip", &zipped(&boat())).unwrap()] {
        assert_eq!((loaded.warnings(), loaded.scene.textures().count()), (Vec::new(), 1));
        loaded.assert_bounds([0.0; 3], [1.0, 2.0, 0.0]);
    }
}

#[test]
fn an_archives_names_may_begin_as_paths_do() {
    for start in ["/", "./", ".\\"] {
        let files = Named::from_iter(boat().into_iter().map(|(name, bytes)| (format!("{start}{name}"), bytes)));
        assert_eq!(load("boat.zip", &zipped(&files)).unwrap().scene.textures().count(), 1, "{start}");
    }
    assert_fault(load("a.zip", &zipped(&named(&[("../a.obj", SAIL)]))), ErrorKind::UnknownFormat, "holds no file");
}

#[test]
fn neither_reads_the_disk() {
    let folder = Folder::new();
    folder.write("secret.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    for path in ["secret.obj", "../secret.obj", folder.path("secret.obj").to_str().unwrap()] {
        let files = named(&[("a.json", &holder(path))]);
        folder.write("a.zip", zipped(&files));
        let supplied = load_with(|scene| Options::new().files(files).load(scene, "a.json"));
        for outcome in [supplied, folder.load("a.zip")] {
            assert!(matches!(outcome.err().unwrap().kind(), ErrorKind::NotFound | ErrorKind::Refused), "{path}");
        }
    }
}

#[test]
fn supplied_files_are_confined_to_the_models_folder() {
    let mut files = boat();
    files.insert("dock/a.json".into(), holder("../boat/sail.obj").into());
    let options = Options::new().files(files);
    assert_fault(load_with(|scene| options.load(scene, "dock/a.json")), ErrorKind::Refused, "sail.obj");
    load_with(|scene| options.allow_folder("boat").load(scene, "dock/a.json")).unwrap().node("sail");
}

#[test]
fn an_archive_counts_as_large_as_it_unpacks() {
    let file = zipped(&named(&[("a.obj", &" ".repeat(1 << 20))]));
    let outcome = load_with(|scene| Options::new().max_bytes(1 << 19).load_bytes(scene, "a.zip", &file));
    assert_fault(outcome, ErrorKind::Limit, "a.zip");
    assert_fault(load("a.zip", &zipped(&named(&[("notes.txt", "x")]))), ErrorKind::UnknownFormat, "holds no file");
}

#[test]
fn the_main_files_are_the_highest_of_the_kind_that_refers_to_the_others() {
    let among = |names: &[&str]| main_files(&Named::from_iter(names.iter().map(|&name| (name.into(), b"{}".into()))));
    assert_eq!(among(&["arm/meshes/a.stl", "arm/urdf/arm.URDF", "arm/b.obj", "package.json"]), ["arm/urdf/arm.URDF"]);
    assert_eq!(among(&["b.stl", "a.stl", "old/c.stl", "logo.svg", "._a.stl", "__MACOSX/d.obj"]), ["a.stl", "b.stl"]);
    assert_eq!(main_files(&named(&[("a.obj", SAIL), ("b.json", &holder("a.obj"))])), ["b.json"]);
}
