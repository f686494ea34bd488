//! What writing a file does to the files that are there, and what the file says of itself.

use std::fs;
use std::path::PathBuf;

use scumble::*;
use serde_json::Value;

use crate::support::*;

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

/// Quads below a node of this name.
fn quads(name: &str, count: usize) -> Scene {
    let mut scene = Scene::new();
    let (group, quad) =
        (scene.add(Node::empty().named(name)).unwrap(), node(&mut scene, Mesh::quad(), Material::default()));
    for _ in 0..count {
        scene.add_child(group, quad.clone()).unwrap();
    }
    scene
}

fn save_ids(scene: &Scene, path: PathBuf) -> Result<()> {
    headless().labels(scene, &flat_view(2.0))?.save_ids(path, IdKind::Node, scene)
}

fn picture(background: Color) -> Image {
    headless().render(&Scene::new(), &flat_view(2.0).background(background)).unwrap()
}

#[test]
fn a_legend_goes_beside_a_file_that_is_no_legend() {
    let others = [
        r#"{ "version": 1, "nodes": [] }"#,
        r#"{ "1": "cat", "2": "dog" }"#,
        r#"{ "1": { "name": "cat" } }"#,
        r#"{ "1": { "name": "a", "path": ["a"], "class_label": 0, "note": "mine" } }"#,
        r#"{ "1": { "name": "a", "path": ["a"], "class_label": 0 } } and more"#,
        "{}",
        "[]",
        "",
    ];
    // All but the first also find the legend of the one before.
    let (scene, folder) = (quads("room", 1), Folder::new());
    for other in others {
        fs::write(folder.path("a.json"), other).unwrap();
        save_ids(&scene, folder.path("a.npy")).unwrap();
        assert_eq!(folder.text("a.json"), other);
        assert_eq!(folder.text("a.legend.json").parse::<Value>().unwrap()["1"]["path"][0], "room");
    }
    let files = FrameFiles::new().ids(IdKind::Node, folder.path("a.npy"));
    assert_eq!(files.paths(), ["a.npy", "a.legend.json"].map(|name| folder.path(name)));

    fs::write(folder.path("a.legend.json"), "mine").unwrap();
    fs::remove_file(folder.path("a.npy")).unwrap();
    assert!(matches!(save_ids(&scene, folder.path("a.npy")), Err(Error::Save { .. })));
    assert_eq!((folder.text("a.legend.json"), folder.names().len()), ("mine".to_owned(), 2));
}

#[test]
fn a_legend_replaces_an_earlier_one() {
    let legends = [
        "{\n}\n",
        "{\n\"1\":{\"class_label\":0,\"instance_label\":0,\"name\":null,\"path\":[\"\u{9b}\"]}\n}\n",
        r#"{ "7": { "name": "pair", "path": ["pair"], "class_label": 7 } }"#,
    ];
    for legend in legends {
        let folder = Folder::new();
        fs::write(folder.path("a.json"), legend).unwrap();
        save_ids(&quads("new", 1), folder.path("a.npy")).unwrap();
        assert!(folder.text("a.json").contains("new") && folder.names() == ["a.json", "a.npy"], "{legend}");
    }
}

#[test]
fn a_legend_spells_out_what_would_act_on_a_terminal() {
    let (name, folder) = ("é\u{1b}\u{7f}\u{9b}\u{202e}\u{2066}", Folder::new());
    save_ids(&quads(name, 1), folder.path("a.npy")).unwrap();
    let legend = folder.text("a.json");
    assert!(legend.contains(r#"["é\u001b\u007f\u009b\u202e\u2066"]"#), "{legend}");
    assert_eq!(legend.parse::<Value>().unwrap()["1"]["path"][0], name);
}

#[test]
fn a_legend_past_its_limit_is_refused_with_nothing_written() {
    let folder = Folder::new();
    let error = save_ids(&quads(&"n".repeat(1 << 20), 1025), folder.path("a.npy")).unwrap_err();
    assert!(error.to_string().ends_with("(max-bytes)"), "{error}");

    let write = |bytes| {
        let files = FrameFiles::new().ids(IdKind::Node, folder.path("a.npy")).max_legend_bytes(bytes);
        let mut renderer = headless();
        let mut writer = renderer.frame_writer();
        writer.write(&quads("n", 1), &flat_view(2.0), files).and(writer.finish())
    };
    let legend = "{\n\"1\":{\"name\":null,\"path\":[\"n\"],\"instance_label\":0,\"class_label\":0}\n}\n";
    assert!(write(legend.len() as u64 - 1).is_err() && folder.names().is_empty());
    write(legend.len() as u64).unwrap();
    assert_eq!(folder.text("a.json"), legend);
}

#[test]
fn a_jpeg_is_on_white() {
    let folder = Folder::new();
    // Black of alpha 128 leaves 127 parts in 255 of the page.
    for (alpha, grey) in [(0.0, 255), (128.0 / 255.0, 127), (1.0, 0)] {
        picture(Color::BLACK.with_alpha(alpha)).save(folder.path("a.jpg")).unwrap();
        let pixel = image::open(folder.path("a.jpg")).unwrap().into_rgb8()[(9, 9)].0;
        assert!(pixel.iter().all(|channel| channel.abs_diff(grey) <= 1), "{pixel:?} at {alpha}");
    }
}

#[test]
fn a_png_says_that_it_is_srgb() {
    let (folder, picture) = (Folder::new(), picture(Color::rgba(0.1, 0.5, 1.0, 0.5)));
    picture.save(folder.path("a.png")).unwrap();
    // The signature and the header take 33 bytes.
    assert_eq!(&fs::read(folder.path("a.png")).unwrap()[33..42], b"\0\0\0\x01sRGB\0");
    assert_eq!(*image::open(folder.path("a.png")).unwrap().into_rgba8(), *picture.pixels().as_flattened());
}

#[test]
fn a_temporary_file_is_removed_once_its_writer_has_gone() {
    let folder = Folder::new();
    for name in [".scumble-abandoned123.tmp", ".scumble-stillwriting.tmp", ".scumble-config", "a.png"] {
        fs::write(folder.path(name), "half").unwrap();
    }
    let writer = fs::File::open(folder.path(".scumble-stillwriting.tmp")).unwrap();
    writer.lock().unwrap();
    picture(Color::WHITE).save(folder.path("a.png")).unwrap();
    assert_eq!(folder.names(), [".scumble-config", ".scumble-stillwriting.tmp", "a.png"]);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

    use super::*;

    fn mode(path: PathBuf) -> u32 {
        fs::metadata(path).unwrap().permissions().mode() & 0o7777
    }

    #[test]
    fn an_output_keeps_its_mode_and_a_new_one_gets_the_usual_one() {
        let (folder, picture) = (Folder::new(), picture(Color::WHITE));
        fs::write(folder.path("usual"), "").unwrap();
        picture.save(folder.path("a.png")).unwrap();
        assert_eq!(mode(folder.path("a.png")), mode(folder.path("usual")));
        for wanted in [0o600, 0o666, 0o444, 0o750] {
            fs::set_permissions(folder.path("a.png"), fs::Permissions::from_mode(wanted)).unwrap();
            picture.save(folder.path("a.png")).unwrap();
            assert_eq!(mode(folder.path("a.png")), wanted);
        }
        assert_eq!(folder.names(), ["a.png", "usual"]);
    }

    #[test]
    fn an_output_is_written_through_links_whether_or_not_they_dangle() {
        let folder = Folder::new();
        fs::create_dir(folder.path("runs")).unwrap();
        symlink("runs/latest", folder.path("a.png")).unwrap();
        symlink("7", folder.path("runs/latest")).unwrap();
        for (color, level) in [(Color::WHITE, 255), (Color::BLACK, 0)] {
            picture(color).save(folder.path("a.png")).unwrap();
            let written = image::load_from_memory(&fs::read(folder.path("runs/7")).unwrap()).unwrap();
            assert_eq!(written.into_rgb8()[(0, 0)].0, [level; 3]);
            assert!(folder.path("a.png").is_symlink() && folder.path("runs/latest").is_symlink());
        }

        symlink("circle.png", folder.path("circle.png")).unwrap();
        assert!(matches!(picture(Color::WHITE).save(folder.path("circle.png")), Err(Error::Save { .. })));
        symlink("b.npy", folder.path("a.npy")).unwrap();
        let error = FrameFiles::new().depths(folder.path("a.npy")).normals(folder.path("b.npy")).check().unwrap_err();
        assert!(error.to_string().ends_with("two outputs have this name"), "{error}");
    }

    #[test]
    fn a_pipe_is_written_to_and_not_replaced() {
        let folder = Folder::new();
        let pipe = folder.path("a.png");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let reader = std::thread::spawn(move || fs::read(pipe).unwrap());
        picture(Color::WHITE).save(folder.path("a.png")).unwrap();
        assert!(fs::metadata(folder.path("a.png")).unwrap().file_type().is_fifo());
        assert!(reader.join().unwrap().starts_with(b"\x89PNG"));
    }
}
