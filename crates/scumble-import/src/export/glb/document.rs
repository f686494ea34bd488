//! A GLB file that is being made: its lists, its one buffer, and what could not go into it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::Path;

use bytemuck::Pod;
use serde_json::{Value, json};

use crate::error::{Brief, ErrorKind, Fault, Result, Warning};
use crate::export::subject::unwritable;
use crate::output;

/// What a buffer view holds.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Vertices = 34962,
    Indices = 34963,
    Other,
}

/// A number that an accessor can hold.
pub(super) trait Component: Pod + Into<f64> {
    const CODE: u32;
}

impl Component for u8 {
    const CODE: u32 = 5121;
}

impl Component for u16 {
    const CODE: u32 = 5123;
}

impl Component for u32 {
    const CODE: u32 = 5125;
}

impl Component for f32 {
    const CODE: u32 = 5126;
}

#[derive(Default)]
pub(super) struct Document {
    /// By their paths from the root.
    lists: BTreeMap<&'static str, Vec<Value>>,
    buffer: Vec<u8>,
    /// For each thing that glTF cannot hold, the first name that has it, and how many do.
    losses: BTreeMap<&'static str, (Option<String>, usize)>,
}

impl Document {
    /// Returns its index in the list.
    pub fn add(&mut self, list: &'static str, entry: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(entry);
        list.len() - 1
    }

    pub fn entry(&mut self, list: &'static str, index: usize) -> &mut Value {
        &mut self.lists.entry(list).or_default()[index]
    }

    pub fn add_node(&mut self, parent: usize, node: Value) -> usize {
        let index = self.add("nodes", node);
        let children = &mut self.entry("nodes", parent)["children"];
        match children.as_array_mut() {
            Some(children) => children.push(index.into()),
            None => *children = json!([index]),
        }
        index
    }

    pub fn view(&mut self, bytes: &[u8], target: Target) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        if !matches!(target, Target::Other) {
            view["target"] = (target as u32).into();
        }
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    /// Elements of `width` numbers each, which are finite and not none.
    pub fn accessor<T: Component>(&mut self, numbers: &[T], width: usize, target: Target) -> usize {
        let kind = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        let view = self.view(bytemuck::cast_slice(numbers), target);
        let count = numbers.len() / width;
        self.add("accessors", json!({ "bufferView": view, "componentType": T::CODE, "count": count, "type": kind }))
    }

    /// The same with the least and the greatest value, which positions and times need.
    pub fn bounded_accessor(&mut self, numbers: &[f32], width: usize, target: Target) -> usize {
        let index = self.accessor(numbers, width, target);
        for (key, choose) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let of_column = |column| numbers.iter().copied().skip(column).step_by(width).reduce(choose);
            self.entry("accessors", index)[key] = (0..width).map(of_column).collect();
        }
        index
    }

    /// Notes that something is left out or changed. `what` ends the sentence "glTF cannot hold".
    pub fn lose(&mut self, what: &'static str, name: Option<&str>) {
        let (first, count) = self.losses.entry(what).or_default();
        *first = first.take().or_else(|| name.map(String::from));
        *count += 1;
    }

    pub fn lose_if(&mut self, is_there: bool, what: &'static str, name: Option<&str>) {
        if is_there {
            self.lose(what, name);
        }
    }

    /// `root` has all but the lists.
    pub fn write(self, mut root: Value, path: &Path) -> Result<Vec<Warning>> {
        for (list, entries) in self.lists {
            *at(&mut root, list) = entries.into();
        }
        if !self.buffer.is_empty() {
            root["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        }
        let used = extensions_in(&root);
        // Without it, one copy would show in place of many.
        if used.contains("EXT_mesh_gpu_instancing") {
            root["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
        }
        if !used.is_empty() {
            root["extensionsUsed"] = used.into_iter().collect();
        }
        let mut text = root.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let chunks = [(b"JSON", &text), (b"BIN\0", &self.buffer)];
        let chunks = || chunks.into_iter().filter(|(_, bytes)| !bytes.is_empty());
        let length = u32::try_from(12 + chunks().map(|(_, bytes)| 8 + bytes.len()).sum::<usize>()).map_err(|_| {
            Fault::new(ErrorKind::Limit, "a GLB file holds less than 4 GiB; save a scene file in its place")
        })?;
        let staged = output::stage(path, |writer| {
            writer.write_all([*b"glTF", 2_u32.to_le_bytes(), length.to_le_bytes()].as_flattened())?;
            for (kind, bytes) in chunks() {
                writer.write_all([(bytes.len() as u32).to_le_bytes(), *kind].as_flattened())?;
                writer.write_all(bytes)?;
            }
            Ok(())
        });
        staged.map_err(unwritable)?.commit().map_err(unwritable)?;
        let warning = |(what, (first, count)): (&str, (Option<String>, usize))| {
            let which = match (first, count) {
                (Some(name), 1) => format!(" ({})", Brief(&name)),
                (Some(name), _) => format!(" ({} and {} more)", Brief(&name), count - 1),
                (None, 1) => String::new(),
                (None, _) => format!(" ({count} times)"),
            };
            Warning::new(path, format_args!("glTF cannot hold {what}{which}"))
        };
        Ok(self.losses.into_iter().map(warning).collect())
    }
}

/// The value at the end of some keys that are joined by `/`. The objects on the way are made as needed.
pub(super) fn at<'v>(object: &'v mut Value, path: &str) -> &'v mut Value {
    path.split('/').fold(object, |object, key| &mut object[key])
}

pub(super) fn named(mut object: Value, name: Option<&str>) -> Value {
    if let Some(name) = name {
        object["name"] = name.into();
    }
    object
}

fn extensions_in(root: &Value) -> BTreeSet<String> {
    let (mut names, mut pending) = (BTreeSet::new(), vec![root]);
    while let Some(value) = pending.pop() {
        pending.extend(value.as_array().into_iter().flatten());
        pending.extend(value.as_object().into_iter().flatten().filter(|(key, _)| *key != "extras").map(|(_, it)| it));
        names.extend(value["extensions"].as_object().into_iter().flat_map(|all| all.keys().cloned()));
    }
    names
}
