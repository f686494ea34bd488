//! The `light` key.

use std::f32::consts::PI;

use scumble_scene::Light;
use serde::Deserialize;

use super::shadow::ShadowKeys;
use super::switch::{Switch, switched};
use super::values::{ColorValue, set};

/// Lights a white surface to white: face on for a directional light, and from 1 unit away for the others.
const DEFAULT_INTENSITY: f32 = PI;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub(super) enum LightKeys {
    Directional {
        color: Option<ColorValue>,
        intensity: Option<f32>,
        shadow: Option<Switch<ShadowKeys>>,
    },
    Point {
        color: Option<ColorValue>,
        intensity: Option<f32>,
        shadow: Option<Switch<ShadowKeys>>,
        range: Option<f32>,
    },
    Spot {
        color: Option<ColorValue>,
        intensity: Option<f32>,
        shadow: Option<Switch<ShadowKeys>>,
        range: Option<f32>,
        inner_angle: Option<f32>,
        outer_angle: Option<f32>,
    },
}

impl LightKeys {
    pub fn light(self) -> Light {
        let (mut light, color, intensity, range, shadow) = match self {
            Self::Directional { color, intensity, shadow } => {
                (Light::directional(DEFAULT_INTENSITY), color, intensity, None, shadow)
            }
            Self::Point { color, intensity, range, shadow } => {
                (Light::point(DEFAULT_INTENSITY), color, intensity, range, shadow)
            }
            Self::Spot { color, intensity, range, inner_angle, outer_angle, shadow } => {
                let [inner, outer] = [inner_angle.unwrap_or(0.0), outer_angle.unwrap_or(45.0)].map(f32::to_radians);
                (Light::spot(DEFAULT_INTENSITY, inner, outer), color, intensity, range, shadow)
            }
        };
        set(&mut light.color, color);
        set(&mut light.intensity, intensity);
        light.range = range;
        light.shadow = switched(shadow);
        light
    }
}
