//! Textures that a frame draws into before the host's, shared by views of about the same size.

use super::Gpu;
use super::cache::{Cache, Clock};

/// While a window is being resized, textures grow in steps of this many pixels, not in every frame.
const STEP: u32 = 256;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    label: &'static str,
    size: [u32; 2],
    layers: Vec<(wgpu::TextureFormat, u32)>,
}

#[derive(Default)]
pub(super) struct TexturePool {
    targets: Cache<Key, Vec<wgpu::TextureView>>,
    scratch: Cache<(&'static str, [u32; 2]), ScratchTexture>,
}

/// A texture that compute passes write.
#[derive(Clone)]
pub(crate) struct ScratchTexture {
    pub(crate) whole: wgpu::TextureView,
    pub(crate) levels: Vec<wgpu::TextureView>,
}

impl TexturePool {
    pub(super) fn sweep(&mut self, clock: &Clock) {
        self.targets.sweep(clock);
        self.scratch.sweep(clock);
    }
}

impl Gpu {
    /// A storage texture of at least `size`, each of whose mipmaps is exactly half the one before. Its contents last
    /// only until the next use of the label.
    pub(crate) fn scratch_texture(
        &mut self,
        label: &'static str,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        levels: u32,
    ) -> ScratchTexture {
        let needed = size.map(|side| side.next_multiple_of(STEP.max(1 << (levels - 1))));
        let create = |_: &_| {
            let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::TEXTURE_BINDING;
            let descriptor =
                wgpu::TextureDescriptor { mip_level_count: levels, ..describe(label, needed, format, usage) };
            let texture = self.device.create_texture(&descriptor);
            let levels = (0..levels).map(|level| mipmap(&texture, level)).collect();
            ScratchTexture { whole: texture.create_view(&Default::default()), levels }
        };
        self.textures.scratch.get_or_insert(&self.clock, (label, needed), create).clone()
    }

    /// A texture for each format and sample count, all of one size, which is at least `size`. Draw into their top left
    /// corner. Their contents last only until the next use of the label.
    pub(crate) fn targets(
        &mut self,
        label: &'static str,
        size: [u32; 2],
        layers: &[(wgpu::TextureFormat, u32)],
    ) -> Vec<wgpu::TextureView> {
        let limit = self.limits.max_texture_dimension_2d;
        let alike = || self.textures.targets.keys().filter(|key| key.label == label && key.layers == layers);
        let fits = |key: &&Key| (0..2).all(|axis| (size[axis]..=size[axis] + 2 * STEP).contains(&key.size[axis]));
        let size = match alike().filter(fits).min_by_key(|key| key.size) {
            Some(key) => key.size,
            None if alike().next().is_some() => size.map(|side| side.next_multiple_of(STEP).min(limit)),
            None => size,
        };
        self.targets_of_size(label, size, layers)
    }

    /// The same at exactly this size, for textures that share a pass with others.
    pub(crate) fn targets_of_size(
        &mut self,
        label: &'static str,
        size: [u32; 2],
        layers: &[(wgpu::TextureFormat, u32)],
    ) -> Vec<wgpu::TextureView> {
        let key = Key { label, size, layers: layers.to_vec() };
        let views = layers.iter().map(|&(format, samples)| {
            let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
            usage.set(wgpu::TextureUsages::COPY_SRC, samples == 1);
            usage.set(wgpu::TextureUsages::COPY_DST, samples == 1 && format.has_depth_aspect());
            let descriptor = wgpu::TextureDescriptor { sample_count: samples, ..describe(label, size, format, usage) };
            self.device.create_texture(&descriptor).create_view(&Default::default())
        });
        self.textures.targets.get_or_insert(&self.clock, key, |_| views.collect()).clone()
    }
}

/// A single-sampled 2D texture without mipmaps.
pub(crate) fn describe(
    label: &str,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// A view of one mipmap alone.
pub(crate) fn mipmap(texture: &wgpu::Texture, level: u32) -> wgpu::TextureView {
    let descriptor =
        wgpu::TextureViewDescriptor { base_mip_level: level, mip_level_count: Some(1), ..Default::default() };
    texture.create_view(&descriptor)
}
