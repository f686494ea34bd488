//! Uploads a texture's texels, and makes its mipmaps.

use scumble_scene::internal::Stored;
use scumble_scene::{BlockFormat, Compressed, Texels, Texture};
use wgpu::{AstcBlock, AstcChannel, TextureFormat, TextureUsages};

use super::rows::halves;
use crate::error::{Error, Result};
use crate::gpu::{self, Gpu, Inputs, Recorder, Region, RenderState};

/// A texture, and one of its layers.
type Layer<'a> = (&'a wgpu::Texture, u32);

/// The first of a texture's compressed copies that the device can read.
fn readable<'a>(gpu: &Gpu, texture: &'a Texture) -> Option<(&'a Compressed, TextureFormat)> {
    let format = |compressed: &Compressed| match compressed.format {
        BlockFormat::Bc7 => Some(TextureFormat::Bc7RgbaUnorm),
        BlockFormat::Astc4x4 => Some(TextureFormat::Astc { block: AstcBlock::B4x4, channel: AstcChannel::Unorm }),
        _ => None,
    };
    let mut all = texture.compressed.iter().filter_map(|compressed| Some((compressed, format(compressed)?)));
    all.find(|(_, format)| gpu.features.contains(format.required_features()))
}

/// What a texture is on the GPU, if that can hold it.
pub(super) fn describe(gpu: &Gpu, texture: &Texture, srgb: bool) -> Result<wgpu::TextureDescriptor<'static>> {
    let side = texture.size[0].max(texture.size[1]);
    let what = texture.name.as_ref().map_or("a texture".into(), |name| format!("texture {name:?}"));
    Error::check_limit(&what, side.into(), gpu.limits.max_texture_dimension_2d.into(), "pixels to a side")?;
    let (format, mip_level_count, usage) = match (readable(gpu, texture), &texture.texels) {
        (Some((compressed, format)), _) => (format, compressed.levels.len() as u32, TextureUsages::empty()),
        (None, Texels::Rgba8(_)) => (TextureFormat::Rgba8Unorm, side.ilog2() + 1, TextureUsages::RENDER_ATTACHMENT),
        (None, _) => (TextureFormat::Rgba16Float, side.ilog2() + 1, TextureUsages::RENDER_ATTACHMENT),
    };
    let format = if srgb { format.add_srgb_suffix() } else { format };
    let usage = usage | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    Ok(wgpu::TextureDescriptor {
        mip_level_count,
        ..gpu::describe_texture("material texture", texture.size, format, usage)
    })
}

/// Uploads what has changed of a texture since the stamp that a layer holds; with `None`, all of it.
pub(super) fn upload(
    recorder: &mut Recorder<'_>,
    stored: &Stored<Texture>,
    held: Layer<'_>,
    stamp: Option<u64>,
) -> Result<()> {
    let (texture, mut around) = (&stored.value, None::<Region>);
    if let Some((compressed, _)) = readable(recorder.gpu, texture) {
        for (level, blocks) in (0..).zip(&compressed.levels).filter(|_| stamp != Some(stored.stamp)) {
            let size = texture.size.map(|side| (side >> level).max(1).next_multiple_of(4));
            recorder.write_mipmap(held, level, Region::of_size(size), blocks)?;
        }
        return Ok(());
    }
    let Some(written) = stamp.and_then(|stamp| stored.written_since(stamp)) else {
        write(recorder, held, Region::of_size(texture.size), &texture.texels)?;
        return make_mipmaps(recorder, held, Region::of_size(texture.size));
    };
    for region in written.map(|[x, y]| Region { min: [x.start, y.start], max: [x.end, y.end] }) {
        write(recorder, held, region, &texture.crop(region.min, region.size())?.texels)?;
        let Region { min, max } = around.unwrap_or(region);
        around = Some(Region {
            min: [0, 1].map(|i| min[i].min(region.min[i])),
            max: [0, 1].map(|i| max[i].max(region.max[i])),
        });
    }
    around.map_or(Ok(()), |around| make_mipmaps(recorder, held, around))
}

fn write(recorder: &mut Recorder<'_>, texture: Layer<'_>, region: Region, texels: &Texels) -> Result<()> {
    match texels {
        Texels::Rgba8(bytes) => recorder.write_texture(texture, region, bytes),
        Texels::Rgba32Float(values) => {
            let converted: Vec<[u32; 2]> = values.as_chunks().0.iter().copied().map(halves).collect();
            recorder.write_texture(texture, region, bytemuck::cast_slice(&converted))
        }
        _ => unreachable!("an external texture has nothing to upload"),
    }
}

/// Makes the texels of the smaller mipmaps that depend on a region of the first.
fn make_mipmaps(recorder: &mut Recorder<'_>, layer: Layer<'_>, mut region: Region) -> Result<()> {
    let (texture, level) = (layer.0, |level| gpu::mipmap(layer, level));
    for smaller in 1..texture.mip_level_count() {
        let inputs = Inputs::transient().bind("larger", &level(smaller - 1));
        let state = RenderState::fullscreen("gpu_scene::mipmaps::halve", Some(texture.format().into()));
        let pipeline = recorder.render_pipeline(state, &[&inputs])?;
        let (target, size) = (level(smaller), [texture.width(), texture.height()].map(|side| (side >> smaller).max(1)));
        // Where a side is odd, a texel takes a share of three.
        region.min = region.min.map(|at| (at / 2).saturating_sub(1));
        region.max = [0, 1].map(|axis| (region.max[axis] / 2 + 2).min(size[axis]));
        let mut pass = recorder.render_pass("mipmaps", &[gpu::attachment(&target, wgpu::LoadOp::Load)], None);
        region.restrict(&mut pass, size);
        pipeline.draw_fullscreen(&mut pass);
    }
    Ok(())
}
