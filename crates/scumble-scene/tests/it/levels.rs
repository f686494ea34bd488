//! Whichever clusters a view takes from a hierarchy, they close up, and stay within their error of the mesh.

use std::collections::HashMap;
use std::f32::consts::TAU;

use scumble_scene::glam::Vec3;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Deviation, Hierarchy};
use scumble_scene::{Mesh, Scene};

/// A closed, bumpy ring about 1 wide. With `is_faceted`, no two triangles share a vertex.
fn ring(side: u32, is_faceted: bool) -> Mesh {
    let grid = || (0..side).flat_map(|i| (0..side).map(move |j| (i, j)));
    let positions = Vec::from_iter(grid().map(|(i, j)| {
        let [u, v] = [i, j].map(|step| step as f32 / side as f32 * TAU);
        let tube = 0.14 + 0.04 * (5.0 * u).sin() * (3.0 * v).cos();
        Vec3::new(u.cos(), 0.0, u.sin()) * (0.33 + tube * v.cos()) + Vec3::Y * tube * v.sin()
    }));
    let corners = [(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)];
    let indices = grid().flat_map(|(i, j)| corners.map(|(di, dj)| (i + di) % side * side + (j + dj) % side));
    match is_faceted {
        true => Mesh::new(indices.map(|index| positions[index as usize]), 0..6 * side * side),
        false => Mesh::new(positions, indices),
    }
}

/// The triangles for an eye that allows an error of `angle` times the distance.
fn seen_from(mesh: &Mesh, hierarchy: &Hierarchy, eye: Vec3, angle: f32) -> Vec<[Vec3; 3]> {
    let is_fine = |it: Deviation| it.error <= angle * (it.sphere.truncate().distance(eye) - it.sphere.w).max(0.0);
    let own: &[[u32; 3]] = mesh.indices.as_chunks().0;
    let mut triangles = Vec::new();
    for (level, clusters) in hierarchy.levels.iter().enumerate() {
        for cluster in clusters.iter().filter(|cluster| is_fine(cluster.own) && !is_fine(cluster.coarser)) {
            let places = cluster.first as usize..(cluster.first + cluster.count) as usize;
            let corners = |i| if level == 0 { own[hierarchy.order[i] as usize] } else { hierarchy.triangles[i] };
            triangles.extend(places.map(|i| corners(i).map(|index| mesh.positions[index as usize])));
        }
    }
    triangles
}

fn with_hierarchy(mesh: Mesh, check: impl FnOnce(&Mesh, &Hierarchy)) {
    let mut scene = Scene::new();
    let id = scene.add_mesh(mesh).unwrap();
    let stored = scene.mesh_arena().at(id.index()).unwrap();
    check(&stored.value.mesh, stored.value.hierarchy().unwrap());
}

/// By sampling, so it is a little too much.
fn distance_to(point: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
    const STEPS: u32 = 40;
    let weights = (0..=STEPS).flat_map(|i| (0..=STEPS - i).map(move |j| [i, j].map(|it| it as f32 / STEPS as f32)));
    weights.map(|[u, v]| point.distance(a + (b - a) * u + (c - a) * v)).fold(f32::MAX, f32::min)
}

#[test]
fn a_closed_mesh_stays_closed_at_every_mix_of_levels() {
    for is_faceted in [false, true] {
        with_hierarchy(ring(110, is_faceted), |mesh, hierarchy| {
            let (mut random, mut counts) = (fastrand::Rng::with_seed(1), Vec::new());
            for step in 0..24 {
                let eye = Vec3::from_array([(); 3].map(|()| random.f32() - 0.5)) * 2.0;
                let triangles = seen_from(mesh, hierarchy, eye, 1e-4 * 1.7_f32.powi(step));
                // Each edge is walked as often one way as the other.
                let mut walks = HashMap::<_, i32>::new();
                for [a, b, c] in triangles.iter().map(|corners| corners.map(|it| it.to_array().map(f32::to_bits))) {
                    for (from, to) in [(a, b), (b, c), (c, a)] {
                        *walks.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
                    }
                }
                assert!(walks.values().all(|&balance| balance == 0), "a crack in step {step}");
                counts.push(triangles.len());
            }
            counts.push(seen_from(mesh, hierarchy, Vec3::X * 100.0, 1.0).len());
            assert!(counts[0] > 20_000 && (1..200).contains(&counts[24]), "{counts:?}");
            assert!(counts.iter().any(|count| (1000..10_000).contains(count)), "{counts:?}");
        });
    }
}

#[test]
fn no_vertex_is_farther_from_a_level_than_its_error() {
    with_hierarchy(ring(80, false), |mesh, hierarchy| {
        let eye = Vec3::Y * 1000.0;
        for error in [0.003, 0.01, 0.04] {
            let triangles = seen_from(mesh, hierarchy, eye, error / 1000.0);
            assert!(triangles.len() < mesh.triangle_count() * 3 / 4, "{} within {error}", triangles.len());
            for &point in mesh.positions.iter().step_by(7) {
                let may_be_near =
                    |[a, b, c]: &&[Vec3; 3]| point.distance(point.clamp(a.min(*b).min(*c), a.max(*b).max(*c))) <= error;
                let mut near = triangles.iter().filter(may_be_near);
                assert!(near.any(|&triangle| distance_to(point, triangle) <= error), "{point} within {error}");
            }
        }
    });
}
