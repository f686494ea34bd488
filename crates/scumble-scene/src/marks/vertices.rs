//! The positions, colours and sizes that lines, points and particles are made of.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::{Checked, Series, ensure, is_length};
use crate::bounds::Aabb;
use crate::color::Color;
use crate::farthest::Farthest;
use crate::scalars::Scalars;

/// The fewest vertices that are worth a core of their own.
const SHARE: usize = 1 << 18;
/// The most vertices in a [`Chunk`].
const CHUNK: usize = 1 << 13;

/// Vertices that follow one another, and are culled together.
#[derive(Debug, Clone, Copy)]
pub struct Chunk {
    /// How many they are.
    pub count: u32,
    /// Around those that are finite.
    pub bounds: Aabb,
}

/// They follow from the positions, so they make no two owners differ.
#[derive(Debug, Clone, Default)]
struct Chunks(Series<Chunk>);

impl PartialEq for Chunks {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Positions, each with a colour and a size if wanted. Any iterator of positions converts into it.
///
/// A position that is not finite is not drawn, and a scene refuses a colour or a size that is not. Clones share their memory, on the GPU too.
///
/// ```
/// # use scumble_scene::*;
/// let vertices = Vertices::new([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0]]).with_colors([Color::RED, Color::BLUE]);
/// assert_eq!(vertices.len(), 2);
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Vertices {
    positions: Series<Vec3>,
    colors: Series<Color>,
    sizes: Series<f32>,
    scalars: Vec<Scalars>,
    // Found once for each attribute, so that a change to another does not visit it again.
    bounds: Aabb,
    chunks: Chunks,
    farthest: Farthest,
    translucent: bool,
    bad_color: bool,
    /// NaN if a size is negative or not finite.
    largest: f32,
}

impl Vertices {
    /// White vertices of size 1.
    pub fn new(positions: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        Self::default().with_positions(positions)
    }

    /// Replaces the positions, and keeps the colours and sizes.
    #[must_use]
    pub fn with_positions(self, positions: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        self.with_shared_positions(positions.into_iter().map(Into::into).collect())
    }

    /// The same without a copy.
    pub(crate) fn with_shared_positions(self, positions: Arc<[Vec3]>) -> Self {
        let measure = |positions: &[Vec3]| {
            let finite = positions.iter().filter(|position| position.is_finite());
            let (min, max) =
                finite.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(min, max), &it| (min.min(it), max.max(it)));
            Chunk { count: positions.len() as u32, bounds: Aabb { min: min.as_dvec3(), max: max.as_dvec3() } }
        };
        let chunks: Vec<Chunk> = positions.par_chunks(CHUNK).with_min_len(SHARE / CHUNK).map(measure).collect();
        let bounds = chunks.iter().map(|chunk| chunk.bounds).fold(Aabb::EMPTY, Aabb::union);
        let chunks = Chunks(Arc::<[Chunk]>::from(chunks).into());
        Self { positions: positions.into(), bounds, chunks, farthest: Farthest::default(), ..self }
    }

    /// Gives each vertex a colour, which multiplies that of what it belongs to.
    #[must_use]
    pub fn with_colors(self, colors: impl IntoIterator<Item = impl Into<Color>>) -> Self {
        self.with_shared_colors(colors.into_iter().map(Into::into).collect())
    }

    /// The same without a copy.
    pub(crate) fn with_shared_colors(self, colors: Arc<[Color]>) -> Self {
        let flags = colors.par_iter().with_min_len(SHARE).map(|color| (color.a < 1.0, !color.is_finite()));
        let (translucent, bad_color) = flags.reduce(|| (false, false), |a, b| (a.0 | b.0, a.1 | b.1));
        Self { translucent, bad_color, colors: colors.into(), ..self }
    }

    /// Gives each vertex a number that multiplies the size or width of what it belongs to.
    #[must_use]
    pub fn with_sizes(self, sizes: impl IntoIterator<Item = f32>) -> Self {
        let sizes: Arc<[f32]> = sizes.into_iter().collect();
        let largest = sizes.iter().try_fold(0.0, |largest, &size| is_length(size).then(|| size.max(largest)));
        Self { largest: largest.unwrap_or(f32::NAN), sizes: sizes.into(), ..self }
    }

    /// Gives the vertices named numbers, in place of any that have this name.
    #[must_use]
    pub fn with_scalars(mut self, scalars: Scalars) -> Self {
        scalars.put_into(&mut self.scalars);
        self
    }

    /// Their named numbers.
    pub fn scalars(&self) -> &[Scalars] {
        &self.scalars
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Whether there are no positions.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The positions.
    pub fn positions(&self) -> &Arc<[Vec3]> {
        self.positions.joined()
    }

    /// One for each position, or none.
    pub fn colors(&self) -> &Arc<[Color]> {
        self.colors.joined()
    }

    /// One for each position, or none.
    pub fn sizes(&self) -> &Arc<[f32]> {
        self.sizes.joined()
    }

    /// The box around the positions that are finite.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The greatest dot product of a position with `direction`, or `floor` if that is more.
    pub(crate) fn reach(&self, direction: DVec3, floor: f64) -> f64 {
        self.farthest.along(self.positions(), direction, floor)
    }

    /// The positions, colours and sizes, as they are stored.
    pub(crate) fn series(&self) -> (&Series<Vec3>, &Series<Color>, &Series<f32>) {
        (&self.positions, &self.colors, &self.sizes)
    }

    /// All of the positions, in order.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = &Chunk> {
        self.chunks.0.pieces().iter().flat_map(|piece| piece.iter())
    }

    pub(crate) fn check_appended(&self, more: &Self) -> Checked {
        more.validate()?;
        let agree = |own: usize, other: usize| self.is_empty() || more.is_empty() || (own == 0) == (other == 0);
        ensure(
            agree(self.colors.len(), more.colors.len()),
            "either it and the new points have colours, or neither has",
        )?;
        ensure(agree(self.sizes.len(), more.sizes.len()), "either it and the new points have sizes, or neither has")
    }

    pub(crate) fn append(&mut self, more: &Self) {
        Scalars::append(&mut self.scalars, self.positions.len(), &more.scalars);
        self.positions.append(&more.positions);
        self.chunks.0.append(&more.chunks.0);
        self.colors.append(&more.colors);
        self.sizes.append(&more.sizes);
        (self.bounds, self.farthest) = (self.bounds.union(more.bounds), Farthest::default());
        (self.translucent, self.largest) = (self.translucent || more.translucent, self.largest.max(more.largest));
    }

    pub(crate) fn is_translucent(&self) -> bool {
        self.translucent
    }

    pub(crate) fn largest_size(&self) -> f32 {
        if self.sizes.len() == 0 { 1.0 } else { self.largest }
    }

    pub(crate) fn validate(&self) -> Checked {
        ensure([0, self.len()].contains(&self.colors.len()), "it needs one colour for each position, or none")?;
        ensure([0, self.len()].contains(&self.sizes.len()), "it needs one size or width for each position, or none")?;
        ensure(!self.bad_color, "one of its colours is not finite")?;
        ensure(!self.largest.is_nan(), "one of its sizes or widths is negative or not finite")
    }
}

impl<I: IntoIterator<Item: Into<Vec3>>> From<I> for Vertices {
    fn from(positions: I) -> Self {
        Self::new(positions)
    }
}
