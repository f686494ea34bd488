//! The `robots` key.

use scumble_scene::{JointKind, Mimic};
use serde::Deserialize;

use super::Reader;
use super::links::Id;
use super::transform::TransformKeys;
use super::values::{Numbers, set, spellings};
use crate::error::Result;
use crate::model::{ModelJoint, ModelRobot};

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a robot")]
pub(super) struct RobotKeys {
    name: String,
    joints: Vec<JointKeys>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a joint")]
struct JointKeys {
    name: String,
    node: Id,
    kind: JointKindValue,
    axis: Numbers<f64, 3>,
    #[serde(default)]
    origin: TransformKeys,
    limits: Option<Numbers<f64, 2>>,
    mimic: Option<MimicKeys>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a mimic")]
struct MimicKeys {
    joint: usize,
    multiplier: Option<f64>,
    offset: Option<f64>,
}

spellings! {
    JointKindValue for JointKind { Revolute, Prismatic }
}

impl From<MimicKeys> for Mimic {
    fn from(keys: MimicKeys) -> Self {
        let mut mimic = Self::new(keys.joint);
        set(&mut mimic.multiplier, keys.multiplier);
        set(&mut mimic.offset, keys.offset);
        mimic
    }
}

impl Reader<'_, '_> {
    pub(super) fn robot(&self, keys: RobotKeys) -> Result<ModelRobot> {
        let joint = |keys: JointKeys| {
            Ok(ModelJoint {
                name: keys.name,
                node: self.links.node(keys.node)?,
                kind: keys.kind.into(),
                axis: keys.axis.0.into(),
                origin: keys.origin.transform(self.up)?,
                limits: keys.limits.map(Into::into),
                mimic: keys.mimic.map(Into::into),
            })
        };
        Ok(ModelRobot {
            name: keys.name,
            joints: keys.joints.into_iter().map(joint).collect::<Result<_>>()?,
            is_unposed: false,
        })
    }
}
