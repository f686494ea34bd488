//! Version 1 of the scene file. The `.json` files here use every key and value between them, and the tests say what they
//! load as. Both must hold for ever: add to them, and change nothing.

mod core;
mod lighting;
mod marks;
mod overrides;
mod shapes;
mod vector;
mod views;

use std::collections::BTreeSet;

use scumble_import::SCENE_FILE_SCHEMA;
use scumble_scene::{Content, Font};
use serde_json::Value;

use crate::fixture::*;
use crate::lighting::radiance_file;

macro_rules! fixtures {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!($name, ".json")))),*] };
}

pub const FIXTURES: &[(&str, &str)] = fixtures!(
    "core",
    "lenses",
    "lighting",
    "marks",
    "overrides",
    "roles",
    "shapes",
    "up",
    "vector",
    "view-aces",
    "view-levels",
    "view-neutral",
    "view-none"
);

/// Loads a fixture, beside the files that it refers to.
fn fixture(name: &str) -> Loaded {
    let folder = Folder::new();
    folder.write("a.json", FIXTURES.iter().find(|fixture| fixture.0 == name).unwrap().1).write("dot.png", png([9; 4]));
    (0..10).for_each(|red| _ = folder.write(&format!("{red}.png"), png([red, 0, 0, 255])));
    folder.write("sky.hdr", radiance_file("#?RADIANCE")).write("a.wgsl", "\u{feff}// code");
    folder.write("a.ttf", Font::default()).write("tip.obj", "v 1 2 3");
    let loaded = folder.load("a.json").unwrap();
    assert_eq!(loaded.warnings(), [""; 0]);
    loaded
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
