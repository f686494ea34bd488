//! The pixels of a view that a query is about: a rectangle, and a weight for each pixel in it.
//!
//! A weight of 0 leaves the pixel out. In a disc no two weights are equal and they grow towards the cursor, so
//! "closest" has one answer on the CPU and the GPU alike.

use glam::{UVec2, Vec2};

use crate::gpu::Region;

impl Region {
    /// The pixels of a view from the one that holds `min` up to `end`, if there are any.
    fn between(min: Vec2, end: Vec2, view: [u32; 2]) -> Option<Self> {
        let [min, max] = [min, end].map(|corner| corner.as_uvec2().min(view.into()));
        max.cmpgt(min).all().then(|| Self { min: min.into(), max: max.into() })
    }

    /// The pixel at a position in row-major order.
    pub(super) fn pixel(&self, index: usize) -> UVec2 {
        let width = self.size()[0] as usize;
        UVec2::from(self.min) + UVec2::new((index % width) as u32, (index / width) as u32)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Footprint {
    pub(super) region: Region,
    /// Row by row.
    pub(super) weights: Vec<u32>,
}

impl Footprint {
    /// The pixel that holds `center`, and those whose centres are within `radius` of it.
    pub(super) fn disc(center: Vec2, radius: f32, view: [u32; 2]) -> Option<Self> {
        if !(center.cmpge(Vec2::ZERO) & center.cmplt(UVec2::from(view).as_vec2())).all() {
            return None;
        }
        let radius = radius.max(0.0);
        let region = Region::between(center - radius, (center + radius).floor() + 1.0, view)?;
        let distance = |index: usize| match region.pixel(index) {
            pixel if pixel == center.as_uvec2() => 0.0,
            pixel => (pixel.as_vec2() + 0.5).distance(center),
        };
        let mut inside: Vec<usize> = (0..region.area() as usize).filter(|&index| distance(index) <= radius).collect();
        // The bits of floats that are not negative sort as the floats do.
        inside.sort_by_cached_key(|&index| distance(index).to_bits());
        let mut weights = vec![0; region.area() as usize];
        inside.into_iter().rev().zip(1..).for_each(|(index, weight)| weights[index] = weight);
        Some(Self { region, weights })
    }

    /// The pixels that the rectangle overlaps. One of no width or height still holds the pixels that it lies on.
    pub(super) fn rectangle([a, b]: [Vec2; 2], view: [u32; 2]) -> Option<Self> {
        if a.is_nan() || b.is_nan() {
            return None;
        }
        let region = Region::between(a.min(b), a.max(b).ceil().max(a.min(b).floor() + 1.0), view)?;
        Some(Self { region, weights: vec![1; region.area() as usize] })
    }

    /// The pixels whose centres have a winding number other than 0. Points that are not finite are skipped.
    pub(super) fn lasso(points: impl Iterator<Item = Vec2>, view: [u32; 2]) -> Option<Self> {
        let points: Vec<Vec2> = points.filter(|point| point.is_finite()).collect();
        let (min, max) = (points.iter().copied().reduce(Vec2::min)?, points.iter().copied().reduce(Vec2::max)?);
        let region = Region::between(min, max.ceil(), view)?;
        let [width, height] = region.size();
        // Each edge marks, in each row that it crosses, the first pixel to its right. Summing a row gives the winding.
        let mut weights = vec![0u32; region.area() as usize];
        let centred = |point: &Vec2| point.as_dvec2() - UVec2::from(region.min).as_dvec2() - 0.5;
        for (from, to) in points.iter().map(centred).zip(points.iter().map(centred).cycle().skip(1)) {
            let [first, end] = [from.y.min(to.y), from.y.max(to.y)].map(|y| (y.ceil() as u32).min(height));
            for row in first..end {
                let x = from.x + (to.x - from.x) * (f64::from(row) - from.y) / (to.y - from.y);
                if (x.ceil() as u32) < width {
                    let mark = &mut weights[row as usize * width as usize + x.ceil() as usize];
                    *mark = mark.wrapping_add_signed(if to.y > from.y { 1 } else { -1 });
                }
            }
        }
        for row in weights.chunks_mut(width as usize) {
            let mut winding = 0u32;
            for weight in row {
                winding = winding.wrapping_add(*weight);
                *weight = u32::from(winding != 0);
            }
        }
        Some(Self { region, weights })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The weights over a view of 5 × 4 pixels.
    fn picture(footprint: Option<Footprint>) -> [[u32; 5]; 4] {
        let mut rows = [[0; 5]; 4];
        let Footprint { region, weights } = footprint.unwrap();
        for (index, &weight) in weights.iter().enumerate() {
            let pixel = region.pixel(index);
            rows[pixel.y as usize][pixel.x as usize] = weight;
        }
        rows
    }

    fn lasso(points: &[[f32; 2]]) -> Option<Footprint> {
        Footprint::lasso(points.iter().copied().map(Vec2::from), [5, 4])
    }

    #[test]
    fn weights_in_a_disc_grow_towards_the_cursor() {
        let rows = picture(Footprint::disc(Vec2::new(4.4, 1.7), 1.25, [5, 4]));
        assert_eq!(rows, [[0, 0, 0, 0, 2], [0, 0, 0, 3, 5], [0, 0, 0, 1, 4], [0; 5]]);
    }

    #[test]
    fn without_a_radius_only_the_pixel_under_the_cursor_counts() {
        for radius in [0.0, -1.0, f32::NAN] {
            let footprint = Footprint::disc(Vec2::new(2.0, 3.0), radius, [5, 4]).unwrap();
            assert_eq!((footprint.region.min, footprint.weights), ([2, 3], vec![1]));
        }
        assert_eq!(Footprint::disc(Vec2::ONE, f32::INFINITY, [5, 4]).unwrap().weights.len(), 20);
    }

    #[test]
    fn what_lies_outside_the_view_has_no_footprint() {
        for outside in [[-0.1, 1.0], [5.0, 1.0], [1.0, f32::NAN]].map(Vec2::from) {
            assert_eq!(Footprint::disc(outside, 3.0, [5, 4]), None);
            assert_eq!(Footprint::rectangle([outside; 2], [5, 4]), None);
        }
        assert_eq!(lasso(&[]), None);
    }

    #[test]
    fn a_rectangle_takes_its_corners_in_any_order() {
        let rows = picture(Footprint::rectangle([Vec2::new(3.0, 0.9), Vec2::new(-7.0, 1.1)], [5, 4]));
        assert_eq!(rows, [[1, 1, 1, 0, 0], [1, 1, 1, 0, 0], [0; 5], [0; 5]]);
    }

    #[test]
    fn a_lasso_can_be_concave_leave_the_view_and_go_around_twice() {
        let notched =
            [[-9.0, -9.0], [1.0, -9.0], [1.0, 2.0], [3.0, 2.0], [3.0, 1.0], [9.0, 1.0], [9.0, 3.0], [-9.0, 3.0]];
        let expected = [[1, 0, 0, 0, 0], [1, 0, 0, 1, 1], [1; 5], [0; 5]];
        assert_eq!(picture(lasso(&notched)), expected);
        assert_eq!(picture(lasso(&notched.repeat(2))), expected);
        let triangle = picture(lasso(&[[0.0, 0.0], [0.0, 4.2], [4.2, 0.0]]));
        assert_eq!(triangle, [[1, 1, 1, 1, 0], [1, 1, 1, 0, 0], [1, 1, 0, 0, 0], [1, 0, 0, 0, 0]]);
    }
}
