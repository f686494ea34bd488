//! Textures that a frame draws into before the host's, shared by views of about the same size.

use super::cache::{Cache, Clock};
use super::{Gpu, Recorder};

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
    samples: Cache<(&'static str, [u32; 2], u32), wgpu::TextureView>,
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
        self.samples.sweep(clock);
    }
}

impl Gpu {
    /// A storage texture of at least `size`, each of whose mipmaps is exactly half the one before. One with no others can be
    /// drawn into too. Its contents last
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
            let mut usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::TEXTURE_BINDING;
            usage |= wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST;
            usage.set(wgpu::TextureUsages::RENDER_ATTACHMENT, levels == 1);
            let descriptor =
                wgpu::TextureDescriptor { mip_level_count: levels, ..describe(label, needed, format, usage) };
            let texture = self.device.create_texture(&descriptor);
            let levels = (0..levels).map(|level| mipmap((&texture, 0), level)).collect();
            ScratchTexture { whole: texture.create_view(&Default::default()), levels }
        };
        self.textures.scratch.get_or_insert(&self.clock, (label, needed), create).clone()
    }

    /// The same with a layer for each sample of a pixel, and no mipmaps.
    pub(crate) fn scratch_samples(
        &mut self,
        label: &'static str,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        samples: u32,
    ) -> wgpu::TextureView {
        let needed = size.map(|side| side.next_multiple_of(STEP).min(self.limits.max_texture_dimension_2d));
        let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::TEXTURE_BINDING;
        let create = |_: &_| create_array(&self.device, describe(label, needed, format, usage), samples);
        self.textures.samples.get_or_insert(&self.clock, (label, needed, samples), create).clone()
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

fn create_array(device: &wgpu::Device, mut descriptor: wgpu::TextureDescriptor<'_>, layers: u32) -> wgpu::TextureView {
    descriptor.size.depth_or_array_layers = layers;
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    device.create_texture(&descriptor).create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}

impl Recorder<'_> {
    /// Gives an array of textures like this one at least so many layers, and at `most` so many, and keeps its contents. Returns
    /// whether it is another now.
    pub(crate) fn reserve_layers(
        &mut self,
        array: &mut Option<wgpu::TextureView>,
        mut descriptor: wgpu::TextureDescriptor<'_>,
        layers: u32,
        most: u32,
    ) -> bool {
        let held = array.as_ref().map_or(0, |array| array.texture().depth_or_array_layers());
        if layers <= held {
            return false;
        }
        descriptor.usage |= wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST;
        let new = create_array(&self.gpu.device, descriptor, (held + held / 2).min(most).max(layers));
        if let Some(old) = array.replace(new.clone()) {
            for mip_level in 0..old.texture().mip_level_count() {
                let [from, to] =
                    [&old, &new].map(|it| wgpu::TexelCopyTextureInfo { mip_level, ..it.texture().as_image_copy() });
                let size = old.texture().size().mip_level_size(mip_level, wgpu::TextureDimension::D2);
                self.commands.copy_texture_to_texture(from, to, size.physical_size(old.texture().format()));
            }
        }
        true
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

/// A view of one mipmap of one layer.
pub(crate) fn mipmap((texture, layer): (&wgpu::Texture, u32), level: u32) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_mip_level: level,
        mip_level_count: Some(1),
        base_array_layer: layer,
        array_layer_count: Some(1),
        ..Default::default()
    })
}
