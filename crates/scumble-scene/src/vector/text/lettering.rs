//! Shapes a text with parley: kerning, ligatures, bidirectional order, font fallback, line breaks and alignment.

use std::cell::RefCell;
use std::sync::Arc;

use glam::{DAffine2, DVec2};
use parley::fontique::{Collection, CollectionOptions, FontInfoOverride};
use parley::{
    Alignment, FontContext, FontFamily, FontFamilyName, Layout, LayoutContext, LineHeight, PositionedLayoutItem,
    StyleProperty,
};
use skrifa::instance::NormalizedCoord;

use super::{Text, TextAlign};
use crate::vector::{Font, Path, Rect};

/// The size that text is shaped at. Nothing is rounded to pixels, so any would do.
const EM: f64 = 64.0;

/// A text's glyphs, in ems, from the bottom left corner of its box.
#[derive(Debug)]
pub struct Lettering {
    /// Each glyph that leaves a mark, and where its origin lies.
    pub glyphs: Vec<(Path, DVec2)>,
    /// Around the glyphs.
    pub ink: Rect,
    /// The rims of the glyphs, if the text has a halo.
    pub halo: Option<Arc<Self>>,
    /// Of the box.
    pub(super) size: DVec2,
}

/// What a thread keeps from one text to the next, for as long as they use the same fonts.
struct Shaper {
    fonts: Vec<Font>,
    families: Vec<FontFamilyName<'static>>,
    collection: FontContext,
    scratch: LayoutContext<()>,
}

impl Shaper {
    fn new(fonts: Vec<Font>) -> Self {
        let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
        // Fonts are known by their places in the list, as two may have the same name.
        let names: Vec<String> = (0..fonts.len()).map(|number| number.to_string()).collect();
        for (font, name) in fonts.iter().zip(&names) {
            let named = FontInfoOverride { family_name: Some(name), ..Default::default() };
            collection.register_fonts(font.file().clone(), Some(named));
        }
        let families = names.into_iter().map(|name| FontFamilyName::Named(name.into())).collect();
        let collection = FontContext { collection, source_cache: Default::default() };
        Self { fonts, families, collection, scratch: LayoutContext::new() }
    }

    fn lay_out(&mut self, text: &Text) -> Layout<()> {
        // Fonts have no glyphs for these, and would show boxes.
        let string = text.string.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let string = string.replace('\t', "    ").replace(|c: char| c.is_control() && c != '\n', "");
        let mut builder = self.scratch.ranged_builder(&mut self.collection, &string, 1.0, false);
        builder.push_default(StyleProperty::FontFamily(FontFamily::List(self.families[..].into())));
        builder.push_default(StyleProperty::FontSize(EM as f32));
        if let Some(ems) = text.line_height {
            builder.push_default(StyleProperty::LineHeight(LineHeight::FontSizeRelative(ems as f32)));
        }
        let mut layout = builder.build(&string);
        let alignment = match text.align {
            TextAlign::Start => Alignment::Start,
            TextAlign::End => Alignment::End,
            TextAlign::Left => Alignment::Left,
            TextAlign::Center => Alignment::Center,
            TextAlign::Right => Alignment::Right,
            TextAlign::Justify => Alignment::Justify,
        };
        layout.set_alignment(alignment, Default::default());
        layout.break_all_lines(text.wrap.map(|width| (width / text.size * EM).min(1e30) as f32));
        layout
    }
}

impl Lettering {
    pub(super) fn shape(text: &Text) -> Self {
        thread_local!(static SHAPER: RefCell<Option<Shaper>> = const { RefCell::new(None) });
        let fonts = [&text.fonts[..], &[Font::default()], &text.fallback_fonts].concat();
        let layout = SHAPER.with_borrow_mut(|shaper| {
            shaper.take_if(|shaper| shaper.fonts != fonts);
            shaper.get_or_insert_with(|| Shaper::new(fonts.clone())).lay_out(text)
        });
        let width = text.wrap.map_or(f64::from(layout.width()) / EM, |width| width / text.size);
        let size = DVec2::new(width, f64::from(layout.height()) / EM);

        let (mut glyphs, mut rims) = (Vec::new(), Vec::new());
        for item in layout.lines().flat_map(|line| line.items()) {
            let PositionedLayoutItem::GlyphRun(run) = item else { continue };
            let (face, coordinates) = (run.run().font(), run.run().normalized_coords());
            let Some(font) = fonts.iter().find(|font| font.file().id() == face.data.id()) else { continue };
            let location: Vec<_> = coordinates.iter().map(|axis| NormalizedCoord::from_bits(axis.to_bits())).collect();
            for glyph in run.positioned_glyphs() {
                let origin = DVec2::new(f64::from(glyph.x) / EM, size.y - f64::from(glyph.y) / EM);
                glyphs.push((font.glyph(face.index, glyph.id, &location), origin));
                let rim =
                    |(_, width): &(_, f64)| (font.rim(face.index, glyph.id, &location, width / text.size), origin);
                rims.extend(text.halo.as_ref().map(rim));
            }
        }
        Self { halo: text.halo.is_some().then(|| Arc::new(Self::of(rims, size))), ..Self::of(glyphs, size) }
    }

    fn of(mut glyphs: Vec<(Path, DVec2)>, size: DVec2) -> Self {
        glyphs.retain(|(outline, _)| !outline.bounds().is_empty());
        let placed = |(outline, at): &(Path, DVec2)| outline.bounds().transformed(&DAffine2::from_translation(*at));
        Self { ink: glyphs.iter().map(placed).fold(Rect::EMPTY, Rect::union), glyphs, halo: None, size }
    }
}
