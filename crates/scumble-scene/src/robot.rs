//! Joints that pose the links of a robot.
//!
//! A robot keeps no values. They are in its nodes' transforms, so undo, saving and the worlds of a batch need not know of joints.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};

use crate::error::{Error, Result};
use crate::handle::NodeId;
use crate::scene::Scene;
use crate::transform::Transform;
use crate::worlds::Worlds;

/// How a joint moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// It turns about its axis, by radians.
    Revolute,
    /// It slides along its axis.
    Prismatic,
}

/// Makes a joint's value `multiplier` times that of another, plus `offset`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Mimic {
    /// The other's index among the robot's joints.
    pub joint: usize,
    /// 1 by default.
    pub multiplier: f64,
    /// 0 by default.
    pub offset: f64,
}

impl Mimic {
    /// Follows the joint with this index exactly.
    pub fn new(joint: usize) -> Self {
        Self { joint, multiplier: 1.0, offset: 0.0 }
    }
}

setters!(Mimic: multiplier: f64, offset: f64);

/// One way in which a node can move.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// No two in a robot have the same.
    pub name: String,
    /// The node that it moves.
    pub node: NodeId,
    /// Whether it turns or slides.
    pub kind: JointKind,
    /// A direction in the node's own axes.
    pub axis: DVec3,
    /// The node's transform at a value of 0.
    pub origin: Transform,
    /// The least and the greatest value. They are advice: a joint takes any value, as simulators overshoot.
    pub limits: Option<[f64; 2]>,
    /// The joint that it follows, if any.
    pub mimic: Option<Mimic>,
}

setters!(Joint: origin: Transform, limits: [f64; 2], mimic: Mimic);

impl Joint {
    /// A joint at the origin of its node's parent, without limits.
    pub fn new(name: impl Into<String>, node: NodeId, kind: JointKind, axis: impl Into<DVec3>) -> Self {
        let (name, axis) = (name.into(), axis.into());
        Self { name, node, kind, axis, origin: Transform::IDENTITY, limits: None, mimic: None }
    }

    /// Its node's transform at a value.
    pub fn transform(&self, value: f64) -> Transform {
        let (axis, turn) = (self.axis.normalize_or_zero(), self.origin.rotation.as_dquat());
        match self.kind {
            _ if value == 0.0 => self.origin,
            JointKind::Revolute => self.origin.with_rotation((turn * DQuat::from_axis_angle(axis, value)).as_quat()),
            JointKind::Prismatic => {
                self.origin.with_translation(self.origin.translation + turn.normalize() * axis * value)
            }
        }
    }

    /// The value that its node has in a scene. Of angles that are whole turns apart, it is one within the limits, or near 0.
    pub fn value(&self, scene: &Scene) -> Result<f64> {
        let (now, back) = (scene.transform(self.node)?, self.origin.rotation.as_dquat().normalize().inverse());
        let axis = self.axis.normalize_or_zero();
        if self.kind == JointKind::Prismatic {
            return Ok((back * (now.translation - self.origin.translation)).dot(axis));
        }
        let turn = back * now.rotation.as_dquat();
        let angle = 2.0 * turn.xyz().dot(axis).atan2(turn.w);
        let miss =
            |angle: f64| self.limits.map_or(angle.abs(), |[low, high]| (low - angle).max(angle - high).max(1e-6));
        Ok([angle, angle - TAU, angle + TAU].into_iter().min_by(|a, b| miss(*a).total_cmp(&miss(*b))).unwrap_or(angle))
    }
}

/// The joints that move some nodes. Those that mimic no other are *free*, and values in bulk are for those, in order.
///
/// ```
/// # use scumble_scene::*;
/// let mut scene = Scene::new();
/// let [left, right] = [scene.add(Node::empty())?, scene.add(Node::empty())?];
/// let finger = |name, node| Joint::new(name, node, JointKind::Prismatic, [0.0, 1.0, 0.0]);
/// let gripper = Robot::new("gripper", [finger("left", left), finger("right", right).mimic(Mimic::new(0).multiplier(-1.0))])?;
/// gripper.set_joint(&mut scene, "left", 0.03)?;
/// assert_eq!(scene.transform(right)?.translation.y, -0.03);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Robot {
    name: String,
    /// Each mimic names a free joint.
    joints: Vec<Joint>,
}

impl Robot {
    /// Checks the joints. One that mimics a mimic is made to follow the free joint that both depend on.
    pub fn new(name: impl Into<String>, joints: impl IntoIterator<Item = Joint>) -> Result<Self> {
        let mut robot = Self { name: name.into(), joints: joints.into_iter().collect() };
        let mut names = rustc_hash::FxHashSet::default();
        for Joint { name, axis, origin, limits, mimic, .. } in &robot.joints {
            let cause = if !names.insert(name) {
                "another joint has the same name"
            } else if axis.try_normalize().is_none() {
                "its axis has no direction"
            } else if !origin.is_finite() || !origin.rotation.length_squared().is_normal() {
                "its origin is not finite, or has a rotation of zero"
            } else if limits.is_some_and(|[low, high]| !(low <= high && (high - low).is_finite())) {
                "its limits must be finite, and the lower not above the upper"
            } else if mimic.is_some_and(|mimic| mimic.joint >= robot.joints.len()) {
                "the joint that it mimics does not exist"
            } else {
                continue;
            };
            return Err(Error::invalid("joint", Some(name), cause));
        }
        robot.shorten_mimics()?;
        Ok(robot)
    }

    /// Each round at least halves every chain, so one that outlasts them is a circle.
    fn shorten_mimics(&mut self) -> Result<()> {
        let joints = &mut self.joints;
        for _ in 0..=joints.len().max(1).ilog2() + 1 {
            for index in 0..joints.len() {
                if let Some(own) = joints[index].mimic
                    && let Some(next) = joints[own.joint].mimic
                {
                    let (multiplier, offset) =
                        (own.multiplier * next.multiplier, own.multiplier * next.offset + own.offset);
                    joints[index].mimic = Some(Mimic { joint: next.joint, multiplier, offset });
                }
            }
        }
        for joint in joints.iter() {
            let cause = match joint.mimic {
                Some(mimic) if joints[mimic.joint].mimic.is_some() => "the joints that it mimics lead in a circle",
                Some(mimic) if !(mimic.multiplier + mimic.offset).is_finite() => "its mimic's numbers are not finite",
                _ => continue,
            };
            return Err(Error::invalid("joint", Some(&joint.name), cause));
        }
        Ok(())
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// All its joints.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// Those that mimic no other.
    pub fn free_joints(&self) -> impl Iterator<Item = &Joint> {
        self.joints.iter().filter(|joint| joint.mimic.is_none())
    }

    /// The joint with this name.
    pub fn joint(&self, name: &str) -> Option<&Joint> {
        self.joints.iter().find(|joint| joint.name == name)
    }

    /// The transforms that a value of a free joint gives its node, and those of its mimics. They suit a [`History`](crate::History).
    pub fn transforms(&self, name: &str, value: f64) -> Result<Vec<(NodeId, Transform)>> {
        let index = self.joints.iter().position(|joint| joint.name == name).ok_or_else(|| self.unknown(name))?;
        if let Some(mimic) = self.joints[index].mimic {
            let cause = format!("it mimics {:?}; set that one", self.joints[mimic.joint].name);
            return Err(Error::invalid("joint", Some(name), cause));
        }
        let moved = self.followings().filter(|(_, following)| following.joint == index);
        moved.map(|(joint, following)| Ok((joint.node, posed(joint, following, value)?))).collect()
    }

    /// Sets a free joint, and those that mimic it. Nodes that have been removed are passed over.
    pub fn set_joint(&self, scene: &mut Scene, name: &str, value: f64) -> Result<()> {
        put(scene, self.transforms(name, value)?)
    }

    /// Sets every free joint.
    pub fn set_joints(&self, scene: &mut Scene, values: &[f64]) -> Result<()> {
        put(scene, self.joints.iter().map(|joint| joint.node).zip(self.poses(1, values)?))
    }

    /// Each joint, with how it follows from a free one, which may be itself.
    fn followings(&self) -> impl Iterator<Item = (&Joint, Mimic)> {
        self.joints.iter().enumerate().map(|(index, joint)| (joint, joint.mimic.unwrap_or(Mimic::new(index))))
    }

    /// The transform of every joint's node, for each of so many sets of values.
    fn poses(&self, count: usize, values: &[f64]) -> Result<Vec<Transform>> {
        let (mut free, mut places) = (0, Vec::new());
        for joint in &self.joints {
            places.push(free);
            free += usize::from(joint.mimic.is_none());
        }
        if Some(values.len()) != free.checked_mul(count) {
            let cause = format!("it was given {} values for {count} × {free} free joints", values.len());
            return Err(Error::invalid("robot", Some(&self.name), cause));
        }
        let mut poses = Vec::with_capacity(count * self.joints.len());
        for values in values.chunks(free.max(1)) {
            for (joint, following) in self.followings() {
                poses.push(posed(joint, following, values[places[following.joint]])?);
            }
        }
        Ok(poses)
    }

    fn unknown(&self, name: &str) -> Error {
        let known = Vec::from_iter(self.free_joints().take(64).map(|joint| format!("{:?}", joint.name)));
        let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        Error::invalid("robot", Some(&self.name), format!("it has no joint {name:?} that moves; it has {known}"))
    }
}

fn posed(joint: &Joint, following: Mimic, free_value: f64) -> Result<Transform> {
    let transform = joint.transform(following.multiplier * free_value + following.offset);
    match transform.is_finite() {
        true => Ok(transform),
        false => Err(Error::invalid("joint", Some(&joint.name), format!("it cannot have the value {free_value}"))),
    }
}

fn put(scene: &mut Scene, transforms: impl IntoIterator<Item = (NodeId, Transform)>) -> Result<()> {
    for (node, transform) in transforms {
        if scene.contains(node) {
            scene.set_transform(node, transform)?;
        }
    }
    Ok(())
}

impl Worlds {
    /// Sets every free joint of a robot, world by world.
    pub fn set_joints(&mut self, robot: &Robot, values: &[f64]) -> Result<()> {
        let nodes = Vec::from_iter(robot.joints.iter().map(|joint| joint.node));
        self.set_transforms(&nodes, &robot.poses(self.len(), values)?)
    }
}
