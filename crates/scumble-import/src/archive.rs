//! The ZIP archive around a file's parts.

use std::collections::HashMap;
use std::io::{self, Cursor, Read};

use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use crate::codecs::guarded;
use crate::error::{Brief, ErrorKind, Fault, Result};
use crate::limits::Budget;

pub(crate) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// By [`part_name`].
    entries: HashMap<String, usize>,
}

/// One spelling for all those of a part's name.
pub(crate) fn part_name(name: &str) -> String {
    percent_decode_str(name.trim()).decode_utf8_lossy().replace('\\', "/").trim_start_matches('/').to_lowercase()
}

/// `format` is what it should be, as in "a 3MF file".
pub(crate) fn open_zip<T: AsRef<[u8]>>(file: T, format: &str) -> Result<ZipArchive<Cursor<T>>> {
    let looks_right = file.as_ref().starts_with(b"PK");
    guarded(|| {
        ZipArchive::new(Cursor::new(file)).map_err(|error| match looks_right {
            true => Fault::new(ErrorKind::Truncated, format_args!("its ZIP archive is cut short or damaged ({error})")),
            false => Fault::invalid(format_args!("it is not a ZIP archive, as {format} is")),
        })
    })
}

/// The bytes of an entry that is said to have this size.
pub(crate) fn unpack(size: u64, entry: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // Reading to its end checks its sum.
    entry.take(size.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == size { Ok(bytes) } else { Err(io::Error::other("its size is wrong")) }
}

impl<'a> Archive<'a> {
    pub fn open(file: &'a [u8], format: &str) -> Result<Self> {
        let zip = open_zip(file, format)?;
        let entries =
            zip.file_names().enumerate().filter_map(|(index, name)| Some((part_name(&name.ok()?), index))).collect();
        Ok(Self { zip, entries })
    }

    /// A part's bytes, if there is one of this name.
    pub fn get(&mut self, name: &str, budget: &Budget) -> Result<Option<Vec<u8>>> {
        let Some(&index) = self.entries.get(&part_name(name)) else { return Ok(None) };
        let damaged = |error: &dyn std::fmt::Display| {
            Fault::invalid(format_args!("{} cannot be unpacked ({error})", Brief(name)))
        };
        guarded(|| {
            let entry = self.zip.by_index(index).map_err(|error| damaged(&error))?;
            budget.spend(entry.size())?;
            unpack(entry.size(), entry).map(Some).map_err(|error| damaged(&error))
        })
    }

    pub fn read(&mut self, name: &str, budget: &Budget) -> Result<Vec<u8>> {
        self.get(name, budget)?.ok_or_else(|| Fault::invalid(format_args!("its archive has no {}", Brief(name))))
    }
}
