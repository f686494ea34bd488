//! The numbers of every material, so that a change of colour needs no change of draw state.

use scumble_scene::{AlphaMode, Material, Scene};

use super::textures::SLOTS;
use super::{ROW, Row, floats};
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder};

/// The rows of a material's numbers.
pub(super) const NUMBER_ROWS: usize = 5;
/// The rows of one material: its numbers, and two for each texture slot.
pub(super) const ROWS: usize = NUMBER_ROWS + 2 * SLOTS.len();

pub(super) struct Materials {
    pub(super) buffer: GrowingBuffer,
    seen: u64,
}

impl Default for Materials {
    fn default() -> Self {
        Self { buffer: GrowingBuffer::windowed("materials", wgpu::BufferUsages::empty()), seen: 0 }
    }
}

fn record(material: &Material) -> [Row; ROWS] {
    let Material { color, emissive, metallic, roughness, normal_scale, occlusion_strength, .. } = *material;
    let cutoff = if let AlphaMode::Mask(cutoff) = material.alpha_mode { cutoff } else { 0.0 };
    let mut rows = [Row::default(); ROWS];
    rows[0] = floats(color.to_array());
    rows[1] = floats(emissive.with_alpha(cutoff).to_array());
    rows[2] = floats([metallic, roughness, normal_scale, occlusion_strength]);
    // Glass has one draw state whatever its alpha mode, so the shader applies that.
    let ignores_alpha = material.is_glass() && matches!(material.alpha_mode, AlphaMode::Opaque | AlphaMode::Mask(_));
    let transmission = if material.is_glass() { material.transmission } else { 0.0 };
    rows[3] = floats([0.0, transmission, material.ior, material.thickness]);
    rows[3][0] = u32::from(material.unlit) | u32::from(ignores_alpha) << 1;
    let absorption = |left: f32| (-left.clamp(1e-12, 1.0).ln() / material.attenuation_distance).min(1e30);
    rows[4] = floats(material.attenuation_color.to_array().map(absorption));
    rows[4][3] = material.dispersion.to_bits();
    for ((slot, _), rows) in SLOTS.iter().zip(rows[NUMBER_ROWS..].chunks_mut(2)) {
        if let Some(used) = material.textures.get(slot) {
            let offset = used.uv_transform.translation;
            rows[0] = floats(used.uv_transform.matrix2.to_cols_array());
            rows[1] = [offset.x.to_bits(), offset.y.to_bits(), used.uv_set.into(), 0];
        }
    }
    rows
}

impl Materials {
    pub(super) fn update(&mut self, recorder: &mut Recorder<'_>, scene: &Scene) -> Result<()> {
        let arena = scene.material_arena();
        let offset = |index: u32| u64::from(index) * ROWS as u64 * ROW;
        let buffer = self.buffer.reserve(recorder, offset(arena.capacity()))?;
        if arena.stamp() == self.seen {
            return Ok(());
        }
        let stored = (0..arena.capacity()).filter_map(|index| Some((index, arena.at(index)?)));
        let stale: Vec<_> = stored.filter(|(_, material)| material.stamp > self.seen).collect();
        for run in stale.chunk_by(|a, b| a.0 + 1 == b.0) {
            let records = |part: std::ops::Range<usize>| run[part].iter().map(|(_, material)| record(&material.value));
            recorder.write_with(buffer, offset(run[0].0), run.len(), records)?;
        }
        self.seen = arena.stamp();
        Ok(())
    }
}
