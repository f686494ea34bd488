//! The unit of every table: a row of four words.

use glam::{Vec2, Vec3};

/// One row of a table.
pub(crate) type Row = [u32; 4];
/// The size of a [`Row`] in bytes.
pub(crate) const ROW: u64 = size_of::<Row>() as u64;

/// A row of four numbers.
pub(crate) fn floats(values: impl Into<[f32; 4]>) -> Row {
    values.into().map(f32::to_bits)
}

/// A row of a vector and one more word.
pub(crate) fn vector_and(vector: Vec3, word: u32) -> Row {
    [vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits(), word]
}

/// Four numbers at half precision.
pub(crate) fn halves(values: [f32; 4]) -> [u32; 2] {
    bytemuck::cast(values.map(|value| half::f16::from_f32(value.clamp(-65504.0, 65504.0))))
}

/// Of sections that follow one another up to these ends, the one that a row is in, and its place there.
#[inline]
pub(super) fn section_of(ends: &[usize], row: usize) -> (usize, usize) {
    let section = ends.iter().take_while(|&&end| end <= row).count();
    (section, row - section.checked_sub(1).map_or(0, |before| ends[before]))
}

/// The octahedral coordinates of a direction, if it is one.
pub(super) fn on_octahedron(direction: Vec3) -> Option<Vec2> {
    let Vec3 { x, y, z } = Some(direction / direction.abs().element_sum()).filter(|scaled| scaled.is_finite())?;
    Some(if z < 0.0 { (1.0 - Vec2::new(y, x).abs()).copysign(Vec2::new(x, y)) } else { Vec2::new(x, y) })
}
