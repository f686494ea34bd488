//! Keeps the program of each sheet in the art table.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use scumble_scene::Content;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Group, Layout, MarkKind, Posed, Revision};

use super::meshes::FlatMeshes;
use super::program::{self, Context, Features, Program};
use crate::gpu_scene::art::Heap;

/// The program of a painter group, as of a stamp.
struct Compiled {
    id: u64,
    seen: u64,
    program: Program,
}

#[derive(Default)]
pub(super) struct Programs {
    /// For each sheet.
    pub(super) addresses: Vec<u32>,
    /// The point of its plane that each one's program measures from.
    pub(super) origins: Vec<glam::DVec2>,
    /// The numbers of the sheets, in traversal order.
    pub(super) order: Vec<u32>,
    pub(super) features: Features,
    meshes: FlatMeshes,
    /// By sheet, the latest last. A scene between two steps has a layout for each of two poses.
    groups: FxHashMap<u32, Vec<Compiled>>,
    seen: Option<Seen>,
}

#[derive(Clone, Copy, PartialEq)]
struct Seen {
    generation: u64,
    epoch: u64,
    /// Of the opaque items that are no meshes.
    others: u64,
    revision: Revision,
}

impl Programs {
    pub(super) fn update(&mut self, heap: &mut Heap, posed: &Posed<'_>) {
        let (scene, list) = (posed.scene, posed.scene.render_list());
        let now = Seen {
            generation: heap.generation,
            epoch: list.epoch,
            others: list.stamps.others,
            revision: posed.revision(),
        };
        if self.seen == Some(now) {
            return;
        }
        let _span = tracing::debug_span!("upload_vector_art").entered();
        if self.seen.is_some_and(|seen| seen.generation != now.generation) {
            *self = Self::default();
        }
        let seen = self.seen.replace(now).filter(|seen| seen.epoch == now.epoch);
        let sheets = &list.flat.sheets;
        self.addresses.resize(sheets.end(), 0);
        self.origins.resize(sheets.end(), Default::default());
        if seen.is_none_or(|seen| seen.others != now.others) {
            self.groups.retain(|&number, _| posed.group(number).is_some());
            self.order = list.sheets_in_order();
        }

        let changed = scene.sheets_changed_since(seen.map_or(0, |seen| seen.revision.clock)).into_iter();
        let singles = changed.filter_map(|number| Some((number, sheets.get(number).filter(|it| !it.is_group())?.slot)));
        let singles: Vec<(u32, &Content)> = singles.map(|(number, slot)| (number, scene.content_at(slot))).collect();
        self.add_outlines(heap, posed, &singles);
        for (number, content) in singles {
            let compile = |heap: &mut Heap| {
                let context = Context { heap, meshes: &mut self.meshes, features: &mut self.features, scene };
                program::add(context, &Layout::of_one(content)).address
            };
            self.addresses[number as usize] = match content {
                Content::Path(shape) => heap.share(shape, compile),
                Content::Text(text) => heap.share(text, compile),
                _ => unreachable!("a sheet is a group, a path or a text"),
            };
            self.origins[number as usize] = posed.sheet_bounds()[number as usize].center();
        }
        for (number, group) in posed.groups() {
            self.addresses[number as usize] = self.update_group(heap, posed, number, group);
            self.origins[number as usize] = group.layout.frame().center();
        }
    }

    /// The outlines of what is new come first, as they can be made side by side.
    fn add_outlines(&self, heap: &mut Heap, posed: &Posed<'_>, singles: &[(u32, &Content)]) {
        let mut shapes = Vec::new();
        for (_, content) in singles {
            match content {
                Content::Path(shape) if heap.find(shape).is_none() => shapes.push(shape),
                _ => {}
            }
        }
        let is_known = |number, id| self.groups.get(&number).is_some_and(|all| all.iter().any(|known| known.id == id));
        for (_, group) in posed.groups().filter(|(number, group)| !is_known(*number, group.id)) {
            for mark in &group.layout.marks {
                if let MarkKind::Path(shape) = &mark.kind {
                    shapes.push(shape);
                }
            }
        }
        shapes.dedup_by(|a, b| Arc::ptr_eq(a, b));
        heap.add_outlines(shapes.iter().flat_map(|shape| shape.outlines()).map(|(path, ..)| path));
    }

    /// Returns the address of its program.
    fn update_group(&mut self, heap: &mut Heap, posed: &Posed<'_>, number: u32, group: &Group) -> u32 {
        let (Self { meshes, features, groups, .. }, scene) = (self, posed.scene);
        let (all, latest) = (groups.entry(number).or_default(), group.patched.latest());
        let mut known = all.iter().position(|known| known.id == group.id).map(|found| all.remove(found));
        known.take_if(|Compiled { seen, program, .. }| {
            let context = Context { heap, meshes, features, scene };
            *seen != latest && !program.patch(context, &group.layout, &group.patched.since(*seen))
        });
        let program = match known {
            Some(known) => known.program,
            None => program::add(Context { heap, meshes, features, scene }, &group.layout),
        };
        all.drain(..all.len().saturating_sub(1));
        all.push_mut(Compiled { id: group.id, seen: latest, program }).program.address
    }
}
