//! The handles that move, rotate and scale the selection.
//!
//! They are laid out in the world in double precision, and then drawn and hit as flat shapes by egui. So they cover
//! everything, and answer the pointer at once.

mod drag;
mod handles;
mod targets;

pub(crate) use drag::Drag;
pub(crate) use handles::{Handle, Handles};
use scumble::glam::{DMat3, DVec3};
use scumble::{Aabb, NodeId, Scene};

/// A node with its subtree, or one of its instances.
pub(crate) type Object = (NodeId, Option<u32>);

/// What the gizmo's handles do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tool {
    /// Moves along an axis, in the plane of two, or across the view.
    Move,
    /// Turns about an axis, or about the line of sight.
    Rotate,
    /// Stretches along an axis, or along all three alike.
    Scale,
}

/// Which way the gizmo's handles point.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Axes {
    /// Along the world's axes. Stretching a turned node along those shears it.
    #[default]
    World,
    /// Along those of the node that was selected last.
    Local,
}

/// Where the gizmo stands, which is the point that the selection turns and grows about.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pivot {
    /// At the origin of the node that was selected last.
    #[default]
    Origin,
    /// In the middle of the box around what the selection draws.
    Center,
}

/// The settings of the gizmo.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Gizmo {
    /// `None` hides the gizmo. It moves by default.
    pub tool: Option<Tool>,
    /// Which way it points.
    pub axes: Axes,
    /// Where it stands.
    pub pivot: Pivot,
    /// The length of its axes in egui's points, at any distance. 80 by default.
    pub size: f32,
    /// Whether a drag goes in whole steps from where it started. Holding Ctrl, or ⌘ on a Mac, does the opposite.
    pub snap: bool,
    /// In world units. `None`, the default, is a power of ten that suits the zoom.
    pub move_step: Option<f64>,
    /// In radians; 15° by default.
    pub rotate_step: f64,
    /// Of the factor; 0.1 by default.
    pub scale_step: f64,
}

impl Default for Gizmo {
    fn default() -> Self {
        Self {
            tool: Some(Tool::Move),
            axes: Axes::default(),
            pivot: Pivot::default(),
            size: 80.0,
            snap: false,
            move_step: None,
            rotate_step: 15f64.to_radians(),
            scale_step: 0.1,
        }
    }
}

/// Where the gizmo is in the world.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Placement {
    origin: DVec3,
    /// Unit vectors. Under a shear they are not at right angles.
    axes: DMat3,
}

impl Placement {
    pub fn of(scene: &Scene, selection: &[Object], gizmo: &Gizmo) -> Option<Self> {
        let &(node, instance) = selection.last()?;
        let own = instance.and_then(|index| scene.instance(node, index).ok()).map(|it| it.transform.to_affine());
        let world =
            Some(scene.world_transform(node).ok()? * own.unwrap_or_default()).filter(|world| world.is_finite())?;
        let [x, y, z] = [0, 1, 2].map(|axis| world.matrix3.col(axis).normalize_or_zero());
        let own = Some(DMat3::from_cols(x, y, z)).filter(|own| own.determinant().abs() > 1e-6);
        let bounds = (gizmo.pivot == Pivot::Center).then(|| bounds_of(scene, selection)).flatten();
        Some(Self {
            origin: bounds.filter(|bounds| !bounds.is_empty()).map_or(world.translation, |bounds| bounds.center()),
            axes: own.filter(|_| gizmo.axes == Axes::Local).unwrap_or(DMat3::IDENTITY),
        })
    }

    /// The two axes other than one.
    fn others(&self, axis: usize) -> [DVec3; 2] {
        [1, 2].map(|step| self.axes.col((axis + step) % 3))
    }
}

fn bounds_of(scene: &Scene, selection: &[Object]) -> Option<Aabb> {
    let nodes =
        scene.bounds_of(selection.iter().filter(|(_, instance)| instance.is_none()).map(|(node, _)| *node)).ok()?;
    let instances = selection.iter().filter_map(|&(node, instance)| scene.instance_bounds(node, instance?).ok());
    Some(instances.fold(nodes, Aabb::union))
}
