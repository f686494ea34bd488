//! The calls of CUDA's driver, which is loaded when it is first needed. No toolkit is needed to build or to run.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::sync::LazyLock;

use crate::error::{Error, Result};

/// A handle of the driver's.
pub(super) type Handle = usize;
/// `CUDA_ERROR_NO_DEVICE`.
const NO_DEVICE: c_int = 100;

/// `CUDA_EXTERNAL_MEMORY_HANDLE_DESC`, for a file descriptor.
#[repr(C)]
#[derive(Default)]
pub(super) struct ExternalMemory {
    pub kind: c_uint,
    pub handle: [usize; 2],
    pub size: u64,
    pub flags: c_uint,
    pub reserved: [c_uint; 16],
}

/// `CUDA_EXTERNAL_MEMORY_BUFFER_DESC`.
#[repr(C)]
#[derive(Default)]
pub(super) struct ExternalBuffer {
    pub offset: u64,
    pub size: u64,
    pub flags: c_uint,
    pub reserved: [c_uint; 16],
}

/// One side of a `CUDA_MEMCPY2D`.
#[repr(C)]
#[derive(Default)]
pub(super) struct Rows {
    corner: [usize; 2],
    memory_type: c_uint,
    host: usize,
    device: u64,
    array: Handle,
    pitch: usize,
}

impl Rows {
    pub fn on_device(address: u64, pitch: usize) -> Self {
        Self { memory_type: 2, device: address, pitch, ..Self::default() }
    }
}

/// `CUDA_MEMCPY2D`.
#[repr(C)]
pub(super) struct RowCopy {
    pub from: Rows,
    pub to: Rows,
    pub width: usize,
    pub height: usize,
}

/// Declares the calls, each as a method that turns its status into a `Result`.
macro_rules! calls {
    ($($name:ident = $symbol:ident($($argument:ident: $type:ty),*);)*) => {
        pub(super) struct Driver {
            describe: unsafe extern "system" fn(c_int, *mut *const c_char) -> c_int,
            /// Whether any card is visible.
            pub has_cards: bool,
            $($name: unsafe extern "system" fn($($type),*) -> c_int,)*
        }

        impl Driver {
            /// # Safety
            ///
            /// The library is CUDA's driver.
            unsafe fn link(library: &'static libloading::Library) -> Result<Self, libloading::Error> {
                // SAFETY: The types are those of `cuda.h`.
                unsafe {
                    let describe = *library.get(b"cuGetErrorString")?;
                    Ok(Self { describe, has_cards: false, $($name: *library.get(stringify!($symbol).as_bytes())?),* })
                }
            }

            $(pub unsafe fn $name(&self, $($argument: $type),*) -> Result<()> {
                // SAFETY: The caller keeps to the driver's rules for this call.
                self.check(stringify!($symbol), unsafe { (self.$name)($($argument),*) })
            })*
        }
    };
}

calls! {
    init = cuInit(flags: c_uint);
    count = cuDeviceGetCount(count: *mut c_int);
    device = cuDeviceGet(device: *mut c_int, number: c_int);
    uuid = cuDeviceGetUuid(uuid: *mut [u8; 16], device: c_int);
    retain_context = cuDevicePrimaryCtxRetain(context: *mut Handle, device: c_int);
    push_context = cuCtxPushCurrent_v2(context: Handle);
    pop_context = cuCtxPopCurrent_v2(context: *mut Handle);
    synchronize = cuCtxSynchronize();
    import = cuImportExternalMemory(memory: *mut Handle, description: *const ExternalMemory);
    map = cuExternalMemoryGetMappedBuffer(address: *mut u64, memory: Handle, description: *const ExternalBuffer);
    release = cuDestroyExternalMemory(memory: Handle);
    allocate = cuMemAlloc_v2(address: *mut u64, bytes: usize);
    free = cuMemFree_v2(address: u64);
    copy_rows = cuMemcpy2DUnaligned_v2(copy: *const RowCopy);
    read = cuMemcpyDtoH_v2(to: *mut c_void, from: u64, bytes: usize);
}

static DRIVER: LazyLock<Result<Driver, String>> = LazyLock::new(|| {
    let name = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };
    // SAFETY: That is the name of CUDA's driver, which stays loaded, and `cuInit` has no rules.
    unsafe {
        let linked = libloading::Library::new(name).and_then(|library| Driver::link(Box::leak(Box::new(library))));
        let mut driver = linked.map_err(|cause| format!("CUDA's driver was not found ({cause})"))?;
        if (driver.init)(0) != NO_DEVICE {
            driver.init(0).map_err(|error| error.to_string())?;
            driver.has_cards = true;
        }
        Ok(driver)
    }
});

impl Driver {
    pub fn get() -> Result<&'static Self> {
        DRIVER.as_ref().map_err(|cause| Error::Device { cause: cause.clone() })
    }

    fn check(&self, call: &str, status: c_int) -> Result<()> {
        if status == 0 {
            return Ok(());
        }
        let mut text = std::ptr::null();
        // SAFETY: It gives a static string, or fails.
        let text = unsafe { if (self.describe)(status, &mut text) == 0 { CStr::from_ptr(text) } else { c"unknown" } };
        Err(Error::Device { cause: format!("CUDA's {call} gave error {status} ({})", text.to_string_lossy()) })
    }
}
