//! Glass: surfaces that write depth, and show a refracted copy of what lies behind them.
//!
//! This is depth peeling. A first drawing finds the depths of the nearest few glass surfaces at each pixel. The picture is
//! then built up from the farthest *peel layer*: the blended fragments behind that glass, a copy of the picture so far, the
//! glass itself. What blends in front of all glass comes last. All of this is per pixel, so glass may cross and nest.

use scumble_scene::internal::WindowRole;
use scumble_scene::internal::methods::*;
use wgpu::BufferUsages;

use super::transparency::{Blending, BlendingUniform, Layer};
use crate::draws::{Output, Role, SurfacePass};
use crate::error::Result;
use crate::gpu::{Commands, Inputs, Recorder, ScratchTexture, Workgroups};
use crate::view::GpuView;

/// The most layers that `cells.wesl` has room for.
const MAX_LAYERS: u32 = 4;
const CELL: u64 = 4 * (MAX_LAYERS as u64 + 2);
/// The levels of the copy, each half the size of the one before.
const LEVELS: u32 = 9;
/// `FINDING_DEPTHS` in `peel.wesl`.
const FINDING_DEPTHS: u32 = u32::MAX;

pub(crate) struct Glass {
    cells: wgpu::Buffer,
    backdrop: ScratchTexture,
    /// Where the reduced picture of a still keeps its copies for the tiles.
    kept: Option<ScratchTexture>,
    /// That of the blended phase, with the numbers of glass.
    uniform: BlendingUniform,
}

impl Glass {
    /// Has a colour pass peel its glass and its blended surfaces.
    pub(crate) fn new(
        recorder: &mut Recorder<'_>,
        view: &GpuView<'_>,
        blending: &Blending,
        pass: &mut SurfacePass,
    ) -> Result<Self> {
        // A cell is one pixel, unless that many would not fit a binding.
        let size = |shift: u32| {
            4 + CELL * view.size().map(|side| u64::from(side.div_ceil(1 << shift))).iter().product::<u64>()
        };
        let glass_cell_shift = (0..8).find(|&shift| size(shift) + 256 <= recorder.gpu.largest_binding()).unwrap_or(8);
        let uniform = BlendingUniform {
            glass_cell_shift,
            glass_layers: view.settings.glass_layers.clamp(1, MAX_LAYERS),
            refracts: view.settings.refraction.into(),
            ..blending.uniform
        };
        let cells = recorder.scratch("glass depths", size(glass_cell_shift), BufferUsages::STORAGE)?;
        let backdrop = recorder.gpu.scratch_texture("backdrop", view.size(), wgpu::TextureFormat::Rgba32Uint, LEVELS);
        pass.glass = Output { module: "passes::glass::shade", blend: None };
        pass.inputs.add(uniform.upload(recorder)?);
        let peeling = Inputs::new().define("PEELED", true).define("peeling", "passes::glass::peel");
        pass.inputs.add(peeling.bind("glass_cells", &cells).bind("backdrop", &backdrop.whole));

        let role = view.settings.window().role;
        let reduced = if let WindowRole::Tile(size) = role { size } else { view.size() };
        let quarters = (role != WindowRole::Whole).then(|| {
            let size = reduced.map(|side| 2 * side.next_multiple_of(1 << (LEVELS - 1)));
            recorder.gpu.scratch_texture("backdrops of a still", size, wgpu::TextureFormat::Rgba32Uint, LEVELS)
        });
        pass.inputs.add(Inputs::new().bind_list("reduced_backdrops", quarters.iter().map(|it| &it.whole)));
        Ok(Self { cells, backdrop, kept: quarters.filter(|_| role == WindowRole::Reduced), uniform })
    }

    /// Draws a render layer's glass, and its blended items in each peel layer.
    pub(crate) fn draw(&self, layer: &mut Layer<'_, '_>, blending: &Blending) -> Result<()> {
        let draw = |layer: &mut Layer<'_, '_>, role, uniform: BlendingUniform| {
            if layer.has(role) || layer.has_blended() {
                layer.targets.close(layer.recorder)?;
                uniform.upload(layer.recorder)?;
            }
            match role {
                Role::Blended => blending.draw(layer, uniform),
                _ => layer.draw(role),
            }
        };
        if !layer.has(Role::Glass) {
            return draw(layer, Role::Blended, BlendingUniform { glass_layers: 0, ..self.uniform });
        }
        let peeling = |peel_layer| BlendingUniform { peel_layer, ..self.uniform };
        layer.targets.close(layer.recorder)?;
        layer.recorder.commands.clear_buffer(&self.cells, 0, None);
        draw(layer, Role::Glass, peeling(FINDING_DEPTHS))?;
        for peel_layer in (1..=self.uniform.glass_layers).rev() {
            draw(layer, Role::Blended, peeling(peel_layer))?;
            self.copy(layer)?;
            self.keep(&mut layer.recorder.commands, peel_layer - 1);
            draw(layer, Role::Glass, peeling(peel_layer))?;
        }
        draw(layer, Role::Blended, peeling(0))
    }

    /// Puts the copy in one quarter of those that are kept, if any are.
    fn keep(&self, commands: &mut Commands<'_>, quarter: u32) {
        let Some(kept) = &self.kept else { return };
        let (from, to) = (self.backdrop.whole.texture(), kept.whole.texture());
        for mip_level in 0..LEVELS {
            let size = from.size().mip_level_size(mip_level, wgpu::TextureDimension::D2);
            let origin = wgpu::Origin3d { x: quarter % 2 * size.width, y: quarter / 2 * size.height, z: 0 };
            let source = wgpu::TexelCopyTextureInfo { mip_level, ..from.as_image_copy() };
            commands.copy_texture_to_texture(
                source,
                wgpu::TexelCopyTextureInfo { texture: to, origin, ..source },
                size,
            );
        }
    }

    /// Copies the picture so far, and blurs the copy level by level.
    fn copy(&self, layer: &mut Layer<'_, '_>) -> Result<()> {
        layer.targets.close(layer.recorder)?;
        let (recorder, view, levels) = (&mut *layer.recorder, layer.surfaces.view, &self.backdrop.levels);
        let sources = (self.uniform.upload(recorder)?)
            .bind("frame_color", &layer.targets.color)
            .bind("frame_depth", &layer.targets.depth)
            .bind("background", &recorder.uniform("background", &view.settings.background.premultiplied())?)
            .bind("glass_cells", &self.cells)
            .bind("whole", &levels[0]);
        let mut steps = Vec::new();
        for (number, level) in levels.iter().enumerate() {
            let own = Inputs::new().bind("level", level).bind("larger", &levels[number.saturating_sub(1)]);
            let entry = if number == 0 { "passes::glass::copy::copy_frame" } else { "passes::glass::copy::halve_copy" };
            let workgroups = Workgroups::Pixels(view.size().map(|side| side.div_ceil(1 << number)));
            steps.push(recorder.dispatch(entry, &[&view.inputs, &sources, &own], workgroups)?);
        }
        recorder.compute_pass("backdrop", &steps);
        Ok(())
    }
}
