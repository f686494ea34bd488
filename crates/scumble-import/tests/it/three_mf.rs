//! 3MF.

use scumble_import::ErrorKind;
use scumble_scene::{Color, TextureSlot};

use crate::exercise::three_mf;
use crate::fixture::*;

const MODEL: &str = include_str!("corpus/everything.model");

#[test]
fn components_share_meshes_that_have_their_colours_and_textures() {
    let loaded = load_upright("a.3mf", three_mf(MODEL.as_bytes(), &[])).unwrap();
    assert_eq!((loaded.names(), loaded.warnings()), (vec!["pair", "wedge", "wedge"], vec![]));
    loaded.assert_bounds([8.0, 0.0, 0.0], [11.0, 2.0, 4.0]);
    let facts = loaded.scene.inherited_metadata(loaded.node("wedge")).unwrap();
    assert_eq!(facts.to_json(), serde_json::json!({ "Title": "Keil", "partnumber": "W-1" }));

    let parts = loaded.scene.content(loaded.node("wedge")).unwrap().parts();
    let [plain, colored, textured] = [0, 1, 2]
        .map(|n| (loaded.scene.mesh(parts[n].mesh).unwrap(), loaded.scene.material(parts[n].material).unwrap()));
    assert_eq!(
        (plain.0.triangle_count(), plain.1.color, loaded.scene.meshes().count()),
        (2, Color::rgb(1.0, 0.0, 0.0), 3)
    );
    let corners = Vec::from_iter(colored.0.indices.iter().map(|&index| colored.0.colors[index as usize]));
    assert_eq!(corners, [[0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0], [0.0, 0.0, 1.0, 1.0]]);
    assert!(textured.1.textures.contains_key(&TextureSlot::Color) && textured.0.uvs[0][0].to_array() == [0.25, 0.0]);
}

#[test]
fn a_slicers_project_has_its_parts_in_other_files_with_their_names_and_filaments() {
    let component = |id| format!(r#"<component p:path="/3D/Objects/a.model" objectid="{id}"/>"#);
    let object = format!(r#"<object id="9"><components>{}{}</components></object>"#, component(1), component(2));
    let main = format!(r#"<model><resources>{object}</resources><build><item objectid="9"/></build></model>"#);
    let mesh = r#"<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices>
        <triangles><triangle v1="0" v2="1" v3="2"/><triangle v1="0" v2="2" v3="1" paint_color="4"/></triangles></mesh>"#;
    let objects = format!(
        r#"<model><resources><object id="1">{mesh}</object><object id="2">{mesh}</object></resources></model>"#
    );
    let settings = r#"<config><object id="9"><metadata key="name" value="Clip"/><metadata key="extruder" value="2"/>
        <part id="1" subtype="normal_part"><metadata key="name" value="Body"/></part>
        <part id="2" subtype="modifier_part"><metadata key="name" value="Denser"/></part></object></config>"#;
    let others = [
        ("3D/Objects/a.model", &*objects),
        ("Metadata/model_settings.config", settings),
        ("Metadata/project_settings.config", r##"{ "filament_colour": ["#FF0000", "#0000FF"] }"##),
    ];
    let loaded = load_upright("a.3mf", three_mf(main.as_bytes(), &others)).unwrap();
    assert_eq!(loaded.names(), ["Clip", "Body", "Denser"]);
    assert!(!loaded.scene.properties(loaded.node("Denser")).unwrap().visible);
    let parts = loaded.scene.content(loaded.node("Body")).unwrap().parts();
    let colors = Vec::from_iter(parts.iter().map(|part| loaded.scene.material(part.material).unwrap().color));
    assert_eq!(colors, [Color::rgb(0.0, 0.0, 1.0), Color::rgb(1.0, 0.0, 0.0)]);
}

#[test]
fn what_is_wrong_with_an_archive_is_named() {
    let changed = |old, new| load_upright("a.3mf", three_mf(MODEL.replace(old, new).as_bytes(), &[]));
    assert_fault(changed(r#"<component objectid="5"/>"#, r#"<component objectid="6"/>"#), ErrorKind::Cycle, "cycle");
    assert_fault(changed(r#"<item objectid="6""#, r#"<item objectid="7""#), ErrorKind::Invalid, "has no object 7");
    assert_fault(changed("/material/", "/beamlattice/"), ErrorKind::RequiredExtension, "beamlattice");
    assert_fault(changed(r#"v3="1"/>"#, r#"v3="4"/>"#), ErrorKind::Invalid, "object 5: index 4 is past its 4 vertices");
    let padded = three_mf(format!("{MODEL}{}", " ".repeat(2 << 20)).as_bytes(), &[]);
    let options = scumble_import::Options::new().max_bytes(1 << 20);
    assert_fault(load_with(|scene| options.load_bytes(scene, "a.3mf", &padded)), ErrorKind::Limit, "bytes");
}
