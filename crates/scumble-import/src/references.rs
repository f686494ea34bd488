//! Finds the files that a file refers to, however their paths are spelt, and refuses those that it may not have.
//!
//! A reference is turned into the few paths that its writer may have meant. The first that leads to a file within the
//! [`Confinement`](crate::confinement::Confinement) is taken.

use std::path::{Path, PathBuf};

use data_url::DataUrl;
use percent_encoding::percent_decode_str;

use crate::confinement::Lookup;
use crate::error::{Brief, ErrorKind, Fault, Result, Within};
use crate::files::{Disk, Followed};
use crate::paths;

/// The folder in which a file's references are looked up.
#[derive(Clone, Copy)]
pub(crate) struct Folder<'a> {
    pub disk: &'a Disk,
    file: &'a Path,
}

impl Disk {
    /// Where the references in a file are looked up.
    pub fn folder_of<'a>(&'a self, file: &'a Path) -> Folder<'a> {
        Folder { disk: self, file }
    }
}

impl Folder<'_> {
    /// Finds the file that a path names. `role` says what it is for, such as "texture".
    pub fn find(self, role: &str, path: &str) -> Result<PathBuf> {
        self.find_first(role, path, &spellings(path))
    }

    /// Finds the file that a URI names.
    pub fn find_uri(self, role: &str, uri: &str) -> Result<PathBuf> {
        // Some exporters do not encode their URIs, so a percent sign may also mean itself.
        let decoded = percent_decode_str(uri).decode_utf8_lossy();
        self.find_first(role, &decoded, &[vec![as_path(&decoded)], spellings(uri)].concat())
    }

    /// The same as [`find`](Self::find), or else the file of that last name beside this one. Models are often passed on
    /// with their textures beside them, and the paths of their maker's folders inside.
    pub fn find_or_beside(self, role: &str, path: &str) -> Result<PathBuf> {
        let whole = spellings(path);
        let last_names = whole.iter().filter_map(|path| Some(path.rsplit_once('/')?.1.to_owned()));
        self.find_first(role, path, &whole).or_else(|fault| {
            let is_local = fault.kind == ErrorKind::NotFound || fault.is_outside();
            let beside = is_local.then(|| self.find_first(role, path, &last_names.collect::<Vec<_>>()).ok());
            beside.flatten().ok_or(fault)
        })
    }

    /// Reads the data that a URI holds or names.
    pub fn read_uri(self, role: &str, uri: &str) -> Result<Vec<u8>> {
        if let Ok(url) = DataUrl::process(uri) {
            let decoded = url.decode_to_vec().map_err(|_| format!("{role} data URI is not valid base64"));
            return Ok(decoded.map_err(Fault::invalid)?.0);
        }
        let name = || format!("{role} {}", Brief(&percent_decode_str(uri).decode_utf8_lossy()));
        self.disk.read(&self.find_uri(role, uri)?).within(name)
    }

    /// Finds the file that a reference stands for by a rule of its format: a link, or else the first of some absolute paths.
    #[cfg(feature = "urdf")]
    pub fn find_among(self, reference: &str, paths: impl IntoIterator<Item = PathBuf>) -> Option<PathBuf> {
        self.linked(reference).or_else(|| {
            paths.into_iter().find_map(|path| match self.disk.confinement.look_up(Path::new(""), &path) {
                Lookup::Found(found) => Some(self.note(reference, found, false)),
                _ => None,
            })
        })
    }

    /// Where a scene file has said that a reference leads.
    fn linked(self, reference: &str) -> Option<PathBuf> {
        let file = self.disk.trail().links.get(reference).cloned()?;
        Some(self.note(reference, file, false))
    }

    fn note(self, reference: &str, found: PathBuf, is_plain: bool) -> PathBuf {
        let followed = self.disk.stamp(&found).map(|file| Followed { reference: reference.into(), file, is_plain });
        self.disk.trail().followed.extend(followed);
        found
    }

    fn find_first(self, role: &str, name: &str, spellings: &[String]) -> Result<PathBuf> {
        if let Some(linked) = self.linked(name) {
            return Ok(linked);
        }
        let what = || format!("{role} {}", Brief(name));
        let address = || Fault::new(ErrorKind::Refused, what() + " is an address, and only local files are read");
        if spellings.iter().any(|path| is_url(path)) {
            return Err(address());
        }
        // Windows would open `//host/share` over the network, so only its ending is looked for.
        let is_remote = spellings.iter().any(|path| path.starts_with("//"));
        let whole = spellings.iter().filter(|_| !is_remote).map(String::as_str);
        let endings = spellings.iter().flat_map(|path| endings(path));

        let confinement = &self.disk.confinement;
        let named_in = confinement.real_folder(paths::parent(self.file));
        // A file that is a symbolic link may have been linked without its companions.
        let is_link = confinement.supply().is_none() && self.file.is_symlink();
        let lies_in = is_link.then(|| paths::parent(&paths::identity(self.file)).to_owned());
        for folder in [&named_in].into_iter().chain(&lies_in) {
            for path in whole.clone().chain(endings.clone()) {
                if let Lookup::Found(found) = confinement.look_up(folder, Path::new(path)) {
                    let shortest = paths::relative(&named_in, &found);
                    let is_plain = shortest.is_some_and(|shortest| shortest == path.trim_start_matches("./"));
                    let found = self.note(name, found, is_plain && folder == &named_in);
                    // Messages then name it in the terms that the caller used.
                    let below = found.strip_prefix(&named_in).ok().zip(self.file.parent());
                    return Ok(below.map(|(below, folder)| folder.join(below)).unwrap_or(found));
                }
            }
        }

        if is_remote {
            return Err(address());
        }
        let not_found = |cause: &str| Fault::new(ErrorKind::NotFound, format_args!("{} not found{cause}", what()));
        if name.contains(['\u{8}', '\u{c}', '\n', '\r', '\t']) {
            return Err(not_found(r": in JSON a single backslash begins an escape, such as \t or \n; write \\ or /"));
        }
        // The most tidied spelling is the likeliest to be meant.
        for path in whole.rev() {
            if let Lookup::Outside(folder) = confinement.look_up(&named_in, Path::new(path)) {
                return Err(confinement.refusal(&what(), folder));
            }
        }
        Err(not_found(&format!(" (looked in {})", paths::parent(self.file).display())))
    }
}

/// The paths that a reference may stand for: itself first, and then with more and more of its quoting undone.
fn spellings(reference: &str) -> Vec<String> {
    let unquoted = unquoted(reference);
    let unescaped = unescaped(unquoted);
    let decoded = percent_decode_str(&unescaped).decode_utf8_lossy();
    let mut paths = [reference, unquoted, &unescaped, &decoded].map(as_path).to_vec();
    paths.dedup();
    paths
}

fn unquoted(reference: &str) -> &str {
    let text = reference.trim();
    let inner = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    [('"', '"'), ('\'', '\''), ('“', '”')].into_iter().find_map(inner).unwrap_or(text)
}

/// Without the backslashes that a shell needs before spaces, brackets and the like.
fn unescaped(reference: &str) -> String {
    let is_escape = |at: usize| reference[at + 1..].starts_with(|next| " ()[]{}&'\",;!#$".contains(next));
    reference
        .char_indices()
        .filter(|&(at, letter)| letter != '\\' || !is_escape(at))
        .map(|(_, letter)| letter)
        .collect()
}

/// A reference with forward slashes, and without the start of a `file:` URL of this computer.
fn as_path(reference: &str) -> String {
    let path = reference.replace('\\', "/");
    let local = ["file:///", "file://localhost/"].iter().find_map(|start| path.strip_prefix(start));
    match local {
        Some(rest) if starts_with_drive(rest) => rest.to_owned(),
        Some(rest) => format!("/{rest}"),
        None => path,
    }
}

fn starts_with_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

fn is_url(path: &str) -> bool {
    !starts_with_drive(path) && path.split_once("://").is_some_and(|(scheme, _)| !scheme.contains('/'))
}

/// The last few names of an absolute path, most first. It may have been written on a computer with other folders.
fn endings(path: &str) -> Vec<&str> {
    const DEEPEST_ENDING: usize = 4;
    if !path.starts_with('/') && !starts_with_drive(path) {
        return Vec::new();
    }
    let tails = path.rmatch_indices('/').map(|(slash, _)| &path[slash + 1..]);
    let mut endings: Vec<_> =
        tails.filter(|tail| !tail.is_empty() && !tail.starts_with('/')).take(DEEPEST_ENDING).collect();
    endings.reverse();
    endings
}
