//! Environments, exposure, and the optional layers and shaders of materials.

use std::f32::consts::FRAC_PI_2;

use scumble_import::ErrorKind;
use scumble_scene::internal::methods::*;
use scumble_scene::{AlphaMode, Color, Material, Texels, TextureSlot};
use serde_json::json;

use crate::fixture::*;

/// Two pixels: (1, 0.5, 0.25), and 1,024 times that.
pub fn radiance_file(signature: &str) -> Vec<u8> {
    let header = format!("{signature}\n# made by hand\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n");
    [header.as_bytes(), &[128, 64, 32, 129, 128, 64, 32, 139]].concat()
}

#[test]
fn radiance_and_exr_panoramas_keep_their_brightness() {
    let folder = Folder::new();
    folder.write("a.hdr", radiance_file("#?RADIANCE")).write("b.HDR", radiance_file("#?RGBE"));
    let values = vec![1.0, 0.5, 0.25, 1024.0, 512.0, 256.0];
    image::Rgb32FImage::from_raw(2, 1, values.clone()).unwrap().save(folder.path("c.exr")).unwrap();
    for name in ["a.hdr", "b.HDR", "c.exr"] {
        let environment = scumble_import::load_environment(folder.path(name)).unwrap();
        let found: Vec<f32> = environment.image().0.pixels.iter().flat_map(|pixel| &pixel[..3]).copied().collect();
        assert_eq!(found, values, "{name}");
    }
}

#[test]
fn a_damaged_panorama_is_an_error_that_names_it() {
    let (folder, whole) = (Folder::new(), radiance_file("#?RADIANCE"));
    for length in 0..whole.len() {
        folder.write("sky.hdr", &whole[..length]);
        let message = scumble_import::load_environment(folder.path("sky.hdr")).unwrap_err().to_string();
        assert!(message.contains("sky.hdr: "), "{message}");
    }
}

#[test]
fn a_scene_file_with_a_bad_environment_or_no_shader_is_refused() {
    for (keys, kind, words) in [
        (r#""environment": { "file": "sky.hdr" }"#, ErrorKind::NotFound, r#"environment "sky.hdr" not found"#),
        (r#""environment": { "file": "a", "color": [1, 1, 1] }"#, ErrorKind::Invalid, r#"either "file" or "color""#),
        (r#""environment": { "intensity": -1 }"#, ErrorKind::Invalid, "the intensity"),
        (
            r#""nodes": [{ "mesh": "quad", "material": { "shader": "a.wgsl" } }]"#,
            ErrorKind::NotFound,
            r#"shader "a.wgsl" not found"#,
        ),
    ] {
        let Err(error) = load("a.json", format!("{{ \"version\": 1,\n{keys} }}").as_bytes()) else {
            panic!("{keys} passed")
        };
        assert!(error.kind() == kind && error.line() == Some(2) && error.to_string().contains(words), "{error}");
    }
}

pub fn layered() -> Material {
    let base =
        Material::new(Color::WHITE).specular(0.5, [0.1, 0.2, 0.3]).clearcoat(0.6, 0.7).sheen([0.4, 0.5, 0.6], 0.8);
    let mut material = base.iridescence(0.9, 500.0).anisotropy(0.25, FRAC_PI_2);
    (material.clearcoat_normal_scale, material.iridescence_ior, material.iridescence_thickness[0]) = (2.0, 1.7, 50.0);
    material
}

const SLOTS: [TextureSlot; 10] = [
    TextureSlot::Specular,
    TextureSlot::SpecularColor,
    TextureSlot::Clearcoat,
    TextureSlot::ClearcoatRoughness,
    TextureSlot::ClearcoatNormal,
    TextureSlot::SheenColor,
    TextureSlot::SheenRoughness,
    TextureSlot::Iridescence,
    TextureSlot::IridescenceThickness,
    TextureSlot::Anisotropy,
];

/// Each slot's image has its position for its red.
pub fn assert_layered(loaded: &Loaded, expected: Material) {
    let mut material = loaded.material().clone();
    for (slot, red) in SLOTS.into_iter().zip(0..) {
        let texture = loaded.scene.texture(material.textures.remove(&slot).unwrap().texture).unwrap();
        assert_eq!(texture.texels, Texels::Rgba8(vec![red, 0, 0, 255]));
    }
    assert_eq!((material, loaded.warnings()), (expected, vec![]));
}

#[test]
fn the_shading_extensions_are_read_with_their_textures() {
    let mut gltf = Gltf::triangle();
    (0..10).for_each(|red| gltf.image([red, 0, 0, 255]));
    let map = |index: u32| json!({ "index": index });
    let extensions = json!({
        "KHR_materials_specular": { "specularFactor": 0.5, "specularColorFactor": [0.1, 0.2, 0.3],
            "specularTexture": map(0), "specularColorTexture": map(1) },
        "KHR_materials_clearcoat": { "clearcoatFactor": 0.6, "clearcoatRoughnessFactor": 0.7, "clearcoatTexture": map(2),
            "clearcoatRoughnessTexture": map(3), "clearcoatNormalTexture": { "index": 4, "scale": 2 } },
        "KHR_materials_sheen": { "sheenColorFactor": [0.4, 0.5, 0.6], "sheenRoughnessFactor": 0.8,
            "sheenColorTexture": map(5), "sheenRoughnessTexture": map(6) },
        "KHR_materials_iridescence": { "iridescenceFactor": 0.9, "iridescenceIor": 1.7, "iridescenceTexture": map(7),
            "iridescenceThicknessMinimum": 50, "iridescenceThicknessMaximum": 500, "iridescenceThicknessTexture": map(8) },
        "KHR_materials_anisotropy": { "anisotropyStrength": 0.25, "anisotropyRotation": FRAC_PI_2, "anisotropyTexture": map(9) },
    });
    for name in extensions.as_object().unwrap().keys() {
        gltf.push("extensionsRequired", json!(name));
    }
    gltf.material(json!({ "extensions": extensions }));
    assert_layered(&gltf.load(), layered().metallic(1.0).roughness(1.0).alpha_mode(AlphaMode::Opaque));
}

#[test]
fn a_gltf_file_in_real_world_units_is_metered() {
    let mut gltf = Gltf::triangle();
    gltf.json["extensions"] =
        json!({ "KHR_lights_punctual": { "lights": [{ "type": "directional", "intensity": 3141.6 }] } });
    gltf.json["nodes"][0]["extensions"] = json!({ "KHR_lights_punctual": { "light": 0 } });
    let loaded = gltf.load();
    assert!((loaded.imported.view(&loaded.scene, [8, 8]).unwrap().light_scale - 0.001).abs() < 1e-6);
}
