//! What STL, OBJ and PLY share: numbers, normals, precision, the up axis, and files as people save them.

use std::fmt::Write;

use glam::{DVec3, Vec3};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use scumble_import::ErrorKind::{Invalid, Truncated};
use scumble_import::{Options, UpAxis};
use serde_json::json;

use crate::exercise::exercise;
use crate::fixture::*;

pub type Triangle = [[f64; 3]; 3];

/// Two triangles that meet along the X axis, the second tilted by `degrees`.
pub fn hinge(degrees: f64) -> [Triangle; 2] {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [[1.0, 0.0, 0.0], [0.0, 0.0, 0.0], [0.0, -cos, -sin]]]
}

pub fn text_stl(triangles: &[Triangle]) -> String {
    let mut text = "solid part\n".to_owned();
    for corners in triangles {
        text += "  facet normal 0 0 0\n    outer loop\n";
        corners.iter().for_each(|[x, y, z]| writeln!(text, "      vertex {x} {y} {z}").unwrap());
        text += "    endloop\n  endfacet\n";
    }
    text + "endsolid part\n"
}

pub fn binary_stl(header: &str, triangles: &[Triangle]) -> Vec<u8> {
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
pub fn assert_shows(loaded: &Loaded, triangles: &[Triangle]) {
    let (found, expected) = (corners(loaded), triangles.as_flattened());
    let near = found.iter().zip(expected).all(|(a, &b)| a.abs_diff_eq(b.into(), 1e-6));
    assert!(near && found.len() == expected.len(), "{found:?} is not {expected:?}");
    assert_eq!(loaded.warnings(), [""; 0]);
}

pub fn only_mesh(loaded: &Loaded) -> &scumble_scene::Mesh {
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
fn a_file_that_is_cut_short_or_misspelt_says_where() {
    for (name, file) in every_format(&hinge(90.0)).into_iter().filter(|(name, _)| *name != "a.obj") {
        assert_eq!(load(name, &file[..file.len() - 16]).unwrap_err().kind(), Truncated, "{name}");
    }
    let text = text_stl(&hinge(90.0)).replacen("vertex 1 ", "vertex one ", 1);
    let message = r#"a.stl: line 5, column 1: "one" is not a number: "vertex one 0 0""#;
    assert_error(load("a.stl", text.as_bytes()), Invalid, message);
    let text = String::from_utf8(ply("ascii", &hinge(90.0))).unwrap();
    let message = "a.ply: face 1: index 6 is not among the 6 vertices";
    assert_error(load("a.ply", text.replace("3 3 4 5", "3 3 4 6").as_bytes()), Invalid, message);
    let message = r#"a.ply: its element "face" has no list "vertex_indices""#;
    assert_error(load("a.ply", text.replace("vertex_indices", "corners").as_bytes()), Invalid, message);
    assert!(load("a.ply", text.replace("vertex 6", "vertex 4000000000").as_bytes()).is_err());
}

/// The text formats of one triangle, whose second corner has the X that is written here.
fn with_x(x: &str, y: &str) -> Vec<(&'static str, String)> {
    let files = every_format(&[[[0.0, 8.0, 0.0], [7.0, 0.0, 0.0], [0.0, 0.0, 9.0]]]).into_iter().take(3);
    let respell =
        |file| String::from_utf8(file).unwrap().replace("7 ", &format!("{x} ")).replace(" 8 ", &format!(" {y} "));
    files.map(|(name, file)| (name, respell(file))).collect()
}

#[test]
fn numbers_may_be_spelt_in_any_locale() {
    let spellings =
        [("1,5", 1.5), ("-1,500", -1.5), ("1,5e+002", 150.0), ("−0,25", -0.25), ("1.5D+01", 15.0), ("2.5,", 2.5)];
    for (spelling, x) in spellings {
        for (name, text) in with_x(spelling, "8") {
            assert_shows(&load(name, text.as_bytes()).unwrap(), &[[[0.0, 8.0, 0.0], [x, 0.0, 0.0], [0.0, 0.0, 9.0]]]);
        }
    }
}

#[test]
fn a_comma_that_may_group_thousands_is_an_error() {
    for (x, y) in [("1,234", "0.5"), ("1,234.5", "8"), ("1,234,567", "8")] {
        for (name, text) in with_x(x, y) {
            let error = load(name, text.as_bytes()).unwrap_err();
            let message = error.to_string();
            assert!(error.line().is_some() && message.contains(x) && message.contains("comma"), "{message}");
        }
    }
    for (name, text) in with_x("0,234", "0.5") {
        assert_eq!(corners(&load(name, text.as_bytes()).unwrap())[1].x as f32, 0.234);
    }
}

#[test]
fn what_is_not_finite_is_a_warning_however_it_is_spelt() {
    for x in ["nan", "-nan(ind)", "1.#QNAN0", "-1.#IND00e+000", "1,#INF", "-1.#J", "Infinity", "-∞", "1e999"] {
        for (name, text) in with_x(x, "8") {
            let loaded = load(name, text.as_bytes()).unwrap();
            let what = "triangles, lines or points with a position that is not finite (NaN or infinite)";
            assert_eq!(loaded.warnings(), [format!("{name}: {what} are not drawn; it has 1")]);
            assert_eq!(loaded.scene.bounds().size(), DVec3::new(0.0, 8.0, 9.0));
        }
    }
}

#[test]
fn comments_may_stand_on_any_line_and_after_any() {
    for (name, file) in &every_format(&hinge(90.0))[..3] {
        let text = str::from_utf8(file).unwrap();
        for comment in ["\n# vertex 1 2 3\n", " # solid\n", "\n// note\n"] {
            let text = format!("# in millimetres\n{}", text.replace('\n', comment));
            assert_shows(&load(name, text.as_bytes()).unwrap(), &hinge(90.0));
        }
    }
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
