//! The viewer's state, and the layout of its window.

use std::path::Path;
use std::time::{Duration, Instant};

use eframe::egui::{self, CentralPanel, Color32, Context, Panel, Rect, Ui};
use scumble::NodeId;
use scumble_egui::egui_wgpu::RenderState;
use scumble_egui::{Editor, Event, Mode, Shortcuts, Viewport};

use super::document::{Document, Review};
use super::files::{Files, Outcome, Output, Still};
use super::inspector::Inspector;
use super::menus::{self, Command};
use super::pipelines::Pipelines;
use super::statistics::Statistics;
use super::tree::Tree;
use super::{data, kinship, review, robots, settings, showing};
use crate::Result;
use crate::inputs::Inputs;

/// Outlining what is under the pointer draws the scene again, so it stops for pictures that take the GPU longer than this.
const QUICK_PICTURE: Duration = Duration::from_millis(30);

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Node,
    Robot,
    Data,
    Review,
    View,
    Statistics,
}

/// What would drop unsaved edits.
pub enum Next {
    Close,
    Show(Box<Document>),
}

#[derive(Default)]
pub struct Saving {
    /// The history's state at the last load or save.
    pub saved_state: u64,
    pub saved_review: Review,
    /// What the user is being asked about.
    pub question: Option<Next>,
    /// What waits for a save to end.
    pub after_save: Option<Next>,
    pub is_closing: bool,
}

pub struct App {
    gpu: RenderState,
    /// The arguments, until the viewport has the size that their camera needs.
    arguments: Option<Inputs>,
    pub(super) document: Document,
    pub(super) files: Files,
    pub(super) viewport: Viewport,
    pub(super) editor: Editor,
    pub(super) tree: Tree,
    pub(super) shows_panels: bool,
    pub(super) saving: Saving,
    pub(super) inspector: Inspector,
    title: String,
    statistics: Statistics,
    pub(super) tab: Tab,
    /// What menus have asked for.
    pub(super) commands: Vec<Command>,
    /// The one that the user is being asked about.
    pub(super) still: Option<Still>,
    /// Whether the user has opened a panorama, which then lights the next scene too.
    has_panorama: bool,
}

impl App {
    /// Compiled pipelines are kept in the folder `cache`.
    pub fn new(context: &Context, gpu: RenderState, inputs: Inputs, cache: Option<&Path>) -> Self {
        set_style(context);
        let pipelines = Pipelines::install(&gpu, cache);
        let mut viewport = Viewport::new();
        viewport.show_cube = true;
        // Without a GPU, each click would wait seconds for a frame that only refines.
        if gpu.adapter.get_info().device_type != scumble::wgpu::DeviceType::Cpu {
            viewport.resting_quality = settings::RESTING_QUALITY;
        }
        let mut editor = Editor::new();
        (editor.gizmo.tool, editor.show_covered) = (None, true);
        Self {
            gpu,
            document: Document::empty(&inputs),
            arguments: Some(inputs),
            files: Files::new(context, pipelines),
            viewport,
            editor,
            tree: Tree::default(),
            shows_panels: true,
            saving: Saving::default(),
            inspector: Inspector::default(),
            title: String::new(),
            statistics: Statistics::default(),
            tab: Tab::Node,
            commands: Vec::new(),
            still: None,
            has_panorama: false,
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        self.attempt(|app| app.take_files(ui));
        Panel::top("toolbar").show(ui, |ui| self.toolbar(ui));
        self.attempt(|app| app.obey_all(ui));
        Panel::bottom("status").show(ui, |ui| self.status_bar(ui));
        if !self.document.timeline.is_empty() {
            Panel::bottom("timeline").show(ui, |ui| {
                ui.add_enabled_ui(self.document.explosion.is_none(), |ui| self.document.timeline.show(ui))
            });
        }
        if self.shows_panels {
            let most = (0.35 * ui.available_width()).max(150.0);
            Panel::left("nodes").default_size(230.0).size_range(120.0..=most).show(ui, |ui| {
                self.attempt(|app| {
                    app.tree.show(ui, &mut app.document, &mut app.editor, &mut app.viewport, &mut app.commands)
                });
            });
            Panel::right("details")
                .default_size(280.0)
                .size_range(270.0..=most.max(280.0))
                .show(ui, |ui| self.details(ui));
        }
        self.inspector.end_step(ui, &self.document.scene, &mut self.editor);
        self.attempt(|Self { document, viewport, .. }| document.advance(ui, &mut viewport.view));
        CentralPanel::no_frame().show(ui, |ui| self.picture(ui));

        self.attempt(|app| app.ask_before_dropping(ui));
        self.show_still_question(ui);
        if !self.commands.is_empty() {
            ui.request_repaint();
        }
        let title = self.document.title(self.has_unsaved_edits());
        if std::mem::replace(&mut self.title, title.clone()) != title {
            ui.send_viewport_cmd(egui::ViewportCommand::Title(title));
        }

        self.document.inputs.view.size = Some(self.viewport.view.size);
        if let Some(mut inputs) = self.arguments.take() {
            inputs.view.size = self.document.inputs.view.size;
            self.files.start_loading(inputs);
            ui.request_repaint();
        }
    }

    /// Whatever goes wrong is shown, and the viewer goes on.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result) {
        work(self).unwrap_or_else(|error| self.files.report(error));
    }

    fn details(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.spacing_mut().button_padding.x = 6.0;
            let tabs = [
                (Tab::Node, "Node"),
                (Tab::Robot, "Robot"),
                (Tab::Data, "Data"),
                (Tab::Review, "Review"),
                (Tab::View, "View"),
                (Tab::Statistics, "Statistics"),
            ];
            for (tab, name) in
                tabs.into_iter().filter(|(tab, _)| *tab != Tab::Robot || robots::any(&self.document.files))
            {
                ui.selectable_value(&mut self.tab, tab, name);
            }
        });
        ui.separator();
        let area = egui::ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false);
        area.show(ui, |ui| self.attempt(|app| app.tab_contents(ui)));
    }

    fn tab_contents(&mut self, ui: &mut Ui) -> Result {
        let Self { document, viewport, editor, .. } = self;
        if document.explosion.is_some() && matches!(self.tab, Tab::Node | Tab::Robot) {
            if ui.button("Put the parts together to edit them").clicked() {
                document.explode(0.0)?;
            }
            ui.disable();
        }
        match self.tab {
            Tab::Node => document.timeline.playing &= !self.inspector.show(ui, &mut document.scene, editor)?,
            Tab::Robot => {
                let edits = robots::show(ui, &document.scene, &document.files)?;
                self.inspector.edit(&mut document.scene, editor, edits)?;
            }
            Tab::Data => {
                let edits = data::show(ui, &document.scene, document.data, editor, &mut viewport.view)?;
                self.inspector.edit(&mut document.scene, editor, edits)?;
            }
            Tab::Review => {
                let was_whole = document.explosion.is_none();
                review::show(ui, document, viewport)?;
                if was_whole && document.explosion.is_some() {
                    (editor.gizmo.tool, editor.show_joints) = (None, false);
                }
            }
            Tab::View => settings::show(ui, document, viewport, &mut self.files)?,
            Tab::Statistics => {
                let clicked = self.statistics.show(ui, document, viewport, &self.gpu);
                clicked.into_iter().for_each(|node| editor.set_selection([node]));
            }
        }
        Ok(())
    }

    fn picture(&mut self, ui: &mut Ui) {
        let (area, start) = (ui.available_rect_before_wrap(), Instant::now());
        backdrop(ui, area);
        // Deciding while an outline shows would have it flicker, as it adds to the time itself.
        if self.viewport.hovered().is_none() {
            let passes =
                scumble_egui::with_renderer(&self.gpu, |renderer| renderer.gpu_stats()).unwrap_or_default().passes;
            let is_quick = passes.iter().map(|pass| pass.time).sum::<Duration>() < QUICK_PICTURE;
            // It also starts the refinement anew, which would make soft shadows jump.
            let is_soft = self.viewport.resting_quality > 1
                && (self.document.shadows.are_on() || self.viewport.view.ground.is_some());
            self.editor.hover_outline = Editor::new().hover_outline.filter(|_| is_quick && !is_soft);
        }
        if self.editor.gizmo.tool.is_some() || self.editor.show_joints {
            self.attempt(|app| app.document.explode(0.0));
        }
        let is_asking = self.still.is_some() || self.saving.question.is_some();
        self.viewport.shortcuts = if is_asking { Shortcuts::Off } else { Shortcuts::Always };
        let response = self.viewport.edit(ui, &self.gpu, &mut self.document.scene, &mut self.editor);
        if response.redrawn {
            self.statistics.cpu_time = start.elapsed();
            let warnings = &self.viewport.stats().warnings;
            warnings.iter().for_each(crate::terminal::warn);
            self.document.warnings.extend(warnings.iter().map(ToString::to_string));
            // The panels were shown before this picture's statistics were known.
            ui.request_repaint();
        }
        response
            .response
            .context_menu(|ui| menus::offer_for_selection(ui, !self.editor.selection().is_empty(), &mut self.commands));
        for event in response.events {
            match event {
                Event::Clicked(click) if click.button == egui::PointerButton::Secondary => {
                    if let Some(hit) = click.hit.filter(|hit| !self.editor.is_selected(hit.node)) {
                        self.editor.set_selection(hit.instance.is_none().then_some(hit.node));
                        self.editor.select_instances(hit.node, hit.instance);
                    }
                }
                Event::Clicked(click)
                    if click.double && click.modifiers.is_none() && self.viewport.mode != Mode::Walk =>
                {
                    match click.hit {
                        Some(hit) => self.viewport.frame_nodes([hit.node]),
                        None => self.viewport.frame_all(),
                    }
                }
                // A clip would take the pose back at once.
                Event::Transforming { .. } => self.document.timeline.playing = false,
                Event::Failed(error) => self.files.report(error),
                _ => {}
            }
        }
        self.notes(ui, area);
    }

    fn take_files(&mut self, context: &Context) -> Result {
        let (dropped, beside) = context.input(|input| {
            (input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect(), input.modifiers.shift)
        });
        self.files.open(&self.document.inputs, dropped, beside);
        for outcome in self.files.poll(&self.document.inputs) {
            match outcome {
                Outcome::Loaded(document) => self.offer(context, document)?,
                Outcome::Chosen(paths, beside) => self.files.open(&self.document.inputs, paths, beside),
                Outcome::Panorama(image) => {
                    let old = settings::environment_of(&self.document, &self.viewport.view);
                    self.viewport.view.environment = Some(settings::with_image(old, &image).skybox(true));
                    self.has_panorama = true;
                }
                Outcome::SaveTo(path, Output::Still(still)) => self.save_screenshot(path, Some(still)),
                Outcome::SaveTo(path, _) => self.write(path),
                Outcome::Written(written) => self.take_written(context, written)?,
                Outcome::Saved(path) => {
                    self.files.notice = Some(format!("Saved {}", std::path::absolute(&path)?.display()));
                }
                // A dialog that could not open answers as one that was dismissed does.
                Outcome::Dismissed if cfg!(target_os = "linux") => {
                    self.files.notice = Some("No file was chosen. If no dialog opened, install zenity.".into());
                }
                Outcome::Dismissed => {}
            }
        }
        // The save that it waited for has failed, or was called off.
        self.saving.after_save.take_if(|_| self.files.tasks.is_empty());
        Ok(())
    }

    /// Shows a new document. If it is the old one reloaded or added to, the user's place in it is kept.
    pub(super) fn install(&mut self, new: Document) -> Result {
        self.files.follow(new.sources.clone());
        let old = std::mem::replace(&mut self.document, new);
        let (new, selection) = (&mut self.document, self.editor.selection().to_vec());
        let old_tree = std::mem::replace(&mut self.tree, Tree::new(&new.scene));
        self.editor.set_selection([]);
        (self.editor.history, self.inspector, self.statistics) = Default::default();

        let is_same = new.inputs.paths.first() == old.inputs.paths.first();
        self.tab = match (self.tab, robots::any(&new.files)) {
            (Tab::Node, true) if !is_same => Tab::Robot,
            (Tab::Node, _) if !is_same && new.data.is_some() => Tab::Data,
            (Tab::Robot, false) => Tab::Node,
            (tab, _) => tab,
        };
        let view = &mut self.viewport.view;
        let shown = old.shadows.without_sun(view.clone());
        *view = if is_same { new.view_after(&old, &shown) } else { new.authored.clone() };
        if self.has_panorama {
            view.environment = shown.environment;
        }
        if is_same {
            let heirs = kinship::successors(&old.scene, &new.scene);
            let heir = |node: &NodeId| heirs.get(node).copied().or((*node == old.grid).then_some(new.grid));
            self.editor.set_selection(selection.iter().filter_map(heir));
            if shown.visibility != old.authored.visibility {
                view.visibility = shown.visibility;
                showing::inherit(&mut view.visibility, heir);
            }
            let outline = &mut self.tree.outline;
            heirs.values().for_each(|known| _ = outline.open.remove(known));
            outline.open.extend(old_tree.outline.open.iter().filter_map(heir));
            (outline.search, self.tree.top) = (old_tree.outline.search.clone(), old_tree.top);
            new.timeline.resume(&old.timeline);
            new.levels.choice = old.levels.choice;
            new.scene.set_enabled(new.grid, old.shows_grid())?;
            if old.shadows.is_switched() {
                new.shadows.switch(&mut new.scene, view, old.shadows.are_on())?;
            }
        }
        let is_other = |Document { inputs, .. }: &Document| {
            (&inputs.paths, inputs.up, &inputs.scene) != (&old.inputs.paths, old.inputs.up, &old.inputs.scene)
        };
        if is_other(new) && !new.has_camera() {
            self.viewport.keep_framed();
        }
        self.saving.saved_review = self.review();
        Ok(())
    }
}

/// What shows through a transparent background: dark enough for pale models, and light enough for black ones.
fn backdrop(ui: &Ui, area: Rect) {
    let mut mesh = egui::Mesh::default();
    let (top, bottom) = (Color32::from_rgb(74, 78, 88), Color32::from_rgb(40, 42, 48));
    let corners =
        [(area.left_top(), top), (area.right_top(), top), (area.left_bottom(), bottom), (area.right_bottom(), bottom)];
    corners.into_iter().for_each(|(corner, color)| mesh.colored_vertex(corner, color));
    mesh.indices.extend([0, 1, 2, 2, 1, 3]);
    ui.painter().add(mesh);
}

fn set_style(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing.y = 4.0;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (Color32::from_rgb(30, 31, 35), Color32::from_rgb(36, 37, 42));
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(205);
        visuals.weak_text_color = Some(Color32::from_gray(148));
        visuals.selection.bg_fill = Color32::from_rgb(48, 88, 150);
        visuals.selection.stroke.color = Color32::from_rgb(225, 236, 255);
    });
}
