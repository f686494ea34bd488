//! Which elements an element refers to: in its attributes, its `style`, and the style sheets.

use std::collections::HashMap;

use simplecss::{AttributeOperator, DeclarationTokenizer, PseudoClass, StyleSheet};
use usvg::roxmltree::{Document, Node};

pub(super) struct Links<'a> {
    ids: HashMap<&'a str, Node<'a, 'a>>,
    /// The rules that refer to something.
    sheet: StyleSheet<'a>,
}

impl<'a> Links<'a> {
    pub fn new(xml: &'a Document<'a>) -> Self {
        let ids = xml.descendants().rev().filter_map(|element| Some((element.attribute("id")?, element))).collect();
        let mut sheet = StyleSheet::new();
        for text in xml.descendants().filter(|element| element.has_tag_name("style")).filter_map(|style| style.text()) {
            sheet.rules.extend(StyleSheet::parse(text).rules);
        }
        sheet.rules.retain(|rule| rule.declarations.iter().any(|declaration| url(declaration.value).is_some()));
        Self { ids, sheet }
    }

    /// Each property that names an element, with that element. One that another overrides is listed too.
    pub fn of(&self, element: Node<'a, 'a>) -> Vec<(&'a str, Node<'a, 'a>)> {
        let rules = self.sheet.rules.iter().filter(|rule| rule.selector.matches(&Styled(element)));
        let inline = DeclarationTokenizer::from(element.attribute("style").unwrap_or_default());
        let styles =
            rules.flat_map(|rule| rule.declarations.iter().copied()).chain(inline).map(|it| (it.name, it.value));
        let properties = element.attributes().map(|it| (it.name(), it.value())).chain(styles);
        let links = properties.filter_map(|(property, value)| {
            let link = if property == "href" && !element.has_tag_name("a") { value.trim() } else { url(value)? };
            Some((property, *self.ids.get(link.strip_prefix('#')?)?))
        });
        links.collect()
    }
}

fn url(value: &str) -> Option<&str> {
    Some(value.trim_start().strip_prefix("url(")?.split(')').next()?.trim().trim_matches(['"', '\'']).trim())
}

struct Styled<'a>(Node<'a, 'a>);

impl simplecss::Element for Styled<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.has_tag_name(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    /// It does no harm to count a rule that does not apply.
    fn pseudo_class_matches(&self, _: PseudoClass<'_>) -> bool {
        true
    }
}
