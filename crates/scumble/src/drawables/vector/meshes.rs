//! Meshes as members of a painter group.
//!
//! The triangles that face each way become one outline, if one affine map gives all their texture coordinates and
//! colours; otherwise each is a piece of its own. That map is six rows: for the coordinates and then for the colour,
//! the value at the origin and its change along x and y.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DAffine2, DMat2, DMat3, DVec2, Mat2, Vec2, Vec4};
use rustc_hash::FxHashMap;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Blend, FlatMesh, Rect};
use scumble_scene::{Mesh, Scene};

use super::images::{self, Images};
use crate::gpu_scene::art::{Heap, outline};
use crate::gpu_scene::{Row, floats};

/// Triangles that one command paints.
pub(super) struct Piece {
    pub(super) outline: u32,
    pub(super) attributes: u32,
    pub(super) bounds: Rect,
}

/// The pieces that wind anticlockwise, and those that wind the other way.
type Sides = [Vec<Piece>; 2];

/// What the heap holds of meshes.
#[derive(Default)]
pub(super) struct FlatMeshes {
    /// By mesh, its stamp, whether its texture coordinates matter, and the bits of its projection.
    pieces: FxHashMap<(u32, u64, bool, [u64; 9]), Arc<Sides>>,
    images: Images,
}

/// A mesh in a group's plane.
pub(super) struct Flattened {
    pub(super) plane_from_local: DAffine2,
    /// The material, the image or 0, its sampler, and what alpha does.
    pub(super) brush: Row,
    sides: Arc<Sides>,
    /// Whether what winds anticlockwise faces the group's -Z.
    reversed: bool,
}

impl Flattened {
    /// The pieces that face the group's +Z, and those that face away.
    pub(super) fn front_and_back(&self) -> [&[Piece]; 2] {
        [&self.sides[usize::from(self.reversed)], &self.sides[usize::from(!self.reversed)]]
    }
}

pub(super) fn flatten(heap: &mut Heap, known: &mut FlatMeshes, scene: &Scene, member: &FlatMesh) -> Flattened {
    let record = &scene.mesh_arena().at(member.part.mesh.index()).expect("a mesh in use cannot be removed").value;
    let (center, whole) = (record.bounds.center(), member.group_from_mesh.matrix3);
    // A flat mesh keeps its own coordinates, so that all its uses share their pieces.
    let (projection, rest) = match record.bounds.size().z == 0.0 {
        true => (DMat3::IDENTITY, DMat2::from_mat3(whole)),
        false => (whole, DMat2::IDENTITY),
    };
    let textured = member.texture.is_some();
    let key = (member.part.mesh.index(), member.stamps[0], textured, projection.to_cols_array().map(f64::to_bits));
    let sides = known.pieces.entry(key).or_insert_with(|| {
        let place = |position: &glam::Vec3| (projection * (position.as_dvec3() - center)).truncate().as_vec2();
        let points: Vec<Vec2> = record.mesh.positions.iter().map(place).collect();
        Arc::new(Projected { mesh: &record.mesh, points, textured }.sides(heap))
    });

    let [image, sampler] =
        member.texture.map_or([0; 2], |used| images::add(heap, &mut known.images, scene, &used, member.stamps[1]));
    // As in `mesh.wesl`.
    let alpha = match member.blend {
        Blend::Opaque => 0,
        Blend::Masked => 1,
        Blend::Add => 3,
        _ => 2,
    };
    let origin: DVec2 = member.group_from_mesh.transform_point3(center).truncate();
    Flattened {
        plane_from_local: DAffine2::from_mat2_translation(rest, origin),
        brush: [member.part.material.index(), image, sampler, alpha],
        sides: sides.clone(),
        reversed: (rest.determinant() < 0.0) != (whole.determinant() < 0.0),
    }
}

struct Projected<'a> {
    mesh: &'a Mesh,
    points: Vec<Vec2>,
    textured: bool,
}

impl Projected<'_> {
    fn sides(&self, heap: &mut Heap) -> Sides {
        [1.0, -1.0].map(|sign: f32| {
            let all = self.mesh.indices.as_chunks().0.iter().copied();
            let triangles: Vec<[u32; 3]> =
                all.filter(|&triangle| sign * self.edges(triangle).determinant() > 0.0).collect();
            let size = |triangle: [u32; 3]| self.edges(triangle).determinant().abs();
            let Some(&largest) = triangles.iter().max_by(|a, b| size(**a).total_cmp(&size(**b))) else {
                return Vec::new();
            };
            let map = self.map_of(largest);
            let fits = |&vertex: &u32| {
                let point = self.points[vertex as usize];
                let mapped = map.map(|[value, along_x, along_y]| value + along_x * point.x + along_y * point.y);
                mapped.iter().zip(self.attributes(vertex)).all(|(mapped, stored)| mapped.abs_diff_eq(stored, 1e-5))
            };
            match triangles.as_flattened().iter().all(fits) {
                true => vec![self.piece(heap, &triangles, map)],
                false => {
                    triangles.iter().map(|&triangle| self.piece(heap, &[triangle], self.map_of(triangle))).collect()
                }
            }
        })
    }

    fn edges(&self, triangle: [u32; 3]) -> Mat2 {
        let [a, b, c] = triangle.map(|vertex| self.points[vertex as usize]);
        Mat2::from_cols(b - a, c - a)
    }

    /// Both sets of texture coordinates, and the colour.
    fn attributes(&self, vertex: u32) -> [Vec4; 2] {
        let uv =
            |set: usize| self.mesh.uvs[set].get(vertex as usize).copied().filter(|_| self.textured).unwrap_or_default();
        let color = self.mesh.colors.get(vertex as usize).map_or(Vec4::ONE, |&color| color.into());
        [Vec4::from((uv(0), uv(1))), color]
    }

    fn map_of(&self, triangle: [u32; 3]) -> [[Vec4; 3]; 2] {
        let (inverse, first) =
            (self.edges(triangle).try_inverse().unwrap_or(Mat2::ZERO), self.points[triangle[0] as usize]);
        [0, 1].map(|which| {
            let [a, b, c] = triangle.map(|vertex| self.attributes(vertex)[which]);
            let [along_x, along_y] = [inverse.x_axis, inverse.y_axis].map(|step| (b - a) * step.x + (c - a) * step.y);
            [a - along_x * first.x - along_y * first.y, along_x, along_y]
        })
    }

    fn piece(&self, heap: &mut Heap, triangles: &[[u32; 3]], map: [[Vec4; 3]; 2]) -> Piece {
        let contours = self.boundary(triangles);
        let bounds = Rect::around(contours.iter().flatten().map(|point| point.as_dvec2()));
        let rows = outline::rows_of(contours.iter().filter_map(|corners| outline::polygon(corners)).collect());
        Piece {
            outline: heap.add(&rows),
            attributes: heap.add(map.map(|rows| rows.map(floats)).as_flattened()),
            bounds,
        }
    }

    /// The contours that remain when each edge has cancelled one that runs the other way.
    fn boundary(&self, triangles: &[[u32; 3]]) -> Vec<Vec<Vec2>> {
        // Adding zero turns -0 into 0.
        let key = |vertex: u32| (self.points[vertex as usize] + 0.0).to_array().map(f32::to_bits);
        let mut leaving: BTreeMap<[u32; 2], Vec<[u32; 2]>> = BTreeMap::new();
        for (from, to) in triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
            let (from, to) = (key(from), key(to));
            let back = leaving.entry(to).or_default();
            match back.iter().position(|&end| end == from) {
                Some(found) => _ = back.swap_remove(found),
                None => leaving.entry(from).or_default().push(to),
            }
        }
        let starts: Vec<[u32; 2]> = leaving.keys().copied().collect();
        // As many edges leave a point as reach it, so a walk can only end where it began.
        let walk =
            |start| std::iter::successors(Some(start), |at| leaving.get_mut(at)?.pop()).skip(1).collect::<Vec<_>>();
        let contours = starts.into_iter().map(walk).filter(|corners| !corners.is_empty());
        contours.map(|corners| corners.into_iter().map(|bits| bits.map(f32::from_bits).into()).collect()).collect()
    }
}
