//! The options that decide what one file is read as. A scene file can set them for each file that it names.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use scumble_scene::Font;

use crate::choice::Choice;

/// The file that each of some references leads to, in place of a search.
pub(crate) type Links = Arc<BTreeMap<String, PathBuf>>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reading {
    pub scene: Option<Choice>,
    pub variant: Option<Choice>,
    pub crease_angle: f32,
    pub collision: bool,
    pub fonts: Vec<Font>,
    pub packages: BTreeMap<String, PathBuf>,
    pub links: Links,
}

impl Default for Reading {
    fn default() -> Self {
        let (scene, variant, collision, fonts, packages, links) = Default::default();
        Self { scene, variant, crease_angle: 30f32.to_radians(), collision, fonts, packages, links }
    }
}

impl Reading {
    /// Without the choices that name something in one file.
    pub fn for_other_files(&self) -> Self {
        Self { scene: None, variant: None, ..self.clone() }
    }
}
