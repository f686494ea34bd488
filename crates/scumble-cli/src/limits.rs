//! The flags that say how much an input may ask for, and which files.

use std::path::PathBuf;

use clap::Args;
use scumble::import::Options;

use crate::values;

#[derive(Args, Clone)]
#[command(next_help_heading = "Limits on the inputs")]
pub struct LimitFlags {
    /// Open a file that an input refers to only if it lies in this folder
    #[arg(long, value_name = "FOLDER")]
    confine_to: Option<PathBuf>,
    /// Bytes of files, geometry and pixels; K, M, G and T are powers of 1024 [default: 8G]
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
        let options = self.max_bytes.into_iter().fold(options, Options::max_bytes);
        let options = self.max_image_pixels.into_iter().fold(options, Options::max_image_pixels);
        let options = self.max_nodes.into_iter().fold(options, Options::max_nodes);
        let options = self.max_nesting.into_iter().fold(options, Options::max_nesting);
        self.max_sdf_nodes.into_iter().fold(options, Options::max_sdf_nodes)
    }
}
