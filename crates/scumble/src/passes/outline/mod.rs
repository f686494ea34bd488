//! Selection outlines, for nodes of any kind, from the id pass.
//!
//! A table has the line of each slot. One compute pass marks the pixels whose slot has one, and a second finds the closest
//! marked pixel in each pixel's row. A draw over the view then looks up and down that result, which gives the distance to the
//! selection in time proportional to the width, not to its square.
//!
//! The gaps in a cloud of points are first closed, by growing its pixels and shrinking them again, so that it has one outline.

mod selections;

use scumble_scene::internal::{DrawState, Geometry, MarkRole};
pub(crate) use selections::Selections;
use wgpu::BufferUsages;

use super::ids::{Question, Wanted};
use crate::draws::Surfaces;
use crate::error::Result;
use crate::gpu::{BoundPipeline, Inputs, Recorder, Workgroups};
use crate::shader::shared_struct;
use crate::view;

/// Half of the widest gap that is closed, in logical pixels.
const GAP: f32 = 14.0;

shared_struct! {
    struct Job = "passes::outline::outline::Job" {
        size: [u32; 2],
        first_highlight: u32,
        reach: i32,
        scale_factor: f32,
        gap: i32,
    }
}

/// The fullscreen draw that lays a view's outlines over its frame; `None` if nothing is selected. This runs the id pass, so
/// call it before the frame's own surfaces are prepared.
pub(crate) fn prepare(
    recorder: &mut Recorder<'_>,
    surfaces: &Surfaces<'_>,
    selections: &mut Selections,
) -> Result<Option<BoundPipeline>> {
    let (scene, view) = (surfaces.scene.posed.scene, surfaces.view);
    let Some(lines) = selections.update(recorder, scene, view.settings)? else { return Ok(None) };
    let planes = Question::new(recorder, view.whole(), Wanted::Pickable(u32::MAX))?.draw(recorder, surfaces)?;

    let scale_factor = view.settings.scale_factor;
    let reach = (lines.widest * scale_factor).ceil().min(255.0) as i32;
    let gap = (GAP * scale_factor).ceil().min(255.0) as i32;
    let job = Job { size: view.size(), first_highlight: lines.first_highlight, reach, scale_factor, gap };
    let is_point =
        |state: &DrawState| matches!(state.geometry, Geometry::Marks(marks) if marks.role == MarkRole::Point);
    let has_points = surfaces.scene.list.states_in_use().any(is_point);
    let size = 4 * view.whole().area();
    let inputs = (lines.inputs)
        .bind("job", &recorder.uniform("selection job", &job)?)
        .bind("ids", &planes.identities)
        .bind("primitives", &planes.primitives)
        .bind("grown", &recorder.scratch("grown points", if has_points { size } else { 4 }, BufferUsages::STORAGE)?)
        .bind("marks", &recorder.scratch("selected pixels", size, BufferUsages::STORAGE)?)
        .bind("closest", &recorder.scratch("closest selected pixels", size, BufferUsages::STORAGE)?);
    let closing = [
        "passes::outline::closing::search_points",
        "passes::outline::closing::grow_points",
        "passes::outline::closing::search_gaps",
        "passes::outline::closing::shrink_points",
    ];
    let closing = closing.into_iter().filter(|_| has_points);
    let entries = ["passes::outline::outline::mark_selected"].into_iter().chain(closing);
    let steps = entries.map(|entry| recorder.dispatch(entry, &[&inputs], Workgroups::Pixels(view.size())));
    let steps = steps.collect::<Result<Vec<_>>>()?;
    recorder.compute_pass("outline selections", &steps);
    let pixels = || Workgroups::Pixels(view.size());
    if let Some((mask, marks)) = lines.covered {
        let planes = Question::of_highlights(recorder, view.whole(), mask, &marks)?.draw(recorder, surfaces)?;
        let own = Inputs::new().bind("ids", &planes.identities);
        recorder.compute("outline selections", "passes::outline::outline::mark_covered", &[&inputs, &own], pixels())?;
    }
    recorder.compute("outline selections", "passes::outline::outline::search_rows", &[&inputs], pixels())?;
    let state = view::fullscreen_over_frame("passes::outline::outline::draw_outlines", view.samples());
    recorder.render_pipeline(state, &[&inputs]).map(Some)
}
