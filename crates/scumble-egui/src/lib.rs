//! A 3D view for egui, drawn by Scumble on eframe's own device.
//!
//! A [`Viewport`] shows a scene that the host owns, with an orbit camera and picking. With an [`Editor`] it also has a
//! selection, a gizmo and undo.
//!
//! ```no_run
//! use scumble::Scene;
//! use scumble_egui::{Editor, Viewport};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let mut scene = Scene::new();
//!     scumble::import::load(&mut scene, "Fox.glb")?;
//!     let (mut viewport, mut editor) = (Viewport::new(), Editor::new());
//!
//!     let options = eframe::NativeOptions { wgpu_options: scumble_egui::wgpu_options(), ..Default::default() };
//!     Ok(eframe::run_ui_native("Fox", options, move |ui, frame| {
//!         let gpu = frame.wgpu_render_state().expect("eframe runs on wgpu");
//!         viewport.edit(ui, gpu, &mut scene, &mut editor);
//!     })?)
//! }
//! ```

mod compass;
mod cube;
mod device;
mod editing;
mod editor;
mod event;
mod gesture;
mod gizmo;
mod keys;
mod measuring;
mod mode;
mod navigation;
mod pass;
mod picking;
mod picture;
mod points;
mod screen;
mod sectioning;
mod skeleton;
mod viewport;
mod walking;

pub use device::{wgpu_options, with_renderer};
pub use editor::Editor;
pub use event::{Click, Event, ViewportResponse};
pub use gizmo::{Axes, Gizmo, Pivot, Tool};
pub use keys::Shortcuts;
pub use mode::Mode;
pub use picture::warm;
pub use viewport::Viewport;
pub use {egui, egui_wgpu, scumble};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/guides/editor.md")]
struct Guide;
