//! A scene with its view.

use std::collections::HashMap;

use scumble::import::internal::change_view;
use scumble::import::{ErrorKind, Imported, Options};
use scumble::{Camera, Color, Content, Dimension, Highlight, NodeId, Orbit, Scene, SelectionOutline, View};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::shelf::Shelf;

/// A page has at most 4 GiB, for the files, the scene and its uploads.
const MOST_BYTES: u64 = 1536 << 20;

#[wasm_bindgen]
pub struct Model {
    pub(crate) scene: Scene,
    pub(crate) files: Vec<Imported>,
    pub(crate) view: View,
    pub(crate) orbit: Orbit,
    pub(crate) nodes: Vec<NodeId>,
    pub(crate) numbers: HashMap<NodeId, u32>,
    /// Whether the camera frames the scene anew at each size.
    pub(crate) keeps_framed: bool,
}

/// Whether a build with every format might do better.
fn may_lack_a_reader(message: &str) -> bool {
    !cfg!(feature = "full")
        && ["Cargo feature", "extension", "cannot be decoded"].iter().any(|words| message.contains(words))
}

impl Model {
    pub(crate) fn node(&self, number: u32) -> Result<NodeId> {
        self.nodes.get(number as usize).copied().ok_or_else(|| JsError::new("there is no such node"))
    }

    fn listed(&self, numbers: &[u32]) -> Result<Vec<NodeId>> {
        numbers.iter().map(|&number| self.node(number)).collect()
    }
}

#[wasm_bindgen]
impl Model {
    /// Returns nothing if the files are for the full build. `allowed` are more folders that they may refer to.
    pub fn load(shelf: &Shelf, names: Vec<String>, allowed: Vec<String>) -> Result<Option<Model>> {
        let options = Options::new().files(shelf.clone()).adopt_up(true).max_bytes(MOST_BYTES);
        let mut scene = Scene::new();
        let files = match allowed.into_iter().fold(options, Options::allow_folder).load_all(&mut scene, &names) {
            Ok(files) => files,
            Err(error) if error.kind() != ErrorKind::NotFound && may_lack_a_reader(&error.to_string()) => {
                return Ok(None);
            }
            Err(error) => {
                let message = error.to_string();
                let advice = error
                    .outside_folder()
                    .map(|folder| format!("; the attribute allow=\"/{}\" lets it be fetched", folder.display()));
                return Err(JsError::new(
                    &advice.map_or(message, |advice| scumble::import::internal::cause_of(&error).to_owned() + &advice),
                ));
            }
        };
        if files.iter().flat_map(|file| &file.warnings).any(|warning| may_lack_a_reader(&warning.to_string())) {
            return Ok(None);
        }
        let first = files.first();
        let view = first.map_or(Ok(View::new(Camera::default(), [1, 1])), |first| first.view(&scene, [1280, 720]))?;
        let (nodes, keeps_framed) = (Vec::from_iter(scene.nodes()), first.is_none_or(|first| first.cameras.is_empty()));
        let (numbers, orbit) = (nodes.iter().copied().zip(0..).collect(), Orbit::new(&view, &scene));
        Ok(Some(Self { scene, files, view, orbit, nodes, numbers, keeps_framed }))
    }

    /// What does not change while it is shown.
    pub fn facts(&self) -> String {
        let all = || self.files.iter();
        let emits = self.nodes.iter().any(|&node| matches!(self.scene.content(node), Ok(Content::Particles(_))));
        let longest = all().flat_map(Imported::playing).map(|clip| clip.duration()).fold(0.0, f64::max);
        let cameras = all().flat_map(|file| &file.cameras).map(|camera| camera.name());
        json!({
            "warnings": Vec::from_iter(all().flat_map(|file| &file.warnings).map(ToString::to_string)),
            "cameras": Vec::from_iter(cameras),
            "savedViews": Vec::from_iter(all().flat_map(|file| &file.saved_views).map(|saved| &saved.name)),
            "duration": if emits && longest == 0.0 { 10.0 } else { longest },
            "up": self.scene.up().direction().to_array(),
        })
        .to_string()
    }

    /// What the view has now.
    pub fn state(&self) -> String {
        let View { sections, guides, visibility, .. } = &self.view;
        let section = |it: &scumble::Section| json!({ "point": it.point.to_array(), "normal": it.normal.to_array(), "capped": it.capped, "corner": it.corner });
        let numbers =
            |nodes: &[NodeId]| Vec::from_iter(nodes.iter().filter_map(|node| self.numbers.get(node).copied()));
        json!({
            "sections": Vec::from_iter(sections.iter().map(section)),
            "dimensions": Vec::from_iter(guides.dimensions.iter().map(|it| self.dimension(it))),
            "background": hex(self.view.background),
            "isolated": visibility.isolated.as_deref().map(numbers),
        })
        .to_string()
    }

    /// The lowest and the highest corner of what is shown.
    pub fn bounds(&self) -> Option<Vec<f64>> {
        let bounds = self.view.visibility.bounds(&self.scene);
        (!bounds.is_empty()).then(|| [bounds.min, bounds.max].map(|corner| corner.to_array()).concat())
    }

    /// Takes keys of the scene file's `view`, all or none.
    pub fn configure(&mut self, keys: &str) -> Result {
        let view = change_view(self.view.clone(), keys)
            .map_err(|error| JsError::new(scumble::import::internal::cause_of(&error)))?;
        self.replace_view(view)
    }

    /// Takes sRGB hex.
    pub fn set_background(&mut self, color: &str) -> Result {
        self.view.background = color.parse::<Color>()?;
        Ok(())
    }

    pub fn isolate(&mut self, numbers: Option<Vec<u32>>) -> Result {
        self.view.visibility.isolated =
            numbers.map(|numbers| self.listed(&numbers)).transpose()?.map(FromIterator::from_iter);
        Ok(())
    }

    pub fn select(&mut self, numbers: Vec<u32>) -> Result {
        let line = SelectionOutline::new(Color::rgb(1.0, 0.35, 0.02), 2.0);
        let highlight = Highlight::new(self.listed(&numbers)?, line).show_covered(true);
        self.view.highlights = Vec::from_iter((!numbers.is_empty()).then_some(highlight));
        Ok(())
    }

    pub fn pose(&mut self, seconds: f64) -> Result {
        Ok(self.files.iter().try_for_each(|file| file.pose(&mut self.scene, seconds))?)
    }
}

impl Model {
    pub(crate) fn dimension(&self, it: &Dimension) -> serde_json::Value {
        let value = if matches!(it, Dimension::Angle(_)) { it.value().to_degrees() } else { it.value() };
        json!({ "value": value, "text": it.text(self.view.guides.unit.as_ref()) })
    }

    pub(crate) fn replace_view(&mut self, view: View) -> Result {
        scumble::internal::methods::ViewMethods::frame(&view, &self.scene)?;
        self.view = view;
        Ok(())
    }
}

pub fn hex(color: Color) -> String {
    format!("#{:08x}", u32::from_be_bytes(color.to_srgba8()))
}
