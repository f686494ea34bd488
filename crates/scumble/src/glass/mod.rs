//! Glass: surfaces that write depth, and show a refracted copy of what lies behind them.
//!
//! A first drawing finds the depths of the nearest few glass surfaces at each pixel. The layers are then built up from
//! the farthest, a *turn* each: the blended fragments behind that layer, a copy of the picture so far, the layer itself.
//! What blends in front of all glass has the last turn. All of this is per pixel, so glass may cross and nest.

use wgpu::{BufferUsages, ShaderStages};

use crate::context::Context;
use crate::error::Result;
use crate::gpu::{self, Binding, Part, Recorder, ScratchTexture, wgsl};
use crate::shading;
use crate::transparency::{Role, STEP, Stage, Step};

const CELLS: Part = wgsl!("cells.wgsl");
const TURNS: Part = wgsl!("turns.wgsl");
/// Declares the `take_turn` of blended layers.
pub(crate) const SPLITTING: [Part; 2] = [CELLS, TURNS];
/// Declares the `deliver` of glass.
pub(crate) const DELIVERY: [Part; 3] = [CELLS, TURNS, wgsl!("deliver.wgsl")];
/// Declares `glass_color`. It needs the surface and lighting parts, and the glass's `deliver`.
pub(crate) const SHADING: [Part; 2] = [wgsl!("backdrop.wgsl"), wgsl!("shade.wgsl")];

/// The most layers that `cells.wgsl` has room for.
const MAX_LAYERS: u32 = 4;
const CELL: u64 = 4 * (MAX_LAYERS as u64 + 2);
/// The levels of the copy, each half the size of the one before.
const LEVELS: u32 = 9;
/// `FINDING_DEPTHS` in `turns.wgsl`.
const FINDING_DEPTHS: u32 = u32::MAX;

pub(crate) struct Glass {
    cells: wgpu::Buffer,
    backdrop: ScratchTexture,
}

impl Glass {
    pub(crate) fn new(
        recorder: &mut Recorder<'_>,
        context: &Context<'_>,
        step: &mut Step,
        bindings: &mut Vec<Binding>,
    ) -> Result<Self> {
        let view = context.view;
        // A cell is one pixel, unless that many would not fit a binding.
        let size =
            |shift: u32| 4 + CELL * view.size.iter().map(|side| u64::from(side.div_ceil(1 << shift))).product::<u64>();
        let largest = recorder.gpu.limits.max_storage_buffer_binding_size.min(recorder.gpu.limits.max_buffer_size);
        step.glass_cell_shift = (0..8).find(|&shift| size(shift) + 256 <= largest).unwrap_or(8);
        step.glass_layers = view.glass_layers.clamp(1, MAX_LAYERS);
        step.refracts = view.refraction.into();
        let glass = Self {
            cells: recorder.scratch("glass depths", size(step.glass_cell_shift), BufferUsages::STORAGE)?,
            backdrop: recorder.gpu.scratch_texture("backdrop", view.size, wgpu::TextureFormat::Rgba32Uint, LEVELS),
        };
        bindings.push(Binding::write(6, ShaderStages::FRAGMENT, &glass.cells));
        bindings.push(Binding::texture(7, ShaderStages::FRAGMENT, &glass.backdrop.whole));
        Ok(glass)
    }

    /// Draws a render layer's glass, and has `blend` draw its blended items in each turn.
    pub(crate) fn draw(
        &self,
        stage: &mut Stage<'_, '_>,
        step: Step,
        blend: impl Fn(&mut Stage<'_, '_>, Step) -> Result<()>,
    ) -> Result<()> {
        if !stage.has(Role::Glass) {
            return blend(stage, Step { glass_layers: 0, ..step });
        }
        stage.canvas.close();
        stage.recorder.encoder.clear_buffer(&self.cells, 0, None);
        stage.draw_in_step(Role::Glass, Step { turn: FINDING_DEPTHS, ..step })?;
        for turn in (1..=step.glass_layers).rev() {
            blend(stage, Step { turn, ..step })?;
            self.copy(stage, step)?;
            stage.draw_in_step(Role::Glass, Step { turn, ..step })?;
        }
        blend(stage, Step { turn: 0, ..step })
    }

    /// Copies the canvas, and blurs the copy level by level.
    fn copy(&self, stage: &mut Stage<'_, '_>, step: Step) -> Result<()> {
        const COMPUTE: ShaderStages = ShaderStages::COMPUTE;
        stage.canvas.close();
        let (view, levels) = (stage.context.view, &self.backdrop.levels);
        let background = stage.recorder.uniform("background", &view.background.premultiplied())?;
        let sources = [
            step.upload(stage.recorder)?,
            Binding::texture(1, COMPUTE, &stage.canvas.color),
            Binding::texture(2, COMPUTE, &stage.canvas.depth),
            Binding::uniform(3, COMPUTE, &background),
            Binding::write(6, COMPUTE, &self.cells),
        ];
        let shader = [gpu::COMMON, shading::VIEW, STEP, stage.sampling(), CELLS, wgsl!("copy.wgsl")];
        let gpu = &mut *stage.recorder.gpu;
        let (uniforms, sources) = (gpu.bind(&stage.context.uniforms), gpu.bind(&sources));
        let mut steps = Vec::new();
        for (number, level) in levels.iter().enumerate() {
            let mut own = vec![Binding::storage_texture(0, COMPUTE, level)];
            if number > 0 {
                own.extend([
                    Binding::texture(1, COMPUTE, &levels[number - 1]),
                    Binding::texture(2, COMPUTE, &levels[0]),
                ]);
            }
            let (own, entry) = (gpu.bind(&own), if number == 0 { "copy_frame" } else { "halve_copy" });
            steps.push((gpu.compute_pipeline(&shader, entry, &[&uniforms, &own, &sources])?, own));
        }
        let mut pass = stage.recorder.compute_pass("backdrop", &[&uniforms, &steps[0].1, &sources]);
        for (number, (pipeline, own)) in steps.iter().enumerate() {
            pass.set_bind_group(1, &own.group, &[]);
            gpu::dispatch_pixels(&mut pass, pipeline, view.size.map(|side| side.div_ceil(1 << number)));
        }
        Ok(())
    }
}
