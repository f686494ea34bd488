//! The glTF hierarchy, what hangs on it, and extensions.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{DVec3, Quat};
use scumble_import::ErrorKind::{Cycle, Invalid, RequiredExtension};
use scumble_import::Options;
use scumble_scene::{Content, Light, Node, Projection, Scene};
use serde_json::{Value, json};

use crate::fixture::*;

fn with_nodes(nodes: Value, roots: &[usize]) -> Gltf {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"] = nodes;
    gltf.json["scenes"] = json!([{ "nodes": roots }]);
    gltf
}

#[test]
fn transforms_compose_from_matrices_and_parts() {
    let sheared = [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, -1, 0, 10, 0, 0, 1];
    let quarter_about_z = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];
    let nodes = json!([
        { "matrix": sheared, "children": [1] },
        { "name": "leaf", "translation": [0, 0, 5], "rotation": quarter_about_z, "scale": [2, 1, 1] },
    ]);
    let loaded = with_nodes(nodes, &[0]).load();
    // (1, 0, 0) becomes (2, 0, 0), (0, 2, 0) and (0, 2, 5) in the child, and (12, 2, -5) in the parent.
    let point = loaded.scene.world_transform(loaded.node("leaf")).unwrap().transform_point3(DVec3::X);
    assert!(point.abs_diff_eq(DVec3::new(12.0, 2.0, -5.0), 1e-5), "{point}");
}

#[test]
fn translations_keep_double_precision() {
    let loaded = with_nodes(json!([{ "name": "far", "translation": [5400000.125, 0, 0] }]), &[0]).load();
    assert_eq!(loaded.scene.transform(loaded.node("far")).unwrap().translation.x, 5400000.125);
}

#[test]
fn nodes_keep_their_order_and_a_child_listed_as_a_root_appears_once() {
    let nodes = json!([{ "name": "a" }, { "name": "b", "children": [3, 0] }, { "name": "c" }, { "name": "d" }]);
    assert_eq!(with_nodes(nodes, &[0, 2, 1, 2]).load().names(), ["c", "b", "d", "a"]);
}

#[test]
fn the_default_scene_is_imported_unless_another_is_chosen() {
    let mut gltf = with_nodes(json!([{ "name": "a" }, { "name": "b" }]), &[0]);
    gltf.push("scenes", json!({ "nodes": [1] }));
    assert_eq!(gltf.load().names(), ["a"]);
    gltf.json["scene"] = json!(1);
    assert_eq!(gltf.load().names(), ["b"]);
    let choose = |index| load_with(|scene| Options::new().scene(index).load_bytes(scene, "test.glb", &gltf.glb()));
    assert_eq!(choose(0).unwrap().names(), ["a"]);
    assert_error(choose(2), Invalid, "test.glb: scene 2 does not exist (the file has 2)");
}

#[test]
fn a_file_without_scenes_shows_every_tree() {
    let mut gltf = with_nodes(json!([{ "name": "a" }, { "name": "b", "children": [0] }, { "name": "c" }]), &[]);
    gltf.json["scenes"] = json!([]);
    assert_eq!(gltf.load().names(), ["b", "a", "c"]);
}

#[test]
fn a_hierarchy_may_be_very_deep() {
    let mut nodes: Vec<Value> =
        (1..100_000).map(|next| json!({ "children": [next], "translation": [1, 0, 0] })).collect();
    nodes.push(json!({ "mesh": 0 }));
    assert_eq!(with_nodes(nodes.into(), &[0]).load().scene.bounds().min.x, 99_999.0);
}

#[test]
fn nodes_that_do_not_form_trees_are_refused() {
    let looped = json!([{ "children": [1] }, { "name": "arm", "children": [2] }, { "children": [1] }]);
    with_nodes(looped, &[0]).assert_refused(Cycle, r#"node 1 "arm" is its own ancestor, which makes a cycle"#);
    with_nodes(json!([{ "children": [0] }]), &[0])
        .assert_refused(Cycle, "node 0 is its own ancestor, which makes a cycle");
    with_nodes(json!([{ "children": [2] }, { "children": [2] }, {}]), &[0, 1])
        .assert_refused(Invalid, "node 2 has two parents, nodes 0 and 1");
    with_nodes(json!([{ "children": [4] }]), &[0])
        .assert_refused(Invalid, "node 0: node 4 does not exist (the file has 1)");
}

#[test]
fn primitives_are_parts_of_one_node_and_share_equal_geometry() {
    let mut gltf = Gltf::triangle();
    let plain = gltf.primitive().clone();
    gltf.material(json!({}));
    gltf.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(plain);
    let loaded = gltf.load();
    let [first, second] = loaded.scene.content(loaded.node("shape")).unwrap().parts() else { panic!("not two parts") };
    assert_eq!(first.mesh, second.mesh);
    assert_ne!(first.material, second.material);
}

#[test]
fn a_node_may_be_a_mesh_a_light_and_a_camera() {
    let light = json!({ "KHR_lights_punctual": { "light": 0 } });
    let mut gltf = with_nodes(
        json!([{ "name": "all", "mesh": 0, "camera": 0, "translation": [1, 2, 3], "extensions": light }]),
        &[0],
    );
    let spot = json!({ "type": "spot", "color": [1, 0, 0], "intensity": 3, "range": 9, "spot": { "innerConeAngle": 0.25, "outerConeAngle": 0.5 } });
    gltf.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [spot] } });
    gltf.json["cameras"] = json!([{ "orthographic": { "xmag": 1, "ymag": 2, "znear": 0.5, "zfar": 8 } }]);
    let Loaded { scene, imported } = gltf.load();

    let light = scene.children(scene.find("all").unwrap()).unwrap().next().unwrap();
    let expected = Light::spot(3.0, 0.25, 0.5).color([1.0, 0.0, 0.0]).range(9.0);
    assert_eq!(scene.content(light).unwrap(), &Content::Light(Box::new(expected)));
    let camera = imported.cameras[0].camera(&scene).unwrap();
    assert_eq!(camera.position, DVec3::new(1.0, 2.0, 3.0));
    assert_eq!(camera.projection, Projection::orthographic(4.0).near(0.5).far(8.0));
}

#[test]
fn instances_take_their_transforms_from_accessors() {
    let mut gltf = Gltf::triangle();
    let attributes = json!({
        "TRANSLATION": gltf.accessor(F32, "VEC3", &[[1f32, 0.0, 0.0], [2.0, 0.0, 0.0]]),
        "ROTATION": gltf.accessor(I16, "VEC4", &[[0i16, 0, 0, 32767], [0, 32767, 0, 0]]),
    });
    gltf.json["accessors"][2]["normalized"] = json!(true);
    gltf.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    let loaded = gltf.load();
    let instances = loaded.scene.instances(loaded.node("shape")).unwrap();
    let found: Vec<_> = instances.map(|(_, copy)| (copy.transform.translation.x, copy.transform.rotation)).collect();
    assert_eq!(found, [(1.0, Quat::IDENTITY), (2.0, Quat::from_xyzw(0.0, 1.0, 0.0, 0.0))]);
}

fn skinned(roots: &[usize], joint: u8) -> Gltf {
    let nodes = json!([
        { "name": "shape", "mesh": 0, "skin": 0, "translation": [50, 0, 0] },
        { "translation": [4, 0, 0], "children": [2] },
        { "translation": [6, 0, 0] },
    ]);
    let mut gltf = with_nodes(nodes, roots);
    gltf.attribute("JOINTS_0", U8, "VEC4", &[[joint, 9, 9, 9]; 3]);
    gltf.attribute("WEIGHTS_0", F32, "VEC4", &[[1f32, 0.0, 0.0, 0.0]; 3]);
    let bind = gltf.accessor(F32, "MAT4", &[glam::Mat4::from_translation(glam::Vec3::NEG_X)]);
    gltf.json["skins"] = json!([{ "joints": [2], "inverseBindMatrices": bind }]);
    gltf
}

#[test]
fn a_skin_follows_its_joints_even_if_they_are_outside_the_scene() {
    for roots in [&[0, 1][..], &[0]] {
        assert_eq!(skinned(roots, 0).load().scene.bounds().min.x, 9.0);
    }
}

#[test]
fn a_weighted_joint_that_the_skin_lacks_is_refused() {
    skinned(&[0, 1], 1).assert_refused(Invalid, r#"node 0 "shape": its mesh uses joint 1, but skin 0 has 1 joints"#);
}

#[test]
fn the_first_clip_poses_the_scene() {
    let mut gltf = Gltf::triangle();
    let times = gltf.accessor(F32, "SCALAR", &[0f32, 2.0]);
    let moves = gltf.accessor(F32, "VEC3", &[[0f32; 3], [8.0, 0.0, 0.0]]);
    let eased = gltf.accessor(F32, "SCALAR", &[0f32, 0.0, 0.0, 0.0, 1.0, 0.0]);
    let channel = |sampler, path| json!({ "sampler": sampler, "target": { "node": 0, "path": path } });
    gltf.json["animations"] = json!([
        {
            "samplers": [{ "input": times, "output": moves }, { "input": times, "output": eased, "interpolation": "CUBICSPLINE" }],
            "channels": [channel(0, "translation"), channel(1, "weights")],
        },
        { "name": "pop", "samplers": [{ "input": times, "output": moves, "interpolation": "STEP" }], "channels": [channel(0, "scale")] },
    ]);
    let Loaded { mut scene, imported } = gltf.load();
    let shape = scene.find("shape").unwrap();
    imported.pose(&mut scene, 0.5).unwrap();
    let transform = scene.transform(shape).unwrap();
    assert_eq!((transform.translation.x, transform.scale.x), (2.0, 1.0));
    assert_eq!(scene.morph_weights(shape).unwrap(), [0.15625]);
    imported.animation("pop").unwrap().apply(&mut scene, 1.9).unwrap();
    assert_eq!(scene.transform(shape).unwrap().scale.x, 0.0);
}

#[test]
fn an_unknown_extension_is_one_warning_unless_it_is_required() {
    let mut gltf = Gltf::triangle();
    gltf.json["extensionsUsed"] = json!(["ACME_sparkle", "KHR_materials_unlit", "ACME_sparkle"]);
    assert_eq!(gltf.load().warnings(), ["test.glb: extension ACME_sparkle is not supported, and is ignored"]);
    gltf.json["extensionsRequired"] = json!(["ACME_sparkle"]);
    gltf.assert_refused(RequiredExtension, "the file requires ACME_sparkle, which is not supported");
}

#[test]
fn an_import_that_fails_late_leaves_what_the_scene_had() {
    let mut scene = Scene::new();
    let kept = scene.add(Node::empty()).unwrap();
    let unused = scene.add_mesh(scumble_scene::Mesh::quad()).unwrap();
    let mut gltf = Gltf::everything();
    gltf.json["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"] = json!(-1);
    assert_eq!(Options::new().load_bytes(&mut scene, "test.glb", &gltf.glb()).unwrap_err().kind(), Invalid);
    assert_eq!(scene.nodes().collect::<Vec<_>>(), [kept]);
    assert_eq!(scene.meshes().map(|(id, _)| id).collect::<Vec<_>>(), [unused]);
    assert_eq!(scene.materials().count() + scene.textures().count(), 0);
}
