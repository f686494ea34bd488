//! The flags that change how the view is lit.

use std::path::PathBuf;

use clap::Args;
use scumble::glam::Quat;
use scumble::import::Options;
use scumble::{AmbientOcclusion, Environment, Scene, Shadow, View};

use crate::{Result, values};

#[derive(Args, Clone)]
#[command(next_help_heading = "Lighting options")]
pub struct LightingFlags {
    /// Light the scene with a panorama (.hdr, .exr), or with the built-in `studio`, or with `none`
    #[arg(long, value_name = "FILE")]
    environment: Option<PathBuf>,
    /// Turn the environment about the up axis
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, value_parser = values::number)]
    environment_rotation: Option<f64>,
    /// Multiply the environment's light [default: 1]
    #[arg(long, value_name = "F", allow_hyphen_values = true, value_parser = factor)]
    environment_intensity: Option<f32>,
    /// Show the environment behind the scene
    #[arg(long, conflicts_with = "background")]
    skybox: bool,
    /// Show it blurred, from 0 to 1
    #[arg(long, value_name = "F", conflicts_with = "background", value_parser = values::fraction)]
    skybox_blur: Option<f32>,
    /// Brighten the picture by this many stops [default: 0]
    #[arg(long, value_name = "STOPS", allow_hyphen_values = true, value_parser = stops)]
    exposure: Option<f32>,
    /// Multiply directional, point and spot lights [default: metered for glTF, else 1]
    #[arg(long, value_name = "F", allow_hyphen_values = true, value_parser = factor)]
    light_scale: Option<f32>,
    /// Make every light cast shadows, and a panorama's sun too; a scene with no light gets a sun
    #[arg(long)]
    shadows: bool,
    /// Dim the environment's light in creases and corners
    #[arg(long)]
    ambient_occlusion: bool,
}

fn factor(text: &str) -> Result<f32, String> {
    Some(values::number(text)? as f32).filter(|&factor| factor >= 0.0).ok_or("expected 0 or more".into())
}

fn stops(text: &str) -> Result<f32, String> {
    Some(values::number(text)? as f32).filter(|stops| stops.abs() <= 64.0).ok_or("expected from -64 to 64".into())
}

impl LightingFlags {
    pub fn apply(&self, scene: &mut Scene, view: &mut View, options: &Options) -> Result {
        view.exposure = self.exposure.unwrap_or(view.exposure);
        if let Some(scale) = self.light_scale {
            *view = view.clone().light_scale(scale);
        }
        if self.ambient_occlusion {
            view.ambient_occlusion.get_or_insert_with(AmbientOcclusion::new);
        }
        self.apply_environment(view, options)?;
        if self.shadows {
            scene.add_shadows(view, Shadow::new())?;
        }
        Ok(())
    }

    fn apply_environment(&self, view: &mut View, options: &Options) -> Result {
        let skybox = self.skybox || self.skybox_blur.is_some();
        if !skybox
            && self.environment.is_none()
            && self.environment_rotation.is_none()
            && self.environment_intensity.is_none()
        {
            return Ok(());
        }
        let mut environment = view.environment.take().unwrap_or_else(Environment::studio);
        environment.intensity = self.environment_intensity.unwrap_or(environment.intensity);
        environment.skybox |= skybox;
        environment.skybox_blur = self.skybox_blur.unwrap_or(environment.skybox_blur);
        if let Some(degrees) = self.environment_rotation {
            environment.rotation = Quat::from_rotation_y(degrees.to_radians() as f32);
        }
        *view = view.clone().environment(match &self.environment {
            None => environment,
            Some(name) if name.as_os_str() == "none" => environment.intensity(0.0).skybox(false),
            Some(name) if name.as_os_str() == "studio" => environment.with_image_of(&Environment::studio()),
            Some(path) => environment.with_image_of(&options.load_environment(path)?),
        });
        Ok(())
    }
}
