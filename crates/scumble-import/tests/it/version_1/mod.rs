//! Version 1 of the scene file. The `.json` files here use every key and value between them, and the tests say what they
//! load as. Both must hold for ever: add to them, and change nothing.

mod core;
mod fields;
mod lighting;
mod marks;
mod overrides;
mod review;
mod saved;
mod shapes;
mod vector;
mod views;

use std::collections::BTreeSet;

use scumble_import::{Export, Options, SCENE_FILE_SCHEMA};
use scumble_scene::{Content, Font};
use serde_json::Value;

use crate::fixture::*;
use crate::lighting::radiance_file;

macro_rules! fixtures {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!($name, ".json")))),*] };
}

pub const FIXTURES: &[(&str, &str)] = fixtures!(
    "core",
    "fields",
    "lenses",
    "lighting",
    "marks",
    "overrides",
    "review",
    "roles",
    "saved",
    "shapes",
    "up",
    "vector",
    "view-aces",
    "view-depth",
    "view-draw-calls",
    "view-levels",
    "view-normals",
    "view-overdraw",
    "view-neutral",
    "view-none"
);

/// A fixture as `a.json`, beside the files that it refers to.
fn folder_with(name: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.json", FIXTURES.iter().find(|fixture| fixture.0 == name).unwrap().1).write("dot.png", png([9; 4]));
    (0..10).for_each(|red| _ = folder.write(&format!("{red}.png"), png([red, 0, 0, 255])));
    folder.write("sky.hdr", radiance_file("#?RADIANCE")).write("a.wgsl", "\u{feff}// code");
    folder.write("a.ttf", Font::default()).write("tip.obj", "v 1 2 3");
    folder.write("ball.nrrd", include_bytes!("../corpus/everything.nrrd"));
    saved::write_companions(&folder);
    folder
}

fn fixture(name: &str) -> Loaded {
    let loaded = folder_with(name).load("a.json").unwrap();
    assert_eq!(loaded.warnings(), [""; 0]);
    loaded
}

#[test]
fn every_fixture_is_saved_whole_and_then_as_the_same_bytes() {
    for (name, _) in FIXTURES {
        let (own, folders) = (folder_with(name), [Folder::new(), Folder::new()]);
        // Without the import, a save spells out all that the scene has.
        let save = |loaded: Loaded, folder: &Folder| {
            let view = loaded.imported.view(&loaded.scene, [8, 8]).unwrap();
            Export::new(&loaded.scene).view(&view).save(folder.path("whole.json")).unwrap();
            Export::new(&loaded.scene).imports([&loaded.imported]).save(folder.path("a.json")).unwrap();
            // Meshes that differ in name alone are one, which has the name of the first to be read.
            let text = |name| std::fs::read_to_string(folder.path(name)).unwrap();
            [text("whole.json").replace(r#""name": "tip", "topology""#, r#""topology""#), text("a.json")]
        };
        let load = |folder: &Folder| {
            load_with(|scene| Options::new().adopt_up(true).load(scene, folder.path("a.json"))).unwrap()
        };
        let first = save(load(&own), &folders[0]);
        assert_eq!(save(load(&folders[0]), &folders[1]), first, "{name}");
    }
}

#[track_caller]
fn assert_content(loaded: &Loaded, name: &str, expected: impl Into<Content>) {
    assert_eq!(loaded.scene.content(loaded.node(name)).unwrap(), &expected.into(), "{name}");
}

/// Adds the keys and listed values that the part of the schema at `pointer` declares, and those of the parts within.
fn declared(schema: &Value, pointer: &str, found: &mut BTreeSet<String>) {
    let Some(part) = schema.pointer(pointer) else { return };
    found.extend(part["enum"].as_array().into_iter().flatten().map(|value| format!("{pointer} = {value}")));
    for list in ["$defs", "properties"] {
        for key in part[list].as_object().into_iter().flat_map(|object| object.keys()) {
            found.extend((list == "properties").then(|| format!("{pointer}/{list}/{key}")));
            declared(schema, &format!("{pointer}/{list}/{key}"), found);
        }
    }
    declared(schema, &format!("{pointer}/items"), found);
    (0..part["anyOf"].as_array().map_or(0, Vec::len))
        .for_each(|n| declared(schema, &format!("{pointer}/anyOf/{n}"), found));
}

/// Adds those that `value` uses.
fn used(schema: &Value, pointer: &str, value: &Value, found: &mut BTreeSet<String>) {
    let Some(part) = schema.pointer(pointer) else { return };
    part["$ref"].as_str().into_iter().for_each(|target| used(schema, &target[1..], value, found));
    (0..part["anyOf"].as_array().map_or(0, Vec::len))
        .for_each(|n| used(schema, &format!("{pointer}/anyOf/{n}"), value, found));
    match value {
        Value::Object(object) => object.iter().for_each(|(key, value)| {
            found.insert(format!("{pointer}/properties/{key}"));
            used(schema, &format!("{pointer}/properties/{key}"), value, found);
        }),
        Value::Array(items) => items.iter().for_each(|item| used(schema, &format!("{pointer}/items"), item, found)),
        _ => _ = found.insert(format!("{pointer} = {value}")),
    }
}

#[test]
fn every_key_and_value_of_the_schema_is_in_a_fixture() {
    let (schema, mut all, mut seen) = (SCENE_FILE_SCHEMA.parse().unwrap(), BTreeSet::new(), BTreeSet::new());
    declared(&schema, "", &mut all);
    FIXTURES.iter().for_each(|(_, text)| used(&schema, "", &text.parse().unwrap(), &mut seen));
    assert!(all.len() > 350 && all.contains("/$defs/Star/properties/tips"), "{all:?}");
    assert_eq!(all.difference(&seen).collect::<Vec<_>>(), [""; 0]);
}
