//! What one drawing of the blended phase is to do.

use crate::error::Result;
use crate::gpu::{Inputs, Recorder};

crate::shader::shared_struct! {
    #[derive(Default)]
    pub(crate) struct BlendingUniform = "passes::transparency::blending::Blending" {
        pub(crate) peel_layer: u32,
        pub(crate) glass_layers: u32,
        pub(crate) glass_cell_shift: u32,
        pub(crate) refracts: u32,
        pub(crate) band: [u32; 2],
        pub(crate) capacity: u32,
        pub(crate) explicit_order: u32,
        pub(crate) distance_terms: [f32; 2],
        pub(crate) typical_distance: f32,
        pub(crate) sums_coverage: u32,
        pub(crate) background: [f32; 4],
        pub(crate) strip: u32,
        pub(crate) padding: [u32; 3],
    }
}

impl BlendingUniform {
    /// Puts it in place for the passes recorded from now on, and binds it as `blending`. The frame's pass must be closed.
    pub(crate) fn upload(&self, recorder: &mut Recorder<'_>) -> Result<Inputs> {
        Ok(Inputs::new().bind("blending", &recorder.uniform("blending", self)?))
    }
}
