//! A view's order, against the ordering rules written as a plain comparison.

use proptest::prelude::*;
use scumble_scene::glam::DVec3;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Merging, Ordered, Orderer, Phase, Shown};
use scumble_scene::{
    BlendedSort, Camera, Color, Flags, Material, Mesh, Node, OpaqueSort, Scene, SortPoint, StepPose, View,
};

use crate::support::{seeded, stage};

#[derive(Debug, Clone, Copy)]
struct Thing {
    /// Chooses the mesh and the draw state.
    kind: usize,
    render_layer: i16,
    order: i32,
    distance: i32,
    bias: i32,
    layers: u32,
}

fn things() -> impl Strategy<Value = Vec<Thing>> {
    let thing = (0..4usize, -1..1i16, -1..1i32, 5..12i32, -1..2i32, 1..4u32);
    let thing = thing.prop_map(|(kind, render_layer, order, distance, bias, layers)| Thing {
        kind,
        render_layer,
        order,
        distance,
        bias,
        layers,
    });
    prop::collection::vec(thing, 0..40)
}

fn scene_of(things: &[Thing], alpha: f32) -> Scene {
    let mut scene = Scene::new();
    let meshes = [Mesh::cube(), Mesh::quad()].map(|mesh| scene.add_mesh(mesh).unwrap());
    for (i, thing) in things.iter().enumerate() {
        // Every material has a colour of its own, which is data and must not split a batch.
        let material = Material::new([i as f32, 0.0, 0.0, alpha]).double_sided(thing.kind >= 2);
        let node = Node::mesh(meshes[thing.kind % 2], scene.add_material(material).unwrap());
        let node = node.at([0.0, 0.0, -f64::from(thing.distance)]).sort_bias(thing.bias as f32).layers(thing.layers);
        scene.add(node.render_layer(thing.render_layer).order(thing.order)).unwrap();
    }
    scene
}

/// Sorts by render layer, explicit order, then optionally the first of a kind, then depth times `direction`.
fn expected(things: &[Thing], by_state: bool, direction: i32) -> Vec<u32> {
    let group = |thing: &Thing| (thing.render_layer, thing.order, thing.kind);
    let mut order: Vec<u32> = (0..things.len() as u32).filter(|&i| things[i as usize].layers & 1 != 0).collect();
    order.sort_by_key(|&i| {
        let thing = &things[i as usize];
        let first = things.iter().position(|other| by_state && group(other) == group(thing));
        (thing.render_layer, thing.order, first, (thing.distance + thing.bias) * direction)
    });
    order
}

fn sorted(scene: &Scene, view: &View, phase: Phase) -> Vec<u32> {
    let (posed, frame) = (scene.posed(StepPose::Interpolated), view.frame(scene).unwrap());
    Orderer::default()
        .sorted(&posed, (view, &frame, &Shown::default()), (phase, Merging::Pieces), scene.render_list().items(phase))
        .indices
        .to_vec()
}

fn fixed<'a>(orderer: &'a mut Orderer, scene: &Scene, view: &View) -> Ordered<'a> {
    orderer.fixed(scene, view, scene.render_list().items(Phase::Opaque))
}

/// The items in the order that the batches draw them.
fn drawn(ordered: Ordered<'_>) -> Vec<u32> {
    ordered.batches.iter().flat_map(|batch| batch.range.clone()).map(|i| ordered.indices[i as usize]).collect()
}

fn view() -> View {
    View::new(Camera::default(), [64, 64])
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_sort_mode_follows_the_rules(things in things(), batching: bool) {
        let mut base = view().layers(1);
        base.batching = batching;
        let opaque = |sort| (Phase::Opaque, base.clone().opaque_sort(sort));
        let blended = |sort| (Phase::Blended, base.clone().blended_sort(sort));
        for ((phase, view), by_state, direction) in [
            (opaque(OpaqueSort::Submission), false, 0),
            (opaque(OpaqueSort::State), true, 0),
            (opaque(OpaqueSort::FrontToBack), true, 1),
            (opaque(OpaqueSort::BackToFront), true, -1),
            (blended(BlendedSort::Submission), false, 0),
            (blended(BlendedSort::Depth), false, -1),
            (blended(BlendedSort::StateThenDepth), true, -1),
        ] {
            let scene = scene_of(&things, if phase == Phase::Opaque { 1.0 } else { 0.5 });
            let expected = expected(&things, by_state, direction);
            prop_assert_eq!(&sorted(&scene, &view, phase), &expected);
            prop_assert_eq!(view.has_fixed_order(phase), direction == 0);
            if direction == 0 && phase == Phase::Opaque {
                let mut expected = expected;
                // Clusters settle ties by rank, so all of one state are drawn where the first of them is.
                if by_state && batching {
                    let state = |i: u32| (things[i as usize].render_layer, things[i as usize].kind / 2);
                    let before = expected.clone();
                    expected.sort_by_key(|&i| before.iter().position(|&other| state(other) == state(i)));
                }
                prop_assert_eq!(drawn(fixed(&mut Orderer::default(), &scene, &view)), expected);
            }
        }
    }
}

#[test]
fn explicit_order_can_rank_below_depth() {
    let thing = |distance, order| Thing { kind: 0, render_layer: 0, order, distance, bias: 0, layers: 1 };
    let scene = scene_of(&[thing(9, 1), thing(9, 0), thing(5, -1)], 0.5);
    let mut view = view();
    assert_eq!(sorted(&scene, &view, Phase::Blended), [2, 1, 0]);
    view.order_below_depth = true;
    assert_eq!(sorted(&scene, &view, Phase::Blended), [1, 0, 2]);
}

#[test]
fn depth_is_measured_at_the_centre_or_the_origin_and_far_from_the_worlds() {
    let (mut scene, cube, material) = stage();
    let mut reaching = Mesh::cube();
    reaching.positions.iter_mut().for_each(|position| position.z -= 0.002);
    let reaching = scene.add_mesh(reaching).unwrap();
    let eye = DVec3::new(-2.3e6, 5.4e6, 2.5e6);
    for (mesh, distance) in [(reaching, 5.0), (cube, 5.001)] {
        scene.add(Node::mesh(mesh, material).at(eye - DVec3::Z * distance).tint(Color::RED.with_alpha(0.5))).unwrap();
    }
    let mut view = view();
    view.camera.position = eye;
    assert_eq!(sorted(&scene, &view, Phase::Blended), [0, 1]);
    view.sort_point = SortPoint::Origin;
    assert_eq!(sorted(&scene, &view, Phase::Blended), [1, 0]);
}

#[test]
fn only_an_exemption_from_batching_splits_a_draw() {
    for (flags, draws) in [(Flags::NO_CULLING, 1), (Flags::NO_BATCHING, 3)] {
        let (mut scene, mesh, material) = stage();
        for i in 0..5 {
            let node = Node::mesh(mesh, material).at([0.0, 0.0, -5.0]);
            scene.add(if i == 2 { node.flags(flags) } else { node }).unwrap();
        }
        assert_eq!(fixed(&mut Orderer::default(), &scene, &view()).batches.len(), draws);
        assert_eq!(scene.plan(&view()).unwrap().draws, draws);
    }
}

#[test]
fn small_items_use_coarser_levels() {
    let (mut scene, _, material) = stage();
    let mesh = scene.add_mesh(Mesh::cube().with_lod(0.1, [0, 1, 2])).unwrap();
    for distance in [500.0, 5.0] {
        scene.add(Node::mesh(mesh, material).at([0.0, 0.0, -distance])).unwrap();
    }
    let mut view = view();
    assert_eq!(scene.plan(&view).unwrap().triangles, 13);
    let mut orderer = Orderer::default();
    let batches = fixed(&mut orderer, &scene, &view).batches;
    assert_eq!(
        batches.iter().map(|batch| (batch.range.clone(), batch.lod)).collect::<Vec<_>>(),
        [(0..2, 0), (0..2, 1)]
    );
    view.lod = false;
    assert_eq!(scene.plan(&view).unwrap().triangles, 24);
}
