//! Checks that the nodes form trees, and lists those of one scene. Nothing here recurses, so any depth will do.

use super::schema::{Int, Root, label};
use crate::error::{ErrorKind, Fault, Result, Within, ensure};

/// A node to place. Parents are listed before their children.
pub(super) struct Visit {
    pub node: usize,
    pub parent: Option<usize>,
    /// False for a node outside the scene that is needed only because a skin hangs on it.
    pub shown: bool,
}

/// The nodes of the scene `chosen`, or else of the default scene, or else, in a file with no scenes, all.
pub(super) fn walk(json: &Root, chosen: Option<usize>) -> Result<Vec<Visit>> {
    check_acyclic(json)?;
    let parents = parents(json)?;
    let mut walk = Walk { json, visits: Vec::new(), visited: vec![false; parents.len()] };
    if json.scenes.is_empty() && chosen.is_none() {
        (0..parents.len()).filter(|&node| parents[node].is_none()).for_each(|root| walk.descend(root, true));
    } else {
        let index = chosen.map(Int).or(json.scene).unwrap_or_default();
        let roots = &index.of(&json.scenes, "scene")?.nodes;
        // Some exporters list children among the roots too, and those belong under their parents.
        let mut is_below = vec![false; parents.len()];
        let mut pending = Vec::new();
        for root in roots {
            pending.extend(&root.of(&json.nodes, "node").within(|| format!("scene {}", index.0))?.children);
        }
        while let Some(Int(node)) = pending.pop() {
            if !std::mem::replace(&mut is_below[node], true) {
                pending.extend(&json.nodes[node].children);
            }
        }
        roots.iter().filter(|root| !is_below[root.0]).for_each(|root| walk.descend(root.0, true));
    }
    walk.add_stray_joints(&parents)?;
    Ok(walk.visits)
}

struct Walk<'a> {
    json: &'a Root,
    visits: Vec<Visit>,
    visited: Vec<bool>,
}

impl Walk<'_> {
    fn descend(&mut self, root: usize, shown: bool) {
        let mut pending = vec![(root, None)];
        while let Some((node, parent)) = pending.pop() {
            if !std::mem::replace(&mut self.visited[node], true) {
                self.visits.push(Visit { node, parent, shown });
                pending.extend(self.json.nodes[node].children.iter().rev().map(|child| (child.0, Some(node))));
            }
        }
    }

    fn add_stray_joints(&mut self, parents: &[Option<usize>]) -> Result<()> {
        let json = self.json;
        let nodes = self.visits.iter().map(|visit| &json.nodes[visit.node]);
        let skins: std::collections::BTreeSet<Int> = nodes.filter_map(|node| node.mesh.and(node.skin)).collect();
        for index in skins {
            let skin = index.of(&json.skins, "skin")?;
            for joint in &skin.joints {
                joint.of(&json.nodes, "node").within(|| label("skin", index.0, &skin.name))?;
                let lineage = std::iter::successors(Some(joint.0), |&node| parents[node]);
                if let Some(top) = lineage.take_while(|&node| !self.visited[node]).last() {
                    self.descend(top, false);
                }
            }
        }
        Ok(())
    }
}

/// A depth-first search over all nodes. Meeting a node that is still on the path closes a cycle.
fn check_acyclic(json: &Root) -> Result<()> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        New,
        OnPath,
        Done,
    }
    let name = |node: usize| label("node", node, &json.nodes[node].name);
    let mut marks = vec![Mark::New; json.nodes.len()];
    let mut path = Vec::new();
    for start in 0..json.nodes.len() {
        if marks[start] == Mark::New {
            path.push((start, json.nodes[start].children.iter()));
        }
        while let Some((node, children)) = path.last_mut() {
            marks[*node] = Mark::OnPath;
            let Some(child) = children.next() else {
                marks[*node] = Mark::Done;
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
    Ok(())
}

fn parents(json: &Root) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; json.nodes.len()];
    for (parent, node) in json.nodes.iter().enumerate() {
        for &Int(child) in &node.children {
            let first = *parents[child].get_or_insert(parent);
            let name = &json.nodes[child].name;
            ensure!(first == parent, "{} has two parents, nodes {first} and {parent}", label("node", child, name));
        }
    }
    Ok(parents)
}
