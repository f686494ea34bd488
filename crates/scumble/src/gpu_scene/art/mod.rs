//! The art table: outlines, the clips that are made of them, and whatever else drawables add to its [`Heap`].
//!
//! What changes is added at the end. When the table has doubled since it was last begun, it is begun again, which
//! frees what is no longer used at a constant cost for each row.

mod clips;
mod heap;
pub(crate) mod outline;

pub(crate) use clips::{Clips, add_mask};
pub(crate) use heap::Heap;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Posed, Revision};

use super::rows::ROW;
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder};

/// A table of fewer rows than this is never worth beginning again.
const SLACK: usize = 1 << 14;

pub(crate) struct Art {
    pub(super) buffer: GrowingBuffer,
    heap: Heap,
    /// The rows that the first frame of this heap needed; `None` until the next.
    needed: Option<usize>,
    pub(crate) clips: Clips,
    /// The epoch of the scene's list and its last change to clips, and the scene's revision.
    seen: Option<([u64; 2], Revision)>,
}

impl Default for Art {
    fn default() -> Self {
        Self::empty(0)
    }
}

impl Art {
    fn empty(generation: u64) -> Self {
        let (buffer, heap) = (GrowingBuffer::windowed_for_fragments("paths and text"), Heap::new(generation));
        Self { buffer, heap, needed: None, clips: Clips::default(), seen: None }
    }

    /// Brings the clips up to date. A scene with no vector art and no clips has no table.
    pub(super) fn update(&mut self, recorder: &mut Recorder<'_>, posed: &Posed<'_>) -> Result<()> {
        let list = &posed.scene.render_list().flat;
        let is_unused = list.sheets.is_empty() && !list.has_clips();
        if self.seen.is_some() {
            let needed = *self.needed.get_or_insert(self.heap.len());
            if is_unused || self.heap.len() > 2 * needed + SLACK {
                *self = Self::empty(self.heap.generation + 1);
            }
        }
        if is_unused { Ok(()) } else { self.extend(recorder, posed, |_| ()) }
    }

    /// Uploads what `add` adds. That is called again, with a heap of a new generation, if the table has outgrown the device:
    /// it may fit without what it no longer uses.
    pub(crate) fn extend(
        &mut self,
        recorder: &mut Recorder<'_>,
        posed: &Posed<'_>,
        mut add: impl FnMut(&mut Heap),
    ) -> Result<()> {
        loop {
            add(&mut self.heap);
            let Err(error) = self.upload(recorder, posed) else { return Ok(()) };
            let old = std::mem::replace(self, Self::empty(self.heap.generation + 1));
            if old.needed.is_none() {
                return Err(error);
            }
        }
    }

    fn upload(&mut self, recorder: &mut Recorder<'_>, posed: &Posed<'_>) -> Result<()> {
        let (list, revision) = (posed.scene.render_list(), posed.revision());
        let now = [list.epoch, list.flat.reclipped];
        let clips_changed = match self.seen.replace((now, revision)) {
            Some((before, seen)) if before == now => {
                let settled = revision.settled_since(&seen);
                seen != revision && self.clips.slots().any(|slot| posed.node_moved(slot) > settled)
            }
            _ => {
                self.clips = Clips::add(&mut self.heap, posed);
                true
            }
        };
        let buffer = self.buffer.reserve(recorder, self.heap.len() as u64 * ROW)?;
        let (first, rows) = self.heap.take_pending();
        recorder.write(buffer, first as u64 * ROW, &rows)?;
        recorder.write_each(buffer, std::mem::take(&mut self.heap.overwritten))?;
        if clips_changed {
            recorder.write(buffer, 0, &[self.clips.map])?;
            recorder.write(buffer, u64::from(self.clips.first) * ROW, &self.clips.rows(posed))?;
        }
        Ok(())
    }
}
