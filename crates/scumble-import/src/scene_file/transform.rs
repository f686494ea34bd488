//! The keys that place a node or an instance.

use glam::{DAffine3, DMat4, Quat};
use scumble_scene::{Transform, UpAxis};

use super::values::{Numbers, set};
use crate::error::{Result, ensure};

pub(super) fn transform(
    translation: Option<Numbers<f64, 3>>,
    rotation: Option<Numbers<f32, 4>>,
    scale: Option<Numbers<f32, 3>>,
    matrix: Option<Numbers<f64, 16>>,
    (look_at, up): (Option<Numbers<f64, 3>>, UpAxis),
) -> Result<Transform> {
    if let Some(matrix) = matrix {
        let alone = translation.is_none() && rotation.is_none() && scale.is_none() && look_at.is_none();
        ensure!(alone, r#""matrix" cannot be combined with "translation", "rotation", "scale" or "look_at""#);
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
    Ok(look_at.map_or(transform, |target| transform.looking_at(target.0, up.direction())))
}
