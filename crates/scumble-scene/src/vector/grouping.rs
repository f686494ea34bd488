//! What a node can do to its whole subtree: paint it as one surface, use it as a mask or a pattern, and clip it.

use std::sync::Arc;

use super::{FillRule, LARGEST, Path, Rect};

/// The values that translucent paint, soft edges and gradients mix.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlendSpace {
    /// Linear light, as in the rest of the scene.
    Linear,
    /// sRGB-encoded values, as in a web browser.
    Srgb,
}

/// How a flat surface departs from its node's transform.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Stance {
    /// It lies on the view's overlay, with its origin at this share of the view's width and height.
    pub screen: Option<[f32; 2]>,
    /// It is a label that shows whole or not at all.
    pub hides_whole: bool,
    /// It is one that gives way to others too.
    pub avoids_overlap: bool,
    /// It lies in the plane of the screen.
    pub facing_camera: bool,
    /// Its unit is a logical pixel.
    pub in_pixels: bool,
}

impl Stance {
    /// Whether the surface depends on the view, and so cannot be a member of a painter group.
    pub fn follows_view(self) -> bool {
        self.facing_camera || self.in_pixels || self.is_on_top()
    }

    /// Whether it is drawn over all else, if at all.
    pub fn is_on_top(self) -> bool {
        self.screen.is_some() || self.hides_whole || self.avoids_overlap
    }
}

/// What the picture of a painter group is used for.
///
/// A mask or a pattern changes its *target*: what its parent and its earlier siblings paint. So it needs a group around
/// it, and draws nothing outside one. Its members are never picked: a pick finds the target, where that shows.
///
/// ```
/// use scumble_scene::{Color, Node, Painter, PainterRole, Path, PathShape, Scene};
///
/// let filled = |path, color| Node::path(PathShape::new(path).fill(color));
/// let mut scene = Scene::new();
/// let disc = scene.add(filled(Path::circle(1.0), Color::WHITE).painter(Painter::new()))?;
/// let tile = scene.add_child(disc, Node::empty().painter(Painter::new().role(PainterRole::Pattern([0.2, 0.2]))))?;
/// scene.add_child(tile, filled(Path::polygon([[0.0, 0.0], [0.2, 0.0], [0.0, 0.2]]), Color::BLUE))?;
/// # Ok::<(), scumble_scene::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum PainterRole {
    /// It is shown.
    #[default]
    Picture,
    /// The target shows as far as the group is white and opaque.
    LuminanceMask,
    /// The target shows as far as the group is opaque.
    AlphaMask,
    /// The rectangle from the group's origin to this corner repeats without end, and takes the place of the target's
    /// colour.
    Pattern([f64; 2]),
}

impl PainterRole {
    /// How deep masks and patterns may lie in one another's targets and members. A deeper one is left out with its
    /// target.
    pub const MAX_DEPTH: usize = 8;
    /// How many of those may be patterns.
    pub const MAX_PATTERN_DEPTH: usize = 4;
}

/// Makes a node and its subtree one surface in the node's XY plane.
///
/// Paths, text and triangle meshes are its *members*. They are flattened onto the plane and paint in traversal order,
/// whatever their depth, order or render layer. Anything else in the subtree is drawn as usual. A group inside another
/// is painted on its own, and the result then joins the outer group.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Painter {
    /// Fades the finished group, so that its members do not show through one another.
    pub opacity: f32,
    /// `None` is that of the group around it, or else linear.
    pub blend_space: Option<BlendSpace>,
    /// Turns it into the plane of the screen, about the node's origin.
    pub facing_camera: bool,
    /// Makes its unit one logical pixel at the node's origin, whatever the distance and the node's scale.
    pub in_pixels: bool,
    /// Puts it on the view's overlay: over all else, and outside sections and lenses. This is the point of the view that it is
    /// anchored to, from (0, 0) at the bottom left to (1, 1). Its unit is then a logical pixel, with +Y up, and its node's own
    /// transform moves it from there, but no ancestor's. It has no bounds, and picks find it but labels do not.
    pub screen: Option<[f32; 2]>,
    /// Whether it is shown, or is a mask or a pattern.
    pub role: PainterRole,
}

impl Default for Painter {
    fn default() -> Self {
        Self::new()
    }
}

impl Painter {
    /// An opaque group in the node's plane.
    pub const fn new() -> Self {
        Self {
            opacity: 1.0,
            blend_space: None,
            facing_camera: false,
            in_pixels: false,
            screen: None,
            role: PainterRole::Picture,
        }
    }

    /// Sets [`opacity`](Self::opacity).
    pub fn opacity(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    /// Sets [`blend_space`](Self::blend_space).
    pub fn blend_space(self, blend_space: BlendSpace) -> Self {
        Self { blend_space: Some(blend_space), ..self }
    }

    /// Sets [`facing_camera`](Self::facing_camera).
    pub fn facing_camera(self, facing_camera: bool) -> Self {
        Self { facing_camera, ..self }
    }

    /// Sets [`in_pixels`](Self::in_pixels).
    pub fn in_pixels(self, in_pixels: bool) -> Self {
        Self { in_pixels, ..self }
    }

    /// Sets [`screen`](field@Self::screen).
    pub fn screen(self, anchor: [f32; 2]) -> Self {
        Self { screen: Some(anchor), ..self }
    }

    /// Sets [`role`](Self::role).
    pub fn role(self, role: PainterRole) -> Self {
        Self { role, ..self }
    }

    pub(crate) fn stance(&self) -> Stance {
        Stance {
            facing_camera: self.facing_camera,
            in_pixels: self.in_pixels,
            screen: self.screen,
            ..Stance::default()
        }
    }
}

/// The part of a node's XY plane in which the node and its subtree show. It reaches along Z without end, so it cuts
/// solid things as a biscuit cutter would.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Clip(Arc<[(Path, FillRule)]>);

impl Clip {
    /// What a path encloses.
    pub fn new(path: Path, rule: FillRule) -> Self {
        Self::union([(path, rule)])
    }

    /// What any of these paths encloses.
    pub fn union(paths: impl IntoIterator<Item = (Path, FillRule)>) -> Self {
        Self(paths.into_iter().collect())
    }

    /// Its paths.
    pub fn paths(&self) -> &[(Path, FillRule)] {
        &self.0
    }

    pub(crate) fn bounds(&self) -> Rect {
        self.0.iter().map(|(path, _)| path.bounds()).filter(|bounds| !bounds.is_empty()).fold(Rect::EMPTY, Rect::union)
    }
}

impl From<Path> for Clip {
    fn from(path: Path) -> Self {
        Self::new(path, FillRule::NonZero)
    }
}

/// What the few nodes that are painter groups or clips hold.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Grouping {
    pub(crate) painter: Option<Painter>,
    pub(crate) clip: Option<Clip>,
}

impl Grouping {
    /// `None` for a node that is neither.
    pub(crate) fn checked(painter: Option<Painter>, clip: Option<Clip>) -> Result<Option<Box<Self>>, String> {
        if painter.is_some_and(|painter| !(0.0..=1.0).contains(&painter.opacity)) {
            return Err("a painter group's opacity must lie between 0 and 1".into());
        }
        if painter.and_then(|painter| painter.screen).is_some_and(|anchor| !anchor.iter().all(|it| it.is_finite())) {
            return Err("a painter group's anchor on the screen is not finite".into());
        }
        if let Some(Painter { role: PainterRole::Pattern(size), .. }) = painter
            && !size.iter().all(|&side| side > 0.0 && side <= LARGEST)
        {
            return Err("a pattern's width and height must be positive and finite".into());
        }
        clip.iter().flat_map(Clip::paths).try_for_each(|(path, _)| path.validate())?;
        Ok((painter.is_some() || clip.is_some()).then(|| Box::new(Self { painter, clip })))
    }
}
