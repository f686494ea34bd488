//! Gaussian splats in PLY: a row of floats for each, as trainers write them, or PlayCanvas's four words.

use std::f32::consts::SQRT_2;

use glam::{DVec3, Vec3};
use scumble_scene::Splat;

use super::header::Header;
use super::table::{Column, Table};
use crate::error::{Fault, Result, ensure};
use crate::limits::Budget;
use crate::plain::parts::origin;
use crate::splats::{Decoded, base_color, logistic, w_last, with_largest};

/// The splats that share their ranges in a compressed file.
const CHUNK: usize = 256;

pub(super) fn are_in(header: &Header) -> bool {
    let mut vertices = header.elements.iter().filter(|element| element.name.eq_ignore_ascii_case("vertex"));
    vertices.any(|element| {
        let has = |name: &str| element.properties.iter().any(|property| property.name.eq_ignore_ascii_case(name));
        has("packed_position") || ["scale_0", "rot_0", "opacity"].into_iter().all(has)
    })
}

fn vector([x, y, z]: &[Column<'_>; 3], row: usize) -> DVec3 {
    DVec3::new(x.get(row), y.get(row), z.get(row))
}

/// The coefficients of each splat, and how one is read. A table has all those of red, and then green's and blue's.
fn harmonics<'a>(
    table: Option<&'a Table<'_>>,
    value: fn(Vec3) -> Vec3,
) -> Result<(usize, impl Fn(usize, usize) -> Vec3 + Sync + 'a)> {
    let columns = Vec::from_iter((0..).map_while(|number| table?.column(&format!("f_rest_{number}"))));
    ensure!(columns.len() % 3 == 0, "its {} properties \"f_rest\" are not as many for each colour", columns.len());
    let each = columns.len() / 3;
    Ok((each, move |row: usize, number: usize| {
        value(vector(&[0, 1, 2].map(|it| columns[it * each + number]), row).as_vec3())
    }))
}

/// Returns them with the point that they are measured from.
pub(super) fn decode(tables: &[Table<'_>], budget: &Budget) -> Result<(Decoded, DVec3)> {
    let table = |name: &str| tables.iter().find(|table| table.element.name.eq_ignore_ascii_case(name));
    let required =
        |name: &str| table(name).ok_or_else(|| Fault::invalid(format_args!("its header has no element {name:?}")));
    let vertices = required("vertex")?;
    match vertices.column("packed_position") {
        Some(_) => Ok((compressed(vertices, required("chunk")?, table("sh"), budget)?, DVec3::ZERO)),
        None => plain(vertices, budget),
    }
}

fn plain(table: &Table<'_>, budget: &Budget) -> Result<(Decoded, DVec3)> {
    let (count, positions) = (table.element.count, table.columns(["x", "y", "z"])?);
    let (rotations, [opacities, width, height]) =
        (table.columns(["rot_0", "rot_1", "rot_2", "rot_3"])?, table.columns(["opacity", "scale_0", "scale_1"])?);
    // Flat splats have no third scale, and some files have plain colours.
    let (thickness, learned) = (table.column("scale_2"), table.columns(["f_dc_0", "f_dc_1", "f_dc_2"]));
    let (is_learned, colors) =
        (learned.is_ok(), learned.or_else(|fault| table.columns(["red", "green", "blue"]).or(Err(fault)))?);
    let origin =
        origin((0..count).step_by(count / 4096 + 1).map(|row| vector(&positions, row)).filter(|it| it.is_finite()));
    let splat = |row: usize| {
        let color = vector(&colors, row).as_vec3();
        let logarithms =
            DVec3::new(width.get(row), height.get(row), thickness.map_or(f64::NEG_INFINITY, |it| it.get(row)));
        Splat {
            position: (vector(&positions, row) - origin).as_vec3(),
            scale: logarithms.as_vec3().exp(),
            rotation: w_last(rotations.map(|column| column.get(row) as f32)),
            color: if is_learned { base_color(color) } else { color / colors[0].full_scale() },
            opacity: logistic(opacities.get(row) as f32),
        }
    };
    Ok((Decoded::new(budget, (count, splat), harmonics(Some(table), |it| it)?)?, origin))
}

fn compressed(vertices: &Table<'_>, chunks: &Table<'_>, rest: Option<&Table<'_>>, budget: &Budget) -> Result<Decoded> {
    let count = vertices.element.count;
    ensure!(chunks.element.count >= count.div_ceil(CHUNK), "it has {} chunks for {count} splats", chunks.element.count);
    ensure!(rest.is_none_or(|rest| rest.element.count >= count), "it has harmonics for only some of its splats");
    let words = vertices.columns(["packed_position", "packed_rotation", "packed_scale", "packed_color"])?;
    let range = |names: [&str; 3]| -> Result<_> {
        let end = |end: &str| chunks.columns(names.map(|name| format!("{end}_{name}")));
        Ok([end("min")?, end("max")?])
    };
    let (positions, scales) = (range(["x", "y", "z"])?, range(["scale_x", "scale_y", "scale_z"])?);
    let colors = range(["r", "g", "b"]).ok();
    let splat = |row: usize| {
        let [position, rotation, scale, color] = words.map(|column| column.get(row) as u32);
        let shares = |word: u32, fields: [(u32, u32); 3]| {
            Vec3::from(
                fields.map(|(shift, bits)| (word >> shift & ((1 << bits) - 1)) as f32 / ((1 << bits) - 1) as f32),
            )
        };
        let within = |range: &[[Column<'_>; 3]; 2], shares: Vec3| {
            let [low, high] = range.each_ref().map(|end| vector(end, row / CHUNK));
            (low + (high - low) * shares.as_dvec3()).as_vec3()
        };
        let (wide, base) = ([(21, 11), (11, 10), (0, 11)], shares(color, [(24, 8), (16, 8), (8, 8)]));
        let others = (shares(rotation, [(20, 10), (10, 10), (0, 10)]) - 0.5) * SQRT_2;
        Splat {
            position: within(&positions, shares(position, wide)),
            scale: within(&scales, shares(scale, wide)).exp(),
            rotation: w_last(with_largest(others, (rotation >> 30) as usize)),
            color: colors.as_ref().map_or(base, |range| within(range, base)),
            opacity: f32::from(color as u8) / 255.0,
        }
    };
    Decoded::new(budget, (count, splat), harmonics(rest, |bytes| (bytes + 0.5) / 32.0 - 4.0)?)
}
