//! `Options::confine_to`, against every kind of reference and every way out of a folder.

use scumble_import::ErrorKind::{NotFound, Refused};
use scumble_import::{Error, Options};
use scumble_scene::Font;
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

#[test]
fn no_reference_leaves_the_folder() {
    let folder = folders();
    let confined = Options::new().confine_to(folder.path("safe"));
    let absolute = folder.path("safe-not").to_str().unwrap().replace('\\', "/");
    let mut ways = vec!["../safe-not", "inner/../../safe-not", "%2e%2e/safe-not", "../SAFE-NOT", &absolute];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../safe-not", folder.path("safe/link")).unwrap();
        ways.extend(["link", "link/../safe-not"]);
    }
    for referrer in referrers() {
        for way in &ways {
            assert!(read_outside(&load_from(&folder, &referrer, way, &Options::new()).unwrap()), "{way} {referrer:?}");
            let message = match load_from(&folder, &referrer, way, &confined) {
                Ok(loaded) => {
                    assert!(!read_outside(&loaded) && loaded.scene.textures().count() == 0, "{way} {referrer:?}");
                    loaded.warnings().concat()
                }
                Err(error) => {
                    assert_eq!(error.kind(), Refused, "{error}");
                    error.to_string()
                }
            };
            assert!(message.contains("to which files are confined"), "{way} {referrer:?}: {message}");
        }
        for way in ["inner", "../safe/inner", r"C:/elsewhere/inner"] {
            assert_eq!(load_from(&folder, &referrer, way, &confined).unwrap().warnings(), [""; 0]);
        }
    }
}

#[test]
fn an_error_does_not_tell_what_exists_outside() {
    let folder = folders();
    let (confined, referrer) = (Options::new().confine_to(folder.path("safe")), &referrers()[0]);
    let kind = |way| load_from(&folder, referrer, way, &confined).unwrap_err().kind();
    assert_eq!(["../safe-not", "../nothing", "nothing"].map(kind), [Refused, Refused, NotFound]);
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
