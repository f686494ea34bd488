//! Third-party robots, models and scans, against what independent readers found in them.

use glam::DVec3;
use scumble_import::Options;
use scumble_scene::{Content, Mesh, Topology};
use serde_json::Value;

use crate::fixture::{Loaded, load_with};
use crate::samples::gltf_folder;

fn vector(numbers: &Value) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| numbers[axis].as_f64().unwrap()))
}

fn assert_pose(loaded: &Loaded, name: &str, bounds: &Value, links: &Value) {
    let (found, unit) = (loaded.scene.bounds(), loaded.imported.metres_per_unit.unwrap_or(1.0));
    // The truth has six decimals.
    let tolerance = 1e-6 + 2e-7 * found.size().max_element();
    let is_near = |found: DVec3, corner: usize| found.abs_diff_eq(vector(&bounds[corner]) * unit, tolerance.min(1e-3));
    assert!(is_near(found.min, 0) && is_near(found.max, 1), "{name}: {found:?}");
    links.as_object().into_iter().flatten().for_each(|(link, place)| loaded.assert_at(link, vector(place).into()));
}

#[test]
#[ignore = "needs SCUMBLE_SAMPLES"]
fn every_robot_model_and_scan_is_as_other_readers_find_it() {
    let folder = gltf_folder().with_file_name("more");
    let all: serde_json::Map<_, _> =
        serde_json::from_slice(&std::fs::read(folder.join("truth.json")).unwrap()).unwrap();
    let known = Vec::from_iter(
        all.iter().filter(|(name, _)| ["urdf/", "collada/", "3mf/", "points/"].iter().any(|it| name.starts_with(it))),
    );
    assert!(known.len() >= 27);
    for (name, truth) in known {
        let mut loaded = load_with(|scene| Options::new().adopt_up(true).load(scene, folder.join(name))).unwrap();
        // PCD states neither; the truth has them from its data set.
        if !name.ends_with(".pcd") {
            assert_eq!(format!("{:?}", loaded.scene.up()), truth["up"], "{name}");
            let units = [loaded.imported.metres_per_unit, truth["metres_per_unit"].as_f64()];
            assert_eq!(units[0].map(|it| it as f32), units[1].map(|it| it as f32), "{name}");
        }
        let (mut triangles, mut segments, mut points) = (0, 0, 0);
        let primitives = [Mesh::cube(), Mesh::sphere(), Mesh::cylinder()];
        for content in loaded.scene.nodes().map(|node| loaded.scene.content(node).unwrap()) {
            points += if let Content::Points(cloud) = content { cloud.vertices.len() } else { 0 };
            for mesh in content.parts().iter().map(|part| loaded.scene.mesh(part.mesh).unwrap()) {
                triangles += if primitives.contains(mesh) { 0 } else { mesh.triangle_count() };
                segments += if mesh.topology == Topology::Lines { mesh.indices.len() / 2 } else { 0 };
            }
        }
        let expected = ["triangles", "line_segments", "points"].map(|key| truth[key].as_u64().unwrap_or(0) as usize);
        assert_eq!([triangles, segments, points], expected, "{name}");
        truth["images"].as_array().inspect(|all| assert_eq!(loaded.scene.textures().count(), all.len(), "{name}"));
        assert_pose(&loaded, name, &truth["bounds"], &truth["link_positions_zero"]);
        if let Some(joints) = truth["pose"]["joints"].as_object() {
            for (joint, value) in joints {
                loaded.imported.robots[0].set_joint(&mut loaded.scene, joint, value.as_f64().unwrap()).unwrap();
            }
            assert_pose(&loaded, name, &truth["pose"]["bounds"], &truth["pose"]["link_positions"]);
        }
    }
}
