//! LAS, LAZ, E57 and PCD, and the scalars of PLY. `write_scans.py` made the binary files.

use glam::DVec3;
use scumble_import::{ErrorKind, Options};
use scumble_scene::{Color, ColorMap, Content, NodeId};

use crate::fixture::*;

const SURVEY: [[f64; 3]; 3] =
    [[500_000.001, 5_400_000.002, 100.003], [500_010.004, 5_400_020.005, 130.006], [500_003.0, 5_400_001.0, 101.0]];
const PCD: &str = include_str!("corpus/everything.pcd");

fn scan(name: &str) -> Loaded {
    load_upright(name, std::fs::read(corpus(name)).unwrap()).unwrap()
}

/// In the world, with their colours.
fn points(loaded: &Loaded) -> Vec<(DVec3, Color)> {
    let of_node = |node: NodeId| {
        let Ok(Content::Points(points)) = loaded.scene.content(node) else { return Vec::new() };
        let world = loaded.scene.world_transform(node).unwrap();
        let places = points.vertices.positions().iter().map(|place| world.transform_point3(place.as_dvec3()));
        let color = |index: usize| match &points.color_map {
            Some(map) => map.color_of(loaded.scene.value_at(node, None, index as u32, DVec3::ZERO).unwrap().unwrap()),
            None => points.vertices.colors()[index],
        };
        places.zip((0..).map(color)).collect()
    };
    loaded.scene.nodes().flat_map(of_node).collect()
}

#[track_caller]
fn assert_places(loaded: &Loaded, expected: &[[f64; 3]], unit: f64) {
    let found = points(loaded);
    assert_eq!(found.len(), expected.len());
    for ((found, _), expected) in found.into_iter().zip(expected) {
        assert!(found.abs_diff_eq(DVec3::from(*expected) * unit, 1e-4), "{found} is not {expected:?}");
    }
}

#[test]
fn every_form_of_las_keeps_survey_coordinates_colours_and_fields() {
    for (format, extension) in [(0, "las"), (3, "laz"), (5, "laz"), (6, "las"), (8, "laz")] {
        let loaded = scan(&format!("format-{format}.{extension}"));
        assert_eq!(loaded.imported.metres_per_unit, (format == 3).then_some(0.3048));
        assert_places(&loaded, &SURVEY, loaded.imported.metres_per_unit.unwrap_or(1.0));
        let time = (format > 0).then_some(("gps_time", 1e9 + 0.002));
        let expected = [("intensity", 500.0), ("classification", 6.0)].into_iter().chain(time).chain([("range", 1.5)]);
        let expected = expected.chain(matches!(format, 0 | 6).then_some(("height", 130.006f32.into())));
        assert_eq!(
            loaded.scene.point_scalars(loaded.node(&format!("format-{format}")), 1).unwrap(),
            Vec::from_iter(expected)
        );
        let [first, second, _] = points(&loaded)[..] else { unreachable!() };
        match format {
            0 | 6 => {
                assert_eq!([first.1, second.1], [0.0, 1.0].map(|end| ColorMap::default().color_of(end)), "by height")
            }
            _ => assert_eq!([first.1, second.1], [Color::rgb(1.0, 0.0, 0.0), Color::rgb(0.0, 1.0, 0.0)]),
        }
    }
}

#[test]
fn a_scan_that_is_cut_short_or_past_a_limit_is_refused() {
    for name in ["format-0.las", "format-8.laz", "posed.e57"] {
        let file = std::fs::read(corpus(name)).unwrap();
        assert_fault(load_upright(name, &file[..file.len() - 40]), ErrorKind::Truncated, "cut short");
    }
    let mut file = std::fs::read(corpus("format-8.laz")).unwrap();
    // The count of points.
    file[247..255].copy_from_slice(&(1_u64 << 31).to_le_bytes());
    assert_fault(load_with(|scene| Options::new().load_bytes(scene, "a.laz", &file)), ErrorKind::Limit, "bytes");
    assert_fault(load_upright("a.pcd", PCD.replace("POINTS 3", "POINTS 4")), ErrorKind::Truncated, "point 3 of 4");
}

#[test]
fn the_scans_of_an_e57_file_are_posed_and_lose_their_invalid_records() {
    let (loaded, [x, y, z]) = (scan("posed.e57"), SURVEY[0]);
    assert_eq!(loaded.names(), ["still", "turned"]);
    assert_places(&loaded, &[[1.0, 0.0, 0.0], [0.0, 2.0, 0.5], [x, y + 1.0, z], [x - 2.0, y, z + 0.5]], 1.0);
    assert_eq!(
        loaded.scene.point_scalars(loaded.node("turned"), 1).unwrap(),
        [("intensity", 0.75), ("height", 100.503f32.into())]
    );
}

#[test]
fn all_three_encodings_of_pcd_give_the_same_points() {
    let rows = [
        ([1.0, 2.0, 3.5], 0xff_0000, 7, [0.5, 1.5]),
        ([f32::NAN; 3], 0, 0, [0.0; 2]),
        ([-4.0, 5.0, 6.0], 255, 300, [2.5, 0.1]),
    ];
    let fields = rows.map(|([x, y, z], rgb, label, pair): ([f32; 3], u32, u16, [f64; 2])| -> [Vec<u8>; 6] {
        let [x, y, z] = [x, y, z].map(|number| number.to_le_bytes().into());
        [x, y, z, rgb.to_le_bytes().into(), label.to_le_bytes().into(), bytemuck::cast_slice(&pair).into()]
    });
    let by_field = Vec::from_iter((0..6).flat_map(|field| fields.iter().flat_map(move |row| row[field].clone())));
    // LZF may hold runs of up to 32 bytes as they are.
    let packed = Vec::from_iter(by_field.chunks(32).flat_map(|run| [&[run.len() as u8 - 1], run].concat()));
    let sizes = [packed.len(), by_field.len()].map(|size| (size as u32).to_le_bytes());
    let head = PCD.split("ascii").next().unwrap().as_bytes();
    let binary = [head, b"binary\n", &fields.concat().concat()].concat();
    for file in [PCD.into(), binary, [head, b"binary_compressed\n", sizes.as_flattened(), &packed].concat()] {
        let loaded = load_upright("a.pcd", file).unwrap();
        let expected =
            [([1.0, 2.0, 3.5].into(), Color::rgb(1.0, 0.0, 0.0)), ([-4.0, 5.0, 6.0].into(), Color::rgb(0.0, 0.0, 1.0))];
        assert_eq!(points(&loaded), expected);
        assert_eq!(
            loaded.scene.point_scalars(loaded.node("a"), 1).unwrap(),
            [("label", 300.0), ("pair_0", 2.5), ("pair_1", 0.1)]
        );
    }
}

#[test]
fn a_cloud_too_wide_for_single_precision_is_cut_into_tiles() {
    let places = [[0.0001, 0.0, 0.0], [300_000.000_2, 0.0, 0.0], [300_000.000_5, 0.0, 1.0]];
    let rows = String::from_iter(places.iter().zip(1..).map(|([x, y, z], id)| format!("{x} {y} {z} {id}\n")));
    let loaded =
        load_upright("a.pcd", format!("FIELDS x y z id\nSIZE 8 8 8 1\nTYPE F F F U\nPOINTS 3\nDATA ascii\n{rows}"))
            .unwrap();
    assert_places(&loaded, &places, 1.0);
    assert_eq!(loaded.scene.point_scalars(loaded.node("a tile 1"), 1).unwrap(), [("id", 3.0), ("height", 0.0)]);
}

#[test]
fn the_extra_properties_of_a_ply_are_scalars() {
    let properties = "property float x\nproperty float y\nproperty float z\nproperty double time\nproperty uchar class";
    let file = format!(
        "ply\nformat ascii 1.0\nelement vertex 2\n{properties}\nend_header\n0 0 0 1 2\n1 1 1 1000000000.25 9\n"
    );
    let loaded = load_upright("a.ply", file).unwrap();
    assert_eq!(
        loaded.scene.point_scalars(loaded.node("a"), 1).unwrap(),
        [("time", 1_000_000_000.25), ("class", 9.0), ("height", 1.0)]
    );
    assert_eq!(loaded.warnings(), [""; 0]);
}
