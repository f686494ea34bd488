//! What is read from nodes, and their instances.

use pyo3::prelude::*;
use rayon::prelude::*;
use scumble::{Color, Content, Instance, NodeId, ScalarValues, Scene, Vertices};

use crate::arrays::{self, In, Matrix, flat, rows, rows_if};
use crate::errors::{Result, invalid};
use crate::handles::{MaterialId, MeshId};

#[derive(IntoPyObject)]
pub struct Facts {
    name: Option<String>,
    kind: &'static str,
    visible: bool,
    tint: [f32; 4],
    instance_label: Option<u32>,
    class_label: Option<u32>,
    instance_count: Option<usize>,
}

pub fn facts(scene: &Scene, node: NodeId) -> Result<Facts> {
    let properties = scene.properties(node)?;
    Ok(Facts {
        name: scene.name(node)?.map(Into::into),
        kind: scene.content(node)?.kind(),
        visible: properties.visible,
        tint: scene.tint(node)?.to_array(),
        instance_label: properties.instance_label,
        class_label: properties.class_label,
        instance_count: scene.instance_count(node)?,
    })
}

pub fn parts(scene: &Scene, node: NodeId) -> Result<Vec<(Option<MeshId>, MaterialId)>> {
    Ok(match scene.content(node)? {
        Content::Sdf(shape) => vec![(None, MaterialId(shape.material))],
        other => other.parts().iter().map(|part| (Some(MeshId(part.mesh)), MaterialId(part.material))).collect(),
    })
}

pub fn vertices(scene: &Scene, node: NodeId) -> Result<&Vertices> {
    match scene.content(node)? {
        Content::Points(points) => Ok(&points.vertices),
        Content::Lines(lines) => Ok(lines.vertices()),
        Content::Particles(particles) => Ok(particles.vertices()),
        _ => Err(invalid("the node has no points, lines or particles; for a mesh, read node.mesh.vertices")),
    }
}

pub fn scalar_array<'py>(py: Python<'py>, values: &ScalarValues) -> Bound<'py, PyAny> {
    match values {
        ScalarValues::U8(all) => flat::<u8>(py, all).into_any(),
        ScalarValues::U16(all) => flat::<u16>(py, all).into_any(),
        ScalarValues::F32(all) => flat::<f32>(py, all).into_any(),
        other => flat::<f64>(py, &Vec::from_iter(other.iter())).into_any(),
    }
}

/// Each has an entry for every instance.
#[derive(FromPyObject)]
pub struct InstanceColumns<'py>(In<'py, f64>, Option<In<'py, f32>>, [Option<In<'py, u32>>; 3]);

impl InstanceColumns<'_> {
    /// Returns the work of making them, which needs no GIL.
    pub fn instances(&self) -> Result<impl FnOnce() -> Vec<Instance> + Send> {
        let Self(matrices, tints, [visible, instance_labels, class_labels]) = self;
        let (matrices, tints): (&[Matrix], &[Color]) = (rows(matrices)?, rows_if(tints)?);
        let [visible, instance_labels, class_labels]: [&[u32]; 3] =
            [rows_if(visible)?, rows_if(instance_labels)?, rows_if(class_labels)?];
        let instance = move |(index, matrix): (usize, &Matrix)| {
            let tint = tints.get(index).copied().unwrap_or(Color::WHITE);
            let mut instance = Instance::new(arrays::affine(matrix)).tint(tint).visible(visible.get(index) != Some(&0));
            (instance.instance_label, instance.class_label) =
                (instance_labels.get(index).copied(), class_labels.get(index).copied());
            instance
        };
        Ok(move || matrices.par_iter().with_min_len(4096).enumerate().map(instance).collect())
    }
}
