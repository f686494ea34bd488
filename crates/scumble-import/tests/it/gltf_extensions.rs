//! Variants, specular-glossiness, tangents, and harmless departures from the specification.

use glam::Vec4;
use scumble_import::ErrorKind::Invalid;
use scumble_import::Options;
use scumble_scene::{Color, Texels, TextureSlot};
use serde_json::{Value, json};

use crate::fixture::*;

#[test]
fn a_variant_is_chosen_by_name_or_index() {
    let mut gltf = Gltf::triangle();
    gltf.material(json!({ "name": "plain" }));
    gltf.push("materials", json!({ "name": "gold" }));
    gltf.json["extensions"] =
        json!({ "KHR_materials_variants": { "variants": [{ "name": "Day" }, { "name": "Gala" }] } });
    gltf.primitive()["extensions"] =
        json!({ "KHR_materials_variants": { "mappings": [{ "material": 1, "variants": [1] }] } });
    let choose = |name: &str| load_with(|scene| Options::new().variant(name).load_bytes(scene, "a.glb", &gltf.glb()));
    let names = ["Day", "Gala", "1"].map(|name| choose(name).unwrap().material().name.clone().unwrap());
    assert_eq!(names, ["plain", "gold", "gold"]);
    assert_eq!(gltf.load().imported.variants, ["Day", "Gala"]);
    assert_error(choose("Night"), Invalid, r#"a.glb: variant "Night" does not exist (the file has 0 "Day", 1 "Gala")"#);
}

fn specular_glossiness(mut gltf: Gltf, keys: Value) -> Loaded {
    gltf.material(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": keys } }));
    gltf.load()
}

#[test]
fn specular_glossiness_finds_the_metallic_material_that_it_stands_for() {
    let base = Vec4::new(0.8, 0.5, 0.2, 1.0);
    for (color, metallic) in [(base, 0.0), (base, 1.0), (Vec4::new(0.6, 0.6, 0.6, 1.0), 0.5)] {
        let specular = Vec4::splat(0.04).lerp(color, metallic).truncate();
        let diffuse = (color * 0.96 * (1.0 - metallic) / (1.0 - specular.max_element())).with_w(1.0);
        let keys = json!({ "diffuseFactor": diffuse.to_array(), "specularFactor": specular.to_array(), "glossinessFactor": 0.75 });
        let loaded = specular_glossiness(Gltf::triangle(), keys);
        let material = loaded.material();
        assert!(Vec4::from(material.color.to_array()).abs_diff_eq(color, 1e-3), "{material:?}");
        assert!((material.metallic - metallic).abs() < 1e-3 && material.roughness == 0.25, "{material:?}");
    }
}

#[test]
fn specular_glossiness_textures_are_converted_and_not_kept() {
    let mut gltf = Gltf::triangle();
    gltf.image([0, 0, 0, 200]);
    gltf.image([250, 190, 80, 55]);
    let keys = json!({ "diffuseTexture": { "index": 0 }, "specularGlossinessTexture": { "index": 1 } });
    let loaded = specular_glossiness(gltf, keys);
    let texels = |slot| &loaded.scene.texture(loaded.material().textures[&slot].texture).unwrap().texels;
    // Black diffuse is a metal, whose colour is the specular one.
    assert_eq!(texels(TextureSlot::Color), &Texels::Rgba8(vec![250, 190, 80, 200]));
    assert_eq!(texels(TextureSlot::MetallicRoughness), &Texels::Rgba8(vec![255, 200, 255, 255]));
    assert_eq!((loaded.material().color, loaded.scene.textures().count()), (Color::WHITE, 2));
}

#[test]
fn tangents_are_made_for_a_normal_map_and_split_where_it_is_mirrored() {
    let mut gltf = Gltf::new();
    gltf.attribute("POSITION", F32, "VEC3", &[[0f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [-1.0, 0.0, 0.0]]);
    gltf.attribute("NORMAL", F32, "VEC3", &[[0f32, 0.0, 1.0]; 4]);
    gltf.attribute("TEXCOORD_0", F32, "VEC2", &[[0f32, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0]]);
    gltf.indices(&[0, 1, 2, 0, 2, 3]);
    assert!(gltf.load().mesh().tangents.is_empty());

    gltf.image([128, 128, 255, 255]);
    gltf.material(json!({ "normalTexture": { "index": 0 } }));
    let loaded = gltf.load();
    let mesh = loaded.mesh();
    let tangents: Vec<_> = mesh.indices.iter().map(|&index| mesh.tangents[index as usize]).collect();
    assert_eq!(tangents, [[[1.0, 0.0, 0.0, 1.0]; 3], [[-1.0, 0.0, 0.0, -1.0]; 3]].concat());
    assert_eq!(mesh.positions.len(), 6);
}

#[test]
fn nulls_spare_elements_and_colours_that_are_not_marked_normalised_are_accepted() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("COLOR_0", U8, "VEC4", &[[255u8, 0, 0, 255]; 4]);
    (gltf.json["materials"], gltf.json["nodes"][0]["children"]) = (Value::Null, Value::Null);
    gltf.primitive()["extensions"] = Value::Null;
    assert_eq!(gltf.load().mesh().colors, [[1.0, 0.0, 0.0, 1.0]; 3]);
}

#[test]
fn a_third_texture_coordinate_tangents_without_a_side_and_colours_of_either_length_are_accepted() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("NORMAL", F32, "VEC3", &[[0f32, 0.0, 1.0]; 3]);
    gltf.attribute("TANGENT", F32, "VEC3", &[[1f32, 0.0, 0.0]; 3]);
    gltf.attribute("TEXCOORD_0", F32, "VEC3", &TRIANGLE);
    gltf.material(json!({ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0] }, "emissiveFactor": [0, 0, 1, 1] }));
    let loaded = gltf.load();
    assert_eq!(loaded.mesh().uvs[0], [glam::Vec2::ZERO, glam::Vec2::X, glam::Vec2::Y]);
    assert!(loaded.mesh().tangents.is_empty() && loaded.warnings().is_empty());
    let colors = [loaded.material().color, loaded.material().emissive].map(|color| color.to_array());
    assert_eq!(colors, [[1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]]);
}

#[test]
fn keyframes_that_make_no_sense_cost_their_channel_alone() {
    let mut gltf = Gltf::everything();
    gltf.json["animations"][0]["samplers"][0]["input"] = json!(gltf.accessor(F32, "SCALAR", &[0f32, 2.0, 1.0]));
    let mut loaded = gltf.load();
    let cause = "track: its times must be finite and must not decrease; it is left out";
    assert_eq!(loaded.warnings(), [format!("test.glb: animation 0, channel 0: {cause}")]);
    loaded.imported.pose(&mut loaded.scene, 0.25).unwrap();
    assert_eq!(loaded.scene.morph_weights(loaded.node("shape")).unwrap(), [0.25]);
}
