//! A device, and the canvas that it draws on. A model outlives it.

use std::sync::Arc;

use js_sys::Function;
use scumble::{Color, DrawingStyle, Refinement, Renderer, Settings, Target, View, wgpu};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::model::Model;

#[wasm_bindgen]
pub struct Canvas {
    device: wgpu::Device,
    queue: wgpu::Queue,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    renderer: Renderer,
    refinement: Refinement,
    /// How often exact transparency had made more room when the picture was last checked.
    growths: u64,
}

/// A function of the page's.
struct Callback(Function);

// SAFETY: A page has one thread.
unsafe impl Send for Callback {}
// SAFETY: The same.
unsafe impl Sync for Callback {}

impl Callback {
    fn call(&self, message: &str) {
        _ = self.0.call1(&JsValue::NULL, &message.into());
    }
}

impl Canvas {
    pub(crate) fn submit<T>(&mut self, record: impl FnOnce(&mut Self, &mut wgpu::CommandEncoder) -> T) -> T {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let outcome = record(self, &mut encoder);
        self.queue.submit([encoder.finish()]);
        outcome
    }

    pub(crate) fn renderer(&mut self) -> &mut Renderer {
        &mut self.renderer
    }
}

/// The view as a page shows it.
fn shown(model: &Model, is_on_dark: bool) -> View {
    let mut view = model.view.clone();
    if let Some(drawing) = view.drawing.filter(|it| it.style != DrawingStyle::Shaded && view.background.a == 0.0) {
        view.background = drawing.paper;
    }
    if is_on_dark && view.background.a <= 0.5 {
        view.guides.color.get_or_insert(Color::WHITE);
    }
    view
}

#[wasm_bindgen]
impl Canvas {
    /// Both functions get a message.
    pub async fn open(element: web_sys::HtmlCanvasElement, on_lost: Function, on_error: Function) -> Result<Canvas> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(element))?;
        let adapter = instance.request_adapter(&Default::default()).await?;
        let (device, queue) = adapter.request_device(&Settings::default().device_descriptor(&adapter)).await?;
        let (on_lost, on_error) = (Callback(on_lost), Callback(on_error));
        device.set_device_lost_callback(move |_, message| on_lost.call(&message));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| on_error.call(&error.to_string())));
        let mut configuration =
            surface.get_default_config(&adapter, 0, 0).ok_or_else(|| JsError::new("the canvas cannot be drawn on"))?;
        configuration.alpha_mode = wgpu::CompositeAlphaMode::PreMultiplied;
        let renderer = Renderer::new(&device, &queue);
        Ok(Self { device, queue, surface, configuration, renderer, refinement: Refinement::new(), growths: 0 })
    }

    pub fn largest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Draws a picture as quickly as it can or, if it `rests`, adds to it. Returns whether there is more to add.
    pub fn draw(&mut self, model: &Model, rests: bool, is_on_dark: bool) -> Result<bool> {
        let (view, scene) = (shown(model, is_on_dark), &model.scene);
        if [self.configuration.width, self.configuration.height] != view.size {
            [self.configuration.width, self.configuration.height] = view.size;
            self.surface.configure(&self.device, &self.configuration);
        }
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            return Err(JsError::new("the canvas cannot be drawn on"));
        };
        let (color, is_fine) =
            (frame.texture.create_view(&Default::default()), (view.quality, view.supersampling) != (1, 1));
        self.submit(|Self { renderer, refinement, .. }, encoder| match rests && is_fine {
            true => renderer.refine(encoder, scene, &view, Target::new(&color), refinement),
            false => renderer.render(encoder, scene, &view.quality(1).supersampling(1), Target::new(&color)),
        })?;
        self.queue.present(frame);
        Ok(is_fine && !(rests && self.refinement.is_done()))
    }

    /// Whether the last picture, which the GPU has finished, lacked room for blended surfaces that the next will have.
    pub fn is_outgrown(&mut self) -> bool {
        let growths = scumble::internal::fragment_room(&mut self.renderer).growths;
        let has_grown = std::mem::replace(&mut self.growths, growths) < growths;
        if has_grown {
            self.refinement.restart();
        }
        has_grown
    }

    /// Resolves when the GPU has done all that it was given.
    pub fn idle(&self) -> js_sys::Promise {
        js_sys::Promise::new(&mut |resolve, _| {
            let resolve = Callback(resolve);
            self.queue.on_submitted_work_done(move || resolve.call(""));
        })
    }

    pub fn destroy(&self) {
        self.device.destroy();
    }
}
