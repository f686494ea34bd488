//! Flat NumPy arrays as the library's values, and back. The package gives them their shapes.

use bytemuck::Pod;
use numpy::{Element, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use rayon::prelude::*;
use scumble::Transform;
use scumble::glam::{DAffine3, DMat4};

use crate::errors::{Result, invalid};

pub type In<'py, T> = PyReadonlyArray1<'py, T>;
pub type Out<'py, T> = Bound<'py, PyArray1<T>>;
/// Row by row.
pub type Matrix = [f64; 16];

pub fn rows<'a, T: Element + Pod, Row: Pod>(array: &'a In<'_, T>) -> Result<&'a [Row]> {
    bytemuck::try_cast_slice(array.as_slice().map_err(invalid)?).map_err(invalid)
}

/// No rows for no array.
pub fn rows_if<'a, T: Element + Pod, Row: Pod>(array: &'a Option<In<'_, T>>) -> Result<&'a [Row]> {
    array.as_ref().map_or(Ok(&[]), rows)
}

pub fn flat<'py, T: Element + Pod>(py: Python<'py>, rows: &[impl Pod]) -> Out<'py, T> {
    PyArray1::from_slice(py, bytemuck::cast_slice(rows))
}

pub fn affine(matrix: &Matrix) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(matrix).transpose())
}

pub fn matrix(affine: DAffine3) -> Matrix {
    DMat4::from(affine).transpose().to_cols_array()
}

pub fn transforms(matrices: &[Matrix]) -> Vec<Transform> {
    matrices.par_iter().with_min_len(4096).map(|matrix| affine(matrix).into()).collect()
}

/// Checks positions with quaternions, and puts each w last.
pub fn poses<T: Copy + Into<f64>>(rows: &[[T; 7]], is_w_first: bool) -> Result<Vec<[T; 7]>> {
    let is_pose =
        |row: &[T; 7]| row.iter().all(|&it| it.into().is_finite()) && row[3..].iter().any(|&it| it.into() != 0.0);
    if let Some(place) = rows.iter().position(|row| !is_pose(row)) {
        return Err(invalid(format_args!("poses: number {place} is not finite, or its quaternion is zero")));
    }
    Ok(rows
        .iter()
        .map(|&[x, y, z, a, b, c, d]| if is_w_first { [x, y, z, b, c, d, a] } else { [x, y, z, a, b, c, d] })
        .collect())
}
