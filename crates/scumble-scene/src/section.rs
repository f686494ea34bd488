//! Planes that cut a view open.

use glam::DVec3;

use crate::color::Color;

/// [`View::MAX_SECTIONS`](crate::View::MAX_SECTIONS).
pub(crate) const MAX_SECTIONS: usize = 6;

/// A plane that removes everything on one side of it from a [`View`](crate::View), with its picks and shadows.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Section {
    /// A point of the plane, in world space.
    pub point: DVec3,
    /// Points to the side that is removed. It can have any length.
    pub normal: DVec3,
    /// Whether the opaque solids that it cuts are closed with a flat face. True by default.
    pub capped: bool,
    /// The colour of the faces that close solids; `None` for that of each solid's material. Its alpha is ignored.
    pub cap_color: Option<Color>,
}

impl Section {
    /// A capped plane through `point` that removes the side that `normal` points to.
    pub fn new(point: impl Into<DVec3>, normal: impl Into<DVec3>) -> Self {
        Self { point: point.into(), normal: normal.into(), capped: true, cap_color: None }
    }

    /// Sets whether solids are capped.
    #[must_use]
    pub fn capped(self, capped: bool) -> Self {
        Self { capped, ..self }
    }

    /// Sets the colour of the caps.
    #[must_use]
    pub fn cap_color(self, color: impl Into<Color>) -> Self {
        Self { cap_color: Some(color.into()), ..self }
    }

    pub(crate) fn validate_all(sections: &[Self]) -> Result<(), String> {
        if sections.len() > MAX_SECTIONS {
            return Err(format!("it has {} sections, and can have at most {}", sections.len(), MAX_SECTIONS));
        }
        let valid = |section: &Self| {
            section.point.as_vec3().is_finite()
                && section.normal.try_normalize().is_some()
                && section.cap_color.is_none_or(|color| color.is_finite())
        };
        let bad = sections.iter().position(|section| !valid(section));
        bad.map_or(Ok(()), |bad| Err(format!("section {bad} needs finite numbers, and a normal that is not zero")))
    }
}
