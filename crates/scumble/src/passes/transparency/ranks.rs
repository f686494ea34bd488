//! The keys other than depth by which exact transparency sorts a slot's fragments. Other modes upload nothing.

use scumble_scene::internal::Posed;
use scumble_scene::internal::methods::*;

use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder};

pub(crate) struct Ranks {
    buffer: GrowingBuffer,
    /// The scene's structure.
    seen: Option<u64>,
}

impl Default for Ranks {
    fn default() -> Self {
        Self { buffer: GrowingBuffer::new("blended items", wgpu::BufferUsages::STORAGE), seen: None }
    }
}

impl Ranks {
    /// For each slot: its explicit order, and the position of its last blended item in the traversal.
    pub(super) fn get(&mut self, recorder: &mut Recorder<'_>, posed: &Posed<'_>) -> Result<&wgpu::Buffer> {
        let list = posed.scene.render_list();
        if self.seen == Some(list.structure) {
            return Ok(self.buffer.get());
        }
        let mut ranks = vec![[0; 2]; posed.slot_count()];
        for (position, item) in (0..).zip(&list.blended) {
            ranks[item.slot as usize] = [list.traits(item).order, position];
        }
        let buffer = self.buffer.reset(recorder.gpu, size_of_val(&ranks[..]) as u64)?;
        recorder.write(buffer, 0, &ranks)?;
        self.seen = Some(list.structure);
        Ok(self.buffer.get())
    }
}
