//! Cutting polygons into triangles. The areas of the triangles are checked against the shoelace formula.

use std::collections::{BTreeSet, HashSet};
use std::f64::consts::TAU;

use glam::IVec2;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::fixture::*;
use crate::plain::corners;

fn obj(points: &[[f64; 3]]) -> String {
    let vertices: String = points.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n")).collect();
    let indices: String = (1..=points.len()).map(|n| format!(" {n}")).collect();
    format!("{vertices}f{indices}")
}

/// The triangles must be as many as they should, and cover the outline once: none faces the other way.
#[track_caller]
fn assert_covers(outline: &[[f64; 2]]) {
    let points: Vec<_> = outline.iter().map(|&[x, y]| [f64::from(x as f32), f64::from(y as f32), 0.0]).collect();
    let edges = points.iter().zip(points.iter().cycle().skip(1));
    let area: f64 = edges.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum();
    let corners = corners(&load("a.obj", obj(&points).as_bytes()).unwrap());
    assert_eq!(corners.len() / 3, outline.len() - 2);
    let covered: f64 = corners.chunks(3).map(|c| ((c[1] - c[0]).cross(c[2] - c[0]).z * area.signum()).max(0.0)).sum();
    assert!((covered / area.abs() - 1.0).abs() < 1e-9, "{covered} of {area}: {:?}", &outline[..outline.len().min(60)]);
}

#[test]
fn concave_and_self_touching_outlines_are_covered_once_from_any_corner() {
    let outlines: [&[[i32; 2]]; 7] = [
        // An L; with its inner corner twice; with corners along its edges; and with a whisker.
        &[[2, 1], [1, 1], [1, 2], [0, 2], [0, 0], [2, 0]],
        &[[2, 1], [1, 1], [1, 1], [1, 2], [0, 2], [0, 0], [2, 0], [2, 1]],
        &[[2, 1], [1, 1], [1, 2], [0, 2], [0, 1], [0, 0], [1, 0], [2, 0]],
        &[[2, 1], [1, 1], [3, 3], [1, 1], [1, 2], [0, 2], [0, 0], [2, 0]],
        // A frame, with a bridge to its hole.
        &[[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]],
        // Two petals that meet in a point, and two islands with a bridge.
        &[[0, 0], [1, 0], [9, 3], [0, 0], [3, 9], [0, 1]],
        &[[0, 0], [1, 0], [5, 0], [6, 0], [6, 1], [5, 0], [1, 0], [1, 1]],
    ];
    for outline in outlines {
        let mut outline: Vec<_> = outline.iter().map(|point| point.map(f64::from)).collect();
        for _ in 0..outline.len() {
            outline.rotate_left(1);
            assert_covers(&outline);
            assert_covers(&outline.iter().rev().copied().collect::<Vec<_>>());
        }
    }
}

/// These would pass the limit on the search for ears if it were quadratic.
#[test]
fn stars_combs_and_spirals_of_many_corners_are_covered() {
    const COUNT: usize = 20_000;
    let polar = |radius: f64, angle: f64| [radius * angle.cos(), radius * angle.sin()];
    let star: Vec<_> = (0..COUNT).map(|n| polar(1.0 + 0.3 * (n % 2) as f64, TAU * n as f64 / COUNT as f64)).collect();
    assert_covers(&star);
    let teeth = (0..COUNT).map(|n| [(n / 2) as f64, if (n + 1) % 4 < 2 { 1.0 } else { 900.0 }]);
    assert_covers(&teeth.chain([[COUNT as f64, 0.0], [0.0, 0.0]]).collect::<Vec<_>>());
    let wall = |offset: f64| (0..COUNT / 2).map(move |n| polar(offset + n as f64 / 50.0, n as f64 * TAU / 50.0));
    assert_covers(&wall(1.0).chain(wall(1.5).rev()).collect::<Vec<_>>());
}

/// A walk around some squares of a grid, which also takes in those that touch at a corner only.
fn around_squares(squares: &BTreeSet<(i32, i32)>) -> Vec<[f64; 2]> {
    let start = *squares.first().unwrap();
    let (mut at, mut heading, mut outline) = (start, (1, 0), Vec::new());
    while outline.is_empty() || at != start {
        outline.push([f64::from(at.0), f64::from(at.1)]);
        at = (at.0 + heading.0, at.1 + heading.1);
        let left = (-heading.1, heading.0);
        let ahead = |side: (i32, i32)| (at.0 + (heading.0 + side.0).min(0), at.1 + (heading.1 + side.1).min(0));
        if squares.contains(&ahead((-left.0, -left.1))) {
            heading = (-left.0, -left.1);
        } else if !squares.contains(&ahead(left)) {
            heading = left;
        }
    }
    outline
}

/// Grows a square by one square at each of these edges. Where it meets itself it leaves slits, and may close on holes.
fn grown(edges: &[Index]) -> Vec<[f64; 2]> {
    let mut outline = vec![IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];
    // Each by the sum of two opposite corners.
    let mut squares = HashSet::from([IVec2::ONE]);
    for edge in edges {
        let n = edge.index(outline.len());
        let (from, to) = (outline[n], outline[(n + 1) % outline.len()]);
        let outwards = (from - to).perp();
        if squares.insert(from + to + outwards) {
            outline.splice(n + 1..n + 1, [from + outwards, to + outwards]);
        }
    }
    outline.iter().map(|point| point.as_dvec2().to_array()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_corners_give_two_triangles_fewer_in_every_format(points in prop::collection::vec([0..4u8, 0..4, 0..2], 3..14)) {
        let count = points.len();
        let rows = |start: &str| points.iter().map(|[x, y, z]| format!("{start}{x} {y} {z}\n")).collect::<String>();
        let indices: String = (0..count).map(|n| format!(" {n}")).collect();
        let properties = "property int x\nproperty int y\nproperty int z\nelement face 1\nproperty list int int vertex_index";
        let files = [
            ("a.obj", obj(&points.iter().map(|point| point.map(f64::from)).collect::<Vec<_>>())),
            ("a.stl", format!("solid\nfacet\n{}endfacet\nendsolid", rows("vertex "))),
            ("a.ply", format!("ply\nformat ascii\nelement vertex {count}\n{properties}\nend_header\n{}{count}{indices}", rows(""))),
        ];
        for (name, file) in files {
            assert_eq!(corners(&load(name, file.as_bytes()).unwrap()).len() / 3, count - 2);
        }
    }

    #[test]
    fn an_outline_with_slits_is_covered_once(edges in prop::collection::vec(any::<Index>(), 0..150)) {
        assert_covers(&grown(&edges));
    }

    #[test]
    fn the_outline_of_any_squares_is_covered_once(squares in prop::collection::btree_set((0..7, 0..7), 15..35)) {
        assert_covers(&around_squares(&squares));
    }
}
