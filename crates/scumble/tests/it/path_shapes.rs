//! Fills, strokes and gradients, against areas and colours worked out by hand.

use std::f64::consts::{PI, TAU};

use scumble::glam::{DVec2, Quat};
use scumble::internal::methods::*;
use scumble::*;

use crate::support::*;
use crate::transparency::MODES;

pub fn filled(path: Path, paint: impl Into<Paint>) -> Node {
    Node::path(PathShape::new(path).fill(paint))
}

pub fn scene_of(nodes: impl IntoIterator<Item = Node>) -> Scene {
    let mut scene = Scene::new();
    nodes.into_iter().for_each(|node| _ = scene.add(node).unwrap());
    scene
}

/// The sum of the red channel, in pixels.
pub fn red_area(image: &LinearImage) -> f64 {
    image.pixels().iter().map(|pixel| f64::from(pixel[0])).sum()
}

/// One unit is one pixel.
pub fn smooth_view() -> View {
    flat_view(64.0).msaa(Msaa::X4)
}

fn area_of(headless: &mut Headless, shape: PathShape) -> f64 {
    red_area(&headless.render_linear(&scene_of([Node::path(shape)]), &smooth_view()).unwrap())
}

#[track_caller]
fn assert_area(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 0.3 + 0.002 * expected, "found {found}, expected {expected}");
}

#[test]
fn a_pixel_shows_the_share_of_it_that_is_covered() {
    let scene = scene_of([filled(Path::rect([20.5, 10.2]), Color::RED)]);
    let mut headless = headless();
    let image = headless.render_linear(&scene, &smooth_view()).unwrap();
    for (pixel, share) in [([41, 32], 1.0), ([42, 32], 0.25), ([32, 37], 0.1), ([21, 26], 0.025), ([43, 32], 0.0)] {
        assert_color(image.pixel(pixel).unwrap(), [share, 0.0, 0.0]);
    }
    assert_eq!(red_area(&headless.render_linear(&scene, &flat_view(64.0)).unwrap()), 200.0, "centres alone count");
}

#[test]
fn curves_and_arcs_enclose_their_true_areas() {
    let pie = Path::builder().move_to([0.0, 0.0]).arc([0.0, 0.0], 24.0, 0.3, -TAU / 3.0).close().build();
    let paths = [
        (Path::circle(25.0), PI * 625.0),
        (Path::ellipse([30.0, 3.0]), PI * 90.0),
        (Path::rounded_rect([40.0, 30.0], 10.0), 1200.0 - (4.0 - PI) * 100.0),
        (pie, PI * 192.0),
        ("M -20 0 Q 0 45 20 0".parse().unwrap(), 600.0),
        ("M -20 0 c 0 30 40 30 40 0 z".parse().unwrap(), 720.0),
        ("M 10 0 A 10 10 0 1 0 0 10 L 0 0".parse().unwrap(), PI * 75.0),
    ];
    let mut headless = headless();
    for (path, area) in paths {
        assert_area(area_of(&mut headless, PathShape::new(path).fill(Color::RED)), area);
    }
}

#[test]
fn random_polygons_match_a_count_of_points_under_both_rules_and_at_any_angle() {
    let (mut random, mut headless) = (Random::new(6), headless());
    for rule in [FillRule::NonZero, FillRule::EvenOdd].repeat(3) {
        let corners: Vec<DVec2> = (0..23).map(|_| random.vector(-1.5, 1.5).truncate().as_dvec2()).collect();
        let rotation = Quat::from_scaled_axis(random.vector(-0.8, 0.8));
        let shape = PathShape::new(Path::polygon(corners.clone())).fill(Color::RED).fill_rule(rule);
        let (scene, view) = (scene_of([Node::path(shape).rotated(rotation)]), view_from([0.0, 0.0, 5.0]));
        let on_screen = |corner: &DVec2| view.camera.project(rotation.as_dquat() * corner.extend(0.0), view.size);
        let corners: Vec<DVec2> = corners.iter().map(|corner| on_screen(corner).unwrap().0).collect();
        let is_inside = |point: DVec2| {
            let crossing = |(a, b): (&DVec2, &DVec2)| {
                let left = a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y) < point.x;
                i32::from(left) * (i32::from(a.y > point.y) - i32::from(b.y > point.y))
            };
            let winding: i32 = corners.iter().zip(corners.iter().cycle().skip(1)).map(crossing).sum();
            if rule == FillRule::EvenOdd { winding % 2 != 0 } else { winding != 0 }
        };
        let image = headless.render_linear(&scene, &view).unwrap();
        let centre = |index: usize| DVec2::new((index % 64) as f64, (index / 64) as f64) + 0.5;
        let wrong = image.pixels().iter().enumerate().filter(|(i, pixel)| (pixel[0] == 1.0) != is_inside(centre(*i)));
        assert!(wrong.count() <= 1 && covered(&image) > 300);
    }
}

#[test]
fn a_circle_stays_round_and_its_edge_one_pixel_wide_at_any_zoom() {
    let mut headless = headless();
    for zoom in [1e-3, 1.0, 1e3] {
        // The view's centre is on the rim, between two of the circle's pieces, and the rim is nearly straight there.
        let (radius, towards) = (200.0 * zoom, DVec2::from_angle(0.4));
        let scene = scene_of([filled(Path::circle(radius), Color::RED).at((-towards * radius).extend(0.0))]);
        let image = headless.render_linear(&scene, &flat_view(64.0 * zoom as f32).msaa(Msaa::X4)).unwrap();
        for (index, pixel) in image.pixels().iter().enumerate() {
            let at = DVec2::new((index % 64) as f64 - 31.5, 31.5 - (index / 64) as f64);
            let outside = (at + towards * 200.0).length() - 200.0;
            assert!((f64::from(pixel[0]) - (0.5 - outside).clamp(0.0, 1.0)).abs() < 0.12, "{zoom}: {at} {pixel:?}");
        }
    }
}

#[test]
fn detail_finer_than_a_pixel_fades_to_its_mean() {
    let stripe = |path: PathBuilder, number: i32| {
        let x = f64::from(number) / 50.0;
        path.move_to([x, -20.0]).line_to([x + 0.005, -20.0]).line_to([x + 0.005, 20.0]).line_to([x, 20.0]).close()
    };
    let scene = scene_of([filled((-1000..1000).fold(Path::builder(), stripe).build(), Color::RED)]);
    let mut headless = headless();
    assert_color(centre(&headless.render_linear(&scene, &smooth_view()).unwrap()), [0.25]);
    let speck = scene_of([filled(Path::circle(0.04), [1000.0, 0.0, 0.0]).at([0.5, 0.5, 0.0])]);
    assert_area(red_area(&headless.render_linear(&speck, &smooth_view()).unwrap()), PI * 1.6);
}

#[test]
fn caps_joins_and_dashes_add_their_true_areas() {
    let (line, corner) = (Path::polyline([[-20.0, 0.0], [20.0, 0.0]]), "M -20 -10 h 30 v 30".parse::<Path>().unwrap());
    let wide = || Stroke::new(Color::RED, 8.0);
    let strokes = [
        (&line, wide(), 320.0),
        (&line, wide().cap(StrokeCap::Square), 384.0),
        (&line, wide().cap(StrokeCap::Round), 320.0 + PI * 16.0),
        (&corner, wide(), 480.0),
        (&corner, wide().miter_limit(1.4), 472.0),
        (&corner, wide().join(StrokeJoin::Bevel), 472.0),
        (&corner, wide().join(StrokeJoin::Round), 464.0 + PI * 4.0),
        (&line, wide().dashes([6.0, 9.0], 0.0), 18.0 * 8.0),
        (&line, wide().dashes([6.0, 9.0], -13.0), 16.0 * 8.0),
        (&line, wide().dashes([12.0], 0.0), 24.0 * 8.0),
        (&line, wide().dashes([0.0, 15.0], 0.0).cap(StrokeCap::Round), 3.0 * PI * 16.0),
        (&line, wide().dashes([1e-9, 1e-9], 0.0), 320.0),
        (&line, Stroke::new(Color::RED, 0.0), 0.0),
    ];
    let mut headless = headless();
    for (path, stroke, area) in strokes {
        assert_area(area_of(&mut headless, PathShape::new(path.clone()).stroke(stroke)), area);
    }
}

// case: stroke-over-fill
#[test]
fn a_stroke_covers_its_fill_in_every_sort_mode() {
    let shape = PathShape::new(Path::rect([2.0, 2.0])).fill(Color::RED).stroke(Stroke::new(Color::BLUE, 0.8));
    let tilt = Quat::from_rotation_y(0.7);
    let (scene, mut headless) = (scene_of([Node::path(shape).rotated(tilt)]), headless());
    let opaque = [OpaqueSort::Submission, OpaqueSort::State, OpaqueSort::FrontToBack, OpaqueSort::BackToFront];
    let blended = [BlendedSort::Depth, BlendedSort::Submission, BlendedSort::StateThenDepth];
    for (opaque, blended) in opaque.into_iter().flat_map(|opaque| blended.map(|blended| (opaque, blended))) {
        for eye in [5.0, -5.0] {
            let view = view_from([0.0, 0.0, eye]).opaque_sort(opaque).blended_sort(blended);
            let image = headless.render_linear(&scene, &view).unwrap();
            assert_color(centre(&image), [1.0, 0.0, 0.0]);
            assert_color(pixel_at(&image, &view, [0.0, 0.8, 0.0]), [0.0, 0.0, 1.0]);
        }
    }
}

// case: translucent-join
#[test]
fn a_translucent_stroke_is_no_darker_where_it_joins_or_crosses_itself() {
    let path = Path::polyline([[-25.0, -20.0], [20.0, -16.0], [-20.0, -10.0], [0.0, 20.0], [5.0, -28.0]]);
    let mut headless = headless();
    for (join, mode) in [StrokeJoin::Miter, StrokeJoin::Round, StrokeJoin::Bevel].into_iter().zip(MODES) {
        let stroke = Stroke::new(Color::RED.with_alpha(0.5), 7.0).join(join);
        let scene = scene_of([Node::path(PathShape::new(path.clone()).stroke(stroke))]);
        let view = smooth_view().transparency(mode);
        let image = headless.render_linear(&scene, &view).unwrap();
        assert!(image.pixels().iter().all(|pixel| pixel[0] <= 0.505));
        for overlap in [[16.0, -16.0, 0.0], [-17.0, -9.0, 0.0], [4.0, -17.0, 0.0]] {
            assert_color(pixel_at(&image, &view, overlap), [0.5, 0.0, 0.0]);
        }
    }
}

#[test]
fn gradients_follow_their_stops_and_spread() {
    let ramp = |gradient: Gradient| gradient.stop(0.0, Color::BLACK).stop(0.5, Color::RED).stop(1.0, Color::YELLOW);
    let linear = || ramp(Gradient::linear([0.5, 0.0], [16.5, 0.0]));
    let focal =
        GradientKind::Radial { focus: [8.5, 0.5].into(), focus_radius: 0.0, center: [0.5; 2].into(), radius: 16.0 };
    let cases = [
        (linear(), 4.5, [0.5, 0.0]),
        (linear(), 12.5, [1.0, 0.5]),
        (linear(), 20.5, [1.0, 1.0]),
        (linear(), -3.5, [0.0, 0.0]),
        (linear().spread(GradientSpread::Repeat), 20.5, [0.5, 0.0]),
        (linear().spread(GradientSpread::Reflect), 20.5, [1.0, 0.5]),
        (ramp(Gradient::radial([0.5, 0.5], 16.0)), -11.5, [1.0, 0.5]),
        (ramp(Gradient::new(focal)), 2.5, [0.5, 0.0]),
        (ramp(Gradient::linear([1.0, 1.0], [1.0, 1.0])), 4.5, [1.0, 1.0]),
    ];
    let (mut headless, view) = (headless(), smooth_view());
    for (gradient, x, color) in cases {
        let image = headless.render_linear(&scene_of([filled(Path::rect([60.0; 2]), gradient)]), &view).unwrap();
        assert_color(pixel_at(&image, &view, [x, 0.5, 0.0]), color);
    }
}

#[test]
fn a_drawing_on_a_wall_and_a_later_one_on_that_both_show_whole() {
    let (tilt, mut scene) = (Quat::from_euler(glam::EulerRot::XYZ, -1.0, 0.3, 0.2), Scene::new());
    add(&mut scene, Mesh::quad(), Material::unlit(Color::GREEN), |wall| wall.rotated(tilt).scaled([3.0; 3]));
    scene.add(filled(Path::rect([2.0, 2.0]), Color::BLUE).rotated(tilt)).unwrap();
    let disc = filled(Path::circle(0.7), Color::RED).rotated(tilt);
    scene.add(disc.clone()).unwrap();
    let (mut headless, view) = (headless(), view_from([0.0, 0.0, 4.0]).msaa(Msaa::X4));
    let [stacked, alone] = [scene, scene_of([disc])].map(|scene| headless.render_linear(&scene, &view).unwrap());
    assert!(stacked.pixels().iter().zip(alone.pixels()).all(|(a, b)| (a[0] - b[0]).abs() < 0.005));
    assert_color(pixel_at(&stacked, &view, tilt.as_dquat() * glam::DVec3::new(0.8, -0.75, 0.0)), [0.0, 0.0, 1.0]);
}

#[test]
fn a_sheet_that_passes_behind_the_camera_reaches_the_horizon_and_no_further() {
    let floor = filled(Path::rect([2e4, 2e4]), Color::RED).rotated(Quat::from_rotation_x(-TAU as f32 / 4.0));
    let image = headless().render_linear(&scene_of([floor.at([0.0, -1.0, 0.0])]), &view_from([0.0, 0.0, 5.0])).unwrap();
    assert_eq!(red_area(&image), 64.0 * 32.0);
    assert_color(image.pixel([0, 63]).unwrap(), [1.0, 0.0, 0.0]);
}

#[test]
fn sheets_that_overflow_the_cache_look_the_same() {
    // Each takes 2 MiB of a cache of 128. All but a corner of each is empty, and quick to paint.
    let corner = |x: f64| Path::polygon([[x, -300.0], [x + 3.0, -300.0], [x + 3.0, -240.3], [x, -240.0]]);
    let far_corners = "M -300 300 h 1 v 1 z M 300 300 h 1 v 1 z";
    let wide = |x: f64| format!("{} {far_corners}", corner(x).curves().to_svg()).parse().unwrap();
    let scene =
        |path: &dyn Fn(f64) -> Path| scene_of((0..70).map(|i| filled(path(f64::from(i) * 7.0 - 250.2), Color::RED)));
    let mut view = flat_view(512.0);
    view.size = [512, 512];
    let mut headless = headless_with(Settings::default().core_only(true));
    let [fitting, overflowing] = [scene(&corner), scene(&wide)].map(|it| headless.render_linear(&it, &view).unwrap());
    assert_eq!(covered(&fitting), 70 * 3 * 16);
    assert_same(&fitting, &overflowing);
}
