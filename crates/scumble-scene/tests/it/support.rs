//! What several test modules share.

use proptest::test_runner::{Config, RngSeed};
use scumble_scene::glam::{DAffine3, DVec3};
use scumble_scene::internal::Phase;
use scumble_scene::internal::methods::*;
use scumble_scene::{Material, MaterialId, Mesh, MeshId, Node, NodeId, Scene, Transform};

/// A scene with one cube mesh and one opaque material, and no nodes.
pub fn stage() -> (Scene, MeshId, MaterialId) {
    let mut scene = Scene::new();
    let mesh = scene.add_mesh(Mesh::cube()).unwrap();
    let material = scene.add_material(Material::default()).unwrap();
    (scene, mesh, material)
}

pub fn add_empties<const N: usize>(scene: &mut Scene) -> [NodeId; N] {
    std::array::from_fn(|_| scene.add(Node::empty()).unwrap())
}

pub fn at_x(x: f64) -> Transform {
    Transform::from_translation([x, 0.0, 0.0])
}

pub fn world_x(scene: &Scene, node: NodeId) -> f64 {
    scene.world_transform(node).unwrap().translation.x
}

/// The slots of the opaque items, in traversal order.
pub fn drawn_slots(scene: &Scene) -> Vec<u32> {
    scene.render_list().items(Phase::Opaque).iter().map(|item| item.slot).collect()
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0x5C_0B1E), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub fn assert_near(found: DVec3, expected: impl Into<DVec3>) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, 1e-5), "{found} is not {expected}");
}

#[track_caller]
pub fn assert_same_matrix(found: DAffine3, expected: DAffine3) {
    let largest = expected.to_cols_array().iter().fold(1.0, |most, value| value.abs().max(most));
    assert!(found.abs_diff_eq(expected, 1e-5 * largest), "{found} is not {expected}");
}
