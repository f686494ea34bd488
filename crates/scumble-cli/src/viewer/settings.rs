//! The panel that sets how the scene is lit and drawn.

use eframe::egui::{self, Ui};
use scumble::glam::{EulerRot, Quat};
use scumble::{BlendedSort, Color, Environment, Msaa, OpaqueSort, ToneMapping, Transparency, View};

use scumble_egui::Viewport;

use super::document::Document;
use super::files::Files;
use super::widgets::{choice_row, color_button, section, slider_row};
use crate::Result;

pub const RESTING_QUALITY: u32 = 16;

pub fn show(ui: &mut Ui, document: &mut Document, viewport: &mut Viewport, files: &mut Files) -> Result {
    let Viewport { view, resting_quality, .. } = viewport;
    section(ui, "Environment", |ui| environment(ui, document, view, files));
    let (mut shadows, mut grid) = (document.shadows.are_on(), document.shows_grid());
    section(ui, "Light", |ui| {
        slider_row(ui, "Exposure", &mut view.exposure, -6.0..=6.0);
        use ToneMapping as T;
        let mappings = [(T::Neutral, "Neutral"), (T::Aces, "ACES"), (T::Agx, "AgX"), (T::None, "None")];
        choice_row(ui, "Tone mapping", &mut view.tone_mapping, &mappings);
        ui.horizontal(|ui| {
            ui.checkbox(&mut shadows, "Shadows")
                .on_hover_text("A panorama, or a scene with no lights, gets a sun, which is in the tree");
            let mut occludes = view.ambient_occlusion.is_some();
            if ui.checkbox(&mut occludes, "Ambient occlusion").changed() {
                let own = document.authored.ambient_occlusion.unwrap_or_default();
                view.ambient_occlusion = occludes.then_some(own);
            }
        });
    });
    section(ui, "Background", |ui| {
        ui.horizontal(|ui| {
            ui.checkbox(&mut grid, "Grid");
            let mut has_ground = view.ground.is_some();
            if ui.checkbox(&mut has_ground, "Ground").on_hover_text("It shows only the model's shadow").changed() {
                view.ground = has_ground.then(|| document.authored.ground.unwrap_or_default());
            }
            let mut is_plain = view.background.a > 0.0;
            if ui.checkbox(&mut is_plain, "Plain colour").changed() {
                let own = Some(document.authored.background).filter(|own| own.a > 0.0).unwrap_or(Color::WHITE);
                view.background = if is_plain { own } else { Color::TRANSPARENT };
            }
            if is_plain {
                ui.name_inputs("Background", |ui| color_button(ui, &mut view.background));
            }
        });
    });
    section(ui, "Rendering", |ui| {
        drawing(ui, view);
        let mut refines = *resting_quality > 1;
        ui.checkbox(&mut refines, "Refine while the camera rests");
        *resting_quality = if refines { RESTING_QUALITY } else { 1 };
        let mut simplifies = document.levels.are_wanted();
        if ui.checkbox(&mut simplifies, "Levels of detail").on_hover_text("Screenshots keep every triangle").changed() {
            document.levels.choice = Some(simplifies);
        }
    });
    if shadows != document.shadows.are_on() {
        document.shadows.switch(&mut document.scene, view, shadows)?;
    }
    Ok(document.scene.set_enabled(document.grid, grid)?)
}

/// The view's environment, or the one that it has by having none.
pub fn environment_of(document: &Document, view: &View) -> Environment {
    let implied = || Environment::studio().intensity(if document.shadows.has_lights() { 0.0 } else { 1.0 });
    view.environment.clone().unwrap_or_else(implied)
}

/// The same with another image, bright enough to be seen.
pub fn with_image(old: Environment, image: &Environment) -> Environment {
    let intensity = if old.intensity > 0.0 { old.intensity } else { 1.0 };
    old.with_image_of(image).intensity(intensity)
}

fn environment(ui: &mut Ui, document: &Document, view: &mut View, files: &mut Files) {
    let old = environment_of(document, view);
    let (mut new, mut resets) = (old.clone(), false);
    ui.horizontal(|ui| {
        if ui.button("Studio").clicked() {
            new = with_image(old.clone(), &Environment::studio());
        }
        if ui.button("Panorama…").on_hover_text("Or drop an .hdr or .exr file on the window").clicked() {
            files.ask_for_panorama(&document.inputs);
        }
        let is_changed = view.environment != document.authored.environment;
        resets = ui.add_enabled(is_changed, egui::Button::new("Reset")).clicked();
    });
    slider_row(ui, "Intensity", &mut new.intensity, 0.0..=4.0);
    let mut degrees = old.rotation.to_euler(EulerRot::YXZ).0.to_degrees().round() + 0.0;
    if slider_row(ui, "Rotation", &mut degrees, -180.0..=180.0).changed() {
        new.rotation = Quat::from_rotation_y(degrees.clamp(-179.99, 179.99).to_radians());
    }
    if ui.checkbox(&mut new.skybox, "Show it behind the scene").changed() && new.skybox {
        new = with_image(new, &old);
    }
    if new.skybox {
        slider_row(ui, "Blur", &mut new.skybox_blur, 0.0..=1.0);
    }
    if resets {
        view.environment.clone_from(&document.authored.environment);
    } else if new != old {
        view.environment = Some(new);
    }
}

fn drawing(ui: &mut Ui, view: &mut View) {
    use {BlendedSort as B, OpaqueSort as O, Transparency as T};
    let modes = [(T::Exact, "Exact"), (T::Weighted, "Weighted"), (T::Sorted, "Sorted")];
    let mut mode = view.transparency_in_effect();
    choice_row(ui, "Transparency", &mut mode, &modes);
    if mode != view.transparency_in_effect() {
        *view = view.clone().transparency(mode);
    }
    let opaque = [
        (O::State, "State"),
        (O::Submission, "Submission"),
        (O::FrontToBack, "Front to back"),
        (O::BackToFront, "Back to front"),
    ];
    choice_row(ui, "Opaque sort", &mut view.opaque_sort, &opaque);
    let blended = [(B::Depth, "Depth"), (B::Submission, "Submission"), (B::StateThenDepth, "State, then depth")];
    choice_row(ui, "Blended sort", &mut view.blended_sort, &blended);
    ui.horizontal(|ui| {
        let mut smooths = view.msaa != Msaa::Off;
        if ui.checkbox(&mut smooths, "MSAA").changed() {
            view.msaa = if smooths { Msaa::X4 } else { Msaa::Off };
        }
        ui.checkbox(&mut view.batching, "Batching");
        ui.checkbox(&mut view.culling, "Culling");
    });
}
