//! How blended surfaces reach the picture.

use crate::gpu::{Part, wgsl};

/// The parts that declare `deliver` for what the hardware draws straight into the frame.
pub(crate) const DIRECT: [Part; 2] = [wgsl!("layer.wgsl"), wgsl!("direct.wgsl")];
