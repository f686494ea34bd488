//! Skins. Where a joint has several copies, a mesh follows the one that is its closest relative, so each copy of a
//! character moves by its own skeleton.

use std::collections::BTreeMap;

use glam::Mat4;

use super::document::Document;
use super::hierarchy::Visit;
use super::nodes::Placed;
use super::schema::{self, Int, label};
use crate::error::{Result, Within, ensure};
use crate::model::ModelSkin;

pub(super) fn read(document: &Document<'_>, visits: &[Visit], placed: &Placed) -> Result<Vec<ModelSkin>> {
    let json = &document.json;
    // For each visit, the position at which its subtree ends.
    let mut ends: Vec<usize> = (1..=visits.len()).collect();
    for (position, visit) in visits.iter().enumerate().rev() {
        if let Some(parent) = visit.parent {
            ends[parent] = ends[parent].max(ends[position]);
        }
    }

    let mut skins = Vec::<ModelSkin>::new();
    let mut known = BTreeMap::<Int, Known>::new();
    let mut lineage = Vec::new();
    for (position, visit) in visits.iter().enumerate() {
        while lineage.pop_if(|ancestor| Some(*ancestor) != visit.parent).is_some() {}
        lineage.push(position);
        let user = placed.visits[position];
        let Some(index) = json.nodes[visit.node].skin.filter(|_| user.has_mesh) else { continue };
        let skin = &json.skins[index.0];
        if let Some(shared) = known.get(&index).and_then(|known| known.shared) {
            skins[shared].users.push(user.node);
            continue;
        }
        let own = match known.remove(&index) {
            Some(own) => own,
            None => {
                let matrices = bind_matrices(document, skin).within(|| label("skin", index.0, &skin.name))?;
                let is_shared = skin.joints.iter().all(|joint| placed.copies[joint.0].len() == 1);
                Known { matrices, shared: is_shared.then_some(skins.len()) }
            }
        };
        document.budget.spend_on::<(usize, Mat4)>(skin.joints.len())?;
        let joint = |joint: &Int| placed.visits[closest(&placed.copies[joint.0], &lineage, &ends)].node;
        let joints = skin.joints.iter().map(joint).map(Some).zip(own.matrices.iter().copied()).collect();
        skins.push(ModelSkin { joints, users: vec![user.node] });
        known.insert(index, own);
    }
    Ok(skins)
}

struct Known {
    matrices: Vec<Mat4>,
    /// Its place among the model's skins, if no joint has copies, so that all its users share it.
    shared: Option<usize>,
}

/// Of some visits, ascending and not none, the one that shares the most ancestors with the end of `lineage`.
fn closest(copies: &[usize], lineage: &[usize], ends: &[usize]) -> usize {
    // Subtrees are runs of visits, so it is the last one before or the first one after.
    let (before, after) = copies.split_at(copies.partition_point(|copy| Some(copy) < lineage.last()));
    let shared = |copy: usize| lineage.partition_point(|&ancestor| (ancestor..ends[ancestor]).contains(&copy));
    match (before.last(), after.first()) {
        (Some(&before), Some(&after)) if shared(after) > shared(before) => after,
        (Some(&before), _) => before,
        _ => copies[0],
    }
}

fn bind_matrices(document: &Document<'_>, skin: &schema::Skin) -> Result<Vec<Mat4>> {
    let count = skin.joints.len();
    let matrices = match skin.inverse_bind_matrices {
        Some(accessor) => document.read::<16>(accessor)?.iter().map(Mat4::from_cols_array).collect(),
        None => vec![Mat4::IDENTITY; count],
    };
    ensure!(matrices.len() >= count, "it has {count} joints but {} inverse bind matrices", matrices.len());
    Ok(matrices)
}
