//! What a host can ask: where to look, and which nodes and pose count.

use glam::Vec2;
use scumble_scene::{StepPose, View};

use super::footprint::Footprint;

/// Which nodes and pose a query is about.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Scope {
    pub(super) layers: u32,
    pub(super) pose: StepPose,
}

impl Scope {
    /// Everything as it is drawn.
    pub(super) const SHOWN: Self = Self { layers: u32::MAX, pose: StepPose::Interpolated };
}

macro_rules! scope_builders {
    () => {
        /// Passes through the nodes whose layer masks share no bit with this one. The view's own mask applies too.
        #[must_use]
        pub fn layers(mut self, layers: u32) -> Self {
            self.scope.layers = layers;
            self
        }

        /// Asks about another pose than the one that is drawn.
        #[must_use]
        pub fn pose(mut self, pose: StepPose) -> Self {
            self.scope.pose = pose;
            self
        }

        /// What [`layers`](Self::layers) has set.
        pub fn get_layers(&self) -> u32 {
            self.scope.layers
        }

        /// What [`pose`](Self::pose) has set.
        pub fn get_pose(&self) -> StepPose {
            self.scope.pose
        }
    };
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Cursor {
    Pixel([u32; 2]),
    Logical(Vec2),
}

/// A question about what lies under a cursor. `[x, y]` converts into [`PickQuery::pixel`].
///
/// A cursor outside the view hits nothing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PickQuery {
    cursor: Cursor,
    radius: f32,
    pub(super) scope: Scope,
}

impl PickQuery {
    /// The centre of one of the view's physical pixels, counted from its own top left corner.
    pub fn pixel(pixel: [u32; 2]) -> Self {
        Self { cursor: Cursor::Pixel(pixel), radius: 0.0, scope: Scope::SHOWN }
    }

    /// The pixel under a position as a window reports it: in logical pixels from the top left corner of the target.
    /// The view's [viewport](View::viewport) and scale factor are applied to it.
    pub fn at(position: impl Into<Vec2>) -> Self {
        Self { cursor: Cursor::Logical(position.into()), radius: 0.0, scope: Scope::SHOWN }
    }

    /// Also looks at the pixels whose centres are within this many logical pixels. Among those, points outrank lines,
    /// which outrank surfaces; then the closest to the cursor wins.
    #[must_use]
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// What [`radius`](Self::radius) has set.
    pub fn get_radius(&self) -> f32 {
        self.radius
    }

    scope_builders!();

    /// In the view's physical pixels.
    pub(super) fn center(&self, view: &View) -> Vec2 {
        match self.cursor {
            Cursor::Pixel(pixel) => Vec2::from(pixel.map(|value| value as f32 + 0.5)),
            Cursor::Logical(position) => in_view(position, view),
        }
    }

    pub(super) fn footprint(&self, view: &View) -> Option<Footprint> {
        Footprint::disc(self.center(view), self.radius * view.scale_factor, view.size)
    }
}

impl From<[u32; 2]> for PickQuery {
    fn from(pixel: [u32; 2]) -> Self {
        Self::pixel(pixel)
    }
}

#[derive(Debug, Clone, PartialEq)]
enum Outline {
    Rectangle([Vec2; 2]),
    Lasso(Vec<Vec2>),
}

/// A question about which nodes show in an area.
///
/// Positions are in logical pixels from the top left corner of the target, as for [`PickQuery::at`].
#[derive(Debug, Clone, PartialEq)]
pub struct SelectQuery {
    outline: Outline,
    pub(super) hidden_too: bool,
    pub(super) scope: Scope,
}

impl SelectQuery {
    /// The pixels that a rectangle between any two opposite corners overlaps.
    pub fn rectangle(from: impl Into<Vec2>, to: impl Into<Vec2>) -> Self {
        Self { outline: Outline::Rectangle([from.into(), to.into()]), hidden_too: false, scope: Scope::SHOWN }
    }

    /// The pixels whose centres a path winds around. It is closed from its last point to its first, and may cross itself.
    pub fn lasso(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        let outline = Outline::Lasso(points.into_iter().map(Into::into).collect());
        Self { outline, hidden_too: false, scope: Scope::SHOWN }
    }

    /// Whether to include the nodes that others cover. Off by default.
    #[must_use]
    pub fn hidden_too(self, hidden_too: bool) -> Self {
        Self { hidden_too, ..self }
    }

    /// What [`hidden_too`](Self::hidden_too) has set.
    pub fn get_hidden_too(&self) -> bool {
        self.hidden_too
    }

    scope_builders!();

    pub(super) fn footprint(&self, view: &View) -> Option<Footprint> {
        match &self.outline {
            Outline::Rectangle(corners) => Footprint::rectangle(corners.map(|corner| in_view(corner, view)), view.size),
            Outline::Lasso(points) => Footprint::lasso(points.iter().map(|&point| in_view(point, view)), view.size),
        }
    }
}

/// A logical position in the target as a physical one in the view.
fn in_view(position: Vec2, view: &View) -> Vec2 {
    position * view.scale_factor - Vec2::from(view.origin.map(|value| value as f32))
}
