//! MTL: finding an OBJ file's materials, and converting them.

use std::io::Cursor;

use glam::Vec2;
use image::ImageFormat;
use scumble_scene::{AlphaMode, Color, Texels, TextureSlot};

use crate::fixture::*;
use crate::obj::SQUARE;
use crate::plain::corners;

const RED: [u8; 4] = [255, 0, 0, 255];

/// A triangle named "shape" whose material has these statements.
fn with_material(folder: &Folder, statements: &str) -> Loaded {
    folder.write("Modèle 1.obj", format!("mtllib my lib.mtl\n{SQUARE}o shape\nusemtl\tred paint\nf 1/1 2/2 3/3\n"));
    folder.write("my lib.mtl", format!("\u{feff}newmtl red paint\r\n{statements}\r\n"));
    folder.load("Modèle 1.obj").unwrap()
}

/// A triangle named "shape" that follows these statements, with this library beside it as "a.mtl".
fn with_library(statements: &str, library: &str) -> (Loaded, Vec<String>) {
    let folder = Folder::new();
    folder.write("a.obj", format!("{SQUARE}o shape\n{statements}\nf 1 2 3")).write("a.mtl", library);
    let loaded = folder.load("a.obj").unwrap();
    let warnings = loaded.warnings().iter().map(|warning| folder.shorten(warning)).collect();
    (loaded, warnings)
}

fn texel(loaded: &Loaded, slot: TextureSlot) -> [u8; 4] {
    match &loaded.scene.texture(loaded.material().textures[&slot].texture).unwrap().texels {
        Texels::Rgba8(bytes) => bytes[..4].try_into().unwrap(),
        other => panic!("{other:?}"),
    }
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
    let loaded = folder.write("a.mtl", "newmtl m\nd 0\nmap_Kd ..\\maps\\wood.png").load("a.obj").unwrap();
    assert_eq!(loaded.scene.textures().count(), 1);
    let warning = r#"DIR/a.mtl: material "m" is fully transparent; if it should be opaque, give it "d 1""#;
    assert_eq!(folder.shorten(loaded.warnings().concat()), warning);
}

#[test]
fn tr_1_alone_is_opaque() {
    let cases =
        [("Tr 1", 1.0), ("d 1\nTr 1", 1.0), ("Tr 0", 1.0), ("d 0\nTr 0", 1.0), ("Tr 0,75", 0.25), ("d 0.5\nTr 1", 0.5)];
    for (statements, alpha) in cases {
        let loaded = with_material(&Folder::new(), statements);
        assert_eq!((loaded.material().color.a, loaded.warnings()), (alpha, vec![]), "{statements}");
    }
}

#[test]
fn a_file_with_no_usemtl_takes_the_only_material_there_is() {
    let (loaded, warnings) = with_library("mtllib a.mtl", "newmtl red\nKd 1 0 0");
    assert_eq!((loaded.material().color, warnings), ([1.0, 0.0, 0.0].into(), vec![]));
    let (loaded, warnings) = with_library("mtllib a.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1");
    assert_eq!(loaded.material().color, [0.6; 3].into());
    assert_eq!(warnings, [r#"DIR/a.obj: it has no "usemtl" to choose among "red", "blue", so none is used"#]);
}

#[test]
fn the_library_with_the_models_name_stands_in_for_a_missing_one() {
    let instead = r#"DIR/a.obj: material library "old.mtl" not found; "a.mtl" is read instead"#;
    for (statements, expected) in [("usemtl red", &[][..]), ("mtllib old.mtl\nusemtl red", &[instead])] {
        let (loaded, warnings) = with_library(statements, "newmtl red\nKd 1 0 0");
        assert_eq!(loaded.material().color, [1.0, 0.0, 0.0].into());
        assert_eq!(warnings, expected);
    }
}

#[test]
fn comments_are_no_part_of_names_but_a_hash_may_be() {
    let names =
        ["Material", "Material #25", "Material #26 # lid", "#ff0000", "Paint #aa", "Paint #bb", "old oak #dark"];
    let library: String = names.iter().zip(1..).map(|(name, n)| format!("newmtl {name}\nKe {n} # glow\n")).collect();
    let cases = [
        ("Material #the front", 1.0),
        ("Material #25", 2.0),
        ("Material #26", 3.0),
        ("#ff0000 # red", 4.0),
        ("Paint #aa # first", 5.0),
        ("\"Old_Oak\"", 7.0),
    ];
    for (name, glow) in cases {
        let (loaded, warnings) = with_library(&format!("mtllib a.mtl #paints\nusemtl {name}"), &library);
        assert_eq!((loaded.material().emissive.r, warnings), (glow, vec![]), "{name}");
    }
    let (_, warnings) = with_library("mtllib a.mtl\nusemtl Material #27", &library);
    assert_eq!(warnings, [r#"DIR/a.obj: material "Material #27" is in none of its material libraries"#]);
}

#[test]
fn a_maps_options_and_comment_may_follow_its_name() {
    let folder = Folder::new();
    for name in ["t.png", "t #2.png", "wood -o 1.png", "-dark wood.png"] {
        folder.write(name, png(RED));
        for line in ["@ -s 2 2 1", "-clamp off @ -S 2,0 2 -mm 0 1 # label", "-s 2 2 @ #label", "-blendu on -s 2 2 1 @"]
        {
            let loaded = with_material(&folder, &format!("map_Kd {}", line.replace('@', name)));
            assert_eq!(loaded.warnings(), [""; 0], "{line}");
            let used = loaded.material().textures[&TextureSlot::Color];
            assert_eq!(loaded.scene.texture(used.texture).unwrap().name.as_deref(), Some(name));
            assert_eq!(used.uv_transform.transform_vector2(Vec2::ONE), Vec2::splat(2.0));
        }
    }
    // Only the disk tells this from a comment.
    let loaded = with_material(folder.write("t #b.png", png([9; 4])), "map_Kd t #b.png");
    assert_eq!(texel(&loaded, TextureSlot::Color), [9; 4]);
}

#[test]
fn colours_run_to_255_if_any_in_the_library_does() {
    let color = |others: &str, own: &str| {
        with_library("mtllib a.mtl\nusemtl own", &format!("newmtl other\nKd {others}\nnewmtl own\nKd {own}"))
            .0
            .material()
            .color
    };
    assert_eq!(color("0 0 0", "255 51 0"), Color::from([1.0, 0.2, 0.0]));
    assert_eq!(color("255 0 0", "1 1 1"), Color::from([1.0 / 255.0; 3]));
    assert_eq!(color("255 0 0", "1 0.5 0"), Color::from([1.0, 0.5, 0.0]));
    assert_eq!(color("0 0 0", "1.25 1 1"), Color::from([1.25, 1.0, 1.0]));
}

#[test]
fn maps_of_roughness_and_metalness_share_one_texture() {
    let folder = Folder::new();
    folder.write("rough.png", png([40, 40, 40, 255])).write("packed.png", png([10, 20, 30, 255]));
    let cases = [
        ("Ns 250\nPm 0\nmap_Pr rough.png\nmap_Pm -imfchan r packed.png", [40, 10], [1.0, 1.0]),
        ("map_Pr packed.png\nmap_Pm packed.png", [20, 30], [1.0, 1.0]),
        ("Pr 0.25\nmap_Pm rough.png", [255, 40], [0.25, 1.0]),
        ("map_Pr rough.png", [40, 255], [1.0, 0.0]),
    ];
    for (statements, channels, factors) in cases {
        let loaded = with_material(&folder, statements);
        assert_eq!(texel(&loaded, TextureSlot::MetallicRoughness)[1..3], channels);
        assert_eq!([loaded.material().roughness, loaded.material().metallic], factors);
        assert_eq!((loaded.scene.textures().count(), loaded.warnings()), (1, vec![]));
    }
    let loaded = with_material(&folder, "Pc 0.5\nPcr 0.25\nmap_Ps rough.png");
    let material = loaded.material();
    assert_eq!((material.clearcoat, material.clearcoat_roughness, material.sheen_color), (0.5, 0.25, Color::WHITE));
    assert_eq!(texel(&loaded, TextureSlot::SheenColor), [40, 40, 40, 255]);
}

#[test]
fn materials_with_the_same_maps_share_what_is_baked() {
    let folder = Folder::new();
    let maps = "map_Kd t.png\nmap_d grey.png\nmap_Pr grey.png";
    folder.write("t.png", png(RED)).write("grey.png", png([99, 99, 99, 255]));
    folder.write("a.mtl", format!("newmtl a\n{maps}\nnewmtl b\n{maps}"));
    folder.write("a.obj", format!("mtllib a.mtl\n{SQUARE}usemtl a\nf 1 2 3\nusemtl b\nf 1 3 4"));
    assert_eq!(folder.load("a.obj").unwrap().scene.textures().count(), 2);
}

#[test]
fn a_texture_may_be_a_gif_or_a_tiff() {
    for format in [ImageFormat::Gif, ImageFormat::Tiff] {
        let mut file = Cursor::new(Vec::new());
        image::RgbaImage::from_pixel(2, 2, RED.into()).write_to(&mut file, format).unwrap();
        let folder = Folder::new();
        let loaded = with_material(folder.write("picture", file.into_inner()), "map_Kd picture");
        assert_eq!(texel(&loaded, TextureSlot::Color), RED);
    }
}

#[test]
fn whatever_is_left_out_is_named_but_not_what_every_export_has() {
    let folder = Folder::new();
    folder.write("t.png", png(RED));
    let usual = "Ns 10\nNi 1.5\nd 1\nTr 0\nTf 1 1 1\nillum 2\nKa 0 0 0\nKs 0.5 0.5 0.5\nmap_Ka t.png\nmap_Kd t.png";
    assert_eq!(with_material(&folder, usual).warnings(), [""; 0]);
    let loaded = with_material(&folder, "map_Ks t.png\ndisp t.png\nKd red\nmap_Kd -mm 0.5 2 t.png\nbump t.png");
    let expected = [
        r#""map_Ks" is not supported, and is ignored"#,
        r#""disp" is not supported, and is ignored"#,
        r#"line 4, column 1: this line cannot be read, and is ignored: "Kd red""#,
        r#"the map option "-mm" is not supported, and is ignored"#,
        r#"the bump map "t.png" is ignored, as only one map of normals is used, and none of heights"#,
    ];
    let found: Vec<_> = loaded.warnings().iter().map(|warning| folder.shorten(warning)).collect();
    assert_eq!(found, expected.map(|warning| format!("DIR/my lib.mtl: {warning}")));
}

#[test]
fn a_fan_has_the_same_tangents_however_many_triangles_meet_in_it() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl a\nnorm n.png").write("n.png", png([128, 128, 255, 255]));
    for (count, mirror) in [(8, 1.0), (8, -1.0), (20_000, 1.0), (20_000, -1.0)] {
        let mut text = "mtllib a.mtl\no shape\nv 0 0 0\nvt 0 0\n".to_owned();
        for n in 0..count {
            let (y, x) = (std::f32::consts::TAU * n as f32 / count as f32).sin_cos();
            let (from, to) = (n + 2, (n + 1) % count + 2);
            text += &format!("v {x} {y} 0\nvt {} {y}\nf 1/1 {from}/{from} {to}/{to}\n", x * mirror);
        }
        let loaded = folder.write("a.obj", text).load("a.obj").unwrap();
        let tangents = &loaded.mesh().tangents;
        let is_right = |&tangent| glam::Vec4::from(tangent).abs_diff_eq([mirror, 0.0, 0.0, mirror].into(), 0.01);
        assert!(tangents.len() > count && tangents.iter().all(is_right), "{count}: {:?}", &tangents[..3]);
    }
}
