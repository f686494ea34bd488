//! `scumble render`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use scumble::Headless;

use crate::inputs::{Inputs, Loaded};
use crate::{Result, terminal};

#[derive(Args)]
pub struct Arguments {
    /// The image to write: .png, .jpg, or, linear and never tone-mapped, .exr or .npy
    #[arg(short, long, value_name = "OUT", value_parser = PathBufValueParser::new().try_map(image_name))]
    output: PathBuf,
    #[command(flatten)]
    inputs: Inputs,
}

fn image_name(path: PathBuf) -> scumble::Result<PathBuf> {
    Headless::check_file_name(&path).map(|()| path)
}

pub fn run(arguments: &Arguments) -> Result {
    let Loaded { scene, view, .. } = arguments.inputs.load()?;
    let mut renderer = Headless::new()?;
    renderer.render_to_file(&scene, &view, &arguments.output)?;
    renderer.take_warnings().into_iter().for_each(terminal::warn);
    Ok(())
}
