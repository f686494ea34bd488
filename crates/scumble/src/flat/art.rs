//! Keeps the art table on the GPU: the program of each sheet, and the clips.
//!
//! What changes is added at the end. When the table has doubled since it was last begun, it is begun again, which
//! frees what is no longer used at a constant cost for each row.

use std::sync::Arc;

use scumble_scene::Content;
use scumble_scene::internal::{Layout, MarkKind, Posed, Revision, Sheet};

use super::clips::Clips;
use super::heap::{Features, Heap};
use super::program;
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder};
use crate::mirror::ROW;

/// A table of fewer rows than this is never worth beginning again.
const SLACK: usize = 1 << 14;

/// A scene's flat content and clips on the GPU.
pub(crate) struct Art {
    pub(crate) buffer: GrowingBuffer,
    heap: Heap,
    /// The number of rows when the table was last begun.
    needed: usize,
    /// The address of each sheet's program.
    pub(super) programs: Vec<u32>,
    pub(super) clips: Clips,
    /// The scene's structure, the stamp of its paths and text, and its revision.
    seen: Option<(u64, u64, Revision)>,
}

impl Art {
    /// Brings a scene's table up to date. A scene with no flat content and no clips has none.
    pub(crate) fn update(art: &mut Option<Self>, recorder: &mut Recorder<'_>, posed: &Posed<'_>) -> Result<()> {
        let list = &posed.scene.render_list().flat;
        let old = art.take();
        if list.sheets.is_empty() && list.clips.is_empty() {
            return Ok(());
        }
        let _span = tracing::debug_span!("upload_flat_content").entered();
        // One that has outgrown the device may fit without what it no longer uses.
        let kept = old.filter(|old| old.heap.len() <= 2 * old.needed + SLACK).map(|old| old.updated(recorder, posed));
        *art = Some(match kept {
            Some(Ok(kept)) => kept,
            _ => Self::empty().updated(recorder, posed).map(|new| Self { needed: new.heap.len(), ..new })?,
        });
        Ok(())
    }

    pub(super) fn features(&self) -> Features {
        self.heap.features
    }

    fn empty() -> Self {
        let buffer = GrowingBuffer::windowed_for_fragments("paths and text");
        Self { buffer, heap: Heap::new(), needed: 0, programs: Vec::new(), clips: Clips::default(), seen: None }
    }

    fn updated(mut self, recorder: &mut Recorder<'_>, posed: &Posed<'_>) -> Result<Self> {
        let (list, revision) = (posed.scene.render_list(), posed.revision());
        let art = posed.scene.art_stamp();
        let seen = self.seen.replace((list.structure, art, revision));
        let Some((_, seen_art, seen)) = seen.filter(|seen| seen.0 == list.structure) else {
            self.programs = vec![0; list.flat.sheets.len()];
            self.add_programs(posed, |_| true);
            self.clips = Clips::add(&mut self.heap, posed);
            return self.upload(recorder, posed, true);
        };
        if seen == revision {
            return Ok(self);
        }
        self.add_programs(posed, |sheet| seen_art != art || posed.group_layout(sheet).is_some());
        let settled = revision.settled_since(&seen);
        self.upload(recorder, posed, list.flat.clips.iter().any(|clip| posed.moved(clip.slot) > settled))
    }

    fn add_programs(&mut self, posed: &Posed<'_>, may_have_changed: impl Fn(&Sheet) -> bool) {
        let (scene, heap) = (posed.scene, &mut self.heap);
        let sheets = || scene.render_list().flat.sheets.iter().enumerate().filter(|(_, sheet)| may_have_changed(sheet));

        let mut shapes = Vec::new();
        for (_, sheet) in sheets() {
            match (posed.group_layout(sheet), scene.content_at(sheet.slot)) {
                (Some(layout), _) if heap.find(layout).is_none() => shapes.extend(
                    layout
                        .marks
                        .iter()
                        .filter_map(|mark| if let MarkKind::Path(it) = &mark.kind { Some(it) } else { None }),
                ),
                (None, Content::Path(shape)) if heap.find(shape).is_none() => shapes.push(shape),
                _ => {}
            }
        }
        shapes.dedup_by(|a, b| Arc::ptr_eq(a, b));
        heap.add_outlines(shapes.iter().flat_map(|shape| shape.outlines()).map(|(path, ..)| path));

        for (number, sheet) in sheets() {
            let content = scene.content_at(sheet.slot);
            let alone = |heap: &mut Heap| program::add(heap, scene, &Layout::of_one(content));
            self.programs[number] = match (posed.group_layout(sheet), content) {
                (Some(layout), _) => heap.share(layout, |heap| program::add(heap, scene, layout)),
                (None, Content::Path(shape)) => heap.share(shape, alone),
                (None, Content::Text(text)) => heap.share(text, alone),
                (None, _) => unreachable!("a sheet is a group, a path or a text"),
            };
        }
    }

    fn upload(mut self, recorder: &mut Recorder<'_>, posed: &Posed<'_>, clips_changed: bool) -> Result<Self> {
        let buffer = self.buffer.reserve(recorder, self.heap.len() as u64 * ROW)?;
        let rows = std::mem::take(&mut self.heap.pending);
        recorder.write(buffer, self.heap.uploaded as u64 * ROW, &rows)?;
        self.heap.uploaded += rows.len();
        if clips_changed {
            recorder.write(buffer, 0, &[self.clips.map])?;
            recorder.write(buffer, u64::from(self.clips.first) * ROW, &self.clips.rows(posed))?;
        }
        Ok(self)
    }
}
