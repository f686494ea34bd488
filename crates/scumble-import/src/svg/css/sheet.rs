//! Style sheets as one list of rules, with their conditions decided and their nesting undone.

use std::rc::Rc;

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, Parser, ParserState, QualifiedRuleParser, RuleBodyItemParser,
    RuleBodyParser, StyleSheetParser, Token,
};
use rustc_hash::FxHashMap;
use selectors::SelectorList;
use selectors::parser::ParseRelative;

use super::conditions;
use super::numbers::Metrics;
use super::selector::{Grammar, Svg};
use super::syntax::{Parsed, accept_delimiter, excerpt, invalid, parse_all, rest};
use super::work::Work;

/// The most bytes that nested selectors may come to when each `&` is written out.
const LONGEST_NESTED_SELECTOR: usize = 1 << 20;
const MAX_LAYER_DEPTH: usize = 64;

pub(super) struct Declaration {
    /// In lower case, unless it is a custom property.
    pub name: String,
    pub value: String,
    pub important: bool,
}

pub(super) struct Rule {
    pub selectors: SelectorList<Svg>,
    pub declarations: Vec<Declaration>,
    pub layer: Layer,
}

/// The numbers of an `@layer` and of those around it, from the outermost. Then comes the greatest number, since a
/// layer's own rules outrank those of the layers in it. So the greater of two layers wins.
pub(super) type Layer = Rc<[usize]>;

/// Gathers the rules of a document's sheets.
pub(super) struct Sheets<'a> {
    pub rules: Vec<Rule>,
    grammar: Grammar,
    /// By the layer around it and its name.
    layers: FxHashMap<(Layer, String), Layer>,
    metrics: Metrics,
    work: &'a Work,
}

impl<'a> Sheets<'a> {
    pub fn new(metrics: Metrics, work: &'a Work) -> Self {
        Self { rules: Vec::new(), grammar: Grammar::default(), layers: FxHashMap::default(), metrics, work }
    }

    /// Adds a sheet that holds for these media.
    pub fn add(&mut self, text: &str, media: &str) {
        if !self.decided("@media", media, conditions::media(media, &self.metrics)) {
            return;
        }
        let work = self.work;
        let mut block = Block { sheets: self, selectors: None, layer: Rc::new([usize::MAX]), declarations: Vec::new() };
        for (_, text, _) in StyleSheetParser::new(&mut Parser::new(text), &mut block).filter_map(Result::err) {
            warn_unreadable(work, text);
        }
    }

    fn decided(&self, rule: &str, condition: &str, holds: Option<bool>) -> bool {
        if holds.is_none() {
            self.work.warn(rule, format!("{rule} {} is not supported; its rules are left out", excerpt(condition)));
        }
        holds == Some(true)
    }

    /// The layer with a dotted name within another.
    fn layer(&mut self, outer: &Layer, input: &mut Parser<'_>) -> Parsed<Layer> {
        let mut layer = outer.clone();
        loop {
            let number = self.layers.len();
            // No identifier starts with a digit, so a layer with no name is like no other.
            let name = if input.is_exhausted() { number.to_string() } else { input.expect_ident()?.to_string() };
            if layer.len() > MAX_LAYER_DEPTH {
                return invalid();
            }
            let inner = [&layer[..layer.len() - 1], &[number, usize::MAX]].concat();
            layer = self.layers.entry((layer, name)).or_insert(inner.into()).clone();
            if !accept_delimiter(input, '.') {
                return Ok(layer);
            }
        }
    }
}

fn warn_unreadable(work: &Work, text: &str) {
    work.warn("syntax", format!("the CSS {} is invalid or not supported; it is left out", excerpt(text)));
}

/// The declarations of a `style` attribute.
pub(super) fn inline(text: &str, work: &Work) -> Vec<Declaration> {
    let mut declarations = Vec::new();
    for item in RuleBodyParser::new(&mut Parser::new(text), &mut Inline) {
        match item {
            Ok(declaration) => declarations.push(declaration),
            Err((_, text, _)) => warn_unreadable(work, text),
        }
    }
    declarations
}

fn declaration(name: &str, input: &mut Parser<'_>) -> Parsed<Declaration> {
    let is_custom = name.starts_with("--");
    let start = input.position();
    loop {
        let value = input.slice_from(start);
        let important = input.try_parse(cssparser::parse_important).is_ok();
        if input.is_exhausted() {
            let name = if is_custom { name.to_owned() } else { name.to_ascii_lowercase() };
            return Ok(Declaration { name, value: value.trim().to_owned(), important });
        }
        match input.next()? {
            // This is a nested rule, such as `a:hover { … }`.
            Token::CurlyBracketBlock if !is_custom => return invalid(),
            Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock | Token::CurlyBracketBlock => {
                input.parse_nested_block(|input| Parsed::Ok(rest(input)))?;
            }
            _ => {}
        }
    }
}

struct Inline;

impl<'i> DeclarationParser<'i> for Inline {
    type Declaration = Declaration;
    type Error = ();

    fn parse_value(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>, _: &ParserState) -> Parsed<Declaration> {
        declaration(&name, input)
    }
}

impl QualifiedRuleParser<'_> for Inline {
    type Prelude = ();
    type QualifiedRule = Declaration;
    type Error = ();
}

impl AtRuleParser<'_> for Inline {
    type Prelude = ();
    type AtRule = Declaration;
    type Error = ();
}

impl RuleBodyItemParser<'_, Declaration, ()> for Inline {
    fn parse_declarations(&self) -> bool {
        true
    }

    fn parse_qualified(&self) -> bool {
        false
    }
}

#[derive(Clone)]
struct Selectors {
    list: SelectorList<Svg>,
    /// At least their length with each `&` written out, which the time to match them grows with.
    length: usize,
}

/// A sheet, or what lies between two braces.
struct Block<'s, 'a> {
    sheets: &'s mut Sheets<'a>,
    /// Those of the innermost style rule.
    selectors: Option<Selectors>,
    layer: Layer,
    /// Those since the last nested rule.
    declarations: Vec<Declaration>,
}

impl Block<'_, '_> {
    fn end_rule(&mut self) {
        if let Some(selectors) = self.selectors.as_ref().filter(|_| !self.declarations.is_empty()) {
            let declarations = std::mem::take(&mut self.declarations);
            self.sheets.rules.push(Rule { selectors: selectors.list.clone(), declarations, layer: self.layer.clone() });
        }
    }

    fn read_nested(&mut self, input: &mut Parser<'_>, selectors: Option<Selectors>, layer: Layer) {
        self.end_rule();
        let work = self.sheets.work;
        let mut block = Block { sheets: self.sheets, selectors, layer, declarations: Vec::new() };
        for (_, text, _) in RuleBodyParser::new(input, &mut block).filter_map(Result::err) {
            warn_unreadable(work, text);
        }
        block.end_rule();
    }
}

impl<'i> DeclarationParser<'i> for Block<'_, '_> {
    type Declaration = ();
    type Error = ();

    fn parse_value(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>, _: &ParserState) -> Parsed<()> {
        self.declarations.push(declaration(&name, input)?);
        Ok(())
    }
}

impl<'i> QualifiedRuleParser<'i> for Block<'_, '_> {
    type Prelude = Selectors;
    type QualifiedRule = ();
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'i>) -> Parsed<Selectors> {
        let relative = if self.selectors.is_some() { ParseRelative::ForNesting } else { ParseRelative::No };
        let start = input.position();
        let list = SelectorList::parse(&self.sheets.grammar, input, relative).or_else(|_| invalid())?;
        let text = input.slice_from(start);
        let Some(parent) = &self.selectors else { return Ok(Selectors { list, length: text.len() }) };
        let parents = list.len() + text.matches('&').count();
        let length = parent.length.saturating_mul(parents).saturating_add(text.len());
        if length > LONGEST_NESTED_SELECTOR {
            return invalid();
        }
        Ok(Selectors { list: list.replace_parent_selector(&parent.list), length })
    }

    fn parse_block(&mut self, selectors: Selectors, _: &ParserState, input: &mut Parser<'i>) -> Parsed<()> {
        self.read_nested(input, Some(selectors), self.layer.clone());
        Ok(())
    }
}

impl<'i> AtRuleParser<'i> for Block<'_, '_> {
    /// The layer that the rules in its block belong to, if they apply.
    type Prelude = Option<Layer>;
    type AtRule = ();
    type Error = ();

    fn parse_prelude(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>) -> Parsed<Option<Layer>> {
        let sheets = &mut *self.sheets;
        let (rule, text) = (format!("@{}", name.to_ascii_lowercase()), rest(input));
        let applies = match rule.as_str() {
            "@media" => sheets.decided(&rule, text, conditions::media(text, &sheets.metrics)),
            "@supports" => sheets.decided(&rule, text, conditions::supports(text, &sheets.grammar)),
            "@layer" => {
                let layers = parse_all(text, |input| input.parse_comma_separated(|it| sheets.layer(&self.layer, it)));
                return layers.map_or_else(invalid, |mut layers| Ok(layers.pop()));
            }
            "@namespace" => {
                sheets.grammar.namespaces.extend(parse_all(text, |input| {
                    Ok((input.expect_ident()?.to_string(), input.expect_url_or_string()?.to_string()))
                }));
                false
            }
            // Keyframes do nothing until an animation names them, and that is a warning.
            _ if rule.ends_with("keyframes") => false,
            "@charset" | "@page" | "@starting-style" => false,
            _ if text.is_empty() => {
                sheets.work.warn(&rule, format!("{rule} rules are not supported; they are left out"));
                false
            }
            _ => sheets.decided(&rule, text, None),
        };
        Ok(applies.then(|| self.layer.clone()))
    }

    fn rule_without_block(&mut self, _: Option<Layer>, _: &ParserState) -> Result<(), ()> {
        Ok(())
    }

    fn parse_block(&mut self, layer: Option<Layer>, _: &ParserState, input: &mut Parser<'i>) -> Parsed<()> {
        match layer {
            Some(layer) => self.read_nested(input, self.selectors.clone(), layer),
            None => _ = rest(input),
        }
        Ok(())
    }
}

impl RuleBodyItemParser<'_, (), ()> for Block<'_, '_> {
    fn parse_declarations(&self) -> bool {
        self.selectors.is_some()
    }

    fn parse_qualified(&self) -> bool {
        true
    }
}
