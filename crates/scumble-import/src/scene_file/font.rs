//! A font, wherever a key takes one.

use scumble_scene::Font;

use super::Reader;
use super::arrays::SpanKeys;
use super::values::TextOr;
use crate::error::{Result, Within};

/// A path, or the bytes of a font in the binary file.
pub(super) type FontValue = TextOr<String, SpanKeys>;

impl Reader<'_, '_> {
    pub(super) fn font(&mut self, value: FontValue) -> Result<Font> {
        let name = match value {
            TextOr::Text(name) => name,
            TextOr::Long(span) => return self.stored_font(span),
        };
        let found = self.find("font", &name)?;
        let path = self.importer.disk.identity(&found);
        if !self.importer.fonts.contains_key(&path) {
            let file = self.importer.disk.read(&path).within(|| format!("font {name:?}"))?;
            self.importer.fonts.insert(path.clone(), Font::from_bytes(file).within(|| format!("{name:?}"))?);
        }
        let font = self.importer.fonts[&path].clone();
        if !self.borrowed.fonts.iter().any(|(known, _)| *known == font) {
            self.borrowed.fonts.extend(self.importer.disk.stamp(&found).map(|stamp| (font.clone(), stamp)));
        }
        Ok(font)
    }

    fn stored_font(&mut self, span: SpanKeys) -> Result<Font> {
        if let Some(font) = self.fonts.get(&span) {
            return Ok(font.clone());
        }
        let font = Font::from_bytes(self.stored::<u8>(span)?)?;
        Ok(self.fonts.entry(span).or_insert(font).clone())
    }
}
