//! The one walk over a scene that decides what is shown: depth first, children in insertion order, with hidden and
//! disabled subtrees pruned.

use super::Scene;
use crate::list::Traits;
use crate::scene::ROOT;
use crate::transform::Handedness;

/// A node that is neither hidden nor disabled, with what it inherits.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Visit {
    pub(crate) slot: u32,
    pub(crate) traits: Traits,
    pub(crate) pickable: bool,
    pub(crate) sectioned: bool,
    pub(crate) instance_label: u32,
    pub(crate) class_label: u32,
    /// Of its world transform.
    pub(crate) handedness: Handedness,
    /// Whether its parent's is finite. If not, it is shown only if it is skinned.
    pub(crate) is_placed: bool,
    /// Whether its meshes follow joints, and so show whatever its transform.
    pub(crate) skinned: bool,
    /// The sheet of the painter group that it is in, and its step there.
    pub(crate) step: Option<(u32, u32)>,
}

impl Visit {
    pub(crate) const ROOT: Self = Self {
        slot: ROOT,
        traits: Traits::OF_ROOT,
        pickable: true,
        sectioned: true,
        instance_label: 0,
        class_label: 0,
        handedness: Handedness::Right,
        is_placed: true,
        skinned: false,
        step: None,
    };

    /// `None` if the child is hidden or disabled. It still has its parent's clip and step.
    #[inline]
    pub(crate) fn child(&self, scene: &Scene, slot: u32) -> Option<Self> {
        let own = scene.slots.properties.get(slot);
        (own.visible && own.enabled).then(|| Self {
            slot,
            traits: self.traits.of_child(own),
            pickable: self.pickable && own.pickable,
            sectioned: self.sectioned && own.sectioned,
            instance_label: own.instance_label.unwrap_or(self.instance_label),
            class_label: own.class_label.unwrap_or(self.class_label),
            handedness: self.handedness.then(scene.slots.transforms[slot as usize].handedness()),
            is_placed: self.handedness != Handedness::NonFinite,
            skinned: scene.follows_joints(slot),
            step: self.step,
        })
    }

    /// Whether it has a place in the world to be drawn at.
    #[inline]
    pub(crate) fn is_shown(&self) -> bool {
        self.handedness != Handedness::NonFinite || self.skinned
    }
}
