//! The keys that place a node, an instance or a joint.

use glam::{DAffine3, DMat4, Quat};
use scumble_scene::{Transform, UpAxis};
use serde::Deserialize;

use super::values::{Numbers, set};
use crate::error::{Result, ensure};

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a transform")]
pub(super) struct TransformKeys {
    pub translation: Option<Numbers<f64, 3>>,
    pub rotation: Option<Numbers<f32, 4>>,
    pub scale: Option<Numbers<f32, 3>>,
    pub shear: Option<Numbers<f32, 3>>,
    pub matrix: Option<Numbers<f64, 16>>,
    pub look_at: Option<Numbers<f64, 3>>,
}

impl TransformKeys {
    pub fn transform(self, up: UpAxis) -> Result<Transform> {
        let Self { translation, rotation, scale, shear, matrix, look_at } = self;
        if let Some(matrix) = matrix {
            let alone = translation.is_none() && rotation.is_none() && scale.is_none() && look_at.is_none();
            ensure!(alone, r#""matrix" cannot be combined with "translation", "rotation", "scale" or "look_at""#);
            ensure!(shear.is_none(), r#""matrix" cannot be combined with "shear""#);
            let matrix = DMat4::from_cols_array(&matrix.0);
            ensure!(
                matrix.row(3) == glam::DVec4::W,
                r#""matrix" is given column by column, and its last row is 0, 0, 0, 1"#
            );
            return Ok(DAffine3::from_mat4(matrix).into());
        }
        ensure!(rotation.is_none() || look_at.is_none(), r#""rotation" cannot be combined with "look_at""#);
        let mut transform = Transform::IDENTITY;
        set(&mut transform.translation, translation.map(|numbers| numbers.0));
        set(&mut transform.rotation, rotation.map(|numbers| Quat::from_array(numbers.0)));
        set(&mut transform.scale, scale.map(|numbers| numbers.0));
        set(&mut transform.shear, shear.map(|numbers| numbers.0));
        Ok(look_at.map_or(transform, |target| transform.looking_at(target.0, up.direction())))
    }
}
