//! The faces that section planes leave on solid meshes.
//!
//! Caps are triangles: each solid is [sliced](slice) on the CPU, and the result is drawn after the opaque items of every
//! pass. Counting faces in a target instead could not tell whose cap a pixel shows where solids overlap. A view keeps its
//! caps until the scene or its sections change.

mod loops;
mod outline;
mod slice;

use std::ops::Range;

use scumble_scene::Section;
use scumble_scene::internal::{Blend, DrawState, Geometry, Revision};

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
    of: Option<(Revision, Vec<Section>)>,
    buffer: GrowingBuffer,
    runs: Vec<Run>,
}

impl Default for Sliced {
    fn default() -> Self {
        Self { of: None, buffer: GrowingBuffer::new("caps", wgpu::BufferUsages::VERTEX), runs: Vec::new() }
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
        let (revision, sections) = (scene.posed.revision(), &view.settings.sections);
        let sliced = kept.get_or_default::<Sliced>();
        if sections.is_empty() || sliced.of.as_ref().is_some_and(|(seen, cut)| *seen == revision && cut == sections) {
            return Ok(());
        }
        (sliced.of, sliced.runs) = (None, Vec::new());
        let (caps, mut vertices) = (slice::caps(&scene.posed, sections), Vec::new());
        for run in caps.chunk_by(|a, b| (a.render_layer, a.layers) == (b.render_layer, b.layers)) {
            let (first, slice::Cap { render_layer, layers, .. }) = (vertices.len() as u32, &run[0]);
            vertices.extend(run.iter().flat_map(|cap| &cap.vertices).copied());
            sliced.runs.push(Run {
                render_layer: *render_layer,
                layers: *layers,
                vertices: first..vertices.len() as u32,
            });
        }
        recorder.write(sliced.buffer.reset(recorder.gpu, size_of_val(&vertices[..]) as u64)?, 0, &vertices)?;
        sliced.of = Some((revision, sections.clone()));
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
