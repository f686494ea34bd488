//! Reports each warning about a scene once, for as long as it holds.

use rustc_hash::FxHashSet;
use scumble_scene::Scene;
use scumble_scene::internal::methods::*;

use crate::error::Warning;
use crate::passes::shadows::Budget;
use crate::view::MAX_LIGHTS;

#[derive(Default)]
pub(super) struct Reported {
    /// The scene's structure as last seen.
    structure: Option<u64>,
    warnings: FxHashSet<Warning>,
}

impl Reported {
    /// Returns the warnings that are new.
    pub(super) fn update(&mut self, scene: &Scene, of_textures: Option<Warning>) -> Vec<Warning> {
        let list = scene.render_list();
        // These two can arise with no change of structure.
        let passing = [Budget::exceeded_by(scene).map(|limit| Warning::TooManyShadows { limit }), of_textures];
        if self.structure == Some(list.structure) && passing.iter().flatten().all(|it| self.warnings.contains(it)) {
            return Vec::new();
        }
        let mut all = Vec::new();
        for &(node, instance) in &list.non_finite {
            let name = scene.name(node).ok().flatten().map(str::to_owned);
            all.push(Warning::NonFiniteTransform { node, name, instance });
        }
        all.extend(passing.into_iter().flatten());
        if list.lights.len() > MAX_LIGHTS {
            all.push(Warning::TooManyLights { limit: MAX_LIGHTS });
        }

        let old = std::mem::replace(&mut self.warnings, all.iter().cloned().collect());
        self.structure = Some(list.structure);
        all.retain(|warning| !old.contains(warning));
        for warning in &all {
            tracing::warn!("{warning}");
        }
        all
    }
}
