//! Which declarations apply to an element, and in what order.
//!
//! A selector demands ids, classes, names and attributes of its subject and of the subject's ancestors. Each selector is
//! filed under the demand that the fewest others share, so an element meets only the few that may well match it.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};
use selectors::attr::{AttrSelectorOperator, ParsedCaseSensitivity};
use selectors::matching::{
    MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode, SelectorCaches,
    matches_selector,
};
use selectors::parser::{Combinator, Component, Selector};
use usvg::roxmltree::Node;

use super::selector::{Element, Svg};
use super::sheet::{Declaration, Rule};
use super::work::Work;

/// Something that an element has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Feature<'a> {
    Name(&'a str),
    Class(&'a str),
    /// An attribute's name, and its value if that matters. An id is one of these.
    Attribute(&'a str, Option<&'a str>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Demand<'a> {
    Nothing,
    OfSubject(Feature<'a>),
    OfAncestor(Feature<'a>),
}

/// A selector, and the number of its rule.
#[derive(Clone, Copy)]
struct Entry<'a> {
    selector: &'a Selector<Svg>,
    rule: usize,
}

pub(super) struct Cascade<'a> {
    rules: &'a [Rule],
    index: FxHashMap<Demand<'a>, Vec<Entry<'a>>>,
    asks_of_ancestors: bool,
    caches: SelectorCaches,
    work: &'a Work,
}

impl<'a> Cascade<'a> {
    pub fn new(rules: &'a [Rule], work: &'a Work) -> Self {
        let mut entries = Vec::new();
        let mut sharing: FxHashMap<Demand<'_>, usize> = FxHashMap::default();
        for (rule, Rule { selectors, .. }) in rules.iter().enumerate() {
            for selector in selectors.slice().iter().filter(|selector| !selector.has_pseudo_element()) {
                let mut demands = Vec::new();
                add_demands(selector, false, &mut demands, work);
                for &demand in &demands {
                    *sharing.entry(demand).or_default() += 1;
                }
                entries.push((Entry { selector, rule }, demands));
            }
        }
        let mut index: FxHashMap<Demand<'_>, Vec<_>> = FxHashMap::default();
        for (entry, demands) in entries {
            let rarest = demands.into_iter().min_by_key(|demand| sharing[demand]);
            index.entry(rarest.unwrap_or(Demand::Nothing)).or_default().push(entry);
        }
        let asks_of_ancestors = index.keys().any(|demand| matches!(demand, Demand::OfAncestor(_)));
        Self { rules, index, asks_of_ancestors, caches: SelectorCaches::default(), work }
    }

    /// The declarations of the rules that match an element, and of its `style`, from the strongest to the weakest.
    pub fn declarations<'d>(&mut self, element: Node<'a, 'a>, inline: &'d [Declaration]) -> Vec<&'d Declaration>
    where
        'a: 'd,
    {
        let rules = self.rules;
        let mut matched = self.matching(element);
        let mut declarations = Vec::new();
        for important in [true, false] {
            // Among important declarations, the earlier layer wins.
            let by_layer = |order: Ordering| if important { order.reverse() } else { order };
            let rank = |entry: &Entry<'_>| (entry.selector.specificity(), entry.rule);
            matched.sort_by(|a, b| by_layer(rules[a.rule].layer.cmp(&rules[b.rule].layer)).then(rank(a).cmp(&rank(b))));
            let blocks = matched.iter().map(|entry| &rules[entry.rule].declarations[..]).chain([inline]);
            let all = blocks.flatten().rev().take_while(|it| self.work.take(1 + it.value.len() / 16));
            declarations.extend(all.filter(|it| it.important == important));
        }
        declarations
    }

    fn matching(&mut self, node: Node<'a, 'a>) -> Vec<Entry<'a>> {
        if self.index.is_empty() {
            return Vec::new();
        }
        let work = self.work;
        let ancestors = node.ancestors().skip(1).take_while(|_| self.asks_of_ancestors && work.take(1));
        let met = features(node).map(Demand::OfSubject).chain(ancestors.flat_map(features).map(Demand::OfAncestor));
        let mut seen = FxHashSet::default();
        let filed = met.chain([Demand::Nothing]).filter_map(|it| self.index.get(&it).filter(|_| seen.insert(it)));

        let mut context = MatchingContext::new(
            MatchingMode::Normal,
            None,
            &mut self.caches,
            QuirksMode::NoQuirks,
            NeedsSelectorFlags::No,
            MatchingForInvalidation::No,
        );
        let candidates = filed.flatten().copied().take_while(|entry| work.take(entry.selector.len()));
        candidates.filter(|it| matches_selector(it.selector, 0, None, &Element { node, work }, &mut context)).collect()
    }
}

fn features<'a>(element: Node<'a, 'a>) -> impl Iterator<Item = Feature<'a>> {
    let classes = element.attribute("class").unwrap_or_default().split_ascii_whitespace().map(Feature::Class);
    let attributes = element
        .attributes()
        .flat_map(|it| [None, indexed(it.value())].map(|value| Feature::Attribute(it.name(), value)));
    classes.chain(attributes).chain([Feature::Name(element.tag_name().name())])
}

/// An attribute's value, unless it is too long to be worth looking up, as path data is.
fn indexed(value: &str) -> Option<&str> {
    (value.len() <= 128).then_some(value)
}

/// Adds the demands of a selector, those of its subject first. `of_ancestor` says that its subject is an ancestor.
fn add_demands<'a>(selector: &'a Selector<Svg>, of_ancestor: bool, demands: &mut Vec<Demand<'a>>, work: &Work) {
    // `None` while the components describe a sibling.
    let mut whose = Some(of_ancestor);
    for component in selector.iter_raw_match_order().take_while(|_| work.take(1)) {
        let feature = match component {
            Component::Combinator(combinator) => {
                whose = matches!(combinator, Combinator::Child | Combinator::Descendant).then_some(true);
                continue;
            }
            // A nested rule holds its parent's selector so.
            Component::Is(list) | Component::Where(list) => {
                if let (Some(of_ancestor), [only]) = (whose, list.slice()) {
                    add_demands(only, of_ancestor, demands, work);
                }
                continue;
            }
            Component::LocalName(name) => Feature::Name(&name.name.0),
            Component::Class(class) => Feature::Class(&class.0),
            Component::ID(id) => Feature::Attribute("id", indexed(&id.0)),
            Component::AttributeInNoNamespaceExists { local_name, .. } => Feature::Attribute(&local_name.0, None),
            Component::AttributeInNoNamespace { local_name, operator, value, case_sensitivity } => {
                let is_exact = *operator == AttrSelectorOperator::Equal
                    && *case_sensitivity != ParsedCaseSensitivity::AsciiCaseInsensitive;
                Feature::Attribute(&local_name.0, indexed(&value.0).filter(|_| is_exact))
            }
            _ => continue,
        };
        match whose {
            Some(true) => demands.push(Demand::OfAncestor(feature)),
            Some(false) => demands.push(Demand::OfSubject(feature)),
            None => {}
        }
    }
}
