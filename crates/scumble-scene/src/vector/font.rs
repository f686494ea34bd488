//! Fonts, and the outlines of their glyphs.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use kurbo::BezPath;
use parley::fontique::Blob;
use rustc_hash::FxHashMap;
use skrifa::instance::{LocationRef, NormalizedCoord, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, MetadataProvider};

use super::{Path, Stroke};
use crate::color::Color;
use crate::error::{Error, Result};
use crate::style::StrokeJoin;

struct Face {
    file: Blob<u8>,
    /// By the index of the face in its file, and the glyph's.
    glyphs: Mutex<FxHashMap<(u32, u32), Path>>,
    /// The same, and then by width.
    rims: Mutex<FxHashMap<(u32, u32, u32), Path>>,
}

/// A TrueType or OpenType font. Clones are cheap, and share their glyphs on the GPU.
///
/// The default is a part of DejaVu Sans, with Latin, Greek, Cyrillic, Hebrew, Arabic and common symbols. The system's
/// fonts are never used, so a scene looks the same on every machine.
#[derive(Clone)]
pub struct Font(Arc<Face>);

impl Font {
    /// Reads a `.ttf`, `.otf` or `.ttc` file. Of a collection or a variable font, the regular style is used.
    pub fn from_bytes(file: impl Into<Vec<u8>>) -> Result<Self> {
        let file = file.into();
        let refuse = |cause: &str| Err(Error::invalid("font", None, cause));
        if file.starts_with(b"wOF") {
            return refuse("WOFF is not read; convert it to TrueType or OpenType");
        }
        let Ok(font) = FontRef::from_index(&file, 0) else { return refuse("it is not a TrueType or OpenType font") };
        if !(font.head().is_ok_and(|head| head.units_per_em() > 0) && font.hmtx().is_ok() && font.charmap().has_map()) {
            return refuse("it is damaged or cut short");
        }
        if font.outline_glyphs().format().is_none() {
            return refuse("it has no outlines: it is cut short, or holds only bitmaps");
        }
        Ok(Self::new(Blob::new(Arc::new(file))))
    }

    fn new(file: Blob<u8>) -> Self {
        Self(Arc::new(Face { file, glyphs: Mutex::default(), rims: Mutex::default() }))
    }

    pub(super) fn file(&self) -> &Blob<u8> {
        &self.0.file
    }

    /// A glyph's outline, in ems. It is empty if the glyph has none, or a damaged one. `location` is in the space of a
    /// variable font's axes, and must be the same at each call.
    pub(super) fn glyph(&self, face: u32, glyph: u32, location: &[NormalizedCoord]) -> Path {
        let draw = || {
            let font = FontRef::from_index(self.as_ref(), face).ok()?;
            let (mut pen, settings) =
                (Pen::default(), DrawSettings::unhinted(Size::unscaled(), LocationRef::new(location)));
            font.outline_glyphs().get(GlyphId::new(glyph))?.draw(settings, &mut pen).ok()?;
            Some(kurbo::Affine::scale(f64::from(font.head().ok()?.units_per_em()).recip()) * pen.0)
        };
        let mut glyphs = self.0.glyphs.lock().unwrap_or_else(PoisonError::into_inner);
        glyphs.entry((face, glyph)).or_insert_with(|| Path::new(draw().unwrap_or_default())).clone()
    }

    /// What lies within so many ems of a [glyph](Self::glyph)'s outline. Widths are rounded, so that few need to be kept.
    pub(super) fn rim(&self, face: u32, glyph: u32, location: &[NormalizedCoord], ems: f64) -> Path {
        const STEPS: f64 = 256.0;
        let steps = (ems.min(2.0) * STEPS).round().max(1.0);
        let stroke = Stroke::new(Color::BLACK, 2.0 * steps / STEPS).join(StrokeJoin::Round);
        let mut rims = self.0.rims.lock().unwrap_or_else(PoisonError::into_inner);
        rims.entry((face, glyph, steps as u32))
            .or_insert_with(|| stroke.outline(&self.glyph(face, glyph, location)))
            .clone()
    }
}

impl Default for Font {
    fn default() -> Self {
        const FILE: &[u8] = include_bytes!("../../fonts/DejaVuSans-subset.ttf");
        static DEFAULT: LazyLock<Font> = LazyLock::new(|| Font::new(Blob::new(Arc::new(FILE))));
        DEFAULT.clone()
    }
}

/// The file that it was read from.
impl AsRef<[u8]> for Font {
    fn as_ref(&self) -> &[u8] {
        self.0.file.data()
    }
}

/// A font equals its clones, and no other.
impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Font {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Font").field("bytes", &self.as_ref().len()).finish_non_exhaustive()
    }
}

#[derive(Default)]
struct Pen(BezPath);

impl Pen {
    /// The path, with a contour to add to. A damaged font may not have begun one.
    fn begun(&mut self) -> &mut BezPath {
        if self.0.elements().is_empty() {
            self.move_to(0.0, 0.0);
        }
        &mut self.0
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to((x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.begun().line_to((x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.begun().quad_to((x1, y1), (x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.begun().curve_to((x1, y1), (x2, y2), (x, y));
    }

    fn close(&mut self) {
        self.begun().close_path();
    }
}
