//! Many versions of one scene, which share all but what is set here.

mod variation;

use std::collections::BTreeMap;

pub use variation::{Variation, Varied};

use crate::color::Color;
use crate::error::{Error, Result};
use crate::handle::{MaterialId, NodeId};
use crate::light::Light;
use crate::node::{Content, check_tint};
use crate::scene::Scene;
use crate::transform::Transform;

/// For each node, its value in each world.
type Columns<T> = BTreeMap<NodeId, Vec<T>>;

/// What differs between the worlds of a batch. Each world is the scene, changed as the scene's own setters would change it.
///
/// A setter takes some nodes and their values, world by world: all of the first world's, and then the second's.
///
/// ```
/// # use scumble_scene::*;
/// let mut scene = Scene::new();
/// let (mesh, material) = (scene.add_mesh(Mesh::cube())?, scene.add_material(Material::default())?);
/// let cube = scene.add(Node::mesh(mesh, material))?;
///
/// let mut worlds = Worlds::new(2);
/// worlds.set_transforms(&[cube], &[Transform::IDENTITY, Transform::from_translation([3.0, 0.0, 0.0])])?;
/// worlds.set_tints(&[cube], &[Color::RED, Color::BLUE])?;
/// assert_eq!(worlds.world(&scene, 1)?.bounds().center().x, 3.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Worlds {
    count: usize,
    transforms: Columns<Transform>,
    visibilities: Columns<bool>,
    tints: Columns<Color>,
    materials: Columns<MaterialId>,
    lights: Columns<Light>,
    morph_weights: Columns<Vec<f32>>,
}

fn invalid(cause: impl Into<String>) -> Error {
    Error::invalid("worlds", None, cause)
}

fn check_count(values: usize, worlds: usize, nodes: &[NodeId], what: &str) -> Result<()> {
    if Some(values) == nodes.len().checked_mul(worlds) {
        return Ok(());
    }
    Err(invalid(format!("it was given {values} {what} for {} nodes in {worlds} worlds", nodes.len())))
}

fn fill<T: Clone>(columns: &mut Columns<T>, count: usize, nodes: &[NodeId], values: &[T], what: &str) -> Result<()> {
    check_count(values.len(), count, nodes, what)?;
    for (number, &node) in nodes.iter().enumerate() {
        columns.insert(node, values.iter().skip(number).step_by(nodes.len()).cloned().collect());
    }
    Ok(())
}

impl Worlds {
    /// So many worlds that are all alike.
    pub fn new(count: usize) -> Self {
        let (transforms, visibilities, tints, materials, lights, morph_weights) = Default::default();
        Self { count, transforms, visibilities, tints, materials, lights, morph_weights }
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Sets the transforms of nodes, relative to their parents. Lights and joints are posed this way too.
    pub fn set_transforms(&mut self, nodes: &[NodeId], transforms: &[Transform]) -> Result<()> {
        if let Some(place) = transforms.iter().position(|transform| !transform.is_finite()) {
            return Err(invalid(format!("transform {place} is not finite")));
        }
        fill(&mut self.transforms, self.count, nodes, transforms, "transforms")
    }

    /// Sets where nodes are in the world, as simulators say it: a position, and a quaternion as x, y, z and w. A node keeps its
    /// scale and carries its subtree.
    pub fn set_poses(&mut self, scene: &Scene, nodes: &[NodeId], poses: &[[f32; 7]]) -> Result<()> {
        check_count(poses.len(), self.count, nodes, "poses")?;
        let variation = Variation::new(scene, self, nodes)?;
        let in_worlds = poses.chunks(nodes.len().max(1)).enumerate();
        let transforms = Vec::from_iter(in_worlds.flat_map(|(world, poses)| variation.driven_to(world, nodes, poses)));
        self.set_transforms(nodes, &transforms)
    }

    /// Hides nodes with their subtrees. What the scene hides is hidden in every world, so that an id means the same in all.
    pub fn set_visibilities(&mut self, nodes: &[NodeId], visible: &[bool]) -> Result<()> {
        fill(&mut self.visibilities, self.count, nodes, visible, "visibilities")
    }

    /// Sets the tints of nodes.
    pub fn set_tints(&mut self, nodes: &[NodeId], tints: &[Color]) -> Result<()> {
        tints.iter().try_for_each(|&tint| check_tint(tint, None))?;
        fill(&mut self.tints, self.count, nodes, tints, "tints")
    }

    /// Gives nodes materials of the scene's.
    pub fn set_materials(&mut self, nodes: &[NodeId], materials: &[MaterialId]) -> Result<()> {
        fill(&mut self.materials, self.count, nodes, materials, "materials")
    }

    /// Sets the lights of nodes that have one.
    pub fn set_lights(&mut self, nodes: &[NodeId], lights: &[Light]) -> Result<()> {
        lights.iter().try_for_each(Light::validate).map_err(|cause| Error::invalid("light", None, cause))?;
        fill(&mut self.lights, self.count, nodes, lights, "lights")
    }

    /// Sets the morph weights of one node, of which each world has equally many.
    pub fn set_morph_weights(&mut self, node: NodeId, weights: &[f32]) -> Result<()> {
        let each = (weights.len() / self.count.max(1)).max(1);
        let lists = Vec::from_iter(weights.chunks(each).map(<[f32]>::to_vec));
        fill(&mut self.morph_weights, self.count, &[node], &lists, "lists of morph weights")
    }

    /// One world as a scene of its own, in which the handles of `scene` work.
    pub fn world(&self, scene: &Scene, world: usize) -> Result<Scene> {
        let mut own = scene.clone();
        self.apply(scene, world, &mut own).map(|()| own)
    }

    /// Makes a clone of `scene`, or another of its worlds, into this one.
    pub(crate) fn apply(&self, scene: &Scene, world: usize, own: &mut Scene) -> Result<()> {
        if world >= self.count {
            return Err(invalid(format!("there is no world {world} among {}", self.count)));
        }
        for (&node, transforms) in &self.transforms {
            own.teleport(node, transforms[world])?;
        }
        for (&node, visible) in &self.visibilities {
            own.set_visible(node, visible[world] && scene.properties(node)?.visible)?;
        }
        for (&node, tints) in &self.tints {
            own.set_tint(node, tints[world])?;
        }
        for (&node, materials) in &self.materials {
            own.set_material(node, materials[world])?;
        }
        for (&node, lights) in &self.lights {
            light_of(scene, node)?;
            own.set_content(node, lights[world])?;
        }
        self.morph_weights.iter().try_for_each(|(&node, weights)| own.set_morph_weights(node, &weights[world]))
    }

    /// The nodes that each kind of value has been set for.
    pub(crate) fn nodes(&self) -> [Vec<NodeId>; 6] {
        fn keys<T>(columns: &Columns<T>) -> Vec<NodeId> {
            columns.keys().copied().collect()
        }
        let Self { transforms, visibilities, tints, materials, lights, morph_weights, .. } = self;
        [keys(transforms), keys(visibilities), keys(tints), keys(materials), keys(lights), keys(morph_weights)]
    }

    /// Whether nothing has been set.
    pub(crate) fn are_alike(&self) -> bool {
        *self == Self::new(self.count)
    }
}

fn light_of(scene: &Scene, node: NodeId) -> Result<&Light> {
    match scene.content(node)? {
        Content::Light(light) => Ok(light),
        _ => Err(Error::invalid("node", scene.name(node)?, "worlds can set its light only if it has one")),
    }
}
