//! The limits of an import, and the budget that enforces them. Whoever allocates by a number from a file asks first.

use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{ErrorKind, Fault, Result};
use crate::progress::Progress;

/// The default limit on bytes grows with the files, so that a small one cannot claim the memory that a large one needs.
/// This is where it starts.
const BASE_BYTES: u64 = 2 << 30;
/// What each byte of a file adds. Compressed images and geometry seldom grow by more.
const EXPANSION: u64 = 100;
/// Where it ends.
const MOST_BYTES: u64 = 8 << 30;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// `None` for the default.
    pub bytes: Option<u64>,
    pub image_pixels: u64,
    pub nodes: u64,
    pub nesting: usize,
    pub sdf_nodes: usize,
    /// Whether the GPU's memory is to be spared.
    pub compressed_textures: bool,
}

impl Default for Limits {
    fn default() -> Self {
        let sdf_nodes = scumble_scene::Sdf::MAX_NODES;
        Self {
            bytes: None,
            image_pixels: 1 << 28,
            nodes: 1 << 24,
            nesting: 1024,
            sdf_nodes,
            compressed_textures: false,
        }
    }
}

/// What one import has used of its limits.
pub(crate) struct Budget {
    pub limits: Limits,
    pub progress: Option<Progress>,
    bytes: AtomicU64,
    nodes: AtomicU64,
    /// The size of the distinct files.
    file_bytes: AtomicU64,
}

/// `setting` is the name of the flag, which is also that of the method.
fn require(holds: bool, setting: &str, cause: impl Display) -> Result<()> {
    if holds { Ok(()) } else { Err(Fault::new(ErrorKind::Limit, format_args!("{cause} ({setting})"))) }
}

/// Adds to a total, unless that would pass the limit.
fn add(total: &AtomicU64, amount: u64, limit: u64) -> bool {
    let sum = |total: u64| total.checked_add(amount).filter(|&sum| sum <= limit);
    total.fetch_update(Ordering::Relaxed, Ordering::Relaxed, sum).is_ok()
}

impl Budget {
    pub fn new(limits: Limits, progress: Option<Progress>) -> Self {
        Self { limits, progress, bytes: AtomicU64::new(0), nodes: AtomicU64::new(0), file_bytes: AtomicU64::new(0) }
    }

    /// Counts a file that has not been read before towards the default limit.
    pub fn note_file(&self, bytes: u64) {
        self.file_bytes.fetch_add(bytes.min(MOST_BYTES), Ordering::Relaxed);
    }

    fn byte_limit(&self) -> u64 {
        let earned = self.file_bytes.load(Ordering::Relaxed).saturating_mul(EXPANSION);
        self.limits.bytes.unwrap_or(BASE_BYTES.saturating_add(earned).min(MOST_BYTES))
    }

    pub fn spend(&self, bytes: u64) -> Result<()> {
        self.progress.iter().try_for_each(|progress| progress.advance(bytes))?;
        let limit = self.byte_limit();
        let fits = add(&self.bytes, bytes, limit);
        require(fits, "max-bytes", format_args!("the import would exceed its limit of {limit} bytes"))
    }

    /// For a loop that is too tight to spend in. It may then stop short, as the import fails whatever it gives.
    pub fn is_cancelled(&self) -> bool {
        self.progress.as_ref().is_some_and(Progress::is_cancelled)
    }

    /// Spends the bytes of `count` values of `T`.
    pub fn spend_on<T>(&self, count: usize) -> Result<()> {
        self.spend((count as u64).saturating_mul(size_of::<T>() as u64))
    }

    #[cfg(feature = "draco")]
    pub fn bytes_left(&self) -> u64 {
        self.byte_limit().saturating_sub(self.bytes.load(Ordering::Relaxed))
    }

    /// Spends the bytes of an image, if it is not too large.
    pub fn spend_on_image(&self, [width, height]: [u32; 2], pixel_bytes: u64) -> Result<()> {
        let (pixels, limit) = (u64::from(width) * u64::from(height), self.limits.image_pixels);
        let cause = format_args!("its {width} × {height} pixels exceed the limit of {limit}");
        require(pixels <= limit, "max-image-pixels", cause)?;
        self.spend(pixels.saturating_mul(pixel_bytes))
    }

    pub fn spend_nodes(&self, count: u64) -> Result<()> {
        self.require_nodes(add(&self.nodes, count, self.limits.nodes))
    }

    /// Fails early for a count that [`spend_nodes`](Self::spend_nodes) is sure to refuse.
    pub fn check_nodes(&self, count: u64) -> Result<()> {
        self.require_nodes(count <= self.limits.nodes)
    }

    fn require_nodes(&self, fits: bool) -> Result<()> {
        require(fits, "max-nodes", format_args!("the import would exceed its limit of {} nodes", self.limits.nodes))
    }

    /// `things` is a plural, such as "nodes".
    pub fn check_nesting(&self, things: &str, depth: usize) -> Result<()> {
        let limit = self.limits.nesting;
        require(depth <= limit, "max-nesting", format_args!("{things} nest more than {limit} deep"))
    }

    pub fn check_sdf_nodes(&self, count: usize) -> Result<()> {
        let limit = self.limits.sdf_nodes;
        require(count <= limit, "max-sdf-nodes", format_args!("a shape has more than {limit} nodes"))
    }
}
