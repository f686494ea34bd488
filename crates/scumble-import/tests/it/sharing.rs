//! What is used twice is loaded once.

use scumble_import::Options;
use scumble_scene::{Scene, View};
use serde_json::json;

use crate::fixture::*;

#[test]
fn identical_meshes_are_stored_once_across_files_and_formats() {
    let (folder, mut scene) = (Folder::new(), Scene::new());
    let copy = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\n";
    folder.write("a.obj", format!("o one\n{copy}o two\n{copy}o other\n{}", copy.replace("v 1", "v 2")));
    let facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet";
    folder.write("b.stl", format!("solid\n{facet}\nendsolid"));
    Options::new().load_all(&mut scene, &["a.obj", "b.stl", "a.obj"].map(|name| folder.path(name))).unwrap();
    let plan = scene.plan(&View::framing(&scene, [64, 64])).unwrap();
    assert_eq!((scene.meshes().count(), plan.drawn, plan.draws), (2, 7, 1));
}

#[test]
fn an_image_that_several_files_name_is_one_texture() {
    let (folder, mut gltf) = (Folder::new(), Gltf::triangle());
    gltf.json["images"] = json!([{ "uri": "wood.png" }, { "uri": "./wood.png" }]);
    gltf.json["textures"] = json!([{ "source": 0 }, { "source": 1 }]);
    gltf.material(json!({ "emissiveTexture": { "index": 0 }, "occlusionTexture": { "index": 1 } }));
    let quad = json!({ "mesh": "quad", "material": { "textures": { "color": "wood.png" } } });
    folder.write("wood.png", png([9; 4])).write("a.glb", gltf.glb()).write("b.glb", gltf.glb());
    folder.write(
        "a.json",
        json!({ "version": 1, "nodes": [{ "file": "a.glb" }, quad, { "file": "b.glb" }] }).to_string(),
    );
    let scene = folder.load("a.json").unwrap().scene;
    assert_eq!((scene.textures().count(), scene.materials().map(|(_, m)| m.textures.len()).sum::<usize>()), (1, 5));
}

#[test]
fn several_files_load_all_or_none() {
    let (folder, mut scene) = (Folder::new(), Scene::new());
    folder.write("a.glb", Gltf::everything().glb());
    let error = Options::new().load_all(&mut scene, &["a.glb", "gone.glb"].map(|name| folder.path(name))).unwrap_err();
    assert_eq!(error.file(), folder.path("gone.glb"));
    assert_eq!((scene.len(), scene.meshes().count(), scene.textures().count()), (0, 0, 0));
}
