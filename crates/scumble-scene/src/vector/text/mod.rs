//! A string, and how it is set.

mod lettering;

use std::sync::Arc;

use glam::{DAffine2, DVec2};
pub use lettering::Lettering;

use super::{Cached, Font, LARGEST, Paint, Rect, Stance};
use crate::color::Color;
use crate::style::Size;

/// Where lines lie within a text's width.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextAlign {
    /// Left for text that reads left to right, and right for the other way.
    #[default]
    Start,
    /// The opposite of `Start`.
    End,
    /// On the left.
    Left,
    /// In the middle.
    Center,
    /// On the right.
    Right,
    /// Stretched to the width that they wrap at, but for the last of a paragraph.
    Justify,
}

/// Shaped text in a node's XY plane. It is unlit, and sharp at any size.
///
/// ```
/// use scumble_scene::{Node, Scene, Size, Text};
///
/// let label = Text::new("Pump 3").size(Size::Pixels(14.0)).facing_camera(true).anchor([0.5, 0.0]);
/// Scene::new().add(Node::text(label).at([2.0, 1.0, 0.0]))?;
/// # Ok::<(), scumble_scene::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Text {
    pub(super) string: Arc<str>,
    pub(super) fonts: Vec<Font>,
    /// The scene's.
    pub(super) fallback_fonts: Vec<Font>,
    pub(super) size: f64,
    pub(super) halo: Option<(Paint, f64)>,
    pub(super) wrap: Option<f64>,
    pub(super) align: TextAlign,
    pub(super) line_height: Option<f64>,
    paint: Paint,
    anchor: DVec2,
    offset: DVec2,
    stance: Stance,
    lettering: Cached<Arc<Lettering>>,
}

getters! {
    Text, |text|
    get_fonts for font: &[Font] = &text.fonts,
    get_size for size: Size = if text.stance.in_pixels { Size::Pixels(text.size as f32) } else { Size::World(text.size as f32) },
    get_wrap for wrap: Option<f64> = text.wrap,
    get_align for align: TextAlign = text.align,
    get_line_height for line_height: Option<f64> = text.line_height,
    get_fill for fill: &Paint = &text.paint,
    get_anchor for anchor: DVec2 = text.anchor,
    get_offset for offset: DVec2 = text.offset,
    get_facing_camera for facing_camera: bool = text.stance.facing_camera,
    get_halo for halo: Option<(&Paint, f64)> = text.halo.as_ref().map(|(paint, width)| (paint, *width)),
    get_hide_whole for hide_whole: bool = text.stance.hides_whole,
    get_avoid_overlap for avoid_overlap: bool = text.stance.avoids_overlap,
}

impl Text {
    /// White text of size 1 in the default font, centred on the origin.
    pub fn new(string: impl AsRef<str>) -> Self {
        Self {
            string: string.as_ref().into(),
            fonts: Vec::new(),
            fallback_fonts: Vec::new(),
            size: 1.0,
            halo: None,
            wrap: None,
            align: TextAlign::Start,
            line_height: None,
            paint: Color::WHITE.into(),
            anchor: DVec2::splat(0.5),
            offset: DVec2::ZERO,
            stance: Stance::default(),
            lettering: Cached::default(),
        }
    }

    /// Replaces the string, and keeps how it is set.
    pub fn string(self, string: impl AsRef<str>) -> Self {
        Self { string: string.as_ref().into(), ..self.unshaped() }
    }

    /// Adds a font. Each character takes the first that has it, then comes the default font, and then the scene's
    /// [fallback fonts](crate::Scene::add_fallback_font).
    pub fn font(mut self, font: Font) -> Self {
        self.fonts.push(font);
        self.unshaped()
    }

    /// Sets the height of an em. Its unit is that of the text's width and offset too.
    pub fn size(self, size: impl Into<Size>) -> Self {
        let size = size.into();
        let stance = Stance { in_pixels: matches!(size, Size::Pixels(_)), ..self.stance };
        Self { size: size.value().into(), stance, ..self.unshaped() }
    }

    /// Gives the text this width, and breaks lines to fit it.
    pub fn wrap(self, width: f64) -> Self {
        Self { wrap: Some(width), ..self.unshaped() }
    }

    /// Sets where lines lie within the text's width.
    pub fn align(self, align: TextAlign) -> Self {
        Self { align, ..self.unshaped() }
    }

    /// Sets the distance between baselines, in ems. By default it is the font's own.
    pub fn line_height(self, ems: f64) -> Self {
        Self { line_height: Some(ems), ..self.unshaped() }
    }

    /// Sets what it is painted with.
    pub fn fill(self, paint: impl Into<Paint>) -> Self {
        Self { paint: paint.into(), ..self }
    }

    /// Sets which point of the text's box lies at the node's origin: from (0, 0), its bottom left corner, to (1, 1).
    pub fn anchor(self, anchor: impl Into<DVec2>) -> Self {
        Self { anchor: anchor.into(), ..self }
    }

    /// Moves the text from its anchor, in its own plane and units.
    pub fn offset(self, offset: impl Into<DVec2>) -> Self {
        Self { offset: offset.into(), ..self }
    }

    /// Sets whether it turns into the plane of the screen, about the node's origin.
    pub fn facing_camera(self, facing_camera: bool) -> Self {
        Self { stance: Stance { facing_camera, ..self.stance }, ..self }
    }

    /// Draws a rim behind the glyphs that is this wide, in the text's units, so that it reads on any background.
    pub fn halo(self, paint: impl Into<Paint>, width: f64) -> Self {
        Self { halo: Some((paint.into(), width)), ..self.unshaped() }
    }

    /// Sets whether it shows whole and over all else while no opaque surface hides its node's origin, and otherwise not at all.
    pub fn hide_whole(self, hides_whole: bool) -> Self {
        Self { stance: Stance { hides_whole, ..self.stance }, ..self }
    }

    /// Sets whether it [hides whole](Self::hide_whole), and also where it would overlap another such text that shows. Of two, the
    /// one with the higher [order](crate::Properties::order) stays, or else the nearer.
    pub fn avoid_overlap(self, avoids_overlap: bool) -> Self {
        Self { stance: Stance { avoids_overlap, ..self.stance }, ..self }
    }

    /// The same with a scene's fallback fonts, unless it has those already.
    pub(crate) fn with_fallback_fonts(&self, fonts: &[Font]) -> Option<Self> {
        (self.fallback_fonts != fonts).then(|| Self { fallback_fonts: fonts.to_vec(), ..self.clone().unshaped() })
    }

    /// The string.
    pub fn as_str(&self) -> &str {
        &self.string
    }

    /// The width and height of the text's box, which holds its lines. Fails for a text that a scene would refuse.
    pub fn measure(&self) -> crate::Result<DVec2> {
        self.validate().map_err(|cause| crate::Error::invalid("text", None, cause))?;
        Ok(self.lettering().size * self.size)
    }

    /// The glyphs.
    pub(crate) fn lettering(&self) -> &Arc<Lettering> {
        self.lettering.0.get_or_init(|| Arc::new(Lettering::shape(self)))
    }

    /// Where the glyphs lie in the node's plane.
    pub(crate) fn local_from_lettering(&self) -> DAffine2 {
        let corner = self.offset - self.anchor * self.lettering().size * self.size;
        DAffine2::from_scale_angle_translation(DVec2::splat(self.size), 0.0, corner)
    }

    pub(crate) fn stance(&self) -> Stance {
        self.stance
    }

    pub(crate) fn bounds(&self) -> Rect {
        let lettering = self.lettering();
        lettering.halo.as_ref().unwrap_or(lettering).ink.transformed(&self.local_from_lettering())
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        let positive = |number: f64| number > 0.0 && number <= LARGEST;
        let checks = [
            ("size must be positive and finite", positive(self.size)),
            ("width must be positive and finite", self.wrap.is_none_or(positive)),
            ("line height must be positive and finite", self.line_height.is_none_or(positive)),
            (
                "halo must have a positive and finite width",
                self.halo.as_ref().is_none_or(|(_, width)| positive(*width)),
            ),
            ("anchor and offset must be finite", self.anchor.is_finite() && self.offset.is_finite()),
        ];
        checks.iter().find(|(_, holds)| !holds).map_or(Ok(()), |(rule, _)| Err(format!("a text's {rule}")))?;
        self.halo.iter().try_for_each(|(paint, _)| paint.validate())?;
        self.paint.validate()
    }

    fn unshaped(self) -> Self {
        Self { lettering: Cached::default(), ..self }
    }
}
