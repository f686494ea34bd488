//! eframe's device, and the one renderer that all viewports on it share.

use std::sync::{Arc, Mutex, PoisonError};

use egui_wgpu::{RenderState, WgpuConfiguration, WgpuSetup};
use scumble::{Renderer, Settings};

/// The value for eframe's `NativeOptions::wgpu_options` that asks for the features and limits that make Scumble fast.
///
/// Viewports work without it, on slower paths and with smaller scenes.
pub fn wgpu_options() -> WgpuConfiguration {
    let mut options = WgpuConfiguration::default();
    if let WgpuSetup::CreateNew(setup) = &mut options.wgpu_setup {
        setup.device_descriptor = Arc::new(|adapter| Settings::default().device_descriptor(adapter));
    }
    options
}

/// Lives among the resources of egui's own renderer, and so exactly as long as the device is in use.
struct Shared(Arc<Mutex<Renderer>>);

/// Calls `use_renderer` with the renderer that all viewports on this device share, so that a scene is on the GPU once.
///
/// Use it to bind a texture of your own, or to put a renderer with other [`Settings`] in its place. Do not show a
/// viewport from within it.
pub fn with_renderer<T>(gpu: &RenderState, use_renderer: impl FnOnce(&mut Renderer) -> T) -> T {
    let fresh = || Shared(Arc::new(Mutex::new(Renderer::new(&gpu.device, &gpu.queue))));
    let shared = gpu.renderer.write().callback_resources.entry().or_insert_with(fresh).0.clone();
    use_renderer(&mut shared.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Submits what `record` records. That includes uploads, so it is submitted even if it ends in an error.
pub(crate) fn submit<T>(
    gpu: &RenderState,
    record: impl FnOnce(&mut Renderer, &mut scumble::wgpu::CommandEncoder) -> T,
) -> T {
    with_renderer(gpu, |renderer| {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let result = record(renderer, &mut encoder);
        gpu.queue.submit([encoder.finish()]);
        result
    })
}
