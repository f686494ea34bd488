//! The samples of a view as a compute pass leaves them, and the draws that put them into a render pass's targets.

use crate::error::Result;
use crate::gpu::{BoundPipeline, Inputs, Recorder, RenderState};

pub(crate) const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

/// Arrays with a layer for each sample. They last until the next pass that stores the same kind.
#[derive(Clone)]
pub(crate) struct StoredSamples {
    /// Or, in an id pass, what was found.
    pub(crate) colors: wgpu::TextureView,
    /// `None` if they are to be blended over what is there.
    pub(crate) depths: Option<wgpu::TextureView>,
    /// What an id pass would find, from a colour pass that was asked for it.
    pub(crate) found: Option<wgpu::TextureView>,
}

impl StoredSamples {
    /// Colours for all of a view that are to be blended. They last until the next use of the label.
    pub(crate) fn layer(recorder: &mut Recorder<'_>, label: &'static str, view: &super::GpuView<'_>) -> Self {
        let colors = recorder.gpu.scratch_samples(label, view.size(), COLOR_FORMAT, view.samples());
        Self { colors, depths: None, found: None }
    }

    /// Binds `stored_colors` and `stored_depths`.
    pub(crate) fn inputs(&self) -> Inputs {
        Inputs::new().bind("stored_colors", &self.colors).bind_list("stored_depths", &self.depths)
    }

    /// Those with which a compute pass stores them, whether they are colours or what was found.
    pub(crate) fn outputs(&self) -> Inputs {
        self.inputs().bind("found", &self.colors)
    }

    /// The fullscreen draws of opaque samples, whose `state` writes depth. Over earlier ones they take two: their true depths
    /// win ties, and what they leave is pushed back as usual.
    pub(crate) fn composite(
        &self,
        recorder: &mut Recorder<'_>,
        mut state: RenderState,
        inputs: &[&Inputs],
        is_first: bool,
    ) -> Result<Vec<BoundPipeline>> {
        let own = self.inputs().define("PULLED", !is_first);
        let inputs = &[inputs, &[&own]].concat();
        if is_first {
            return Ok(vec![recorder.render_pipeline(state, inputs)?]);
        }
        let depths = RenderState { fragment: "view::composite::composite_depth", ..state.clone() }.without_colors();
        state.depth = state.depth.map(|test| wgpu::DepthStencilState { depth_write_enabled: Some(false), ..test });
        [state, depths].into_iter().map(|state| recorder.render_pipeline(state, inputs)).collect()
    }
}
