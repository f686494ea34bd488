//! Decides where each node stands in the file: which files can be named, what nests in what, and what needs an `id`.
//!
//! Reading gives a node the children that its file has, then those that are nested in it, and then those that it adopts. So
//! each list of children is split into these three runs, and a node that is adopted is written at the top level.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};
use scumble_scene::{Content, Node, NodeId, Scene};

use super::folder::Folder;
use crate::error::Result;
use crate::export::subject::Subject;
use crate::imported::Imported;
use crate::origins::{Source, Use};

/// How deep nodes are nested. Deeper ones are adopted, so that any hierarchy opens within the default limits.
const MAX_NESTING: usize = 32;

pub(super) struct Plan<'a> {
    /// Every node, depth first.
    pub order: Vec<NodeId>,
    /// The uses of files that can be named, in that order.
    pub uses: Vec<&'a Use>,
    /// For each holder, its place among those.
    pub holders: FxHashMap<NodeId, usize>,
    /// For each node of a file, the place of its use, and its own among that's nodes.
    pub members: FxHashMap<NodeId, (usize, usize)>,
    /// The root of the scene file that was opened, if the new file can stand for it.
    pub unwrapped: Option<NodeId>,
    pub top: Children,
    pub children: FxHashMap<NodeId, Children>,
    /// The scene's own nodes that are adopted.
    pub floating: Vec<NodeId>,
    pub ids: FxHashMap<NodeId, usize>,
}

#[derive(Default)]
pub(super) struct Children {
    pub nested: Vec<NodeId>,
    pub adopted: Vec<NodeId>,
}

impl<'a> Plan<'a> {
    /// Finds the uses. The rest is left to [`arrange`](Self::arrange).
    pub fn new(subject: &Subject<'a>, folder: &Folder) -> Self {
        let scene = subject.scene;
        let mut verdicts = HashMap::new();
        let mut is_usable = |used: &&Use| {
            let source = &*used.original.source;
            matches!(scene.content(used.holder), Ok(Content::Empty))
                && *verdicts.entry(std::ptr::from_ref(source)).or_insert_with(|| can_name(source, folder))
        };
        let all = subject.imports.iter().flat_map(|file| &file.origins.uses).filter(|used| is_usable(used));
        let usable: FxHashMap<NodeId, &Use> = all.map(|used| (used.holder, used)).collect();
        let order = Vec::from_iter(scene.nodes());
        let uses = Vec::from_iter(order.iter().filter_map(|node| usable.get(node).copied()));
        let members = uses
            .iter()
            .enumerate()
            .flat_map(|(place, used)| used.nodes.iter().enumerate().map(move |(index, &node)| (node, (place, index))));
        let (members, holders) = (members.collect(), uses.iter().map(|used| used.holder).zip(0..).collect());
        let (unwrapped, top, children, floating, ids) = Default::default();
        Self { order, uses, holders, members, unwrapped, top, children, floating, ids }
    }

    /// `named` are the nodes that skins, clips and the like refer to.
    pub fn arrange(&mut self, subject: &Subject<'_>, mut named: FxHashSet<NodeId>) -> Result<()> {
        let scene = subject.scene;
        let opened = subject.imports.first().filter(|file| !named.contains(&file.root) && is_mere_wrapper(scene, file));
        self.unwrapped = opened.map(|file| file.root);
        let mut roots = Vec::new();
        for root in scene.roots() {
            if Some(root) == self.unwrapped { roots.extend(scene.children(root)?) } else { roots.push(root) }
        }
        self.top = self.split(roots, true);
        let mut depths: FxHashMap<NodeId, usize> = FxHashMap::default();
        for &node in self.order.iter().filter(|&&node| Some(node) != self.unwrapped) {
            let depth = depths.remove(&node).unwrap_or(0);
            let mut children = Vec::from_iter(scene.children(node)?);
            children.drain(..self.count_in_place(node, &children));
            if !children.is_empty() {
                let children = self.split(children, depth < MAX_NESTING && !self.members.contains_key(&node));
                depths.extend(children.nested.iter().map(|&child| (child, depth + 1)));
                self.children.insert(node, children);
            }
        }
        let adopted: FxHashSet<_> = self.children.values().chain([&self.top]).flat_map(|it| &it.adopted).collect();
        let is_floating = |node: &&NodeId| adopted.contains(node) && !self.members.contains_key(node);
        self.floating = self.order.iter().filter(is_floating).copied().collect();
        named.extend(adopted);
        self.ids = self.order.iter().copied().filter(|node| named.contains(node)).zip(0..).collect();
        Ok(())
    }

    /// How many of a node's first children its file gives it, in that order.
    fn count_in_place(&self, parent: NodeId, children: &[NodeId]) -> usize {
        let as_member = self.members.get(&parent).map(|&(place, index)| (place, Some(index)));
        let Some((place, parent)) = as_member.or(self.holders.get(&parent).map(|&place| (place, None))) else {
            return 0;
        };
        let mut last = None;
        let mut follows = |child: &NodeId| {
            self.members.get(child).is_some_and(|&(own_place, index)| {
                own_place == place
                    && self.uses[place].original.nodes[index].parent == parent
                    && last.replace(index) < Some(index)
            })
        };
        children.iter().take_while(|child| follows(child)).count()
    }

    fn split(&self, mut nested: Vec<NodeId>, may_nest: bool) -> Children {
        let own = nested.iter().take_while(|node| may_nest && !self.members.contains_key(node)).count();
        let adopted = nested.split_off(own);
        Children { nested, adopted }
    }

    pub fn ids_of(&self, nodes: impl IntoIterator<Item = NodeId>) -> Vec<usize> {
        nodes.into_iter().filter_map(|node| self.ids.get(&node).copied()).collect()
    }
}

/// Whether a scene file's root is as its import made it.
fn is_mere_wrapper(scene: &Scene, file: &Imported) -> bool {
    let Ok(mut root) = scene.node(file.root) else { return false };
    let is_alone = scene.roots().eq([file.root]);
    let metadata = std::mem::take(&mut root.metadata);
    file.origins.borrowed.is_some()
        && root == Node::empty().named(file.file.file_name().unwrap_or_default().to_string_lossy())
        && scene.parent(file.root).is_ok_and(|parent| parent.is_none())
        && (metadata.is_empty() || is_alone)
}

/// A model's own file, and all that it refers to.
pub(super) fn files_of(source: &Source) -> BTreeSet<PathBuf> {
    source
        .references
        .iter()
        .map(|followed| &followed.file)
        .chain([&source.file])
        .map(|file| file.path.clone())
        .collect()
}

/// The references that will not find their files unaided. `None` if one of them has led to several.
pub(super) fn links_of(source: &Source, are_together: bool) -> Option<BTreeMap<&str, &PathBuf>> {
    let linked = source.references.iter().filter(|followed| !(are_together && followed.is_plain));
    let links: BTreeMap<_, _> = linked.map(|followed| (followed.reference.as_str(), &followed.file.path)).collect();
    let agrees =
        |followed: &crate::files::Followed| links.get(&*followed.reference).is_none_or(|&to| *to == followed.file.path);
    source.references.iter().all(agrees).then_some(links)
}

fn can_name(source: &Source, folder: &Folder) -> bool {
    source.references.iter().map(|followed| &followed.file).chain([&source.file]).all(|file| folder.can_name(file))
        && links_of(source, folder.keeps_together(&files_of(source))).is_some()
}
