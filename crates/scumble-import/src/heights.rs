//! Points are unlit, so a cloud with no colours would show nothing but its outline. It opens coloured by height.

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use scumble_scene::{ColorMap, Content, Material, Mesh, Part, Scalars, Topology};

use crate::error::Result;
use crate::importer::Importer;
use crate::model::Model;

const NAME: &str = "height";
/// As many points of a cloud as are looked at to find a range.
const SAMPLES: usize = 1 << 16;

/// Gives scalars that name, unless some have it. Returns a sample of their values.
fn measure(
    importer: &Importer<'_>,
    own: &[Scalars],
    positions: &[Vec3],
    height: impl Fn(DVec3) -> f64 + Sync,
) -> Result<(Scalars, Vec<f64>)> {
    importer.budget.spend_on::<f32>(positions.len())?;
    let heights =
        || positions.par_iter().with_min_len(1 << 16).map(|it| height(it.as_dvec3()) as f32).collect::<Vec<_>>();
    let scalars = own.iter().find(|it| it.name() == NAME).cloned().unwrap_or_else(|| Scalars::new(NAME, heights()));
    let sample =
        (0..positions.len()).step_by((positions.len() / SAMPLES) | 1).filter_map(|index| scalars.values().get(index));
    let sample = sample.filter(|it| it.is_finite()).collect();
    Ok((scalars, sample))
}

/// Colours all such clouds of a model by one map. `bare` is the material of a mesh that was given none.
pub(crate) fn color_bare_clouds(importer: &mut Importer<'_>, model: &mut Model, bare: Option<&Material>) -> Result<()> {
    let up = model.up.unwrap_or(importer.told_up()).direction();
    let is_bare = |importer: &Importer<'_>, part: &Part| {
        let is_cloud = |mesh: &Mesh| mesh.topology == Topology::Points && mesh.colors.is_empty();
        importer.scene().mesh(part.mesh).is_ok_and(is_cloud) && importer.scene().material(part.material).ok() == bare
    };
    let (mut nodes, mut sample) = (model.drawables_mut(), Vec::new());
    // Vertices among faces are only marks.
    nodes.retain(|(_, node)| match &node.content {
        Content::Points(points) => points.vertices.colors().is_empty(),
        Content::Mesh(part) => is_bare(importer, part),
        _ => false,
    });
    let mut heights = Vec::new();
    for (world, node) in &nodes {
        let (own, positions) = match &node.content {
            Content::Points(points) => (points.vertices.scalars(), &points.vertices.positions()[..]),
            other => {
                importer.scene().mesh(other.parts()[0].mesh).map(|mesh| (&mesh.scalars[..], &mesh.positions[..]))?
            }
        };
        let (scalars, some) = measure(importer, own, positions, |point| world.transform_point3(point).dot(up))?;
        heights.push(scalars);
        sample.extend(some);
    }
    // Without the stray points that scans have.
    sample.sort_by(f64::total_cmp);
    let Some(&low) = sample.get(sample.len() / 100) else { return Ok(()) };
    let high = sample[sample.len() - 1 - sample.len() / 100];
    let map = ColorMap::default().scalars(NAME).range([low, high]);
    for ((_, node), scalars) in nodes.into_iter().zip(heights) {
        if let Content::Points(points) = &mut node.content {
            (points.vertices, points.color_map) = (points.vertices.clone().with_scalars(scalars), Some(map.clone()));
        } else if let (Content::Mesh(part), Some(bare), true) = (&mut node.content, bare, low < high) {
            importer.scene_mut().update_mesh(part.mesh, |mesh| *mesh = std::mem::take(mesh).with_scalars(scalars))?;
            importer.replaced_materials.push(part.material);
            part.material = importer.add_material(bare.clone().color_map(map.clone()))?;
        }
    }
    Ok(())
}
