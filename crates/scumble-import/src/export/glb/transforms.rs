//! Transforms. glTF has no shear, so a sheared node becomes two: a rotation and a scale, and below it another rotation.

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};
use scumble_scene::Transform;
use serde_json::{Value, json};

use super::document::Document;

pub(super) fn unit(rotation: Quat) -> Quat {
    // A validator allows less error than `is_normalized` does.
    let is_unit =
        (rotation.length_squared() - 1.0).abs() < 1e-6 && rotation.to_array().iter().all(|it| it.abs() <= 1.0);
    let normal = || rotation.as_dquat().normalize().as_quat();
    Some(if is_unit { rotation } else { normal() }).filter(|it| it.is_finite()).unwrap_or(Quat::IDENTITY)
}

/// A node with a transform's translation, rotation and scale.
pub(super) fn node(transform: &Transform) -> Value {
    let mut node = json!({});
    if transform.translation != DVec3::ZERO {
        node["translation"] = json!(transform.translation.to_array());
    }
    if transform.rotation != Quat::IDENTITY {
        node["rotation"] = json!(unit(transform.rotation).to_array());
    }
    if transform.scale != Vec3::ONE {
        node["scale"] = json!(transform.scale.to_array());
    }
    node
}

/// Adds a node with a finite transform. Returns the one whose coordinates that starts from.
pub(super) fn add(document: &mut Document, parent: usize, transform: &Transform) -> usize {
    if transform.shear == Vec3::ZERO {
        return document.add_node(parent, node(transform));
    }
    let (outer, scale, inner) = singular_values(transform.to_affine().matrix3);
    let outer = Transform::from_translation(transform.translation)
        .with_rotation(outer.as_quat())
        .with_scale(scale.as_vec3().clamp(Vec3::MIN, Vec3::MAX));
    let outer = document.add_node(parent, node(&outer));
    document.add_node(outer, node(&Transform::IDENTITY.with_rotation(inner.as_quat())))
}

/// A matrix as a rotation, a scale and a rotation, by Hestenes's one-sided Jacobi method: pairs of columns are turned until all
/// are at right angles.
fn singular_values(matrix: DMat3) -> (DQuat, DVec3, DQuat) {
    let (mut columns, mut turn) = (matrix, DMat3::IDENTITY);
    for [a, b, axis] in [[0, 1, 2], [1, 2, 0], [2, 0, 1]].into_iter().cycle().take(30) {
        let (a, b) = (columns.col(a), columns.col(b));
        let tangent = 2.0 * a.dot(b) / (a.length_squared() - b.length_squared());
        let step = DMat3::from_axis_angle(DVec3::AXES[axis], if tangent.is_nan() { 0.0 } else { tangent.atan() / 2.0 });
        (columns, turn) = (columns * step, turn * step);
    }
    // The longest columns give the directions, as one may have no length.
    let mut order = [0, 1, 2];
    order.sort_by(|&a, &b| columns.col(b).length().total_cmp(&columns.col(a).length()));
    let mut axes = DMat3::ZERO;
    let first = columns.col(order[0]).normalize_or(DVec3::X);
    *axes.col_mut(order[0]) = first;
    *axes.col_mut(order[1]) =
        columns.col(order[1]).reject_from_normalized(first).normalize_or(first.any_orthonormal_vector());
    *axes.col_mut(order[2]) = axes.col((order[2] + 1) % 3).cross(axes.col((order[2] + 2) % 3));
    let scale = DVec3::from_array([0, 1, 2].map(|column| columns.col(column).dot(axes.col(column))));
    (DQuat::from_mat3(&axes), scale, DQuat::from_mat3(&turn.transpose()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_rotations_and_a_scale_give_any_matrix() {
        let sheared = [1.0, 0.0, 0.0, 0.5, 2.0, 0.0, -3.0, 0.25, 1.0];
        let mirrored = [0.3, 1.0, -2.0, 4.0, 0.1, 0.2, 1.0, 1.0, -1.0];
        let flat = [1.0, 2.0, 0.0, 2.0, 4.0, 0.0, 0.0, 1.0, 1.0];
        for matrix in [sheared, mirrored, flat, [1.0; 9], [0.0; 9]].iter().map(DMat3::from_cols_array) {
            let (outer, scale, inner) = singular_values(matrix);
            let product = DMat3::from_quat(outer) * DMat3::from_diagonal(scale) * DMat3::from_quat(inner);
            assert!(product.abs_diff_eq(matrix, 1e-9), "{matrix} became {product}");
        }
    }
}
