//! Builds pipelines ahead of the frames that need them.
//!
//! A warmer records a frame and a pick as the renderer would, on a renderer of its own that shares the pipelines, and
//! throws the recording away. So it builds exactly what the real ones will ask for, and no pass has to list its needs.

use scumble_scene::{Scene, View};

use crate::error::Result;
use crate::renderer::{Renderer, Shared};
use crate::target::Target;

/// Builds a [`Renderer`]'s pipelines on another thread, so that the first frame of a scene does not stall on them.
///
/// ```no_run
/// # use scumble::*;
/// # fn open(renderer: &Renderer, target: wgpu::TextureView) -> Result<()> {
/// let warmer = renderer.warmer();
/// let loading = std::thread::spawn(move || {
///     let mut scene = Scene::new();
///     let imported = import::load(&mut scene, "model.glb")?;
///     warmer.warm(&scene, &imported.view(&scene, [1280, 720])?, Target::new(&target))?;
///     Result::<Scene>::Ok(scene)
/// });
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Warmer(Shared);

impl Renderer {
    /// A handle that builds this renderer's pipelines from any thread. It knows the [textures](Self::bind_texture) that are
    /// bound now.
    pub fn warmer(&self) -> Warmer {
        Warmer(self.shared())
    }
}

impl Warmer {
    /// Builds the pipelines that it takes to draw and to pick a view of a scene, wherever its camera turns, and returns how
    /// many were new. Only the target's formats matter: nothing is submitted, so nothing is drawn into it.
    ///
    /// While it runs, it reserves as much memory on the device as a frame of the scene would.
    ///
    /// # Errors
    ///
    /// As [`Renderer::render`].
    pub fn warm(&self, scene: &Scene, view: &View, target: Target<'_>) -> Result<usize> {
        let _span = tracing::debug_span!("warm").entered();
        let mut renderer = Renderer::for_warming(self.0.clone());
        let mut encoder = self.0.device.create_command_encoder(&Default::default());
        renderer.render(&mut encoder, scene, view, Target { user_passes: Vec::new(), ..target })?;
        drop(renderer.pick(&mut encoder, scene, view, [0, 0])?);
        Ok(renderer.pipelines_built())
    }
}

impl std::fmt::Debug for Warmer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Warmer").finish_non_exhaustive()
    }
}
