//! The `environment` key.

use glam::Quat;
use scumble_scene::Environment;
use scumble_scene::internal::methods::*;
use serde::Deserialize;

use super::Reader;
use super::texture::ImageKeys;
use super::values::{ColorValue, Degrees, Numbers, set};
use crate::environment;
use crate::error::{Fault, Result, Within};

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "an environment")]
pub(super) struct EnvironmentKeys {
    file: Option<String>,
    color: Option<ColorValue>,
    image: Option<ImageKeys>,
    rotation: Degrees,
    orientation: Option<Numbers<f32, 4>>,
    sunless: bool,
    intensity: Option<f32>,
    skybox: bool,
    skybox_blur: f32,
}

impl Reader<'_, '_> {
    pub(super) fn environment(&mut self, keys: EnvironmentKeys) -> Result<Environment> {
        let source = match (&keys.file, keys.color, keys.image) {
            (Some(name), None, None) => environment::read(self.importer.disk, &self.find("environment", name)?)
                .within(|| format!("environment {name:?}"))?,
            (None, Some(color), None) => Environment::uniform(color),
            (None, None, Some(image)) => Environment::panorama(self.image(image)?)?,
            (None, None, None) => Environment::studio(),
            (.., None) => return Err(Fault::invalid(r#"an environment has either "file" or "color""#)),
            _ => return Err(Fault::invalid(r#"an environment with an "image" has no "file" or "color""#)),
        };
        let rotation =
            keys.orientation.map_or(Quat::from_rotation_y(keys.rotation.radians()), |it| Quat::from_array(it.0));
        let mut environment = source.rotation(rotation).skybox(keys.skybox).skybox_blur(keys.skybox_blur);
        if keys.sunless {
            environment.give_up_sun();
        }
        set(&mut environment.intensity, keys.intensity);
        environment.validate()?;
        Ok(environment)
    }
}
