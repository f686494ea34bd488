//! One view of one scene, uploaded and ready for passes to draw.

use std::collections::BTreeSet;

use scumble_scene::View;
use scumble_scene::internal::{Frame, Posed, RenderList};
use wgpu::ShaderStages;

use crate::error::Result;
use crate::gpu::{self, Binding, Bindings, Gpu, Part, Recorder, Shader};
use crate::mirror::{Mirror, Table};
use crate::shading;

/// A rectangle of a view's pixels, with `min` inside it and `max` just outside.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Region {
    pub(crate) min: [u32; 2],
    pub(crate) max: [u32; 2],
}

impl Region {
    pub(crate) fn size(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.max[axis] - self.min[axis])
    }
}

pub(crate) struct Context<'a> {
    pub(crate) posed: Posed<'a>,
    pub(crate) list: &'a RenderList,
    pub(crate) view: &'a View,
    pub(crate) frame: Frame,
    pub(crate) mirror: &'a Mirror,
    /// The view's own part of group 0, with the camera first.
    pub(crate) uniforms: Vec<Binding>,
    /// The parts that go with [`shading::LIGHTING`] in this view.
    pub(crate) lighting: Vec<Part>,
    pub(crate) sheets: crate::flat::Projection,
    /// The environment's image, if the view shows it as a skybox.
    pub(crate) panorama: Option<crate::environment::Filtered>,
}

impl<'a> Context<'a> {
    /// The same scene and lights in a view with these matrices.
    pub(crate) fn copy_for(&self, view: &'a View, frame: Frame) -> Self {
        let Self { posed, list, mirror, .. } = *self;
        Self {
            posed,
            list,
            view,
            frame,
            mirror,
            uniforms: self.uniforms.clone(),
            lighting: self.lighting.clone(),
            sheets: Default::default(),
            panorama: self.panorama.clone(),
        }
    }

    /// The same scene through another camera, for a pass that needs no light. It lasts until the next call.
    pub(crate) fn through(&self, recorder: &mut Recorder<'_>, view: &'a View, frame: Frame) -> Result<Self> {
        let mut context = self.copy_for(view, frame);
        context.uniforms[0] = shading::ViewUniform::unlit(view, &frame).upload(recorder, "other view")?;
        Ok(context)
    }

    /// Puts a part of the lighting, with its bindings, in the place of the one that does without them.
    pub(crate) fn light_with(&mut self, none: Part, part: Part, bindings: impl IntoIterator<Item = Binding>) {
        self.lighting.iter_mut().filter(|old| **old == none).for_each(|old| *old = part);
        self.uniforms.extend(bindings);
    }

    /// All of the view.
    pub(crate) fn whole_view(&self) -> Region {
        Region { min: [0, 0], max: self.view.size }
    }

    /// Group 0: the view, and each table for the stages that need it.
    pub(crate) fn bind(&self, gpu: &mut Gpu, stages: impl Fn(Table) -> ShaderStages) -> Bindings {
        // A material's own shader reads payloads wherever materials are read.
        let mut bindings = self.mirror.bindings(gpu, |table| match table {
            Table::Looks if self.mirror.textures.has_shaders => stages(table) | stages(Table::Materials),
            _ => stages(table),
        });
        bindings.extend(self.uniforms.iter().cloned());
        gpu.bind(&bindings)
    }

    /// A shader of these parts that can read group 0.
    pub(crate) fn shader(&self, gpu: &Gpu, parts: &[Part]) -> Shader {
        let lighting = if parts.contains(&shading::LIGHTING) { &self.lighting[..] } else { &[] };
        [&[gpu::COMMON, shading::VIEW][..], &self.mirror.shader(gpu), lighting, parts].concat()
    }

    /// Sorts render layers into runs that share a depth buffer. There is always at least one run.
    pub(crate) fn depth_runs(&self, render_layers: impl Iterator<Item = i16>) -> Vec<Vec<i16>> {
        let layers: Vec<i16> = render_layers.chain([0]).collect::<BTreeSet<i16>>().into_iter().collect();
        let clears = |below: i16, layer: i16| self.view.depth_clearing_layers.iter().any(|&c| below < c && c <= layer);
        layers.chunk_by(|&below, &layer| !clears(below, layer)).map(<[i16]>::to_vec).collect()
    }

    /// Makes a pass on the top left corner of a target draw the view, and touch only `region` of it.
    pub(crate) fn set_viewport(&self, pass: &mut wgpu::RenderPass<'_>, region: Region) {
        let ([width, height], [scissor_width, scissor_height]) = (self.view.size, region.size());
        pass.set_viewport(0.0, 0.0, width as f32, height as f32, 0.0, 1.0);
        pass.set_scissor_rect(region.min[0], region.min[1], scissor_width, scissor_height);
    }
}
