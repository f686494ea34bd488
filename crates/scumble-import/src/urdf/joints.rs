//! URDF's joints. One with several degrees of freedom becomes a chain of joints with one each.

use std::collections::HashMap;

use glam::{DAffine3, DQuat, DVec3, EulerRot};
use scumble_scene::{JointKind, Metadata, Mimic, Node, Transform};

use crate::error::{Brief, Result};
use crate::model::{Model, ModelJoint};
use crate::xml::Element;

/// A `<joint>`.
pub(super) struct Connection<'a> {
    pub element: Element<'a>,
    pub parent: usize,
    pub child: usize,
    metadata: Metadata,
    origin: Transform,
    /// From the parent to the child.
    joints: Vec<ModelJoint>,
    mimic: Option<(String, Mimic)>,
}

/// What the `<origin>` in an element says.
pub(super) fn origin(owner: Element<'_>) -> Result<DAffine3> {
    let Some(origin) = owner.child("origin") else { return Ok(DAffine3::IDENTITY) };
    let [roll, pitch, yaw] = origin.array("rpy")?.unwrap_or_default();
    let quaternion = origin.array("quat_xyzw")?.map(|numbers| glam::DVec4::from(numbers).normalize_or(glam::DVec4::W));
    let rotation = quaternion.map_or(DQuat::from_euler(EulerRot::ZYX, yaw, pitch, roll), DQuat::from_vec4);
    Ok(DAffine3::from_rotation_translation(rotation, origin.array("xyz")?.unwrap_or_default().into()))
}

/// The number in an attribute of a child.
fn number(owner: Element<'_>, child: &str, attribute: &str) -> Result<Option<f64>> {
    Ok(owner.child(child).map(|child| child.array(attribute)).transpose()?.flatten().map(|[number]| number))
}

/// Exporters write 0 for both where there are none.
fn limits(joint: Element<'_>) -> Result<Option<[f64; 2]>> {
    let bound = |name| {
        let text = joint.child("limit").and_then(|limit| limit.attribute(name)).filter(|text| !text.trim().is_empty());
        text.map_or(Ok(0.0), |text| joint.number_in(&text))
    };
    let (lower, upper) = (bound("lower")?, bound("upper")?);
    Ok((lower < upper && (upper - lower).is_finite()).then_some([lower, upper]))
}

impl<'a> Connection<'a> {
    pub fn read(element: Element<'a>, links: &HashMap<String, usize>) -> Result<Self> {
        use JointKind::{Prismatic, Revolute};
        let (name, kind) = (element.require("name")?, element.require("type")?);
        let fault = |cause: String| element.fault(format_args!("joint {}: {cause}", Brief(&name)));
        let link = |role| {
            let link = element.child(role).ok_or_else(|| fault(format!("it has no <{role}>")))?.require("link")?;
            links
                .get(&*link)
                .copied()
                .ok_or_else(|| fault(format!("its {role} {} is no link of the file", Brief(&link))))
        };
        let axis =
            element.child("axis").map(|axis| axis.array("xyz")).transpose()?.flatten().map_or(DVec3::X, DVec3::from);
        let unit = || axis.try_normalize().ok_or_else(|| fault("its axis has no direction".into()));
        let slides = [("/x", Prismatic, DVec3::X), ("/y", Prismatic, DVec3::Y), ("/z", Prismatic, DVec3::Z)];
        let turns = [("/yaw", Revolute, DVec3::Z), ("/pitch", Revolute, DVec3::Y), ("/roll", Revolute, DVec3::X)];
        let (freedoms, limits) = match kind.trim().to_ascii_lowercase().as_str() {
            "fixed" => (Vec::new(), None),
            "revolute" => (vec![("", Revolute, unit()?)], limits(element)?),
            "continuous" => (vec![("", Revolute, unit()?)], None),
            "prismatic" => (vec![("", Prismatic, unit()?)], limits(element)?),
            "planar" => {
                let plane = DQuat::from_rotation_arc(DVec3::Z, unit()?);
                (
                    vec![
                        ("/x", Prismatic, plane * DVec3::X),
                        ("/y", Prismatic, plane * DVec3::Y),
                        ("/theta", Revolute, unit()?),
                    ],
                    None,
                )
            }
            "floating" => ([slides, turns].concat(), None),
            "spherical" => (turns.to_vec(), None),
            _ => {
                let known = "fixed, revolute, continuous, prismatic, planar, floating and spherical";
                return Err(fault(format!("its type {} is none of {known}", Brief(&kind))));
            }
        };
        let joint = |(ending, kind, axis): (&str, _, _)| {
            let (name, origin) = (format!("{name}{ending}"), Transform::IDENTITY);
            ModelJoint { name, node: 0, kind, axis, origin, limits, mimic: None }
        };
        let mimic = Mimic::new(0).multiplier(number(element, "mimic", "multiplier")?.unwrap_or(1.0));
        let mimic = mimic.offset(number(element, "mimic", "offset")?.unwrap_or(0.0));
        let source =
            element.child("mimic").filter(|_| freedoms.len() == 1).map(|it| it.require("joint")).transpose()?;
        Ok(Self {
            element,
            parent: link("parent")?,
            child: link("child")?,
            metadata: Metadata::new().with("joint", &*name).with("joint_type", &*kind),
            origin: origin(element)?.into(),
            mimic: source.map(|source| (source.into_owned(), mimic)),
            joints: freedoms.into_iter().map(joint).collect(),
        })
    }

    /// Adds the child's node, below an unnamed one for each degree of freedom but the last, and returns its index.
    pub fn add(&mut self, model: &mut Model, mut parent: usize, link: Node) -> usize {
        let count = self.joints.len().max(1);
        for place in 0..count {
            let node = if place + 1 == count { link.clone().metadata(self.metadata.clone()) } else { Node::empty() };
            let origin = if place == 0 { self.origin } else { Transform::IDENTITY };
            parent = model.add(Some(parent), node.transform(origin));
            if let Some(joint) = self.joints.get_mut(place) {
                (joint.node, joint.origin) = (parent, origin);
            }
        }
        parent
    }
}

/// The robot's joints, in the file's order.
pub(super) fn finish(connections: Vec<Connection<'_>>, mut warn: impl FnMut(String)) -> Vec<ModelJoint> {
    let names = connections.iter().flat_map(|connection| &connection.joints).map(|joint| joint.name.clone());
    let (numbers, mut all): (HashMap<String, usize>, _) = (names.zip(0..).collect(), Vec::new());
    for Connection { mut joints, mimic, .. } in connections {
        match mimic.map(|(source, mimic)| (numbers.get(&source), source, mimic)) {
            Some((Some(&number), _, mut mimic)) => {
                mimic.joint = number;
                joints[0].mimic = Some(mimic);
            }
            Some((None, source, _)) => {
                warn(format!(
                    "joint {} mimics {}, which is no joint that moves; it is free",
                    Brief(&joints[0].name),
                    Brief(&source)
                ));
            }
            None => {}
        }
        all.extend(joints);
    }
    all
}
