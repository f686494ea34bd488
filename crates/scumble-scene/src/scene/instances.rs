//! Nodes that show many copies of their content.

use super::slots::Instances;
use super::{Look, NONE, Scene, Slots};
use crate::error::{Error, Result};
use crate::handle::NodeId;
use crate::node::check_tint;
use crate::node::{Instance, Properties};
use crate::transform::Transform;

impl Slots {
    /// The node that holds this slot, if it is an instance: those have a parent but are not linked among its children.
    pub(crate) fn owner(&self, slot: u32) -> Option<u32> {
        let links = self.links.get(slot as usize)?;
        (links.previous == NONE && links.parent != NONE).then_some(links.parent)
    }

    fn add_instance(&mut self, owner: u32, instance: &Instance, stamp: u64) -> u32 {
        let slot = self.allocate(instance.transform, stamp);
        self.links[slot as usize].parent = owner;
        self.set_look(slot, Look { tint: instance.tint, payload: instance.payload }, stamp);
        self.properties.set(slot, Properties { visible: instance.visible, ..Properties::default() });
        slot
    }
}

impl Scene {
    /// Makes a node show these copies of its content, in place of the one or the copies that it showed.
    pub fn set_instances(&mut self, node: NodeId, instances: &[Instance]) -> Result<()> {
        let (slot, name) = (self.slots.resolve(node)?, self.name(node)?);
        instances.iter().try_for_each(|instance| check_tint(instance.tint, name))?;
        let stamp = self.relink();
        self.replace_instances(slot, instances, stamp);
        Ok(())
    }

    /// Adds a copy and returns its index, which is that of a removed one if there is any.
    ///
    /// A node that had no instances shows this copy alone from now on.
    pub fn add_instance(&mut self, node: NodeId, instance: Instance) -> Result<u32> {
        let owner = self.slots.resolve(node)?;
        check_tint(instance.tint, self.name(node)?)?;
        let stamp = self.relink();
        let slot = self.slots.add_instance(owner, &instance, stamp);
        let instances = self.slots.instances.get_mut(owner).get_or_insert_default();
        let index = instances.holes.pop().unwrap_or_else(|| {
            instances.slots.push(NONE);
            instances.slots.len() as u32 - 1
        });
        instances.slots[index as usize] = slot;
        Ok(index)
    }

    /// Removes a copy. The others keep their indices.
    pub fn remove_instance(&mut self, node: NodeId, index: u32) -> Result<()> {
        let slot = self.instance_slot(node, index)?;
        self.relink();
        self.slots.release(slot);
        let instances = self.slots.instances.get_mut(node.index()).get_or_insert_default();
        instances.slots[index as usize] = NONE;
        instances.holes.push(index);
        Ok(())
    }

    /// One of a node's copies.
    pub fn instance(&self, node: NodeId, index: u32) -> Result<Instance> {
        Ok(self.read_instance(self.instance_slot(node, index)?))
    }

    /// A node's copies, each with its index.
    pub fn instances(&self, node: NodeId) -> Result<impl Iterator<Item = (u32, Instance)>> {
        let instances = self.slots.instances.get(self.slots.resolve(node)?).iter();
        Ok(instances.flat_map(|instances| instances.iter()).map(|(index, slot)| (index, self.read_instance(slot))))
    }

    /// How many copies a node holds; `None` if it shows its content once, without instances.
    pub fn instance_count(&self, node: NodeId) -> Result<Option<usize>> {
        Ok(self.slots.instances.get(self.slots.resolve(node)?).as_ref().map(|instances| instances.len()))
    }

    /// Changes one of a node's copies.
    pub fn update_instance(&mut self, node: NodeId, index: u32, update: impl FnOnce(&mut Instance)) -> Result<()> {
        let slot = self.instance_slot(node, index)?;
        let mut instance = self.read_instance(slot);
        update(&mut instance);
        check_tint(instance.tint, self.name(node)?)?;
        self.move_slot(slot, |transform| *transform = instance.transform);
        self.edit_look(slot, Look { tint: instance.tint, payload: instance.payload });
        self.edit_properties(slot, |properties| properties.visible = instance.visible);
        Ok(())
    }

    /// Calls `update` with the index and transform of each of a node's copies, on several threads if there are many.
    pub fn update_instance_transforms(
        &mut self,
        node: NodeId,
        update: impl Fn(u32, &mut Transform) + Sync,
    ) -> Result<()> {
        let instances = self.slots.instances.get(self.slots.resolve(node)?).iter();
        let pairs: Vec<(u32, u32)> = instances.flat_map(|instances| instances.iter()).collect();
        self.move_slots(&pairs, |pair| pair.1, |i, transform| update(pairs[i].0, transform));
        Ok(())
    }

    pub(super) fn replace_instances(&mut self, owner: u32, instances: &[Instance], stamp: u64) {
        for (_, slot) in self.slots.instances.take(owner).iter().flat_map(|old| old.iter()).rev() {
            self.slots.release(slot);
        }
        let slots = instances.iter().map(|instance| self.slots.add_instance(owner, instance, stamp)).collect();
        self.slots.instances.set(owner, Some(Box::new(Instances { slots, holes: Vec::new() })));
    }

    fn instance_slot(&self, node: NodeId, index: u32) -> Result<u32> {
        let owner = self.slots.resolve(node)?;
        let slot = self.slots.instances.get(owner).as_ref().and_then(|instances| instances.slots.get(index as usize));
        let slot = slot.copied().filter(|&slot| slot != NONE);
        slot.ok_or_else(|| Error::NoSuchInstance { node: self.slots.describe(owner), index })
    }

    fn read_instance(&self, slot: u32) -> Instance {
        let Look { tint, payload } = *self.slots.looks.get(slot);
        let visible = self.slots.properties.get(slot).visible;
        Instance { transform: self.slots.transforms[slot as usize], tint, payload, visible }
    }
}
