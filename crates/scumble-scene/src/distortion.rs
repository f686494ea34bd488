//! OpenCV's models of real lenses. Points are in its camera frame, with +Y down and +Z ahead.

use std::f64::consts::PI;

use glam::{DMat2, DVec2, DVec3};

use crate::error::{Error, Result};

/// How a real lens bends rays, as OpenCV calibrates it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Distortion {
    /// A pinhole.
    #[default]
    None,
    /// As `cv::calibrateCamera` gives them: k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3 and s4.
    Standard([f64; 12]),
    /// As `cv::fisheye::calibrate` gives them: k1 to k4. It may see behind itself, so depth is the distance along the ray.
    Fisheye([f64; 4]),
}

/// Newton's method stops after so many steps, and has found a ray if it misses by less than this.
const STEPS: usize = 40;
const MISS: f64 = 1e-10;

impl Distortion {
    /// From the 4, 5, 8, 12 or 14 coefficients of `cv::calibrateCamera`. The last two of 14, which tilt the sensor, must be 0.
    pub fn standard(coefficients: &[f64]) -> Result<Self> {
        let (own, tilt) = coefficients.split_at(coefficients.len().min(12));
        if ![4, 5, 8, 12, 14].contains(&coefficients.len()) || tilt.iter().any(|&angle| angle != 0.0) {
            let cause = "its distortion must have 4, 5, 8 or 12 coefficients, or 14 that end in two zeros";
            return Err(Error::invalid("camera", None, cause));
        }
        Ok(Self::Standard(std::array::from_fn(|i| own.get(i).copied().unwrap_or(0.0))))
    }

    /// In OpenCV's order; none for a pinhole.
    pub fn coefficients(&self) -> &[f64] {
        match self {
            Self::None => &[],
            Self::Standard(all) => all,
            Self::Fisheye(all) => all,
        }
    }

    /// Whether it differs from a pinhole.
    pub(crate) fn bends(&self) -> bool {
        matches!(self, Self::Fisheye(_)) || self.coefficients().iter().any(|&it| it != 0.0)
    }

    /// Where a point falls on a sensor of focal length 1, and its depth.
    pub(crate) fn project(&self, point: DVec3) -> Option<(DVec2, f64)> {
        let slope = point.truncate() / point.z;
        match self {
            Self::None => (point.z > 0.0).then_some((slope, point.z)),
            Self::Standard(all) => (point.z > 0.0).then(|| (standard(all, slope), point.z)),
            Self::Fisheye(all) => {
                let radius = fisheye(all, point.truncate().length().atan2(point.z));
                (point != DVec3::ZERO).then(|| (point.truncate().normalize_or(DVec2::X) * radius, point.length()))
            }
        }
    }

    /// The point at a depth of 1 that falls on a place of that sensor; `None` beyond the rim where the model folds back.
    pub(crate) fn ray(&self, place: DVec2) -> Option<DVec3> {
        match self {
            Self::None => Some(place.extend(1.0)),
            Self::Standard(all) => Some(invert(|slope| standard(all, slope), place)?.extend(1.0)),
            Self::Fisheye(all) => {
                let bend = |angles: DVec2| angles.normalize_or_zero() * fisheye(all, angles.length());
                let angles = invert(bend, place).filter(|angles| angles.length() < PI)?;
                Some((angles.normalize_or_zero() * angles.length().sin()).extend(angles.length().cos()))
            }
        }
    }
}

fn standard(&[k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4]: &[f64; 12], slope: DVec2) -> DVec2 {
    let (DVec2 { x, y }, r2) = (slope, slope.length_squared());
    let radial = (1.0 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1.0 + r2 * (k4 + r2 * (k5 + r2 * k6)));
    let tangential = DVec2::new(2.0 * p1 * x * y + p2 * (r2 + 2.0 * x * x), p1 * (r2 + 2.0 * y * y) + 2.0 * p2 * x * y);
    slope * radial + tangential + r2 * DVec2::new(s1 + s2 * r2, s3 + s4 * r2)
}

fn fisheye(&[k1, k2, k3, k4]: &[f64; 4], angle: f64) -> f64 {
    let a2 = angle * angle;
    angle * (1.0 + a2 * (k1 + a2 * (k2 + a2 * (k3 + a2 * k4))))
}

/// Walks out from the axis in short steps, so that it finds the innermost solution and never crosses a fold.
fn invert(bend: impl Fn(DVec2) -> DVec2, goal: DVec2) -> Option<DVec2> {
    const NUDGE: f64 = 1e-7;
    let mut point = DVec2::ZERO;
    for _ in 0..STEPS {
        let bent = bend(point);
        let [along_x, along_y] = DVec2::AXES.map(|axis| (bend(point + NUDGE * axis) - bent) / NUDGE);
        let slopes =
            Some(DMat2::from_cols(along_x, along_y)).filter(|it| it.determinant() > 0.0 && it.x_axis.x > 0.0)?;
        if bent.distance(goal) < MISS {
            return Some(point);
        }
        point += (slopes.inverse() * (goal - bent)).clamp_length_max(0.3 + 0.2 * point.length());
    }
    None
}
