//! Writes a document again, with each element's style as plain attributes.
//!
//! What a `use` shows inherits from the `use`. Where that changes its values, as other variables do, the `use` is
//! pointed at a copy that is styled for it. Where a transform depends on the size of its element, the element is first
//! written as a document of its own, for usvg to measure.

use glam::{DMat4, DVec2};
use rustc_hash::FxHashMap;
use scumble_scene::internal::Rect;
use usvg::roxmltree::{Document, NS_XML_URI, Node, NodeId};

use super::cascade::Cascade;
use super::elements;
use super::markup::Markup;
use super::style::{self, Context, Influence, Settings, Style, Stylist};
use super::syntax::parse_all;
use super::transforms::{self, Transforms};
use super::values::{self, Ids};
use super::work::Work;
use crate::error::Result;

/// What the writer needs of the one that it writes for.
pub(in crate::svg) trait Host {
    fn warn(&self, warning: String);
    /// Accounts for a copy of an element that takes this many bytes, and is the `count`th element to be written.
    fn spend_on_copy(&self, bytes: usize, count: u64) -> Result<()>;
    /// The box around what a plain document draws, with its strokes or without.
    fn measure(&self, document: &str, with_strokes: bool) -> Result<Option<Rect>>;
}

/// The document as plain SVG. It recurses once for each level of elements.
pub(in crate::svg) fn resolve(xml: &Document<'_>, host: &dyn Host) -> Result<String> {
    let work = Work::for_file(xml.input_text().len());
    let (root, ids) = (xml.root_element(), elements::ids(xml));
    let page = Context::new(elements::window(root));
    let rules = elements::rules(xml, page.metrics, &work);
    let mut writer = Writer {
        stylist: Stylist::new(Cascade::new(&rules, &work), &ids, &work),
        ids: &ids,
        work: &work,
        host,
        contexts: FxHashMap::from_iter([(xml.root().id(), page.clone())]),
        boxes: FxHashMap::default(),
        written: 0,
        has_variables: xml.input_text().contains("var("),
    };
    let mut output = Output::default();
    writer.element(&mut output, root, &page, Place::Original)?;
    for warning in work.warnings() {
        host.warn(warning);
    }
    Ok(output.markup.0)
}

/// A document that is being written.
#[derive(Default)]
struct Output<'a> {
    markup: Markup,
    copies: Vec<Copied<'a>>,
    /// The number of each copy.
    numbers: FxHashMap<(NodeId, Influence), usize>,
    /// Whether it holds only one element of the original, so that whatever that uses must be copied.
    is_excerpt: bool,
}

#[derive(Clone)]
struct Copied<'a> {
    original: Node<'a, 'a>,
    context: Context,
    /// The copy that first used it.
    user: Option<usize>,
}

/// Where in the output an element goes.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Original,
    /// In the copy with this number.
    Copy(usize),
}

fn copy_id(number: usize) -> String {
    format!("scumble-copy-{number}")
}

struct Writer<'a> {
    stylist: Stylist<'a>,
    ids: &'a Ids<'a>,
    work: &'a Work,
    host: &'a dyn Host,
    /// What the ancestors of used elements hand down where they stand.
    contexts: FxHashMap<NodeId, Context>,
    /// The elements that have been measured, or are being.
    boxes: FxHashMap<NodeId, Option<Rect>>,
    written: u64,
    has_variables: bool,
}

impl<'a> Writer<'a> {
    fn element(&mut self, output: &mut Output<'a>, element: Node<'a, 'a>, outer: &Context, place: Place) -> Result<()> {
        if !elements::is_kept(element, self.work) {
            return Ok(());
        }
        let is_shown = place != Place::Original || !self.is_template(element);
        let Style { mut settings, context } = self.stylist.style(element, outer, is_shown);
        self.work.check()?;
        let is_measured = output.is_excerpt && output.copies[0].original == element;
        self.resolve_transforms(element, &mut settings, outer, &context, is_measured)?;
        let context = within(element, &settings, context);

        let start = output.markup.0.len();
        let name = if element.has_tag_name("tref") { "tspan" } else { element.tag_name().name() };
        output.markup.open(name);
        match place {
            Place::Copy(number) if output.copies[number].original == element => {
                output.markup.attribute("id", &copy_id(number));
            }
            Place::Copy(_) => {}
            Place::Original => self.write_id(&mut output.markup, element),
        }
        if let Some(url) = self.link(output, element, &context, place) {
            output.markup.attribute("href", &url);
        }
        self.write_attributes(&mut output.markup, element, &settings, &context);
        output.markup.end_attributes();

        // A `tref` shows the text of another element.
        let referred = elements::href(element).filter(|_| element.has_tag_name("tref"));
        if let Some((_, source)) = referred.and_then(|url| values::target(self.ids, url)) {
            for node in source.descendants().take_while(|it| self.work.take(1 + it.text().map_or(0, str::len))) {
                write_text(&mut output.markup, node, &context);
            }
        }
        self.written += 1;
        if place != Place::Original {
            let texts = element.children().filter_map(|child| child.is_text().then(|| child.text())?).map(str::len);
            let style = element.attribute("style").map_or(0, str::len);
            self.host.spend_on_copy(output.markup.0.len() - start + style + texts.sum::<usize>(), self.written)?;
        }

        for child in element.children() {
            if child.is_element() && (place == Place::Original || !elements::is_resource(child)) {
                self.element(output, child, &context, place)?;
            } else if matches!(name, "text" | "tspan" | "textPath" | "a") {
                write_text(&mut output.markup, child, &context);
            }
        }
        if element.parent_element().is_none() && place == Place::Original {
            self.write_copies(output)?;
        }
        output.markup.close(name);
        Ok(())
    }

    /// Whether an element shows only through a `use`, and may rely on the variables of that.
    fn is_template(&self, element: Node<'a, 'a>) -> bool {
        let mut around = element.ancestors().take_while(|&outer| !elements::is_resource(outer) && self.work.take(1));
        self.has_variables && around.any(|outer| matches!(outer.tag_name().name(), "defs" | "symbol"))
    }

    fn write_copies(&mut self, output: &mut Output<'a>) -> Result<()> {
        output.markup.0.push_str("<defs>");
        // Each may call for more.
        let mut number = 0;
        while let Some(Copied { original, context, .. }) = output.copies.get(number).cloned() {
            self.element(output, original, &context, Place::Copy(number))?;
            number += 1;
        }
        output.markup.close("defs");
        Ok(())
    }

    fn write_id(&self, markup: &mut Markup, element: Node<'a, 'a>) {
        let Some(id) = element.attribute("id") else { return };
        // Of two elements with one id, `url()` means the first. usvg would take the last.
        let first = self.ids[id];
        if first == element || !(elements::is_resource(first) || elements::is_resource(element)) {
            markup.attribute("id", id);
        }
    }

    fn write_attributes(&self, markup: &mut Markup, element: Node<'a, 'a>, settings: &Settings, context: &Context) {
        for attribute in element.attributes().filter(|it| it.namespace().is_none()) {
            let name = attribute.name();
            let is_handled = matches!(name, "id" | "class" | "style" | "href") || settings.contains_key(name);
            if !is_handled && style::property_of(&attribute).is_none() {
                markup.attribute(name, attribute.value());
            }
        }
        let keeps_spaces = settings.get("white-space").is_some_and(|it| it.starts_with("pre") || it == "break-spaces");
        if let Some(space) = keeps_spaces.then_some("preserve").or(element.attribute((NS_XML_URI, "space"))) {
            markup.attribute("xml:space", space);
        }
        let mut declarations = String::new();
        for (&name, value) in settings {
            match name {
                // usvg takes these only from CSS.
                "image-rendering" | "font-kerning" => declarations.extend([name, ":", value, ";"]),
                "x" | "y" | "width" | "height" | "rx" | "ry" if value == "auto" => {}
                _ => markup.attribute(name, value),
            }
        }
        if !declarations.is_empty() {
            markup.attribute("style", &declarations);
        }
        let dashes = settings.get("stroke-dasharray").or(context.inherited.get("stroke-dasharray"));
        if element.has_attribute("pathLength") && dashes.is_some_and(|dashes| dashes != "none") {
            self.work.warn("pathLength", "pathLength is not supported; dashes keep their stated lengths".into());
        }
    }

    /// The `href` to write.
    fn link(
        &mut self,
        output: &mut Output<'a>,
        element: Node<'a, 'a>,
        context: &Context,
        place: Place,
    ) -> Option<String> {
        let url = elements::href(element)?;
        let name = element.tag_name().name();
        match name {
            "image" => return Some(url.to_owned()),
            "a" | "tref" => return None,
            _ => {}
        }
        let Some((id, original)) = values::target(self.ids, url) else {
            values::warn_of_link(self.work, name, url);
            return None;
        };
        let needs_copy = name == "use"
            && (output.is_excerpt
                || self.is_template(original)
                || self.context_of(original.parent()?).influence() != context.influence());
        if !needs_copy {
            return Some(format!("#{id}"));
        }

        let user = if let Place::Copy(number) = place { Some(number) } else { None };
        let users = std::iter::successors(user, |&number| output.copies[number].user);
        let mut around = element.ancestors().chain(users.map(|number| output.copies[number].original));
        if around.any(|outer| outer == original || !self.work.take(1)) {
            self.work.warn("cycle", format!("a use of {id:?} lies within that element; it is left out"));
            return None;
        }
        let number = *output.numbers.entry((original.id(), context.influence())).or_insert(output.copies.len());
        if number == output.copies.len() {
            output.copies.push(Copied { original, context: context.clone(), user });
        }
        Some(format!("#{}", copy_id(number)))
    }

    /// What an element hands down where it stands in the document.
    fn context_of(&mut self, element: Node<'a, 'a>) -> Context {
        if let Some(known) = self.contexts.get(&element.id()) {
            return known.clone();
        }
        let outer = self.context_of(element.parent().expect("the context of the document itself is known"));
        let Style { settings, context } = self.stylist.style(element, &outer, false);
        let context = within(element, &settings, context);
        self.contexts.insert(element.id(), context.clone());
        context
    }

    /// Puts one matrix and one origin in place of the properties that make up a transform.
    fn resolve_transforms(
        &mut self,
        element: Node<'a, 'a>,
        settings: &mut Settings,
        outer: &Context,
        context: &Context,
        is_measured: bool,
    ) -> Result<()> {
        let parts = transforms::PROPERTIES.map(|name| Some((name, settings.remove(name)?)));
        let (origin, reference) = (settings.remove("transform-origin"), settings.remove("transform-box"));
        let is_transformed = parts.iter().any(Option::is_some);
        if is_measured || (!is_transformed && origin.is_none()) {
            return Ok(());
        }
        let measured = match reference.as_deref().filter(|_| is_transformed && element.parent_element().is_some()) {
            Some("fill-box" | "content-box") => self.measure(element, outer, false)?,
            Some("stroke-box" | "border-box") => self.measure(element, outer, true)?,
            _ => None,
        };
        let area = measured.unwrap_or(Rect { min: DVec2::ZERO, max: context.metrics.viewport });
        let reader = Transforms { metrics: &context.metrics, size: area.max - area.min };
        if origin.is_some() || measured.is_some() {
            let origin = area.min + origin.and_then(|text| reader.origin(&text)).unwrap_or_default();
            settings.insert("transform-origin", format!("{} {}", origin.x, origin.y));
        }
        if is_transformed {
            let matrix: DMat4 = parts.iter().flatten().filter_map(|(name, text)| reader.matrix(name, text)).product();
            let name = match element.tag_name().name() {
                "linearGradient" | "radialGradient" => "gradientTransform",
                "pattern" => "patternTransform",
                _ => "transform",
            };
            settings.insert(name, transforms::attribute(matrix));
        }
        Ok(())
    }

    /// The box around an element, in its own coordinates.
    fn measure(&mut self, element: Node<'a, 'a>, outer: &Context, with_strokes: bool) -> Result<Option<Rect>> {
        if let Some(&known) = self.boxes.get(&element.id()) {
            return Ok(known);
        }
        self.boxes.insert(element.id(), None);
        let copies = vec![Copied { original: element, context: outer.clone(), user: None }];
        let mut output = Output { copies, is_excerpt: true, ..Output::default() };
        let DVec2 { x, y } = outer.metrics.viewport.max(DVec2::splat(1e-6));
        output.markup.open("svg");
        output.markup.attribute("viewBox", &format!("0 0 {x} {y}"));
        for (name, value) in outer.inherited.iter() {
            output.markup.attribute(name, value);
        }
        output.markup.end_attributes();
        output.markup.0.push_str(&format!("<use href=\"#{}\"/>", copy_id(0)));
        self.write_copies(&mut output)?;
        output.markup.close("svg");
        let measured = self.host.measure(&output.markup.0, with_strokes)?;
        self.boxes.insert(element.id(), measured);
        Ok(measured)
    }
}

/// The context of an element's children, with the viewport that the element sets up if it does.
fn within(element: Node<'_, '_>, settings: &Settings, mut context: Context) -> Context {
    if matches!(element.tag_name().name(), "svg" | "symbol") {
        let metrics = context.metrics;
        let side = |name, whole| {
            settings.get(name).and_then(|text| parse_all(text, |input| metrics.length(input, whole))).unwrap_or(whole)
        };
        let size = DVec2::new(side("width", metrics.viewport.x), side("height", metrics.viewport.y));
        context.metrics.viewport = style::view_box_size(element).unwrap_or(size);
    }
    context
}

/// Writes a node if it is text.
fn write_text(markup: &mut Markup, node: Node<'_, '_>, context: &Context) {
    let Some(text) = node.text().filter(|_| node.is_text()) else { return };
    match context.inherited.get("text-transform").map(String::as_str) {
        Some("uppercase") => markup.text(&text.to_uppercase()),
        Some("lowercase") => markup.text(&text.to_lowercase()),
        _ => markup.text(text),
    }
}
