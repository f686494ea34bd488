//! The faces that section planes leave on solid meshes.
//!
//! Caps are triangles: each solid is [sliced](slice) on the CPU, and the result is drawn after the opaque items of every
//! pass. Counting faces in a target instead could not tell whose cap a pixel shows where solids overlap. A view keeps its
//! caps until its sections change, and slices again only the solids that an edit has touched.

mod hatching;
mod loops;
mod outline;
mod slice;

use std::collections::BTreeMap;
use std::ops::Range;

use scumble_scene::Section;
use scumble_scene::internal::{Blend, CHUNK, DrawState, Geometry, Moment, Phase, Showing};

use crate::draws::{
    Command, DrawList, Drawable, Kept, Pen, Place, Purpose, Role, Setup, SurfacePass, Surfaces, UploadedScene,
};
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Inputs, Recorder, RenderState, Resource, Workgroups};
use crate::view::GpuView;

/// A [`slice::Vertex`], as the arguments of `place_cap` in `draw.wesl`.
const VERTEX_BUFFER: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<slice::Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32, 2 => Uint32x3],
};

pub(crate) struct Caps;

/// Neighbouring caps with one render layer and layer mask, of which all or none are ghosts.
struct Run {
    is_ghost: bool,
    render_layer: i16,
    layers: u32,
    vertices: Range<u32>,
}

/// The version of what a view shows, and whether it is hatched.
type Appearance = ([u64; 2], bool);

/// The caps of one view.
struct Sliced {
    of: Option<(Vec<Section>, Moment, Appearance)>,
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
    /// Those of a view with sections, and the runs that it sees.
    fn shown_in<'a>(surfaces: &Surfaces<'a>) -> Option<(&'a Self, impl Iterator<Item = &'a Run>)> {
        let view = surfaces.view.settings;
        let sliced = surfaces.kept.get::<Self>().filter(|_| !view.sections.is_empty())?;
        Some((sliced, sliced.runs.iter().filter(|run| run.layers & view.layers != 0)))
    }

    fn upload(&mut self, recorder: &mut Recorder<'_>, scene: &UploadedScene<'_>, is_hatched: bool) -> Result<()> {
        let showing = self.caps.iter().map(|(&(slot, _), cap)| (slot, scene.shown.showing(slot), cap));
        let shown = showing.filter(|(_, showing, cap)| *showing != Showing::Hidden && !cap.vertices.is_empty());
        let mut caps = Vec::from_iter(shown.map(|(slot, showing, cap)| (slot, showing != Showing::Plain, cap)));
        caps.sort_unstable_by(|a, b| a.1.cmp(&b.1).then(a.2.drawing_order(b.2)));
        let boxes = caps.iter().filter(|_| is_hatched).map(|(slot, _, cap)| (*slot, cap.bounds));
        let patterns = hatching::patterns(&Vec::from_iter(boxes));

        let mut vertices = Vec::new();
        self.runs.clear();
        let kind = |&(_, is_ghost, cap): &(u32, bool, &slice::Cap)| (is_ghost, cap.render_layer, cap.layers);
        for run in caps.chunk_by(|a, b| kind(a) == kind(b)) {
            let (first, (is_ghost, render_layer, layers)) = (vertices.len(), kind(&run[0]));
            for (slot, _, cap) in run {
                let start = vertices.len();
                vertices.extend_from_slice(&cap.vertices);
                if let Some(pattern) = patterns.get(slot) {
                    vertices[start..].iter_mut().for_each(|vertex| vertex.section |= pattern << 8);
                }
            }
            self.runs.push(Run { is_ghost, render_layer, layers, vertices: first as u32..vertices.len() as u32 });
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
        let is_hatched = view.settings.drawing.is_some_and(|drawing| drawing.hatching);
        let (sliced, moment, version) =
            (kept.get_or_default::<Sliced>(), posed.moment(), (scene.shown.version(), is_hatched));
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
            sliced.upload(recorder, scene, is_hatched)?;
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
        let Some((sliced, runs)) = Sliced::shown_in(surfaces) else { return Ok(()) };
        let fragment = match pass.purpose {
            Purpose::Color => "drawables::caps::color::color_cap",
            Purpose::Ids | Purpose::Depth => "drawables::caps::ids::cap_id",
        };
        let has_phase =
            |run: &&Run| surfaces.queues.iter().any(|queue| (queue.phase == Phase::Blended) == run.is_ghost);
        let mut setups = [None; 2];
        for run in runs.filter(has_phase) {
            let state = DrawState::plain(
                Geometry::Mesh { deformed: false },
                if run.is_ghost { Blend::Over } else { Blend::Opaque },
            );
            let setup = match setups[usize::from(run.is_ghost)] {
                Some(setup) => setup,
                None => {
                    let render_state = RenderState {
                        vertex: "drawables::caps::draw::place_cap",
                        vertex_buffer: Some(VERTEX_BUFFER),
                        ..pass.render_state(&state, fragment)
                    };
                    let pipeline = surfaces.pipeline(recorder, pass, &state, render_state, &Inputs::new())?;
                    draws.add_setup(Setup { vertices: Some(sliced.buffer.get().clone()), ..pipeline.into() })
                }
            };
            setups[usize::from(run.is_ghost)] = Some(setup);
            let command = Command::Vertices { vertices: run.vertices.clone(), instances: 0..1 };
            draws.add_own((run.render_layer, Role::of(&state)), Place::Last, setup, command);
        }
        Ok(())
    }

    fn trace(&self, recorder: &mut Recorder<'_>, surfaces: &Surfaces<'_>, pen: &Pen) -> Result<()> {
        const CORNERS_AT_ONCE: u32 = 3 << 18;
        let has_creases = surfaces.view.settings.sections.len() > 1;
        let Some((sliced, runs)) = Sliced::shown_in(surfaces).filter(|_| has_creases) else { return Ok(()) };
        for Run { vertices, .. } in runs.filter(|run| pen.render_layers.contains(&run.render_layer)) {
            for first in vertices.clone().step_by(CORNERS_AT_ONCE as usize) {
                let count = CORNERS_AT_ONCE.min(vertices.end - first);
                let [start, size] = [first, count].map(|corners| u64::from(corners) * VERTEX_BUFFER.array_stride);
                let corners = recorder.scratch("corners of caps", size, wgpu::BufferUsages::STORAGE)?;
                recorder.commands.copy_buffer_to_buffer(sliced.buffer.get(), start, &corners, 0, size);
                let own = Inputs::new().bind("corners", Resource::Buffer(corners, 0..size));
                let entry = "drawables::caps::creases::trace_creases";
                recorder.compute("draw lines", entry, &[&pen.inputs, &own], Workgroups::Count(count / 3))?;
            }
        }
        Ok(())
    }
}
