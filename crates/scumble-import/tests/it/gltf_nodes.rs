//! The glTF hierarchy, what hangs on it, and extensions.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{DVec3, Quat};
use scumble_import::ErrorKind::{Cycle, Invalid, Limit, RequiredExtension};
use scumble_import::Options;
use scumble_scene::internal::Phase;
use scumble_scene::internal::methods::*;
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
fn a_cycle_or_a_missing_child_is_refused() {
    let looped = json!([{ "children": [1] }, { "name": "arm", "children": [2] }, { "children": [1] }]);
    with_nodes(looped, &[0]).assert_refused(Cycle, r#"node 1 "arm" is its own ancestor, which makes a cycle"#);
    with_nodes(json!([{ "children": [0] }]), &[0])
        .assert_refused(Cycle, "node 0 is its own ancestor, which makes a cycle");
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
    assert_eq!(camera.projection, Projection::orthographic(4.0).near(0.5).far(8.0).aspect(0.5));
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

#[test]
fn a_node_with_two_parents_is_under_both_with_its_skin_camera_light_and_clips() {
    let mut gltf = skinned(&[3, 4], 0);
    let light = json!({ "KHR_lights_punctual": { "light": 0 } });
    gltf.push("nodes", json!({ "translation": [0, 100, 0], "children": [5, 5] }));
    gltf.push("nodes", json!({ "translation": [0, 200, 0], "children": [5] }));
    gltf.push("nodes", json!({ "camera": 0, "extensions": light, "children": [0, 1] }));
    gltf.json["cameras"] = json!([{ "perspective": { "yfov": 1, "znear": 0.1 } }]);
    gltf.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [{ "type": "point" }] } });
    let (input, output) = (gltf.accessor(F32, "SCALAR", &[0f32]), gltf.accessor(F32, "VEC3", &[[0f32, 0.0, 7.0]]));
    let channel = json!({ "sampler": 0, "target": { "node": 2, "path": "translation" } });
    gltf.json["animations"] = json!([{ "samplers": [{ "input": input, "output": output }], "channels": [channel] }]);

    // The joint comes after the mesh, and then before it.
    for children in [[0, 1], [1, 0]] {
        gltf.json["nodes"][5]["children"] = json!(children);
        let Loaded { mut scene, imported } = gltf.load();
        imported.pose(&mut scene, 0.0).unwrap();
        let shapes = scene.nodes().filter(|&node| scene.name(node).unwrap() == Some("shape"));
        let corners: Vec<_> = shapes.map(|shape| scene.subtree_bounds(shape).unwrap().min.to_array()).collect();
        assert_eq!(corners, [[3.0, 100.0, 7.0], [3.0, 200.0, 7.0]]);
        let heights: Vec<_> = imported.cameras.iter().map(|camera| camera.camera(&scene).unwrap().position.y).collect();
        assert_eq!((heights, scene.render_list().lights.len()), (vec![100.0, 200.0], 2));
    }
}

#[test]
fn a_few_nodes_that_would_be_copied_without_end_are_refused() {
    let ladder = |rungs: usize| {
        let mut nodes: Vec<Value> = (2..2 * rungs).map(|n| json!({ "children": [n & !1, n | 1] })).collect();
        nodes.extend([json!({ "mesh": 0 }), json!({ "mesh": 0 })]);
        with_nodes(nodes.into(), &[0, 1])
    };
    assert_eq!(ladder(10).load().scene.render_list().items(Phase::Opaque).len(), 1024);
    ladder(100).assert_refused(Limit, "nodes with several parents would be copied past the limit of 2097152 nodes");
    for options in [Options::new().max_nodes(1000), Options::new().max_bytes(100_000)] {
        let refused = load_with(|scene| options.load_bytes(scene, "test.glb", &ladder(10).glb()));
        assert_eq!(refused.unwrap_err().kind(), Limit);
    }
}

#[test]
fn a_camera_shows_all_of_its_own_picture_undistorted_at_any_size() {
    let through = |camera: Value| {
        let mut gltf = with_nodes(json!([{ "camera": 0, "translation": [0, 0, 5] }]), &[0]);
        gltf.json["cameras"] = json!([camera]);
        gltf.load()
    };
    // Each sees 4 by 2 at the origin.
    let files = [
        through(json!({ "perspective": { "yfov": 2.0 * 0.2f32.atan(), "aspectRatio": 2, "znear": 0.1 } })),
        through(json!({ "orthographic": { "xmag": 2, "ymag": 1, "znear": 0.1, "zfar": 9 } })),
        scene_file(
            json!({ "camera": { "intrinsics": { "fx": 50, "fy": 50, "cx": 19.5, "cy": 9.5, "size": [40, 20] } } }),
        ),
    ];
    for Loaded { scene, imported } in files {
        for (size, corner) in [([40, 20], [40.0, 0.0]), ([16, 16], [16.0, 4.0]), ([100, 10], [60.0, 0.0])] {
            let found = imported.view(&scene, size).unwrap().camera.project([2.0, 1.0, 0.0], size).unwrap().0;
            assert!(found.abs_diff_eq(corner.into(), 1e-4), "{found} in {size:?}");
        }
    }
}

#[test]
fn whatever_is_ignored_is_named_once() {
    let mut gltf = Gltf::triangle();
    for name in ["COLOR_1", "JOINTS_1", "TEXCOORD_2", "_HEAT"] {
        gltf.attribute(name, F32, "VEC3", &TRIANGLE);
    }
    gltf.primitive()["targets"] = json!([{ "COLOR_0": 0 }, { "COLOR_0": 0, "POSITION": 0 }]);
    gltf.material(json!({ "extensions": { "ACME_undeclared": {} } }));
    gltf.json["nodes"][0]["matrix"] = json!(glam::Mat4::IDENTITY.to_cols_array());
    gltf.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    gltf.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "_ID": 0, "_COLOR_0": 0 } } });
    gltf.json["animations"] =
        json!([{ "channels": [{ "target": { "path": "scale" } }, { "target": { "node": 0, "path": "hue" } }] }]);
    let expected = [
        "extension ACME_undeclared is not supported, and is ignored",
        r#"the attribute "COLOR_1" is ignored"#,
        r#"the attribute "JOINTS_1" is ignored"#,
        r#"the attribute "_HEAT" is ignored"#,
        r#"morphing of "COLOR_0" is ignored"#,
        r#"the attribute "_ID" of instances is ignored"#,
        r#"node 0 "shape" has a matrix, so its translation, rotation and scale are ignored"#,
        "animation 0, channel 0: it has neither a node nor a pointer; it is left out",
        r#"animation 0, channel 1: the path "hue" is unknown; it is left out"#,
    ];
    let loaded = gltf.load();
    assert_eq!(loaded.warnings(), expected.map(|warning| format!("test.glb: {warning}")));
    assert_eq!(loaded.scene.instance(loaded.node("shape"), 1).unwrap().tint, [1.0, 0.0, 0.0].into());
}

#[test]
fn a_file_with_colours_that_are_not_finite_opens_with_a_warning() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("COLOR_0", F32, "VEC3", &[[f32::NAN, 0.5, f32::INFINITY], [0.0; 3], [0.0; 3]]);
    let loaded = gltf.load();
    assert_eq!(loaded.mesh().colors[0], [1.0, 0.5, 1.0, 1.0]);
    assert_eq!(loaded.warnings(), ["test.glb: some vertex colours are not finite; those numbers count as 1"]);
}
