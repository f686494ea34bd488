//! Keeps the window from stalling on new pipelines: builds them while a scene loads, and keeps them for the next run.

use std::io::Write;
use std::path::{Path, PathBuf};

use scumble::{Renderer, Scene, Settings, View, wgpu};
use scumble_egui::egui_wgpu::RenderState;

/// A driver never drops an entry, so a file that has grown past this is started afresh.
const LARGEST_FILE: usize = 64 << 20;

#[derive(Clone)]
pub struct Pipelines {
    gpu: RenderState,
    /// The driver's cache and its file, where there is one.
    saved: Option<(wgpu::PipelineCache, PathBuf)>,
}

impl Pipelines {
    /// Gives the device's viewports a renderer that times its passes, and keeps its pipelines in a folder.
    pub fn install(gpu: &RenderState, folder: Option<&Path>) -> Self {
        let saved = folder.and_then(|folder| open_cache(gpu, folder));
        let mut timed = Renderer::with_settings(&gpu.device, &gpu.queue, Settings::default().profile(true));
        timed.set_pipeline_cache(saved.as_ref().map(|(cache, _)| cache));
        scumble_egui::with_renderer(gpu, |renderer| *renderer = timed);
        Self { gpu: gpu.clone(), saved }
    }

    pub fn warm(&self, scene: &Scene, view: &View) {
        // What fails here fails in the viewport too, which shows why.
        if scumble_egui::warm(&self.gpu, scene, view).is_ok_and(|built| built > 0) {
            self.save();
        }
    }

    /// A cache that cannot be written only makes the next start slower, so that is no error.
    pub fn save(&self) {
        if let Some((cache, path)) = &self.saved
            && let Some(data) = cache.get_data()
        {
            _ = replace_file(path, &data);
        }
    }
}

fn open_cache(gpu: &RenderState, folder: &Path) -> Option<(wgpu::PipelineCache, PathBuf)> {
    if !gpu.device.features().contains(wgpu::Features::PIPELINE_CACHE) {
        return None;
    }
    let path = folder.join(wgpu::util::pipeline_cache_key(&gpu.adapter.get_info())?);
    let data = std::fs::read(&path).ok().filter(|data| data.len() <= LARGEST_FILE);
    let descriptor = wgpu::PipelineCacheDescriptor { label: Some("scumble"), data: data.as_deref(), fallback: true };
    // SAFETY: the data is what `get_data` gave for this adapter, in a file of the user's own that is only ever replaced
    // whole. wgpu checks its header and length, and starts empty if the driver has changed.
    Some((unsafe { gpu.device.create_pipeline_cache(&descriptor) }, path))
}

fn replace_file(path: &Path, data: &[u8]) -> std::io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(data)?;
    file.persist(path)?;
    Ok(())
}
