//! One camera, or many.

use pyo3::prelude::*;
use scumble::Camera;
use scumble::glam::{DAffine3, DQuat, DVec3};
use scumble::import::internal::{lens, lens_keys};

use crate::arrays::{self, In, Matrix, Out, flat, rows};
use crate::errors::{Result, in_keys};

#[pyclass(frozen, module = "scumble._native")]
pub struct Cameras(pub Vec<Camera>);

#[pymethods]
impl Cameras {
    #[new]
    fn new(matrices: In<'_, f64>, keys: &str) -> Result<Self> {
        let projection = lens(keys).map_err(in_keys)?;
        let camera = |matrix: &Matrix| {
            let pose = arrays::affine(matrix);
            Camera::new(pose.translation, DQuat::from_mat3(&pose.matrix3).normalize(), projection)
        };
        Ok(Self(rows(&matrices)?.iter().map(camera).collect()))
    }

    /// Each row is an eye, a target and an up.
    #[staticmethod]
    fn look_at(aims: In<'_, f64>, keys: &str) -> Result<Self> {
        let projection = lens(keys).map_err(in_keys)?;
        let camera = |&[eye, target, up]: &[DVec3; 3]| Camera::look_at(eye, target, up).with_projection(projection);
        Ok(Self(rows(&aims)?.iter().map(camera).collect()))
    }

    #[staticmethod]
    fn join(all: Vec<PyRef<'_, Self>>) -> Self {
        Self(all.iter().flat_map(|cameras| &cameras.0).copied().collect())
    }

    fn only(&self, index: usize) -> Self {
        Self(Vec::from_iter(self.0.get(index).copied()))
    }

    fn matrices<'py>(&self, py: Python<'py>) -> Out<'py, f64> {
        let matrix = |it: &Camera| arrays::matrix(DAffine3::from_rotation_translation(it.rotation, it.position));
        flat(py, &Vec::from_iter(self.0.iter().map(matrix)))
    }

    /// That of the first.
    fn lens(&self) -> String {
        lens_keys(&self.0.first().copied().unwrap_or_default().projection)
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }
}
