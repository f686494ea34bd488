//! Rectangles of pixels.

/// A rectangle of pixels, with `min` inside it and `max` just outside.
#[derive(Debug, Clone, Copy, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Region {
    pub(crate) min: [u32; 2],
    pub(crate) max: [u32; 2],
}

impl Region {
    pub(crate) fn of_size(size: [u32; 2]) -> Self {
        Self { min: [0, 0], max: size }
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.max[axis] - self.min[axis])
    }

    pub(crate) fn area(&self) -> u64 {
        self.size().map(u64::from).iter().product()
    }

    /// Makes a pass draw a view of this size into the top left corner of its targets, and touch only this part of it.
    pub(crate) fn restrict(&self, pass: &mut wgpu::RenderPass<'_>, [width, height]: [u32; 2]) {
        pass.set_viewport(0.0, 0.0, width as f32, height as f32, 0.0, 1.0);
        pass.set_scissor_rect(self.min[0], self.min[1], self.size()[0], self.size()[1]);
    }
}
