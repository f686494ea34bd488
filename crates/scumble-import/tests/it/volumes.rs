//! NIfTI and NRRD. Each file has 3 × 2 × 2 voxels, whose stored values count up from -2.

use std::io::Write;

use flate2::write::GzEncoder;
use glam::DVec3;
use scumble_import::{ErrorKind, UpAxis};
use scumble_scene::{Content, Voxels};

use crate::fixture::*;

pub fn only_voxels(loaded: &Loaded) -> &Voxels {
    let mut all = loaded.scene.nodes().map(|node| loaded.scene.content(node).unwrap());
    all.find_map(|content| if let Content::Volume(volume) = content { Some(&volume.voxels) } else { None }).unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut stream = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    stream.write_all(bytes).unwrap();
    stream.finish().unwrap()
}

fn shorts(bytes: fn(i16) -> [u8; 2]) -> Vec<u8> {
    (-2..10).flat_map(bytes).collect()
}

/// The value and the centre of the last voxel.
#[track_caller]
fn assert_last(loaded: &Loaded, value: f64, centre: [f64; 3]) {
    let voxels = only_voxels(loaded);
    assert_eq!((voxels.size(), voxels.get([2, 1, 1])), ([3, 2, 2], Some(value)));
    let found = voxels.get_placement().transform_point3(DVec3::new(2.0, 1.0, 1.0));
    assert!(found.abs_diff_eq(centre.into(), 1e-8), "{found}");
}

/// NIfTI-1 with a spacing of 2, 3 and 4, and these short and float fields.
fn nifti(is_big_endian: bool, shorts: &[(usize, &[i16])], floats: &[(usize, &[f32])]) -> Vec<u8> {
    let mut file = vec![0; 376];
    let mut put = |at: usize, bytes: &[u8]| {
        file[at..at + bytes.len()].copy_from_slice(bytes);
        file[at..at + if is_big_endian { bytes.len() } else { 0 }].reverse();
    };
    put(0, &348i32.to_le_bytes());
    let values = Vec::from_iter(-2..10);
    for (at, all) in [&[(40, &[3, 3, 2, 2][..]), (70, &[4]), (352, &values)], shorts].concat() {
        (at..).step_by(2).zip(all).for_each(|(at, it)| put(at, &it.to_le_bytes()));
    }
    for (at, all) in [&[(76, &[1.0, 2.0, 3.0, 4.0][..]), (108, &[352.0])], floats].concat() {
        (at..).step_by(4).zip(all).for_each(|(at, it)| put(at, &it.to_le_bytes()));
    }
    file[344..347].copy_from_slice(b"n+1");
    file
}

#[test]
fn nifti_is_placed_by_its_matrix_or_its_quaternion_or_its_spacing() {
    let rows = [0.0, -1.0, 0.0, 10.0, 2.0, 0.0, 0.5, 20.0, 0.0, 0.0, 3.0, 30.0];
    let quarter_turn = [0.0, 0.0, 0.5f32.sqrt(), 1.0, 2.0, 3.0];
    for is_big_endian in [false, true] {
        let plain = nifti(is_big_endian, &[], &[]);
        for (name, file) in [("a.nii", plain.clone()), ("a.NII.gz", gzip(&plain)), ("a.nii.gz", plain)] {
            let loaded = load_upright(name, file).unwrap();
            assert_last(&loaded, 9.0, [0.004, 0.003, 0.004]);
            assert_eq!((loaded.scene.up(), loaded.imported.metres_per_unit), (UpAxis::Z, Some(0.001)));
        }
        let by = |forms: &[i16]| {
            let floats = [(76, &[-1.0][..]), (112, &[2.0, -1000.0]), (256, &quarter_turn), (280, &rows)];
            load_upright("a.nii", nifti(is_big_endian, &[(252, forms)], &floats)).unwrap()
        };
        assert_last(&by(&[1, 1]), -982.0, [0.009, 0.0245, 0.033]);
        assert_last(&by(&[1, 0]), -982.0, [-0.002, 0.006, -0.001]);
    }
}

#[test]
fn nifti_2_is_read() {
    let mut file = vec![0; 544];
    let mut put = |at: usize, bytes: &[u8]| file[at..at + bytes.len()].copy_from_slice(bytes);
    put(0, b"\x1c\x02\0\0n+2\0\r\n\x1a\n\x04\0\x10\0");
    put(16, bytemuck::cast_slice(&[4i64, 3, 2, 2, 5]));
    put(104, bytemuck::cast_slice(&[1.0f64, 2.0, 3.0, 4.0]));
    put(168, &544i64.to_le_bytes());
    put(500, &[1]);
    let loaded = load("a.nii", &[file, shorts(i16::to_le_bytes).repeat(5)].concat()).unwrap();
    assert_last(&loaded, 9.0, [4.0, 3.0, 4.0]);
    assert_eq!(loaded.warnings(), ["a.nii: only the first of its 5 frames is read"]);
}

#[test]
fn a_nifti_file_that_cannot_be_shown_says_why() {
    let whole = nifti(false, &[], &[]);
    for length in [3, 200, 350, 375] {
        assert_fault(load("a.nii", &whole[..length]), ErrorKind::Truncated, "cut short");
    }
    assert_fault(load("a.nii", &nifti(false, &[(70, &[128])], &[])), ErrorKind::Invalid, "colours");
    assert_fault(load("a.nii", &nifti(false, &[(42, &[30000; 3])], &[])), ErrorKind::Limit, "30000 × 30000 × 30000");
    assert_fault(load("a.nii", &nifti(false, &[(254, &[1])], &[(280, &[1.0])])), ErrorKind::Invalid, "no finite size");
}

const NRRD: &str = "NRRD0004\n# A comment: here\ntype: signed short\ndimension: 3\nspace: left-posterior-superior\nsizes: 3 2 2\n\
    space directions: (0, 2,0) (-1,0,0) (0,0.5,3)\nspace origin: (10,20,30)\nmodality:=CT\n";

#[test]
fn nrrd_is_read_in_every_encoding_and_from_another_file() {
    let text = "-2 -1 0\n1 2 3 4 5 6\n7\t8 9\n";
    let folder = Folder::new();
    folder.write("the data.raw", [b"one line\n.." as &[u8], &shorts(i16::to_be_bytes)].concat());
    let files = [
        ("a.nrrd", "encoding: raw\nendian: little\n\n", shorts(i16::to_le_bytes)),
        ("a.nrrd", "Encoding: GZIP\r\nendian: big\r\n\r\n", gzip(&shorts(i16::to_be_bytes))),
        ("a.nrrd", "encoding: ascii\n\n", text.into()),
        ("a.nhdr", "\nencoding: raw\nendian: big\nline skip: 1\nbyte skip: 2\ndata file: the data.raw", vec![]),
        ("a.nhdr", "encoding: raw\nendian: big\nbyteskip: -1\ndatafile: ./the data.raw\n", vec![]),
    ];
    for (name, fields, data) in files {
        let loaded = folder.write(name, [NRRD.as_bytes(), fields.as_bytes(), &data].concat()).load(name).unwrap();
        assert_last(&loaded, 9.0, [0.009, 0.0245, 0.033]);
        assert_eq!((only_voxels(&loaded).range(), loaded.warnings()), ([-2.0, 9.0], vec![]));
    }
}

#[test]
fn nrrd_has_spacings_units_and_axes_that_are_not_in_space() {
    let file = |fields: &str| {
        load("a.nrrd", format!("NRRD0001\ntype: float\nencoding: text\n{fields}\n\n{}", "9 ".repeat(24)).as_bytes())
    };
    let spaced = file("sizes: 3 2 2 2\nspacings: 2 3 nan 1\nunits: \"um\" \"um\" \"um\" \"s\"").unwrap();
    assert_last(&spaced, 9.0, [4e-6, 3e-6, 1e-6]);
    assert_eq!(spaced.warnings(), ["a.nrrd: only the first of its 2 frames is read"]);
    assert_last(
        &file("sizes: 1 3 2 2\nspace directions: none (1,0,0) (0,1,0) (0,0,1)").unwrap(),
        9.0,
        [2e-3, 1e-3, 1e-3],
    );
    assert_eq!(only_voxels(&file("sizes: 6 4").unwrap()).size(), [6, 4, 1]);
    assert_fault(
        file("sizes: 2 3 2 2\nkinds: vector domain domain domain"),
        ErrorKind::Invalid,
        "2 numbers in each voxel",
    );
    assert_fault(file("sizes: 3 two 2"), ErrorKind::Invalid, "line 4");
    assert_fault(file("sizes: 3 3 3"), ErrorKind::Truncated, "voxel 24 of 27");
    assert_fault(file("sizes: 3 2 2\ndata file: lost.raw"), ErrorKind::NotFound, "data file");
}
