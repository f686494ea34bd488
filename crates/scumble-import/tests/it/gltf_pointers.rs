//! `KHR_animation_pointer` and `KHR_node_visibility`.

use scumble_scene::internal::Phase;
use scumble_scene::internal::methods::*;
use scumble_scene::{Content, Light, LightKind, Material, Projection, Scene};
use serde_json::{Value, json};

use crate::fixture::*;

/// Adds a channel to the first clip, with keyframes at 0 and 2 seconds.
fn drive(gltf: &mut Gltf, pointer: &str, interpolation: &str, width: usize, numbers: &[f32]) {
    let input = gltf.accessor(F32, "SCALAR", &[0f32, 2.0]);
    let output = gltf.accessor(F32, ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1], numbers);
    gltf.json["accessors"][output]["count"] = json!(numbers.len() / width);
    if gltf.json["animations"].is_null() {
        gltf.json["animations"] = json!([{ "samplers": [], "channels": [] }]);
    }
    let clip = &mut gltf.json["animations"][0];
    let sampler = clip["samplers"].as_array().unwrap().len();
    let target = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
    clip["samplers"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "input": input, "output": output, "interpolation": interpolation }));
    clip["channels"].as_array_mut().unwrap().push(json!({ "sampler": sampler, "target": target }));
}

/// Adds a channel that goes steadily from zero to twice `value`, which it has at 1 second.
fn ramp(gltf: &mut Gltf, pointer: &str, value: &[f32]) {
    let numbers: Vec<f32> =
        [0.0, 2.0].iter().flat_map(|factor| value.iter().map(move |number| factor * number)).collect();
    drive(gltf, pointer, "LINEAR", value.len(), &numbers);
}

fn posed(gltf: &Gltf, time: f64) -> Loaded {
    let mut loaded = gltf.load();
    assert_eq!(loaded.warnings(), [""; 0]);
    loaded.imported.pose(&mut loaded.scene, time).unwrap();
    loaded
}

/// Sets what a pointer names, and makes the objects on the way.
fn write(json: &mut Value, pointer: &str, value: &[f32]) {
    fn step<'a>(json: &'a mut Value, key: &str) -> &'a mut Value {
        if json.is_array() { &mut json[key.parse::<usize>().unwrap()] } else { &mut json[key] }
    }
    *pointer.split('/').skip(1).fold(json, step) = if let [number] = value { json!(number) } else { json!(value) };
}

/// A masked material with every texture, a spot light, and both kinds of camera.
fn stage() -> Gltf {
    let mut gltf = Gltf::triangle();
    gltf.image([255; 4]);
    gltf.material(json!({ "alphaMode": "MASK", "emissiveFactor": [1, 0.5, 0] }));
    for texture in TEXTURES {
        write(&mut gltf.json, &in_material(&format!("{texture}/index")), &[0.0]);
        write(&mut gltf.json, &in_material(&format!("{texture}/extensions/KHR_texture_transform/rotation")), &[0.25]);
    }
    gltf.json["nodes"][0]["children"] = json!([1, 2]);
    gltf.json["nodes"][0]["extensions"] = json!({ "KHR_lights_punctual": { "light": 0 } });
    gltf.push("nodes", json!({ "camera": 0, "extensions": { "KHR_lights_punctual": { "light": 0 } } }));
    gltf.push("nodes", json!({ "camera": 1 }));
    gltf.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [{ "type": "spot" }] } });
    gltf.json["cameras"] = json!([
        { "perspective": { "yfov": 1, "znear": 0.125, "zfar": 9 } },
        { "orthographic": { "xmag": 3, "ymag": 2, "znear": 0.125, "zfar": 9 } },
    ]);
    gltf
}

const TEXTURES: [&str; 17] = [
    "pbrMetallicRoughness/baseColorTexture",
    "pbrMetallicRoughness/metallicRoughnessTexture",
    "normalTexture",
    "occlusionTexture",
    "emissiveTexture",
    "_anisotropy/anisotropyTexture",
    "_clearcoat/clearcoatTexture",
    "_clearcoat/clearcoatRoughnessTexture",
    "_clearcoat/clearcoatNormalTexture",
    "_iridescence/iridescenceTexture",
    "_iridescence/iridescenceThicknessTexture",
    "_sheen/sheenColorTexture",
    "_sheen/sheenRoughnessTexture",
    "_specular/specularTexture",
    "_specular/specularColorTexture",
    "_transmission/transmissionTexture",
    "_volume/thicknessTexture",
];

fn in_material(path: &str) -> String {
    format!("/materials/0/{}{path}", if path.starts_with('_') { "extensions/KHR_materials" } else { "" })
}

fn lights_and_cameras(scene: &Scene) -> (Vec<Light>, Vec<Projection>) {
    let (mut lights, mut cameras) = (Vec::new(), Vec::new());
    for node in scene.nodes() {
        match scene.content(node).unwrap() {
            Content::Light(light) => lights.push(**light),
            Content::Camera(projection) => cameras.push(**projection),
            _ => {}
        }
    }
    (lights, cameras)
}

/// All that a pointer can change, without the handles that differ from scene to scene.
fn state(loaded: &Loaded) -> impl PartialEq + std::fmt::Debug + use<> {
    let mut material: Material = loaded.material().clone();
    let mappings: Vec<_> = std::mem::take(&mut material.textures).values().map(|used| used.uv_transform).collect();
    let shape = loaded.node("shape");
    let weights = loaded.scene.morph_weights(shape).unwrap().to_vec();
    (material, mappings, lights_and_cameras(&loaded.scene), loaded.scene.transform(shape).unwrap(), weights)
}

#[test]
fn each_pointer_gives_what_the_file_would_with_that_value_written_in() {
    let scalars = "pbrMetallicRoughness/metallicFactor pbrMetallicRoughness/roughnessFactor alphaCutoff normalTexture/scale
        occlusionTexture/strength _anisotropy/anisotropyStrength _anisotropy/anisotropyRotation _clearcoat/clearcoatFactor
        _clearcoat/clearcoatRoughnessFactor _clearcoat/clearcoatNormalTexture/scale _dispersion/dispersion _ior/ior
        _emissive_strength/emissiveStrength _iridescence/iridescenceFactor _iridescence/iridescenceIor
        _iridescence/iridescenceThicknessMinimum _iridescence/iridescenceThicknessMaximum _sheen/sheenRoughnessFactor
        _specular/specularFactor _transmission/transmissionFactor _volume/thicknessFactor _volume/attenuationDistance";
    let colors = "emissiveFactor _sheen/sheenColorFactor _specular/specularColorFactor _volume/attenuationColor";
    let mut cases: Vec<(String, usize)> = vec![(in_material("pbrMetallicRoughness/baseColorFactor"), 4)];
    cases.extend(scalars.split_whitespace().map(|path| (in_material(path), 1)));
    // Colours with an alpha too many or too few are accepted in keyframes as they are in factors.
    cases.extend(colors.split_whitespace().flat_map(|path| [3, 4].map(|width| (in_material(path), width))));
    cases.push((in_material("pbrMetallicRoughness/baseColorFactor"), 3));
    for (key, width) in [("offset", 2), ("rotation", 1), ("scale", 2)] {
        cases.extend(
            TEXTURES.map(|texture| (in_material(&format!("{texture}/extensions/KHR_texture_transform/{key}")), width)),
        );
    }
    let light = [("color", 3), ("intensity", 1), ("range", 1), ("spot/innerConeAngle", 1), ("spot/outerConeAngle", 1)];
    cases.extend(light.map(|(key, width)| (format!("/extensions/KHR_lights_punctual/lights/0/{key}"), width)));
    cases.extend(["yfov", "aspectRatio", "znear", "zfar"].map(|key| (format!("/cameras/0/perspective/{key}"), 1)));
    cases.extend(["xmag", "ymag", "znear", "zfar"].map(|key| (format!("/cameras/1/orthographic/{key}"), 1)));
    cases.extend(
        ["/nodes/0/translation", "/nodes/0/scale", "/nodes/0/weights", "/meshes/0/weights"].map(|p| (p.into(), 3)),
    );

    for (pointer, width) in cases {
        let (mut animated, mut written, value) = (stage(), stage(), &[0.375, 0.25, 0.125, 0.5][..width]);
        ramp(&mut animated, &pointer, value);
        write(&mut written.json, &pointer, value);
        assert_ne!(state(&written.load()), state(&stage().load()), "{pointer}");
        assert_eq!(state(&posed(&animated, 1.0)), state(&written.load()), "{pointer}");
    }
}

#[test]
fn parts_of_one_value_keep_their_own_interpolations() {
    let mut gltf = stage();
    drive(&mut gltf, &in_material("emissiveFactor"), "STEP", 3, &[0.0, 0.5, 1.0, 1.0, 1.0, 1.0]);
    drive(
        &mut gltf,
        &in_material("_emissive_strength/emissiveStrength"),
        "CUBICSPLINE",
        1,
        &[0.0, 0.0, 0.0, 0.0, 32.0, 0.0],
    );
    // A quarter of the way, a spline with level ends has gone 5/32.
    let loaded = posed(&gltf, 0.5);
    assert_eq!(loaded.material().emissive, [0.0, 2.5, 5.0].into());
    assert_eq!(loaded.imported.animations[0].duration(), 2.0);
}

#[test]
fn one_weight_and_a_rotation_can_be_driven() {
    let mut gltf = stage();
    gltf.json["meshes"][0]["weights"] = json!([0.5, 0.5, 0.5]);
    ramp(&mut gltf, "/nodes/0/weights/1", &[0.25]);
    drive(&mut gltf, "/nodes/0/rotation", "LINEAR", 4, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
    let loaded = posed(&gltf, 0.5);
    assert_eq!(loaded.scene.morph_weights(loaded.node("shape")).unwrap(), [0.5, 0.125, 0.5]);
    let rotation = loaded.scene.transform(loaded.node("shape")).unwrap().rotation;
    assert!(rotation.abs_diff_eq(glam::Quat::from_rotation_z(45f32.to_radians()), 1e-6));
}

#[test]
fn a_glossy_dielectric_is_driven_in_its_own_terms() {
    let mut gltf = Gltf::triangle();
    gltf.material(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": { "specularFactor": [0, 0, 0] } } }));
    ramp(&mut gltf, &in_material("_pbrSpecularGlossiness/glossinessFactor"), &[0.25]);
    ramp(&mut gltf, &in_material("_pbrSpecularGlossiness/diffuseFactor"), &[0.48, 0.0, 0.0, 0.25]);
    let material = posed(&gltf, 1.0).material().clone();
    assert!(material.roughness == 0.75 && material.color.a == 0.25 && (material.color.r - 0.5).abs() < 1e-6);
}

#[test]
fn a_spline_that_overshoots_stays_within_what_a_scene_accepts() {
    let mut gltf = stage();
    let light = "/extensions/KHR_lights_punctual/lights/0";
    let pointers = [format!("{light}/intensity"), format!("{light}/range"), format!("{light}/spot/outerConeAngle")];
    let others = [in_material("_ior/ior"), "/cameras/0/perspective/yfov".into(), "/cameras/0/perspective/zfar".into()];
    for pointer in pointers.iter().chain(&others) {
        drive(&mut gltf, pointer, "CUBICSPLINE", 1, &[0.0, 1.0, -50.0, 0.0, 1.0, 0.0]);
    }
    let loaded = posed(&gltf, 1.0);
    let (lights, cameras) = lights_and_cameras(&loaded.scene);
    assert_eq!((lights[0].intensity, lights[0].range, cameras[0].far, loaded.material().ior), (0.0, None, None, 0.0));
    assert_eq!(lights[0].kind, LightKind::Spot { inner_angle: 0.0, outer_angle: 0.0 });
}

#[test]
fn a_hidden_node_hides_its_subtree_and_lights_but_not_its_cameras_until_a_clip_shows_it() {
    let mut gltf = stage();
    gltf.json["extensionsRequired"] = json!(["KHR_node_visibility", "KHR_animation_pointer"]);
    gltf.json["nodes"][0]["extensions"]["KHR_node_visibility"] = json!({ "visible": false });
    gltf.json["nodes"][1]["extensions"]["KHR_node_visibility"] = json!({ "visible": true });
    gltf.json["nodes"][2]["mesh"] = json!(0);
    drive(&mut gltf, "/nodes/0/extensions/KHR_node_visibility/visible", "LINEAR", 1, &[0.0; 2]);
    gltf.json["animations"][0]["samplers"][0]["output"] = json!(gltf.accessor(U8, "SCALAR", &[0u8, 255]));
    let shown = |Loaded { scene, imported }: Loaded| {
        assert_eq!(imported.view(&scene, [9, 9]).unwrap().camera.projection.far, Some(9.0));
        (scene.render_list().items(Phase::Opaque).len(), scene.render_list().lights.len())
    };
    assert_eq!([gltf.load(), posed(&gltf, 1.9), posed(&gltf, 2.0)].map(shown), [(0, 0), (0, 0), (2, 2)]);
}

#[test]
fn a_pointer_that_cannot_be_followed_is_named_and_the_rest_plays() {
    let unknown = "it names no value that can be animated";
    let cases = [
        ("/materials/7/alphaCutoff", "material 7 does not exist (the file has 1)"),
        ("/nodes/0/translation", "track: its 2 keyframes need 6 numbers, not 2"),
        ("/materials/0/extensions/ACME_sparkle/amount", unknown),
        ("/cameras/0/orthographic/xmag", unknown),
        ("/nodes/0/weights/4000000000", unknown),
        ("/nodes/x/scale", unknown),
        ("", unknown),
    ];
    for (pointer, cause) in cases {
        let mut gltf = stage();
        ramp(&mut gltf, pointer, &[1.0]);
        ramp(&mut gltf, "/nodes/0/scale", &[1.0; 3]);
        let loaded = gltf.load();
        assert_eq!(
            loaded.warnings(),
            [format!("test.glb: animation 0, channel 0: pointer {pointer:?}: {cause}; it is left out")]
        );
        assert_eq!(loaded.imported.animations[0].tracks.len(), 1);
    }
}
