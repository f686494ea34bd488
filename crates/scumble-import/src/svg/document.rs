//! From a file's bytes to usvg's tree, with a warning for each thing that usvg would drop in silence.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use scumble_scene::Font;
use usvg::{FontFamily, FontResolver, ImageHrefResolver, fontdb, roxmltree};

use crate::error::{ErrorKind, Fault, Position, Result, ensure};
use crate::files::{self, Folder};
use crate::options::{Budget, Options};

/// usvg recurses once for each level of nesting, so it gets a thread with room for the most that it accepts.
const STACK_BYTES: usize = 64 << 20;

#[derive(Default)]
struct Warnings(Mutex<BTreeSet<String>>);

impl Warnings {
    fn add(&self, warning: impl Into<String>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(warning.into());
    }
}

pub(super) fn parse(
    path: &Path,
    file: &[u8],
    options: &Options,
    bytes: &Budget,
) -> Result<(usvg::Tree, BTreeSet<String>)> {
    let file = unzipped(file, options, bytes)?;
    let (text, warnings) = (decoded(&file), Warnings::default());
    let parse = || {
        let xml = xml(&text)?;
        let root = xml.root_element().tag_name().name();
        ensure!(root == "svg", "this is not SVG: its root element is {root:?}");
        xml.descendants().try_for_each(check_radii)?;
        xml.descendants().filter_map(dropped).for_each(|warning| warnings.add(warning));
        let options = usvg::Options {
            image_href_resolver: image_resolver(Folder::of(path), bytes, &warnings),
            font_resolver: font_resolver(&warnings),
            font_family: "serif".into(),
            // As in a browser.
            font_size: 16.0,
            fontdb: Arc::new(font_database(&options.fonts)),
            ..Default::default()
        };
        usvg::Tree::from_xmltree(&xml, &options).map_err(|error| match error {
            usvg::Error::ElementsLimitReached | usvg::Error::ParsingFailed(roxmltree::Error::NodesLimitReached) => {
                Fault::new(ErrorKind::Limit, "its elements nest more than 1024 deep, or number more than a million")
            }
            other => Fault::invalid(other),
        })
    };
    let tree = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, parse);
        let finished = thread.map_err(|error| Fault::new(ErrorKind::Io, error))?.join();
        finished.unwrap_or_else(|_| Err(Fault::invalid("the SVG parser gave up on it")))
    })?;
    Ok((tree, warnings.0.into_inner().unwrap_or_else(PoisonError::into_inner)))
}

fn unzipped<'a>(file: &'a [u8], options: &Options, bytes: &Budget) -> Result<Cow<'a, [u8]>> {
    if !file.starts_with(&[0x1f, 0x8b]) {
        return Ok(file.into());
    }
    let mut plain = Vec::new();
    let read = flate2::read::GzDecoder::new(file).take(options.max_bytes.saturating_add(1)).read_to_end(&mut plain);
    bytes.spend(read.map_err(|error| Fault::invalid(format_args!("it cannot be decompressed ({error})")))? as u64)?;
    Ok(plain.into())
}

/// Decodes what a byte-order mark names, or UTF-8, or else what the XML declaration names.
fn decoded(file: &[u8]) -> Cow<'_, str> {
    if encoding_rs::Encoding::for_bom(file).is_some() || str::from_utf8(file).is_ok() {
        return files::text(file);
    }
    let start = String::from_utf8_lossy(&file[..file.len().min(200)]);
    let label = start.split_once("encoding").and_then(|(_, rest)| rest.split(['"', '\'']).nth(1));
    let named = label.and_then(|label| encoding_rs::Encoding::for_label(label.as_bytes()));
    named.map_or(encoding_rs::WINDOWS_1252, encoding_rs::Encoding::output_encoding).decode(file).0
}

fn xml(text: &str) -> Result<roxmltree::Document<'_>> {
    // XML allows nothing before its declaration, but templates often leave a blank line there.
    let (blank, text) = text.split_at(text.len() - text.trim_start().len());
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    roxmltree::Document::parse_with_options(text, options).map_err(|error| {
        use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
        if matches!(error, UnclosedRootNode | UnexpectedEndOfStream) {
            return Fault::new(ErrorKind::Truncated, "the file ends before its XML does");
        }
        let (at, message) = (error.pos(), error.to_string());
        let position = Position { line: at.row as usize + blank.matches('\n').count(), column: at.col as usize };
        let message = message.replace(&format!(" at {at}"), "").replace(char::is_control, "\u{fffd}");
        Fault::new(ErrorKind::Syntax, message).at(position)
    })
}

/// usvg cuts an arc into millions of pieces if its radius is absurd. A scene would refuse the result anyway.
fn check_radii(element: roxmltree::Node<'_, '_>) -> Result<()> {
    let values = ["d", "r", "rx", "ry"].into_iter().filter_map(|name| element.attribute(name));
    let mut numbers = values.flat_map(|value| value.split(|c| !matches!(c, '0'..='9' | '.' | 'e' | 'E' | '+')));
    // Several numbers without separators can look like one long one, so only exponents count.
    let absurd = numbers.find(|number| number.contains(['e', 'E']) && number.parse::<f64>().is_ok_and(|it| it > 1e18));
    absurd.map_or(Ok(()), |number| {
        let at = element.document().text_pos_at(element.range().start);
        let cause = format!("{number} is too large for a coordinate or a radius");
        Err(Fault::invalid(cause).at(Position { line: at.row as usize, column: at.col as usize }))
    })
}

/// The warning for an element that is not drawn as it asks to be.
fn dropped(element: roxmltree::Node<'_, '_>) -> Option<&'static str> {
    Some(match element.tag_name().name() {
        "animate" | "animateColor" | "animateMotion" | "animateTransform" | "set" => {
            "animations are not supported; the picture is drawn as stored"
        }
        "script" => "scripts are not supported; the picture is drawn as stored",
        // In a switch it is one choice of several, and the next is taken.
        "foreignObject" if !element.parent_element()?.has_tag_name("switch") => {
            "foreignObject elements are not supported; they are left out"
        }
        _ if element.attributes().any(|attribute| attribute.value().contains("non-scaling-stroke")) => {
            "non-scaling strokes are not supported; they scale with their paths"
        }
        _ => return None,
    })
}

fn image_resolver<'a>(folder: Folder<'a>, bytes: &'a Budget, warnings: &'a Warnings) -> ImageHrefResolver<'a> {
    let by_content = move |file: Arc<Vec<u8>>, options: &usvg::Options<'_>| {
        let image = ImageHrefResolver::default_data_resolver()("text/plain", file, options);
        image.is_none().then(|| warnings.add("an image is in an unknown format; it is left out"));
        image
    };
    ImageHrefResolver {
        resolve_data: Box::new(move |_, file, options| by_content(file, options)),
        resolve_string: Box::new(move |uri, options| {
            let file =
                folder.read_uri("image", uri, bytes).map_err(|fault| warnings.add(format!("{fault}; it is left out")));
            by_content(Arc::new(file.ok()?), options)
        }),
    }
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

fn font_resolver(warnings: &Warnings) -> FontResolver<'_> {
    let select = FontResolver::default_font_selector();
    let select_font = move |font: &usvg::Font, database: &mut Arc<fontdb::Database>| {
        let is_known = |name: &str| database.faces().flat_map(|face| &face.families).any(|(known, _)| known == name);
        let is_missing =
            |family: &FontFamily| matches!(family, FontFamily::Named(name) if name != "serif" && !is_known(name));
        if let [FontFamily::Named(name), ..] = font.families()
            && font.families().iter().all(is_missing)
        {
            warnings.add(format!("font {name:?} is not loaded; the default font stands in"));
        }
        select(font, database)
    };
    FontResolver { select_font: Box::new(select_font), ..Default::default() }
}
