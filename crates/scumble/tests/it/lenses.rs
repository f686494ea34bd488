//! Distorted, fisheye and panoramic lenses, and lidars.

use scumble::glam::{DMat3, DVec2, DVec3, Vec3};
use scumble::*;

use crate::support::*;

const SIZE: [u32; 2] = [192, 144];

type Projected = ([f64; 3], [f64; 2]);

/// A camera in OpenCV's frame, and points with the pixels that `projectPoints` of OpenCV 5.1.0 gives them.
fn calibrated() -> [(Camera, [Projected; 4]); 2] {
    let camera = |fx, fy, distortion| {
        Camera::from_opencv(
            Intrinsics::new(fx, fy, 97.3, 71.8, SIZE).distortion(distortion),
            DMat3::IDENTITY,
            DVec3::ZERO,
        )
    };
    let standard = [-0.28, 0.09, 0.002, -0.003, -0.01, 0.02, 0.01, 0.003, 0.001, -0.002, 0.0015, 0.001];
    [
        (
            camera(150.0, 148.0, Distortion::standard(&standard).unwrap()),
            [
                ([0.9, 0.5, 2.0], [159.6114, 106.1587]),
                ([-1.1, 0.7, 2.2], [28.9822, 114.8061]),
                ([0.1, -0.05, 1.5], [107.2764, 66.8804]),
                ([-0.8, -0.75, 1.9], [39.685, 18.8183]),
            ],
        ),
        (
            camera(55.0, 54.0, Distortion::Fisheye([0.04, -0.012, 0.003, -0.0004])),
            [
                ([1.0, 0.25, 0.25], [171.6914, 90.0597]),
                ([-0.55, 0.6, 0.5], [58.1991, 113.68]),
                ([0.1, -0.05, 0.8], [104.136, 68.4441]),
                ([-0.9, -0.375, 0.15], [21.7185, 40.8803]),
            ],
        ),
    ]
}

#[test]
fn points_fall_where_opencv_puts_them_in_the_formulas_and_in_the_picture() {
    let mut renderer = headless();
    for (camera, points) in calibrated() {
        let (mut scene, view) = (Scene::new(), View::new(camera, SIZE));
        for (point, _) in points {
            add(&mut scene, Mesh::sphere(), Material::unlit(Color::WHITE), |it| it.at(point).scaled([0.09; 3]));
        }
        let image = renderer.render_linear(&scene, &view).unwrap();
        for (point, pixel) in points {
            let (expected, (found, depth)) = (DVec2::from(pixel) + 0.5, camera.project(point, SIZE).unwrap());
            assert!(
                found.abs_diff_eq(expected, 1e-3)
                    && camera.unproject(found, depth, SIZE).abs_diff_eq(point.into(), 1e-6)
            );
            let around = (-8..9).flat_map(|x| (-8..9).map(move |y| expected.floor() + DVec2::new(x.into(), y.into())));
            let weighted =
                around.map(|it| (it + 0.5).extend(1.0) * f64::from(image.pixel(it.as_uvec2().into()).unwrap()[0]));
            let sum: DVec3 = weighted.sum();
            assert!((sum.truncate() / sum.z).distance(expected) < 0.1, "{point:?} is at {}", sum.truncate() / sum.z);
        }
    }
}

/// Walls 2 away on all six sides, in the order of the axes, and behind the first one more.
fn room() -> (Scene, Vec<NodeId>) {
    let mut scene = Scene::new();
    let sides = [DVec3::X, DVec3::Y, DVec3::Z, -DVec3::X, -DVec3::Y, -DVec3::Z, 2.0 * DVec3::X];
    let wall = |(i, side): (usize, DVec3)| {
        let color = Color::rgb((i + 1) as f32 / 8.0, 0.0, 0.0);
        add(&mut scene, Mesh::quad(), Material::unlit(color), |it| {
            it.at(2.0 * side).looking_at(3.0 * side).scaled([4.0; 3])
        })
    };
    let walls = sides.into_iter().enumerate().map(wall).collect();
    (scene, walls)
}

#[test]
fn colour_labels_and_picks_agree_through_every_lens() {
    let ((scene, walls), mut renderer) = (room(), headless());
    let lenses = calibrated().map(|(camera, _)| camera.projection);
    for lens in lenses.into_iter().chain([Lens::Panorama.into()]) {
        let view = View::new(Camera::look_at(DVec3::ZERO, [1.0, 0.3, -0.5], DVec3::Y).with_projection(lens), SIZE)
            .msaa(Msaa::Off);
        let (image, labels) = (renderer.render_linear(&scene, &view).unwrap(), renderer.labels(&scene, &view).unwrap());
        let (mut seen, mut exact) = (0, 0);
        for pixel in (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| [x, y])) {
            let (hit, centre) = (labels.hit(pixel), DVec2::from(pixel.map(f64::from)) + 0.5);
            assert_eq!(
                hit.map_or(0, |hit| hit.id),
                (8.0 * image.pixel(pixel).unwrap()[0]).round() as u32,
                "{lens:?} {pixel:?}"
            );
            let Some(hit) = hit else { continue };
            assert!(view.camera.project(hit.position, SIZE).unwrap().0.distance(centre) < 0.01);
            (seen, exact) = (seen + 1, exact + usize::from((hit.position.abs().max_element() - 2.0).abs() < 1e-3));
        }
        assert!(seen > 22_000 && exact * 100 > seen * 98, "{lens:?}: {exact} of {seen}");
        for pixel in [[96, 72], [30, 60], [150, 100]] {
            let (hit, expected) = (renderer.pick(&scene, &view, pixel).unwrap().unwrap(), labels.hit(pixel).unwrap());
            assert!(hit.node == expected.node && hit.position.distance(expected.position) < 1e-4);
        }
        let ahead = view.camera.project(DVec3::X, SIZE).unwrap().0.as_uvec2().to_array();
        let deep = renderer.pick_all(&scene, &view, ahead).unwrap();
        assert_eq!(
            Vec::from_iter(deep.iter().map(|hit| (hit.node, hit.position.x.round()))),
            [(walls[0], 2.0), (walls[6], 4.0)]
        );
        let hidden = renderer.objects(&scene, &view).unwrap().all.pop().unwrap();
        assert!(hidden.object.node == walls[6] && hidden.mask.indices().is_empty() && hidden.whole_area > 500);
    }
}

#[test]
fn a_panorama_has_ahead_in_its_middle_and_up_along_its_top() {
    let (scene, walls) = room();
    let labels = headless()
        .labels(&scene, &View::new(Camera::default().with_projection(Lens::Panorama.into()), [64, 32]))
        .unwrap();
    let found = [[48, 16], [5, 0], [0, 16], [16, 16], [40, 31], [32, 16]].map(|pixel| labels.hit(pixel).unwrap());
    assert_eq!(found.map(|hit| hit.node), walls[..6]);
    assert!(found.iter().all(|hit| (hit.depth - 2.0).abs() < 0.01));
}

#[test]
fn a_lidars_rays_end_on_the_walls() {
    let ((scene, _), mut renderer) = (room(), headless());
    let view = View::new(Camera::look_at([0.5, 0.2, 0.0], [3.0, 0.0, 1.0], DVec3::Y), [1, 1]);
    let lidar = Lidar::spinning([-1.2, -0.2, 0.0, 0.3], 50).resolution(0.004);
    let hits = renderer.scan(&scene, &view, &lidar).unwrap();
    assert_eq!(hits.len(), 200);
    for (ray, hit) in lidar.rays.iter().zip(hits) {
        let way = view.camera.rotation * ray.as_dvec3();
        let distance = ((2.0 * way.signum() - view.camera.position) / way).min_element();
        assert!(hit.unwrap().position.distance(view.camera.position + way * distance) < 0.01, "{ray}");
    }
    assert_eq!(renderer.scan(&Scene::new(), &view, &Lidar::new([Vec3::X])).unwrap(), [None]);
    assert!(renderer.scan(&scene, &view, &Lidar::new([Vec3::ZERO])).unwrap_err().to_string().contains("ray 0"));
}
