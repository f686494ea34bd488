//! Tests of the scene through its public interface, and through the one that renderers mirror it by.

mod assets;
mod bounds;
mod cameras;
mod candidates;
mod deformation;
mod draws;
mod edits;
mod framing;
mod hierarchy;
mod history;
mod instances;
mod levels;
mod marks;
mod motion;
mod orbit;
mod order;
mod sdf;
mod stamps;
mod support;
mod transforms;
