//! The numbers of every material, so that a change of colour needs no change of draw state.
//!
//! A record is a material's numbers, two rows for each texture slot, its layers' numbers, and its parameters. Until a
//! scene has a material with an optional layer or a shader, its records end after the plain slots.

use glam::Affine2;
use scumble_scene::{AlphaMode, Material, MaterialShader, Scene};

use super::slots::{PLAIN_SLOTS, SLOTS};
use super::{ROW, Row, floats};
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Part, Recorder};

const NUMBER_ROWS: usize = 5;
const PLAIN_ROWS: usize = NUMBER_ROWS + 2 * PLAIN_SLOTS;
const LOBE_ROW: usize = NUMBER_ROWS + 2 * SLOTS.len();
const PARAMETER_ROW: usize = LOBE_ROW + 5;
const ROWS: usize = PARAMETER_ROW + MaterialShader::MAX_PARAMETERS;

pub(super) struct Materials {
    pub(super) buffer: GrowingBuffer,
    /// In each record.
    rows: usize,
    seen: u64,
}

impl Default for Materials {
    fn default() -> Self {
        Self { buffer: GrowingBuffer::windowed_for_fragments("materials"), rows: PLAIN_ROWS, seen: 0 }
    }
}

fn record<const N: usize>(material: &Material) -> [Row; N] {
    let Material { color, emissive, metallic, roughness, normal_scale, occlusion_strength, .. } = *material;
    let cutoff = if let AlphaMode::Mask(cutoff) = material.alpha_mode { cutoff } else { 0.0 };
    let mut rows = [Row::default(); N];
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
        let used = material.textures.get(slot);
        let (uv_set, transform) = used.map_or((0, Affine2::IDENTITY), |used| (used.uv_set, used.uv_transform));
        rows[0] = floats(transform.matrix2.to_cols_array());
        rows[1] = [transform.translation.x.to_bits(), transform.translation.y.to_bits(), uv_set.into(), 0];
    }
    if N > PLAIN_ROWS {
        let extras = lobe_numbers(material).into_iter().chain(material.parameters.iter().copied());
        rows[LOBE_ROW..].iter_mut().zip(extras).for_each(|(row, numbers)| *row = floats(numbers));
    }
    rows
}

/// What `shading/lobes.wgsl` reads.
fn lobe_numbers(material: &Material) -> [[f32; 4]; PARAMETER_ROW - LOBE_ROW] {
    let ([thinnest, thickest], (sin, cos)) = (material.iridescence_thickness, material.anisotropy_rotation.sin_cos());
    [
        material.specular_color.with_alpha(material.specular).to_array(),
        [material.clearcoat, material.clearcoat_roughness, material.clearcoat_normal_scale, 0.0],
        material.sheen_color.with_alpha(material.sheen_roughness).to_array(),
        [material.iridescence, material.iridescence_ior, thinnest, thickest],
        [cos, sin, material.anisotropy, 0.0],
    ]
}

impl Materials {
    pub(super) fn update(&mut self, recorder: &mut Recorder<'_>, scene: &Scene) -> Result<()> {
        let sets = &scene.render_list().texture_sets;
        if self.rows != ROWS && sets.iter().any(|set| !set.lobes.is_empty() || set.shader.is_some()) {
            (self.rows, self.seen) = (ROWS, 0);
        }
        if self.rows == ROWS {
            self.upload::<ROWS>(recorder, scene)
        } else {
            self.upload::<PLAIN_ROWS>(recorder, scene)
        }
    }

    fn upload<const N: usize>(&mut self, recorder: &mut Recorder<'_>, scene: &Scene) -> Result<()> {
        let arena = scene.material_arena();
        let offset = |index: u32| u64::from(index) * N as u64 * ROW;
        let buffer = self.buffer.reserve(recorder, offset(arena.capacity()))?;
        if arena.stamp() == self.seen {
            return Ok(());
        }
        let stored = (0..arena.capacity()).filter_map(|index| Some((index, arena.at(index)?)));
        let stale: Vec<_> = stored.filter(|(_, material)| material.stamp > self.seen).collect();
        for run in stale.chunk_by(|a, b| a.0 + 1 == b.0) {
            let records =
                |part: std::ops::Range<usize>| run[part].iter().map(|(_, material)| record::<N>(&material.value));
            recorder.write_with(buffer, offset(run[0].0), run.len(), records)?;
        }
        self.seen = arena.stamp();
        Ok(())
    }

    /// Declares where the parts of a record lie.
    pub(super) fn layout(&self) -> Part {
        let source = |rows| {
            format!(
                "const MATERIAL_ROWS = {rows}u;\nconst MATERIAL_NUMBER_ROWS = {NUMBER_ROWS}u;\n\
                 const MATERIAL_LOBE_ROW = {LOBE_ROW}u;\nconst MATERIAL_PARAMETER_ROW = {PARAMETER_ROW}u;\n"
            )
        };
        Part { name: "material layout", argument: self.rows as u64, source }
    }
}
