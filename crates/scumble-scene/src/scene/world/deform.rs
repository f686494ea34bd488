//! Skins and morph weights, and the joint matrices and bounds that follow from them.
//!
//! A skinned mesh ignores its node's transform, which may be zero or far away. So it is drawn in a *frame* of its own, at
//! its joints, and joint matrices are relative to that: they stay small far from the origin. Instances are placed relative
//! to their node and share its matrices, so there the frame is the node's, if that can be inverted.

use glam::{DAffine3, DMat3, DVec3};
use rustc_hash::FxHashMap;

use super::Posed;
use crate::bounds::Aabb;
use crate::error::{Error, Result};
use crate::handle::NodeId;
use crate::mesh::{Mesh, MeshRecord};
use crate::scene::slots::Deformer;
use crate::scene::{Change, Scene};
use crate::skin::Skin;
use crate::transform::Handedness;
use crate::transform::collapses;

pub(in crate::scene) fn check_weights(weights: &[f32], name: Option<&str>) -> Result<()> {
    let finite = weights.iter().all(|weight| weight.is_finite());
    if finite { Ok(()) } else { Err(Error::invalid("node", name, "a morph weight is not finite")) }
}

/// A node's deformation in one pose.
#[derive(Debug, Clone)]
pub struct Deformation {
    /// The node.
    pub slot: u32,
    /// What takes the frame's coordinates to the world's; `None` if the frame is the node's, as no mesh follows a skin.
    pub(in crate::scene) world_from_frame: Option<DAffine3>,
    /// For each joint, the matrix from the mesh's bind pose to the frame.
    pub joints: Vec<DAffine3>,
    /// The same for the vertices that follow no joint.
    pub frame_from_node: DAffine3,
    /// For each morph target.
    pub weights: Vec<f32>,
    /// Around all of the node's meshes as deformed, in the frame.
    pub bounds: Aabb,
    /// The latest stamp of anything that this depends on.
    pub stamp: u64,
}

impl Deformation {
    pub(in crate::scene) fn new(slot: u32) -> Self {
        Self {
            slot,
            world_from_frame: None,
            joints: Vec::new(),
            frame_from_node: DAffine3::IDENTITY,
            weights: Vec::new(),
            bounds: Aabb::EMPTY,
            stamp: 0,
        }
    }

    pub(in crate::scene) fn update(&mut self, posed: &Posed<'_>, settled: u64) {
        let (scene, slots) = (posed.scene, &posed.scene.slots);
        let Some(deformer) = slots.deformers.get(self.slot) else { return };
        let joints = deformer.skin.as_ref().map_or(&[][..], Skin::joints);
        let parts = slots.contents[self.slot as usize].parts();
        let meshes = || parts.iter().filter_map(|part| scene.meshes.at(part.mesh.index()));

        let joint_slots = joints.iter().filter_map(|&(joint, _)| slots.resolve(joint).ok());
        let moves = joint_slots.chain([self.slot]).map(|slot| posed.node_moved(slot));
        self.stamp = moves.chain(meshes().map(|mesh| mesh.stamp)).fold(deformer.stamp.max(scene.rig), u64::max);
        if self.stamp <= settled {
            return;
        }

        let world_from_node = posed.world_from_node(self.slot);
        let world_from_joint = |joint: NodeId| Some(posed.world_from_node(slots.resolve(joint).ok()?));
        self.joints.clear();
        self.joints.extend(joints.iter().map(|&(joint, joint_from_mesh)| match world_from_joint(joint) {
            Some(world_from_joint) => world_from_joint * DAffine3::from_mat4(joint_from_mesh.as_dmat4()),
            None => world_from_node,
        }));
        self.world_from_frame = scene.follows_joints(self.slot).then(|| {
            if slots.instances.get(self.slot).is_some() {
                return Some(world_from_node).filter(|own| own.inverse().is_finite()).unwrap_or(DAffine3::IDENTITY);
            }
            let mut origins = joints.iter().filter_map(|&(joint, _)| Some(world_from_joint(joint)?.translation));
            frame_of(&self.joints, origins.find(|origin| origin.as_vec3().is_finite()).unwrap_or_default())
        });
        let frame_from_world = self.world_from_frame.unwrap_or(world_from_node).inverse();
        for joint in &mut self.joints {
            *joint = frame_from_world * *joint;
        }
        self.frame_from_node = self.world_from_frame.map_or(DAffine3::IDENTITY, |_| frame_from_world * world_from_node);

        self.weights.clone_from(&deformer.weights);
        let step = posed.revision().step;
        if step.interpolates(deformer.stamp) {
            self.weights.resize(self.weights.len().max(deformer.previous_weights.len()), 0.0);
            let previous = deformer.previous_weights.iter().copied().chain(std::iter::repeat(0.0));
            self.weights.iter_mut().zip(previous).for_each(|(now, then)| *now = then + (*now - then) * step.fraction);
        }
        self.bounds = meshes().map(|mesh| self.bounds_of(&mesh.value)).fold(Aabb::EMPTY, Aabb::union);
    }

    /// A skinned vertex is a weighted mean of its joints' results, so it lies in the box around all of those.
    fn bounds_of(&self, mesh: &MeshRecord) -> Aabb {
        let (mut least, mut most) = (DVec3::ZERO, DVec3::ZERO);
        for (offsets, &weight) in mesh.morph_bounds.iter().zip(&self.weights).filter(|(b, _)| !b.is_empty()) {
            let (a, b) = (offsets.min * f64::from(weight), offsets.max * f64::from(weight));
            least += a.min(b);
            most += a.max(b);
        }
        let morphed = |bounds: &Aabb| Aabb { min: bounds.min + least, max: bounds.max + most };
        if self.world_from_frame.is_none() {
            return morphed(&mesh.bounds);
        }
        let unweighted = if mesh.mesh.joints.is_empty() { &mesh.bounds } else { &mesh.unweighted_bounds };
        let carried = mesh.joint_bounds.iter().enumerate().map(|(joint, bounds)| (bounds, self.joint(joint)));
        let pieces = carried.chain([(unweighted, &self.frame_from_node)]).filter(|(bounds, _)| !bounds.is_empty());
        // Triangles between joints that are each scaled to nothing still have an area, unless the joints coincide.
        let is_collapsed = pieces.clone().all(|(_, matrix)| collapses(&matrix.matrix3));
        let bounds = pieces.map(|(bounds, matrix)| morphed(bounds).transformed(matrix)).fold(Aabb::EMPTY, Aabb::union);
        if is_collapsed && bounds.size() == DVec3::ZERO { Aabb::EMPTY } else { bounds }
    }

    fn joint(&self, joint: usize) -> &DAffine3 {
        self.joints.get(joint).unwrap_or(&self.frame_from_node)
    }

    /// Where a vertex is once it is morphed and skinned, in the frame.
    pub fn position(&self, mesh: &Mesh, vertex: usize) -> DVec3 {
        let targets = mesh.morph_targets.iter().zip(&self.weights).filter(|(_, weight)| **weight != 0.0);
        let offsets = targets.filter_map(|(target, weight)| Some(*target.positions.get(vertex)? * *weight));
        let morphed = offsets.fold(mesh.positions[vertex], |position, offset| position + offset).as_dvec3();

        let sets = mesh.joints.len() / mesh.positions.len();
        let own = vertex * sets..(vertex + 1) * sets;
        let influences = mesh.joints[own.clone()].as_flattened().iter().zip(mesh.weights[own].as_flattened());
        let (mut sum, mut total) = (DVec3::ZERO, 0.0);
        for (&joint, &weight) in influences.filter(|(_, weight)| **weight > 0.0) {
            sum += self.joint(joint.into()).transform_point3(morphed) * f64::from(weight);
            total += f64::from(weight);
        }
        if total > 0.0 { sum / total } else { self.frame_from_node.transform_point3(morphed) }
    }
}

/// A frame at `origin` whose unit is the mesh's as the first joint scales it, since thicknesses and widths are in that unit.
fn frame_of(joints: &[DAffine3], origin: DVec3) -> DAffine3 {
    let longest_axis = |joint: &DAffine3| (0..3).map(|axis| joint.matrix3.col(axis).length()).fold(0.0, f64::max);
    let mut scales = joints.iter().map(longest_axis).filter(|&scale| (scale as f32).is_normal());
    // A first joint that has shrunk away must not push the others out of the range of an `f32`.
    let scale = scales.next().map_or(1.0, |first| scales.fold(first, |scale, other| scale.max(other / 1024.0)));
    DAffine3::from_mat3_translation(DMat3::IDENTITY * scale, origin)
}

/// Finds which skinned meshes are mirrored. It goes by the signs of scales and not by matrices, so a joint that is scaled to
/// nothing has an answer too, and the answer changes only with the scene's structure.
#[derive(Default)]
pub(crate) struct Windings {
    /// For each slot that has been asked about, and its ancestors.
    mirrored: FxHashMap<u32, bool>,
}

impl Windings {
    /// Whether a mesh of the skinned node in `slot` is mirrored in the world.
    pub(crate) fn is_mirrored(&mut self, scene: &Scene, slot: u32, mesh: &MeshRecord) -> bool {
        let joint = mesh.main_joint.and_then(|joint| scene.skin_at(slot)?.joints().get(joint));
        match joint.map(|(joint, joint_from_mesh)| (scene.slots.resolve(*joint), joint_from_mesh)) {
            Some((Ok(joint), joint_from_mesh)) => {
                self.of_node(scene, joint) != (joint_from_mesh.as_dmat4().determinant() < 0.0)
            }
            _ => self.of_node(scene, slot),
        }
    }

    fn of_node(&mut self, scene: &Scene, slot: u32) -> bool {
        let unknown: Vec<u32> =
            scene.slots.lineage(slot).take_while(|slot| !self.mirrored.contains_key(slot)).collect();
        let mut mirrored = scene.slots.lineage(slot).nth(unknown.len()).is_some_and(|known| self.mirrored[&known]);
        for slot in unknown.into_iter().rev() {
            mirrored ^= scene.slots.transforms[slot as usize].handedness() == Handedness::Mirrored;
            self.mirrored.insert(slot, mirrored);
        }
        mirrored
    }
}

impl Scene {
    /// A node's skin.
    pub fn skin(&self, node: NodeId) -> Result<Option<&Skin>> {
        Ok(self.skin_at(self.slots.resolve(node)?))
    }

    #[inline]
    pub(in crate::scene) fn skin_at(&self, slot: u32) -> Option<&Skin> {
        self.slots.deformers.get(slot).as_ref()?.skin.as_ref()
    }

    /// The skins of the nodes that are drawn.
    pub(crate) fn shown_skins(&self) -> impl Iterator<Item = &Skin> {
        let ranking = self.render_list().ranking();
        let is_shown = |&&slot: &&u32| ranking.node_and_id(slot).is_some_and(|(node, _)| node == self.slots.id(slot));
        self.slots.deformed.iter().filter(is_shown).filter_map(|&slot| self.skin_at(slot))
    }

    /// Whether a node has a skin, and a mesh that it moves.
    #[inline]
    pub(crate) fn follows_joints(&self, slot: u32) -> bool {
        self.skin_at(slot).is_some_and(|skin| {
            let mut meshes =
                self.slots.contents[slot as usize].parts().iter().filter_map(|part| self.mesh(part.mesh).ok());
            !skin.joints().is_empty() && meshes.any(|mesh| !mesh.joints.is_empty())
        })
    }

    /// Gives a node a skin, or takes it away.
    pub fn set_skin(&mut self, node: NodeId, skin: Option<Skin>) -> Result<()> {
        self.check_skin(skin.as_ref())?;
        self.reskin(node, skin)
    }

    /// The same for a skin whose joints may have been removed since it was checked.
    pub(crate) fn reskin(&mut self, node: NodeId, skin: Option<Skin>) -> Result<()> {
        let weights = self.morph_weights(node)?.to_vec();
        self.set_deformer(node.index(), skin, weights);
        Ok(())
    }

    fn set_deformer(&mut self, slot: u32, skin: Option<Skin>, weights: Vec<f32>) {
        self.rig = self.relink(Change::Own(slot));
        self.slots.set_deformer(slot, Deformer::new(skin, weights, self.rig));
        // Its meshes may have left the frame of its joints.
        for slot in self.slots.with_instances(slot).collect::<Vec<_>>() {
            self.move_slot(slot, |_| ());
        }
    }

    /// Follows a change to the place or the handedness of a subtree, which may hold joints or deformed nodes.
    pub(in crate::scene) fn rerig(&mut self, top: u32) {
        let slots = &self.slots;
        let is_rigged = |slot| *slots.jointed.get(slot) || slots.deformers.get(slot).is_some();
        if slots.deformed.is_empty() || !slots.subtree(top).any(is_rigged) {
            return;
        }
        let skinned =
            slots.deformed.iter().copied().filter(|&slot| slots.is_node(slot) && self.skin_at(slot).is_some());
        for slot in skinned.collect::<Vec<_>>() {
            self.restructure(Change::Own(slot));
        }
        self.rig = self.tick();
    }

    /// The weights of a node's morph targets, at the current step.
    pub fn morph_weights(&self, node: NodeId) -> Result<&[f32]> {
        Ok(self.slots.deformers.get(self.slots.resolve(node)?).as_ref().map_or(&[], |deformer| &deformer.weights))
    }

    /// Sets the weights of a node's morph targets. Missing ones are 0.
    pub fn set_morph_weights(&mut self, node: NodeId, weights: &[f32]) -> Result<()> {
        let slot = self.slots.resolve(node)?;
        check_weights(weights, self.name(node)?)?;
        if self.slots.deformers.get(slot).is_none() {
            self.rig = self.relink(Change::Own(slot));
            self.slots.set_deformer(slot, Some(Box::default()));
        }
        let stamp = self.tick();
        let deformer = self.slots.deformers.get_mut(slot).get_or_insert_default();
        if self.step.must_save(deformer.stamp) {
            deformer.previous_weights.clone_from(&deformer.weights);
        }
        weights.clone_into(&mut deformer.weights);
        deformer.stamp = stamp;
        Ok(())
    }

    pub(in crate::scene) fn check_skin(&self, skin: Option<&Skin>) -> Result<()> {
        skin.iter().flat_map(|skin| skin.joints()).try_for_each(|&(joint, joint_from_mesh)| {
            self.slots.resolve(joint)?;
            match joint_from_mesh.is_finite() {
                true => Ok(()),
                false => Err(Error::invalid("joint", self.name(joint)?, "its inverse bind matrix is not finite")),
            }
        })
    }
}
