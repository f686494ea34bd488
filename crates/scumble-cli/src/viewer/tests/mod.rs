//! Works the whole viewer with made-up input, on a real device and real files but with no window.

mod review;
mod session;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{self, Key, Modifiers};
use egui_kittest::kittest::Queryable;
use scumble::internal::methods::*;
use scumble::{Color, Diagnostic, Node, Scene};
use serde_json::{Value, json};
use session::Session;

use super::app::App;
use super::outline::{self, Outline, Row};

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

/// A scene file of unlit quads in a row.
fn quads(names: &[&str]) -> Value {
    let quad = |(x, name)| json!({ "name": name, "mesh": "quad", "translation": [2 * x, 0, 0], "material": { "unlit": true } });
    json!({ "version": 1, "nodes": Vec::from_iter(names.iter().enumerate().map(quad)) })
}

#[test]
fn the_panels_select_hide_edit_and_undo() {
    let mut session = Session::new(&[("a.json", quads(&["Left", "Right"]))]);
    let [left, right] = ["Left", "Right"].map(|name| session.node(name));
    session.click("Right");
    assert_eq!(session.app().editor.selection(), [right]);
    session.type_into("Position Y", "1.5");
    session.click("Hide Left");
    let state = |session: &mut Session| {
        let scene = &session.app().document.scene;
        (scene.transform(right).unwrap().translation.y, scene.properties(left).unwrap().visible)
    };
    assert_eq!(state(&mut session), (1.5, false));
    session.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(state(&mut session), (1.5, true));
    session.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(state(&mut session), (0.0, true));

    // A click in the picture opens the tree to its node.
    session.click("Close a.json");
    assert!(session.harness.query_by_label("Hide Left").is_none());
    let place = session.app().viewport.project([0.0; 3]).unwrap();
    session.harness.hover_at(place);
    session.harness.drag_at(place);
    session.harness.drop_at(place);
    session.until(|app| app.editor.selection() == [left]);
    session.type_into("Search", "RIG");
    assert_eq!(["Hide Left", "Hide Right"].map(|row| session.harness.query_by_label(row).is_some()), [false, true]);

    // Looking at the settings changes none, and shadows can be switched off again.
    let before = session.app().viewport.view.clone();
    ["Statistics", "View", "Shadows"].into_iter().for_each(|label| session.click(label));
    assert!(session.app().document.scene.find("sun").is_some());
    session.click("Shadows");
    assert_eq!((session.app().document.scene.find("sun"), &session.app().viewport.view), (None, &before));
    ["Review", "Plane"].into_iter().for_each(|label| session.click(label));
    assert_eq!(session.app().viewport.view.sections[0].normal, scumble::glam::DVec3::Z);

    let picture = session.folder.path().join("shot.png");
    session.app().viewport.view = before.diagnostic(Diagnostic::Normals);
    session.app().save_screenshot(picture.clone(), None);
    session.until(|app| app.files.notice.as_ref().is_some_and(|notice| notice.ends_with("shot.png")));
    let (picture, view) = (image::open(picture).unwrap().into_rgba8(), &session.app().viewport.view);
    let [x, y] = view.camera.project([0.0; 3], view.size).unwrap().0.as_uvec2().into();
    assert_eq!((picture.dimensions().into(), picture[(x, y)][2], picture[(0, 0)][3]), (view.size, 255, 0));
}

#[test]
fn files_reload_in_place_and_a_bad_one_keeps_the_scene() {
    let outer = |background| json!({ "version": 1, "background": background, "nodes": [{ "file": "part.json" }] });
    let mut session = Session::new(&[("a.json", outer("#000")), ("part.json", quads(&["kept"]))]);
    session.click("kept");
    session.key(Modifiers::NONE, Key::Num1);
    session.app().viewport.view.exposure = 2.0;
    let camera = session.app().viewport.view.camera;

    session.write("part.json", "{ \"version\": 1, \"nodes\": [");
    session.until(|app| app.files.error.as_ref().is_some_and(|error| error.contains("part.json")));
    session.harness.get_by_label("Dismiss");
    session.node("kept");

    session.write("part.json", quads(&["new", "kept"]));
    session.write("a.json", outer("#fff"));
    session.until(|app| app.document.scene.find("new").is_some() && app.viewport.view.background == Color::WHITE);
    let kept = session.node("kept");
    let App { editor, viewport, files, .. } = session.app();
    assert_eq!((editor.selection(), &files.error), (&[kept][..], &None));
    assert_eq!((viewport.view.camera, viewport.view.exposure), (camera, 2.0));

    // A dropped file that does not exist is opened once it does.
    let dropped = Dropped(session.folder.path().join("b.json"));
    session.harness.input_mut().dropped_files.push(Arc::new(dropped));
    session.until(|app| app.files.error.as_ref().is_some_and(|error| error.contains("b.json")));
    session.node("kept");
    session.write("b.json", quads(&["other"]));
    session.until(|app| app.document.scene.find("other").is_some());
    assert_eq!((session.app().document.scene.find("kept"), session.app().viewport.view.exposure), (None, 0.0));
}

#[test]
fn a_button_allows_a_folder_after_an_error_and_after_a_warning() {
    let mut session = Session::new(&[("a.json", quads(&["first"]))]);
    // In the watched folder, late news of these files would start a reload.
    let unwatched = tempfile::tempdir().unwrap();
    let top = unwatched.path().canonicalize().unwrap();
    for name in ["room", "parts", "maps"] {
        std::fs::create_dir(top.join(name)).unwrap();
    }
    image::RgbImage::new(1, 1).save(top.join("maps/t.png")).unwrap();
    let wall = json!({ "mesh": "quad", "material": { "textures": { "color": "../maps/t.png" } } });
    let room = json!({ "version": 1, "nodes": [{ "file": "own.json" }, { "file": "../parts/p.json" }, wall] });
    for (name, file) in [("room/a.json", &room), ("room/b.json", &room), ("room/own.json", &quads(&["own"]))] {
        std::fs::write(top.join(name), file.to_string()).unwrap();
    }
    std::fs::write(top.join("parts/p.json"), quads(&["part"]).to_string()).unwrap();
    let open = |session: &mut Session, name| {
        let inputs = session.app().document.inputs.clone();
        session.app().files.open(&inputs, vec![top.join(name)], false);
    };
    let allow = |name| format!("Allow {}", top.join(name).display());

    open(&mut session, "room/a.json");
    session.until(|app| app.files.error.is_some());
    session.click(&allow("parts"));
    session.until(|app| ["own", "part"].iter().all(|name| app.document.scene.find(name).is_some()));
    assert_eq!(session.app().document.scene.textures().count(), 0);
    session.click(&allow("maps"));
    session.until(|app| app.document.scene.textures().count() == 1);
    assert!(session.harness.query_by_label("Dismiss").is_none() && session.app().document.warnings.is_empty());

    // What was allowed for one file is not for the next.
    open(&mut session, "room/b.json");
    session.until(|app| app.files.error.is_some());
    session.harness.get_by_label(&allow("parts"));
}

#[test]
fn visiting_a_field_changes_neither_its_value_nor_the_selection() {
    let node = json!({ "name": "Far", "mesh": "quad", "translation": [1234.56, 7.654321, 0] });
    let mut session = Session::new(&[("a.json", json!({ "version": 1, "nodes": [node] }))]);
    let node = session.node("Far");
    let before = session.app().document.scene.transform(node).unwrap();
    ["Far", "Position X"].into_iter().for_each(|label| session.click(label));
    [Key::Tab, Key::Tab, Key::Escape].into_iter().for_each(|key| session.key(Modifiers::NONE, key));
    let App { document, editor, .. } = session.app();
    assert_eq!((document.scene.transform(node).unwrap(), editor.selection()), (before, &[node][..]));
}

#[test]
fn reloading_outlives_a_failed_addition_and_a_folder_that_is_made_anew() {
    let mut session = Session::new(&[("a.json", quads(&["first"]))]);
    let (inputs, missing) = (session.app().document.inputs.clone(), session.folder.path().join("b.json"));
    session.app().files.open(&inputs, vec![missing], true);
    session.until(|app| app.files.error.is_some());
    session.write("a.json", quads(&["second"]));
    session.until(|app| app.document.scene.find("second").is_some());

    let folder = session.folder.path().join("out");
    std::fs::create_dir(&folder).unwrap();
    session.write("out/c.json", quads(&["third"]));
    session.app().files.open(&inputs, vec![folder.join("c.json")], false);
    // It joins the file that is still loading.
    session.app().files.open(&inputs, inputs.paths.clone(), true);
    session.until(|app| ["second", "third"].iter().all(|name| app.document.scene.find(name).is_some()));
    std::fs::remove_dir_all(&folder).unwrap();
    session.until(|app| app.files.error.is_some());
    std::fs::create_dir(&folder).unwrap();
    session.write("out/c.json", quads(&["fourth"]));
    session.until(|app| app.document.scene.find("fourth").is_some());
}

#[test]
fn the_timeline_plays_a_clip_and_goes_back_to_rest_for_another() {
    // The times 0 and 1, and the translations (0, 0, 0) and (1, 0, 0).
    let data = "data:application/octet-stream;base64,AAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/AAAAAAAAAAA=";
    let clip = |name, node| {
        let channel = json!({ "sampler": 0, "target": { "node": node, "path": "translation" } });
        json!({ "name": name, "samplers": [{ "input": 0, "output": 1 }], "channels": [channel] })
    };
    let gltf = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0, 1] }], "nodes": [{ "name": "a" }, { "name": "b" }],
        "buffers": [{ "uri": data, "byteLength": 32 }], "bufferViews": [{ "buffer": 0, "byteLength": 32 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR" },
            { "bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3" },
        ],
        "animations": [clip("First", 0), clip("Second", 1)],
    });
    let mut session = Session::new(&[("a.gltf", gltf)]);
    let nodes = ["a", "b"].map(|name| session.node(name));
    let places =
        |session: &mut Session| nodes.map(|node| session.app().document.scene.transform(node).unwrap().translation.x);
    session.click("Loop");
    session.click("Play");
    session.until(|app| !app.document.timeline.playing);
    assert_eq!(places(&mut session), [1.0, 0.0]);
    ["Clip", "Second", "Time"].into_iter().for_each(|label| session.click(label));
    let [a, b] = places(&mut session);
    assert!(a == 0.0 && (b - 0.5).abs() < 0.02, "{a}, {b}");
}

#[test]
fn the_tree_lists_wide_and_deep_scenes() {
    let mut scene = Scene::new();
    let [wide, deep, left_out] = ["wide", "deep", "grid"].map(|name| scene.add(Node::empty().named(name)).unwrap());
    (0..100_000).for_each(|index| _ = scene.add_child(wide, Node::empty().named(format!("Größe {index}"))).unwrap());
    let deepest = (0..100_000).fold(deep, |parent, _| scene.add_child(parent, Node::empty()).unwrap());

    let mut tree = Outline::new(&scene);
    assert_eq!(tree.rows(&scene, left_out).len(), 100_003);
    tree.toggle(wide);
    tree.reveal(&scene, deepest);
    assert_eq!(tree.rows(&scene, left_out)[100_001..], [Row { node: deepest, depth: 100_000 }]);
    tree.search = " 99999 GRÖ".into();
    let found = Vec::from_iter(tree.rows(&scene, left_out).iter().map(|row| outline::label(&scene, row.node)));
    assert_eq!(found, ["Größe 99999"]);
}

#[test]
fn the_sun_follows_the_panorama_and_gives_its_light_back() {
    let mut session = Session::new(&[("a.json", quads(&["Left"]))]);
    let mut pixels = vec![[0.1f32; 4]; 64 * 32];
    pixels[64 * 8 + 32] = [500.0; 4];
    let panorama = scumble::Environment::panorama(scumble::Texture::rgba32_float([64, 32], pixels.concat())).unwrap();
    ["View", "Shadows"].into_iter().for_each(|label| session.click(label));
    for (degrees, x) in [(0f32, 0.74), (180.0, -0.74)] {
        let turned = panorama.clone().rotation(scumble::glam::Quat::from_rotation_y(degrees.to_radians()));
        session.app().viewport.view.environment = Some(turned);
        session.harness.run_steps(2);
        let sun = session.node("sun");
        assert!((session.app().document.scene.world_transform(sun).unwrap().matrix3.z_axis.x - x).abs() < 0.01);
    }
    session.click("Shadows");
    assert_eq!(session.app().viewport.view.environment.as_ref().unwrap().lighting_image(), panorama.image());
    assert_eq!(session.app().document.scene.find("sun"), None);
}

#[test]
fn the_view_follows_an_animated_lens_and_another_clip_starts_from_rest() {
    let clip = |name, pointer| {
        let target = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
        json!({ "name": name, "samplers": [{ "input": 0, "output": 0 }], "channels": [{ "sampler": 0, "target": target }] })
    };
    // The one accessor is 0 and 2.
    let file = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "camera": 0 }],
        "cameras": [{ "perspective": { "yfov": 1, "aspectRatio": 3, "znear": 0.1 } }],
        "animations": [clip("Zoom", "/cameras/0/perspective/yfov"), clip("Cut", "/cameras/0/perspective/znear")],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 8 }],
        "buffers": [{ "byteLength": 8, "uri": "data:application/octet-stream;base64,AAAAAAAAAEA=" }],
    });
    let mut session = Session::new(&[("a.gltf", file)]);
    session.app().document.timeline.time = 0.5;
    session.harness.run_steps(2);
    assert_eq!(
        session.app().viewport.view.camera.projection,
        scumble::Projection::perspective(0.5).near(0.1).aspect(3.0)
    );
    ["Clip", "Cut"].into_iter().for_each(|label| session.click(label));
    assert_eq!(session.app().viewport.view.camera.projection, scumble::Projection::perspective(1.0).aspect(3.0));
}

#[test]
fn the_first_picture_of_a_file_builds_no_pipeline() {
    let mut session = Session::new(&[("a.json", quads(&["one"]))]);
    session.until(|app| app.viewport.stats().items > 0);
    assert_eq!(session.app().viewport.stats().pipelines_built, 0);
}

#[test]
fn keys_duplicate_delete_isolate_and_ghost_the_selection() {
    let mut session = Session::new(&[("a.json", quads(&["one", "two"]))]);
    let (one, count) = (session.node("one"), session.app().document.scene.len());
    session.app().editor.set_selection([one]);
    let mut press = |modifiers, key| {
        session.harness.key_press_modifiers(modifiers, key);
        session.harness.run_steps(2);
        let App { document, viewport, .. } = session.app();
        let plan = document.scene.plan(&viewport.view.clone().culling(false)).unwrap();
        (
            document.scene.len() - count,
            plan.drawn - usize::from(document.shows_grid()),
            viewport.view.visibility.ghost.is_some(),
        )
    };
    assert_eq!(press(Modifiers::COMMAND, Key::D), (1, 3, false));
    assert_eq!(press(Modifiers::NONE, Key::I), (1, 1, false));
    assert_eq!(press(Modifiers::NONE, Key::I), (1, 3, false));
    assert_eq!(press(Modifiers::NONE, Key::O), (1, 3, true));
    assert_eq!(press(Modifiers::NONE, Key::Delete), (0, 2, true));
    assert_eq!(press(Modifiers::COMMAND, Key::Z), (1, 3, true));
}

#[test]
fn a_heavy_scene_gets_levels_of_detail_and_its_screenshot_has_none() {
    let copies = 2_000_000_usize.div_ceil(scumble::Mesh::torus().triangle_count());
    let ring = |i: usize| json!({ "mesh": "torus", "translation": [i % 40, i / 40, 0] });
    let mut session =
        Session::new(&[("a.json", json!({ "version": 1, "nodes": Vec::from_iter((0..copies).map(ring)) }))]);
    session.until(|app| app.viewport.view.lod_error == 1.0);

    let picture = session.folder.path().join("shot.png");
    session.app().save_screenshot(picture.clone(), None);
    session.until(|app| app.files.notice.as_ref().is_some_and(|notice| notice.ends_with("shot.png")));
    let App { document, viewport, .. } = session.app();
    let (mut scene, mut renderer) = (document.scene.clone(), scumble::Headless::new().unwrap());
    scene.remove(document.grid).unwrap();
    let [full, coarse] =
        [0.0, 1.0].map(|error| renderer.render(&scene, &viewport.view.clone().lod_error(error)).unwrap());
    let shot = image::open(picture).unwrap().into_rgba8();
    assert!(shot.as_raw() == full.pixels().as_flattened() && full.pixels() != coarse.pixels());

    session.app().document.levels.choice = Some(false);
    session.until(|app| app.viewport.view.lod_error == 0.0);
}

#[test]
fn a_save_keeps_the_history_and_is_not_taken_for_a_change_on_disk() {
    let mut session = Session::new(&[("a.json", quads(&["Left", "Right"]))]);
    let left = session.node("Left");
    session.click("Hide Left");
    assert!(session.app().has_unsaved_edits());
    session.key(Modifiers::COMMAND, Key::S);
    session.until(|app| !app.has_unsaved_edits());
    let saved: Value = std::fs::read_to_string(session.folder.path().join("a.json")).unwrap().parse().unwrap();
    assert_eq!(
        Vec::from_iter(saved["nodes"].as_array().unwrap().iter().map(|node| &node["visible"])),
        [&json!(false), &Value::Null]
    );

    // Long enough for a reload to have come.
    let start = Instant::now();
    session.until(|app| start.elapsed() > Duration::from_millis(600) && app.files.load.is_none());
    session.key(Modifiers::COMMAND, Key::Z);
    assert!(session.app().document.scene.properties(left).unwrap().visible && session.app().has_unsaved_edits());

    // An export saves nothing, and Save As moves the document.
    let [exported, other] = ["b.glb", "b.json"].map(|name| session.folder.path().join(name));
    session.app().write(exported.clone());
    session.until(|app| !app.files.is_writing());
    assert!(exported.exists() && session.app().has_unsaved_edits());
    session.app().write(other.clone());
    session.until(|app| !app.has_unsaved_edits() && app.document.inputs.paths == [other.clone()]);
    session.write("b.json", quads(&["later"]));
    session.until(|app| app.document.scene.find("later").is_some());
}

#[test]
fn it_asks_before_a_change_on_disk_another_file_or_closing_drops_edits() {
    let mut session = Session::new(&[("a.json", quads(&["Left"])), ("b.json", quads(&["Other"]))]);
    session.click("Hide Left");
    session.write("a.json", quads(&["Theirs"]));
    session.until(|app| app.saving.question.is_some());
    session.click("Keep editing");
    session.node("Left");
    assert_eq!(session.app().document.home, None, "a save would replace the other program's file");
    session.key(Modifiers::NONE, Key::F5);
    session.until(|app| app.saving.question.is_some());
    session.click("Drop the edits");
    assert!(!session.app().has_unsaved_edits());

    session.click("Hide Theirs");
    let (inputs, other) = (session.app().document.inputs.clone(), session.folder.path().join("b.json"));
    session.app().files.open(&inputs, vec![other], false);
    session.until(|app| app.saving.question.is_some());
    session.click("Save first");
    session.until(|app| app.document.scene.find("Other").is_some());
    assert!(std::fs::read_to_string(&inputs.paths[0]).unwrap().contains(r#""visible": false"#));

    session.click("Hide Other");
    let window = session.harness.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default();
    window.events.push(egui::ViewportEvent::Close);
    session.harness.step();
    let commands = &session.harness.output().viewport_output[&egui::ViewportId::ROOT].commands;
    assert!(commands.contains(&egui::ViewportCommand::CancelClose));
    session.harness.run_steps(2);
    session.click("Drop the edits");
    assert!(session.app().saving.is_closing);
}

#[test]
fn a_slider_moves_a_joint_and_its_mimic_in_one_step_and_metadata_shows() {
    let joint =
        |name, node| json!({ "name": name, "node": node, "kind": "prismatic", "axis": [1, 0, 0], "limits": [0, 2] });
    let mut joints = [joint("open", 0), joint("follow", 1)];
    joints[1]["mimic"] = json!({ "joint": 0, "multiplier": -1 });
    let nodes =
        json!([{ "name": "a", "id": 0, "mesh": "cube", "metadata": { "guid": "0xKz" } }, { "name": "b", "id": 1 }]);
    let file = json!({ "version": 1, "nodes": nodes, "robots": [{ "name": "Gripper", "joints": joints }] });
    let mut session = Session::new(&[("a.json", file)]);
    let nodes = ["a", "b"].map(|name| session.node(name));
    let places =
        |session: &mut Session| nodes.map(|node| session.app().document.scene.transform(node).unwrap().translation.x);
    session.harness.get_by_role_and_label(egui::accesskit::Role::Slider, "open").click();
    session.harness.run_steps(4);
    let [a, b] = places(&mut session);
    assert!((a - 1.0).abs() < 0.05 && b == -a, "{a}, {b}");
    session.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(places(&mut session), [0.0; 2]);
    ["Node", "a"].into_iter().for_each(|label| session.click(label));
    session.harness.get_by_label("0xKz");
}

#[test]
fn the_data_panel_colours_a_cloud_and_slices_a_volume_and_both_can_be_undone() {
    let cloud = json!({ "positions": [[0, 0, 0], [1, 1, 0]], "scalars": [{ "name": "heat", "values": [3, 7] }] });
    let volume = json!({ "size": [3, 1, 1], "values": [0.5, 1.5, 2.5] });
    let nodes = json!([{ "name": "Cloud", "points": cloud }, { "name": "Block", "volume": volume }]);
    let mut session = Session::new(&[("a.json", json!({ "version": 1, "nodes": nodes }))]);
    let [cloud, block] = ["Cloud", "Block"].map(|name| session.node(name));
    let choose = |session: &mut Session, list: &str, entry: &str| {
        session.harness.get_by_role_and_label(egui::Role::ComboBox, list).click();
        session.harness.run_steps(4);
        session.click(entry);
    };
    let state = |session: &mut Session| {
        let scene = &session.app().document.scene;
        let Ok(scumble::Content::Volume(volume)) = scene.content(block) else { unreachable!() };
        (volume.mode, scene.color_map(cloud).unwrap().and_then(|map| map.range))
    };
    choose(&mut session, "Mode", "Slice");
    session.app().editor.set_selection([cloud]);
    session.harness.run_steps(2);
    choose(&mut session, "Colour by", "heat");
    assert_eq!(state(&mut session), (scumble::VolumeMode::Slice, Some([3.0, 7.0])));
    session.click("Colour bar");
    assert_eq!(session.app().viewport.view.guides.color_bars.len(), 1);
    session.key(Modifiers::COMMAND, Key::Z);
    session.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(state(&mut session), (scumble::VolumeMode::Composite, None));
}
