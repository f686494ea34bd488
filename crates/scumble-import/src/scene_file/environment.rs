//! The `environment` key.

use glam::Quat;
use scumble_scene::Environment;
use scumble_scene::internal::methods::*;
use serde::Deserialize;

use super::Reader;
use super::values::{ColorValue, set};
use crate::environment;
use crate::error::{Fault, Result, Within};

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "an environment")]
pub(super) struct EnvironmentKeys {
    file: Option<String>,
    color: Option<ColorValue>,
    rotation: f32,
    intensity: Option<f32>,
    skybox: bool,
    skybox_blur: f32,
}

impl Reader<'_, '_> {
    pub(super) fn environment(&mut self, keys: EnvironmentKeys) -> Result<Environment> {
        let source = match (&keys.file, keys.color) {
            (Some(_), Some(_)) => return Err(Fault::invalid(r#"an environment has either "file" or "color""#)),
            (Some(name), None) => environment::read(self.importer.disk, &self.find("environment", name)?)
                .within(|| format!("environment {name:?}"))?,
            (None, Some(color)) => Environment::uniform(color),
            (None, None) => Environment::studio(),
        };
        let rotation = Quat::from_rotation_y(keys.rotation.to_radians());
        let mut environment = source.rotation(rotation).skybox(keys.skybox).skybox_blur(keys.skybox_blur);
        set(&mut environment.intensity, keys.intensity);
        environment.validate()?;
        Ok(environment)
    }
}
