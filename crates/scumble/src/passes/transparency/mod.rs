//! How blended surfaces reach the picture, in each of the view's transparency modes.
//!
//! A mode supplies the `write_color` that the colour stage of every drawable ends with, and decides how often the blended
//! items are drawn and into what. `sorted` leaves them to the hardware's blending; [`weighted`] and [`exact`] gather them
//! aside, resolve each pixel in compute, and composite the result.

mod exact;
mod layer;
mod uniform;
mod weighted;

pub(crate) use exact::Demand;
pub(crate) use layer::Layer;
use scumble_scene::Transparency;
use scumble_scene::internal::Phase;
pub(crate) use uniform::BlendingUniform;

use crate::draws::{Output, Role, SurfacePass, Surfaces};
use crate::error::Result;
use crate::gpu::{Recorder, Ticket};

enum Mode {
    Sorted,
    Weighted(weighted::Sums),
    Exact(Box<exact::Lists>),
}

/// The means to draw one view's blended items.
pub(crate) struct Blending {
    mode: Mode,
    /// With no glass.
    pub(crate) uniform: BlendingUniform,
}

/// Whether the hardware's share of the blended items has any in a role.
fn has_role(surfaces: &Surfaces<'_>, role: Role) -> bool {
    surfaces.queues[1].calls.iter().any(|call| Role::of(surfaces.scene.state(call.state)) == role)
}

/// The view's mode, unless there is so little to blend that every mode gives the same. Only the exact one can take media.
fn mode_in_effect(surfaces: &Surfaces<'_>) -> Transparency {
    let list = surfaces.scene.list;
    let states = list.items(Phase::Blended).iter().map(|item| list.state(item));
    let mut blended = states.filter(|state| Role::of(state) == Role::Blended);
    match [blended.next(), blended.next()] {
        _ if has_role(surfaces, Role::Medium) => Transparency::Exact,
        _ if surfaces.view.settings.visibility.ghost.is_some() => surfaces.view.settings.transparency_in_effect(),
        [None, _] => Transparency::Sorted,
        [Some(only), None] if surfaces.drawables.iter().any(|it| it.is_in_order(only)) => Transparency::Sorted,
        _ => surfaces.view.settings.transparency_in_effect(),
    }
}

impl Blending {
    /// Points a colour pass's blended surfaces at the view's mode. `layers` is how many fragments exact transparency
    /// makes room for, to each pixel.
    pub(crate) fn new(
        recorder: &mut Recorder<'_>,
        surfaces: &Surfaces<'_>,
        layers: f32,
        pass: &mut SurfacePass,
    ) -> Result<Self> {
        let (Surfaces { scene, view, .. }, mut uniform) = (*surfaces, BlendingUniform::default());
        let mode = match mode_in_effect(surfaces) {
            Transparency::Exact => {
                let has_only_media = view.settings.visibility.ghost.is_none()
                    && scene.list.states_in_use().all(|state| Role::of(state) != Role::Blended);
                let lists =
                    exact::Lists::new(recorder, surfaces, if has_only_media { 0.0 } else { layers }, &mut uniform)?;
                pass.inputs.add(lists.inputs.clone());
                pass.blended.module = "passes::transparency::exact_append";
                Mode::Exact(Box::new(lists))
            }
            Transparency::Weighted => {
                pass.blended = Output { module: "passes::transparency::weighted_sum", blend: Some(weighted::SUM) };
                Mode::Weighted(weighted::Sums::new(recorder, scene, view, &mut uniform))
            }
            _ => {
                pass.blended.module = "passes::transparency::sorted";
                return Ok(Self { mode: Mode::Sorted, uniform });
            }
        };
        pass.inputs.add(uniform.upload(recorder)?);
        Ok(Self { mode, uniform })
    }

    /// Whether drawing closes the frame's pass.
    pub(crate) fn interrupts(&self) -> bool {
        !matches!(self.mode, Mode::Sorted)
    }

    /// Draws the blended items of one render layer. `uniform` is this one's own, or one that peels them.
    pub(crate) fn draw(&self, layer: &mut Layer<'_, '_>, uniform: BlendingUniform) -> Result<()> {
        match &self.mode {
            _ if !layer.has_blended() => {}
            Mode::Sorted => layer.draw(Role::Blended)?,
            Mode::Weighted(sums) => sums.draw(layer, uniform)?,
            Mode::Exact(lists) => lists.draw(layer, uniform)?,
        }
        Ok(())
    }

    /// Asks how many layers to a pixel exact transparency needed, if it was in use. The frame's pass must be closed.
    pub(crate) fn demand(&self, recorder: &mut Recorder<'_>) -> Option<Ticket<Demand>> {
        if let Mode::Exact(lists) = &self.mode { Some(lists.demand(recorder)) } else { None }
    }
}
