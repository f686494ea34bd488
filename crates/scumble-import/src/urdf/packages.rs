//! Finds the files that `package://` paths name, with no ROS installed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::confinement::Lookup;
use crate::error::{Brief, ErrorKind, Fault, Result};
use crate::files::{self, Disk};
use crate::importer::Importer;
use crate::paths;
use crate::xml::Tree;

/// Where the packages of one robot are looked for.
pub(super) struct Packages<'a> {
    file: &'a Path,
    /// The name that each folder's `package.xml` gives.
    names: HashMap<PathBuf, Option<String>>,
}

/// The package that a reference names, and the path within that.
fn split(reference: &str) -> Option<(&str, &str)> {
    let by_url = ["package://", "model://"].iter().find_map(|start| reference.strip_prefix(start));
    let by_command = || reference.trim_start_matches("file://").strip_prefix("$(find ")?.split_once(')');
    let (name, path) =
        by_url.map(|rest| rest.trim_start_matches('/').split_once('/').unwrap_or(("", rest))).or_else(by_command)?;
    Some((name.trim(), path.trim_start_matches('/')))
}

impl<'a> Packages<'a> {
    pub fn new(file: &'a Path) -> Self {
        Self { file, names: HashMap::new() }
    }

    /// `role` says what the file is for.
    pub fn find(&mut self, importer: &Importer<'_>, role: &str, reference: &str) -> Result<PathBuf> {
        let (folder, tidy) = (importer.disk.folder_of(self.file), reference.trim().replace('\\', "/"));
        let Some((package, path)) = split(&tidy) else {
            // Gazebo and Isaac write `file://meshes/base.stl` for a relative path.
            let relative =
                tidy.strip_prefix("file://").filter(|rest| !rest.starts_with('/') && !rest.starts_with("localhost/"));
            let reference = relative.unwrap_or(reference);
            // Some exporters write paths from the top of the package, and not from the file.
            let from_above = || self.ancestors(importer.disk).into_iter().map(|above| above.join(reference));
            return folder.find(role, reference).or_else(|fault| match fault.kind {
                ErrorKind::NotFound => folder.find_among(reference, from_above()).ok_or(fault),
                _ => Err(fault),
            });
        };
        let given = importer.reading.packages.get(package).map(|given| importer.disk.confinement.real_folder(given));
        let homes = given.clone().map_or_else(|| self.homes(importer.disk, package), |given| vec![given]);
        let spellings = [path.into(), percent_decode_str(path).decode_utf8_lossy()];
        let paths = homes.iter().flat_map(|home| spellings.iter().map(|path| home.join(&**path)));
        folder.find_among(reference, paths).ok_or_else(|| {
            let cause = match given {
                Some(given) => format!(" (looked in {})", given.display()),
                None => format!("; say where its package lies with --package {package}=FOLDER"),
            };
            Fault::new(ErrorKind::NotFound, format_args!("{role} {} not found{cause}", Brief(reference)))
        })
    }

    /// The robot's folder, and those above it that may be read.
    fn ancestors(&self, disk: &Disk) -> Vec<PathBuf> {
        let own = disk.confinement.real_folder(paths::parent(self.file));
        let above = own.ancestors().skip(1).take_while(|folder| disk.confinement.holds(folder));
        [&*own].into_iter().chain(above).map(Path::to_owned).collect()
    }

    /// Where a package may be, the likeliest first: a folder above the robot with its name, or one in such a folder. Last come
    /// the folders that say of no other package that they are it, as a download is seldom named as its package is.
    fn homes(&mut self, disk: &Disk, package: &str) -> Vec<PathBuf> {
        let (mut named, mut inside, mut unnamed) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_claimed = false;
        for folder in self.ancestors(disk) {
            let name = self.names.entry(folder.clone()).or_insert_with(|| package_name(disk, &folder));
            if name.as_deref() == Some(package) || folder.file_name().is_some_and(|own| own == package) {
                named.push(folder.clone());
            }
            is_claimed |= name.is_some();
            inside.push(folder.join(package));
            unnamed.push(folder);
        }
        [named, inside, if is_claimed { Vec::new() } else { unnamed }].concat()
    }
}

fn package_name(disk: &Disk, folder: &Path) -> Option<String> {
    let Lookup::Found(manifest) = disk.confinement.look_up(folder, Path::new("package.xml")) else { return None };
    let file = disk.read(&manifest).ok()?;
    let text = files::text(&file);
    let tree = Tree::parse(&text, &disk.budget).ok()?;
    Some(tree.root().child("name")?.text().to_owned())
}
