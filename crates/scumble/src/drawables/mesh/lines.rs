//! The lines of meshes in a drawing, whichever rasteriser has drawn their faces.
//!
//! One pass lists the clusters that can show any. In a second, a thread takes each triangle. It knows how the mesh bends at its three
//! edges, and so marks creases and silhouettes without reading its neighbours. Few are marked, so they are drawn in passes of their
//! own: short lines by four threads for each half of a cluster, and long ones by a workgroup.

use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Bends, Blend, Geometry, Showing};
use wgpu::BufferUsages;

use crate::draws::{Pen, Surfaces, UploadedScene};
use crate::error::{Error, Result};
use crate::gpu::{GrowingBuffer, Inputs, Recorder, Workgroups};
use crate::shader::shared_struct;

/// The clusters that are culled at once, all of which the list has room for.
const ROUND: u32 = 1 << 21;
/// The size of `Entry`, and of what comes before the first.
const ENTRY_BYTES: u64 = 48;

shared_struct! {
    struct Job = "drawables::mesh::lines::Job" {
        first: u32,
        slot: u32,
        mesh: u32,
        deformation: u32,
        clusters: u32,
        bends: u32,
        render_layer: i32,
        flags: u32,
    }
}

shared_struct! {
    struct Round = "drawables::mesh::lines::Round" {
        render_layers: [i32; 2],
        first: u32,
        count: u32,
        job_count: u32,
        crease: u32,
        silhouettes: u32,
        culls: u32,
    }
}

/// The meshes that one view shows.
pub(super) struct Traced {
    /// All that the jobs were made from.
    of: Option<[u64; 7]>,
    jobs: GrowingBuffer,
    job_count: u32,
    cluster_count: u32,
    any_deformed: bool,
    any_clipped: bool,
}

impl Default for Traced {
    fn default() -> Self {
        let jobs = GrowingBuffer::new("meshes with lines", BufferUsages::STORAGE);
        Self { of: None, jobs, job_count: 0, cluster_count: 0, any_deformed: false, any_clipped: false }
    }
}

impl Traced {
    pub(super) fn update(&mut self, recorder: &mut Recorder<'_>, scene: &UploadedScene<'_>, layers: u32) -> Result<()> {
        let (list, posed, [rules, marks]) = (scene.list, &scene.posed, scene.shown.version());
        let of =
            [list.epoch, list.structure, posed.scene.mesh_arena().stamp(), posed.rig(), rules, marks, layers.into()];
        if self.of == Some(of) {
            return Ok(());
        }
        let (mut jobs, mut count) = (Vec::new(), 0u64);
        (self.any_deformed, self.any_clipped) = (false, false);
        for item in list.drawn() {
            let (state, traits, showing) = (list.state(item), list.traits(item), scene.shown.showing(item.slot));
            let Geometry::Mesh { deformed } = state.geometry else { continue };
            let resident = scene.gpu.geometry.mesh(item.mesh);
            // The borders of what is cut out by a texture, or only glows, are not those of its triangles.
            let has_lines = !matches!(state.blend, Blend::Masked | Blend::Add) && showing != Showing::Hidden;
            let Some(bends) = resident.bends.as_ref().filter(|_| has_lines && traits.layers & layers != 0) else {
                continue;
            };
            let hides_its_back = !state.double_sided && state.blend == Blend::Opaque && showing == Showing::Plain;
            let deformation = posed.deformation_index(item.slot).filter(|_| deformed);
            jobs.push(Job {
                first: count as u32,
                slot: item.slot,
                mesh: resident.header(),
                deformation: deformation.map_or(u32::MAX, |index| index as u32),
                clusters: resident.levels[0].first_cluster,
                bends: bends.start as u32,
                render_layer: traits.render_layer.into(),
                // The `JOB_` constants.
                flags: u32::from(hides_its_back && !deformed) | u32::from(state.clipped) << 1,
            });
            count += u64::from(resident.levels[0].cluster_count);
            self.any_deformed |= deformed;
            self.any_clipped |= state.clipped;
        }
        Error::check_limit("a drawing", count, (u32::MAX - ROUND).into(), "clusters of triangles")?;
        recorder.write(self.jobs.reset(recorder.gpu, size_of_val(&jobs[..]) as u64)?, 0, &jobs)?;
        (self.of, self.job_count, self.cluster_count) = (Some(of), jobs.len() as u32, count as u32);
        Ok(())
    }

    pub(super) fn draw(&self, recorder: &mut Recorder<'_>, surfaces: &Surfaces<'_>, pen: &Pen) -> Result<()> {
        let view = surfaces.view.settings;
        let drawing = view.drawing.unwrap_or_default();
        for first in (0..self.cluster_count).step_by(ROUND as usize) {
            let round = Round {
                render_layers: [*pen.render_layers.start(), *pen.render_layers.end()].map(i32::from),
                first,
                count: ROUND.min(self.cluster_count - first),
                job_count: self.job_count,
                crease: Bends::code_of(drawing.angle.into()),
                silhouettes: drawing.silhouettes.into(),
                culls: view.culling.into(),
            };
            let listed = recorder.scratch(
                "clusters with lines",
                ENTRY_BYTES * (1 + u64::from(round.count)),
                BufferUsages::STORAGE,
            )?;
            let arguments =
                recorder.scratch("tracing workgroups", 24, BufferUsages::STORAGE | BufferUsages::INDIRECT)?;
            recorder.write(&listed, 0, &[0u32; 2])?;
            let own = Inputs::new()
                .define("DEFORMED", self.any_deformed)
                .define("CLIPPED", self.any_clipped)
                .bind("this_round", &recorder.uniform("round of lines", &round)?)
                .bind("jobs", self.jobs.get())
                .bind("listed", &listed)
                .bind("arguments", &arguments);
            let mut step = |entry, workgroups| recorder.dispatch(entry, &[&pen.inputs, &own], workgroups);
            let steps = [
                step("drawables::mesh::lines::list_clusters", Workgroups::Count(round.count.div_ceil(256)))?,
                step("drawables::mesh::lines::count_clusters", Workgroups::Count(1))?,
                step("drawables::mesh::lines::mark_triangles", Workgroups::Indirect(arguments.clone(), 0))?,
                step("drawables::mesh::lines::draw_short_lines", Workgroups::Indirect(arguments.clone(), 12))?,
                step("drawables::mesh::lines::count_long_lines", Workgroups::Count(1))?,
                step("drawables::mesh::lines::draw_long_lines", Workgroups::Indirect(arguments, 0))?,
            ];
            recorder.compute_pass("find lines", &steps[..3]);
            recorder.compute_pass("draw lines", &steps[3..]);
        }
        Ok(())
    }
}
