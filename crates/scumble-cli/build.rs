//! Embeds the web viewer, if `scripts/web` has built it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let built = Path::new("../../web/dist");
    // Cargo takes a path that does not exist to have changed, every time.
    println!("cargo::rerun-if-changed={}", if built.is_dir() { built } else { Path::new("build.rs") }.display());
    let bundle = built.join("scumble-standalone.js");
    let text = if bundle.exists() { fs::read(bundle)? } else { Vec::new() };
    fs::write(PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it")).join("web-bundle.js"), text)
}
