//! Strokes, and their expansion into outlines to fill. One fill cannot overlap itself, so a translucent stroke has no
//! darker patches.

use kurbo::Shape;

use super::{LARGEST, Paint, Path};
use crate::style::{StrokeCap, StrokeJoin};

/// A stroke with more dashes than this is drawn solid.
const MAX_DASHES: f64 = 100_000.0;

/// How a path is traced. The defaults are SVG's.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Stroke {
    /// What it is painted with.
    pub paint: Paint,
    /// In the path's units.
    pub width: f64,
    /// The shape of its ends, and of those of its dashes.
    pub cap: StrokeCap,
    /// The shape of its corners.
    pub join: StrokeJoin,
    /// The longest miter, in widths. 4 by default.
    pub miter_limit: f64,
    /// Lengths that are drawn and skipped in turn; empty for a solid stroke. One that would have more than 100,000
    /// dashes is solid too.
    pub dashes: Vec<f64>,
    /// How far into the dashes the stroke starts.
    pub dash_offset: f64,
}

impl Stroke {
    /// A solid stroke.
    pub fn new(paint: impl Into<Paint>, width: f64) -> Self {
        let (cap, join, dashes) = Default::default();
        Self { paint: paint.into(), width, cap, join, miter_limit: 4.0, dashes, dash_offset: 0.0 }
    }

    /// Sets the shape of its ends.
    #[must_use]
    pub fn cap(self, cap: StrokeCap) -> Self {
        Self { cap, ..self }
    }

    /// Sets the shape of its corners.
    #[must_use]
    pub fn join(self, join: StrokeJoin) -> Self {
        Self { join, ..self }
    }

    /// Sets the longest miter, in widths.
    #[must_use]
    pub fn miter_limit(self, miter_limit: f64) -> Self {
        Self { miter_limit, ..self }
    }

    /// Sets the dashes, and how far into them the stroke starts.
    #[must_use]
    pub fn dashes(self, dashes: impl Into<Vec<f64>>, dash_offset: f64) -> Self {
        Self { dashes: dashes.into(), dash_offset, ..self }
    }

    pub(super) fn validate(&self) -> Result<(), String> {
        let is_length = |length: &f64| (0.0..=LARGEST).contains(length);
        let checks = [
            ("width must be finite and not negative", is_length(&self.width)),
            ("miter limit must be finite and at least 1", (1.0..=LARGEST).contains(&self.miter_limit)),
            ("dashes must be finite and not negative", self.dashes.iter().all(is_length)),
            ("dash offset must be finite", self.dash_offset.is_finite()),
        ];
        checks.iter().find(|(_, holds)| !holds).map_or(Ok(()), |(rule, _)| Err(format!("a stroke's {rule}")))?;
        self.paint.validate()
    }

    /// About how many dashes the stroke has along a path. `None` if it is solid.
    pub(super) fn dash_count(&self, path: &Path) -> Option<f64> {
        let period = Some(self.dashes.iter().sum::<f64>()).filter(|&period| period > 0.0)?;
        let length = path.curves().perimeter(1e-6 * (path.bounds().max - path.bounds().min).max_element());
        Some(length / period * self.dashes.len() as f64 / 2.0).filter(|&count| count <= MAX_DASHES)
    }

    /// The area that the stroke covers, by the non-zero rule.
    pub(super) fn outline(&self, path: &Path) -> Path {
        let size = (path.bounds().max - path.bounds().min).max_element();
        // kurbo's tolerance is a length for curves and a ratio for arcs. At unit width both mean the same.
        let to_unit = kurbo::Affine::scale(self.width.recip());
        if !(self.width.is_normal() && size / self.width < 1e12) {
            return Path::builder().build();
        }
        let curves = to_unit * path.curves();
        let mut style = kurbo::Stroke::new(1.0).with_miter_limit(self.miter_limit);
        style = style.with_caps(match self.cap {
            StrokeCap::Butt => kurbo::Cap::Butt,
            StrokeCap::Round => kurbo::Cap::Round,
            StrokeCap::Square => kurbo::Cap::Square,
        });
        style = style.with_join(match self.join {
            StrokeJoin::Miter => kurbo::Join::Miter,
            StrokeJoin::Round => kurbo::Join::Round,
            StrokeJoin::Bevel => kurbo::Join::Bevel,
        });
        let tolerance = (1e-8 * size / self.width).max(5e-4);
        if self.dash_count(path).is_some() {
            // An odd number of lengths repeats with drawn and skipped exchanged.
            let dashes = self.dashes.repeat(1 + self.dashes.len() % 2);
            let period = dashes.iter().sum::<f64>() / self.width;
            let offset = (self.dash_offset / self.width).rem_euclid(period);
            let offset = if offset.is_finite() { offset } else { 0.0 };
            style = style.with_dashes(offset, dashes.iter().map(|length| length / self.width));
        }
        let outline = kurbo::stroke(curves, &style, &kurbo::StrokeOpts::default(), tolerance);
        Path::new(kurbo::Affine::scale(self.width) * outline)
    }
}
