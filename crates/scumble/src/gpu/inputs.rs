//! What a shader is given, by name: the defines that specialise it, and the resources that it may bind.
//!
//! A pipeline takes a stack of [`Inputs`], such as the scene's, the view's and a pass's own. Later ones hide earlier ones,
//! and only the resources that the shader declares are bound.

use std::ops::Range;

use crate::shader::{Define, Defines, Variable};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Resource {
    /// With the bytes that are bound.
    Buffer(wgpu::Buffer, Range<u64>),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl Resource {
    pub(super) fn binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer, bytes) => {
                let size = wgpu::BufferSize::new(bytes.end - bytes.start);
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: bytes.start, size })
            }
            Self::Texture(view) => wgpu::BindingResource::TextureView(view),
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        }
    }
}

impl From<&wgpu::Buffer> for Resource {
    fn from(buffer: &wgpu::Buffer) -> Self {
        Self::Buffer(buffer.clone(), 0..buffer.size())
    }
}

impl From<&wgpu::TextureView> for Resource {
    fn from(view: &wgpu::TextureView) -> Self {
        Self::Texture(view.clone())
    }
}

impl From<&wgpu::Sampler> for Resource {
    fn from(sampler: &wgpu::Sampler) -> Self {
        Self::Sampler(sampler.clone())
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Inputs {
    pub(super) defines: Defines,
    resources: Vec<(&'static str, u32, Resource)>,
    pub(super) is_transient: bool,
}

impl Inputs {
    pub(crate) fn new() -> Self {
        Self::default()
    }

    /// Inputs that will not be needed again, so that no cached bind group should keep their resources alive.
    pub(crate) fn transient() -> Self {
        Self { is_transient: true, ..Self::default() }
    }

    #[must_use]
    pub(crate) fn define(mut self, name: &'static str, value: impl Into<Define>) -> Self {
        self.defines.push((name, value.into()));
        self
    }

    #[must_use]
    pub(crate) fn bind(mut self, name: &'static str, resource: impl Into<Resource>) -> Self {
        self.resources.push((name, 0, resource.into()));
        self
    }

    /// Binds `name_0`, `name_1` and so on.
    #[must_use]
    pub(crate) fn bind_list(mut self, name: &'static str, list: impl IntoIterator<Item: Into<Resource>>) -> Self {
        self.resources.extend((0..).zip(list).map(|(index, resource)| (name, index, resource.into())));
        self
    }

    /// Puts other inputs on top of these.
    pub(crate) fn add(&mut self, other: Self) {
        self.defines.extend(other.defines);
        self.resources.extend(other.resources);
    }

    pub(super) fn find<'a>(stack: &[&'a Self], variable: &Variable) -> Option<&'a Resource> {
        let mut all = stack.iter().rev().flat_map(|inputs| inputs.resources.iter().rev());
        all.find(|(name, index, _)| *index == variable.index && *name == variable.name).map(|(.., resource)| resource)
    }
}
