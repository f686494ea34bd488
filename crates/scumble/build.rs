//! Lists the shader modules under `src`, so that a new one needs no entry anywhere.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src");
    let mut files = Vec::new();
    find_shaders(Path::new("src"), &mut files)?;
    files.sort();
    let mut table = String::from("[\n");
    for file in &files {
        let stem = file.with_extension("");
        let names: Vec<_> = stem.iter().skip(1).map(|name| name.to_string_lossy()).collect();
        let (module, text) = (names.join("::"), fs::read_to_string(file)?);
        // Comments are a third of the text. Every line keeps its number.
        let code = Vec::from_iter(text.lines().map(|line| line.split("//").next().unwrap_or(line).trim()));
        let _ = writeln!(
            table,
            "({module:?}, {:?}),",
            code.join(
                "
"
            )
        );
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::write(folder.join("shaders.rs"), table + "]\n")
}

fn find_shaders(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.is_dir() {
            find_shaders(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension == "wesl") {
            files.push(path);
        }
    }
    Ok(())
}
