//! One render layer's blended phase, and the steps that the modes share.

use crate::draws::{DrawList, Role};
use crate::error::Result;
use crate::gpu::{Inputs, Recorder, Region, Workgroups};
use crate::shader::ItemPath;
use crate::view::{self, FrameTargets, GpuView};

/// The draws of one render layer, and what they are drawn with and onto.
pub(crate) struct Layer<'a, 'r> {
    pub(crate) recorder: &'a mut Recorder<'r>,
    pub(crate) view: &'a GpuView<'a>,
    pub(crate) targets: &'a mut FrameTargets,
    pub(crate) draws: &'a DrawList,
    pub(crate) render_layer: i16,
}

impl Layer<'_, '_> {
    pub(crate) fn has(&self, role: Role) -> bool {
        self.draws.has(self.render_layer, role)
    }

    /// Draws the items of a role straight into the frame.
    pub(crate) fn draw(&mut self, role: Role) {
        if self.has(role) {
            self.draws.record_role(self.targets.pass(self.recorder), self.render_layer, role, None);
        }
    }

    /// Draws the blended items, or those of one explicit order, into a target other than the frame's.
    pub(super) fn draw_aside(
        &mut self,
        color: wgpu::RenderPassColorAttachment<'_>,
        region: Region,
        order: Option<i32>,
    ) {
        let mut pass = self.targets.side_pass(self.recorder, color, region);
        self.draws.record_role(&mut pass, self.render_layer, Role::Blended, order);
    }

    /// Runs a shader that ends with `store_samples` over a region.
    pub(super) fn resolve(&mut self, entry: ItemPath, own: &Inputs, region: Region) -> Result<()> {
        let inputs = [&self.view.inputs, &self.resolved_samples(), own];
        self.recorder.compute("resolve layers", entry, &inputs, Workgroups::Pixels(region.size()))
    }

    /// Blends what [`resolve`](Self::resolve) stored over the frame.
    pub(super) fn composite(&mut self) -> Result<()> {
        let entry = match self.view.samples() {
            1 => "passes::transparency::composite::blend_pixel",
            _ => "passes::transparency::composite::blend_sample",
        };
        let (state, inputs) = (view::fullscreen_over_frame(entry, self.view.samples()), self.resolved_samples());
        self.recorder.render_pipeline(state, &[&inputs])?.draw_fullscreen(self.targets.pass(self.recorder));
        Ok(())
    }

    /// Two textures that hold the colours of two samples each.
    fn resolved_samples(&mut self) -> Inputs {
        let mut texture =
            |label, size| self.recorder.gpu.scratch_texture(label, size, wgpu::TextureFormat::Rgba32Uint, 1);
        let first = texture("first layered samples", self.view.size());
        let last = texture("last layered samples", if self.view.samples() == 1 { [1, 1] } else { self.view.size() });
        Inputs::new().bind("first_samples", &first.whole).bind("last_samples", &last.whole)
    }
}
