//! Third-party files, from the folder that `SCUMBLE_SAMPLES` names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use scumble_import::GLTF_EXTENSIONS;
use scumble_scene::View;

use crate::fixture::{Loaded, load, load_with};

pub fn gltf_folder() -> PathBuf {
    let samples = std::env::var_os("SCUMBLE_SAMPLES").expect("set SCUMBLE_SAMPLES to the folder of samples");
    let folder = Path::new(&samples).join("gltf");
    assert!(folder.is_dir(), "{} is missing", folder.display());
    folder
}

pub fn sample(name: &str) -> Loaded {
    load_with(|scene| scumble_import::load(scene, gltf_folder().join(name))).unwrap()
}

fn triangles(loaded: &Loaded) -> u64 {
    loaded.scene.plan(&View::framing(&loaded.scene, [64, 64])).unwrap().triangles
}

#[test]
#[ignore = "needs SCUMBLE_SAMPLES"]
fn every_sample_loads_with_no_warning_about_what_is_supported() {
    let (mut pending, mut count) = (vec![gltf_folder()], 0);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "gltf" || extension == "glb") {
            let mut loaded = load_with(|scene| scumble_import::load(scene, &path)).unwrap();
            loaded.imported.pose(&mut loaded.scene, 0.4).unwrap();
            let view = loaded.imported.view(&loaded.scene, [64, 64]).unwrap();
            assert!(loaded.scene.plan(&view).unwrap().draws > 0, "{} shows nothing", path.display());
            let ignored = loaded.imported.extensions.iter().filter(|name| !GLTF_EXTENSIONS.contains(&name.as_str()));
            let warning = |name| format!("{}: extension {name} is not supported, and is ignored", path.display());
            assert_eq!(BTreeSet::from_iter(loaded.warnings()), ignored.map(warning).collect());
            count += 1;
        }
    }
    assert!(count >= 100, "only {count} samples loaded");
}

#[test]
#[ignore = "needs SCUMBLE_SAMPLES"]
fn every_container_gives_the_same_box() {
    let forms = ["glTF-Binary/BoxTextured.glb", "glTF/BoxTextured.gltf", "glTF-Embedded/BoxTextured.gltf"];
    let forms = forms.map(|form| {
        let scene = sample(&format!("BoxTextured/{form}")).scene;
        (scene.meshes().next().unwrap().1.clone(), scene.textures().next().unwrap().1.texels.clone())
    });
    assert_eq!(forms[0].0.triangle_count(), 12);
    assert!(forms[0] == forms[1] && forms[0] == forms[2]);
}

#[test]
#[ignore = "needs SCUMBLE_SAMPLES"]
fn the_quantised_duck_matches_the_plain_one() {
    let [plain, quantised] = ["Duck/glTF-Binary/Duck.glb", "Duck/glTF-Quantized/Duck.gltf"].map(sample);
    assert_eq!([&plain, &quantised].map(triangles), [4212; 2]);
    let (a, b) = (plain.scene.bounds(), quantised.scene.bounds());
    assert!(a.min.abs_diff_eq(b.min, 1e-3) && a.max.abs_diff_eq(b.max, 1e-3), "{a:?} is not {b:?}");
}

#[test]
#[ignore = "needs SCUMBLE_SAMPLES"]
fn the_fox_has_three_clips_and_moves() {
    let mut fox = sample("Fox/glTF-Binary/Fox.glb");
    let names: Vec<_> = fox.imported.animations.iter().map(|clip| clip.name.as_deref().unwrap()).collect();
    assert_eq!((names, triangles(&fox)), (vec!["Survey", "Walk", "Run"], 576));
    let at_rest = fox.scene.bounds();
    fox.imported.pose(&mut fox.scene, 1.0).unwrap();
    assert!(!fox.scene.bounds().size().abs_diff_eq(at_rest.size(), 1.0));
}

#[test]
#[ignore = "needs SCUMBLE_SAMPLES"]
fn made_tangents_match_those_that_an_exporter_wrote() {
    let name = "NormalTangentMirrorTest/glTF-Binary/NormalTangentMirrorTest.glb";
    let mut file = std::fs::read(gltf_folder().join(name)).unwrap();
    let key = file.windows(7).position(|bytes| bytes == b"TANGENT").unwrap();
    file[key] = b'_';
    let [given, made] = [sample(name), load("a.glb", &file).unwrap()].map(|loaded| {
        let mesh = loaded.scene.meshes().next().unwrap().1;
        mesh.indices.iter().map(|&index| glam::Vec4::from(mesh.tangents[index as usize])).collect::<Vec<_>>()
    });
    let alike = given.iter().zip(&made).filter(|(a, b)| a.abs_diff_eq(**b, 0.05)).count();
    assert!(alike * 100 >= given.len() * 99, "{alike} of {}", given.len());
}
