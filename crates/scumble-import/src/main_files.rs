//! Which of the files in a folder or an archive are the ones to open.

use crate::files::text;
use crate::supply::Files;

/// Files of an earlier kind refer to those of a later one.
const KINDS: [&[&str]; 3] = [&["json"], &["urdf"], &["nhdr", "gltf", "glb", "dae", "obj"]];
/// A larger `.json` is not read to see whether it is a scene file.
const MOST_JSON_BYTES: u64 = 64 << 20;

/// Hidden files are passed over.
pub(crate) fn among(files: &dyn Files, extensions: &[&str]) -> Vec<String> {
    let opens = |name: &str| {
        let file = files.size(name).filter(|&size| size <= MOST_JSON_BYTES).and_then(|_| files.read(name).ok());
        file.is_some_and(|file| {
            let text = text(&file);
            text.contains("\"version\"") && ["\"nodes\"", "\"sh0\""].iter().any(|key| text.contains(key))
        })
    };
    let rank = |name: &str| {
        let lower = name.to_lowercase();
        let extension = extensions.iter().copied().find(|known| lower.ends_with(&format!(".{known}")))?;
        let is_hidden = name.split('/').any(|part| part.starts_with('.') || part == "__MACOSX");
        let kind = KINDS
            .iter()
            .position(|kind| kind.contains(&extension))
            .unwrap_or(KINDS.len() + usize::from(extension == "svg"));
        (!is_hidden && (extension != "json" || opens(name))).then(|| (kind, name.matches('/').count()))
    };
    let mut ranked = Vec::from_iter(files.names().into_iter().filter_map(|name| Some((rank(&name)?, name))));
    ranked.sort();
    let best = ranked.first().map(|(rank, _)| *rank);
    ranked.into_iter().take_while(|(rank, _)| Some(*rank) == best).map(|(_, name)| name).collect()
}
