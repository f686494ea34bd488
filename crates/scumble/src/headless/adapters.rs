//! Finds the adapters of a machine that may have no display, and no Vulkan loader.

use std::sync::LazyLock;

use crate::error::{Error, Result};

/// One for the process, as NVIDIA's driver fails to load once it has been unloaded a few dozen times.
static INSTANCE: LazyLock<wgpu::Instance> = LazyLock::new(|| {
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    #[cfg(target_os = "linux")]
    let (backends, flags) = (descriptor.backends, descriptor.flags);
    let usual = wgpu::Instance::new(descriptor);
    #[cfg(target_os = "linux")]
    if backends.contains(wgpu::Backends::VULKAN)
        && ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].iter().all(|chosen| std::env::var_os(chosen).is_none())
        && adapters_of(&usual).iter().all(|adapter| adapter.get_info().device_type == wgpu::DeviceType::Cpu)
        && let Some(direct) = super::nvidia::instance(flags).filter(|direct| !adapters_of(direct).is_empty())
    {
        // Dropping it would unload libraries that the driver shares.
        std::mem::forget(usual);
        return direct;
    }
    usual
});

fn adapters_of(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()))
}

#[cfg(feature = "cuda")]
pub(crate) fn all() -> Vec<wgpu::Adapter> {
    adapters_of(&INSTANCE)
}

pub(crate) fn fastest() -> Result<wgpu::Adapter> {
    let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let adapter = INSTANCE.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() });
    pollster::block_on(adapter).map_err(|cause| Error::NoAdapter { cause: cause.to_string() })
}

/// The same adapter of a new instance, if it is a software one. In Mesa's, each device looks into the work of all others of
/// its instance, which crashes now and then if they draw at the same time.
pub(crate) fn unshared(adapter: &wgpu::Adapter) -> wgpu::Adapter {
    let info = adapter.get_info();
    if (info.device_type, info.backend) != (wgpu::DeviceType::Cpu, wgpu::Backend::Vulkan) {
        return adapter.clone();
    }
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    adapters_of(&instance).into_iter().find(|own| own.get_info() == info).unwrap_or_else(|| adapter.clone())
}
