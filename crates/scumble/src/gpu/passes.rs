//! Binds pipelines to their resources, and records timed passes.

use super::Recorder;
use super::inputs::{Inputs, Resource};
use super::pipeline::{Group, Pipeline, Program, RenderState, Stages};
use crate::error::Result;
use crate::shader::ItemPath;

/// `DISPATCH_ROW` in `dispatch.wesl`.
const DISPATCH_ROW: u32 = 1024;

type BindGroups = Vec<wgpu::BindGroup>;

/// How many workgroups a dispatch has.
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
pub(crate) struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    groups: BindGroups,
    workgroups: Workgroups,
}

/// A render pipeline with its bind groups.
#[derive(Clone)]
pub(crate) struct BoundPipeline {
    pipeline: wgpu::RenderPipeline,
    groups: BindGroups,
}

impl BoundPipeline {
    pub(crate) fn set(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        for (index, group) in (0..).zip(&self.groups) {
            pass.set_bind_group(index, group, &[]);
        }
    }

    /// Draws a pipeline that is [`RenderState::fullscreen`].
    pub(crate) fn draw_fullscreen(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.set(pass);
        pass.draw(0..3, 0..1);
    }
}

impl Recorder<'_> {
    pub(crate) fn render_pipeline(&mut self, state: RenderState, inputs: &[&Inputs]) -> Result<BoundPipeline> {
        let (program, groups) = self.bound(Stages::Render(state), inputs)?;
        let Pipeline::Render(pipeline) = &program.pipeline else { unreachable!("it has a render state") };
        Ok(BoundPipeline { pipeline: pipeline.clone(), groups })
    }

    pub(crate) fn dispatch(&mut self, entry: ItemPath, inputs: &[&Inputs], workgroups: Workgroups) -> Result<Dispatch> {
        let (program, groups) = self.bound(Stages::Compute(entry), inputs)?;
        let Pipeline::Compute(pipeline) = &program.pipeline else { unreachable!("it has a compute stage") };
        Ok(Dispatch { pipeline: pipeline.clone(), groups, workgroups })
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
        let timestamp_writes =
            self.gpu.profiler.time(label).map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            });
        let descriptor = wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes };
        let mut pass = self.encoder.begin_compute_pass(&descriptor);
        for Dispatch { pipeline, groups, workgroups } in dispatches {
            pass.set_pipeline(pipeline);
            for (index, group) in (0..).zip(groups) {
                pass.set_bind_group(index, group, &[]);
            }
            match *workgroups {
                Workgroups::Count(n) => pass.dispatch_workgroups(n.min(DISPATCH_ROW), n.div_ceil(DISPATCH_ROW), 1),
                Workgroups::Pixels([x, y]) => pass.dispatch_workgroups(x.div_ceil(8), y.div_ceil(8), 1),
                Workgroups::Grid([x, y, z]) => pass.dispatch_workgroups(x, y, z),
                Workgroups::Indirect(ref arguments, offset) => pass.dispatch_workgroups_indirect(arguments, offset),
            }
        }
    }

    pub(crate) fn render_pass(
        &mut self,
        label: &'static str,
        color_attachments: &[Option<wgpu::RenderPassColorAttachment<'_>>],
        depth: Option<(&wgpu::TextureView, wgpu::Operations<f32>)>,
    ) -> wgpu::RenderPass<'_> {
        let timestamp_writes =
            self.gpu.profiler.time(label).map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            });
        self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments,
            depth_stencil_attachment: depth.map(|(view, operations)| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(operations),
                stencil_ops: None,
            }),
            timestamp_writes,
            ..Default::default()
        })
    }

    fn bound(&mut self, stages: Stages, inputs: &[&Inputs]) -> Result<(std::sync::Arc<Program>, BindGroups)> {
        let (program, is_new) = self.gpu.pipelines.get(&self.gpu.device, stages, inputs, self.gpu.is_warming)?;
        self.stats.pipelines_built += usize::from(is_new);
        let groups = program.groups.iter().map(|group| self.bind_group(&program.stages, group, inputs));
        let groups = groups.collect::<Result<_>>()?;
        Ok((program, groups))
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
pub(crate) fn attachment(
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}
