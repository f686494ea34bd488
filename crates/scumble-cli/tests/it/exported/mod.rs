//! One bracket as trimesh, meshio and Blender write it. `write.py` made the files beside this one.

use std::path::Path;

use serde_json::json;

use crate::labels::words;
use crate::sandbox::Sandbox;

const TILE: usize = 48;

#[test]
fn files_from_other_programs_give_the_same_depth_image_in_every_format() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/exported");
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| ["glb", "obj", "ply", "stl"].iter().any(|known| file.extension().unwrap() == *known));
    files.sort();
    assert_eq!(files.len(), 18);

    // One orthographic picture holds them all, in a column of tiles two units tall.
    let tilt = [0.2, -0.3, 0.1, 0.927_361_85];
    let nodes = files
        .iter()
        .zip(0..)
        .map(|(file, n)| json!({ "file": file, "translation": [0, 17 - 2 * n, 0], "rotation": tilt }));
    let sandbox = Sandbox::with_scene(
        json!({ "camera": { "eye": [0, 0, 5], "height": 36 }, "nodes": nodes.collect::<Vec<_>>() }),
    );
    let command = format!("render a.json --size {TILE}x{} --depth depth.npy --confine-to /", 18 * TILE);
    let outcome = sandbox.run(&command).succeeded();
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    let depths: Vec<_> = words(&sandbox, "depth.npy", "<f4", "(864, 48)").into_iter().map(f32::from_bits).collect();

    let first = &depths[17 * TILE * TILE..];
    assert!(first.iter().filter(|depth| depth.is_finite()).count() > 500);
    for (tile, file) in depths.chunks(TILE * TILE).zip(&files) {
        let unlike = tile.iter().zip(first).filter(|(a, b)| a != b && (*a - *b).abs() > 1e-3).count();
        // Draco rounds positions, which may move an edge across a pixel's centre.
        assert!(unlike <= if file.ends_with("blender-draco.glb") { 2 } else { 0 }, "{}: {unlike}", file.display());
    }
}
