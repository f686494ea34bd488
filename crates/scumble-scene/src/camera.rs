//! Cameras, and the matrices that they give for an image of some size.
//!
//! Depth is reversed: 1 at the near plane, 0 at the far one. A perspective camera needs no far plane.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DMat3, DQuat, DVec2, DVec3, Mat4, Vec4};

use crate::bounds::Aabb;
use crate::distortion::Distortion;
use crate::error::{Error, Result};
use crate::transform::rotation_towards;

/// Takes a point of the camera's frame to OpenCV's, and back.
const FLIP: DVec3 = DVec3::new(1.0, -1.0, -1.0);

/// A camera as OpenCV calibrates it, where (0, 0) is the centre of the top left pixel.
///
/// A view of another size shows the same field, scaled. To keep it from being stretched, set [`Projection::aspect`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Intrinsics {
    /// The focal length in pixel widths.
    pub fx: f64,
    /// The focal length in pixel heights.
    pub fy: f64,
    /// The column that the optical axis meets.
    pub cx: f64,
    /// The row that the optical axis meets.
    pub cy: f64,
    /// The width and height of the calibrated image.
    pub size: [u32; 2],
    /// How the lens bends rays; by default, not at all.
    pub distortion: Distortion,
}

impl Intrinsics {
    /// Intrinsics for an image of `size` pixels.
    pub fn new(fx: f64, fy: f64, cx: f64, cy: f64, size: [u32; 2]) -> Self {
        Self { fx, fy, cx, cy, size, distortion: Distortion::None }
    }

    /// Sets the distortion.
    #[must_use]
    pub fn distortion(self, distortion: Distortion) -> Self {
        Self { distortion, ..self }
    }

    /// OpenCV's camera matrix, row by row.
    pub fn matrix(&self) -> [f64; 9] {
        [self.fx, 0.0, self.cx, 0.0, self.fy, self.cy, 0.0, 0.0, 1.0]
    }
}

/// How much a camera sees.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Lens {
    /// Farther things look smaller.
    Perspective {
        /// The vertical field of view, in radians.
        fov: f32,
    },
    /// Parallel rays.
    Orthographic {
        /// How many units tall the view is.
        height: f32,
    },
    /// A calibrated camera.
    Intrinsics(Intrinsics),
    /// All around, as an equirectangular picture whose centre is straight ahead. Depth is the distance along the ray.
    Panorama,
}

/// A lens, and the range of distances that it shows. The default is a perspective of 45°.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Projection {
    /// How much the camera sees.
    pub lens: Lens,
    /// Nearer things are cut off. `None` is 1 mm, or 0 for an orthographic lens, which also allows negative values.
    pub near: Option<f32>,
    /// Farther things are cut off. `None` shows the whole scene.
    pub far: Option<f32>,
    /// The width over the height of the picture that the lens was composed for. A view of another shape shows all of that
    /// picture, undistorted, and more to either side or above and below. With `None` the view's own shape is taken.
    pub aspect: Option<f32>,
}

impl Default for Projection {
    fn default() -> Self {
        Self::perspective(45f32.to_radians())
    }
}

impl From<Lens> for Projection {
    fn from(lens: Lens) -> Self {
        Self { lens, near: None, far: None, aspect: None }
    }
}

impl Projection {
    pub(crate) const DEFAULT_NEAR: f32 = 1e-3;

    /// A perspective with this vertical field of view, in radians.
    pub fn perspective(fov: f32) -> Self {
        Lens::Perspective { fov }.into()
    }

    /// A parallel projection, `height` units tall.
    pub fn orthographic(height: f32) -> Self {
        Lens::Orthographic { height }.into()
    }

    /// A calibrated camera.
    pub fn intrinsics(intrinsics: Intrinsics) -> Self {
        Lens::Intrinsics(intrinsics).into()
    }

    /// Sets the near distance.
    #[must_use]
    pub fn near(self, near: f32) -> Self {
        Self { near: Some(near), ..self }
    }

    /// Sets the far distance.
    #[must_use]
    pub fn far(self, far: f32) -> Self {
        Self { far: Some(far), ..self }
    }

    /// Sets the shape of the picture that every view must show whole.
    #[must_use]
    pub fn aspect(self, aspect: f32) -> Self {
        Self { aspect: Some(aspect), ..self }
    }

    /// Whether the rays are parallel.
    pub fn is_orthographic(&self) -> bool {
        matches!(self.lens, Lens::Orthographic { .. })
    }

    /// Whether straight lines come out curved, so that no matrix describes it.
    pub(crate) fn bends(&self) -> bool {
        self.lens == Lens::Panorama || self.distortion().bends()
    }

    fn distortion(&self) -> Distortion {
        if let Lens::Intrinsics(intrinsics) = self.lens { intrinsics.distortion } else { Distortion::None }
    }

    /// The intrinsics of its picture at a size; `None` for parallel rays and a panorama, which OpenCV has no form for.
    pub fn to_intrinsics(&self, size: [u32; 2]) -> Option<Intrinsics> {
        let ((scale, offset), half) = (self.scale_and_offset(size), DVec2::from(size.map(f64::from)) / 2.0);
        let (focal, axis) = (scale * half, DVec2::new(1.0 + offset.x, 1.0 - offset.y) * half - 0.5);
        match self.lens {
            Lens::Orthographic { .. } | Lens::Panorama => None,
            Lens::Intrinsics(own) if own.size == size => Some(own),
            _ => Some(Intrinsics::new(focal.x, focal.y, axis.x, axis.y, size).distortion(self.distortion())),
        }
    }

    /// The point of the camera's frame at a position in an image and a depth; `None` where the lens shows nothing.
    pub(crate) fn point_at(&self, pixel: DVec2, depth: f64, size: [u32; 2]) -> Option<DVec3> {
        let fraction = pixel / DVec2::from(size.map(f64::from));
        let (scale, offset) = self.scale_and_offset(size);
        let place = (DVec2::new(2.0 * fraction.x - 1.0, 1.0 - 2.0 * fraction.y) - offset) / scale;
        Some(match self.lens {
            Lens::Orthographic { .. } => place.extend(-depth),
            Lens::Panorama => {
                let ((east, ahead), (up, level)) = (place.x.sin_cos(), place.y.sin_cos());
                DVec3::new(east * level, up, -ahead * level) * depth
            }
            _ => self.distortion().ray(place * FLIP.truncate())? * FLIP * depth,
        })
    }

    pub(crate) fn near_distance(&self) -> f32 {
        self.near.unwrap_or(if self.is_orthographic() { 0.0 } else { Self::DEFAULT_NEAR })
    }

    /// The scale and offset that take view-space x and y, over the distance if in perspective, to -1..1.
    pub(crate) fn scale_and_offset(&self, size: [u32; 2]) -> (DVec2, DVec2) {
        let aspect = f64::from(size[0].max(1)) / f64::from(size[1].max(1));
        // How much wider the lens's own picture is than the view. A difference that only rounding made is none.
        let excess = self.aspect.filter(|&own| own != aspect as f32).map_or(1.0, |own| f64::from(own) / aspect);
        let centred = |half_height: f64| (DVec2::new(1.0 / aspect, 1.0) / (half_height * excess.max(1.0)), DVec2::ZERO);
        match self.lens {
            Lens::Perspective { fov } => centred((f64::from(fov) / 2.0).tan()),
            Lens::Orthographic { height } => centred(f64::from(height) / 2.0),
            Lens::Panorama => (DVec2::new(PI, FRAC_PI_2).recip(), DVec2::ZERO),
            Lens::Intrinsics(Intrinsics { fx, fy, cx, cy, size, .. }) => {
                let half = DVec2::from(size.map(f64::from)) / 2.0;
                let axis = (DVec2::new(cx, cy) + 0.5) / half - 1.0;
                let filled = DVec2::new(excess, 1.0) / excess.max(1.0);
                (DVec2::new(fx, fy) / half * filled, DVec2::new(axis.x, -axis.y) * filled)
            }
        }
    }

    pub(crate) fn validate(&self) -> Result<(), &'static str> {
        let positive = |value: f64| value > 0.0 && (value as f32).is_normal();
        match self.lens {
            Lens::Perspective { fov } if !(positive(fov.into()) && fov < std::f32::consts::PI) => {
                return Err("the field of view must be between 0° and 180°");
            }
            Lens::Orthographic { height } if !positive(height.into()) => return Err("the height must be positive"),
            Lens::Intrinsics(Intrinsics { fx, fy, cx, cy, size, .. })
                if !(positive(fx) && positive(fy) && cx.is_finite() && cy.is_finite()) || size.contains(&0) =>
            {
                return Err("fx, fy and the image size must be positive, and cx and cy finite");
            }
            _ => {}
        }
        if !self.distortion().coefficients().iter().all(|coefficient| coefficient.is_finite()) {
            return Err("the coefficients of the distortion must be finite");
        }
        if !self.aspect.is_none_or(|aspect| positive(aspect.into())) {
            return Err("the aspect ratio must be positive");
        }
        let near = self.near_distance();
        if !(near.is_finite() && (self.is_orthographic() || positive(near.into()))) {
            return Err("the near distance must be finite, and positive in perspective");
        }
        if !self.far.is_none_or(|far| far > near) {
            return Err("the far distance must be greater than the near one");
        }
        Ok(())
    }
}

/// A place to look from. It looks down its -Z axis, with +Y at the top of the image.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The eye, in world space.
    pub position: DVec3,
    /// Turns the camera's axes into the world's.
    pub rotation: DQuat,
    /// What it sees from there.
    pub projection: Projection,
}

impl Camera {
    /// A camera from its parts.
    pub fn new(position: impl Into<DVec3>, rotation: DQuat, projection: Projection) -> Self {
        Self { position: position.into(), rotation, projection }
    }

    /// A camera with the default perspective at `eye`, turned to `target`.
    pub fn look_at(eye: impl Into<DVec3>, target: impl Into<DVec3>, up: impl Into<DVec3>) -> Self {
        let eye = eye.into();
        Self::new(eye, rotation_towards(target.into() - eye, up.into()), Projection::default())
    }

    /// A camera from OpenCV's extrinsics: a world point `p` is at `rotation * p + translation` in the frame of a camera
    /// that looks down +Z with +Y at the bottom of the image.
    pub fn from_opencv(intrinsics: Intrinsics, rotation: DMat3, translation: DVec3) -> Self {
        let world_from_opencv = rotation.transpose();
        let world_from_view = world_from_opencv * DMat3::from_diagonal(FLIP);
        let rotation = DQuat::from_mat3(&world_from_view).normalize();
        Self::new(-(world_from_opencv * translation), rotation, Projection::intrinsics(intrinsics))
    }

    /// The rotation and the translation that [`from_opencv`](Self::from_opencv) takes.
    pub fn to_extrinsics(&self) -> (DMat3, DVec3) {
        let rotation = DMat3::from_diagonal(FLIP) * DMat3::from_quat(self.rotation.normalize().inverse());
        (rotation, -(rotation * self.position))
    }

    /// The same with another projection.
    #[must_use]
    pub fn with_projection(self, projection: Projection) -> Self {
        Self { projection, ..self }
    }

    /// The direction that the camera looks in.
    pub fn forward(&self) -> DVec3 {
        self.rotation.normalize() * DVec3::NEG_Z
    }

    /// Where a world point falls in an image of `size`, in pixels from its top left corner, and its distance along the
    /// view axis. `None` if it is behind a perspective camera.
    pub fn project(&self, point: impl Into<DVec3>, size: [u32; 2]) -> Option<(DVec2, f64)> {
        let in_view = self.rotation.normalize().inverse() * (point.into() - self.position);
        let (scale, offset) = self.projection.scale_and_offset(size);
        let (place, depth) = match self.projection.lens {
            Lens::Orthographic { .. } => (in_view.truncate(), -in_view.z),
            Lens::Panorama => {
                let direction = in_view.try_normalize()?;
                (DVec2::new(direction.x.atan2(-direction.z), direction.y.asin()), in_view.length())
            }
            _ => {
                let (place, depth) = self.projection.distortion().project(in_view * FLIP)?;
                (place * FLIP.truncate(), depth)
            }
        };
        let ndc = place * scale + offset;
        Some((DVec2::new(1.0 + ndc.x, 1.0 - ndc.y) * 0.5 * DVec2::from(size.map(f64::from)), depth))
    }

    /// The world point at a position in an image of `size` and a distance along the view axis. The centre of the top
    /// left pixel is (0.5, 0.5). It is NaN where a distorted lens shows nothing.
    pub fn unproject(&self, pixel: impl Into<DVec2>, depth: f64, size: [u32; 2]) -> DVec3 {
        let in_view = self.projection.point_at(pixel.into(), depth, size).unwrap_or(DVec3::NAN);
        self.position + self.rotation.normalize() * in_view
    }

    /// The matrices for an image of `size`. `scene_bounds` is called only for an orthographic lens with no far plane.
    pub(crate) fn frame(&self, size: [u32; 2], scene_bounds: impl FnOnce() -> Aabb) -> Result<Frame> {
        self.projection.validate().map_err(|cause| Error::invalid("camera", None, cause))?;
        let rotation = self.rotation.normalize();
        if !(self.position.as_vec3().is_finite() && rotation.is_finite()) {
            return Err(Error::invalid("camera", None, "its position and rotation must be finite"));
        }
        let (scale, offset) = self.projection.scale_and_offset(size);
        let (scale, offset) = (scale.as_vec2(), offset.as_vec2());
        let near = self.projection.near_distance();
        let far = self.projection.far.filter(|far| far.is_finite());
        let (z_axis, w_axis) = if self.projection.is_orthographic() {
            let far = far.unwrap_or_else(|| near + self.range_to_hold(scene_bounds(), near));
            (Vec4::Z / (far - near), Vec4::new(0.0, 0.0, far / (far - near), 1.0))
        } else {
            let ratio = far.map_or(0.0, |far| near / (far - near));
            (Vec4::new(-offset.x, -offset.y, ratio, -1.0), Vec4::Z * near * (1.0 + ratio))
        };
        Ok(Frame {
            eye: self.position,
            view_from_world: Mat4::from_mat3(DMat3::from_quat(rotation.inverse()).as_mat3()),
            clip_from_view: Mat4::from_cols(Vec4::X * scale.x, Vec4::Y * scale.y, z_axis, w_axis),
            orthographic: self.projection.is_orthographic(),
        })
    }

    /// The same for a scene whose bounds are known.
    pub(crate) fn frame_within(&self, size: [u32; 2], bounds: Aabb) -> Result<Frame> {
        self.frame(size, || bounds)
    }

    /// A range past `near` that holds the box. It is a power of two, so that small movements leave depths unchanged.
    fn range_to_hold(&self, bounds: Aabb, near: f32) -> f32 {
        let farthest = (bounds.center() - self.position).dot(self.forward()) + bounds.size().length();
        let range = (farthest - f64::from(near)).max(f64::from(near.abs())).clamp(1e-6, 1e36);
        (range.log2().ceil() + 1.0).exp2() as f32
    }
}

/// A camera's matrices. World positions have `eye` subtracted, in double precision, before these apply.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Frame {
    /// The camera's position.
    pub eye: DVec3,
    /// A rotation alone.
    pub view_from_world: Mat4,
    /// With depth from 1 at the near plane to 0 at the far one.
    pub clip_from_view: Mat4,
    /// Whether the rays are parallel.
    pub orthographic: bool,
}
