//! How the blended phase reaches the picture, in each of the view's transparency modes, and around glass.
//!
//! Every kind's colour stage ends by handing its fragment to `deliver`. This module supplies that function, and decides
//! how often the phase is drawn and into what, so no kind knows about any of it.

mod exact;
mod weighted;

use scumble_scene::Transparency;
use scumble_scene::internal::{Blend, DrawState, Overlay};
use wgpu::ShaderStages;

use crate::canvas::{self, Canvas};
use crate::context::{Context, Region};
use crate::draws::Draws;
use crate::error::Result;
use crate::glass::{self, Glass};
use crate::gpu::{self, Binding, Bindings, Part, Recorder, RenderPipelineKey, Ticket, wgsl};
use crate::mesh;
use crate::target::UserPass;

const LAYER: Part = wgsl!("layer.wgsl");
const UNSPLIT: Part = wgsl!("unsplit.wgsl");
/// Declares `Step`.
pub(crate) const STEP: Part = wgsl!("step.wgsl");

/// What an item of the blended phase is, as far as it decides when the item is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Glass,
    Blended,
    Overlay(Overlay),
}

impl Role {
    /// `None` for the opaque phase.
    pub(crate) fn of(state: &DrawState) -> Option<Self> {
        match state.blend {
            Blend::Opaque | Blend::Masked => None,
            _ if let Some(overlay) = state.geometry.overlay() => Some(Self::Overlay(overlay)),
            Blend::Glass => Some(Self::Glass),
            Blend::Over | Blend::Add => Some(Self::Blended),
        }
    }
}

/// What decides the `deliver` of each draw state. The default leaves everything to the hardware.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Delivery {
    transparency: Transparency,
    samples: u32,
    /// Whether the scene has glass, which blended layers are then split at.
    splits: bool,
}

impl Delivery {
    /// The parts that declare `deliver`.
    pub(crate) fn parts(&self, state: &DrawState) -> Vec<Part> {
        let turn = if self.splits { &glass::SPLITTING[..] } else { &[UNSPLIT] };
        let mode = match (Role::of(state), self.transparency) {
            (Some(Role::Glass), _) => return [&[LAYER, STEP][..], &glass::DELIVERY].concat(),
            (Some(Role::Blended), Transparency::Exact) => &exact::delivery(self.samples)[..],
            (Some(Role::Blended), Transparency::Weighted) => &[weighted::DELIVERY],
            (Some(Role::Blended), _) if self.splits => &[wgsl!("sorted.wgsl")],
            _ => return vec![LAYER, UNSPLIT, wgsl!("direct.wgsl")],
        };
        [&[LAYER, STEP], turn, mode].concat()
    }

    /// How what `deliver` returns meets the target.
    pub(crate) fn blend(&self, state: &DrawState) -> Option<wgpu::BlendState> {
        match (Role::of(state)?, self.transparency) {
            (Role::Glass, _) => None,
            (Role::Blended, Transparency::Weighted) => Some(weighted::SUM),
            _ => Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        }
    }
}

crate::gpu::shared_struct! {
    #[derive(Default)]
    pub(crate) struct Step = Step in "step.wgsl" {
        pub(crate) turn: u32,
        pub(crate) glass_layers: u32,
        pub(crate) glass_cell_shift: u32,
        pub(crate) refracts: u32,
        pub(crate) band: [u32; 2],
        pub(crate) capacity: u32,
        pub(crate) explicit_order: u32,
        pub(crate) distance_terms: [f32; 2],
        pub(crate) typical_distance: f32,
        pub(crate) sums_coverage: u32,
    }
}

enum Mode {
    Sorted,
    Weighted(weighted::Sums),
    Exact(Box<exact::Lists>),
}

/// The means to draw one view's blended phase.
pub(crate) struct Blending {
    pub(crate) delivery: Delivery,
    /// Group 2 of the blended phase.
    pub(crate) bindings: Option<Bindings>,
    mode: Mode,
    glass: Option<Glass>,
    step: Step,
}

impl Blending {
    /// `layers` is how many fragments exact transparency makes room for, to each pixel.
    pub(crate) fn new(recorder: &mut Recorder<'_>, context: &Context<'_>, layers: f32) -> Result<Self> {
        let has = |role| context.list.states.iter().any(|state| Role::of(state) == Some(role));
        // A grid alone is one layer, which every mode blends alike.
        let is_grid = |item| context.list.state(item).geometry == scumble_scene::internal::Geometry::Grid;
        let has_layers = has(Role::Blended) && !matches!(&context.list.blended[..], [only] if is_grid(only));
        let transparency = if has_layers { context.view.transparency_in_effect() } else { Transparency::Sorted };
        let delivery = Delivery { transparency, samples: context.view.msaa.samples(), splits: has(Role::Glass) };
        let (mut step, mut bindings) = (Step::default(), Vec::new());
        let mode = match transparency {
            Transparency::Exact => {
                Mode::Exact(Box::new(exact::Lists::new(recorder, context, layers, &mut step, &mut bindings)?))
            }
            Transparency::Weighted => Mode::Weighted(weighted::Sums::new(recorder, context, &mut step)),
            _ => Mode::Sorted,
        };
        let glass = delivery.splits.then(|| Glass::new(recorder, context, &mut step, &mut bindings)).transpose()?;
        let mut blending = Self { delivery, bindings: None, mode, glass, step };
        if blending.interrupts() {
            bindings.push(step.upload(recorder)?);
            blending.bindings = Some(recorder.gpu.bind(&bindings));
        }
        Ok(blending)
    }

    /// Whether drawing the phase closes the canvas's pass.
    pub(crate) fn interrupts(&self) -> bool {
        self.glass.is_some() || !matches!(self.mode, Mode::Sorted)
    }

    /// Draws the glass and the blended items of one render layer.
    pub(crate) fn draw(&self, stage: &mut Stage<'_, '_>) -> Result<()> {
        let Some(glass) = &self.glass else { return self.draw_blended(stage, self.step) };
        glass.draw(stage, self.step, |stage, step| self.draw_blended(stage, step))
    }

    /// Draws the blended layers whose turn it is.
    fn draw_blended(&self, stage: &mut Stage<'_, '_>, step: Step) -> Result<()> {
        if !stage.has(Role::Blended) {
            return Ok(());
        }
        match &self.mode {
            Mode::Weighted(sums) => sums.draw(stage, step),
            Mode::Exact(lists) => lists.draw(stage, step),
            Mode::Sorted if self.glass.is_some() => stage.draw_in_step(Role::Blended, step),
            Mode::Sorted => {
                stage.draw(Role::Blended);
                Ok(())
            }
        }
    }

    /// Asks how many layers to a pixel exact transparency needed, if it was in use. The canvas must be closed.
    pub(crate) fn demand(&self, recorder: &mut Recorder<'_>) -> Option<Ticket<Demand>> {
        if let Mode::Exact(lists) = &self.mode { Some(lists.demand(recorder)) } else { None }
    }
}

/// How full the lists of exact transparency were.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Demand {
    /// The fragments to a pixel in the fullest band.
    pub(crate) layers: f32,
    pub(crate) overflowed: bool,
}

impl Step {
    /// Puts the step in place for the passes recorded from now on. The canvas must be closed.
    pub(crate) fn upload(&self, recorder: &mut Recorder<'_>) -> Result<Binding> {
        Ok(Binding::uniform(
            0,
            ShaderStages::FRAGMENT | ShaderStages::COMPUTE,
            &recorder.uniform("blending step", self)?,
        ))
    }
}

/// One render layer's blended phase, and what it is drawn with and onto.
pub(crate) struct Stage<'a, 'r> {
    pub(crate) recorder: &'a mut Recorder<'r>,
    pub(crate) context: &'a Context<'a>,
    pub(crate) canvas: &'a mut Canvas,
    pub(crate) draws: &'a Draws<'a>,
    pub(crate) render_layer: i16,
}

impl Stage<'_, '_> {
    pub(crate) fn has(&self, role: Role) -> bool {
        self.draws.orders(self.context, self.render_layer, role).next().is_some()
    }

    /// Draws the items of a role straight onto the canvas.
    pub(crate) fn draw(&mut self, role: Role) {
        if self.has(role) {
            let pass = self.canvas.pass(self.recorder, self.context);
            self.draws.record_role(pass, self.context, self.render_layer, role, None);
        }
    }

    /// The same, with a step in place.
    pub(crate) fn draw_in_step(&mut self, role: Role, step: Step) -> Result<()> {
        self.canvas.close();
        step.upload(self.recorder)?;
        self.draw(role);
        Ok(())
    }

    /// Draws the blended items, or those of one explicit order, into a target other than the canvas.
    fn draw_aside(&mut self, color: wgpu::RenderPassColorAttachment<'_>, region: Region, order: Option<i32>) {
        let mut pass = self.canvas.aside(self.recorder, self.context, color, region);
        self.draws.record_role(&mut pass, self.context, self.render_layer, Role::Blended, order);
    }

    /// Runs a shader that ends with `store_samples` over a region. Its own bindings are group 2.
    fn resolve(&mut self, parts: &[Part], entry: &'static str, own: &[Binding], region: Region) -> Result<()> {
        let planes = self.planes();
        let gpu = &mut *self.recorder.gpu;
        let outputs = [0, 1].map(|plane| Binding::storage_texture(plane as u32, ShaderStages::COMPUTE, &planes[plane]));
        let groups = [&gpu.bind(&self.context.uniforms), &gpu.bind(&outputs), &gpu.bind(own)];
        let shared = [gpu::COMMON, crate::shading::VIEW, STEP, self.sampling(), wgsl!("store.wgsl")];
        let pipeline = self.recorder.gpu.compute_pipeline(&[&shared, parts].concat(), entry, &groups)?;
        gpu::dispatch_pixels(&mut self.recorder.compute_pass("resolve layers", &groups), &pipeline, region.size());
        Ok(())
    }

    /// Blends what [`resolve`](Self::resolve) stored over the canvas.
    fn composite(&mut self) -> Result<()> {
        let (planes, samples) = (self.planes(), self.context.view.msaa.samples());
        let inputs = [0, 1].map(|plane| Binding::texture(plane as u32, ShaderStages::FRAGMENT, &planes[plane]));
        let bindings = self.recorder.gpu.bind(&inputs);
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let target = wgpu::ColorTargetState { blend, ..UserPass::COLOR_FORMAT.into() };
        let entry = if samples == 1 { "blend_pixel" } else { "blend_sample" };
        let depth =
            wgpu::DepthStencilState { depth_compare: Some(wgpu::CompareFunction::Always), ..mesh::depth_test(false) };
        let key = RenderPipelineKey::covering(vec![gpu::COMMON, wgsl!("composite.wgsl")], entry, Some(target));
        let pipeline = self
            .recorder
            .gpu
            .render_pipeline(RenderPipelineKey { depth: Some(depth), samples, ..key }, &[&bindings])?;
        let pass = self.canvas.pass(self.recorder, self.context);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings.group, &[]);
        pass.draw(0..3, 0..1);
        Ok(())
    }

    /// Two textures that hold the colours of two samples each.
    fn planes(&mut self) -> [wgpu::TextureView; 2] {
        let size = self.context.view.size;
        let sizes = [size, if self.context.view.msaa.samples() == 1 { [1, 1] } else { size }];
        let labels = ["first layered samples", "last layered samples"];
        [0, 1].map(|i| self.recorder.gpu.scratch_texture(labels[i], sizes[i], wgpu::TextureFormat::Rgba32Uint, 1).whole)
    }

    pub(crate) fn sampling(&self) -> Part {
        canvas::sampling(self.context.view.msaa.samples())
    }
}
