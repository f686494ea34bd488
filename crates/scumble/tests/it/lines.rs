//! Lines: widths, caps, joins, dashes, colours and picks.
//!
//! Most tests look through a lens in which a unit is a pixel, so that the point (x, y) is at pixel (32 + x, 32 - y).

use scumble::glam::{DVec2, DVec3, Vec2, Vec3};
use scumble::*;

use crate::support::*;
use crate::transparency::MODES;

/// A scene of one node.
pub fn scene_of(node: Node) -> Scene {
    let mut scene = Scene::new();
    scene.add(node).unwrap();
    scene
}

/// The pixel whose lower left corner is at a point, in a view where a unit is a pixel.
pub fn at(image: &LinearImage, x: i32, y: i32) -> [f32; 4] {
    image.pixel([(32 + x) as u32, (31 - y) as u32]).unwrap()
}

fn flat(points: &[[f32; 2]]) -> Vertices {
    Vertices::new(points.iter().map(|&[x, y]| [x, y, 0.0]))
}

fn draw(headless: &mut Headless, lines: Lines) -> LinearImage {
    headless.render_linear(&scene_of(Node::lines(lines)), &flat_view(64.0)).unwrap()
}

/// The number of pixels of a column that are not black.
fn thickness(image: &LinearImage, column: u32) -> usize {
    (0..image.size()[1]).filter(|&row| image.pixel([column, row]).unwrap()[..3] != [0.0; 3]).count()
}

#[test]
fn pixel_widths_follow_the_scale_factor_and_world_widths_the_distance_and_the_node() {
    let mut headless = headless();
    let line = Lines::strip(flat(&[[-1.0, 0.0], [1.0, 0.0]]));
    let mut thickness_of = |width: Size, distance: f64, scale: f32, scale_factor: f32| {
        let mut view = view_from([0.0, 0.0, distance]);
        (view.camera.projection, view.scale_factor) = (Projection::perspective(90f32.to_radians()), scale_factor);
        let scene = scene_of(Node::lines(line.clone().width(width)).scaled([scale; 3]));
        thickness(&headless.render_linear(&scene, &view).unwrap(), 32)
    };
    assert_eq!(thickness_of(Size::Pixels(4.0), 2.0, 1.0, 1.0), 4);
    assert_eq!(thickness_of(Size::Pixels(4.0), 8.0, 3.0, 1.0), 4);
    assert_eq!(thickness_of(Size::Pixels(4.0), 2.0, 1.0, 2.0), 8);
    // At a distance d, a unit is 32 / d pixels.
    assert_eq!(thickness_of(Size::World(0.5), 2.0, 1.0, 2.0), 8);
    assert_eq!(thickness_of(Size::World(0.5), 8.0, 1.0, 1.0), 2);
    assert_eq!(thickness_of(Size::World(0.5), 8.0, 3.0, 1.0), 6);
    assert_eq!(thickness_of(Size::World(0.001), 8.0, 1.0, 1.0), 1);
    assert_eq!(thickness_of(Size::Pixels(0.0), 8.0, 1.0, 1.0), 0);
}

#[test]
fn caps_add_nothing_a_square_or_a_disc() {
    let mut headless = headless();
    let line = Lines::strip(flat(&[[-10.0, 0.0], [10.0, 0.0]])).width(8.0);
    // 52 pixel centres lie within 4 of a pixel's corner.
    for (cap, added) in [(StrokeCap::Butt, 0), (StrokeCap::Square, 64), (StrokeCap::Round, 52)] {
        assert_eq!(covered(&draw(&mut headless, line.clone().cap(cap))), 160 + added, "{cap:?}");
    }
    let dot = Lines::strip(flat(&[[3.0, 3.0]; 3])).width(8.0);
    assert_eq!(covered(&draw(&mut headless, dot.clone())), 0);
    assert_eq!(covered(&draw(&mut headless, dot.cap(StrokeCap::Round))), 52);
}

#[test]
fn joins_fill_a_corner_with_a_square_a_quarter_disc_or_a_triangle() {
    let mut headless = headless();
    // The repeated vertex changes nothing. The two bodies cover 160 pixels each, and share 16.
    let corner = Lines::strip(flat(&[[-20.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 20.0]])).width(8.0);
    for (join, added) in [(StrokeJoin::Miter, 16), (StrokeJoin::Round, 13), (StrokeJoin::Bevel, 10)] {
        assert_eq!(covered(&draw(&mut headless, corner.clone().join(join))), 304 + added, "{join:?}");
    }
    // A right angle's miter is √2 widths long.
    assert_eq!(covered(&draw(&mut headless, corner.join(StrokeJoin::Miter).miter_limit(1.4))), 314);

    let square = flat(&[[-10.0, -10.0], [10.0, -10.0], [10.0, 10.0], [-10.0, 10.0]]);
    let frame = Lines::ring(square).width(4.0).join(StrokeJoin::Miter);
    assert_eq!(covered(&draw(&mut headless, frame)), 24 * 24 - 16 * 16);
}

// case: translucent-join
#[test]
fn a_translucent_polyline_is_no_darker_at_its_joins() {
    let mut headless = headless();
    let zigzag = flat(&[[-26.0, -20.0], [-18.0, 20.3], [-10.0, -20.0], [5.1, 18.0], [7.0, -18.0], [25.0, -15.0]]);
    let triangle = flat(&[[-20.0, -15.0], [22.0, -11.0], [-3.0, 20.0]]);
    // Its segments are a tenth as long as they are wide.
    let mut random = Random::new(3);
    let shaky =
        Vertices::new((0..80).map(|i| Vec3::X * (i as f32 * 0.6 - 24.0) + random.vector(-0.4, 0.4).with_z(0.0)));
    for lines in [Lines::strip(zigzag), Lines::ring(triangle), Lines::strip(shaky)] {
        for join in [StrokeJoin::Miter, StrokeJoin::Round, StrokeJoin::Bevel] {
            for (msaa, mode) in MODES.map(|mode| (Msaa::X4, mode)).into_iter().chain([(Msaa::Off, MODES[0])]) {
                let lines = lines.clone().width(Size::Pixels(7.0)).join(join).cap(StrokeCap::Round);
                let [solid, half] = [1.0, 0.5].map(|alpha| {
                    let scene = scene_of(Node::lines(lines.clone().color(Color::RED.with_alpha(alpha))));
                    headless.render_linear(&scene, &flat_view(64.0).msaa(msaa).transparency(mode)).unwrap()
                });
                assert!(covered(&solid) > 300);
                let pairs = solid.pixels().iter().zip(half.pixels()).map(|(solid, half)| (solid[0], half[0]));
                let wrong: Vec<_> =
                    pairs.enumerate().filter(|(_, (solid, half))| (solid / 2.0 - half).abs() > 0.005).collect();
                assert!(
                    wrong.is_empty(),
                    "{} vertices, {join:?}, {msaa:?}, {mode:?}: {wrong:?}",
                    lines.vertices().len()
                );
            }
        }
    }
}

#[test]
fn a_round_polyline_covers_what_lies_within_half_its_width() {
    let (mut headless, mut random) = (headless(), Random::new(5));
    for _ in 0..20 {
        let points: Vec<Vec3> = (0..6).map(|_| random.vector(-1.5, 1.5)).collect();
        let (view, width) = (view_from(random.vector(2.0, 3.0).as_dvec3()), random.between(1.0, 12.0));
        let lines = Lines::strip(points.clone()).width(Size::Pixels(width)).cap(StrokeCap::Round);
        let image = headless.render_linear(&scene_of(Node::lines(lines)), &view).unwrap();

        let on_screen: Vec<DVec2> =
            points.iter().map(|p| view.camera.project(p.as_dvec3(), view.size).unwrap().0).collect();
        for (index, pixel) in (0..).zip(image.pixels()) {
            let centre = DVec2::new(f64::from(index % 64), f64::from(index / 64)) + 0.5;
            let distances = on_screen.windows(2).map(|ends| {
                let (offset, span) = (centre - ends[0], ends[1] - ends[0]);
                offset.distance(span * (offset.dot(span) / span.length_squared()).clamp(0.0, 1.0))
            });
            let outside = distances.fold(f64::INFINITY, f64::min) - f64::from(width) / 2.0;
            assert!(outside.abs() < 0.02 || (pixel[0] > 0.0) == (outside < 0.0), "{centre} is {outside} outside");
        }
    }
}

// case: line-behind
#[test]
fn a_line_that_passes_behind_the_camera_keeps_its_width_up_to_the_near_plane() {
    let mut headless = headless();
    for (near, last_column) in [(0.001, 63), (2.0, 47)] {
        let mut view = view_from([0.0, 0.0, 5.0]);
        view.camera.projection = Projection::perspective(90f32.to_radians()).near(near);
        // At a distance d it is in column 32 + 32 / d.
        for ends in [[[1.0, 0.0, -27.0], [1.0, 0.0, 50.0]], [[1.0, 0.0, 50.0], [1.0, 0.0, -27.0]]] {
            let scene = scene_of(Node::lines(Lines::strip(ends).width(Size::Pixels(8.0))));
            let image = headless.render_linear(&scene, &view).unwrap();
            for column in 0..64 {
                let expected = if (33..=last_column).contains(&column) { 8 } else { 0 };
                assert_eq!(thickness(&image, column), expected, "column {column}");
            }
        }
    }
}

#[test]
fn dashes_run_on_across_joins_and_end_in_caps() {
    let mut headless = headless();
    let line = Lines::strip(flat(&[[-20.0, 0.0], [-13.0, 0.0], [20.0, 0.0]])).width(4.0);
    let row = |image: LinearImage| -> String {
        (-20..20).map(|x| if at(&image, x, 0)[0] > 0.0 { '#' } else { '.' }).collect()
    };
    let mut pattern = |lines: Lines| row(draw(&mut headless, lines));
    assert_eq!(pattern(line.clone().dashes(Dashes::world([5.0]))), "#####.....".repeat(4));
    assert_eq!(pattern(line.clone().dashes(Dashes::world([6.0, 4.0]).offset(-2.0))), "..######..".repeat(4));
    assert_eq!(pattern(line.clone().dashes(Dashes::world([5.0, 2.0, 1.0, 2.0]))), "#####..#..".repeat(4));
    assert_eq!(pattern(line.clone().dashes(Dashes::world([0.0, 10.0])).cap(StrokeCap::Round)), "##......##".repeat(4));
    // Five whole dots of 12 pixels each, whether the line ends just after the last or just before a sixth.
    for end in [21.0, 29.0] {
        let dotted = Lines::strip(flat(&[[-20.0, 0.0], [end, 0.0]])).width(4.0).cap(StrokeCap::Round);
        assert_eq!(covered(&draw(&mut headless, dotted.dashes(Dashes::world([0.0, 10.0])))), 60);
    }

    let short = Lines::strip(flat(&[[-2.0, 0.0], [2.0, 0.0]])).dashes(Dashes::pixels([3.0, 2.0]));
    let mut view = flat_view(6.4);
    view.scale_factor = 2.0;
    assert_eq!(row(headless.render_linear(&scene_of(Node::lines(short)), &view).unwrap()), "######....".repeat(4));
}

#[test]
fn colours_and_dashes_are_interpolated_in_the_scene_and_not_on_the_screen() {
    let mut view = view_from([0.0, 0.0, 5.0]);
    view.camera.projection = Projection::perspective(90f32.to_radians());
    // The centre of column c is at a distance of 32 / (c - 31.5), and the line runs from 1 to 9.
    let line = Lines::strip([[1.0, 0.0, 4.0], [1.0, 0.0, -4.0]]).with_colors([Color::RED, Color::BLUE]);
    let scene = scene_of(Node::lines(line.dashes(Dashes::world([2.0, 1.0]))));
    let image = headless().render_linear(&scene, &view).unwrap();
    for column in 36..64 {
        let along = 32.0 / (column as f32 - 31.5) - 1.0;
        let expected = if along % 3.0 < 2.0 { [1.0 - along / 8.0, 0.0, along / 8.0] } else { [0.0; 3] };
        assert_color(image.pixel([column, 32]).unwrap(), expected);
    }
}

// case: pick-thin
#[test]
fn a_thin_line_on_a_wall_is_picked_within_a_radius_with_its_segment() {
    let (mut headless, mut scene) = (headless(), Scene::new());
    let path = flat(&[[-20.0, 20.0], [3.5, 20.0], [3.5, -20.0]]);
    let line = scene.add(Node::lines(Lines::strip(path).width(Size::Pixels(1.0)))).unwrap();
    let wall = add(&mut scene, Mesh::quad(), Material::default(), |node| node.scaled([60.0; 3]));
    let (view, cursor) = (flat_view(64.0), PickQuery::pixel([32, 32]));

    assert_eq!(headless.pick(&scene, &view, cursor).unwrap().unwrap().node, wall);
    let hit = headless.pick(&scene, &view, cursor.radius(5.0)).unwrap().unwrap();
    assert_eq!((hit.node, hit.kind, hit.primitive, hit.pixel), (line, HitKind::Line, Some(1), [35, 32]));
    assert!(hit.position.distance(DVec3::new(3.5, -0.5, 0.0)) < 1e-4, "{}", hit.position);

    let dots = Points::new([[9.0, 9.0, 0.0], [-3.5, -0.5, 0.0]]).size(Size::Pixels(1.0));
    let dots = scene.add(Node::points(dots)).unwrap();
    let hit = headless.pick(&scene, &view, cursor.radius(5.0)).unwrap().unwrap();
    assert_eq!((hit.node, hit.kind, hit.primitive), (dots, HitKind::Point, Some(1)));
}

#[test]
fn a_line_goes_through_a_surface_where_their_depths_cross() {
    let mut scene =
        scene_of(Node::lines(Lines::strip([[-20.0, 0.0, -4.0], [20.0, 0.0, 4.0]]).color(Color::RED).lift(0.0)));
    add(&mut scene, Mesh::quad(), Material::unlit(Color::BLUE), |node| node.scaled([60.0; 3]));
    let image = headless().render_linear(&scene, &flat_view(64.0)).unwrap();
    assert_color(at(&image, -1, 0), [0.0, 0.0, 1.0]);
    assert_color(at(&image, 0, 0), [1.0, 0.0, 0.0]);
}

#[test]
fn a_position_that_is_not_finite_leaves_a_gap_and_keeps_the_numbers() {
    let path = flat(&[[-20.0, 0.0], [-10.0, 0.0], [f32::NAN, 0.0], [10.0, 0.0], [20.0, 0.0]]);
    let (mut headless, scene) = (headless(), scene_of(Node::lines(Lines::strip(path))));
    assert_eq!(covered(&headless.render_linear(&scene, &flat_view(64.0)).unwrap()), 40);
    assert_eq!(headless.pick(&scene, &flat_view(64.0), [47, 32]).unwrap().unwrap().primitive, Some(3));
}

#[test]
fn a_mesh_of_lines_has_its_materials_width_and_follows_its_morphs_and_joints() {
    let (mut headless, mut scene) = (headless(), Scene::new());
    let joint = scene.add(Node::empty().at([5.0, 0.0, 0.0])).unwrap();
    let mesh = Mesh::new([[-10.0, 0.0, 0.0], [0.0; 3], [10.0, 0.0, 0.0]], [0, 1, 1, 2]).with_topology(Topology::Lines);
    let mesh = mesh.with_morph_target(MorphTarget::new([[0.0, 20.0, 0.0]; 3]));
    let mesh = mesh.with_joints([[0; 4]; 3], [[1.0, 0.0, 0.0, 0.0]; 3]);
    add(&mut scene, mesh, Material::new(Color::GREEN).line_width(Size::Pixels(4.0)), |node| {
        node.morph_weights([0.5]).skin(Skin::new([(joint, glam::Mat4::IDENTITY)]))
    });
    let image = headless.render_linear(&scene, &flat_view(64.0)).unwrap();
    assert_eq!(covered(&image), 80);
    [(-5, 8), (14, 11)].into_iter().for_each(|(x, y)| assert_color(at(&image, x, y), [0.0, 1.0, 0.0]));
    let hit = headless.pick(&scene, &flat_view(64.0), PickQuery::at(Vec2::new(42.0, 22.0))).unwrap().unwrap();
    assert_eq!((hit.kind, hit.primitive), (HitKind::Line, Some(1)));
}

#[test]
fn a_grid_has_lines_at_its_spacing_anywhere_and_is_never_picked() {
    let mut headless = headless();
    let grid = Grid::default().spacing(16.0).divisions(2).width(2.0).color(Color::WHITE);
    let mut scene = scene_of(Node::grid(grid.axis_colors(Some([Color::RED, Color::BLUE]))));
    let from_above = |x: f64| {
        let camera = Camera::look_at([x, 5.0, 0.0], [x, 0.0, 0.0], DVec3::NEG_Z);
        let mut view = flat_view(64.0);
        view.camera = camera.with_projection(Projection::orthographic(64.0));
        view
    };
    let image = headless.render_linear(&scene, &from_above(0.0)).unwrap();
    assert_color(at(&image, 8, 0), [1.0, 0.0, 0.0]);
    assert_color(at(&image, 0, 8), [0.0, 0.0, 1.0]);
    for (x, strength) in [(8, 0.0), (14, 0.0), (15, 0.5), (16, 0.5), (17, 0.0), (31, 1.0)] {
        assert_color(at(&image, x, 8), [strength; 3]);
    }
    let far = headless.render_linear(&scene, &from_above(6.4e9)).unwrap();
    [(0, 1.0), (8, 0.0), (16, 0.5)].into_iter().for_each(|(x, strength)| assert_color(at(&far, x, 8), [strength; 3]));
    assert_eq!(headless.pick(&scene, &from_above(0.0), [32, 32]).unwrap(), None);

    // It shows on a floor in its plane, and not through a box on that.
    add(&mut scene, Mesh::cube(), Material::unlit(Color::GREEN), |node| {
        node.at([0.0, -1.0, 0.0]).scaled([60.0, 2.0, 60.0])
    });
    add(&mut scene, Mesh::cube(), Material::unlit(Color::YELLOW), |node| node.scaled([4.0; 3]));
    let image = headless.render_linear(&scene, &from_above(0.0)).unwrap();
    assert_color(at(&image, 8, 0), [1.0, 0.0, 0.0]);
    assert_color(at(&image, 0, 0), [1.0, 1.0, 0.0]);
}

#[test]
fn a_clip_cuts_lines_and_their_picks() {
    let (mut headless, mut scene) = (headless(), Scene::new());
    let panel = scene.add(Node::empty().clip(Path::rect([20.0; 2]))).unwrap();
    let line = scene.add_child(panel, Node::lines(Lines::strip(flat(&[[-30.0, 0.0], [30.0, 0.0]])))).unwrap();
    assert_eq!(covered(&headless.render_linear(&scene, &flat_view(64.0)).unwrap()), 40);
    let picks = [41, 42].map(|x| headless.pick(&scene, &flat_view(64.0), [x, 32]).unwrap().map(|hit| hit.node));
    assert_eq!(picks, [Some(line), None]);
}
