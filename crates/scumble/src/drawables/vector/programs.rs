//! Keeps the program of each sheet in the art table.

use std::sync::Arc;

use scumble_scene::Content;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Layout, MarkKind, Posed, Revision, Sheet};

use super::meshes::FlatMeshes;
use super::program::{self, Features};
use crate::gpu_scene::art::Heap;

#[derive(Default)]
pub(super) struct Programs {
    /// For each sheet.
    pub(super) addresses: Vec<u32>,
    pub(super) features: Features,
    meshes: FlatMeshes,
    seen: Option<Seen>,
}

#[derive(Clone, Copy, PartialEq)]
struct Seen {
    generation: u64,
    /// It changes with the structure too.
    art_stamp: u64,
    revision: Revision,
}

impl Programs {
    pub(super) fn update(&mut self, heap: &mut Heap, posed: &Posed<'_>) {
        let now = Seen { generation: heap.generation, art_stamp: posed.scene.art_stamp(), revision: posed.revision() };
        if self.seen == Some(now) {
            return;
        }
        let _span = tracing::debug_span!("upload_vector_art").entered();
        if self.seen.is_some_and(|seen| seen.generation != now.generation) {
            *self = Self::default();
        }
        let all_changed = self.seen.replace(now).is_none_or(|seen| seen.art_stamp != now.art_stamp);
        self.addresses.resize(posed.scene.render_list().flat.sheets.len(), 0);
        self.add(heap, posed, |sheet| all_changed || posed.group_layout(sheet).is_some());
    }

    fn add(&mut self, heap: &mut Heap, posed: &Posed<'_>, may_have_changed: impl Fn(&Sheet) -> bool) {
        let scene = posed.scene;
        let sheets = || scene.render_list().flat.sheets.iter().enumerate().filter(|(_, sheet)| may_have_changed(sheet));

        // The outlines come first, as they can be made side by side.
        let mut shapes = Vec::new();
        for (_, sheet) in sheets() {
            match (posed.group_layout(sheet), scene.content_at(sheet.slot)) {
                (Some(layout), _) if heap.find(layout).is_none() => {
                    for mark in &layout.marks {
                        if let MarkKind::Path(shape) = &mark.kind {
                            shapes.push(shape);
                        }
                    }
                }
                (None, Content::Path(shape)) if heap.find(shape).is_none() => shapes.push(shape),
                _ => {}
            }
        }
        shapes.dedup_by(|a, b| Arc::ptr_eq(a, b));
        heap.add_outlines(shapes.iter().flat_map(|shape| shape.outlines()).map(|(path, ..)| path));

        for (number, sheet) in sheets() {
            let content = scene.content_at(sheet.slot);
            let mut compile = |heap: &mut Heap, layout: &Layout| {
                program::add(heap, &mut self.meshes, &mut self.features, scene, layout)
            };
            self.addresses[number] = match (posed.group_layout(sheet), content) {
                (Some(layout), _) => heap.share(layout, |heap| compile(heap, layout)),
                (None, Content::Path(shape)) => heap.share(shape, |heap| compile(heap, &Layout::of_one(content))),
                (None, Content::Text(text)) => heap.share(text, |heap| compile(heap, &Layout::of_one(content))),
                (None, _) => unreachable!("a sheet is a group, a path or a text"),
            };
        }
    }
}
