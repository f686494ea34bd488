//! Planes that cut a view open.

use glam::DVec3;

use crate::bounds::Aabb;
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
    /// Whether it is one wall of a corner, which is only what all such sections of a view remove. False by default.
    pub corner: bool,
}

setters!(Section: corner: bool);

impl Section {
    /// A capped plane through `point` that removes the side that `normal` points to.
    pub fn new(point: impl Into<DVec3>, normal: impl Into<DVec3>) -> Self {
        Self { point: point.into(), normal: normal.into(), capped: true, cap_color: None, corner: false }
    }

    /// The six planes that leave only what is inside a box: its lower and upper side along X, then along Y and Z.
    pub fn of_box(bounds: Aabb) -> [Self; 6] {
        let (center, ends) = (bounds.center(), [bounds.min, bounds.max]);
        std::array::from_fn(|side| {
            let (axis, mut point) = (side / 2, center);
            point[axis] = ends[side % 2][axis];
            let mut normal = DVec3::ZERO;
            normal[axis] = [-1.0, 1.0][side % 2];
            Self::new(point, normal)
        })
    }

    /// The three planes through a point that cut away one corner: the octant that a direction points into.
    pub fn of_corner(point: impl Into<DVec3>, towards: impl Into<DVec3>) -> [Self; 3] {
        let (point, towards) = (point.into(), towards.into());
        [0, 1, 2].map(|axis| Self::new(point, DVec3::AXES[axis] * towards[axis].signum() + 0.0).corner(true))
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

    /// How far a point lies on the side that it removes.
    pub(crate) fn height_of(&self, point: DVec3) -> f64 {
        self.normal.normalize().dot(point - self.point)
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

/// Whether a view's sections remove a point, and all within some distance of it.
pub fn is_cut(sections: &[Section], point: DVec3, distance: f64) -> bool {
    let is_beyond = |section: &Section| section.height_of(point) > distance;
    let mut walls = sections.iter().filter(|section| section.corner).peekable();
    sections.iter().any(|section| !section.corner && is_beyond(section))
        || (walls.peek().is_some() && walls.all(is_beyond))
}
