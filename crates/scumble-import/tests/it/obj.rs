//! OBJ and MTL.

use glam::{Vec2, Vec3};
use scumble_import::ErrorKind::Invalid;
use scumble_scene::{AlphaMode, Texels, TextureSlot, Topology};

use crate::fixture::*;
use crate::plain::corners;

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\n";

fn obj(text: &str) -> Loaded {
    load("a.obj", text.as_bytes()).unwrap()
}

/// A triangle named "shape" whose material has these statements.
fn with_material(folder: &Folder, statements: &str) -> Loaded {
    folder.write("Modèle 1.obj", format!("mtllib my lib.mtl\n{SQUARE}o shape\nusemtl\tred paint\nf 1/1 2/2 3/3\n"));
    folder.write("my lib.mtl", format!("\u{feff}newmtl red paint\r\n{statements}\r\n"));
    folder.load("Modèle 1.obj").unwrap()
}

#[test]
fn a_concave_polygon_keeps_its_area_and_its_winding() {
    // An L of area 3, starting at a corner from which a fan would cover the notch.
    let loaded = obj("v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 \\\n 4 5 6 # the L\n");
    let areas: Vec<_> = corners(&loaded).chunks(3).map(|c| (c[1] - c[0]).cross(c[2] - c[0]).z / 2.0).collect();
    assert!(areas.iter().all(|&area| area >= 0.0) && areas.iter().sum::<f64>() == 3.0, "{areas:?}");
}

#[test]
fn objects_hold_their_groups_and_a_group_may_be_resumed() {
    let loaded =
        obj(&format!("{SQUARE}f 1 2 3\no car\ng left door\nf 1 2 3\ng roof\nf 1 3 4\ng left door\nf 1 3 4\no x"));
    assert_eq!(loaded.names(), ["a", "car", "left door", "roof"]);
    assert_eq!(loaded.scene.name_path(loaded.node("roof")).unwrap(), ["a.obj", "car", "roof"]);
    assert_eq!(loaded.scene.mesh(loaded.part("left door").mesh).unwrap().triangle_count(), 2);
}

#[test]
fn given_normals_are_kept_and_the_rest_are_made() {
    let loaded = obj(&format!("{SQUARE}vn 0 0.6 0.8\nvn 0 0 0\nf 1//1 2//1 3//2\nf 1/1 3/2 4/3\n"));
    let normals: Vec<_> = loaded.scene.meshes().map(|(_, mesh)| mesh.normals.clone()).collect();
    assert_eq!(normals, [[Vec3::new(0.0, 0.6, 0.8), Vec3::new(0.0, 0.6, 0.8), Vec3::Z], [Vec3::Z; 3]]);
}

#[test]
fn polylines_points_and_bare_vertices_are_no_triangles() {
    let kinds = |text: &str| obj(text).scene.meshes().map(|(_, m)| (m.topology, m.indices.len())).collect::<Vec<_>>();
    assert_eq!(kinds(&format!("{SQUARE}l 1 2 3\np 1 4")), [(Topology::Lines, 4), (Topology::Points, 2)]);
    assert_eq!(kinds(SQUARE), [(Topology::Points, 4)]);
}

#[test]
fn vertex_colours_may_be_fractions_or_bytes_and_some_may_be_missing() {
    for full in ["1", "255"] {
        let loaded = obj(&format!("o shape\nv 0 0 0 {full} 0 0\nv 1 0 0 0 {full} 0 1\nv 0 1 0\nf 1 2 3"));
        assert_eq!(loaded.mesh().colors, [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [1.0; 4]]);
    }
}

#[test]
fn a_wrong_index_is_an_error_with_its_line() {
    for index in ["5", "0", "-5"] {
        let cause = format!(r#"vertex {index} does not exist (the file has 4, counted from 1): "f 1 2 {index}""#);
        let text = format!("{SQUARE}f 1 2 {index}");
        assert_error(load("a.obj", text.as_bytes()), Invalid, &format!("a.obj: line 8, column 1: {cause}"));
    }
}

#[test]
fn an_empty_model_is_a_warning_and_other_text_an_error() {
    assert_eq!(obj("# nothing\no empty").warnings(), ["a.obj: it has no geometry"]);
    let message = r#"a.obj: line 1, column 1: the file has no vertices, and does not look like OBJ: "<html>""#;
    assert_error(load("a.obj", b"<html>"), Invalid, message);
}

#[test]
fn a_material_becomes_metallic_roughness() {
    let loaded = with_material(&Folder::new(), "\tKd 0.5\nKs 1\nKe 1 2 3\nNs 250\nTr 0.25\nPm 1\nillum 2.0\nmap_Kd");
    let material = loaded.material();
    assert_eq!((material.color, material.emissive), ([0.5, 0.5, 0.5, 0.75].into(), [1.0, 2.0, 3.0].into()));
    assert_eq!((material.roughness, material.metallic, material.name.as_deref()), (0.5, 1.0, Some("red paint")));
    assert_eq!(loaded.warnings(), [""; 0]);
}

#[test]
fn a_texture_is_found_however_its_path_is_spelt() {
    let folder = Folder::new();
    folder.write("maps/old wood.png", png([1, 2, 3, 255]));
    for path in [r"maps\old wood.png", r".\Maps\OLD WOOD.PNG", r"C:\Users\me\maps\old wood.png", "maps/old%20wood.png"]
    {
        let loaded = with_material(&folder, &format!("Kd 0 0 0\nmap_Kd -s 2 4 1 -o 0.5 -clamp on {path}"));
        let (material, mesh) = (loaded.material(), loaded.mesh());
        assert_eq!((loaded.warnings(), material.color), (vec![], [1.0; 3].into()));
        // The third corner is at (1, 1) in the file, and so at (2.5, 4) with V up.
        let transform = material.textures[&TextureSlot::Color].uv_transform;
        assert_eq!(transform.transform_point2(mesh.uvs[0][2]), Vec2::new(2.5, -3.0));
    }
}

#[test]
fn opacity_joins_the_colour_and_only_a_blue_bump_map_is_normals() {
    let folder = Folder::new();
    folder.write("leaf.png", png([10, 200, 30, 255])).write("grey.png", png([128, 128, 128, 255]));
    folder.write("blue.png", png([128, 128, 255, 255]));
    let loaded = with_material(&folder, "map_Kd leaf.png\nmap_d grey.png\nbump grey.png");
    let textures: Vec<_> = loaded.scene.textures().map(|(_, texture)| &texture.texels).collect();
    assert_eq!(textures, [&Texels::Rgba8(vec![10, 200, 30, 128])]);
    assert_eq!(loaded.material().alpha_mode, AlphaMode::Blend);

    let loaded = with_material(&folder, "map_Bump -bm 0.5 blue.png");
    assert_eq!((loaded.material().normal_scale, &loaded.mesh().tangents[..]), (0.5, &[[1.0, 0.0, 0.0, 1.0]; 3][..]));
}

#[test]
fn a_missing_texture_or_library_is_one_warning_and_the_model_shows() {
    let folder = Folder::new();
    let warnings = |loaded: Loaded| {
        assert_eq!(corners(&loaded).len(), 3);
        loaded.warnings().iter().map(|warning| folder.shorten(warning)).collect::<Vec<_>>()
    };
    let expected = r#"DIR/my lib.mtl: texture "gone.png" not found (looked in DIR); it is left out"#;
    assert_eq!(warnings(with_material(&folder, "map_Kd gone.png")), [expected]);
    folder.write("a.obj", format!("mtllib gone.mtl\n{SQUARE}usemtl red\nf 1 2 3"));
    let expected = r#"DIR/a.obj: material library "gone.mtl" not found (looked in DIR); its materials are left out"#;
    assert_eq!(warnings(folder.load("a.obj").unwrap()), [expected]);
}

#[test]
fn a_texture_may_lie_beside_the_library_and_an_invisible_material_is_a_warning() {
    let folder = Folder::new();
    folder.write("a.obj", "mtllib a.mtl\nv 0 0 0\nusemtl m\np 1").write("wood.png", png([1; 4]));
    let loaded = folder.write("a.mtl", "newmtl m\nTr 1\nmap_Kd ..\\maps\\wood.png").load("a.obj").unwrap();
    assert_eq!(loaded.scene.textures().count(), 1);
    let warning = r#"DIR/a.mtl: material "m" is fully transparent; if it should be opaque, give it "d 1""#;
    assert_eq!(folder.shorten(loaded.warnings().concat()), warning);
}
