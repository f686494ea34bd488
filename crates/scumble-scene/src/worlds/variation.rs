//! The slots that differ between worlds, worked out for each world without a scene of its own.

use glam::{DAffine3, DQuat, DVec3};
use rustc_hash::FxHashMap;

use super::{Worlds, light_of};
use crate::bounds::Aabb;
use crate::color::Color;
use crate::error::Result;
use crate::handle::{MaterialId, NodeId};
use crate::light::{Light, LightKind};
use crate::list::{MaterialState, Phase};
use crate::node::Content;
use crate::scene::{Posed, Scene, StepPose};
use crate::transform::Transform;

/// One slot in one world.
#[derive(Debug, Clone, Copy)]
pub struct Varied {
    /// Takes its coordinates to the world's or, if it has a `driver`, to that one's.
    pub transform: DAffine3,
    /// Which of the driven nodes it follows.
    pub driver: Option<u32>,
    /// With any overrides.
    pub tint: Color,
    /// In place of those of all its parts.
    pub material: Option<MaterialId>,
    /// With its ancestors.
    pub is_shown: bool,
}

/// A slot in the subtree of a node that something is set for.
struct Member<'a> {
    slot: u32,
    /// Among the members, in which parents come first.
    parent: Option<usize>,
    /// What lies above it if that is no member, and its own transform in the scene.
    fixed: [DAffine3; 2],
    driver: Option<u32>,
    transforms: Option<&'a [Transform]>,
    visible: Option<&'a [bool]>,
    tints: Option<&'a [Color]>,
    materials: Option<&'a [MaterialId]>,
    /// Around its items, in its own coordinates.
    bounds: Aabb,
}

/// How some worlds differ from their scene.
pub struct Variation<'a> {
    worlds: &'a Worlds,
    posed: Posed<'a>,
    members: Vec<Member<'a>>,
    /// Of the members, by slot.
    places: FxHashMap<u32, usize>,
    /// Whether a skin follows any member, or any member follows a skin.
    moves_skins: bool,
}

impl<'a> Variation<'a> {
    /// The poses of the `driven` nodes are not known here.
    pub fn new(scene: &'a Scene, worlds: &'a Worlds, driven: &[NodeId]) -> Result<Self> {
        let Worlds { transforms, visibilities, tints, materials, lights, morph_weights, .. } = worlds;
        let (slots, posed) = (&scene.slots, scene.posed(StepPose::Interpolated));
        lights.keys().try_for_each(|&node| light_of(scene, node).map(drop))?;
        materials.values().flatten().try_for_each(|&material| scene.material(material).map(drop))?;
        let drivers = (driven.iter().zip(0..)).map(|(&node, number)| Ok((slots.resolve(node)?, number)));
        let drivers = drivers.collect::<Result<FxHashMap<u32, u32>>>()?;
        let named = transforms.keys().chain(visibilities.keys()).chain(tints.keys()).chain(materials.keys());
        let named = named.chain(morph_weights.keys()).chain(driven).map(|&node| slots.resolve(node));
        let mut tops = named.collect::<Result<Vec<u32>>>()?;
        tops.sort_by_cached_key(|&slot| slots.lineage(slot).count());

        let (mut members, mut places) = (Vec::new(), FxHashMap::default());
        for top in tops {
            if places.contains_key(&top) {
                continue;
            }
            for node in slots.subtree(top).filter(|&slot| slots.is_node(slot)) {
                let (id, parent) = (slots.id(node), scene.parent(slots.id(node))?.map(NodeId::index));
                for slot in slots.with_instances(node) {
                    let parent = if slot == node { parent } else { Some(node) };
                    let above = parent.map_or(DAffine3::IDENTITY, |parent| posed.world_from_node(parent));
                    members.push(Member {
                        slot,
                        parent: parent.and_then(|parent| places.get(&parent).copied()),
                        fixed: [above, posed.local(slot)],
                        driver: drivers.get(&slot).copied(),
                        transforms: transforms.get(&id).filter(|_| slot == node).map(Vec::as_slice),
                        visible: visibilities.get(&id).map(Vec::as_slice),
                        tints: tints.get(&id).map(Vec::as_slice),
                        materials: materials.get(&id).map(Vec::as_slice),
                        bounds: (posed.items_at(slot).map(|item| posed.item_bounds(scene.render_list(), item)))
                            .fold(Aabb::EMPTY, Aabb::union),
                    });
                    places.insert(slot, members.len() - 1);
                }
            }
        }
        let is_moved = |slot: u32| {
            slots
                .lineage(slot)
                .any(|it| drivers.contains_key(&it) || (slots.is_node(it) && transforms.contains_key(&slots.id(it))))
        };
        let mut joints = scene.shown_skins().flat_map(|skin| skin.joints()).filter(|(joint, _)| scene.contains(*joint));
        let moves_skins = joints.any(|(joint, _)| is_moved(joint.index()))
            || members.iter().any(|it| scene.follows_joints(slots.owner(it.slot).unwrap_or(it.slot)));
        Ok(Self { worlds, posed, members, places, moves_skins })
    }

    /// The slots that differ, in the order of [`world`](Self::world).
    pub fn slots(&self) -> impl ExactSizeIterator<Item = u32> {
        self.members.iter().map(|member| member.slot)
    }

    /// Where a slot is among those.
    pub fn place_of(&self, slot: u32) -> Option<usize> {
        self.places.get(&slot).copied()
    }

    /// The indices of the materials that the worlds give to nodes, ascending.
    pub fn materials(&self) -> Vec<u32> {
        let all = self.worlds.materials.values().flatten().map(|material| material.index());
        Vec::from_iter(std::collections::BTreeSet::from_iter(all))
    }

    /// Whether the worlds differ in the shapes of meshes.
    pub fn deforms(&self) -> bool {
        self.moves_skins || !self.worlds.morph_weights.is_empty()
    }

    /// Whether a light follows a driven node.
    pub fn drives_lights(&self) -> bool {
        let scene = self.posed.scene;
        let is_driven = |slot| self.place_of(slot).is_some_and(|place| self.members[place].driver.is_some());
        scene.render_list().lights.iter().any(|(light, _)| scene.slots.lineage(light.index()).any(is_driven))
    }

    /// Whether one list of draws, with one list of lights, serves every world.
    pub fn keeps_draws(&self) -> bool {
        let (scene, worlds) = (self.posed.scene, self.worlds);
        let state_of = |material: MaterialId| {
            let mut state = MaterialState::of(scene.material(material).ok()?);
            let bound = state.bindings.drain(..).map(|it| (it.slot, scene.source_of(it.texture), it.sampler));
            Some((bound.collect::<Vec<_>>(), state))
        };
        let keeps_materials = |(&node, materials): (&NodeId, &Vec<MaterialId>)| {
            let Ok(Content::Mesh(part)) = scene.content(node) else { return false };
            let (own, mut distinct) = (state_of(part.material), materials.clone());
            distinct.sort_unstable_by_key(|material| material.index());
            distinct.dedup();
            scene.overrides_at(node.index()).material.is_none() && distinct.into_iter().all(|it| state_of(it) == own)
        };
        let keeps_phase = |(&node, tints): (&NodeId, &Vec<Color>)| {
            let is_plain = scene.instance_count(node) == Ok(None)
                && !scene.content(node).map_or(&[][..], Content::parts).is_empty();
            is_plain && scene.tint(node).is_ok_and(|own| tints.iter().all(|tint| (tint.a < 1.0) == (own.a < 1.0)))
        };
        let keeps_winding = |(&node, transforms): (&NodeId, &Vec<Transform>)| {
            scene.transform(node).is_ok_and(|own| transforms.iter().all(|it| it.handedness() == own.handedness()))
        };
        let maps = |light: &Light| match light.kind {
            LightKind::Spot { outer_angle, .. } => (light.shadow, light.shadow.map(|_| outer_angle)),
            kind => (light.shadow, light.shadow.map(|_| f32::from(kind == LightKind::Directional) - 2.0)),
        };
        let keeps_maps = |(&node, lights): (&NodeId, &Vec<Light>)| {
            light_of(scene, node).is_ok_and(|own| lights.iter().all(|light| maps(light) == maps(own)))
        };
        let may_be_hidden = |(light, _): &(NodeId, u32)| {
            scene
                .slots
                .lineage(light.index())
                .any(|slot| self.place_of(slot).is_some_and(|it| self.members[it].visible.is_some()))
        };
        !self.deforms()
            && worlds.materials.iter().all(keeps_materials)
            && worlds.tints.iter().all(keeps_phase)
            && worlds.transforms.iter().all(keeps_winding)
            && worlds.lights.iter().all(keeps_maps)
            && !scene.render_list().lights.iter().any(may_be_hidden)
    }

    /// The slots that differ, as one world has them. Unless `is_driven`, the driven nodes keep the poses that are known.
    pub fn world(&self, world: usize, is_driven: bool) -> Vec<Varied> {
        let (scene, mut all) = (self.posed.scene, Vec::<Varied>::with_capacity(self.members.len()));
        for member in &self.members {
            let (parent, slot) = (member.parent.map(|parent| all[parent]), member.slot);
            let local = member.transforms.map_or(member.fixed[1], |all| all[world].to_affine());
            let mut transform = parent.map_or(member.fixed[0], |parent| parent.transform) * local;
            let driver = member.driver.filter(|_| is_driven);
            if driver.is_some() {
                transform = DAffine3::from_scale(transform.to_scale_rotation_translation().0);
            }
            let tint = member.tints.map_or_else(|| scene.look(slot).tint, |all| all[world]);
            all.push(Varied {
                transform,
                driver: driver.or(parent.and_then(|parent| parent.driver)),
                tint: tint * scene.overrides_at(slot).tint.with_alpha(1.0),
                material: member.materials.map(|all| all[world]),
                is_shown: parent.is_none_or(|parent| parent.is_shown) && member.visible.is_none_or(|all| all[world]),
            });
        }
        all
    }

    /// The transforms, relative to their parents, that give the driven nodes some poses in a world.
    pub(super) fn driven_to(&self, world: usize, driven: &[NodeId], poses: &[[f32; 7]]) -> Vec<Transform> {
        let varied = self.world(world, true);
        let in_world = |place: usize| {
            let Varied { driver: Some(driver), transform, .. } = varied[place] else { return varied[place].transform };
            let pose = poses[driver as usize].map(f64::from);
            let rotation = DQuat::from_slice(&pose[3..]).normalize();
            DAffine3::from_rotation_translation(rotation, DVec3::from_slice(&pose)) * transform
        };
        let local = |node: &NodeId| {
            let place = self.places[&node.index()];
            let member = &self.members[place];
            Transform::from(member.parent.map_or(member.fixed[0], in_world).inverse() * in_world(place))
        };
        driven.iter().map(local).collect()
    }

    /// A light of the scene's in a world whose slots are `varied`, and the transform of its node.
    pub fn light(&self, (node, own): (NodeId, &Light), world: usize, varied: &[Varied]) -> (Light, DAffine3) {
        let light = self.worlds.lights.get(&node).map_or(*own, |all| all[world]);
        let place = self.place_of(node.index());
        (light, place.map_or_else(|| self.posed.world_from_local(node.index()), |place| varied[place].transform))
    }

    /// Around all that is the same in every world.
    pub fn fixed_bounds(&self) -> Aabb {
        let list = self.posed.scene.render_list();
        let items = [Phase::Opaque, Phase::Blended].into_iter().flat_map(|phase| list.items(phase));
        let fixed = items.filter(|item| !self.places.contains_key(&item.slot));
        let boxes =
            fixed.map(|item| self.posed.item_bounds(list, item).transformed(&self.posed.world_from_local(item.slot)));
        boxes.fold(Aabb::EMPTY, Aabb::union)
    }

    /// Around the rest, in a world whose slots are `varied`.
    pub fn bounds(&self, varied: &[Varied]) -> Aabb {
        let shown = self.members.iter().zip(varied).filter(|(member, it)| it.is_shown && !member.bounds.is_empty());
        shown.map(|(member, it)| member.bounds.transformed(&it.transform)).fold(Aabb::EMPTY, Aabb::union)
    }
}
