//! Which way is up.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3};

/// The axis that points up, in a scene or in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UpAxis {
    /// The front is +Z, and -Y is to the right.
    X,
    /// As in glTF: the front is +Z, and +X is to the right.
    #[default]
    Y,
    /// As in most CAD, robotics, printing and survey files: the front is -Y, and +X is to the right.
    Z,
    /// As in OpenCV and COLMAP, and so in most files of splats: the front is -Z, and +X is to the right.
    NegativeY,
}

impl UpAxis {
    /// The unit vector.
    pub fn direction(self) -> DVec3 {
        match self {
            Self::X => DVec3::X,
            Self::Y => DVec3::Y,
            Self::Z => DVec3::Z,
            Self::NegativeY => DVec3::NEG_Y,
        }
    }

    /// The turn that stands what has this axis up in a world that has another.
    pub fn rotation_to(self, other: Self) -> DQuat {
        let from_y = |axis| match axis {
            Self::X => DQuat::from_rotation_z(-FRAC_PI_2),
            Self::Y => DQuat::IDENTITY,
            Self::Z => DQuat::from_rotation_x(FRAC_PI_2),
            Self::NegativeY => DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0),
        };
        if self == other { DQuat::IDENTITY } else { from_y(other) * from_y(self).inverse() }
    }

    /// What a vector of a Y-up world is in this one, with no rounding.
    #[doc(hidden)]
    pub fn of_y_up(self, DVec3 { x, y, z }: DVec3) -> DVec3 {
        match self {
            Self::X => DVec3::new(y, -x, z),
            Self::Y => DVec3::new(x, y, z),
            Self::Z => DVec3::new(x, -z, y),
            Self::NegativeY => DVec3::new(x, -y, -z),
        }
    }
}
