//! A pattern of rays that measures distances.

use std::f32::consts::TAU;

use glam::Vec3;

use crate::error::{Error, Result};
use crate::warp::Warp;

/// The rays of a lidar, in the frame of the camera that carries it: -Z is ahead and +Y is up.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Lidar {
    /// Their directions, of any length.
    pub rays: Vec<Vec3>,
    /// The width of a ray in radians, 0.001 by default. A ray meets what covers some point within it, in that surface's plane.
    pub resolution: f32,
}

setters!(Lidar: resolution: f32);

impl Lidar {
    /// The most rays.
    pub const MAX_RAYS: usize = 1 << 24;

    /// Any rays.
    pub fn new(rays: impl IntoIterator<Item: Into<Vec3>>) -> Self {
        Self { rays: rays.into_iter().map(Into::into).collect(), resolution: 1e-3 }
    }

    /// Beams at some elevations, in radians, each of which turns once to the left in so many steps, from straight ahead.
    pub fn spinning(elevations: impl IntoIterator<Item = f32>, steps: u32) -> Self {
        let ring = |elevation: f32| {
            let (up, level) = elevation.sin_cos();
            let turns = (0..steps).map(move |step| (TAU * step as f32 / steps as f32).sin_cos());
            turns.map(move |(left, ahead)| Vec3::new(-left * level, up, -ahead * level))
        };
        Self::new(elevations.into_iter().flat_map(ring).take(Self::MAX_RAYS + 1))
    }

    /// Its rays in order, in rows.
    pub(crate) fn warp(&self) -> Result<Warp> {
        let invalid = |cause: String| Error::invalid("lidar", None, cause);
        if !(1e-6..=1.0).contains(&self.resolution) || self.rays.len() > Self::MAX_RAYS {
            return Err(invalid(format!(
                "it must have a resolution from 1e-6 to 1, and at most {} rays",
                Self::MAX_RAYS
            )));
        }
        let unit = |(number, ray): (usize, &Vec3)| {
            ray.try_normalize().ok_or_else(|| invalid(format!("ray {number} has no direction")))
        };
        let mut rays = self.rays.iter().enumerate().map(unit).collect::<Result<Vec<_>>>()?;
        let side = rays.len().saturating_sub(1).isqrt() + 1;
        rays.resize(side * side, Vec3::ZERO);
        Ok(Warp::new(rays, [side as u32; 2], Some(self.resolution)))
    }
}
