//! The one walk over a scene that decides what is shown: depth first, children in insertion order, with hidden and
//! disabled subtrees pruned.

use super::{NONE, ROOT, Scene};
use crate::list::Traits;
use crate::transform::Handedness;

/// A node that is shown.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Visit {
    pub(crate) slot: u32,
    /// 1 for a top-level node.
    pub(crate) depth: u32,
    pub(crate) traits: Traits,
    /// Of its world transform. Below a node that is not finite only skinned nodes are visited, at that node's depth.
    pub(crate) handedness: Handedness,
    /// Whether its meshes follow joints, and so show whatever its transform.
    pub(crate) skinned: bool,
}

#[inline]
pub(crate) fn traverse(scene: &Scene, mut visit: impl FnMut(&Visit)) {
    let slots = &scene.slots;
    let mut ancestors =
        vec![Visit { slot: ROOT, depth: 0, traits: Traits::OF_ROOT, handedness: Handedness::Right, skinned: false }];
    let mut next = slots.following(ROOT, ROOT, true);
    while let Some(slot) = next {
        let links = &slots.links[slot as usize];
        while ancestors.pop_if(|ancestor| ancestor.slot != links.parent).is_some() {}
        let parent = &ancestors[ancestors.len() - 1];
        let own = slots.properties.get(slot);
        let mut descend = false;
        if own.visible && own.enabled {
            let handedness = parent.handedness.then(slots.transforms[slot as usize].handedness());
            let (is_placed, skinned) = (parent.handedness != Handedness::NonFinite, scene.follows_joints(slot));
            let depth = parent.depth + u32::from(is_placed);
            let node = Visit { slot, depth, traits: parent.traits.of_child(own), handedness, skinned };
            if is_placed || skinned {
                visit(&node);
            }
            descend = links.first_child != NONE;
            if descend {
                ancestors.push(node);
            }
        }
        next = slots.following(slot, ROOT, descend);
    }
}
