//! The keys other than depth by which exact transparency sorts a slot's fragments. Other modes upload nothing.

use scumble_scene::internal::{CHUNK, Item, Phase};

use crate::draws::UploadedScene;
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder};

crate::shader::shared_struct! {
    struct Rank = "passes::transparency::exact_resolve::Rank" {
        explicit_order: i32,
        label_high: u32,
        label_low: u32,
        position: u32,
    }
}

/// Those of the slots that one view has had blended items of.
pub(crate) struct Ranks {
    buffer: GrowingBuffer,
    /// The epoch and the structure of the scene's list, and the version of what the view shows.
    seen: Option<(u64, u64, [u64; 2])>,
}

impl Default for Ranks {
    fn default() -> Self {
        Self { buffer: GrowingBuffer::new("blended items", wgpu::BufferUsages::STORAGE), seen: None }
    }
}

impl Ranks {
    pub(super) fn get(&mut self, recorder: &mut Recorder<'_>, scene: &UploadedScene<'_>) -> Result<&wgpu::Buffer> {
        let (list, shown) = (scene.list, scene.shown);
        let structure = if shown.visibility().ghost.is_some() { list.structure } else { list.stamps.blended };
        let now = Some((list.epoch, structure, shown.version()));
        if self.seen == now {
            return Ok(self.buffer.get());
        }
        let is_alike = |&(epoch, _, version): &(u64, u64, _)| (epoch, version) == (list.epoch, shown.version());
        let since = self.seen.filter(is_alike).map_or(0, |(_, structure, _)| structure);
        let rank = |item: &Item| {
            let ((label, position), explicit_order) = (item.key(), list.traits(item).order);
            (item.slot, Rank { explicit_order, label_high: (label >> 32) as u32, label_low: label as u32, position })
        };
        let items = shown.items(scene.posed.scene, Phase::Blended);
        let stale = items.iter().filter(|item| list.stamps.items.get(item.slot as usize / CHUNK) > since);
        let ranks: Vec<(u32, Rank)> = stale.map(rank).collect();
        let slots = ranks.iter().map(|(slot, _)| u64::from(*slot) + 1).max().unwrap_or(0);
        let buffer = self.buffer.reserve(recorder, slots * size_of::<Rank>() as u64)?;
        recorder.write_each(buffer, ranks)?;
        self.seen = now;
        Ok(buffer)
    }
}
