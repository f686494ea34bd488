//! The `camera` and `cameras` keys.

use glam::{DMat3, DQuat, DVec3};
use scumble_scene::internal::methods::*;
use scumble_scene::{Camera, Distortion, Intrinsics, Lens, Projection, Scene, UpAxis, View};
use serde::Deserialize;

use super::Reader;
use super::links::Id;
use super::values::{Degrees, Numbers};
use crate::error::{Fault, Result, ensure};
use crate::viewpoint::{Aim, Mount, Shot};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a camera")]
pub(super) struct CameraKeys {
    name: Option<String>,

    // Where it is: `eye` with the next two or with `rotation`, or one of the last two.
    eye: Option<Numbers<f64, 3>>,
    target: Option<Numbers<f64, 3>>,
    up: Option<Numbers<f64, 3>>,
    rotation: Option<Numbers<f64, 4>>,
    extrinsics: Option<ExtrinsicsKeys>,
    node: Option<Id>,

    // Its lens: at most one of these.
    fov: Option<Degrees>,
    height: Option<f32>,
    intrinsics: Option<IntrinsicsKeys>,
    #[serde(default)]
    panorama: bool,

    near: Option<f32>,
    far: Option<f32>,
    aspect: Option<f32>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with fx, fy, cx, cy and size")]
struct IntrinsicsKeys {
    fx: f64,
    fy: f64,
    cx: f64,
    cy: f64,
    size: Numbers<u32, 2>,
    distortion: Option<Vec<f64>>,
    fisheye: Option<Numbers<f64, 4>>,
}

impl IntrinsicsKeys {
    fn intrinsics(&self) -> Result<Intrinsics> {
        let distortion = match (&self.distortion, self.fisheye) {
            (Some(_), Some(_)) => return Err(Fault::invalid(r#"a lens has "distortion" or "fisheye", not both"#)),
            (Some(coefficients), None) => Distortion::standard(coefficients)?,
            (None, Some(coefficients)) => Distortion::Fisheye(coefficients.0),
            (None, None) => Distortion::None,
        };
        Ok(Intrinsics::new(self.fx, self.fy, self.cx, self.cy, self.size.0).distortion(distortion))
    }
}

/// OpenCV's `R`, row by row, and `t`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with rotation and translation")]
struct ExtrinsicsKeys {
    rotation: Option<[Numbers<f64, 3>; 3]>,
    translation: Option<Numbers<f64, 3>>,
}

impl CameraKeys {
    pub fn shot(self, reader: &Reader<'_, '_>) -> Result<Shot<usize>> {
        if let Some(id) = self.node {
            return Ok(Shot { name: self.name, mount: Mount::Node(reader.links.node(id)?) });
        }
        let aim = self.aim(reader.up)?;
        check(&View::new(aim.camera, [1, 1]))?;
        Ok(Shot { name: self.name, mount: Mount::Fixed(aim) })
    }

    /// For a camera that stands in the world.
    pub fn fixed_view(&self, up: UpAxis) -> Result<View> {
        ensure!(self.node.is_none() && self.name.is_none(), r#"the camera of a saved view has no "node" or "name""#);
        Ok(View::new(self.aim(up)?.camera, [1, 1]))
    }

    /// For a camera that a node carries.
    pub fn lens(&self) -> Result<Projection> {
        let is_placed = self.eye.or(self.target).or(self.up).is_some() || self.rotation.is_some();
        let is_placed = is_placed || self.extrinsics.is_some() || self.node.is_some();
        ensure!(!is_placed && self.name.is_none(), "a node's camera has only a lens; the node names and places it");
        self.projection()
    }

    fn projection(&self) -> Result<Projection> {
        let lenses = [self.fov.is_some(), self.height.is_some(), self.intrinsics.is_some(), self.panorama];
        let lenses = lenses.into_iter().filter(|&present| present).count();
        ensure!(lenses < 2, r#"a camera has at most one of "fov", "height" and "intrinsics", or is a "panorama""#);
        let intrinsics = self.intrinsics.as_ref().map(IntrinsicsKeys::intrinsics).transpose()?;
        let mut projection = (self.fov.map(|degrees| Projection::perspective(degrees.radians())))
            .or(self.height.map(Projection::orthographic))
            .or(intrinsics.map(Projection::intrinsics))
            .or(self.panorama.then(|| Lens::Panorama.into()))
            .unwrap_or_default();
        (projection.near, projection.far) = (self.near, self.far);
        projection.aspect = intrinsics.map(|Intrinsics { size, .. }| (f64::from(size[0]) / f64::from(size[1])) as f32);
        projection.aspect = self.aspect.map_or(projection.aspect, |aspect| (aspect != 0.0).then_some(aspect));
        Ok(projection)
    }

    fn aim(&self, up: UpAxis) -> Result<Aim> {
        let projection = self.projection()?;
        let vector = |numbers: Option<Numbers<f64, 3>>, default| numbers.map_or(default, |n| DVec3::from(n.0));
        if let Some(rotation) = self.rotation {
            let alone = self.target.is_none() && self.up.is_none() && self.extrinsics.is_none();
            ensure!(alone, r#""rotation" cannot be combined with "target", "up" or "extrinsics""#);
            let camera = Camera::new(vector(self.eye, DVec3::ZERO), DQuat::from_array(rotation.0), projection);
            return Ok(Aim::of(camera, up.direction()));
        }
        let Some(ExtrinsicsKeys { rotation, translation }) = self.extrinsics else {
            let (eye, target) = (vector(self.eye, up.of_y_up(5.0 * DVec3::Z)), vector(self.target, DVec3::ZERO));
            return Aim::look_at(eye, target, vector(self.up, up.direction()), projection);
        };
        let alone = self.eye.is_none() && self.target.is_none() && self.up.is_none();
        ensure!(alone, r#""extrinsics" cannot be combined with "eye", "target" or "up""#);
        let rows = |rows: [Numbers<f64, 3>; 3]| DMat3::from_cols_array_2d(&rows.map(|row| row.0)).transpose();
        let rotation = rotation.map_or(DMat3::IDENTITY, rows);
        let rigid =
            (rotation * rotation.transpose()).abs_diff_eq(DMat3::IDENTITY, 1e-2) && rotation.determinant() > 0.0;
        ensure!(rigid, r#"the "rotation" of "extrinsics" is not a rotation matrix"#);
        let Lens::Intrinsics(intrinsics) = projection.lens else {
            return Err(Fault::invalid(r#""extrinsics" needs "intrinsics""#));
        };
        let camera = Camera::from_opencv(intrinsics, rotation, vector(translation, DVec3::ZERO));
        Ok(Aim::of(camera.with_projection(projection), up.direction()))
    }
}

/// The renderer would refuse the same, but by then the line is not known.
pub(super) fn check(view: &View) -> Result<()> {
    Ok(view.frame(&Scene::new()).map(drop)?)
}
