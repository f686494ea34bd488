//! A file's elements by their ids, and the habits of the program that wrote it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use percent_encoding::percent_decode_str;
use scumble_scene::Color;

use crate::error::{Brief, Result};
use crate::xml::Element;

pub(super) struct Document<'a> {
    pub path: &'a Path,
    pub root: Element<'a>,
    /// By name and id, as exporters give one id to things of different kinds.
    elements: HashMap<(&'a str, Cow<'a, str>), Element<'a>>,
    tool: &'a str,
}

impl<'a> Document<'a> {
    pub fn new(path: &'a Path, root: Element<'a>) -> Self {
        let mut elements = HashMap::new();
        for element in root.descendants() {
            element
                .attribute("id")
                .into_iter()
                .for_each(|id| _ = elements.entry((element.name(), id)).or_insert(element));
        }
        let tool = root.child("asset").and_then(|asset| asset.find("authoring_tool")).map_or("", Element::text);
        Self { path, root, elements, tool }
    }

    /// The element of this name that a URL or an id stands for.
    pub fn get(&self, name: &'a str, url: &str) -> Option<Element<'a>> {
        let id = url.trim().trim_start_matches('#');
        let with = |id: String| self.elements.get(&(name, id.into())).copied();
        with(id.into()).or_else(|| with(percent_decode_str(id).decode_utf8_lossy().into()))
    }

    /// The one that an attribute of `user` names, which must exist.
    pub fn follow(&self, user: Element<'a>, attribute: &str, name: &'a str) -> Result<Element<'a>> {
        let url = user.require(attribute)?;
        self.get(name, &url).ok_or_else(|| user.fault(format_args!("the file has no <{name}> {}", Brief(&url))))
    }

    /// Blender writes linear colours, and others what a display is to show.
    pub fn color(&self, [r, g, b]: [f64; 3]) -> Color {
        let [r, g, b] = [r, g, b].map(|value| if value > 0.0 { value.min(1.0) as f32 } else { 0.0 });
        if self.tool.contains("Blender") { Color::rgb(r, g, b) } else { Color::srgb(r, g, b) }
    }

    /// Whether its `<transparency>` is 0 for what is opaque, against the specification.
    pub fn inverts_transparency(&self) -> bool {
        ["Google SketchUp 5", "Google SketchUp 6", "Google SketchUp 7.0", "FBX COLLADA exporter"]
            .iter()
            .any(|tool| self.tool.starts_with(tool))
    }
}
