//! What differs among the worlds of a batch.

use std::collections::HashSet;

use pyo3::prelude::*;
use scumble::cuda::Poses;
use scumble::{Color, Content, Light};

use crate::arrays::{self, In, rows};
use crate::errors::{Result, invalid};
use crate::handles::{MaterialId, NodeId, plain};
use crate::process::{Shared, work};
use crate::scene::Scene;
use crate::tensors::CudaPoses;

#[pyclass(frozen, module = "scumble._native")]
pub struct Worlds(pub Shared<Differences>);

pub struct Differences {
    pub worlds: scumble::Worlds,
    /// Groups of nodes whose poses are on a card. No node is in two.
    pub driven: Vec<(Vec<scumble::NodeId>, Poses)>,
}

impl Differences {
    /// Moves to the CPU the poses of the groups that have some of these nodes, and forgets a group of just those.
    fn fetch(&mut self, scene: &scumble::Scene, nodes: &[scumble::NodeId]) -> Result {
        self.driven.retain(|(own, _)| own != nodes);
        if self.driven.is_empty() {
            return Ok(());
        }
        let nodes = HashSet::<_>::from_iter(nodes);
        let mut fetched = self.driven.extract_if(.., |(own, _)| own.iter().any(|node| nodes.contains(node)));
        fetched.try_for_each(|(own, poses)| Ok(self.worlds.set_poses(scene, &own, &poses.read()?)?))
    }

    /// The worlds with all of their poses on the CPU.
    fn whole(&self, scene: &scumble::Scene) -> Result<scumble::Worlds> {
        let mut worlds = self.worlds.clone();
        self.driven
            .iter()
            .try_for_each(|(nodes, poses)| -> Result { Ok(worlds.set_poses(scene, nodes, &poses.read()?)?) })?;
        Ok(worlds)
    }
}

impl Worlds {
    /// Changes the transforms of some nodes.
    fn place(
        &self,
        py: Python<'_>,
        (scene, nodes): (&Scene, Vec<NodeId>),
        job: impl FnOnce(&mut Differences, &scumble::Scene, Vec<scumble::NodeId>) -> Result + Send,
    ) -> Result {
        scene.0.read(py, |state| {
            let (mut own, nodes) = (self.0.writing(), plain(nodes));
            own.fetch(&state.scene, &nodes)?;
            job(&mut own, &state.scene, nodes)
        })
    }
}

#[pymethods]
impl Worlds {
    #[new]
    fn new(count: usize) -> Self {
        Self(Shared::new(Differences { worlds: scumble::Worlds::new(count), driven: Vec::new() }))
    }

    fn set_matrices(&self, py: Python<'_>, scene: &Scene, nodes: Vec<NodeId>, matrices: In<'_, f64>) -> Result {
        let matrices = rows(&matrices)?;
        self.place(py, (scene, nodes), |it, _, nodes| {
            Ok(it.worlds.set_transforms(&nodes, &arrays::transforms(matrices))?)
        })
    }

    fn set_poses(
        &self,
        py: Python<'_>,
        scene: &Scene,
        nodes: Vec<NodeId>,
        poses: In<'_, f32>,
        is_w_first: bool,
    ) -> Result {
        let poses = &arrays::poses(rows(&poses)?, is_w_first)?;
        self.place(py, (scene, nodes), |it, scene, nodes| Ok(it.worlds.set_poses(scene, &nodes, poses)?))
    }

    fn set_cuda_poses(&self, scene: &Scene, nodes: Vec<NodeId>, poses: &Bound<'_, PyAny>, is_w_first: bool) -> Result {
        let py = poses.py();
        let count = self.0.read(py, |it| Ok(it.worlds.len()))?;
        let poses = CudaPoses::new(poses, [count, nodes.len()])?.copy(py, is_w_first)?;
        self.place(py, (scene, nodes), |it, _, nodes| {
            it.driven.extend(Some((nodes, poses)).filter(|(nodes, _)| !nodes.is_empty()));
            Ok(())
        })
    }

    fn set_joints(&self, py: Python<'_>, scene: &Scene, robot: usize, values: In<'_, f64>) -> Result {
        let values = rows(&values)?;
        scene.0.read(py, |state| Ok(self.0.writing().worlds.set_joints(state.robot(robot)?, values)?))
    }

    fn set_visibilities(&self, py: Python<'_>, nodes: Vec<NodeId>, visible: In<'_, bool>) -> Result {
        let visible = visible.as_slice().map_err(invalid)?;
        self.0.write(py, |it| Ok(it.worlds.set_visibilities(&plain(nodes), visible)?))
    }

    fn set_tints(&self, py: Python<'_>, nodes: Vec<NodeId>, tints: In<'_, f32>) -> Result {
        let tints = rows(&tints)?;
        self.0.write(py, |it| Ok(it.worlds.set_tints(&plain(nodes), tints)?))
    }

    fn set_materials(
        &self,
        py: Python<'_>,
        nodes: Vec<NodeId>,
        palette: Vec<MaterialId>,
        choices: In<'_, u32>,
    ) -> Result {
        let choices: &[u32] = rows(&choices)?;
        self.0.write(py, |it| {
            let chosen: Option<Vec<_>> = choices.iter().map(|&choice| Some(palette.get(choice as usize)?.0)).collect();
            let chosen =
                chosen.ok_or_else(|| invalid(format_args!("choices: there are {} materials", palette.len())))?;
            Ok(it.worlds.set_materials(&plain(nodes), &chosen)?)
        })
    }

    fn set_lights(
        &self,
        py: Python<'_>,
        scene: &Scene,
        nodes: Vec<NodeId>,
        columns: [Option<In<'_, f32>>; 2],
    ) -> Result {
        let (colors, intensities): (&[Color], &[f32]) = (arrays::rows_if(&columns[0])?, arrays::rows_if(&columns[1])?);
        scene.0.read(py, |state| {
            let (mut own, nodes) = (self.0.writing(), plain(nodes));
            let light = |index: usize| -> Result<Light> {
                let Content::Light(light) = state.scene.content(nodes[index % nodes.len()])? else {
                    return Err(invalid(format_args!("nodes: number {} is not a light", index % nodes.len())));
                };
                let mut light = light.color(colors.get(index).copied().unwrap_or(light.color));
                light.intensity = intensities.get(index).copied().unwrap_or(light.intensity);
                Ok(light)
            };
            let lights: Vec<_> = (0..own.worlds.len() * nodes.len()).map(light).collect::<Result<_>>()?;
            Ok(own.worlds.set_lights(&nodes, &lights)?)
        })
    }

    fn set_morph_weights(&self, py: Python<'_>, node: NodeId, weights: In<'_, f32>) -> Result {
        let weights = rows(&weights)?;
        self.0.write(py, |it| Ok(it.worlds.set_morph_weights(node.0, weights)?))
    }

    fn world(&self, py: Python<'_>, scene: &Scene, index: usize) -> Result<Scene> {
        work(py, || {
            let mut state = scene.0.reading().clone();
            state.scene = self.0.reading().whole(&state.scene)?.world(&state.scene, index)?;
            Ok(Scene(Shared::new(state)))
        })
    }
}
