//! The files that are open, as one scene.

use std::collections::BTreeSet;
use std::path::PathBuf;

use scumble::import::{Imported, Progress, Viewpoint, Warning};
use scumble::{
    Camera, Content, Dimension, Explosion, FrameStats, Grid, Node, NodeId, SavedView, Scene, View, check_shader,
};

use super::levels::Levels;
use super::shadows::Shadows;
use super::showing::Hidden;
use super::timeline::Timeline;
use crate::Result;
use crate::inputs::{Inputs, Loaded};

/// The saved views and the measurements: what is worth saving besides the scene.
pub type Review = (Vec<SavedView>, Vec<Dimension>);

pub struct Document {
    pub inputs: Inputs,
    pub scene: Scene,
    pub files: Vec<Imported>,
    /// The files to watch.
    pub sources: BTreeSet<PathBuf>,
    /// Where a save goes without a question.
    pub home: Option<PathBuf>,
    /// The view that `scumble render` would draw.
    pub authored: View,
    /// The viewer's own node, which the tree leaves out.
    pub grid: NodeId,
    /// The root of the first file with points, a volume or scalars.
    pub data: Option<NodeId>,
    pub saved_views: Vec<SavedView>,
    /// While the parts are apart. Nothing else may move them then.
    pub explosion: Option<Explosion>,
    pub hidden: Hidden,
    pub shadows: Shadows,
    pub levels: Levels,
    pub timeline: Timeline,
    pub warnings: Vec<String>,
    /// The folders in which files lie that were left out, until the user has dismissed them.
    pub outside: BTreeSet<PathBuf>,
}

impl Document {
    /// No files, but the flags that will apply to them.
    pub fn empty(inputs: &Inputs) -> Self {
        let scene = Scene::new();
        let view = View::framing(&scene, [1, 1]);
        let nothing = Loaded { scene, files: Vec::new(), view, allowance: inputs.limits.allowance(0) };
        Self::new(inputs.with_paths(Vec::new()), nothing).expect("a grid is valid")
    }

    pub fn load(inputs: Inputs, progress: &Progress) -> Result<Self> {
        let loaded = inputs.load_with(progress)?;
        // Found here, a mistake in a shader leaves the last good scene open.
        loaded.scene.materials().filter_map(|(_, material)| material.shader.as_ref()).try_for_each(check_shader)?;
        let document = Self::new(inputs, loaded)?;
        // The first frame would otherwise build this on the window's thread.
        document.scene.bounds();
        Ok(document)
    }

    fn new(inputs: Inputs, Loaded { mut scene, files, mut view, .. }: Loaded) -> Result<Self> {
        if files.first().is_some_and(|first| !first.cameras.is_empty())
            && inputs.view.fov.is_none()
            && !inputs.view.replace_camera()
        {
            view.camera = fitted(view.camera);
        }
        // A file that sets a stage of its own gets no grid under it.
        let is_bare = |file: &Imported| file.cameras.is_empty() && view.background.a == 0.0;
        let grid = grid_under(&scene).enabled(files.first().is_some_and(is_bare));
        let (shadows, timeline) = (Shadows::of(&scene, &view), Timeline::new(&scene, &files, &inputs));
        let levels = Levels::of(&scene, &view, inputs.view.lod_error.is_some());
        let warnings = files.iter().flat_map(|file| &file.warnings);
        let outside = warnings.clone().filter_map(Warning::outside_folder).map(PathBuf::from).collect();
        let warnings = warnings.map(ToString::to_string).collect();
        Ok(Self {
            data: super::data::first(&scene, files.iter().map(|file| file.root)),
            grid: scene.add(grid)?,
            saved_views: files.iter().flat_map(|file| file.saved_views.clone()).collect(),
            explosion: None,
            hidden: Hidden::default(),
            sources: BTreeSet::new(),
            home: inputs.home(&files),
            inputs,
            scene,
            files,
            authored: view,
            shadows,
            levels,
            timeline,
            warnings,
            outside,
        })
    }

    /// Whether the camera is the file's or the flags', rather than one that frames the scene.
    pub fn has_camera(&self) -> bool {
        self.files.first().is_some_and(|first| !first.cameras.is_empty()) || !self.inputs.view.keep_aim()
    }

    /// Lets time pass. A view through a file's camera moves with it, and the sun follows the environment.
    pub fn advance(&mut self, context: &eframe::egui::Context, view: &mut View) -> Result {
        let camera_of = |viewpoint: &Viewpoint, scene: &Scene| viewpoint.camera(scene).ok().map(fitted);
        let mut viewpoints = self.files.iter().flat_map(|file| &file.cameras);
        let in_use = viewpoints.find(|viewpoint| camera_of(viewpoint, &self.scene) == Some(view.camera));
        self.timeline.advance(context, &mut self.scene, &self.files)?;
        view.camera = in_use.and_then(|viewpoint| camera_of(viewpoint, &self.scene)).unwrap_or(view.camera);
        self.levels.follow(context, &self.scene, view)?;
        self.shadows.follow(&mut self.scene, view)
    }

    pub fn explosion_amount(&self) -> f64 {
        self.explosion.as_ref().map_or(0.0, Explosion::amount)
    }

    pub fn explode(&mut self, amount: f64) -> Result {
        if amount != self.explosion_amount() {
            let parts = self.scene.roots().filter(|&root| root != self.grid);
            let mut explosion = self.explosion.take().map_or_else(|| Explosion::new(&self.scene, parts), Ok)?;
            explosion.set(&mut self.scene, amount)?;
            (self.explosion, self.timeline.playing) = ((amount > 0.0).then_some(explosion), false);
        }
        Ok(())
    }

    pub fn title(&self, is_edited: bool) -> String {
        let names = self.inputs.paths.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy());
        let names = names.collect::<Vec<_>>().join(", ");
        if names.is_empty() {
            "Scumble".into()
        } else {
            format!("{}{names} – Scumble", if is_edited { "• " } else { "" })
        }
    }

    /// The view for this document after a reload: the files' settings, but for those that the user had changed.
    pub fn view_after(&self, old: &Self, shown: &View) -> View {
        let mut view = self.authored.clone();
        macro_rules! keep_changed {
            ($($field:ident),*) => {
                $(if shown.$field != old.authored.$field { view.$field.clone_from(&shown.$field) })*
            };
        }
        keep_changed!(background, environment, exposure, light_scale, msaa, tone_mapping, opaque_sort, blended_sort);
        keep_changed!(batching, culling, ambient_occlusion, sections, diagnostic, eye_dome, guides, drawing, ground);
        if (shown.transparency, shown.blended_sort) != (old.authored.transparency, old.authored.blended_sort) {
            view = view.transparency(shown.transparency_in_effect());
        }
        // Only a new place is taken as a new camera.
        let place = |document: &Self| (document.authored.camera.position, document.authored.camera.rotation);
        if !self.has_camera() || place(self) == place(old) {
            view.camera = shown.camera;
        }
        view
    }

    /// A frame's statistics without the viewer's grid, which is one item in a draw and a state of its own.
    pub fn own_stats(&self, stats: &FrameStats) -> FrameStats {
        let mut stats = stats.clone();
        for count in [&mut stats.items, &mut stats.items_sorted, &mut stats.draws, &mut stats.state_changes] {
            *count = count.saturating_sub(self.shows_grid().into());
        }
        stats
    }

    pub fn shows_grid(&self) -> bool {
        self.scene.properties(self.grid).is_ok_and(|properties| properties.enabled)
    }
}

/// A file's camera for a window of any shape. One with no shape of its own keeps all that `scumble render` would show.
pub fn fitted(mut camera: Camera) -> Camera {
    camera.projection.aspect.get_or_insert(16.0 / 9.0);
    camera
}

/// A view's camera, which shows as much in a picture of any other shape.
pub fn shaped(view: &View) -> Camera {
    let mut camera = view.camera;
    camera.projection.aspect.get_or_insert(view.size[0].max(1) as f32 / view.size[1].max(1) as f32);
    camera
}

fn grid_under(scene: &Scene) -> Node {
    let bounds = scene.bounds();
    let size = Some(bounds.size().max_element()).filter(|&size| size > 0.0).unwrap_or(1.0).clamp(1e-20, 1e20);
    let spacing = 10f64.powf((size / 2.0).log10().floor());
    // Its axes are the world's, unless those are so far away that the lines would lose their precision.
    let near = (bounds.center() / (1e4 * spacing)).round() * 1e4 * spacing;
    let up = scene.up().direction();
    let (near, floor) =
        (near.reject_from_normalized(up), if bounds.is_empty() { 0.0 } else { bounds.min.dot(up) - 1e-3 * size });
    let mut grid = Grid::default().spacing(spacing as f32).color([0.25, 0.25, 0.27, 0.45]);
    grid.axis_colors =
        grid.axis_colors.filter(|_| near.length_squared() == 0.0).map(|axes| axes.map(|c| c.with_alpha(0.5)));
    Node::new(Content::Grid(grid.into())).at(near + up * floor).layers(u32::MAX).sectioned(false)
}
