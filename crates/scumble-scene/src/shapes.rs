//! The built-in meshes. Each is centred on the origin and 1 wide, and has normals and texture coordinates.
//!
//! The round ones are turned on a lathe: a profile, running from top to bottom on the outside, is swept about Y. They have
//! tangents too, as those that a shader derives would jump from triangle to triangle.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2, Vec3};

use crate::mesh::Mesh;

/// Steps in a full turn. With 64, a silhouette is within 0.12% of the radius.
const SEGMENTS: u32 = 64;

/// A point of a profile, in the plane of radius and height.
struct Ring {
    position: DVec2,
    normal: DVec2,
    v: f64,
}

impl Mesh {
    /// A 1 × 1 square in XY that faces +Z. An image on it is upright.
    pub fn quad() -> Self {
        let mut mesh = Self::default().named("quad");
        mesh.add_square(Vec3::ZERO, Vec3::Z, Vec3::Y);
        mesh
    }

    /// A 1 × 1 × 1 cube, with a whole image on each face.
    pub fn cube() -> Self {
        let mut mesh = Self::default().named("cube");
        for normal in [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y] {
            let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
            mesh.add_square(normal * 0.5, normal, up);
        }
        mesh
    }

    /// A sphere of diameter 1. An equirectangular image on it has its middle towards +Z.
    pub fn sphere() -> Self {
        let mut mesh = Self::default().named("sphere");
        mesh.add_lathe((0..=SEGMENTS / 2).map(|step| {
            let normal = on_circle(step, SEGMENTS);
            Ring { position: normal * 0.5, normal, v: f64::from(step) / f64::from(SEGMENTS / 2) }
        }));
        mesh
    }

    /// A closed cylinder about Y, 1 wide and 1 tall.
    pub fn cylinder() -> Self {
        let mut mesh = Self::default().named("cylinder");
        mesh.add_band([0.5, 0.5], [0.5, -0.5]);
        mesh.add_disc(1.0);
        mesh.add_disc(-1.0);
        mesh
    }

    /// A closed cone, 1 wide and 1 tall, with its tip towards +Y.
    pub fn cone() -> Self {
        let mut mesh = Self::default().named("cone");
        // The tip has no one normal, so triangles that reach it shade in streaks: keep them short.
        let heights = [0.0, 1.0 / 64.0, 1.0 / 16.0, 0.25, 0.5, 1.0];
        let normal = DVec2::new(2.0, 1.0).normalize();
        mesh.add_lathe(heights.map(|v| Ring { position: DVec2::new(0.5 * v, 0.5 - v), normal, v }));
        mesh.add_disc(-1.0);
        mesh
    }

    /// A ring about Y, 1 wide on the outside, with a tube 0.25 thick.
    pub fn torus() -> Self {
        const TUBE_SEGMENTS: u32 = SEGMENTS / 2;
        let mut mesh = Self::default().named("torus");
        mesh.add_lathe((0..=TUBE_SEGMENTS).map(|step| {
            let normal = on_circle(step, TUBE_SEGMENTS);
            Ring { position: DVec2::X * 0.375 + normal * 0.125, normal, v: f64::from(step) / f64::from(TUBE_SEGMENTS) }
        }));
        mesh
    }

    fn add_vertex(&mut self, position: Vec3, normal: Vec3, uv: Vec2) {
        self.positions.push(position);
        self.normals.push(normal);
        self.uvs[0].push(uv);
    }

    fn add_square(&mut self, center: Vec3, normal: Vec3, up: Vec3) {
        let (first, right) = (self.positions.len() as u32, up.cross(normal));
        for uv in [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO] {
            self.add_vertex(center + right * (uv.x - 0.5) + up * (0.5 - uv.y), normal, uv);
        }
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }

    /// The surface swept by a straight line from one radius and height to another.
    fn add_band(&mut self, from: [f64; 2], to: [f64; 2]) {
        let (from, to) = (DVec2::from(from), DVec2::from(to));
        let normal = (to - from).perp().normalize();
        self.add_lathe([Ring { position: from, normal, v: 0.0 }, Ring { position: to, normal, v: 1.0 }]);
    }

    /// The top (`side` is 1) or bottom (-1) of a unit shape. An image lies flat on it, as on the cube.
    fn add_disc(&mut self, side: f64) {
        let first = self.positions.len();
        let (center, rim) = ([0.0, 0.5 * side], [0.5, 0.5 * side]);
        if side > 0.0 {
            self.add_band(center, rim)
        } else {
            self.add_band(rim, center)
        }
        for (uv, position) in self.uvs[0].iter_mut().zip(&self.positions).skip(first) {
            *uv = Vec2::new(position.x, position.z * side as f32) + 0.5;
        }
        self.tangents[first..].fill([1.0, 0.0, 0.0, 1.0]);
    }

    fn add_lathe(&mut self, profile: impl IntoIterator<Item = Ring>) {
        let mut radius_above = None;
        for Ring { position, normal, v } in profile {
            let first = self.positions.len() as u32;
            for step in 0..=SEGMENTS {
                // The seam is at the back.
                let around = -on_circle(step, SEGMENTS);
                let turn =
                    |point: DVec2| Vec3::new((around.x * point.x) as f32, point.y as f32, (around.y * point.x) as f32);
                self.add_vertex(turn(position), turn(normal), Vec2::new(step as f32 / SEGMENTS as f32, v as f32));
                self.tangents.push([around.y as f32, 0.0, -around.x as f32, 1.0]);
            }
            if let Some(radius_above) = radius_above.replace(position.x) {
                for below in first..first + SEGMENTS {
                    let above = below - (SEGMENTS + 1);
                    // Next to the axis, one triangle of each pair has no area.
                    if position.x > 0.0 {
                        self.indices.extend([above, below, below + 1]);
                    }
                    if radius_above > 0.0 {
                        self.indices.extend([above, below + 1, above + 1]);
                    }
                }
            }
        }
    }
}

/// The sine and cosine of `step / steps` of a turn, exact at each quarter so that seams and poles close.
fn on_circle(step: u32, steps: u32) -> DVec2 {
    let point = DVec2::from((TAU * f64::from(step) / f64::from(steps)).sin_cos());
    if (4 * step).is_multiple_of(steps) { point.round() } else { point }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::f32::consts::PI;

    use super::*;

    /// Each closed shape, with its height and its volume.
    fn solids() -> [(Mesh, f64, f32); 5] {
        [
            (Mesh::cube(), 1.0, 1.0),
            (Mesh::sphere(), 1.0, PI / 6.0),
            (Mesh::cylinder(), 1.0, PI / 4.0),
            (Mesh::cone(), 1.0, PI / 12.0),
            (Mesh::torus(), 0.25, 2.0 * PI * PI * 0.375 * 0.125 * 0.125),
        ]
    }

    fn triangles<T: Copy>(mesh: &Mesh, attribute: &[T]) -> Vec<[T; 3]> {
        mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|i| attribute[i as usize])).collect()
    }

    #[test]
    fn quad_faces_z_with_an_upright_image() {
        let quad = Mesh::quad();
        let corners = [[-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [0.5, 0.5, 0.0], [-0.5, 0.5, 0.0]];
        assert_eq!(quad.positions, corners.map(Vec3::from));
        assert_eq!(quad.uvs[0], [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]].map(Vec2::from));
        assert_eq!(quad.normals, [Vec3::Z; 4]);
        assert_eq!(quad.indices, [0, 1, 2, 0, 2, 3]);
    }

    #[test]
    fn solids_are_centred_one_wide_and_hold_their_volume() {
        for (mesh, height, volume) in solids() {
            let half = glam::DVec3::new(0.5, height / 2.0, 0.5);
            assert_eq!((mesh.bounds().min, mesh.bounds().max), (-half, half), "{:?}", mesh.name);
            let held: f32 = triangles(&mesh, &mesh.positions).iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
            assert!((0.99..1.0001).contains(&(held / volume)), "{:?} holds {held}, not {volume}", mesh.name);
        }
    }

    #[test]
    fn tangents_point_to_the_right_of_the_image() {
        for mesh in [Mesh::sphere(), Mesh::cylinder(), Mesh::cone(), Mesh::torus()] {
            let attributes = triangles(&mesh, &mesh.tangents).into_iter().zip(triangles(&mesh, &mesh.uvs[0]));
            for ([a, b, c], (tangents, [s, t, u])) in triangles(&mesh, &mesh.positions).into_iter().zip(attributes) {
                let right = ((b - a) * (u - s).y - (c - a) * (t - s).y) / (t - s).perp_dot(u - s);
                assert!(
                    tangents.iter().all(|it| Vec3::from_slice(it).dot(right.normalize()) > 0.98),
                    "{:?}",
                    mesh.name
                );
            }
        }
    }

    #[test]
    fn solids_have_no_cracks() {
        for (mesh, ..) in solids() {
            let mut edges = HashMap::new();
            for triangle in triangles(&mesh, &mesh.positions) {
                // Adding zero turns -0 into 0.
                let [a, b, c] = triangle.map(|corner| (corner + 0.0).to_array().map(f32::to_bits));
                [(a, b), (b, c), (c, a)].into_iter().for_each(|edge| *edges.entry(edge).or_insert(0) += 1);
            }
            assert!(edges.keys().all(|&(a, b)| edges.get(&(b, a)) == Some(&1)), "{:?}", mesh.name);
        }
    }

    #[test]
    fn normals_agree_with_faces_and_images_are_not_mirrored() {
        for (mesh, ..) in solids() {
            let attributes = triangles(&mesh, &mesh.normals).into_iter().zip(triangles(&mesh, &mesh.uvs[0]));
            for ([a, b, c], (normals, [s, t, u])) in triangles(&mesh, &mesh.positions).into_iter().zip(attributes) {
                let face = (b - a).cross(c - a).normalize();
                assert!(normals.iter().all(|n| n.is_normalized() && n.dot(face) > 0.98), "{:?}", mesh.name);
                assert!((t - s).perp_dot(u - s) < 0.0, "{:?}", mesh.name);
            }
        }
    }
}
