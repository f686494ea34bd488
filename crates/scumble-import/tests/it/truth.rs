//! Third-party robots, models, scans, splats and volumes, against what independent readers found in them.

use glam::{DVec3, Quat, Vec3};
use scumble_import::Options;
use scumble_scene::{Content, Mesh, Splat, Splats, Topology};
use serde_json::{Value, json};

use crate::fixture::{Loaded, load_with};
use crate::samples::gltf_folder;
use crate::splats::only_splats;
use crate::volumes::only_voxels;

fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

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

/// The samples in some folders, each with its name and its truth.
fn known(folders: &[&str]) -> Vec<(String, Value, Loaded)> {
    let folder = gltf_folder().with_file_name("more");
    let all: serde_json::Map<_, _> =
        serde_json::from_slice(&std::fs::read(folder.join("truth.json")).unwrap()).unwrap();
    let load = |name: &str| load_with(|scene| Options::new().adopt_up(true).load(scene, folder.join(name))).unwrap();
    let known = all.into_iter().filter(|(name, _)| folders.iter().any(|it| name.starts_with(it)));
    known.map(|(name, truth)| (name.clone(), truth, load(&name))).collect()
}

#[test]
#[ignore = "needs SCUMBLE_SAMPLES"]
fn every_file_of_splats_is_as_other_readers_find_it() {
    let known = known(&["splats/"]);
    assert!(known.len() >= 11);
    for (name, truth, loaded) in &known {
        let own = only_splats(loaded);
        assert_eq!(
            (own.len(), own.degree(), loaded.warnings()),
            (number(&truth["splats"]), number(&truth["sh_degree"]), vec![]),
            "{name}"
        );
        assert_pose(loaded, name, &truth["bounds"], &Value::Null);
        let Some(opacity) = truth["mean_opacity"].as_f64() else { continue };
        let mean = |value: fn(&Splat) -> Vec3| {
            own.splats().iter().map(|it| value(it).as_dvec3()).sum::<DVec3>() / own.len() as f64
        };
        let median = |axis: usize| {
            let mut all = Vec::from_iter(own.splats().iter().map(|it| f64::from(it.scale[axis])));
            all.sort_by(f64::total_cmp);
            all[all.len() / 2]
        };
        assert!(mean(|it| it.position).abs_diff_eq(vector(&truth["mean_position"]), 1e-4), "{name}");
        assert!(mean(|it| it.color.saturate()).abs_diff_eq(vector(&truth["mean_colour"]), 1e-4), "{name}");
        assert!((mean(|it| Vec3::splat(it.opacity)).x - opacity).abs() < 1e-4, "{name}");
        assert!(DVec3::from([0, 1, 2].map(median)).abs_diff_eq(vector(&truth["median_scale"]), 2e-6), "{name}");
    }

    // The truth has no rotations or harmonics, but these files hold the same splats.
    let named = |end: &str| only_splats(&known.iter().find(|(name, ..)| name.ends_with(end)).unwrap().2);
    let source = named("2k.ply");
    // SPZ 2 derives w from three bytes, which is coarse near half a turn.
    for (name, angle) in [("2k.compressed.ply", 0.1), ("2k.sog", 0.1), ("2k.splat", 0.1), ("v2.spz", 0.4)] {
        let other = named(name);
        let each = Splats::HARMONICS[other.degree()];
        let is_alike = |&(index, splat): &(usize, &Splat)| {
            let apart = |it: &usize| (1e6 * source.splats()[*it].position.distance(splat.position)) as u32;
            let nearest = (0..source.len()).min_by_key(apart).unwrap();
            let [a, b] = [splat, &source.splats()[nearest]].map(|it| Quat::from_array(it.rotation).normalize());
            // SPZ holds no more than this range.
            let held = |coefficient: Vec3| coefficient.clamp(Vec3::NEG_ONE, Vec3::ONE);
            let is_near = |i: usize| {
                held(other.harmonics()[index * each + i]).abs_diff_eq(held(source.harmonics()[nearest * 15 + i]), 0.07)
            };
            a.angle_between(b) < angle && (0..each).all(is_near)
        };
        assert_eq!(other.splats().iter().enumerate().filter(is_alike).count(), 1873, "{name}");
    }
}

#[test]
#[ignore = "needs SCUMBLE_SAMPLES"]
fn every_volume_is_as_other_readers_find_it() {
    let known = known(&["volumes/"]);
    assert!(known.len() >= 4);
    for (name, truth, loaded) in &known {
        let (own, count) = (only_voxels(loaded), number(&truth["voxels"]));
        assert_eq!(
            (json!(own.size()), json!(own.range())),
            (truth["shape"].clone(), truth["value_range"].clone()),
            "{name}"
        );
        assert_eq!(
            (format!("{:?}", loaded.scene.up()), loaded.warnings()),
            (truth["up"].as_str().unwrap().into(), vec![])
        );
        assert_eq!(loaded.imported.metres_per_unit, truth["metres_per_unit"].as_f64());
        assert_pose(loaded, name, &truth["bounds"], &Value::Null);
        let rows = [0, 1, 2].map(|row| 1e3 * own.get_placement().matrix3.row(row));
        assert!((0..3).all(|row| rows[row].abs_diff_eq(vector(&truth["affine"][row]), 1e-6)), "{name}");
        let mean = (0..count).map(|index| own.value(index).unwrap()).sum::<f64>() / count as f64;
        assert!((mean - truth["value_mean"].as_f64().unwrap()).abs() < 1e-4, "{name}");
    }
}

#[test]
#[ignore = "needs SCUMBLE_SAMPLES"]
fn every_robot_model_and_scan_is_as_other_readers_find_it() {
    let known = known(&["urdf/", "collada/", "3mf/", "points/"]);
    assert!(known.len() >= 27);
    for (name, truth, mut loaded) in known {
        let name = &name;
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
