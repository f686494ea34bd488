//! A volume's colours on the GPU. They are laid out over its window, so moving that uploads nothing.
//!
//! A composite has the integral of its densities, from which a shader gets their mean between any two values. So a thin shell of the
//! transfer function shows whole, wherever the steps fall (Engel, Kraus and Ertl, 2001).

use glam::Vec4;
use scumble_scene::{Color, ColorMap, Volume, VolumeMode};

use super::grid::{Grid, GridKey};
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder};

/// `BINS` in `records.wesl`.
const BINS: usize = 256;

pub(super) struct Palette {
    pub(super) buffer: GrowingBuffer,
    pub(super) grid: GridKey,
    /// The map that it is drawn with.
    pub(super) map: ColorMap,
    rows: Vec<Vec4>,
}

/// In a hundredth of the diagonal, of what has this opacity there.
fn extinction(opacity: f32) -> f32 {
    -(1.0 - opacity.min(0.9999)).ln()
}

fn opacity_at(points: &[[f32; 2]], place: f32) -> f32 {
    let after = points.partition_point(|&[own, _]| own <= place);
    let ([start, from], [end, to]) = (points[after.saturating_sub(1)], points[after.min(points.len() - 1)]);
    if end > start { from + (to - from) * (place - start) / (end - start) } else { from }
}

fn rows_of(volume: &Volume, map: &ColorMap, labels: &[i64]) -> Vec<Vec4> {
    let (opacity, straight) = (volume.opacity_in_effect(), |color: Color| Vec4::from(color.to_array()));
    let density =
        |color: Color, opacity: f32| straight(color.with_alpha(1.0)) * extinction(opacity * color.a.clamp(0.0, 1.0));
    let of_label = |&label: &i64| {
        let is_listed = map.categories.iter().any(|category| i64::from(category.value) == label);
        match (is_listed || (map.categories.is_empty() && label != 0), volume.mode) {
            (false, _) => Vec4::ZERO,
            (true, VolumeMode::Composite) => density(map.color_of(label as f64), opacity[opacity.len() - 1][1]),
            (true, _) => straight(map.color_of(label as f64)),
        }
    };
    let at = |place: f32| density(map.palette.at(place.into()), opacity_at(&opacity, place));
    match volume.mode {
        _ if !labels.is_empty() => labels.iter().map(of_label).collect(),
        VolumeMode::Surface => vec![straight(map.color_of(volume.level_in_effect()))],
        // The densities below and above the window, and then the integral up to the end of each bin.
        VolumeMode::Composite => {
            let sums = (0..BINS).scan(Vec4::ZERO, |sum, bin| {
                *sum += at((bin as f32 + 0.5) / BINS as f32);
                Some(*sum)
            });
            [at(0.0), at(1.0), Vec4::ZERO].into_iter().chain(sums).collect()
        }
        _ => (0..=BINS).map(|step| straight(map.palette.at(step as f64 / BINS as f64))).collect(),
    }
}

impl Palette {
    /// Uploads a volume's colours, unless an earlier palette has them.
    pub(super) fn update(
        recorder: &mut Recorder<'_>,
        earlier: Option<Self>,
        volume: &Volume,
        grid: &Grid,
    ) -> Result<Self> {
        let map = volume.color_map_in_effect();
        let rows = rows_of(volume, &map, &grid.labels);
        let buffer = match earlier.filter(|earlier| earlier.rows == rows) {
            Some(earlier) => earlier.buffer,
            None => {
                let mut buffer = GrowingBuffer::new("colours of a volume", wgpu::BufferUsages::empty());
                recorder.write(buffer.reset(recorder.gpu, size_of_val(&rows[..]) as u64)?, 0, &rows)?;
                buffer
            }
        };
        Ok(Self { buffer, grid: GridKey::of(volume), map, rows })
    }
}
