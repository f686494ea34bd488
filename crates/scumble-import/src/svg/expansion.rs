//! What an SVG file will grow into, worked out before the libraries that would grow it are let loose.
//!
//! Compression, entities, `use`, markers and clip paths each let a few bytes stand for very many.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Read;

use usvg::roxmltree::{Document, Node, NodeId};

use super::links::Links;
use crate::error::{ErrorKind, Fault, Result, ensure};
use crate::limits::Budget;

/// The deepest that elements may nest or refer to one another, whatever the options say.
const MAX_LEVELS: usize = 1024;
/// About how much memory an element takes in the end, and a byte of its text.
const ELEMENT_BYTES: u64 = 512;
const TEXT_GROWTH: u64 = 16;

pub(super) fn unzipped<'a>(file: &'a [u8], budget: &Budget) -> Result<Cow<'a, [u8]>> {
    let [0x1f, 0x8b, .., a, b, c, d] = *file else { return Ok(file.into()) };
    // gzip ends in the size of its contents, and never packs them more tightly than this.
    const BEST_RATIO: u64 = 1032;
    let size = u64::from(u32::from_le_bytes([a, b, c, d]));
    let damaged = "it cannot be decompressed: it is damaged or cut short";
    ensure!(size <= file.len() as u64 * BEST_RATIO, "{damaged}");
    budget.spend(size * TEXT_GROWTH)?;
    let mut plain = Vec::new();
    let read = flate2::read::GzDecoder::new(file).take(size + 1).read_to_end(&mut plain);
    ensure!(read.is_ok_and(|read| read as u64 == size), "{damaged}");
    Ok(plain.into())
}

/// Spends the most that entities can add to a text.
pub(super) fn spend_on_entities(text: &str, budget: &Budget) -> Result<()> {
    /// The parser follows no more references within one entity.
    const INNER_REFERENCES: u64 = 256;
    let (mut longest, mut nested, mut end) = (0, false, 0);
    for (start, _) in text.match_indices("<!ENTITY") {
        // One that lies within the last may be real if the last was in a comment, so the worst is assumed.
        if start < end {
            (longest, nested) = (text.len() as u64, true);
            break;
        }
        let Some(quote) = text[start..].find(['"', '\'']).map(|offset| start + offset) else { break };
        let value = text[quote + 1..].split(&text[quote..=quote]).next().unwrap_or_default();
        (longest, nested, end) = (longest.max(value.len() as u64), nested || value.contains('&'), quote + value.len());
    }
    let references = text.matches('&').count() as u64 * if nested { INNER_REFERENCES } else { 1 };
    budget.spend(references.saturating_mul(longest).saturating_mul(TEXT_GROWTH))
}

/// Spends what the elements take once every reference is followed.
pub(super) fn spend_on_elements(xml: &Document<'_>, budget: &Budget) -> Result<()> {
    let size = Walk { links: Links::new(xml), sizes: HashMap::new(), budget }.size(xml.root_element(), 0)?;
    budget.check_nodes(size.elements)?;
    budget.spend(size.elements.saturating_mul(ELEMENT_BYTES).saturating_add(size.text.saturating_mul(TEXT_GROWTH)))
}

#[derive(Clone, Copy, Default)]
struct Size {
    elements: u64,
    text: u64,
    /// The longest chain of children and references below it.
    levels: usize,
}

impl Size {
    fn add(&mut self, other: Self, copies: u64) {
        self.elements = self.elements.saturating_add(other.elements.saturating_mul(copies));
        self.text = self.text.saturating_add(other.text.saturating_mul(copies));
        self.levels = self.levels.max(other.levels + 1);
    }
}

struct Walk<'a> {
    links: Links<'a>,
    /// An element that is still being measured counts as nothing, as usvg drops references that form a cycle.
    sizes: HashMap<NodeId, Size>,
    budget: &'a Budget,
}

impl<'a> Walk<'a> {
    fn size(&mut self, element: Node<'a, 'a>, depth: usize) -> Result<Size> {
        let known = self.sizes.get(&element.id()).copied();
        let deepest = depth + known.unwrap_or_default().levels;
        self.budget.check_nesting("its elements", deepest)?;
        if deepest > MAX_LEVELS {
            return Err(Fault::new(ErrorKind::Limit, format_args!("its elements nest more than {MAX_LEVELS} deep")));
        }
        if let Some(size) = known {
            return Ok(size);
        }
        self.sizes.insert(element.id(), Size::default());
        let texts = element.children().filter(Node::is_text).filter_map(|child| child.text());
        // An embedded image is counted by its pixels.
        let values = element.attributes().filter(|it| it.name() != "href").map(|it| it.value());
        let mut size = Size { elements: 1, text: texts.chain(values).map(str::len).sum::<usize>() as u64, levels: 0 };
        for child in element.children().filter(Node::is_element) {
            size.add(self.size(child, depth + 1)?, 1);
        }
        let own = size;
        for (property, target) in self.links.of(element) {
            let copies = match property {
                // A corner takes at least two characters.
                "marker" | "marker-mid" => own.text / 2,
                "marker-start" | "marker-end" => own.elements,
                "href" | "clip-path" => 1,
                _ => 0,
            };
            size.add(self.size(target, depth + 1)?, copies);
        }
        self.sizes.insert(element.id(), size);
        Ok(size)
    }
}
