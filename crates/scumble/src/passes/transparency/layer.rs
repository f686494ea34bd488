//! One render layer's blended phase, and the steps that the modes share.

use crate::draws::{DrawList, Medium, Role, SurfacePass, Surfaces, Walk};
use crate::error::Result;
use crate::gpu::{Attachment, Inputs, Recorder, Region, Workgroups};
use crate::shader::ItemPath;
use crate::view::{FrameTargets, StoredSamples};

/// The draws of one render layer, and what they are drawn with and onto.
pub(crate) struct Layer<'a, 'r> {
    pub(crate) recorder: &'a mut Recorder<'r>,
    pub(crate) surfaces: &'a Surfaces<'a>,
    pub(crate) pass: &'a SurfacePass,
    pub(crate) targets: &'a mut FrameTargets,
    pub(crate) draws: &'a DrawList,
    pub(crate) render_layer: i16,
    /// Those that have been made ready.
    pub(crate) media: Vec<Medium>,
}

impl<'a, 'r> Layer<'a, 'r> {
    pub(crate) fn new(
        recorder: &'a mut Recorder<'r>,
        (surfaces, pass, draws): (&'a Surfaces<'a>, &'a SurfacePass, &'a DrawList),
        targets: &'a mut FrameTargets,
        render_layer: i16,
    ) -> Self {
        Self { recorder, surfaces, pass, targets, draws, render_layer, media: Vec::new() }
    }

    /// Has the drawables make their media ready, for as many drawings of the blended phase as there are.
    pub(crate) fn prepare_media(&mut self) -> Result<()> {
        if self.draws.media.contains(&self.render_layer) {
            self.targets.end_pass();
            self.media = self.surfaces.media(self.recorder, self.pass, self.render_layer)?;
        }
        Ok(())
    }

    pub(crate) fn has(&self, role: Role) -> bool {
        self.draws.has(self.render_layer, role)
    }

    /// Whether it has anything to blend, glass and overlays aside.
    pub(crate) fn has_blended(&self) -> bool {
        self.has(Role::Blended) || self.draws.rasterises_blended(self.render_layer) || !self.media.is_empty()
    }

    /// Draws the items of a role straight into the frame.
    pub(crate) fn draw(&mut self, role: Role) -> Result<()> {
        if self.has(role) {
            self.draws.record_role(self.targets.pass(self.recorder)?, self.render_layer, role, None);
        }
        Ok(())
    }

    /// Draws the blended items, or those of one explicit order, into a target other than the frame's.
    pub(super) fn draw_aside(&mut self, color: Attachment, region: Region, order: Option<i32>) {
        let mut pass = self.targets.side_pass(self.recorder, color, region);
        self.draws.record_role(&mut pass, self.render_layer, Role::Blended, order);
    }

    /// Runs a shader that stores its samples over a region.
    pub(super) fn resolve(&mut self, entry: ItemPath, own: &Inputs, region: Region) -> Result<()> {
        let inputs = [&self.surfaces.view.inputs, &self.resolved_samples().inputs(), own];
        self.recorder.compute("resolve layers", entry, &inputs, Workgroups::Pixels(region.size()))
    }

    /// The same for the walk through the media.
    pub(super) fn walk_rays(&mut self, mut own: Inputs, band: Region) -> Result<()> {
        let (mut entry, mut tile) = ("passes::transparency::ray::walk_rays", 8);
        own.add(self.resolved_samples().inputs().define("pass", "passes::transparency::ray"));
        for Medium { inputs, walk } in &self.media {
            own.add(inputs.clone());
            own = match *walk {
                Walk::Leads { entry: own_entry, tile: own_tile } => {
                    (entry, tile) = (own_entry, own_tile);
                    own.define("LED", true)
                }
                Walk::Follows(module) => own.define("FOLLOWED", true).define("follower", module),
            };
        }
        let tiles = [band.max[0].div_ceil(tile), band.max[1].div_ceil(tile) - band.min[1] / tile, 1];
        self.recorder.compute("media", entry, &self.surfaces.inputs(self.pass, 0, &own), Workgroups::Grid(tiles))
    }

    /// Blends what [`resolve`](Self::resolve) stored over the frame.
    pub(super) fn composite(&mut self) {
        let samples = self.resolved_samples();
        self.targets.add_samples(samples);
    }

    fn resolved_samples(&mut self) -> StoredSamples {
        StoredSamples::layer(self.recorder, "blended layers", self.surfaces.view)
    }
}
