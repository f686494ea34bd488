//! Shaders put together from parts, and pipelines that are built when a frame first needs them.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use super::{Bindings, Gpu};
use crate::error::{Error, Result};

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
    ) -> Result<wgpu::ComputePipeline> {
        let key = (shader.to_vec(), entry, layouts(groups));
        if let Some(pipeline) = self.pipelines.compute.get(&key) {
            return Ok(pipeline.clone());
        }
        let pipeline = self.build(&key.0, entry, &key.2, |device, module, layout| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry),
                layout: Some(layout),
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                cache: None,
            })
        })?;
        self.pipelines.compute.insert(key, pipeline.clone());
        Ok(pipeline)
    }

    /// The pipelines for several entry points of one shader.
    pub(crate) fn compute_pipelines(
        &mut self,
        shader: &[Part],
        entries: impl IntoIterator<Item = &'static str>,
        groups: &[&Bindings],
    ) -> Result<Vec<wgpu::ComputePipeline>> {
        entries.into_iter().map(|entry| self.compute_pipeline(shader, entry, groups)).collect()
    }

    /// The pipeline for a key, used with bind groups like these from group 0 on.
    pub(crate) fn render_pipeline(
        &mut self,
        key: RenderPipelineKey,
        groups: &[&Bindings],
    ) -> Result<wgpu::RenderPipeline> {
        let full_key = (key, layouts(groups));
        if let Some(pipeline) = self.pipelines.render.get(&full_key) {
            return Ok(pipeline.clone());
        }
        let (key, layouts) = &full_key;
        let buffers: Vec<_> = key.vertex_buffer.iter().cloned().map(Some).collect();
        let pipeline = self.build(&key.shader, key.fragment_entry, layouts, |device, module, layout| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(key.fragment_entry),
                layout: Some(layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(key.vertex_entry),
                    compilation_options: Default::default(),
                    buffers: &buffers,
                },
                primitive: key.primitive,
                depth_stencil: key.depth.clone(),
                multisample: wgpu::MultisampleState { count: key.samples, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(key.fragment_entry),
                    compilation_options: Default::default(),
                    targets: &key.targets,
                }),
                multiview_mask: None,
                cache: None,
            })
        })?;
        self.pipelines.render.insert(full_key, pipeline.clone());
        Ok(pipeline)
    }

    /// Has `create` make a pipeline. Whatever wgpu finds wrong comes back as an error, and not to the host's handler,
    /// so that no invalid pipeline reaches the host's encoder.
    fn build<T>(
        &mut self,
        shader: &Shader,
        entry: &'static str,
        layouts: &Layouts,
        create: impl FnOnce(&wgpu::Device, &wgpu::ShaderModule, &wgpu::PipelineLayout) -> T,
    ) -> Result<T> {
        let _span = tracing::debug_span!("build_pipeline", entry).entered();
        self.stats.pipelines_built += 1;
        let invalid = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let internal = self.device.push_error_scope(wgpu::ErrorFilter::Internal);
        let module = self.pipelines.modules.get(shader).cloned().unwrap_or_else(|| {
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
        let pipeline = create(&self.device, &module, &self.device.create_pipeline_layout(&descriptor));
        let [internal, invalid] = [internal, invalid].map(|scope| pollster::block_on(scope.pop()));
        if let Some(error) = internal.or(invalid) {
            let cause = error.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
            return Err(Error::Compile { entry, cause });
        }
        self.pipelines.modules.insert(shader.clone(), module);
        Ok(pipeline)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shader_that_does_not_compile_is_an_error_each_time_and_reaches_no_handler() {
        let (device, queue) = wgpu::Device::noop(&Default::default());
        let mut gpu = Gpu::new(&device, &queue, Default::default());
        let broken = gpu.part_of("@compute @workgroup_size(1) fn main() { missing(); }".into());
        for _ in 0..2 {
            let error = gpu.compute_pipeline(&[broken], "main", &[]).unwrap_err();
            assert!(matches!(&error, Error::Compile { entry: "main", cause } if cause.contains("missing")), "{error}");
        }
    }
}
