//! Parts a panorama into a sun, which can cast shadows, and the sky that is left. Together they give the panorama's light.
//!
//! On a coarse grid, cones of a few widths are tried in every direction for the one that stands out most from the ring
//! around it. What the pixels in that cone have above the ring's brightness is taken out, and summed as vectors. A surface
//! that sees all of the cone gets the same light from that sum as it did from the pixels.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::{Panorama, PanoramaImage};

/// The columns and rows of the coarse grid.
const GRID: [usize; 2] = [64, 32];
/// Half the widths of the cones, in degrees: for the sun, a lamp, and a window or a bright cloud.
const CONES: [f32; 3] = [8.0, 16.0, 32.0];
/// The cone that is found is widened by this many degrees, so that no fringe of the light is left in the sky.
const FRINGE: f32 = 8.0;
/// A ring ends at this many times its cone's angle.
const RING: f32 = 1.6;
/// The share of a ring that is darker than what the cone keeps. It is high so that a horizon leaves no dark hole.
const RING_QUANTILE: f32 = 0.75;
/// A light with less than this share of the panorama's would cast no shadow to speak of.
const FAINTEST: f32 = 0.02;
const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

/// Towards the studio's brightest lamp.
pub(crate) const STUDIO_SUN: Vec3 = Vec3::new(-0.27, 0.68, 0.68);
/// The share of an even sky's light that stays in it. A floor gets the rest from the sun.
pub(crate) const EVEN_SKY: f32 = 0.6;

/// A panorama's brightest light, in its own directions and units.
pub(crate) struct Sun {
    /// A unit vector.
    pub(crate) towards: Vec3,
    /// On a surface that faces it, for each of red, green and blue.
    pub(crate) illuminance: Vec3,
    /// False if the panorama has no such light, and this one is made up from a share of the whole sky.
    pub(crate) is_distinct: bool,
    pub(super) sky: Panorama,
}

/// A pixel, or a cell of the grid.
#[derive(Clone, Copy, Default)]
struct Patch {
    direction: Vec3,
    solid_angle: f32,
    radiance: Vec3,
}

impl Patch {
    fn luminance(&self) -> f32 {
        self.radiance.dot(LUMINANCE)
    }
}

#[derive(Clone, Copy)]
struct Cone {
    axis: Vec3,
    /// Of its half angle, and of that at which its ring ends.
    cosines: [f32; 2],
}

impl Cone {
    fn new(axis: Vec3, degrees: f32) -> Self {
        Self { axis, cosines: [degrees, RING * degrees].map(|degrees| degrees.to_radians().cos()) }
    }

    fn holds(&self, patch: &Patch) -> bool {
        patch.direction.dot(self.axis) >= self.cosines[0]
    }

    /// The luminance that the sky would have here without the light.
    fn background(&self, cells: &[Patch]) -> f32 {
        let in_ring = |cell: &&Patch| (self.cosines[1]..self.cosines[0]).contains(&cell.direction.dot(self.axis));
        let mut ring: Vec<f32> = cells.iter().filter(in_ring).map(Patch::luminance).collect();
        ring.sort_by(f32::total_cmp);
        ring.get((ring.len() as f32 * RING_QUANTILE) as usize).copied().unwrap_or(0.0)
    }

    /// The sum of the directions in it, each weighted by its light above the background.
    fn excess(&self, cells: &[Patch]) -> Vec3 {
        let background = self.background(cells);
        let weighted = |cell: &Patch| cell.direction * (cell.luminance() - background).max(0.0) * cell.solid_angle;
        cells.iter().filter(|cell| self.holds(cell)).map(weighted).sum()
    }
}

impl Sun {
    pub(super) fn of(image: &PanoramaImage) -> Self {
        let _span = tracing::debug_span!("find_sun").entered();
        let cells = coarse(image);
        let cone = brightest_cone(&cells);
        let background = cone.background(&cells);

        let mut pixels = image.pixels.clone();
        let mut sums = [DVec3::ZERO; 3];
        for (patch, pixel) in patches(image).zip(&mut pixels) {
            if cone.holds(&patch) && patch.luminance() > background {
                let kept = patch.radiance * (background / patch.luminance());
                *pixel = kept.extend(0.0).into();
                for (sum, taken) in sums.iter_mut().zip((patch.radiance - kept).to_array()) {
                    *sum += patch.direction.as_dvec3() * f64::from(taken) * f64::from(patch.solid_angle);
                }
            }
        }
        let towards = (sums[0] + sums[1] + sums[2]).normalize_or_zero();
        let illuminance = DVec3::from(sums.map(|sum| sum.dot(towards))).as_vec3();

        let total: f32 = cells.iter().map(|cell| cell.luminance() * cell.solid_angle).sum();
        if illuminance.dot(LUMINANCE) > FAINTEST * total {
            let sky = Panorama(Arc::new(PanoramaImage::new(image.size, pixels)));
            return Self { towards: towards.as_vec3(), illuminance, is_distinct: true, sky };
        }
        Self::made_up(image, &cells)
    }

    /// For an overcast sky. A floor gets as much light as before.
    fn made_up(image: &PanoramaImage, cells: &[Patch]) -> Self {
        let on_floor: Vec3 =
            cells.iter().map(|cell| cell.radiance * cell.solid_angle * cell.direction.y.max(0.0)).sum();
        let towards = STUDIO_SUN.normalize();
        let pixels = image.pixels.iter().map(|pixel| pixel.map(|value| value * EVEN_SKY)).collect();
        let sky = Panorama(Arc::new(PanoramaImage::new(image.size, pixels)));
        Self { towards, illuminance: on_floor * (1.0 - EVEN_SKY) / towards.y, is_distinct: false, sky }
    }
}

fn brightest_cone(cells: &[Patch]) -> Cone {
    let best_of_width = |degrees: f32| {
        let excesses = cells.iter().map(|cell| Cone::new(cell.direction, degrees).excess(cells));
        let excess = excesses.fold(Vec3::ZERO, |a, b| if b.length() > a.length() { b } else { a });
        // A wider cone holds the narrower one, and must have much more light to be preferred: its shadow is less true.
        (excess.length() / degrees.sqrt(), Cone::new(excess.normalize_or(Vec3::Y), degrees + FRINGE))
    };
    let [narrowest, wider @ ..] = CONES.map(best_of_width);
    wider.into_iter().fold(narrowest, |a, b| if b.0 > a.0 { b } else { a }).1
}

/// The middle and the solid angle of each place in an equirectangular grid, row by row.
fn places([width, height]: [usize; 2]) -> impl Iterator<Item = Patch> {
    let bearing = |column: usize| (((column as f32 + 0.5) / width as f32 - 0.5) * TAU).sin_cos();
    let bearings: Arc<[(f32, f32)]> = (0..width).map(bearing).collect();
    (0..height).flat_map(move |row| {
        let (radius, y) = ((row as f32 + 0.5) / height as f32 * PI).sin_cos();
        let solid_angle = 2.0 * radius * (PI / (2 * height) as f32).sin() * TAU / width as f32;
        let bearings = bearings.clone();
        (0..width).map(move |column| {
            let (z, x) = bearings[column];
            Patch { direction: Vec3::new(x * radius, y, z * radius), solid_angle, radiance: Vec3::ZERO }
        })
    })
}

fn patches(image: &PanoramaImage) -> impl Iterator<Item = Patch> {
    let places = places(image.size.map(|side| side as usize));
    places.zip(&image.pixels).map(|(place, pixel)| Patch { radiance: Vec3::from_slice(pixel), ..place })
}

/// The mean of the pixels in each cell of the grid.
fn coarse(image: &PanoramaImage) -> Vec<Patch> {
    let size = image.size.map(|side| side as usize);
    // An image that is coarser than the grid gives each cell its nearest pixel.
    let covered = |axis: usize, cell: usize| {
        let first = cell * size[axis] / GRID[axis];
        first..((cell + 1) * size[axis] / GRID[axis]).max(first + 1)
    };
    let cell = |(number, place): (usize, Patch)| {
        let (columns, rows) = (covered(0, number % GRID[0]), covered(1, number / GRID[0]));
        let count = columns.len() * rows.len();
        let pixels = rows.flat_map(|row| &image.pixels[row * size[0]..][columns.clone()]);
        let sum: DVec3 = pixels.map(|pixel| Vec3::from_slice(pixel).as_dvec3()).sum();
        Patch { radiance: (sum / count as f64).as_vec3(), ..place }
    };
    places(GRID).enumerate().map(cell).collect()
}
