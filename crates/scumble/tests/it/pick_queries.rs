//! Radii, areas, viewports and tickets.

use scumble::glam::Vec2;
use scumble::*;

use crate::support::*;

/// Through a view of 64 × 64 pixels in which a pixel is a unit, the world position of a point of the image.
fn at_pixel(x: f64, y: f64, z: f64) -> [f64; 3] {
    [x - 32.0, 32.0 - y, z]
}

/// Adds a square of `side` pixels around a point of that image.
fn add_square(scene: &mut Scene, [x, y, z]: [f64; 3], side: f32) -> NodeId {
    add(scene, Mesh::quad(), Material::default(), |node| node.at(at_pixel(x, y, z)).scaled([side; 3]))
}

fn nodes(selection: Result<Vec<Selected>>) -> Vec<NodeId> {
    selection.unwrap().iter().map(|selected| selected.node).collect()
}

/// Records a pick into an encoder that is not yet submitted.
fn ask(headless: &mut Headless, scene: &Scene, pixel: [u32; 2]) -> (Ticket<Option<Hit>>, wgpu::CommandEncoder) {
    let mut encoder = headless.device().create_command_encoder(&Default::default());
    (headless.renderer_mut().pick(&mut encoder, scene, &flat_view(64.0), pixel).unwrap(), encoder)
}

// case: pick-thin
#[test]
fn within_a_radius_points_outrank_lines_and_lines_outrank_surfaces() {
    let mut scene = Scene::new();
    let wall = add_square(&mut scene, [32.0, 32.0, -1.0], 64.0);
    let mut thin = |topology, corners: &[[f32; 3]], x| {
        let mesh = Mesh::new(corners.iter().copied(), 0..corners.len() as u32).with_topology(topology);
        add(&mut scene, mesh, Material::default(), |node| node.at(at_pixel(x, 20.5, 0.0)))
    };
    let line = thin(Topology::Lines, &[[0.0, -10.0, 0.0], [0.0, 10.0, 0.0]], 23.5);
    let point = thin(Topology::Points, &[[0.0; 3]], 13.5);
    let (mut renderer, view) = (headless(), flat_view(64.0));
    for (radius, expected) in [
        (2.0, (wall, HitKind::Surface, [20, 20])),
        (5.0, (line, HitKind::Line, [23, 20])),
        (8.0, (point, HitKind::Point, [13, 20])),
    ] {
        let hit = renderer.pick(&scene, &view, PickQuery::pixel([20, 20]).radius(radius)).unwrap().unwrap();
        assert_eq!((hit.node, hit.kind, hit.pixel), expected);
    }
    let all = renderer.pick_all(&scene, &view, PickQuery::pixel([20, 20]).radius(8.0)).unwrap();
    let all: Vec<_> = all.iter().map(|hit| (hit.node, hit.kind, hit.pixel[0])).collect();
    assert_eq!(all, [(point, HitKind::Point, 13), (line, HitKind::Line, 23), (wall, HitKind::Surface, 20)]);
}

#[test]
fn among_surfaces_the_closest_to_the_cursor_wins_and_not_the_nearest() {
    let mut scene = Scene::new();
    let (_, closer) = (add_square(&mut scene, [15.0, 20.0, 3.0], 2.0), add_square(&mut scene, [24.0, 20.0, -3.0], 2.0));
    let (mut renderer, view) = (headless(), flat_view(64.0));
    let mut within = |radius| renderer.pick(&scene, &view, PickQuery::pixel([20, 20]).radius(radius)).unwrap();
    assert_eq!([2.9, 9.0].map(|radius| within(radius).map(|hit| hit.node)), [None, Some(closer)]);
}

// case: pick-hidpi
#[test]
fn logical_positions_reach_each_corner_of_a_viewport_at_any_scale() {
    let mut scene = Scene::new();
    let corners = [[1.0, 1.0], [63.0, 1.0], [1.0, 63.0], [63.0, 63.0]];
    let markers = corners.map(|[x, y]| add_square(&mut scene, [x, y, 0.0], 2.0));
    let mut renderer = headless();
    for scale in [1.0, 1.25, 2.0] {
        let view = flat_view(64.0).viewport([200.0, 100.0], [64.0, 64.0], scale);
        let origin = Vec2::new(200.0, 100.0);
        let mut pick = |query| renderer.pick(&scene, &view, query).unwrap().map(|hit| hit.node);
        for (corner, marker) in
            corners.map(|corner| Vec2::from(corner.map(|side| side as f32))).into_iter().zip(markers)
        {
            let outwards = (corner - 32.0).signum();
            assert_eq!(pick(PickQuery::at(origin + corner + 0.9 * outwards)), Some(marker));
            assert_eq!(pick(PickQuery::at(origin + corner + 1.1 * outwards).radius(5.0)), None);
            let beside = PickQuery::at(origin + corner - 4.0 * outwards);
            assert_eq!([pick(beside.radius(3.0)), pick(beside.radius(6.0))], [None, Some(marker)]);
        }
        let top = SelectQuery::rectangle([0.0, 0.0], origin + Vec2::new(70.0, 10.0));
        assert_eq!(nodes(renderer.select(&scene, &view, &top)), markers[..2]);
    }
}

#[test]
fn an_area_gives_what_shows_in_it_or_what_is_covered_too() {
    let mut scene = Scene::new();
    let covered = add_square(&mut scene, [10.0, 10.0, -1.0], 4.0);
    let cover = add_square(&mut scene, [10.0, 10.0, 0.0], 8.0);
    let (corner, covered_corner) =
        (add_square(&mut scene, [28.0, 28.0, 0.0], 4.0), add_square(&mut scene, [28.0, 28.0, -1.0], 2.0));
    add_square(&mut scene, [32.0, 10.0, 0.0], 4.0);
    let switched_off = add_square(&mut scene, [10.0, 10.0, 1.0], 4.0);
    scene.set_visible(switched_off, false).unwrap();
    let rectangle = SelectQuery::rectangle([30.0, 30.0], [2.0, 2.0]);
    let triangle = SelectQuery::lasso([[2.0, 2.0], [30.0, 2.0], [2.0, 30.0]]);
    let view = flat_view(64.0);
    for path in [RasterPath::Hardware, RasterPath::Compute] {
        let mut renderer = headless_with(Settings::default().raster_path(path));
        let mut select =
            |query: &SelectQuery, all| nodes(renderer.select(&scene, &view, &query.clone().hidden_too(all)));
        assert_eq!(select(&rectangle, false), [cover, corner]);
        assert_eq!(select(&rectangle, true), [covered, cover, corner, covered_corner]);
        assert_eq!(select(&triangle, false), [cover]);
        assert_eq!(select(&triangle, true), [covered, cover]);
        assert_eq!(select(&SelectQuery::lasso([[5.0, 5.0]]), true), []);
    }
}

#[test]
fn queries_pass_through_other_layers_and_unpickable_subtrees() {
    let mut scene = Scene::new();
    let squares = [0.0, 1.0, 2.0, 3.0].map(|z| add_square(&mut scene, [32.0, 32.0, z], 8.0));
    for (square, layers) in squares.into_iter().zip([0b001, 0b011, 0b100, 0b111]) {
        scene.update_properties(square, |properties| properties.layers = Some(layers)).unwrap();
    }
    let unpickable = scene.add(Node::empty().pickable(false)).unwrap();
    scene.set_parent(squares[3], Some(unpickable)).unwrap();
    for path in [RasterPath::Hardware, RasterPath::Compute] {
        let mut renderer = headless_with(Settings::default().raster_path(path));
        for (seen, asked, expected) in
            [(0b111, 0b111, &[2, 1, 0][..]), (0b111, 0b001, &[1, 0]), (0b010, 0b101, &[1]), (0b111, 0, &[])]
        {
            let (view, query) = (flat_view(64.0).layers(seen), PickQuery::pixel([32, 32]).layers(asked));
            let expected: Vec<NodeId> = expected.iter().map(|&i| squares[i]).collect();
            assert_eq!(renderer.pick(&scene, &view, query).unwrap().map(|hit| hit.node).as_ref(), expected.first());
            let all = renderer.pick_all(&scene, &view, query).unwrap();
            assert_eq!(all.iter().map(|hit| hit.node).collect::<Vec<_>>(), expected);
        }
    }
}

#[test]
fn a_deep_pick_loses_none_of_thousands_of_layers_even_behind_the_eye() {
    let mut scene = Scene::new();
    let stack = (0..5000).map(|i| Instance::at([0.0, 0.0, 10.0 - f64::from(i) / 100.0]));
    let node = add(&mut scene, Mesh::cube(), Material::default().double_sided(true), |node| node.instances(stack));
    let mut view = flat_view(16.0);
    view.camera.projection.near = Some(-10.0);
    let mut renderer = headless();
    let hits = renderer.pick_all(&scene, &view, [32, 32]).unwrap();
    assert_eq!(hits.len(), 5000);
    for (i, hit) in (0..).zip(hits) {
        assert!(
            hit.node == node && hit.instance == Some(i) && (hit.depth - (i as f32 / 100.0 - 5.5)).abs() < 1e-3,
            "{hit:?}"
        );
    }
    let everything = SelectQuery::rectangle([32.0, 32.0], [32.0, 32.0]).hidden_too(true);
    assert!(
        renderer.select(&scene, &view, &everything).unwrap().iter().map(|one| one.instance).eq((0..5000).map(Some))
    );
}

// case: pick-race
#[test]
fn each_ticket_answers_for_the_frame_that_it_asked_about() {
    let mut scene = Scene::new();
    let mut renderer = headless();
    let mut pending = Vec::new();
    for _ in 0..20 {
        let node = add_square(&mut scene, [32.0, 32.0, 0.0], 8.0);
        let (mut ticket, encoder) = ask(&mut renderer, &scene, [32, 32]);
        assert!(ticket.poll().is_none(), "nothing is submitted yet");
        renderer.queue().submit([encoder.finish()]);
        pending.push((node, ticket));
        // The next node takes this one's slot and id.
        scene.remove(node).unwrap();
    }
    add_square(&mut scene, [32.0, 32.0, 0.0], 8.0);
    renderer.render(&scene, &flat_view(64.0)).unwrap();
    drop((scene, renderer));
    for (node, ticket) in pending.into_iter().rev() {
        assert_eq!(pollster::block_on(ticket).unwrap().unwrap().node, node);
    }
}

#[test]
fn queries_in_one_encoder_do_not_disturb_each_other() {
    let mut scene = Scene::new();
    let squares = [10, 30, 50].map(|x| (x, add_square(&mut scene, [f64::from(x), 32.0, 0.0], 8.0)));
    let (mut renderer, view) = (headless_with(Settings::default().draw_path(DrawPath::Indirect)), flat_view(64.0));
    let mut encoder = renderer.device().create_command_encoder(&Default::default());
    let tickets = squares.map(|(x, _)| renderer.renderer_mut().pick_all(&mut encoder, &scene, &view, [x, 32]).unwrap());
    renderer.queue().submit([encoder.finish()]);
    for (mut ticket, (_, node)) in tickets.into_iter().zip(squares) {
        let hits = pollster::block_on(&mut ticket).unwrap();
        assert_eq!((hits.len(), hits[0].node), (1, node));
        assert!(ticket.poll().is_none(), "an answer is given once");
    }
}

#[test]
fn a_dropped_encoder_fails_its_ticket_and_no_later_one() {
    let mut scene = Scene::new();
    let node = add_square(&mut scene, [32.0, 32.0, 0.0], 8.0);
    let mut renderer = headless();
    let (ticket, _) = ask(&mut renderer, &scene, [32, 32]);
    assert!(matches!(pollster::block_on(ticket), Err(Error::NoAnswer { .. })));
    let (mut answered, _) = ask(&mut renderer, &scene, [32, 32]);
    assert!(pollster::block_on(&mut answered).is_err());
    assert!(pollster::block_on(answered).unwrap_err().to_string().contains("answered already"));
    assert_eq!(renderer.pick(&scene, &flat_view(64.0), [32, 32]).unwrap().unwrap().node, node);
}

// case: device-lost
#[test]
fn a_pending_pick_fails_when_its_device_is_destroyed() {
    let mut scene = Scene::new();
    let node = add_square(&mut scene, [32.0, 32.0, 0.0], 8.0);
    let (mut doomed, view) = (Headless::new().unwrap(), flat_view(64.0));
    let before = doomed.render_linear(&scene, &view).unwrap();
    let (ticket, encoder) = ask(&mut doomed, &scene, [32, 32]);
    doomed.queue().submit([encoder.finish()]);
    doomed.device().destroy();
    assert!(matches!(pollster::block_on(ticket), Err(Error::Device { .. })));
    assert!(matches!(doomed.pick(&scene, &view, [32, 32]), Err(Error::Device { .. })));

    let mut next = headless();
    assert_same(&next.render_linear(&scene, &view).unwrap(), &before);
    assert_eq!(next.pick(&scene, &view, [32, 32]).unwrap().unwrap().node, node);
}

#[test]
fn empty_scenes_and_views_have_no_hits_and_impossible_views_are_errors() {
    let (mut renderer, scene, mut view) = (headless(), Scene::new(), flat_view(64.0));
    assert_eq!(renderer.pick_all(&scene, &view, [3, 3]).unwrap(), []);
    view.size = [0, 64];
    assert_eq!(renderer.pick(&scene, &view, [0, 0]).unwrap(), None);
    assert!(renderer.labels(&scene, &view).unwrap().depths().is_empty());
    view.size = [u32::MAX; 2];
    let everything = SelectQuery::rectangle(Vec2::ZERO, Vec2::INFINITY);
    assert!(matches!(renderer.select(&scene, &view, &everything), Err(Error::TooLarge { .. })));
    assert!(matches!(renderer.pick(&scene, &flat_view(-1.0), [999, 0]), Err(Error::Scene(_))));
}
