//! Finds the edges of a mesh, and the faces that they lie on.
//!
//! Triangles that no drawn edge parts make a *patch*, and a line may spread over a face only as far as the box around its patch reaches.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::bounds::Aabb;
use crate::error::Result;
use crate::mesh::{EdgeFace, Mesh, MeshRecord, MorphTarget, Topology, welded};

/// One of the triangles at an edge.
#[derive(Clone, Copy)]
struct Side {
    triangle: u32,
    apex: u32,
}

struct Edge {
    ends: [u32; 2],
    /// The first triangle and the last, which are the same at a border.
    sides: [Side; 2],
    first_normal: DVec3,
    face_count: u32,
    creased: bool,
}

impl Edge {
    fn is_drawn(&self) -> bool {
        self.creased || self.face_count != 2
    }
}

fn position(mesh: &Mesh, vertex: u32) -> DVec3 {
    mesh.positions[vertex as usize].as_dvec3()
}

/// The lines of a mesh's borders, and of its creases of `angle` or more; `None` if it has none.
pub(super) fn edges_of(mesh: &Mesh, angle: f32) -> Result<Option<MeshRecord>> {
    if mesh.topology != Topology::Triangles {
        return Ok(None);
    }
    let mut edges = all_edges(mesh, angle);
    let patches = Patches::new(mesh, &edges);
    edges.retain(Edge::is_drawn);
    if edges.is_empty() {
        return Ok(None);
    }

    let mut used: Vec<u32> =
        edges.iter().flat_map(|edge| [edge.ends, edge.sides.map(|side| side.apex)]).flatten().collect();
    used.sort_unstable();
    used.dedup();
    let renumbered = |vertex: u32| used.partition_point(|&other| other < vertex) as u32;
    let face = |edge: &Edge, side: Side| EdgeFace {
        apex: renumbered(side.apex),
        reach: reach(mesh, edge, side, patches.bounds_at(side.triangle)),
    };
    let mut lines = with_vertices(mesh, &used);
    lines.indices = edges.iter().flat_map(|edge| edge.ends).map(renumbered).collect();
    let mut record = MeshRecord::new(lines)?;
    record.edge_angle = angle;
    record.edge_faces = edges.iter().map(|edge| edge.sides.map(|side| face(edge, side))).collect();
    Ok(Some(record))
}

/// Every edge of every triangle that has an area, in the order of the triangles.
fn all_edges(mesh: &Mesh, angle: f32) -> Vec<Edge> {
    let welded = welded(mesh);
    let least_crease = f64::from(angle).cos() + 1e-6;
    let (mut edges, mut numbers) = (Vec::<Edge>::new(), FxHashMap::default());
    for (triangle, corners) in (0..).zip(mesh.indices.as_chunks::<3>().0) {
        let points = corners.map(|vertex| position(mesh, vertex));
        let Some(normal) = (points[1] - points[0]).cross(points[2] - points[0]).try_normalize() else { continue };
        let cells = corners.map(|vertex| welded[vertex as usize]);
        if cells[0] == cells[1] || cells[1] == cells[2] || cells[2] == cells[0] {
            continue;
        }
        for [from, to, apex] in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
            // Neighbours that wind alike run along their edge in opposite directions. One that does not is turned over.
            let normal = if cells[from] < cells[to] { normal } else { -normal };
            let side = Side { triangle, apex: corners[apex] };
            let key = [cells[from].min(cells[to]), cells[from].max(cells[to])];
            let number = *numbers.entry(key).or_insert(edges.len());
            if let Some(edge) = edges.get_mut(number) {
                edge.face_count += 1;
                edge.sides[1] = side;
                edge.creased |= -edge.first_normal.dot(normal) <= least_crease;
            } else {
                let ends = [corners[from], corners[to]];
                edges.push(Edge { ends, sides: [side; 2], first_normal: normal, face_count: 1, creased: false });
            }
        }
    }
    edges
}

/// The patch of each triangle, by union-find.
struct Patches {
    roots: Vec<u32>,
    /// By root.
    bounds: Vec<Aabb>,
}

impl Patches {
    fn new(mesh: &Mesh, edges: &[Edge]) -> Self {
        let triangles = mesh.indices.as_chunks::<3>().0;
        let mut patches =
            Self { roots: (0..triangles.len() as u32).collect(), bounds: vec![Aabb::EMPTY; triangles.len()] };
        for edge in edges.iter().filter(|edge| !edge.is_drawn()) {
            let [a, b] = edge.sides.map(|side| patches.find(side.triangle));
            patches.roots[a.max(b) as usize] = a.min(b);
        }
        for (triangle, corners) in (0..).zip(triangles) {
            let root = patches.find(triangle);
            patches.roots[triangle as usize] = root;
            let bounds = &mut patches.bounds[root as usize];
            *bounds = bounds.union(Aabb::from_points(corners.map(|vertex| position(mesh, vertex))));
        }
        patches
    }

    fn find(&mut self, mut triangle: u32) -> u32 {
        while self.roots[triangle as usize] != triangle {
            let grandparent = self.roots[self.roots[triangle as usize] as usize];
            self.roots[triangle as usize] = grandparent;
            triangle = grandparent;
        }
        triangle
    }

    fn bounds_at(&self, triangle: u32) -> Aabb {
        self.bounds[self.roots[triangle as usize] as usize]
    }
}

/// See [`EdgeFace::reach`].
fn reach(mesh: &Mesh, edge: &Edge, side: Side, patch: Aabb) -> f32 {
    let [start, end] = edge.ends.map(|vertex| position(mesh, vertex));
    let height = (position(mesh, side.apex) - start).reject_from(end - start);
    let farthest = DVec3::select(height.cmpgt(DVec3::ZERO), patch.max, patch.min);
    ((farthest - start).dot(height) / height.length_squared()).clamp(1.0, 1e9) as f32
}

/// A mesh of lines, still without indices, that has some of another's vertices with their joints and morph targets.
fn with_vertices(mesh: &Mesh, used: &[u32]) -> Mesh {
    let sets = mesh.joints.len() / mesh.positions.len();
    let rows = || used.iter().flat_map(|&vertex| sets * vertex as usize..sets * (vertex as usize + 1));
    let of_used =
        |all: &[Vec3]| used.iter().filter_map(|&vertex| all.get(vertex as usize).copied()).collect::<Vec<_>>();
    Mesh {
        name: mesh.name.as_ref().map(|name| format!("edges of {name}")),
        topology: Topology::Lines,
        positions: of_used(&mesh.positions),
        joints: rows().map(|row| mesh.joints[row]).collect(),
        weights: rows().map(|row| mesh.weights[row]).collect(),
        morph_targets: mesh.morph_targets.iter().map(|target| MorphTarget::new(of_used(&target.positions))).collect(),
        ..Mesh::default()
    }
}
