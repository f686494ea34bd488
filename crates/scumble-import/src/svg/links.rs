//! Which elements an element of a plain document refers to.

use rustc_hash::FxHashMap;
use svgtypes::{IRI, Paint};
use usvg::roxmltree::{Document, Node};

pub(super) struct Links<'a> {
    ids: FxHashMap<&'a str, Node<'a, 'a>>,
}

impl<'a> Links<'a> {
    pub fn new(xml: &'a Document<'a>) -> Self {
        Self { ids: xml.descendants().rev().filter_map(|element| Some((element.attribute("id")?, element))).collect() }
    }

    /// The element that an attribute names, read as usvg reads it.
    pub fn target(&self, element: Node<'a, 'a>, attribute: &str) -> Option<Node<'a, 'a>> {
        let value = element.attribute(attribute)?;
        let id = match attribute {
            "href" => IRI::from_str(value).ok()?.0,
            _ => match Paint::from_str(value).ok()? {
                Paint::FuncIRI(id, _) => id,
                _ => return None,
            },
        };
        self.ids.get(id).copied()
    }
}
