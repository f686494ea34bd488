//! The ZIP archive around a 3MF file's parts.

use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::path::Path;

use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use crate::codecs::guarded;
use crate::error::{Brief, ErrorKind, Fault, Result};
use crate::importer::Importer;
use crate::limits::Budget;
use crate::xml::{self, Tree};

pub(super) struct Archive<'a> {
    pub path: &'a Path,
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// By [`part_name`].
    entries: HashMap<String, usize>,
}

/// One spelling for all those of a part's name.
pub(super) fn part_name(name: &str) -> String {
    percent_decode_str(name.trim()).decode_utf8_lossy().replace('\\', "/").trim_start_matches('/').to_lowercase()
}

impl<'a> Archive<'a> {
    pub fn open(path: &'a Path, file: &'a [u8]) -> Result<Self> {
        let zip = guarded(|| {
            ZipArchive::new(Cursor::new(file)).map_err(|error| match file.starts_with(b"PK") {
                true => {
                    Fault::new(ErrorKind::Truncated, format_args!("its ZIP archive is cut short or damaged ({error})"))
                }
                false => Fault::invalid("it is not a ZIP archive, as a 3MF file is"),
            })
        })?;
        let entries =
            zip.file_names().enumerate().filter_map(|(index, name)| Some((part_name(&name.ok()?), index))).collect();
        Ok(Self { path, zip, entries })
    }

    /// A part's bytes, if there is one of this name.
    pub fn get(&mut self, name: &str, budget: &Budget) -> Result<Option<Vec<u8>>> {
        let Some(&index) = self.entries.get(&part_name(name)) else { return Ok(None) };
        let damaged = |error: &dyn std::fmt::Display| {
            Fault::invalid(format_args!("{} cannot be unpacked ({error})", Brief(name)))
        };
        guarded(|| {
            let entry = self.zip.by_index(index).map_err(|error| damaged(&error))?;
            let (size, mut bytes) = (entry.size(), Vec::new());
            budget.spend(size)?;
            // Reading to its end checks its sum.
            entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
            if bytes.len() as u64 == size { Ok(Some(bytes)) } else { Err(damaged(&"its size is wrong")) }
        })
    }

    pub fn read(&mut self, name: &str, budget: &Budget) -> Result<Vec<u8>> {
        self.get(name, budget)?.ok_or_else(|| Fault::invalid(format_args!("its archive has no {}", Brief(name))))
    }

    /// The name of the part that holds the build.
    pub fn main_part(&mut self, importer: &mut Importer<'_>) -> Result<String> {
        let usual = || part_name("3D/3dmodel.model");
        let Some(file) = self.get("_rels/.rels", importer.budget)? else { return Ok(usual()) };
        let text = xml::text(importer, self.path, &file);
        let tree = Tree::parse(&text, importer.budget).map_err(|fault| fault.within("_rels/.rels"))?;
        let model =
            tree.root().children().find(|it| it.attribute("Type").is_some_and(|kind| kind.ends_with("/3dmodel")));
        Ok(model.and_then(|it| it.attribute("Target")).map_or_else(usual, |target| part_name(&target)))
    }
}
