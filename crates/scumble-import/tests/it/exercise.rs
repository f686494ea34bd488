//! What must hold for any bytes. The tests of damaged files and the fuzz target in `fuzz/` share this.

use std::fs;
use std::io::{Cursor, Write};

use scumble_import::Options;
use scumble_scene::Scene;

const PAINTED: &[u8] = b"mtllib paints\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\nusemtl b\nf 1 2 3";

/// A 3MF file with this model, `dots.png`, and other parts.
pub fn three_mf(model: &[u8], others: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let own = [("3D/3dmodel.model", model), ("3D/dots.png", include_bytes!("corpus/dots.png"))];
    for (name, bytes) in own.into_iter().chain(others.iter().map(|(name, text)| (*name, text.as_bytes()))) {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// An import gives a usable scene, or an error that names the file, is safe to print and leaves nothing behind.
pub fn exercise(name: &str, file: &[u8]) {
    thread_local! {
        /// All that a file can refer to is `dots.png`.
        static FOLDER: tempfile::TempDir = {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join("dots.png"), include_bytes!("corpus/dots.png")).unwrap();
            folder
        };
    }
    let folder = FOLDER.with(|folder| folder.path().to_owned());
    // Checksums would keep any change to an archive from reaching its model.
    let archive = name.ends_with(".model").then(|| three_mf(file, &[]));
    let (mut name, mut file) = archive.as_deref().map_or((name, file), |archive| ("a.3mf", archive));
    // A material library is read only from disk, for a model.
    if name.ends_with(".mtl") {
        fs::write(folder.join("paints"), file).unwrap();
        (name, file) = ("a.obj", PAINTED);
    }
    // So is a texture.
    if name.ends_with(".image") || name.ends_with(".tga") {
        fs::write(folder.join(name), file).unwrap();
        fs::write(folder.join("paints"), format!("newmtl a\nmap_Kd {name}")).unwrap();
        (name, file) = ("a.obj", PAINTED);
    }
    let (options, mut scene) = (Options::new().max_bytes(16 << 20).max_nodes(10_000).confine_to(&folder), Scene::new());
    match options.load_bytes(&mut scene, folder.join(name), file) {
        Ok(imported) => {
            imported.pose(&mut scene, 0.5).unwrap();
            // A damaged camera may be refused.
            _ = imported.view(&scene, [64, 64]).map(|view| scene.plan(&view));
        }
        Err(error) => {
            assert!(error.file().starts_with(folder) && !error.to_string().contains(char::is_control), "{error}");
            let left = [scene.len(), scene.meshes().count(), scene.materials().count(), scene.textures().count()];
            assert_eq!(left, [0; 4], "left behind after: {error}");
        }
    }
}
