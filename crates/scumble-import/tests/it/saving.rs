//! Saving a scene file: what it names, what it copies, and what it leaves alone. The renderer's tests compare random scenes.

use std::fs;

use scumble_import::{ErrorKind, Export, Options};
use scumble_scene::{Camera, Color, Content, Metadata, Node, Points, Scene, View};
use serde_json::{Value, json};

use crate::fixture::*;

const PARTS: &str =
    "mtllib paint/a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\no one\nf 1/1 2/1 3/1\no two\nf 3/1 2/1 1/1\n";

fn with_model() -> Folder {
    let folder = Folder::new();
    folder
        .write("in/parts.obj", PARTS)
        .write("in/paint/a.mtl", "newmtl a\nmap_Kd a.png")
        .write("in/paint/a.png", png([7; 4]));
    fs::create_dir(folder.path("out")).unwrap();
    folder
}

fn save(loaded: &Loaded, folder: &Folder, name: &str) -> Value {
    Export::new(&loaded.scene).imports([&loaded.imported]).save(folder.path(name)).unwrap();
    serde_json::from_slice(&fs::read(folder.path(name)).unwrap()).unwrap()
}

fn listing(folder: &Folder, name: &str) -> Vec<String> {
    let (mut pending, mut files) = (vec![folder.path(name)], Vec::new());
    while let Some(path) = pending.pop() {
        match path.read_dir() {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => files.push(folder.shorten(path.display()).replace(&format!("DIR/{name}/"), "")),
        }
    }
    files.sort();
    files
}

fn cloud(x: f32) -> Scene {
    let mut scene = Scene::new();
    let node = scene.add(Node::points(Points::new((0..1000).map(|y| [x, y as f32, 0.0])))).unwrap();
    scene.clone_subtree(node, None).unwrap();
    scene
}

#[test]
fn a_file_is_named_with_the_changes_on_top_and_copied_with_all_that_it_needs() {
    let folder = with_model();
    let mut loaded = folder.load("in/parts.obj").unwrap();
    loaded.scene.set_tint(loaded.node("one"), Color::rgb(1.0, 0.0, 0.0)).unwrap();
    loaded.scene.remove(loaded.node("two")).unwrap();
    let changes = json!([{ "node": "one", "tint": "#ff0000" }, { "node": "two", "removed": true }]);
    let expected = json!({ "version": 1, "nodes": [{ "name": "parts.obj", "file": "parts.obj", "changes": changes }] });
    assert_eq!(save(&loaded, &folder, "out/a.json"), expected);
    assert_eq!(listing(&folder, "out"), ["a.json", "paint/a.mtl", "paint/a.png", "parts.obj"]);

    // The changes find their nodes in a file that has been made anew.
    fs::remove_dir_all(folder.path("in")).unwrap();
    let reopened =
        folder.write("out/parts.obj", PARTS.replace("o one", "o new\nf 1 3 2\no one")).load("out/a.json").unwrap();
    assert_eq!((reopened.names(), reopened.warnings()), (vec!["parts.obj", "new", "one"], vec![]));
    assert_eq!(reopened.scene.tint(reopened.node("one")).unwrap(), Color::rgb(1.0, 0.0, 0.0));
    assert_eq!(save(&reopened, &folder, "out/b.json"), expected);
}

#[test]
fn a_copy_replaces_nothing_and_is_made_once() {
    let folder = with_model();
    let loaded = folder.write("out/paint/a.png", "someone else's").load("in/parts.obj").unwrap();
    for name in ["out/a.json", "out/b.json"] {
        assert_eq!(save(&loaded, &folder, name)["nodes"][0]["file"], "a-2/parts.obj");
    }
    assert_eq!(
        listing(&folder, "out"),
        ["a-2/paint/a.mtl", "a-2/paint/a.png", "a-2/parts.obj", "a.json", "b.json", "paint/a.png"]
    );
    assert_eq!(fs::read(folder.path("out/paint/a.png")).unwrap(), b"someone else's");
}

#[test]
fn what_a_file_needs_from_outside_is_linked_to_its_copy() {
    let folder = with_model();
    folder.write("out/wall.obj", PARTS.replace("paint/", "../in/paint/"));
    let options = Options::new().confine_to(folder.path(""));
    save(&load_with(|scene| options.load(scene, folder.path("out/wall.obj"))).unwrap(), &folder, "out/a.json");
    fs::remove_dir_all(folder.path("in")).unwrap();
    let reopened = folder.load("out/a.json").unwrap();
    assert_eq!((reopened.scene.textures().count(), reopened.warnings()), (1, vec![]));
}

#[test]
fn a_file_that_has_changed_since_it_was_read_is_written_out() {
    let folder = with_model();
    let loaded = folder.load("in/parts.obj").unwrap();
    folder.write("in/parts.obj", "v 1 2 3");
    save(&loaded, &folder, "in/a.json");
    let reopened = folder.load("in/a.json").unwrap();
    assert_eq!((reopened.names(), reopened.scene.textures().count()), (vec!["parts.obj", "one", "two"], 1));
}

#[test]
fn long_arrays_go_to_one_binary_file_which_stays_while_a_scene_file_needs_it() {
    let folder = Folder::new();
    let save = |x, name| Export::new(&cloud(x)).save(folder.path(name)).unwrap().files.remove(0);
    let first = save(1.0, "a.json");
    assert_eq!(fs::metadata(&first).unwrap().len(), 12_000);
    let reopened = folder.load("a.json").unwrap();
    let clouds = reopened.scene.nodes().filter_map(|node| match reopened.scene.content(node) {
        Ok(Content::Points(points)) => Some(points.vertices.positions().clone()),
        _ => None,
    });
    let [a, b] = &Vec::from_iter(clouds)[..] else { panic!("two clouds were saved") };
    assert!(std::sync::Arc::ptr_eq(a, b) && a[999].to_array() == [1.0, 999.0, 0.0]);

    save(1.0, "b.json");
    let second = save(2.0, "a.json");
    assert!(first.exists());
    save(2.0, "b.json");
    assert!(!first.exists() && second.exists());
}

#[test]
fn a_save_that_fails_leaves_the_folder_as_it_was() {
    let folder = with_model();
    let (mut scene, probe) = (cloud(1.0), Folder::new());
    let binary = Export::new(&scene).save(probe.path("a.json")).unwrap().files.remove(0);
    // A folder is in the way of the binary file, which comes after the copies.
    let blocked = format!("{}/mine", binary.file_name().unwrap().display());
    folder.write(&format!("out/{blocked}"), "").write("out/a.json", "old");
    let model = scumble_import::load(&mut scene, folder.path("in/parts.obj")).unwrap();
    let export = Export::new(&scene).imports([&model]);
    let error = export.save(folder.path("out/a.json")).unwrap_err();
    assert_eq!(
        (folder.shorten(&error).as_str(), error.kind()),
        ("DIR/out/a.json: cannot be saved: it is a folder", ErrorKind::Io)
    );
    assert_eq!((listing(&folder, "out"), folder.path("out/paint").exists()), (vec!["a.json".into(), blocked], false));
    assert_eq!(fs::read(folder.path("out/a.json")).unwrap(), b"old");
    assert_eq!(export.save(folder.path("out/a.obj")).unwrap_err().kind(), ErrorKind::UnknownFormat);
}

#[test]
fn any_depth_and_any_text_come_back() {
    const TEXT: &str = "\"}],\n\\ \u{0}\u{202e} 🦊  x";
    let (mut scene, folder) = (Scene::new(), Folder::new());
    let top = scene.add(Node::empty()).unwrap();
    let last = (0..20_000).fold(top, |parent, _| scene.add_child(parent, Node::empty().at([1.0, 0.0, 0.0])).unwrap());
    let facts = Metadata::new().with(TEXT, json!({ TEXT: [1, 0.1, null, u64::MAX] }));
    scene.add_child(last, Node::empty().named(TEXT).metadata(facts.clone())).unwrap();
    Export::new(&scene).save(folder.path("a.json")).unwrap();
    let reopened = folder.load("a.json").unwrap();
    reopened.assert_at(TEXT, [20_000.0, 0.0, 0.0]);
    assert_eq!(reopened.scene.metadata(reopened.node(TEXT)).unwrap(), &facts);
}

#[test]
fn a_robot_and_a_clip_still_move_and_the_view_is_the_first_camera_once() {
    let folder = Folder::new();
    folder.write("a.glb", Gltf::everything().glb());
    let paths = [folder.path("a.glb"), corpus("everything.urdf")];
    let (mut scene, elsewhere) = (Scene::new(), Camera::look_at([1.0, 2.0, 3.0], [0.0; 3], [0.0, 1.0, 0.0]));
    let files = Options::new().load_all(&mut scene, &paths).unwrap();
    files[1].robots[0].set_joint(&mut scene, "grip", 0.5).unwrap();
    let view = View::new(elsewhere, [8, 8]);
    // With the imports they are named, and without them written out.
    let by_hand = Export::new(&scene).animation(&files[0].animations[0]).robot(&files[1].robots[0]);
    for (export, cameras) in [(Export::new(&scene).imports(&files), 2), (by_hand, 1)] {
        export.view(&view).save(folder.path("a.json")).unwrap();
        let Loaded { mut scene, imported } = folder.load("a.json").unwrap();
        assert_eq!((imported.view(&scene, [8, 8]).unwrap().camera, imported.animations.len()), (elsewhere, 1));
        assert_eq!(imported.robots[0].joint("follow").unwrap().value(&scene).unwrap(), -0.25);
        imported.pose(&mut scene, 0.5).unwrap();
        assert_eq!(scene.morph_weights(scene.find("shape").unwrap()).unwrap(), [0.5]);
        let moved = View::new(Camera::default(), [8, 8]);
        Export::new(&scene).imports([&imported]).view(&moved).save(folder.path("a.json")).unwrap();
        assert_eq!(folder.load("a.json").unwrap().imported.cameras.len(), cameras);
    }
}
