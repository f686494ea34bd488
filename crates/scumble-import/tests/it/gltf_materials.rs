//! glTF materials, textures and samplers.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;
use scumble_scene::{AlphaMode, Color, Filter, Material, Texels, TextureSlot, Wrap};
use serde_json::{Value, json};

use crate::fixture::*;

/// A triangle with five textures, whose red is their index.
fn with_material(material: Value) -> Gltf {
    let mut gltf = Gltf::triangle();
    (0..5).for_each(|red| gltf.image([red, 0, 0, 255]));
    gltf.material(material);
    gltf
}

#[test]
fn the_default_material_is_rough_opaque_metal() {
    let expected = Material::new(Color::WHITE).metallic(1.0).roughness(1.0).alpha_mode(AlphaMode::Opaque);
    assert_eq!(Gltf::triangle().load().material(), &expected);
}

#[test]
fn factors_are_read_and_emission_takes_its_strength() {
    let gltf = with_material(json!({
        "name": "paint", "doubleSided": true, "emissiveFactor": [1, 0.5, 0],
        "pbrMetallicRoughness": { "baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0.5, "roughnessFactor": 0.6 },
        "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 4 } },
    }));
    let expected = Material::new([0.1, 0.2, 0.3, 0.4]).named("paint").metallic(0.5).roughness(0.6).double_sided(true);
    assert_eq!(gltf.load().material(), &expected.emissive([4.0, 2.0, 0.0]).alpha_mode(AlphaMode::Opaque));
}

#[test]
fn alpha_modes_and_the_cutoff_are_read() {
    let mode = |material| with_material(material).load().material().alpha_mode;
    assert_eq!(mode(json!({ "alphaMode": "BLEND" })), AlphaMode::Blend);
    assert_eq!(mode(json!({ "alphaMode": "MASK" })), AlphaMode::Mask(0.5));
    assert_eq!(mode(json!({ "alphaMode": "MASK", "alphaCutoff": 0.25 })), AlphaMode::Mask(0.25));
}

#[test]
fn each_slot_gets_its_own_image() {
    let loaded = with_material(json!({
        "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicRoughnessTexture": { "index": 1 } },
        "normalTexture": { "index": 2, "scale": 2 },
        "occlusionTexture": { "index": 3, "strength": 0.5 },
        "emissiveTexture": { "index": 4 },
    }))
    .load();
    let material = loaded.material();
    use TextureSlot::*;
    for (slot, red) in [Color, MetallicRoughness, Normal, Occlusion, Emissive].into_iter().zip(0..) {
        let texture = loaded.scene.texture(material.textures[&slot].texture).unwrap();
        assert_eq!(texture.texels, Texels::Rgba8(vec![red, 0, 0, 255]));
    }
    assert_eq!((material.normal_scale, material.occlusion_strength), (2.0, 0.5));
}

#[test]
fn only_images_in_use_are_decoded_and_each_once() {
    let gltf = with_material(json!({ "normalTexture": { "index": 2 }, "emissiveTexture": { "index": 2 } }));
    assert_eq!(gltf.load().scene.textures().count(), 1);
}

#[test]
fn an_unlit_material_drops_its_lit_fallback() {
    let unlit = json!({ "KHR_materials_unlit": {} });
    let gltf =
        with_material(json!({ "emissiveFactor": [1, 1, 1], "emissiveTexture": { "index": 0 }, "extensions": unlit }));
    let material = gltf.load().material().clone();
    assert_eq!((material.unlit, material.emissive, material.textures.len()), (true, Color::BLACK, 0));
}

#[test]
fn samplers_are_read() {
    let mut gltf = with_material(json!({ "emissiveTexture": { "index": 0 } }));
    gltf.json["textures"][0]["sampler"] = json!(0);
    gltf.json["samplers"] = json!([{ "magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648 }]);
    let sampler = gltf.load().material().textures[&TextureSlot::Emissive].sampler;
    assert_eq!(
        (sampler.magnify, sampler.minify, sampler.mipmaps),
        (Filter::Nearest, Filter::Linear, Some(Filter::Nearest))
    );
    assert_eq!(sampler.wrap, [Wrap::Clamp, Wrap::Mirror]);
}

#[test]
fn a_texture_transform_scales_turns_and_then_offsets() {
    let transform = json!({ "offset": [10, 20], "rotation": FRAC_PI_2, "scale": [2, 3], "texCoord": 1 });
    let gltf = with_material(
        json!({ "emissiveTexture": { "index": 0, "extensions": { "KHR_texture_transform": transform } } }),
    );
    let texture = gltf.load().material().textures[&TextureSlot::Emissive];
    // (1, 1) scales to (2, 3). A quarter turn counter-clockwise, with V down, gives (3, -2).
    assert!(texture.uv_transform.transform_point2(Vec2::ONE).abs_diff_eq(Vec2::new(13.0, 18.0), 1e-5));
    assert_eq!(texture.uv_set, 1);
}

#[test]
fn any_two_sets_of_texture_coordinates_can_be_used() {
    let mut gltf = with_material(json!({
        "normalTexture": { "index": 0, "texCoord": 1 },
        "occlusionTexture": { "index": 1, "texCoord": 2 },
        "emissiveTexture": { "index": 2, "texCoord": 3 },
    }));
    for set in 0..4u8 {
        gltf.attribute(&format!("TEXCOORD_{set}"), F32, "VEC2", &[[f32::from(set); 2]; 3]);
    }
    let loaded = gltf.load();
    let uv = |slot| loaded.mesh().uvs[usize::from(loaded.material().textures[&slot].uv_set)][0].x;
    assert_eq!([TextureSlot::Normal, TextureSlot::Occlusion].map(uv), [1.0, 2.0]);
    assert_eq!(loaded.warnings().len(), 1);
    assert!(loaded.warnings()[0].contains("TEXCOORD_3 needs a third set"));
}

#[test]
fn a_missing_or_damaged_image_is_a_warning_and_the_model_still_loads() {
    let mut gltf = with_material(json!({ "normalTexture": { "index": 0 }, "emissiveTexture": { "index": 1 } }));
    gltf.json["images"][0] = json!({ "uri": "no such.png" });
    gltf.json["images"][1] = json!({ "name": "glow", "bufferView": gltf.view(&png([0; 4])[..40]) });
    let loaded = gltf.load();
    assert!(loaded.material().textures.is_empty());
    assert_eq!(loaded.warnings()[0], r#"test.glb: image "no such.png" not found (looked in .); it is left out"#);
    assert!(loaded.warnings()[1].starts_with(r#"test.glb: image 1 "glow": cannot be decoded"#));
}
