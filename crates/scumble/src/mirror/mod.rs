//! A scene's copy on the GPU. Each part remembers the scene's clock when it was last brought up to date, and uploads
//! only what has changed since.
//!
//! Shaders see every table as rows of four words, through a function of the table's name. A table that exceeds one
//! storage binding is bound as several windows, which that function chooses between.

mod deformations;
mod geometry;
mod looks;
mod materials;
mod placements;
mod ranks;
mod slots;
mod textures;

use std::fmt::Write;

pub(crate) use geometry::Geometry;
use scumble_scene::internal::Posed;
pub(crate) use slots::SLOTS;
pub(crate) use textures::{HostTextures, Textures};
use wgpu::ShaderStages;

use crate::error::Result;
use crate::gpu::{Binding, Gpu, Part, Recorder, wgsl};

/// One row of a table.
pub(crate) type Row = [u32; 4];
/// The size of a [`Row`] in bytes.
pub(crate) const ROW: u64 = size_of::<Row>() as u64;

/// A row of four numbers.
pub(crate) fn floats(values: impl Into<[f32; 4]>) -> Row {
    values.into().map(f32::to_bits)
}

/// A row of a vector and one more word.
pub(crate) fn vector_and(vector: glam::Vec3, word: u32) -> Row {
    [vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits(), word]
}

/// Four numbers at half precision.
pub(crate) fn halves(values: [f32; 4]) -> [u32; 2] {
    bytemuck::cast(values.map(|value| half::f16::from_f32(value.clamp(-65504.0, 65504.0))))
}

/// The tables, in the order of their bindings. `tables.wgsl` gives their layouts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Table {
    Placements,
    Looks,
    Meshes,
    Geometry,
    Materials,
    Deformations,
    /// Flat content and clips. A scene with neither has no such table.
    Art,
}

impl Table {
    const ALL: [Self; 7] =
        [Self::Placements, Self::Looks, Self::Meshes, Self::Geometry, Self::Materials, Self::Deformations, Self::Art];

    /// Its binding in group 0 for a window. Lower numbers are left to the view.
    fn binding(self, window: u32) -> u32 {
        16 + 8 * self as u32 + window
    }
}

#[derive(Default)]
pub(crate) struct Mirror {
    placements: placements::Placements,
    looks: looks::Looks,
    pub(crate) geometry: Geometry,
    materials: materials::Materials,
    deformations: deformations::Deformations,
    pub(crate) textures: Textures,
    pub(crate) caps: crate::sections::Caps,
    pub(crate) shadows: crate::shadows::Maps,
    pub(crate) ranks: ranks::Ranks,
    pub(crate) art: Option<crate::flat::Art>,
    pub(crate) marks: crate::marks::Resident,
    pub(crate) shapes: crate::sdf::Shapes,
    pub(crate) selections: crate::selection::Selections,
    pub(crate) ids: crate::pick::IdTable,
}

impl Mirror {
    pub(crate) fn update(&mut self, recorder: &mut Recorder<'_>, posed: &Posed<'_>, host: &HostTextures) -> Result<()> {
        let _span = tracing::debug_span!("upload_changes").entered();
        self.placements.update(recorder, posed)?;
        self.looks.update(recorder, posed)?;
        self.geometry.update(recorder, posed.scene)?;
        self.marks.update(recorder, posed.scene, &mut self.geometry)?;
        self.materials.update(recorder, posed.scene)?;
        self.deformations.update(recorder, posed)?;
        crate::flat::Art::update(&mut self.art, recorder, posed)?;
        self.shapes.update(recorder, posed.scene)?;
        self.textures.update(recorder, posed.scene, host)
    }

    fn buffer(&self, table: Table) -> Option<&wgpu::Buffer> {
        Some(match table {
            Table::Placements => self.placements.buffer.get(),
            Table::Looks => self.looks.buffer.get(),
            Table::Meshes => self.geometry.headers.get(),
            Table::Geometry => self.geometry.pool.get(),
            Table::Materials => self.materials.buffer.get(),
            Table::Deformations => self.deformations.buffer.get(),
            Table::Art => self.art.as_ref()?.buffer.get(),
        })
    }

    fn windows(&self, gpu: &Gpu, table: Table) -> u32 {
        self.buffer(table).map_or(0, |buffer| buffer.size().div_ceil(gpu.window_size()) as u32)
    }

    /// The bindings of each table for the stages that need it. Storage bindings are scarce, so ask for no more.
    pub(crate) fn bindings(&self, gpu: &Gpu, stages: impl Fn(Table) -> ShaderStages) -> Vec<Binding> {
        let mut bindings = Vec::new();
        for table in Table::ALL.into_iter().filter(|&table| !stages(table).is_empty()) {
            let (Some(buffer), size) = (self.buffer(table), gpu.window_size()) else { continue };
            bindings.extend((0..self.windows(gpu, table)).map(|window| {
                let start = u64::from(window) * size;
                Binding::read(table.binding(window), stages(table), buffer)
                    .bytes(start..buffer.size().min(start + size))
            }));
        }
        bindings
    }

    /// The number of storage bindings that all tables take together.
    pub(crate) fn binding_count(&self, gpu: &Gpu) -> u32 {
        Table::ALL.into_iter().map(|table| self.windows(gpu, table)).sum()
    }

    /// The WGSL that declares and reads the tables.
    pub(crate) fn shader(&self, gpu: &Gpu) -> [Part; 3] {
        let mut shape = [0; 8];
        for table in Table::ALL {
            shape[table as usize] = self.windows(gpu, table) as u8;
        }
        shape[7] = (gpu.window_size() / ROW).ilog2() as u8;
        let tables = Part { name: "tables", argument: u64::from_le_bytes(shape), source: declare_tables };
        [tables, self.materials.layout(), wgsl!("tables.wgsl")]
    }
}

/// `shape` holds the number of windows of each table, and last the bits in a window's row numbers.
fn declare_tables(shape: u64) -> String {
    let shape = shape.to_le_bytes().map(u32::from);
    let mut source = String::new();
    for table in Table::ALL.into_iter().filter(|&table| shape[table as usize] > 0) {
        let name = format!("{table:?}").to_lowercase();
        let mut body = String::new();
        for window in (0..shape[table as usize]).rev() {
            let (binding, first) = (table.binding(window), u64::from(window) << shape[7]);
            let _ = writeln!(source, "@group(0) @binding({binding}) var<storage> {name}_{window}: array<vec4u>;");
            let _ = match window {
                0 => write!(body, "return {name}_0[row];"),
                _ => write!(body, "if row >= {first}u {{ return {name}_{window}[row - {first}u]; }} "),
            };
        }
        let _ = writeln!(source, "fn {name}(row: u32) -> vec4u {{ {body} }}");
    }
    source
}
