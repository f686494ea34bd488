//! How a renderer uses its device. None of it changes the order of anything.

use std::time::Duration;

/// Where opaque items are culled.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawPath {
    /// On the GPU, but for scenes so small that the CPU is quicker, and for the hardware rasteriser's meshes.
    #[default]
    Auto,
    /// On the CPU, in every frame.
    Direct,
    /// On the GPU whatever the number of items, but for the hardware rasteriser's meshes.
    Indirect,
}

/// What turns meshes, and opaque signed-distance shapes, into pixels. The two rasterisers may
/// differ on a few pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RasterPath {
    /// The compute rasteriser, but for scenes so small that the adapter's hardware is quicker.
    #[default]
    Auto,
    /// The hardware alone.
    Hardware,
    /// The compute rasteriser for all that it can draw, however little that is.
    Compute,
}

/// How a renderer uses its device.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Keeps to WebGPU's core features and default limits, whatever the device offers.
    pub core_only: bool,
    /// Where opaque items are culled.
    pub draw_path: DrawPath,
    /// What rasterises meshes.
    pub raster_path: RasterPath,
    /// The compute rasteriser gives a triangle one thread while its box is at most this many pixels to a side, and else
    /// many. At most 96. It can change the last bit of a blended colour.
    pub small_size: f32,
    /// Whether the compute rasteriser skips what is hidden behind other meshes. It never changes the picture.
    pub occlusion_culling: bool,
    /// The fragments to a pixel, on average, that exact transparency makes room for at first. A frame with more draws the
    /// rest as sorted transparency would, and [says so](crate::FrameStats::fragments_overflowed). Later ones get up to 16 times
    /// as much.
    pub fragment_layers: f32,
    /// The most bytes that those fragments take, at 28 each. A view that needs more is drawn in bands.
    pub fragment_memory: u64,
    /// Whether each cell of space evaluates only the part of a signed-distance tree that matters there. Turning it off is
    /// for comparison: surfaces stay within a hundredth of a pixel, and cost follows the size of the tree.
    pub prune_shapes: bool,
    /// The pixels to a side of the tiles in which [`Headless`](crate::Headless) draws a picture that has the area of more than four,
    /// or is too large for the device. 2,048 by default, and at least 256.
    pub tile_size: u32,
    /// Reads [`GpuStats`](crate::GpuStats) back from each frame.
    pub profile: bool,
    /// How long [`Headless`](crate::Headless) waits for one picture or query before it takes the device for hung. `None`
    /// is a minute on a GPU, and ten on a software driver.
    pub timeout: Option<Duration>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            core_only: false,
            draw_path: DrawPath::Auto,
            raster_path: RasterPath::Auto,
            small_size: 8.0,
            occlusion_culling: true,
            fragment_layers: 12.0,
            fragment_memory: 256 << 20,
            prune_shapes: true,
            tile_size: 2048,
            profile: false,
            timeout: None,
        }
    }
}

impl Settings {
    /// The optional features that have a faster path, or that profiling, the pipeline cache and compressed textures need.
    pub(crate) const USEFUL_FEATURES: wgpu::Features = wgpu::Features::TIMESTAMP_QUERY
        .union(wgpu::Features::PIPELINE_CACHE)
        .union(wgpu::Features::TEXTURE_COMPRESSION_ASTC)
        .union(wgpu::Features::TEXTURE_COMPRESSION_BC)
        .union(wgpu::Features::SHADER_EARLY_DEPTH_TEST)
        .union(wgpu::Features::SHADER_INT64)
        .union(wgpu::Features::SHADER_INT64_ATOMIC_MIN_MAX);

    /// The features and limits to request from an adapter. Add your own to them.
    ///
    /// A device made without them works too, on slower paths and with smaller scenes.
    pub fn device_descriptor(&self, adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        let mut descriptor = wgpu::DeviceDescriptor { label: Some("scumble"), ..Default::default() };
        if !self.core_only {
            descriptor.required_features = adapter.features() & Self::USEFUL_FEATURES;
            descriptor.required_limits = adapter.limits();
        }
        descriptor
    }

    /// Sets [`core_only`](Self::core_only).
    #[must_use]
    pub fn core_only(self, core_only: bool) -> Self {
        Self { core_only, ..self }
    }

    /// Sets [`draw_path`](Self::draw_path).
    #[must_use]
    pub fn draw_path(self, draw_path: DrawPath) -> Self {
        Self { draw_path, ..self }
    }

    /// Sets [`raster_path`](Self::raster_path).
    #[must_use]
    pub fn raster_path(self, raster_path: RasterPath) -> Self {
        Self { raster_path, ..self }
    }

    /// Sets [`small_size`](Self::small_size).
    #[must_use]
    pub fn small_size(self, small_size: f32) -> Self {
        Self { small_size, ..self }
    }

    /// Sets [`occlusion_culling`](Self::occlusion_culling).
    #[must_use]
    pub fn occlusion_culling(self, occlusion_culling: bool) -> Self {
        Self { occlusion_culling, ..self }
    }

    /// Sets [`fragment_layers`](Self::fragment_layers) and [`fragment_memory`](Self::fragment_memory).
    #[must_use]
    pub fn fragment_budget(self, layers: f32, memory: u64) -> Self {
        Self { fragment_layers: layers, fragment_memory: memory, ..self }
    }

    /// Sets [`prune_shapes`](Self::prune_shapes).
    #[must_use]
    pub fn prune_shapes(self, prune_shapes: bool) -> Self {
        Self { prune_shapes, ..self }
    }

    /// Sets [`tile_size`](Self::tile_size).
    #[must_use]
    pub fn tile_size(self, tile_size: u32) -> Self {
        Self { tile_size, ..self }
    }

    /// Sets [`profile`](Self::profile).
    #[must_use]
    pub fn profile(self, profile: bool) -> Self {
        Self { profile, ..self }
    }

    /// Sets [`timeout`](field@Self::timeout).
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }
}
