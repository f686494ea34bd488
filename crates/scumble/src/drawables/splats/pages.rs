//! A cloud of splats on the GPU, in as many buffers as it fills. `project.wesl` reads them.
//!
//! A page has a header, and then each row of its splats in turn, so that neighbouring threads read neighbouring rows.

use glam::{Vec3, Vec4};
use scumble_scene::{Splat, Splats};

use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder};
use crate::gpu_scene::{ROW, Row, floats, halves, vector_and};

const LARGEST_PAGE: u64 = 512 << 20;
/// The rows of a splat before its harmonics.
const OWN_ROWS: usize = 3;

pub(super) struct Pages {
    /// Each with its number of splats.
    pub(super) all: Vec<(GrowingBuffer, u32)>,
    /// So that no others can take their identity.
    _splats: Splats,
}

/// One that is not finite is transparent.
fn own_row(splat: &Splat, row: usize) -> Row {
    let [red_green, blue] = halves(splat.color.extend(0.0).into());
    match row {
        _ if !splat.is_finite() => Row::default(),
        0 => floats(splat.position.extend(splat.opacity.clamp(0.0, 1.0))),
        1 => vector_and(splat.scale, red_green),
        _ => {
            let rotation = Vec4::from(splat.rotation).as_dvec4().try_normalize().unwrap_or(glam::DVec4::W);
            let [xy, zw] = bytemuck::cast(rotation.to_array().map(|part| (part * 32767.0).round() as i16));
            [xy, zw, blue, 0]
        }
    }
}

/// Eight of a splat's numbers, at half precision.
fn harmonics_row(coefficients: &[Vec3], row: usize) -> Row {
    let numbers: &[f32] = bytemuck::cast_slice(coefficients);
    let number = |index: usize| numbers.get(8 * row + index).copied().filter(|it| it.is_finite()).unwrap_or(0.0);
    bytemuck::cast([0, 4].map(|first| halves(std::array::from_fn(|i| number(first + i)))))
}

impl Pages {
    pub(super) fn upload(recorder: &mut Recorder<'_>, splats: &Splats) -> Result<Self> {
        let each = Splats::HARMONICS[splats.degree()];
        let rows = OWN_ROWS + (3 * each).div_ceil(8);
        let per_page = ((recorder.gpu.largest_binding().min(LARGEST_PAGE) - 512) / ROW) as usize / rows;
        let mut all = Vec::new();
        for (first, own) in (0..).step_by(per_page).zip(splats.splats().chunks(per_page)) {
            let mut page = GrowingBuffer::new("splats", wgpu::BufferUsages::STORAGE);
            let buffer = page.reset(recorder.gpu, (1 + rows * own.len()) as u64 * ROW)?;
            recorder.write(buffer, 0, &[first, own.len(), each, 0].map(|number| number as u32))?;
            for row in 0..rows {
                let value = |index: usize| match row.checked_sub(OWN_ROWS) {
                    None => own_row(&own[index], row),
                    Some(row) => harmonics_row(&splats.harmonics()[(first + index) * each..][..each], row),
                };
                recorder.write_with(buffer, (1 + row * own.len()) as u64 * ROW, own.len(), |part| part.map(value))?;
            }
            all.push((page, own.len() as u32));
        }
        Ok(Self { all, _splats: splats.clone() })
    }
}
