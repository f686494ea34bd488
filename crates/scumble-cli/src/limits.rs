//! The flags that say how much an input may ask for, and which files.

use std::path::PathBuf;

use clap::Args;
use scumble::import::Options;

use crate::{Result, values};

/// What a report may spend on names that it repeats, unless `--max-bytes` is given. It is the default for legends too.
const REPEATED_BYTES: u64 = 1 << 30;

#[derive(Args, Clone)]
#[command(next_help_heading = "Limits on the inputs")]
pub struct LimitFlags {
    /// Open a file that an input refers to only if it lies in this folder; may be repeated [default: the input's own folder,
    /// or its ROS or Gazebo package]
    #[arg(long, value_name = "FOLDER")]
    confine_to: Vec<PathBuf>,
    /// The folders that have been allowed besides, in the viewer.
    #[arg(skip)]
    pub allowed: Vec<PathBuf>,
    /// Bytes of files, geometry, pixels, nodes and legends; K, M, G and T are powers of 1024 [default: 2G and 100 times
    /// the files' size, up to 8G]
    #[arg(long, value_name = "N", value_parser = values::amount)]
    max_bytes: Option<u64>,
    /// Pixels in each image [default: 256M, which is 16384x16384]
    #[arg(long, value_name = "N", value_parser = values::amount)]
    max_image_pixels: Option<u64>,
    /// Nodes and instances, with an included file counted at each use [default: 16M]
    #[arg(long, value_name = "N", value_parser = values::amount)]
    max_nodes: Option<u64>,
    /// Depth of a scene file's nodes and shapes, and of SVG elements [default: 1024]
    #[arg(long, value_name = "N")]
    max_nesting: Option<usize>,
    /// Nodes in each signed-distance shape [default and most: 8192]
    #[arg(long, value_name = "N")]
    max_sdf_nodes: Option<usize>,
}

impl LimitFlags {
    pub fn apply(&self, options: Options) -> Options {
        let options = self.confine_to.iter().fold(options, Options::confine_to);
        let options = self.allowed.iter().fold(options, Options::allow_folder);
        let options = self.max_bytes.into_iter().fold(options, Options::max_bytes);
        let options = self.max_image_pixels.into_iter().fold(options, Options::max_image_pixels);
        let options = self.max_nodes.into_iter().fold(options, Options::max_nodes);
        let options = self.max_nesting.into_iter().fold(options, Options::max_nesting);
        self.max_sdf_nodes.into_iter().fold(options, Options::max_sdf_nodes)
    }

    /// What is left for outputs, after an import that has used these bytes.
    pub fn allowance(&self, used: u64) -> Allowance {
        Allowance(self.max_bytes.map_or(REPEATED_BYTES, |limit| limit.saturating_sub(used)))
    }
}

/// The bytes that a legend or a report may take. Each repeats names, so it can be far larger than the files.
#[derive(Clone, Copy)]
pub struct Allowance(pub u64);

impl Allowance {
    /// Fails if texts of these lengths are too much.
    pub fn check(self, mut lengths: impl Iterator<Item = usize>) -> Result {
        let Self(limit) = self;
        if lengths.try_fold(limit, |left, length| left.checked_sub(length as u64)).is_none() {
            return Err(
                format!("the names in the report would exceed the {limit} bytes left for them (max-bytes)").into()
            );
        }
        Ok(())
    }
}
