//! Notices when files change on disk.
//!
//! Their folders are watched, as many programs save by renaming a new file over the old one. While a folder
//! is missing, the nearest one above it is watched for its return.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use eframe::egui::Context;
use notify::event::ModifyKind;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

/// A change is reported once the files have been left alone for this long, so that a save can finish.
const QUIET: Duration = Duration::from_millis(200);

#[derive(Default)]
struct State {
    files: BTreeSet<PathBuf>,
    changed: BTreeSet<PathBuf>,
    latest: Option<Instant>,
}

pub struct Watch {
    watcher: notify::Result<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
    state: Arc<Mutex<State>>,
    /// Files that the viewer has written, as it left them.
    own: BTreeMap<PathBuf, Option<(u64, SystemTime)>>,
}

/// The names under which a change to a file is reported: its own in its real folder, and that of what it links to.
pub fn names_of(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let own = || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    own().into_iter().chain(path.canonicalize().ok())
}

fn stamp(file: &Path) -> Option<(u64, SystemTime)> {
    file.metadata().and_then(|metadata| Ok((metadata.len(), metadata.modified()?))).ok()
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watch {
    pub fn new(context: &Context) -> Self {
        let state = Arc::<Mutex<State>>::default();
        let (shared, context) = (state.clone(), context.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Reading a file, as a load does, is an event too.
            let Some(event) = event.ok().filter(|event| !event.kind.is_access()) else { return };
            let comes_or_goes = matches!(
                event.kind,
                EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
            );
            let state = &mut *lock(&shared);
            for path in &event.paths {
                let concerns = |file: &&PathBuf| *file == path || comes_or_goes && file.starts_with(path);
                for file in state.files.range(path.clone()..).take_while(concerns) {
                    state.changed.insert(file.clone());
                    state.latest = Some(Instant::now());
                    context.request_repaint_after(QUIET);
                }
            }
        });
        Self { watcher, folders: BTreeSet::new(), state, own: BTreeMap::new() }
    }

    /// Watches these files, named by [`names_of`], and no others.
    pub fn set(&mut self, files: BTreeSet<PathBuf>) -> Result<(), String> {
        let folder_of = |file: &PathBuf| file.ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_owned);
        let folders: BTreeSet<PathBuf> = files.iter().filter_map(folder_of).collect();
        lock(&self.state).files = files;
        let watcher = self.watcher.as_mut().map_err(|error| error.to_string())?;
        self.folders.extract_if(.., |old| !folders.contains(old)).for_each(|old| _ = watcher.unwatch(&old));
        // A known name may now be that of a new folder.
        for folder in folders {
            watcher.watch(&folder, RecursiveMode::NonRecursive).map_err(|error| error.to_string())?;
            self.folders.insert(folder);
        }
        Ok(())
    }

    /// Takes some files as they are now for unchanged.
    pub fn accept(&mut self, files: BTreeSet<PathBuf>) {
        self.own = files.into_iter().map(|file| (file.clone(), stamp(&file))).collect();
    }

    pub fn take_changed(&self, context: &Context) -> BTreeSet<PathBuf> {
        let mut state = lock(&self.state);
        match state.latest.and_then(|latest| QUIET.checked_sub(latest.elapsed())) {
            Some(wait) => {
                context.request_repaint_after(wait);
                BTreeSet::new()
            }
            None => {
                let changed = std::mem::take(&mut state.changed).into_iter();
                let is_foreign = |file: &PathBuf| self.own.get(file).is_none_or(|own| *own != stamp(file));
                changed.filter(is_foreign).collect()
            }
        }
    }
}
