//! Items in traversal order, in a B-tree that counts them.
//!
//! Finding, ranking, cutting and inserting take logarithmic time. Clones share their nodes until one of them changes, so a
//! pending pick can keep the list of its own frame for nothing.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::item::{Item, Key};

/// The most items in a leaf, and the most children of a branch.
const LEAF: usize = 30;
const BRANCH: usize = 16;

#[derive(Debug)]
enum Node {
    Leaf(Vec<Item>),
    Branch(Vec<Rope>),
}

/// Items by ascending key.
#[derive(Debug, Clone)]
pub struct Rope {
    len: u32,
    candidates: u32,
    last: Key,
    node: Arc<Node>,
}

impl Default for Rope {
    fn default() -> Self {
        Self::new(Node::Leaf(Vec::new()))
    }
}

/// A copy is about to change, so it keeps room for that. Blocks of one size are also the quickest to allocate.
impl Clone for Node {
    fn clone(&self) -> Self {
        match self {
            Self::Leaf(items) => Self::Leaf(with_room(items, LEAF)),
            Self::Branch(children) => Self::Branch(with_room(children, BRANCH)),
        }
    }
}

fn with_room<T: Clone>(values: &[T], most: usize) -> Vec<T> {
    let mut copy = Vec::with_capacity(most + 1);
    copy.extend_from_slice(values);
    copy
}

impl Node {
    /// Its children or items, and the most that it may have.
    fn fill(&self) -> (usize, usize) {
        match self {
            Self::Leaf(items) => (items.len(), LEAF),
            Self::Branch(children) => (children.len(), BRANCH),
        }
    }
}

/// Even parts that leave each a little room.
fn parts<T>(values: &[T], most: usize) -> impl Iterator<Item = Vec<T>>
where
    T: Clone,
{
    let count = values.len().div_ceil(most - most / 8);
    (0..count).map(move |part| with_room(&values[part * values.len() / count..(part + 1) * values.len() / count], most))
}

impl Rope {
    fn new(node: Node) -> Self {
        let mut rope = Self { len: 0, candidates: 0, last: (0, 0), node: Arc::new(node) };
        rope.summarise();
        rope
    }

    fn summarise(&mut self) {
        (self.len, self.candidates, self.last) = match &*self.node {
            Node::Leaf(items) => {
                let candidates = items.iter().filter(|item| item.is_candidate()).count();
                (items.len() as u32, candidates as u32, items.last().map_or((0, 0), Item::key))
            }
            Node::Branch(children) => children.iter().fold((0, 0, (0, 0)), |(len, candidates, _), child| {
                (len + child.len, candidates + child.candidates, child.last)
            }),
        };
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The first item.
    pub fn first(&self) -> Option<&Item> {
        match &*self.node {
            Node::Leaf(items) => items.first(),
            Node::Branch(children) => children.first()?.first(),
        }
    }

    /// The numbers of items and of candidates before a key, and the item after those.
    pub(crate) fn rank(&self, key: Key) -> (usize, u32, Option<&Item>) {
        let (mut rope, mut len, mut candidates) = (self, 0, 0);
        loop {
            match &*rope.node {
                Node::Leaf(items) => {
                    let (before, rest) = items.split_at(items.partition_point(|item| item.key() < key));
                    candidates += before.iter().filter(|item| item.is_candidate()).count() as u32;
                    return (len + before.len(), candidates, rest.first());
                }
                Node::Branch(children) => {
                    let (last, others) = children.split_last().expect("a branch has children");
                    let (before, rest) = others.split_at(others.partition_point(|child| child.last < key));
                    len += before.iter().map(Self::len).sum::<usize>();
                    candidates += before.iter().map(|child| child.candidates).sum::<u32>();
                    rope = rest.first().unwrap_or(last);
                }
            }
        }
    }

    /// All items, in order.
    pub fn iter(&self) -> impl Iterator<Item = &Item> {
        self.range(0..self.len())
    }

    /// The items with these keys.
    pub(crate) fn between(&self, keys: Range<Key>) -> impl Iterator<Item = &Item> {
        self.range(self.rank(keys.start).0..self.rank(keys.end).0)
    }

    /// The items at these positions.
    pub fn range(&self, positions: Range<usize>) -> impl Iterator<Item = &Item> {
        let (mut skip, mut pending) = (positions.start, vec![std::slice::from_ref(self).iter()]);
        let leaves = std::iter::from_fn(move || {
            loop {
                let Some(rope) = pending.last_mut()?.next() else {
                    pending.pop();
                    continue;
                };
                match &*rope.node {
                    _ if skip >= rope.len() => skip -= rope.len(),
                    Node::Leaf(items) => return Some(&items[std::mem::take(&mut skip)..]),
                    Node::Branch(children) => pending.push(children.iter()),
                }
            }
        });
        leaves.flatten().take(positions.len())
    }

    /// Removes the items in some ascending ranges that do not overlap. `removed` is given each run, with its position once
    /// the runs before it are gone.
    pub(crate) fn cut(&mut self, ranges: &[RangeInclusive<Key>], removed: &mut impl FnMut(usize, &[Item])) {
        self.cut_from(0, ranges, removed);
        while let Node::Branch(children) = &*self.node
            && children.len() < 2
        {
            *self = children.first().cloned().unwrap_or_default();
        }
    }

    fn cut_from(
        &mut self,
        mut at: usize,
        mut ranges: &[RangeInclusive<Key>],
        removed: &mut impl FnMut(usize, &[Item]),
    ) {
        match Arc::make_mut(&mut self.node) {
            Node::Leaf(items) => {
                for range in ranges {
                    let start = items.partition_point(|item| item.key() < *range.start());
                    let count = items[start..].partition_point(|item| item.key() <= *range.end());
                    if count > 0 {
                        removed(at + start, &items[start..start + count]);
                        items.drain(start..start + count);
                    }
                }
            }
            Node::Branch(children) => {
                let mut any_small = false;
                for child in &mut *children {
                    let last = child.last;
                    let own = ranges.iter().take_while(|range| *range.start() <= last).count();
                    if own > 0 {
                        child.cut_from(at, &ranges[..own], removed);
                        any_small |= child.is_small();
                        ranges = &ranges[own - usize::from(*ranges[own - 1].end() > last)..];
                    }
                    at += child.len();
                }
                if any_small {
                    join_small(children);
                }
            }
        }
        self.summarise();
    }

    fn is_small(&self) -> bool {
        let (fill, most) = self.node.fill();
        4 * fill < most
    }

    /// Adds items whose keys ascend and are new. `added` is given the position and the length of each run.
    pub(crate) fn insert(&mut self, items: &[Item], added: &mut impl FnMut(usize, usize)) {
        let mut level = self.insert_from(0, items, added);
        while level.len() > 1 {
            level = parts(&level, BRANCH).map(|children| Self::new(Node::Branch(children))).collect();
        }
        if let Some(root) = level.pop() {
            *self = root;
        }
    }

    /// Returns what takes its place if it has grown too large.
    fn insert_from(&mut self, mut at: usize, mut new: &[Item], added: &mut impl FnMut(usize, usize)) -> Vec<Self> {
        match Arc::make_mut(&mut self.node) {
            Node::Leaf(items) if new.len() > LEAF => {
                // Most of a large run goes straight into leaves of its own.
                let (mut leaves, mut old) = (Vec::new(), &items[..]);
                let mut open = Vec::new();
                while let Some(first) = new.first() {
                    let (before, after) = old.split_at(old.partition_point(|item| item.key() < first.key()));
                    let (run, rest) = new.split_at(count_before(new, after.first()));
                    added(at + before.len(), run.len());
                    at += before.len() + run.len();
                    open.extend_from_slice(before);
                    if run.len() > LEAF {
                        leaves.extend(parts(&open, LEAF).chain(parts(run, LEAF)));
                        open.clear();
                    } else {
                        open.extend_from_slice(run);
                    }
                    (old, new) = (after, rest);
                }
                open.extend_from_slice(old);
                return leaves
                    .into_iter()
                    .chain(parts(&open, LEAF))
                    .map(|items| Self::new(Node::Leaf(items)))
                    .collect();
            }
            Node::Leaf(items) => {
                while let Some(first) = new.first() {
                    let start = items.partition_point(|item| item.key() < first.key());
                    let (run, rest) = new.split_at(count_before(new, items.get(start)));
                    added(at + start, run.len());
                    items.extend_from_slice(run);
                    items[start..].rotate_right(run.len());
                    new = rest;
                }
                if items.len() > LEAF {
                    return parts(items, LEAF).map(|items| Self::new(Node::Leaf(items))).collect();
                }
            }
            Node::Branch(children) => {
                let mut index = 0;
                while let Some(first) = new.first() {
                    let (is_last, child) = (index + 1 == children.len(), &mut children[index]);
                    if first.key() > child.last && !is_last {
                        (at, index) = (at + child.len(), index + 1);
                        continue;
                    }
                    let count = if is_last { new.len() } else { new.partition_point(|item| item.key() <= child.last) };
                    let end = at + child.len() + count;
                    let pieces = child.insert_from(at, &new[..count], added);
                    let next = index + pieces.len().max(1);
                    if !pieces.is_empty() {
                        children.splice(index..=index, pieces);
                    }
                    (at, index, new) = (end, next, &new[count..]);
                }
                if children.len() > BRANCH {
                    return parts(children, BRANCH).map(|children| Self::new(Node::Branch(children))).collect();
                }
            }
        }
        self.summarise();
        Vec::new()
    }
}

/// How many of some items come before another, or before the end.
fn count_before(items: &[Item], other: Option<&Item>) -> usize {
    other.map_or(items.len(), |other| items.partition_point(|item| item.key() < other.key()))
}

/// Drops the empty ones of some siblings, and joins neighbours that fit in one node where either is small.
fn join_small(siblings: &mut Vec<Rope>) {
    siblings.retain(|rope| !rope.is_empty());
    siblings.dedup_by(|later, earlier| {
        let ((fill, most), (more, _)) = (earlier.node.fill(), later.node.fill());
        let joins = (earlier.is_small() || later.is_small()) && fill + more <= most;
        if joins {
            match (Arc::make_mut(&mut earlier.node), &*later.node) {
                (Node::Leaf(items), Node::Leaf(more)) => items.extend_from_slice(more),
                (Node::Branch(children), Node::Branch(more)) => children.extend_from_slice(more),
                _ => unreachable!("siblings have one height"),
            }
            earlier.summarise();
        }
        joins
    });
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn item(label: u64) -> Item {
        Item { label, position: (label % 3) as u32, slot: 0, mesh: 0, material: 0, state: 0, traits: 0 }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        /// A plain vector follows by the positions that the rope reports alone.
        #[test]
        fn a_rope_reports_where_it_changes(steps in prop::collection::vec((any::<bool>(), 0..20_000u64, 0..14u32, 1..40usize), 30)) {
            let (mut rope, mut plain) = (Rope::default(), Vec::<Item>::new());
            for (is_cut, first, size, stride) in steps {
                let (before, kept) = (rope.clone(), plain.clone());
                let labels = (first..first + (1 << size)).step_by(stride);
                if is_cut {
                    let ranges: Vec<_> = labels.map(|label| (label, 0)..=(label + stride as u64 / 2, 9)).collect();
                    rope.cut(&ranges, &mut |at, items| assert!(plain.drain(at..at + items.len()).eq(items.iter().copied())));
                    prop_assert!(ranges.iter().all(|range| rope.between(*range.start()..*range.end()).count() == 0));
                } else {
                    let is_new = |label: &u64| plain.binary_search_by_key(label, |item| item.label).is_err();
                    let new: Vec<Item> = labels.filter(is_new).map(item).collect();
                    let mut rest = new.iter().copied();
                    rope.insert(&new, &mut |at, count| drop(plain.splice(at..at, rest.by_ref().take(count))));
                    prop_assert_eq!(plain.len(), kept.len() + new.len());
                }
                prop_assert!(plain.is_sorted_by_key(Item::key) && rope.iter().eq(&plain) && before.iter().eq(&kept));
                let earlier = &plain[..plain.partition_point(|item| item.label < first)];
                let candidates = earlier.iter().filter(|item| item.is_candidate()).count() as u32;
                prop_assert_eq!(rope.rank((first, 0)), (earlier.len(), candidates, plain.get(earlier.len())));
            }
        }
    }
}
