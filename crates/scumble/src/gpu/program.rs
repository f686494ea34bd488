//! One pipeline, from its description to the driver's object.

use std::sync::OnceLock;

use wgpu::ShaderStages;

use super::scopes::Scopes;
use crate::error::{Error, Result};
use crate::shader::{self, ItemPath, Linked, Variable};

/// All of a render pipeline but its inputs.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct RenderState {
    pub(crate) vertex: ItemPath,
    pub(crate) fragment: ItemPath,
    pub(crate) vertex_buffer: Option<wgpu::VertexBufferLayout<'static>>,
    pub(crate) primitive: wgpu::PrimitiveState,
    pub(crate) depth: Option<wgpu::DepthStencilState>,
    pub(crate) samples: u32,
    pub(crate) targets: Vec<Option<wgpu::ColorTargetState>>,
}

impl RenderState {
    /// Runs a fragment shader over the whole viewport, with no depth and no MSAA.
    pub(crate) fn fullscreen(fragment: ItemPath, target: Option<wgpu::ColorTargetState>) -> Self {
        Self {
            vertex: "gpu::fullscreen::cover_viewport",
            fragment,
            vertex_buffer: None,
            primitive: wgpu::PrimitiveState::default(),
            depth: None,
            samples: 1,
            targets: target.into_iter().map(Some).collect(),
        }
    }

    /// The same in a pass with the same targets, but writing only depth.
    pub(crate) fn without_colors(mut self) -> Self {
        self.targets.iter_mut().flatten().for_each(|target| target.write_mask = wgpu::ColorWrites::empty());
        self
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Stages {
    Compute(ItemPath),
    Render(RenderState),
}

impl Stages {
    pub(super) fn entry_points(&self) -> Vec<(ShaderStages, ItemPath)> {
        match self {
            Self::Compute(entry) => vec![(ShaderStages::COMPUTE, entry)],
            Self::Render(state) => vec![(ShaderStages::VERTEX, state.vertex), (ShaderStages::FRAGMENT, state.fragment)],
        }
    }

    fn label(&self) -> &'static str {
        match self {
            Self::Compute(entry) | Self::Render(RenderState { fragment: entry, .. }) => shader::item_name(entry),
        }
    }

    pub(super) fn failure(&self, cause: &str) -> Error {
        Error::Compile { entry: self.label(), cause: cause.split_whitespace().collect::<Vec<_>>().join(" ") }
    }
}

pub(super) enum Pipeline {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

/// A pipeline, and what goes into each of its bind groups. Those can be made before it is built.
pub(super) struct Program {
    pub(super) stages: Stages,
    pub(super) groups: Vec<Group>,
    pub(super) device: wgpu::Device,
    pub(super) linked: Vec<(ShaderStages, Linked)>,
    pub(super) layout: wgpu::PipelineLayout,
    pub(super) driver_cache: Option<wgpu::PipelineCache>,
    pub(super) built: OnceLock<Result<Pipeline, String>>,
}

pub(super) struct Group {
    pub(super) layout: wgpu::BindGroupLayout,
    pub(super) variables: Vec<Variable>,
}

impl Program {
    /// Whether an attempt is over.
    pub(super) fn is_built(&self) -> bool {
        self.built.get().is_some()
    }

    pub(super) fn has_failed(&self) -> bool {
        self.built.get().is_some_and(Result::is_err)
    }

    /// A browser has no threads, and wgpu panics if one waits long for OpenGL's context.
    pub(super) fn may_be_built_aside(&self) -> bool {
        cfg!(not(target_family = "wasm")) && self.device.adapter_info().backend != wgpu::Backend::Gl
    }

    /// Builds it, or waits for the thread that does. Whatever wgpu finds wrong comes back as an error, and not to the host's
    /// handler, so that no invalid pipeline reaches the host's encoder.
    pub(super) fn pipeline(&self) -> Result<&Pipeline> {
        let built = self.built.get_or_init(|| {
            let _span = tracing::debug_span!("build_pipeline", entry = self.stages.label()).entered();
            let scopes = Scopes::push(&self.device);
            let pipeline = create(&self.device, &self.stages, &self.linked, &self.layout, self.driver_cache.as_ref());
            if let Some(error) = scopes.pop() {
                return Err(error.to_string());
            }
            self.linked.iter().for_each(|(_, linked)| linked.keep_for_tests());
            Ok(pipeline)
        });
        built.as_ref().map_err(|cause| self.stages.failure(cause))
    }
}

fn create(
    device: &wgpu::Device,
    stages: &Stages,
    linked: &[(ShaderStages, Linked)],
    layout: &wgpu::PipelineLayout,
    cache: Option<&wgpu::PipelineCache>,
) -> Pipeline {
    let (label, layout) = (Some(stages.label()), Some(layout));
    let module = |stage: usize| {
        let source = wgpu::ShaderSource::Wgsl((*linked[stage].1.wgsl).into());
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source })
    };
    let entry_point = |stage: usize| Some(linked[stage].1.name.as_str());
    match stages {
        Stages::Compute(_) => Pipeline::Compute(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout,
            module: &module(0),
            entry_point: entry_point(0),
            compilation_options: Default::default(),
            cache,
        })),
        Stages::Render(state) => Pipeline::Render(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout,
            vertex: wgpu::VertexState {
                module: &module(0),
                entry_point: entry_point(0),
                compilation_options: Default::default(),
                buffers: &Vec::from_iter(state.vertex_buffer.clone().map(Some)),
            },
            primitive: state.primitive,
            depth_stencil: state.depth.clone(),
            multisample: wgpu::MultisampleState { count: state.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &module(1),
                entry_point: entry_point(1),
                compilation_options: Default::default(),
                targets: &state.targets,
            }),
            multiview_mask: None,
            cache,
        })),
    }
}
