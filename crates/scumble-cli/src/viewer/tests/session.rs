//! A viewer with no window, and the input that tests give it.

use std::path::Path;
use std::time::{Duration, Instant};

use clap::Parser;
use eframe::egui::{self, Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use scumble::NodeId;
use scumble_egui::egui_wgpu::RenderState;
use serde_json::Value;

use crate::Command;
use crate::viewer::app::App;

pub struct Session {
    pub harness: Harness<'static, Option<App>>,
    pub folder: tempfile::TempDir,
}

impl Session {
    /// Writes the files, and opens the first.
    pub fn new(files: &[(&str, Value)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text.to_string()).unwrap());
        let first = folder.path().join(files[0].0);
        Self::open(folder, &first)
    }

    pub fn open(folder: tempfile::TempDir, first: &Path) -> Self {
        let command = Command::parse_from(["scumble", "view", first.to_str().unwrap(), "--msaa", "1"]);
        let Command::View(inputs) = command else { unreachable!() };
        let options = scumble_egui::wgpu_options();
        let instance = pollster::block_on(options.wgpu_setup.new_instance());
        let gpu = pollster::block_on(RenderState::create(&options, &instance, None, Default::default())).unwrap();
        let show = move |ui: &mut egui::Ui, app: &mut Option<App>| {
            app.get_or_insert_with(|| App::new(ui, gpu.clone(), Clone::clone(&inputs), None)).show(ui);
        };
        let harness = Harness::builder().with_size([760.0, 560.0]).build_ui_state(show, None);
        let mut session = Self { harness, folder };
        session.until(|app| !app.document.files.is_empty());
        session
    }

    pub fn app(&mut self) -> &mut App {
        self.harness.state_mut().as_mut().unwrap()
    }

    pub fn node(&mut self, name: &str) -> NodeId {
        self.app().document.scene.find(name).unwrap()
    }

    pub fn write(&self, name: &str, text: impl ToString) {
        std::fs::write(self.folder.path().join(name), text.to_string()).unwrap();
    }

    /// Runs frames until another thread has done its work. The limit only keeps a failure from hanging.
    #[track_caller]
    pub fn until(&mut self, is_done: impl Fn(&App) -> bool) {
        let start = Instant::now();
        while !is_done(self.app()) {
            assert!(start.elapsed() < Duration::from_secs(120), "gave up, with error {:?}", self.app().files.error);
            std::thread::sleep(Duration::from_millis(20));
            self.harness.step();
        }
        self.harness.run_steps(3);
    }

    pub fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.harness.run_steps(4);
    }

    pub fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run_steps(3);
    }

    /// Clicks where a point of the world shows.
    pub fn click_on(&mut self, point: [f64; 3], button: egui::PointerButton) {
        let pos = self.app().viewport.project(point).unwrap();
        self.harness.hover_at(pos);
        for pressed in [true, false] {
            self.harness.event(egui::Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        }
        self.harness.run_steps(3);
    }

    /// For a number whose slider has the same name.
    pub fn type_into_field(&mut self, label: &str, text: &str) {
        self.harness.get_by_role_and_label(egui::Role::SpinButton, label).click();
        self.harness.run_steps(4);
        self.harness.event(egui::Event::Text(text.into()));
        self.key(Modifiers::NONE, Key::Enter);
    }

    pub fn type_into(&mut self, label: &str, text: &str) {
        self.click(label);
        self.harness.event(egui::Event::Text(text.into()));
        self.key(Modifiers::NONE, Key::Enter);
    }
}
