//! Saved views.

use super::{View, Visibility};
use crate::camera::Camera;
use crate::dimension::Dimension;
use crate::drawing::Drawing;
use crate::section::Section;

/// What a reviewer was looking at, without the size, the light or the other settings of the picture.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SavedView {
    /// Need not be unique.
    pub name: String,
    /// As [`View::camera`].
    pub camera: Camera,
    /// As [`View::sections`].
    pub sections: Vec<Section>,
    /// As [`View::visibility`].
    pub visibility: Visibility,
    /// As [`View::drawing`](field@View::drawing).
    pub drawing: Option<Drawing>,
    /// As [`Guides::dimensions`](crate::Guides::dimensions).
    pub dimensions: Vec<Dimension>,
}

impl SavedView {
    /// What a view shows now.
    pub fn new(name: impl Into<String>, view: &View) -> Self {
        Self {
            name: name.into(),
            camera: view.camera,
            sections: view.sections.clone(),
            visibility: view.visibility.clone(),
            drawing: view.drawing,
            dimensions: view.guides.dimensions.clone(),
        }
    }
}

impl View {
    /// Goes back to a saved view.
    #[must_use]
    pub fn restore(mut self, saved: &SavedView) -> Self {
        let SavedView { camera, sections, visibility, drawing, dimensions, .. } = saved.clone();
        self.guides.dimensions = dimensions;
        Self { camera, sections, visibility, drawing, ..self }
    }
}
