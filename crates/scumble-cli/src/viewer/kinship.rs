//! Finds the nodes of a reloaded scene that stand where those of the old one did.

use std::collections::{HashMap, VecDeque};

use scumble::{NodeId, Scene};

/// Pairs the children of paired nodes by name, and those of one name in their order.
pub fn successors(old: &Scene, new: &Scene) -> HashMap<NodeId, NodeId> {
    let children = |scene: &Scene, node| scene.children(node).into_iter().flatten().collect::<Vec<_>>();
    let (mut pairs, mut families) = (HashMap::new(), vec![(old.roots().collect::<Vec<_>>(), new.roots().collect())]);
    while let Some((olds, news)) = families.pop() {
        let mut by_name: HashMap<Option<&str>, VecDeque<NodeId>> = HashMap::new();
        for node in Vec::into_iter(news) {
            by_name.entry(new.name(node).ok().flatten()).or_default().push_back(node);
        }
        for node in olds {
            let Some(heir) = by_name.get_mut(&old.name(node).ok().flatten()).and_then(VecDeque::pop_front) else {
                continue;
            };
            pairs.insert(node, heir);
            let below = children(old, node);
            if !below.is_empty() {
                families.push((below, children(new, heir)));
            }
        }
    }
    pairs
}
