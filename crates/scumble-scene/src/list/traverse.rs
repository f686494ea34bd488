//! The one walk over a scene that decides what is shown: depth first, children in insertion order, with hidden and
//! disabled subtrees pruned.

use scumble_draw::Flags;

use crate::node::Properties;
use crate::scene::{NONE, ROOT, Scene};
use crate::transform::Handedness;

/// A node's properties after inheritance.
#[derive(Debug, Clone, Copy, PartialEq)]
#[expect(missing_docs, reason = "the fields are those of `Properties`")]
pub struct Traits {
    pub pickable: bool,
    pub layers: u32,
    pub render_layer: i16,
    pub order: i32,
    pub sort_bias: f32,
    pub flags: Flags,
    pub instance_label: u32,
    pub class_label: u32,
}

impl Traits {
    const OF_ROOT: Self = Self {
        pickable: true,
        layers: 1,
        render_layer: 0,
        order: 0,
        sort_bias: 0.0,
        flags: Flags::empty(),
        instance_label: 0,
        class_label: 0,
    };

    #[inline]
    fn of_child(&self, own: &Properties) -> Self {
        Self {
            pickable: self.pickable && own.pickable,
            layers: own.layers.unwrap_or(self.layers),
            render_layer: own.render_layer.unwrap_or(self.render_layer),
            order: own.order.unwrap_or(self.order),
            sort_bias: own.sort_bias.unwrap_or(self.sort_bias),
            flags: own.flags.unwrap_or(self.flags),
            instance_label: own.instance_label.unwrap_or(self.instance_label),
            class_label: own.class_label.unwrap_or(self.class_label),
        }
    }
}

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

impl Handedness {
    /// The handedness of a child's world transform, from its parent's and its own.
    #[inline]
    pub(crate) fn then(self, child: Self) -> Self {
        match (self, child) {
            (Self::NonFinite, _) | (_, Self::NonFinite) => Self::NonFinite,
            _ if self == child => Self::Right,
            _ => Self::Mirrored,
        }
    }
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
