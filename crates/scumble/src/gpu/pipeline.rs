//! Shaders put together from parts, and pipelines that are built when a frame first needs them.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use super::{Bindings, Gpu};

/// A piece of WGSL: a file, or text generated from a number. It is cheap to compare, as the text is made only when a
/// shader has to be compiled.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Part {
    /// Unique to `source`.
    pub(crate) name: &'static str,
    pub(crate) argument: u64,
    pub(crate) source: fn(u64) -> String,
}

impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        (self.name, self.argument) == (other.name, other.argument)
    }
}

impl Eq for Part {}

impl Hash for Part {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.name, self.argument).hash(state);
    }
}

/// The [`Part`] for files beside the one that calls this.
macro_rules! wgsl {
    ($($file:literal),+) => {
        $crate::gpu::Part {
            name: concat!(file!(), $(":", $file),+),
            argument: 0,
            source: |_| concat!($(include_str!($file)),+).into(),
        }
    };
}

/// The [`Part`] that declares a constant: `constant!(MASKED: bool = masked)` or `constant!(SAMPLES: u32 = 4)`.
macro_rules! constant {
    ($name:ident: $type:ident = $value:expr) => {
        $crate::gpu::Part {
            name: stringify!($name: $type),
            argument: u64::from($value as $type),
            source: |value| format!("const {} = {}({value}u);\n", stringify!($name), stringify!($type)),
        }
    };
}

pub(crate) use {constant, wgsl};

/// The parts of one shader module, in any order.
pub(crate) type Shader = Vec<Part>;

/// Everything that tells one render pipeline from another.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct RenderPipelineKey {
    pub(crate) shader: Shader,
    pub(crate) vertex_entry: &'static str,
    pub(crate) fragment_entry: &'static str,
    pub(crate) vertex_buffer: Option<wgpu::VertexBufferLayout<'static>>,
    pub(crate) primitive: wgpu::PrimitiveState,
    pub(crate) depth: Option<wgpu::DepthStencilState>,
    pub(crate) samples: u32,
    pub(crate) targets: Vec<Option<wgpu::ColorTargetState>>,
}

impl RenderPipelineKey {
    /// A pipeline that runs a fragment shader over the whole viewport. The shader must include the common part.
    pub(crate) fn covering(
        shader: Shader,
        fragment_entry: &'static str,
        target: Option<wgpu::ColorTargetState>,
    ) -> Self {
        Self {
            shader,
            vertex_entry: "cover_viewport",
            fragment_entry,
            vertex_buffer: None,
            primitive: wgpu::PrimitiveState::default(),
            depth: None,
            samples: 1,
            targets: target.into_iter().map(Some).collect(),
        }
    }
}

/// The name of the parts whose text is too varied to follow from a number.
const WRITTEN: &str = "written";

type Layouts = Vec<wgpu::BindGroupLayout>;

#[derive(Default)]
pub(super) struct Pipelines {
    /// The text of each part that is named [`WRITTEN`], by its argument.
    written: Vec<String>,
    modules: FxHashMap<Shader, wgpu::ShaderModule>,
    compute: FxHashMap<(Shader, &'static str, Layouts), wgpu::ComputePipeline>,
    render: FxHashMap<(RenderPipelineKey, Layouts), wgpu::RenderPipeline>,
}

fn layouts(groups: &[&Bindings]) -> Layouts {
    groups.iter().map(|bindings| bindings.layout.clone()).collect()
}

impl Gpu {
    /// The part that holds this text.
    pub(crate) fn part_of(&mut self, text: String) -> Part {
        let written = &mut self.pipelines.written;
        let index = written.iter().position(|known| *known == text).unwrap_or_else(|| {
            written.push(text);
            written.len() - 1
        });
        Part { name: WRITTEN, argument: index as u64, source: |_| String::new() }
    }

    /// The pipeline for an entry point, used with bind groups like these from group 0 on.
    pub(crate) fn compute_pipeline(
        &mut self,
        shader: &[Part],
        entry: &'static str,
        groups: &[&Bindings],
    ) -> wgpu::ComputePipeline {
        let key = (shader.to_vec(), entry, layouts(groups));
        if let Some(pipeline) = self.pipelines.compute.get(&key) {
            return pipeline.clone();
        }
        let _span = tracing::debug_span!("build_pipeline", entry).entered();
        let (module, layout) = self.module_and_layout(&key.0, &key.2);
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: Some(&layout),
            module: &module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            cache: None,
        });
        self.pipelines.compute.insert(key, pipeline.clone());
        pipeline
    }

    /// The pipeline for a key, used with bind groups like these from group 0 on.
    pub(crate) fn render_pipeline(&mut self, key: RenderPipelineKey, groups: &[&Bindings]) -> wgpu::RenderPipeline {
        let full_key = (key, layouts(groups));
        if let Some(pipeline) = self.pipelines.render.get(&full_key) {
            return pipeline.clone();
        }
        let (key, layouts) = &full_key;
        let _span = tracing::debug_span!("build_pipeline", entry = key.fragment_entry).entered();
        let (module, layout) = self.module_and_layout(&key.shader, layouts);
        let buffers: Vec<_> = key.vertex_buffer.iter().cloned().map(Some).collect();
        let pipeline = self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(key.fragment_entry),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some(key.vertex_entry),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            primitive: key.primitive,
            depth_stencil: key.depth.clone(),
            multisample: wgpu::MultisampleState { count: key.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(key.fragment_entry),
                compilation_options: Default::default(),
                targets: &key.targets,
            }),
            multiview_mask: None,
            cache: None,
        });
        self.pipelines.render.insert(full_key, pipeline.clone());
        pipeline
    }

    fn module_and_layout(&mut self, shader: &Shader, layouts: &Layouts) -> (wgpu::ShaderModule, wgpu::PipelineLayout) {
        self.stats.pipelines_built += 1;
        let module = self.pipelines.modules.entry(shader.clone()).or_insert_with(|| {
            let text = |part: &Part| match part.name {
                WRITTEN => self.pipelines.written[part.argument as usize].clone(),
                _ => (part.source)(part.argument),
            };
            let source: String = shader.iter().map(text).collect();
            let (label, source) = (shader.last().map(|part| part.name), wgpu::ShaderSource::Wgsl(source.into()));
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source })
        });
        let layouts: Vec<_> = layouts.iter().map(Some).collect();
        let descriptor =
            wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &layouts, immediate_size: 0 };
        (module.clone(), self.device.create_pipeline_layout(&descriptor))
    }
}
