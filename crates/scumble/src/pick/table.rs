//! The pick table on the GPU, by slot. A scene that is never picked never has one.

use std::sync::{Mutex, PoisonError};

use scumble_scene::internal::SlotEntry;

use crate::context::Context;
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder};
use crate::mirror::{ROW, Row};

/// The buffer, and the structure of the scene that it was made for. A pass fills it, and has the mirror only to read.
pub(crate) struct IdTable(Mutex<(GrowingBuffer, Option<u64>)>);

impl Default for IdTable {
    fn default() -> Self {
        Self(Mutex::new((GrowingBuffer::new("pick candidates", wgpu::BufferUsages::STORAGE), None)))
    }
}

impl IdTable {
    /// `candidates` in `query.wgsl`, uploaded if the scene's structure has changed.
    pub(super) fn get(&self, recorder: &mut Recorder<'_>, context: &Context<'_>) -> Result<wgpu::Buffer> {
        let (buffer, seen) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if *seen != Some(context.list.structure) {
            let table = context.posed.scene.pick_table();
            let row = |&SlotEntry { id, instance }: &SlotEntry| -> Row {
                let layers =
                    table.resolve(id).filter(|candidate| candidate.pickable).map_or(0, |candidate| candidate.layers);
                [id, instance, layers, 0]
            };
            let slots = table.slots();
            let buffer = buffer.reset(recorder.gpu, slots.len() as u64 * ROW)?;
            recorder.write_with(buffer, 0, slots.len(), |part| slots[part].iter().map(row))?;
            *seen = Some(context.list.structure);
        }
        Ok(buffer.get().clone())
    }
}
