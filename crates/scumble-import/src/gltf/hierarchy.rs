//! Checks the nodes for cycles, and lists those of one scene. Nothing here recurses, so any depth will do.
//!
//! glTF allows a node one parent, but exporters of scene graphs give it several. It is then listed under each, with its
//! subtree. A few lines can ask for billions of such copies, so they are counted before any is made.

use std::collections::BTreeSet;

use super::schema::{Int, Root, label};
use crate::error::{ErrorKind, Fault, Result, Within};
use crate::limits::Budget;

/// The most that nodes with several parents may add to a scene, as [`weights`] counts.
const MAX_COPIED: u64 = 1 << 21;
/// What one of those takes on its way into the scene.
const COPY_BYTES: u64 = 512;

/// A node to place. Each is followed by the visits of its subtree.
pub(super) struct Visit {
    pub node: usize,
    /// The position of its parent's visit.
    pub parent: Option<usize>,
    /// False for a node outside the scene that is needed only because a skin hangs on it.
    pub shown: bool,
}

/// The nodes of the scene `chosen`, or else of the default scene, or else, in a file with no scenes, all.
pub(super) fn walk(json: &Root, chosen: Option<usize>, budget: &Budget) -> Result<Vec<Visit>> {
    let bottom_up = children_first(json)?;
    // A child that one parent lists twice is there once.
    let distinct = |children: &[Int]| {
        let mut seen = BTreeSet::new();
        children.iter().map(|child| child.0).filter(|&child| seen.insert(child)).collect()
    };
    let children: Vec<Vec<usize>> = json.nodes.iter().map(|node| distinct(&node.children)).collect();
    let mut listed: Vec<usize> = (0..children.len()).collect();
    if !json.scenes.is_empty() || chosen.is_some() {
        let index = chosen.map(Int).or(json.scene).unwrap_or_default();
        let roots = &index.of(&json.scenes, "scene")?.nodes;
        for root in roots {
            root.of(&json.nodes, "node").within(|| format!("scene {}", index.0))?;
        }
        listed = distinct(roots);
    }

    // How often each node shows below another. Some exporters list children among the roots too, and those belong there.
    let mut copies = vec![0u64; children.len()];
    let mut is_root = vec![false; children.len()];
    for &node in &listed {
        is_root[node] = true;
    }
    for &node in bottom_up.iter().rev() {
        is_root[node] &= copies[node] == 0;
        copies[node] += u64::from(is_root[node]);
        for &child in &children[node] {
            copies[child] = copies[child].saturating_add(copies[node]);
        }
    }
    check_copies(json, &copies, budget)?;

    let mut walk = Walk { json, children: &children, visits: Vec::new(), visited: vec![false; children.len()] };
    for root in listed.into_iter().filter(|&node| is_root[node]) {
        walk.descend(root, true);
    }
    walk.add_stray_joints()?;
    Ok(walk.visits)
}

fn check_copies(json: &Root, copies: &[u64], budget: &Budget) -> Result<()> {
    if copies.iter().all(|&count| count < 2) {
        return Ok(());
    }
    let copied = copies.iter().zip(weights(json)).map(|(count, weight)| count.saturating_sub(1).saturating_mul(weight));
    let copied = copied.fold(0, u64::saturating_add);
    if copied > MAX_COPIED {
        let cause = format!("nodes with several parents would be copied past the limit of {MAX_COPIED} nodes");
        return Err(Fault::new(ErrorKind::Limit, cause));
    }
    budget.check_nodes(copies.iter().sum())?;
    budget.spend(copied * COPY_BYTES)
}

/// What a copy of each node counts as: 1, and 1 more for each instance, and for every 8 entries of its other lists.
fn weights(json: &Root) -> impl Iterator<Item = u64> {
    json.nodes.iter().map(|node| {
        let mesh = node.mesh.and_then(|mesh| json.meshes.get(mesh.0));
        let camera = node.camera.and_then(|camera| json.cameras.get(camera.0));
        let light =
            node.extensions.punctual.as_ref().and_then(|used| json.extensions.punctual.lights.get(used.light.0));
        let names = [Some(&node.name), camera.map(|camera| &camera.name), light.map(|light| &light.name)];
        let entries = [
            names.into_iter().flatten().flatten().map(String::len).sum::<usize>() / 32,
            mesh.map_or(0, |mesh| mesh.primitives.len()),
            node.weights.as_ref().or(mesh.and_then(|mesh| mesh.weights.as_ref())).map_or(0, Vec::len) / 8,
            node.skin.and_then(|skin| json.skins.get(skin.0)).map_or(0, |skin| skin.joints.len()),
        ];
        let accessor = node.extensions.instancing.as_ref().and_then(|used| used.attributes.values().next());
        let instances = accessor.and_then(|accessor| json.accessors.get(accessor.0)?.count).unwrap_or_default();
        (instances.0 as u64).saturating_add(1 + entries.iter().sum::<usize>() as u64 / 8)
    })
}

struct Walk<'a> {
    json: &'a Root,
    children: &'a [Vec<usize>],
    visits: Vec<Visit>,
    visited: Vec<bool>,
}

impl Walk<'_> {
    fn descend(&mut self, root: usize, shown: bool) {
        let mut pending = vec![(root, None)];
        while let Some((node, parent)) = pending.pop() {
            // What is not shown serves only as joints, for which one copy is enough.
            if !std::mem::replace(&mut self.visited[node], true) || shown {
                pending.extend(self.children[node].iter().rev().map(|&child| (child, Some(self.visits.len()))));
                self.visits.push(Visit { node, parent, shown });
            }
        }
    }

    fn add_stray_joints(&mut self) -> Result<()> {
        let json = self.json;
        let mut first_parents = vec![None; json.nodes.len()];
        for (parent, children) in self.children.iter().enumerate() {
            for &child in children {
                first_parents[child].get_or_insert(parent);
            }
        }
        let nodes = self.visits.iter().map(|visit| &json.nodes[visit.node]);
        let skins: BTreeSet<Int> = nodes.filter_map(|node| node.mesh.and(node.skin)).collect();
        for index in skins {
            let skin = index.of(&json.skins, "skin")?;
            for joint in &skin.joints {
                joint.of(&json.nodes, "node").within(|| label("skin", index.0, &skin.name))?;
                let lineage = std::iter::successors(Some(joint.0), |&node| first_parents[node]);
                if let Some(top) = lineage.take_while(|&node| !self.visited[node]).last() {
                    self.descend(top, false);
                }
            }
        }
        Ok(())
    }
}

/// All nodes, each after its children, by a depth-first search. Meeting a node that is still on the path closes a cycle.
fn children_first(json: &Root) -> Result<Vec<usize>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        New,
        OnPath,
        Done,
    }
    let name = |node: usize| label("node", node, &json.nodes[node].name);
    let mut marks = vec![Mark::New; json.nodes.len()];
    let (mut path, mut done) = (Vec::new(), Vec::new());
    for start in 0..json.nodes.len() {
        if marks[start] == Mark::New {
            path.push((start, json.nodes[start].children.iter()));
        }
        while let Some((node, children)) = path.last_mut() {
            marks[*node] = Mark::OnPath;
            let Some(child) = children.next() else {
                marks[*node] = Mark::Done;
                done.push(*node);
                path.pop();
                continue;
            };
            match child.of(&marks, "node").within(|| name(*node))? {
                Mark::New => path.push((child.0, json.nodes[child.0].children.iter())),
                Mark::OnPath => {
                    let cause = format!("{} is its own ancestor, which makes a cycle", name(child.0));
                    return Err(Fault::new(ErrorKind::Cycle, cause));
                }
                Mark::Done => {}
            }
        }
    }
    Ok(done)
}
