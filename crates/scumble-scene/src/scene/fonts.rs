//! The fonts that every text of a scene falls back on.

use super::Scene;
use crate::node::Content;
use crate::vector::Font;

impl Scene {
    /// Adds a font for the characters that a text's own fonts, the default one and earlier fallbacks all lack. It holds for the
    /// texts that the scene has and gets, and for a view's [guides](crate::Guides).
    pub fn add_fallback_font(&mut self, font: Font) {
        if self.fallback_fonts.iter().any(|known| known.as_ref() == font.as_ref()) {
            return;
        }
        self.fallback_fonts.push(font);
        let stamp = self.tick();
        for slot in 0..self.slots.contents.len() {
            if let Content::Text(_) = &self.slots.contents[slot] {
                self.slots.contents[slot] = self.with_fallback_fonts(self.slots.contents[slot].clone());
                self.slots.note_edit(slot as u32, stamp);
            }
        }
    }

    /// Those that were [added](Self::add_fallback_font).
    pub fn fallback_fonts(&self) -> &[Font] {
        &self.fallback_fonts
    }

    #[inline]
    pub(crate) fn with_fallback_fonts(&self, content: Content) -> Content {
        match &content {
            Content::Text(text) => text.with_fallback_fonts(&self.fallback_fonts).map_or(content, Content::from),
            _ => content,
        }
    }
}
