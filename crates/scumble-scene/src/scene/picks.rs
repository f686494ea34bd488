//! Fills a pick table from a traversal.

use super::Scene;
use super::traverse::{Visit, traverse};
use crate::list::{PickCandidate, PickTable, SlotEntry};
use crate::transform::Handedness;

impl PickTable {
    /// Replaces the contents with the candidates of a scene, in the memory that the table already has.
    pub fn rebuild(&mut self, scene: &Scene) {
        let _span = tracing::debug_span!("build_pick_table").entered();
        let slots = &scene.slots;
        self.candidates.clear();
        self.slots.clear();
        self.slots.resize(slots.len(), SlotEntry::NOTHING);
        traverse(scene, |&Visit { slot, traits, handedness, skinned, .. }| {
            if (handedness == Handedness::NonFinite && !skinned) || !slots.contents[slot as usize].is_drawable() {
                return;
            }
            self.candidates.push(PickCandidate {
                node: slots.id(slot),
                instance_label: traits.instance_label,
                class_label: traits.class_label,
                layers: traits.layers,
                pickable: traits.pickable,
            });
            let id = self.candidates.len() as u32;
            self.slots[slot as usize].id = id;
            for (instance, slot) in slots.instances.get(slot).iter().flat_map(|instances| instances.iter()) {
                self.slots[slot as usize] = SlotEntry { id, instance };
            }
        });
    }
}
