//! The joints that move a mesh's vertices.

use std::sync::Arc;

use glam::Mat4;

use crate::handle::NodeId;

/// The nodes that a mesh's joint indices refer to. Clones share their data.
///
/// As in glTF, skinned vertices follow the joints alone: the transform of the mesh's own node is ignored, even if it is
/// zero, mirrored or not finite. A vertex whose joint is missing or was removed stays where the mesh's node puts it.
///
/// A mesh counts as mirrored while the joint that carries most of its weight is.
#[derive(Debug, Clone, PartialEq)]
pub struct Skin {
    joints: Arc<[(NodeId, Mat4)]>,
}

impl Skin {
    /// A skin from each joint's node and its inverse bind matrix, `joint_from_mesh`.
    pub fn new(joints: impl IntoIterator<Item = (NodeId, Mat4)>) -> Self {
        Self { joints: joints.into_iter().collect() }
    }

    /// Each joint's node and inverse bind matrix.
    pub fn joints(&self) -> &[(NodeId, Mat4)] {
        &self.joints
    }
}
