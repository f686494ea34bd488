//! Questions about where things are in the world.

use glam::{DAffine3, DVec3};

use super::{Posed, Ruler, Scene, StepPose};
use crate::bounds::Aabb;
use crate::camera::Camera;
use crate::error::{Error, Result};
use crate::handle::NodeId;
use crate::list::{Item, MarkSource, Phase};
use crate::node::Content;
use crate::transform::rotation_towards;

/// Up to this depth, multiplying a node's ancestors is cheaper than bringing the whole hierarchy up to date.
const SHALLOW: usize = 64;

impl Scene {
    /// The matrix that takes a node's coordinates to the world's, as the node is drawn.
    pub fn world_transform(&self, node: NodeId) -> Result<DAffine3> {
        self.world_transform_in(node, StepPose::Interpolated)
    }

    /// The matrix that takes a node's coordinates to the world's, in a given pose.
    pub fn world_transform_in(&self, node: NodeId, pose: StepPose) -> Result<DAffine3> {
        let slot = self.slots.resolve(node)?;
        let lineage: Vec<u32> = self.slots.lineage(slot).take(SHALLOW).collect();
        if lineage.len() == SHALLOW {
            return Ok(self.posed(pose).world_from_node(slot));
        }
        let step = self.revision(pose).step;
        Ok(lineage.iter().rev().fold(DAffine3::IDENTITY, |world, &slot| world * self.local(slot, step)))
    }

    /// The camera that a camera node carries, where the node is drawn. The node's scale is ignored.
    pub fn camera(&self, node: NodeId) -> Result<Camera> {
        let Content::Camera(projection) = self.content(node)? else {
            return Err(Error::invalid("node", self.name(node)?, "it is not a camera"));
        };
        let world = self.world_transform(node)?;
        let rotation = rotation_towards(-world.matrix3.z_axis, world.matrix3.y_axis);
        Ok(Camera::new(world.translation, rotation, **projection))
    }

    /// The smallest box around everything that is drawn, as it is posed and however it is turned.
    ///
    /// What is hidden, not finite or scaled to nothing is left out, and so are sizes in pixels. What faces the camera
    /// counts from every side, an emitter at all times, and a signed-distance shape with what has been cut from it.
    pub fn bounds(&self) -> Aabb {
        let list = self.render_list();
        *self.bounds.get(|_| self.bounds_of_items(&[list.items(Phase::Opaque), list.items(Phase::Blended)]))
    }

    /// The same as [`bounds`](Self::bounds), for one node's subtree.
    pub fn subtree_bounds(&self, node: NodeId) -> Result<Aabb> {
        self.bounds_of([node])
    }

    /// The same for several subtrees.
    pub fn bounds_of(&self, nodes: impl IntoIterator<Item = NodeId>) -> Result<Aabb> {
        Ok(self.bounds_of_items(&[&self.items_below(nodes)?]))
    }

    pub(crate) fn bounds_of_items(&self, items: &[&[Item]]) -> Aabb {
        let directions = [DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Y, DVec3::NEG_Z];
        let reach = Ruler::new(self, DVec3::ZERO, None).reach(items, directions);
        // Subtracting from zero gives no -0.
        Aabb { min: DVec3::ZERO - DVec3::from_slice(&reach[3..]), max: DVec3::from_slice(&reach) + 0.0 }
    }

    /// The box around one of a node's instances, in the world.
    pub fn instance_bounds(&self, node: NodeId, index: u32) -> Result<Aabb> {
        self.instance(node, index)?;
        Ok(self.posed(StepPose::Interpolated).slot_bounds(self.placed_slot(node, Some(index))?))
    }

    /// The items of some nodes and their subtrees.
    pub(crate) fn items_below(&self, nodes: impl IntoIterator<Item = NodeId>) -> Result<Vec<Item>> {
        let slots = nodes.into_iter().map(|node| self.slots.resolve(node)).collect::<Result<_>>()?;
        let listing = self.listing();
        Ok(listing.outermost(slots).into_iter().flat_map(|slot| listing.items_below(slot)).copied().collect())
    }
}

impl Posed<'_> {
    /// A slot's own transform, without those of its ancestors.
    pub fn parent_from_local(&self, slot: u32) -> DAffine3 {
        self.scene.local(slot, self.revision().step)
    }

    #[inline]
    fn mesh_bounds(&self, item: &Item, deformed: bool) -> Aabb {
        match deformed {
            true => self.deformation_index(item.slot).map_or(Aabb::EMPTY, |index| self.deformations()[index].bounds),
            false => self.scene.meshes.at(item.mesh).map_or(Aabb::EMPTY, |mesh| mesh.value.bounds),
        }
    }

    /// The box around an item, as deformed, in its slot's coordinates.
    pub fn item_bounds(&self, list: &crate::list::RenderList, item: &Item) -> Aabb {
        match list.state(item).geometry {
            crate::list::Geometry::Flat => self.sheet_box(item.mesh),
            crate::list::Geometry::Mesh { deformed, .. } => self.mesh_bounds(item, deformed),
            crate::list::Geometry::Marks(marks) => match marks.source {
                MarkSource::Mesh { deformed } => self.mesh_bounds(item, deformed),
                MarkSource::Given | MarkSource::Emitted => self.scene.mark_bounds(item.slot),
            },
            crate::list::Geometry::Grid => Aabb::EMPTY,
            crate::list::Geometry::Splats | crate::list::Geometry::Volume => match self.scene.content_at(item.slot) {
                Content::Splats(splats) => splats.centers().bounds(),
                Content::Volume(volume) => volume.voxels.bounds(),
                _ => Aabb::EMPTY,
            },
            crate::list::Geometry::Sdf(draw) => self.shape_bounds(item.slot, draw.part),
        }
    }
}
