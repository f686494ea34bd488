//! Renders scenes whose right picture is known. Every test needs an adapter, and fails without one.

mod embedding;
mod materials;
mod order;
mod paths;
mod placement;
mod support;
mod updates;
