//! Primitive modes: strips, fans and loops become plain lists of triangles or segments.

use super::schema::Int;
use crate::error::{Fault, Result};
use scumble_scene::Topology;

/// The list that `indices` describe in `mode`. Indices that complete no triangle or segment are dropped.
pub(super) fn to_list(mode: Option<Int>, mut indices: Vec<u32>) -> Result<(Topology, Vec<u32>)> {
    Ok(match mode.map_or(4, |mode| mode.0) {
        0 => (Topology::Points, indices),
        1 => (Topology::Lines, whole(indices, 2)),
        2 => {
            if indices.len() > 1 {
                indices.push(indices[0]);
            }
            (Topology::Lines, line_strip(&indices))
        }
        3 => (Topology::Lines, line_strip(&indices)),
        4 => (Topology::Triangles, whole(indices, 3)),
        5 => {
            // Every other triangle is turned over, so that all face the same way.
            let turn = |(n, i): (usize, &[u32])| if n % 2 == 0 { [i[0], i[1], i[2]] } else { [i[0], i[2], i[1]] };
            (Topology::Triangles, without_joins(indices.windows(3).enumerate().map(turn)))
        }
        6 => (Topology::Triangles, without_joins(indices.windows(2).skip(1).map(|i| [i[0], i[1], indices[0]]))),
        other => return Err(Fault::invalid(format_args!("unknown mode {other}"))),
    })
}

fn whole(mut indices: Vec<u32>, corners: usize) -> Vec<u32> {
    indices.truncate(indices.len() / corners * corners);
    indices
}

fn line_strip(indices: &[u32]) -> Vec<u32> {
    indices.windows(2).flatten().copied().collect()
}

/// Strips are joined by repeating an index, which makes triangles with no area.
fn without_joins(triangles: impl Iterator<Item = [u32; 3]>) -> Vec<u32> {
    triangles.filter(|[a, b, c]| a != b && b != c && c != a).flatten().collect()
}
