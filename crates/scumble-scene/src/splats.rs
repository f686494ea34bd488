//! Gaussian splats (Kerbl, Kopanas, Leimkühler and Drettakis, 2023).

use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;

use crate::marks::Vertices;
use crate::vector::BlendSpace;

/// One Gaussian. It is not drawn if any of its numbers is not finite.
#[derive(Debug, Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Splat {
    /// Its centre.
    pub position: Vec3,
    /// Its standard deviation along each of its own axes. Files hold the logarithms.
    pub scale: Vec3,
    /// A quaternion of any length, as x, y, z and w.
    pub rotation: [f32; 4],
    /// Its mean colour over all directions, as it was trained: in sRGB values, unless its [`Splats::blend_space`] is linear.
    pub color: Vec3,
    /// At its centre, from 0 to 1.
    pub opacity: f32,
}

impl Splat {
    /// The constant spherical harmonic. A colour is one half, plus this times its coefficient.
    pub const CONSTANT_HARMONIC: f32 = 0.282_094_8;

    /// Whether it is drawn at all.
    #[doc(hidden)]
    pub fn is_finite(&self) -> bool {
        bytemuck::cast_ref::<Self, [f32; 14]>(self).iter().all(|number| number.is_finite())
    }
}

/// A cloud of Gaussian splats. Clones share their memory, on the GPU too.
///
/// Each lies at the depth of its centre, among those of all other nodes and among all other surfaces. They are unlit and cast no
/// shadows. A pick meets the splat at which their opacity passes one half, and reports its index.
///
/// ```
/// # use scumble_scene::{*, glam::Vec3};
/// let rotation = [0.0, 0.0, 0.0, 1.0];
/// let splat = Splat { position: Vec3::ZERO, scale: Vec3::splat(0.1), rotation, color: Vec3::X, opacity: 0.8 };
/// Scene::new().add(Node::splats(Splats::new([splat])))?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Splats {
    splats: Arc<Vec<Splat>>,
    harmonics: Arc<Vec<Vec3>>,
    /// Not finite for those that are not drawn.
    centers: Vertices,
    typical_size: f32,
    /// The values that they were trained to blend in; sRGB by default.
    pub blend_space: BlendSpace,
    /// Whether they were trained to grow fainter as they are widened to a pixel, as in Mip-Splatting. Off by default.
    pub antialiased: bool,
}

setters!(Splats: blend_space: BlendSpace, antialiased: bool);

/// Numbers are compared by their bits, so that a NaN equals itself.
impl PartialEq for Splats {
    fn eq(&self, other: &Self) -> bool {
        fn same<T: bytemuck::Pod>(a: &Arc<Vec<T>>, b: &Arc<Vec<T>>) -> bool {
            Arc::ptr_eq(a, b) || bytemuck::cast_slice::<T, u8>(a) == bytemuck::cast_slice::<T, u8>(b)
        }
        (self.blend_space, self.antialiased) == (other.blend_space, other.antialiased)
            && same(&self.splats, &other.splats)
            && same(&self.harmonics, &other.harmonics)
    }
}

impl Splats {
    /// For each degree, the coefficients that a splat has besides its colour.
    pub const HARMONICS: [usize; 4] = [0, 3, 8, 15];

    /// Splats whose colours are the same from every side.
    pub fn new(splats: impl Into<Vec<Splat>>) -> Self {
        let splats: Vec<Splat> = splats.into();
        let center = |splat: &Splat| if splat.is_finite() { splat.position } else { Vec3::NAN };
        let centers: Vec<Vec3> = splats.par_iter().with_min_len(1 << 16).map(center).collect();
        let some = splats.iter().step_by(splats.len() / 1024 + 1).filter(|splat| splat.is_finite());
        let mut sizes = Vec::from_iter(some.map(|splat| splat.scale.abs().max_element()));
        sizes.sort_by(f32::total_cmp);
        Self {
            splats: Arc::new(splats),
            harmonics: Arc::default(),
            centers: Vertices::default().with_shared_positions(centers.into()),
            typical_size: sizes.get(sizes.len() / 2).copied().unwrap_or(0.0),
            blend_space: BlendSpace::Srgb,
            antialiased: false,
        }
    }

    /// Gives each splat in turn 3, 8 or 15 more coefficients of red, green and blue, for spherical harmonics up to degree 1, 2 or
    /// 3. They have the order and the signs of the reference implementation, and the direction is that in which the camera looks.
    #[must_use]
    pub fn with_harmonics(self, coefficients: impl Into<Vec<Vec3>>) -> Self {
        Self { harmonics: Arc::new(coefficients.into()), ..self }
    }

    /// The splats.
    pub fn splats(&self) -> &[Splat] {
        &self.splats
    }

    /// What [`with_harmonics`](Self::with_harmonics) has set.
    pub fn harmonics(&self) -> &[Vec3] {
        &self.harmonics
    }

    /// Of their harmonics, from 0 to 3.
    pub fn degree(&self) -> usize {
        Self::HARMONICS.iter().position(|each| each * self.len() == self.harmonics.len()).unwrap_or(0)
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.splats.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.splats.is_empty()
    }

    pub(crate) fn centers(&self) -> &Vertices {
        &self.centers
    }

    /// The median of their greatest standard deviations.
    pub(crate) fn typical_size(&self) -> f32 {
        self.typical_size
    }

    /// The same for all that share their numbers, and for no others while one of those lives.
    pub(crate) fn identity(&self) -> [usize; 2] {
        [Arc::as_ptr(&self.splats).addr(), Arc::as_ptr(&self.harmonics).addr()]
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        let (count, coefficients) = (self.len(), self.harmonics.len());
        match Self::HARMONICS[self.degree()] * count == coefficients {
            true => Ok(()),
            false => Err(format!("its {count} splats have {coefficients} coefficients, and need 0, 3, 8 or 15 each")),
        }
    }
}
