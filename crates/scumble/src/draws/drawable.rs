//! The trait that every kind of drawable implements, and what it is given.

use std::any::Any;
use std::ops::RangeInclusive;

use scumble_scene::internal::{DrawState, Geometry, Item, Phase, Posed};

use super::call::Call;
use super::list::DrawList;
use super::pass::{Purpose, SurfacePass};
use super::queue::Queue;
use super::scene::UploadedScene;
use crate::error::Result;
use crate::gpu::{BoundPipeline, Inputs, Recorder, RenderState};
use crate::gpu_scene::GpuScene;
use crate::shader::ItemPath;
use crate::view::{GpuView, StoredSamples};

/// A kind of drawable. There is one value for each scene, which holds what the kind keeps of that scene.
pub(crate) trait Drawable: Send + Sync {
    /// Brings its own copy of the scene up to date. It may add to the shared tables.
    fn upload(&mut self, _recorder: &mut Recorder<'_>, _posed: &Posed<'_>, _tables: &mut GpuScene) -> Result<()> {
        Ok(())
    }

    /// Brings what it keeps for one view up to date. That holds for the view's shadow maps too.
    fn upload_view(
        &self,
        _recorder: &mut Recorder<'_>,
        _scene: &UploadedScene<'_>,
        _view: &GpuView<'_>,
        _kept: &mut Kept,
    ) -> Result<()> {
        Ok(())
    }

    /// Runs any compute passes that it needs, and adds the draws of its own calls in the queues. What it leaves in
    /// scratch memory lasts until it is next called.
    fn prepare(
        &self,
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        pass: &SurfacePass,
        draws: &mut DrawList,
    ) -> Result<()>;

    /// Draws what it has of a phase of some render layers in compute, just before their other draws are recorded. It is
    /// called for all layers in turn if it has listed any as [rasterised](DrawList::rasterised). In a colour pass, blended
    /// fragments go to the `list_color` of the pass's module.
    fn rasterise(
        &self,
        _recorder: &mut Recorder<'_>,
        _surfaces: &Surfaces<'_>,
        _pass: &SurfacePass,
        _phase_and_layers: (Phase, RangeInclusive<i16>),
    ) -> Result<Option<StoredSamples>> {
        Ok(None)
    }

    /// Makes ready what it has of a render layer that it has listed as a [medium](DrawList::media), for a colour pass.
    fn medium(
        &self,
        _recorder: &mut Recorder<'_>,
        _surfaces: &Surfaces<'_>,
        _pass: &SurfacePass,
        _render_layer: i16,
    ) -> Result<Option<Medium>> {
        Ok(None)
    }

    /// Draws the lines that a [`Drawing`](scumble_scene::Drawing) has of it.
    fn trace(&self, _recorder: &mut Recorder<'_>, _surfaces: &Surfaces<'_>, _pen: &Pen) -> Result<()> {
        Ok(())
    }

    /// Whether this state is its own, and the fragments of one item in it reach each pixel in the order that they must blend in.
    fn is_in_order(&self, _state: &DrawState) -> bool {
        false
    }
}

/// What the lines of a drawing are drawn with.
pub(crate) struct Pen {
    /// All that a compute shader needs for the module `pen`, which is `passes/linework/pen.wesl`.
    pub(crate) inputs: Inputs,
    /// Those whose lines are wanted.
    pub(crate) render_layers: RangeInclusive<i16>,
}

/// What fills space with more blended layers than could be listed. Each pixel's ray is walked through it from near to far, and meets
/// the listed fragments and the other medium on the way. `passes/transparency/ray.wesl` says what its shaders are given.
pub(crate) struct Medium {
    pub(crate) inputs: Inputs,
    pub(crate) walk: Walk,
}

/// One kind can lead, and one can follow.
pub(crate) enum Walk {
    /// Its entry point walks the rays, with a workgroup for each tile of this side, so its threads can share their work.
    Leads { entry: ItemPath, tile: u32 },
    /// This module gives its colour up to a depth, whenever it is asked.
    Follows(&'static str),
}

/// What drawables keep for one view, each under a type of its own.
#[derive(Default)]
pub(crate) struct Kept(Vec<Box<dyn Any + Send + Sync>>);

impl Kept {
    pub(crate) fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|kept| kept.downcast_ref())
    }

    pub(crate) fn get_or_default<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        if self.get::<T>().is_none() {
            self.0.push(Box::new(T::default()));
        }
        self.0.iter_mut().find_map(|kept| kept.downcast_mut()).expect("it was just added")
    }
}

/// What one view shows of a scene, in drawing order.
#[derive(Clone, Copy)]
pub(crate) struct Surfaces<'a> {
    pub(crate) scene: &'a UploadedScene<'a>,
    pub(crate) view: &'a GpuView<'a>,
    pub(crate) drawables: &'a [Box<dyn Drawable>],
    pub(crate) kept: &'a Kept,
    /// The opaque queue, and then the blended ones if they are drawn.
    pub(crate) queues: &'a [&'a Queue],
}

impl<'a> Surfaces<'a> {
    /// Has every drawable make ready for a pass.
    pub(crate) fn prepare(&self, recorder: &mut Recorder<'_>, pass: &SurfacePass) -> Result<DrawList> {
        let mut draws = DrawList::default();
        for drawable in self.drawables {
            drawable.prepare(recorder, self, pass, &mut draws)?;
        }
        draws.sort();
        Ok(draws)
    }

    /// Rasterises both phases of all render layers, for a pass that takes every fragment.
    pub(crate) fn rasterise_all(&self, recorder: &mut Recorder<'_>, pass: &SurfacePass) -> Result<()> {
        let all = |phase| self.rasterise(recorder, pass, (phase, &[i16::MIN, i16::MAX])).map(drop);
        [Phase::Opaque, Phase::Blended].into_iter().try_for_each(all)
    }

    /// Has every drawable rasterise what it has of some ascending render layers.
    pub(crate) fn rasterise(
        &self,
        recorder: &mut Recorder<'_>,
        pass: &SurfacePass,
        (phase, render_layers): (Phase, &[i16]),
    ) -> Result<Vec<StoredSamples>> {
        let (Some(&first), Some(&last)) = (render_layers.first(), render_layers.last()) else { return Ok(Vec::new()) };
        self.drawables
            .iter()
            .filter_map(|it| it.rasterise(recorder, self, pass, (phase, first..=last)).transpose())
            .collect()
    }

    /// The same, for a pass that is not for colour, with the fullscreen draws that put the result into its targets.
    pub(crate) fn composites(
        &self,
        recorder: &mut Recorder<'_>,
        pass: &SurfacePass,
        (phase, render_layers): (Phase, &[i16]),
        is_first: bool,
    ) -> Result<Vec<BoundPipeline>> {
        let mut draws = Vec::new();
        for samples in self.rasterise(recorder, pass, (phase, render_layers))? {
            draws.extend(pass.composite(recorder, (self.scene, self.view), &samples, is_first && draws.is_empty())?);
        }
        Ok(draws)
    }

    /// Has every drawable make its medium in a render layer ready.
    pub(crate) fn media(
        &self,
        recorder: &mut Recorder<'_>,
        pass: &SurfacePass,
        render_layer: i16,
    ) -> Result<Vec<Medium>> {
        self.drawables.iter().filter_map(|it| it.medium(recorder, self, pass, render_layer).transpose()).collect()
    }

    /// The calls with a geometry, each with its phase, its state and its items.
    pub(crate) fn calls_of(
        &self,
        geometry: Geometry,
    ) -> impl Iterator<Item = (Phase, &'a Call, &'a DrawState, &'a [Item])> {
        let scene = self.scene;
        self.queues.iter().flat_map(move |&queue| {
            let calls = queue.other_calls(scene).filter(move |(_, state, _)| state.geometry == geometry);
            calls.map(move |(call, state, items)| (queue.phase, call, state, queue.items(items)))
        })
    }

    /// Lists the render layers with a geometry that is drawn in compute alone: as media if it blends in a colour pass, and
    /// otherwise as rasterised.
    pub(crate) fn list_computed(&self, geometry: Geometry, pass: &SurfacePass, draws: &mut DrawList) {
        for (phase, call, ..) in self.calls_of(geometry) {
            match (phase, pass.purpose) {
                (Phase::Blended, Purpose::Color) => draws.media.insert(call.render_layer),
                _ => draws.rasterised.insert((call.render_layer, phase == Phase::Blended)),
            };
        }
    }

    /// Adds the draws of the queues to the frame's statistics.
    pub(crate) fn count(&self, recorder: &mut Recorder<'_>) {
        for queue in self.queues {
            recorder.stats.draws += queue.draw_count() as usize;
            recorder.stats.state_changes += queue.state_changes();
        }
    }

    /// All inputs of a shader in a pass: the scene's, the view's, the pass's, a texture set's, and its own.
    pub(crate) fn inputs<'b>(&'b self, pass: &'b SurfacePass, texture_set: u32, own: &'b Inputs) -> [&'b Inputs; 5] {
        let material = &self.scene.texture_sets.get(texture_set).inputs;
        [&self.scene.tables.inputs, &self.view.inputs, &pass.inputs, material, own]
    }

    /// The pipeline for surfaces in a draw state, whose own inputs go on top of those of that state.
    pub(crate) fn pipeline(
        &self,
        recorder: &mut Recorder<'_>,
        pass: &SurfacePass,
        state: &DrawState,
        render_state: RenderState,
        own: &Inputs,
    ) -> Result<BoundPipeline> {
        let of_state = pass.state_inputs(state);
        let [scene, view, pass, material, of_state] = self.inputs(pass, state.textures, &of_state);
        recorder.render_pipeline(render_state, &[scene, view, pass, material, of_state, own])
    }
}
