//! The faces that section planes leave on solid meshes.
//!
//! Caps are triangles: each solid is [sliced](slice) on the CPU, and the result is drawn after the opaque items of every
//! pass. Counting faces in a target instead could not tell whose cap a pixel shows where solids overlap. A view keeps its
//! caps until its sections change, and slices again only the solids that an edit has touched.

mod loops;
mod outline;
mod slice;

use std::collections::BTreeMap;
use std::ops::Range;

use scumble_scene::Section;
use scumble_scene::internal::{Blend, CHUNK, DrawState, Geometry, Moment, Showing};

use crate::draws::{Command, DrawList, Drawable, Kept, Place, Purpose, Setup, SurfacePass, Surfaces, UploadedScene};
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Inputs, Recorder, RenderState};
use crate::view::GpuView;

/// A [`slice::Vertex`], as the arguments of `place_cap` in `draw.wesl`.
const VERTEX_BUFFER: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<slice::Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32, 2 => Uint32x2],
};

pub(crate) struct Caps;

/// Neighbouring caps with one render layer and layer mask.
struct Run {
    render_layer: i16,
    layers: u32,
    vertices: Range<u32>,
}

/// The caps of one view.
struct Sliced {
    /// The sections, the moment and the version of what the view shows.
    of: Option<(Vec<Section>, Moment, [u64; 2])>,
    /// By slot and section.
    caps: BTreeMap<(u32, u32), slice::Cap>,
    buffer: GrowingBuffer,
    runs: Vec<Run>,
}

impl Default for Sliced {
    fn default() -> Self {
        Self {
            of: None,
            caps: BTreeMap::new(),
            buffer: GrowingBuffer::new("caps", wgpu::BufferUsages::VERTEX),
            runs: Vec::new(),
        }
    }
}

impl Sliced {
    fn upload(&mut self, recorder: &mut Recorder<'_>, scene: &UploadedScene<'_>) -> Result<()> {
        let shown = self.caps.iter().filter(|((slot, _), _)| scene.shown.showing(*slot) == Showing::Plain);
        let mut caps: Vec<&slice::Cap> = shown.map(|(_, cap)| cap).collect();
        caps.sort_unstable_by(|a, b| a.drawing_order(b));
        let mut vertices = Vec::new();
        self.runs.clear();
        for run in caps.chunk_by(|a, b| (a.render_layer, a.layers) == (b.render_layer, b.layers)) {
            let (first, &slice::Cap { render_layer, layers, .. }) = (vertices.len() as u32, run[0]);
            for cap in run {
                vertices.extend_from_slice(&cap.vertices);
            }
            self.runs.push(Run { render_layer, layers, vertices: first..vertices.len() as u32 });
        }
        recorder.write(self.buffer.reset(recorder.gpu, size_of_val(&vertices[..]) as u64)?, 0, &vertices)
    }
}

impl Drawable for Caps {
    fn upload_view(
        &self,
        recorder: &mut Recorder<'_>,
        scene: &UploadedScene<'_>,
        view: &GpuView<'_>,
        kept: &mut Kept,
    ) -> Result<()> {
        let (posed, sections) = (&scene.posed, &view.settings.sections);
        let (sliced, moment, version) = (kept.get_or_default::<Sliced>(), posed.moment(), scene.shown.version());
        if sections.is_empty() {
            return Ok(());
        }
        let known = sliced.of.take().filter(|(cut, ..)| cut == sections);
        let mut has_changed = known.as_ref().is_none_or(|(.., seen)| *seen != version);
        if known.as_ref().is_none_or(|(_, seen, _)| *seen != moment) {
            let chunks = posed.chunks_changed_since(&known.map(|(_, seen, _)| seen).unwrap_or_default());
            let before = sliced.caps.len();
            sliced.caps.retain(|(slot, _), _| chunks.binary_search(&(slot / CHUNK as u32)).is_err());
            let new = slice::caps(posed, sections, &chunks);
            has_changed |= sliced.caps.len() != before || !new.is_empty();
            sliced.caps.extend(new);
        }
        if has_changed {
            sliced.upload(recorder, scene)?;
        }
        sliced.of = Some((sections.clone(), moment, version));
        Ok(())
    }

    fn prepare(
        &self,
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        draws: &mut DrawList,
    ) -> Result<()> {
        let view = surfaces.view.settings;
        let Some(sliced) = surfaces.kept.get::<Sliced>().filter(|_| !view.sections.is_empty()) else { return Ok(()) };
        let mut shown =
            sliced.runs.iter().filter(|run| run.layers & view.layers != 0 && !run.vertices.is_empty()).peekable();
        if shown.peek().is_none() {
            return Ok(());
        }
        let fragment = match pass.purpose {
            Purpose::Color => "drawables::caps::color::color_cap",
            Purpose::Ids | Purpose::Depth => "drawables::caps::ids::cap_id",
        };
        let render_state = RenderState {
            vertex: "drawables::caps::draw::place_cap",
            vertex_buffer: Some(VERTEX_BUFFER),
            ..pass.opaque_state(fragment)
        };
        let state = DrawState::plain(Geometry::Mesh { deformed: false }, Blend::Opaque);
        let pipeline = surfaces.pipeline(recorder, pass, &state, render_state, &Inputs::new())?;
        let setup = draws.add_setup(Setup { vertices: Some(sliced.buffer.get().clone()), ..pipeline.into() });
        for run in shown {
            let command = Command::Vertices { vertices: run.vertices.clone(), instances: 0..1 };
            draws.add_opaque(run.render_layer, Place::Last, setup, command);
        }
        Ok(())
    }
}
