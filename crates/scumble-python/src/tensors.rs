//! Arrays on a CUDA card, which come and go by DLPack.

use std::sync::{Arc, Mutex, PoisonError};

use dlpark::ffi::{DLDataType, DLDevice, DLDeviceType};
use dlpark::metadata::Dynamic;
use dlpark::python::{ExportRequest, ImportedDlpack, from_dlpack};
use dlpark::{DlpackFlags, Managed, ManagedTensorBase};
use numpy::PyReadwriteArray1;
use pyo3::prelude::*;
use scumble::cuda::{Card, Poses, SharedBuffer};
use scumble::{Output, wgpu};

use crate::errors::{Result, invalid, mistyped};
use crate::process::{Unforked, work};

/// The buffers that nothing refers to any more.
#[derive(Clone, Default)]
pub struct Pool(Arc<Mutex<Vec<SharedBuffer>>>);

/// A buffer that goes back to its pool when the last tensor on it is gone, and not before.
pub struct Lease {
    buffer: Option<SharedBuffer>,
    pool: std::sync::Weak<Mutex<Vec<SharedBuffer>>>,
}

impl Pool {
    /// Buffers of these sizes that no stream uses. Any others are freed.
    pub fn lease(&self, device: &wgpu::Device, sizes: impl IntoIterator<Item = u64>) -> Result<Vec<Lease>> {
        let mut spare = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        // PyTorch lets go of a tensor while kernels that read it are still queued.
        spare.first().map_or(Ok(()), |buffer| buffer.card().synchronize())?;
        let lease = |size: u64| {
            let known = spare.iter().position(|it| it.buffer().size() == size).map(|index| spare.swap_remove(index));
            let buffer = known.map_or_else(|| SharedBuffer::new(device, size), Ok)?;
            Ok(Lease { buffer: Some(buffer), pool: Arc::downgrade(&self.0) })
        };
        sizes.into_iter().map(lease).collect()
    }
}

impl Lease {
    pub fn shared(&self) -> &SharedBuffer {
        self.buffer.as_ref().expect("only dropping takes it")
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(pool) = self.pool.upgrade() {
            pool.lock().unwrap_or_else(PoisonError::into_inner).extend(self.buffer.take());
        }
    }
}

/// A finished output.
#[pyclass(frozen, module = "scumble._native")]
pub struct Tensor {
    lease: Arc<Unforked<Lease>>,
    dtype: DLDataType,
}

impl Tensor {
    pub fn new(lease: Lease, output: Output) -> Self {
        let dtype = match output {
            Output::Color | Output::Albedo => DLDataType::of::<u8>(),
            Output::Ids(_) => DLDataType::of::<u32>(),
            _ => DLDataType::of::<f32>(),
        };
        Self { lease: Arc::new(Unforked::new(lease)), dtype }
    }

    fn device(&self) -> DLDevice {
        DLDevice::cuda(self.card() as i32)
    }

    fn managed<M: ManagedTensorBase>(&self, shape: &[i64]) -> PyResult<Managed<M>> {
        let shared = self.lease.shared();
        let bytes = shape
            .iter()
            .try_fold(self.dtype.element_size() as u64, |all, &side| all.checked_mul(side.try_into().ok()?));
        bytes
            .filter(|&bytes| bytes <= shared.buffer().size())
            .ok_or_else(|| invalid("the shape is larger than the array"))?;
        let strides = Vec::from_iter((1..=shape.len()).map(|next| shape[next..].iter().product::<i64>()));
        let mut tensor =
            Dynamic::new(shape, &strides[..]).prepare_as::<M>().map_err(invalid)?.initialize(self.lease.clone());
        tensor.set_device(self.device()).set_dtype(self.dtype).set_data(shared.address() as *mut _);
        // SAFETY: The memory has that shape and type, and the lease keeps it.
        Ok(unsafe { tensor.finish() })
    }
}

#[pymethods]
impl Tensor {
    fn card(&self) -> u32 {
        self.lease.shared().card().number()
    }

    /// The batch has been waited for, so any stream may read it at once.
    fn export(
        &self,
        py: Python<'_>,
        shape: Vec<i64>,
        max_version: Option<(u32, u32)>,
        device: Option<(u32, i32)>,
        copy: Option<bool>,
    ) -> PyResult<Py<PyAny>> {
        work(py, || Ok(()))?;
        let request = ExportRequest::parse(None, max_version, device, copy)?;
        request.export_zero_copy(
            py,
            self.device(),
            DlpackFlags::empty(),
            || self.managed(&shape),
            || self.managed(&shape),
        )
    }

    fn read_into(&self, py: Python<'_>, mut bytes: PyReadwriteArray1<'_, u8>) -> Result {
        let bytes = bytes.as_slice_mut().map_err(invalid)?;
        work(py, || Ok(self.lease.shared().read_into(bytes)?))
    }
}

/// Another library's tensor, which has been found to hold poses.
pub struct CudaPoses {
    _owner: ImportedDlpack,
    card: u32,
    address: u64,
    count: usize,
    /// In bytes.
    stride: usize,
}

impl CudaPoses {
    pub fn new(object: &Bound<'_, PyAny>, [worlds, nodes]: [usize; 2]) -> Result<Self> {
        let owner = from_dlpack(object.as_borrowed(), None, None)?;
        let tensor = owner.validate().map_err(invalid)?;
        if tensor.device().device_type != DLDeviceType::CUDA || !tensor.dtype().is::<f32>() {
            return Err(mistyped("poses: a tensor on a GPU must be of float32, in CUDA's memory"));
        }
        let (shape, strides) = (tensor.shape(), tensor.strides_or_compact().map_err(invalid)?);
        if shape != [worlds as i64, nodes as i64, 7] {
            return Err(invalid(format_args!("poses: the shape must be ({worlds}, {nodes}, 7), not {shape:?}")));
        }
        // The stride of a side of 1 means nothing.
        let stride = if nodes > 1 {
            strides[1]
        } else if worlds > 1 {
            strides[0]
        } else {
            7
        };
        if strides[2] != 1 || stride < 7 || (worlds > 1 && nodes > 0 && strides[0] != stride * nodes as i64) {
            return Err(invalid(
                "poses: on a GPU they must lie evenly spaced and in order; make the tensor contiguous",
            ));
        }
        let (card, address) = (tensor.device().device_id as u32, tensor.data_ptr() as u64 + tensor.byte_offset());
        drop(strides);
        Ok(Self { _owner: owner, card, address, count: worlds * nodes, stride: 4 * stride as usize })
    }

    pub fn copy(&self, py: Python<'_>, is_w_first: bool) -> Result<Poses> {
        let &Self { card, address, count, stride, .. } = self;
        work(py, || {
            let mut poses = Poses::new(Card::new(card)?, count)?;
            // SAFETY: Its owner has described that memory, and keeps it until this returns.
            unsafe { poses.fill(address, stride, is_w_first)? };
            Ok(poses)
        })
    }
}
