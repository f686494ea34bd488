//! The archive of a 3MF file, and the part that it starts from.

use std::path::Path;

use crate::archive::{Archive, part_name};
use crate::error::Result;
use crate::importer::Importer;
use crate::xml::{self, Tree};

pub(super) struct Package<'a> {
    pub path: &'a Path,
    pub parts: Archive<'a>,
}

impl Package<'_> {
    /// The name of the part that holds the build.
    pub fn main_part(&mut self, importer: &mut Importer<'_>) -> Result<String> {
        let usual = || part_name("3D/3dmodel.model");
        let Some(file) = self.parts.get("_rels/.rels", importer.budget)? else { return Ok(usual()) };
        let text = xml::text(importer, self.path, &file);
        let tree = Tree::parse(&text, importer.budget).map_err(|fault| fault.within("_rels/.rels"))?;
        let model =
            tree.root().children().find(|it| it.attribute("Type").is_some_and(|kind| kind.ends_with("/3dmodel")));
        Ok(model.and_then(|it| it.attribute("Target")).map_or_else(usual, |target| part_name(&target)))
    }
}
