//! Change stamps: a reader that copies only what they mark must always hold what a naive model of the scene gives.

use std::collections::{BTreeMap, HashMap};

use proptest::prelude::*;
use scumble_scene::glam::{DAffine3, Mat4, Quat};
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{CHUNK, Deformation, Look, Revision};
use scumble_scene::{Color, Instance, MaterialId, MeshId, Node, NodeId, Scene, Skin, StepPose, Transform};

use crate::support::{assert_same_matrix, seeded, stage};

/// A reader that follows the stamps as a renderer does.
#[derive(Default)]
struct Reader {
    seen: Revision,
    worlds: HashMap<u32, DAffine3>,
    looks: HashMap<u32, Look>,
    deformations: HashMap<u32, Deformation>,
}

impl Reader {
    fn update(&mut self, scene: &Scene, pose: StepPose) {
        let posed = scene.posed(pose);
        let settled = posed.revision().settled_since(&self.seen);
        let chunks = posed.chunks_moved_since(settled);
        for slot in 0..posed.slot_count() as u32 {
            let chunk = slot as usize / CHUNK;
            if chunks.contains(&(chunk as u32)) && posed.moved(slot) > settled {
                self.worlds.insert(slot, posed.world_from_local(slot));
            }
            if scene.look_stamps().get(chunk) > self.seen.clock {
                self.looks.insert(slot, scene.look(slot));
            }
        }
        for deformation in posed.deformations().iter().filter(|deformation| deformation.stamp > settled) {
            self.deformations.insert(deformation.slot, deformation.clone());
        }
        self.seen = posed.revision();
    }
}

/// A node and one of its instances, or none.
type Key = (NodeId, Option<u32>);

/// A scene, with the values at the start of its step copied in full.
struct Model {
    scene: Scene,
    cube: (MeshId, MaterialId),
    stepping: bool,
    start: BTreeMap<Key, Transform>,
    start_weights: BTreeMap<NodeId, f32>,
}

impl Model {
    fn transform(&self, (node, instance): Key) -> Transform {
        match instance {
            Some(index) => self.scene.instance(node, index).unwrap().transform,
            None => self.scene.transform(node).unwrap(),
        }
    }

    fn weight(&self, node: NodeId) -> f32 {
        self.scene.morph_weights(node).unwrap().first().copied().unwrap_or(0.0)
    }

    /// The next motion of these starts from where they are now.
    fn settle(&mut self, keys: impl IntoIterator<Item = Key>) {
        for key in keys {
            self.start.insert(key, self.transform(key));
        }
    }

    fn instances(&self, node: NodeId) -> Vec<Key> {
        self.scene.instances(node).unwrap().map(|(index, _)| (node, Some(index))).collect()
    }

    fn edit(&mut self, kind: u8, choices: [usize; 2], value: f32) {
        let nodes: Vec<NodeId> = self.scene.nodes().collect();
        let [first, other] = choices.map(|choice| nodes.get(choice % (nodes.len() + 1)).copied());
        let transform =
            Transform::from_translation([value.into(), 1.0, 0.0]).with_rotation(Quat::from_rotation_z(value));
        let tint = Color::rgb(value, 1.0, 1.0);
        let instance = first.and_then(|node| self.instances(node).get(choices[1] % 3)?.1);
        let scene = &mut self.scene;
        match (kind, first, instance) {
            (0, ..) => {
                scene.begin_step();
                self.stepping = true;
                for node in nodes {
                    self.settle([vec![(node, None)], self.instances(node)].concat());
                    self.start_weights.insert(node, self.weight(node));
                }
            }
            (1, ..) => scene.set_step_fraction(value),
            (2, Some(node), _) => scene.remove(node).unwrap(),
            (3, Some(node), _) if scene.set_parent(node, other).is_ok() => self.settle([(node, None)]),
            (4 | 5, Some(node), _) => scene.set_transform(node, transform).unwrap(),
            (6, Some(node), _) => {
                scene.teleport(node, transform).unwrap();
                self.settle([(node, None)]);
            }
            (7, Some(node), _) => scene.set_tint(node, tint).unwrap(),
            (8, Some(node), _) => scene.set_morph_weights(node, &[value]).unwrap(),
            (9, Some(node), _) => {
                scene.set_skin(node, other.map(|joint| Skin::new([(joint, Mat4::IDENTITY)]))).unwrap();
                self.start_weights.insert(node, self.weight(node));
            }
            (10, Some(node), _) => {
                // Enough copies, at times, to spread later nodes over several chunks.
                scene.set_instances(node, &vec![Instance::new(transform); [2, 300][choices[1] % 2]]).unwrap();
                self.settle(self.instances(node));
            }
            (11, Some(node), Some(index)) => scene.remove_instance(node, index).unwrap(),
            (12, Some(node), Some(index)) => {
                scene.update_instance(node, index, |own| *own = Instance::new(transform).tint(tint)).unwrap();
            }
            (13, ..) => scene.update_transforms(&nodes, |i, moved| moved.translation.z += (i % 2) as f64).unwrap(),
            _ => {
                let node = Node::mesh(self.cube.0, self.cube.1).transform(transform);
                let node = match other {
                    Some(parent) => scene.add_child(parent, node),
                    None => scene.add(node),
                };
                self.settle([(node.unwrap(), None)]);
            }
        }
    }

    fn world(&self, key: Key, fraction: f32) -> DAffine3 {
        let parent = if key.1.is_some() { Some(key.0) } else { self.scene.parent(key.0).unwrap() };
        let local = self.start[&key].lerp(&self.transform(key), fraction).to_affine();
        parent.map_or(local, |parent| self.world((parent, None), fraction) * local)
    }

    fn check(&self, copy: &Reader, pose: StepPose) {
        let scene = &self.scene;
        let fraction = if self.stepping && pose == StepPose::Interpolated { scene.step_fraction() } else { 1.0 };
        let table = scene.pick_table();
        for slot in 0..scene.posed(pose).slot_count() as u32 {
            let Some(node) = table.resolve(table.id_at(slot)).map(|candidate| candidate.node) else { continue };
            let instance = scene.render_list().record(slot).instance();
            assert_same_matrix(copy.worlds[&slot], self.world((node, instance), fraction));
            let own = instance.map_or(Color::WHITE, |index| scene.instance(node, index).unwrap().tint);
            assert_eq!(copy.looks.get(&slot).copied().unwrap_or_default().tint, own * scene.tint(node).unwrap());
        }
        for node in scene.nodes() {
            let world = self.world((node, None), fraction);
            assert_same_matrix(scene.world_transform_in(node, pose).unwrap(), world);
            if let Some(&(joint, _)) = scene.skin(node).unwrap().and_then(|skin| skin.joints().first()) {
                let expected = if scene.contains(joint) { self.world((joint, None), fraction) } else { world };
                assert_same_matrix(world * copy.deformations[&node.index()].joints[0], expected);
            }
            if let [now] = scene.morph_weights(node).unwrap() {
                let then = self.start_weights.get(&node).copied().unwrap_or(0.0);
                assert!((copy.deformations[&node.index()].weights[0] - (then + (now - then) * fraction)).abs() < 1e-6);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_reader_that_follows_the_stamps_equals_the_scene(
        edits in prop::collection::vec((0..18u8, any::<[usize; 2]>(), 0.0..1.3f32, 0..8usize), 1..100),
    ) {
        let (scene, mesh, material) = stage();
        let (start, start_weights) = Default::default();
        let mut model = Model { scene, cube: (mesh, material), stepping: false, start, start_weights };
        let mut copies: [Reader; 2] = Default::default();
        for (kind, choices, value, reader) in edits {
            model.edit(kind, choices, value);
            // Each copy reads now and then, in either pose.
            if let Some(copy) = copies.get_mut(reader / 2) {
                let pose = [StepPose::Interpolated, StepPose::Current][reader % 2];
                copy.update(&model.scene, pose);
                model.check(copy, pose);
            }
        }
    }
}
