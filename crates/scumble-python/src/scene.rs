//! The calls on a scene.

use std::path::PathBuf;

use numpy::PyArray1;
use pyo3::prelude::*;
use scumble::glam::{Quat, Vec3};
use scumble::{Color, MeshVertices, serde_json};

use crate::arrays::{self, In, Matrix, Out, flat, rows, rows_if};
use crate::assets::{self, Image};
use crate::cameras::Cameras;
use crate::errors::{Result, invalid};
use crate::files::{self, LoadOptions, Loaded};
use crate::handles::{MaterialId, MeshId, NodeId, TextureId, plain};
use crate::keys::{Keys, outcome};
use crate::nodes;
use crate::process::{self, Shared};
use crate::state::{State, axis};
use crate::view::{Extras, View};

#[pyclass(frozen, module = "scumble._native")]
pub struct Scene(pub Shared<State>);

/// A value, and some warnings.
type Warned<T> = (T, Vec<String>);

#[pymethods]
impl Scene {
    #[new]
    fn new(up: &str) -> Result<Self> {
        let mut state = State::default();
        state.scene.set_up(axis(up)?);
        Ok(Self(Shared::new(state)))
    }

    fn copy(&self, py: Python<'_>) -> Result<Self> {
        self.0.read(py, |it| Ok(Self(Shared::new(it.clone()))))
    }

    fn load(&self, py: Python<'_>, path: PathBuf, bytes: Option<&[u8]>, options: LoadOptions) -> Result<Loaded> {
        let progress = scumble::import::Progress::new();
        let (unit, options) = (options.metres_per_unit, options.options()?.progress(&progress));
        process::interruptibly(
            py,
            || progress.cancel(),
            || files::load(&mut self.0.writing(), &path, bytes, &options, unit),
        )
    }

    fn save(&self, py: Python<'_>, path: PathBuf, view: Option<&View>, names_files: bool) -> Result<Vec<String>> {
        self.0.read(py, |it| files::save(it, &path, view.map(|view| &view.0), names_files))
    }

    fn restore(&self, py: Python<'_>, path: PathBuf, is_metered: Option<bool>) -> Result {
        self.0.write(py, |it| files::restore(it, &path, is_metered))
    }

    fn is_metered(&self, py: Python<'_>) -> Result<Option<bool>> {
        self.0.read(py, |it| Ok(it.settings.as_ref().map(|_| it.is_metered)))
    }

    fn count(&self, py: Python<'_>) -> Result<usize> {
        self.0.read(py, |it| Ok(it.scene.len()))
    }

    fn version(&self, py: Python<'_>) -> Result<u64> {
        self.0.read(py, |it| Ok(it.scene.version()))
    }

    fn hierarchy_version(&self, py: Python<'_>) -> Result<u64> {
        self.0.read(py, |it| Ok(it.scene.hierarchy_version()))
    }

    fn time(&self, py: Python<'_>) -> Result<f64> {
        self.0.read(py, |it| Ok(it.scene.time()))
    }

    fn set_time(&self, py: Python<'_>, seconds: f64) -> Result {
        self.0.write(py, |it| Ok(it.scene.set_time(seconds)?))
    }

    fn bounds(&self, py: Python<'_>, node: Option<NodeId>) -> Result<Option<[[f64; 3]; 2]>> {
        self.0.read(py, |State { scene, .. }| {
            let bounds = node.map_or_else(|| Ok(scene.bounds()), |node| scene.subtree_bounds(node.0))?;
            Ok((!bounds.is_empty()).then_some([bounds.min.into(), bounds.max.into()]))
        })
    }

    fn framing(&self, py: Python<'_>, size: [u32; 2], camera: Option<&Cameras>) -> Result<Cameras> {
        self.0.read(py, |State { scene, .. }| {
            let from = |cameras: &Cameras| cameras.0.iter().map(|camera| camera.framing_scene(scene, size)).collect();
            Ok(Cameras(camera.map_or_else(|| vec![scumble::View::framing(scene, size).camera], from)))
        })
    }

    fn view(&self, py: Python<'_>, cameras: &Cameras, size: [u32; 2], keys: &str, extras: Extras) -> Result<View> {
        self.0.read(py, |it| View::new(it, cameras, size, keys, extras))
    }

    fn add_node(&self, py: Python<'_>, parent: Option<NodeId>, keys: Keys<'_>) -> Result<Warned<NodeId>> {
        let keys = keys.fragment()?;
        let (node, warnings) = self.0.write(py, |it| outcome(keys.add_node(&mut it.scene, parent.map(Into::into))))?;
        Ok((NodeId(node), warnings))
    }

    fn change_node(&self, py: Python<'_>, node: NodeId, keys: Keys<'_>) -> Result<Warned<()>> {
        let keys = keys.fragment()?;
        self.0.write(py, |it| outcome(keys.change_node(&mut it.scene, node.0)))
    }

    fn change_color_map(&self, py: Python<'_>, node: NodeId, keys: Option<Keys<'_>>) -> Result<Warned<()>> {
        let keys = keys.map(Keys::fragment).transpose()?;
        self.0.write(py, |it| match keys {
            Some(keys) => outcome(keys.change_color_map(&mut it.scene, node.0)),
            None => Ok((it.scene.set_color_map(node.0, None)?, Vec::new())),
        })
    }

    fn color_map(&self, py: Python<'_>, node: NodeId) -> Result<Option<String>> {
        self.0.read(py, |it| Ok(it.scene.color_map(node.0)?.as_ref().map(scumble::import::internal::color_map_keys)))
    }

    fn change_volumes(&self, py: Python<'_>, node: NodeId, keys: Keys<'_>) -> Result<Warned<()>> {
        let keys = keys.fragment()?;
        self.0.write(py, |it| outcome(keys.change_volumes(&mut it.scene, node.0)))
    }

    fn add_fallback_font(&self, py: Python<'_>, file: Vec<u8>) -> Result {
        self.0.write(py, |it| Ok(scumble::Font::from_bytes(file).map(|font| it.scene.add_fallback_font(font))?))
    }

    fn reframed(&self, py: Python<'_>, view: &View, side: Option<&str>) -> Result<Cameras> {
        let (view, side) = (view.0.clone(), side.map(str::parse).transpose()?);
        self.0.read(py, |State { scene, .. }| {
            Ok(Cameras(vec![
                if let Some(side) = side { view.standard(scene, side) } else { view.reframed(scene) }.camera,
            ]))
        })
    }

    fn explode(&self, py: Python<'_>, amount: f64) -> Result {
        self.0.write(py, |it| it.explode(amount))
    }

    fn saved_views(&self, py: Python<'_>) -> Result<Vec<(String, Cameras)>> {
        self.0.read(py, |it| {
            Ok(it.saved_views.iter().map(|saved| (saved.name.clone(), Cameras(vec![saved.camera]))).collect())
        })
    }

    fn save_view(&self, py: Python<'_>, name: &str, view: &View) -> Result {
        self.0.write(py, |it| {
            it.saved_views.retain(|saved| saved.name != name);
            it.saved_views.push(scumble::SavedView::new(name, &view.0));
            Ok(())
        })
    }

    fn remove(&self, py: Python<'_>, node: NodeId) -> Result {
        self.0.write(py, |it| Ok(it.scene.remove(node.0)?))
    }

    fn remove_unused(&self, py: Python<'_>) -> Result {
        self.0.write(py, |it| {
            it.scene.remove_unused();
            Ok(())
        })
    }

    fn clone_subtree(&self, py: Python<'_>, node: NodeId, parent: Option<NodeId>) -> Result<NodeId> {
        self.0.write(py, |it| Ok(NodeId(it.scene.clone_subtree(node.0, parent.map(Into::into))?)))
    }

    fn contains(&self, py: Python<'_>, node: NodeId) -> Result<bool> {
        self.0.read(py, |it| Ok(it.scene.contains(node.0)))
    }

    fn find(&self, py: Python<'_>, name: &str) -> Result<Option<NodeId>> {
        self.0.read(py, |it| Ok(it.scene.find(name).map(NodeId)))
    }

    fn subtree(&self, py: Python<'_>, node: Option<NodeId>) -> Result<Vec<NodeId>> {
        self.0.read(py, |State { scene, .. }| match node {
            Some(node) => Ok(scene.subtree(node.0)?.map(NodeId).collect()),
            None => Ok(scene.nodes().map(NodeId).collect()),
        })
    }

    fn children(&self, py: Python<'_>, node: Option<NodeId>) -> Result<Vec<NodeId>> {
        self.0.read(py, |State { scene, .. }| match node {
            Some(node) => Ok(scene.children(node.0)?.map(NodeId).collect()),
            None => Ok(scene.roots().map(NodeId).collect()),
        })
    }

    fn parent(&self, py: Python<'_>, node: NodeId) -> Result<Option<NodeId>> {
        self.0.read(py, |it| Ok(it.scene.parent(node.0)?.map(NodeId)))
    }

    fn set_parent(&self, py: Python<'_>, node: NodeId, parent: Option<NodeId>) -> Result {
        self.0.write(py, |it| Ok(it.scene.set_parent(node.0, parent.map(Into::into))?))
    }

    fn facts(&self, py: Python<'_>, node: NodeId) -> Result<nodes::Facts> {
        self.0.read(py, |it| nodes::facts(&it.scene, node.0))
    }

    fn metadata(&self, py: Python<'_>, node: NodeId) -> Result<String> {
        self.0.read(py, |it| serde_json::to_string(&it.scene.metadata(node.0)?.to_json()).map_err(invalid))
    }

    fn parts(&self, py: Python<'_>, node: NodeId) -> Result<Vec<(Option<MeshId>, MaterialId)>> {
        self.0.read(py, |it| nodes::parts(&it.scene, node.0))
    }

    fn set_material(&self, py: Python<'_>, node: NodeId, material: MaterialId) -> Result {
        self.0.write(py, |it| Ok(it.scene.set_material(node.0, material.0)?))
    }

    fn camera(&self, py: Python<'_>, node: NodeId) -> Result<Cameras> {
        self.0.read(py, |it| Ok(Cameras(vec![it.scene.camera(node.0)?])))
    }

    fn positions<'py>(&self, py: Python<'py>, node: NodeId) -> Result<Out<'py, f32>> {
        Ok(flat(py, &self.0.read(py, |it| Ok(nodes::vertices(&it.scene, node.0)?.positions().clone()))?))
    }

    fn scalars<'py>(&self, py: Python<'py>, node: NodeId) -> Result<Vec<(String, Bound<'py, PyAny>)>> {
        let all = self.0.read(py, |it| Ok(Vec::from_iter(it.scene.scalars(node.0)?.into_iter().cloned())))?;
        Ok(all.iter().map(|scalars| (scalars.name().to_owned(), nodes::scalar_array(py, scalars.values()))).collect())
    }

    fn append_points(
        &self,
        py: Python<'_>,
        node: NodeId,
        positions: In<'_, f32>,
        colors: Option<In<'_, f32>>,
        sizes: Option<In<'_, f32>>,
    ) -> Result {
        let (positions, colors, sizes): (&[Vec3], &[Color], &[f32]) =
            (rows(&positions)?, rows_if(&colors)?, rows_if(&sizes)?);
        self.0.write(py, |it| {
            let more = scumble::Vertices::new(positions.iter().copied()).with_colors(colors.iter().copied());
            Ok(it.scene.append_points(node.0, more.with_sizes(sizes.iter().copied()))?)
        })
    }

    fn matrices<'py>(&self, py: Python<'py>, nodes: Vec<NodeId>, in_world: bool) -> Result<Out<'py, f64>> {
        let matrices: Vec<Matrix> = self.0.read(py, |State { scene, .. }| {
            let of = |node| {
                if in_world { scene.world_transform(node) } else { scene.transform(node).map(|it| it.to_affine()) }
            };
            nodes.iter().map(|node| Ok(arrays::matrix(of(node.0)?))).collect()
        })?;
        Ok(flat(py, &matrices))
    }

    fn set_matrices(&self, py: Python<'_>, nodes: Vec<NodeId>, matrices: In<'_, f64>) -> Result {
        let (nodes, matrices): (_, &[Matrix]) = (plain(nodes), rows(&matrices)?);
        self.0.write(py, |it| {
            Ok(it.scene.update_transforms(&nodes, |i, own| *own = arrays::affine(&matrices[i]).into())?)
        })
    }

    fn set_poses(&self, py: Python<'_>, nodes: Vec<NodeId>, poses: In<'_, f64>, is_w_first: bool) -> Result {
        let (nodes, poses) = (plain(nodes), arrays::poses::<f64>(rows(&poses)?, is_w_first)?);
        let place = |index: usize, own: &mut scumble::Transform| {
            let [x, y, z, rotation @ ..] = poses[index];
            (own.translation, own.rotation) =
                ([x, y, z].into(), Quat::from_array(rotation.map(|it| it as f32)).normalize());
        };
        self.0.write(py, |it| Ok(it.scene.update_transforms(&nodes, place)?))
    }

    fn set_tints(&self, py: Python<'_>, nodes: Vec<NodeId>, tints: In<'_, f32>) -> Result {
        let tints = rows(&tints)?;
        self.0.write(py, |it| Ok(it.scene.set_tints(&plain(nodes), tints)?))
    }

    fn set_visibilities(&self, py: Python<'_>, nodes: Vec<NodeId>, visible: In<'_, bool>) -> Result {
        let visible = visible.as_slice().map_err(invalid)?;
        self.0.write(py, |it| Ok(it.scene.set_visibilities(&plain(nodes), visible)?))
    }

    fn set_instances(&self, py: Python<'_>, node: NodeId, columns: Option<nodes::InstanceColumns<'_>>) -> Result {
        let Some(columns) = columns else { return self.0.write(py, |it| Ok(it.scene.clear_instances(node.0)?)) };
        let instances = columns.instances()?;
        self.0.write(py, |it| Ok(it.scene.set_instances(node.0, &instances())?))
    }

    fn put_mesh(&self, py: Python<'_>, replaced: Option<MeshId>, keys: Keys<'_>) -> Result<Warned<MeshId>> {
        let keys = keys.fragment()?;
        let (mesh, warnings) =
            self.0.write(py, |it| outcome(keys.put_mesh(&mut it.scene, replaced.map(Into::into))))?;
        Ok((MeshId(mesh), warnings))
    }

    fn mesh_vertices<'py>(&self, py: Python<'py>, mesh: MeshId) -> Result<Out<'py, f32>> {
        Ok(flat(py, &self.0.read(py, |it| Ok(it.scene.mesh(mesh.0)?.positions.clone()))?))
    }

    fn mesh_indices<'py>(&self, py: Python<'py>, mesh: MeshId) -> Result<(Out<'py, u32>, usize)> {
        let (indices, corners) = self.0.read(py, |it| Ok(assets::faces(it.scene.mesh(mesh.0)?)))?;
        Ok((PyArray1::from_vec(py, indices), corners))
    }

    fn write_vertices(&self, py: Python<'_>, mesh: MeshId, first: usize, columns: [Option<In<'_, f32>>; 4]) -> Result {
        let mut vertices = MeshVertices::default();
        let [positions, normals, uvs, colors] = &columns;
        (vertices.positions, vertices.normals) = (rows_if(positions)?.to_vec(), rows_if(normals)?.to_vec());
        (vertices.uvs[0], vertices.colors) = (rows_if(uvs)?.to_vec(), rows_if(colors)?.to_vec());
        self.0.write(py, |it| Ok(it.scene.write_vertices(mesh.0, first, &vertices)?))
    }

    fn put_material(&self, py: Python<'_>, changed: Option<MaterialId>, keys: Keys<'_>) -> Result<Warned<MaterialId>> {
        let (keys, changed) = (keys.fragment()?, changed.map(Into::into));
        let (material, warnings) = self.0.write(py, |it| outcome(keys.put_material(&mut it.scene, changed)))?;
        Ok((MaterialId(material), warnings))
    }

    fn material_facts(&self, py: Python<'_>, material: MaterialId) -> Result<assets::MaterialFacts> {
        self.0.read(py, |it| Ok(it.scene.material(material.0)?.into()))
    }

    fn put_texture(&self, py: Python<'_>, image: &Image, replaced: Option<TextureId>) -> Result<TextureId> {
        self.0.write(py, |State { scene, .. }| match replaced {
            Some(id) => Ok(scene.replace_texture(id.0, image.0.clone()).map(|_| id)?),
            None => Ok(TextureId(scene.add_texture(image.0.clone())?)),
        })
    }

    fn write_texture(&self, py: Python<'_>, texture: TextureId, corner: [u32; 2], image: &Image) -> Result {
        self.0.write(py, |it| Ok(it.scene.write_texture(texture.0, corner, &image.0)?))
    }

    fn joint_values(&self, py: Python<'_>, robot: usize) -> Result<Vec<f64>> {
        self.0.read(py, |it| it.robot(robot)?.free_joints().map(|joint| Ok(joint.value(&it.scene)?)).collect())
    }

    fn set_joints(&self, py: Python<'_>, robot: usize, values: Vec<(String, f64)>) -> Result {
        self.0.write(py, |it| {
            let robot = it.robot(robot)?.clone();
            values.iter().try_for_each(|(name, value)| robot.transforms(name, *value).map(drop))?;
            Ok(values.iter().try_for_each(|(name, value)| robot.set_joint(&mut it.scene, name, *value))?)
        })
    }

    fn apply_animation(&self, py: Python<'_>, animation: usize, seconds: f64) -> Result {
        self.0.write(py, |State { scene, animations, .. }| {
            scene.set_time(seconds)?;
            Ok(animations
                .get(animation)
                .ok_or_else(|| invalid("the scene has no such animation"))?
                .apply(scene, seconds)?)
        })
    }
}
