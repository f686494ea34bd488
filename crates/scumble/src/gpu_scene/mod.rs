//! A scene's copy on the GPU: the tables that every drawable reads. Each remembers the scene's clock when it was last
//! brought up to date, and uploads only what has changed since.
//!
//! Shaders see a table as rows of four words, through a function that they import from `tables`. A table that exceeds
//! one storage binding is bound as several windows, which that function chooses between.

pub(crate) mod art;
mod clusters;
pub(crate) mod color_maps;
mod deformations;
mod geometry;
mod looks;
mod materials;
mod pages;
mod pool;
mod rows;
mod scalars;
mod texels;
mod textures;
mod transforms;
mod vertices;

use std::fmt::Write;

pub(crate) use geometry::Geometry;
pub(crate) use looks::{Looks, outer_tint};
pub(crate) use materials::SLOTS;
pub(crate) use pool::Pool;
pub(crate) use rows::{ROW, Row, floats, halves, vector_and};
use scumble_scene::internal::{Posed, Shown};
pub(crate) use textures::{HostTextures, Textures};
pub(crate) use transforms::transform_rows;
pub(crate) use vertices::pack_direction;

use crate::error::Result;
use crate::gpu::{Gpu, Inputs, Recorder};
use crate::shader::Generated;

/// In the order of their bindings.
const TABLES: [&str; 6] = ["transforms", "looks", "geometry", "materials", "deformations", "art"];

#[derive(Default)]
pub(crate) struct GpuScene {
    transforms: transforms::Transforms,
    pub(crate) looks: Looks,
    pub(crate) geometry: Geometry,
    materials: materials::Materials,
    deformations: deformations::Deformations,
    pub(crate) art: art::Art,
    pub(crate) textures: Textures,
    /// The module `tables`, for these numbers of windows, and with or without the pool's texture.
    module: Option<(([usize; TABLES.len()], bool), Generated)>,
}

/// The tables as shaders get them.
pub(crate) struct Tables {
    pub(crate) inputs: Inputs,
    /// The storage bindings that all of them take.
    pub(crate) binding_count: u32,
    /// Those of them beyond the first of each table.
    pub(crate) further_windows: usize,
}

impl GpuScene {
    /// `lent` are the materials that a batch's worlds show, ascending.
    pub(crate) fn update(&mut self, recorder: &mut Recorder<'_>, posed: &Posed<'_>, lent: &[u32]) -> Result<()> {
        self.transforms.update(recorder, posed)?;
        self.looks.update(recorder, posed.scene, (&Shown::default(), None), posed.slot_count())?;
        self.geometry.update(recorder, posed.scene)?;
        self.textures.pages.update(recorder, posed.scene, lent)?;
        self.materials.update(recorder, posed.scene, &self.textures.pages, lent)?;
        if self.materials.has_color_maps() {
            self.geometry.add_scalars(recorder, posed.scene)?;
        }
        self.deformations.update(recorder, posed)?;
        self.art.update(recorder, posed)
    }

    /// Call this once nothing more is uploaded, as a table that grows is replaced. A view may have looks of its own.
    pub(crate) fn tables(&mut self, gpu: &Gpu, looks: Option<&Looks>) -> Tables {
        let buffers = [
            &self.transforms.buffer,
            &looks.unwrap_or(&self.looks).buffer,
            &self.geometry.pool.buffer,
            &self.materials.buffer,
            &self.deformations.buffer,
            &self.art.buffer,
        ];
        let windows = buffers.map(|buffer| buffer.windows(gpu));
        let binding_count = windows.iter().map(Vec::len).sum::<usize>() as u32;
        // A table that is missing is still declared, so that its arrival changes no shader.
        let counts = windows.each_ref().map(|windows| windows.len().max(1));
        let far_geometry = self.geometry.pool.texture.as_ref();
        let shape = (counts, far_geometry.is_some());
        self.module.take_if(|(known, _)| *known != shape);
        let (_, module) = self.module.get_or_insert_with(|| (shape, declare(shape, gpu.window_size() / ROW)));
        let mut inputs = Inputs::new().define("tables", module.clone()).bind_list("far_geometry", far_geometry);
        for (name, windows) in TABLES.into_iter().zip(windows) {
            inputs = inputs.bind_list(name, windows);
        }
        Tables { inputs, binding_count, further_windows: counts.iter().sum::<usize>() - counts.len() }
    }
}

/// Bindings below 15 of group 0 are left to the view.
fn declare((windows, has_far_geometry): ([usize; TABLES.len()], bool), rows_per_window: u64) -> Generated {
    let mut source = String::new();
    for (table, (name, count)) in TABLES.into_iter().zip(windows).enumerate() {
        let mut body = String::new();
        if name == "geometry" && has_far_geometry {
            let (first, [width, height]) = (pool::FIRST_FAR_ROW, pool::LAYER);
            source.push_str("@group(0) @binding(15) var far_geometry: texture_2d_array<u32>;\n");
            body = format!(
                "if row >= {first}u {{ let line = (row - {first}u) / {width}u; \
                 return textureLoad(far_geometry, vec2u(row % {width}u, line % {height}u), line / {height}u, 0); }} "
            );
        }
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
