//! Nodes, meshes, materials, lights and included files.

use std::f32::consts::PI;

use glam::{DVec3, Quat, Vec2};
use scumble_scene::{
    AlphaMode, Color, Content, Flags, Instance, Light, Material, Mesh, Node, Payload, Sampler, Size, TextureSlot,
    Topology, Transform, Wrap,
};
use serde_json::json;

use super::fixture;
use crate::fixture::*;

#[test]
fn a_version_alone_is_an_empty_scene() {
    assert_eq!(scene_file(json!({})).names(), [""; 0]);
}

#[test]
fn properties_reach_the_node() {
    let loaded = fixture("core");
    let expected = (Node::empty().visible(false).enabled(false).pickable(false).layers(4).render_layer(-2).order(3))
        .sort_bias(0.5)
        .flags(Flags::NO_BATCHING | Flags::NO_CULLING)
        .instance_label(7)
        .class_label(8);
    assert_eq!(loaded.scene.properties(loaded.node("group")).unwrap(), &expected.properties);
    assert_eq!(loaded.names()[..5], ["group", "sun", "bulb", "torch", "shape"]);
}

#[test]
fn transforms_come_from_parts_a_matrix_or_a_target() {
    let loaded = fixture("core");
    let of = |name| loaded.scene.transform(loaded.node(name)).unwrap();
    let moved = Transform::from_translation([1.0, 2.0, 3.0]);
    assert_eq!(of("shape"), moved.with_rotation(Quat::from_xyzw(0.0, 0.0, 1.0, 0.0)).with_scale([2.0, 3.0, 4.0]));
    assert_eq!(of("group"), moved.with_scale([2.0; 3]));
    assert!(of("sun").to_affine().transform_vector3(DVec3::NEG_Z).abs_diff_eq(DVec3::X, 1e-6));
}

#[test]
fn lights_take_their_angles_in_degrees() {
    let loaded = fixture("core");
    let lights = [
        ("sun", Light::directional(2.0).color(Color::RED)),
        ("bulb", Light::point(PI).range(5.0)),
        ("torch", Light::spot(9.0, 10f32.to_radians(), 20f32.to_radians())),
    ];
    for (name, light) in lights {
        assert_eq!(loaded.scene.content(loaded.node(name)).unwrap(), &Content::Light(Box::new(light)));
    }
}

#[test]
fn a_mesh_can_be_written_out_and_shown_as_instances() {
    let loaded = fixture("core");
    let mesh = Mesh::new([[0.0; 3], [1.0, 0.0, 0.0]], [1, 0]).named("wire").with_topology(Topology::Lines);
    let mesh = mesh.with_normals([[0.0, 0.0, 1.0]; 2]).with_uvs([Vec2::ZERO, Vec2::X]);
    assert_eq!(loaded.mesh(), &mesh.with_colors([Color::RED, Color::BLUE]));

    let (scene, shape) = (&loaded.scene, loaded.node("shape"));
    assert_eq!((scene.tint(shape).unwrap(), scene.payload(shape).unwrap()), (Color::GREEN, Payload([1, 2, 3, 4])));
    let first = Instance::at([5.0, 0.0, 0.0]).tint(Color::YELLOW).payload(Payload([5, 6, 7, 8])).visible(false);
    let turned = Transform::IDENTITY.with_rotation(Quat::from_xyzw(0.0, 0.0, 1.0, 0.0)).with_scale([2.0, 3.0, 4.0]);
    let aimed = Transform::IDENTITY.looking_at(DVec3::X, DVec3::Y);
    let expected =
        [first, Instance::at([0.0; 3]), Instance::new(turned), Instance::at([1.0, 2.0, 3.0]), Instance::new(aimed)];
    assert_eq!(scene.instances(shape).unwrap().map(|(_, instance)| instance).collect::<Vec<_>>(), expected);
}

#[test]
fn material_keys_reach_the_material() {
    let loaded = fixture("core");
    let mut found = loaded.material().clone();
    let textures = std::mem::take(&mut found.textures);
    let mut expected = (Material::unlit([1.0, 0.0, 0.0, 0.5]).named("paint").metallic(0.25).roughness(0.75))
        .emissive([0.0, 0.0, 3.0])
        .double_sided(true)
        .alpha_mode(AlphaMode::Mask(0.3))
        .depth_bias(2, 1.5);
    (expected.normal_scale, expected.occlusion_strength) = (2.0, 0.5);
    assert_eq!(found, expected);

    assert_eq!((textures.len(), loaded.scene.textures().count()), (5, 1));
    let color = textures[&TextureSlot::Color];
    assert_eq!(color.sampler, Sampler::NEAREST.with_wrap(Wrap::Clamp));
    assert!(color.uv_transform.transform_point2(Vec2::ONE).abs_diff_eq(Vec2::new(13.0, 18.0), 1e-5));
}

#[test]
fn a_hex_colour_is_srgb() {
    let loaded =
        scene_file(json!({ "nodes": [{ "name": "shape", "mesh": "cube", "material": { "color": "#FF800033" } }] }));
    let color = glam::Vec4::from(loaded.material().color.to_array());
    assert!(color.abs_diff_eq([1.0, 0.21586, 0.0, 0.2].into(), 1e-5), "{color}");
}

#[test]
fn materials_are_not_inherited() {
    let child = json!({ "name": "shape", "mesh": "quad" });
    let loaded =
        scene_file(json!({ "nodes": [{ "name": "top", "material": { "color": "#f00" }, "children": [child] }] }));
    assert_eq!(loaded.material(), &Material::default());
    assert_eq!(loaded.warnings(), [r#"test.json: node "top" has no mesh, so its "material" has no effect"#]);
}

#[test]
fn every_built_in_mesh_has_its_name() {
    let loaded = fixture("core");
    for mesh in [Mesh::quad(), Mesh::cube(), Mesh::sphere(), Mesh::cylinder(), Mesh::cone(), Mesh::torus()] {
        assert_eq!(loaded.scene.mesh(loaded.part(mesh.name.as_ref().unwrap()).mesh), Ok(&mesh));
    }
}

#[test]
fn equal_meshes_and_materials_are_stored_once() {
    let scene = scene_file(json!({ "nodes": [{ "mesh": "quad" }, { "mesh": "cube" }, { "mesh": "quad" }] })).scene;
    assert_eq!((scene.meshes().count(), scene.materials().count()), (2, 1));
}

#[test]
fn each_alpha_mode_sampler_and_topology_has_its_name() {
    let loaded = fixture("core");
    let material = |name| loaded.scene.material(loaded.part(name).material).unwrap();
    let modes = ["quad", "cube", "sphere"].map(|name| material(name).alpha_mode);
    assert_eq!(modes, [AlphaMode::Opaque, AlphaMode::Blend, AlphaMode::Add]);
    let samplers = [TextureSlot::Color, TextureSlot::Normal].map(|slot| material("cylinder").textures[&slot].sampler);
    assert_eq!(samplers, [Wrap::Mirror, Wrap::Repeat].map(|wrap| Sampler::LINEAR.with_wrap(wrap)));
    assert_eq!(material("dot"), &Material::default().point_size(Size::Pixels(4.0)).line_width(0.5));
    let topologies = ["dot", "sail"].map(|name| loaded.scene.mesh(loaded.part(name).mesh).unwrap().topology);
    assert_eq!(topologies, [Topology::Points, Topology::Triangles]);
}

#[test]
fn an_included_file_is_stood_upright() {
    let loaded = fixture("core");
    for (name, point) in [("x up", [-2.0, 1.0, 3.0]), ("y up", [1.0, 2.0, 3.0]), ("z up", [1.0, 3.0, -2.0])] {
        assert!(loaded.scene.subtree_bounds(loaded.node(name)).unwrap().min.abs_diff_eq(point.into(), 1e-5), "{name}");
    }
}

#[test]
fn edges_are_one_more_part() {
    let loaded = fixture("core");
    let [_, lines] = *loaded.scene.content(loaded.node("sail")).unwrap().parts() else { panic!("no edges") };
    assert_eq!(loaded.scene.mesh(lines.mesh).unwrap().indices, [0, 1, 1, 2, 2, 0]);
    let expected = Material::unlit(Color::RED).line_width(Size::Pixels(2.0)).named("edges");
    assert_eq!(loaded.scene.material(lines.material), Ok(&expected));
}

#[test]
fn the_nearest_edges_key_holds_and_equal_edges_are_shared() {
    let cube = |name, edges| json!({ "name": name, "mesh": "cube", "edges": edges });
    let children = [cube("a", json!(null)), cube("b", json!(false)), cube("c", json!({ "angle": 0 }))];
    let loaded = scene_file(json!({ "nodes": [{ "edges": true, "children": children }, cube("d", json!(true))] }));
    let lines = |name| &loaded.scene.content(loaded.node(name)).unwrap().parts()[1..];
    let segments = |name| lines(name).iter().map(|part| loaded.scene.mesh(part.mesh).unwrap().indices.len() / 2).sum();
    assert_eq!((["a", "b", "c"].map(segments), lines("a")), ([12usize, 0, 18], lines("d")));
}

#[test]
fn a_file_used_twice_is_read_once_and_each_use_is_posed() {
    let folder = Folder::new();
    let outer = json!({ "version": 1, "nodes": [
        { "name": "left", "file": "parts/inner.json", "children": [{ "name": "own" }] },
        { "name": "right", "file": "parts\\..\\parts\\a model.glb" },
    ] });
    folder.write("outer.json", outer.to_string()).write("parts/a model.glb", Gltf::everything().glb());
    folder.write(
        "parts/inner.json",
        r#"{ "version": 1, "camera": {}, "nodes": [{ "name": "inner", "file": "a model.glb" }] }"#,
    );
    let mut loaded = folder.load("outer.json").unwrap();
    assert_eq!(loaded.names(), ["left", "inner", "shape", "", "", "", "own", "right", "shape", "", "", ""]);
    assert_eq!((loaded.scene.meshes().count(), loaded.scene.textures().count()), (1, 1));
    assert!(loaded.imported.cameras.is_empty());

    loaded.imported.pose(&mut loaded.scene, 1.5).unwrap();
    let weights: Vec<_> = loaded.scene.nodes().flat_map(|node| loaded.scene.morph_weights(node).unwrap()).collect();
    assert_eq!(weights, [&1.5, &1.5]);
}

#[test]
fn a_missing_texture_is_one_warning() {
    let node = |roughness| json!({ "mesh": "quad", "material": { "roughness": roughness, "textures": { "color": "gone.png" } } });
    let loaded = scene_file(json!({ "nodes": [node(0), node(1)] }));
    assert_eq!(loaded.warnings(), [r#"test.json: texture "gone.png" not found (looked in .); it is left out"#]);
}
