//! Decompression, by libraries. Each codec is behind the Cargo feature of its name.
//!
//! A module here checks what its library takes on trust, and spends from the budget before the library allocates.

#[cfg(feature = "draco")]
pub(crate) mod draco;
#[cfg(feature = "ktx2")]
pub(crate) mod ktx2;
#[cfg(feature = "meshopt")]
pub(crate) mod meshopt;

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::error::{Fault, Result};

/// Runs a library on bytes from a file. If they make it panic, that is the file's error and not the end of the host.
pub(crate) fn guarded<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(Fault::invalid("its data is damaged")))
}
