//! The numbers of every material, so that a change of colour needs no change of draw state.
//!
//! A record is a material's numbers, and two rows for each plain texture slot. One with optional layers or a shader has an
//! *extension* as well: two rows for each other slot, its layers' numbers, and its parameters. Extensions lie behind all
//! records, so the first one changes no shader. `materials.wesl` reads both.

use glam::Affine2;
use rustc_hash::FxHashMap;
use scumble_scene::internal::merged;
use scumble_scene::internal::methods::*;
use scumble_scene::{AlphaMode, Material, MaterialShader, Scene, TextureSlot};

use super::pages::{Pages, materials_changed_since};
use super::rows::{ROW, Row, floats};
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder};

/// Each slot with its name in WGSL, in the order of their rows in a material.
pub(crate) const SLOTS: [(TextureSlot, &str); 17] = [
    (TextureSlot::Color, "color"),
    (TextureSlot::MetallicRoughness, "metallic_roughness"),
    (TextureSlot::Normal, "normal"),
    (TextureSlot::Occlusion, "occlusion"),
    (TextureSlot::Emissive, "emissive"),
    (TextureSlot::Transmission, "transmission"),
    (TextureSlot::Thickness, "thickness"),
    (TextureSlot::Clearcoat, "clearcoat"),
    (TextureSlot::SheenColor, "sheen_color"),
    (TextureSlot::Iridescence, "iridescence"),
    (TextureSlot::Anisotropy, "anisotropy"),
    (TextureSlot::Specular, "specular"),
    (TextureSlot::SpecularColor, "specular_color"),
    (TextureSlot::IridescenceThickness, "iridescence_thickness"),
    (TextureSlot::ClearcoatNormal, "clearcoat_normal"),
    (TextureSlot::ClearcoatRoughness, "clearcoat_roughness"),
    (TextureSlot::SheenRoughness, "sheen_roughness"),
];

/// The slots that belong to no optional layer come first.
const PLAIN_SLOTS: usize = 7;
const NUMBER_ROWS: usize = 5;
const RECORD_ROWS: usize = NUMBER_ROWS + 2 * PLAIN_SLOTS;
const LOBE_ROW: usize = 2 * (SLOTS.len() - PLAIN_SLOTS);
const PARAMETER_ROW: usize = LOBE_ROW + 5;
const EXTENSION_ROWS: usize = PARAMETER_ROW + MaterialShader::MAX_PARAMETERS;

pub(super) struct Materials {
    pub(super) buffer: GrowingBuffer,
    /// The records that there is room for before the extensions.
    room: usize,
    /// The first row of the extension for each index that has ever needed one.
    extensions: FxHashMap<u32, u32>,
    seen: u64,
}

impl Default for Materials {
    fn default() -> Self {
        let buffer = GrowingBuffer::windowed_for_fragments("materials");
        Self { buffer, room: 0, extensions: FxHashMap::default(), seen: 0 }
    }
}

impl Materials {
    pub(super) fn update(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &Scene,
        pages: &Pages,
        lent: &[u32],
    ) -> Result<()> {
        let arena = scene.material_arena();
        let capacity = arena.capacity() as usize;
        if capacity > self.room {
            self.room = capacity + capacity / 2;
            if !self.extensions.is_empty() {
                (self.extensions, self.seen) = Default::default();
            }
        }
        let changed = merged([materials_changed_since(scene, self.seen), lent.to_vec()]).into_iter();
        let stale: Vec<_> = changed.filter_map(|index| Some((index, &arena.at(index)?.value))).collect();
        let extended =
            || stale.iter().filter(|(_, material)| !material.lobes().is_empty() || material.shader.is_some());
        for &(index, _) in extended() {
            let end = self.end_of_extensions() as u32;
            self.extensions.entry(index).or_insert(end);
        }

        let rows = if self.extensions.is_empty() { capacity * RECORD_ROWS } else { self.end_of_extensions() };
        let buffer = self.buffer.reserve(recorder, rows as u64 * ROW)?;
        let records = stale
            .iter()
            .map(|&(index, material)| (index, record(material, pages, self.extensions.get(&index).copied())));
        recorder.write_each(buffer, records.collect())?;
        let extended: Vec<_> = extended().map(|(index, material)| (self.extensions[index], *material)).collect();
        for run in extended.chunk_by(|a, b| a.0 + EXTENSION_ROWS as u32 == b.0) {
            let rows: Vec<Row> = run.iter().flat_map(|(_, material)| extension(material, pages)).collect();
            recorder.write(buffer, u64::from(run[0].0) * ROW, &rows)?;
        }
        self.seen = scene.version();
        Ok(())
    }

    fn end_of_extensions(&self) -> usize {
        self.room * RECORD_ROWS + self.extensions.len() * EXTENSION_ROWS
    }
}

fn record(material: &Material, pages: &Pages, extension: Option<u32>) -> [Row; RECORD_ROWS] {
    let Material { color, emissive, metallic, roughness, normal_scale, occlusion_strength, .. } = *material;
    let cutoff = if let AlphaMode::Mask(cutoff) = material.alpha_mode { cutoff } else { 0.0 };
    // Glass, and what is faded, has one draw state whatever its alpha mode, so the shader applies that.
    let ignores_alpha = matches!(material.alpha_mode, AlphaMode::Opaque | AlphaMode::Mask(_));
    let flags = u32::from(material.unlit) | u32::from(ignores_alpha) << 1 | extension.unwrap_or(0) << 2;
    let transmission = if material.is_glass() { material.transmission } else { 0.0 };
    let absorption = |left: f32| (-left.clamp(1e-12, 1.0).ln() / material.attenuation_distance).min(1e30);
    let [red, green, blue, _] = material.attenuation_color.to_array().map(absorption);

    let mut rows = [Row::default(); RECORD_ROWS];
    rows[0] = floats(color.to_array());
    rows[1] = floats(emissive.with_alpha(cutoff).to_array());
    rows[2] = floats([metallic, roughness, normal_scale, occlusion_strength]);
    rows[3] = [flags, transmission.to_bits(), material.ior.to_bits(), material.thickness.to_bits()];
    rows[4] = floats([red, green, blue, material.dispersion]);
    write_mappings(material, pages, &SLOTS[..PLAIN_SLOTS], &mut rows[NUMBER_ROWS..]);
    rows
}

fn extension(material: &Material, pages: &Pages) -> [Row; EXTENSION_ROWS] {
    let mut rows = [Row::default(); EXTENSION_ROWS];
    write_mappings(material, pages, &SLOTS[PLAIN_SLOTS..], &mut rows);
    let numbers = lobe_numbers(material).into_iter().chain(material.parameters.iter().copied());
    for (row, numbers) in rows[LOBE_ROW..].iter_mut().zip(numbers) {
        *row = floats(numbers);
    }
    rows
}

fn write_mappings(material: &Material, pages: &Pages, slots: &[(TextureSlot, &str)], rows: &mut [Row]) {
    for ((slot, _), rows) in slots.iter().zip(rows.chunks_mut(2)) {
        let used = material.textures.get(slot);
        let (uv_set, transform) = used.map_or((0, Affine2::IDENTITY), |used| (used.uv_set, used.uv_transform));
        rows[0] = floats(transform.matrix2.to_cols_array());
        let layer = used.map_or(0, |used| pages.layer_of(used.texture, slot.is_srgb()));
        rows[1] = [transform.translation.x.to_bits(), transform.translation.y.to_bits(), uv_set.into(), layer];
    }
}

/// What `shading/lobes.wesl` reads.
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
