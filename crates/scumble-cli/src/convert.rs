//! `scumble convert`. It needs no GPU.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use scumble::import::{Export, Progress};

use crate::inputs::{Inputs, Loaded};
use crate::{BadUsage, Result, terminal, values, web_bundle};

#[derive(Args)]
pub struct Arguments {
    /// The file to write: a scene file (.json), which holds everything and names the inputs, binary glTF (.glb), or a page
    /// that shows them (.html)
    #[arg(short, long, value_name = "OUT", value_parser = PathBufValueParser::new().try_map(output_name))]
    output: PathBuf,
    #[command(flatten)]
    inputs: Inputs,
}

fn output_name(path: PathBuf) -> Result<PathBuf, &'static str> {
    values::has_extension(&path, &["json", "glb", "html"])
        .then_some(path)
        .ok_or("the name must end in .json, .glb or .html")
}

pub fn run(Arguments { output, inputs }: &Arguments) -> Result {
    let viewer = values::has_extension(output, &["html"]).then(web_bundle).transpose()?;
    let reading = Progress::new();
    let Loaded { scene, files, view, .. } = inputs.load_with(&reading)?;
    let is_output =
        |file: &PathBuf| file.canonicalize().is_ok_and(|file| output.canonicalize().is_ok_and(|it| it == file));
    if reading.files().iter().chain(&inputs.font).any(is_output) && !inputs.home(&files).iter().any(is_output) {
        return Err(BadUsage(format!("{} is an input, so it cannot be the output", output.display())).into());
    }
    let export = Export::new(&scene).imports(&files).view(&view);
    let saved = viewer.map_or_else(|| export.save(output), |viewer| export.save_page(output, &viewer))?;
    saved.warnings.iter().for_each(terminal::warn);
    Ok(())
}
