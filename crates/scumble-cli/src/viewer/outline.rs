//! The rows of the node tree. They are listed again only when the hierarchy, the search or what is open changes.

use std::collections::HashSet;

use rayon::prelude::*;
use scumble::{Content, NodeId, Scene};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub node: NodeId,
    pub depth: u32,
}

#[derive(Default)]
pub struct Outline {
    pub open: HashSet<NodeId>,
    pub search: String,
    rows: Vec<Row>,
    /// The hierarchy's version and the search that the rows are for.
    listed: Option<(u64, String)>,
}

/// A node's name; failing that its text, its mesh's name, or its kind.
pub fn label(scene: &Scene, node: NodeId) -> &str {
    let Ok(content) = scene.content(node) else { return "" };
    let mesh = || scene.mesh(content.parts().first()?.mesh).ok()?.name.as_deref();
    let text = || if let Content::Text(text) = content { Some(text.as_str()) } else { None };
    let name = scene.name(node).ok().flatten().filter(|name| !name.is_empty()).or_else(text).or_else(mesh);
    name.unwrap_or(if *content == Content::Empty { "group" } else { content.kind() })
}

pub fn children(scene: &Scene, node: NodeId) -> impl Iterator<Item = NodeId> {
    scene.children(node).into_iter().flatten()
}

pub fn ancestors(scene: &Scene, node: NodeId) -> impl Iterator<Item = NodeId> {
    std::iter::successors(Some(node), |&node| scene.parent(node).ok()?).skip(1)
}

impl Outline {
    /// Opens the tree level by level, for as long as it fits a window.
    pub fn new(scene: &Scene) -> Self {
        const ROOM: usize = 40;
        let mut level: Vec<NodeId> = scene.roots().collect();
        let (mut open, mut rows) = (HashSet::from_iter(level.clone()), level.len());
        while !level.is_empty() {
            let below: Vec<NodeId> = level.iter().flat_map(|&node| children(scene, node)).take(ROOM).collect();
            rows += below.len();
            if rows > ROOM {
                break;
            }
            open.extend(std::mem::replace(&mut level, below));
        }
        Self { open, ..Self::default() }
    }

    pub fn is_searching(&self) -> bool {
        !self.search.trim().is_empty()
    }

    pub fn toggle(&mut self, node: NodeId) {
        _ = self.open.remove(&node) || self.open.insert(node);
        self.listed = None;
    }

    pub fn reveal(&mut self, scene: &Scene, node: NodeId) {
        for ancestor in ancestors(scene, node) {
            if self.open.insert(ancestor) {
                self.listed = None;
            }
        }
    }

    /// The open part of the tree or, in a search, the nodes whose labels hold all of its words, in any case.
    pub fn rows(&mut self, scene: &Scene, left_out: NodeId) -> &[Row] {
        let now = Some((scene.hierarchy_version(), self.search.trim().to_lowercase()));
        if self.listed != now {
            let words: Vec<&str> = now.iter().flat_map(|(_, search)| search.split_whitespace()).collect();
            self.rows = if words.is_empty() { self.open_rows(scene) } else { matching_rows(scene, &words) };
            self.rows.retain(|row| row.node != left_out);
            self.listed = now;
        }
        &self.rows
    }

    fn open_rows(&self, scene: &Scene) -> Vec<Row> {
        let mut rows = Vec::new();
        for root in scene.roots() {
            rows.push(Row { node: root, depth: 0 });
            let mut path = Vec::from_iter(self.open.contains(&root).then(|| children(scene, root)));
            while let Some(siblings) = path.last_mut() {
                let Some(node) = siblings.next() else {
                    path.pop();
                    continue;
                };
                rows.push(Row { node, depth: path.len() as u32 });
                if children(scene, node).next().is_some() && self.open.contains(&node) {
                    path.push(children(scene, node));
                }
            }
        }
        rows
    }
}

fn matching_rows(scene: &Scene, words: &[&str]) -> Vec<Row> {
    let matches = |lower: &mut String, node: NodeId| {
        let label = label(scene, node);
        lower.clear();
        if label.is_ascii() {
            lower.push_str(label);
            lower.make_ascii_lowercase();
        } else {
            *lower = label.to_lowercase();
        }
        words.iter().all(|word| lower.contains(word)).then_some(Row { node, depth: 0 })
    };
    scene.nodes().collect::<Vec<_>>().into_par_iter().map_init(String::new, matches).flatten_iter().collect()
}
