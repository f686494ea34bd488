//! Runs the program as a user would.

mod bench;
mod exported;
mod inspect;
mod labels;
mod lighting;
mod render;
mod samples;
mod sandbox;
mod usage;
