//! Prefilters a panorama on the GPU: onto a cube, down that cube's mipmaps, and from those into each roughness.

use glam::Vec4;
use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;
use scumble_scene::internal::PanoramaImage;
use wgpu::{TextureUsages, TextureViewDimension};

use crate::error::Result;
use crate::gpu::Region;
use crate::gpu::{self, Inputs, Recorder, Workgroups};

crate::shader::shared_struct! {
    struct Filtering = "passes::environment::prefilter::Filtering" {
        roughness: f32,
        samples: u32,
        weighted: u32,
    }
}

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
/// A larger panorama is averaged down to this many pixels to a side, which every device allows.
const LARGEST: u32 = 8192;
/// The side of a workgroup, and so of the smallest level.
const SMALLEST: u32 = 8;
/// Of the result. Beyond these it stops a level early, as a sun needs the finer texels to end its light sharply.
const LEAST_LEVELS: u32 = 5;
/// The most that a texel holds, which leaves half precision room for rounding.
const BRIGHTEST: f32 = 60_000.0;

pub(super) struct Filtered {
    /// Level `n` of `count` is for the roughness `(n / (count - 1))^(4/3)`.
    pub(super) cube: wgpu::TextureView,
    pub(super) panorama: wgpu::TextureView,
    /// What both must be multiplied by: the sun is too bright for half precision.
    pub(super) scale: f32,
}

/// What a level of a cube is filled from.
enum Source<'a> {
    Panorama(&'a wgpu::TextureView),
    Radiance { first_level: u32, levels: u32 },
}

impl Filtered {
    pub(super) fn new(recorder: &mut Recorder<'_>, image: &PanoramaImage, sampler: &wgpu::Sampler) -> Result<Self> {
        let _span = tracing::debug_span!("filter_environment").entered();
        let brightness = image.pixels.iter().map(|&[r, g, b, _]| r.max(g).max(b));
        let (peak, sum) = brightness.fold((0f32, 0.0), |(peak, sum), value| (peak.max(value), sum + f64::from(value)));
        let scale = (peak / BRIGHTEST).max(1.0);
        let panorama = upload(recorder, image, scale)?;
        let width = panorama.texture().width().max(2 * panorama.texture().height());
        let side = (width / 4).next_power_of_two().clamp(128, 512);
        let levels = (side / SMALLEST).ilog2() + 1;
        let (radiance, cube) =
            (new_cube(recorder, side, levels), new_cube(recorder, side, (levels - 1).max(LEAST_LEVELS)));

        let mut fill = |source: Source<'_>, target: &wgpu::Texture, level: u32, roughness: f32, samples: u32| {
            let filtering = Filtering { roughness, samples, weighted: (*target == radiance).into() };
            let inputs = Inputs::transient()
                .bind("filtering", &recorder.uniform("filtering", &filtering)?)
                .bind("linear", sampler)
                .bind("faces", &view(target, TextureViewDimension::D2Array, level, 1));
            let (entry, inputs) = match source {
                Source::Panorama(image) => {
                    ("passes::environment::prefilter::project_panorama", inputs.bind("panorama", image))
                }
                Source::Radiance { first_level, levels } => {
                    let cube = view(&radiance, TextureViewDimension::Cube, first_level, levels);
                    ("passes::environment::prefilter::convolve", inputs.bind("radiance", &cube))
                }
            };
            let across = (side >> level) / SMALLEST;
            recorder.compute("environment", entry, &[&inputs], Workgroups::Grid([across, across, 6]))
        };
        let of_radiance = |first_level, levels| Source::Radiance { first_level, levels };

        // A small bright light, such as the sun, must not fall between samples, or show their pattern.
        let harsh = f64::from(peak) > 100.0 * sum / image.pixels.len() as f64;
        let grid = width.div_ceil(4 * side) + u32::from(harsh);
        fill(Source::Panorama(&panorama), &radiance, 0, 0.0, grid)?;
        for level in 1..levels {
            fill(of_radiance(level - 1, 1), &radiance, level, 0.0, 1)?;
        }
        fill(of_radiance(0, 1), &cube, 0, 0.0, 1)?;
        let samples_per_face = if harsh { 1 << 20 } else { 4 * side * side };
        for level in 1..cube.mip_level_count() {
            let roughness = (level as f32 / (cube.mip_level_count() - 1) as f32).powf(4.0 / 3.0);
            let samples = (samples_per_face / (side >> level).pow(2)).clamp(16, 1024);
            fill(of_radiance(0, levels), &cube, level, roughness, samples)?;
        }
        Ok(Self { cube: view(&cube, TextureViewDimension::Cube, 0, cube.mip_level_count()), panorama, scale })
    }
}

/// Uploads a panorama divided by `scale`, as the means of blocks of pixels if it is too large.
fn upload(recorder: &mut Recorder<'_>, image: &PanoramaImage, scale: f32) -> Result<wgpu::TextureView> {
    let largest = LARGEST.min(recorder.gpu.limits.max_texture_dimension_2d);
    let [block_width, block_height] = image.size.map(|side| side.div_ceil(largest) as usize);
    let full_width = image.size[0] as usize;
    let (width, height) = (full_width.div_ceil(block_width), (image.size[1] as usize).div_ceil(block_height));
    let mut texels = vec![f16::ZERO; 4 * width * height];
    texels.par_chunks_mut(4 * width).zip(image.pixels.par_chunks(full_width * block_height)).for_each(|(row, band)| {
        let mut means = vec![Vec4::ZERO; width];
        for line in band.chunks(full_width) {
            for (mean, block) in means.iter_mut().zip(line.chunks(block_width)) {
                let weight = 1.0 / (scale * (block.len() * band.len() / full_width) as f32);
                block.iter().for_each(|&pixel| *mean += Vec4::from(pixel).with_w(0.0) * weight);
            }
        }
        row.convert_from_f32_slice(bytemuck::cast_slice(&means));
    });
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let descriptor = gpu::describe_texture("panorama", [width as u32, height as u32], FORMAT, usage);
    let texture = recorder.gpu.device.create_texture(&descriptor);
    recorder.write_texture(
        (&texture, 0),
        Region::of_size([texture.width(), texture.height()]),
        bytemuck::cast_slice(&texels),
    )?;
    Ok(texture.create_view(&Default::default()))
}

fn new_cube(recorder: &Recorder<'_>, side: u32, levels: u32) -> wgpu::Texture {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING;
    let mut descriptor = gpu::describe_texture("environment", [side; 2], FORMAT, usage);
    (descriptor.size.depth_or_array_layers, descriptor.mip_level_count) = (6, levels);
    recorder.gpu.device.create_texture(&descriptor)
}

fn view(cube: &wgpu::Texture, dimension: TextureViewDimension, first_level: u32, levels: u32) -> wgpu::TextureView {
    cube.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(dimension),
        base_mip_level: first_level,
        mip_level_count: Some(levels),
        ..Default::default()
    })
}
