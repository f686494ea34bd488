//! Where the surfaces of one frame are in another, which gives optical flow.
//!
//! A point of a rigid node follows that node. A point of a skinned or morphed mesh follows the triangle that it lies on.

use std::sync::Arc;

use glam::{DAffine3, DMat2, DVec2, DVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::camera::Camera;
use crate::list::{Geometry, Item, Phase};
use crate::scene::{Posed, Scene, StepPose};

/// A deformed mesh in both frames, in the world.
#[derive(Debug)]
struct Morphing {
    slot: u32,
    triangles: Vec<[u32; 3]>,
    positions: [Vec<DVec3>; 2],
}

#[derive(Debug)]
struct Moves {
    camera: Camera,
    /// From the world of one frame to that of the other, for the slots that move. It is not finite for one that has gone.
    rigid: FxHashMap<u32, DAffine3>,
    morphings: Vec<Morphing>,
}

/// How a scene and its camera move from one frame to another. It is cheap to clone, and equals only its clones.
#[derive(Debug, Clone)]
pub struct Motion(Arc<Moves>);

impl PartialEq for Motion {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Motion {}

fn posed_vertices(posed: &Posed<'_>, item: &Item) -> Option<Vec<DVec3>> {
    let (mesh, world) = (&posed.scene.meshes.at(item.mesh)?.value.mesh, posed.world_from_local(item.slot));
    let deformation = &posed.deformations()[posed.deformation_index(item.slot)?];
    let place = |vertex| world.transform_point3(deformation.position(mesh, vertex));
    Some((0..mesh.positions.len()).into_par_iter().map(place).collect())
}

impl Motion {
    /// From a scene to another state of it, which is seen through `camera`: a [clone](Clone) that was made a frame ago, or one that
    /// has been posed for the next. For a camera that moves alone, give the scene twice.
    pub fn between(scene: &Scene, other: &Scene, camera: Camera) -> Self {
        let ([from, to], list) = ([scene, other].map(|it| it.posed(StepPose::Interpolated)), scene.render_list());
        let (mut rigid, mut morphings) = (FxHashMap::default(), Vec::new());
        for item in [Phase::Opaque, Phase::Blended].into_iter().flat_map(|phase| list.items(phase)) {
            let (slot, owner) = (item.slot, scene.slots.owner(item.slot));
            let node = scene.slots.id(owner.unwrap_or(slot));
            if !other.contains(node) || slot as usize >= to.slot_count() || other.slots.owner(slot) != owner {
                rigid.insert(slot, DAffine3::NAN);
                continue;
            }
            let [own, others] = [from, to].map(|posed| posed.world_from_local(slot));
            if own != others {
                rigid.insert(slot, others * own.inverse());
            }
            if list.state(item).geometry == (Geometry::Mesh { deformed: true })
                && let [Some(own), Some(others)] = [from, to].map(|posed| posed_vertices(&posed, item))
                && let Some(stored) = scene.meshes.at(item.mesh).filter(|_| own.len() == others.len())
            {
                let triangles = stored.value.mesh.indices.as_chunks().0.to_vec();
                morphings.push(Morphing { slot, triangles, positions: [own, others] });
            }
        }
        Self(Arc::new(Moves { camera, rigid, morphings }))
    }

    /// How far the slot and the point at each pixel of a camera's picture move in it.
    pub(crate) fn flow(&self, points: &[Option<(u32, DVec3)>], camera: &Camera, size: [u32; 2]) -> Vec<[f32; 2]> {
        let carry =
            |&(slot, point): &(u32, DVec3)| self.0.rigid.get(&slot).map_or(point, |it| it.transform_point3(point));
        let mut moved: Vec<_> = points.par_iter().map(|it| (f64::INFINITY, it.as_ref().map(carry))).collect();
        for morphing in &self.0.morphings {
            morphing.carry(points, camera, size, &mut moved);
        }
        let flow = |(index, (_, point)): (usize, (f64, Option<DVec3>))| {
            let Some(point) = point else { return [0.0; 2] };
            let centre = DVec2::new((index % size[0] as usize) as f64, (index / size[0] as usize) as f64) + 0.5;
            self.0.camera.project(point, size).map_or(DVec2::NAN, |(pixel, _)| pixel - centre).as_vec2().into()
        };
        moved.into_par_iter().enumerate().map(flow).collect()
    }
}

impl Morphing {
    /// Moves each of its slot's points with the nearest triangle. `moved` has the distance from the nearest so far.
    fn carry(
        &self,
        points: &[Option<(u32, DVec3)>],
        camera: &Camera,
        size: [u32; 2],
        moved: &mut [(f64, Option<DVec3>)],
    ) {
        let pixels =
            Vec::from_iter(self.positions[0].iter().map(|&it| camera.project(it, size).map(|(pixel, _)| pixel)));
        let whole = [DVec2::ZERO, DVec2::from(size.map(f64::from))];
        for triangle in &self.triangles {
            let [least, most] = match triangle.map(|vertex| pixels[vertex as usize]) {
                [None, None, None] => continue,
                [Some(a), Some(b), Some(c)] => [a.min(b).min(c), a.max(b).max(c)],
                _ => whole,
            };
            // A lens bends edges out of the box around their ends.
            let spare = 1.0 + if camera.projection.bends() { (most - least).max_element() / 4.0 } else { 0.0 };
            let [first, end] = [least - spare, most + spare].map(|it| it.clamp(whole[0], whole[1]).as_uvec2());
            let [own, others] = self.positions.each_ref().map(|all| triangle.map(|vertex| all[vertex as usize]));
            for index in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (y * size[0] + x) as usize)) {
                let Some((_, point)) = points[index].filter(|&(slot, _)| slot == self.slot) else { continue };
                let weights = weights_of(point, own);
                let inside = weights.max(DVec3::ZERO);
                let distance = point.distance_squared(blend(own, inside / inside.element_sum()));
                if distance < moved[index].0 {
                    moved[index] = (distance, Some(blend(others, weights)));
                }
            }
        }
    }
}

/// The weights of a triangle's corners for the nearest point of its plane.
fn weights_of(point: DVec3, [a, b, c]: [DVec3; 3]) -> DVec3 {
    let along_edges = |vector: DVec3| DVec2::new(vector.dot(b - a), vector.dot(c - a));
    let gram = DMat2::from_cols(along_edges(b - a), along_edges(c - a));
    let DVec2 { x, y } = gram.try_inverse().map_or(DVec2::NAN, |inverse| inverse * along_edges(point - a));
    DVec3::new(1.0 - x - y, x, y)
}

fn blend([a, b, c]: [DVec3; 3], weights: DVec3) -> DVec3 {
    a + (b - a) * weights.y + (c - a) * weights.z
}
