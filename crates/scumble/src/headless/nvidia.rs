//! NVIDIA's Vulkan driver, called without a loader. Containers are given the driver's libraries, but often neither a loader
//! nor the file that would name the driver to one.

use ash::vk;
use wgpu::hal::vulkan;

/// Both are the whole driver. The second needs X11's libraries and `libEGL.so.1`, but old drivers have only that.
const LIBRARIES: [&str; 2] = ["libEGL_nvidia.so.0", "libGLX_nvidia.so.0"];
/// The version of the interface between loader and driver, from which the driver accepts any version of Vulkan.
const INTERFACE: u32 = 5;

pub(super) fn instance(flags: wgpu::InstanceFlags) -> Option<wgpu::Instance> {
    LIBRARIES.into_iter().find_map(|name| open(entry(name)?, flags))
}

fn entry(name: &str) -> Option<ash::Entry> {
    type Negotiate = unsafe extern "system" fn(*mut u32) -> vk::Result;
    // SAFETY: The symbols have the types that Vulkan's loader interface gives them, and the library is never unloaded.
    unsafe {
        let library = Box::leak(Box::new(libloading::Library::new(name).ok()?));
        let negotiate = library.get::<Negotiate>(b"vk_icdNegotiateLoaderICDInterfaceVersion\0").ok()?;
        negotiate(&mut { INTERFACE }).result().ok()?;
        let get_instance_proc_addr = *library.get(b"vk_icdGetInstanceProcAddr\0").ok()?;
        Some(ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr }))
    }
}

fn open(entry: ash::Entry, flags: wgpu::InstanceFlags) -> Option<wgpu::Instance> {
    // Layers are the loader's.
    let flags = flags - wgpu::InstanceFlags::DEBUG - wgpu::InstanceFlags::VALIDATION;
    // SAFETY: The instance is made by this entry with the extensions that wgpu asks for, and wgpu alone owns it afterwards.
    unsafe {
        let version = entry.try_enumerate_instance_version().ok()??;
        let extensions = vulkan::Instance::desired_extensions(&entry, version, flags).ok()?;
        let names = Vec::from_iter(extensions.iter().map(|name| name.as_ptr()));
        let application = vk::ApplicationInfo::default().engine_name(c"wgpu-hal").api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&names);
        let raw = entry.create_instance(&info, None).ok()?;
        let thresholds = Default::default();
        let own = vulkan::Instance::from_raw(entry, raw, version, 0, None, extensions, flags, thresholds, false, None);
        Some(wgpu::Instance::from_hal::<vulkan::Api>(own.ok()?))
    }
}
