//! Runs the program as a user would.

mod bench;
mod convert;
mod drafting;
mod exported;
mod figure;
mod inspect;
mod labels;
mod layers;
mod lighting;
mod limits;
mod outputs;
mod render;
mod robots;
mod samples;
mod sandbox;
mod usage;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod window;
