//! Voxels on the GPU: a texture that any device can filter, and the range of its texels around each brick.
//!
//! Bytes that fill much of their range stay bytes. Other values become halves, measured from where the window starts, so that they
//! keep most digits where those show. The texel of a label is its place among the labels that occur.

use std::collections::BTreeSet;

use half::f16;
use rayon::prelude::*;
use scumble_scene::internal::methods::*;
use scumble_scene::{ColorScale, ScalarValues, Volume, Voxels};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::error::{Error, Result};
use crate::gpu::{self, GrowingBuffer, Inputs, Recorder, Region, Workgroups};

/// `BRICK` in `records.wesl`.
const BRICK: u32 = 8;
/// The bits of the half that stands for the first label, and how many halves from there on are finite.
const FIRST_LABEL: u16 = 0x400;
const MOST_LABELS: u64 = 0x7c00 - FIRST_LABEL as u64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct GridKey {
    voxels: usize,
    has_labels: bool,
}

impl GridKey {
    pub(super) fn of(volume: &Volume) -> Self {
        Self {
            voxels: volume.voxels.identity(),
            has_labels: volume.color_map_in_effect().scale == ColorScale::Categories,
        }
    }
}

pub(super) struct Grid {
    pub(super) texture: wgpu::TextureView,
    pub(super) bricks: GrowingBuffer,
    /// A value is a texel times the first, plus the second.
    pub(super) decoding: [f64; 2],
    /// Ascending; none unless it is a label map.
    pub(super) labels: Vec<i64>,
    /// So that no others can take their identity.
    _voxels: Voxels,
}

fn label_at(voxels: &Voxels, index: usize) -> i64 {
    voxels.value(index).map_or(0, |value| value.round_ties_even() as i64)
}

/// Fails as soon as there are too many.
fn labels_of(voxels: &Voxels) -> Result<Vec<i64>> {
    let check = |labels: BTreeSet<i64>| {
        Error::check_limit("a label map", labels.len() as u64, MOST_LABELS, "labels").map(|()| labels)
    };
    let (count, share) = (voxels.stored().len(), 1 << 16);
    let of_share = |first: usize| {
        let mut last = None;
        let labels = (first..count.min(first + share)).map(|index| label_at(voxels, index));
        check(labels.filter(|&label| last.replace(label) != Some(label)).collect())
    };
    let all =
        (0..count).into_par_iter().step_by(share).map(of_share).try_reduce(BTreeSet::new, |a, b| check(&a | &b))?;
    Ok(all.into_iter().collect())
}

impl Grid {
    pub(super) fn upload(recorder: &mut Recorder<'_>, voxels: &Voxels, key: GridKey) -> Result<Self> {
        let (size @ [width, height, depth], limit) = (voxels.size(), recorder.gpu.limits.max_texture_dimension_3d);
        Error::check_limit("a volume", width.max(height).max(depth).into(), limit.into(), "voxels to a side")?;
        let labels = if key.has_labels { labels_of(voxels)? } else { Vec::new() };
        let ([least, greatest], [slope, intercept]) = (voxels.range(), voxels.get_rescale());
        let bytes = match voxels.stored() {
            ScalarValues::U8(bytes) if labels.is_empty() && slope > 0.0 && greatest - least >= 128.0 * slope => {
                Some(bytes)
            }
            _ => None,
        };
        let start = voxels.survey().window[0];
        let unit =
            Some(((greatest - start).max(start - least) / 32768.0).log2().ceil().exp2()).filter(|it| it.is_normal());
        let decoding @ [unit, start] =
            if bytes.is_some() { [255.0 * slope, intercept] } else { [unit.unwrap_or(1.0), start] };
        let texel = |index: usize| {
            if labels.is_empty() {
                let value = voxels.value(index).unwrap_or(least).max(least).min(greatest);
                return f16::from_f32(((value - start) / unit) as f32);
            }
            let own = label_at(voxels, index);
            f16::from_bits(FIRST_LABEL + labels.partition_point(|&label| label < own) as u16)
        };

        let format = if bytes.is_some() { TextureFormat::R8Unorm } else { TextureFormat::R16Float };
        let mut descriptor = gpu::describe_texture(
            "voxels",
            [width, height],
            format,
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        );
        (descriptor.dimension, descriptor.size.depth_or_array_layers) = (wgpu::TextureDimension::D3, depth);
        let texture = recorder.gpu.device.create_texture(&descriptor);
        let (area, region, mut halves) =
            (width as usize * height as usize, Region::of_size([width, height]), Vec::new());
        for z in (0..depth).take_while(|_| !recorder.gpu.is_warming).collect::<Vec<_>>() {
            let slice = z as usize * area..(z as usize + 1) * area;
            if bytes.is_none() {
                slice.clone().into_par_iter().with_min_len(1 << 14).map(texel).collect_into_vec(&mut halves);
            }
            recorder.write_texture(
                (&texture, z),
                region,
                bytes.map_or(bytemuck::cast_slice(&halves), |bytes| &bytes[slice]),
            )?;
        }

        let (texture, counts) = (texture.create_view(&Default::default()), size.map(|side| side.div_ceil(BRICK)));
        let mut bricks = GrowingBuffer::new("bricks of voxels", BufferUsages::STORAGE);
        let buffer = bricks.reset(recorder.gpu, 4 * counts.map(u64::from).iter().product::<u64>())?;
        let inputs = Inputs::transient().bind("voxels", &texture).bind("bricks", buffer);
        let workgroups = Workgroups::Grid([counts[0].div_ceil(8), counts[1].div_ceil(8), counts[2]]);
        recorder.compute("bricks", "drawables::volume::bricks::measure_bricks", &[&inputs], workgroups)?;
        Ok(Self { texture, bricks, decoding, labels, _voxels: voxels.clone() })
    }
}
