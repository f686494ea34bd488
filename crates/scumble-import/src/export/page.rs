//! One HTML file, which holds a viewer and a scene file with all that it names.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::scene_file;
use super::subject::{Saved, Subject, unwritable};
use crate::error::Result;
use crate::{output, paths};

/// The page may load nothing, whatever the scene holds.
const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>Scumble</title>
<body style="margin: 0">
<scumble-app style="height: 100dvh"><script type="application/json">"#;

pub(super) fn save(subject: &Subject<'_>, path: &Path, viewer: &str) -> Result<Saved> {
    let folder = tempfile::tempdir().map_err(unwritable)?;
    let (root, title) = (paths::identity(folder.path()), paths::stem(path));
    let main = root.join(format!("{title}.json"));
    let (beside, warnings) = scene_file::save(subject, &main)?;
    let entry = |file: &Path| -> io::Result<(String, String)> {
        let mut packed = GzEncoder::new(Vec::new(), Compression::default());
        io::copy(&mut std::fs::File::open(file)?, &mut packed)?;
        Ok((paths::relative(&root, file).unwrap_or_default(), BASE64_STANDARD.encode(packed.finish()?)))
    };
    let files: io::Result<BTreeMap<_, _>> = beside.iter().chain([&main]).map(|file| entry(file)).collect();
    let scene =
        serde_json::json!({ "title": title, "main": format!("{title}.json"), "files": files.map_err(unwritable)? });
    // Without this letter, no name can end the element.
    let scene = scene.to_string().replace('<', "\\u003c");
    let staged = output::stage(path, |file| {
        Ok(writeln!(file, "{HEAD}{scene}</script></scumble-app>\n<script type=\"module\">{viewer}</script>")?)
    });
    staged.and_then(|staged| Ok(staged.commit()?)).map_err(unwritable)?;
    Ok((Vec::new(), warnings))
}
