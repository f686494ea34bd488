//! Nodes that show many copies of their content.

use super::slots::Instances;
use super::{Change, Look, NONE, Scene, Slots};
use crate::error::{Error, Result};
use crate::grown::grown;
use crate::handle::NodeId;
use crate::node::check_tint;
use crate::node::{Instance, Overrides, Properties};
use crate::transform::Transform;

/// A node's instances by index, with `None` for those that were removed.
pub(crate) type SavedInstances = Vec<Option<Instance>>;

fn properties_of(instance: &Instance) -> Properties {
    let Instance { visible, instance_label, class_label, .. } = *instance;
    Properties { visible, instance_label, class_label, ..Properties::default() }
}

impl Slots {
    /// The node that holds this slot, if it is an instance: those have a parent but are not linked among its children.
    pub(crate) fn owner(&self, slot: u32) -> Option<u32> {
        let links = self.links.get(slot as usize)?;
        (links.previous == NONE && links.parent != NONE).then_some(links.parent)
    }

    /// The slot of a node's instance.
    pub(crate) fn instance_at(&self, owner: u32, index: u32) -> Option<u32> {
        self.instances.get(owner).as_ref()?.slots.get(index as usize).copied().filter(|&slot| slot != NONE)
    }
}

impl Scene {
    /// Makes a node show these copies of its content, in place of the one or the copies that it showed.
    pub fn set_instances(&mut self, node: NodeId, instances: &[Instance]) -> Result<()> {
        let (slot, name) = (self.slots.resolve(node)?, self.name(node)?);
        instances.iter().try_for_each(|instance| check_tint(instance.tint, name))?;
        let stamp = self.relink(Change::Own(slot));
        self.replace_instances(slot, Some(instances.iter().copied().map(Some)), stamp);
        Ok(())
    }

    /// Makes a node show its content once again, without instances.
    pub fn clear_instances(&mut self, node: NodeId) -> Result<()> {
        self.restore_instances(node, None)
    }

    /// Adds a copy and returns its index, which is that of a removed one if there is any.
    ///
    /// A node that had no instances shows this copy alone from now on.
    pub fn add_instance(&mut self, node: NodeId, instance: Instance) -> Result<u32> {
        let index = self.next_instance_index(node)?;
        self.put_instance(node, index, Some(instance))?;
        Ok(index)
    }

    /// Removes a copy. The others keep their indices.
    pub fn remove_instance(&mut self, node: NodeId, index: u32) -> Result<()> {
        self.instance_slot(node, index)?;
        self.put_instance(node, index, None)
    }

    pub(crate) fn next_instance_index(&self, node: NodeId) -> Result<u32> {
        let instances = self.slots.instances.get(self.slots.resolve(node)?).as_deref();
        Ok(instances.map_or(0, |instances| instances.holes.last().copied().unwrap_or(instances.slots.len() as u32)))
    }

    /// Changes, adds or removes the instance with an index. A new one takes a free index, or the one after the last.
    pub(crate) fn put_instance(&mut self, node: NodeId, index: u32, instance: Option<Instance>) -> Result<()> {
        let owner = self.slots.resolve(node)?;
        instance.iter().try_for_each(|instance| check_tint(instance.tint, self.name(node)?))?;
        let end = self.slots.instances.get(owner).as_ref().map(|instances| instances.slots.len() as u32);
        let slot = match (self.slots.instance_at(owner, index), instance) {
            (Some(_), Some(new)) => return self.update_instance(node, index, |old| *old = new),
            (Some(slot), None) => {
                let stamp = self.relink(Change::Instance(owner, index));
                self.slots.release(slot, stamp);
                NONE
            }
            (None, Some(new)) if index <= end.unwrap_or(0) => {
                let stamp =
                    self.relink(if end.is_some() { Change::Instance(owner, index) } else { Change::Own(owner) });
                self.new_instance(owner, index, &new, stamp)
            }
            (None, _) => return Err(Error::NoSuchInstance { node: self.slots.describe(owner), index }),
        };
        let Instances { slots, holes } = &mut **self.slots.instances.get_mut(owner).get_or_insert_default();
        if slot == NONE {
            holes.push(index);
        } else if let Some(filled) = holes.iter().rposition(|&hole| hole == index) {
            holes.remove(filled);
        }
        *grown(slots, index as usize, NONE) = slot;
        Ok(())
    }

    /// `None` if a node shows its content without instances.
    pub(crate) fn saved_instances(&self, node: NodeId) -> Result<Option<SavedInstances>> {
        let read = |&slot: &u32| (slot != NONE).then(|| self.read_instance(slot));
        Ok(self.slots.instances.get(self.slots.resolve(node)?).as_ref().map(|all| all.slots.iter().map(read).collect()))
    }

    pub(crate) fn restore_instances(&mut self, node: NodeId, saved: Option<SavedInstances>) -> Result<()> {
        let slot = self.slots.resolve(node)?;
        let stamp = self.relink(Change::Own(slot));
        self.replace_instances(slot, saved.map(Vec::into_iter), stamp);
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
        if *self.slots.properties.get(slot) != properties_of(&instance) {
            self.slots.properties.set(slot, properties_of(&instance));
            self.restructure(Change::Instance(node.index(), index));
        }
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

    /// The change to the items of a node or an instance alone.
    pub(super) fn change_of(&self, slot: u32) -> Change {
        match self.slots.owner(slot) {
            Some(owner) => Change::Instance(owner, self.slots.links[slot as usize].next),
            None => Change::Own(slot),
        }
    }

    pub(super) fn replace_instances(
        &mut self,
        owner: u32,
        instances: Option<impl Iterator<Item = Option<Instance>>>,
        stamp: u64,
    ) {
        for (_, slot) in self.slots.instances.take(owner).iter().flat_map(|old| old.iter()).rev() {
            self.slots.release(slot, stamp);
        }
        let Some(instances) = instances else { return };
        let mut new = Instances::default();
        for (index, instance) in (0..).zip(instances) {
            new.slots.push(instance.map_or(NONE, |instance| self.new_instance(owner, index, &instance, stamp)));
            new.holes.extend(instance.is_none().then_some(index));
        }
        self.slots.instances.set(owner, Some(Box::new(new)));
    }

    fn new_instance(&mut self, owner: u32, index: u32, instance: &Instance, stamp: u64) -> u32 {
        let slot = self.slots.allocate(instance.transform, stamp);
        let links = &mut self.slots.links[slot as usize];
        (links.parent, links.next) = (owner, index);
        self.slots.linked.touch_chunk_of(slot, stamp);
        self.slots.set_look(slot, Look { tint: instance.tint, payload: instance.payload }, stamp);
        self.slots.properties.set(slot, properties_of(instance));
        if self.look(slot) != Look::default() || *self.overrides_at(slot) != Overrides::NONE {
            self.slots.restyle(slot, self.clock);
        }
        slot
    }

    fn instance_slot(&self, node: NodeId, index: u32) -> Result<u32> {
        let owner = self.slots.resolve(node)?;
        self.slots
            .instance_at(owner, index)
            .ok_or_else(|| Error::NoSuchInstance { node: self.slots.describe(owner), index })
    }

    fn read_instance(&self, slot: u32) -> Instance {
        let Look { tint, payload } = *self.slots.looks.get(slot);
        let Properties { visible, instance_label, class_label, .. } = *self.slots.properties.get(slot);
        Instance {
            transform: self.slots.transforms[slot as usize],
            tint,
            payload,
            visible,
            instance_label,
            class_label,
        }
    }
}
