//! The compute rasteriser's part in the depth pass.

use wgpu::ShaderStages;

use super::{Composite, Visibility};
use crate::context::Context;
use crate::error::Result;
use crate::gpu::{self, Binding, Gpu, RenderPipelineKey, wgsl};
use crate::{mesh, shading};

impl Visibility<'_> {
    /// The draw that puts the winners' depths into a single-sampled depth buffer.
    pub(crate) fn depths(&self, gpu: &mut Gpu, context: &Context<'_>) -> Result<Composite> {
        let bindings =
            gpu.bind(&[context.uniforms[0].clone(), Binding::read(1, ShaderStages::FRAGMENT, &self.winners)]);
        let key = RenderPipelineKey {
            depth: Some(mesh::depth_test(true)),
            ..RenderPipelineKey::covering(vec![gpu::COMMON, shading::VIEW, wgsl!("depths.wgsl")], "winning_depth", None)
        };
        let pipeline = gpu.render_pipeline(key, &[&bindings])?;
        Ok(Composite { render_layer: self.candidates.render_layer, pipeline, groups: vec![bindings] })
    }
}
