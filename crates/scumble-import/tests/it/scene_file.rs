//! What the keys of a scene file mean.

use std::f32::consts::PI;

use glam::{DVec3, Quat, Vec2};
use scumble_scene::{
    AlphaMode, Color, Content, Flags, Instance, Light, Material, Mesh, Node, Payload, Sampler, TextureSlot, Topology,
    Transform, Wrap,
};
use serde_json::json;

use crate::fixture::*;

pub const EVERY_KEY: &str = include_str!("every-key.json");

pub fn every_key() -> Loaded {
    let loaded = Folder::new().write("a.json", EVERY_KEY).write("dot.png", png([9; 4])).load("a.json").unwrap();
    assert_eq!(loaded.warnings(), [""; 0]);
    loaded
}

#[test]
fn a_version_alone_is_an_empty_scene() {
    assert_eq!(scene_file(json!({})).names(), [""; 0]);
}

#[test]
fn properties_reach_the_node() {
    let loaded = every_key();
    let expected = (Node::empty().visible(false).enabled(false).pickable(false).layers(4).render_layer(-2).order(3))
        .sort_bias(0.5)
        .flags(Flags::NO_BATCHING | Flags::NO_CULLING)
        .instance_label(7)
        .class_label(8);
    assert_eq!(loaded.scene.properties(loaded.node("group")).unwrap(), &expected.properties);
    assert_eq!(loaded.names(), ["group", "sun", "bulb", "torch", "shape"]);
}

#[test]
fn transforms_come_from_parts_a_matrix_or_a_target() {
    let loaded = every_key();
    let of = |name| loaded.scene.transform(loaded.node(name)).unwrap();
    let moved = Transform::from_translation([1.0, 2.0, 3.0]);
    assert_eq!(of("shape"), moved.with_rotation(Quat::from_xyzw(0.0, 0.0, 1.0, 0.0)).with_scale([2.0, 3.0, 4.0]));
    assert_eq!(of("group"), moved.with_scale([2.0; 3]));
    assert!(of("sun").to_affine().transform_vector3(DVec3::NEG_Z).abs_diff_eq(DVec3::X, 1e-6));
}

#[test]
fn lights_take_their_angles_in_degrees() {
    let loaded = every_key();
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
    let loaded = every_key();
    let mesh = Mesh::new([[0.0; 3], [1.0, 0.0, 0.0]], [1, 0]).named("wire").with_topology(Topology::Lines);
    let mesh = mesh.with_normals([[0.0, 0.0, 1.0]; 2]).with_uvs([Vec2::ZERO, Vec2::X]);
    assert_eq!(loaded.mesh(), &mesh.with_colors([Color::RED, Color::BLUE]));

    let (scene, shape) = (&loaded.scene, loaded.node("shape"));
    assert_eq!((scene.tint(shape).unwrap(), scene.payload(shape).unwrap()), (Color::GREEN, Payload([1, 2, 3, 4])));
    let first = Instance::at([5.0, 0.0, 0.0]).tint(Color::YELLOW).payload(Payload([5, 6, 7, 8])).visible(false);
    assert_eq!(scene.instances(shape).unwrap().collect::<Vec<_>>(), [(0, first), (1, Instance::at([0.0; 3]))]);
}

#[test]
fn material_keys_reach_the_material() {
    let loaded = every_key();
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
fn every_built_in_mesh_has_its_name_and_is_stored_once() {
    let names = ["quad", "cube", "sphere", "cylinder", "cone", "torus"];
    let nodes: Vec<_> = names.repeat(2).iter().map(|name| json!({ "mesh": name })).collect();
    let scene = scene_file(json!({ "nodes": nodes })).scene;
    assert_eq!(scene.meshes().map(|(_, mesh)| mesh.name.as_deref().unwrap()).collect::<Vec<_>>(), names);
    assert_eq!(scene.materials().count(), 1);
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
