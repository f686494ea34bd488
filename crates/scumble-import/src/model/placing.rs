//! Puts a model into a scene, with the models that it includes, and notes what a later save needs to know of them.

use std::collections::HashMap;
use std::sync::Arc;

use scumble_scene::internal::methods::*;
use scumble_scene::{Animation, Dimension, Edges, Joint, Node, NodeId, Robot, Scene, Section, Skin, Transform};

use super::{Included, Model, ModelAnimation, ModelNode, ModelRobot, ModelSkin, Role};
use crate::choice::Choice;
use crate::error::{Brief, Fault, Result, Warning};
use crate::imported::Imported;
use crate::limits::Budget;
use crate::origins::{self, Original, OriginalNode, Stance, Swaps, Use};
use crate::viewpoint::{Aim, Mount, Viewpoint};

pub(crate) struct Placing<'a> {
    scene: &'a mut Scene,
    budget: &'a Budget,
    imported: Imported,
    /// The nodes that turn edges on or off for their subtrees.
    edges: HashMap<NodeId, Option<Edges>>,
    /// By the address of their model.
    originals: HashMap<(usize, Stance), Arc<Original>>,
}

/// How much an import had before some model was placed.
#[derive(Clone, Copy)]
struct Mark {
    clips: usize,
    robots: usize,
}

impl<'a> Placing<'a> {
    /// Places a model as the top one of an import, below `root`. Only its own cameras and settings count. The nodes that are
    /// to show their edges are added to `edged`.
    pub fn import(
        (scene, budget): (&'a mut Scene, &'a Budget),
        model: &Model,
        root: NodeId,
        stance: Stance,
        edged: &mut Vec<(NodeId, Edges)>,
    ) -> Result<Imported> {
        let imported = Imported::new(&model.file, root, model.settings.clone(), model.is_metered);
        let mut placing = Self { scene, budget, imported, edges: HashMap::new(), originals: HashMap::new() };
        let (mark, is_scene_file) = (placing.mark(), model.borrowed.is_some());
        let ids = placing.stand(model, root, stance, is_scene_file)?;
        placing.scene.set_metadata(root, model.metadata.clone())?;
        if !is_scene_file {
            placing.remember(model, root, stance, &Swaps::default(), mark)?;
        }
        placing.list_edged(root, edged)?;
        Ok(placing.finish(model, &ids, stance))
    }

    fn finish(self, model: &Model, ids: &[NodeId], stance: Stance) -> Imported {
        let (scene, mut imported, turn) = (&*self.scene, self.imported, model.turn(stance));
        (imported.transparency, imported.metres_per_unit) = (model.transparency, model.metres_per_unit);
        (imported.scenes, imported.variants) = (model.scenes.clone(), model.variants.clone());
        imported.origins.borrowed.clone_from(&model.borrowed);
        let shots = model.cameras.iter().map(|shot| shot.placed(ids, turn));
        let shots = shots.filter(|shot| !matches!(shot.mount, Mount::Node(node) if !scene.contains(node)));
        imported.cameras = shots.map(Viewpoint).collect();
        let stand = |sections: &mut [Section], dimensions: &mut [Dimension]| {
            let Some(turn) = turn else { return };
            sections.iter_mut().for_each(|it| (it.normal, it.point) = (turn * it.normal, turn * it.point));
            dimensions.iter_mut().for_each(|it| *it = it.turned(turn));
        };
        if let Some(view) = &mut imported.settings {
            stand(&mut view.sections, &mut view.guides.dimensions);
            for (bar, node) in view.guides.color_bars.iter_mut().zip(&model.legends) {
                bar.node = node.map(|node| ids[node]);
            }
            view.visibility = model.visibility.placed(ids);
        }
        for (saved, visibility) in &model.saved_views {
            let saved = imported.saved_views.push_mut(saved.clone());
            stand(&mut saved.sections, &mut saved.dimensions);
            saved.camera = Aim::of(saved.camera, glam::DVec3::Y).turned(turn).camera;
            saved.visibility = visibility.placed(ids);
        }
        imported
    }

    fn mark(&self) -> Mark {
        Mark { clips: self.imported.animations.len(), robots: self.imported.robots.len() }
    }

    /// Places a model below a node, and between them one that turns it if it needs that.
    fn stand(&mut self, model: &Model, holder: NodeId, stance: Stance, remembers: bool) -> Result<Vec<NodeId>> {
        let turn =
            model.turn(stance).map(|turn| Node::empty().transform(Transform::IDENTITY.with_rotation(turn.as_quat())));
        let parent = turn.map_or(Ok(holder), |turn| self.scene.add_child(holder, turn))?;
        self.place(model, parent, remembers)
    }

    /// Returns the scene's node for each of the model's. `remembers` says whether the uses of other models are to be noted.
    fn place(&mut self, model: &Model, root: NodeId, remembers: bool) -> Result<Vec<NodeId>> {
        let (mark, mut ids, mut removed) = (self.mark(), Vec::with_capacity(model.nodes.len()), Vec::new());
        // Of the latest holder, which its changes follow at once.
        let mut targets = Vec::new();
        for (index, ModelNode { parent, node, role }) in model.nodes.iter().enumerate() {
            let parent = parent.map_or(root, |parent| ids[parent]);
            let id = match role {
                Role::Change(change) => {
                    // A stand-in serves whatever refers to a node that the file no longer has.
                    let target: Option<NodeId> = targets[change.number];
                    let id = target.map_or_else(|| self.scene.add_child(parent, Node::empty()), Ok)?;
                    self.scene.set_node(id, change.apply(node, self.scene.node(id)?))?;
                    if change.keys.iter().any(|key| key == "skin") {
                        self.scene.set_skin(id, None)?;
                    }
                    removed.extend(change.removes.then_some(id));
                    id
                }
                _ => self.scene.add_child(parent, node.clone())?,
            };
            ids.push(id);
            self.edges.extend(model.edges.get(&index).map(|&edges| (id, edges)));
            if let Role::Holder(included) = role {
                self.include(included, id, remembers).map_err(|fault| fault.in_file(&included.model.file))?;
                targets = self.find_targets(model, included, id)?;
            }
        }
        self.adopt(model, root, &ids)?;
        model.skins.iter().try_for_each(|skin| self.add_skin(skin, &ids))?;
        model.robots.iter().try_for_each(|robot| self.add_robot(robot, &ids))?;
        self.imported.extensions.extend(model.extensions.iter().cloned());
        self.imported.add_animations(model.animations.iter().map(|clip| placed_clip(clip, &ids)));
        if !removed.is_empty() {
            // One may have gone with another already.
            removed.into_iter().for_each(|node| _ = self.scene.remove(node));
            for clip in &mut self.imported.animations[mark.clips..] {
                *clip = origins::surviving(self.scene, clip);
            }
        }
        Ok(ids)
    }

    fn include(&mut self, included: &Included, holder: NodeId, remembers: bool) -> Result<()> {
        let (Included { model, stance, swaps, .. }, mark) = (included, self.mark());
        self.stand(model, holder, *stance, false)?;
        for (material, _) in self.imported.animations[mark.clips..].iter_mut().flat_map(|it| &mut it.material_tracks) {
            *material = swaps.material(*material);
        }
        if remembers {
            self.remember(model, holder, *stance, swaps, mark)?;
        }
        if !included.has_clips {
            self.imported.truncate_animations(mark.clips);
        }
        for id in if swaps.is_empty() { Vec::new() } else { self.below(holder)? } {
            let mut node = self.scene.node(id)?;
            swaps.apply(&mut node);
            self.scene.set_content(id, node.content)?;
            self.scene.set_overrides(id, node.overrides)?;
        }
        let robots = &self.imported.robots[mark.robots..];
        for (name, value) in &included.joints {
            let robot = robots.iter().find(|robot| robot.joint(name).is_some()).or(robots.first());
            let robot = robot.ok_or_else(|| Fault::invalid(format_args!("it has no joint {}", Brief(name))))?;
            robot.set_joint(self.scene, name, *value)?;
        }
        Ok(())
    }

    fn below(&self, holder: NodeId) -> Result<Vec<NodeId>> {
        Ok(self.scene.subtree(holder)?.skip(1).collect())
    }

    fn find_targets(&mut self, model: &Model, included: &Included, holder: NodeId) -> Result<Vec<Option<NodeId>>> {
        if included.targets.is_empty() {
            return Ok(Vec::new());
        }
        let nodes = self.below(holder)?;
        let named = nodes.iter().rev().filter_map(|&node| Some((self.scene.name(node).ok()??, node)));
        let (named, mut found): (HashMap<_, _>, _) = (named.collect(), Vec::new());
        for target in &included.targets {
            let (node, label) = match target {
                Choice::Index(index) => (nodes.get(*index), index.to_string()),
                Choice::Text(name) => (named.get(name.as_str()), Brief(name).to_string()),
            };
            if found.push_mut(node.copied()).is_none() {
                let file = included.model.file.display();
                let message = format_args!("{file} has no node {label}; its change goes to a new, empty one");
                self.imported.warnings.push(Warning::new(&model.file, message));
            }
        }
        Ok(found)
    }

    fn adopt(&mut self, model: &Model, root: NodeId, ids: &[NodeId]) -> Result<()> {
        // With all taken out first, only a true circle is one.
        for &child in model.adoptions.iter().flat_map(|(_, children)| children) {
            self.scene.set_parent(ids[child], Some(root))?;
        }
        // From the leaves up, no parent has many ancestors yet to be looked through for a circle.
        for (parent, children) in model.adoptions.iter().rev() {
            let parent = parent.map_or(root, |parent| ids[parent]);
            children.iter().try_for_each(|&child| self.scene.set_parent(ids[child], Some(parent)))?;
        }
        Ok(())
    }

    fn add_skin(&mut self, ModelSkin { joints, users }: &ModelSkin, ids: &[NodeId]) -> Result<()> {
        let lacks_one = joints.iter().any(|(joint, _)| joint.is_none());
        let lost = lacks_one.then(|| self.scene.add(Node::empty())).transpose()?;
        let joints =
            joints.iter().filter_map(|&(joint, matrix)| Some((joint.map(|joint| ids[joint]).or(lost)?, matrix)));
        let skin = Skin::new(joints);
        let worn = users.iter().try_for_each(|&user| self.scene.set_skin(ids[user], Some(skin.clone())));
        lost.into_iter().try_for_each(|lost| self.scene.remove(lost))?;
        Ok(worn?)
    }

    fn add_robot(&mut self, model: &ModelRobot, ids: &[NodeId]) -> Result<()> {
        let joints = model.joints.iter().map(|own| {
            let mut joint = Joint::new(&own.name, ids[own.node], own.kind, own.axis).origin(own.origin);
            (joint.limits, joint.mimic) = (own.limits, own.mimic);
            joint
        });
        let robot = Robot::new(&model.name, joints)?;
        if model.is_unposed {
            robot.set_joints(self.scene, &vec![0.0; robot.free_joints().count()])?;
        }
        self.imported.robots.push(robot);
        Ok(())
    }

    /// Notes a use of a model that has just been placed, and has no changes yet.
    fn remember(&mut self, model: &Model, holder: NodeId, stance: Stance, swaps: &Swaps, mark: Mark) -> Result<()> {
        let Some(source) = model.source.clone() else { return Ok(()) };
        let (nodes, key) = (self.below(holder)?, (std::ptr::from_ref(model).addr(), stance));
        if !self.originals.contains_key(&key) {
            // Otherwise it is no larger than the model, which has been paid for.
            self.budget.spend_on::<OriginalNode>(if model.include_depth > 0 { nodes.len() } else { 0 })?;
            let (scene, assets) = (&*self.scene, model.assets(self.scene));
            let materials = assets.materials.iter().map(|&id| Ok((id, scene.material(id)?.clone())));
            let original = Original {
                source,
                stance: Stance { told: stance.told.filter(|_| !model.upright), ..stance },
                metadata: model.metadata.clone(),
                nodes: self.describe(&nodes)?,
                meshes: assets.meshes.iter().map(|&id| (id, origins::mesh_stamp(scene, id).unwrap_or(0))).collect(),
                textures: assets
                    .textures
                    .iter()
                    .map(|&id| (id, origins::texture_stamp(scene, id).unwrap_or(0)))
                    .collect(),
                materials: materials.collect::<Result<_>>()?,
            };
            self.originals.insert(key, Arc::new(original));
        }
        let Imported { animations, robots, origins, .. } = &mut self.imported;
        let (clips, robots) = (animations[mark.clips..].to_vec(), robots[mark.robots..].to_vec());
        origins.uses.push(Use {
            holder,
            original: self.originals[&key].clone(),
            nodes,
            swaps: swaps.clone(),
            clips,
            robots,
        });
        Ok(())
    }

    fn describe(&self, nodes: &[NodeId]) -> Result<Vec<OriginalNode>> {
        let places: rustc_hash::FxHashMap<NodeId, usize> = nodes.iter().copied().zip(0..).collect();
        let describe = |&id: &NodeId| {
            let mut node = self.scene.node(id)?;
            let placed = |&(joint, matrix): &(NodeId, _)| (places.get(&joint).copied(), matrix);
            let skin = node.skin.take().map(|skin| skin.joints().iter().map(placed).collect());
            let parent = self.scene.parent(id)?.and_then(|parent| places.get(&parent).copied());
            Ok(OriginalNode { parent, node, skin, edges: self.edges.get(&id).copied() })
        };
        nodes.iter().map(describe).collect()
    }

    fn list_edged(&mut self, root: NodeId, edged: &mut Vec<(NodeId, Edges)>) -> Result<()> {
        for node in if self.edges.is_empty() { Vec::new() } else { self.below(root)? } {
            let inherited = self.scene.parent(node)?.and_then(|parent| *self.edges.get(&parent)?);
            edged.extend(self.edges.entry(node).or_insert(inherited).map(|edges| (node, edges)));
        }
        Ok(())
    }
}

fn placed_clip(
    ModelAnimation { name, looping, tracks, material_tracks }: &ModelAnimation,
    ids: &[NodeId],
) -> Animation {
    let mut animation = Animation::new(tracks.iter().map(|(node, track)| (ids[*node], track.clone())));
    animation.name.clone_from(name);
    animation.looping(*looping).with_material_tracks(material_tracks.iter().cloned())
}
