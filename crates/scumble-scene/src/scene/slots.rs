//! The flat arrays that hold nodes and instances. An index into them is a *slot*.
//!
//! An instance takes a slot like a leaf node, with its owner as the parent, so that motion and uploads treat both
//! alike. What few nodes have sits in columns that grow only when written.

use std::collections::BTreeSet;

use crate::color::Color;
use crate::error::{Error, Result};
use crate::handle::{Generations, Handle, NodeId};
use crate::metadata::Metadata;
use crate::node::{Content, Payload, Properties};
use crate::sdf::Effects;
use crate::skin::Skin;
use crate::stamps::Stamps;
use crate::transform::Transform;
use crate::vector::Grouping;

/// No slot.
pub(crate) const NONE: u32 = u32::MAX;
/// The slot of the hidden parent of all top-level nodes. It has no handle, and never moves.
pub(crate) const ROOT: u32 = 0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Links {
    pub(crate) parent: u32,
    pub(crate) first_child: u32,
    /// For an instance, its index.
    pub(crate) next: u32,
    /// The first child's is the last child, so that appending needs no further link.
    pub(crate) previous: u32,
}

impl Links {
    const LOOSE: Self = Self { parent: NONE, first_child: NONE, next: NONE, previous: NONE };
}

/// What a slot adds to its materials.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Look {
    /// Multiplies the base colour.
    pub tint: Color,
    /// The caller's own bytes.
    pub payload: Payload,
}

impl Default for Look {
    fn default() -> Self {
        Self { tint: Color::WHITE, payload: Payload::default() }
    }
}

/// A value for every slot, stored only up to the last one that differs from the default.
#[derive(Debug, Clone, Default)]
pub(crate) struct Column<T> {
    values: Vec<T>,
    default: T,
}

impl<T: Default + PartialEq> Column<T> {
    #[inline]
    pub(crate) fn get(&self, slot: u32) -> &T {
        self.values.get(slot as usize).unwrap_or(&self.default)
    }

    pub(crate) fn get_mut(&mut self, slot: u32) -> &mut T {
        if slot as usize >= self.values.len() {
            self.values.resize_with(slot as usize + 1, T::default);
        }
        &mut self.values[slot as usize]
    }

    #[inline]
    pub(crate) fn set(&mut self, slot: u32, value: T) {
        if (slot as usize) < self.values.len() || value != self.default {
            *self.get_mut(slot) = value;
        }
    }

    pub(crate) fn take(&mut self, slot: u32) -> T {
        self.values.get_mut(slot as usize).map(std::mem::take).unwrap_or_default()
    }

    /// Every slot from this one on has the default.
    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }
}

#[derive(Clone)]
pub(crate) struct Slots {
    pub(crate) links: Vec<Links>,
    pub(crate) contents: Vec<Content>,
    pub(crate) transforms: Vec<Transform>,
    /// The transform at the start of the step, for slots that have moved in it. Empty until the first step.
    pub(super) previous: Vec<Transform>,
    /// The clock at the last change to each slot's transform or parent.
    pub(super) moved: Vec<u64>,
    /// The latest of `moved` in each chunk.
    pub(super) chunk_moved: Stamps,
    /// By chunk: when a slot last got a parent.
    pub(super) linked: Stamps,
    pub(crate) names: Column<Option<Box<str>>>,
    pub(super) metadata: Column<Metadata>,
    pub(crate) properties: Column<Properties>,
    pub(crate) looks: Column<Look>,
    /// The clock at the last change to a look in each chunk.
    pub(super) restyled: Stamps,
    pub(crate) deformers: Column<Option<Box<Deformer>>>,
    /// The slots that have one.
    pub(super) deformed: BTreeSet<u32>,
    /// Whether a node has ever been a joint of a skin.
    pub(super) jointed: Column<bool>,
    pub(crate) instances: Column<Option<Box<Instances>>>,
    pub(crate) groupings: Column<Option<Box<Grouping>>>,
    pub(crate) effects: Column<Option<Box<Effects>>>,
    /// The slots of the nodes that have a selection outline.
    pub(super) selected: BTreeSet<u32>,
    /// The clock at the last change to each slot's content or effects that left its items as they were.
    pub(super) edited: Stamps,
    /// Whether it is out of the scene, but kept for an undo.
    pub(super) shelved: Column<bool>,
    pub(super) node_count: usize,
    pub(super) generations: Vec<u32>,
    pub(super) source: Generations,
    free: Vec<u32>,
}

impl Slots {
    pub(super) fn new() -> Self {
        let mut slots = Self {
            links: Vec::new(),
            contents: Vec::new(),
            transforms: Vec::new(),
            previous: Vec::new(),
            moved: Vec::new(),
            chunk_moved: Stamps::default(),
            linked: Stamps::default(),
            names: Column::default(),
            metadata: Column::default(),
            properties: Column::default(),
            looks: Column::default(),
            restyled: Stamps::default(),
            deformed: BTreeSet::new(),
            jointed: Column::default(),
            deformers: Column::default(),
            instances: Column::default(),
            groupings: Column::default(),
            effects: Column::default(),
            selected: BTreeSet::new(),
            edited: Stamps::default(),
            shelved: Column::default(),
            node_count: 0,
            generations: Vec::new(),
            source: Generations::new(),
            free: Vec::new(),
        };
        slots.allocate(Transform::IDENTITY, 0);
        slots
    }

    pub(crate) fn len(&self) -> usize {
        self.links.len()
    }

    #[inline]
    pub(crate) fn resolve(&self, node: NodeId) -> Result<u32> {
        let Handle { index, generation } = node.0;
        if self.generations.get(index as usize) == Some(&generation) {
            Ok(index)
        } else {
            Err(Error::StaleHandle { kind: "node", index })
        }
    }

    pub(crate) fn id(&self, slot: u32) -> NodeId {
        NodeId(Handle { index: slot, generation: self.generations[slot as usize] })
    }

    /// Takes a slot with no links and default values.
    pub(super) fn allocate(&mut self, transform: Transform, stamp: u64) -> u32 {
        let slot = self.free.pop().map_or(self.len(), |slot| slot as usize);
        if slot == self.len() {
            self.links.push(Links::LOOSE);
            self.contents.push(Content::Empty);
            self.transforms.push(transform);
            self.moved.push(stamp);
            self.generations.push(0);
            if !self.previous.is_empty() {
                self.previous.push(transform);
            }
        }
        self.generations[slot] = self.source.fresh();
        self.place(slot as u32, transform, stamp);
        slot as u32
    }

    /// Sets a transform with no interpolation from the old one.
    pub(super) fn place(&mut self, slot: u32, transform: Transform, stamp: u64) {
        let slot = slot as usize;
        self.transforms[slot] = transform;
        if let Some(previous) = self.previous.get_mut(slot) {
            *previous = transform;
        }
        self.moved[slot] = stamp;
        self.chunk_moved.touch_chunk_of(slot as u32, stamp);
    }

    /// Frees a slot and the instances that it holds, and returns its content.
    pub(super) fn release(&mut self, slot: u32, stamp: u64) -> Content {
        for (_, instance) in self.instances.take(slot).iter().flat_map(|instances| instances.iter()).rev() {
            self.release(instance, stamp);
        }
        // What a slot shows may come from its owner or its ancestors, so it is not enough to look at its own look.
        if self.restyled.get(slot as usize / crate::stamps::CHUNK) > 0 {
            self.restyled.touch_chunk_of(slot, stamp);
        }
        self.shelved.take(slot);
        self.jointed.take(slot);
        self.names.take(slot);
        self.metadata.take(slot);
        self.properties.take(slot);
        self.set_deformer(slot, None);
        self.groupings.take(slot);
        self.looks.take(slot);
        self.set_effects(slot, None);
        self.links[slot as usize] = Links::LOOSE;
        self.generations[slot as usize] = self.source.fresh();
        self.free.push(slot);
        std::mem::take(&mut self.contents[slot as usize])
    }

    pub(super) fn set_look(&mut self, slot: u32, look: Look, stamp: u64) {
        if *self.looks.get(slot) != look {
            *self.looks.get_mut(slot) = look;
            self.restyle(slot, stamp);
        }
    }

    /// Notes that a node or an instance, and any instances that it holds, may look different.
    pub(super) fn restyle(&mut self, slot: u32, stamp: u64) {
        for slot in with_instances(&self.instances, slot) {
            self.restyled.touch_chunk_of(slot, stamp);
        }
    }

    /// Notes a change to a node's content or effects.
    pub(super) fn note_edit(&mut self, slot: u32, stamp: u64) {
        for slot in with_instances(&self.instances, slot) {
            self.edited.touch(slot as usize, stamp);
        }
    }

    /// A slot, and those of the instances that it holds.
    pub(crate) fn with_instances(&self, slot: u32) -> impl Iterator<Item = u32> {
        with_instances(&self.instances, slot)
    }

    pub(super) fn set_deformer(&mut self, slot: u32, deformer: Option<Box<Deformer>>) {
        for (joint, _) in deformer.iter().filter_map(|deformer| deformer.skin.as_ref()).flat_map(Skin::joints) {
            self.jointed.set(joint.index(), true);
        }
        set_member(&mut self.deformed, slot, deformer.is_some());
        self.deformers.set(slot, deformer);
    }

    pub(super) fn set_effects(&mut self, slot: u32, effects: Option<Box<Effects>>) {
        set_member(&mut self.selected, slot, effects.as_ref().is_some_and(|effects| effects.selection.is_some()));
        self.effects.set(slot, effects);
    }

    /// Whether a slot holds a node or an instance of the scene.
    #[inline]
    pub(crate) fn is_used(&self, slot: u32) -> bool {
        self.links[slot as usize].parent != NONE && !self.shelved.get(slot)
    }

    /// Whether it holds a node.
    #[inline]
    pub(crate) fn is_node(&self, slot: u32) -> bool {
        self.is_used(slot) && self.links[slot as usize].previous != NONE
    }

    /// Makes a slot a child of `parent`: the one before `next`, or the last if that is `NONE`.
    pub(super) fn attach(&mut self, slot: u32, parent: u32, next: u32, stamp: u64) {
        let first = self.links[parent as usize].first_child;
        let previous = match first {
            NONE => slot,
            _ => std::mem::replace(&mut self.links[if next == NONE { first } else { next } as usize].previous, slot),
        };
        if first == next {
            self.links[parent as usize].first_child = slot;
        } else {
            self.links[previous as usize].next = slot;
        }
        let links = &mut self.links[slot as usize];
        *links = Links { parent, next, previous, ..*links };
        self.linked.touch_chunk_of(slot, stamp);
    }

    /// Takes a slot out of its parent's children.
    pub(super) fn detach(&mut self, slot: u32) {
        let Links { parent, next, previous, .. } = self.links[slot as usize];
        let first = self.links[parent as usize].first_child;
        if first == slot {
            self.links[parent as usize].first_child = next;
        } else {
            self.links[previous as usize].next = next;
        }
        self.links[if next == NONE { first } else { next } as usize].previous = previous;
    }

    pub(crate) fn children(&self, slot: u32) -> impl Iterator<Item = u32> {
        let some = |slot: u32| (slot != NONE).then_some(slot);
        std::iter::successors(some(self.links[slot as usize].first_child), move |&s| some(self.links[s as usize].next))
    }

    /// The slot itself and then each ancestor, short of the hidden root.
    pub(crate) fn lineage(&self, slot: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(slot), |&s| Some(self.links[s as usize].parent)).take_while(|&s| s != ROOT)
    }

    /// The slot that follows `slot` in a depth-first walk of `top`'s subtree. `descend` false skips its children.
    #[inline]
    pub(crate) fn following(&self, mut slot: u32, top: u32, descend: bool) -> Option<u32> {
        let first_child = self.links[slot as usize].first_child;
        if descend && first_child != NONE {
            return Some(first_child);
        }
        while slot != top {
            let links = &self.links[slot as usize];
            if links.next != NONE {
                return Some(links.next);
            }
            slot = links.parent;
        }
        None
    }

    /// `top` and its descendants, depth first.
    pub(crate) fn subtree(&self, top: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(top), move |&slot| self.following(slot, top, true))
    }

    /// `node "wheel"`, or `node 12` if it has no name.
    pub(crate) fn describe(&self, slot: u32) -> String {
        self.names.get(slot).as_ref().map_or_else(|| format!("node {slot}"), |name| format!("node {name:?}"))
    }
}

fn with_instances(instances: &Column<Option<Box<Instances>>>, slot: u32) -> impl Iterator<Item = u32> {
    std::iter::once(slot).chain(instances.get(slot).iter().flat_map(|all| all.iter()).map(|(_, slot)| slot))
}

fn set_member(set: &mut BTreeSet<u32>, slot: u32, is_member: bool) {
    if is_member {
        set.insert(slot);
    } else {
        set.remove(&slot);
    }
}

/// What deforms a node's meshes.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Deformer {
    pub(crate) skin: Option<Skin>,
    pub(super) weights: Vec<f32>,
    /// The weights at the start of the step, if they have changed in it.
    pub(super) previous_weights: Vec<f32>,
    pub(super) stamp: u64,
}

impl Deformer {
    pub(super) fn new(skin: Option<Skin>, weights: Vec<f32>, stamp: u64) -> Option<Box<Self>> {
        (skin.is_some() || !weights.is_empty())
            .then(|| Box::new(Self { skin, previous_weights: weights.clone(), weights, stamp }))
    }
}

/// The slots of a node's instances, by index. A removed instance leaves a hole, so that the others keep their indices.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Instances {
    pub(super) slots: Vec<u32>,
    pub(super) holes: Vec<u32>,
}

impl Instances {
    /// The index and slot of each instance.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (u32, u32)> {
        self.slots.iter().enumerate().filter(|&(_, &slot)| slot != NONE).map(|(index, &slot)| (index as u32, slot))
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len() - self.holes.len()
    }
}
