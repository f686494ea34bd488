//! Pictures and queries.

use std::sync::{Mutex, PoisonError, RwLockReadGuard};

use numpy::PyReadwriteArray1;
use pyo3::prelude::*;
use scumble::cuda::Poses;
use scumble::glam::Vec3;
use scumble::{Batch, Headless, IdKind, Lidar, Output, PickQuery, SelectQuery, Settings, Shots};

use crate::arrays::{In, Out, flat, rows};
use crate::cameras::Cameras;
use crate::errors::{Result, invalid};
use crate::handles::NodeId;
use crate::labels::{Bop, HitFacts, IdTable, Objects, SnapFacts};
use crate::process::{Shared, work};
use crate::scene::Scene;
use crate::tensors::{Lease, Pool, Tensor};
use crate::view::View;
use crate::worlds::{Differences, Worlds};

#[pyclass(frozen, module = "scumble._native")]
pub struct Renderer(Shared<Device>);

struct Device {
    /// For outputs, and for poses. They are dropped before the device.
    pools: [Pool; 2],
    headless: Mutex<Headless>,
}

impl Device {
    fn headless(&mut self) -> &mut Headless {
        self.headless.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The cameras and the worlds of this frame, the previous and the next.
type Frames = [Option<(Py<Cameras>, Option<Py<Worlds>>)>; 3];

/// A cloud, its instance, and some of its points.
type Chosen<'py> = (NodeId, Option<u32>, Out<'py, u32>);

fn area(corners: &In<'_, f32>, hidden_too: bool) -> Result<SelectQuery> {
    let query = match rows::<f32, [f32; 2]>(corners)? {
        &[from, to] => SelectQuery::rectangle(from, to),
        lasso => SelectQuery::lasso(lasso.iter().copied()),
    };
    Ok(query.hidden_too(hidden_too))
}

fn output(name: &str) -> Result<Output> {
    Ok(match name {
        "color" => Output::Color,
        "albedo" => Output::Albedo,
        "ids" => Output::Ids(IdKind::Node),
        "instance_labels" => Output::Ids(IdKind::InstanceLabel),
        "class_labels" => Output::Ids(IdKind::ClassLabel),
        "depth" => Output::Depth,
        "distance" => Output::Distance,
        "position" => Output::Position,
        "normal" => Output::Normal,
        "camera_normal" => Output::CameraNormal,
        "forward_flow" => Output::ForwardFlow,
        "backward_flow" => Output::BackwardFlow,
        _ => return Err(invalid(format_args!("outputs: there is no {name:?}"))),
    })
}

impl Renderer {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        scene: &Scene,
        job: impl FnOnce(&mut Headless, &[Pool; 2], &scumble::Scene) -> Result<T> + Send,
    ) -> Result<T> {
        self.0.write(py, |it| {
            let pools = it.pools.clone();
            job(it.headless(), &pools, &scene.0.reading().scene)
        })
    }

    /// Has `draw` deal with a batch. Returns the meaning of its ids too, if they are among its outputs.
    fn batch<T: Send>(
        &self,
        py: Python<'_>,
        (scene, view, frames, outputs): (&Scene, &View, Frames, &[Output]),
        draw: impl FnOnce(&mut Headless, &Pool, &Batch<'_>) -> Result<T> + Send,
    ) -> Result<(T, Option<IdTable>)> {
        let frames = frames
            .each_ref()
            .map(|it| it.as_ref().map(|(cameras, worlds)| (cameras.get(), worlds.as_ref().map(Py::get))));
        self.with(py, scene, |headless, [for_outputs, for_poses], scene| {
            // Two frames may have the same worlds, whose lock is then taken once.
            let mut locked: Vec<(&Worlds, RwLockReadGuard<'_, Differences>)> = Vec::new();
            for worlds in frames.iter().flatten().filter_map(|frame| frame.1) {
                if !locked.iter().any(|(known, _)| std::ptr::eq(*known, worlds)) {
                    locked.push((worlds, worlds.0.reading()));
                }
            }
            let driven = locked.iter().filter(|(_, it)| !it.driven.is_empty());
            let nodes = Vec::from_iter(
                driven.clone().map(|(_, it)| Vec::from_iter(it.driven.iter().flat_map(|group| group.0.clone()))),
            );
            let sizes = driven.clone().zip(&nodes).map(|((_, it), nodes)| 28 * (it.worlds.len() * nodes.len()) as u64);
            let buffers: Vec<Lease> = for_poses.lease(headless.device(), sizes)?;
            for ((_, it), buffer) in driven.clone().zip(&buffers) {
                Poses::gather(
                    &Vec::from_iter(it.driven.iter().map(|group| &group.1)),
                    it.worlds.len(),
                    buffer.shared(),
                )?;
            }
            let [now, previous, next] = frames.map(|frame| {
                let (cameras, worlds) = frame?;
                let is_own = |known: &&Worlds| worlds.is_some_and(|worlds| std::ptr::eq(*known, worlds));
                let own = locked.iter().find(|(known, _)| is_own(known)).map(|(_, it)| &it.worlds);
                let shots = own.into_iter().fold(Shots::new(&cameras.0), Shots::worlds);
                let place = driven.clone().position(|(known, _)| is_own(known));
                Some(place.map_or(shots, |place| shots.poses(&nodes[place], buffers[place].shared().buffer())))
            });
            let batch = Batch::new(scene, &view.0, now.ok_or_else(|| invalid("a frame needs a camera"))?);
            let batch = next.into_iter().fold(previous.into_iter().fold(batch, Batch::previous), Batch::next);
            let table = outputs.contains(&Output::Ids(IdKind::Node)).then(|| IdTable(scene.pick_table().clone()));
            Ok((draw(headless, for_outputs, &batch)?, table))
        })
    }
}

#[pymethods]
impl Renderer {
    #[new]
    fn new(py: Python<'_>, card: Option<u32>, timeout: Option<f64>) -> Result<Self> {
        let mut settings = Settings::default();
        let timeout = timeout.map(std::time::Duration::try_from_secs_f64).transpose();
        settings.timeout = timeout.map_err(|cause| invalid(format_args!("timeout: {cause}")))?;
        let headless = work(py, || Ok(Headless::on_card(card, settings)?))?.into();
        Ok(Self(Shared::new(Device { pools: Default::default(), headless })))
    }

    fn name(&self, py: Python<'_>) -> Result<String> {
        self.0.write(py, |it| Ok(it.headless().device().adapter_info().name))
    }

    fn take_warnings(&self, py: Python<'_>) -> Result<Vec<String>> {
        self.0.write(py, |it| Ok(it.headless().take_warnings().iter().map(ToString::to_string).collect()))
    }

    fn render(
        &self,
        py: Python<'_>,
        scene: &Scene,
        view: &View,
        frames: Frames,
        mut arrays: Vec<(String, PyReadwriteArray1<'_, u8>)>,
    ) -> Result<Option<IdTable>> {
        let outputs: Vec<_> = arrays.iter().map(|(name, _)| output(name)).collect::<Result<_>>()?;
        let arrays: Vec<_> =
            arrays.iter_mut().map(|(_, it)| it.as_slice_mut().map_err(invalid)).collect::<Result<_>>()?;
        let read = |headless: &mut Headless, _: &Pool, batch: &Batch<'_>| {
            let mut pixels = headless.render_batch(batch, &outputs)?;
            Ok(outputs.iter().zip(arrays).try_for_each(|(&output, array)| pixels.read_into(output, array))?)
        };
        Ok(self.batch(py, (scene, view, frames, &outputs), read)?.1)
    }

    fn render_to_cuda(
        &self,
        py: Python<'_>,
        scene: &Scene,
        view: &View,
        frames: Frames,
        names: Vec<String>,
    ) -> Result<(Vec<Tensor>, Option<IdTable>)> {
        let outputs: Vec<_> = names.iter().map(|name| output(name)).collect::<Result<_>>()?;
        self.batch(py, (scene, view, frames, &outputs), |headless, pool, batch| {
            let leases = pool.lease(headless.device(), outputs.iter().map(|&output| batch.bytes(output)))?;
            let buffers = Vec::from_iter(outputs.iter().copied().zip(leases.iter().map(|it| it.shared().buffer())));
            let submission = headless.render_batch_into(batch, &buffers)?;
            headless.wait(submission)?;
            Ok(leases.into_iter().zip(&outputs).map(|(lease, &output)| Tensor::new(lease, output)).collect())
        })
    }

    /// One picture of any size.
    fn render_still<'py>(&self, py: Python<'py>, scene: &Scene, view: &View) -> Result<Out<'py, u8>> {
        Ok(flat(py, self.with(py, scene, |it, _, scene| Ok(it.render(scene, &view.0)?))?.pixels()))
    }

    fn render_linear<'py>(&self, py: Python<'py>, scene: &Scene, view: &View) -> Result<Out<'py, f32>> {
        Ok(flat(py, self.with(py, scene, |it, _, scene| Ok(it.render_linear(scene, &view.0)?))?.pixels()))
    }

    fn pick(&self, py: Python<'_>, scene: &Scene, view: &View, disc: [f32; 3], all: bool) -> Result<Vec<HitFacts>> {
        let query = PickQuery::at([disc[0], disc[1]]).radius(disc[2]);
        self.with(py, scene, |it, _, scene| {
            let hits =
                if all { it.pick_all(scene, &view.0, query)? } else { Vec::from_iter(it.pick(scene, &view.0, query)?) };
            Ok(hits.iter().map(|hit| HitFacts::new(scene, hit)).collect())
        })
    }

    fn snap(&self, py: Python<'_>, scene: &Scene, view: &View, disc: [f32; 3]) -> Result<Option<SnapFacts>> {
        let query = PickQuery::at([disc[0], disc[1]]).radius(disc[2]);
        self.with(py, scene, |it, _, scene| Ok(it.snap(scene, &view.0, query)?.map(Into::into)))
    }

    fn select(
        &self,
        scene: &Scene,
        view: &View,
        corners: In<'_, f32>,
        hidden_too: bool,
    ) -> Result<Vec<(NodeId, Option<u32>)>> {
        let query = area(&corners, hidden_too)?;
        let all = self.with(corners.py(), scene, |it, _, scene| Ok(it.select(scene, &view.0, &query)?))?;
        Ok(all.iter().map(|it| (NodeId(it.node), it.instance)).collect())
    }

    fn select_points<'py>(
        &self,
        scene: &Scene,
        view: &View,
        corners: In<'py, f32>,
        hidden_too: bool,
    ) -> Result<Vec<Chosen<'py>>> {
        let query = area(&corners, hidden_too)?;
        let all = self.with(corners.py(), scene, |it, _, scene| Ok(it.select_points(scene, &view.0, &query)?))?;
        Ok(all.iter().map(|it| (NodeId(it.node), it.instance, flat(corners.py(), &it.points))).collect())
    }

    /// For each ray, a position and a normal; and an id and the two labels.
    fn scan<'py>(&self, scene: &Scene, view: &View, rays: In<'py, f32>) -> Result<(Out<'py, f64>, Out<'py, u32>)> {
        let (py, lidar) = (rays.py(), Lidar::new(rows::<f32, Vec3>(&rays)?.iter().copied()));
        let (places, labels): (Vec<_>, Vec<_>) = self.with(py, scene, |it, _, scene| {
            let row = |hit: Option<scumble::Hit>| match hit {
                Some(it) => {
                    ([it.position.to_array(), it.normal.as_dvec3().into()], [it.id, it.instance_label, it.class_label])
                }
                None => ([[f64::NAN; 3], [0.0; 3]], [0; 3]),
            };
            Ok(it.scan(scene, &view.0, &lidar)?.into_iter().map(row).unzip())
        })?;
        Ok((flat(py, &places), flat(py, &labels)))
    }

    fn objects(&self, py: Python<'_>, scene: &Scene, view: &View) -> Result<Objects> {
        self.with(py, scene, |it, _, scene| Ok(Objects(it.objects(scene, &view.0)?)))
    }

    fn add_to_bop(&self, py: Python<'_>, scene: &Scene, view: &View, bop: &Bop, frame: u32) -> Result {
        self.with(py, scene, |it, _, scene| {
            let mut bop = bop.0.writing();
            bop.add(frame, &it.objects(scene, &view.0)?)?;
            let mut writer = it.frame_writer();
            writer.write(scene, &view.0, bop.files(frame))?;
            Ok(writer.finish()?)
        })
    }
}
