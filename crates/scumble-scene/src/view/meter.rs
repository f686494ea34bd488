//! A light meter, for scenes whose lights are in real-world units.
//!
//! It reads the illuminance at the middle of each item, as a photographer's incident meter does when it is turned to
//! each light in turn. The median ignores the items that are next to a light or far from all.

use std::f64::consts::PI;

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::View;
use crate::environment::Environment;
use crate::light::LightKind;
use crate::list::Phase;
use crate::material::{Material, TextureSlot};
use crate::node::Content;
use crate::scene::{Scene, StepPose};

/// The most items that are read.
const READINGS: usize = 256;

/// What the meter changed in a view, so that a picture of light itself can leave it out.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Metering {
    pub(crate) light_scale: Option<f32>,
    pub(crate) added_studio: bool,
}

impl View {
    /// Sets [`light_scale`](field@Self::light_scale) so that a white surface under the scene's lights comes out about
    /// white, if they would make it brighter than that. Dimmer lights are left as they are.
    ///
    /// Lights alone leave polished metal and glass black. So if the scene has such a material and the view has no
    /// environment, it gets [`Environment::studio`] for them to mirror.
    ///
    /// Both are choices of display: linear images, and `.exr` and `.npy` files, are drawn [without](Self::unmetered).
    #[must_use]
    pub fn metered(mut self, scene: &Scene) -> Self {
        let has_lights = !scene.render_list().lights.is_empty();
        if has_lights && self.environment.is_none() && shows_a_mirror(scene) {
            self.environment = Some(Environment::studio());
            self.metering.added_studio = true;
        }
        let white = illuminance(scene, self.layers) / PI;
        self.light_scale = white.max(1.0).recip() as f32;
        self.metering.light_scale = Some(self.light_scale).filter(|&scale| scale != 1.0);
        self
    }

    /// Takes back what [`metered`](Self::metered) chose. A scale or an environment that was set since then stays.
    #[must_use]
    pub fn unmetered(mut self) -> Self {
        let Metering { light_scale, added_studio } = std::mem::take(&mut self.metering);
        if light_scale == Some(self.light_scale) {
            self.light_scale = 1.0;
        }
        self.environment.take_if(|environment| added_studio && *environment == Environment::studio());
        self
    }
}

fn shows_a_mirror(scene: &Scene) -> bool {
    let mirrors = FxHashSet::from_iter(scene.materials().filter(|(_, material)| is_mirror(material)).map(|(id, _)| id));
    let has_one = |slot| {
        scene.content_at(slot).materials().chain(scene.overrides_at(slot).material).any(|id| mirrors.contains(&id))
    };
    !mirrors.is_empty() && scene.nodes().any(|node| has_one(node.index()))
}

fn is_mirror(material: &Material) -> bool {
    let may_be_polished = material.roughness < 0.4 || material.textures.contains_key(&TextureSlot::MetallicRoughness);
    !material.unlit && (material.is_glass() || (material.metallic > 0.5 && may_be_polished))
}

fn illuminance(scene: &Scene, layers: u32) -> f64 {
    let (list, posed) = (scene.render_list(), scene.posed(StepPose::Interpolated));
    let at = |point: DVec3| -> f64 {
        let lights = list.lights.iter().filter(|(_, own)| own & layers != 0);
        let readings = lights.filter_map(|&(node, _)| {
            let Ok(Content::Light(light)) = scene.content(node) else { return None };
            let intensity = f64::from(light.intensity * light.color.r.max(light.color.g).max(light.color.b));
            if light.kind == LightKind::Directional {
                return Some(intensity);
            }
            let squared = posed.world_from_local(node.index()).translation.distance_squared(point);
            let reach = light.range.map_or(0.0, |range| squared / f64::from(range).powi(2));
            Some(intensity * (1.0 - reach * reach).max(0.0) / squared)
        });
        readings.sum()
    };
    let items = list
        .items(Phase::Opaque)
        .iter()
        .chain(list.items(Phase::Blended))
        .filter(|item| !list.state(item).geometry.is_annotation());
    let stride = items.clone().count().div_ceil(READINGS).max(1);
    let items = items.step_by(stride);
    let middles =
        items.map(|item| posed.item_bounds(list, item).transformed(&posed.world_from_local(item.slot)).center());
    let mut readings: Vec<f64> = middles.map(at).filter(|reading| reading.is_finite()).collect();
    readings.sort_by(f64::total_cmp);
    readings.get(readings.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
}
