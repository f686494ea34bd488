//! A CPU ray caster that tests compare the GPU with.
//!
//! It shares nothing with the renderer. It reads a scene through the public interface alone, deforms vertices and makes
//! rays by its own arithmetic, in double precision, and tries every triangle. It knows nothing of textures, levels of
//! detail or the order of draws.

use scumble::glam::{DAffine3, DVec2, DVec3};
use scumble::{Color, Instance, Lens, Mesh, NodeId, Scene, Topology, View};

/// Where a ray meets an object.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Surface {
    pub node: NodeId,
    pub instance: Option<u32>,
    /// Along the view axis.
    pub depth: f64,
    pub position: DVec3,
    /// Of the triangle itself, facing the camera.
    pub normal: DVec3,
    /// The material's colour times the tints.
    pub color: Color,
}

/// One mesh of one node or instance, in world space.
struct Object {
    node: NodeId,
    instance: Option<u32>,
    color: Color,
    double_sided: bool,
    /// Counter-clockwise seen from the front.
    triangles: Vec<[DVec3; 3]>,
}

/// A scene as one view sees it.
pub struct Reference {
    view: View,
    objects: Vec<Object>,
}

impl Reference {
    pub fn new(scene: &Scene, view: &View) -> Self {
        let mut objects = Vec::new();
        for node in scene.nodes().filter(|&node| is_seen(scene, node, view.layers)) {
            let copies = match scene.instance_count(node).unwrap() {
                Some(_) => scene.instances(node).unwrap().map(|(index, copy)| (Some(index), copy)).collect(),
                None => vec![(None, Instance::at(DVec3::ZERO))],
            };
            for part in scene.content(node).unwrap().parts() {
                let (mesh, material) = (scene.mesh(part.mesh).unwrap(), scene.material(part.material).unwrap());
                assert_eq!(mesh.topology, Topology::Triangles, "the reference casts rays at triangles alone");
                let vertices = deformed(scene, node, mesh);
                for &(instance, copy) in copies.iter().filter(|(_, copy)| copy.visible) {
                    let world_from_local = scene.world_transform(node).unwrap() * copy.transform.to_affine();
                    let corners = if world_from_local.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
                    let place = |index: u32| world_from_local.transform_point3(vertices[index as usize]);
                    objects.push(Object {
                        node,
                        instance,
                        color: material.color * scene.tint(node).unwrap() * copy.tint,
                        double_sided: material.double_sided,
                        triangles: mesh.indices.chunks(3).map(|indices| corners.map(|i| place(indices[i]))).collect(),
                    });
                }
            }
        }
        Self { view: view.clone(), objects }
    }

    /// Every surface along the ray through a position in the image, nearest first.
    pub fn cast(&self, position: DVec2) -> Vec<Surface> {
        let (origin, direction) = self.ray(position);
        let projection = self.view.camera.projection;
        let range = f64::from(projection.near.unwrap_or(0.0))..projection.far.map_or(f64::INFINITY, f64::from);
        let mut surfaces = Vec::new();
        for &Object { node, instance, color, double_sided, ref triangles } in &self.objects {
            for &[a, b, c] in triangles {
                let front = (b - a).cross(c - a);
                let approach = front.dot(direction);
                let depth = front.dot(a - origin) / approach;
                let position = origin + direction * depth;
                let inside = |(from, to): (DVec3, DVec3)| (to - from).cross(position - from).dot(front) >= 0.0;
                if (double_sided || approach < 0.0)
                    && range.contains(&depth)
                    && [(a, b), (b, c), (c, a)].into_iter().all(inside)
                {
                    let normal = front.normalize() * -approach.signum();
                    surfaces.push(Surface { node, instance, depth, position, normal, color });
                }
            }
        }
        surfaces.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        // A ray along an edge meets both of its triangles.
        surfaces.dedup_by(|a, b| (a.node, a.instance) == (b.node, b.instance) && (a.depth - b.depth).abs() < 1e-9);
        surfaces
    }

    /// The surfaces at a pixel's centre, nearest first, unless an edge or a crossing is so close that a rasteriser
    /// may fairly see others.
    pub fn away_from_edges(&self, [x, y]: [u32; 2]) -> Option<Vec<Surface>> {
        /// Vertices snap to a sixteenth of a pixel or finer.
        const MARGIN: f64 = 0.1;
        let center = DVec2::new(f64::from(x), f64::from(y)) + 0.5;
        let surfaces = self.cast(center);
        let alike = |(a, b): (&Surface, &Surface)| {
            (a.node, a.instance) == (b.node, b.instance) && a.normal.abs_diff_eq(b.normal, 1e-4)
        };
        let steady = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].into_iter().all(|corner| {
            let beside = self.cast(center + DVec2::from(corner) * MARGIN);
            beside.len() == surfaces.len() && beside.iter().zip(&surfaces).all(alike)
        });
        let apart = surfaces.windows(2).all(|pair| pair[1].depth - pair[0].depth > 1e-4 * pair[1].depth.abs());
        (steady && apart).then_some(surfaces)
    }

    /// An origin on the camera's plane, and a direction that advances one unit along the view axis.
    fn ray(&self, position: DVec2) -> (DVec3, DVec3) {
        let (camera, size) = (self.view.camera, DVec2::from(self.view.size.map(f64::from)));
        let in_heights = (position - size / 2.0) / size.y;
        let (offset, slope) = match camera.projection.lens {
            Lens::Perspective { fov } => (DVec2::ZERO, in_heights * 2.0 * f64::from(fov / 2.0).tan()),
            Lens::Orthographic { height } => (in_heights * f64::from(height), DVec2::ZERO),
            Lens::Intrinsics(k) => {
                let pixel = position / size * DVec2::from(k.size.map(f64::from)) - 0.5;
                (DVec2::ZERO, DVec2::new((pixel.x - k.cx) / k.fx, (pixel.y - k.cy) / k.fy))
            }
            lens => panic!("the reference has no rays for {lens:?}"),
        };
        let turned = |right_and_down: DVec2, z| camera.rotation * DVec3::new(right_and_down.x, -right_and_down.y, z);
        (camera.position + turned(offset, 0.0), turned(slope, -1.0))
    }
}

fn is_seen(scene: &Scene, node: NodeId, view_layers: u32) -> bool {
    let lineage = std::iter::successors(Some(node), |&node| scene.parent(node).unwrap());
    let lineage: Vec<_> = lineage.map(|node| scene.properties(node).unwrap()).collect();
    let layers = lineage.iter().find_map(|properties| properties.layers).unwrap_or(1);
    lineage.iter().all(|properties| properties.visible && properties.enabled) && layers & view_layers != 0
}

/// A mesh's vertices after morphing and skinning, in the node's coordinates.
fn deformed(scene: &Scene, node: NodeId, mesh: &Mesh) -> Vec<DVec3> {
    let mut vertices: Vec<DVec3> = mesh.positions.iter().map(|position| position.as_dvec3()).collect();
    for (target, &weight) in mesh.morph_targets.iter().zip(scene.morph_weights(node).unwrap()) {
        vertices
            .iter_mut()
            .zip(&target.positions)
            .for_each(|(vertex, &offset)| *vertex += (offset * weight).as_dvec3());
    }
    if let Some(skin) = scene.skin(node).unwrap().filter(|_| !mesh.joints.is_empty()) {
        let node_from_world = scene.world_transform(node).unwrap().inverse();
        let sets = mesh.joints.len() / vertices.len();
        for (vertex, (joints, weights)) in
            vertices.iter_mut().zip(mesh.joints.chunks(sets).zip(mesh.weights.chunks(sets)))
        {
            let carried = |(&joint, &weight): (&u16, &f32)| {
                let (joint, joint_from_mesh) = skin.joints()[usize::from(joint)];
                let world_from_mesh =
                    scene.world_transform(joint).unwrap() * DAffine3::from_mat4(joint_from_mesh.as_dmat4());
                (node_from_world * world_from_mesh).transform_point3(*vertex) * f64::from(weight)
            };
            *vertex = joints.as_flattened().iter().zip(weights.as_flattened()).map(carried).sum();
        }
    }
    vertices
}
