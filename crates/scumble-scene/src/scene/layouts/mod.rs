//! The extent of every sheet and the layout of every painter group, in one pose. Only what has changed is laid out again.

mod group;
mod layout;

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};
pub use group::Group;
use layout::bounds_of;
pub use layout::{FlatMesh, Layout, Mark, MarkKind, MaskKind};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::derived::worth_threads;
use super::{Posed, Revision, Scene};
use crate::bounds::Aabb;
use crate::list::{Sheet, Step};
use crate::stamps::{CHUNK, Stamps, merged, slots_in};
use crate::vector::Rect;

#[derive(Default)]
pub(super) struct Layouts {
    revision: Revision,
    epoch: u64,
    /// Around each sheet, in its plane.
    bounds: Vec<Rect>,
    /// By the number of their sheets.
    groups: FxHashMap<u32, Group>,
    /// The sheet and the step of each slot in a group, and of some that were in one.
    members: FxHashMap<u32, (u32, u32)>,
    /// When each group was last laid out or patched.
    stamps: Stamps,
}

impl Layouts {
    fn update(scene: &Scene, revision: Revision, stale: Option<Self>) -> Self {
        let _span = tracing::debug_span!("lay_out_flat_content").entered();
        let list = scene.render_list();
        let sheets = &list.flat.sheets;
        let mut layouts = stale.filter(|old| old.epoch == list.epoch).unwrap_or_default();
        let (seen, settled) = (layouts.revision.clock, revision.settled_since(&layouts.revision));
        (layouts.revision, layouts.epoch) = (revision, list.epoch);
        layouts.bounds.resize(sheets.end(), Rect::EMPTY);

        let mut changed = scene.sheets_changed_since(seen);
        if [scene.meshes.stamp(), scene.materials.stamp(), scene.textures.stamp()].iter().any(|&stamp| stamp > seen) {
            let with_meshes = layouts.groups.iter().filter(|(_, group)| group.has_meshes).map(|(&number, _)| number);
            changed = merged([changed, with_meshes.collect()]);
        }
        let slots_of = |sheet: &Sheet| sheet.steps.iter().map(|step| step.slot).chain([sheet.slot]).collect::<Vec<_>>();
        let slots: Vec<u32> = changed.iter().filter_map(|&number| sheets.get(number)).flat_map(slots_of).collect();
        if worth_threads(slots.len(), 256) {
            // Asking for bounds expands strokes and shapes text, which is most of the work.
            slots.par_iter().with_min_len(64).for_each(|&slot| _ = bounds_of(scene.content_at(slot)));
        }

        for (number, steps) in layouts.changed_steps(scene, seen, settled) {
            let (Err(_), Some(sheet)) = (changed.binary_search(&number), sheets.get(number)) else { continue };
            let group = layouts.groups.get_mut(&number).expect("its sheet is as it was");
            if !group.patch(scene, revision, &sheet.steps, &steps) {
                *group = Group::new(scene, revision, &sheet.steps, None);
            }
            layouts.bounds[number as usize] = group.layout.bounds;
            layouts.stamps.touch(number as usize, revision.clock);
        }
        for number in changed {
            let old = layouts.groups.remove(&number);
            layouts.bounds[number as usize] = match sheets.get(number) {
                Some(sheet) if sheet.is_group() => layouts.add_group(scene, number, &sheet.steps, old),
                Some(sheet) => bounds_of(scene.content_at(sheet.slot)),
                None => Rect::EMPTY,
            };
        }
        layouts
    }

    /// Returns its bounds.
    fn add_group(&mut self, scene: &Scene, number: u32, steps: &[Step], old: Option<Group>) -> Rect {
        self.members.extend((0..).zip(steps).map(|(step, own)| (own.slot, (number, step))));
        self.stamps.touch(number as usize, self.revision.clock);
        let group = Group::new(scene, self.revision, steps, old);
        self.groups.entry(number).or_insert(group).layout.bounds
    }

    /// For each group, the steps that have moved within it or were edited, ascending.
    fn changed_steps(&self, scene: &Scene, seen: u64, settled: u64) -> BTreeMap<u32, Vec<u32>> {
        let (slots, sheets, mut changed) = (&scene.slots, &scene.render_list().flat.sheets, BTreeMap::new());
        if self.groups.is_empty() {
            return changed;
        }
        let chunks = slots.chunk_moved.since(settled);
        let mut suspects: Vec<u32> = match self.members.len() < chunks.len() * CHUNK {
            true => self.members.keys().copied().collect(),
            false => chunks.into_iter().flat_map(|chunk| slots_in(chunk, slots.len())).collect(),
        };
        suspects.retain(|&slot| slots.moved[slot as usize] > settled);
        for slot in suspects.into_iter().chain(slots.edited.since(seen)) {
            let Some(&(number, step)) = self.members.get(&slot) else { continue };
            let is_member =
                sheets.get(number).and_then(|it| it.steps.get(step as usize)).is_some_and(|it| it.slot == slot);
            if is_member && (step > 0 || slots.edited.get(slot as usize) > seen) {
                changed.entry(number).or_insert_with(Vec::new).push(step);
            }
        }
        changed.values_mut().for_each(|steps| steps.sort_unstable());
        changed
    }
}

impl Scene {
    /// The numbers of the sheets that have been listed or freed after a stamp, or whose own path or text was edited.
    pub(crate) fn sheets_changed_since(&self, stamp: u64) -> Vec<u32> {
        let sheets = &self.render_list().flat.sheets;
        let edited = self.slots.edited.since(stamp).into_iter();
        merged([
            sheets.stamps.since(stamp),
            edited.filter_map(|slot| sheets.number_of(Sheet::key(slot, false))).collect(),
        ])
    }
}

impl<'a> Posed<'a> {
    /// The layout of a sheet that is a painter group.
    pub fn group(&self, sheet: u32) -> Option<&'a Group> {
        self.layouts().groups.get(&sheet)
    }

    /// Each painter group, with the number of its sheet.
    pub fn groups(&self) -> impl Iterator<Item = (u32, &'a Group)> + use<'a> {
        self.layouts().groups.iter().map(|(&number, group)| (number, group))
    }

    /// The rectangle around each of the render list's sheets, in its plane.
    pub fn sheet_bounds(&self) -> &'a [Rect] {
        &self.layouts().bounds
    }

    /// The slots of the groups in which something has changed after a stamp.
    pub(super) fn groups_changed_since(&self, stamp: u64) -> Vec<u32> {
        let sheets = &self.scene.render_list().flat.sheets;
        let changed = if sheets.is_empty() { Vec::new() } else { self.layouts().stamps.since(stamp) };
        changed.into_iter().filter_map(|number| Some(sheets.get(number)?.slot)).collect()
    }

    /// The box around a sheet in its slot's coordinates, from whichever side it is seen.
    pub(crate) fn sheet_box(&self, number: u32) -> Aabb {
        let bounds = self.sheet_bounds()[number as usize];
        match self.scene.render_list().flat.sheets.get(number).map(|sheet| sheet.stance) {
            _ if bounds.is_empty() => Aabb::EMPTY,
            Some(stance) if stance.screen.is_some() => Aabb::EMPTY,
            Some(stance) if stance.follows_view() => {
                let reach = if stance.in_pixels { DVec2::ZERO } else { bounds.min.abs().max(bounds.max.abs()) };
                let reach = DVec3::new(reach.x, reach.y, reach.x);
                Aabb { min: -reach, max: reach }
            }
            _ => Aabb { min: bounds.min.extend(0.0), max: bounds.max.extend(0.0) },
        }
    }

    fn layouts(&self) -> &'a Layouts {
        let (scene, revision) = (self.scene, self.revision());
        scene.layouts[usize::from(revision.step != scene.step)].get(|stale| Layouts::update(scene, revision, stale))
    }
}
