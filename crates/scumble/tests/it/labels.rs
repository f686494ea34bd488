//! Whole frames of ids, depths and normals, in memory and in files.

use std::path::Path;

use scumble::glam::{DMat3, DVec3, Vec3};
use scumble::*;
use serde_json::{Value, json};

use crate::support::*;

/// Two cubes that touch off a pixel's edge, with their faces at z = 0.
fn touching_boxes() -> (Scene, NodeId) {
    let mut scene = Scene::new();
    let pair = scene.add(Node::empty().named("pair").class_label(7).at([0.013, 0.0, -0.25])).unwrap();
    for (name, x, label) in [("left", -0.25, u32::MAX), ("\"right\"\n", 0.25, 16_777_217)] {
        let cube = node(&mut scene, Mesh::cube(), Material::default()).at([x, 0.0, 0.0]).scaled([0.5; 3]);
        scene.add_child(pair, cube.named(name).instance_label(label)).unwrap();
    }
    (scene, pair)
}

fn distinct(mut ids: Vec<u32>) -> Vec<u32> {
    ids.sort_unstable();
    ids.dedup();
    ids
}

/// The header and the values of a NumPy file.
fn read_npy<T: bytemuck::Pod>(path: impl AsRef<Path>) -> (String, Vec<T>) {
    let bytes = std::fs::read(path).unwrap();
    let start = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
    (String::from_utf8(bytes[10..start].to_vec()).unwrap(), bytemuck::pod_collect_to_vec(&bytes[start..]))
}

fn read_json(path: impl AsRef<Path>) -> Value {
    std::fs::read_to_string(path).unwrap().parse().unwrap()
}

// case: labels
#[test]
fn labels_are_never_a_blend_whatever_the_msaa() {
    let ((scene, _), mut renderer) = (touching_boxes(), headless());
    for projection in [Projection::default(), Projection::orthographic(1.5)] {
        let mut view = view_from([0.0, 0.0, 2.0]).msaa(Msaa::X4);
        view.camera.projection = projection;
        let labels = renderer.labels(&scene, &view).unwrap();
        assert_eq!(distinct(labels.ids(IdKind::Node)), [0, 1, 2]);
        assert_eq!(distinct(labels.ids(IdKind::InstanceLabel)), [0, 16_777_217, u32::MAX]);
        assert_eq!(distinct(labels.ids(IdKind::ClassLabel)), [0, 7]);
        for ((id, depth), normal) in labels.ids(IdKind::Node).into_iter().zip(labels.depths()).zip(labels.normals()) {
            assert!(if id == 0 { depth == f32::INFINITY } else { (depth - 2.0).abs() < 1e-6 }, "{depth}");
            assert_eq!(normal, [0.0, 0.0, f32::from(id != 0)]);
        }
        assert_eq!(labels, renderer.labels(&scene, &view.msaa(Msaa::Off)).unwrap());
    }
}

// case: intrinsics
#[test]
fn the_optical_axis_meets_the_corner_of_the_four_middle_pixels() {
    let mut scene = Scene::new();
    // At 500 pixels to the radian and 5 m, a square of 2 cm is two pixels wide.
    add(&mut scene, Mesh::cube(), Material::default(), |node| node.at([0.0, 0.0, 5.01]).scaled([0.02; 3]));
    let intrinsics = Intrinsics::new(500.0, 500.0, 319.5, 239.5, [640, 480]);
    let view = View::new(Camera::from_opencv(intrinsics, DMat3::IDENTITY, DVec3::ZERO), [640, 480]);
    let labels = headless().labels(&scene, &view).unwrap();
    let ids = (0..).zip(labels.ids(IdKind::Node));
    let covered: Vec<[u32; 2]> = ids.filter(|&(_, id)| id != 0).map(|(i, _)| [i % 640, i / 640]).collect();
    assert_eq!(covered, [[319, 239], [320, 239], [319, 240], [320, 240]]);
    assert!(labels.hit([320, 239]).unwrap().position.abs_diff_eq(DVec3::new(0.005, -0.005, 5.0), 1e-5));
}

#[test]
fn labels_stay_when_ids_shift() {
    let ((mut scene, pair), mut renderer, view) = (touching_boxes(), headless(), view_from([0.0, 0.0, 2.0]));
    let before = renderer.labels(&scene, &view).unwrap();
    add_pane(&mut scene, Color::RED, 50.0);
    scene.set_parent(pair, None).unwrap();
    let after = renderer.labels(&scene, &view).unwrap();
    assert_eq!(distinct(after.ids(IdKind::Node)), [0, 2, 3]);
    assert_eq!(after.ids(IdKind::InstanceLabel), before.ids(IdKind::InstanceLabel));
}

#[test]
fn smooth_normals_face_the_camera_up_to_the_silhouette() {
    let mut scene = Scene::new();
    add(&mut scene, Mesh::sphere(), Material::default(), |node| node);
    let view = view_from([0.6, -0.7, -1.0]);
    let labels = headless().labels(&scene, &view).unwrap();
    let hits: Vec<Hit> = (0..64 * 64).filter_map(|i| labels.hit([i % 64, i / 64])).collect();
    assert!(hits.len() > 2000);
    for hit in hits {
        let towards: Vec3 = (view.camera.position - hit.position).normalize().as_vec3();
        assert!(
            hit.normal.dot(towards) > -1e-3 && hit.normal.dot(hit.position.normalize().as_vec3()) > 0.98,
            "{hit:?}"
        );
    }
}

#[test]
fn saved_labels_are_arrays_with_a_legend() {
    let ((scene, _), folder) = (touching_boxes(), tempfile::tempdir().unwrap());
    let mut view = view_from([0.0, 0.0, 2.0]);
    view.size = [30, 20];
    let (labels, path) = (headless().labels(&scene, &view).unwrap(), |name: &str| folder.path().join(name));
    labels.save_ids(path("ids.npy"), IdKind::Node, &scene).unwrap();
    labels.save_ids(path("classes.npy"), IdKind::ClassLabel, &scene).unwrap();
    labels.save_depths(path("depths.npy")).unwrap();
    labels.save_normals(path("normals.npy")).unwrap();

    let (header, ids) = read_npy::<u32>(path("ids.npy"));
    assert!(header.contains("'<u4'") && header.contains("(20, 30)") && ids == labels.ids(IdKind::Node));
    let (header, normals) = read_npy::<[f32; 3]>(path("normals.npy"));
    assert!(header.contains("'<f4'") && header.contains("(20, 30, 3)") && normals == labels.normals());
    assert_eq!(read_npy::<f32>(path("depths.npy")).1, labels.depths());
    let legend = read_json(path("ids.json"));
    assert_eq!(
        legend["1"],
        json!({ "name": "left", "path": ["pair", "left"], "instance_label": u32::MAX, "class_label": 7 })
    );
    assert_eq!(legend["2"]["name"], "\"right\"\n");
    assert_eq!(read_json(path("classes.json")), json!({ "7": { "name": "pair", "path": ["pair"], "class_label": 7 } }));
    assert!(matches!(labels.save_depths(path("depths.jpg")), Err(Error::Save { .. })));
}

#[test]
fn a_writer_gives_each_frame_the_scene_as_it_was() {
    let ((mut scene, pair), folder) = (touching_boxes(), tempfile::tempdir().unwrap());
    let path = |frame: usize, name: &str| folder.path().join(format!("{frame}-{name}"));
    let (mut renderer, view) = (headless(), view_from([0.0, 0.0, 2.0]));
    let mut writer = renderer.frame_writer();
    let mut snapshots = Vec::new();
    for frame in 0..6 {
        scene.update_transform(pair, |transform| transform.translation.z -= 0.5).unwrap();
        scene.set_name(pair, format!("pair {frame}")).unwrap();
        let files = FrameFiles::new().color(path(frame, "color.npy")).depths(path(frame, "depths.npy"));
        writer.write(&scene, &view, files.ids(IdKind::ClassLabel, path(frame, "ids.npy"))).unwrap();
        snapshots.push(scene.clone());
    }
    writer.finish().unwrap();
    for (frame, scene) in snapshots.iter().enumerate() {
        assert_eq!(
            read_npy::<[f32; 4]>(path(frame, "color.npy")).1,
            renderer.render_linear(scene, &view).unwrap().pixels()
        );
        assert_eq!(read_npy::<f32>(path(frame, "depths.npy")).1, renderer.labels(scene, &view).unwrap().depths());
        assert_eq!(read_json(path(frame, "ids.json"))["7"]["name"], format!("pair {frame}"));
    }
}

#[test]
fn a_frame_with_one_bad_name_leaves_no_file() {
    let ((scene, _), folder, mut renderer) = (touching_boxes(), tempfile::tempdir().unwrap(), headless());
    let path = |name: &str| folder.path().join(name);
    for (depths, cause) in [("missing/depths.npy", "missing"), ("./color.npy", "two outputs"), ("depths.txt", ".npy")] {
        let mut writer = renderer.frame_writer();
        let files = FrameFiles::new().color(path("color.npy")).depths(path(depths));
        let error = writer.write(&scene, &view_from([0.0, 0.0, 2.0]), files).and(writer.finish()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
