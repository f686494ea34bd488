//! The unit of every table: a row of four words.

/// One row of a table.
pub(crate) type Row = [u32; 4];
/// The size of a [`Row`] in bytes.
pub(crate) const ROW: u64 = size_of::<Row>() as u64;

/// A row of four numbers.
pub(crate) fn floats(values: impl Into<[f32; 4]>) -> Row {
    values.into().map(f32::to_bits)
}

/// A row of a vector and one more word.
pub(crate) fn vector_and(vector: glam::Vec3, word: u32) -> Row {
    [vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits(), word]
}

/// Four numbers at half precision.
pub(crate) fn halves(values: [f32; 4]) -> [u32; 2] {
    bytemuck::cast(values.map(|value| half::f16::from_f32(value.clamp(-65504.0, 65504.0))))
}
