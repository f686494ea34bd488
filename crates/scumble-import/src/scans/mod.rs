//! Laser scans. Each format decodes its points into a [`Cloud`](cloud::Cloud), which becomes the nodes.

mod cloud;
#[cfg(feature = "e57")]
pub(crate) mod e57;
#[cfg(feature = "las")]
pub(crate) mod las;
mod pages;
#[cfg(feature = "pcd")]
pub(crate) mod pcd;
