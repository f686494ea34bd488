//! Keeps the time that usvg spends on text in proportion to the text.
//!
//! usvg shapes a whole *run*, which is the text from one stated position to the next, once for each span in it. So long
//! runs are cut where that moves nothing, and what cannot be cut is counted against a limit.

use usvg::roxmltree::{Document, Node};

/// A run of no more spans than this is left alone, and costs nothing.
const FEW_SPANS: u64 = 64;
/// usvg also searches a run for each of its characters, so this many count as a span.
const CHARACTERS_PER_SPAN: u64 = 500;
/// A run is cut at the first space after this many spans, or anywhere after twice as many.
const SPANS_PER_PIECE: usize = 12;
/// usvg ends a run at a path, and goes on from where the run ended.
const CUT: &str = r#"<textPath path="M0 0h1"/>"#;

/// The characters times the spans of each long run in a `text` element.
pub(super) fn cost(text: Node<'_, '_>) -> u64 {
    let (mut total, mut spans, mut characters) = (0, 0, 0);
    let cost = |spans: u64, characters: u64| match spans + characters / CHARACTERS_PER_SPAN {
        ..=FEW_SPANS => 0,
        spans => spans.saturating_mul(characters),
    };
    for node in text.descendants() {
        if node.is_text() {
            spans += 1;
            characters += node.text().unwrap_or_default().chars().count() as u64;
        } else if starts_run(node) {
            total += cost(spans, characters);
            (spans, characters) = (0, 0);
        }
    }
    total + cost(spans, characters)
}

fn starts_run(element: Node<'_, '_>) -> bool {
    let is_placed = element.has_attribute("x") || element.has_attribute("y");
    element.has_tag_name("textPath") || (is_placed && element.has_children())
}

/// The document with its long runs cut, if it has any that can be.
pub(super) fn cut(xml: &Document<'_>) -> Option<String> {
    let source = xml.input_text();
    let (mut result, mut copied) = (String::new(), 0);
    let mut texts = xml.descendants().filter(|it| it.has_tag_name("text") && !it.ancestors().skip(1).any(is_text));
    while let Some(text) = texts.find(|&text| cost(text) > 0 && can_cut(text)) {
        let (mut spans, mut after_space) = (0, false);
        for child in text.children() {
            let pieces: Vec<&str> = child.descendants().filter(Node::is_text).filter_map(|it| it.text()).collect();
            let at_space = after_space || pieces.first().is_some_and(|first| first.starts_with(' '));
            if spans >= SPANS_PER_PIECE * if at_space { 1 } else { 2 } {
                result.extend([&source[copied..child.range().start], CUT]);
                (copied, spans) = (child.range().start, 0);
            }
            spans += pieces.len();
            after_space = pieces.last().is_some_and(|last| last.ends_with(' '));
        }
    }
    (copied > 0).then(|| result + &source[copied..])
}

fn is_text(node: Node<'_, '_>) -> bool {
    node.has_tag_name("text")
}

/// Whether a text runs from its start to the right, so that no character's place depends on later ones.
fn can_cut(text: Node<'_, '_>) -> bool {
    let is_anchored = |element: Node<'_, '_>| element.attribute("text-anchor").map(|anchor| anchor != "start");
    let is_right_to_left = |c| matches!(u32::from(c), 0x590..=0x8ff | 0xfb1d..=0xfdff | 0xfe70..=0xfefc | 0x10800..=0x10fff | 0x1e800..=0x1efff);
    let is_obstacle = |node: Node<'_, '_>| {
        is_anchored(node) == Some(true)
            || (node.is_text() && node.text().is_some_and(|it| it.contains(is_right_to_left)))
    };
    text.ancestors().find_map(is_anchored) != Some(true) && !text.descendants().any(is_obstacle)
}
