//! The settings that a scene is drawn with.

use std::path::PathBuf;

use pyo3::prelude::*;
use scumble::glam::Quat;
use scumble::import::internal::change_view;
use scumble::{Camera, Ghost};

use crate::assets::Image;
use crate::cameras::Cameras;
use crate::errors::{Result, in_keys};
use crate::handles::{NodeId, plain};
use crate::process::work;
use crate::state::State;

#[pyclass(frozen, from_py_object, module = "scumble._native")]
#[derive(Clone)]
pub struct Environment(scumble::Environment);

#[pymethods]
impl Environment {
    #[staticmethod]
    fn studio() -> Self {
        Self(scumble::Environment::studio())
    }

    #[staticmethod]
    fn uniform(color: [f32; 4]) -> Self {
        Self(scumble::Environment::uniform(color))
    }

    #[staticmethod]
    fn panorama(py: Python<'_>, image: &Image) -> Result<Self> {
        work(py, || Ok(Self(scumble::Environment::panorama(image.0.clone())?)))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Self> {
        work(py, || Ok(Self(scumble::import::load_environment(path)?)))
    }

    fn adjusted(&self, degrees: f32, intensity: f32, skybox: bool, blur: f32) -> Self {
        let turned = self.0.clone().rotation(Quat::from_rotation_y(degrees.to_radians()));
        Self(turned.intensity(intensity).skybox(skybox).skybox_blur(blur))
    }
}

/// The settings that are not keys of the scene file's `view`, or that name nodes.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Extras {
    background: Option<[f32; 4]>,
    environment: Option<Environment>,
    hidden: Option<Vec<NodeId>>,
    isolated: Option<Vec<NodeId>>,
    ghosted: Option<Vec<NodeId>>,
    /// The node of each colour bar.
    legends: Vec<Option<NodeId>>,
    may_meter: bool,
    saved_view: Option<String>,
    scale_factor: f32,
}

#[pyclass(frozen, module = "scumble._native")]
pub struct View(pub scumble::View);

impl View {
    pub fn new(state: &State, cameras: &Cameras, size: [u32; 2], keys: &str, extras: Extras) -> Result<Self> {
        let Extras { background, environment, hidden, isolated, ghosted, legends, may_meter, saved_view, scale_factor } =
            extras;
        let base = state.settings.clone().unwrap_or_else(|| scumble::View::new(Camera::default(), size));
        let base =
            saved_view.map(|name| state.saved_view(&name)).transpose()?.into_iter().fold(base, scumble::View::restore);
        let mut view = change_view(base.scale_factor(scale_factor), keys).map_err(in_keys)?;
        (view.camera, view.size) = (cameras.0.first().copied().unwrap_or_default(), size);
        if let Some(background) = background {
            view.background = background.into();
            view.environment.iter_mut().for_each(|own| own.skybox = false);
        }
        view.environment = environment.map(|given| given.0).or(view.environment);
        view.guides.color_bars.iter_mut().zip(legends).for_each(|(bar, node)| bar.node = node.map(Into::into));
        let set = |nodes| plain::<scumble::NodeId>(nodes).into_iter().collect();
        let shown = &mut view.visibility;
        shown.hidden = hidden.map_or(shown.hidden.clone(), set);
        shown.isolated = isolated.map(set).or(shown.isolated.take());
        shown.ghost = ghosted.map(|nodes| Ghost::new(plain(nodes))).or(shown.ghost.take());
        Ok(Self(if state.is_metered && may_meter { view.metered(&state.scene) } else { view }))
    }
}

#[pymethods]
impl View {
    /// Whether its picture may need tiles, or many submissions.
    fn is_still(&self) -> bool {
        let scumble::View { size, quality, supersampling, .. } = self.0;
        size[0].max(size[1]) > scumble::Settings::default().tile_size || quality > 1 || supersampling > 1
    }
}
