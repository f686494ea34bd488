//! A host with a window and a device of its own, and no egui. It draws a sheet of water with its own pipeline, against
//! the depth of Scumble's frame. Drag to orbit, and scroll to zoom.

mod water;

use std::sync::Arc;

use scumble::glam::DVec2;
use scumble::{Color, Material, Mesh, Node, Orbit, Renderer, Scene, Settings, Target, UserPass, View, wgpu};
use water::Water;
use winit::application::ApplicationHandler;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

struct Host {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    water: Water,
    scene: Scene,
    view: View,
    orbit: Orbit,
    cursor: DVec2,
    is_dragging: bool,
}

fn build_scene() -> Result<Scene> {
    let mut scene = Scene::new();
    let (cone, ball) = (scene.add_mesh(Mesh::cone())?, scene.add_mesh(Mesh::sphere())?);
    let rock = scene.add_material(Material::new([0.6, 0.35, 0.2]).roughness(0.8))?;
    let bubble = scene.add_material(Material::new(Color::rgba(1.0, 0.2, 0.3, 0.6)).roughness(0.1))?;
    scene.add(Node::mesh(cone, rock).at([-0.5, 0.2, 0.0]).scaled([2.0; 3]))?;
    scene.add(Node::mesh(cone, rock).at([1.0, -0.15, -0.7]).scaled([1.3; 3]))?;
    scene.add(Node::mesh(ball, bubble).at([0.9, 0.2, 0.8]))?;
    Ok(scene)
}

impl Host {
    fn new(event_loop: &ActiveEventLoop) -> Result<Self> {
        let window = Arc::new(event_loop.create_window(Window::default_attributes().with_title("A winit host"))?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone())?;
        let wishes = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wishes))?;
        let descriptor = Settings::default().device_descriptor(&adapter);
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        // It has no size yet, so the first frame configures it.
        let configuration = surface.get_default_config(&adapter, 0, 0).ok_or("the adapter cannot present")?;

        let scene = build_scene()?;
        let view = View::framing(&scene, window.inner_size().into()).background([0.02, 0.025, 0.04]);
        Ok(Self {
            renderer: Renderer::new(&device, &queue),
            water: Water::new(&device, view.msaa.samples()),
            orbit: Orbit::new(&view, &scene),
            cursor: DVec2::ZERO,
            is_dragging: false,
            window,
            surface,
            configuration,
            device,
            queue,
            scene,
            view,
        })
    }

    fn draw(&mut self) -> Result {
        self.view.size = self.window.inner_size().into();
        self.view.scale_factor = self.window.scale_factor() as f32;
        if self.view.size.contains(&0) {
            return Ok(());
        }
        if [self.configuration.width, self.configuration.height] != self.view.size {
            [self.configuration.width, self.configuration.height] = self.view.size;
            self.surface.configure(&self.device, &self.configuration);
        }
        let frame = match self.surface.get_current_texture() {
            wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame) => frame,
            wgpu::CurrentSurfaceTexture::Outdated => {
                self.surface.configure(&self.device, &self.configuration);
                self.window.request_redraw();
                return Ok(());
            }
            _ => return Ok(()),
        };

        // The host's draws come after the opaque items and before the blended ones.
        self.water.update(&self.queue, &UserPass::of(&self.scene, &self.view)?);
        let color = frame.texture.create_view(&Default::default());
        let target = Target::new(&color).user_pass(|pass, _| self.water.draw(pass));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.renderer.render(&mut encoder, &self.scene, &self.view, target)?;
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
        Ok(())
    }

    fn steer(&mut self, event: WindowEvent) {
        let Self { orbit, view, .. } = self;
        let before = view.camera;
        match event {
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => self.is_dragging = state.is_pressed(),
            WindowEvent::CursorMoved { position, .. } => {
                let last = std::mem::replace(&mut self.cursor, DVec2::new(position.x, position.y));
                if self.is_dragging {
                    orbit.rotate(view, orbit.target(view), 0.008 * (self.cursor - last));
                }
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / 40.0,
                };
                orbit.zoom(view, orbit.point_at(view, self.cursor), 1.2f64.powf(notches));
            }
            _ => {}
        }
        if view.camera != before {
            self.window.request_redraw();
        }
    }
}

/// `None` until there is a window, and the error that ended the program after that.
struct App(Option<Result<Host>>);

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.0.get_or_insert_with(|| Host::new(event_loop)).is_err() {
            event_loop.exit();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(Ok(host)) = &mut self.0 else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Resized(_) => host.window.request_redraw(),
            WindowEvent::RedrawRequested => {
                if let Err(error) = host.draw() {
                    self.0 = Some(Err(error));
                    event_loop.exit();
                }
            }
            event => host.steer(event),
        }
    }
}

fn main() -> Result {
    let mut app = App(None);
    EventLoop::new()?.run_app(&mut app)?;
    app.0.transpose().map(drop)
}
