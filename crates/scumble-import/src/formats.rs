//! The list of formats. A new one is a module that reads bytes into a [`Model`](crate::model::Model), and a line here.

use std::path::Path;

use crate::error::{ErrorKind, Fault, Result};
use crate::importer::Reader;
use crate::plain::{obj, ply, stl};
use crate::{gltf, scene_file, svg};

const BY_EXTENSION: &[(&str, Reader)] = &[
    ("gltf", gltf::read),
    ("glb", gltf::read),
    ("json", scene_file::read),
    ("obj", obj::read),
    ("ply", ply::read),
    ("stl", stl::read),
    ("svg", svg::read),
    ("svgz", svg::read),
];

/// The reader for a file.
pub(crate) fn reader(path: &Path, bytes: &[u8]) -> Result<Reader> {
    if bytes.is_empty() {
        return Err(Fault::new(ErrorKind::Truncated, "the file is empty"));
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Fault::new(
            ErrorKind::UnknownFormat,
            "this is a Git LFS pointer; fetch the file with `git lfs pull`",
        ));
    }
    if bytes.starts_with(gltf::MAGIC) {
        return Ok(gltf::read);
    }
    let extension = path.extension().unwrap_or_default();
    let format = BY_EXTENSION.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
    format.map(|&(_, reader)| reader).ok_or_else(|| {
        let known: Vec<_> = BY_EXTENSION.iter().map(|(extension, _)| format!(".{extension}")).collect();
        Fault::new(ErrorKind::UnknownFormat, format_args!("unknown format; the name must end in {}", known.join(", ")))
    })
}
