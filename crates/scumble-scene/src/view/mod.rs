//! One way of looking at a scene: a camera, a size, and how the items are ordered and shown.

mod meter;
mod modes;
mod saved;
mod visibility;
mod window;

use glam::DVec3;
use meter::Metering;
pub use modes::{BlendedSort, Msaa, OpaqueSort, ToneMapping, Transparency};
pub use saved::SavedView;
use scumble_draw::SortPoint;
pub use visibility::{Ghost, NodeSet, Visibility};
pub use window::{Window, WindowRole};

use crate::camera::{Camera, Frame};
use crate::color::Color;
use crate::diagnostic::Diagnostic;
use crate::dimension::Dimension;
use crate::drawing::Drawing;
use crate::environment::Environment;
use crate::error::{Error, Result};
use crate::eye_dome::EyeDome;
use crate::ground::Ground;
use crate::guides::{ColorBar, Guides, ScaleBar, TickedAxes};
use crate::handle::NodeId;
use crate::highlight::Highlight;
use crate::scene::Scene;
use crate::section::Section;
use crate::shadow::AmbientOcclusion;

/// A camera, a size, and the settings of one picture. A scene can be drawn in any number of views.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// Where the picture is taken from.
    pub camera: Camera,
    /// The picture's width and height in physical pixels.
    pub size: [u32; 2],
    /// Where its top left corner lies in the target, in physical pixels.
    pub origin: [u32; 2],
    /// Physical pixels per logical pixel.
    pub scale_factor: f32,
    /// What shows where nothing is drawn. It is never tone-mapped. Transparent by default.
    pub background: Color,
    /// The light from all around. With `None`, a view that sees no lights gets [`Environment::studio`].
    pub environment: Option<Environment>,
    /// In stops: each one doubles lit and emitted light and the skybox. Unlit colours and the background stay as they are.
    pub exposure: f32,
    /// Multiplies directional, point and spot lights alone, to bring real-world units into range. See
    /// [`metered`](Self::metered).
    pub light_scale: f32,
    /// How edges are smoothed.
    pub msaa: Msaa,
    /// How brightness is fitted to a display.
    pub tone_mapping: ToneMapping,
    /// The view sees the nodes whose masks share a bit with this one. All bits by default.
    pub layers: u32,
    /// The order of opaque items.
    pub opaque_sort: OpaqueSort,
    /// The order of blended items, in [`Transparency::Sorted`].
    pub blended_sort: BlendedSort,
    /// How blended surfaces are put in order. See [`transparency_in_effect`](Self::transparency_in_effect).
    pub transparency: Transparency,
    /// Whether glass shifts and blurs what shows through it. If not, it only tints it.
    pub refraction: bool,
    /// How many surfaces of glass show through each other, from 1 to 4, the default. Each costs a copy of the picture.
    pub glass_layers: u32,
    /// The point of an item whose depth is measured, in [`Transparency::Sorted`] and in the opaque sorts by depth.
    pub sort_point: SortPoint,
    /// Ranks the explicit order of blended items below their depth, as a tie-break only.
    pub order_below_depth: bool,
    /// The render layers that start with a cleared depth buffer, and so draw over all lower ones.
    pub depth_clearing_layers: Vec<i16>,
    /// Whether neighbouring items share draws. It never changes the picture.
    pub batching: bool,
    /// Whether items that are outside the view, or hidden behind others, are skipped. It never changes the picture.
    pub culling: bool,
    /// Whether small items use their meshes' coarser levels.
    pub lod: bool,
    /// How many physical pixels automatic levels of detail may move a surface by. The default, 0, draws every triangle. See
    /// [`Scene::build_lods`].
    pub lod_error: f32,
    /// Labels and picks pass through a blended surface where its alpha is below this. By default they pass only where it is 0.
    pub alpha_threshold: f32,
    /// How the environment's light is dimmed in corners; `None`, the default, for not at all.
    pub ambient_occlusion: Option<AmbientOcclusion>,
    /// How opaque surfaces are darkened behind their neighbours; `None`, the default, for not at all.
    pub eye_dome: Option<EyeDome>,
    /// The lines that make a technical drawing of it; `None`, the default, for none.
    pub drawing: Option<Drawing>,
    /// A plane that shows the shadows under the scene; `None`, the default, for none.
    pub ground: Option<Ground>,
    /// How many jittered frames are averaged, from 1, the default, to 1024. More give cleaner edges and highlights, and soft shadows.
    pub quality: u32,
    /// How many times as wide and as high it is drawn before it is reduced, from 1, the default, to 8.
    pub supersampling: u32,
    /// Its colour bars, scale bar, axes and dimensions.
    pub guides: Guides,
    /// The planes that cut the scene open, at most [`View::MAX_SECTIONS`]. What any of them removes is gone, but
    /// the walls of a [corner](field@Section::corner) act as one.
    pub sections: Vec<Section>,
    /// Outlines in this view alone. Each replaces the nodes' own [selections](crate::SelectionOutline), and earlier highlights.
    pub highlights: Vec<Highlight>,
    /// What this view alone hides, isolates or ghosts.
    pub visibility: Visibility,
    /// What pixels are coloured by in place of materials and light; `None`, the default, for the ordinary picture.
    pub diagnostic: Option<Diagnostic>,
    /// Whether `transparency` is `Exact` because that was asked for, and not by default.
    exact_by_choice: bool,
    /// Whether it is one face or one frame of a picture, and so has no overlay of its own.
    is_face: bool,
    window: Option<Window>,
    pub(crate) metering: Metering,
}

setters! {
    View: scale_factor: f32, refraction: bool, glass_layers: u32, order_below_depth: bool,
    depth_clearing_layers: impl Into<Vec<i16>>, batching: bool, culling: bool, lod: bool, lod_error: f32,
    alpha_threshold: f32,
    eye_dome: EyeDome, drawing: Drawing, ground: Ground, quality: u32,
    supersampling: u32,
}

impl View {
    /// The most sections that a view can have.
    pub const MAX_SECTIONS: usize = crate::section::MAX_SECTIONS;

    /// A view with the default settings.
    pub fn new(camera: Camera, size: [u32; 2]) -> Self {
        Self {
            camera,
            size,
            origin: [0, 0],
            scale_factor: 1.0,
            background: Color::TRANSPARENT,
            environment: None,
            exposure: 0.0,
            light_scale: 1.0,
            msaa: Msaa::default(),
            tone_mapping: ToneMapping::default(),
            layers: u32::MAX,
            opaque_sort: OpaqueSort::default(),
            blended_sort: BlendedSort::default(),
            transparency: Transparency::default(),
            refraction: true,
            glass_layers: 4,
            sort_point: SortPoint::BoundsCenter,
            order_below_depth: false,
            depth_clearing_layers: Vec::new(),
            batching: true,
            culling: true,
            lod: true,
            lod_error: 0.0,
            alpha_threshold: 0.0,
            ambient_occlusion: None,
            eye_dome: None,
            drawing: None,
            ground: None,
            quality: 1,
            supersampling: 1,
            guides: Guides::default(),
            sections: Vec::new(),
            highlights: Vec::new(),
            visibility: Visibility::default(),
            diagnostic: None,
            exact_by_choice: false,
            is_face: false,
            window: None,
            metering: Metering::default(),
        }
    }

    /// A view of everything that the scene shows, from the front, a little to the right and above.
    pub fn framing(scene: &Scene, size: [u32; 2]) -> Self {
        let camera =
            Camera::look_at(scene.up().of_y_up(DVec3::new(0.55, 0.55, 1.0)), DVec3::ZERO, scene.up().direction());
        Self::new(camera.framing_scene(scene, size), size)
    }

    /// Places the view in a window, from its top left corner and size in logical pixels. Edges round to whole physical
    /// pixels, so viewports that touch leave no gap.
    #[must_use]
    pub fn viewport(self, position: [f32; 2], size: [f32; 2], scale_factor: f32) -> Self {
        let physical = |logical: f32| (logical * scale_factor).round() as u32;
        let origin = position.map(physical);
        let size = [0, 1].map(|axis| physical(position[axis] + size[axis]).saturating_sub(origin[axis]));
        Self { origin, size, scale_factor, ..self }
    }

    /// The same picture in so many times as many pixels each way, as for print. Lines, points and text grow with it.
    #[must_use]
    pub fn magnified(self, factor: f32) -> Self {
        let size = self.size.map(|side| (f64::from(side) * f64::from(factor)).round().max(1.0) as u32);
        Self { size, scale_factor: self.scale_factor * factor, ..self }
    }

    /// Sets the background.
    #[must_use]
    pub fn background(self, background: impl Into<Color>) -> Self {
        Self { background: background.into(), ..self }
    }

    /// Sets the environment.
    #[must_use]
    pub fn environment(mut self, environment: Environment) -> Self {
        self.metering.added_studio = false;
        Self { environment: Some(environment), ..self }
    }

    /// Sets [`light_scale`](field@Self::light_scale), in place of any that was [metered](Self::metered).
    #[must_use]
    pub fn light_scale(mut self, light_scale: f32) -> Self {
        self.metering.light_scale = None;
        Self { light_scale, ..self }
    }

    /// Sets the exposure, in stops.
    #[must_use]
    pub fn exposure(self, exposure: f32) -> Self {
        Self { exposure, ..self }
    }

    /// Sets how edges are smoothed.
    #[must_use]
    pub fn msaa(self, msaa: Msaa) -> Self {
        Self { msaa, ..self }
    }

    /// Sets the tone mapping.
    #[must_use]
    pub fn tone_mapping(self, tone_mapping: ToneMapping) -> Self {
        Self { tone_mapping, ..self }
    }

    /// Sets the layer mask.
    #[must_use]
    pub fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Sets the order of opaque items.
    #[must_use]
    pub fn opaque_sort(self, opaque_sort: OpaqueSort) -> Self {
        Self { opaque_sort, ..self }
    }

    /// Sets the order of blended items, and chooses [`Transparency::Sorted`] unless a mode was set.
    #[must_use]
    pub fn blended_sort(self, blended_sort: BlendedSort) -> Self {
        Self { blended_sort, transparency: self.mode_for_sorting(), ..self }
    }

    /// Sets the point of an item whose depth is measured, and chooses [`Transparency::Sorted`] unless a mode was set.
    #[must_use]
    pub fn sort_point(self, sort_point: SortPoint) -> Self {
        Self { sort_point, transparency: self.mode_for_sorting(), ..self }
    }

    /// Sets how blended surfaces are put in order.
    #[must_use]
    pub fn transparency(self, transparency: Transparency) -> Self {
        Self { transparency, exact_by_choice: transparency == Transparency::Exact, ..self }
    }

    /// The mode that blended surfaces are drawn in.
    ///
    /// A way to sort objects has an effect in one mode only. So a view whose `blended_sort` or `sort_point` is not the
    /// default is drawn `Sorted` in place of `Exact`, unless [`transparency`](Self::transparency()) asked for that.
    pub fn transparency_in_effect(&self) -> Transparency {
        let sorts = self.blended_sort != BlendedSort::Depth || self.sort_point != SortPoint::BoundsCenter;
        if sorts { self.mode_for_sorting() } else { self.transparency }
    }

    fn mode_for_sorting(&self) -> Transparency {
        match self.transparency {
            Transparency::Exact if !self.exact_by_choice => Transparency::Sorted,
            chosen => chosen,
        }
    }

    /// Turns ambient occlusion on.
    #[must_use]
    pub fn ambient_occlusion(self, ambient_occlusion: AmbientOcclusion) -> Self {
        Self { ambient_occlusion: Some(ambient_occlusion), ..self }
    }

    /// Adds a colour bar.
    #[must_use]
    pub fn color_bar(mut self, color_bar: ColorBar) -> Self {
        self.guides.color_bars.push(color_bar);
        self
    }

    /// Sets the scale bar.
    #[must_use]
    pub fn scale_bar(mut self, scale_bar: ScaleBar) -> Self {
        self.guides.scale_bar = Some(scale_bar);
        self
    }

    /// Sets the axes.
    #[must_use]
    pub fn axes(mut self, axes: TickedAxes) -> Self {
        self.guides.axes = Some(axes);
        self
    }

    /// Adds a dimension.
    #[must_use]
    pub fn dimension(mut self, dimension: Dimension) -> Self {
        self.guides.dimensions.push(dimension);
        self
    }

    fn as_face(&self) -> Self {
        Self { is_face: true, guides: Guides::default(), ..self.clone() }
    }

    pub(crate) fn has_overlay(&self) -> bool {
        !self.is_face
    }

    /// Adds a section plane.
    #[must_use]
    pub fn section(mut self, section: Section) -> Self {
        self.sections.push(section);
        self
    }

    /// Adds several, such as those of a [box](Section::of_box) or a [corner](Section::of_corner).
    #[must_use]
    pub fn sections(mut self, sections: impl IntoIterator<Item = Section>) -> Self {
        self.sections.extend(sections);
        self
    }

    /// Leaves these nodes and their subtrees out of this view, besides any that it hides already.
    #[must_use]
    pub fn hide(mut self, nodes: impl IntoIterator<Item = NodeId>) -> Self {
        self.visibility.hidden = self.visibility.hidden.iter().copied().chain(nodes).collect();
        self
    }

    /// Leaves all but these nodes and their subtrees out of this view.
    #[must_use]
    pub fn isolate(mut self, nodes: impl IntoIterator<Item = NodeId>) -> Self {
        self.visibility.isolated = Some(nodes.into_iter().collect());
        self
    }

    /// Draws some nodes translucent in this view.
    #[must_use]
    pub fn ghost(mut self, ghost: Ghost) -> Self {
        self.visibility.ghost = Some(ghost);
        self
    }

    /// Adds an outline around some nodes.
    #[must_use]
    pub fn highlight(mut self, highlight: Highlight) -> Self {
        self.highlights.push(highlight);
        self
    }

    /// Colours the picture by something other than materials and light.
    #[must_use]
    pub fn diagnostic(self, diagnostic: Diagnostic) -> Self {
        Self { diagnostic: Some(diagnostic), ..self }
    }

    /// Checks the view and works out its matrices.
    pub(crate) fn frame(&self, scene: &Scene) -> Result<Frame> {
        if !self.background.is_finite() {
            return Err(Error::invalid("view", None, "the background is not finite"));
        }
        if !(self.scale_factor.is_normal() && self.scale_factor > 0.0) {
            return Err(Error::invalid("view", None, "the scale factor must be positive"));
        }
        if !(-64.0..=64.0).contains(&self.exposure) {
            return Err(Error::invalid("view", None, "the exposure must be from -64 to 64 stops"));
        }
        if !(self.light_scale.is_finite() && self.light_scale >= 0.0) {
            return Err(Error::invalid("view", None, "the light scale must be finite and not negative"));
        }
        if !(self.lod_error.is_finite() && self.lod_error >= 0.0) {
            return Err(Error::invalid(
                "view",
                None,
                "the error of its levels of detail must be finite and not negative",
            ));
        }
        if !(0.0..=1.0).contains(&self.alpha_threshold) {
            return Err(Error::invalid("view", None, "its alpha threshold must be from 0 to 1"));
        }
        self.environment.iter().try_for_each(Environment::validate)?;
        let invalid = |cause| Error::invalid("view", None, cause);
        self.ambient_occlusion.iter().try_for_each(AmbientOcclusion::validate).map_err(invalid)?;
        self.eye_dome.iter().try_for_each(EyeDome::validate).and(self.guides.validate()).map_err(invalid)?;
        self.drawing.iter().try_for_each(Drawing::validate).map_err(invalid)?;
        self.ground.iter().try_for_each(Ground::validate).map_err(invalid)?;
        if !((1..=1024).contains(&self.quality) && (1..=8).contains(&self.supersampling)) {
            return Err(invalid("its quality must be from 1 to 1024, and its supersampling from 1 to 8"));
        }
        Section::validate_all(&self.sections).map_err(|cause| Error::invalid("view", None, cause))?;
        self.highlights
            .iter()
            .try_for_each(Highlight::validate)
            .map_err(|cause| Error::invalid("view", None, cause))?;
        if self.visibility.ghost.as_ref().is_some_and(|ghost| !ghost.tint.is_finite()) {
            return Err(invalid("the tint of its ghosts is not finite"));
        }
        self.camera.frame(self.size, || scene.rough_bounds())
    }
}
