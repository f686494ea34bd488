//! What a pass makes of the surfaces that it draws. Passes differ only in this, so they agree on where surfaces are.

use scumble_scene::internal::{Blend, DrawState, Geometry, Overlay};

use super::scene::UploadedScene;
use crate::error::Result;
use crate::gpu::{BoundPipeline, Inputs, Recorder, Region, RenderState};
use crate::shader::ItemPath;
use crate::view::{self, GpuView, StoredSamples};

/// What a pass writes. Drawables choose their fragment stages by it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Color,
    Ids,
    /// It runs the id stages, which have no target here.
    Depth,
}

/// What an item is, as far as that decides when it is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Opaque,
    Glass,
    Blended,
    /// It is blended by a walk along each pixel's ray.
    Medium,
    Overlay(Overlay),
}

impl Role {
    pub(crate) fn of(state: &DrawState) -> Self {
        match state.blend {
            Blend::Opaque | Blend::Masked => Self::Opaque,
            _ if let Some(overlay) = state.overlay() => Self::Overlay(overlay),
            _ if state.geometry.is_medium() => Self::Medium,
            Blend::Glass => Self::Glass,
            Blend::Over | Blend::Add => Self::Blended,
        }
    }
}

/// Where the fragments of one role go.
#[derive(Clone, Copy)]
pub(crate) struct Output {
    /// The module that is linked as `pass`.
    pub(crate) module: &'static str,
    /// What does not blend writes depth.
    pub(crate) blend: Option<wgpu::BlendState>,
}

pub(crate) struct SurfacePass {
    pub(crate) purpose: Purpose,
    pub(crate) formats: &'static [wgpu::TextureFormat],
    pub(crate) samples: u32,
    /// It touches no other pixels.
    pub(crate) region: Region,
    /// Whether it takes what is hidden too. A compute rasteriser must then hand each fragment to the module's `witness`, or
    /// leave the work to the hardware.
    pub(crate) every_fragment: bool,
    /// Whether it draws what only annotates the scene, such as feature edges.
    pub(crate) annotations: bool,
    /// Whether its id stages report albedo too.
    pub(crate) albedo: bool,
    /// Whether the compute rasteriser of a colour pass without MSAA also stores what an id pass would.
    pub(crate) finds: bool,
    /// Whether it draws the view's overlay, and nothing else.
    pub(crate) is_overlay: bool,
    /// Whether its inputs bind `occluders`, the depths of the opaque surfaces in all of the view.
    pub(crate) has_occluders: bool,
    /// What its modules need, and the lights if it shades. Its `pass` is that of opaque surfaces.
    pub(crate) inputs: Inputs,
    pub(crate) glass: Output,
    pub(crate) blended: Output,
    overlay: Output,
}

impl SurfacePass {
    /// A pass over the whole view that leaves its colours to the hardware's depth test and blending.
    pub(crate) fn color(view: &GpuView<'_>, lighting: Inputs) -> Self {
        let mut pass = Self::new(Purpose::Color, "draws::direct_color", view.whole(), lighting.define("LIT", true));
        (pass.formats, pass.samples) = (&[view::COLOR_FORMAT], view.samples());
        pass.blended.blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        pass.overlay = pass.blended;
        pass
    }

    /// A pass with no MSAA and no colour targets yet, in which every surface writes depth and ends in `module`.
    pub(crate) fn unlit(purpose: Purpose, module: &'static str, region: Region, mut inputs: Inputs) -> Self {
        inputs.add(view::sampling(1));
        Self::new(purpose, module, region, inputs)
    }

    /// The same pass over a part of its region.
    pub(crate) fn within(&self, region: Region) -> Self {
        Self { region, inputs: self.inputs.clone(), ..*self }
    }

    /// A pass like the id pass over the same surfaces as this, into other targets.
    pub(crate) fn single_sampled(&self, formats: &'static [wgpu::TextureFormat]) -> Self {
        let mut inputs = self.inputs.clone();
        inputs.add(view::sampling(1));
        Self { purpose: Purpose::Ids, formats, samples: 1, inputs, ..*self }
    }

    fn new(purpose: Purpose, module: &'static str, region: Region, inputs: Inputs) -> Self {
        let output = Output { module, blend: None };
        Self {
            purpose,
            formats: &[],
            samples: 1,
            region,
            every_fragment: false,
            annotations: true,
            albedo: false,
            finds: false,
            is_overlay: false,
            has_occluders: false,
            inputs: inputs.define("pass", module),
            glass: output,
            blended: output,
            overlay: output,
        }
    }

    fn output(&self, state: &DrawState) -> Option<Output> {
        match Role::of(state) {
            Role::Opaque => None,
            Role::Glass => Some(self.glass),
            Role::Blended | Role::Medium => Some(self.blended),
            Role::Overlay(_) => Some(self.overlay),
        }
    }

    /// What the shaders of every drawable may know of a draw state.
    pub(crate) fn state_inputs(&self, state: &DrawState) -> Inputs {
        let is_blended = matches!(state.blend, Blend::Over | Blend::Add);
        let inputs = Inputs::new()
            .define("MASKED", state.blend == Blend::Masked)
            .define("BLENDED", !state.blend.is_opaque())
            .define("ADDITIVE", state.blend == Blend::Add)
            // Marks and sheets fade themselves.
            .define("FADES", is_blended && matches!(state.geometry, Geometry::Mesh { .. } | Geometry::Sdf(_)))
            .define("IS_FACE", state.geometry.is_mesh() || state.geometry == Geometry::Flat)
            .define("GLASS", Role::of(state) == Role::Glass)
            .define("CLIPPED", state.clipped)
            .define("SOFT_EDGES", false);
        match self.output(state) {
            Some(output) => inputs.define("pass", output.module),
            None => inputs,
        }
    }

    /// A fullscreen draw of surfaces in a state. Drawables with vertices of their own replace the vertex stage.
    pub(crate) fn render_state(&self, state: &DrawState, fragment: ItemPath) -> RenderState {
        self.blending(self.output(state).and_then(|output| output.blend), fragment)
    }

    /// The textures that a compute pass stores this one's samples in: colours, what is found, and depths. They last until the next
    /// use of their labels.
    pub(crate) fn stored_samples(
        &self,
        recorder: &mut Recorder<'_>,
        [colors, found, depths]: [&'static str; 3],
        size: [u32; 2],
    ) -> StoredSamples {
        use wgpu::TextureFormat::{R32Float, Rgba32Uint};
        let gpu = &mut *recorder.gpu;
        let depths = Some(gpu.scratch_samples(depths, size, R32Float, self.samples));
        let colors = match self.purpose {
            Purpose::Color => gpu.scratch_samples(colors, size, view::COLOR_FORMAT, self.samples),
            Purpose::Ids => gpu.scratch_samples(found, size, Rgba32Uint, 2),
            Purpose::Depth => gpu.scratch_samples("nothing found", [1, 1], Rgba32Uint, 2),
        };
        let layers = 1 + u32::from(self.albedo);
        StoredSamples {
            colors,
            depths,
            found: self.finds.then(|| gpu.scratch_samples(found, size, Rgba32Uint, layers)),
        }
    }

    /// The draws that put stored samples into a pass that is not for colour. `is_first` if its depth buffer is clear.
    pub(crate) fn composite(
        &self,
        recorder: &mut Recorder<'_>,
        (scene, view): (&UploadedScene<'_>, &GpuView<'_>),
        samples: &StoredSamples,
        is_first: bool,
    ) -> Result<Vec<BoundPipeline>> {
        let entry = match self.purpose {
            Purpose::Ids => "draws::rasterised::composite_id",
            _ => "view::composite::composite_depth",
        };
        samples.composite(
            recorder,
            self.opaque_state(entry),
            &[&scene.tables.inputs, &view.inputs, &self.inputs],
            is_first,
        )
    }

    /// The state of a fullscreen draw of opaque surfaces.
    pub(crate) fn opaque_state(&self, fragment: ItemPath) -> RenderState {
        self.blending(None, fragment)
    }

    fn blending(&self, blend: Option<wgpu::BlendState>, fragment: ItemPath) -> RenderState {
        let target = |&format: &wgpu::TextureFormat| Some(wgpu::ColorTargetState { blend, ..format.into() });
        RenderState {
            depth: Some(view::depth_test(blend.is_none())),
            samples: self.samples,
            targets: self.formats.iter().map(target).collect(),
            ..RenderState::fullscreen(fragment, None)
        }
    }
}
