//! The things that a data set describes one by one.

use glam::{DQuat, DVec3};
use rustc_hash::FxHashMap;

use crate::bounds::Aabb;
use crate::handle::NodeId;
use crate::list::{Item, Phase};
use crate::scene::{Ruler, Scene, StepPose};

/// All that has one [instance label](crate::Properties::instance_label), or one drawable node or instance that has none.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// The node that carries its label, or else that draws it. It has that node's pose.
    pub node: NodeId,
    /// Which of the node's instances, if it is one.
    pub instance: Option<u32>,
    /// 0 for none.
    pub instance_label: u32,
    /// That of its first part.
    pub class_label: u32,
    /// Its origin, in the world.
    pub position: DVec3,
    /// Turns its axes into the world's.
    pub rotation: DQuat,
    /// How its own coordinates are stretched before that.
    pub scale: DVec3,
    /// The smallest box around it along its axes, measured from its origin in the world's units.
    pub bounds: Aabb,
}

impl Object {
    /// The corners of its [box](Self::bounds), in the world.
    pub fn corners(&self) -> [DVec3; 8] {
        self.bounds.corners().map(|corner| self.position + self.rotation * corner)
    }
}

/// What the slots of one object have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ObjectKey {
    /// An instance label.
    Label(u32),
    /// The one slot.
    Slot(u32),
}

impl Scene {
    pub(crate) fn object_key(&self, slot: u32) -> ObjectKey {
        match self.render_list().record(slot).instance_label {
            0 => ObjectKey::Slot(slot),
            label => ObjectKey::Label(label),
        }
    }

    /// Those of the objects that are wanted, in traversal order.
    pub(crate) fn objects(&self, is_wanted: &dyn Fn(ObjectKey) -> bool) -> Vec<(ObjectKey, Object)> {
        let (list, mut items) = (self.render_list(), FxHashMap::<ObjectKey, Vec<Item>>::default());
        for item in [Phase::Opaque, Phase::Blended].into_iter().flat_map(|phase| list.items(phase)) {
            let key = self.object_key(item.slot);
            if is_wanted(key) {
                items.entry(key).or_default().push(*item);
            }
        }
        let mut all = Vec::from_iter(items);
        all.iter_mut().for_each(|(_, items)| items.sort_by_key(Item::key));
        all.sort_by_key(|(_, items)| items[0].key());
        all.into_iter().map(|(key, items)| (key, self.object_of(&items))).collect()
    }

    fn object_of(&self, items: &[Item]) -> Object {
        let (slots, first) = (&self.slots, items[0].slot);
        let record = self.render_list().record(first);
        let carries_label = |&slot: &u32| {
            let own = slots.is_node(slot).then(|| self.properties(slots.id(slot)).ok()?.instance_label);
            own.flatten() == Some(record.instance_label)
        };
        let carrier = slots.lineage(first).take_while(|_| record.instance_label != 0).filter(carries_label).last();
        let slot = carrier.unwrap_or(first);
        let world = self.posed(StepPose::Interpolated).world_from_node(slot);
        let (scale, rotation, position) = world.to_scale_rotation_translation();
        let rotation = if rotation.is_finite() { rotation.normalize() } else { DQuat::IDENTITY };
        let [x, y, z] = DVec3::AXES.map(|axis| rotation * axis);
        let reach = Ruler::new(self, position, None).reach(&[items], [x, y, z, -x, -y, -z]);
        Object {
            node: slots.id(slots.owner(slot).unwrap_or(slot)),
            instance: record.instance().filter(|_| carrier.is_none()),
            instance_label: record.instance_label,
            class_label: record.class_label,
            position,
            rotation,
            scale,
            bounds: Aabb { min: -DVec3::from_slice(&reach[3..]), max: DVec3::from_slice(&reach) },
        }
    }
}
