//! `scumble inspect`. It needs no GPU.

use clap::Args;
use serde::Serialize;

use crate::inputs::{Inputs, Loaded};
use crate::{Result, terminal};

#[derive(Args)]
pub struct Arguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Serialize)]
struct Report<'a> {
    nodes: usize,
    meshes: usize,
    materials: usize,
    textures: usize,
    items: usize,
    triangles: u64,
    draws: usize,
    state_changes: usize,
    bounds: Option<Bounds>,
    cameras: Vec<Option<&'a str>>,
    animations: Vec<Animation<'a>>,
}

#[derive(Serialize)]
struct Bounds {
    min: [f64; 3],
    max: [f64; 3],
}

#[derive(Serialize)]
struct Animation<'a> {
    name: Option<&'a str>,
    seconds: f64,
}

pub fn run(arguments: &Arguments) -> Result {
    let Loaded { scene, files, mut view } = arguments.inputs.load()?;
    // The counts describe the files, wherever the camera looks.
    (view.culling, view.lod) = (false, false);
    let (plan, bounds) = (scene.plan(&view)?, scene.bounds());
    let animations = files.iter().flat_map(|file| &file.animations);
    let report = Report {
        // Each file's root is the importer's, not the file's.
        nodes: scene.len() - files.len(),
        meshes: scene.meshes().count(),
        materials: scene.materials().count(),
        textures: scene.textures().count(),
        items: plan.drawn,
        triangles: plan.triangles,
        draws: plan.draws,
        state_changes: plan.state_changes,
        bounds: (!bounds.is_empty()).then(|| Bounds { min: bounds.min.into(), max: bounds.max.into() }),
        cameras: files.iter().flat_map(|file| &file.cameras).map(|camera| camera.name()).collect(),
        animations: animations.map(|clip| Animation { name: clip.name.as_deref(), seconds: clip.duration() }).collect(),
    };
    terminal::report(&report, arguments.json)
}
