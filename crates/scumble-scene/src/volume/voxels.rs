//! A regular grid of numbers, and where it lies.

use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DMat3, DVec3, UVec3};

use super::survey::Survey;
use crate::bounds::Aabb;
use crate::error::{Error, Result};
use crate::scalars::ScalarValues;

/// A regular grid of numbers. Clones share their memory, on the GPU too.
///
/// ```
/// # use scumble_scene::*;
/// let voxels = Voxels::new([2, 1, 1], vec![0u8, 100])?.rescale(10.0, -1000.0).spacing([0.5, 0.5, 2.0]);
/// assert_eq!(voxels.get([1, 0, 0]), Some(0.0));
/// assert_eq!(voxels.bounds().size().to_array(), [1.0, 0.5, 2.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Voxels {
    size: [u32; 3],
    stored: Arc<ScalarValues>,
    rescale: [f64; 2],
    placement: DAffine3,
    /// A new one goes with any change of the values.
    survey: Arc<OnceLock<Survey>>,
}

impl PartialEq for Voxels {
    fn eq(&self, other: &Self) -> bool {
        (self.size, self.rescale, self.placement, &self.stored)
            == (other.size, other.rescale, other.placement, &other.stored)
    }
}

impl Voxels {
    /// The most that a grid can have.
    pub const MAX_COUNT: u64 = 1 << 30;

    /// Values in rows along X, then Y, then Z. The first one's centre is at the origin, and they are 1 apart.
    pub fn new(size: [u32; 3], values: impl Into<ScalarValues>) -> Result<Self> {
        let ([x, y, z], stored) = (size, values.into());
        let (count, given) = (u128::from(x) * u128::from(y) * u128::from(z), stored.len());
        let refuse = |cause: String| Err(Error::invalid("volume", None, cause));
        if !(1..=Self::MAX_COUNT.into()).contains(&count) {
            return refuse(format!("it is {x} × {y} × {z}, and must have from 1 to {} voxels", Self::MAX_COUNT));
        }
        if given as u128 != count {
            return refuse(format!("it is {x} × {y} × {z}, which takes {count} values, but has {given}"));
        }
        Ok(Self {
            size,
            stored: Arc::new(stored),
            rescale: [1.0, 0.0],
            placement: DAffine3::IDENTITY,
            survey: Arc::default(),
        })
    }

    /// Has each value be the stored one times a slope, plus an intercept.
    #[must_use]
    pub fn rescale(self, slope: f64, intercept: f64) -> Self {
        Self { rescale: [slope, intercept], survey: Arc::default(), ..self }
    }

    /// Lays the grid along the node's axes, with these distances between centres.
    #[must_use]
    pub fn spacing(mut self, spacing: impl Into<DVec3>) -> Self {
        self.placement.matrix3 = DMat3::from_diagonal(spacing.into());
        self
    }

    /// Puts the first voxel's centre here.
    #[must_use]
    pub fn origin(mut self, origin: impl Into<DVec3>) -> Self {
        self.placement.translation = origin.into();
        self
    }

    /// Sets the whole matrix from a voxel's indices to its centre in the node's space, which may mirror and shear.
    #[must_use]
    pub fn placement(self, placement: DAffine3) -> Self {
        Self { placement, ..self }
    }

    /// How many there are along X, Y and Z.
    pub fn size(&self) -> [u32; 3] {
        self.size
    }

    /// The values before they are [rescaled](Self::rescale).
    pub fn stored(&self) -> &ScalarValues {
        &self.stored
    }

    /// The slope and the intercept.
    pub fn get_rescale(&self) -> [f64; 2] {
        self.rescale
    }

    /// What [`placement`](Self::placement) has set.
    pub fn get_placement(&self) -> DAffine3 {
        self.placement
    }

    /// The value of the voxel with these indices.
    pub fn get(&self, indices: [u32; 3]) -> Option<f64> {
        let ([x, y, z], [width, height, _]) = (indices.map(|it| it as usize), self.size.map(|it| it as usize));
        self.value((z * height + y) * width + x).filter(|_| UVec3::from(indices).cmplt(self.size.into()).all())
    }

    /// The value at a place in the order that they were given in.
    #[inline]
    pub fn value(&self, index: usize) -> Option<f64> {
        self.stored.get(index).map(|stored| stored * self.rescale[0] + self.rescale[1])
    }

    /// The least and the greatest value that is finite.
    pub fn range(&self) -> [f64; 2] {
        self.survey().range
    }

    /// The box around the voxels' outer faces, in the node's space.
    pub fn bounds(&self) -> Aabb {
        self.index_bounds().transformed(&self.placement)
    }

    /// The same in indices.
    pub(crate) fn index_bounds(&self) -> Aabb {
        Aabb { min: DVec3::splat(-0.5), max: UVec3::from(self.size).as_dvec3() - 0.5 }
    }

    pub(crate) fn survey(&self) -> &Survey {
        // A thread that waited for another's work might hold up that very work.
        self.survey.get().unwrap_or_else(|| {
            let found = Survey::new(&self.stored, self.rescale, self.size[0] as usize);
            self.survey.get_or_init(|| found)
        })
    }

    /// The same for all that share their values, and for no others while one of those lives.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.survey).addr()
    }

    pub(super) fn validate(&self) -> Result<(), &'static str> {
        if !self.rescale.iter().all(|number| number.is_finite()) {
            Err("the slope or the intercept of its values is not finite")
        } else if !self.placement.is_finite() || !self.placement.matrix3.determinant().is_normal() {
            Err("its voxels must have a finite place, and a spacing that is not 0")
        } else {
            Ok(())
        }
    }
}
