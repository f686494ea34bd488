//! The pick table on the GPU, by slot. A scene that is never picked never has one.

use scumble_scene::Scene;
use scumble_scene::internal::SlotEntry;
use scumble_scene::internal::methods::*;

use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder};

crate::shader::shared_struct! {
    struct Candidate = "passes::ids::wanted::Candidate" {
        id: u32,
        instance: u32,
        layers: u32,
    }
}

pub(crate) struct IdTable {
    buffer: GrowingBuffer,
    /// The structure of the scene that it was made for.
    seen: Option<u64>,
}

impl Default for IdTable {
    fn default() -> Self {
        Self { buffer: GrowingBuffer::new("pick candidates", wgpu::BufferUsages::STORAGE), seen: None }
    }
}

impl IdTable {
    /// `candidates` in `wanted.wesl`, uploaded if the scene's structure has changed.
    pub(super) fn get(&mut self, recorder: &mut Recorder<'_>, scene: &Scene) -> Result<&wgpu::Buffer> {
        if self.seen != Some(scene.structure_version()) {
            let table = scene.pick_table();
            let describe = |&SlotEntry { id, instance }: &SlotEntry| {
                let pickable = table.resolve(id).filter(|candidate| candidate.pickable);
                Candidate { id, instance, layers: pickable.map_or(0, |candidate| candidate.layers) }
            };
            let slots = table.slots();
            let buffer = self.buffer.reset(recorder.gpu, (slots.len() * size_of::<Candidate>()) as u64)?;
            recorder.write_with(buffer, 0, slots.len(), |part| slots[part].iter().map(describe))?;
            self.seen = Some(scene.structure_version());
        }
        Ok(self.buffer.get())
    }
}
