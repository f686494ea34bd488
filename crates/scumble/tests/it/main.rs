//! Renders scenes whose right picture is known. Every test needs an adapter, and fails without one.

mod clips;
mod custom;
mod embedding;
mod environment;
mod furnace;
mod glass;
mod labels;
mod lines;
mod lobes;
mod materials;
mod order;
mod painter;
mod particles;
mod path_shapes;
mod paths;
mod pick;
mod pick_queries;
mod pick_random;
mod placement;
mod points;
mod reference;
mod support;
mod svg;
mod text;
mod transparency;
mod updates;
