//! Carries a change in the world into the transforms of nodes, under any parents.

use std::collections::BTreeSet;

use scumble::glam::{DAffine3, DMat3, DQuat, DVec3, Quat, Vec4};
use scumble::{Edit, Instance, NodeId, Scene, Transform};

use super::Object;

/// A change in world space: `linear` about `pivot`, and then `shift`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Change {
    pub pivot: DVec3,
    pub linear: DMat3,
    pub shift: DVec3,
}

/// A node or an instance as it was when a drag began.
pub(super) struct Target {
    pub node: NodeId,
    instance: Option<(u32, Instance)>,
    start: Transform,
    world_from_parent: DAffine3,
}

impl Target {
    /// `None` if a parent squashes it flat, so that no transform could move it as asked.
    pub fn of(scene: &Scene, (node, index): Object) -> Option<Self> {
        let instance = index.map(|index| scene.instance(node, index).map(|own| (index, own))).transpose().ok()?;
        let (parent, start) = match instance {
            Some((_, own)) => (Some(node), own.transform),
            None => (scene.parent(node).ok()?, scene.transform(node).ok()?),
        };
        let world_from_parent = parent.map_or(Ok(DAffine3::IDENTITY), |parent| scene.world_transform(parent)).ok()?;
        let target = Self { node, instance, start, world_from_parent };
        (target.start.is_finite() && target.world_from_parent.matrix3.inverse().is_finite()).then_some(target)
    }

    /// The nodes to change so that all of a selection follows once. A skinned mesh follows its joints and not its node,
    /// so they come along.
    pub fn all_of(scene: &Scene, selection: &[Object]) -> Vec<Self> {
        let whole = || selection.iter().filter(|(_, instance)| instance.is_none()).map(|(node, _)| *node);
        let joints =
            whole().filter_map(|node| scene.skin(node).ok()?).flat_map(|skin| skin.joints()).map(|&(joint, _)| joint);
        let nodes: BTreeSet<NodeId> = whole().chain(joints).collect();
        let parent = |node: &NodeId| scene.parent(*node).ok()?;
        let is_carried = |&(node, instance): &Object| {
            std::iter::successors(instance.map(|_| node).or_else(|| parent(&node)), parent)
                .any(|above| nodes.contains(&above))
        };
        let all = nodes.iter().map(|&node| (node, None)).chain(selection.iter().copied().filter(|it| it.1.is_some()));
        all.filter(|object| !is_carried(object)).filter_map(|object| Self::of(scene, object)).collect()
    }

    /// It touches only the parts of the transform that the change needs, as splitting a matrix would round the others
    /// and could move a mirror to another axis.
    pub fn edit(&self, Change { pivot, linear, shift }: Change) -> Edit {
        let (parent, start) = (self.world_from_parent.matrix3, self.start);
        let arm = self.world_from_parent.transform_point3(start.translation) - pivot;
        let translation = start.translation + parent.inverse() * (linear * arm - arm + shift);
        let (in_parent, own) = (parent.inverse() * linear * parent, start.to_affine().matrix3);
        let in_node = own.inverse() * in_parent * own;
        let is_near =
            |a: DMat3, b: DMat3| a.abs_diff_eq(b, 1e-5 * b.to_cols_array().iter().fold(0.0, |m, v| v.abs().max(m)));
        let factors = DVec3::new(in_node.x_axis.x, in_node.y_axis.y, in_node.z_axis.z);
        let transform = if linear == DMat3::IDENTITY {
            start
        } else if is_near(in_parent * in_parent.transpose(), DMat3::IDENTITY) {
            let rotation = Quat::from_vec4(Vec4::from(start.rotation).normalize_or(Vec4::W)).as_dquat();
            start.with_rotation((DQuat::from_mat3(&in_parent).normalize() * rotation).as_quat())
        } else if is_near(in_node, DMat3::from_diagonal(factors)) {
            start.with_scale((start.scale.as_dvec3() * factors).as_vec3())
        } else {
            DAffine3::from_mat3(in_parent * own).into()
        };
        let transform = Transform { translation, ..transform };
        self.instance.map_or(Edit::Transform(self.node, transform), |(index, mut instance)| {
            instance.transform = transform;
            Edit::Instance(self.node, index, Some(instance))
        })
    }
}
