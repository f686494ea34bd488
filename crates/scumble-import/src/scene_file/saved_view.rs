//! An entry of `saved_views`.

use scumble_scene::SavedView;
use serde::Deserialize;

use super::Reader;
use super::camera::{self, CameraKeys};
use super::links::Id;
use super::review::{DimensionKeys, DrawingKeys};
use super::section::SectionKeys;
use super::switch::{Switch, switched};
use super::view::GhostKeys;
use crate::error::Result;
use crate::model::ModelVisibility;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a saved view")]
pub(super) struct SavedViewKeys {
    name: String,
    camera: CameraKeys,
    #[serde(default)]
    sections: Vec<SectionKeys>,
    drawing: Option<Switch<DrawingKeys>>,
    #[serde(default)]
    dimensions: Vec<DimensionKeys>,
    #[serde(default)]
    hidden: Vec<Id>,
    isolated: Option<Vec<Id>>,
    ghost: Option<GhostKeys>,
}

impl Reader<'_, '_> {
    pub(super) fn saved_view(&mut self, keys: SavedViewKeys) -> Result<(SavedView, ModelVisibility)> {
        let mut view = keys.camera.fixed_view(self.up)?.sections(keys.sections.into_iter().map(Into::into));
        view.drawing = switched(keys.drawing);
        view.guides.dimensions = keys.dimensions.into_iter().map(Into::into).collect();
        camera::check(&view)?;
        Ok((SavedView::new(keys.name, &view), self.links.visibility(&keys.hidden, keys.isolated, keys.ghost)?))
    }
}
