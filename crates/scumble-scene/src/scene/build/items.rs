//! Turns the nodes of a traversal into items, giving each distinct draw state a number.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::labels::Labels;
use crate::list::{Blend, DrawState, Geometry, Item, MaterialState, Record, RenderList, TextureSet, Traits};
use crate::mesh::Topology;
use crate::node::{Content, Part};
use crate::scene::traverse::Visit;
use crate::scene::{NONE, ROOT, Scene, Windings};
use crate::transform::Handedness;

/// What decides an item's draw state.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub(super) material: u32,
    pub(super) geometry: Geometry,
    pub(super) mirrored: bool,
    pub(super) translucent_tint: bool,
    /// By an override.
    pub(super) faded: bool,
}

/// The positions that the items of a node's instance have among the node's.
pub(super) fn positions_of(scene: &Scene, node: u32, index: u32) -> Range<u32> {
    /// More than a node or an instance has, its meshes aside.
    const OTHERS: u32 = 12;
    let stride = scene.slots.contents[node as usize].parts().len() as u32 + OTHERS;
    let first = index.saturating_add(1).saturating_mul(stride).min(u32::MAX - stride);
    first..first + stride
}

pub(super) struct Builder<'a> {
    pub(super) scene: &'a Scene,
    pub(super) list: &'a mut RenderList,
    pub(super) visited: u64,
    labels: &'a Labels,
    /// Of the last node that was listed, from the root down. `None` from a hidden one on.
    ancestors: Vec<(u32, Option<Visit>)>,
    /// Those that are not yet inserted.
    items: Vec<Item>,
    /// Of the next item.
    key: (u64, u32),
    traits: (Option<Traits>, u32),
    variants: FxHashMap<Variant, u32>,
    windings: Windings,
}

impl<'a> Builder<'a> {
    pub(super) fn new(scene: &'a Scene, list: &'a mut RenderList, labels: &'a Labels) -> Self {
        let (items, key, traits, variants, windings) = Default::default();
        let ancestors = vec![(ROOT, Some(Visit::ROOT))];
        Self { scene, list, visited: 0, labels, ancestors, items, key, traits, variants, windings }
    }

    pub(super) fn flush(&mut self) {
        super::insert(self.list, self.scene, &self.items);
        self.items.clear();
    }

    /// What a node inherits, unless it is in a hidden subtree. Nodes must be asked about in traversal order.
    pub(super) fn parent_of(&mut self, slot: u32) -> Option<Visit> {
        let label = self.labels.open(slot);
        while self.ancestors.pop_if(|(ancestor, _)| self.labels.close(*ancestor) < label).is_some() {}
        let (known, mut visit) = self.ancestors[self.ancestors.len() - 1];
        let missing: Vec<u32> = self.scene.slots.lineage(slot).skip(1).take_while(|&slot| slot != known).collect();
        for slot in missing.into_iter().rev() {
            visit = visit.and_then(|parent| parent.child(self.scene, slot)).map(|node| self.within_clip(node));
            self.ancestors.push((slot, visit));
            self.visited += 1;
        }
        visit
    }

    pub(super) fn add_subtree(&mut self, parent: Visit, top: u32) {
        let slots = &self.scene.slots;
        let mut parents = vec![parent];
        let mut next = if top == ROOT { slots.following(ROOT, ROOT, true) } else { Some(top) };
        while let Some(slot) = next {
            let links = &slots.links[slot as usize];
            while parents.pop_if(|parent| parent.slot != links.parent).is_some() {}
            let node = self.add_node(&parents[parents.len() - 1], slot).filter(|_| links.first_child != NONE);
            parents.extend(node);
            next = slots.following(slot, top, node.is_some());
        }
    }

    /// Lists a node's own items, and returns what its children inherit.
    #[inline]
    pub(super) fn add_node(&mut self, parent: &Visit, slot: u32) -> Option<Visit> {
        let (slots, mut node) = (&self.scene.slots, parent.child(self.scene, slot)?);
        self.visited += 1;
        if self.items.len() >= super::AT_ONCE {
            self.flush();
        }
        let content = &slots.contents[slot as usize];
        let is_candidate = node.is_shown() && content.is_drawable();
        self.key = (self.labels.open(slot), u32::from(!is_candidate));
        let is_reported = if node.skinned { slots.children(slot).next().is_some() } else { node.is_placed };
        if node.handedness == Handedness::NonFinite && is_reported {
            self.push_undrawn(&node, slot, Item::NOT_FINITE, 0);
        }
        if !node.is_shown() {
            return Some(node);
        }
        if node.step.is_some() || slots.groupings.get(slot).is_some() {
            self.enter_group(&mut node);
            node = self.within_clip(node);
        }
        if let Content::Light(_) = content {
            self.push_undrawn(&node, slot, Item::LIGHT, 0);
        }
        if !is_candidate {
            return Some(node);
        }

        self.describe(&node, slot, None);
        let instances = slots.instances.get(slot).as_deref();
        if instances.is_none() {
            self.add_content(&node, slot, own_handedness(&node), content);
        }
        if self.key.1 == 0 {
            self.push_undrawn(&node, slot, Item::UNDRAWN, 0);
        }
        for (index, instance) in instances.iter().flat_map(|instances| instances.iter()) {
            self.add_instance(&node, index, instance);
        }
        Some(node)
    }

    pub(super) fn add_one_instance(&mut self, parent: &Visit, slot: u32, index: u32) {
        let node = parent.child(self.scene, slot).filter(|node| node.is_shown());
        if let (Some(node), Some(instance)) = (node, self.scene.slots.instance_at(slot, index))
            && self.scene.slots.contents[slot as usize].is_drawable()
        {
            let node = self.within_clip(node);
            self.add_instance(&node, index, instance);
        }
    }

    fn add_instance(&mut self, node: &Visit, index: u32, slot: u32) {
        let slots = &self.scene.slots;
        self.visited += 1;
        if !slots.properties.get(slot).visible {
            return;
        }
        if self.items.len() >= super::AT_ONCE {
            self.flush();
        }
        self.key = (self.labels.open(node.slot), positions_of(self.scene, node.slot, index).start);
        self.describe(node, slot, Some(index));
        match own_handedness(node).then(slots.transforms[slot as usize].handedness()) {
            Handedness::NonFinite => self.push_undrawn(node, slot, Item::NOT_FINITE, index),
            handedness => self.add_content(node, slot, handedness, &slots.contents[node.slot as usize]),
        }
    }

    /// Sets the record of a node, or of its instance in `slot`.
    #[inline]
    pub(super) fn describe(&mut self, node: &Visit, slot: u32, instance: Option<u32>) {
        let own = self.scene.slots.properties.get(slot);
        let record = Record {
            label: self.key.0,
            generation: self.scene.slots.id(node.slot).0.generation,
            instance: instance.map_or(0, |index| index + 1),
            instance_label: own.instance_label.unwrap_or(node.instance_label),
            class_label: own.class_label.unwrap_or(node.class_label),
            order: node.traits.order,
            layers: node.traits.layers,
            pickable: node.pickable,
            sectioned: node.sectioned,
        };
        let old = *self.list.record(slot);
        if (old.layers, old.pickable, old.sectioned) != (record.layers, record.pickable, record.sectioned) {
            self.list.stamps.masks.touch_chunk_of(slot, self.list.structure);
        }
        if old.rank() != record.rank() {
            self.list.stamps.ranks.touch_chunk_of(slot, self.list.structure);
        }
        if old != record {
            *self.list.records.get_mut(slot) = record;
        }
    }

    /// Adds the items of a node, or of its instance in `slot`.
    #[inline]
    fn add_content(&mut self, node: &Visit, slot: u32, handedness: Handedness, content: &Content) {
        if self.join_group(node, slot, content) {
            return self.push_undrawn(node, slot, Item::UNDRAWN, 0);
        }
        match content {
            Content::Path(_) => _ = self.add_sheet(node.traits, slot, Default::default(), false),
            Content::Text(text) => _ = self.add_sheet(node.traits, slot, text.stance(), false),
            Content::Mesh(_) | Content::Parts(_) => {
                for part in self.scene.parts_at(node.slot) {
                    self.add_part(node, slot, handedness, part);
                }
            }
            Content::Lines(_) | Content::Points(_) | Content::Sprite(_) | Content::Particles(_) | Content::Grid(_) => {
                self.add_marks(node, slot, content);
            }
            Content::Sdf(shape) => self.add_shape(node, slot, shape),
            Content::Splats(_) | Content::Volume(_) => self.add_medium(node, slot, content),
            Content::Empty | Content::Light(_) | Content::Camera(_) => {}
        }
    }

    /// Whether the tint of a node, or of its instance in `slot`, has an alpha below 1.
    #[inline]
    pub(super) fn has_translucent_tint(&self, node: &Visit, slot: u32) -> bool {
        [slot, node.slot].iter().any(|&slot| self.scene.slots.looks.get(slot).tint.a < 1.0)
    }

    #[inline]
    fn add_part(&mut self, node: &Visit, slot: u32, handedness: Handedness, part: Part) {
        let slots = &self.scene.slots;
        let Some(record) = self.scene.meshes.at(part.mesh.index()).map(|stored| &stored.value) else { return };
        let mesh = &record.mesh;
        if mesh.indices.is_empty() {
            return;
        }
        let deformed = node.skinned || (slots.deformers.get(node.slot).is_some() && !mesh.morph_targets.is_empty());
        let skin_mirrors = node.skinned && self.windings.is_mirrored(self.scene, node.slot, record);
        let mirrored = skin_mirrors != (handedness == Handedness::Mirrored);
        let state = self.state_of(Variant {
            material: part.material.index(),
            geometry: Geometry::of_mesh(record, deformed),
            mirrored: mirrored && mesh.topology == Topology::Triangles,
            translucent_tint: self.has_translucent_tint(node, slot),
            faded: self.scene.overrides_at(node.slot).fades(),
        });
        self.push(node.traits, slot, part.mesh.index(), part.material.index(), state);
    }

    /// The number of the draw state that follows from a material.
    #[inline]
    pub(super) fn state_of(&mut self, variant: Variant) -> u32 {
        self.variants.get(&variant).copied().unwrap_or_else(|| self.number_variant(variant))
    }

    pub(super) fn number_state(&mut self, state: DrawState) -> u32 {
        let RenderList { states, ghost_states, .. } = &mut *self.list;
        let (number, ghost) = (states.index_of(state), states.index_of(state.faded()));
        ghost_states.resize(states.len(), ghost);
        number
    }

    /// Adds an item, in the clipped form of its state if it is under a clip. A sheet finds its clip by itself.
    #[inline]
    pub(super) fn push(&mut self, traits: Traits, slot: u32, mesh: u32, material: u32, mut state: u32) {
        if traits.clip.is_some()
            && let Some(&unclipped) = self.list.states.get(state as usize).filter(|it| it.geometry != Geometry::Flat)
        {
            state = self.number_state(DrawState { clipped: true, ..unclipped });
        }
        if self.traits.0 != Some(traits) {
            self.traits = (Some(traits), self.list.traits.index_of(traits));
        }
        let ((label, position), traits) = (self.key, self.traits.1);
        self.items.push(Item { label, position, slot, mesh, material, state, traits });
        self.key.1 += 1;
    }

    fn push_undrawn(&mut self, node: &Visit, slot: u32, kind: u32, detail: u32) {
        self.push(node.traits, slot, detail, 0, kind);
    }

    #[cold]
    fn number_variant(&mut self, variant: Variant) -> u32 {
        let material = self.scene.materials.at(variant.material).expect("a material in use cannot be removed");
        let MaterialState { blend, double_sided, depth_bias, bindings, lobes, shader } =
            MaterialState::of(&material.value);
        let bindings = bindings.iter().map(|used| (used.slot, self.scene.source_of(used.texture), used.sampler));
        let state = DrawState {
            geometry: variant.geometry,
            blend: match blend[usize::from(variant.translucent_tint)] {
                blend if variant.faded => blend.faded(),
                // A line or a point has no surface to refract at.
                Blend::Glass if matches!(variant.geometry, Geometry::Marks(_)) => Blend::Over,
                blend => blend,
            },
            double_sided,
            mirrored: variant.mirrored,
            depth_bias,
            textures: self.list.texture_sets.index_of(TextureSet { bindings: bindings.collect(), lobes, shader }),
            clipped: false,
            on_top: false,
        };
        let state = self.number_state(state);
        self.variants.insert(variant, state);
        state
    }
}

/// A skinned mesh ignores its node's transform.
#[inline]
fn own_handedness(node: &Visit) -> Handedness {
    if node.skinned { Handedness::Right } else { node.handedness }
}
