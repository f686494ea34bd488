//! Signed-distance shapes, in the same passes and depth buffer as meshes.
//!
//! Shapes are data (`table.rs`), which one interpreter evaluates (`field.wesl`) over a grid of pruned programs
//! (`grid.rs`). One function finds where a ray meets a shape (`hit.wesl`), and is reached in two ways: from the fragment
//! stage of a rectangle around each shape (`pipeline.rs`), or, for opaque surfaces on a device that can, from compute
//! (`marcher.rs`). Effects are items of their own, which test depth and never write it (`effects.wesl`).

mod grid;
mod marcher;
mod pipeline;
mod records;
mod table;

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Geometry, Posed};
use wgpu::BufferUsages;

use crate::draws::{Command, DrawList, Drawable, Place, Queue, Role, Setup, SurfacePass, Surfaces};
use crate::error::Result;
use crate::gpu::{Inputs, Recorder, Region};
use crate::gpu_scene::GpuScene;

crate::shader::shared_struct! {
    struct Job = "drawables::sdf::placed::Job" {
        region: Region,
        scale_factor: f32,
        item_count: u32,
        padding: [u32; 2],
    }
}

#[derive(Default)]
pub(crate) struct Shapes {
    table: table::Table,
    /// The render layer whose opaque shapes are marched in compute, and the structure that it was chosen for.
    marched_layer: Option<i16>,
    structure: u64,
}

impl Drawable for Shapes {
    fn upload(&mut self, recorder: &mut Recorder<'_>, posed: &Posed<'_>, _: &mut GpuScene) -> Result<()> {
        let list = posed.scene.render_list();
        if !list.shapes.is_empty() && std::mem::replace(&mut self.structure, list.structure) != list.structure {
            self.marched_layer = marcher::choose_layer(recorder.gpu, list);
        }
        self.table.update(recorder, posed.scene)
    }

    fn prepare(
        &self,
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        draws: &mut DrawList,
    ) -> Result<()> {
        surfaces.queues.iter().try_for_each(|queue| self.prepare_queue(recorder, surfaces, pass, queue, draws))
    }
}

impl Shapes {
    fn prepare_queue(
        &self,
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        queue: &Queue,
        draws: &mut DrawList,
    ) -> Result<()> {
        let calls =
            queue.other_calls(surfaces.scene).filter(|(_, state, _)| matches!(state.geometry, Geometry::Sdf(_)));
        let marched_layer = self.marched_layer.filter(|_| marcher::is_usable(recorder.gpu, surfaces, pass));
        let (marched, drawn): (Vec<_>, Vec<_>) =
            calls.partition(|(call, state, _)| marched_layer == Some(call.render_layer) && marcher::can_march(state));
        if marched.is_empty() && drawn.is_empty() {
            return Ok(());
        }

        let scale_factor = surfaces.view.settings.scale_factor;
        let job = Job { region: pass.region, scale_factor, item_count: queue.others.len() as u32, padding: [0; 2] };
        let size = size_of::<Job>() as u64;
        let buffer = recorder.numbered_scratch("shapes in view", queue.phase as u32, size, BufferUsages::STORAGE)?;
        recorder.write(&buffer, 0, &[job])?;
        let shapes = Inputs::new()
            .bind("job", &buffer)
            .bind("shapes", self.table.records.get())
            .bind("cells", self.table.cells.get());

        if let Some(render_layer) = marched_layer.filter(|_| !marched.is_empty()) {
            let items = marched.into_iter().flat_map(|(.., items)| items);
            let composite = marcher::run(recorder, surfaces, pass, queue, items, &shapes)?;
            let setup = draws.add_setup(composite);
            draws.add_own((render_layer, Role::Opaque), Place::First, setup, Command::FULLSCREEN);
        }
        let mut setups = FxHashMap::default();
        for (call, state, items) in drawn {
            if let Entry::Vacant(new) = setups.entry(call.state) {
                let pipeline = pipeline::for_state(recorder, surfaces, pass, state, &shapes)?;
                let vertices = Some(queue.other_entries.get().clone());
                new.insert(pipeline.map(|it| draws.add_setup(Setup { vertices, ..it.into() })));
            }
            if let Some(setup) = setups[&call.state] {
                draws.add(call, state, setup, Command::Vertices { vertices: 0..4, instances: items });
            }
        }
        Ok(())
    }
}
