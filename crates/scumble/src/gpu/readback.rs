//! Copies from the GPU to the CPU that nothing has to wait for.
//!
//! Each copy goes into a buffer of its own, which is mapped when the host submits the encoder. The mapping's callback
//! holds a token and does nothing with it: once the last token is gone, every copy has arrived or never will, and
//! reading the buffers tells which. So a lost device and a dropped encoder both end a wait.

use std::panic::AssertUnwindSafe;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use bytemuck::Pod;
use rayon::prelude::*;

use super::commands::Commands;
use super::region::Region;
use crate::error::{Error, Result};

/// Larger textures are read in bands, each within any device's limit on the size of a buffer.
const LARGEST_BAND: u32 = 128 << 20;
/// How often a ticket that is awaited looks for its answer.
const AWAIT_INTERVAL: Duration = Duration::from_micros(500);

/// It wakes a task when its last owner is gone.
#[derive(Default)]
struct Token(Mutex<Option<Waker>>);

impl Drop for Token {
    fn drop(&mut self) {
        if let Some(waker) = self.0.get_mut().unwrap_or_else(PoisonError::into_inner).take() {
            waker.wake();
        }
    }
}

/// The copies that one ticket will wait for.
pub(crate) struct Copies {
    device: wgpu::Device,
    token: Arc<Token>,
    submitted: Arc<AtomicBool>,
}

impl Copies {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), token: Arc::default(), submitted: Arc::default() }
    }

    /// Records a copy of part of a colour texture.
    pub(crate) fn texture(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        region: Region,
    ) -> Readback {
        let width = region.size()[0];
        let row = width * texture.format().block_copy_size(None).expect("the format is a colour format");
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let rows_per_band = LARGEST_BAND / stride;
        let band = |top: u32| {
            let height = rows_per_band.min(region.max[1] - top);
            let buffer = self.destination((height * stride).into());
            self.map_on_submit(encoder, &buffer);
            let origin = wgpu::Origin3d { x: region.min[0], y: top, z: 0 };
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            );
            buffer
        };
        let bands = (region.min[1]..region.max[1]).step_by(rows_per_band as usize).map(band).collect();
        Readback { bands, row: row as usize, stride: stride as usize, submitted: self.submitted.clone() }
    }

    /// Records a copy of the start of a buffer.
    pub(crate) fn buffer(&self, commands: &mut Commands<'_>, source: &wgpu::Buffer, size: u64) -> Readback {
        let buffer = self.destination(size);
        commands.copy_buffer_to_buffer(source, 0, &buffer, 0, size);
        self.whole(commands.encoder, buffer)
    }

    /// The same through a buffer that an earlier copy has [given up](Readback::into_buffers), for as much as that holds.
    pub(crate) fn buffer_through(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        buffer: wgpu::Buffer,
    ) -> Readback {
        encoder.copy_buffer_to_buffer(source, 0, &buffer, 0, buffer.size());
        self.whole(encoder, buffer)
    }

    fn whole(&self, encoder: &wgpu::CommandEncoder, buffer: wgpu::Buffer) -> Readback {
        let size = buffer.size() as usize;
        self.map_on_submit(encoder, &buffer);
        Readback { bands: vec![buffer], row: size, stride: size, submitted: self.submitted.clone() }
    }

    pub(crate) fn destination(&self, size: u64) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    fn map_on_submit(&self, encoder: &wgpu::CommandEncoder, buffer: &wgpu::Buffer) {
        let (token, submitted) = (self.token.clone(), self.submitted.clone());
        // An encoder that is dropped drops this without calling it.
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., move |_| {
            submitted.store(true, Ordering::Release);
            drop(token);
        });
    }

    /// A ticket whose answer `decode` makes once the copies have arrived.
    pub(crate) fn ticket<T>(self, decode: impl FnOnce() -> Result<T> + Send + Sync + 'static) -> Ticket<T> {
        let copies = Arc::downgrade(&self.token);
        Ticket { device: self.device, copies, decode: Some(Box::new(decode)), alarm: None }
    }
}

/// One copy.
pub(crate) struct Readback {
    bands: Vec<wgpu::Buffer>,
    row: usize,
    stride: usize,
    submitted: Arc<AtomicBool>,
}

impl Readback {
    /// The rows, without their padding.
    pub(crate) fn read<T: Pod>(&self) -> Result<Vec<T>> {
        let mut values: Vec<T> = bytemuck::zeroed_vec(self.len() / size_of::<T>());
        self.read_into(bytemuck::cast_slice_mut(&mut values)).map(|()| values)
    }

    /// In bytes, without padding.
    pub(crate) fn len(&self) -> usize {
        self.bands.iter().map(|band| band.size() as usize / self.stride * self.row).sum()
    }

    pub(crate) fn read_into(&self, bytes: &mut [u8]) -> Result<()> {
        let mut rows = bytes.chunks_mut(self.row);
        for band in &self.bands {
            let bytes = band.get_mapped_range(..).map_err(|_| match self.submitted.load(Ordering::Acquire) {
                true => Error::device("it was lost before it answered"),
                false => Error::NoAnswer { cause: "its encoder was never submitted" },
            })?;
            bytes.chunks(self.stride).zip(&mut rows).for_each(|(padded, row)| copy(&padded[..self.row], row));
        }
        Ok(())
    }

    /// The buffers of a copy that has been read, ready for another.
    pub(crate) fn into_buffers(self) -> impl Iterator<Item = wgpu::Buffer> {
        self.bands.into_iter().inspect(wgpu::Buffer::unmap)
    }
}

fn copy(from: &[u8], to: &mut [u8]) {
    /// One core cannot keep up with the bus.
    const SHARE: usize = 2 << 20;
    if from.len() <= SHARE {
        to.copy_from_slice(from);
    } else {
        to.par_chunks_mut(SHARE).zip(from.par_chunks(SHARE)).for_each(|(to, from)| to.copy_from_slice(from));
    }
}

/// An answer that the GPU will give once the encoder that holds the question is submitted.
///
/// [`poll`](Self::poll) it once a frame, or await it on any executor. It needs neither the renderer nor the scene, and
/// describes the scene as it was when the question was asked. Dropping it drops the answer.
///
/// A lost device gives [`Error::Device`]. An encoder that is dropped unsubmitted gives [`Error::NoAnswer`], and so does
/// awaiting a ticket that has answered already.
#[must_use = "a ticket is the only way to the answer"]
pub struct Ticket<T> {
    device: wgpu::Device,
    /// Dead once no copy is under way.
    copies: Weak<Token>,
    decode: Option<Box<dyn FnOnce() -> Result<T> + Send + Sync>>,
    /// Sends the latest waker to the thread that wakes it.
    alarm: Option<std::sync::mpsc::Sender<Waker>>,
}

impl<T> Ticket<T> {
    /// The answer if it has arrived, without waiting. It is given once; `None` follows.
    pub fn poll(&mut self) -> Option<Result<T>> {
        if self.copies.strong_count() > 0
            && let Err(error) = poll_device(&self.device, wgpu::PollType::Poll)
        {
            return self.decode.take().map(|_| Err(error));
        }
        self.decode.take_if(|_| self.copies.strong_count() == 0).map(|decode| decode())
    }

    /// A ticket for what becomes of this one's answer.
    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U + Send + Sync + 'static) -> Ticket<U>
    where
        T: 'static,
    {
        let decode = self.decode.map(|decode| Box::new(move || decode().map(change)) as Box<_>);
        Ticket { device: self.device, copies: self.copies, decode, alarm: None }
    }

    /// The answer of a ticket whose submission is done.
    pub(crate) fn take(mut self) -> Result<T> {
        // Another thread that polls the same device may still be running the callbacks.
        loop {
            match self.poll() {
                Some(answer) => return answer,
                None => std::thread::yield_now(),
            }
        }
    }
}

/// Blocks until a submission is done, and returns true, or until the time is up.
pub(crate) fn wait(device: &wgpu::Device, submission: wgpu::SubmissionIndex, timeout: Duration) -> Result<bool> {
    poll_device(device, wgpu::PollType::Wait { submission_index: Some(submission), timeout: Some(timeout) })
}

/// False if a wait timed out.
pub(crate) fn poll_device(device: &wgpu::Device, how: wgpu::PollType) -> Result<bool> {
    // wgpu panics when a driver reports the loss of its device to a poll.
    let polled = std::panic::catch_unwind(AssertUnwindSafe(|| device.poll(how)));
    match polled.map_err(|_| Error::device("it was lost"))? {
        Ok(_) => Ok(true),
        Err(wgpu::PollError::Timeout) => Ok(false),
        Err(error) => Err(Error::device(error)),
    }
}

impl<T> Future for Ticket<T> {
    type Output = Result<T>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let ticket = self.get_mut();
        if ticket.decode.is_none() {
            return Poll::Ready(Err(Error::NoAnswer { cause: "it has answered already" }));
        }
        if let Some(answer) = ticket.poll() {
            ticket.alarm = None;
            return Poll::Ready(answer);
        }
        ticket.wake_later(context.waker());
        Poll::Pending
    }
}

impl<T> Ticket<T> {
    /// A browser maps buffers by itself, and the last token wakes the task.
    #[cfg(target_family = "wasm")]
    fn wake_later(&mut self, waker: &Waker) {
        if let Some(token) = self.copies.upgrade() {
            *token.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(waker.clone());
        }
    }

    /// A native device makes progress only when it is polled, so a small thread wakes the task until the answer is there.
    #[cfg(not(target_family = "wasm"))]
    fn wake_later(&mut self, waker: &Waker) {
        let alarm = self.alarm.get_or_insert_with(|| {
            let (sender, wakers) = std::sync::mpsc::channel::<Waker>();
            std::thread::spawn(move || {
                for waker in &wakers {
                    std::thread::sleep(AWAIT_INTERVAL);
                    wakers.try_iter().last().unwrap_or(waker).wake();
                }
            });
            sender
        });
        if alarm.send(waker.clone()).is_err() {
            waker.wake_by_ref();
        }
    }
}

impl<T> std::fmt::Debug for Ticket<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ticket").field("pending", &(self.copies.strong_count() > 0)).finish_non_exhaustive()
    }
}
