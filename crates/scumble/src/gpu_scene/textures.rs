//! Textures with their mipmaps and samplers. Each is uploaded when a material first reads it.

use rustc_hash::FxHashMap;
use scumble_scene::internal::TextureBinding;
use scumble_scene::internal::methods::*;
use scumble_scene::{Filter, Sampler, Scene, Texels, Texture, TextureId, Wrap};
use wgpu::TextureFormat;

use super::rows::halves;
use crate::error::{Error, Result};
use crate::gpu::{self, Gpu, Inputs, Recorder, Region, RenderState};

/// The host's textures that stand behind a scene's external ones.
#[derive(Clone, Default)]
pub(crate) struct HostTextures {
    views: FxHashMap<TextureId, wgpu::TextureView>,
    /// Grows with every change.
    pub(crate) version: u64,
}

impl HostTextures {
    pub(crate) fn insert(&mut self, id: TextureId, view: &wgpu::TextureView) -> Result<()> {
        let texture = view.texture();
        let cause = if !texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING) {
            "it lacks TEXTURE_BINDING usage"
        } else if texture.format().sample_type(None, None) != Some(wgpu::TextureSampleType::Float { filterable: true })
        {
            "its format cannot be filtered"
        } else if texture.sample_count() != 1 || texture.dimension() != wgpu::TextureDimension::D2 {
            "it is not a single-sampled 2D texture"
        } else {
            self.version += u64::from(self.views.insert(id, view.clone()).as_ref() != Some(view));
            return Ok(());
        };
        Err(Error::HostTexture { role: "material texture", cause: cause.into() })
    }

    pub(crate) fn remove(&mut self, id: TextureId) {
        self.version += u64::from(self.views.remove(&id).is_some());
    }
}

#[derive(Default)]
pub(crate) struct Textures {
    /// By texture and whether it is read as sRGB, each with the stamp of what it holds.
    resident: FxHashMap<(TextureId, bool), (u64, wgpu::TextureView)>,
}

impl Textures {
    /// Frees those that the scene has removed.
    pub(crate) fn sweep(&mut self, scene: &Scene) {
        self.resident.retain(|&(id, _), _| scene.texture(id).is_ok());
    }

    /// `None` for an external texture that the host has not bound.
    pub(crate) fn get(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &Scene,
        host: &HostTextures,
        used: &TextureBinding,
    ) -> Result<Option<(wgpu::TextureView, wgpu::Sampler)>> {
        let view = match scene.texture(used.texture)?.texels {
            Texels::External => host.views.get(&used.texture).cloned(),
            _ => Some(self.resident_view(recorder, scene, used)?),
        };
        Ok(view.map(|view| (view, sampler(recorder.gpu, used.sampler))))
    }

    fn resident_view(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &Scene,
        used: &TextureBinding,
    ) -> Result<wgpu::TextureView> {
        let texture = scene.texture(used.texture)?;
        let stored = scene.texture_arena().at(used.texture.index()).expect("the handle was just checked");
        let (stamp, key) = (stored.stamp, (used.texture, used.slot.is_srgb()));
        let old = self.resident.get(&key);
        let view = match old.and_then(|(held, view)| Some((view, stored.written_since(*held)?))) {
            Some((view, written)) => {
                let regions = written.map(|[x, y]| Region { min: [x.start, y.start], max: [x.end, y.end] });
                rewrite(recorder, texture, view.texture(), regions)?;
                view.clone()
            }
            None => upload(recorder, texture, used.slot.is_srgb(), old.map(|(_, view)| view))?,
        };
        self.resident.insert(key, (stamp, view.clone()));
        Ok(view)
    }
}

fn sampler(gpu: &mut Gpu, sampler: Sampler) -> wgpu::Sampler {
    let filter = |filter| if filter == Filter::Linear { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        _ => wgpu::AddressMode::Repeat,
    });
    let trilinear = sampler.with_wrap(Wrap::Repeat) == Sampler::LINEAR;
    // Mesa's software driver takes many times as long over anisotropic filtering.
    let anisotropic = trilinear && !gpu.is_software;
    gpu.sampler(wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: filter(sampler.magnify),
        min_filter: filter(sampler.minify),
        mipmap_filter: match sampler.mipmaps {
            Some(Filter::Linear) => wgpu::MipmapFilterMode::Linear,
            _ => wgpu::MipmapFilterMode::Nearest,
        },
        // Not 0, which would choose the magnifying filter at every size.
        lod_max_clamp: if sampler.mipmaps.is_some() { 32.0 } else { 0.25 },
        anisotropy_clamp: if anisotropic { 8 } else { 1 },
        ..Default::default()
    })
}

/// Uploads a texture, into `old` if that has the right size and format.
fn upload(
    recorder: &mut Recorder<'_>,
    texture: &Texture,
    srgb: bool,
    old: Option<&wgpu::TextureView>,
) -> Result<wgpu::TextureView> {
    let side = texture.size[0].max(texture.size[1]);
    let what = texture.name.as_ref().map_or("a texture".into(), |name| format!("texture {name:?}"));
    Error::check_limit(&what, side.into(), recorder.gpu.limits.max_texture_dimension_2d.into(), "pixels to a side")?;
    let format = match texture.texels {
        Texels::Rgba8(_) if srgb => TextureFormat::Rgba8UnormSrgb,
        Texels::Rgba8(_) => TextureFormat::Rgba8Unorm,
        _ => TextureFormat::Rgba16Float,
    };
    let usage =
        wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::RENDER_ATTACHMENT;
    let mut descriptor = gpu::describe_texture(&what, texture.size, format, usage);
    descriptor.mip_level_count = side.ilog2() + 1;
    let view = match old.filter(|old| (old.texture().size(), old.texture().format()) == (descriptor.size, format)) {
        Some(old) => old.clone(),
        None => recorder.gpu.device.create_texture(&descriptor).create_view(&Default::default()),
    };
    write(recorder, view.texture(), Region::of_size(texture.size), &texture.texels)?;
    make_mipmaps(recorder, view.texture(), Region::of_size(texture.size))?;
    Ok(view)
}

/// Uploads some rectangles of a texture again.
fn rewrite(
    recorder: &mut Recorder<'_>,
    texture: &Texture,
    held: &wgpu::Texture,
    regions: impl Iterator<Item = Region>,
) -> Result<()> {
    let mut around: Option<Region> = None;
    for region in regions {
        write(recorder, held, region, &texture.crop(region.min, region.size())?.texels)?;
        let Region { min, max } = around.unwrap_or(region);
        around = Some(Region {
            min: [0, 1].map(|i| min[i].min(region.min[i])),
            max: [0, 1].map(|i| max[i].max(region.max[i])),
        });
    }
    around.map_or(Ok(()), |around| make_mipmaps(recorder, held, around))
}

fn write(recorder: &mut Recorder<'_>, texture: &wgpu::Texture, region: Region, texels: &Texels) -> Result<()> {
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
fn make_mipmaps(recorder: &mut Recorder<'_>, texture: &wgpu::Texture, mut region: Region) -> Result<()> {
    let level = |level| gpu::mipmap(texture, level);
    for smaller in 1..texture.mip_level_count() {
        let inputs = Inputs::transient().bind("larger", &level(smaller - 1));
        let state = RenderState::fullscreen("gpu_scene::mipmaps::halve", Some(texture.format().into()));
        let pipeline = recorder.render_pipeline(state, &[&inputs])?;
        let (target, size) = (level(smaller), [texture.width(), texture.height()].map(|side| (side >> smaller).max(1)));
        // Where a side is odd, a texel takes a share of three.
        region.min = region.min.map(|at| (at / 2).saturating_sub(1));
        region.max = [0, 1].map(|axis| (region.max[axis] / 2 + 2).min(size[axis]));
        let mut pass = recorder.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("mipmap"),
            color_attachments: &[Some(gpu::attachment(&target, wgpu::LoadOp::Load))],
            ..Default::default()
        });
        region.restrict(&mut pass, size);
        pipeline.draw_fullscreen(&mut pass);
    }
    Ok(())
}
