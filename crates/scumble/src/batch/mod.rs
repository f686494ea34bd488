//! Batches: many views of one size, drawn into arrays.
//!
//! A batch is cut into parts that fit the device. Each has a [`table`] of its cameras and worlds, and is drawn
//! [`together`] if the compute rasteriser can draw all of it, and else [`singly`].

mod arrays;
mod description;
mod singly;
mod table;
mod together;

use std::ops::Range;

use arrays::Arrays;
pub use description::{Batch, Output, Shots};
use scumble_scene::internal::methods::*;
use scumble_scene::{Light, LightKind, Scene, StepPose, View, Worlds};
use table::{Cast, Table};

use crate::error::{Error, Result};
use crate::gpu::Recording;
use crate::gpu_scene::ROW;
use crate::renderer::{Recorded, Renderer};
use crate::shading::lights;
use crate::state::Request;
use crate::stats::FrameStats;

/// The most views in a part, which is within any device's limit on workgroups, and the most bytes that they add to its table.
const MOST_VIEWS: u64 = 1 << 15;
const MOST_TABLE: u64 = 64 << 20;
/// A lone view that is larger is drawn as a frame, with occlusion culling. A smaller one gains more from the fewer passes of a batch.
const MOST_LONE_PIXELS: u64 = 1 << 16;

impl Renderer {
    /// Records a batch that fills the start of a storage buffer for each output, with [`Batch::bytes`] of it.
    ///
    /// Meshes are drawn for all views at once. A batch that has anything else is drawn a view at a time, to the same result:
    /// the manual's page on batches has the list.
    ///
    /// # Errors
    ///
    /// As [`render`](Self::render), and [`Error::Batch`].
    pub fn render_batch(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        batch: &Batch<'_>,
        outputs: &[(Output, &wgpu::Buffer)],
    ) -> Result<FrameStats> {
        let layers = self.fragment_layers();
        let recorded = self.render_views(encoder, (batch, 0..batch.len()), outputs, layers)?;
        Ok(self.watch_demands(recorded))
    }

    /// Records some views of a batch, with which the arrays start, and makes room for so many fragments to a pixel.
    pub(crate) fn render_views(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (batch, views): (&Batch<'_>, Range<usize>),
        outputs: &[(Output, &wgpu::Buffer)],
        layers: f32,
    ) -> Result<Recorded> {
        let _span = tracing::debug_span!("render_batch").entered();
        let (Batch { scene, view, shots, .. }, kinds) = (*batch, || outputs.iter().map(|(output, _)| *output));
        batch.validate(kinds())?;
        for &(output, buffer) in outputs {
            description::check_buffer(
                &format!("{output:?}"),
                buffer,
                wgpu::BufferUsages::STORAGE,
                batch.bytes_in_view(output) * views.len() as u64,
            )?;
        }
        if views.is_empty() || outputs.is_empty() || view.size.contains(&0) {
            return Ok(Recorded::default());
        }
        let alike = Worlds::new(1);
        let is_wanted = |neighbour| kinds().any(|output| Batch::neighbour_for(output) == Some(neighbour));
        let frames =
            [Some(shots), batch.neighbours[0].filter(|_| is_wanted(0)), batch.neighbours[1].filter(|_| is_wanted(1))];
        let casts = frames.iter().map(|shots| shots.map(|shots| Cast::new(scene, shots, &alike)).transpose());
        let casts: Vec<Option<Cast<'_>>> = casts.collect::<Result<_>>()?;
        let now = casts[0].as_ref().expect("the first frame is the batch's own");
        check_flow(&casts)?;

        let (settings, lent) = (without_camera(view), now.variation.materials());
        let request = request_for(scene, &settings, &lent);
        let is_lit = kinds().any(|output| output == Output::Color);
        let (at_once, stats) = self.most_together(encoder, request, now, is_lit)?;
        if needs_poses(scene, view, now, is_lit, at_once) {
            let cause = "the CPU must know its poses, as it is drawn singly, or they move a light, a sun's shadow or an \
                orthographic camera's depth range";
            return Err(Error::batch(format!("{cause}; read them back for Worlds::set_poses, or use Headless")));
        }
        let binding = self.largest_binding();
        let largest = kinds().map(|output| batch.bytes_in_view(output)).max().unwrap_or(1);
        Error::check_limit("a view of a batch", largest, binding, "bytes")?;
        let rows: u64 = casts.iter().flatten().map(|cast| cast.rows_in_view(scene)).sum();
        let most =
            (MOST_TABLE / (ROW * rows)).min(binding / largest).min(if at_once == 0 { MOST_VIEWS } else { at_once });
        let each = views.len().div_ceil(views.len().div_ceil(most.clamp(1, MOST_VIEWS) as usize));

        let mut all = (stats, Vec::new());
        for part in views.clone().step_by(each).map(|start| start..views.end.min(start + each)) {
            let mut table = Table::new();
            let placed = table.add(scene, view, now, part.clone(), is_lit && at_once > 0)?;
            let mut first_rows = [placed.views; 3];
            for (row, cast) in first_rows.iter_mut().zip(&casts).skip(1) {
                *row = cast
                    .as_ref()
                    .map_or(Ok(0), |cast| table.add(scene, view, cast, part.clone(), false).map(|it| it.views))?;
            }
            let inputs = self.record_aside(encoder, |recorder| table.upload(recorder))?;
            let arrays = &Arrays { batch, outputs, first_view: views.start, views: part, first_rows, inputs };
            if at_once == 0 {
                self.draw_singly(encoder, arrays, layers, &mut all)?;
                continue;
            }
            let (demand, stats) = self.record(encoder, request, |recorder, uploaded, environments| {
                together::draw(recorder, uploaded, environments, (arrays, placed), layers)
            })?;
            all.0.add(self.completed(scene, stats));
            all.1.extend(demand);
        }
        Ok(all)
    }

    /// How many views can be drawn together. With none, they are drawn singly.
    fn most_together(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        request: Request<'_>,
        cast: &Cast<'_>,
        is_lit: bool,
    ) -> Result<(u64, FrameStats)> {
        let is_lone = cast.shots.worlds.is_none() && cast.shots.poses.is_none() && cast.shots.cameras.len() == 1;
        let is_lone =
            is_lone && request.view.size.iter().map(|&side| u64::from(side)).product::<u64>() > MOST_LONE_PIXELS;
        let may_join = !is_lone
            && !bends(cast)
            && cast.variation.keeps_draws()
            && together::suits(request.scene, request.view, is_lit);
        self.record(
            encoder,
            request,
            |recorder, uploaded, _| {
                if may_join { together::most_views(recorder, uploaded, is_lit) } else { Ok(0) }
            },
        )
    }

    /// Whether a batch can be drawn only once its poses have been read from their buffer.
    pub(crate) fn needs_poses(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        batch: &Batch<'_>,
        is_lit: bool,
    ) -> Result<bool> {
        let alike = Worlds::new(1);
        let cast = Cast::new(batch.scene, batch.shots, &alike)?;
        let (settings, lent) = (without_camera(batch.view), cast.variation.materials());
        let (at_once, _) = self.most_together(encoder, request_for(batch.scene, &settings, &lent), &cast, is_lit)?;
        Ok(needs_poses(batch.scene, batch.view, &cast, is_lit, at_once))
    }
}

/// With a camera that stays as it is, each call finds what the last has kept.
fn without_camera(view: &View) -> View {
    let mut settings = view.clone();
    settings.camera = Default::default();
    settings
}

fn request_for<'a>(scene: &'a Scene, view: &'a View, lent: &'a [u32]) -> Request<'a> {
    Request { scene, view, pose: StepPose::Interpolated, recording: Recording::Picture, lent }
}

/// The CPU places lights, and fits a sun's shadow maps and an orthographic camera's depths around the scene.
fn needs_poses(scene: &Scene, view: &View, cast: &Cast<'_>, is_lit: bool, at_once: u64) -> bool {
    let is_casting_sun = |light: &Light| light.kind == LightKind::Directional && light.shadow.is_some();
    let has_sun = || lights::in_layers(scene, view.layers).any(|(_, light)| is_casting_sun(light));
    cast.shots.poses.is_some()
        && (at_once == 0
            || (is_lit && (cast.variation.drives_lights() || has_sun()))
            || cast.shots.cameras.iter().any(|camera| camera.projection.is_orthographic()))
}

fn bends(cast: &Cast<'_>) -> bool {
    cast.shots.cameras.iter().any(|camera| camera.projection.bends())
}

/// On the GPU, flow follows rigid nodes through pinholes.
fn check_flow(casts: &[Option<Cast<'_>>]) -> Result<()> {
    let has_flow = casts[1..].iter().any(Option::is_some);
    if has_flow && casts.iter().flatten().any(|cast| bends(cast) || cast.variation.deforms()) {
        let cause = "its flow cannot follow a lens that bends, or skins and morphs that worlds move";
        return Err(Error::batch(format!("{cause}; take Labels::flow of each Worlds::world")));
    }
    Ok(())
}
