//! Memory on a card.

use super::Card;
use super::driver::{ExternalBuffer, ExternalMemory, Handle, RowCopy, Rows};
use super::vulkan;
use crate::error::{Error, Result};

/// A storage buffer of wgpu's that CUDA has an address for.
///
/// Neither knows of the other's work. Wait for a submission before CUDA reads what it wrote, and
/// [synchronize](Card::synchronize) before a submission touches what CUDA has.
#[derive(Debug)]
pub struct SharedBuffer {
    card: Card,
    address: u64,
    memory: Handle,
    buffer: wgpu::Buffer,
}

impl SharedBuffer {
    /// Makes one of at least so many bytes, whose contents are arbitrary.
    pub fn new(device: &wgpu::Device, bytes: u64) -> Result<Self> {
        const OPAQUE_FILE: u32 = 1;
        const DEDICATED: u32 = 1;
        Error::check_limit("an array that is shared with CUDA", bytes, device.limits().max_buffer_size, "bytes")?;
        let card = Card::of(device)?;
        let (buffer, file, size) = vulkan::exported(device, bytes.max(4).next_multiple_of(4))?;
        let (mut memory, mut address) = (0, 0);
        // SAFETY: The descriptor is of dedicated memory of this size on this card. CUDA owns it once it has been imported.
        card.enter(|driver| unsafe {
            let handle = [vulkan::number_of(&file), 0];
            driver.import(
                &mut memory,
                &ExternalMemory { kind: OPAQUE_FILE, handle, size, flags: DEDICATED, ..Default::default() },
            )?;
            std::mem::forget(file);
            let mapped = driver.map(&mut address, memory, &ExternalBuffer { size, ..Default::default() });
            mapped.inspect_err(|_| drop(driver.release(memory)))
        })?;
        Ok(Self { card, address, memory, buffer })
    }

    /// Its card.
    pub fn card(&self) -> Card {
        self.card
    }

    /// Where CUDA finds it.
    pub fn address(&self) -> u64 {
        self.address
    }

    /// What [`Headless::render_batch_into`](crate::Headless::render_batch_into) and [`Shots::poses`](crate::Shots::poses) take.
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    /// Copies its first bytes to the CPU.
    pub fn read_into(&self, bytes: &mut [u8]) -> Result<()> {
        Error::check_limit("a read of a shared buffer", bytes.len() as u64, self.buffer.size(), "bytes")?;
        // SAFETY: Both sides have so many bytes.
        self.card.enter(|driver| unsafe { driver.read(bytes.as_mut_ptr().cast(), self.address, bytes.len()) })
    }
}

impl Drop for SharedBuffer {
    fn drop(&mut self) {
        // SAFETY: Both are this buffer's own, and no work uses them after the wait.
        _ = self.card.enter(|driver| unsafe {
            driver.synchronize()?;
            driver.free(self.address).and(driver.release(self.memory))
        });
    }
}

/// Poses that have been copied out of CUDA's memory, on their way to [`Shots::poses`](crate::Shots::poses).
#[derive(Debug)]
pub struct Poses {
    card: Card,
    address: u64,
    count: usize,
}

/// The bytes of a pose.
const POSE: usize = 28;

impl Poses {
    /// Makes room for so many.
    pub fn new(card: Card, count: usize) -> Result<Self> {
        let mut address = 0;
        // SAFETY: It writes one address.
        card.enter(|driver| unsafe { driver.allocate(&mut address, POSE.saturating_mul(count.max(1))) })?;
        Ok(Self { card, address, count })
    }

    /// Its card.
    pub fn card(&self) -> Card {
        self.card
    }

    /// Waits for the card, and copies poses of seven `f32` that are `stride` bytes apart: a position, and a quaternion whose
    /// w comes first or last.
    ///
    /// # Safety
    ///
    /// So many poses are at that address, on this card.
    pub unsafe fn fill(&mut self, address: u64, stride: usize, is_w_first: bool) -> Result<()> {
        // From where to where each run of bytes goes, and its length.
        let runs: &[[usize; 3]] = if is_w_first { &[[0, 0, 12], [16, 12, 12], [12, 24, 4]] } else { &[[0, 0, POSE]] };
        // SAFETY: The caller vouches for the source, and this has room for as many.
        self.card.enter(|driver| unsafe {
            driver.synchronize()?;
            for &[from, to, width] in runs {
                let (from, to) =
                    (Rows::on_device(address + from as u64, stride), Rows::on_device(self.address + to as u64, POSE));
                driver.copy_rows(&RowCopy { from, to, width, height: self.count })?;
            }
            driver.synchronize()
        })
    }

    /// Fills a buffer for so many worlds, each of which has its share of every group in turn.
    pub fn gather(groups: &[&Self], worlds: usize, into: &SharedBuffer) -> Result<()> {
        let bytes: usize = groups.iter().map(|group| POSE * group.count).sum();
        Error::check_limit("the poses", bytes as u64, into.buffer.size(), "bytes")?;
        if groups.iter().any(|group| group.card != into.card || worlds == 0 || !group.count.is_multiple_of(worlds)) {
            return Err(Error::batch(format!(
                "its poses must be on card {}, and as many for each world",
                into.card.number()
            )));
        }
        // SAFETY: The sizes have been checked.
        into.card.enter(|driver| unsafe {
            let mut address = into.address;
            for group in groups {
                let width = POSE * group.count / worlds;
                let (from, to) = (Rows::on_device(group.address, width), Rows::on_device(address, bytes / worlds));
                driver.copy_rows(&RowCopy { from, to, width, height: worlds })?;
                address += width as u64;
            }
            driver.synchronize()
        })
    }

    /// Copies them to the CPU, as [`Worlds::set_poses`](crate::Worlds::set_poses) takes them.
    pub fn read(&self) -> Result<Vec<[f32; 7]>> {
        let mut poses = vec![[0.0; 7]; self.count];
        // SAFETY: Both sides have so many bytes.
        self.card.enter(|driver| unsafe { driver.read(poses.as_mut_ptr().cast(), self.address, POSE * self.count) })?;
        Ok(poses)
    }
}

impl Drop for Poses {
    fn drop(&mut self) {
        // SAFETY: The memory is its own, and every copy has been waited for.
        _ = self.card.enter(|driver| unsafe { driver.free(self.address) });
    }
}
