//! A small editor: two viewports on one scene, with a shared selection, gizmo and history.

use eframe::egui::{self, Ui};
use scumble::glam::DVec3;
use scumble::{Color, Content, Material, Mesh, Node, Scene};
use scumble_egui::{Editor, Event, Tool, Viewport};

struct App {
    scene: Scene,
    editor: Editor,
    viewports: [Viewport; 2],
    /// What the buttons add.
    shapes: Vec<Node>,
    status: String,
}

impl App {
    fn new() -> scumble::Result<Self> {
        let mut scene = Scene::new();
        scene.add(Node::new(Content::Grid(Default::default())))?;
        let material = scene.add_material(Material::new(Color::WHITE))?;
        let mut shapes = Vec::new();
        for (name, mesh, tint, x) in [
            ("cube", Mesh::cube(), [0.1, 0.3, 0.8], -1.6),
            ("sphere", Mesh::sphere(), [0.8, 0.5, 0.1], 0.0),
            ("cone", Mesh::cone(), [0.1, 0.6, 0.3], 1.6),
        ] {
            let shape = Node::mesh(scene.add_mesh(mesh)?, material).named(name).tint(tint);
            scene.add(shape.clone().at([x, 0.5, 0.0]))?;
            shapes.push(shape);
        }
        let mut plan = Viewport::new();
        plan.look_from(DVec3::Y);
        plan.set_orthographic(true);
        plan.frame_all();
        Ok(Self { scene, editor: Editor::new(), viewports: [Viewport::new(), plan], shapes, status: String::new() })
    }

    fn toolbar(&mut self, ui: &mut Ui) -> scumble::Result<()> {
        let Self { scene, editor, .. } = self;
        for (tool, name) in [(Tool::Move, "Move"), (Tool::Rotate, "Rotate"), (Tool::Scale, "Scale")] {
            ui.selectable_value(&mut editor.gizmo.tool, Some(tool), name);
        }
        ui.checkbox(&mut editor.gizmo.snap, "Snap");
        ui.separator();

        for shape in &self.shapes {
            if ui.button(format!("Add a {}", shape.name.as_deref().unwrap_or_default())).clicked() {
                let node = editor.history.add(scene, None, shape.clone().at([0.0, 0.5, 1.5]))?;
                editor.set_selection([node]);
            }
        }
        if ui.add_enabled(!editor.selection().is_empty(), egui::Button::new("Delete")).clicked() {
            editor.remove_selection(scene)?;
        }
        if ui.add_enabled(editor.history.can_undo(), egui::Button::new("Undo")).clicked() {
            editor.history.undo(scene);
        }
        if ui.add_enabled(editor.history.can_redo(), egui::Button::new("Redo")).clicked() {
            editor.history.redo(scene);
        }
        ui.label(&self.status);
        Ok(())
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let gpu = frame.wgpu_render_state().expect("eframe runs on wgpu");
        if let Err(error) = egui::Panel::top("tools").show(ui, |ui| ui.horizontal(|ui| self.toolbar(ui)).inner).inner {
            self.status = error.to_string();
        }
        egui::CentralPanel::default().show(ui, |ui| {
            ui.columns(2, |columns| {
                for (ui, viewport) in columns.iter_mut().zip(&mut self.viewports) {
                    for event in viewport.edit(ui, gpu, &mut self.scene, &mut self.editor).events {
                        if let Event::Hovered(hit) = event {
                            let name = hit.and_then(|hit| self.scene.name(hit.node).ok()?);
                            self.status = name.unwrap_or_default().into();
                        }
                    }
                }
            });
        });
    }
}

fn main() -> eframe::Result {
    let options = eframe::NativeOptions { wgpu_options: scumble_egui::wgpu_options(), ..Default::default() };
    eframe::run_native("Editor", options, Box::new(|_| Ok(Box::new(App::new()?))))
}
