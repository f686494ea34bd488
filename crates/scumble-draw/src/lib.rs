//! A draw-call assembler for any graphics API: cull, key, sort, batch.
