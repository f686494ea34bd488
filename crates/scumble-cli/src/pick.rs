//! `scumble pick`.

use std::collections::{BTreeMap, HashSet};

use clap::Args;
use scumble::{Hit, PickQuery, Scene, Snap};
use serde::Serialize;

use crate::device::DeviceFlags;
use crate::facts::Facts;
use crate::inputs::{Inputs, Loaded};
use crate::{Result, terminal, values};

#[derive(Args)]
pub struct Arguments {
    /// The pixel's column and row, counted from 0 at the top left
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = values::pixel)]
    at: [u32; 2],
    /// Also look this many pixels around it; the best hit comes first
    #[arg(long, value_name = "PIXELS", value_parser = values::positive)]
    radius: Option<f64>,
    /// Print instead the corner, midpoint, centre or edge that shows within the radius [default: 10], exactly as the mesh has it
    #[arg(long)]
    snap: bool,
    #[command(flatten)]
    device: DeviceFlags,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: Option<&'a str>,
    position: [f64; 3],
    normal: [f32; 3],
    depth: f32,
    pixel: [u32; 2],
    id: u32,
    instance: Option<u32>,
    primitive: Option<u32>,
    triangle: Option<u32>,
    barycentrics: Option<[f64; 3]>,
    uv: Option<[f32; 2]>,
    value: Option<f64>,
    instance_label: u32,
    class_label: u32,
    path: Vec<&'a str>,
    metadata: Facts,
    scalars: BTreeMap<&'a str, f64>,
}

impl<'a> Entry<'a> {
    fn new(scene: &'a Scene, hit: Hit) -> Result<Self> {
        let Hit { depth, pixel, id, instance, primitive, instance_label, class_label, .. } = hit;
        let (name, path) = (scene.name(hit.node)?, scene.name_path(hit.node)?);
        let (position, normal) = (hit.position.into(), hit.normal.into());
        let on_mesh = hit.mesh_point(scene);
        let metadata = Facts(scene.inherited_metadata(hit.node)?);
        let scalars =
            primitive.map(|point| scene.point_scalars(hit.node, point)).transpose()?.into_iter().flatten().collect();
        Ok(Self {
            name,
            position,
            normal,
            depth,
            pixel,
            id,
            instance,
            primitive,
            triangle: hit.triangle,
            barycentrics: on_mesh.map(|point| point.barycentrics.into()),
            uv: on_mesh.and_then(|point| point.uvs[0]).map(Into::into),
            value: hit.value(scene),
            instance_label,
            class_label,
            path,
            metadata,
            scalars,
        })
    }
}

#[derive(Serialize)]
struct Snapped<'a> {
    name: Option<&'a str>,
    instance: Option<u32>,
    kind: String,
    position: [f64; 3],
    circle: Option<Rim>,
}

#[derive(Serialize)]
struct Rim {
    center: [f64; 3],
    normal: [f64; 3],
    radius: f64,
}

impl<'a> Snapped<'a> {
    fn new(scene: &'a Scene, Snap { node, instance, kind, position, circle, .. }: Snap) -> Result<Self> {
        let circle = circle.map(|it| Rim { center: it.center.into(), normal: it.normal.into(), radius: it.radius });
        Ok(Self {
            name: scene.name(node)?,
            instance,
            kind: format!("{kind:?}").to_lowercase(),
            position: position.into(),
            circle,
        })
    }
}

pub fn run(arguments: &Arguments) -> Result {
    let Loaded { scene, view, allowance, .. } = arguments.inputs.load()?;
    let ([x, y], [width, height]) = (arguments.at, view.size);
    if x >= width || y >= height {
        terminal::warn(format_args!("pixel {x},{y} is outside the image of {width}x{height}"));
    }
    let query = PickQuery::pixel(arguments.at).radius(arguments.radius.unwrap_or(0.0) as f32);
    if arguments.snap {
        let snap = arguments.device.open()?.snap(&scene, &view, query)?;
        return terminal::report(&Vec::from_iter(snap.map(|snap| Snapped::new(&scene, snap)).transpose()?), true);
    }
    let mut hits = arguments.device.open()?.pick_all(&scene, &view, query)?;
    // The library lists each instance.
    let mut listed = HashSet::new();
    hits.retain(|hit| listed.insert(hit.node));
    let entries = hits.into_iter().map(|hit| Entry::new(&scene, hit)).collect::<Result<Vec<_>>>()?;
    allowance.check(
        entries.iter().flat_map(|entry| entry.path.iter().map(|name| name.len()).chain(entry.metadata.lengths())),
    )?;
    terminal::report(&entries, true)
}
