//! A path with its fill and stroke.

use super::{Cached, FillRule, Paint, Path, Rect, Stroke};

/// A path that is filled, stroked or both. It is unlit and shows from both sides, and its stroke covers its fill.
///
/// ```
/// use scumble_scene::{Color, Node, Path, PathShape, Scene, Stroke};
///
/// let badge = PathShape::new(Path::circle(0.5)).fill(Color::YELLOW).stroke(Stroke::new(Color::BLACK, 0.05));
/// Scene::new().add(Node::path(badge))?;
/// # Ok::<(), scumble_scene::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct PathShape {
    path: Path,
    fill: Option<Paint>,
    fill_rule: FillRule,
    stroke: Option<Stroke>,
    stroke_behind: bool,
    outline: Cached<Path>,
}

getters! {
    PathShape, |shape|
    get_fill for fill: Option<&Paint> = shape.fill.as_ref(),
    get_fill_rule for fill_rule: FillRule = shape.fill_rule,
    get_stroke for stroke: Option<&Stroke> = shape.stroke.as_ref(),
    get_stroke_behind for stroke_behind: bool = shape.stroke_behind,
}

impl PathShape {
    /// A shape with neither fill nor stroke yet.
    pub fn new(path: Path) -> Self {
        let (fill, fill_rule, stroke, outline) = Default::default();
        Self { path, fill, fill_rule, stroke, stroke_behind: false, outline }
    }

    /// Fills it. Open contours are filled as if they were closed.
    pub fn fill(self, paint: impl Into<Paint>) -> Self {
        Self { fill: Some(paint.into()), ..self }
    }

    /// Sets which points the fill covers.
    pub fn fill_rule(self, fill_rule: FillRule) -> Self {
        Self { fill_rule, ..self }
    }

    /// Strokes it.
    pub fn stroke(self, stroke: Stroke) -> Self {
        Self { stroke: Some(stroke), outline: Cached::default(), ..self }
    }

    /// Sets whether the fill covers the stroke instead, as SVG's `paint-order: stroke` has it.
    pub fn stroke_behind(self, stroke_behind: bool) -> Self {
        Self { stroke_behind, ..self }
    }

    /// Its path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The outlines to fill, from the back to the front.
    pub(crate) fn outlines(&self) -> impl DoubleEndedIterator<Item = (&Path, FillRule, &Paint)> {
        let fill = self.fill.as_ref().map(|paint| (&self.path, self.fill_rule, paint));
        let stroke = (self.stroke.as_ref()).map(|stroke| {
            (self.outline.0.get_or_init(|| stroke.outline(&self.path)), FillRule::NonZero, &stroke.paint)
        });
        let both = if self.stroke_behind { [stroke, fill] } else { [fill, stroke] };
        both.into_iter().flatten().filter(|(path, ..)| !path.bounds().is_empty())
    }

    /// About how many dashes the stroke will be cut into, for those who must know before it is.
    pub(crate) fn dash_count(&self) -> u64 {
        let valid = self.stroke.as_ref().filter(|_| self.validate().is_ok());
        valid.and_then(|stroke| stroke.dash_count(&self.path)).unwrap_or(0.0) as u64
    }

    pub(crate) fn bounds(&self) -> Rect {
        self.outlines().map(|(path, ..)| path.bounds()).fold(Rect::EMPTY, Rect::union)
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        self.path.validate()?;
        self.fill.iter().try_for_each(Paint::validate)?;
        self.stroke.iter().try_for_each(Stroke::validate)
    }
}
