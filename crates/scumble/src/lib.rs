//! A real-time renderer on wgpu that draws in the right order, in very few draws.
