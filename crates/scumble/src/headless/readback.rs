//! Copies a texture to the CPU.

use bytemuck::Pod;

use crate::error::{Error, Result};

/// Larger textures are read in bands, each within any device's limit on the size of a buffer.
const LARGEST_BAND: u32 = 128 << 20;

/// A copy that is recorded, and will be mapped once it is submitted and done.
pub(crate) struct Readback {
    bands: Vec<wgpu::Buffer>,
    row: usize,
    stride: usize,
}

impl Readback {
    pub(crate) fn record(device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, texture: &wgpu::Texture) -> Self {
        let row = texture.width() * texture.format().block_copy_size(None).expect("the format is a colour format");
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let rows_per_band = LARGEST_BAND / stride;
        let band = |top: u32| {
            let height = rows_per_band.min(texture.height() - top);
            let buffer = device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("readback"),
                size: u64::from(height * stride),
                usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            });
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y: top, z: 0 }, ..texture.as_image_copy() },
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                wgpu::Extent3d { height, ..texture.size() },
            );
            // A failure shows when the buffer is read.
            encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| {});
            buffer
        };
        let bands = (0..texture.height()).step_by(rows_per_band as usize).map(band).collect();
        Self { bands, row: row as usize, stride: stride as usize }
    }

    /// Waits for the submission that holds the copy, and returns the rows without padding.
    pub(crate) fn wait<T: Pod>(self, device: &wgpu::Device, submission: wgpu::SubmissionIndex) -> Result<Vec<T>> {
        device
            .poll(wgpu::PollType::Wait { submission_index: Some(submission), timeout: None })
            .map_err(Error::device)?;
        let rows: usize = self.bands.iter().map(|band| band.size() as usize / self.stride).sum();
        let mut values: Vec<T> = bytemuck::zeroed_vec(rows * self.row / size_of::<T>());
        let mut rows = bytemuck::cast_slice_mut::<T, u8>(&mut values).chunks_mut(self.row);
        for band in &self.bands {
            let bytes = band.get_mapped_range(..).map_err(Error::device)?;
            bytes.chunks(self.stride).zip(&mut rows).for_each(|(padded, row)| row.copy_from_slice(&padded[..self.row]));
        }
        Ok(values)
    }
}
