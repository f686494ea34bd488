//! The 48-byte affine transform that instances carry and shaders read.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3, Vec4};

/// An affine `world_from_local` matrix, stored as its top three rows.
///
/// A shader reads it as three `vec4<f32>` and dots each with `vec4(position, 1.0)`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Transform {
    /// The rows. The last element of each is the translation.
    pub rows: [[f32; 4]; 3],
}

const _: () = assert!(size_of::<Transform>() == 48);

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self::from_translation(Vec3::ZERO);

    /// Makes a transform from the top three rows of its matrix.
    #[inline]
    pub const fn from_rows(rows: [[f32; 4]; 3]) -> Self {
        Self { rows }
    }

    /// Makes a transform that only moves.
    #[inline]
    pub const fn from_translation(translation: Vec3) -> Self {
        let Vec3 { x, y, z } = translation;
        Self::from_rows([[1.0, 0.0, 0.0, x], [0.0, 1.0, 0.0, y], [0.0, 0.0, 1.0, z]])
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Mat4> for Transform {
    /// Drops the bottom row, which is `(0, 0, 0, 1)` in an affine matrix.
    #[inline]
    fn from(matrix: Mat4) -> Self {
        let [x, y, z, _] = matrix.transpose().to_cols_array_2d();
        Self::from_rows([x, y, z])
    }
}

impl From<Affine3A> for Transform {
    #[inline]
    fn from(affine: Affine3A) -> Self {
        Mat4::from(affine).into()
    }
}

impl From<Transform> for Mat4 {
    #[inline]
    fn from(transform: Transform) -> Self {
        let [x, y, z] = transform.rows.map(Vec4::from_array);
        Mat4::from_cols(x, y, z, Vec4::W).transpose()
    }
}
