//! Labels as files: NumPy arrays, and the *legend*, a JSON object that says which node each id stands for.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use scumble_scene::{NodeId, PickCandidate, PickTable, Scene};
use serde_json::json;

use super::file::{self, Format, Staged};
use crate::error::Result;
use crate::pick::{IdKind, Labels};

impl Labels {
    /// Writes the ids as a NumPy array of height × width, and a `.json` of the same name that maps each id to an object
    /// with the `name` of its node in `scene`. Both are written whole or not at all.
    pub fn save_ids(&self, path: impl AsRef<Path>, kind: IdKind, scene: &Scene) -> Result<()> {
        let (path, legend) = (path.as_ref(), legend(scene, self.table(), kind));
        [self.stage_ids(path, kind)?, stage_legend(&legend_path(path), &legend)?]
            .into_iter()
            .try_for_each(Staged::commit)
    }

    /// Writes the depths as a NumPy array of height × width, whole or not at all.
    pub fn save_depths(&self, path: impl AsRef<Path>) -> Result<()> {
        self.stage_depths(path.as_ref())?.commit()
    }

    /// Writes the normals as a NumPy array of height × width × 3, whole or not at all.
    pub fn save_normals(&self, path: impl AsRef<Path>) -> Result<()> {
        self.stage_normals(path.as_ref())?.commit()
    }

    pub(super) fn stage_ids(&self, path: &Path, kind: IdKind) -> Result<Staged> {
        self.stage(path, &[], &self.ids(kind))
    }

    pub(super) fn stage_depths(&self, path: &Path) -> Result<Staged> {
        self.stage(path, &[], &self.depths())
    }

    pub(super) fn stage_normals(&self, path: &Path) -> Result<Staged> {
        self.stage(path, &[3], self.normals().as_flattened())
    }

    fn stage<T: file::Element>(&self, path: &Path, channels: &[u32], values: &[T]) -> Result<Staged> {
        check_name(path)?;
        let [width, height] = self.size();
        file::stage(path, |writer| file::write_npy(writer, &[&[height, width], channels].concat(), values))
    }
}

pub(super) fn check_name(path: &Path) -> Result<()> {
    match Format::of(path) {
        Ok(Format::Npy) => Ok(()),
        _ => Err(file::failure(path, "labels are NumPy arrays, so the name must end in .npy")),
    }
}

pub(super) fn legend_path(ids: &Path) -> PathBuf {
    ids.with_extension("json")
}

pub(super) fn stage_legend(path: &Path, legend: &str) -> Result<Staged> {
    file::stage(path, |writer| Ok(writer.write_all(legend.as_bytes())?))
}

/// One line for each id but 0, in ascending order. A label is named after the first node that sets it.
pub(super) fn legend(scene: &Scene, table: &PickTable, kind: IdKind) -> String {
    let mut firsts: BTreeMap<u32, &PickCandidate> = BTreeMap::new();
    for (id, candidate) in (1..).zip(table.candidates()) {
        firsts.entry(kind.of(id, candidate)).or_insert(candidate);
    }
    let line = |(&id, candidate): (&u32, &&PickCandidate)| {
        let node = source_of(scene, candidate.node, kind);
        let mut entry =
            json!({ "name": scene.name(node).ok().flatten(), "path": scene.name_path(node).unwrap_or_default() });
        if kind != IdKind::ClassLabel {
            entry["instance_label"] = candidate.instance_label.into();
        }
        entry["class_label"] = candidate.class_label.into();
        format!("\n\"{id}\":{entry}")
    };
    format!("{{{}\n}}\n", firsts.range(1..).map(line).collect::<Vec<_>>().join(","))
}

/// The node itself, or the ancestor that it inherits a label from.
fn source_of(scene: &Scene, node: NodeId, kind: IdKind) -> NodeId {
    let sets_it = |&node: &NodeId| {
        scene.properties(node).is_ok_and(|own| match kind {
            IdKind::Node => true,
            IdKind::InstanceLabel => own.instance_label.is_some(),
            IdKind::ClassLabel => own.class_label.is_some(),
        })
    };
    std::iter::successors(Some(node), |&node| scene.parent(node).ok().flatten()).find(sets_it).unwrap_or(node)
}
