//! Renders scenes whose right picture is known. Every test needs an adapter, and fails without one.

mod clips;
mod embedding;
mod glass;
mod labels;
mod materials;
mod order;
mod painter;
mod path_shapes;
mod paths;
mod pick;
mod pick_queries;
mod pick_random;
mod placement;
mod reference;
mod support;
mod svg;
mod text;
mod transparency;
mod updates;
