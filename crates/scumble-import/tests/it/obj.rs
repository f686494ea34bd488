//! OBJ: its groups, vertices and normals.

use glam::Vec3;
use scumble_import::ErrorKind::Invalid;
use scumble_scene::Topology;

use crate::fixture::*;
use crate::plain::corners;

pub const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\n";

fn obj(text: &str) -> Loaded {
    load("a.obj", text.as_bytes()).unwrap()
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
fn objects_of_one_name_stay_apart_and_a_hash_may_be_part_of_a_name() {
    let loaded = obj(&format!("{SQUARE}o Bolt #2\ng head\nf 1 2 3\no Bolt #2 # again\ng head\nf 1 3 4"));
    assert_eq!(loaded.names(), ["Bolt #2", "head", "Bolt #2", "head"]);
}

#[test]
fn an_index_may_have_a_point_but_no_fraction() {
    let plain = corners(&obj(&format!("{SQUARE}f 1 2 4")));
    for face in ["f 1.0 2.0 4.0", "f 1.000000e+00/1.0 2e0/2. -1,0/3", "F 1 2 \\\n 4#last"] {
        assert_eq!(corners(&obj(&format!("{SQUARE}{face}"))), plain);
    }
    let message = r#"a.obj: line 8, column 1: "2.5" is not an index: "f 1 2.5 4""#;
    assert_error(load("a.obj", format!("{SQUARE}f 1 2.5 4").as_bytes()), Invalid, message);
}

#[test]
fn the_range_of_vertex_colours_is_that_of_the_whole_file() {
    let loaded = obj("v 0 0 0 1 1 1\nv 1 0 0 255 0 0\no shape\np 1\no other\np 2");
    // One 255th, on the straight part of the sRGB curve.
    assert!((loaded.mesh().colors[0][0] - 1.0 / 255.0 / 12.92).abs() < 1e-7);
}

/// The normals at the origin of two triangles that meet there at right angles of their own, bent by `degrees`.
fn normals_at_fold(degrees: f32, first: &str, second: &str) -> Vec<Vec3> {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let loaded = obj(&format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 {} {}\nv 0 0 0\n{first}\n{second}", -cos, -sin));
    let mut normals = Vec::new();
    for (_, mesh) in loaded.scene.meshes() {
        let at_origin = mesh.indices.iter().filter(|&&index| mesh.positions[index as usize] == Vec3::ZERO);
        normals.extend(at_origin.map(|&index| mesh.normals[index as usize]));
    }
    normals
}

#[test]
fn smoothing_groups_overrule_the_crease_angle() {
    let cases = [
        (90.0, "s 1\nf 1 2 3", "f 2 1 4", [45.0, 45.0]),
        (90.0, "s on\nf 1 2 3", "usemtl other\nf 2 1 4", [45.0, 45.0]),
        (20.0, "s 1\nf 1 2 3", "s 2\nf 2 1 4", [0.0, 20.0]),
        (20.0, "s off\nf 1 2 3", "f 2 1 4", [0.0, 20.0]),
        (20.0, "s 0\nf 1 2 3", "f 2 1 4", [0.0, 20.0]),
        // Faces that only touch, and the two sides of a sheet.
        (90.0, "s 1\nf 1 2 3", "f 2 5 4", [0.0, 90.0]),
        (20.0, "s 1\nf 1 2 3", "f 2 5 4", [10.0, 10.0]),
        (180.0, "s 1\nf 1 2 3", "f 2 1 4", [0.0, 180.0]),
    ];
    for (bend, first, second, expected) in cases {
        let expected =
            expected.map(|degrees: f32| Vec3::new(0.0, -degrees.to_radians().sin(), degrees.to_radians().cos()));
        let found = normals_at_fold(bend, first, second);
        assert!((0..2).all(|n| found[n].abs_diff_eq(expected[n], 1e-5)), "{first} {second}: {found:?}");
    }
}

#[test]
fn whatever_is_left_out_is_named() {
    let loaded = obj(&format!("{SQUARE}v 0 0 0 0 0 -1\nlod 3\ncall other.obj\nlod 4\nf 1 2 3\nf 1"));
    let expected = [
        "a.obj: the numbers after its vertices' positions are no colours, and are ignored",
        r#"a.obj: these statements are ignored: "lod", "call""#,
        "a.obj: faces or lines with too few corners are left out; it has 1",
    ];
    assert_eq!(loaded.warnings(), expected);
}
