//! Skins and morph weights, and the joint matrices and bounds that follow from them.
//!
//! Joint matrices are relative to the mesh's node, so they stay small far from the origin and instances can share them.

use glam::{DAffine3, DVec3};

use super::{Posed, Scene};
use crate::bounds::Aabb;
use crate::error::{Error, Result};
use crate::handle::NodeId;
use crate::mesh::MeshRecord;
use crate::skin::Skin;

/// What deforms a node's meshes.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Deformer {
    pub(crate) skin: Option<Skin>,
    weights: Vec<f32>,
    /// The weights at the start of the step, if they have changed in it.
    previous_weights: Vec<f32>,
    stamp: u64,
}

impl Deformer {
    pub(super) fn new(skin: Option<Skin>, weights: Vec<f32>, stamp: u64) -> Option<Box<Self>> {
        (skin.is_some() || !weights.is_empty())
            .then(|| Box::new(Self { skin, previous_weights: weights.clone(), weights, stamp }))
    }
}

pub(super) fn check_weights(weights: &[f32], name: Option<&str>) -> Result<()> {
    let finite = weights.iter().all(|weight| weight.is_finite());
    if finite { Ok(()) } else { Err(Error::invalid("node", name, "a morph weight is not finite")) }
}

/// A node's deformation in one pose.
#[derive(Debug, Clone)]
pub struct Deformation {
    /// The node.
    pub slot: u32,
    /// For each joint, the matrix from the mesh's bind pose to the node's coordinates.
    pub joints: Vec<DAffine3>,
    /// For each morph target.
    pub weights: Vec<f32>,
    /// Around all of the node's meshes as deformed, in the node's coordinates.
    pub bounds: Aabb,
    /// The latest stamp of anything that this depends on.
    pub stamp: u64,
}

impl Deformation {
    pub(super) fn new(slot: u32) -> Self {
        Self { slot, joints: Vec::new(), weights: Vec::new(), bounds: Aabb::EMPTY, stamp: 0 }
    }

    pub(super) fn update(&mut self, posed: &Posed<'_>, settled: u64) {
        let (scene, slots) = (posed.scene, &posed.scene.slots);
        let Some(deformer) = slots.deformers.get(self.slot) else { return };
        let joints = deformer.skin.as_ref().map_or(&[][..], Skin::joints);
        let parts = slots.contents[self.slot as usize].parts();
        let meshes = || parts.iter().filter_map(|part| scene.meshes.at(part.mesh.index()));

        let joint_slots = joints.iter().filter_map(|&(joint, _)| slots.resolve(joint).ok());
        let moves = joint_slots.chain([self.slot]).map(|slot| posed.moved(slot));
        self.stamp = moves.chain(meshes().map(|mesh| mesh.stamp)).fold(deformer.stamp.max(scene.structure), u64::max);
        if self.stamp <= settled {
            return;
        }

        let node_from_world = posed.world_from_local(self.slot).inverse();
        self.joints.clear();
        self.joints.extend(joints.iter().map(|&(joint, joint_from_mesh)| match slots.resolve(joint) {
            Ok(joint) => {
                node_from_world * posed.world_from_local(joint) * DAffine3::from_mat4(joint_from_mesh.as_dmat4())
            }
            Err(_) => DAffine3::IDENTITY,
        }));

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
        if self.joints.is_empty() || mesh.mesh.joints.is_empty() {
            return morphed(&mesh.bounds);
        }
        let matrices = self.joints.iter().chain(std::iter::repeat(&DAffine3::IDENTITY));
        let carried =
            mesh.joint_bounds.iter().zip(matrices).map(|(bounds, matrix)| morphed(bounds).transformed(matrix));
        carried.fold(morphed(&mesh.unweighted_bounds), Aabb::union)
    }
}

impl Scene {
    /// A node's skin.
    pub fn skin(&self, node: NodeId) -> Result<Option<&Skin>> {
        Ok(self.slots.deformers.get(self.slots.resolve(node)?).as_ref().and_then(|deformer| deformer.skin.as_ref()))
    }

    /// Gives a node a skin, or takes it away.
    pub fn set_skin(&mut self, node: NodeId, skin: Option<Skin>) -> Result<()> {
        let weights = self.morph_weights(node)?.to_vec();
        self.check_skin(skin.as_ref())?;
        let stamp = self.relink();
        self.slots.deformers.set(node.index(), Deformer::new(skin, weights, stamp));
        Ok(())
    }

    /// The weights of a node's morph targets, at the current step.
    pub fn morph_weights(&self, node: NodeId) -> Result<&[f32]> {
        Ok(self.slots.deformers.get(self.slots.resolve(node)?).as_ref().map_or(&[], |deformer| &deformer.weights))
    }

    /// Sets the weights of a node's morph targets. Missing ones are 0.
    pub fn set_morph_weights(&mut self, node: NodeId, weights: &[f32]) -> Result<()> {
        let slot = self.slots.resolve(node)?;
        check_weights(weights, self.name(node)?)?;
        let stamp = if self.slots.deformers.get(slot).is_some() { self.tick() } else { self.relink() };
        let deformer = self.slots.deformers.get_mut(slot).get_or_insert_default();
        if self.step.must_save(deformer.stamp) {
            deformer.previous_weights.clone_from(&deformer.weights);
        }
        weights.clone_into(&mut deformer.weights);
        deformer.stamp = stamp;
        Ok(())
    }

    pub(super) fn check_skin(&self, skin: Option<&Skin>) -> Result<()> {
        skin.iter().flat_map(|skin| skin.joints()).try_for_each(|&(joint, joint_from_mesh)| {
            self.slots.resolve(joint)?;
            match joint_from_mesh.is_finite() {
                true => Ok(()),
                false => Err(Error::invalid("joint", self.name(joint)?, "its inverse bind matrix is not finite")),
            }
        })
    }
}
