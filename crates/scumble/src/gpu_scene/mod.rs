//! A scene's copy on the GPU: the tables that every drawable reads. Each remembers the scene's clock when it was last
//! brought up to date, and uploads only what has changed since.
//!
//! Shaders see a table as rows of four words, through a function that they import from `tables`. A table that exceeds
//! one storage binding is bound as several windows, which that function chooses between.

pub(crate) mod art;
mod deformations;
mod geometry;
mod looks;
mod materials;
mod rows;
mod textures;
mod transforms;
mod vertices;

use std::fmt::Write;

pub(crate) use geometry::Geometry;
pub(crate) use looks::Looks;
pub(crate) use materials::SLOTS;
pub(crate) use rows::{ROW, Row, floats, halves, vector_and};
use scumble_scene::internal::{Posed, Shown};
pub(crate) use textures::{HostTextures, Textures};

use crate::error::Result;
use crate::gpu::{Gpu, Inputs, Recorder};
use crate::shader::Generated;

/// In the order of their bindings.
const TABLES: [&str; 7] = ["transforms", "looks", "meshes", "geometry", "materials", "deformations", "art"];

#[derive(Default)]
pub(crate) struct GpuScene {
    transforms: transforms::Transforms,
    looks: Looks,
    pub(crate) geometry: Geometry,
    materials: materials::Materials,
    deformations: deformations::Deformations,
    pub(crate) art: art::Art,
    pub(crate) textures: Textures,
    /// The module `tables`, for these numbers of windows.
    module: Option<([usize; TABLES.len()], Generated)>,
}

/// The tables as shaders get them.
pub(crate) struct Tables {
    pub(crate) inputs: Inputs,
    /// The storage bindings that all of them take.
    pub(crate) binding_count: u32,
}

impl GpuScene {
    pub(crate) fn update(&mut self, recorder: &mut Recorder<'_>, posed: &Posed<'_>) -> Result<()> {
        self.transforms.update(recorder, posed)?;
        self.looks.update(recorder, posed.scene, &Shown::default(), posed.slot_count())?;
        self.geometry.update(recorder, posed.scene)?;
        self.materials.update(recorder, posed.scene)?;
        self.deformations.update(recorder, posed)?;
        self.art.update(recorder, posed)
    }

    /// Call this once nothing more is uploaded, as a table that grows is replaced. A view may have looks of its own.
    pub(crate) fn tables(&mut self, gpu: &Gpu, looks: Option<&Looks>) -> Tables {
        let buffers = [
            &self.transforms.buffer,
            &looks.unwrap_or(&self.looks).buffer,
            &self.geometry.headers,
            &self.geometry.pool,
            &self.materials.buffer,
            &self.deformations.buffer,
            &self.art.buffer,
        ];
        let windows = buffers.map(|buffer| buffer.windows(gpu));
        let binding_count = windows.iter().map(Vec::len).sum::<usize>() as u32;
        // A table that is missing is still declared, so that its arrival changes no shader.
        let counts = windows.each_ref().map(|windows| windows.len().max(1));
        self.module.take_if(|(known, _)| *known != counts);
        let (_, module) = self.module.get_or_insert_with(|| (counts, declare(counts, gpu.window_size() / ROW)));
        let mut inputs = Inputs::new().define("tables", module.clone());
        for (name, windows) in TABLES.into_iter().zip(windows) {
            inputs = inputs.bind_list(name, windows);
        }
        Tables { inputs, binding_count }
    }
}

/// Bindings below 16 of group 0 are left to the view.
fn declare(windows: [usize; TABLES.len()], rows_per_window: u64) -> Generated {
    let mut source = String::new();
    for (table, (name, count)) in TABLES.into_iter().zip(windows).enumerate() {
        let mut body = String::new();
        for window in (0..count).rev() {
            let (binding, first) = (16 + 8 * table + window, window as u64 * rows_per_window);
            let _ = writeln!(source, "@group(0) @binding({binding}) var<storage> {name}_{window}: array<vec4u>;");
            let _ = match window {
                0 => write!(body, "return {name}_0[row];"),
                _ => write!(body, "if row >= {first}u {{ return {name}_{window}[row - {first}u]; }} "),
            };
        }
        let _ = writeln!(source, "fn {name}(row: u32) -> vec4u {{ {body} }}");
    }
    Generated::new(source)
}
