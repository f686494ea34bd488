//! Colouring a subtree by its numbers, and reading those back.

use std::collections::hash_map::Entry;

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::locate::{Located, weights_of};
use super::{Scene, StepPose};
use crate::color_map::{ColorMap, ColorScale};
use crate::error::{Error, Result};
use crate::handle::{MaterialId, NodeId};
use crate::mesh::Topology;
use crate::node::{Content, Part};
use crate::scalars::Scalars;

/// The scalars that are made from positions where there are none of this name.
const HEIGHT: &str = "height";

impl Scene {
    /// Colours the meshes, points, lines and volumes of a subtree by a map, or gives them their own colours back.
    ///
    /// A map with no range gets that of all their values. One of `"height"` first gives what has no such scalars its heights in the
    /// world. Materials that other nodes have too are copied. A call that only changes the range uploads none of the values.
    ///
    /// ```
    /// # use scumble_scene::*;
    /// let mut scene = Scene::new();
    /// let cloud = scene.add(Node::points(Points::new([[0.0, 2.0, 0.0], [1.0, 5.0, 0.0]])))?;
    /// scene.set_color_map(cloud, ColorMap::from_name("turbo")?.scalars("height"))?;
    /// assert_eq!(scene.color_map(cloud)?.unwrap().range, Some([2.0, 5.0]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn set_color_map(&mut self, node: NodeId, map: impl Into<Option<ColorMap>>) -> Result<()> {
        let (mut map, nodes) = (map.into(), self.drawables_below(node)?);
        if let Some(map) = &mut map {
            map.validate().map_err(|cause| self.refusal(node, cause.into()))?;
            if map.scalars.as_deref() == Some(HEIGHT) {
                nodes.iter().try_for_each(|&own| self.add_heights(own))?;
            }
            self.fit(node, &nodes, map)?;
        }

        let (slots, mut copies) = (nodes.iter().map(|node| node.index()).collect(), FxHashMap::default());
        for own in nodes {
            let mut content = self.content(own)?.clone();
            match &mut content {
                Content::Points(points) => points.color_map.clone_from(&map),
                Content::Lines(lines) => lines.color_map.clone_from(&map),
                Content::Volume(volume) => volume.color_map.clone_from(&map),
                Content::Mesh(part) => self.map_part(part, map.as_ref(), &slots, &mut copies)?,
                Content::Parts(parts) => {
                    parts.iter_mut().try_for_each(|part| self.map_part(part, map.as_ref(), &slots, &mut copies))?;
                }
                _ => continue,
            }
            self.set_content(own, content)?;
        }
        Ok(())
    }

    /// The map of the first node in a subtree that is coloured by one, with the name and the range that it is drawn with.
    pub fn color_map(&self, node: NodeId) -> Result<Option<ColorMap>> {
        Ok(self.drawables_below(node)?.into_iter().find_map(|own| self.color_map_at(own.index())))
    }

    /// The same for the first of all that are shown, as far as they are `wanted`, with its node.
    pub(crate) fn first_color_map(&self, wanted: impl Fn(u32) -> bool) -> Option<(NodeId, ColorMap)> {
        let (list, posed) = (self.render_list(), self.posed(StepPose::Interpolated));
        let of_materials = self.materials.iter().filter(|(_, stored)| stored.value.color_map.is_some());
        let users = of_materials.flat_map(|(_, stored)| stored.user_slots.iter().copied());
        let slots = list.marks.iter().chain(list.media.iter()).map(|(_, &slot)| slot).chain(users);
        let is_listed = |&slot: &u32| self.slots.is_node(slot) && wanted(slot) && self.is_listed(&posed, slot);
        let mut slots = Vec::from_iter(slots.filter(is_listed));
        slots.sort_by_key(|&slot| list.record(slot).rank());
        slots.into_iter().find_map(|slot| Some((self.slots.id(slot), self.color_map_at(slot)?)))
    }

    fn is_listed(&self, posed: &super::Posed<'_>, slot: u32) -> bool {
        self.slots.with_instances(slot).any(|own| posed.items_at(own).next().is_some())
    }

    /// The scalars that colour a node itself.
    pub(crate) fn shown_scalars(&self, slot: u32) -> Option<(&ColorMap, &Scalars)> {
        let of_part = |part: Part| {
            let map = self.material(part.material).ok()?.color_map.as_ref()?;
            Some((map, map.chosen(self.mesh(part.mesh).ok()?.all_scalars())?))
        };
        self.content_at(slot).mapped_scalars().or_else(|| self.parts_at(slot).find_map(of_part))
    }

    fn color_map_at(&self, slot: u32) -> Option<ColorMap> {
        if let Content::Volume(volume) = self.content_at(slot) {
            return Some(volume.color_map_in_effect());
        }
        let (map, scalars) = self.shown_scalars(slot)?;
        Some(map.clone().range(map.range_with(scalars)).scalars(scalars.name()))
    }

    /// The value that colours a point of a node or of one of its instances, or else that of its first scalars. `primitive` is the
    /// triangle, segment, point or voxel that the `position` in the world lies on, as a pick reports them.
    #[doc(hidden)]
    pub fn value_at(
        &self,
        node: NodeId,
        instance: Option<u32>,
        primitive: u32,
        position: DVec3,
    ) -> Result<Option<f64>> {
        let (slot, posed) = (self.slots.resolve(node)?, self.posed(StepPose::Interpolated));
        let placed = self.placed_slot(node, instance)?;
        let (world, primitive) = (posed.world_from_local(placed), primitive as usize);
        let is_whole = |map: Option<&ColorMap>| map.is_some_and(|map| map.scale == ColorScale::Categories);
        let (content, any) = (self.content(node)?, ColorMap::of_categories([]));
        let of_part = |part: Part| {
            let (mesh, map) = (self.mesh(part.mesh).ok()?, self.material(part.material).ok()?.color_map.as_ref());
            let scalars = map.unwrap_or(&any).chosen(mesh.all_scalars()).filter(|_| !self.is_edges(&part))?;
            let Located { vertices: corners, weights, apart, .. } = self.locate(placed, part, primitive, position)?;
            let value = match mesh.scalars.iter().any(|own| std::ptr::eq(own, scalars)) {
                true => mixed(scalars, corners, weights, is_whole(map) || mesh.topology == Topology::Points),
                false => scalars.values().get(primitive).unwrap_or(f64::NAN),
            };
            Some((apart, value))
        };
        let of_vertices =
            |own: &'_ [Scalars]| content.mapped_scalars().map(|(_, it)| it.clone()).or(own.first().cloned());
        Ok(match content {
            Content::Volume(volume) => volume.voxels.value(primitive),
            Content::Points(points) => of_vertices(points.vertices.scalars()).and_then(|it| it.values().get(primitive)),
            Content::Lines(lines) => of_vertices(lines.vertices().scalars()).and_then(|scalars| {
                let (ends, positions) = (lines.segments()?.get(primitive)?.ends, lines.vertices().positions());
                let [start, end] = ends.map(|it| Some(world.transform_point3(positions.get(it as usize)?.as_dvec3())));
                let (weights, _) = weights_of([start?, end?].into_iter(), position);
                Some(mixed(&scalars, &ends, weights, is_whole(lines.color_map.as_ref())))
            }),
            _ => self.parts_at(slot).filter_map(of_part).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, value)| value),
        })
    }

    fn drawables_below(&self, node: NodeId) -> Result<Vec<NodeId>> {
        let top = self.slots.resolve(node)?;
        let slots = std::iter::successors(Some(top), |&slot| self.slots.following(slot, top, true));
        Ok(slots.filter(|&slot| self.content_at(slot).is_drawable()).map(|slot| self.slots.id(slot)).collect())
    }

    fn refusal(&self, node: NodeId, cause: String) -> Error {
        Error::invalid("node", self.name(node).ok().flatten(), cause)
    }

    /// Gives a map the name and the range of what it is to show, and fails if there is nothing.
    fn fit(&self, top: NodeId, nodes: &[NodeId], map: &mut ColorMap) -> Result<()> {
        let all = nodes.iter().map(|&node| self.scalars(node)).collect::<Result<Vec<_>>>()?.concat();
        let Some(first) = map.chosen(all.iter().copied()) else {
            if nodes.iter().any(|&node| matches!(self.content(node), Ok(Content::Volume(_)))) {
                return Ok(());
            }
            let mut names =
                Vec::from_iter(all.iter().map(|scalars| scalars.name()).chain([HEIGHT]).map(|it| format!("{it:?}")));
            names.sort();
            names.dedup();
            let wanted = map.scalars.as_ref().map_or(String::new(), |name| format!(" called {name:?}"));
            return Err(
                self.refusal(top, format!("it has no scalars{wanted}; it can be coloured by {}", names.join(", ")))
            );
        };
        map.range = Some(map.range_for(all.iter().copied().filter(|scalars| scalars.name() == first.name())));
        map.scalars = Some(first.name().into());
        Ok(())
    }

    fn add_heights(&mut self, node: NodeId) -> Result<()> {
        if self.scalars(node)?.iter().any(|scalars| scalars.name() == HEIGHT) {
            return Ok(());
        }
        let (world, up) = (self.world_transform(node)?, self.up().direction());
        let heights = |positions: &[Vec3]| {
            let all = positions
                .par_iter()
                .with_min_len(1 << 16)
                .map(|it| world.transform_point3(it.as_dvec3()).dot(up) as f32);
            Scalars::new(HEIGHT, all.collect::<Vec<f32>>())
        };
        let mut content = self.content(node)?.clone();
        if let Content::Points(points) = &mut content {
            points.vertices = points.vertices.clone().with_scalars(heights(points.vertices.positions()));
        }
        for part in content.parts() {
            if !self.is_edges(part) {
                self.update_mesh(part.mesh, |mesh| mesh.scalars.push(heights(&mesh.positions)))?;
            }
        }
        self.set_content(node, content)
    }

    /// Changes a part's material in place if only the nodes in some `slots` have it, and otherwise gives it a copy.
    fn map_part(
        &mut self,
        part: &mut Part,
        map: Option<&ColorMap>,
        slots: &FxHashSet<u32>,
        copies: &mut FxHashMap<MaterialId, MaterialId>,
    ) -> Result<()> {
        let stored = self.materials.get(part.material.0)?;
        if self.is_edges(part) || stored.value.color_map.as_ref() == map {
            return Ok(());
        }
        if let Entry::Vacant(copy) = copies.entry(part.material) {
            let has_it = |&slot: &u32| {
                self.slots.is_node(slot) && self.content_at(slot).materials().any(|it| it == part.material)
            };
            let is_shared = stored.user_slots.iter().any(|slot| !slots.contains(slot) && has_it(slot));
            let mut material = stored.value.clone();
            material.color_map = map.cloned();
            let own = match is_shared {
                true => self.add_material(material)?,
                false => self.replace_material(part.material, material).map(|_| part.material)?,
            };
            copy.insert(own);
        }
        part.material = copies[&part.material];
        Ok(())
    }
}

/// The value between some vertices or, if it `is_whole`, that of the nearest.
fn mixed(scalars: &Scalars, vertices: &[u32], weights: DVec3, is_whole: bool) -> f64 {
    let value = |corner: usize| scalars.values().get(vertices[corner] as usize).unwrap_or(f64::NAN);
    if is_whole { value(weights.max_position()) } else { (0..vertices.len()).map(|it| weights[it] * value(it)).sum() }
}
