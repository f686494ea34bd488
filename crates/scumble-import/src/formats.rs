//! The list of formats. A new one is a module that reads bytes into a [`Model`](crate::model::Model), and a line here.

use std::path::Path;

use crate::error::{ErrorKind, Fault, Result};
use crate::files;
use crate::importer::Reader;
use crate::plain::{obj, ply, stl};
use crate::supply::Files;
use crate::volumes::{nifti, nrrd};
use crate::{gltf, scene_file, splats};

/// A reader that is a Cargo feature, or one that says so.
macro_rules! with_feature {
    ($feature:literal, $reader:expr) => {{
        #[cfg(feature = $feature)]
        let reader: Reader = $reader;
        #[cfg(not(feature = $feature))]
        let reader: Reader = |_, _, _| Err(lacks($feature));
        reader
    }};
}

const SOG: Reader = with_feature!("sog", splats::sog::read);

/// A reader that only WebAssembly may lack, where its size counts.
macro_rules! web_extra {
    ($reader:expr) => {
        if cfg!(any(feature = "web-extras", not(target_family = "wasm"))) {
            $reader
        } else {
            |_, _, _| Err(lacks("web-extras"))
        }
    };
}

fn lacks(feature: &str) -> Fault {
    Fault::new(ErrorKind::UnknownFormat, format_args!("this build lacks the Cargo feature \"{feature}\""))
}

const SVG: Reader = web_extra!(crate::svg::read);

static BY_EXTENSION: &[(&str, Reader)] = &[
    ("3mf", with_feature!("3mf", crate::three_mf::read)),
    ("dae", with_feature!("collada", crate::collada::read)),
    ("e57", with_feature!("e57", crate::scans::e57::read)),
    ("gltf", gltf::read),
    ("glb", gltf::read),
    ("json", web_extra!(scene_file::read)),
    ("las", with_feature!("las", crate::scans::las::read)),
    ("laz", with_feature!("las", crate::scans::las::read)),
    ("nhdr", web_extra!(nrrd::read)),
    ("nii", web_extra!(nifti::read)),
    ("nii.gz", web_extra!(nifti::read)),
    ("nrrd", web_extra!(nrrd::read)),
    ("obj", obj::read),
    ("pcd", with_feature!("pcd", crate::scans::pcd::read)),
    ("ply", ply::read),
    ("sog", SOG),
    ("splat", splats::records::read),
    ("spz", with_feature!("spz", splats::spz::read)),
    ("stl", stl::read),
    ("svg", SVG),
    ("svgz", SVG),
    ("urdf", with_feature!("urdf", crate::urdf::read)),
    ("xacro", with_feature!("urdf", crate::urdf::read)),
    (
        "zip",
        with_feature!("zip", |importer, path, file| crate::zipped::read(importer, path, file, &inner_extensions())),
    ),
];

const STEP: &str = "STEP needs the Python package: after `pip install \"scumble[step]\"`, `Scene.load` opens it, and \
    `python -m scumble.step IN.step OUT.glb` converts it";

/// The extensions of the files that can be imported, in lower case.
pub fn extensions() -> impl Iterator<Item = &'static str> {
    BY_EXTENSION.iter().map(|(extension, _)| *extension).filter(|extension| *extension != "xacro")
}

#[cfg(feature = "zip")]
fn inner_extensions() -> Vec<&'static str> {
    extensions().filter(|extension| *extension != "zip").collect()
}

/// The files to open among some that can be [listed](Files::names), as those of a dropped folder can: of scene files, robots, models
/// and all else, the first kind that there is, and of those the ones that lie highest.
pub fn main_files(files: &dyn Files) -> Vec<String> {
    crate::main_files::among(files, &Vec::from_iter(extensions()))
}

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
    if files::text(&bytes[..bytes.len().min(64)]).trim_start().starts_with("ISO-10303-21") {
        return Err(Fault::new(ErrorKind::UnknownFormat, STEP));
    }
    if bytes.starts_with(gltf::MAGIC) {
        return Ok(gltf::read);
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    if name == "meta.json" && files::text(bytes).contains("\"sh0\"") {
        return Ok(SOG);
    }
    let format = BY_EXTENSION.iter().find(|(known, _)| name.ends_with(&format!(".{known}")));
    format.map(|&(_, reader)| reader).ok_or_else(|| {
        let known: Vec<_> = extensions().map(|extension| format!(".{extension}")).collect();
        Fault::new(ErrorKind::UnknownFormat, format_args!("unknown format; the name must end in {}", known.join(", ")))
    })
}
