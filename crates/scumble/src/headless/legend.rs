//! The *legend*: a JSON object beside a file of ids, which says which node each id stands for.
//!
//! The caller names only the ids, so the legend's name may be that of a file of theirs. It replaces nothing but another
//! legend, which is known by its contents.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};

use scumble_scene::{NodeId, PickCandidate, PickTable, Scene};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::file::{self, Failure, Staged};
use crate::error::{Result, Warning};
use crate::escape::write_json;
use crate::query::IdKind;

/// Each line repeats the names of a node's ancestors, so a small scene can have a huge legend.
pub(super) const DEFAULT_MAX_BYTES: u64 = 1 << 30;

/// The legend of a scene with nothing in it.
const EMPTY: &[u8] = b"{\n}\n";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry<Name, Step> {
    name: Name,
    path: Vec<Step>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instance_label: Option<u32>,
    class_label: u32,
}

/// Where the legend of these ids goes if nothing is in its way.
pub(super) fn usual_path(ids: &Path) -> PathBuf {
    ids.with_extension("json")
}

/// Where the legend of these ids goes, with a warning if that is not the usual place.
pub(super) fn place(ids: &Path) -> Result<(PathBuf, Option<Warning>)> {
    let (usual, other) = (usual_path(ids), ids.with_extension("legend.json"));
    if may_replace(&usual) {
        Ok((usual, None))
    } else if may_replace(&other) {
        Ok((other.clone(), Some(Warning::LegendRenamed { taken: usual, path: other })))
    } else {
        let cause = format!("neither this nor {} is a legend, so choose another name for the ids", other.display());
        Err(file::failure(&usual, cause))
    }
}

fn may_replace(path: &Path) -> bool {
    fs::metadata(path).map_or(true, |metadata| metadata.is_file() && is_legend(path, metadata.len()))
}

fn is_legend(path: &Path, bytes: u64) -> bool {
    // Anyone may have written an empty object, so only Scumble's own spelling of one counts.
    if bytes == EMPTY.len() as u64 {
        return fs::read(path).is_ok_and(|text| text == EMPTY);
    }
    let Ok(file) = File::open(path) else { return false };
    let entries: Result<BTreeMap<u32, Entry<IgnoredAny, IgnoredAny>>, _> =
        serde_json::from_reader(BufReader::new(file));
    entries.is_ok_and(|entries| !entries.is_empty())
}

pub(super) fn stage(path: &Path, legend: &[u8]) -> Result<Staged> {
    file::stage(path, |writer| Ok(writer.write_all(legend)?))
}

/// One line for each id but 0, in ascending order. A label is named after the first node that sets it.
pub(super) fn text(scene: &Scene, table: &PickTable, kind: IdKind, max_bytes: u64) -> Result<Vec<u8>, Failure> {
    let mut firsts: BTreeMap<u32, (PickCandidate, bool)> = BTreeMap::new();
    for (id, candidate) in (1..).zip(table.candidates()) {
        firsts.entry(kind.of(id, candidate)).or_insert((*candidate, false));
        let instances = scene.instances(candidate.node).ok().filter(|_| kind != IdKind::Node);
        for (_, instance) in instances.into_iter().flatten() {
            let mut own = *candidate;
            own.instance_label = instance.instance_label.unwrap_or(own.instance_label);
            own.class_label = instance.class_label.unwrap_or(own.class_label);
            firsts.entry(kind.of(id, &own)).or_insert((own, true));
        }
    }
    firsts.remove(&0);
    // A label that an instance sets is named after its node.
    let entries = || {
        firsts.iter().map(|(id, (candidate, is_own))| {
            let node = if *is_own { candidate.node } else { source_of(scene, candidate.node, kind) };
            (id, entry(scene, node, candidate, kind))
        })
    };

    // The names are measured first, so that a legend far too large is refused before any of it is made.
    let name_bytes = entries().flat_map(|(_, entry)| entry.path).map(|name| name.len() as u64).sum();
    check_size(name_bytes, max_bytes)?;

    let (mut text, mut line) = (b"{".to_vec(), Vec::new());
    for (index, (id, entry)) in entries().enumerate() {
        line.clear();
        write!(line, "{}\n\"{id}\":", if index == 0 { "" } else { "," })?;
        write_json(&mut line, &entry)?;
        check_size((text.len() + line.len() + EMPTY[1..].len()) as u64, max_bytes)?;
        text.try_reserve(line.len() + EMPTY.len())?;
        text.extend(&line);
    }
    text.extend(&EMPTY[1..]);
    Ok(text)
}

fn check_size(bytes: u64, max_bytes: u64) -> Result<(), Failure> {
    if bytes <= max_bytes {
        return Ok(());
    }
    Err(format!("the legend would exceed the {max_bytes} bytes that are left for it, unless left out (max-bytes)")
        .into())
}

fn entry<'a>(
    scene: &'a Scene,
    node: NodeId,
    candidate: &PickCandidate,
    kind: IdKind,
) -> Entry<Option<&'a str>, &'a str> {
    Entry {
        name: scene.name(node).ok().flatten(),
        path: scene.name_path(node).unwrap_or_default(),
        instance_label: (kind != IdKind::ClassLabel).then_some(candidate.instance_label),
        class_label: candidate.class_label,
    }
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
