//! Chooses one of a file's scenes, cameras, animations or variants.

use crate::error::{Fault, Result};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Choice {
    Index(usize),
    /// A name or, if nothing has that name, an index written out.
    Text(String),
}

impl Choice {
    pub fn index(&self) -> Option<usize> {
        if let Self::Index(index) = self { Some(*index) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The index of the chosen one. The error lists what there is to choose from.
    pub fn among<'a>(&self, noun: &str, names: impl IntoIterator<Item = Option<&'a str>>) -> Result<usize> {
        let names: Vec<_> = names.into_iter().collect();
        let text = match self {
            Self::Index(index) if *index < names.len() => return Ok(*index),
            Self::Index(index) => return Err(Fault::missing(noun, *index, names.len())),
            Self::Text(text) => text,
        };
        let by_index = || text.parse().ok().filter(|&index| index < names.len());
        names.iter().position(|&name| name == Some(text)).or_else(by_index).ok_or_else(|| {
            let label = |(n, name): (usize, &Option<&str>)| name.map_or(n.to_string(), |name| format!("{n} {name:?}"));
            let known: Vec<_> = names.iter().enumerate().take(32).map(label).collect();
            let more = if known.len() < names.len() { ", …" } else { "" };
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            Fault::invalid(format_args!("{noun} {text:?} does not exist (the file has {known}{more})"))
        })
    }
}
