//! Selection outlines, for nodes of any kind, from the id pass.
//!
//! Ids follow the traversal, so a selected subtree is a range of them. One compute pass marks the pixels whose id is in a
//! range, and a second finds the closest marked pixel in each pixel's row. A draw over the view then looks up and down
//! that result, which gives the distance to the selection in time proportional to the width, not to its square.

use scumble_scene::internal::methods::*;
use scumble_scene::{Highlight, Scene, SelectionOutline, View};
use wgpu::BufferUsages;

use super::ids::{IdTable, Question, Wanted};
use crate::draws::Surfaces;
use crate::error::Result;
use crate::gpu::{BoundPipeline, GrowingBuffer, Inputs, Recorder, Workgroups};
use crate::shader::shared_struct;
use crate::view;

shared_struct! {
    struct Job = "passes::outline::outline::Job" {
        size: [u32; 2],
        range_count: u32,
        reach: i32,
        scale_factor: f32,
        padding: u32,
    }
}

shared_struct! {
    struct IdRange = "passes::outline::outline::Range" {
        first: u32,
        last: u32,
        width: f32,
        padding: u32,
        color: [f32; 4],
    }
}

/// The ids that a view outlines, on the GPU: those that the scene has selected, and its own highlights.
pub(crate) struct Selections {
    /// Ascending.
    ranges: GrowingBuffer,
    count: u32,
    /// In logical pixels.
    widest: f32,
    /// The scene's structure and its latest change to an effect, as last seen.
    seen: (u64, u64),
    highlights: Vec<Highlight>,
}

impl Default for Selections {
    fn default() -> Self {
        let ranges = GrowingBuffer::new("selections", BufferUsages::STORAGE);
        Self { ranges, count: 0, widest: 0.0, seen: (0, 0), highlights: Vec::new() }
    }
}

impl Selections {
    fn update(&mut self, recorder: &mut Recorder<'_>, scene: &Scene, view: &View) -> Result<()> {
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
        let range = |run: &[(u32, SelectionOutline)]| {
            let ((first, line), (last, _)) = (run[0], run[run.len() - 1]);
            IdRange { first, last, width: line.pixels, padding: 0, color: line.color.to_array() }
        };
        let ranges: Vec<IdRange> = lines.chunk_by(|a, b| a.0 + 1 == b.0 && a.1 == b.1).map(range).collect();
        if !ranges.is_empty() {
            let buffer = self.ranges.reset(recorder.gpu, size_of_val(&ranges[..]) as u64)?;
            recorder.write(buffer, 0, &ranges)?;
        }
        self.widest = lines.iter().map(|(_, line)| line.pixels).fold(0.0, f32::max);
        (self.count, self.seen) = (ranges.len() as u32, now);
        self.highlights.clone_from(&view.highlights);
        Ok(())
    }
}

/// The fullscreen draw that lays a view's outlines over its frame; `None` if nothing is selected. This runs the id pass, so
/// call it before the frame's own surfaces are prepared.
pub(crate) fn prepare(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    table: &mut IdTable,
    selections: &mut Selections,
) -> Result<Option<BoundPipeline>> {
    let (scene, view) = (surfaces.scene.posed.scene, surfaces.view);
    selections.update(recorder, scene, view.settings)?;
    if selections.count == 0 {
        return Ok(None);
    }
    let planes =
        Question::new(recorder, scene, table, view.whole(), Wanted::Pickable(u32::MAX))?.draw(recorder, surfaces)?;

    let scale_factor = view.settings.scale_factor;
    let reach = (selections.widest * scale_factor).ceil().min(255.0) as i32;
    let job = Job { size: view.size(), range_count: selections.count, reach, scale_factor, padding: 0 };
    let size = 4 * view.whole().area();
    let inputs = Inputs::new()
        .bind("job", &recorder.uniform("selection job", &job)?)
        .bind("ranges", selections.ranges.get())
        .bind("ids", &planes.identities)
        .bind("marks", &recorder.scratch("selected pixels", size, BufferUsages::STORAGE)?)
        .bind("closest", &recorder.scratch("closest selected pixels", size, BufferUsages::STORAGE)?);
    let steps = [
        recorder.dispatch("passes::outline::outline::mark_selected", &[&inputs], Workgroups::Pixels(view.size()))?,
        recorder.dispatch("passes::outline::outline::search_rows", &[&inputs], Workgroups::Pixels(view.size()))?,
    ];
    recorder.compute_pass("outline selections", &steps);
    let state = view::fullscreen_over_frame("passes::outline::outline::draw_outlines", view.samples());
    recorder.render_pipeline(state, &[&inputs]).map(Some)
}
