//! What an SVG file will grow into, worked out before the libraries that would grow it are let loose.
//!
//! Compression, entities, `use`, markers, clip paths, masks and patterns each let a few bytes stand for very many.
//! Where usvg takes time with the square of a number, that number has a fixed limit.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::io::Read;

use usvg::roxmltree::{Document, Node, NodeId};

use super::links::Links;
use super::runs;
use crate::error::{ErrorKind, Fault, Result, ensure};
use crate::limits::Budget;

/// The deepest that elements may nest or refer to one another, whatever the options say.
const MAX_LEVELS: usize = 1024;
const MAX_ELEMENTS: u64 = 1_000_000;
/// usvg compares each gradient, pattern, clip path and mask that it makes with all the others.
const MAX_RESOURCES: u64 = 100_000;
/// The most that long runs of text may cost: see [`runs::cost`].
const MAX_TEXT_COST: u64 = 2_000_000;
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

fn past_limit(cause: impl std::fmt::Display) -> Result<()> {
    Err(Fault::new(ErrorKind::Limit, cause))
}

fn check_depth(depth: usize, budget: &Budget) -> Result<()> {
    budget.check_nesting("its elements", depth)?;
    if depth > MAX_LEVELS {
        return past_limit(format_args!("its elements nest more than {MAX_LEVELS} deep"));
    }
    Ok(())
}

fn check_count(elements: u64) -> Result<()> {
    if elements > MAX_ELEMENTS {
        return past_limit("its elements number more than a million, counted at each use");
    }
    Ok(())
}

/// Checks that the elements are shallow enough to recurse over.
pub(super) fn check_nesting(xml: &Document<'_>, budget: &Budget) -> Result<()> {
    let mut open = Vec::new();
    for element in xml.descendants().filter(Node::is_element) {
        while open.pop_if(|outer| Some(*outer) != element.parent()).is_some() {}
        check_depth(open.len(), budget)?;
        open.push(element);
    }
    Ok(())
}

/// Spends a copy of an element that is made while CSS is resolved, and is the `count`th element to be written.
pub(super) fn spend_on_copy(bytes: usize, count: u64, budget: &Budget) -> Result<()> {
    check_count(count)?;
    budget.spend(bytes as u64 * TEXT_GROWTH)
}

/// Spends what the elements of a plain document take once every reference is followed.
pub(super) fn spend_on_elements(xml: &Document<'_>, budget: &Budget) -> Result<()> {
    let has_markers = xml.descendants().any(|element| element.has_tag_name("marker"));
    let mut walk = Walk { links: Links::new(xml), sizes: HashMap::new(), shared: HashSet::new(), has_markers, budget };
    let size = walk.size(xml.root_element(), 0)?;
    budget.check_nodes(size.elements)?;
    budget.spend(size.elements.saturating_mul(ELEMENT_BYTES).saturating_add(size.text.saturating_mul(TEXT_GROWTH)))?;
    check_count(size.unmarked)?;
    if size.resources.saturating_add(walk.shared.len() as u64) > MAX_RESOURCES {
        let things = "gradients, patterns, clips and masks";
        return past_limit(format_args!("its {things} number more than {MAX_RESOURCES}, counted at each use"));
    }
    if size.text_cost > MAX_TEXT_COST {
        let cause = "its text has too many spans or characters in one line; give some of them an x and a y";
        return past_limit(format_args!("{cause} (spans times characters may be {MAX_TEXT_COST})"));
    }
    Ok(())
}

#[derive(Clone, Copy, Default)]
struct Size {
    elements: u64,
    /// The elements that are not in markers.
    unmarked: u64,
    /// The fills that take an inherited paint, and as many strokes.
    shapes: u64,
    /// The places for markers.
    corners: u64,
    text: u64,
    text_cost: u64,
    /// The resources that usvg makes anew for each use.
    resources: u64,
    /// The longest chain of children and references below it.
    levels: usize,
}

impl Size {
    fn add(&mut self, other: Self, copies: u64) {
        let add = |total: &mut u64, each: u64| *total = total.saturating_add(each.saturating_mul(copies));
        add(&mut self.elements, other.elements);
        add(&mut self.unmarked, other.unmarked);
        add(&mut self.shapes, other.shapes);
        add(&mut self.corners, other.corners);
        add(&mut self.text, other.text);
        add(&mut self.text_cost, other.text_cost);
        add(&mut self.resources, other.resources);
        self.levels = self.levels.max(other.levels + 1);
    }

    /// As a resource, whose content inherits nothing from its user.
    fn apart(self) -> Self {
        Self { shapes: 0, corners: 0, ..self }
    }
}

struct Walk<'a> {
    links: Links<'a>,
    /// An element that is still being measured counts as nothing, as usvg drops references that form a cycle.
    sizes: HashMap<NodeId, Size>,
    /// The resources that usvg makes once for all their uses.
    shared: HashSet<NodeId>,
    has_markers: bool,
    budget: &'a Budget,
}

impl<'a> Walk<'a> {
    fn size(&mut self, element: Node<'a, 'a>, depth: usize) -> Result<Size> {
        let known = self.sizes.get(&element.id()).copied();
        check_depth(depth + known.unwrap_or_default().levels, self.budget)?;
        if let Some(size) = known {
            return Ok(size);
        }
        self.sizes.insert(element.id(), Size::default());
        let mut size = self.own_size(element);
        for child in element.children().filter(Node::is_element) {
            size.add(self.size(child, depth + 1)?, 1);
        }
        // In this order, since markers and paints are inherited by what comes before them.
        for attribute in ["href", "marker-start", "marker-mid", "marker-end", "fill", "stroke", "clip-path", "mask"] {
            let Some(target) = self.links.target(element, attribute) else { continue };
            let mut used = self.size(target, depth + 1)?;
            used.resources = used.resources.saturating_add(u64::from(self.is_made_for_each_use(target)));
            match attribute {
                "href" if element.has_tag_name("use") => size.add(used, 1),
                // A template lends its content, and is not made itself.
                "href" => size.add(self.size(target, depth + 1)?.apart(), 1),
                "marker-mid" => size.add(Size { unmarked: 0, corners: 0, ..used }, size.corners),
                "marker-start" | "marker-end" => size.add(Size { unmarked: 0, corners: 0, ..used }, size.shapes),
                "fill" | "stroke" if target.has_tag_name("pattern") => size.add(used.apart(), size.shapes),
                // A gradient's stops are copied, but they are no nodes.
                "fill" | "stroke" => {
                    size.add(Size { elements: 0, unmarked: 0, text: 2 * used.elements, ..used }, size.shapes);
                }
                _ => size.add(used.apart(), 1),
            }
        }
        self.sizes.insert(element.id(), size);
        Ok(size)
    }

    fn own_size(&self, element: Node<'a, 'a>) -> Size {
        let texts = element.children().filter(Node::is_text).filter_map(|child| child.text());
        // An embedded image is counted by its pixels.
        let values = element.attributes().filter(|it| it.name() != "href").map(|it| it.value());
        let text = texts.clone().chain(values).map(str::len).sum::<usize>() as u64;
        let name = element.tag_name().name();
        let is_shape = matches!(name, "path" | "rect" | "circle" | "ellipse" | "line" | "polyline" | "polygon");
        Size {
            elements: 1,
            unmarked: 1,
            shapes: u64::from(is_shape) + texts.count() as u64,
            corners: if is_shape && self.has_markers { corners(element) } else { 0 },
            text,
            text_cost: if name == "text" { runs::cost(element) } else { 0 },
            ..Size::default()
        }
    }

    /// Whether usvg makes a resource for each use of an element: to fit it to its user's box, or to clip it.
    fn is_made_for_each_use(&mut self, target: Node<'a, 'a>) -> bool {
        let is_in_user_space = |units| target.attribute(units) == Some("userSpaceOnUse");
        let is_in_box = |units| target.attribute(units) == Some("objectBoundingBox");
        let is_shared = match target.tag_name().name() {
            "symbol" | "svg" | "marker" => return !matches!(target.attribute("overflow"), Some("visible" | "auto")),
            "linearGradient" | "radialGradient" => is_in_user_space("gradientUnits"),
            "pattern" => is_in_user_space("patternUnits") && !is_in_box("patternContentUnits"),
            "mask" => is_in_user_space("maskUnits") && !is_in_box("maskContentUnits"),
            "clipPath" => !is_in_box("clipPathUnits"),
            _ => return false,
        };
        if is_shared {
            self.shared.insert(target.id());
        }
        !is_shared
    }
}

/// About how many corners a shape has, once its arcs are curves.
fn corners(shape: Node<'_, '_>) -> u64 {
    let segments = svgtypes::SimplifyingPathParser::from(shape.attribute("d").unwrap_or_default());
    let points = svgtypes::PointsParser::from(shape.attribute("points").unwrap_or_default());
    match segments.map_while(|segment| segment.ok()).count() + points.count() {
        // As many as a rounded rectangle has.
        0 => 10,
        count => count as u64,
    }
}
