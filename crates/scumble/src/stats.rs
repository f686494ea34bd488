//! What a frame did.

use std::time::Duration;

use crate::error::Warning;

/// What was recorded for one view.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameStats {
    /// The items in the scene's render list: one for each mesh of each shown node or instance.
    pub items: usize,
    /// The items that the CPU had to visit to sort or cull them, or to put them into an order that it keeps.
    pub items_sorted: usize,
    /// The draws of the scene's items, on either rasteriser. One counts even if culling on the GPU empties it, and so
    /// do those into shadow maps.
    pub draws: usize,
    /// How many of those needed another pipeline or other textures than the one before.
    pub state_changes: usize,
    /// The bytes sent to the GPU.
    pub uploaded_bytes: u64,
    /// The pipelines that this frame was the first to need.
    pub pipelines_built: usize,
    /// All that the renderer holds. Those of a material's own shader are freed once no material has it.
    pub pipelines: usize,
    /// Whether exact transparency ran out of room, in the views that the GPU has finished since the last one was
    /// recorded. From [`Headless`](crate::Headless), which draws again with more room, it is about this very picture.
    pub fragments_overflowed: bool,
    /// What was left out, if it has not been reported before.
    pub warnings: Vec<Warning>,
    /// With [`Settings::profile`](crate::Settings::profile), the figures of the latest view that the GPU has finished,
    /// which is an earlier one than this.
    pub gpu: Option<GpuStats>,
}

/// What the GPU did for one view.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct GpuStats {
    /// In the order that they ran. Empty on a device without timestamp queries.
    pub passes: Vec<PassTime>,
    /// The instances of opaque meshes that culling left for the hardware rasteriser.
    pub hardware_instances: u32,
    /// Those that it left for the compute rasteriser. Of a view that is drawn in parts, this counts the last.
    pub compute_instances: u32,
    /// The clusters that it left of those, each of up to 64 triangles.
    pub clusters: u32,
}

/// The GPU's time for one pass.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PassTime {
    /// The pass's label. The set of passes may change between releases.
    pub name: &'static str,
    /// From its start to its end.
    pub time: Duration,
}

impl FrameStats {
    /// Adds the counts of another recording of the same call.
    pub(crate) fn add(&mut self, other: Self) {
        self.draws += other.draws;
        self.state_changes += other.state_changes;
        self.items_sorted += other.items_sorted;
        self.uploaded_bytes += other.uploaded_bytes;
        self.pipelines_built += other.pipelines_built;
        self.fragments_overflowed |= other.fragments_overflowed;
        self.warnings.extend(other.warnings);
        (self.items, self.pipelines, self.gpu) =
            (self.items.max(other.items), self.pipelines.max(other.pipelines), other.gpu.or(self.gpu.take()));
    }
}
