//! `scumble inspect`. It needs no GPU.

mod joints;
mod lists;

use std::collections::BTreeSet;

use clap::Args;
use joints::JointRow;
use lists::Lists;
use scumble::import::GLTF_EXTENSIONS;
use serde::Serialize;

use crate::inputs::{Inputs, Loaded};
use crate::{Result, terminal};

#[derive(Args)]
pub struct Arguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print every row of long lists
    #[arg(long)]
    all: bool,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    joints: Option<&'a [JointRow<'a>]>,
    scenes: Vec<Option<&'a str>>,
    variants: Vec<&'a str>,
    extensions: Vec<&'a str>,
    ignored_extensions: Vec<&'a str>,
    points: usize,
    splats: usize,
    voxels: usize,
    up: String,
    metres_per_unit: Option<f64>,
    #[serde(flatten)]
    lists: Option<&'a Lists<'a>>,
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
    let Loaded { scene, files, mut view, allowance } = arguments.inputs.load()?;
    // The counts describe the files, wherever the camera looks.
    (view.culling, view.lod) = (false, false);
    let (plan, bounds) = (scene.plan(&view)?, scene.bounds());
    let animations = files.iter().flat_map(|file| &file.animations);
    let extensions: BTreeSet<_> = files.iter().flat_map(|file| &file.extensions).map(String::as_str).collect();
    let (extensions, ignored_extensions) = extensions.into_iter().partition(|name| GLTF_EXTENSIONS.contains(name));
    let lists = Lists::new(&scene, &view)?;
    let rows = if arguments.all || arguments.json { usize::MAX } else { 40 };
    allowance.check(lists.repeated_lengths(rows))?;
    let (joints, [points, splats, voxels]) = (joints::rows(&scene, &files), lists.counts());
    let report = Report {
        // Each file's root is the importer's, not the file's.
        nodes: scene.len() - files.len(),
        meshes: scene.meshes().count(),
        materials: scene.materials().count(),
        textures: scene.textures().count(),
        items: plan.drawn,
        triangles: plan.triangles,
        points,
        splats,
        voxels,
        draws: plan.draws,
        state_changes: plan.state_changes,
        bounds: (!bounds.is_empty()).then(|| Bounds { min: bounds.min.into(), max: bounds.max.into() }),
        up: format!("{:?}", scene.up()).to_lowercase().replace("negative", "negative-"),
        metres_per_unit: files[0].metres_per_unit,
        joints: arguments.json.then_some(&joints),
        cameras: files.iter().flat_map(|file| &file.cameras).map(|camera| camera.name()).collect(),
        animations: animations.map(|clip| Animation { name: clip.name.as_deref(), seconds: clip.duration() }).collect(),
        scenes: files[0].scenes.iter().map(Option::as_deref).collect(),
        variants: files[0].variants.iter().map(String::as_str).collect(),
        extensions,
        ignored_extensions,
        lists: arguments.json.then_some(&lists),
    };
    terminal::report(&report, arguments.json)?;
    if arguments.json {
        Ok(())
    } else {
        terminal::print(lists.lines(rows).chain(lists::section("joints", &joints, rows, JointRow::line)))
    }
}
