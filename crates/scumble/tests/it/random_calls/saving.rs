//! Random scenes, saved and opened again. In a second round the saved file is a part of a new scene, and is edited too.

use std::path::{Path, PathBuf};

use scumble::import::{Export, Imported, Options};
use scumble::internal::methods::*;
use scumble::*;

use super::{Sequence, for_each_seed, seeds_or};
use crate::support::{differing, headless};

/// The place of a hit's node in the scene, and the hit's numbers.
type Seen = (Option<usize>, u32, u32, u32);

/// A scene and a view of it, before a save or after.
struct Shown {
    scene: Scene,
    view: View,
}

#[track_caller]
fn assert_same_text(a: &str, b: &str) {
    a.lines().zip(b.lines()).for_each(|(a, b)| assert_eq!(a, b));
    assert_eq!(a.len(), b.len());
}

impl Shown {
    fn open(path: &Path, size: [u32; 2]) -> (Self, Imported) {
        let mut scene = Scene::new();
        let file = Options::new().adopt_up(true).load(&mut scene, path).unwrap();
        (Self { view: file.view(&scene, size).unwrap(), scene }, file)
    }

    /// Returns the file's text.
    fn save(&self, files: &[Imported], path: &Path) -> String {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        Export::new(&self.scene).imports(files).view(&self.view).save(path).unwrap();
        std::fs::read_to_string(path).unwrap()
    }

    /// Without the node that an import puts above all others.
    fn without(mut self, root: NodeId) -> Self {
        for child in Vec::from_iter(self.scene.children(root).unwrap()) {
            self.scene.set_parent(child, None).unwrap();
        }
        self.scene.remove(root).unwrap();
        self
    }

    /// What is at each pixel, with a node as its place in the scene.
    fn labels(&self, headless: &mut Headless) -> Vec<Option<Seen>> {
        let (labels, [width, height]) = (headless.labels(&self.scene, &self.view).unwrap(), self.view.size);
        let place = |hit: &Hit| self.scene.nodes().position(|node| node == hit.node);
        let label = |hit: Hit| (place(&hit), hit.instance_label, hit.class_label, hit.depth.to_bits());
        (0..width * height).map(|at| labels.hit([at % width, at / width]).map(label)).collect()
    }
}

impl Sequence {
    /// As a file can hold it: at the end of a step, with the edges that meshes have now, and with nothing that belongs to a window.
    fn shown(&mut self) -> Shown {
        self.scene.set_step_fraction(1.0);
        for node in Vec::from_iter(self.scene.nodes()) {
            let edges = self.scene.edges_apart(node).unwrap().0;
            self.scene.add_edges_to(&Vec::from_iter(edges.map(|edges| (node, edges)))).unwrap();
        }
        let is_valid = |view: &View| self.scene.plan(view).is_ok();
        let mut view = std::iter::repeat_with(|| self.dice.view(&self.scene)).find(is_valid).unwrap();
        (view.highlights, view.origin, view.scale_factor) = (Vec::new(), [0; 2], 1.0);
        Shown { scene: self.scene.clone(), view }
    }

    fn import(&mut self, path: PathBuf) -> Imported {
        let file = import::load(&mut self.scene, path).unwrap();
        self.handles.nodes.extend(self.scene.subtree(file.root).unwrap());
        self.handles.meshes.extend(self.scene.meshes().map(|(id, _)| id));
        self.handles.materials.extend(self.scene.materials().map(|(id, _)| id));
        self.handles.textures.extend(self.scene.textures().map(|(id, _)| id));
        file
    }

    /// Calls `compare` with each scene that was saved, and with what was opened.
    fn save_and_open(mut self, mut compare: impl FnMut(Shown, Shown)) {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut files) = (|name: &str| folder.path().join(name), Vec::new());
        for round in ["first", "second"] {
            self.edit(70);
            let before = self.shown();
            let saved = path(&format!("{round}/{round}.json"));
            let text = before.save(&files, &saved);
            let (after, file) = Shown::open(&saved, before.view.size);
            assert_same_text(&after.save(std::slice::from_ref(&file), &path(&format!("{round}/again.json"))), &text);
            compare(before, after.without(file.root));

            std::fs::write(path("outer.json"), format!(r#"{{ "version": 1, "nodes": [{{ "file": {saved:?} }}] }}"#))
                .unwrap();
            let dice = self.dice;
            self = Self { dice, ..Self::new(0) };
            files = vec![self.import(path("outer.json"))];
            // Otherwise the new file would stand for it.
            self.scene.set_name(files[0].root, "outer").unwrap();
        }
    }
}

#[test]
fn any_scene_opens_again_and_is_then_saved_as_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    for_each_seed(seeds_or(0..150), |sequence| {
        sequence.save_and_open(|before, after| {
            // With no imports, a save spells out all that a scene has.
            let [before, after] = [before, after].map(|shown| shown.save(&[], &folder.path().join("whole.json")));
            assert_same_text(&before, &after);
        });
    });
}

#[test]
fn any_scene_opens_with_the_same_picture_and_labels() {
    let (mut headless, mut hits) = (headless(), 0);
    for_each_seed(seeds_or(0..6), |mut sequence| {
        sequence.dice.wildness = 0.0;
        sequence.save_and_open(|before, after| {
            let [a, b] = [&before, &after].map(|shown| headless.render_linear(&shown.scene, &shown.view).unwrap());
            assert_eq!(differing(&a, &b, 0.0), 0);
            let labels = before.labels(&mut headless);
            assert!(labels == after.labels(&mut headless));
            hits += labels.iter().flatten().count();
        });
    });
    assert!(hits > 500);
}

#[test]
#[ignore = "needs SCUMBLE_SAMPLES, and Node.js"]
fn khronos_validator_passes_the_exports_of_the_samples_and_of_random_scenes() {
    let (folder, mut count) = (tempfile::tempdir().unwrap(), 0);
    let mut export = |export: Export<'_>, name: &str| {
        count += 1;
        export.save(folder.path().join(format!("{count}-{name}.glb"))).unwrap();
    };
    let samples =
        PathBuf::from(std::env::var_os("SCUMBLE_SAMPLES").expect("set SCUMBLE_SAMPLES to the folder of samples"));
    let mut pending = vec![samples];
    while let Some(path) = pending.pop() {
        let is_model = |own: &str| own != "json" && !own.starts_with("svg") && import::extensions().any(|it| it == own);
        if path.is_dir() && !path.ends_with("splats") {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if is_model(&path.extension().unwrap_or_default().to_string_lossy().to_lowercase()) {
            let (shown, file) = Shown::open(&path, [8, 8]);
            export(Export::new(&shown.scene).imports([&file]), &path.file_name().unwrap().to_string_lossy());
        }
    }
    for_each_seed(seeds_or(0..200), |mut sequence| {
        sequence.edit(100);
        let Shown { scene, view } = sequence.shown();
        export(Export::new(&scene).view(&view), "random");
    });
    assert!(count > 300);
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts/validate-gltf");
    let files = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
    assert!(std::process::Command::new(script).args(files).status().unwrap().success());
}
