//! Gives every instance its key for one view: culls it, measures its depth and chooses its level of detail.
//!
//! Instances go through in blocks that fit the first-level cache. The first loop over a block assumes that every
//! instance has the default flags, layer mask and level; later loops correct that, and run only where needed.

use fearless_simd::{Level, Simd, dispatch};

use crate::View;
use crate::frustum::Frustum;
use crate::instance::DEFAULT_LAYERS;
use crate::key::{Key, depth_bits};
use crate::lod::Lens;
use crate::plan::Plan;
use crate::submission::Submission;

const BLOCK: usize = 256;

pub(crate) struct Keyer<'a> {
    submission: &'a Submission,
    plan: &'a Plan,
    /// `None` if the view needs neither culling nor depth, so that the transforms are not even read.
    frustum: Option<Frustum>,
    lens: Lens,
    layers: u32,
}

impl<'a> Keyer<'a> {
    pub fn new(submission: &'a Submission, plan: &'a Plan, view: &View) -> Self {
        let frustum = (view.culling || plan.needs_depth).then(|| Frustum::new(view));
        Self { submission, plan, frustum, lens: Lens::new(view), layers: view.layers }
    }

    /// Writes the keys of the instances from `first` on, and their levels of detail if `lods` is given.
    pub fn write(&self, level: Level, first: usize, keys: &mut [Key], lods: Option<&mut [u8]>) {
        dispatch!(level, simd => self.write_blocks(simd, first, keys, lods));
    }

    #[inline(always)]
    fn write_blocks<S: Simd>(&self, simd: S, first: usize, keys: &mut [Key], mut lods: Option<&mut [u8]>) {
        for (block, keys) in keys.chunks_mut(BLOCK).enumerate() {
            let start = first + block * BLOCK;
            match &self.frustum {
                Some(frustum) => self.measure(simd, frustum, start, keys),
                None => self.look_up(start, keys),
            }
            if self.layers & DEFAULT_LAYERS == 0 || !self.submission.layers.stored_from(start).is_empty() {
                self.mask(start, keys);
            }
            if let Some(lods) = &mut lods {
                self.select_lods(start, keys, &mut lods[block * BLOCK..]);
            }
        }
    }

    #[inline(always)]
    fn measure<S: Simd>(&self, simd: S, frustum: &Frustum, start: usize, keys: &mut [Key]) {
        let Submission { transforms, state_ids, sort_biases, no_culling, .. } = self.submission;
        let (recipes, culled) = (&self.plan.recipes[..], self.plan.culled_slot());
        let planes = frustum.load(simd);
        let len = keys.len().min(BLOCK);
        let (transforms, state_ids) = (&transforms[start..][..len], &state_ids[start..][..len]);
        let (mut slots, mut flips, mut depths) = ([0; BLOCK], [0; BLOCK], [0.0; BLOCK]);
        for i in 0..len {
            let recipe = &recipes[state_ids[i] as usize];
            let (depth, outside) = planes.measure(&transforms[i], &recipe.bounds);
            slots[i] = std::hint::select_unpredictable(outside, culled, recipe.slot);
            (flips[i], depths[i]) = (recipe.depth_flip, depth);
        }
        for (depth, bias) in depths.iter_mut().zip(sort_biases.stored_from(start)) {
            *depth += bias;
        }
        for ((slot, &state), &exempt) in slots.iter_mut().zip(state_ids).zip(no_culling.stored_from(start)) {
            *slot = if exempt { recipes[state as usize].slot } else { *slot };
        }
        // The compiler vectorises this loop across instances.
        for i in 0..len {
            keys[i] = Key::new(slots[i], depth_bits(depths[i]) ^ flips[i]);
        }
    }

    #[inline(always)]
    fn look_up(&self, start: usize, keys: &mut [Key]) {
        for (key, &state) in keys.iter_mut().zip(&self.submission.state_ids[start..]) {
            *key = Key::new(self.plan.recipes[state as usize].slot, 0);
        }
    }

    #[inline(always)]
    fn mask(&self, start: usize, keys: &mut [Key]) {
        let culled = Key::new(self.plan.culled_slot(), 0);
        for (index, key) in (start..).zip(keys) {
            *key = if self.submission.layers.get(index) & self.layers == 0 { culled } else { *key };
        }
    }

    #[inline(always)]
    fn select_lods(&self, start: usize, keys: &mut [Key], lods: &mut [u8]) {
        let culled = self.plan.culled_slot();
        let instances = self.submission.state_ids[start..].iter().zip(&self.submission.transforms[start..]);
        for ((key, lod), (&state, transform)) in keys.iter_mut().zip(lods).zip(instances) {
            if key.slot() != culled {
                let center = self.plan.recipes[state as usize].bounds.center;
                let (level, slots_on) = self.plan.lods.select(state, center, transform, &self.lens);
                (*key, *lod) = (Key::new(key.slot() + slots_on, key.depth()), level);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::camera::rh::proj::directx::perspective;
    use glam::camera::rh::view::look_at_mat4;
    use glam::{Mat4, Vec3};

    use super::*;
    use crate::threads::Threads;
    use crate::{Bounds, Instance, Mesh, Pass};

    #[test]
    fn the_widest_and_the_baseline_instruction_sets_give_the_same_keys() {
        let mut submission = Submission::new();
        for step in (0..5000).map(|i| i as f32) {
            let transform =
                Mat4::from_rotation_y(step) * Mat4::from_translation(Vec3::new(step / 97.0, step.sin(), 0.3));
            submission.push(&Instance::new(0, 0, transform).pass(Pass::Transparent));
        }
        let meshes = [(0, Mesh::new(Bounds::new(Vec3::splat(0.1), Vec3::splat(0.7))))].into_iter().collect();
        let view = View::new(look_at_mat4(Vec3::splat(9.1), Vec3::ZERO, Vec3::Y), perspective(1.0, 1.3, 0.1, 50.0));
        let mut plan = Plan::default();
        plan.build(submission.states.all(), &meshes, &view, Threads::ONE, &mut Default::default());

        let [widest, baseline] = [Level::new(), Level::baseline()].map(|level| {
            let mut keys = vec![Key::default(); submission.len()];
            Keyer::new(&submission, &plan, &view).write(level, 0, &mut keys, None);
            keys
        });
        assert!(widest == baseline);
        assert!([0, plan.culled_slot()].iter().all(|&slot| widest.iter().any(|key| key.slot() == slot)));
    }
}
