//! Polylines, cut once into segments that know their neighbours.

use std::sync::Arc;

use glam::Vec3;

use super::{Checked, Vertices, check_paint, ensure, is_length};
use crate::color::Color;
use crate::color_map::ColorMap;
use crate::material::AlphaMode;
use crate::style::{Size, StrokeCap, StrokeJoin};

/// A pattern of dashes, which runs on across joins and starts again with each polyline. Dashes end in the line's caps.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Dashes {
    /// One length for dashes and gaps alike; a dash and a gap; or two of each, in turn.
    pub lengths: Vec<f32>,
    /// How far into the pattern a polyline starts.
    pub offset: f32,
    /// Whether the lengths are logical pixels, measured at the middle of the lines, and not the node's units.
    pub in_pixels: bool,
}

impl Dashes {
    /// A pattern in the node's units.
    pub fn world(lengths: impl Into<Vec<f32>>) -> Self {
        Self { lengths: lengths.into(), offset: 0.0, in_pixels: false }
    }

    /// A pattern in logical pixels.
    pub fn pixels(lengths: impl Into<Vec<f32>>) -> Self {
        Self { in_pixels: true, ..Self::world(lengths) }
    }

    fn validate(&self) -> Checked {
        ensure(matches!(self.lengths.len(), 1 | 2 | 4), "its dashes need 1, 2 or 4 lengths")?;
        let period = 4.0 * self.lengths.iter().sum::<f32>();
        let lengths = self.lengths.iter().all(|&length| is_length(length)) && period.is_normal();
        ensure(lengths, "the lengths of its dashes must be finite, not negative, and not all 0")?;
        ensure(self.offset.is_finite(), "the offset of its dashes is not finite")
    }
}

setters!(Dashes: offset: f32);

/// One segment of a polyline.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Segment {
    /// Its two vertices, or [`Self::HIDDEN`].
    pub ends: [u32; 2],
    /// The steps to the segments that it is joined to at its start and at its end; 0 for a cap.
    pub neighbours: [i32; 2],
    /// The length of the polyline before it.
    pub distance: f32,
}

impl Segment {
    /// The ends of a segment that keeps its number but is not drawn.
    pub const HIDDEN: [u32; 2] = [u32::MAX; 2];
}

/// Unlit polylines that face the camera. A pick reports the index of the segment, counted through all of them.
///
/// A position that is not finite leaves a gap.
///
/// ```
/// # use scumble_scene::*;
/// let path = Lines::strip([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0]]);
/// Scene::new().add(Node::lines(path.width(Size::Pixels(3.0)).dashes(Dashes::pixels([8.0, 4.0]))))?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Lines {
    vertices: Vertices,
    /// Or why the vertices cannot be divided as was asked.
    segments: Result<Arc<[Segment]>, &'static str>,
    closed: bool,
    /// The vertices in each polyline; `None` for pairs.
    counts: Option<Arc<[usize]>>,
    /// 2 pixels by default. A line is drawn at least one pixel wide, unless its width is 0.
    pub width: Size,
    /// White by default.
    pub color: Color,
    /// Colours the vertices by their [scalars](Vertices::with_scalars), in place of their own colours.
    pub color_map: Option<ColorMap>,
    /// The shape of the ends; butt by default.
    pub cap: StrokeCap,
    /// The shape of the corners; round by default.
    pub join: StrokeJoin,
    /// A miter longer than this many widths becomes a bevel. 4 by default.
    pub miter_limit: f32,
    /// `None` for a solid line.
    pub dashes: Option<Dashes>,
    /// What alpha does.
    pub alpha_mode: AlphaMode,
    /// Moves the lines towards the camera, for the depth test alone, by the length that this many logical pixels have
    /// at their distance. The default of 1 shows a line that lies on a surface.
    pub lift: f32,
}

impl Lines {
    /// One polyline through the vertices.
    pub fn strip(vertices: impl Into<Vertices>) -> Self {
        let vertices = vertices.into();
        Self::new([vertices.len()], vertices, false)
    }

    /// One polyline that returns to its first vertex.
    pub fn ring(vertices: impl Into<Vertices>) -> Self {
        let vertices = vertices.into();
        Self::new([vertices.len()], vertices, true)
    }

    /// Several polylines, each through the next of `counts` vertices.
    pub fn strips(vertices: impl Into<Vertices>, counts: impl IntoIterator<Item = usize>) -> Self {
        Self::new(counts, vertices.into(), false)
    }

    /// Several polylines that each return to their first vertex.
    pub fn rings(vertices: impl Into<Vertices>, counts: impl IntoIterator<Item = usize>) -> Self {
        Self::new(counts, vertices.into(), true)
    }

    /// A segment of its own for each two vertices.
    pub fn pairs(vertices: impl Into<Vertices>) -> Self {
        let vertices = vertices.into();
        let odd = vertices.len() % 2 == 1;
        let lines = Self { counts: None, ..Self::new(std::iter::repeat_n(2, vertices.len() / 2), vertices, false) };
        if odd { Self { segments: Err("separate segments need an even number of positions"), ..lines } } else { lines }
    }

    /// The X, Y and Z axes from the origin, in red, green and blue. They are segments 0, 1 and 2.
    pub fn axes(length: f32) -> Self {
        let vertices = Vertices::new(Vec3::AXES.into_iter().flat_map(|axis| [Vec3::ZERO, axis * length]));
        Self::pairs(vertices.with_colors(super::grid::AXIS_COLORS.into_iter().flat_map(|color| [color; 2])))
            .cap(StrokeCap::Round)
    }

    fn new(counts: impl IntoIterator<Item = usize>, vertices: Vertices, closed: bool) -> Self {
        let counts: Arc<[usize]> = counts.into_iter().collect();
        Self {
            segments: divide(vertices.positions(), counts.iter().copied(), closed),
            counts: Some(counts),
            vertices,
            closed,
            width: Size::Pixels(2.0),
            color: Color::WHITE,
            color_map: None,
            cap: StrokeCap::Butt,
            join: StrokeJoin::Round,
            miter_limit: 4.0,
            dashes: None,
            alpha_mode: AlphaMode::Auto,
            lift: 1.0,
        }
    }

    /// Gives each vertex a colour, which multiplies [`color`](field@Self::color).
    #[must_use]
    pub fn with_colors(self, colors: impl IntoIterator<Item = impl Into<Color>>) -> Self {
        Self { vertices: self.vertices.with_colors(colors), ..self }
    }

    /// Gives each vertex a number that multiplies [`width`](field@Self::width).
    #[must_use]
    pub fn with_widths(self, widths: impl IntoIterator<Item = f32>) -> Self {
        Self { vertices: self.vertices.with_sizes(widths), ..self }
    }

    /// The vertices of all the polylines.
    pub fn vertices(&self) -> &Vertices {
        &self.vertices
    }

    /// How many vertices each polyline has; `None` for [`pairs`](Self::pairs).
    pub fn counts(&self) -> Option<&[usize]> {
        self.counts.as_deref()
    }

    /// Whether the polylines are rings.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// The indices of a segment's two vertices. `None` if there is no such segment, or it is not drawn.
    pub fn segment(&self, index: u32) -> Option<[u32; 2]> {
        Some(self.segments()?.get(index as usize)?.ends).filter(|&ends| ends != Segment::HIDDEN)
    }

    /// `None` only for lines that a scene refuses.
    pub(crate) fn segments(&self) -> Option<&Arc<[Segment]>> {
        self.segments.as_ref().ok()
    }

    pub(crate) fn validate(&self) -> Checked {
        self.segments.as_ref().map_err(|cause| *cause)?;
        self.vertices.validate()?;
        self.color_map.iter().try_for_each(ColorMap::validate)?;
        self.dashes.iter().try_for_each(Dashes::validate)?;
        ensure(is_length(self.width.value()), "its width is negative or not finite")?;
        ensure(is_length(self.miter_limit - 1.0), "its miter limit must be finite and at least 1")?;
        ensure(self.lift.is_finite(), "its lift is not finite")?;
        check_paint(self.color, self.alpha_mode)
    }
}

setters!(
    Lines: width: impl Into<Size>, color: impl Into<Color>, cap: StrokeCap, join: StrokeJoin, miter_limit: f32,
    dashes: Dashes, alpha_mode: AlphaMode, lift: f32
);

fn divide(
    positions: &[Vec3],
    counts: impl IntoIterator<Item = usize>,
    closed: bool,
) -> Result<Arc<[Segment]>, &'static str> {
    const MISCOUNTED: &str = "the counts of its polylines do not add up to the number of positions";
    let (mut segments, mut first) = (Vec::with_capacity(positions.len()), 0);
    for count in counts {
        let own = positions[first..].get(..count).ok_or(MISCOUNTED)?;
        add_polyline(&mut segments, own, first as u32, closed && count > 2);
        first += count;
    }
    ensure(first == positions.len(), MISCOUNTED).map(|()| segments.into())
}

/// Segments of no length have no direction to join along, so they are hidden and their neighbours meet each other.
fn add_polyline(segments: &mut Vec<Segment>, positions: &[Vec3], first_vertex: u32, closed: bool) {
    let (start, count) = (segments.len(), positions.len().saturating_sub(usize::from(!closed)));
    let join = |segments: &mut [Segment], before: usize, after: usize| {
        segments[before].neighbours[1] = after as i32 - before as i32;
        segments[after].neighbours[0] = before as i32 - after as i32;
    };
    // The first segment, if no gap comes before it, and the latest, if none has come since.
    let (mut opening, mut latest, mut broken, mut distance) = (None, None, false, 0.0);
    let is_dot = positions.iter().all(|position| *position == positions[0]);
    for i in 0..count {
        let ends = [i, (i + 1) % positions.len()];
        let length = positions[ends[0]].as_dvec3().distance(positions[ends[1]].as_dvec3());
        let shown = length.is_finite() && (length > 0.0 || (is_dot && i == 0));
        let ends = if shown { ends.map(|end| first_vertex + end as u32) } else { Segment::HIDDEN };
        segments.push(Segment { ends, neighbours: [0; 2], distance: distance as f32 });
        if shown {
            distance += length;
            opening = opening.or((!broken).then_some(start + i));
            latest.replace(start + i).into_iter().for_each(|before| join(segments, before, start + i));
        } else if !length.is_finite() {
            (latest, broken) = (None, true);
        }
    }
    if let (true, Some(last), Some(first)) = (closed, latest, opening) {
        join(segments, last, first);
    }
}

setters!(Lines: color_map: ColorMap);
