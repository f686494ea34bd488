//! STL and PLY, and what they share with OBJ: normals, precision, the up axis, and files as people save them.

use std::fmt::Write;

use glam::{DVec3, Vec3};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use scumble_import::ErrorKind::{Invalid, Truncated};
use scumble_import::{Options, UpAxis};
use scumble_scene::{AlphaMode, Topology};
use serde_json::json;

use crate::exercise::exercise;
use crate::fixture::*;

type Triangle = [[f64; 3]; 3];

/// Two triangles that meet along the X axis, the second tilted by `degrees`.
fn hinge(degrees: f64) -> [Triangle; 2] {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [[1.0, 0.0, 0.0], [0.0, 0.0, 0.0], [0.0, -cos, -sin]]]
}

fn text_stl(triangles: &[Triangle]) -> String {
    let mut text = "solid part\n".to_owned();
    for corners in triangles {
        text += "  facet normal 0 0 0\n    outer loop\n";
        corners.iter().for_each(|[x, y, z]| writeln!(text, "      vertex {x} {y} {z}").unwrap());
        text += "    endloop\n  endfacet\n";
    }
    text + "endsolid part\n"
}

fn binary_stl(header: &str, triangles: &[Triangle]) -> Vec<u8> {
    let mut file = format!("{header:80}").into_bytes();
    file.extend((triangles.len() as u32).to_le_bytes());
    for corners in triangles {
        let numbers = [0.0; 3].iter().chain(corners.as_flattened());
        file.extend(numbers.flat_map(|&number| (number as f32).to_le_bytes()).chain([0; 2]));
    }
    file
}

fn obj(triangles: &[Triangle]) -> String {
    let vertex = |[x, y, z]: &[f64; 3]| format!("v {x} {y} {z}\n");
    triangles.iter().map(|corners| corners.iter().map(vertex).collect::<String>() + "f -3 -2 -1\n").collect()
}

fn ply(format: &str, triangles: &[Triangle]) -> Vec<u8> {
    let (corners, faces) = (triangles.as_flattened(), triangles.len() as u32);
    let mut file = format!(
        "ply\nformat {format} 1.0\nelement vertex {}\nproperty double x\nproperty double y\nproperty double z\n\
         element face {faces}\nproperty list uchar uint vertex_indices\nend_header\n",
        corners.len()
    )
    .into_bytes();
    let order = |bytes: &[u8]| match format {
        "binary_big_endian" => bytes.iter().rev().copied().collect(),
        _ => bytes.to_vec(),
    };
    for corner @ [x, y, z] in corners {
        file.extend(match format {
            "ascii" => format!("{x} {y} {z}\n").into_bytes(),
            _ => corner.iter().flat_map(|number| order(&number.to_le_bytes())).collect(),
        });
    }
    for face @ [a, b, c] in (0..faces).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)) {
        file.extend(match format {
            "ascii" => format!("3 {a} {b} {c}\n").into_bytes(),
            _ => [3].into_iter().chain(face.iter().flat_map(|index| order(&index.to_le_bytes()))).collect(),
        });
    }
    file
}

/// The triangles in every format. The first three are text, and all but the last hold doubles.
fn every_format(triangles: &[Triangle]) -> [(&'static str, Vec<u8>); 6] {
    [
        ("a.stl", text_stl(triangles).into_bytes()),
        ("a.obj", obj(triangles).into_bytes()),
        ("a.ply", ply("ascii", triangles)),
        ("a.ply", ply("binary_little_endian", triangles)),
        ("a.ply", ply("binary_big_endian", triangles)),
        ("a.stl", binary_stl("solid part\n", triangles)),
    ]
}

/// The world position of each corner that the scene draws.
pub fn corners(loaded: &Loaded) -> Vec<DVec3> {
    let (scene, mut corners) = (&loaded.scene, Vec::new());
    for node in scene.subtree(loaded.imported.root).unwrap() {
        let world = scene.world_transform(node).unwrap();
        for mesh in scene.content(node).unwrap().parts().iter().map(|part| scene.mesh(part.mesh).unwrap()) {
            corners.extend(mesh.indices.iter().map(|&i| world.transform_point3(mesh.positions[i as usize].into())));
        }
    }
    corners
}

#[track_caller]
fn assert_shows(loaded: &Loaded, triangles: &[Triangle]) {
    let (found, expected) = (corners(loaded), triangles.as_flattened());
    let near = found.iter().zip(expected).all(|(a, &b)| a.abs_diff_eq(b.into(), 1e-6));
    assert!(near && found.len() == expected.len(), "{found:?} is not {expected:?}");
    assert_eq!(loaded.warnings(), [""; 0]);
}

fn only_mesh(loaded: &Loaded) -> &scumble_scene::Mesh {
    loaded.scene.meshes().next().unwrap().1
}

#[test]
fn every_format_gives_the_same_triangles() {
    for (name, file) in every_format(&hinge(50.0)) {
        assert_shows(&load(name, &file).unwrap(), &hinge(50.0));
    }
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    for (name, file) in &every_format(&hinge(90.0))[..3] {
        let text = str::from_utf8(file).unwrap();
        let variants = [
            format!("\u{feff}\n{}\r\n\r\n", text.replace('\n', "\r\n")).into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.replace(' ', "\t").replace('\n', " \n\n ").trim_end().into(),
            text.replace(" 1 ", " +10.E-1 ").replace(" 0 ", " .0 ").into_bytes(),
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ];
        for file in variants {
            assert_shows(&load(&name.to_uppercase(), &file).unwrap(), &hinge(90.0));
        }
    }
}

#[test]
fn edges_are_smooth_up_to_the_crease_angle() {
    let normal = |degrees: f32| Vec3::new(0.0, -degrees.to_radians().sin(), degrees.to_radians().cos());
    // The corner at the origin has a right angle in both triangles.
    for (bend, crease, expected) in [(20.0, 30.0, [10.0; 2]), (40.0, 30.0, [0.0, 40.0]), (40.0, 45.0, [20.0; 2])] {
        for (name, file) in every_format(&hinge(bend)) {
            let options = Options::new().crease_angle(f32::to_radians(crease));
            let loaded = load_with(|scene| options.load_bytes(scene, name, &file)).unwrap();
            let mesh = only_mesh(&loaded);
            let found = [0, 4].map(|corner| mesh.normals[mesh.indices[corner] as usize]);
            assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff_eq(normal(b), 1e-5)), "{name}: {found:?}");
        }
    }
}

#[test]
fn survey_coordinates_keep_their_precision() {
    let far = hinge(50.0).map(|corners| corners.map(|[x, y, z]| [x + 512_345.678, y + 5_401_234.567, z + 312.001]));
    for (name, file) in &every_format(&far)[..5] {
        assert_shows(&load(name, file).unwrap(), &far);
    }
}

#[test]
fn the_up_axis_turns_a_model_upright() {
    let (folder, spike) = (Folder::new(), [[[0.0; 3], [1.0, 2.0, 3.0], [1.0, 0.0, 0.0]]]);
    folder.write("a.stl", text_stl(&spike));
    folder.write("a.json", json!({ "version": 1, "nodes": [{ "file": "a.stl", "up": "z" }] }).to_string());
    let tip = |name, up| corners(&load_with(|scene| Options::new().up(up).load(scene, folder.path(name))).unwrap())[1];
    assert!(tip("a.stl", UpAxis::Z).abs_diff_eq([1.0, 3.0, -2.0].into(), 1e-6));
    assert!(tip("a.stl", UpAxis::X).abs_diff_eq([-2.0, 1.0, 3.0].into(), 1e-6));
    assert!(tip("a.json", UpAxis::X).abs_diff_eq([1.0, 3.0, -2.0].into(), 1e-6));
}

#[test]
fn a_text_stl_may_have_several_solids_in_capitals_with_broken_normals() {
    let [first, second] = hinge(50.0).map(|triangle| text_stl(&[triangle]));
    let text = first.replace("solid part", "solid").replace("normal 0", "normal -1.#IND") + &second.to_uppercase();
    let loaded = load("a.stl", text.as_bytes()).unwrap();
    assert_shows(&loaded, &hinge(50.0));
    assert_eq!(loaded.names(), ["a", "PART"]);
}

#[test]
fn a_text_stl_may_have_a_colour_and_its_spaces_elsewhere() {
    let text = text_stl(&hinge(50.0)).replace("solid ", "solid").replacen('\n', "\ncolor 1 0 0\n", 1);
    let text = text.replace("endloop", "end loop").replace("endfacet", "end facet").replace("outer loop", "outerloop");
    assert_shows(&load("a.stl", text.as_bytes()).unwrap(), &hinge(50.0));
}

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
    assert_eq!(load("a.ply", &binary("int64")).unwrap_err().line(), Some(12));
    assert_eq!(
        load("a.ply", header("ascii", "int").replace("property half", "proprety half").as_bytes()).unwrap_err().line(),
        Some(8)
    );
}

#[test]
fn a_binary_stl_may_have_no_count_or_bytes_to_spare() {
    let mut file = binary_stl("solid", &hinge(50.0));
    assert_shows(&load("a.stl", &[&file[..], b"\r\n"].concat()).unwrap(), &hinge(50.0));
    file[80] = 1;
    let warning = "a.stl: 50 bytes follow the facets that its header counts; they are ignored";
    assert_eq!(load("a.stl", &file).unwrap().warnings(), [warning]);
    file[80] = 0;
    assert_shows(&load("a.stl", &file).unwrap(), &hinge(50.0));
}

#[test]
fn a_file_that_is_cut_short_or_misspelt_says_where() {
    for (name, file) in every_format(&hinge(90.0)).into_iter().filter(|(name, _)| *name != "a.obj") {
        assert_eq!(load(name, &file[..file.len() - 16]).unwrap_err().kind(), Truncated, "{name}");
    }
    let text = text_stl(&hinge(90.0)).replacen("vertex 1 ", "vertex 1,5 ", 1);
    let message = r#"a.stl: line 5, column 1: a vertex needs three numbers: "vertex 1,5 0 0"; numbers need a decimal point, not a comma"#;
    assert_error(load("a.stl", text.as_bytes()), Invalid, message);
    let text = String::from_utf8(ply("ascii", &hinge(90.0))).unwrap();
    let message = "a.ply: face 1: index 6 is not among the 6 vertices";
    assert_error(load("a.ply", text.replace("3 3 4 5", "3 3 4 6").as_bytes()), Invalid, message);
    let message = r#"a.ply: its element "face" has no list "vertex_indices""#;
    assert_error(load("a.ply", text.replace("vertex_indices", "corners").as_bytes()), Invalid, message);
    assert!(load("a.ply", text.replace("vertex 6", "vertex 4000000000").as_bytes()).is_err());
}

fn text_ply(rest: &str) -> Loaded {
    let start = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
    load("a.ply", format!("{start}{rest}").as_bytes()).unwrap()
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
    let square = "end_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n";
    let list = "property list uchar int vertex_indices\n";
    let colors = ["red", "green", "blue", "alpha"].map(|name| format!("property uchar {name}\n")).concat();
    let faces = text_ply(&format!("element face 2\n{list}{colors}{square}3 0 1 2 255 0 0 255\n3 2 1 3 0 0 255 51\n"));
    let mesh = only_mesh(&faces);
    let found: Vec<_> = mesh.indices.iter().map(|&index| mesh.colors[index as usize]).collect();
    assert_eq!(found, [[[1.0, 0.0, 0.0, 1.0]; 3], [[0.0, 0.0, 1.0, 0.2]; 3]].concat());
    assert_eq!(faces.scene.materials().next().unwrap().1.alpha_mode, AlphaMode::Blend);

    let strip = text_ply(&format!("element tristrips 1\n{list}{square}5 0 1 2 3 -1\n"));
    assert_eq!(corners(&strip), corners(&faces));
    let edges = text_ply(&format!("element edge 1\nproperty int vertex1\nproperty int vertex2\n{square}0 3\n"));
    assert_eq!((only_mesh(&edges).topology, &only_mesh(&edges).indices[..]), (Topology::Lines, &[0, 3][..]));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_may_be_wrong(changes in prop::collection::vec(any::<(Index, u8, bool)>(), 1..5)) {
        for (name, mut file) in every_format(&hinge(90.0)) {
            for &(index, byte, likely) in &changes {
                *index.get_mut(&mut file) = if likely { b"0179-./e \n"[usize::from(byte) % 10] } else { byte };
            }
            exercise(name, &file);
        }
    }
}
