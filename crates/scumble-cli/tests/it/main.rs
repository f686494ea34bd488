//! Runs the program as a user would.

mod bench;
mod inspect;
mod labels;
mod render;
mod samples;
mod sandbox;
mod usage;
