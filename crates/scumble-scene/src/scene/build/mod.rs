//! Turns the nodes of a traversal into items, giving each distinct draw state a number.

mod flat;
mod marks;
mod shapes;

use flat::Scopes;
use rustc_hash::FxHashMap;

use super::traverse::{Visit, traverse};
use crate::list::{Blend, DrawState, Geometry, Item, MaterialState, RenderList, TextureSet};
use crate::mesh::Topology;
use crate::node::{Content, Part};
use crate::scene::{Scene, Windings};
use crate::transform::Handedness;

/// What decides an item's draw state.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    material: u32,
    geometry: Geometry,
    mirrored: bool,
    translucent_tint: bool,
}

struct Builder<'a> {
    scene: &'a Scene,
    list: RenderList,
    scopes: Scopes,
    variants: FxHashMap<Variant, u32>,
    states: FxHashMap<DrawState, u32>,
    texture_sets: FxHashMap<TextureSet, u32>,
    mesh_used: Vec<bool>,
    windings: Windings,
}

impl RenderList {
    pub(crate) fn build(scene: &Scene, structure: u64, stale: Option<Self>) -> Self {
        let _span = tracing::debug_span!("build_render_list").entered();
        let Self { mut opaque, mut blended, .. } = stale.unwrap_or_default();
        opaque.clear();
        blended.clear();
        let mut builder = Builder {
            scene,
            list: Self { structure, opaque, blended, texture_sets: vec![TextureSet::default()], ..Self::default() },
            scopes: Scopes::default(),
            variants: FxHashMap::default(),
            states: FxHashMap::default(),
            texture_sets: [(TextureSet::default(), 0)].into_iter().collect(),
            mesh_used: vec![false; scene.meshes.capacity() as usize],
            windings: Windings::default(),
        };
        traverse(scene, |node| builder.add_node(node));
        let meshes = (0..).zip(builder.mesh_used).filter_map(|(mesh, used)| used.then_some(mesh)).collect();
        Self { meshes, ..builder.list }
    }
}

impl Builder<'_> {
    fn add_node(&mut self, node: &Visit) {
        let slots = &self.scene.slots;
        if node.handedness == Handedness::NonFinite {
            if !node.skinned || slots.children(node.slot).next().is_some() {
                self.list.non_finite.push((slots.id(node.slot), None));
            }
            if !node.skinned {
                return;
            }
        }
        let own = if node.skinned { Handedness::Right } else { node.handedness };
        if slots.groupings.len() > 0 {
            self.enter_scope(node);
        }
        let content = &slots.contents[node.slot as usize];
        match content {
            Content::Empty | Content::Camera(_) => return,
            Content::Light(_) => return self.list.lights.push((slots.id(node.slot), node.traits.layers)),
            _ => {}
        }
        if self.list.traits.last() != Some(&node.traits) {
            self.list.traits.push(node.traits);
        }
        let Some(instances) = slots.instances.get(node.slot) else {
            return self.add_content(node, node.slot, own, content);
        };
        for (index, slot) in instances.iter().filter(|&(_, slot)| slots.properties.get(slot).visible) {
            match own.then(slots.transforms[slot as usize].handedness()) {
                Handedness::NonFinite => self.list.non_finite.push((slots.id(node.slot), Some(index))),
                handedness => self.add_content(node, slot, handedness, content),
            }
        }
    }

    /// Adds the items of a node, or of its instance in `slot`.
    #[inline]
    fn add_content(&mut self, node: &Visit, slot: u32, handedness: Handedness, content: &Content) {
        if !self.scopes.is_empty() && self.join_group(node, slot, content) {
            return;
        }
        match content {
            Content::Path(_) => self.add_sheet(slot, Default::default(), None),
            Content::Text(text) => self.add_sheet(slot, text.stance(), None),
            Content::Mesh(part) => self.add_part(node, slot, handedness, part),
            Content::Parts(parts) => parts.iter().for_each(|part| self.add_part(node, slot, handedness, part)),
            Content::Lines(_) | Content::Points(_) | Content::Sprite(_) | Content::Particles(_) | Content::Grid(_) => {
                self.add_marks(node, slot, content);
            }
            Content::Sdf(shape) => self.add_shape(node, slot, shape),
            Content::Empty | Content::Light(_) | Content::Camera(_) => {}
        }
    }

    /// Whether the tint of a node, or of its instance in `slot`, has an alpha below 1.
    #[inline]
    fn has_translucent_tint(&self, node: &Visit, slot: u32) -> bool {
        [slot, node.slot].iter().any(|&slot| self.scene.slots.looks.get(slot).tint.a < 1.0)
    }

    fn add_part(&mut self, node: &Visit, slot: u32, handedness: Handedness, part: &Part) {
        let slots = &self.scene.slots;
        let Some(record) = self.scene.meshes.at(part.mesh.index()).map(|stored| &stored.value) else { return };
        let mesh = &record.mesh;
        if mesh.indices.is_empty() {
            return;
        }
        let deformed = node.skinned || (slots.deformers.get(node.slot).is_some() && !mesh.morph_targets.is_empty());
        let skin_mirrors = node.skinned && self.windings.is_mirrored(self.scene, node.slot, record);
        let mirrored = skin_mirrors != (handedness == Handedness::Mirrored);
        let variant = Variant {
            material: part.material.index(),
            geometry: Geometry::of_mesh(record, deformed),
            mirrored: mirrored && mesh.topology == Topology::Triangles,
            translucent_tint: self.has_translucent_tint(node, slot),
        };
        self.mesh_used[part.mesh.index() as usize] = true;
        self.push(slot, part.mesh.index(), variant);
    }

    /// Adds an item whose draw state follows from a material.
    #[inline]
    fn push(&mut self, slot: u32, mesh: u32, variant: Variant) {
        let state = self.state_of(variant);
        self.push_in_state(slot, mesh, variant.material, state);
    }

    /// The number of the draw state that follows from a material.
    #[inline]
    fn state_of(&mut self, variant: Variant) -> u32 {
        self.variants.get(&variant).copied().unwrap_or_else(|| self.number_variant(variant))
    }

    /// The number of a draw state, for [`push_in_state`](Self::push_in_state).
    fn number_state(&mut self, state: DrawState) -> u32 {
        number(&mut self.states, &mut self.list.states, state)
    }

    /// The number of a set of textures, for a draw state.
    fn number_textures(&mut self, textures: TextureSet) -> u32 {
        number(&mut self.texture_sets, &mut self.list.texture_sets, textures)
    }

    /// Adds an item to the phase that its state belongs in.
    #[inline]
    fn push_in_state(&mut self, slot: u32, mesh: u32, material: u32, state: u32) {
        let state = if self.scopes.is_empty() { state } else { self.clipped_state(slot, state) };
        let item = Item { slot, mesh, material, state, traits: self.list.traits.len() as u32 - 1 };
        let opaque = self.list.states[state as usize].blend.is_opaque();
        if opaque { &mut self.list.opaque } else { &mut self.list.blended }.push(item);
    }

    #[cold]
    fn number_variant(&mut self, variant: Variant) -> u32 {
        let material = self.scene.materials.at(variant.material).expect("a material in use cannot be removed");
        let MaterialState { blend, double_sided, depth_bias, textures } = MaterialState::of(&material.value);
        let state = DrawState {
            geometry: variant.geometry,
            blend: match blend[usize::from(variant.translucent_tint)] {
                // A line or a point has no surface to refract at.
                Blend::Glass if matches!(variant.geometry, Geometry::Marks(_)) => Blend::Over,
                blend => blend,
            },
            double_sided,
            mirrored: variant.mirrored,
            depth_bias,
            textures: self.number_textures(textures),
            clipped: false,
        };
        let state = self.number_state(state);
        self.variants.insert(variant, state);
        state
    }
}

/// The position of `value` in `values`, where it is added if it is new.
fn number<T: Clone + Eq + std::hash::Hash>(numbers: &mut FxHashMap<T, u32>, values: &mut Vec<T>, value: T) -> u32 {
    *numbers.entry(value).or_insert_with_key(|value| {
        values.push(value.clone());
        values.len() as u32 - 1
    })
}
