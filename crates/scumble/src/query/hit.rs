//! The answers to queries.

use glam::{DVec3, Vec3};
use scumble_scene::{MeshPoint, NodeId, Scene};

/// What sort of thing was hit. Within a radius, a later kind outranks an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum HitKind {
    /// Anything with an area.
    Surface,
    /// A line.
    Line,
    /// A point.
    Point,
}

/// Where the ray through a pixel's centre meets a node.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The node. It may have been removed since the question was asked.
    pub node: NodeId,
    /// Which of its instances, if it has any.
    pub instance: Option<u32>,
    /// The node's id in the [`PickTable`](crate::PickTable) of the frame that was asked about.
    pub id: u32,
    /// The node's [instance label](crate::Properties::instance_label), with inheritance.
    pub instance_label: u32,
    /// The node's [class label](crate::Properties::class_label), with inheritance.
    pub class_label: u32,
    /// In world space.
    pub position: DVec3,
    /// A unit vector in world space that faces the camera: the interpolated normal, before any normal map.
    pub normal: Vec3,
    /// The distance along the view axis.
    pub depth: f32,
    /// The physical pixel, counted from the view's top left corner.
    pub pixel: [u32; 2],
    /// What sort of thing it is.
    pub kind: HitKind,
    /// Which segment, point, splat or voxel, for the kinds of node that number theirs.
    pub primitive: Option<u32>,
    /// Which of a mesh's triangles, counting on through its own levels of detail. One that was simplified has no number.
    pub triangle: Option<u32>,
}

impl Hit {
    /// Where it is on its [triangle](Self::triangle), with the barycentrics and the texture coordinates there. Ask the scene as it was
    /// when it was picked.
    pub fn mesh_point(&self, scene: &Scene) -> Option<MeshPoint> {
        scene.mesh_point(self.node, self.instance, self.triangle?, self.position).ok()?
    }

    /// The value of the volume there, or that of the scalars that colour the node, or else that of its first. Ask the scene as it
    /// was when it was picked.
    pub fn value(&self, scene: &Scene) -> Option<f64> {
        scene.value_at(self.node, self.instance, self.triangle.or(self.primitive)?, self.position).ok()?
    }
}

/// Those points of one cloud, or of one of its instances, that show in an area.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SelectedPoints {
    /// The node. It may have been removed since the question was asked.
    pub node: NodeId,
    /// Which of its instances, if it has any.
    pub instance: Option<u32>,
    /// Their indices, ascending.
    pub points: Vec<u32>,
}

/// A node, or one of its instances, that shows in an area.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Selected {
    /// The node. It may have been removed since the question was asked.
    pub node: NodeId,
    /// Which of its instances, if it has any.
    pub instance: Option<u32>,
}

/// The hit that is seen, and then those of the other objects from near to far; at equal depth, the later node first.
pub(super) fn in_depth_order(seen: Option<Hit>, mut others: Vec<Hit>) -> Vec<Hit> {
    others.retain(|other| seen.is_none_or(|seen| (seen.id, seen.instance) != (other.id, other.instance)));
    others.sort_by(|a, b| a.depth.total_cmp(&b.depth).then((b.id, b.instance).cmp(&(a.id, a.instance))));
    seen.into_iter().chain(others).collect()
}
