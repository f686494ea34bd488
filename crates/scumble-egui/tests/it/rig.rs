//! A window with a viewport in it, and a hand to work it.

use std::sync::{Arc, OnceLock};

use egui::{Key, Modifiers, PointerButton, Pos2, Rect, UiBuilder, pos2, vec2};
use egui_kittest::Harness;
use egui_wgpu::{RenderState, Renderer, WgpuConfiguration};
use scumble::glam::DVec3;
use scumble::*;
use scumble_egui::{Editor, Event, Viewport};

/// The viewport, in points. It shows 40 points to a unit, with the world's origin at [`MIDDLE`].
pub const AREA: Rect = Rect { min: pos2(50.0, 30.0), max: pos2(370.0, 270.0) };
pub const MIDDLE: Pos2 = pos2(210.0, 150.0);

/// The point of the window that shows this X and Y.
pub fn at(x: f32, y: f32) -> Pos2 {
    MIDDLE + 40.0 * vec2(x, -y)
}

/// The device that eframe makes when it is asked for nothing. The tests share it, and so their pipelines.
pub fn gpu() -> RenderState {
    static GPU: OnceLock<RenderState> = OnceLock::new();
    GPU.get_or_init(|| gpu_with(&WgpuConfiguration::default())).clone()
}

pub fn gpu_with(options: &WgpuConfiguration) -> RenderState {
    let instance = pollster::block_on(options.wgpu_setup.new_instance());
    pollster::block_on(RenderState::create(options, &instance, None, Default::default())).expect("an adapter")
}

/// The shared device, with an egui renderer that no other test uses.
pub fn own_gpu() -> RenderState {
    let gpu = gpu();
    let renderer = Renderer::new(&gpu.device, gpu.target_format, Default::default());
    RenderState { renderer: Arc::new(egui::mutex::RwLock::new(renderer)), ..gpu }
}

pub struct Host {
    pub gpu: RenderState,
    pub scene: Scene,
    pub editor: Editor,
    /// Whether the viewports are shown without the editor.
    pub only_looks: bool,
    pub viewports: Vec<(Rect, Viewport)>,
    pub events: Vec<Event>,
    pub redraws: usize,
}

pub struct Rig(pub Harness<'static, Host>);

impl std::ops::Deref for Rig {
    type Target = Host;

    fn deref(&self) -> &Host {
        self.0.state()
    }
}

impl std::ops::DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut Host {
        self.0.state_mut()
    }
}

/// Orthographic, from +Z.
pub fn front_view() -> View {
    let camera = Camera::look_at([0.0, 0.0, 10.0], DVec3::ZERO, DVec3::Y);
    View::new(camera.with_projection(Projection::orthographic(6.0)), [1, 1]).msaa(Msaa::Off)
}

/// An unlit red unit cube.
pub fn cube(scene: &mut Scene) -> Node {
    Node::mesh(scene.add_mesh(Mesh::cube()).unwrap(), scene.add_material(Material::unlit(Color::RED)).unwrap())
}

pub fn cubes_at<const N: usize>(positions: [[f64; 3]; N]) -> (Scene, [NodeId; N]) {
    let mut scene = Scene::new();
    let cube = cube(&mut scene);
    let nodes = positions.map(|position| scene.add(cube.clone().at(position)).unwrap());
    (scene, nodes)
}

impl Rig {
    pub fn new(scene: Scene) -> Self {
        Self::with(gpu(), scene, 1.0)
    }

    pub fn with(gpu: RenderState, scene: Scene, scale: f32) -> Self {
        let viewports = vec![(AREA, Viewport::with_view(front_view()))];
        let host =
            Host { gpu, scene, editor: Editor::new(), only_looks: false, viewports, events: Vec::new(), redraws: 0 };
        let show = |ui: &mut egui::Ui, host: &mut Host| {
            for (area, viewport) in &mut host.viewports {
                let mut ui = ui.new_child(UiBuilder::new().max_rect(*area));
                let response = match host.only_looks {
                    true => viewport.show(&mut ui, &host.gpu, &host.scene),
                    false => viewport.edit(&mut ui, &host.gpu, &mut host.scene, &mut host.editor),
                };
                host.events.extend(response.events);
                host.redraws += usize::from(response.redrawn);
            }
            // With this, an answer always comes in the next frame.
            host.gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        };
        let builder = Harness::builder().with_size([640.0, 320.0]).with_pixels_per_point(scale);
        let mut rig = Self(builder.with_step_dt(0.05).with_max_steps(200).build_ui_state(show, host));
        rig.settle();
        rig
    }

    pub fn viewport(&mut self) -> &mut Viewport {
        &mut self.viewports[0].1
    }

    /// Runs frames until none is asked for, and then lets enough time pass that the next click is no double one.
    pub fn settle(&mut self) {
        self.0.run();
        self.0.run_steps(12);
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool, modifiers: Modifiers) {
        self.0.event(egui::Event::ModifiersChanged(modifiers));
        self.0.hover_at(pos);
        self.0.event(egui::Event::PointerButton { pos, button, pressed, modifiers });
    }

    /// Presses at the first point, moves through the rest, and lets go.
    pub fn stroke(&mut self, button: PointerButton, modifiers: Modifiers, points: &[Pos2]) {
        self.button(points[0], button, true, modifiers);
        points.iter().for_each(|&point| self.0.hover_at(point));
        self.button(points[points.len() - 1], button, false, modifiers);
        self.0.event(egui::Event::ModifiersChanged(Modifiers::NONE));
        self.settle();
    }

    pub fn click(&mut self, point: Pos2) {
        self.stroke(PointerButton::Primary, Modifiers::NONE, &[point]);
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.drag_with(Modifiers::NONE, from, to);
    }

    pub fn drag_with(&mut self, modifiers: Modifiers, from: Pos2, to: Pos2) {
        self.stroke(PointerButton::Primary, modifiers, &[from, from.lerp(to, 0.4), to]);
    }

    pub fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn select(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        self.editor.set_selection(nodes);
        self.settle();
    }

    /// Where a point of a node is in the world.
    pub fn world(&self, node: NodeId, point: impl Into<DVec3>) -> DVec3 {
        self.scene.world_transform(node).unwrap().transform_point3(point.into())
    }

    pub fn count(&self, wanted: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|event| wanted(event)).count()
    }
}

#[track_caller]
pub fn assert_near(found: DVec3, expected: impl Into<DVec3>) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, 1e-4), "{found} is not {expected}");
}
