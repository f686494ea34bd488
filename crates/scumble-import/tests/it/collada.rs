//! COLLADA.

use scumble_import::{ErrorKind, Options};
use scumble_scene::{Color, Mesh, TextureSlot, Topology, Wrap};

use crate::fixture::*;

const FILE: &str = include_str!("corpus/everything.dae");

fn area(mesh: &Mesh) -> f32 {
    let corners =
        mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|index| mesh.positions[index as usize]));
    corners.map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).sum()
}

#[test]
fn nodes_are_placed_in_metres_and_share_what_they_use() {
    let loaded = load_upright("a.dae", FILE).unwrap();
    assert_eq!((loaded.names(), loaded.imported.metres_per_unit), (vec!["moved", "Tür", "raised", "Tür"], Some(0.01)));
    loaded.assert_bounds([0.0; 3], [5.0, 4.0, 2.5]);
    assert_eq!(loaded.scene.meshes().count(), 5);
    let facts = loaded.scene.inherited_metadata(loaded.node("Tür")).unwrap();
    assert_eq!(facts.to_json(), serde_json::json!({ "title": "Tür & Tor", "id": "guid-1" }));
    // The library stands it along the scene's axis.
    load_with(|scene| scumble_import::load(scene, corpus("everything.dae")))
        .unwrap()
        .assert_bounds([0.0, 0.0, -4.0], [5.0, 2.5, 0.0]);
}

#[test]
fn every_kind_of_primitive_has_its_area_and_its_material() {
    let loaded = load_upright("a.dae", FILE).unwrap();
    let parts = loaded.scene.content(loaded.node("Tür")).unwrap().parts();
    let meshes = Vec::from_iter(parts.iter().map(|part| loaded.scene.mesh(part.mesh).unwrap()));
    assert_eq!(Vec::from_iter(meshes[..4].iter().map(|mesh| area(mesh))), [1e4, 15e4, 16e4, 1e4]);
    assert_eq!((meshes[4].topology, &meshes[4].indices[..]), (Topology::Lines, &[0, 1, 1, 2][..]));
    assert_eq!(meshes[0].uvs[0][0].to_array(), [0.25, 0.0]);
    let [dotted, glass] = [0, 1].map(|part| loaded.scene.material(parts[part].material).unwrap());
    assert_eq!(dotted.textures[&TextureSlot::Color].sampler.wrap, [Wrap::Clamp, Wrap::Repeat]);
    assert_eq!(glass.color, Color::rgba(1.0, 0.0, 0.0, 0.25));
}

#[test]
fn one_normal_for_all_corners_is_taken_for_none() {
    let normal = r#"<source id="n"><float_array>1 0 0</float_array></source><vertices"#;
    let input = r##"<input semantic="NORMAL" source="#n" offset="1"/><vcount>"##;
    let loaded = load_upright("a.dae", FILE.replace("<vertices", normal).replace("<vcount>", input)).unwrap();
    assert!(!loaded.scene.mesh(loaded.part("Tür").mesh).unwrap().normals.contains(&glam::Vec3::X));
}

#[test]
fn cycles_and_nodes_that_multiply_are_refused() {
    let circle = FILE.replace("</instance_geometry>", r##"</instance_geometry><instance_node url="#guid-1"/>"##);
    assert_fault(load_upright("a.dae", circle), ErrorKind::Cycle, r#""Tür" contains itself"#);
    let twice =
        |n: u32| format!(r##"<node id="n{n}"><instance_node url="#n{0}"/><instance_node url="#n{0}"/></node>"##, n + 1);
    let bomb = format!(
        r#"<COLLADA><visual_scene>{}<node id="n80"/></visual_scene></COLLADA>"#,
        String::from_iter((0..80).map(twice))
    );
    assert_fault(load_upright("a.dae", bomb), ErrorKind::Limit, "nodes");
    let deep = format!("<COLLADA>{}", "<node>".repeat(100));
    assert_fault(
        load_with(|scene| Options::new().max_nesting(50).load_bytes(scene, "a.dae", deep.as_bytes())),
        ErrorKind::Limit,
        "50",
    );
    assert_fault(
        load_upright("a.dae", FILE.replace("4 7 5 6", "4 7 5 8")),
        ErrorKind::Invalid,
        "index 8 is past its 8 positions",
    );
}
