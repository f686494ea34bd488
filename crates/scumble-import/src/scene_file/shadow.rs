//! A light's `shadow` key, and the view's `ambient_occlusion`.

use scumble_scene::{AmbientOcclusion, Shadow};
use serde::Deserialize;

use super::values::{Degrees, set};

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct ShadowKeys {
    resolution: Option<u32>,
    softness: Option<f32>,
    cascades: Option<u32>,
    distance: Option<f32>,
    casters: Option<u32>,
    spread: Option<Degrees>,
}

impl From<ShadowKeys> for Shadow {
    fn from(keys: ShadowKeys) -> Self {
        let mut shadow = Self::new();
        (shadow.resolution, shadow.distance) = (keys.resolution, keys.distance);
        set(&mut shadow.softness, keys.softness);
        set(&mut shadow.cascades, keys.cascades);
        set(&mut shadow.casters, keys.casters);
        set(&mut shadow.spread, keys.spread.map(Degrees::radians));
        shadow
    }
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct OcclusionKeys {
    radius: Option<f32>,
    strength: Option<f32>,
}

impl From<OcclusionKeys> for AmbientOcclusion {
    fn from(keys: OcclusionKeys) -> Self {
        let mut occlusion = Self::new();
        occlusion.radius = keys.radius;
        set(&mut occlusion.strength, keys.strength);
        occlusion
    }
}
