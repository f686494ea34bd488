//! What a renderer keeps, by how long it lives.
//!
//! | Lives as long as | Owner | Holds |
//! |---|---|---|
//! | the device | [`Gpu`](crate::gpu::Gpu), `Environments` | pipelines, samplers, scratch memory, filtered panoramas |
//! | a scene | [`SceneState`] | tables, textures, what drawables keep, fixed orders, maps of point and spot lights |
//! | a view | [`ViewState`] | sorted orders, cascades, caps, highlights, what it hides |
//! | one recording | [`Recorder`], `DrawList` | statistics, draws |

mod views;
mod warnings;

use std::sync::Weak;

use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Frame, Shown};
use scumble_scene::{Scene, StepPose, View};
use views::Views;
use warnings::Reported;

use crate::draws::{Drawable, Kept, Orders, SortedQueues, Surfaces, UploadedScene};
use crate::error::{Result, Warning};
use crate::gpu::{Recorder, Recording};
use crate::gpu_scene::{GpuScene, HostTextures, Looks};
use crate::passes::outline::Selections;
use crate::passes::shadows::{SceneShadows, ViewShadows};
use crate::shading::TextureSets;
use crate::view::GpuView;

/// What a renderer keeps of one scene.
pub(crate) struct SceneState {
    /// Dead once the scene is dropped.
    alive: Weak<()>,
    tables: GpuScene,
    texture_sets: TextureSets,
    drawables: Vec<Box<dyn Drawable>>,
    caches: SceneCaches,
    views: Views<(Veil, ViewState)>,
    reported: Reported,
}

/// What passes keep of a scene. Each is filled by the first pass that needs it.
#[derive(Default)]
pub(crate) struct SceneCaches {
    pub(crate) orders: Orders,
    pub(crate) shadows: SceneShadows,
}

/// What a renderer keeps of one view of a scene.
#[derive(Default)]
pub(crate) struct ViewState {
    pub(crate) queues: SortedQueues,
    pub(crate) shadows: ViewShadows,
    pub(crate) selections: Selections,
    pub(crate) kept: Kept,
}

/// What a view hides and ghosts, and the table of looks that says so to shaders.
#[derive(Default)]
struct Veil {
    shown: Shown,
    looks: Looks,
}

/// A scene and a view that are up to date on the GPU, with what is kept of each.
pub(crate) struct Uploaded<'a> {
    pub(crate) scene: &'a UploadedScene<'a>,
    pub(crate) view: &'a GpuView<'a>,
    pub(crate) drawables: &'a [Box<dyn Drawable>],
    pub(crate) of_scene: &'a mut SceneCaches,
    pub(crate) of_view: &'a mut ViewState,
}

impl Uploaded<'_> {
    /// Orders the view's items, for a query that needs only them.
    pub(crate) fn with_surfaces<T>(
        self,
        recorder: &mut Recorder<'_>,
        query: impl FnOnce(&mut Recorder<'_>, &Surfaces<'_>) -> Result<T>,
    ) -> Result<T> {
        let Self { scene, view, drawables, of_scene, of_view } = self;
        let queues = &of_view.queues.for_ids(recorder, scene, view, &mut of_scene.orders)?;
        query(recorder, &Surfaces { scene, view, drawables, kept: &of_view.kept, queues })
    }
}

/// One view of one scene, as a host asks for it.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) view: &'a View,
    pub(crate) pose: StepPose,
    pub(crate) recording: Recording,
    /// The indices of materials that are drawn though no node has them, ascending.
    pub(crate) lent: &'a [u32],
}

impl SceneState {
    pub(crate) fn new(scene: &Scene, drawables: Vec<Box<dyn Drawable>>) -> Self {
        Self {
            alive: scene.liveness(),
            tables: GpuScene::default(),
            texture_sets: TextureSets::default(),
            drawables,
            caches: SceneCaches::default(),
            views: Views::default(),
            reported: Reported::default(),
        }
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.alive.strong_count() > 0
    }

    /// Forgets what the GPU holds, but keeps the pipelines of its shaders and the warnings that were given.
    pub(crate) fn forget_uploads(&mut self, drawables: Vec<Box<dyn Drawable>>) {
        (self.tables, self.caches, self.views, self.drawables) =
            (Default::default(), Default::default(), Default::default(), drawables);
        self.texture_sets.forget_textures();
    }

    /// Uploads what has changed, and hands the result to `passes`.
    pub(crate) fn upload<T>(
        &mut self,
        recorder: &mut Recorder<'_>,
        request: Request<'_>,
        frame: Frame,
        host_textures: &HostTextures,
        passes: impl FnOnce(&mut Recorder<'_>, Uploaded<'_>) -> Result<T>,
    ) -> Result<T> {
        let (list, posed) = (request.scene.render_list(), request.scene.posed(request.pose));
        let span = tracing::debug_span!("upload_changes").entered();
        self.tables.update(recorder, &posed, request.lent)?;
        if request.view.lod_error > 0.0 {
            self.tables.geometry.add_hierarchies(recorder, request.scene)?;
        }
        if request.view.drawing.is_some() {
            self.tables.geometry.add_bends(recorder, request.scene)?;
        }
        for drawable in &mut self.drawables {
            drawable.upload(recorder, &posed, &mut self.tables)?;
        }
        self.texture_sets.update(recorder, request.scene, &mut self.tables.textures, host_textures)?;

        let is_drawn = request.recording == Recording::Picture;
        let (identity, (Veil { shown, looks }, of_view)) =
            self.views.find(&mut recorder.gpu.clock, request.view, is_drawn);
        shown.update(request.scene, &request.view.visibility);
        let has_own_looks = !request.view.visibility.shows_all();
        if has_own_looks {
            looks.update(recorder, request.scene, (shown, Some(&self.tables.looks)), posed.slot_count())?;
        }
        let tables = &self.tables.tables(recorder.gpu, has_own_looks.then_some(looks));
        let scene = &UploadedScene { posed, list, shown, gpu: &self.tables, tables, texture_sets: &self.texture_sets };
        self.caches.shadows.sweep(&recorder.gpu.clock);
        let view =
            &GpuView::upload(recorder, ("view", request.scene.identity() << 32 | identity), request.view, frame)?;
        for drawable in &self.drawables {
            drawable.upload_view(recorder, scene, view, &mut of_view.kept)?;
        }
        drop(span);

        let _span = tracing::debug_span!("record_passes").entered();
        passes(recorder, Uploaded { scene, view, drawables: &self.drawables, of_scene: &mut self.caches, of_view })
    }

    /// The warnings that hold for the scene, and did not when this was last asked.
    pub(crate) fn new_warnings(&mut self, scene: &Scene) -> Vec<Warning> {
        self.reported.update(scene, self.texture_sets.warning.clone())
    }
}
