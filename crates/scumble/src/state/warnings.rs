//! Reports each warning about a scene once, for as long as it holds.

use rustc_hash::FxHashSet;
use scumble_scene::Scene;
use scumble_scene::internal::methods::*;

use crate::error::Warning;
use crate::passes::shadows::Budget;
use crate::view::MAX_LIGHTS;

#[derive(Default)]
pub(super) struct Reported {
    /// The epoch of the scene's list, and its last change to lights or to what is not finite.
    seen: Option<[u64; 2]>,
    passing: [Option<Warning>; 2],
    warnings: FxHashSet<Warning>,
}

impl Reported {
    /// Returns the warnings that are new.
    pub(super) fn update(&mut self, scene: &Scene, of_textures: Option<Warning>) -> Vec<Warning> {
        let list = scene.render_list();
        let now = Some([list.epoch, list.stamps.notes]);
        // These two can arise with no change of structure.
        let passing = [Budget::exceeded_by(scene).map(|limit| Warning::TooManyShadows { limit }), of_textures];
        if self.seen == now && self.passing == passing {
            return Vec::new();
        }
        let mut all = Vec::new();
        for &(node, instance) in &list.non_finite {
            let name = scene.name(node).ok().flatten().map(str::to_owned);
            all.push(Warning::NonFiniteTransform { node, name, instance });
        }
        all.extend(passing.iter().flatten().cloned());
        if list.lights.len() > MAX_LIGHTS {
            all.push(Warning::TooManyLights { limit: MAX_LIGHTS });
        }

        let old = std::mem::replace(&mut self.warnings, all.iter().cloned().collect());
        (self.seen, self.passing) = (now, passing);
        all.retain(|warning| !old.contains(warning));
        for warning in &all {
            tracing::warn!("{warning}");
        }
        all
    }
}
