//! Images, colours, and what is read from meshes and materials.

use std::path::PathBuf;

use pyo3::prelude::*;
use scumble::internal::methods::*;
use scumble::{Color, Material, Mesh, Texture};

use crate::arrays::{In, rows};
use crate::errors::{Result, invalid};
use crate::process::work;

/// Pixels that are in no scene yet.
#[pyclass(frozen, module = "scumble._native")]
pub struct Image(pub Texture);

#[pymethods]
impl Image {
    #[staticmethod]
    fn from_bytes(size: [u32; 2], pixels: In<'_, u8>) -> Result<Self> {
        Ok(Self(Texture::rgba8(size, rows::<u8, u8>(&pixels)?)))
    }

    #[staticmethod]
    fn from_floats(size: [u32; 2], pixels: In<'_, f32>) -> Result<Self> {
        Ok(Self(Texture::rgba32_float(size, rows::<f32, f32>(&pixels)?)))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Self> {
        work(py, || Ok(Self(scumble::import::load_texture(path)?)))
    }
}

#[pyfunction]
pub fn parse_color(hex: &str) -> Result<[f32; 4]> {
    Ok(hex.parse::<Color>()?.to_array())
}

#[pyfunction]
pub fn save_picture(py: Python<'_>, path: PathBuf, size: [u32; 2], pixels: In<'_, u8>) -> Result {
    let picture = scumble::Image::from_pixels(size, rows(&pixels)?.to_vec());
    work(py, || Ok(picture.ok_or_else(|| invalid("the pixels do not fill the picture"))?.save(path)?))
}

/// The indices, and how many make a face.
pub fn faces(mesh: &Mesh) -> (Vec<u32>, usize) {
    (mesh.indices.clone(), mesh.topology.corners() as usize)
}

#[derive(IntoPyObject)]
pub struct MaterialFacts {
    name: Option<String>,
    color: [f32; 4],
    metallic: f32,
    roughness: f32,
}

impl From<&Material> for MaterialFacts {
    fn from(it: &Material) -> Self {
        Self { name: it.name.clone(), color: it.color.to_array(), metallic: it.metallic, roughness: it.roughness }
    }
}
