//! PLY: its headers, types, colours and textures.

use glam::DVec3;
use scumble_import::ErrorKind::{Invalid, Truncated};
use scumble_scene::{AlphaMode, Texels, TextureSlot, Topology};

use crate::fixture::*;
use crate::plain::{corners, only_mesh};

const START: &str = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
const SQUARE: &str = "end_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n";
const LIST: &str = "property list uchar int vertex_indices\n";

#[test]
fn a_ply_header_may_have_remarks_and_properties_of_any_name_and_size() {
    let header = |format: &str, index: &str| {
        format!(
            "ply\nformat {format} 1\nMade by me\ncomment up to end_header\nelement vertex 1\nproperty uint64 3d id\n\
            property float x\nproperty half größe\nproperty float y\nproperty float z\n\
            element face 1\nproperty list uchar {index} vertex_indices\nend_header\n"
        )
    };
    let [x, y, z] = [1f32, 2.0, 3.0].map(f32::to_le_bytes);
    let binary = |index| {
        [header("binary_little_endian", index).as_bytes(), &[9; 8], &x, &[9; 2], &y, &z, &[3, 0, 0, 0]].concat()
    };
    for file in [(header("ascii", "int64") + "9 1 0.5 2 3\n3 0 0 0").into_bytes(), binary("uchar")] {
        assert_eq!(load("a.ply", &file).unwrap().scene.bounds().min.to_array(), [1.0, 2.0, 3.0]);
    }
    assert_eq!(load("a.ply", &binary("int64")).unwrap_err().kind(), Truncated);
    assert_eq!(load("a.ply", &binary("int24")).unwrap_err().line(), Some(12));
    assert_eq!(
        load("a.ply", header("ascii", "int").replace("property half", "proprety half").as_bytes()).unwrap_err().line(),
        Some(8)
    );
}

fn text_ply(rest: &str) -> Loaded {
    load("a.ply", format!("{START}{rest}").as_bytes()).unwrap()
}

#[test]
fn a_ply_without_faces_is_a_point_cloud_with_srgb_colours() {
    for (kind, full, grey) in [("uchar", "255", "188"), ("ushort", "65535", "48316"), ("float", "1", "0.73725")] {
        let header = ["red", "green", "blue", "scalar_Scan.Angle(°)"].map(|name| format!("property {kind} {name}\n"));
        let rows = format!("0 0 0 {full} 0 {grey} 7\nnan nan nan 0 0 0 7\n1 0 0 0 0 0 7\n1 1 0 0 0 0 7\n");
        let loaded = text_ply(&format!("{}end_header\n{rows}", header.concat()));
        let mesh = only_mesh(&loaded);
        assert_eq!((mesh.topology, &mesh.indices[..], mesh.normals.len()), (Topology::Points, &[0, 1, 2, 3][..], 0));
        assert!(glam::Vec4::from(mesh.colors[0]).abs_diff_eq([1.0, 0.0, 0.503, 1.0].into(), 1e-3), "{kind}");
        assert_eq!(loaded.scene.bounds().size(), DVec3::new(1.0, 1.0, 0.0));
    }
}

#[test]
fn a_ply_may_have_face_colours_strips_or_edges() {
    let colors = ["red", "green", "blue", "alpha"].map(|name| format!("property uchar {name}\n")).concat();
    let faces = text_ply(&format!("element face 2\n{LIST}{colors}{SQUARE}3 0 1 2 255 0 0 255\n3 2 1 3 0 0 255 51\n"));
    let mesh = only_mesh(&faces);
    let found: Vec<_> = mesh.indices.iter().map(|&index| mesh.colors[index as usize]).collect();
    assert_eq!(found, [[[1.0, 0.0, 0.0, 1.0]; 3], [[0.0, 0.0, 1.0, 0.2]; 3]].concat());
    assert_eq!(faces.scene.materials().next().unwrap().1.alpha_mode, AlphaMode::Blend);

    let strip = text_ply(&format!("element tristrips 1\n{LIST}{SQUARE}5 0 1 2 3 -1\n"));
    assert_eq!(corners(&strip), corners(&faces));
    let edges = text_ply(&format!("element edge 1\nproperty int vertex1\nproperty int vertex2\n{SQUARE}0 3\n"));
    assert_eq!((only_mesh(&edges).topology, &only_mesh(&edges).indices[..]), (Topology::Lines, &[0, 3][..]));
}

#[test]
fn binary_numbers_may_have_numpys_types_in_either_byte_order() {
    for format in ["binary_little_endian", "binary_big_endian"] {
        let header = format!(
            "ply\nformat {format} 1.0\nelement vertex 1\nproperty float16 x\nproperty int64 y\nproperty int8 z\n\
            element face 1\nproperty list uint64 int64 vertex_indices\nend_header\n"
        );
        let mut file = header.into_bytes();
        let numbers: [&[u8]; 5] = [&[0x00, 0x3e], &(-7i64).to_le_bytes(), &[0xfe], &3u64.to_le_bytes(), &[0; 24]];
        for mut bytes in numbers.map(<[u8]>::to_vec) {
            if format == "binary_big_endian" {
                bytes.reverse();
            }
            file.extend(bytes);
        }
        assert_eq!(corners(&load("a.ply", &file).unwrap()), [DVec3::new(1.5, -7.0, -2.0); 3]);
    }
}

#[test]
fn colours_and_alpha_each_have_the_range_that_their_values_show() {
    let cases = [
        ("uchar", "float", "255 0 0 0.2"),
        ("ushort", "ushort", "255 0 0 51"),
        ("int", "uchar", "65535 0 0 51"),
        ("float", "float", "255 0 0 0.2"),
        ("float", "uchar", "1.1 0 0 51"),
        ("char", "uchar", "-1 0 0 51"),
    ];
    for (kind, alpha, row) in cases {
        let header = ["Red", "GREEN", "B"].map(|name| format!("property {kind} {name}\n")).concat();
        let rows = format!("0 0 0 {row}\n").repeat(4);
        let loaded = text_ply(&format!("{header}property {alpha} Alpha\nend_header\n{rows}"));
        assert_eq!((only_mesh(&loaded).colors[0], loaded.warnings()), ([1.0, 0.0, 0.0, 0.2], vec![]), "{kind} {row}");
    }
}

#[test]
fn rows_may_lie_anyhow_on_the_lines_if_they_come_out_even() {
    let header = format!("element face 1\n{LIST}end_header\n");
    let expected = [DVec3::ZERO, DVec3::X, DVec3::Y];
    for rows in ["0 0 0 1 0 0 0 1 0 1 1 0 3 0 1 2", "0 0 0\n1 0 0\n0 1 0\n1 1 0\n3.0\n0.0 1e0 2,0"] {
        let loaded = text_ply(&format!("{header}{rows}"));
        assert_eq!((corners(&loaded), loaded.warnings()), (expected.to_vec(), vec![]));
    }
    let file = |rows: &str| load("a.ply", format!("{START}{header}0 0 0\n{rows}").as_bytes());
    let message = r#"a.ply: line 11, column 1: vertex 1 does not match the header: "1 0""#;
    assert_error(file("1 0\n0 1 0\n1 1 0\n3 0 1 2"), Invalid, message);
    assert_error(
        file("1 0 0\n0 1 0\n1 1 0\n3 0 1 1.5"),
        Invalid,
        "a.ply: face 0: index 1.5 is not among the 4 vertices",
    );
    assert_error(file("1 0 0\n0 1 0\n1 1 0\n3 0 1"), Truncated, "a.ply: the file is cut short: it ends at face 0 of 1");
}

#[test]
fn each_face_shows_the_texture_of_its_number() {
    let folder = Folder::new();
    folder.write("red.png", png([255, 0, 0, 255])).write("deep blue.png", png([0, 0, 255, 255]));
    let faces = "3 0 1 2 6 0 0 1 0 0 1 1\n3 2 1 3 6 0 1 1 0 1 1 0\n3 0 1 3 6 0 0 0 0 0 0 -1\n";
    let textures = "comment TextureFile red.png\ncomment TextureFile deep blue.png\n";
    let properties = "property list uchar float texcoord\nproperty int texnumber\n";
    folder.write("shape.ply", format!("{START}{textures}element face 3\n{LIST}{properties}{SQUARE}{faces}"));
    let loaded = folder.load("shape.ply").unwrap();
    let (scene, mut found) = (&loaded.scene, Vec::new());
    for part in scene.content(loaded.node("shape")).unwrap().parts() {
        let texture = scene.material(part.material).unwrap().textures.get(&TextureSlot::Color);
        let texels = texture.map(|used| scene.texture(used.texture).unwrap().texels.clone());
        found.push((texels, scene.mesh(part.mesh).unwrap().uvs[0][0].to_array()));
    }
    let [blue, red] = [[0, 0, 255, 255], [255, 0, 0, 255]].map(|pixel| Some(Texels::Rgba8(pixel.to_vec())));
    assert_eq!(found, [(blue, [0.0, 1.0]), (red, [0.0, 0.0]), (None, [0.0, 1.0])]);
    assert_eq!(loaded.warnings(), [""; 0]);
}

#[test]
fn whatever_is_left_out_is_named() {
    let loaded = text_ply(&format!(
        "comment TextureFile skin.png\nelement face 2\n{LIST}property float quality\nelement camera 1\n\
        property float focal\nelement range_grid 0\n{SQUARE}3 0 1 2 0.5\n2 0 1 0.5\n35\n3 1 2 3 0.5\n"
    ));
    let expected = [
        r#"a.ply: these elements are ignored: "camera""#,
        "a.ply: it holds more data than its header describes; the rest is ignored",
        r#"a.ply: no texture coordinates refer to these textures: "skin.png""#,
        "a.ply: faces or lines with too few corners are left out; it has 1",
    ];
    assert_eq!(loaded.warnings(), expected);
    let mesh = loaded.scene.meshes().next().unwrap().1;
    assert_eq!(mesh.face_scalars, [scumble_scene::Scalars::new("quality", vec![0.5_f32])]);
}
