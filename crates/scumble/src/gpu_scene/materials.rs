//! The numbers of every material, so that a change of colour needs no change of draw state.
//!
//! A record is a material's numbers, and two rows for each plain texture slot. One with optional layers or a shader has an
//! *extension* as well: two rows for each other slot, its layers' numbers, its parameters and its colour map. Extensions and palettes
//! lie behind all records, so the first one changes no shader. `materials.wesl` reads both.

use std::ops::Range;

use glam::Affine2;
use rustc_hash::FxHashMap;
use scumble_scene::internal::merged;
use scumble_scene::internal::methods::*;
use scumble_scene::{AlphaMode, Material, MaterialShader, Scene, TextureSlot};

use super::pages::{Pages, materials_changed_since};
use super::rows::{ROW, Row, floats};
use super::{color_maps, scalars};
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
const COLOR_MAP_ROW: usize = PARAMETER_ROW + MaterialShader::MAX_PARAMETERS;
const EXTENSION_ROWS: usize = COLOR_MAP_ROW + 3;

pub(super) struct Materials {
    pub(super) buffer: GrowingBuffer,
    /// The records that there is room for before the extensions.
    room: usize,
    /// The first row of the extension for each index that has ever needed one.
    extensions: FxHashMap<u32, u32>,
    /// The rows and the colours of the palette for each that has ever needed one.
    palettes: FxHashMap<u32, (Range<u32>, Vec<[u8; 4]>)>,
    /// The rows of both.
    added_rows: u32,
    seen: u64,
}

impl Default for Materials {
    fn default() -> Self {
        let buffer = GrowingBuffer::windowed_for_fragments("materials");
        Self {
            buffer,
            room: 0,
            extensions: FxHashMap::default(),
            palettes: FxHashMap::default(),
            added_rows: 0,
            seen: 0,
        }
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
                (self.extensions, self.palettes, self.added_rows, self.seen) = Default::default();
            }
        }
        let changed = merged([materials_changed_since(scene, self.seen), lent.to_vec()]).into_iter();
        let stale: Vec<_> = changed.filter_map(|index| Some((index, &arena.at(index)?.value))).collect();
        let extended =
            || stale.iter().filter(|(_, material)| !material.lobes().is_empty() || material.shader.is_some());
        let (mut maps, mut new_palettes) = (FxHashMap::default(), Vec::new());
        for &(index, material) in extended() {
            if !self.extensions.contains_key(&index) {
                let rows = self.add_rows(EXTENSION_ROWS);
                self.extensions.insert(index, rows.start);
            }
            let Some((map, table)) = material.color_map.as_ref().map(|map| (map, map.table())) else { continue };
            let (known, colors) = self.palettes.remove(&index).unwrap_or_default();
            let needed = table.colors.len().div_ceil(4).next_power_of_two();
            let rows = if needed <= known.len() { known } else { self.add_rows(needed) };
            let [range, palette] = color_maps::rows(map, &table, 4 * rows.start);
            maps.insert(index, [range, palette, [scalars::number_of(map.scalars.as_deref()), 0, 0, 0]]);
            new_palettes.extend((colors != table.colors).then_some(index));
            self.palettes.insert(index, (rows, table.colors));
        }
        let rows = if self.extensions.is_empty() { capacity * RECORD_ROWS } else { self.add_rows(0).end as usize };
        let buffer = self.buffer.reserve(recorder, rows as u64 * ROW)?;
        for (rows, colors) in new_palettes.iter().map(|index| &self.palettes[index]) {
            recorder.write(buffer, u64::from(rows.start) * ROW, colors)?;
        }
        let records = stale
            .iter()
            .map(|&(index, material)| (index, record(material, pages, self.extensions.get(&index).copied())));
        recorder.write_each(buffer, records.collect())?;
        let extended: Vec<_> =
            extended().map(|(index, material)| (self.extensions[index], *material, maps.get(index))).collect();
        for run in extended.chunk_by(|a, b| a.0 + EXTENSION_ROWS as u32 == b.0) {
            let rows: Vec<Row> = run.iter().flat_map(|&(_, material, map)| extension(material, pages, map)).collect();
            recorder.write(buffer, u64::from(run[0].0) * ROW, &rows)?;
        }
        self.seen = scene.version();
        Ok(())
    }

    /// Whether any material has had one.
    pub(super) fn has_color_maps(&self) -> bool {
        !self.palettes.is_empty()
    }

    fn add_rows(&mut self, count: usize) -> Range<u32> {
        let start = (self.room * RECORD_ROWS) as u32 + self.added_rows;
        self.added_rows += count as u32;
        start..start + count as u32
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

fn extension(material: &Material, pages: &Pages, color_map: Option<&[Row; 3]>) -> [Row; EXTENSION_ROWS] {
    let mut rows = [Row::default(); EXTENSION_ROWS];
    rows[COLOR_MAP_ROW..].copy_from_slice(color_map.unwrap_or(&[Row::default(); 3]));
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
