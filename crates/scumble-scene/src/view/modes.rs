//! The choices among which a view takes one.

/// The order of opaque items that share a render layer and an explicit order. It never decides between coplanar faces.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OpaqueSort {
    /// As the hierarchy is traversed. Only neighbours batch.
    Submission,
    /// Grouped by draw state, each group where its first member is. The order never depends on the camera.
    #[default]
    State,
    /// As `State`, and near to far within a group. Sorted on the CPU for each view.
    FrontToBack,
    /// As `State`, and far to near within a group. Sorted on the CPU for each view.
    BackToFront,
}

/// The order of blended items that share a render layer and an explicit order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlendedSort {
    /// Far to near.
    #[default]
    Depth,
    /// As the hierarchy is traversed.
    Submission,
    /// Grouped by draw state and mesh, then far to near. It blends wrongly across groups, so suits additive content.
    StateThenDepth,
}

/// How blended surfaces are put in order. Render layers and explicit order rank above depth in all three.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Transparency {
    /// Object by object, as [`BlendedSort`] says, with the back faces of each first. It is wrong where
    /// objects cross or nest.
    Sorted,
    /// Not at all: the layers are averaged, with more weight on the near ones. Its memory is the same for any number of
    /// layers; it is only ever near to right, and least so for nearly opaque ones.
    Weighted,
    /// Pixel by pixel, by depth and then as the hierarchy is traversed.
    #[default]
    Exact,
}

/// How edges are smoothed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Msaa {
    /// One sample, at the pixel's centre.
    Off,
    /// Four samples to a pixel.
    #[default]
    X4,
}

impl Msaa {
    /// The number of samples in a pixel.
    pub fn samples(self) -> u32 {
        match self {
            Self::Off => 1,
            Self::X4 => 4,
        }
    }
}

/// How light of any brightness is fitted to a display. Unlit colours and the background are left as they are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ToneMapping {
    /// Not at all: a display clips what exceeds 1.
    None,
    /// Khronos PBR Neutral, which keeps base colours true.
    #[default]
    Neutral,
    /// The ACES filmic look.
    Aces,
    /// AgX, which fades bright colours to white.
    Agx,
}
