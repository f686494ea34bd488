//! The keys by which nodes refer to one another: `id`, `adopts` and `skin`. They are resolved once all nodes are read.

use std::collections::HashMap;

use glam::Mat4;
use serde::Deserialize;

use super::Reader;
use super::arrays::Vectors;
use crate::error::{Fault, Result, ensure};
use crate::model::{Model, ModelSkin};

/// The number that a node has given itself.
pub(super) type Id = u32;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a skin")]
pub(super) struct SkinKeys {
    /// A joint that has been removed is -1.
    joints: Vec<i64>,
    #[serde(default)]
    inverse_binds: Vectors<16>,
}

#[derive(Default)]
pub(super) struct Links<'a> {
    /// The model's nodes.
    by_id: HashMap<Id, usize>,
    unresolved: Vec<Unresolved<'a>>,
}

struct Unresolved<'a> {
    node: usize,
    text: &'a str,
    adopts: Vec<Id>,
    skin: Option<SkinKeys>,
}

impl<'a> Links<'a> {
    /// Notes what the keys of a node say, whose text this is.
    pub fn add(
        &mut self,
        node: usize,
        text: &'a str,
        id: Option<Id>,
        adopts: Vec<Id>,
        skin: Option<SkinKeys>,
    ) -> Result<()> {
        if let Some(id) = id {
            ensure!(self.by_id.insert(id, node).is_none(), r#"two nodes have the "id" {id}"#);
        }
        if !adopts.is_empty() || skin.is_some() {
            self.unresolved.push(Unresolved { node, text, adopts, skin });
        }
        Ok(())
    }

    pub fn node(&self, id: Id) -> Result<usize> {
        self.by_id.get(&id).copied().ok_or_else(|| Fault::invalid(format_args!(r#"no node has the "id" {id}"#)))
    }

    pub fn nodes(&self, ids: &[Id]) -> Result<Vec<usize>> {
        ids.iter().map(|&id| self.node(id)).collect()
    }
}

impl Reader<'_, '_> {
    /// `top_level` are the nodes that the file itself adopts.
    pub(super) fn link(&mut self, top_level: &[Id], model: &mut Model) -> Result<()> {
        model.adoptions.push((None, self.links.nodes(top_level)?));
        for Unresolved { node, text, adopts, skin } in std::mem::take(&mut self.links.unresolved) {
            let locate = |fault| self.locate(fault, text);
            model.adoptions.push((Some(node), self.links.nodes(&adopts).map_err(locate)?));
            model.skins.extend(skin.map(|skin| self.skin(skin, node)).transpose().map_err(locate)?);
        }
        Ok(())
    }

    fn skin(&self, keys: SkinKeys, user: usize) -> Result<ModelSkin> {
        let matrices = self.array(keys.inverse_binds, |numbers| numbers.0)?;
        ensure!(
            [0, keys.joints.len()].contains(&matrices.len()),
            r#"a skin has one of "inverse_binds" for each joint"#
        );
        let joint = |(index, id): (usize, &i64)| {
            let matrix = matrices.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
            Ok((Id::try_from(*id).ok().map(|id| self.links.node(id)).transpose()?, matrix))
        };
        Ok(ModelSkin { joints: keys.joints.iter().enumerate().map(joint).collect::<Result<_>>()?, users: vec![user] })
    }
}
