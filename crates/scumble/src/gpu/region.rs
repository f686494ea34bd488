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

    /// Its rows, in strips of about so many pixels. They meet at multiples of 32, so no workgroup's tile lies in two.
    pub(crate) fn strips(self, pixels: u32) -> impl Iterator<Item = Self> {
        let rows = (pixels / self.size()[0].max(1)).max(1).next_multiple_of(32);
        let tops = (self.min[1] / 32 * 32..self.max[1]).step_by(rows as usize);
        tops.map(move |top| Self {
            min: [self.min[0], top.max(self.min[1])],
            max: [self.max[0], (top + rows).min(self.max[1])],
        })
    }

    pub(crate) fn area(&self) -> u64 {
        self.size().map(u64::from).iter().product()
    }

    /// Makes a pass draw a view of this size into the top left corner of its targets, and touch only this part of it.
    pub(crate) fn restrict(&self, pass: &mut super::commands::RenderPass<'_>, size: [u32; 2]) {
        pass.set_viewport(size);
        pass.set_scissor_rect(self.min[0], self.min[1], self.size()[0], self.size()[1]);
    }
}

#[test]
fn strips_cover_a_region_once_and_begin_at_whole_tiles() {
    let strips =
        |pixels| Vec::from_iter(Region { min: [5, 40], max: [105, 170] }.strips(pixels).map(|it| (it.min, it.max)));
    assert_eq!(strips(6400), [([5, 40], [105, 96]), ([5, 96], [105, 160]), ([5, 160], [105, 170])]);
    assert_eq!(strips(1 << 20), [([5, 40], [105, 170])]);
    assert_eq!(strips(1).len(), 5);
}
