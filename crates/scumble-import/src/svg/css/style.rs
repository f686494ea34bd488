//! An element's style: for each property, the strongest declaration whose value is valid.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use glam::DVec2;
use usvg::roxmltree::{Attribute, Node};

use super::cascade::Cascade;
use super::colors::{self, Palette};
use super::numbers::Metrics;
use super::properties::{self, Kind, Property};
use super::sheet::{self, Declaration};
use super::syntax::{excerpt, parse_all};
use super::values::{Ids, Values};
use super::variables::{Scopes, Variables, has_variables};
use super::work::Work;

/// Values by the names of their properties.
pub(super) type Settings = BTreeMap<&'static str, String>;

/// What an element hands down to its children.
#[derive(Clone)]
pub(super) struct Context {
    variables: Variables,
    palette: Palette,
    pub metrics: Metrics,
    pub inherited: Rc<Settings>,
}

/// The part of a context that goes into the values that are written. usvg sees to the inheritance of the rest.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Influence {
    variables: Variables,
    palette: Palette,
    lengths: [u64; 3],
    text_transform: Option<String>,
}

impl Context {
    pub fn new(metrics: Metrics) -> Self {
        Self { variables: Variables::default(), palette: Palette::default(), metrics, inherited: Rc::default() }
    }

    pub fn influence(&self) -> Influence {
        let Metrics { font_size, viewport, .. } = self.metrics;
        Influence {
            variables: self.variables.clone(),
            palette: self.palette,
            lengths: [font_size, viewport.x, viewport.y].map(f64::to_bits),
            text_transform: self.inherited.get("text-transform").cloned(),
        }
    }
}

pub(super) struct Style {
    /// The properties that the element sets itself.
    pub settings: Settings,
    pub context: Context,
}

/// A value that a property may come to have.
struct Candidate<'t> {
    /// The property's.
    position: usize,
    text: Cow<'t, str>,
    /// Whether it had variables in it. Then it wins even if it is invalid, and the property is unset.
    is_final: bool,
}

/// The position of the property that an attribute sets.
pub(super) fn property_of(attribute: &Attribute<'_, '_>) -> Option<usize> {
    let position = properties::position(attribute.name())?;
    (attribute.namespace().is_none() && properties::at(position).is_attribute).then_some(position)
}

pub(super) fn view_box_size(element: Node<'_, '_>) -> Option<DVec2> {
    let view_box: svgtypes::ViewBox = element.attribute("viewBox")?.parse().ok()?;
    Some(DVec2::new(view_box.w, view_box.h))
}

pub(super) struct Stylist<'a> {
    cascade: Cascade<'a>,
    scopes: Scopes,
    ids: &'a Ids<'a>,
    work: &'a Work,
}

impl<'a> Stylist<'a> {
    pub fn new(cascade: Cascade<'a>, ids: &'a Ids<'a>, work: &'a Work) -> Self {
        Self { cascade, scopes: Scopes::default(), ids, work }
    }

    /// `is_shown` is false for what shows only through a `use`, which may set the variables that it lacks here.
    pub fn style(&mut self, element: Node<'a, 'a>, outer: &Context, is_shown: bool) -> Style {
        let inline = sheet::inline(element.attribute("style").unwrap_or_default(), self.work);
        let declarations = self.cascade.declarations(element, &inline);
        let mut context = outer.clone();
        // The strongest comes last, and replaces the others.
        let custom = declarations.iter().rev().filter(|it| it.name.starts_with("--"));
        let custom = custom.map(|it| (it.name.as_str(), it.value.as_str())).collect();
        context.variables = self.scopes.declare(&outer.variables, &custom, self.work);

        let mut candidates = self.candidates(element, &declarations, &context.variables, is_shown);
        candidates.sort_by_key(|candidate| candidate.position);
        let mut settings = Settings::new();
        for rivals in candidates.chunk_by(|a, b| a.position == b.position) {
            let property = properties::at(rivals[0].position);
            match (self.winner(property, rivals, &context), property.kind) {
                (None, _) => {}
                (Some(value), Kind::Unsupported(warning)) => {
                    if !value.eq_ignore_ascii_case(property.initial) && value != "inherit" {
                        self.work.warn(warning, warning.to_owned());
                    }
                }
                (Some(value), _) => {
                    take_effect(property, &value, &mut context);
                    settings.insert(property.name, value);
                }
            }
        }

        if element.parent_element().is_none() {
            context.metrics.root_font_size = context.metrics.font_size;
        }
        if element.has_children() || element.has_tag_name("use") {
            for (name, value) in
                settings.iter().filter(|(name, _)| properties::find(name).is_some_and(|it| it.inherited))
            {
                Rc::make_mut(&mut context.inherited).insert(name, value.clone());
            }
        }
        Style { settings, context }
    }

    /// The values of an element's declarations and attributes, the strongest first.
    fn candidates<'t>(
        &self,
        element: Node<'t, 't>,
        declarations: &[&'t Declaration],
        variables: &Variables,
        is_shown: bool,
    ) -> Vec<Candidate<'t>> {
        let mut candidates = Vec::new();
        for Declaration { name, value, .. } in declarations {
            let name = properties::canonical(name);
            let is_shorthand = name == "font" || name == "marker";
            if !is_shorthand && properties::position(name).is_none() {
                if !properties::is_harmless(name, value) {
                    self.work
                        .warn(name, format!("the CSS property {} is not supported; it is left out", excerpt(name)));
                }
                continue;
            }
            let text = self.substituted(name, value, variables, is_shown);
            let longhands = if is_shorthand { self.longhands(name, &text) } else { vec![(name, text)] };
            for (name, text) in longhands {
                let Some(position) = properties::position(name) else { continue };
                if is_for(element, properties::at(position), &text) {
                    candidates.push(Candidate { position, text, is_final: has_variables(value) });
                }
            }
        }
        for attribute in element.attributes() {
            if let Some(position) = property_of(&attribute) {
                let text = self.substituted(attribute.name(), attribute.value().trim(), variables, is_shown);
                candidates.push(Candidate { position, text, is_final: true });
            }
        }
        candidates
    }

    fn substituted<'t>(&self, name: &str, text: &'t str, variables: &Variables, is_shown: bool) -> Cow<'t, str> {
        if !has_variables(text) && !text.contains("/*") {
            return text.into();
        }
        let substituted = variables.substitute(text, self.work);
        if substituted.is_none() && is_shown {
            self.work.warn(name, format!("{name} {} needs a variable that is not set; it is left out", excerpt(text)));
        }
        substituted.map_or("unset".into(), Cow::Owned)
    }

    fn longhands<'t>(&self, shorthand: &str, text: &str) -> Vec<(&'static str, Cow<'t, str>)> {
        let owned = |(name, text): (&'static str, &str)| (name, Cow::Owned(text.to_owned()));
        if shorthand == "marker" {
            return ["marker-start", "marker-mid", "marker-end"].map(|name| owned((name, text))).into();
        }
        let values = match svgtypes::FontShorthand::from_str(text) {
            _ if ["inherit", "initial", "unset", "revert"].contains(&text) => [Some(text); 6],
            Ok(font) => {
                let (size, family) = (Some(font.font_size), Some(font.font_family));
                [font.font_style, font.font_variant, font.font_weight, font.font_stretch, size, family]
            }
            Err(_) => {
                self.warn_invalid(shorthand, text);
                return Vec::new();
            }
        };
        let names = ["font-style", "font-variant", "font-weight", "font-stretch", "font-size", "font-family"];
        names.into_iter().zip(values.map(|value| value.unwrap_or("normal"))).map(owned).collect()
    }

    fn warn_invalid(&self, name: &str, text: &str) {
        self.work.warn(name, format!("{name} {} is invalid or not supported; it is left out", excerpt(text)));
    }

    /// `None` leaves the property to inheritance, or to its default.
    fn winner(&self, property: &Property, rivals: &[Candidate<'_>], context: &Context) -> Option<String> {
        let values = Values { palette: context.palette, metrics: &context.metrics, ids: self.ids, work: self.work };
        for Candidate { text, is_final, .. } in rivals {
            let is = |keyword: &str| text.eq_ignore_ascii_case(keyword);
            if is("unset") || is("revert") || (is("inherit") && property.inherited) {
                return None;
            } else if is("inherit") && !matches!(property.kind, Kind::Transform | Kind::TransformOrigin) {
                return Some("inherit".into());
            } else if !text.is_empty() && !is("revert-layer") {
                match values.read(property, if is("initial") { property.initial } else { text }) {
                    Some(value) => return Some(value.into_owned()),
                    None if property.is_complete => {}
                    None => self.warn_invalid(property.name, text),
                }
            }
            if *is_final {
                break;
            }
        }
        None
    }
}

/// Whether CSS can give an element this value.
fn is_for(element: Node<'_, '_>, property: &Property, text: &str) -> bool {
    // These size the document within a page, and there is none.
    let is_page_layout = matches!(property.kind, Kind::Lengths(..))
        && matches!(property.name, "width" | "height")
        && element.parent_element().is_none()
        && (text.contains(['%', 'v']) || text == "auto" || text.ends_with("content"));
    let is_no_background = property.name == "background-color" && text == "none";
    property.applies_to(element.tag_name().name()) && !is_page_layout && !is_no_background
}

/// Notes a value that the values of other properties depend on.
fn take_effect(property: &Property, value: &str, context: &mut Context) {
    match property.name {
        "color-scheme" => context.palette.dark = value.contains("dark") && !value.contains("light"),
        "font-size" => context.metrics.font_size = value.parse().unwrap_or(context.metrics.font_size),
        "color" => {
            let color = parse_all(value, |input| colors::read(input, context.palette, &context.metrics));
            context.palette.current = color.unwrap_or(context.palette.current);
        }
        _ => {}
    }
}
