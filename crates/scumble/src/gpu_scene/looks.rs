//! The tint and payload of each slot, up to the last that has either. A scene with none uploads nothing.

use scumble_scene::internal::methods::*;
use scumble_scene::internal::{CHUNK, Posed};

use super::rows::{ROW, floats};
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder};

pub(super) struct Looks {
    pub(super) buffer: GrowingBuffer,
    chunks: usize,
    seen: u64,
}

impl Default for Looks {
    fn default() -> Self {
        Self { buffer: GrowingBuffer::windowed_for_fragments("tints"), chunks: 0, seen: 0 }
    }
}

impl Looks {
    pub(super) fn update(&mut self, recorder: &mut Recorder<'_>, posed: &Posed<'_>) -> Result<()> {
        let scene = posed.scene;
        let offset = |chunk: usize| (1 + 2 * (chunk * CHUNK) as u64) * ROW;
        let stamps = scene.look_stamps();
        let buffer = self.buffer.reserve(recorder, offset(stamps.len()))?;
        if stamps.len() != self.chunks {
            recorder.write(buffer, 0, &[(stamps.len() * CHUNK) as u32])?;
        }
        let stale: Vec<usize> = (0..stamps.len()).filter(|&i| i >= self.chunks || stamps[i] > self.seen).collect();
        for run in stale.chunk_by(|a, b| a + 1 == *b) {
            recorder.write_with(buffer, offset(run[0]), run.len() * CHUNK, |part| {
                let looks = part.map(|i| scene.look((run[0] * CHUNK + i) as u32));
                looks.map(|look| [floats(look.tint.to_array()), look.payload.0])
            })?;
        }
        (self.chunks, self.seen) = (stamps.len(), scene.version());
        Ok(())
    }
}
