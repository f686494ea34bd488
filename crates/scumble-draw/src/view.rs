//! A camera, and the settings by which one draw list is assembled for it.

use glam::Mat4;

use crate::Pass;

/// How a pass is sorted below render layer and explicit order. Submission order breaks every tie.
///
/// A *batch* is the instances of one pass, render layer and explicit order that share program, material and mesh.
/// Batches are ranked by the submission position of their first member, visible or not, so their order never
/// depends on the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SortMode {
    /// As submitted. The default of [`Pass::User`].
    Submission,
    /// By batch, then level of detail. The default of [`Pass::Depth`] and [`Pass::Opaque`].
    State,
    /// By batch, then level of detail, then near to far.
    FrontToBack,
    /// By batch, then level of detail, then far to near.
    BackToFront,
    /// Far to near, whatever the state. The default of [`Pass::Transparent`].
    Depth,
    /// By batch, then far to near. It blends wrongly across batches, so it suits additive content.
    StateThenDepth,
}

impl SortMode {
    pub(crate) fn ranks_batch(self) -> bool {
        !matches!(self, Self::Submission | Self::Depth)
    }

    pub(crate) fn ranks_lod(self) -> bool {
        matches!(self, Self::State | Self::FrontToBack | Self::BackToFront)
    }

    pub(crate) fn ranks_depth(self) -> bool {
        !matches!(self, Self::Submission | Self::State)
    }
}

/// The point of an instance whose depth is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SortPoint {
    /// The centre of its mesh's bounds.
    #[default]
    BoundsCenter,
    /// The translation of its transform.
    Origin,
}

/// The range of `z / w` that the graphics API keeps, whichever end is near.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ClipDepth {
    /// WebGPU, Vulkan, Metal and Direct3D.
    #[default]
    ZeroToOne,
    /// OpenGL.
    NegativeOneToOne,
}

/// A camera and its settings. The camera looks down -Z in view space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The inverse of the camera's pose.
    pub view_from_world: Mat4,
    /// The projection: perspective or orthographic, with standard, reversed or infinite depth.
    pub clip_from_view: Mat4,
    /// The depth range of the projection's clip space.
    pub clip_depth: ClipDepth,
    /// Whether instances outside the frustum are left out. On by default.
    pub culling: bool,
    /// Whether like neighbours share a command. It never changes the order. On by default.
    pub batching: bool,
    /// Whether levels of detail are chosen; if not, everything is level 0. On by default.
    pub lod: bool,
    /// The view sees the instances whose mask shares a bit with this one. All bits by default.
    pub layers: u32,
    /// The point at which depth is measured.
    pub sort_point: SortPoint,
    /// Whether [`DrawList::transforms`](crate::DrawList::transforms) is filled. Off by default.
    pub gather_transforms: bool,
    /// Whether [`DrawList::payloads`](crate::DrawList::payloads) is filled. Off by default.
    pub gather_payloads: bool,
    /// Whether a large assembly uses the current rayon pool. The output is the same either way. On by default.
    ///
    /// [`Assembler::set_parallel`](crate::Assembler::set_parallel) turns threads off for submission too.
    pub parallel: bool,
    sort_modes: [SortMode; Pass::ALL.len()],
    order_below_depth: [bool; Pass::ALL.len()],
}

impl View {
    /// Makes a view with the default settings.
    pub fn new(view_from_world: Mat4, clip_from_view: Mat4) -> Self {
        Self {
            view_from_world,
            clip_from_view,
            clip_depth: ClipDepth::default(),
            culling: true,
            batching: true,
            lod: true,
            layers: u32::MAX,
            sort_point: SortPoint::default(),
            gather_transforms: false,
            gather_payloads: false,
            parallel: true,
            sort_modes: [SortMode::State, SortMode::State, SortMode::Depth, SortMode::Submission],
            order_below_depth: [false; Pass::ALL.len()],
        }
    }

    setters! {
        clip_depth: ClipDepth,
        culling: bool,
        batching: bool,
        lod: bool,
        layers: u32,
        sort_point: SortPoint,
        gather_transforms: bool,
        gather_payloads: bool,
        parallel: bool,
    }

    /// Sets the sort mode of one pass.
    #[must_use]
    pub fn sort(mut self, pass: Pass, mode: SortMode) -> Self {
        self.sort_modes[pass as usize] = mode;
        self
    }

    /// Makes explicit order a tie-break in one pass, ranked just below depth.
    ///
    /// Batches then span explicit orders. In a mode that has no depth key this setting does nothing.
    #[must_use]
    pub fn order_below_depth(mut self, pass: Pass, below: bool) -> Self {
        self.order_below_depth[pass as usize] = below;
        self
    }

    /// The sort mode of one pass.
    pub fn sort_mode(&self, pass: Pass) -> SortMode {
        self.sort_modes[pass as usize]
    }

    /// Whether explicit order only breaks ties of depth in this pass.
    pub(crate) fn order_is_tie_break(&self, pass: Pass) -> bool {
        self.order_below_depth[pass as usize] && self.sort_mode(pass).ranks_depth()
    }
}
