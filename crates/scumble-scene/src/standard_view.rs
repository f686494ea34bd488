//! The sides that drawings are made from.

use std::str::FromStr;

use glam::{DQuat, DVec3};

use crate::error::Error;
use crate::transform::rotation_towards;
use crate::up::UpAxis;

/// A side to look from. [`UpAxis`] says where the front is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StandardView {
    /// From the front.
    Front,
    /// From behind.
    Back,
    /// From the left, as seen from the front.
    Left,
    /// From the right.
    Right,
    /// From above, with the front at the bottom of the picture.
    Top,
    /// From below, with the front at its top.
    Bottom,
    /// From the front, the right and above, so that all three axes are shortened alike.
    Isometric,
}

impl StandardView {
    /// Of a camera that looks from there.
    pub fn rotation(self, up: UpAxis) -> DQuat {
        let (side, top) = match self {
            Self::Front => (DVec3::Z, DVec3::Y),
            Self::Back => (DVec3::NEG_Z, DVec3::Y),
            Self::Left => (DVec3::NEG_X, DVec3::Y),
            Self::Right => (DVec3::X, DVec3::Y),
            Self::Top => (DVec3::Y, DVec3::NEG_Z),
            Self::Bottom => (DVec3::NEG_Y, DVec3::Z),
            Self::Isometric => (DVec3::ONE, DVec3::Y),
        };
        rotation_towards(-up.of_y_up(side), up.of_y_up(top))
    }
}

/// Reads a name in lower case, such as `front`.
impl FromStr for StandardView {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        use StandardView::*;
        let all =
            [Front, Back, Left, Right, Top, Bottom, Isometric].map(|side| (format!("{side:?}").to_lowercase(), side));
        let found = all.iter().find(|(own, _)| own == name).map(|&(_, side)| side);
        found.ok_or_else(|| {
            Error::invalid("side", Some(name), format!("it must be one of {}", all.map(|it| it.0).join(", ")))
        })
    }
}
