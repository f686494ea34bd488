//! What becomes of each kind of element, and what a walk over all of them gathers.

use glam::DVec2;
use usvg::roxmltree::{Document, Node};

use super::numbers::Metrics;
use super::properties::ANIMATIONS;
use super::sheet::{Rule, Sheets};
use super::style::view_box_size;
use super::syntax::{excerpt, parse_all};
use super::values::Ids;
use super::work::Work;

pub(in crate::svg) const SVG_NAMESPACE: &str = "http://www.w3.org/2000/svg";

/// Whether an element is one that others refer to by `url()`.
pub(super) fn is_resource(element: Node<'_, '_>) -> bool {
    let name = element.tag_name().name();
    matches!(name, "linearGradient" | "radialGradient" | "pattern" | "clipPath" | "mask" | "marker")
}

/// Whether usvg is to see an element. One that is left out, and would have shown, gets a warning.
pub(super) fn is_kept(element: Node<'_, '_>, work: &Work) -> bool {
    if !matches!(element.tag_name().namespace(), None | Some(SVG_NAMESPACE)) {
        return false;
    }
    let name = element.tag_name().name();
    let warning = match name {
        "svg" | "g" | "a" | "defs" | "symbol" | "use" | "switch" | "image" | "stop" => return true,
        "path" | "rect" | "circle" | "ellipse" | "line" | "polyline" | "polygon" => return true,
        "text" | "tspan" | "tref" | "textPath" => return true,
        _ if is_resource(element) => return true,
        // What uses a filter gets the warning.
        "title" | "desc" | "metadata" | "style" | "view" | "cursor" | "color-profile" | "filter" => return false,
        // In a switch it is one choice of several, and the next is taken.
        "foreignObject" if element.parent_element().is_some_and(|parent| parent.has_tag_name("switch")) => {
            return false;
        }
        "animate" | "animateColor" | "animateMotion" | "animateTransform" | "set" => ANIMATIONS.to_owned(),
        "script" => "scripts are not supported; the picture is drawn as stored".to_owned(),
        _ => format!("{name} elements are not supported; they are left out"),
    };
    work.warn(&warning, warning.clone());
    false
}

/// The URL that an element links to. SVG 2 prefers the attribute with no prefix.
pub(super) fn href<'a>(element: Node<'a, 'a>) -> Option<&'a str> {
    let links = element.attributes().filter(|attribute| attribute.name() == "href");
    links.min_by_key(|attribute| attribute.namespace().is_some()).map(|attribute| attribute.value())
}

pub(super) fn ids<'a>(xml: &'a Document<'a>) -> Ids<'a> {
    xml.descendants().rev().filter_map(|element| Some((element.attribute("id")?, element))).collect()
}

/// The metrics of a page that is as large as the document says it is.
pub(super) fn window(root: Node<'_, '_>) -> Metrics {
    // usvg's size for a document that gives none.
    let view_box = view_box_size(root).unwrap_or(DVec2::splat(100.0));
    let metrics = Metrics::of_window(view_box);
    let side = |name, whole| parse_all(root.attribute(name)?, |input| metrics.length(input, whole));
    Metrics::of_window(match (side("width", view_box.x), side("height", view_box.y)) {
        (Some(width), Some(height)) => DVec2::new(width, height),
        (Some(width), None) => view_box * width / view_box.x,
        (None, Some(height)) => view_box * height / view_box.y,
        (None, None) => view_box,
    })
}

/// The rules of all of a document's style sheets.
pub(super) fn rules(xml: &Document<'_>, metrics: Metrics, work: &Work) -> Vec<Rule> {
    let mut sheets = Sheets::new(metrics, work);
    for node in xml.descendants() {
        let is_css = |kind: &str| kind.is_empty() || kind.eq_ignore_ascii_case("text/css");
        if node.has_tag_name("style") && node.attribute("type").is_none_or(is_css) {
            let text: String = node.children().filter(Node::is_text).filter_map(|child| child.text()).collect();
            sheets.add(&text, node.attribute("media").unwrap_or_default());
        }
        let linked = match node.pi() {
            Some(instruction) => instruction.value.filter(|_| instruction.target == "xml-stylesheet"),
            None => href(node).filter(|_| node.attribute("rel") == Some("stylesheet")),
        };
        if let Some(linked) = linked {
            work.warn(
                "sheet",
                format!("style sheets in other files are not supported; {} is left out", excerpt(linked)),
            );
        }
    }
    sheets.rules
}
