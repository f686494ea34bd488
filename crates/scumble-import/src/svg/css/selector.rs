//! What the `selectors` crate must be told in order to read selectors and match them with XML elements.

use std::fmt;
use std::hash::BuildHasher;
use std::num::NonZero;
use std::ptr::NonNull;

use cssparser::{ParseError, Parser, ToCss};
use precomputed_hash::PrecomputedHash;
use rustc_hash::{FxBuildHasher, FxHashMap};
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::matching::{ElementSelectorFlags, MatchingContext};
use selectors::parser::{NonTSPseudoClass, PseudoElement, SelectorParseErrorKind};
use selectors::{OpaqueElement, SelectorImpl};
use usvg::roxmltree::{NS_XML_URI, Node};

use super::work::Work;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Svg;

impl SelectorImpl for Svg {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Name;
    type Identifier = Name;
    type LocalName = Name;
    type NamespaceUrl = Name;
    type NamespacePrefix = Name;
    type BorrowedNamespaceUrl = Name;
    type BorrowedLocalName = Name;
    type NonTSPseudoClass = PseudoClass;
    type PseudoElement = Pseudo;
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Name(pub String);

impl From<&str> for Name {
    fn from(name: &str) -> Self {
        Self(name.to_owned())
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl ToCss for Name {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        cssparser::serialize_identifier(&self.0, out)
    }
}

impl PrecomputedHash for Name {
    fn precomputed_hash(&self) -> u32 {
        FxBuildHasher.hash_one(&self.0) as u32
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum PseudoClass {
    Link,
    Language(String),
    /// One that needs a user, so that nothing in a still picture has it.
    Interactive(&'static str),
}

const INTERACTIVE: [&str; 9] =
    ["hover", "active", "focus", "focus-visible", "focus-within", "visited", "target", "checked", "disabled"];

impl NonTSPseudoClass for PseudoClass {
    fn is_active_or_hover(&self) -> bool {
        matches!(self, Self::Interactive("hover" | "active"))
    }

    fn is_user_action_state(&self) -> bool {
        matches!(self, Self::Interactive(_))
    }
}

impl ToCss for PseudoClass {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        match self {
            Self::Link => write!(out, ":link"),
            Self::Language(language) => write!(out, ":lang({language})"),
            Self::Interactive(name) => write!(out, ":{name}"),
        }
    }
}

/// A pseudo-element, such as `::before`. SVG draws none.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Pseudo(String);

impl PseudoElement for Pseudo {}

impl ToCss for Pseudo {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        write!(out, "::{}", self.0)
    }
}

/// Reads selectors, with the prefixes that `@namespace` rules have declared.
#[derive(Default)]
pub(super) struct Grammar {
    pub namespaces: FxHashMap<String, String>,
}

type Read<T> = Result<T, ParseError<SelectorParseErrorKind>>;

impl<'i> selectors::Parser<'i> for Grammar {
    type Impl = Svg;
    type Error = SelectorParseErrorKind;

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn parse_parent_selector(&self) -> bool {
        true
    }

    fn parse_host(&self) -> bool {
        true
    }

    fn parse_non_ts_pseudo_class(&self, name: cssparser::CowRcStr<'i>) -> Read<PseudoClass> {
        let name = name.to_ascii_lowercase();
        match INTERACTIVE.into_iter().find(|known| *known == name) {
            Some(known) => Ok(PseudoClass::Interactive(known)),
            None if name == "link" || name == "any-link" => Ok(PseudoClass::Link),
            None => Err(ParseError::unexpected_token()),
        }
    }

    fn parse_non_ts_functional_pseudo_class(
        &self,
        name: cssparser::CowRcStr<'i>,
        input: &mut Parser<'i>,
        _after_part: bool,
    ) -> Read<PseudoClass> {
        if !name.eq_ignore_ascii_case("lang") {
            return Err(ParseError::unexpected_token());
        }
        Ok(PseudoClass::Language(input.expect_ident_or_string()?.to_ascii_lowercase()))
    }

    fn parse_pseudo_element(&self, name: cssparser::CowRcStr<'i>) -> Read<Pseudo> {
        Ok(Pseudo(name.to_string()))
    }

    fn namespace_for_prefix(&self, prefix: &Name) -> Option<Name> {
        self.namespaces.get(&prefix.0).cloned().map(Name)
    }
}

/// An element that counts each question about it as a step, and denies all once the steps are spent.
#[derive(Debug, Clone, Copy)]
pub(super) struct Element<'a> {
    pub node: Node<'a, 'a>,
    pub work: &'a Work,
}

impl<'a> Element<'a> {
    /// The first element among some nodes.
    fn first(&self, nodes: impl Iterator<Item = Node<'a, 'a>>) -> Option<Self> {
        let node = nodes.take_while(|_| self.work.take(1)).find(Node::is_element)?;
        Some(Self { node, ..*self })
    }

    fn attribute(&self, name: &str) -> Option<&'a str> {
        let value = self.node.attribute(name);
        self.work.take(1 + value.map_or(0, str::len) / 16).then_some(value?)
    }
}

impl selectors::Element for Element<'_> {
    type Impl = Svg;

    fn opaque(&self) -> OpaqueElement {
        let number = NonZero::<usize>::MIN.saturating_add(self.node.id().get_usize());
        OpaqueElement::from_non_null_ptr(NonNull::without_provenance(number))
    }

    fn parent_element(&self) -> Option<Self> {
        self.first(self.node.ancestors().skip(1))
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.first(self.node.prev_siblings().skip(1))
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.first(self.node.next_siblings().skip(1))
    }

    fn first_element_child(&self) -> Option<Self> {
        self.first(self.node.children())
    }

    fn has_local_name(&self, name: &Name) -> bool {
        self.work.take(1) && self.node.tag_name().name() == name.0
    }

    fn has_namespace(&self, namespace: &Name) -> bool {
        self.node.tag_name().namespace().unwrap_or_default() == namespace.0
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.node.tag_name() == other.node.tag_name()
    }

    fn attr_matches(
        &self,
        namespace: &NamespaceConstraint<&Name>,
        name: &Name,
        operation: &AttrSelectorOperation<&Name>,
    ) -> bool {
        let is_in_namespace = |found: Option<&str>| match namespace {
            NamespaceConstraint::Any => true,
            NamespaceConstraint::Specific(wanted) => found.unwrap_or_default() == wanted.0,
        };
        let mut named = self.node.attributes().filter(|it| it.name() == name.0 && is_in_namespace(it.namespace()));
        self.work.take(1) && named.any(|it| self.work.take(it.value().len() / 16) && operation.eval_str(it.value()))
    }

    fn match_non_ts_pseudo_class(&self, class: &PseudoClass, _: &mut MatchingContext<'_, Svg>) -> bool {
        match class {
            PseudoClass::Link => self.is_link(),
            PseudoClass::Interactive(_) => false,
            PseudoClass::Language(wanted) => {
                let mut ancestors = self.node.ancestors().take_while(|_| self.work.take(1));
                let language = ancestors.find_map(|it| it.attribute((NS_XML_URI, "lang")).or(it.attribute("lang")));
                let language = language.unwrap_or_default().to_ascii_lowercase();
                language.strip_prefix(wanted.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
            }
        }
    }

    fn is_link(&self) -> bool {
        self.node.has_tag_name("a") && self.node.attributes().any(|attribute| attribute.name() == "href")
    }

    fn has_id(&self, id: &Name, _: CaseSensitivity) -> bool {
        self.attribute("id") == Some(&id.0)
    }

    fn has_class(&self, class: &Name, _: CaseSensitivity) -> bool {
        self.attribute("class").unwrap_or_default().split_ascii_whitespace().any(|name| name == class.0)
    }

    fn is_empty(&self) -> bool {
        !self.node.children().any(|child| child.is_element() || child.is_text())
    }

    fn is_root(&self) -> bool {
        self.work.take(1) && self.node.parent_element().is_none()
    }

    // The rest concerns HTML, shadow trees, and a browser's caches.

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn is_html_element_in_html_document(&self) -> bool {
        false
    }

    fn match_pseudo_element(&self, _: &Pseudo, _: &mut MatchingContext<'_, Svg>) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn has_custom_state(&self, _: &Name) -> bool {
        false
    }

    fn imported_part(&self, _: &Name) -> Option<Name> {
        None
    }

    fn is_part(&self, _: &Name) -> bool {
        false
    }

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}
