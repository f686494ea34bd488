//! Confinement, against every kind of reference and every way out of a folder.

use std::path::PathBuf;

use scumble_import::ErrorKind::{NotFound, Refused};
use scumble_import::{Error, Options};
use scumble_scene::{Font, Scene};
use serde_json::json;

use crate::fixture::*;
use crate::lighting::radiance_file;
use crate::svg::svg;

/// For each kind of reference: a file, and its text with `@` where the referenced file's folder goes.
fn referrers() -> Vec<(&'static str, String)> {
    let scene = |node| ("a.json", json!({ "version": 1, "nodes": [node] }).to_string());
    let mut textured = Gltf::triangle();
    textured.push("images", json!({ "uri": "@/t.png" }));
    textured.push("textures", json!({ "source": 0 }));
    textured.material(json!({ "emissiveTexture": { "index": 0 } }));
    let ply = "ply\nformat ascii 1.0\ncomment TextureFile @/t.png\nelement vertex 1\nproperty float x\nproperty float y\n\
        property float z\nproperty float u\nproperty float v\nend_header\n0 0 0 0 0\n";
    vec![
        ("a.gltf", Gltf::triangle().text(Some("@/t.bin"))),
        ("a.gltf", textured.text(Some("own.bin"))),
        ("a.obj", "mtllib @/t.mtl\nv 0 0 0\nusemtl m\np 1".into()),
        ("a.obj", "mtllib own.mtl\nv 0 0 0\nusemtl m\np 1".into()),
        ("a.ply", ply.into()),
        ("a.svg", svg(r#"<image href="@/t.png"/>"#)),
        ("a.json", json!({ "version": 1, "environment": { "file": "@/t.hdr" } }).to_string()),
        scene(json!({ "file": "@/t.json" })),
        scene(json!({ "text": { "font": "@/t.ttf" } })),
        scene(json!({ "mesh": "quad", "material": { "shader": "@/t.wgsl" } })),
        scene(json!({ "mesh": "quad", "material": { "textures": { "color": "@/t.png" } } })),
        scene(json!({ "sprite": { "texture": "@/t.png" } })),
    ]
}

/// The model's folder is `safe`. The same targets lie in `safe/inner`, and in `safe-not`, whose name starts alike.
fn folders() -> Folder {
    let (folder, buffer) = (Folder::new(), Gltf::triangle().buffer);
    for place in ["safe/inner", "safe-not"] {
        let write = |name: &str, file: &[u8]| _ = folder.write(&format!("{place}/t.{name}"), file);
        write("bin", &buffer);
        write("png", &png([0; 4]));
        write("mtl", b"newmtl m");
        write("hdr", &radiance_file("#?RADIANCE"));
        write("json", br#"{ "version": 1 }"#);
        write("ttf", Font::default().as_ref());
        write("wgsl", b"");
    }
    folder.write("safe/own.bin", buffer);
    folder
}

fn load_from(folder: &Folder, (name, text): &(&str, String), way: &str, options: &Options) -> Result<Loaded, Error> {
    folder.write(&format!("safe/{name}"), text.replace('@', way));
    folder.write("safe/own.mtl", format!("newmtl m\nmap_Kd {way}/t.png"));
    load_with(|scene| options.load(scene, folder.path("safe").join(name)))
}

fn read_outside(loaded: &Loaded) -> bool {
    loaded.imported.files.iter().any(|file| file.parent().unwrap().ends_with("safe-not"))
}

/// The message that refuses a reference, and the folder that it offers.
#[track_caller]
fn refusal(outcome: Result<Loaded, Error>) -> (String, PathBuf) {
    match outcome {
        Ok(loaded) => {
            assert!(!read_outside(&loaded) && loaded.scene.textures().count() == 0);
            let [warning] = &loaded.imported.warnings[..] else { panic!("{:?}", loaded.warnings()) };
            (warning.to_string(), warning.outside_folder().unwrap_or_else(|| panic!("{warning}")).into())
        }
        Err(error) => {
            assert_eq!(error.kind(), Refused, "{error}");
            (error.to_string(), error.outside_folder().unwrap().into())
        }
    }
}

/// The options that a message's flags stand for.
fn as_advised(message: &str) -> Options {
    let folders = message.split(" --confine-to ").skip(1).map(|folder| folder.trim_matches('\''));
    folders.fold(Options::new(), Options::confine_to)
}

fn including(files: &[&str]) -> String {
    json!({ "version": 1, "nodes": Vec::from_iter(files.iter().map(|file| json!({ "file": file }))) }).to_string()
}

#[test]
fn no_reference_leaves_the_folder_until_that_is_allowed() {
    let folder = folders();
    let absolute = folder.path("safe-not").to_str().unwrap().replace('\\', "/");
    let url = format!("file:///{}", absolute.trim_start_matches('/'));
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut ways = vec!["../safe-not", "inner/../../safe-not", "%2e%2e/safe-not", "../SAFE-NOT", &absolute, &url];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../safe-not", folder.path("safe/link")).unwrap();
        std::os::unix::fs::symlink("safe-not", folder.path("alias")).unwrap();
        ways.extend(["link", "LINK", "link/../safe-not", "../alias"]);
    }
    for referrer in referrers() {
        for way in &ways {
            let load = |options: &Options| load_from(&folder, &referrer, way, options);
            let (message, outside) = refusal(load(&Options::new()));
            assert!(message.contains("to which files are confined"), "{way} {referrer:?}: {message}");
            assert_eq!(refusal(load(&Options::new().confine_to(folder.path("safe")))).0, message);
            for options in [as_advised(&message), Options::new().allow_folder(outside)] {
                let loaded = load(&options).unwrap();
                assert!(read_outside(&loaded) && loaded.warnings().is_empty(), "{way} {referrer:?}: {message}");
            }
        }
        for way in ["inner", "../safe/inner", "../Safe/INNER", "../nothing/../safe/inner", r"C:/elsewhere/inner"] {
            assert_eq!(load_from(&folder, &referrer, way, &Options::new()).unwrap().warnings(), [""; 0]);
        }
    }
}

#[cfg(unix)]
#[test]
fn the_message_ends_in_the_fewest_flags_that_keep_the_files_own_folder() {
    let folder = Folder::new();
    let message = |reference| {
        folder.write("m/a.json", including(&[reference]));
        let top = folder.path("").canonicalize().unwrap();
        let message = folder.load("m/a.json").unwrap_err().to_string().replace(top.to_str().unwrap(), "DIR");
        message.split_once(" lies outside DIR/m, to which files are confined; to allow it, use ").unwrap().1.to_owned()
    };
    assert_eq!(message("../b.json"), "--confine-to DIR");
    assert_eq!(message("../x y/b.json"), "--confine-to 'DIR/x y' --confine-to DIR/m");
    assert_eq!(message("../x\u{1b}/b.json"), r"--confine-to $'DIR/x\x1B' --confine-to DIR/m");
}

#[test]
fn a_message_does_not_tell_what_exists_outside() {
    let folder = folders();
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut ways = vec!["../safe-not", "../SAFE-NOT"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../safe-not", folder.path("safe/link")).unwrap();
        ways.push("link");
    }
    let messages = || {
        let each_way =
            |referrer| Vec::from_iter(ways.iter().map(|way| load_from(&folder, &referrer, way, &Options::new())));
        Vec::from_iter(referrers().into_iter().flat_map(each_way).map(refusal))
    };
    let before = messages();
    std::fs::remove_dir_all(folder.path("safe-not")).unwrap();
    assert_eq!(messages(), before);
    assert_eq!(load_from(&folder, &referrers()[0], "nothing", &Options::new()).unwrap_err().kind(), NotFound);
}

#[test]
fn a_package_at_most_three_levels_up_is_the_limit() {
    for mark in ["package.xml", "model.config"] {
        let folder = Folder::new();
        folder.write(&format!("robot/{mark}"), "").write("robot/parts/t.json", including(&[]));
        folder.write("t.json", including(&[]));
        let load = |name: &str, reference| folder.write(name, including(&[reference])).load(name).map(drop);
        load("robot/a/b/c/m.json", "../../../parts/t.json").unwrap();
        load("robot/a/m.json", "../parts/t.json").unwrap();
        assert_eq!(load("robot/a/b/c/d/m.json", "../../../../parts/t.json").unwrap_err().kind(), Refused);
        // The nearest package counts.
        folder.write(mark, "");
        assert_eq!(load("robot/a/m.json", "../../t.json").unwrap_err().kind(), Refused);
    }
}

#[test]
fn each_input_has_its_own_folder_and_shares_it_with_what_it_includes() {
    let folder = Folder::new();
    folder.write("a.json", including(&["parts/b.json"])).write("parts/b.json", including(&["../t.json"]));
    folder.write("t.json", including(&[]));
    let load = |names: &[&str]| {
        let paths = Vec::from_iter(names.iter().map(|name| folder.path(name)));
        Options::new().load_all(&mut Scene::new(), &paths).map(drop).map_err(|error| error.kind())
    };
    assert_eq!(load(&["a.json"]), Ok(()));
    for names in [&["parts/b.json"][..], &["a.json", "parts/b.json"], &["parts/b.json", "a.json"]] {
        assert_eq!(load(names), Err(Refused), "{names:?}");
    }
}

#[test]
fn a_file_in_memory_is_confined_to_the_folder_of_its_name() {
    let folder = folders();
    let load = |name, reference| {
        load_with(|scene| Options::new().load_bytes(scene, folder.path(name), including(&[reference]).as_bytes()))
    };
    load("safe/a.json", "inner/t.json").unwrap();
    for name in ["safe/a.json", "no such folder/a.json"] {
        refusal(load(name, "../safe-not/t.json"));
    }
}

#[test]
fn a_texture_beside_the_model_stands_in_for_one_outside() {
    let folder = folders();
    folder.write("safe/t.png", png([0; 4]));
    let loaded = load_from(&folder, &referrers()[3], "../safe-not", &Options::new()).unwrap();
    assert_eq!((loaded.scene.textures().count(), read_outside(&loaded), loaded.warnings()), (1, false, vec![]));
}

#[cfg(unix)]
#[test]
fn a_file_that_is_a_link_reads_beside_the_link_and_beside_its_target() {
    let folder = Folder::new();
    folder.write("store/1f3a", including(&["near.json", "far.json"]));
    for name in ["work/near.json", "store/far.json", "t.json"] {
        folder.write(name, including(&[]));
    }
    std::os::unix::fs::symlink("../store/1f3a", folder.path("work/a.json")).unwrap();
    assert_eq!(folder.load("work/a.json").unwrap().imported.files.len(), 3);
    refusal(folder.write("store/1f3a", including(&["../t.json"])).load("work/a.json"));
}

#[cfg(unix)]
#[test]
fn no_chain_of_links_is_long_enough_to_get_out() {
    let folder = folders();
    let link = |target: &str, name: usize| std::os::unix::fs::symlink(target, folder.path(&format!("safe/{name}")));
    link("../safe-not", 0).unwrap();
    for length in 1..90 {
        link(&(length - 1).to_string(), length).unwrap();
        let error = load_from(&folder, &referrers()[0], &length.to_string(), &Options::new()).unwrap_err();
        assert_eq!(error.kind(), if length < 40 { Refused } else { NotFound });
    }
}

#[test]
fn the_named_file_may_lie_anywhere_but_the_folder_must_exist() {
    let folder = folders();
    let load = |root| {
        load_with(|scene| Options::new().confine_to(folder.path(root)).load(scene, folder.path("safe-not/t.json")))
    };
    assert!(load("safe").is_ok());
    assert_eq!(folder.shorten(load("gone").unwrap_err()), "DIR/gone: folder not found");
}
