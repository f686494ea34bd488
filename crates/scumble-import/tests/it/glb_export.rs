//! Writing GLB, as the reader then finds it. Khronos's validator has its turn in the renderer's tests.

use glam::{DAffine3, Vec3};
use scumble_import::Export;
use scumble_scene::*;
use serde_json::json;

use crate::fixture::*;

fn exported(export: &Export<'_>) -> (Loaded, Vec<String>) {
    let folder = Folder::new();
    let warnings = export.save(folder.path("a.glb")).unwrap().warnings;
    let loaded = folder.load("a.glb").unwrap();
    (loaded, warnings.iter().map(|warning| folder.shorten(warning)).collect())
}

fn cube(scene: &mut Scene, material: Material) -> Node {
    Node::mesh(scene.add_mesh(Mesh::cube()).unwrap(), scene.add_material(material).unwrap()).named("shape")
}

#[test]
fn a_gltf_file_comes_back_with_its_skin_morphs_instances_light_camera_and_clip() {
    let mut before = Gltf::everything().load();
    let (mut after, warnings) = exported(&Export::new(&before.scene).imports([&before.imported]));
    assert_eq!((warnings, after.warnings()), (vec![], vec![]));
    for time in [0.0, 0.5, 1.75] {
        let [a, b] = [&mut before, &mut after].map(|Loaded { scene, imported }| {
            imported.pose(scene, time).unwrap();
            let lights =
                scene.nodes().map(|node| scene.content(node).unwrap().clone()).filter(|it| it.kind() == "light");
            let lights = Vec::from_iter(lights);
            (
                scene.bounds(),
                imported.view(scene, [8, 8]).unwrap().camera,
                lights,
                scene.textures().next().unwrap().1.clone(),
            )
        });
        assert_eq!(a, b);
    }
}

#[test]
fn every_value_of_a_material_comes_back_times_the_tints_above_it() {
    let mut scene = Scene::new();
    let texture = TextureRef::new(scene.add_texture(Texture::rgba8([1, 1], [1, 2, 3, 4])).unwrap());
    let mapping = glam::Affine2::from_scale_angle_translation([2.0, -3.0].into(), 0.5, [0.25, 0.75].into());
    let mut material =
        Material::new([0.5, 1.0, 0.25]).metallic(0.25).roughness(0.75).emissive([4.0, 2.0, 0.0]).double_sided(true);
    material = material.transmission(0.5).ior(1.25).thickness(2.0).attenuation([0.5; 3], 3.0).specular(0.5, [0.25; 3]);
    material = material.clearcoat(0.5, 0.125).sheen([0.25; 3], 0.5).iridescence(0.5, 300.0).anisotropy(0.5, 1.0);
    material = material.alpha_mode(AlphaMode::Mask(0.25)).named("all");
    let textured =
        material.clone().texture(TextureSlot::SheenColor, texture.with_sampler(Sampler::NEAREST).uv_transform(mapping));
    let (node, group) = (cube(&mut scene, textured), scene.add(Node::empty().tint([0.5, 1.0, 1.0])).unwrap());
    scene.add_child(group, node.tint([1.0, 0.5, 1.0])).unwrap();

    let mut found = exported(&Export::new(&scene)).0.material().clone();
    let used = found.textures.remove(&TextureSlot::SheenColor).unwrap();
    assert!(used.uv_transform.abs_diff_eq(mapping, 1e-6) && used.sampler == Sampler::NEAREST);
    assert_eq!(found, material.color([0.25, 0.5, 0.25]));
}

#[test]
fn shear_far_instances_and_a_z_up_world_keep_their_places() {
    let mut scene = Scene::new();
    scene.set_up(UpAxis::Z);
    let mut sheared = Transform::from_translation([1.0, 2.0, 3.0]).with_scale([1.0, -2.0, 3.0]);
    sheared.shear = Vec3::new(0.5, 0.25, -1.0);
    let node = cube(&mut scene, Material::default());
    scene.add(node.clone().transform(sheared)).unwrap();
    let far = [
        Instance::at([5e6 + 0.001, 0.0, 0.0]),
        Instance::at([5e6 + 1.002, 0.0, 0.0]),
        Instance::at([9e6; 3]).visible(false),
    ];
    scene.add(node.named("far").instances(far)).unwrap();

    let loaded = exported(&Export::new(&scene)).0;
    let upright = DAffine3::from_rotation_x(-std::f64::consts::FRAC_PI_2) * sheared.to_affine();
    assert!(loaded.scene.world_transform(loaded.node("shape")).unwrap().abs_diff_eq(upright, 1e-5));
    assert!((loaded.scene.bounds().max.x - 5_000_001.502).abs() < 1e-4, "{:?}", loaded.scene.bounds());
}

#[test]
fn clips_of_materials_lights_and_visibility_go_through_pointers() {
    let mut scene = Scene::new();
    let node = cube(&mut scene, Material::default());
    let material = node.content.parts()[0].material;
    let [shape, lamp] =
        [node.tint([0.5, 1.0, 1.0]), Node::light(Light::point(1.0)).named("lamp")].map(|it| scene.add(it).unwrap());
    let track = |animated, values: &[f32]| {
        Track::new(
            animated,
            [Keyframes::new([-1.0, 1.0], values.len() / 2, values.to_vec(), Interpolation::Linear).unwrap()],
        )
        .unwrap()
    };
    let clip = Animation::new([
        (shape, track(Animated::Visible, &[0.0, 1.0])),
        (lamp, track(Animated::LightIntensity, &[0.0, 8.0])),
    ]);
    let clip =
        clip.with_material_tracks([(material, track(Animated::Color, &[0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0]))]);

    let mut loaded = exported(&Export::new(&scene).animation(&clip)).0;
    loaded.imported.pose(&mut loaded.scene, 0.5).unwrap();
    assert_eq!(loaded.material().color, Color::rgb(0.375, 0.75, 0.75));
    assert_eq!(loaded.scene.content(loaded.node("lamp")).unwrap(), &Light::point(6.0).into());
    assert!(!loaded.scene.properties(loaded.node("shape")).unwrap().visible);
}

#[test]
fn metadata_and_scalars_stay_and_what_is_lost_is_named() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("_PRESSURE", F32, "SCALAR", &[1_f32, 2.0, 3.0]);
    gltf.json["nodes"][0]["extras"] = json!({ "guid": "2O2Fr$t4X7Zf8NOew3FLOH", "extensions": { "mine": 1 } });
    gltf.json["meshes"][0]["extras"] = json!({ "guid": "other", "fire": [30, 60] });
    let mut scene = gltf.load().scene;
    for name in ["first", "second"] {
        scene.add(Node::text(Text::new("a")).named(name)).unwrap();
    }
    let (loaded, warnings) = exported(&Export::new(&scene));
    let expected = json!({ "guid": "2O2Fr$t4X7Zf8NOew3FLOH", "extensions": { "mine": 1 }, "fire": [30, 60] });
    assert_eq!((loaded.scene.metadata(loaded.node("shape")).unwrap().to_json(), loaded.warnings()), (expected, vec![]));
    assert_eq!(loaded.mesh().scalars, [Scalars::new("pressure", vec![1_f32, 2.0, 3.0])]);
    assert_eq!(warnings, [r#"DIR/a.glb: glTF cannot hold text, which is left out ("first" and 1 more)"#]);
}
