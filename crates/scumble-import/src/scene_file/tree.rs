//! The walk over the nested nodes, with the files that they hold and the changes to those.

use std::collections::BTreeMap;

use scumble_scene::Edges;
use scumble_scene::internal::methods::*;
use serde::de::IgnoredAny;

use super::Reader;
use super::files::nth;
use super::node::{NodeKeys, SwapsKeys};
use super::switch::switched;
use super::values::Part;
use crate::error::{Brief, Fault, Result, ensure};
use crate::model::{Change, Included, Model, Role};
use crate::origins::{Stance, Swaps};

type NodePart<'a> = Part<'a, NodeKeys<'a>>;

/// A node's index in the model, with its children.
type Parent<'a> = (usize, Vec<NodePart<'a>>);

impl<'a> Reader<'a, '_> {
    pub(super) fn add_nodes(&mut self, roots: Vec<NodePart<'a>>, model: &mut Model) -> Result<()> {
        let budget = self.importer.budget;
        // What is far too deep is refused before any node is read.
        // A level of nodes takes two brackets, as does one of the shapes in the last, and other keys take a few more.
        budget.check_nesting("nodes", (self.source.depth / 4).saturating_sub(16))?;
        // Each open node, with its depth and those of its children that are still to come.
        let mut open = vec![(None, 0, roots.into_iter())];
        while let Some((parent, depth, siblings)) = open.last_mut() {
            let (parent, depth, Some(part)) = (*parent, *depth + 1, siblings.next()) else {
                open.pop();
                continue;
            };
            let parents = self.with(&part, |reader, keys| {
                budget.check_nesting("nodes", depth)?;
                reader.add_node(parent, part, keys, model)
            })?;
            open.extend(parents.into_iter().rev().map(|(index, children)| (Some(index), depth, children.into_iter())));
        }
        Ok(())
    }

    /// Adds a node, and any changes to its file.
    fn add_node(
        &mut self,
        parent: Option<usize>,
        part: NodePart<'a>,
        mut keys: NodeKeys<'a>,
        model: &mut Model,
    ) -> Result<Vec<Parent<'a>>> {
        let of_changes =
            [("node", keys.node.is_some()), ("removed", keys.removed.is_some()), ("reset", keys.reset.is_some())];
        refuse(&of_changes, r#"belongs in one of "changes""#)?;
        let mut node = self.node(&keys)?;
        let Some(file) = keys.file.take() else {
            check_fileless(&keys)?;
            return Ok(vec![self.finish_node(model.add(parent, node), part, keys, model)?]);
        };
        let included = self.included(file)?;
        if keys.metadata.is_none() {
            node.metadata = included.metadata.clone();
        }
        let parts = keys.changes.take().unwrap_or_default();
        let target = |_: &mut Self, keys: NodeKeys<'a>| {
            Ok(keys.node.ok_or_else(|| Fault::invalid(r#"a change needs "node""#))?.0)
        };
        let included = Included {
            stance: Stance { told: keys.up.map(Into::into), world: keys.along.map_or(self.up, Into::into) },
            swaps: self.swaps(&included, keys.swaps.take().unwrap_or_default())?,
            has_clips: keys.animations.unwrap_or(true),
            joints: keys.joints.take().into_iter().flatten().collect(),
            targets: self.with_each(&parts, target)?,
            model: included,
        };
        let holder = model.add_as(parent, node, Role::Holder(included.into()));
        let mut parents = vec![self.finish_node(holder, part, keys, model)?];
        for (number, part) in parts.into_iter().enumerate() {
            parents.push(self.with(&part, |reader, keys| {
                let (node, change) = (reader.node(&keys)?, reader.change(number, part, &keys)?);
                reader.finish_node(model.add_as(Some(holder), node, Role::Change(change.into())), part, keys, model)
            })?);
        }
        Ok(parents)
    }

    fn finish_node(
        &mut self,
        index: usize,
        part: NodePart<'a>,
        keys: NodeKeys<'a>,
        model: &mut Model,
    ) -> Result<Parent<'a>> {
        if keys.edges.is_some() {
            let edges: Option<Edges> = switched(keys.edges);
            edges.iter().try_for_each(Edges::validate).map_err(Fault::invalid)?;
            model.edges.insert(index, edges);
        }
        self.links.add(index, part.text(), keys.id, keys.adopts, keys.skin)?;
        Ok((index, keys.children))
    }

    pub(super) fn change(&mut self, number: usize, part: NodePart<'a>, keys: &NodeKeys<'a>) -> Result<Change> {
        ensure!(keys.file.is_none(), r#"a change cannot have "file"; give it a child that has"#);
        check_fileless(keys)?;
        let reset = keys.reset.clone().unwrap_or_default();
        if let Some(key) = reset.iter().find(|key| !Change::RESETTABLE.contains(&key.as_str())) {
            return Err(Fault::invalid(format_args!(
                r#""reset" takes {:?}, and not {}"#,
                Change::RESETTABLE,
                Brief(key)
            )));
        }
        let keys_in = |text| self.source.read::<BTreeMap<String, IgnoredAny>>(text);
        let given = keys_in(part.text())?
            .into_keys()
            .map(|key| if key == "instance_columns" { "instances".into() } else { key });
        let content =
            keys.points.map(|it| it.text()).or(keys.splats.map(|it| it.text())).or(keys.volume.map(|it| it.text()));
        Ok(Change {
            number,
            keys: given.chain(reset).collect(),
            content_keys: content.map(keys_in).transpose()?.unwrap_or_default().into_keys().collect(),
            removes: keys.removed.unwrap_or(false),
        })
    }

    /// A swap for something that the file no longer has is passed over.
    fn swaps(&self, model: &Model, keys: SwapsKeys) -> Result<Swaps> {
        let mut swaps = Swaps::default();
        let assets = || model.assets(self.importer.scene());
        for [old, new] in keys.meshes.into_iter().map(|pair| pair.0) {
            let new = nth(&self.listed.meshes, "mesh", new)?;
            swaps.meshes.extend(assets().meshes.get(old).map(|&old| (old, new)));
        }
        for [old, new] in keys.materials.into_iter().map(|pair| pair.0) {
            let new = nth(&self.listed.materials, "material", new)?;
            swaps.materials.extend(assets().materials.get(old).map(|&old| (old, new)));
        }
        Ok(swaps)
    }
}

pub(super) fn check_fileless(keys: &NodeKeys<'_>) -> Result<()> {
    let NodeKeys { up, along, joints, animations, swaps, changes, .. } = keys;
    let stance = [("up", up.is_some()), ("along", along.is_some()), ("joints", joints.is_some())];
    let rest = [("animations", animations.is_some()), ("swaps", swaps.is_some()), ("changes", changes.is_some())];
    refuse(&[stance, rest].concat(), r#"needs a "file""#)
}

fn refuse(keys: &[(&str, bool)], cause: &str) -> Result<()> {
    keys.iter()
        .find(|(_, is_there)| *is_there)
        .map_or(Ok(()), |(key, _)| Err(Fault::invalid(format_args!("{key:?} {cause}"))))
}
