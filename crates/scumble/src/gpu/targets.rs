//! Textures that a frame draws into before the host's, shared by views of about the same size.

use super::Gpu;
use super::cache::Cache;

/// While a window is being resized, textures grow in steps of this many pixels, not in every frame.
const STEP: u32 = 256;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    label: &'static str,
    size: [u32; 2],
    layers: Vec<(wgpu::TextureFormat, u32)>,
}

#[derive(Default)]
pub(super) struct TargetPool(Cache<Key, Vec<wgpu::TextureView>>);

impl TargetPool {
    pub(super) fn age(&mut self) {
        self.0.age();
    }
}

impl Gpu {
    /// A texture for each format and sample count, all of one size, which is at least `size`. Draw into their top left
    /// corner. Their contents last only until the next use of the label.
    pub(crate) fn targets(
        &mut self,
        label: &'static str,
        size: [u32; 2],
        layers: &[(wgpu::TextureFormat, u32)],
    ) -> Vec<wgpu::TextureView> {
        let limit = self.limits.max_texture_dimension_2d;
        let alike = || self.targets.0.keys().filter(|key| key.label == label && key.layers == layers);
        let fits = |key: &&Key| (0..2).all(|axis| (size[axis]..=size[axis] + 2 * STEP).contains(&key.size[axis]));
        let size = match alike().filter(fits).min_by_key(|key| key.size) {
            Some(key) => key.size,
            None if alike().next().is_some() => size.map(|side| side.next_multiple_of(STEP).min(limit)),
            None => size,
        };
        let key = Key { label, size, layers: layers.to_vec() };
        if let Some(views) = self.targets.0.get(&key) {
            return views;
        }
        let views = layers.iter().map(|&(format, samples)| {
            let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
            usage.set(wgpu::TextureUsages::COPY_SRC, samples == 1);
            let descriptor = wgpu::TextureDescriptor { sample_count: samples, ..describe(label, size, format, usage) };
            self.device.create_texture(&descriptor).create_view(&Default::default())
        });
        self.targets.0.insert(key, views.collect())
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
