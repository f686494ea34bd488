//! Exploded views.

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::handle::NodeId;
use crate::scene::{Scene, StepPose};
use crate::transform::Transform;

/// Moves the parts of an assembly apart, each straight away from the middle, and puts them back exactly.
///
/// A part is a node that draws something, or one of its instances. One that is moved meanwhile keeps that move.
///
/// ```
/// # use scumble_scene::*;
/// # let mut scene = Scene::new();
/// let mut explosion = Explosion::new(&scene, scene.roots())?;
/// explosion.set(&mut scene, 1.0)?; // Each part is twice as far from the middle.
/// explosion.set(&mut scene, 0.0)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Explosion {
    parts: Vec<Piece>,
    amount: f64,
}

#[derive(Debug, Clone)]
struct Piece {
    node: NodeId,
    instance: Option<u32>,
    /// Its translation when it is in its place, and what an amount of 1 adds to that.
    rest: DVec3,
    way: DVec3,
}

impl Explosion {
    /// Of some subtrees together, as they stand now.
    pub fn new(scene: &Scene, roots: impl IntoIterator<Item = NodeId>) -> Result<Self> {
        let (roots, posed) = (Vec::from_iter(roots), scene.posed(StepPose::Interpolated));
        let middle = scene.bounds_of(roots.iter().copied())?.center();
        // How far each node goes in the world.
        let (mut moves, mut parts) = (FxHashMap::<NodeId, DVec3>::default(), Vec::new());
        let nodes = roots.iter().map(|&root| scene.subtree(root)).collect::<Result<Vec<_>>>()?;
        for node in nodes.into_iter().flatten() {
            let parent = scene.parent(node)?;
            let carried = parent.and_then(|parent| moves.get(&parent).copied()).unwrap_or_default();
            if moves.contains_key(&node) {
                continue;
            }
            let mut add = |instance: Option<u32>, space: Option<NodeId>, transform: Transform| -> Result<DVec3> {
                let bounds = posed.slot_bounds(scene.placed_slot(node, instance)?);
                let space = space.map_or(glam::DMat3::IDENTITY, |own| posed.world_from_node(own.index()).matrix3);
                let Some(inverse) = space.try_inverse().filter(|_| !bounds.is_empty()) else { return Ok(carried) };
                let way = inverse * (bounds.center() - middle - carried);
                parts.push(Piece { node, instance, rest: transform.translation, way });
                Ok(bounds.center() - middle)
            };
            for (index, instance) in scene.instances(node)? {
                add(Some(index), Some(node), instance.transform)?;
            }
            moves.insert(node, add(None, parent, scene.transform(node)?)?);
        }
        Ok(Self { parts, amount: 0.0 })
    }

    /// What it was last set to.
    pub fn amount(&self) -> f64 {
        self.amount
    }

    /// Puts each part farther from the middle by this share of its distance. Those that have been removed are passed over.
    pub fn set(&mut self, scene: &mut Scene, amount: f64) -> Result<()> {
        if !(0.0..=1e6).contains(&amount) {
            return Err(crate::Error::invalid("explosion", None, "its amount must be from 0 to a million"));
        }
        for Piece { node, instance, rest, way } in &mut self.parts {
            let mut shift = |transform: &mut Transform| {
                if transform.translation != *rest + *way * self.amount {
                    *rest = transform.translation - *way * self.amount;
                }
                transform.translation = *rest + *way * amount;
            };
            let _ = match *instance {
                Some(index) => scene.update_instance(*node, index, |own| shift(&mut own.transform)),
                None => scene.update_transform(*node, shift),
            };
        }
        self.amount = amount;
        Ok(())
    }
}
