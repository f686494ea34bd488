//! Keyword arguments, which `_keys.py` has spelt as an object of the scene file.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use scumble::import::internal::Fragment;
use scumble::import::{self, Warning};

use crate::arrays::rows;
use crate::errors::{Result, in_keys};
use crate::handles::{MaterialId, MeshId, TextureId, plain};

#[derive(FromPyObject)]
pub struct Keys<'py> {
    text: String,
    /// The parts of the binary file.
    arrays: Vec<PyReadonlyArray1<'py, u8>>,
    textures: Vec<TextureId>,
    materials: Vec<MaterialId>,
    meshes: Vec<MeshId>,
}

impl Keys<'_> {
    pub fn fragment(self) -> Result<Fragment> {
        let binary = self.arrays.iter().map(rows::<u8, u8>).collect::<Result<Vec<_>>>()?.concat();
        let (textures, materials, meshes) = (plain(self.textures), plain(self.materials), plain(self.meshes));
        Ok(Fragment { text: self.text, binary, textures, materials, meshes })
    }
}

/// What reading a fragment gave, with its warnings as text.
pub fn outcome<T>(read: std::result::Result<(T, Vec<Warning>), import::Error>) -> Result<(T, Vec<String>)> {
    let (value, warnings) = read.map_err(in_keys)?;
    Ok((value, warnings.iter().map(|warning| warning.to_string().trim_start_matches(": ").into()).collect()))
}
