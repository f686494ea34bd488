//! `scumble view`: a window around the viewport widget.

mod app;
mod commands;
mod cutting;
mod data;
mod document;
mod files;
mod help;
mod inspector;
mod kinship;
mod levels;
mod menus;
mod outline;
mod pipelines;
mod review;
mod robots;
mod saving;
mod settings;
mod shadows;
mod showing;
mod statistics;
mod status;
mod still;
mod task;
#[cfg(test)]
mod tests;
mod timeline;
mod toolbar;
mod tree;
mod watch;
mod widgets;

use app::App;
use eframe::egui;

use crate::Result;
use crate::inputs::Inputs;

pub fn run(inputs: Inputs) -> Result {
    let size = inputs.view.size.unwrap_or([1440, 810]).map(|side| side.min(8192) as f32);
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default().with_inner_size(size).with_min_inner_size([480.0, 320.0]),
        wgpu_options: scumble_egui::wgpu_options(),
        ..Default::default()
    };
    let start = |context: &eframe::CreationContext<'_>| {
        let gpu = context.wgpu_render_state.clone().ok_or("eframe has no wgpu device")?;
        let cache = dirs::cache_dir().map(|folder| folder.join("scumble"));
        Ok(Box::new(App::new(&context.egui_ctx, gpu, inputs, cache.as_deref())) as Box<dyn eframe::App>)
    };
    eframe::run_native("Scumble", options, Box::new(start)).map_err(|error| {
        let cause = match &error {
            // winit's own message starts with a path in its source.
            eframe::Error::WinitEventLoop(_) => no_display(),
            _ => error.to_string(),
        };
        format!("cannot open a window: {cause}. To draw into a file, use `scumble render INPUT -o picture.png`").into()
    })
}

fn no_display() -> String {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    match (variable("DISPLAY"), variable("WAYLAND_DISPLAY")) {
        (Some(display), _) => format!("the display {display:?} does not answer, or the X11 libraries are missing"),
        (None, Some(_)) if cfg!(feature = "wayland") => "the Wayland compositor does not answer".into(),
        (None, Some(_)) => "there is no X11 display, and this build lacks the `wayland` feature".into(),
        (None, None) => "there is no display".into(),
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn on_exit(&mut self) {
        self.files.pipelines.save();
    }
}
