//! What a draw binds for a texture: a [page](super::pages), the texture alone, or the host's, and a sampler.

use rustc_hash::FxHashMap;
use scumble_scene::internal::TextureSource;
use scumble_scene::internal::methods::*;
use scumble_scene::{Filter, Sampler, Scene, Texels, TextureId, TextureSlot, Wrap};

use super::pages::Pages;
use super::texels;
use crate::error::{Error, Result};
use crate::gpu::{Gpu, Recorder};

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
    pub(crate) pages: Pages,
    /// Those that are bound alone, by texture and whether it is read as sRGB, each with the stamp of what it holds.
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
        &(slot, source, used): &(TextureSlot, TextureSource, Sampler),
    ) -> Result<Option<(wgpu::TextureView, wgpu::Sampler)>> {
        let view = match source {
            TextureSource::Page(page) => self.pages.array(page, slot.is_srgb()).cloned(),
            TextureSource::Own(id) if scene.texture(id)?.texels == Texels::External => host.views.get(&id).cloned(),
            TextureSource::Own(id) => Some(self.alone(recorder, scene, (id, slot.is_srgb()))?),
        };
        Ok(view.map(|view| (view, sampler(recorder.gpu, used))))
    }

    fn alone(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &Scene,
        key: (TextureId, bool),
    ) -> Result<wgpu::TextureView> {
        let stored = scene.texture_arena().at(key.0.index()).expect("the handle was just checked");
        let wanted = texels::describe(recorder.gpu, &stored.value, key.1)?;
        let fits = |view: &wgpu::TextureView| {
            let held = view.texture();
            (held.size(), held.format(), held.mip_level_count()) == (wanted.size, wanted.format, wanted.mip_level_count)
        };
        let (stamp, view) = self.resident.remove(&key).filter(|(_, view)| fits(view)).unzip();
        let view = view.unwrap_or_else(|| recorder.gpu.device.create_texture(&wanted).create_view(&Default::default()));
        texels::upload(recorder, stored, (view.texture(), 0), stamp)?;
        self.resident.insert(key, (stored.stamp, view.clone()));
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
