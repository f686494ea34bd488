//! Tests of the assembler through its public interface.

mod allocation;
mod batching;
mod culling;
mod lod;
mod ordering;
mod properties;
mod reference;
mod support;
