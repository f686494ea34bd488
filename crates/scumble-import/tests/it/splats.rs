//! Files of Gaussian splats. Each format is written here from its description, and must give the same two splats.

use std::io::{Cursor, Write};

use flate2::write::GzEncoder;
use glam::{Quat, Vec3};
use scumble_import::{ErrorKind, Options, UpAxis};
use scumble_scene::{BlendSpace, Content, Splat, Splats};
use serde_json::json;

use crate::fixture::*;

/// Every format holds these nearly exactly. Coefficient `k` of colour `c` is `(3 k + c - 4) / 16`.
const POSITIONS: [[f32; 3]; 2] = [[1.0, -2.0, 0.5], [-3.0, 4.0, 0.25]];
const LOG_SCALES: [f32; 3] = [-1.0, -2.0, -3.0];
/// With w first.
const ROTATION: [f32; 4] = [0.2, -0.4, 0.8, 0.4];
const COEFFICIENTS: [f32; 3] = [1.0, 0.0, -1.0];

fn harmonic(number: usize, channel: usize) -> f32 {
    ((3 * number + channel) as f32 - 4.0) / 16.0
}

fn by_channel() -> Vec<f32> {
    (0..9).map(|place| harmonic(place % 3, place / 3)).collect()
}

fn colors() -> [f32; 3] {
    COEFFICIENTS.map(|it| 0.5 + 0.282_094_8 * it)
}

fn byte(share: f32) -> u8 {
    (255.0 * share).round() as u8
}

pub fn only_splats(loaded: &Loaded) -> &Splats {
    let mut all = loaded.scene.nodes().map(|node| loaded.scene.content(node).unwrap());
    all.find_map(|content| if let Content::Splats(splats) = content { Some(&**splats) } else { None }).unwrap()
}

#[track_caller]
fn assert_the_two(name: &str, file: &[u8], degree: usize) {
    let loaded = load(name, file).unwrap();
    let splats = only_splats(&loaded);
    assert_eq!((splats.len(), splats.degree(), loaded.warnings()), (2, degree, vec![]));
    for (Splat { position, scale, rotation, color, opacity }, wanted) in splats.splats().iter().zip(POSITIONS) {
        let [w, x, y, z] = ROTATION;
        assert!(position.abs_diff_eq(wanted.into(), 1e-3) && scale.ln().abs_diff_eq(LOG_SCALES.into(), 1e-3));
        assert!(
            Quat::from_array(*rotation).normalize().angle_between(Quat::from_xyzw(x, y, z, w)) < 0.04,
            "{rotation:?}"
        );
        assert!(color.abs_diff_eq(colors().into(), 5e-3) && (opacity - 0.8).abs() < 1e-3, "{color} {opacity}");
    }
    for (index, found) in splats.harmonics().iter().enumerate() {
        assert!(found.abs_diff_eq(Vec3::from([0, 1, 2].map(|channel| harmonic(index % 3, channel))), 0.02));
    }
    for length in (file.len() * 9 / 10..file.len() - 40).step_by(7) {
        assert!(load(name, &file[..length]).is_err(), "at {length}");
    }
}

fn properties(kind: &str, names: &str) -> String {
    names.split(' ').map(|name| format!("property {kind} {name}\n")).collect()
}

fn rest() -> String {
    Vec::from_iter((0..9).map(|number| format!("f_rest_{number}"))).join(" ")
}

fn ply(format: &str, number: fn(f32) -> Vec<u8>) -> Vec<u8> {
    let names =
        format!("x y z nx f_dc_0 f_dc_1 f_dc_2 {} opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3", rest());
    let header = format!("ply\nformat {format} 1.0\nelement vertex 2\n{}end_header\n", properties("float", &names));
    let row =
        |at: [f32; 3]| [&at[..], &[0.0], &COEFFICIENTS, &by_channel(), &[4f32.ln()], &LOG_SCALES, &ROTATION].concat();
    header.bytes().chain(POSITIONS.into_iter().flat_map(row).flat_map(number)).collect()
}

#[test]
fn a_trainers_ply_is_read_in_every_encoding() {
    assert_the_two("a.ply", &ply("binary_little_endian", |it| it.to_le_bytes().into()), 1);
    assert_the_two("a.ply", &ply("binary_big_endian", |it| it.to_be_bytes().into()), 1);
    assert_the_two("a.PLY", &ply("ascii", |it| format!("{it} ").into()), 1);
}

#[test]
fn a_ply_may_have_flat_splats_plain_colours_and_survey_coordinates() {
    let names = properties("double", "x y z opacity scale_0 scale_1 rot_0 rot_1 rot_2 rot_3")
        + &properties("uchar", "red green blue");
    let rows = "500000.001 0 0 0 0 0 1 0 0 0 255 51 0\n500001 0 0 nan 0 0 1 0 0 0 0 0 0\n";
    let loaded =
        load("a.ply", format!("ply\nformat ascii 1.0\nelement vertex 2\n{names}end_header\n{rows}").as_bytes())
            .unwrap();
    let splat = only_splats(&loaded).splats()[0];
    assert_eq!(
        (splat.scale.to_array(), splat.color.to_array(), splat.opacity),
        ([1.0, 1.0, 0.0], [1.0, 0.2, 0.0], 0.5)
    );
    loaded.assert_bounds([500_000.001, 0.0, 0.0], [500_000.001, 0.0, 0.0]);
    assert_eq!(loaded.warnings(), ["a.ply: splats with a number that is not finite are not drawn; it has 1"]);
}

fn compressed_ply() -> Vec<u8> {
    let ends = |names: &str| {
        ["min", "max"].map(|end| Vec::from_iter(names.split(' ').map(|it| format!("{end}_{it}"))).join(" ")).join(" ")
    };
    let header = format!(
        "ply\nformat binary_little_endian 1.0\nelement chunk 1\n{}element vertex 2\n{}element sh 2\n{}end_header\n",
        properties("float", &format!("{} {}", ends("x y z"), ends("scale_x scale_y scale_z"))),
        properties("uint", "packed_position packed_rotation packed_scale packed_color"),
        properties("uchar", &rest()),
    );
    let chunk = [[-3.0, -2.0, 0.25], [1.0, 4.0, 0.5], [-1.0, -9.0, -3.0], [0.0, -2.0, 0.0f32]];
    let others = [0.2, -0.4, 0.4].map(|it| ((it / 2f32.sqrt() + 0.5) * 1023.0).round() as u32);
    let rotation = 2 << 30 | others[0] << 20 | others[1] << 10 | others[2];
    let color = u32::from_be_bytes([colors()[0], colors()[1], colors()[2], 0.8].map(byte));
    let words = [!(1023 << 11), 1023 << 11].map(|position: u32| [position, rotation, 1023 << 11, color]);
    let harmonics = Vec::from_iter(by_channel().iter().map(|it| (32.0 * it + 128.0) as u8)).repeat(2);
    [header.as_bytes(), bytemuck::cast_slice(&chunk), bytemuck::cast_slice(&words), &harmonics].concat()
}

#[test]
fn a_compressed_ply_is_read() {
    assert_the_two("a.compressed.ply", &compressed_ply(), 1);
}

#[test]
fn a_splat_file_is_read_and_can_be_stood_upright() {
    let record = |at: [f32; 3]| {
        let bytes =
            [[colors()[0], colors()[1], colors()[2], 0.8].map(byte), ROTATION.map(|it| (128.0 * it + 128.5) as u8)];
        [bytemuck::cast_slice(&[at, LOG_SCALES.map(f32::exp)]), bytes.as_flattened()].concat()
    };
    let file = POSITIONS.map(record).concat();
    assert_the_two("a.splat", &file, 0);
    assert_fault(load("a.splat", &file[..40]), ErrorKind::Truncated, "32-byte");
    let turned = load_with(|scene| Options::new().up(UpAxis::NegativeY).load_bytes(scene, "a.splat", &file)).unwrap();
    turned.assert_bounds([-3.0, -4.0, -0.5], [1.0, 2.0, -0.25]);
}

fn spz(version: u8) -> Vec<u8> {
    let header = [b'N', b'G', b'S', b'P', version, 0, 0, 0, 2, 0, 0, 0, 1, 12, 1, 6];
    let positions =
        POSITIONS.as_flattened().iter().flat_map(|it| ((it * 4096.0) as i32).to_le_bytes().into_iter().take(3));
    let part = |it: f32| u32::from(it < 0.0) << 9 | (it.abs() * 2f32.sqrt() * 511.0).round() as u32;
    let rotation = match version {
        2 => [-0.4, 0.8, 0.4].map(|it| byte(it / 2.0 + 0.5)).to_vec(),
        _ => (1 << 30 | part(-0.4) << 20 | part(0.4) << 10 | part(0.2)).to_le_bytes().to_vec(),
    };
    let tables = [
        positions.collect(),
        vec![byte(0.8); 2],
        COEFFICIENTS.map(|it| byte(0.15 * it + 0.5)).repeat(2),
        LOG_SCALES.map(|it| (16.0 * (it + 10.0)) as u8).repeat(2),
        rotation.repeat(2),
        Vec::from_iter((0..9).map(|place| (128.0 * harmonic(place / 3, place % 3) + 128.0) as u8)).repeat(2),
    ];
    if version < 4 {
        let mut stream = GzEncoder::new(Vec::new(), flate2::Compression::none());
        stream.write_all(&[&header[..], &tables.concat()].concat()).unwrap();
        return stream.finish().unwrap();
    }
    // A Zstandard frame of one raw block.
    let frame =
        |table: &Vec<u8>| [&[0x28, 0xb5, 0x2f, 0xfd, 0, 0, (table.len() << 3 | 1) as u8, 0, 0][..], table].concat();
    let contents = tables.each_ref().map(|table| [frame(table).len() as u64, table.len() as u64]);
    [&header[..], &32u128.to_le_bytes(), bytemuck::cast_slice(&contents), &tables.each_ref().map(frame).concat()]
        .concat()
}

#[test]
fn each_version_of_spz_is_read_and_a_false_count_is_refused() {
    for version in 2..=4 {
        assert_the_two("a.spz", &spz(version), 1);
        assert!(only_splats(&load("a.spz", &spz(version)).unwrap()).antialiased);
    }
    assert_fault(load("a.spz", &spz(5)), ErrorKind::Version, "SPZ 5");
    let mut huge = spz(3);
    huge[15 + 11] = 0xff;
    assert_fault(load("a.spz", &huge), ErrorKind::Limit, "max-bytes");
}

fn sog_files() -> Vec<(&'static str, Vec<u8>)> {
    let image = |width: u32, texels: &[[u8; 4]]| {
        let mut file = Cursor::new(Vec::new());
        let texel = |x: u32, _| texels[x as usize % texels.len()].into();
        image::RgbaImage::from_fn(width, 1, texel).write_to(&mut file, image::ImageFormat::WebP).unwrap();
        file.into_inner()
    };
    let logarithms = |ends: [f32; 3]| ends.map(|it| it.abs().ln_1p().copysign(it));
    let meta = json!({
        "version": 2,
        "count": 2,
        "means": { "mins": logarithms([-3.0, -2.0, 0.25]), "maxs": logarithms([1.0, 4.0, 0.5]), "files": ["m.webp", "m.webp"] },
        "scales": { "codebook": LOG_SCALES, "files": ["c.webp"] },
        "quats": { "files": ["q.webp"] },
        "sh0": { "codebook": COEFFICIENTS, "files": ["c.webp"] },
        "shN": { "codebook": Vec::from_iter((0..9).map(|it| harmonic(0, it))), "files": ["p.webp", "l.webp"] },
    });
    let [a, b, c] = [0.2, -0.4, 0.4].map(|it| byte(it / 2f32.sqrt() + 0.5));
    vec![
        ("m.webp", image(2, &[[255, 0, 255, 255], [0, 255, 0, 255]])),
        ("c.webp", image(2, &[[0, 1, 2, byte(0.8)]])),
        ("q.webp", image(2, &[[a, b, c, 254]])),
        ("p.webp", image(192, &[[0; 4], [0; 4], [0; 4], [0, 1, 2, 255], [3, 4, 5, 255], [6, 7, 8, 255]])),
        ("l.webp", image(2, &[[1, 0, 0, 255], [63, 0, 0, 255]])),
        ("meta.json", meta.to_string().into()),
    ]
}

#[test]
fn sog_is_read_from_an_archive_and_from_a_folder() {
    let (mut archive, folder) = (zip::ZipWriter::new(Cursor::new(Vec::new())), Folder::new());
    for (name, bytes) in sog_files() {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(&bytes).unwrap();
        folder.write(name, bytes);
    }
    let file = archive.finish().unwrap().into_inner();
    assert_the_two("a.sog", &file, 1);
    assert_eq!(only_splats(&folder.load("meta.json").unwrap()), only_splats(&load("a.sog", &file).unwrap()));
}

#[test]
fn gltf_has_splats_in_accessors_or_as_spz() {
    let (mut gltf, [w, x, y, z]) = (Gltf::new(), ROTATION);
    let name = |name: &str| format!("KHR_gaussian_splatting:{name}");
    gltf.attribute("POSITION", F32, "VEC3", &POSITIONS);
    gltf.primitive()["extensions"] = json!({ "KHR_gaussian_splatting": { "colorSpace": "lin_rec709_display" } });
    gltf.assert_refused(ErrorKind::Invalid, "mesh 0, primitive 0: its splats have no SCALE");

    let mut packed = gltf.clone();
    let stream = json!({ "KHR_gaussian_splatting_compression_spz_2": { "bufferView": packed.view(&spz(3)) } });
    packed.primitive()["extensions"]["KHR_gaussian_splatting"]["extensions"] = stream;
    assert_the_two("a.glb", &packed.glb(), 1);

    gltf.attribute(&name("SCALE"), F32, "VEC3", &[LOG_SCALES.map(f32::exp); 2]);
    gltf.attribute(&name("ROTATION"), F32, "VEC4", &[[x, y, z, w]; 2]);
    gltf.attribute(&name("OPACITY"), F32, "SCALAR", &[0.8f32; 2]);
    gltf.attribute(&name("SH_DEGREE_0_COEF_0"), F32, "VEC3", &[COEFFICIENTS; 2]);
    for number in 0..3 {
        gltf.attribute(
            &name(&format!("SH_DEGREE_1_COEF_{number}")),
            F32,
            "VEC3",
            &[[0, 1, 2].map(|it| harmonic(number, it)); 2],
        );
    }
    assert_the_two("a.glb", &gltf.glb(), 1);
    assert_eq!(only_splats(&gltf.load()).blend_space, BlendSpace::Linear);
}
