//! Bind groups from a list of resources. The layout follows from the list, so it is written only once.

use std::ops::Range;

use wgpu::ShaderStages;

use super::Gpu;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Resource {
    Buffer(wgpu::Buffer, Range<u64>),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

/// One resource of a bind group, with its number and the stages that see it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Binding {
    entry: wgpu::BindGroupLayoutEntry,
    resource: Resource,
}

impl Binding {
    fn new(binding: u32, visibility: ShaderStages, ty: wgpu::BindingType, resource: Resource) -> Self {
        Self { entry: wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }, resource }
    }

    fn buffer(binding: u32, stages: ShaderStages, ty: wgpu::BufferBindingType, buffer: &wgpu::Buffer) -> Self {
        let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        Self::new(binding, stages, ty, Resource::Buffer(buffer.clone(), 0..buffer.size()))
    }

    pub(crate) fn uniform(binding: u32, stages: ShaderStages, buffer: &wgpu::Buffer) -> Self {
        Self::buffer(binding, stages, wgpu::BufferBindingType::Uniform, buffer)
    }

    /// A `var<storage>`.
    pub(crate) fn read(binding: u32, stages: ShaderStages, buffer: &wgpu::Buffer) -> Self {
        Self::buffer(binding, stages, wgpu::BufferBindingType::Storage { read_only: true }, buffer)
    }

    /// A `var<storage, read_write>`.
    pub(crate) fn write(binding: u32, stages: ShaderStages, buffer: &wgpu::Buffer) -> Self {
        Self::buffer(binding, stages, wgpu::BufferBindingType::Storage { read_only: false }, buffer)
    }

    /// Narrows a buffer's binding to these bytes.
    pub(crate) fn bytes(mut self, bytes: Range<u64>) -> Self {
        if let Resource::Buffer(_, range) = &mut self.resource {
            *range = bytes;
        }
        self
    }

    /// A 2D texture, read as its format is by default.
    pub(crate) fn texture(binding: u32, stages: ShaderStages, view: &wgpu::TextureView) -> Self {
        let multisampled = view.texture().sample_count() > 1;
        let sample_type = match view.texture().format().sample_type(None, None) {
            Some(wgpu::TextureSampleType::Float { filterable }) => {
                wgpu::TextureSampleType::Float { filterable: filterable && !multisampled }
            }
            other => other.unwrap_or(wgpu::TextureSampleType::Depth),
        };
        let ty =
            wgpu::BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled };
        Self::new(binding, stages, ty, Resource::Texture(view.clone()))
    }

    /// A cube map.
    pub(crate) fn cube(binding: u32, stages: ShaderStages, view: &wgpu::TextureView) -> Self {
        Self::texture(binding, stages, view).dimension(wgpu::TextureViewDimension::Cube)
    }

    /// Says that a texture's view is not a plain 2D one.
    pub(crate) fn dimension(mut self, dimension: wgpu::TextureViewDimension) -> Self {
        use wgpu::BindingType::{StorageTexture, Texture};
        if let Texture { view_dimension, .. } | StorageTexture { view_dimension, .. } = &mut self.entry.ty {
            *view_dimension = dimension;
        }
        self
    }

    /// A 2D storage texture that is only written.
    pub(crate) fn storage_texture(binding: u32, stages: ShaderStages, view: &wgpu::TextureView) -> Self {
        let (access, format) = (wgpu::StorageTextureAccess::WriteOnly, view.texture().format());
        let ty = wgpu::BindingType::StorageTexture { access, format, view_dimension: wgpu::TextureViewDimension::D2 };
        Self::new(binding, stages, ty, Resource::Texture(view.clone()))
    }

    pub(crate) fn sampler(binding: u32, stages: ShaderStages, sampler: &wgpu::Sampler) -> Self {
        let ty = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        Self::new(binding, stages, ty, Resource::Sampler(sampler.clone()))
    }

    /// A `texture_depth_2d_array`.
    pub(crate) fn depth_array(binding: u32, stages: ShaderStages, view: &wgpu::TextureView) -> Self {
        let (sample_type, view_dimension) = (wgpu::TextureSampleType::Depth, wgpu::TextureViewDimension::D2Array);
        let ty = wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false };
        Self::new(binding, stages, ty, Resource::Texture(view.clone()))
    }

    /// A `sampler_comparison`.
    pub(crate) fn comparing_sampler(binding: u32, stages: ShaderStages, sampler: &wgpu::Sampler) -> Self {
        let ty = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        Self::new(binding, stages, ty, Resource::Sampler(sampler.clone()))
    }

    fn resource(&self) -> wgpu::BindingResource<'_> {
        match &self.resource {
            Resource::Buffer(buffer, bytes) => {
                let size = wgpu::BufferSize::new(bytes.end - bytes.start);
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: bytes.start, size })
            }
            Resource::Texture(view) => wgpu::BindingResource::TextureView(view),
            Resource::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        }
    }
}

/// A bind group and its layout.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Bindings {
    pub(crate) layout: wgpu::BindGroupLayout,
    pub(crate) group: wgpu::BindGroup,
}

impl Gpu {
    /// The bind group of these resources.
    pub(crate) fn bind(&mut self, bindings: &[Binding]) -> Bindings {
        self.bind_groups.get(bindings).unwrap_or_else(|| {
            let made = self.bind_once(bindings);
            self.bind_groups.insert(bindings.to_vec(), made)
        })
    }

    /// A bind group that will not be needed again, and so should not keep its resources alive.
    pub(crate) fn bind_once(&mut self, bindings: &[Binding]) -> Bindings {
        let entries = bindings.iter().map(|binding| binding.entry).collect();
        let layout = self.bind_group_layouts.entry(entries).or_insert_with_key(|entries| {
            self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
        });
        let entries: Vec<_> = (bindings.iter())
            .map(|binding| wgpu::BindGroupEntry { binding: binding.entry.binding, resource: binding.resource() })
            .collect();
        let group =
            self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
        Bindings { layout: layout.clone(), group }
    }
}
