//! Decompression, by libraries. Each codec is behind the Cargo feature of its name.
//!
//! A module here checks what its library takes on trust, and spends from the budget before the library allocates.

#[cfg(feature = "draco")]
pub(crate) mod draco;
#[cfg(feature = "ktx2")]
pub(crate) mod ktx2;
#[cfg(feature = "meshopt")]
pub(crate) mod meshopt;

use std::io::{self, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::error::{ErrorKind, Fault, Result};
use crate::limits::Budget;

/// Runs a library on bytes from a file. If they make it panic, that is the file's error and not the end of the host.
pub(crate) fn guarded<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(Fault::invalid("its data is damaged")))
}

/// The next bytes of a stream. `what` names them, as in "its header".
pub(crate) fn unpack(from: &mut dyn Read, count: u64, what: &str, budget: &Budget) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    copy(from, &mut bytes, count, what, budget).map(|()| bytes)
}

pub(crate) fn skip(from: &mut dyn Read, count: u64, what: &str, budget: &Budget) -> Result<()> {
    copy(from, &mut io::sink(), count, what, budget)
}

fn copy(from: &mut dyn Read, to: &mut impl Write, count: u64, what: &str, budget: &Budget) -> Result<()> {
    budget.spend(count)?;
    match io::copy(&mut from.take(count), to) {
        Ok(found) if found == count => Ok(()),
        Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => {
            Err(Fault::invalid(format_args!("{what} cannot be unpacked ({error})")))
        }
        _ => Err(Fault::new(ErrorKind::Truncated, format_args!("the file is cut short: it ends within {what}"))),
    }
}
