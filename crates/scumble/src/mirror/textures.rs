//! Textures with their mipmaps, and what a draw needs for each set of them that a material uses.

use rustc_hash::FxHashMap;
use scumble_scene::internal::{self, TextureBinding};
use scumble_scene::{Filter, Sampler, Scene, Texels, Texture, TextureId, Wrap};
use wgpu::{ShaderStages, TextureFormat};

use super::slots::{self, SLOTS, Specialisation};
use crate::error::{Error, Result, Warning};
use crate::gpu::{self, Binding, Bindings, Gpu, Part, Recorder, RenderPipelineKey, wgsl};

/// The host's textures that stand behind a scene's external ones.
#[derive(Default)]
pub(crate) struct HostTextures {
    views: FxHashMap<TextureId, wgpu::TextureView>,
    version: u64,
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

/// What a draw needs for one of the render list's texture sets.
pub(crate) struct TextureSet {
    /// For group 1.
    pub(crate) bindings: Bindings,
    /// Declares the bindings, a function to sample each slot, and which layers and custom code the material has.
    pub(crate) shader: Part,
    /// Of the textures that it binds.
    count: usize,
}

impl TextureSet {
    /// Whether it binds nothing.
    pub(crate) fn is_empty(&self) -> bool {
        self.count == 0
    }
}

#[derive(Default)]
pub(crate) struct Textures {
    /// By texture and whether it is read as sRGB, each with the stamp of what it holds.
    resident: FxHashMap<(TextureId, bool), (u64, wgpu::TextureView)>,
    samplers: FxHashMap<Sampler, wgpu::Sampler>,
    parts: FxHashMap<Specialisation, Part>,
    sets: Vec<TextureSet>,
    /// Whether any set has a material's own shader.
    pub(crate) has_shaders: bool,
    /// What was left out of any set.
    pub(crate) warning: Option<Warning>,
    /// The stamps of the scene's textures, its structure, and the host's textures.
    seen: Option<[u64; 3]>,
}

impl Textures {
    /// One of the render list's texture sets.
    pub(crate) fn set(&self, index: u32) -> &TextureSet {
        &self.sets[index as usize]
    }

    pub(super) fn update(&mut self, recorder: &mut Recorder<'_>, scene: &Scene, host: &HostTextures) -> Result<()> {
        let list = scene.render_list();
        let now = Some([scene.texture_arena().stamp(), list.structure, host.version]);
        if self.seen != now {
            self.resident.retain(|&(id, _), _| scene.texture(id).is_ok());
            (self.has_shaders, self.warning) = (list.texture_sets.iter().any(|set| set.shader.is_some()), None);
            let sets = list.texture_sets.iter().map(|set| self.prepare_set(recorder, scene, host, set));
            self.sets = sets.collect::<Result<_>>()?;
            self.seen = now;
        }
        Ok(())
    }

    fn prepare_set(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &Scene,
        host: &HostTextures,
        set: &internal::TextureSet,
    ) -> Result<TextureSet> {
        let limit = slots::most_textures(recorder.gpu);
        let mut code = Specialisation { slots: [None; SLOTS.len()], lobes: set.lobes, shader: set.shader.clone() };
        let mut pairs: Vec<(wgpu::TextureView, wgpu::Sampler)> = Vec::new();
        for (number, (slot, _)) in code.slots.iter_mut().zip(SLOTS) {
            let Some(used) = set.bindings.iter().find(|used| used.slot == slot) else { continue };
            let view = match (&scene.texture(used.texture)?.texels, host.views.get(&used.texture)) {
                (Texels::External, Some(view)) => view.clone(),
                (Texels::External, None) => continue,
                _ => self.resident_view(recorder, scene, used)?,
            };
            let sampler = self.samplers.entry(used.sampler).or_insert_with(|| sampler(recorder.gpu, used.sampler));
            let pair = (view, sampler.clone());
            // Sharing without need would make more kinds of shader.
            match pairs.iter().position(|known| set.bindings.len() > limit && *known == pair) {
                Some(shared) => *number = Some(shared as u8),
                None if pairs.len() == limit => self.warning = Some(Warning::TooManyTextures { limit }),
                None => {
                    *number = Some(pairs.len() as u8);
                    pairs.push(pair);
                }
            }
        }
        let stages = ShaderStages::FRAGMENT | ShaderStages::COMPUTE;
        let bindings = (0..).zip(&pairs).flat_map(|(number, (view, sampler))| {
            [Binding::texture(2 * number, stages, view), Binding::sampler(2 * number + 1, stages, sampler)]
        });
        let bindings = recorder.gpu.bind(&bindings.collect::<Vec<_>>());
        Ok(TextureSet { bindings, count: pairs.len(), shader: self.part(recorder.gpu, scene, code)? })
    }

    fn part(&mut self, gpu: &mut Gpu, scene: &Scene, code: Specialisation) -> Result<Part> {
        if let Some(&part) = self.parts.get(&code) {
            return Ok(part);
        }
        let source = code.source().map_err(|mut error| {
            if let Error::Shader { name: name @ None, .. } = &mut error {
                let mut users = scene.materials().filter(|(_, material)| material.shader == code.shader);
                *name = users.find_map(|(_, material)| material.name.clone());
            }
            error
        })?;
        Ok(*self.parts.entry(code).or_insert(gpu.part_of(source)))
    }

    fn resident_view(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &Scene,
        used: &TextureBinding,
    ) -> Result<wgpu::TextureView> {
        let stamp = scene.texture_arena().at(used.texture.index()).map_or(0, |stored| stored.stamp);
        let key = (used.texture, used.slot.is_srgb());
        let old = match self.resident.get(&key) {
            Some((held, view)) if *held == stamp => return Ok(view.clone()),
            old => old.map(|(_, view)| view),
        };
        let view = upload(recorder, scene.texture(used.texture)?, used.slot.is_srgb(), old)?;
        self.resident.insert(key, (stamp, view.clone()));
        Ok(view)
    }
}

fn sampler(gpu: &Gpu, sampler: Sampler) -> wgpu::Sampler {
    let filter = |filter| if filter == Filter::Linear { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        _ => wgpu::AddressMode::Repeat,
    });
    let trilinear = sampler.with_wrap(Wrap::Repeat) == Sampler::LINEAR;
    // Mesa's software driver takes many times as long over anisotropic filtering.
    let anisotropic = trilinear && gpu.device.adapter_info().device_type != wgpu::DeviceType::Cpu;
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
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
    let converted: Vec<[u32; 2]>;
    let (format, texels) = match &texture.texels {
        Texels::Rgba8(bytes) if srgb => (TextureFormat::Rgba8UnormSrgb, &bytes[..]),
        Texels::Rgba8(bytes) => (TextureFormat::Rgba8Unorm, &bytes[..]),
        Texels::Rgba32Float(values) => {
            converted = values.as_chunks().0.iter().copied().map(super::halves).collect();
            (TextureFormat::Rgba16Float, bytemuck::cast_slice(&converted))
        }
        _ => unreachable!("an external texture has nothing to upload"),
    };
    let usage =
        wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::RENDER_ATTACHMENT;
    let mut descriptor = gpu::describe_texture(&what, texture.size, format, usage);
    descriptor.mip_level_count = side.ilog2() + 1;
    let view = match old.filter(|old| (old.texture().size(), old.texture().format()) == (descriptor.size, format)) {
        Some(old) => old.clone(),
        None => recorder.gpu.device.create_texture(&descriptor).create_view(&Default::default()),
    };
    recorder.write_texture(view.texture(), texels)?;
    make_mipmaps(recorder, view.texture())?;
    Ok(view)
}

fn make_mipmaps(recorder: &mut Recorder<'_>, texture: &wgpu::Texture) -> Result<()> {
    let level = |level| gpu::mipmap(texture, level);
    for smaller in 1..texture.mip_level_count() {
        let bindings = recorder.gpu.bind_once(&[Binding::texture(0, ShaderStages::FRAGMENT, &level(smaller - 1))]);
        let shader = vec![gpu::COMMON, wgsl!("mipmaps.wgsl")];
        let key = RenderPipelineKey::covering(shader, "halve", Some(texture.format().into()));
        let pipeline = recorder.gpu.render_pipeline(key, &[&bindings])?;
        let target = level(smaller);
        let mut pass = recorder.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("mipmap"),
            color_attachments: &[Some(gpu::attachment(&target, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT)))],
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings.group, &[]);
        pass.draw(0..3, 0..1);
    }
    Ok(())
}
