//! Makes and draws the caps of meshes. They are kept until the scene or the sections change.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use glam::DVec3;
use scumble_scene::Section;
use scumble_scene::internal::{Blend, DrawState, Geometry, Item, Revision};
use wgpu::ShaderStages;

use super::outline::Outline;
use crate::context::Context;
use crate::draws::{Purpose, SurfacePass};
use crate::error::Result;
use crate::gpu::{Bindings, GrowingBuffer, Recorder, RenderPipelineKey, wgsl};
use crate::mirror::{ROW, Row, Table, vector_and};
use crate::{mesh, shading};

/// The arguments of `place_cap` in `caps.wgsl`.
const VERTEX_BUFFER: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: 2 * ROW,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32, 2 => Uint32x2],
};

/// One solid's face in one section.
struct Cap {
    render_layer: i16,
    layers: u32,
    area: f64,
    vertices: Vec<[Row; 2]>,
}

/// Neighbouring caps with one render layer and layer mask.
struct Run {
    render_layer: i16,
    layers: u32,
    vertices: Range<u32>,
}

struct Made {
    of: Option<(Revision, Vec<Section>)>,
    buffer: GrowingBuffer,
    runs: Vec<Run>,
}

/// What a renderer keeps of one scene's caps.
pub(crate) struct Caps(Mutex<Made>);

impl Default for Caps {
    fn default() -> Self {
        Self(Mutex::new(Made {
            of: None,
            buffer: GrowingBuffer::new("caps", wgpu::BufferUsages::VERTEX),
            runs: Vec::new(),
        }))
    }
}

/// The cap of the items of one slot, which together make one solid: files split a solid where its material changes.
fn cap_of(context: &Context<'_>, items: &[Item], number: u32, section: &Section) -> Option<Cap> {
    let (posed, list, slot) = (&context.posed, context.list, items[0].slot);
    let world = posed.world_from_local(slot);
    let plane =
        (world.matrix3.transpose() * section.normal).extend(section.normal.dot(world.translation - section.point));
    let (mut outline, mut first_cut) = (Outline::new(plane)?, None);
    let solid =
        |item: &&Item| matches!(list.state(item), DrawState { geometry: Geometry::Mesh { .. }, clipped: false, .. });
    let bounds = items.iter().filter(solid).map(|item| posed.item_bounds(list, item)).reduce(|a, b| a.union(b))?;
    if plane.dot(bounds.center().extend(1.0)).abs() > plane.truncate().abs().dot(bounds.size() / 2.0) {
        return None;
    }
    for item in items.iter().filter(solid) {
        let mesh = &posed.scene.mesh_arena().at(item.mesh)?.value.mesh;
        let deformation = posed.deformation_index(slot).map(|index| &posed.deformations()[index]);
        let position =
            |vertex: usize| deformation.map_or(mesh.positions[vertex].as_dvec3(), |own| own.position(mesh, vertex));
        let positions: Vec<DVec3> = (0..mesh.positions.len()).map(position).collect();
        if outline.add(&positions, &mesh.indices, 1e-6 * bounds.size().length()) {
            first_cut.get_or_insert(item);
        }
    }
    let item = first_cut?;
    let (material, traits) = (item.material, list.traits(item));
    let (corners, area) = outline.fill(list.state(item).double_sided);
    Some(Cap {
        render_layer: traits.render_layer,
        layers: traits.layers,
        area: area * world.matrix3.determinant().abs() * section.normal.length() / plane.truncate().length(),
        vertices: corners.iter().map(|at| [vector_and(at.as_vec3(), slot), [material, number, 0, 0]]).collect(),
    })
}

impl Made {
    fn update(&mut self, recorder: &mut Recorder<'_>, context: &Context<'_>) -> Result<()> {
        let wanted = Some((context.posed.revision(), context.view.sections.clone()));
        if self.of == wanted {
            return Ok(());
        }
        let _span = tracing::debug_span!("cap_solids").entered();
        let mut caps = Vec::new();
        for (number, section) in (0..).zip(&context.view.sections).filter(|(_, section)| section.capped) {
            let solids = context.list.opaque.chunk_by(|a, b| a.slot == b.slot);
            caps.extend(solids.filter_map(|items| cap_of(context, items, number, section)));
        }
        // The later wins at equal depth, so a solid within another shows.
        caps.sort_by(|a, b| a.render_layer.cmp(&b.render_layer).then(b.area.total_cmp(&a.area)));

        (self.of, self.runs) = (None, Vec::new());
        let mut vertices = Vec::new();
        for run in caps.chunk_by(|a, b| (a.render_layer, a.layers) == (b.render_layer, b.layers)) {
            let (first, Cap { render_layer, layers, .. }) = (vertices.len() as u32, &run[0]);
            vertices.extend(run.iter().flat_map(|cap| cap.vertices.iter().copied()));
            self.runs.push(Run {
                render_layer: *render_layer,
                layers: *layers,
                vertices: first..vertices.len() as u32,
            });
        }
        recorder.write(self.buffer.reset(recorder.gpu, size_of_val(&vertices[..]) as u64)?, 0, &vertices)?;
        self.of = wanted;
        Ok(())
    }
}

/// A view's caps, made ready for one render pass.
pub(crate) struct CapDraws {
    pipeline: wgpu::RenderPipeline,
    groups: Vec<Bindings>,
    buffer: wgpu::Buffer,
    runs: Vec<(i16, Range<u32>)>,
}

impl CapDraws {
    /// `None` if the view has no caps.
    pub(crate) fn prepare(
        recorder: &mut Recorder<'_>,
        context: &Context<'_>,
        pass: &SurfacePass<'_>,
    ) -> Result<Option<Self>> {
        if context.view.sections.is_empty() {
            return Ok(None);
        }
        let mut made = context.mirror.caps.0.lock().unwrap_or_else(PoisonError::into_inner);
        made.update(recorder, context)?;
        let seen = made.runs.iter().filter(|run| run.layers & context.view.layers != 0 && !run.vertices.is_empty());
        let runs: Vec<_> = seen.map(|run| (run.render_layer, run.vertices.clone())).collect();
        if runs.is_empty() {
            return Ok(None);
        }

        let (gpu, untextured) = (&mut *recorder.gpu, context.mirror.textures.set(0));
        let state = DrawState::plain(Geometry::Mesh { deformed: false }, Blend::Opaque);
        let (stage, fragment_entry) = match pass.purpose {
            Purpose::Color => (
                vec![untextured.shader, shading::SURFACE, shading::LIGHTING, super::SURFACE, wgsl!("color.wgsl")],
                "color_cap",
            ),
            Purpose::Ids => (vec![wgsl!("ids.wgsl")], "identify_cap"),
        };
        let key = RenderPipelineKey {
            shader: context.shader(gpu, &[&pass.ending(context, &state)[..], &[wgsl!("caps.wgsl")], &stage].concat()),
            vertex_entry: "place_cap",
            fragment_entry,
            vertex_buffer: Some(VERTEX_BUFFER),
            primitive: Default::default(),
            depth: Some(mesh::depth_test(true)),
            samples: pass.samples,
            targets: pass.targets(&state),
        };
        let scene = context.bind(gpu, |table| match table {
            Table::Placements => ShaderStages::VERTEX,
            Table::Looks | Table::Materials => ShaderStages::FRAGMENT,
            _ => ShaderStages::empty(),
        });
        let groups: Vec<Bindings> =
            [scene, untextured.bindings.clone()].into_iter().chain(pass.bindings.cloned()).collect();
        let pipeline = gpu.render_pipeline(key, &groups.iter().collect::<Vec<_>>())?;
        Ok(Some(Self { pipeline, groups, buffer: made.buffer.get().clone(), runs }))
    }

    /// Records the caps of one render layer.
    pub(crate) fn record(&self, pass: &mut wgpu::RenderPass<'_>, render_layer: i16) {
        pass.set_pipeline(&self.pipeline);
        (0..).zip(&self.groups).for_each(|(index, bindings)| pass.set_bind_group(index, &bindings.group, &[]));
        pass.set_vertex_buffer(0, self.buffer.slice(..));
        self.runs
            .iter()
            .filter(|(own, _)| *own == render_layer)
            .for_each(|(_, vertices)| pass.draw(vertices.clone(), 0..1));
    }
}
