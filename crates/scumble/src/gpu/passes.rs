//! Binds pipelines to their resources, and records timed passes.

use std::sync::Arc;

use super::inputs::{Inputs, Resource};
use super::program::{Group, Pipeline, Program, RenderState, Stages};
use super::{Recorder, RenderPass};
use crate::error::Result;
use crate::shader::ItemPath;

/// `DISPATCH_ROW` in `dispatch.wesl`.
const DISPATCH_ROW: u32 = 1024;

/// How many workgroups a dispatch has.
#[derive(Clone)]
pub(crate) enum Workgroups {
    /// At least this many, in rows, for a shader that numbers them with `workgroup_number`.
    Count(u32),
    /// Enough of 8 × 8 threads to cover an area.
    Pixels([u32; 2]),
    Grid([u32; 3]),
    /// As this buffer says, from this byte on.
    Indirect(wgpu::Buffer, u64),
}

/// One dispatch, ready for a compute pass.
#[derive(Clone)]
pub(crate) struct Dispatch {
    pipeline: BoundPipeline,
    workgroups: Workgroups,
}

impl Dispatch {
    fn record(&self, pass: &mut wgpu::ComputePass<'_>) {
        let Ok(Pipeline::Compute(pipeline)) = self.pipeline.program.pipeline() else {
            unreachable!("commands wait until it is built")
        };
        pass.set_pipeline(pipeline);
        for (index, group) in (0..).zip(self.pipeline.groups.iter()) {
            pass.set_bind_group(index, group, &[]);
        }
        match self.workgroups {
            Workgroups::Count(n) => pass.dispatch_workgroups(n.min(DISPATCH_ROW), n.div_ceil(DISPATCH_ROW), 1),
            Workgroups::Pixels([x, y]) => pass.dispatch_workgroups(x.div_ceil(8), y.div_ceil(8), 1),
            Workgroups::Grid([x, y, z]) => pass.dispatch_workgroups(x, y, z),
            Workgroups::Indirect(ref arguments, offset) => pass.dispatch_workgroups_indirect(arguments, offset),
        }
    }
}

/// A pipeline with its bind groups.
#[derive(Clone)]
pub(crate) struct BoundPipeline {
    program: Arc<Program>,
    groups: Arc<[wgpu::BindGroup]>,
}

impl BoundPipeline {
    pub(crate) fn set(&self, pass: &mut RenderPass<'_>) {
        pass.set_pipeline(self.program.clone(), self.groups.clone());
    }

    /// Draws a pipeline that is [`RenderState::fullscreen`].
    pub(crate) fn draw_fullscreen(&self, pass: &mut RenderPass<'_>) {
        self.set(pass);
        pass.draw(0..3, 0..1);
    }
}

impl Recorder<'_> {
    pub(crate) fn render_pipeline(&mut self, state: RenderState, inputs: &[&Inputs]) -> Result<BoundPipeline> {
        self.bound(Stages::Render(state), inputs)
    }

    pub(crate) fn dispatch(&mut self, entry: ItemPath, inputs: &[&Inputs], workgroups: Workgroups) -> Result<Dispatch> {
        Ok(Dispatch { pipeline: self.bound(Stages::Compute(entry), inputs)?, workgroups })
    }

    /// Records a compute pass of one dispatch.
    pub(crate) fn compute(
        &mut self,
        label: &'static str,
        entry: ItemPath,
        inputs: &[&Inputs],
        workgroups: Workgroups,
    ) -> Result<()> {
        let dispatch = self.dispatch(entry, inputs, workgroups)?;
        self.compute_pass(label, &[dispatch]);
        Ok(())
    }

    pub(crate) fn compute_pass(&mut self, label: &'static str, dispatches: &[Dispatch]) {
        let (timer, dispatches) = (self.gpu.profiler.time(label), dispatches.to_vec());
        self.commands.record(move |encoder| {
            let timestamp_writes = timer.as_ref().map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(*first),
                end_of_pass_write_index: Some(first + 1),
            });
            let descriptor = wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes };
            let mut pass = encoder.begin_compute_pass(&descriptor);
            dispatches.iter().for_each(|dispatch| dispatch.record(&mut pass));
        });
    }

    pub(crate) fn render_pass(
        &mut self,
        label: &'static str,
        colors: &[Attachment],
        depth: Option<(&wgpu::TextureView, wgpu::Operations<f32>)>,
    ) -> RenderPass<'_> {
        let (timer, colors) = (self.gpu.profiler.time(label), colors.to_vec());
        let depth = depth.map(|(view, operations)| (view.clone(), operations));
        self.commands.render_pass(move |encoder| {
            let color_attachments = Vec::from_iter(colors.iter().map(|Attachment { view, load }| {
                let ops = wgpu::Operations { load: *load, store: wgpu::StoreOp::Store };
                Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
            }));
            let depth_stencil_attachment = depth.as_ref().map(|(view, operations)| {
                wgpu::RenderPassDepthStencilAttachment { view, depth_ops: Some(*operations), stencil_ops: None }
            });
            let timestamp_writes = timer.as_ref().map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(*first),
                end_of_pass_write_index: Some(first + 1),
            });
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some(label),
                color_attachments: &color_attachments,
                depth_stencil_attachment,
                timestamp_writes,
                ..Default::default()
            })
        })
    }

    fn bound(&mut self, stages: Stages, inputs: &[&Inputs]) -> Result<BoundPipeline> {
        let (program, is_new) = self.gpu.pipelines.get(&self.gpu.device, stages, inputs, self.gpu.is_warming)?;
        self.stats.pipelines_built += usize::from(is_new);
        self.commands.need(&program)?;
        let groups = program.groups.iter().map(|group| self.bind_group(&program.stages, group, inputs));
        Ok(BoundPipeline { groups: groups.collect::<Result<_>>()?, program })
    }

    fn bind_group(&mut self, stages: &Stages, group: &Group, inputs: &[&Inputs]) -> Result<wgpu::BindGroup> {
        let mut resources = Vec::with_capacity(group.variables.len());
        for variable in &group.variables {
            let missing = || stages.failure(&format!("nothing is bound to {}", variable.name));
            resources.push(Inputs::find(inputs, variable).ok_or_else(missing)?.clone());
        }
        let gpu = &mut *self.gpu;
        let create = |(layout, resources): &(wgpu::BindGroupLayout, Vec<Resource>)| {
            let entries = group.variables.iter().zip(resources).map(|(variable, resource)| wgpu::BindGroupEntry {
                binding: variable.binding,
                resource: resource.binding(),
            });
            let entries = &entries.collect::<Vec<_>>();
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
        };
        let key = (group.layout.clone(), resources);
        Ok(match inputs.iter().any(|inputs| inputs.is_transient) {
            true => create(&key),
            false => gpu.bind_groups.get_or_insert(&gpu.clock, key, create).clone(),
        })
    }
}

/// A colour attachment that is stored.
#[derive(Clone)]
pub(crate) struct Attachment {
    view: wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
}

pub(crate) fn attachment(view: &wgpu::TextureView, load: wgpu::LoadOp<wgpu::Color>) -> Attachment {
    Attachment { view: view.clone(), load }
}
