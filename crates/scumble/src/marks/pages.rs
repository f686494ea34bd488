//! Marks that the hardware draws, from records that a compute pass stores in as many pages as they fill.
//!
//! Nothing is compacted: a mark that is out of view leaves a record with no area, so every mark keeps its number.

use std::ops::Range;

use scumble_scene::internal::{Blend, MarkRole, MarkSource};
use wgpu::ShaderStages;

use super::{Batch, Preparation, sort};
use crate::draws::Purpose;
use crate::error::{Error, Result};
use crate::gpu::{self, Binding, Bindings, RenderPipelineKey, constant, wgsl};
use crate::mirror::ROW;
use crate::{flat, mesh, shading};

const LARGEST_PAGE: u64 = 256 << 20;
/// The memory that the records of one batch may take.
const BUDGET: u64 = 2 << 30;
/// The bytes of the six indices of a quad.
const QUAD: u64 = 24;
/// A page also holds this many marks of the one before, for `overlap.wgsl` to look back at.
const OVERLAP: u32 = 128;

struct Page {
    /// The marks that are drawn from it.
    marks: Range<u32>,
    /// The mark in its first record.
    first: u32,
    /// Its buffer, and where the indices start in that.
    indices: (wgpu::Buffer, u64),
    /// For group 3.
    bindings: Bindings,
}

/// A batch, ready to draw.
pub(super) struct Pages {
    pages: Vec<Page>,
    pipeline: wgpu::RenderPipeline,
    groups: [Bindings; 3],
}

impl Pages {
    /// Stores the records of a batch that is not empty.
    pub(super) fn fill(preparation: &mut Preparation<'_, '_>, batch: &Batch) -> Result<Self> {
        let (record, gpu) = (u64::from(batch.record_rows()) * ROW, &preparation.recorder.gpu);
        let page_size = gpu.window_size().min(gpu.limits.max_buffer_size).min(LARGEST_PAGE);
        let what = "the table of points, segments or particles on screen";
        Error::check_limit(what, u64::from(batch.count) * record, BUDGET, "bytes")?;
        Error::check_limit(what, 2 * batch.job_bytes(), page_size, "bytes in one binding")?;
        let per_page = ((page_size - batch.job_bytes()) / (record + QUAD)) as u32 - OVERLAP - 1;

        let sorts = preparation.pass.purpose == Purpose::Color
            && batch.state.blend == Blend::Over
            && matches!(batch.marks.role, MarkRole::Point | MarkRole::Particle)
            && !matches!(batch.marks.source, MarkSource::Mesh { .. })
            && batch.starts.len() < batch.count as usize;
        let [scene, textures] = batch.scene_bindings(preparation, 1 + u32::from(sorts))?;
        let nothing = preparation.recorder.gpu.bind(&[]);
        let shader = batch.shader(preparation, 1, &[wgsl!("place.wgsl")]);
        let run = |preparation: &mut Preparation<'_, '_>, entry, bindings: &[Binding], count: u32| {
            let groups = [&scene, &textures, &nothing, &preparation.recorder.gpu.bind(bindings)];
            let pipeline = preparation.recorder.gpu.compute_pipeline(&shader, entry, &groups)?;
            gpu::dispatch(
                &mut preparation.recorder.compute_pass("place marks", &groups),
                &pipeline,
                count.div_ceil(256),
            );
            Result::<()>::Ok(())
        };

        let (mut pages, mut order) = (Vec::new(), None);
        for start in (0..batch.count).step_by(per_page as usize) {
            let (first, end) = (start.saturating_sub(OVERLAP), batch.count.min(start + per_page));
            let records = u64::from(end - first) * record;
            let (work, bindings) = batch.upload(
                preparation,
                first..end,
                records + u64::from((end - first).next_multiple_of(2)) * QUAD,
                0,
            )?;
            let with = |order: &wgpu::Buffer| {
                let order = Binding::write(2, ShaderStages::COMPUTE, order).bytes(0..sort::size(batch.count));
                [&bindings[..], &[order]].concat()
            };
            if sorts && order.is_none() {
                let buffers = sort::buffers(preparation.recorder, batch.count)?;
                run(preparation, "key_marks", &with(&buffers[0]), batch.count)?;
                order = Some(sort::sort(preparation.recorder, buffers, &batch.starts, batch.count)?);
            }
            match &order {
                Some(order) => run(preparation, "place_sorted_marks", &with(order), end - first)?,
                None => run(preparation, "place_marks", &bindings, end - first)?,
            }
            let stored = Binding::read(1, ShaderStages::VERTEX_FRAGMENT, &work).bytes(0..records);
            let bindings = preparation.recorder.gpu.bind(&[stored]);
            pages.push(Page { marks: start..end, first, indices: (work, records), bindings });
        }

        let (context, key) = (preparation.context, pipeline(preparation, batch));
        let textures = context.mirror.textures.set(if batch.textured { batch.state.textures } else { 0 });
        let gpu = &mut *preparation.recorder.gpu;
        let groups = [
            flat::bind_clips(gpu, context, &batch.state),
            textures.bindings.clone(),
            preparation.pass_bindings.clone(),
        ];
        let pipeline = gpu.render_pipeline(key, &[&groups[0], &groups[1], &groups[2], &pages[0].bindings])?;
        Ok(Self { pages, pipeline, groups })
    }

    /// Draws some of the marks: in one call, unless they span pages.
    pub(super) fn draw(&self, pass: &mut wgpu::RenderPass<'_>, marks: &Range<u32>) {
        pass.set_pipeline(&self.pipeline);
        (0..).zip(&self.groups).for_each(|(index, bindings)| pass.set_bind_group(index, &bindings.group, &[]));
        for page in &self.pages {
            let (start, end) = (marks.start.max(page.marks.start), marks.end.min(page.marks.end));
            if start < end {
                pass.set_bind_group(3, &page.bindings.group, &[]);
                pass.set_index_buffer(page.indices.0.slice(page.indices.1..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(6 * (start - page.first)..6 * (end - page.first), 0, 0..1);
            }
        }
    }
}

fn pipeline(preparation: &Preparation<'_, '_>, batch: &Batch) -> RenderPipelineKey {
    let pass = preparation.pass;
    let parts = [
        shading::RAYS,
        if batch.textured { wgsl!("texture.wgsl") } else { wgsl!("no_texture.wgsl") },
        if pass.purpose == Purpose::Color && !batch.state.blend.is_opaque() && batch.has_segments() {
            wgsl!("overlap.wgsl")
        } else {
            wgsl!("no_overlap.wgsl")
        },
        constant!(CLIPPED: bool = batch.state.clipped),
        wgsl!("draw.wgsl"),
    ];
    let (fragment_entry, own) = match pass.purpose {
        Purpose::Color => ("color_mark", &[wgsl!("color.wgsl")][..]),
        Purpose::Ids => ("identify_mark", &[wgsl!("identify.wgsl")][..]),
    };
    let shader = [
        &batch.shape(pass.samples)[..],
        &pass.ending(preparation.context, &batch.state),
        &flat::clip_test(&batch.state),
        &parts,
        own,
    ]
    .concat();
    let shader = preparation.context.shader(preparation.recorder.gpu, &shader);
    RenderPipelineKey {
        vertex_entry: "place_corner",
        depth: Some(mesh::depth_test(pass.writes_depth(&batch.state))),
        samples: pass.samples,
        targets: pass.targets(&batch.state),
        ..RenderPipelineKey::covering(shader, fragment_entry, None)
    }
}
