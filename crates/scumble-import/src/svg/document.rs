//! From a file's bytes to usvg's tree, with the fonts and images that it asks for.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::DVec2;
use scumble_scene::Font;
use scumble_scene::internal::Rect;
use usvg::{FontFamily, FontResolver, ImageHrefResolver, ImageKind, fontdb, roxmltree};

use super::bitmaps::Bitmaps;
use super::nodes::Drawing;
use super::{css, expansion, runs};
use crate::error::{ErrorKind, Fault, Position, Result, Within, ensure};
use crate::files;
use crate::importer::Importer;
use crate::limits::Budget;
use crate::references::Folder;

/// usvg recurses once for each level of nesting, so it gets a thread with room for the most that it accepts.
const STACK_BYTES: usize = 64 << 20;
/// How deep SVG files may show one another as images.
const MAX_IMAGE_LEVELS: usize = 2;

/// What a document and the SVG images in it share.
struct Parser<'a> {
    folder: Folder<'a>,
    budget: &'a Budget,
    fonts: Arc<fontdb::Database>,
    warnings: Mutex<BTreeSet<String>>,
    /// Why images were left out.
    unread: Mutex<Vec<Fault>>,
    bitmaps: Mutex<Bitmaps>,
    /// The limit that an image ran into, which usvg has no way to hand back.
    past_limit: OnceLock<Fault>,
}

pub(super) fn parse(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Drawing> {
    let parser = Parser {
        folder: importer.disk.folder_of(path),
        budget: importer.budget,
        fonts: Arc::new(font_database(&importer.reading.fonts)),
        warnings: Mutex::default(),
        unread: Mutex::default(),
        bitmaps: Mutex::default(),
        past_limit: OnceLock::new(),
    };
    let tree = on_large_stack(|| parser.tree(file, 0))?;
    let warnings = parser.warnings.into_inner().unwrap_or_else(PoisonError::into_inner);
    warnings.iter().for_each(|warning| importer.warn(path, warning));
    for fault in parser.unread.into_inner().unwrap_or_else(PoisonError::into_inner) {
        importer.warn_of(path, fault, "it is left out");
    }
    let bitmaps = parser.bitmaps.into_inner().unwrap_or_else(PoisonError::into_inner).decoded;
    parser.past_limit.into_inner().map_or(Ok(Drawing { tree, bitmaps }), Err)
}

#[cfg(not(target_family = "wasm"))]
fn on_large_stack<T: Send>(parse: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, parse);
        let finished = thread.map_err(|error| Fault::new(ErrorKind::Io, error))?.join();
        finished.unwrap_or_else(|_| Err(Fault::invalid("the SVG parser gave up on it")))
    })
}

/// A page has only the stack that it was linked with.
#[cfg(target_family = "wasm")]
fn on_large_stack<T>(parse: impl FnOnce() -> Result<T>) -> Result<T> {
    parse()
}

/// A parser at work on one document.
struct Level<'a> {
    parser: &'a Parser<'a>,
    /// The number of SVG files around it.
    level: usize,
}

impl css::Host for Level<'_> {
    fn warn(&self, warning: String) {
        self.parser.warn(warning);
    }

    fn spend_on_copy(&self, bytes: usize, count: u64) -> Result<()> {
        expansion::spend_on_copy(bytes, count, self.parser.budget)
    }

    fn measure(&self, document: &str, with_strokes: bool) -> Result<Option<Rect>> {
        let tree = self.parser.plain_tree(document, self.level)?;
        let drawn = if with_strokes { tree.root().stroke_bounding_box() } else { tree.root().bounding_box() };
        let point = |x: f32, y: f32| DVec2::new(x.into(), y.into());
        Ok(drawn.map(|drawn| Rect { min: point(drawn.left(), drawn.top()), max: point(drawn.right(), drawn.bottom()) }))
    }
}

impl Parser<'_> {
    fn warn(&self, warning: impl Into<String>) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).insert(warning.into());
    }

    /// `level` counts the SVG files around this one.
    fn tree(&self, file: &[u8], level: usize) -> Result<usvg::Tree> {
        let file = expansion::unzipped(file, self.budget)?;
        let text = files::text(&file);
        files::encoding_warning(&text).into_iter().for_each(|warning| self.warn(warning));
        expansion::spend_on_entities(&text, self.budget)?;
        let xml = xml(&text)?;
        let root = xml.root_element().tag_name().name();
        ensure!(root == "svg", "this is not SVG: its root element is {root:?}");
        let namespace = xml.root_element().tag_name().namespace().unwrap_or(css::SVG_NAMESPACE);
        ensure!(namespace == css::SVG_NAMESPACE, "this is not SVG: its namespace is {namespace:?}");
        expansion::check_nesting(&xml, self.budget)?;
        for element in xml.descendants() {
            check_radii(element).map_err(|fault| fault.at(position_of(element)))?;
        }
        let plain = css::resolve(&xml, &Level { parser: self, level })?;
        drop(xml);
        self.plain_tree(&plain, level)
    }

    /// The tree of a document that has no CSS.
    fn plain_tree(&self, text: &str, level: usize) -> Result<usvg::Tree> {
        let whole = xml(text)?;
        let cut = runs::cut(&whole);
        let xml = cut.as_deref().map_or(Ok(whole), xml)?;
        xml.descendants().try_for_each(check_radii)?;
        expansion::spend_on_elements(&xml, self.budget)?;
        let options = usvg::Options {
            image_href_resolver: self.image_resolver(level),
            font_resolver: self.font_resolver(),
            font_family: "serif".into(),
            // As in a browser.
            font_size: 16.0,
            fontdb: self.fonts.clone(),
            ..Default::default()
        };
        usvg::Tree::from_xmltree(&xml, &options).map_err(|error| match error {
            usvg::Error::ElementsLimitReached | usvg::Error::ParsingFailed(roxmltree::Error::NodesLimitReached) => {
                Fault::new(ErrorKind::Limit, "its elements nest more than 1024 deep, or number more than a million")
            }
            other => Fault::invalid(other),
        })
    }

    fn image_resolver(&self, level: usize) -> ImageHrefResolver<'_> {
        let decode = move |file: Arc<Vec<u8>>| {
            // usvg decodes a data URL anew for each use.
            self.budget.spend(file.len() as u64)?;
            if image::guess_format(&file).is_ok() {
                let mut bitmaps = self.bitmaps.lock().unwrap_or_else(PoisonError::into_inner);
                return bitmaps.add(file, self.budget).within(|| "an image").map(ImageKind::PNG);
            }
            ensure!(level < MAX_IMAGE_LEVELS, "SVG images lie more than {MAX_IMAGE_LEVELS} deep in one another");
            self.tree(&file, level + 1).within(|| "an image").map(ImageKind::SVG)
        };
        let read = move |uri: &str| {
            // As in a browser.
            ensure!(level == 0, "an SVG image may not refer to a file, such as {uri:?}");
            decode(Arc::new(self.folder.read_uri("image", uri)?))
        };
        let report = move |fault: Fault| match fault.kind {
            kind if kind.ends_import() => _ = self.past_limit.set(fault),
            _ => self.unread.lock().unwrap_or_else(PoisonError::into_inner).push(fault),
        };
        ImageHrefResolver {
            resolve_data: Box::new(move |_, file, _| decode(file).map_err(report).ok()),
            resolve_string: Box::new(move |uri, _| read(uri).map_err(report).ok()),
        }
    }

    fn font_resolver(&self) -> FontResolver<'_> {
        let select = FontResolver::default_font_selector();
        let select_font = move |font: &usvg::Font, database: &mut Arc<fontdb::Database>| {
            let is_known =
                |name: &str| database.faces().flat_map(|face| &face.families).any(|(known, _)| known == name);
            let is_missing =
                |family: &FontFamily| matches!(family, FontFamily::Named(name) if name != "serif" && !is_known(name));
            if let [FontFamily::Named(name), ..] = font.families()
                && font.families().iter().all(is_missing)
            {
                self.warn(format!("font {name:?} is not loaded; the default font stands in"));
            }
            select(font, database)
        };
        FontResolver { select_font: Box::new(select_font), ..Default::default() }
    }
}

fn xml(text: &str) -> Result<roxmltree::Document<'_>> {
    // XML allows nothing before its declaration, but templates often leave a blank line there.
    let (blank, text) = text.split_at(text.len() - text.trim_start().len());
    let options = roxmltree::ParsingOptions { allow_dtd: true, nodes_limit: 1 << 23, ..Default::default() };
    roxmltree::Document::parse_with_options(text, options).map_err(|error| {
        use roxmltree::Error::{NodesLimitReached, UnclosedRootNode, UnexpectedEndOfStream};
        if error == NodesLimitReached {
            return Fault::new(ErrorKind::Limit, "its elements and texts number more than eight million");
        }
        if matches!(error, UnclosedRootNode | UnexpectedEndOfStream) {
            return Fault::new(ErrorKind::Truncated, "the file ends before its XML does");
        }
        let (at, message) = (error.pos(), error.to_string());
        let position = Position { line: at.row as usize + blank.matches('\n').count(), column: at.col as usize };
        let message = message.replace(&format!(" at {at}"), "");
        Fault::new(ErrorKind::Syntax, message).at(position)
    })
}

/// usvg cuts an arc into millions of pieces if its radius is absurd. A scene would refuse the result anyway.
fn check_radii(element: roxmltree::Node<'_, '_>) -> Result<()> {
    let values = ["d", "r", "rx", "ry"].into_iter().filter_map(|name| element.attribute(name));
    let mut numbers = values.flat_map(|value| value.split(|c| !matches!(c, '0'..='9' | '.' | 'e' | 'E' | '+')));
    let absurd = numbers.find(|number| number.parse::<f64>().is_ok_and(|number| number > 1e18));
    absurd.map_or(Ok(()), |number| {
        Err(Fault::invalid(format_args!("{number} is too large for a coordinate or a radius")))
    })
}

fn position_of(element: roxmltree::Node<'_, '_>) -> Position {
    let at = element.document().text_pos_at(element.range().start);
    Position { line: at.row as usize, column: at.col as usize }
}

/// The caller's fonts, and the default one for every generic family.
fn font_database(fonts: &[Font]) -> fontdb::Database {
    let mut database = fontdb::Database::new();
    for font in fonts.iter().cloned().chain([Font::default()]) {
        database.load_font_source(fontdb::Source::Binary(Arc::new(font)));
    }
    // usvg falls back on this family.
    database.set_serif_family("DejaVu Sans");
    database
}
