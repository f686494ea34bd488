//! One render layer's blended phase, and the steps that the modes share.

use crate::draws::{DrawList, Role, SurfacePass, Surfaces};
use crate::error::Result;
use crate::gpu::{Inputs, Recorder, Region, Workgroups};
use crate::shader::ItemPath;
use crate::view::{self, FrameTargets, StoredSamples};

/// The draws of one render layer, and what they are drawn with and onto.
pub(crate) struct Layer<'a, 'r> {
    pub(crate) recorder: &'a mut Recorder<'r>,
    pub(crate) surfaces: &'a Surfaces<'a>,
    pub(crate) pass: &'a SurfacePass,
    pub(crate) targets: &'a mut FrameTargets,
    pub(crate) draws: &'a DrawList,
    pub(crate) render_layer: i16,
}

impl Layer<'_, '_> {
    pub(crate) fn has(&self, role: Role) -> bool {
        self.draws.has(self.render_layer, role)
    }

    /// Draws the items of a role straight into the frame.
    pub(crate) fn draw(&mut self, role: Role) -> Result<()> {
        if self.has(role) {
            self.draws.record_role(self.targets.pass(self.recorder)?, self.render_layer, role, None);
        }
        Ok(())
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

    /// Runs a shader that stores its samples over a region.
    pub(super) fn resolve(&mut self, entry: ItemPath, own: &Inputs, region: Region) -> Result<()> {
        let inputs = [&self.surfaces.view.inputs, &self.resolved_samples().inputs(), own];
        self.recorder.compute("resolve layers", entry, &inputs, Workgroups::Pixels(region.size()))
    }

    /// Blends what [`resolve`](Self::resolve) stored over the frame.
    pub(super) fn composite(&mut self) {
        let samples = self.resolved_samples();
        self.targets.add_samples(samples);
    }

    fn resolved_samples(&mut self) -> StoredSamples {
        let (size, samples) = (self.surfaces.view.size(), self.surfaces.view.samples());
        let colors = self.recorder.gpu.scratch_samples("blended layers", size, view::COLOR_FORMAT, samples);
        StoredSamples { colors, depths: None, found: None }
    }
}
