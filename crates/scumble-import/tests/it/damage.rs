//! Damaged files give an error or a usable scene, never a panic. Loading also checks that errors leave nothing behind.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use scumble_import::{ErrorKind, Options};
use serde_json::{Value, json};

use crate::fixture::*;
use crate::scene_file::EVERY_KEY;

pub fn exercise(name: &str, file: &[u8]) {
    match load_with(|scene| Options::new().max_bytes(1 << 20).load_bytes(scene, name, file)) {
        Ok(Loaded { mut scene, imported }) => {
            imported.pose(&mut scene, 0.5).unwrap();
            // A damaged camera may be refused.
            _ = imported.view(&scene, [64, 64]).map(|view| scene.plan(&view));
        }
        Err(error) => assert!(error.to_string().starts_with(name), "{error}"),
    }
}

/// Calls `visit` with every copy of `json` that has one value replaced by an awkward one.
fn each_change(json: &Value, mut visit: impl FnMut(Value)) {
    let awkward = json!([null, 0, 1, 2, 3, 7, -1, 0.5, 4294967295u32, 1e19, 1e39, "", [], {}]);
    let mut pointers = vec![String::new()];
    while let Some(pointer) = pointers.pop() {
        match json.pointer(&pointer).unwrap() {
            Value::Object(object) => pointers.extend(object.keys().map(|key| format!("{pointer}/{key}"))),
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
    let files = [("a.glb", gltf.glb()), ("a.gltf", gltf.text(None).into_bytes()), ("a.json", EVERY_KEY.trim().into())];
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
    each_change(&EVERY_KEY.parse().unwrap(), |json| exercise("a.json", json.to_string().as_bytes()));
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
}
