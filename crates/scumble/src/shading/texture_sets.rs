//! What a draw needs for each of the render list's texture sets: its textures, and its surface function.
//!
//! A set binds only the slots that its material fills. If those exceed the device's limits, slots that read the same
//! page in the same way share a binding, and after that the last ones are left out.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scumble_scene::Scene;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{self, Lobes, TextureSource};

use super::specialisation::Specialisation;
use crate::error::{Error, Result, Warning};
use crate::gpu::{Inputs, Recorder};
use crate::gpu_scene::{HostTextures, SLOTS, Textures};
use crate::shader::Generated;

/// The textures and samplers of a stage that are kept for the environment (2), shadows (2), occlusion, coplanar
/// faces, and exact transparency or glass.
const RESERVED: u32 = 7;

pub(crate) struct TextureSet {
    /// Defines `material`, `CUSTOM_SURFACE` and `COLOR_MAPPED`, and binds the textures.
    pub(crate) inputs: Inputs,
    pub(crate) has_textures: bool,
    /// The most textures that it could bind, if it has more.
    exceeded: Option<usize>,
}

#[derive(Default)]
pub(crate) struct TextureSets {
    /// For each of the render list's; `None` for those that are not in use.
    sets: Vec<Option<TextureSet>>,
    /// Each with the lease on its pipelines.
    modules: FxHashMap<Specialisation, (Generated, Arc<()>)>,
    /// What was left out of any set.
    pub(crate) warning: Option<Warning>,
    /// The stamps of the scene's textures, of its draw states and its list's epoch, the host's textures and the pages.
    seen: Option<[u64; 5]>,
    seen_materials: u64,
}

impl TextureSets {
    /// The first has no textures.
    pub(crate) fn get(&self, index: u32) -> &TextureSet {
        self.sets[index as usize].as_ref().expect("the sets in use were prepared")
    }

    /// Has the next update bind the textures anew.
    pub(crate) fn forget_textures(&mut self) {
        (self.sets, self.seen) = Default::default();
    }

    pub(crate) fn update(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &Scene,
        textures: &mut Textures,
        host: &HostTextures,
    ) -> Result<()> {
        self.release_unused_shaders(scene);
        let list = scene.render_list();
        let now = [scene.texture_arena().stamp(), list.stamps.states, list.epoch, host.version, textures.pages.version];
        if self.seen == Some(now) {
            return Ok(());
        }
        let [seen_textures, _, sources @ ..] = self.seen.unwrap_or_default();
        if sources != now[2..] {
            self.sets.clear();
        }
        if seen_textures != now[0] {
            textures.sweep(scene);
        }
        let mut in_use = vec![false; list.texture_sets.len()];
        for index in list.states_in_use().map(|state| state.textures).chain([0]) {
            in_use[index as usize] = true;
        }
        self.sets.resize_with(in_use.len(), || None);
        let is_stale = |(_, source, _): &(_, TextureSource, _)| match source {
            TextureSource::Own(id) => scene.texture_arena().at(id.index()).is_none_or(|it| it.stamp > seen_textures),
            TextureSource::Page(_) => false,
        };
        for (index, (set, is_used)) in list.texture_sets.iter().zip(in_use).enumerate() {
            if !is_used {
                self.sets[index] = None;
            } else if self.sets[index].is_none() || set.bindings.iter().any(is_stale) {
                self.sets[index] = Some(self.prepare(recorder, scene, textures, host, set)?);
            }
        }
        let exceeded = self.sets.iter().flatten().find_map(|set| set.exceeded);
        (self.warning, self.seen) = (exceeded.map(|limit| Warning::TooManyTextures { limit }), Some(now));
        Ok(())
    }

    /// A shader keeps its pipelines while any of the scene's materials has it, shown or not.
    fn release_unused_shaders(&mut self, scene: &Scene) {
        let stamp = scene.material_arena().stamp();
        let has_changed = std::mem::replace(&mut self.seen_materials, stamp) != stamp;
        if has_changed && self.modules.keys().any(|code| code.shader.is_some()) {
            let used: FxHashSet<_> = scene.materials().filter_map(|(_, material)| material.shader.as_ref()).collect();
            self.modules.retain(|code, _| code.shader.as_ref().is_none_or(|shader| used.contains(shader)));
        }
    }

    fn prepare(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &Scene,
        textures: &mut Textures,
        host: &HostTextures,
        set: &internal::TextureSet,
    ) -> Result<TextureSet> {
        let limits = &recorder.gpu.limits;
        let most = limits.max_sampled_textures_per_shader_stage.min(limits.max_samplers_per_shader_stage);
        let limit = most.saturating_sub(RESERVED) as usize;
        let mut code =
            Specialisation { slots: [None; SLOTS.len()], arrays: 0, lobes: set.lobes, shader: set.shader.clone() };
        let (mut pairs, mut exceeded) = (Vec::new(), None);
        for (number, (slot, _)) in code.slots.iter_mut().zip(SLOTS) {
            let Some(used) = set.bindings.iter().find(|(own, ..)| *own == slot) else { continue };
            let Some(pair) = textures.get(recorder, scene, host, used)? else { continue };
            // Sharing without need would make more kinds of shader.
            match pairs.iter().position(|known| set.bindings.len() > limit && *known == pair) {
                Some(shared) => *number = Some(shared as u8),
                None if pairs.len() == limit => exceeded = Some(limit),
                None => {
                    *number = Some(pairs.len() as u8);
                    code.arrays |= u32::from(matches!(used.1, TextureSource::Page(_))) << pairs.len();
                    pairs.push(pair);
                }
            }
        }
        let inputs = Inputs::new()
            .define("material", self.module(scene, code)?)
            .define("CUSTOM_SURFACE", set.shader.is_some())
            .define("COLOR_MAPPED", set.lobes.contains(Lobes::COLOR_MAP))
            .bind_list("material_texture", pairs.iter().map(|(view, _)| view))
            .bind_list("material_sampler", pairs.iter().map(|(_, sampler)| sampler));
        Ok(TextureSet { inputs, has_textures: !pairs.is_empty(), exceeded })
    }

    fn module(&mut self, scene: &Scene, code: Specialisation) -> Result<Generated> {
        if let Some((module, _)) = self.modules.get(&code) {
            return Ok(module.clone());
        }
        let lease = Arc::new(());
        let module = code.generate(&lease).map_err(|mut error| {
            if let Error::Shader { name: name @ None, .. } = &mut error {
                let mut users = scene.materials().filter(|(_, material)| material.shader == code.shader);
                *name = users.find_map(|(_, material)| material.name.clone());
            }
            error
        })?;
        self.modules.insert(code, (module.clone(), lease));
        Ok(module)
    }
}
