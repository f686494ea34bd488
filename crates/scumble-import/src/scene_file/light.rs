//! The `light` key.

use std::f32::consts::PI;

use scumble_scene::Light;
use serde::Deserialize;

use super::shadow::ShadowKeys;
use super::switch::{Switch, switched};
use super::values::{ColorValue, Degrees, only, set};
use crate::error::Result;

/// Lights a white surface to white: face on for a directional light, and from 1 unit away for the others.
const DEFAULT_INTENSITY: f32 = PI;

/// Exactly one of these.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = r#"a light, such as { "point": {} }"#)]
pub(super) struct LightKeys {
    directional: Option<DirectionalKeys>,
    point: Option<PointKeys>,
    spot: Option<SpotKeys>,
}

/// Declares kinds of light, with the keys that all have.
macro_rules! lights {
    ($($name:ident { $($key:ident: $type:ty),* })*) => {$(
        #[derive(Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields, expecting = "an object")]
        struct $name {
            color: Option<ColorValue>,
            intensity: Option<f32>,
            shadow: Option<Switch<ShadowKeys>>,
            scaled: Option<bool>,
            $($key: Option<$type>,)*
        }

        impl $name {
            fn applied_to(self, mut light: Light, range: Option<f32>) -> Light {
                set(&mut light.color, self.color);
                set(&mut light.intensity, self.intensity);
                set(&mut light.scaled, self.scaled);
                (light.range, light.shadow) = (range, switched(self.shadow));
                light
            }
        }
    )*};
}

lights! {
    DirectionalKeys {}
    PointKeys { range: f32 }
    SpotKeys { range: f32, inner_angle: Degrees, outer_angle: Degrees }
}

impl LightKeys {
    pub fn light(self) -> Result<Light> {
        let directional = self.directional.map(|keys| keys.applied_to(Light::directional(DEFAULT_INTENSITY), None));
        let point =
            self.point.map(|keys @ PointKeys { range, .. }| keys.applied_to(Light::point(DEFAULT_INTENSITY), range));
        let spot = self.spot.map(|keys @ SpotKeys { range, inner_angle, outer_angle, .. }| {
            let [inner, outer] =
                [inner_angle.unwrap_or_default(), outer_angle.unwrap_or(Degrees(45.0))].map(Degrees::radians);
            keys.applied_to(Light::spot(DEFAULT_INTENSITY, inner, outer), range)
        });
        only("a light", [("directional", directional), ("point", point), ("spot", spot)])
    }
}
