//! Hits, objects and the files of data sets.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use scumble::glam::DAffine3;
use scumble::{Hit, PickTable, SeenObject, Snap};

use crate::arrays::{self, Matrix, Out, flat};
use crate::errors::{Result, invalid};
use crate::handles::NodeId;
use crate::process::{Shared, work};

#[pyclass(frozen, module = "scumble._native")]
pub struct IdTable(pub Arc<PickTable>);

#[pymethods]
impl IdTable {
    fn resolve(&self, id: u32) -> Option<NodeId> {
        self.0.resolve(id).map(|candidate| NodeId(candidate.node))
    }

    fn ids(&self, nodes: Vec<NodeId>) -> Vec<u32> {
        let wanted = std::collections::HashSet::<_>::from_iter(nodes.into_iter().map(|node| node.0));
        (1..).zip(self.0.candidates()).filter(|(_, it)| wanted.contains(&it.node)).map(|(id, _)| id).collect()
    }
}

#[derive(IntoPyObject)]
pub struct HitFacts {
    node: NodeId,
    instance: Option<u32>,
    id: u32,
    instance_label: u32,
    class_label: u32,
    position: [f64; 3],
    normal: [f32; 3],
    depth: f32,
    pixel: (u32, u32),
    primitive: Option<u32>,
    triangle: Option<u32>,
    value: Option<f64>,
    barycentrics: Option<(f64, f64, f64)>,
    uv: Option<(f32, f32)>,
}

impl HitFacts {
    pub fn new(scene: &scumble::Scene, hit: &Hit) -> Self {
        let &Hit { instance, id, instance_label, class_label, depth, primitive, triangle, .. } = hit;
        let on_mesh = hit.mesh_point(scene);
        let (node, position, normal, pixel) =
            (NodeId(hit.node), hit.position.into(), hit.normal.into(), hit.pixel.into());
        Self {
            node,
            instance,
            id,
            instance_label,
            class_label,
            position,
            normal,
            depth,
            pixel,
            primitive,
            triangle,
            value: hit.value(scene),
            barycentrics: on_mesh.map(|point| point.barycentrics.into()),
            uv: on_mesh.and_then(|point| point.uvs[0]).map(Into::into),
        }
    }
}

#[derive(IntoPyObject)]
pub struct SnapFacts {
    node: NodeId,
    instance: Option<u32>,
    kind: String,
    position: [f64; 3],
    /// Its centre, normal and radius.
    circle: Option<([f64; 3], [f64; 3], f64)>,
}

impl From<Snap> for SnapFacts {
    fn from(Snap { node, instance, kind, position, circle, .. }: Snap) -> Self {
        let circle = circle.map(|it| (it.center.into(), it.normal.into(), it.radius));
        Self {
            node: NodeId(node),
            instance,
            kind: format!("{kind:?}").to_lowercase(),
            position: position.into(),
            circle,
        }
    }
}

#[pyclass(frozen, module = "scumble._native")]
pub struct Objects(pub scumble::Objects);

#[derive(IntoPyObject)]
struct ObjectFacts {
    node: NodeId,
    instance: Option<u32>,
    name: Option<String>,
    instance_label: u32,
    class_label: u32,
    matrix: Matrix,
    bounds: [[f64; 3]; 2],
    image_box: Option<(u32, u32, u32, u32)>,
    visible_fraction: f32,
}

#[pymethods]
impl Objects {
    fn facts(&self) -> Vec<ObjectFacts> {
        let facts = |seen @ SeenObject { object: it, .. }: &SeenObject| ObjectFacts {
            node: NodeId(it.node),
            instance: it.instance,
            name: seen.name.clone(),
            instance_label: it.instance_label,
            class_label: it.class_label,
            matrix: arrays::matrix(DAffine3::from_rotation_translation(it.rotation, it.position)),
            bounds: [it.bounds.min.into(), it.bounds.max.into()],
            image_box: seen.mask.bounds().map(Into::into),
            visible_fraction: seen.visible_fraction(),
        };
        self.0.all.iter().map(facts).collect()
    }

    /// The numbers of an object's pixels.
    fn mask<'py>(&self, py: Python<'py>, index: usize, is_unoccluded: bool) -> Result<Out<'py, u32>> {
        let seen = self.0.all.get(index).ok_or_else(|| invalid("there is no such object"))?;
        Ok(flat(py, if is_unoccluded { &seen.unoccluded_mask } else { &seen.mask }.indices()))
    }
}

#[pyclass(frozen, module = "scumble._native")]
pub struct Coco(Shared<scumble::Coco>);

#[pymethods]
impl Coco {
    #[new]
    fn new(categories: Vec<(u32, String)>) -> Self {
        let mut coco = scumble::Coco::new();
        categories.into_iter().for_each(|(label, name)| coco.name_category(label, name));
        Self(Shared::new(coco))
    }

    fn add(&self, py: Python<'_>, id: u32, file_name: &str, objects: &Objects) -> Result {
        self.0.write(py, |coco| {
            coco.add(id, file_name, &objects.0);
            Ok(())
        })
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result {
        self.0.read(py, |coco| Ok(coco.save(path)?))
    }
}

#[pyclass(frozen, module = "scumble._native")]
pub struct Bop(pub Shared<scumble::Bop>);

#[pymethods]
impl Bop {
    #[new]
    fn new(py: Python<'_>, folder: PathBuf) -> Result<Self> {
        work(py, || Ok(Self(Shared::new(scumble::Bop::new(folder)?))))
    }

    fn save(&self, py: Python<'_>) -> Result {
        self.0.read(py, |bop| Ok(bop.save()?))
    }
}
