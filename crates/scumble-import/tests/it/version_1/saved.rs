//! The keys that a save needs: changes to files, lists of assets, binary arrays, skins, clips and robots.

use glam::{Mat4, Quat, Vec3};
use scumble_scene::*;
use serde_json::json;

use super::fixture;
use crate::fixture::*;

pub fn write_companions(folder: &Folder) {
    let mut binary = bytemuck::cast_slice(&[Mat4::from_translation(Vec3::X), Mat4::IDENTITY]).to_vec();
    binary.extend(png([1, 2, 3, 4]));
    binary.resize(256, 0);
    image::RgbaImage::new(4, 4).write_with_encoder(image::codecs::png::PngEncoder::new(&mut binary)).unwrap();
    binary.resize(384, 0);
    let visual = r#"<visual><geometry><mesh filename="package://gone/tip.obj"/></geometry></visual>"#;
    let joint = |name, kind, child| {
        format!(r#"<joint name="{name}" type="{kind}"><parent link="base"/><child link="{child}"/></joint>"#)
    };
    let links = format!(r#"<link name="base"/><link name="tip">{visual}</link><link name="spare"/>"#);
    let robot =
        format!("<robot>{links}{}{}</robot>", joint("slide", "prismatic", "tip"), joint("bolt", "fixed", "spare"));
    let mut gltf = Gltf::triangle();
    gltf.image([5; 4]);
    gltf.material(json!({ "name": "plain", "emissiveTexture": { "index": 0 } }));
    let red = gltf.push("materials", json!({ "name": "red" }));
    gltf.json["extensions"] = json!({ "KHR_materials_variants": { "variants": [{ "name": "red" }] } });
    gltf.primitive()["extensions"] =
        json!({ "KHR_materials_variants": { "mappings": [{ "material": red, "variants": [0] }] } });
    folder.write("a.bin", binary).write("arm.urdf", robot).write("a.gltf", gltf.glb());
}

#[test]
fn a_file_has_its_settings_swaps_and_changes() {
    let loaded = fixture("saved");
    assert_eq!(loaded.names()[..7], ["held", "base", "", "tip visual", "adopted", "variant", "shape"]);
    assert_eq!(loaded.names().last(), Some(&"last"));
    loaded.assert_at("adopted", [2.0, 0.0, 0.0]);
    let tip = loaded.scene.parent(loaded.node("adopted")).unwrap().unwrap();
    assert_eq!(loaded.scene.properties(tip).unwrap().class_label, Some(4));
    assert_eq!((loaded.part("tip visual"), loaded.material().name.as_deref()), (loaded.part("skinned"), Some("red")));
    let facts = loaded.scene.inherited_metadata(loaded.node("skinned")).unwrap();
    assert_eq!((facts.to_json(), loaded.scene.time()), (json!({ "site": "yard", "guid": "x" }), 1.5));
}

#[test]
fn lists_and_arrays_hold_what_nodes_use() {
    let loaded = fixture("saved");
    let (scene, node) = (&loaded.scene, |name| loaded.scene.node(loaded.node(name)).unwrap());
    let skinned = node("skinned");
    let joints = skinned.skin.as_ref().unwrap().joints();
    assert!(joints[0] == (loaded.node("lens"), Mat4::from_translation(Vec3::X)) && !scene.contains(joints[1].0));
    assert_eq!(
        (skinned.transform.shear.x, skinned.instances.unwrap()[0].transform.shear.y, skinned.morph_weights),
        (0.5, 1.0, vec![0.25])
    );

    let [own, taken] = skinned.content.parts() else { panic!("it has two parts") };
    let (mesh, material) = (scene.mesh(own.mesh).unwrap(), scene.material(own.material).unwrap());
    assert_eq!(
        (mesh.tangents[0][3], mesh.uvs[1][0].x, mesh.morph_targets[0].normals[0], mesh.lods[0].below),
        (-1.0, 0.5, Vec3::X, 8.0)
    );
    assert_eq!(mesh.scalars, [Scalars::new("d", vec![9_u8])]);
    let TextureRef { texture, sampler, uv_set, uv_transform, .. } = material.textures[&TextureSlot::Color];
    assert_eq!((sampler.magnify, sampler.mipmaps, sampler.wrap), (Filter::Nearest, None, [Wrap::Repeat, Wrap::Clamp]));
    assert_eq!((uv_set, uv_transform.to_cols_array()), (1, [2.0, 0.0, 0.0, 2.0, 0.0, 1.0]));
    assert_eq!(scene.texture(texture).unwrap(), &Texture::rgba8([1, 1], [1, 2, 3, 4]).named("held"));
    assert_eq!(material.shader, Some(MaterialShader::new("// code").named("own")));
    assert_eq!(
        (scene.mesh(taken.mesh).unwrap().triangle_count(), scene.material(taken.material).unwrap().name.as_deref()),
        (1, Some("plain"))
    );

    let mut expected = Instance::at([1.0, 2.0, 3.0]).tint([1.0, 0.0, 0.0]).visible(false);
    expected.transform = expected.transform.with_rotation(Quat::from_xyzw(1.0, 0.0, 0.0, 0.0)).with_scale([2.0; 3]);
    (expected.transform.shear, expected.payload, expected.class_label) = (Vec3::Z, Payload([1, 2, 3, 4]), Some(7));
    assert_eq!(node("many").instances, Some(vec![expected]));
    let (Content::Sdf(shape), Content::Lines(lines)) = (node("many").content, node("strips").content) else {
        panic!("other kinds")
    };
    assert_eq!((shape.sdf.distance([3.0, 0.0, 0.0]), lines.segment(1)), (1.5, Some([2, 3])));
    assert_eq!(scene.point_scalars(loaded.node("cloud"), 0).unwrap(), [("b", 0.1)]);
    assert_eq!(node("bare").content, Node::path(PathShape::new(Path::circle(1.0)).stroke_behind(true)).content);
    assert_eq!(node("bare").clip.unwrap().paths().len(), 2);
    assert!(matches!(node("last").content, Content::Light(light) if !light.scaled));
}

#[test]
fn clips_robots_cameras_and_the_view_find_their_nodes() {
    let mut loaded = fixture("saved");
    // The clip lasts two seconds, and loops.
    loaded.imported.pose(&mut loaded.scene, 2.5).unwrap();
    let view = loaded.imported.view(&loaded.scene, [8, 8]).unwrap();
    assert_eq!((view.camera.position.x, view.camera.projection), (1.0, Projection::perspective(30_f32.to_radians())));
    assert_eq!(loaded.scene.morph_weights(loaded.node("skinned")).unwrap(), [0.75]);
    assert_eq!(loaded.scene.material(loaded.part("skinned").material).unwrap().roughness, 0.125);
    assert_eq!(loaded.imported.cameras[1].camera(&loaded.scene).unwrap().forward(), glam::DVec3::Z);
    assert_eq!(view.visibility.isolated.as_deref(), Some(&[loaded.node("skinned")][..]));
    assert_eq!(
        view.visibility.ghost,
        Some(Ghost::all_but([loaded.node("lens")]).tint([1.0, 1.0, 1.0, 0.5]).pickable(true))
    );
    assert_eq!(view.environment.unwrap().rotation, Quat::from_xyzw(1.0, 0.0, 0.0, 0.0));

    let robot = &loaded.imported.robots[1];
    robot.set_joint(&mut loaded.scene, "a", 0.25).unwrap();
    loaded.assert_at("adopted", [2.25, 5.0, 0.0]);
    assert!((robot.joint("b").unwrap().value(&loaded.scene).unwrap() - 1.0).abs() < 1e-6);

    use Diagnostic::*;
    let names = ["view-draw-calls", "view-overdraw", "view-depth", "view-normals", "saved"];
    let found = names.map(fixture).map(|it| it.imported.view(&it.scene, [8, 8]).unwrap().diagnostic);
    assert_eq!(found, [DrawCalls, Overdraw, Depth, Normals, Ids].map(Some));
}
