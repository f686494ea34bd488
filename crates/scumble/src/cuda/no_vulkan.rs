//! Stands for `vulkan.rs` on systems that do not share memory by file descriptors.

use crate::error::{Error, Result};

pub(super) enum Descriptor {}

pub(super) fn uuid_of_adapter(_: &wgpu::Adapter) -> Option<[u8; 16]> {
    None
}

pub(super) fn uuid_of_device(_: &wgpu::Device) -> Option<[u8; 16]> {
    None
}

pub(super) fn number_of(file: &Descriptor) -> usize {
    match *file {}
}

pub(super) fn exported(_: &wgpu::Device, _: u64) -> Result<(wgpu::Buffer, Descriptor, u64)> {
    Err(Error::Device { cause: "memory is shared with CUDA on Linux only".into() })
}
