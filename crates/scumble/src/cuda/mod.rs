//! Batches that CUDA reads and poses with no copy through the CPU, on Linux. This is the Cargo feature `cuda`.
//!
//! ```no_run
//! # use scumble::*;
//! # fn draw(batch: &Batch<'_>) -> Result<()> {
//! let mut headless = Headless::on_card(Some(0), Settings::default())?;
//! let depths = cuda::SharedBuffer::new(headless.device(), batch.bytes(Output::Depth))?;
//! let submission = headless.render_batch_into(batch, &[(Output::Depth, depths.buffer())])?;
//! headless.wait(submission)?;
//! println!("a kernel can read them at {:#x}", depths.address());
//! # Ok(())
//! # }
//! ```

mod card;
mod driver;
mod memory;
#[cfg_attr(not(target_os = "linux"), path = "no_vulkan.rs")]
mod vulkan;

pub use card::Card;
pub use memory::{Poses, SharedBuffer};
