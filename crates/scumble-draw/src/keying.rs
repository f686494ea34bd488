//! Gives every instance its key for one view: culls it, measures its depth and chooses its level of detail.
//!
//! Instances go through in blocks that fit the first-level cache. The first loop over a block assumes that every
//! instance has the default flags, layer mask and level; later loops correct that, and run only where needed. Where
//! a block's [`Span`](crate::span::Span) lies in view, none of it is culled, and only what is sorted by depth has its transform read.

use fearless_simd::{Level, Simd, dispatch};

use crate::frustum::Frustum;
use crate::instance::DEFAULT_LAYERS;
use crate::key::{Key, depth_bits};
use crate::lod::Lens;
use crate::plan::Plan;
use crate::prefetch::prefetch;
use crate::span::BLOCK;
use crate::submission::Submission;
use crate::{Transform, View};

const _: () = assert!(BLOCK <= 1 << u8::BITS);

pub(crate) struct Keyer<'a> {
    submission: &'a Submission,
    plan: &'a Plan,
    /// `None` if the view needs neither culling nor depth, so that the transforms are not even read.
    frustum: Option<Frustum>,
    /// If all need a depth, nothing is gained by accepting a block.
    accepts_blocks: bool,
    lens: Lens,
    layers: u32,
}

impl<'a> Keyer<'a> {
    pub fn new(submission: &'a Submission, plan: &'a Plan, view: &View) -> Self {
        let frustum = (view.culling || plan.needs_depth).then(|| Frustum::new(view));
        let accepts_blocks = plan.briefs.iter().any(|brief| !brief.needs_depth);
        Self { submission, plan, frustum, accepts_blocks, lens: Lens::new(view), layers: view.layers }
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
                Some(frustum) if self.accepts_blocks && self.is_in_view(frustum, start, keys.len()) => {
                    self.accept(simd, frustum, start, keys)
                }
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

    /// Whether the centres of all these instances are. They may lie in two blocks.
    fn is_in_view(&self, frustum: &Frustum, start: usize, len: usize) -> bool {
        let spans = self.submission.spans.get(start / BLOCK..(start + len).div_ceil(BLOCK));
        spans.is_some_and(|spans| spans.iter().all(|span| frustum.holds(span.corners(self.plan.center_reach))))
    }

    #[inline(always)]
    fn accept<S: Simd>(&self, simd: S, frustum: &Frustum, start: usize, keys: &mut [Key]) {
        let Submission { transforms, state_ids, sort_biases, .. } = self.submission;
        let (recipes, transforms, state_ids) = (&self.plan.recipes[..], &transforms[start..], &state_ids[start..]);
        // No branch on which need a depth could be predicted.
        let (briefs, mut sorted, mut count) = (&self.plan.briefs[..], [0u8; BLOCK], 0);
        for (i, (key, &state)) in keys.iter_mut().zip(state_ids).enumerate() {
            let brief = briefs[state as usize];
            *key = Key::new(brief.slot, 0);
            sorted[count % BLOCK] = i as u8;
            count += usize::from(brief.needs_depth);
            let wanted = transforms.as_ptr().wrapping_add(i * usize::from(brief.needs_depth));
            prefetch(wanted, 0);
            prefetch(wanted, size_of::<Transform>() - 1);
        }
        let planes = frustum.load(simd);
        for i in sorted[..count].iter().map(|&i| usize::from(i)) {
            let recipe = &recipes[state_ids[i] as usize];
            let depth = planes.measure(&transforms[i], &recipe.bounds).0 + sort_biases.get(start + i);
            keys[i] = Key::new(recipe.slot, depth_bits(depth) ^ recipe.depth_flip);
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
            *key = Key::new(self.plan.briefs[state as usize].slot, 0);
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

    #[test]
    fn accepting_blocks_gives_the_keys_that_testing_each_instance_does() {
        // A row that leaves the view to either side, of meshes that lie off their origins and are turned every way.
        let instance = |i: u32| {
            let place = Vec3::new(i as f32 / 100.0 - 50.0, if i == 5000 { f32::NAN } else { 0.0 }, 0.0);
            let transform = Mat4::from_translation(place) * Mat4::from_rotation_y(i as f32);
            let pass = if i.is_multiple_of(7) { Pass::Transparent } else { Pass::Opaque };
            Instance::new(0, 0, transform).pass(pass).sort_bias((i / 4000) as f32)
        };
        let instances = Vec::from_iter((0..10_000).map(instance));
        let mut submission = Submission::new();
        instances.chunks(3333).for_each(|some| submission.extend(some, false));
        let meshes = [(0, Mesh::new(Bounds::new(Vec3::X * 4.0, Vec3::splat(0.1))))].into_iter().collect();
        let view = View::new(look_at_mat4(Vec3::Z * 40.0, Vec3::ZERO, Vec3::Y), perspective(1.0, 1.0, 0.1, 99.0));
        let mut plan = Plan::default();
        plan.build(submission.states.all(), &meshes, &view, Threads::ONE, &mut Default::default());

        let keyer = Keyer::new(&submission, &plan, &view);
        let accepted = (0..39).filter(|block| keyer.is_in_view(&Frustum::new(&view), block * BLOCK, BLOCK)).count();
        assert!((8..16).contains(&accepted), "{accepted}");
        for first in [0, 100] {
            let [quick, plain] = [true, false].map(|accepts_blocks| {
                let mut keys = vec![Key::default(); submission.len() - first];
                Keyer { accepts_blocks, ..Keyer::new(&submission, &plan, &view) }.write(
                    Level::new(),
                    first,
                    &mut keys,
                    None,
                );
                Vec::from_iter(keys.iter().map(|key| (key.slot(), if key.slot() == 1 { key.depth() } else { 0 })))
            });
            assert!(quick == plain);
        }
    }
}
