//! Nodes that a file defines once and uses in many places, spelt out as a tree.

use glam::DAffine3;
use scumble_scene::Node;

use super::Model;
use crate::error::{Brief, ErrorKind, Fault, Result};
use crate::limits::Budget;

/// The number of a template, and the transform that it has there.
pub(crate) type Usage = (usize, DAffine3);

#[derive(Default)]
pub(crate) struct Template {
    pub node: Node,
    pub children: Vec<Usage>,
}

/// Adds a copy of a template for each way that leads to it. What that takes is counted first.
pub(crate) fn expand(model: &mut Model, templates: &[Template], roots: &[Usage], budget: &Budget) -> Result<()> {
    let (nodes, bytes) = measure(templates, roots)?;
    budget.check_nodes(nodes)?;
    budget.spend(bytes)?;
    let mut pending = Vec::from_iter(roots.iter().rev().map(|usage| (None, usage)));
    while let Some((parent, &(template, transform))) = pending.pop() {
        let Template { node, children } = &templates[template];
        let index = model.add(parent, node.clone().transform(transform));
        pending.extend(children.iter().rev().map(|usage| (Some(index), usage)));
    }
    Ok(())
}

/// The nodes and the bytes of all copies.
fn measure(templates: &[Template], roots: &[Usage]) -> Result<(u64, u64)> {
    let (mut sizes, mut is_begun) = (vec![None; templates.len()], vec![false; templates.len()]);
    let sum = |own: (u64, u64), usages: &[Usage], sizes: &[Option<(u64, u64)>]| {
        let all = usages.iter().filter_map(|&(template, _)| sizes[template]);
        all.fold(own, |sum, size| (sum.0.saturating_add(size.0), sum.1.saturating_add(size.1)))
    };
    // Each is visited on the way down, and again once its children are measured.
    let mut pending = Vec::from_iter(roots.iter().map(|&(template, _)| (template, false)));
    while let Some((template, is_ready)) = pending.pop() {
        let Template { node, children } = &templates[template];
        let name = node.name.as_deref().unwrap_or_default();
        if is_ready {
            let bytes = size_of::<Node>() + name.len() + size_of_val(node.content.parts());
            sizes[template] = Some(sum((1, bytes as u64), children, &sizes));
        } else if sizes[template].is_none() {
            if std::mem::replace(&mut is_begun[template], true) {
                return Err(Fault::new(
                    ErrorKind::Cycle,
                    format_args!("{} contains itself, which makes a cycle", Brief(name)),
                ));
            }
            pending.push((template, true));
            pending.extend(children.iter().map(|&(child, _)| (child, false)));
        }
    }
    Ok(sum((0, 0), roots, &sizes))
}
