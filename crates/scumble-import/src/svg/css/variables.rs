//! Custom properties, and `var()`.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use cssparser::{Parser, Token};
use rustc_hash::FxHashSet;

use super::syntax::{Parsed, accept_comma, invalid, parse_all, rest};
use super::work::Work;

/// The longest chain of one element's variables that refer to one another.
const MAX_CHAIN: usize = 256;

/// `None` is the value of a variable that is not set, or is invalid.
type Value = Option<Rc<str>>;

/// The variables that hold for an element. Two are equal if they are the same scope, which [`Scopes`] sees to.
#[derive(Clone, Default)]
pub(super) struct Variables(Option<Rc<Scope>>);

#[derive(PartialEq, Eq, Hash)]
struct Scope {
    outer: Variables,
    /// Those that differ from the outer ones.
    values: BTreeMap<String, Value>,
}

impl PartialEq for Variables {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }
}

impl Eq for Variables {}

impl Hash for Variables {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_ref().map(Rc::as_ptr).hash(state);
    }
}

impl Variables {
    fn get(&self, name: &str, work: &Work) -> Value {
        let mut scopes = std::iter::successors(self.0.as_deref(), |scope| scope.outer.0.as_deref());
        scopes.find_map(|scope| scope.values.get(name).filter(|_| work.take(1)))?.clone()
    }

    /// A value with its variables filled in and its comments taken out; `None` if one is missing and has no fallback.
    pub fn substitute(&self, text: &str, work: &Work) -> Option<String> {
        substitute(text, &mut |name| self.get(name, work), work)
    }
}

/// Whether a value may have a `var()` in it.
pub(super) fn has_variables(text: &str) -> bool {
    text.match_indices('(').any(|(at, _)| at >= 3 && text.as_bytes()[at - 3..at].eq_ignore_ascii_case(b"var"))
}

/// Every scope so far, so that elements which declare the same share one.
#[derive(Default)]
pub(super) struct Scopes(FxHashSet<Rc<Scope>>);

impl Scopes {
    /// The variables of an element that declares these.
    pub fn declare(&mut self, outer: &Variables, declared: &BTreeMap<&str, &str>, work: &Work) -> Variables {
        let mut resolver = Resolver { outer, declared, values: BTreeMap::new(), depth: 0, work };
        for name in declared.keys() {
            resolver.value(name);
        }
        let mut values = resolver.values;
        values.retain(|name, value| *value != outer.get(name, work));
        if values.is_empty() {
            return outer.clone();
        }
        let scope = Scope { outer: outer.clone(), values };
        let scope = self.0.get(&scope).cloned().unwrap_or_else(|| Rc::new(scope));
        self.0.insert(scope.clone());
        Variables(Some(scope))
    }
}

struct Resolver<'a> {
    outer: &'a Variables,
    declared: &'a BTreeMap<&'a str, &'a str>,
    values: BTreeMap<String, Value>,
    depth: usize,
    work: &'a Work,
}

impl Resolver<'_> {
    fn value(&mut self, name: &str) -> Value {
        if let Some(known) = self.values.get(name) {
            return known.clone();
        }
        let work = self.work;
        let text = match self.declared.get(name).copied() {
            None | Some("inherit" | "unset" | "revert" | "revert-layer") => return self.outer.get(name, work),
            Some(text) => text,
        };
        // One that refers to itself finds this.
        self.values.insert(name.to_owned(), None);
        if text == "initial" || self.depth == MAX_CHAIN {
            return None;
        }
        self.depth += 1;
        let value = substitute(text, &mut |name| self.value(name), work).map(Rc::from);
        self.depth -= 1;
        self.values.insert(name.to_owned(), value.clone());
        value
    }
}

fn substitute(text: &str, look_up: &mut dyn FnMut(&str) -> Value, work: &Work) -> Option<String> {
    let mut substitution = Substitution { text: String::new(), look_up, work };
    parse_all(text, |input| substitution.copy(input))?;
    Some(substitution.text.trim().to_owned())
}

struct Substitution<'a> {
    text: String,
    look_up: &'a mut dyn FnMut(&str) -> Value,
    work: &'a Work,
}

impl Substitution<'_> {
    fn push(&mut self, text: &str) -> Parsed<()> {
        if !self.work.take(text.len()) {
            return invalid();
        }
        self.text.push_str(text);
        Ok(())
    }

    fn copy(&mut self, input: &mut Parser<'_>) -> Parsed<()> {
        loop {
            let start = input.position();
            let Ok(token) = input.next_including_whitespace_and_comments().cloned() else { return Ok(()) };
            let closer = match token {
                Token::Function(name) if name.eq_ignore_ascii_case("var") => {
                    input.parse_nested_block(|input| self.variable(input))?;
                    // The value's last token must not run into the next.
                    self.push(" ")?;
                    continue;
                }
                Token::Comment(_) => {
                    self.push(" ")?;
                    continue;
                }
                Token::Function(_) | Token::ParenthesisBlock => Some(")"),
                Token::SquareBracketBlock => Some("]"),
                Token::CurlyBracketBlock => Some("}"),
                _ => None,
            };
            self.push(input.slice_from(start))?;
            if let Some(closer) = closer {
                input.parse_nested_block(|input| self.copy(input))?;
                self.push(closer)?;
            }
        }
    }

    fn variable(&mut self, input: &mut Parser<'_>) -> Parsed<()> {
        let name = input.expect_ident_cloned()?;
        let has_fallback = accept_comma(input);
        match (self.look_up)(&name) {
            Some(value) => {
                rest(input);
                self.push(&value)
            }
            None if has_fallback => self.copy(input),
            None => invalid(),
        }
    }
}
