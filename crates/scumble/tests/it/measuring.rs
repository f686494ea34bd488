//! Snaps against the numbers that their meshes were made from, and dimensions.

use scumble::glam::{DVec2, DVec3, Quat, Vec2, Vec3};
use scumble::*;

use crate::support::*;

const FAR: DVec3 = DVec3::new(4.0e5, -2.0e6, 30.0);

fn large(mut view: View) -> View {
    view.size = [320, 320];
    view
}

/// With the cursor a few pixels off a point.
fn snap_near(headless: &mut Headless, scene: &Scene, view: &View, point: DVec3) -> Snap {
    let cursor = view.camera.project(point, view.size).unwrap().0 + DVec2::new(2.3, -1.6);
    headless.snap(scene, view, PickQuery::at(cursor.as_vec2())).unwrap().unwrap()
}

#[test]
fn a_flange_far_from_the_origin_measures_180() {
    let (mut scene, turn) = (Scene::new(), Quat::from_scaled_axis(Vec3::new(0.3, -0.4, 0.2)));
    let flange = add(&mut scene, tube([90.0, 20.0], 16.0, 40), Material::default(), |it| {
        it.at(FAR).rotated(turn).scaled([1e-3; 3])
    });
    let world = scene.world_transform(flange).unwrap();
    let (view, unit) =
        (large(View::new(Camera::look_at(FAR + 0.3 * DVec3::Z, FAR, DVec3::Y), [1, 1])), Unit::of_metres(1e-3));
    for mut headless in every_path() {
        let mut snap = |local: [f64; 3]| snap_near(&mut headless, &scene, &view, world.transform_point3(local.into()));
        let text = |measure: Measure, snaps: &[Snap]| measure.of(snaps).unwrap().text(Some(&unit));
        let (rim, opposite, center) = (snap([90.0, 0.0, 8.0]), snap([-90.0, 0.0, 8.0]), snap([0.0, 0.0, 8.0]));
        assert_eq!([rim.kind, center.kind], [SnapKind::Vertex, SnapKind::Center]);
        assert!(center.position.distance(world.transform_point3(8.0 * DVec3::Z)) < 1e-8);
        assert_eq!(
            [text(Measure::Distance, &[rim, opposite]), text(Measure::Diameter, &[rim])],
            ["180.000 mm", "Ø 180.000 mm"]
        );
        assert_eq!(text(Measure::Diameter, &[snap([14.0, 14.3, 8.0])]), "Ø 40.000 mm");
        assert_eq!(text(Measure::Angle, &[rim, center, snap([0.0, 90.0, 8.0])]), "90.00°");
        assert_eq!(Measure::Angle.of(&[rim, center]), None);
    }
}

#[test]
fn corners_midpoints_and_edges_snap_where_they_show() {
    let (mut headless, mut scene) = (headless(), Scene::new());
    let cube = node(&mut scene, Mesh::cube(), Material::default());
    let cubes = scene.add(cube.instances([[9.0, 0.0, 0.0], [0.0; 3]].map(Instance::at))).unwrap();
    let view = large(view_from([1.3, 1.0, 2.2]));
    for (point, kind) in
        [([0.5; 3], SnapKind::Vertex), ([-0.5, -0.5, 0.5], SnapKind::Vertex), ([0.0, 0.5, 0.5], SnapKind::Midpoint)]
    {
        let snap = snap_near(&mut headless, &scene, &view, point.into());
        assert_eq!((snap.node, snap.instance, snap.kind, snap.position), (cubes, Some(1), kind, point.into()));
    }
    let edge = snap_near(&mut headless, &scene, &view, DVec3::new(0.25, 0.5, 0.5));
    assert_eq!((edge.kind, edge.position.y, edge.position.z), (SnapKind::Edge, 0.5, 0.5));
    // The far corner is hidden, and a face's diagonal is no edge.
    for point in [DVec3::splat(-0.5), DVec3::new(0.0, 0.0, 0.5)] {
        let snap = snap_near(&mut headless, &scene, &view, point);
        assert!(snap.kind == SnapKind::Surface && (snap.position.z - 0.5).abs() < 1e-12, "{snap:?}");
    }
    assert_eq!(headless.snap(&scene, &view, PickQuery::pixel([3, 3])).unwrap(), None);
    let three =
        [[0.5; 3], [-0.5, 0.5, 0.5], [-0.5, -0.5, 0.5]].map(|it| snap_near(&mut headless, &scene, &view, it.into()));
    assert!((Measure::Diameter.of(&three).unwrap().value() - 2f64.sqrt()).abs() < 1e-12);
}

#[test]
fn a_cut_has_circles_and_corners_of_its_own() {
    let (mut headless, mut scene) = (headless(), Scene::new());
    add(&mut scene, tube([1.0, 0.375], 2.0, 32), Material::default(), |node| node);
    let across = large(view_from([0.5, 0.4, 3.5])).section(Section::new([0.0, 0.0, 0.3], DVec3::Z));
    let circle = snap_near(&mut headless, &scene, &across, DVec3::new(0.0, 0.375, 0.3)).circle.unwrap();
    assert!((circle.radius - 0.375).abs() < 1e-7 && circle.center.distance(0.3 * DVec3::Z) < 1e-7, "{circle:?}");
    let along = large(view_from([3.5, 0.4, 1.5])).section(Section::new([0.0; 3], DVec3::X));
    let ends = [0.375, -0.375].map(|y| snap_near(&mut headless, &scene, &along, DVec3::new(0.0, y, 1.0)));
    assert!((Measure::Distance.of(&ends).unwrap().value() - 0.75).abs() < 1e-7, "{ends:?}");
    assert!(ends[0].circle.is_some_and(|rim| (rim.radius - 0.375).abs() < 1e-6));

    // The walls of a corner meet each other, and cut nothing elsewhere.
    let notched = large(view_from([1.5, 2.0, 3.5])).sections(Section::of_corner([0.5, 0.25, 0.0], DVec3::ONE));
    let [inner, beside] =
        [[0.5, 0.25, 1.0], [-0.28, 0.25, 1.0]].map(|it| snap_near(&mut headless, &scene, &notched, it.into()));
    assert!(inner.kind == SnapKind::Vertex && inner.position.distance([0.5, 0.25, 1.0].into()) < 1e-9, "{inner:?}");
    assert!(beside.circle.is_some() && (beside.position.y - 0.25).abs() > 1e-4, "{beside:?}");
}

#[test]
fn a_pick_gives_its_barycentrics_and_texture_coordinates() {
    let mut scene = Scene::new();
    let corners = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [-1.0, 1.0, 0.0], [1.0, 1.0, 0.0]].map(Vec3::from);
    let uvs = [[0.0, 0.0], [4.0, 0.0], [0.0, 2.0], [4.0, 2.0]].map(Vec2::from);
    add(&mut scene, Mesh::new(corners, [1, 3, 2, 0, 1, 2]).with_uvs(uvs), Material::default(), |node| node);
    for mut headless in every_path() {
        let hit = headless.pick(&scene, &flat_view(2.0), PickQuery::pixel([15, 55])).unwrap().unwrap();
        let (point, [u, v]) = (hit.mesh_point(&scene).unwrap(), [15.5 / 64.0, 8.5 / 64.0]);
        assert_eq!((hit.triangle, point.vertices, point.uvs[1]), (Some(1), [0, 1, 2], None));
        assert!(point.barycentrics.abs_diff_eq(DVec3::new(1.0 - u - v, u, v), 1e-5), "{point:?}");
        assert!(point.uvs[0].unwrap().as_dvec2().abs_diff_eq(DVec2::new(4.0 * u, 2.0 * v), 1e-4));
    }
}

#[test]
fn a_dimension_shows_through_what_covers_it_and_keeps_its_size() {
    let (mut headless, mut scene) = (headless(), Scene::new());
    add(&mut scene, Mesh::cube(), Material::unlit(Color::BLACK), |node| node.scaled([9.0, 9.0, 1.0]));
    let mut lettering = |height: f32| {
        let view = large(flat_view(height)).dimension(Dimension::Distance([-DVec3::X, DVec3::X]));
        let image = headless.render_linear(&scene, &view).unwrap();
        let is_lit = |x, y| image.pixel([x, y]).unwrap()[0] > 0.1;
        assert!((130..190).all(|x| is_lit(x, 159) || is_lit(x, 160)));
        assert_eq!(headless.pick(&scene, &view, PickQuery::pixel([160, 160])).unwrap().unwrap().position.z, 0.5);
        (130..190).flat_map(|x| (130..157).map(move |y| (x, y))).filter(|&(x, y)| is_lit(x, y)).count()
    };
    let [near, far] = [2.5, 6.0].map(&mut lettering);
    assert!(near > 60 && near == far, "{near} {far}");
}
