//! The joints of the robots, as they are posed.

use scumble::import::Imported;
use scumble::{Joint, JointKind, Robot, Scene};
use serde::Serialize;

use crate::terminal::significant;

#[derive(Serialize)]
pub struct JointRow<'a> {
    name: &'a str,
    kind: &'static str,
    value: f64,
    limits: Option<[f64; 2]>,
    mimics: Option<&'a str>,
    /// The node that it moves.
    link: Option<&'a str>,
    link_position: [f64; 3],
}

pub fn rows<'a>(scene: &'a Scene, files: &'a [Imported]) -> Vec<JointRow<'a>> {
    let row = |robot: &'a Robot, joint: &'a Joint| {
        Some(JointRow {
            name: &joint.name,
            kind: if joint.kind == JointKind::Prismatic { "prismatic" } else { "revolute" },
            value: joint.value(scene).ok()?,
            limits: joint.limits,
            mimics: joint.mimic.map(|mimic| &*robot.joints()[mimic.joint].name),
            link: scene.name(joint.node).ok()?,
            link_position: scene.world_transform(joint.node).ok()?.translation.into(),
        })
    };
    let robots = files.iter().flat_map(|file| &file.robots);
    robots.flat_map(|robot| robot.joints().iter().filter_map(move |joint| row(robot, joint))).collect()
}

impl JointRow<'_> {
    pub fn line(&self) -> String {
        let limits = self.limits.map(|limits| format!(", from {}", limits.map(significant).join(" to ")));
        let mimics = self.mimics.map(|name| format!(", mimics {name}"));
        let value = significant((self.value * 1e6).round() / 1e6 + 0.0);
        format!("{}: {}, at {value}{}{}", self.name, self.kind, limits.unwrap_or_default(), mimics.unwrap_or_default())
    }
}
