//! Opening, reloading and saving. All of it happens on other threads, so the window never stops.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use eframe::egui::Context;
use rfd::AsyncFileDialog;
use scumble::import::{self, Progress};
use scumble::{Environment, Headless, NodeId, Scene, View};

use super::document::{Document, Review};
use super::pipelines::Pipelines;
use super::task::{Failure, Task};
use super::watch::{self, Watch};
use crate::inputs::Inputs;
use crate::{terminal, values};

const PANORAMAS: &[&str] = &["hdr", "exr"];
const WRITING: &str = "Saving";

/// What has come of some work.
pub enum Outcome {
    Loaded(Box<Document>),
    /// Files to open, and whether beside those that are open.
    Chosen(Vec<PathBuf>, bool),
    Panorama(Environment),
    SaveTo(PathBuf, Output),
    /// A screenshot.
    Saved(PathBuf),
    Written(Written),
    Dismissed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Still(Still),
    SceneFile,
    Glb,
}

/// How a picture is to differ from the one in the window.
#[derive(Clone, Copy, PartialEq)]
pub struct Still {
    pub size: [u32; 2],
    /// Whether lines and text grow with it.
    pub is_scaled: bool,
    pub quality: u32,
}

/// A save or an export that has ended well.
pub struct Written {
    pub exported: import::Exported,
    /// The document's, by which it is known.
    pub grid: NodeId,
    /// That of its history.
    pub state: u64,
    pub review: Review,
}

pub struct Load {
    pub inputs: Inputs,
    pub progress: Progress,
    task: Task<Document>,
}

pub struct Files {
    context: Context,
    pub pipelines: Pipelines,
    pub load: Option<Load>,
    /// The last load, if it failed, with the files that could mend it.
    failed: Option<(Inputs, BTreeSet<PathBuf>)>,
    /// Those of the open document.
    sources: BTreeSet<PathBuf>,
    watch: Watch,
    /// Where screenshots have been sent. The latest may not be there yet.
    screenshots: BTreeSet<PathBuf>,
    /// Each with what the status bar says of it.
    pub tasks: Vec<(Option<&'static str>, Task<Outcome>)>,
    pub error: Option<String>,
    /// The folder that the last load failed for, which the user may allow.
    pub outside: Option<PathBuf>,
    pub notice: Option<String>,
}

impl Load {
    fn sources(&self) -> BTreeSet<PathBuf> {
        let named = self.inputs.paths.iter().chain(&self.inputs.font);
        named.chain(&self.progress.files()).flat_map(|path| watch::names_of(path)).collect()
    }
}

impl Files {
    pub fn new(context: &Context, pipelines: Pipelines) -> Self {
        let (load, failed, sources, screenshots, tasks, error, outside, notice) = Default::default();
        let (context, watch) = (context.clone(), Watch::new(context));
        Self { context, pipelines, load, failed, sources, watch, screenshots, tasks, error, outside, notice }
    }

    /// Loads these inputs, in place of any that are being loaded.
    pub fn start_loading(&mut self, inputs: Inputs) {
        self.cancel_loading();
        if !inputs.paths.is_empty() {
            let progress = Progress::new();
            let (own_inputs, own_progress, pipelines) = (inputs.clone(), progress.clone(), self.pipelines.clone());
            let task = Task::spawn(&self.context, move || {
                let document = Document::load(own_inputs, &own_progress)?;
                pipelines.warm(&document.scene, &document.authored);
                Ok(document)
            });
            self.load = Some(Load { inputs, progress, task });
            self.update_watch();
        }
    }

    /// Loads the open files again or, if none is, those that failed to open.
    pub fn reload(&mut self, open: &Inputs) {
        let failed = self.failed.as_ref().filter(|_| open.paths.is_empty());
        self.start_loading(failed.map_or(open, |(inputs, _)| inputs).clone());
    }

    /// Loads the files that failed to open again, with one more folder that they may refer to.
    pub fn retry_with(&mut self, folder: PathBuf) {
        if let Some((inputs, _)) = self.failed.take() {
            self.dismiss_error();
            self.load_allowing(inputs, folder);
        }
    }

    pub fn load_allowing(&mut self, mut inputs: Inputs, folder: PathBuf) {
        inputs.limits.allowed.push(folder);
        self.start_loading(inputs);
    }

    pub fn cancel_loading(&mut self) {
        self.load.take().inspect(|load| load.progress.cancel());
    }

    pub fn dismiss_error(&mut self) {
        (self.error, self.failed, self.outside) = (None, None, None);
    }

    /// Opens panoramas as the environment, and the rest as the scene.
    pub fn open(&mut self, open: &Inputs, paths: Vec<PathBuf>, beside: bool) {
        let is_panorama = |path: &PathBuf| values::has_extension(path, PANORAMAS);
        let (mut panoramas, models): (Vec<_>, Vec<_>) = paths.into_iter().partition(is_panorama);
        if let Some(path) = panoramas.pop() {
            self.spawn(Some("Loading the panorama"), || Ok(Outcome::Panorama(import::load_environment(path)?)));
        }
        if !models.is_empty() {
            let open = self.load.as_ref().map_or(open, |load| &load.inputs);
            self.start_loading(open.with_paths(if beside { [&open.paths[..], &models].concat() } else { models }));
        }
    }

    pub fn ask_for_models(&mut self, open: &Inputs, beside: bool) {
        self.ask_for(dialog(open).add_filter("Models and scenes", &Vec::from_iter(import::extensions())), beside);
    }

    pub fn ask_for_panorama(&mut self, open: &Inputs) {
        self.ask_for(dialog(open).add_filter("Panoramas", PANORAMAS), false);
    }

    fn ask_for(&mut self, dialog: AsyncFileDialog, beside: bool) {
        let answer = dialog.pick_files();
        self.spawn(None, move || {
            let chosen = |files: Vec<_>| Outcome::Chosen(files.into_iter().map(PathBuf::from).collect(), beside);
            Ok(pollster::block_on(answer).map_or(Outcome::Dismissed, chosen))
        });
    }

    pub fn ask_where_to_save(&mut self, open: &Inputs, output: Output) {
        let (kind, extensions): (_, &[_]) = match output {
            Output::Still(_) => ("Images", &["png", "jpg", "jpeg", "exr"]),
            Output::SceneFile => ("Scene files", &["json"]),
            Output::Glb => ("Binary glTF", &["glb"]),
        };
        let (dialog, name) = match output {
            Output::Still(_) => (AsyncFileDialog::new(), self.screenshot_name(open).to_string_lossy().into()),
            _ => (dialog(open), format!("{}.{}", stem(open), extensions[0])),
        };
        let answer = dialog.add_filter(kind, extensions).set_file_name(name).save_file();
        self.spawn(None, move || {
            let Some(path) = pollster::block_on(answer).map(PathBuf::from) else { return Ok(Outcome::Dismissed) };
            if values::has_extension(&path, extensions) {
                return Ok(Outcome::SaveTo(path, output));
            }
            // The dialog has not asked about replacing a file of the longer name.
            match path.with_added_extension(extensions[0]) {
                taken if taken.exists() => Err(format!("{} exists; choose it to replace it", taken.display()).into()),
                free => Ok(Outcome::SaveTo(free, output)),
            }
        });
    }

    pub fn write(&mut self, work: impl FnOnce() -> crate::Result<Outcome> + Send + 'static) {
        self.spawn(Some(WRITING), work);
    }

    pub fn is_writing(&self) -> bool {
        self.tasks.iter().any(|(label, _)| *label == Some(WRITING))
    }

    /// Watches the files of a document that is now shown.
    pub fn follow(&mut self, sources: BTreeSet<PathBuf>) {
        self.sources = sources;
        self.update_watch();
    }

    /// Watches the files that a save has written, in place of a scene file that was the first input. The save is no change.
    pub fn follow_saved(&mut self, inputs: &[PathBuf], written: &[PathBuf]) {
        let replaced = inputs.first().filter(|first| values::has_extension(first, &["json"]));
        let replaced = BTreeSet::from_iter(replaced.into_iter().flat_map(|path| watch::names_of(path)));
        let written = BTreeSet::from_iter(written.iter().flat_map(|path| watch::names_of(path)));
        let kept = self.sources.difference(&replaced).filter(|path| path.exists());
        self.follow(kept.chain(&written).cloned().collect());
        self.watch.accept(written);
    }

    /// A name in the working folder that no file has, or is about to have.
    pub fn screenshot_name(&self, open: &Inputs) -> PathBuf {
        let stem = stem(open);
        let mut names = (1u32..).map(|number| PathBuf::from(format!("{stem}-{number}.png")));
        names.find(|path| path.symlink_metadata().is_err() && !self.screenshots.contains(path)).unwrap_or_default()
    }

    /// Draws the view as `scumble render` would, on a device of its own: wgpu cannot resize a window while another
    /// thread submits to that window's device.
    pub fn save_screenshot(&mut self, scene: Scene, view: View, path: PathBuf) {
        self.screenshots.insert(path.clone());
        self.spawn(Some("Saving the screenshot"), move || {
            Headless::new()?.render_to_file(&scene, &view, &path)?;
            Ok(Outcome::Saved(path))
        });
    }

    fn spawn(&mut self, label: Option<&'static str>, work: impl FnOnce() -> crate::Result<Outcome> + Send + 'static) {
        self.tasks.push((label, Task::spawn(&self.context, work)));
    }

    /// Reloads what has changed on disk, and returns the work that has finished well.
    pub fn poll(&mut self, open: &Inputs) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        if let Some(mut outcome) = self.load.as_ref().and_then(|load| load.task.poll())
            && let Some(load) = self.load.take()
        {
            match &mut outcome {
                Ok(document) => {
                    self.dismiss_error();
                    (document.sources, self.notice) = (load.sources(), None);
                }
                Err(_) => self.failed = Some((load.inputs.clone(), load.sources())),
            }
            // A new document's files are watched once it is shown, and until then those of its load stay watched.
            if outcome.is_err() {
                self.update_watch();
            }
            outcomes.push(outcome.map(|document| Outcome::Loaded(document.into())));
        }
        self.tasks.retain(|(_, task)| task.poll().map(|outcome| outcomes.push(outcome)).is_none());

        // What changes during a load or a save is loaded after it.
        if self.load.is_none() && !self.is_writing() && outcomes.is_empty() {
            let changed = self.watch.take_changed(&self.context);
            match &self.failed {
                _ if !self.sources.is_disjoint(&changed) => self.start_loading(open.clone()),
                Some((inputs, sources)) if !sources.is_disjoint(&changed) => self.start_loading(inputs.clone()),
                _ => {}
            }
        } else if !outcomes.is_empty() {
            self.context.request_repaint();
        }
        outcomes.into_iter().filter_map(|outcome| outcome.map_err(|failure| self.fail(failure)).ok()).collect()
    }

    fn fail(&mut self, failure: Failure) {
        self.report(failure.message);
        self.outside = failure.outside;
    }

    pub fn report(&mut self, error: impl ToString) {
        let message = error.to_string();
        if self.error.as_ref() != Some(&message) {
            terminal::error(&message);
            self.outside = None;
        }
        self.error = Some(message);
    }

    fn update_watch(&mut self) {
        let failed = self.failed.iter().flat_map(|(_, sources)| sources);
        let files = self.sources.iter().chain(failed).cloned().chain(self.load.iter().flat_map(Load::sources));
        if let Err(cause) = self.watch.set(files.collect()) {
            self.notice = Some(format!("Changes on disk will not be noticed: {cause}"));
        }
    }
}

fn dialog(open: &Inputs) -> AsyncFileDialog {
    let first = open.paths.first().and_then(|path| path.canonicalize().ok());
    first.as_deref().and_then(Path::parent).into_iter().fold(AsyncFileDialog::new(), AsyncFileDialog::set_directory)
}

fn stem(open: &Inputs) -> String {
    open.paths.first().and_then(|path| path.file_stem()).unwrap_or("scumble".as_ref()).to_string_lossy().into()
}
