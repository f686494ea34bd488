//! Damaged files give an error or a usable scene, never a panic. Loading also checks that errors leave nothing behind.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use scumble_import::ErrorKind;
use serde_json::{Value, json};

use crate::exercise::exercise;
use crate::fixture::*;
use crate::version_1::FIXTURES;

/// Calls `visit` with every copy of `json` that has one value replaced by an awkward one.
fn each_change(json: &Value, mut visit: impl FnMut(Value)) {
    let awkward = json!([null, 0, 1, 2, 3, 7, -1, 0.5, 4294967295u32, 1e19, 1e39, "", [], {}]);
    let mut pointers = vec![String::new()];
    while let Some(pointer) = pointers.pop() {
        match json.pointer(&pointer).unwrap() {
            Value::Object(object) => {
                pointers.extend(object.keys().map(|key| format!("{pointer}/{}", key.replace('/', "~1"))))
            }
            Value::Array(array) => pointers.extend((0..array.len().min(12)).map(|index| format!("{pointer}/{index}"))),
            _ => {}
        }
        for value in awkward.as_array().unwrap().iter().filter(|_| !pointer.is_empty()) {
            let mut changed = json.clone();
            *changed.pointer_mut(&pointer).unwrap() = value.clone();
            visit(changed);
        }
    }
}

#[test]
fn every_truncation_is_reported_as_one() {
    let gltf = Gltf::everything();
    assert!(gltf.load().warnings().is_empty());
    let files =
        [("a.glb", gltf.glb()), ("a.gltf", gltf.text(None).into_bytes()), ("a.json", FIXTURES[0].1.trim().into())];
    for (name, file) in files {
        for length in 4..file.len() {
            assert_eq!(load(name, &file[..length]).unwrap_err().kind(), ErrorKind::Truncated, "{name} at {length}");
        }
    }
}

#[test]
fn any_value_of_a_gltf_file_may_be_wrong() {
    let gltf = Gltf::everything();
    each_change(&gltf.json, |json| exercise("a.glb", &Gltf { json, buffer: gltf.buffer.clone() }.glb()));
}

#[test]
fn any_value_of_a_scene_file_may_be_wrong() {
    for (_, text) in FIXTURES {
        let mut file: Value = text.parse().unwrap();
        // One node at a time, which keeps the files small.
        let nodes = file.as_object_mut().unwrap().remove("nodes").unwrap_or(json!([]));
        let nodes = nodes.as_array().unwrap().iter().map(|node| json!({ "version": 1, "nodes": [node] }));
        for file in nodes.chain([file]) {
            each_change(&file, |json| exercise("a.json", json.to_string().as_bytes()));
        }
    }
}

#[test]
fn the_fuzzers_seeds_load_and_its_finds_do_no_harm() {
    let corpus = corpus("");
    for name in ["gltf", "svg", "obj", "urdf", "dae", "pcd"].map(|extension| format!("everything.{extension}")) {
        assert_eq!(load_with(|scene| scumble_import::load(scene, corpus.join(name))).unwrap().warnings(), [""; 0]);
    }
    for entry in corpus.read_dir().unwrap().map(Result::unwrap) {
        exercise(entry.file_name().to_str().unwrap(), &std::fs::read(entry.path()).unwrap());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_of_a_binary_file_may_be_wrong(changes in prop::collection::vec(any::<(Index, u8, bool)>(), 1..6)) {
        let gltf = Gltf::everything();
        let mut file = gltf.glb();
        for (index, byte, in_buffer) in changes {
            let from_end = index.index(if in_buffer { gltf.buffer.len() + 8 } else { file.len() });
            *file.iter_mut().nth_back(from_end).unwrap() = byte;
        }
        exercise("a.glb", &file);
    }

    #[test]
    fn any_bytes_of_splats_or_of_a_volume_may_be_wrong(seed: Index, changes in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let seeds = ["splats.ply", "compressed.ply", "two.splat", "version-3.spz", "version-4.spz", "two.sog", "turned.nii", "everything.nrrd"];
        let name = *seed.get(&seeds);
        let mut file = std::fs::read(corpus(name)).unwrap();
        changes.into_iter().for_each(|(index, byte)| *index.get_mut(&mut file) = byte);
        exercise(name, &file);
    }

    #[test]
    fn any_bytes_of_a_robot_a_model_or_a_scan_may_be_wrong(seed: Index, changes in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let seeds = ["everything.urdf", "everything.dae", "everything.model", "everything.pcd", "format-3.laz", "format-6.las", "format-8.laz", "posed.e57"];
        let name = *seed.get(&seeds);
        let mut file = std::fs::read(corpus(name)).unwrap();
        for (index, byte) in changes {
            *index.get_mut(&mut file) = if name.starts_with("everything") { b"0123456789-.e <>/\"#x"[usize::from(byte) % 20] } else { byte };
        }
        exercise(name, &file);
    }
}
