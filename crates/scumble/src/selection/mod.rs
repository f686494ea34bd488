//! Selection outlines, for nodes of any kind, from the id pass.
//!
//! Ids follow the traversal, so a selected subtree is a range of them. One compute pass marks the pixels whose id is in a
//! range, and a second finds the closest marked pixel in each pixel's row. A draw over the view then looks up and down
//! that result, which gives the distance to the selection in time proportional to the width, not to its square.

use scumble_scene::{Highlight, Scene, SelectionOutline, View};
use wgpu::{BufferUsages, ShaderStages};

use crate::context::Context;
use crate::draws::Queue;
use crate::error::Result;
use crate::gpu::{self, Binding, Bindings, GrowingBuffer, Recorder, RenderPipelineKey, wgsl};
use crate::mirror::{ROW, Row, floats};
use crate::target::UserPass;
use crate::{mesh, pick};

gpu::shared_struct! {
    struct Job = Job in "outline.wgsl" {
        size: [u32; 2],
        range_count: u32,
        reach: i32,
        scale_factor: f32,
        padding: u32,
    }
}

/// The selected ids of a scene, on the GPU.
pub(crate) struct Selections {
    /// Two rows for each range of ids, ascending: its first id, its last and its width; its colour.
    ranges: GrowingBuffer,
    count: u32,
    /// In logical pixels.
    widest: f32,
    /// The scene's structure and its latest change to an effect, as last seen.
    seen: (u64, u64),
    /// Those of the last view.
    highlights: Vec<Highlight>,
}

impl Default for Selections {
    fn default() -> Self {
        let ranges = GrowingBuffer::new("selections", BufferUsages::STORAGE);
        Self { ranges, count: 0, widest: 0.0, seen: (0, 0), highlights: Vec::new() }
    }
}

impl Selections {
    pub(crate) fn update(&mut self, recorder: &mut Recorder<'_>, scene: &Scene, view: &View) -> Result<()> {
        let now = (scene.render_list().structure, scene.reshaped(None));
        if now == self.seen && view.highlights == self.highlights {
            return Ok(());
        }
        // Larger subtrees first, so that a selection within another replaces it.
        let subtree = |(node, line)| Ok((scene.subtree(node)?.collect::<Vec<_>>(), line));
        let mut subtrees = scene.selections().map(subtree).collect::<Result<Vec<_>>>()?;
        subtrees.sort_by_key(|(nodes, _)| std::cmp::Reverse(nodes.len()));
        for highlight in &view.highlights {
            let nodes = highlight.nodes().iter().filter_map(|&node| scene.subtree(node).ok()).flatten();
            subtrees.push((nodes.collect(), highlight.line()));
        }
        // The sort is stable, so of an id's lines the latest comes first.
        let mut lines: Vec<(u32, SelectionOutline)> = Vec::new();
        for (nodes, line) in subtrees.into_iter().rev() {
            lines.extend(nodes.into_iter().filter_map(|node| Some((scene.pick_table().id_of(node)?, line))));
        }
        lines.sort_by_key(|&(id, _)| id);
        lines.dedup_by_key(|&mut (id, _)| id);
        let range = |run: &[(u32, SelectionOutline)]| -> [Row; 2] {
            let (first, line) = run[0];
            [[first, run[run.len() - 1].0, line.pixels.to_bits(), 0], floats(line.color.to_array())]
        };
        let ranges: Vec<[Row; 2]> = lines.chunk_by(|a, b| a.0 + 1 == b.0 && a.1 == b.1).map(range).collect();
        if !ranges.is_empty() {
            let buffer = self.ranges.reset(recorder.gpu, 2 * ranges.len() as u64 * ROW)?;
            recorder.write(buffer, 0, &ranges)?;
        }
        self.widest = lines.iter().map(|(_, line)| line.pixels).fold(0.0, f32::max);
        (self.count, self.seen) = (ranges.len() as u32, now);
        self.highlights.clone_from(&view.highlights);
        Ok(())
    }
}

/// The draw that lays a view's selection outlines over its frame.
pub(crate) struct Outlines {
    pipeline: wgpu::RenderPipeline,
    bindings: Bindings,
}

impl Outlines {
    /// `None` if nothing is selected. It runs the id pass, so call it before the frame's own culling.
    pub(crate) fn prepare(
        recorder: &mut Recorder<'_>,
        context: &Context<'_>,
        queues: [&Queue; 2],
    ) -> Result<Option<Self>> {
        let (selections, view) = (&context.mirror.selections, context.view);
        if selections.count == 0 {
            return Ok(None);
        }
        let planes = pick::draw_ids(recorder, context, queues, context.whole_view(), pick::Wanted::Pickable(u32::MAX))?;
        let [width, height] = view.size;
        let reach = (selections.widest * view.scale_factor).ceil().min(255.0) as i32;
        let job =
            Job { size: view.size, range_count: selections.count, reach, scale_factor: view.scale_factor, padding: 0 };
        let job = recorder.uniform("selection job", &job)?;
        let size = 4 * u64::from(width) * u64::from(height);
        let marks = recorder.scratch("selected pixels", size, BufferUsages::STORAGE)?;
        let closest = recorder.scratch("closest selected pixels", size, BufferUsages::STORAGE)?;

        let gpu = &mut *recorder.gpu;
        let stages = ShaderStages::COMPUTE | ShaderStages::FRAGMENT;
        let bindings = gpu.bind(&[
            Binding::uniform(0, stages, &job),
            Binding::read(1, stages, selections.ranges.get()),
            Binding::texture(2, ShaderStages::COMPUTE, &planes.views[0]),
            Binding::write(3, stages, &marks),
            Binding::write(4, stages, &closest),
        ]);
        let shader = vec![gpu::COMMON, wgsl!("outline.wgsl")];
        let steps = gpu.compute_pipelines(&shader, ["mark_selected", "search_rows"], &[&bindings])?;
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let target = wgpu::ColorTargetState { blend, ..UserPass::COLOR_FORMAT.into() };
        let depth =
            wgpu::DepthStencilState { depth_compare: Some(wgpu::CompareFunction::Always), ..mesh::depth_test(false) };
        let key = RenderPipelineKey {
            depth: Some(depth),
            samples: view.msaa.samples(),
            ..RenderPipelineKey::covering(shader, "draw_outlines", Some(target))
        };
        let pipeline = gpu.render_pipeline(key, &[&bindings])?;
        let mut pass = recorder.compute_pass("outline selections", &[&bindings]);
        for step in &steps {
            gpu::dispatch_pixels(&mut pass, step, view.size);
        }
        Ok(Some(Self { pipeline, bindings }))
    }

    /// Records the draw, in a pass with the frame's colour and depth targets.
    pub(crate) fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings.group, &[]);
        pass.draw(0..3, 0..1);
    }
}
