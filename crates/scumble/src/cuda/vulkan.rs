//! What sharing with CUDA needs of Vulkan, which wgpu does not offer.

use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

use ash::vk;
use wgpu::hal::vulkan::{self, Api};

use crate::error::{Error, Result};

const OPAQUE: vk::ExternalMemoryHandleTypeFlags = vk::ExternalMemoryHandleTypeFlags::OPAQUE_FD;

fn uuid(instance: &vulkan::InstanceShared, card: vk::PhysicalDevice) -> [u8; 16] {
    let mut ids = vk::PhysicalDeviceIDProperties::default();
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut ids);
    // SAFETY: The card is one of this instance's.
    unsafe { instance.raw_instance().get_physical_device_properties2(card, &mut properties) };
    ids.device_uuid
}

pub(super) fn uuid_of_adapter(adapter: &wgpu::Adapter) -> Option<[u8; 16]> {
    // SAFETY: Nothing is destroyed.
    unsafe { adapter.as_hal::<Api>() }.map(|own| uuid(own.shared_instance(), own.raw_physical_device()))
}

pub(super) fn uuid_of_device(device: &wgpu::Device) -> Option<[u8; 16]> {
    // SAFETY: Nothing is destroyed.
    unsafe { device.as_hal::<Api>() }.map(|own| uuid(own.shared_instance(), own.raw_physical_device()))
}

pub(super) fn number_of(file: &OwnedFd) -> usize {
    file.as_raw_fd() as usize
}

/// A storage buffer with memory of its own, a descriptor of that memory, and the memory's size.
pub(super) fn exported(device: &wgpu::Device, size: u64) -> Result<(wgpu::Buffer, OwnedFd, u64)> {
    // SAFETY: Nothing of wgpu's is destroyed.
    let own = unsafe { device.as_hal::<Api>() };
    let own = own.filter(|own| own.enabled_device_extensions().contains(&ash::khr::external_memory_fd::NAME));
    let own = own.ok_or_else(|| Error::Device { cause: "it cannot share its memory".into() })?;
    let (buffer, file, allocated) = allocate(&own, size).map_err(Error::device)?;
    drop(own);
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
    let descriptor = wgpu::BufferDescriptor { label: Some("shared with CUDA"), size, usage, mapped_at_creation: false };
    // SAFETY: It was made on this device, with this size and these uses.
    Ok((unsafe { device.create_buffer_from_hal::<Api>(buffer, &descriptor) }, file, allocated))
}

fn allocate(own: &vulkan::Device, size: u64) -> Result<(vulkan::Buffer, OwnedFd, u64), vk::Result> {
    use vk::BufferUsageFlags as Uses;
    let (instance, device) = (own.shared_instance().raw_instance(), own.raw_device());
    let mut external = vk::ExternalMemoryBufferCreateInfo::default().handle_types(OPAQUE);
    let uses = Uses::STORAGE_BUFFER | Uses::TRANSFER_SRC | Uses::TRANSFER_DST;
    // SAFETY: Each handle is made here on this device, and is either destroyed here or given to wgpu. The descriptor is new.
    unsafe {
        let info = vk::BufferCreateInfo::default().size(size).usage(uses).push_next(&mut external);
        let buffer = device.create_buffer(&info, None)?;
        let needs = device.get_buffer_memory_requirements(buffer);
        let memories = instance.get_physical_device_memory_properties(own.raw_physical_device());
        let suits = |&(index, kind): &(u32, &vk::MemoryType)| {
            needs.memory_type_bits >> index & 1 == 1
                && kind.property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL)
        };
        let mut export = vk::ExportMemoryAllocateInfo::default().handle_types(OPAQUE);
        let mut dedicated = vk::MemoryDedicatedAllocateInfo::default().buffer(buffer);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .push_next(&mut export)
            .push_next(&mut dedicated);
        let kind = (0..).zip(memories.memory_types_as_slice()).find(suits).ok_or(vk::Result::ERROR_FEATURE_NOT_PRESENT);
        let memory = kind.and_then(|(index, _)| device.allocate_memory(&info.memory_type_index(index), None));
        let memory = memory.inspect_err(|_| device.destroy_buffer(buffer, None))?;
        let request = vk::MemoryGetFdInfoKHR::default().memory(memory).handle_type(OPAQUE);
        let files = ash::khr::external_memory_fd::Device::new(instance, device);
        let file = device.bind_buffer_memory(buffer, memory, 0).and_then(|()| files.get_memory_fd(&request));
        let file = file.inspect_err(|_| {
            device.destroy_buffer(buffer, None);
            device.free_memory(memory, None);
        })?;
        Ok((vulkan::Buffer::from_raw_managed(buffer, memory, 0, needs.size), OwnedFd::from_raw_fd(file), needs.size))
    }
}
