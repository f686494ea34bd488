//! A node's place relative to its parent.

use glam::{Affine3A, DAffine3, DMat3, DMat4, DQuat, DVec3, Mat3, Mat4, Quat, Vec3};

/// Scales, shears, rotates, then translates. It can hold any affine matrix.
///
/// The translation is in double precision, so that small parts keep their shape far from the origin.
/// The order of its fields in memory is not part of the interface.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(C)]
pub struct Transform {
    /// Need not have unit length.
    pub rotation: Quat,
    /// In the parent's units.
    pub translation: DVec3,
    /// An odd number of negative factors mirrors the node.
    pub scale: Vec3,
    /// How far X moves per unit of Y, X per unit of Z, and Y per unit of Z. Zero but for sheared matrices.
    pub shear: Vec3,
}

const _: () = assert!(size_of::<Transform>() == 64, "a transform should fill one cache line");

/// What a transform decides about how its subtree is drawn, apart from where.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Handedness {
    Right,
    Mirrored,
    NonFinite,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self =
        Self { rotation: Quat::IDENTITY, translation: DVec3::ZERO, scale: Vec3::ONE, shear: Vec3::ZERO };

    /// A translation alone.
    pub fn from_translation(translation: impl Into<DVec3>) -> Self {
        Self { translation: translation.into(), ..Self::IDENTITY }
    }

    /// The same with another translation.
    #[must_use]
    pub fn with_translation(self, translation: impl Into<DVec3>) -> Self {
        Self { translation: translation.into(), ..self }
    }

    /// The same with another rotation.
    #[must_use]
    pub fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// The same with another scale.
    #[must_use]
    pub fn with_scale(self, scale: impl Into<Vec3>) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// The same, turned so that -Z points at `target` and +Y is as near to `up` as it can be.
    #[must_use]
    pub fn looking_at(self, target: impl Into<DVec3>, up: impl Into<DVec3>) -> Self {
        self.with_rotation(rotation_towards(target.into() - self.translation, up.into()).as_quat())
    }

    /// The matrix that takes the node's coordinates to its parent's.
    #[inline]
    pub fn to_affine(&self) -> DAffine3 {
        // Dividing by the squared length makes the rotation exact for quaternions of any length.
        let [x, y, z, w] = self.rotation.as_dquat().to_array();
        let length_squared = x * x + y * y + z * z + w * w;
        let s = if length_squared == 0.0 { 0.0 } else { 2.0 / length_squared };
        let right = DVec3::new(1.0 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y));
        let up = DVec3::new(s * (x * y - w * z), 1.0 - s * (x * x + z * z), s * (y * z + w * x));
        let back = DVec3::new(s * (x * z + w * y), s * (y * z - w * x), 1.0 - s * (x * x + y * y));
        let (scale, shear) = (self.scale.as_dvec3(), self.shear.as_dvec3());
        DAffine3::from_cols(
            right * scale.x,
            (up + right * shear.x) * scale.y,
            (back + right * shear.y + up * shear.z) * scale.z,
            self.translation,
        )
    }

    /// The transform a fraction of the way to `other`, turning by the shorter way.
    #[must_use]
    pub fn lerp(&self, other: &Self, fraction: f32) -> Self {
        let unit = |rotation: Quat| Quat::from_vec4(glam::Vec4::from(rotation).normalize_or(glam::Vec4::W));
        Self {
            rotation: unit(self.rotation).slerp(unit(other.rotation), fraction),
            translation: self.translation + (other.translation - self.translation) * f64::from(fraction),
            scale: self.scale + (other.scale - self.scale) * fraction,
            shear: self.shear + (other.shear - self.shear) * fraction,
        }
    }

    /// Whether every number is finite, and within the range of an `f32`.
    #[inline]
    pub fn is_finite(&self) -> bool {
        // Zero times anything finite is zero, and times anything else NaN: one test in place of thirteen.
        let vectors = self.translation.as_vec3() * 0.0 + self.scale * 0.0 + self.shear * 0.0;
        (glam::Vec4::from(self.rotation) * 0.0 + vectors.extend(0.0)) == glam::Vec4::ZERO
    }

    #[inline]
    pub(crate) fn handedness(&self) -> Handedness {
        if !self.is_finite() {
            Handedness::NonFinite
        } else if (self.scale.x < 0.0) ^ (self.scale.y < 0.0) ^ (self.scale.z < 0.0) {
            Handedness::Mirrored
        } else {
            Handedness::Right
        }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// Splits the matrix by Gram-Schmidt. A mirror becomes a negative X scale.
impl From<DAffine3> for Transform {
    fn from(affine: DAffine3) -> Self {
        /// A part of a column that is this much smaller than the whole is below the precision of an `f32`.
        const FLAT: f64 = 1e-9;
        let translation = affine.translation;
        if !affine.matrix3.is_finite() {
            return Self { translation, scale: Vec3::NAN, ..Self::IDENTITY };
        }
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = affine.matrix3;
        let sign = if affine.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        // A column of length zero leaves its axis free; it is then chosen so that the other columns need no shear.
        let right = (x * sign).try_normalize().or(y.cross(z).try_normalize());
        let right = right.unwrap_or_else(|| y.normalize_or(z.normalize_or(DVec3::Y)).any_orthonormal_vector());
        let across = |column: DVec3| {
            let rest = column.reject_from_normalized(right);
            (rest.length() > FLAT * column.length()).then(|| rest.normalize())
        };
        let up = across(y).or(across(z).map(|back| back.cross(right)));
        let up = up.unwrap_or_else(|| right.any_orthonormal_vector());
        let back = right.cross(up);
        // A column in the plane of the earlier ones, as in a projection, is all shear, and shear needs a scale to act.
        let scale_of = |column: DVec3, axis: DVec3| column.dot(axis).max(FLAT * column.length());
        let scale = DVec3::new(x.dot(right), scale_of(y, up), scale_of(z, back));
        let ratio = |along: f64, scale: f64| if along.abs() <= 1e-7 * scale { 0.0 } else { along / scale };
        let shear = DVec3::new(ratio(y.dot(right), scale.y), ratio(z.dot(right), scale.z), ratio(z.dot(up), scale.z));
        let rotation = DQuat::from_mat3(&DMat3::from_cols(right, up, back)).as_quat();
        Self { rotation, translation, scale: scale.as_vec3(), shear: shear.as_vec3() }
    }
}

/// The bottom row is ignored.
impl From<Affine3A> for Transform {
    fn from(affine: Affine3A) -> Self {
        Mat4::from(affine).into()
    }
}

impl From<DMat4> for Transform {
    fn from(matrix: DMat4) -> Self {
        DAffine3::from_mat4(matrix).into()
    }
}

impl From<Mat4> for Transform {
    fn from(matrix: Mat4) -> Self {
        DAffine3::from_mat3_translation(Mat3::from_mat4(matrix).as_dmat3(), matrix.w_axis.truncate().as_dvec3()).into()
    }
}

/// The rotation that points -Z along `forward`. Looking straight along `up` keeps +X to the right where it can.
pub(crate) fn rotation_towards(forward: DVec3, up: DVec3) -> DQuat {
    let back = (-forward).normalize_or(DVec3::Z);
    let sideways = up.normalize_or(DVec3::Y).cross(back);
    let right = if sideways.length_squared() > 1e-20 { sideways } else { DVec3::X.reject_from_normalized(back) };
    let right = right.normalize_or(DVec3::Z);
    DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back))
}

impl Handedness {
    /// The handedness of a child's world transform, from its parent's and its own.
    #[inline]
    pub(crate) fn then(self, child: Self) -> Self {
        match (self, child) {
            (Self::NonFinite, _) | (_, Self::NonFinite) => Self::NonFinite,
            _ if self == child => Self::Right,
            _ => Self::Mirrored,
        }
    }
}

/// Whether the matrix squashes everything onto a line or a point.
pub(crate) fn collapses(matrix: &glam::DMat3) -> bool {
    let glam::DMat3 { x_axis: x, y_axis: y, z_axis: z } = *matrix;
    [x.cross(y), y.cross(z), z.cross(x)] == [DVec3::ZERO; 3]
}
