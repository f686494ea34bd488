//! The settings of an import, and the budget that enforces its limits.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::Quat;
use scumble_scene::Font;
use serde::Deserialize;

use crate::choice::Choice;
use crate::error::{ErrorKind, Fault, Result};

/// The axis that points up in a file. Scumble's own is Y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum UpAxis {
    /// The file's +X becomes +Y, and its +Y becomes -X.
    X,
    /// Nothing is turned.
    #[default]
    Y,
    /// The file's +Z becomes +Y, and its +Y becomes -Z. Most CAD, printing and survey files are like this.
    Z,
}

impl UpAxis {
    /// The turn that stands a file upright, if it needs one.
    pub(crate) fn rotation(self) -> Option<Quat> {
        match self {
            Self::X => Some(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2)),
            Self::Y => None,
            Self::Z => Some(Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2)),
        }
    }
}

/// How files are imported.
///
/// ```
/// let options = scumble_import::Options::new().scene(1).max_bytes(256 << 20);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) scene: Option<Choice>,
    pub(crate) variant: Option<Choice>,
    pub(crate) up: UpAxis,
    pub(crate) crease_angle: f32,
    pub(crate) max_bytes: u64,
    pub(crate) max_nodes: u64,
    pub(crate) max_nesting: usize,
    pub(crate) fonts: Vec<Font>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            scene: None,
            variant: None,
            up: UpAxis::Y,
            crease_angle: 30f32.to_radians(),
            max_bytes: 8 << 30,
            max_nodes: 1 << 24,
            max_nesting: 1024,
            fonts: Vec::new(),
        }
    }
}

impl Options {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Imports the scene of this index from a glTF file, in place of the file's default scene.
    pub fn scene(self, index: usize) -> Self {
        Self { scene: Some(Choice::Index(index)), ..self }
    }

    /// Imports the scene of this name from a glTF file. If none has the name, it may be an index written out.
    pub fn scene_named(self, name: impl Into<String>) -> Self {
        Self { scene: Some(Choice::Text(name.into())), ..self }
    }

    /// Gives meshes the materials of this variant of `KHR_materials_variants`, by name or by index written out.
    pub fn variant(self, name: impl Into<String>) -> Self {
        Self { variant: Some(Choice::Text(name.into())), ..self }
    }

    /// Stands a model upright. A scene file is never turned: it says which axis is up for each file that it includes.
    pub fn up(self, up: UpAxis) -> Self {
        Self { up, ..self }
    }

    /// Where an STL, OBJ or PLY file has no normals, edges that bend by more than this stay sharp and the rest are
    /// smooth. It is in radians, and the default is 30°.
    pub fn crease_angle(self, radians: f32) -> Self {
        Self { crease_angle: radians.max(0.0), ..self }
    }

    /// Adds a font for the text in SVG files, which choose it by its family name or for characters that others lack.
    pub fn font(mut self, font: Font) -> Self {
        self.fonts.push(font);
        self
    }

    /// Limits the bytes of files, geometry and pixels that one import reads or decodes. The default is 8 GiB.
    pub fn max_bytes(self, max_bytes: u64) -> Self {
        Self { max_bytes, ..self }
    }

    /// Limits the nodes and instances that one import makes, included files counted at each use. The default is 16,777,216.
    pub fn max_nodes(self, max_nodes: u64) -> Self {
        Self { max_nodes, ..self }
    }

    /// Limits how deep the nodes of one scene file nest. The default is 1,024. glTF hierarchies may have any depth.
    pub fn max_nesting(self, max_nesting: usize) -> Self {
        Self { max_nesting, ..self }
    }
}

/// What is left of a limit. Whoever allocates by a number from a file spends first.
pub(crate) struct Budget {
    unit: &'static str,
    limit: u64,
    left: AtomicU64,
}

impl Budget {
    pub fn new(limit: u64, unit: &'static str) -> Self {
        Self { unit, limit, left: AtomicU64::new(limit) }
    }

    pub fn spend(&self, amount: u64) -> Result<()> {
        match self.left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(amount)) {
            Ok(_) => Ok(()),
            Err(_) => Err(Fault::new(
                ErrorKind::Limit,
                format_args!("the import would exceed its limit of {} {}", self.limit, self.unit),
            )),
        }
    }

    #[cfg(feature = "draco")]
    pub fn left(&self) -> u64 {
        self.left.load(Ordering::Relaxed)
    }

    /// Spends the bytes of `count` values of `T`.
    pub fn spend_on<T>(&self, count: usize) -> Result<()> {
        self.spend((count as u64).saturating_mul(size_of::<T>() as u64))
    }
}
