//! Of faces in one plane the later wins everywhere, and a real gap decides.

use scumble::glam::{DVec3, Quat, Vec3};
use scumble::*;

use crate::support::*;

/// A convex polygon in a plane through the origin, with the plane's tilt in its vertices. It holds the disc of radius `inner`.
fn polygon(random: &mut Random, tilt: Quat, inner: f32) -> Mesh {
    let (sides, turn) = (random.0.u32(3..12), random.between(0.0, 6.0));
    let radius = inner / (std::f32::consts::PI / sides as f32).cos();
    let corner =
        |i: u32| Quat::from_rotation_z(turn + std::f32::consts::TAU * i as f32 / sides as f32) * Vec3::X * radius;
    let rim = (0..sides).map(corner);
    // A fan around a point of its own, so that no two polygons have an edge in common.
    let hub = (random.vector(-0.5, 0.5) * inner).with_z(0.0);
    let fan = (0..sides).flat_map(|i| [sides, i, (i + 1) % sides]);
    Mesh::new(rim.chain([hub]).map(|position| tilt * position), fan)
}

/// Two faces in a random plane, each with vertices and a transform of its own, and a view of the plane from any angle.
struct Pair {
    faces: [(Mesh, Transform); 2],
    view: View,
    /// The pixels that both cover.
    shared: Vec<[u32; 2]>,
}

impl Pair {
    fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let (size, tilt) = (random.choose(&[0.01, 1.0, 300.0]), random.rotation());
        let centre = (random.vector(-1.0, 1.0) * random.choose(&[0.0, 5.0, 1000.0]) * size).as_dvec3();
        let faces = [1.0, random.choose(&[1.0, 3.0, 12.0])].map(|inner| {
            let (own, scale) = (random.rotation(), random.between(0.5, 2.0));
            let transform = Transform::from_translation(centre).with_rotation(tilt * own.inverse());
            (polygon(&mut random, own, inner / scale), transform.with_scale([scale * size; 3]))
        });
        // From face on to five degrees above the plane.
        let slant = Quat::from_rotation_z(random.between(0.0, 6.0)) * Quat::from_rotation_x(random.between(0.0, 1.48));
        let eye = centre + (tilt * slant * Vec3::Z * random.between(2.0, 4.0) * size).as_dvec3();
        let mut view = view_from(DVec3::Z).msaa(random.choose(&[Msaa::Off, Msaa::X4]));
        (view.size, view.camera) = ([96, 96], Camera::look_at(eye, centre, (tilt * slant * Vec3::Y).as_dvec3()));
        if seed.is_multiple_of(3) {
            view.camera.projection = Projection::orthographic(2.5 * size);
        }
        let normal = (tilt * Vec3::Z).as_dvec3();
        let is_on_disc = |[x, y]: [u32; 2]| {
            let [a, b] = [1.0, 2.0].map(|depth| view.camera.unproject([x, y].map(f64::from), depth, view.size));
            let point = a + (b - a) * (centre - a).dot(normal) / (b - a).dot(normal);
            point.distance(centre) < 0.98 * f64::from(size)
        };
        let pixels = (0..96).flat_map(|x| (0..96).map(move |y| [x, y]));
        let is_shared =
            |&[x, y]: &[u32; 2]| [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]].into_iter().all(is_on_disc);
        let shared = Vec::from_iter(pixels.filter(is_shared));
        assert!(shared.len() > 50, "seed {seed}");
        let mut faces = faces;
        faces.rotate_left(seed as usize % 2);
        Self { faces, view, shared }
    }

    /// A scene of a red face and then a green one, as `place` changes each.
    fn scene(&self, alphas: [f32; 2], place: impl Fn(usize, Node) -> Node) -> (Scene, [NodeId; 2]) {
        let mut scene = Scene::new();
        let nodes = [0, 1].map(|i| {
            let (mesh, transform) = self.faces[i].clone();
            let material = Material::unlit([Color::RED, Color::GREEN][i].with_alpha(alphas[i]));
            add(&mut scene, mesh, material, |mut node| {
                node.transform = transform;
                place(i, node)
            })
        });
        (scene, nodes)
    }

    #[track_caller]
    fn assert_shows(&self, renderer: &mut Headless, scene: &Scene, (color, node): ([f32; 3], NodeId), case: &str) {
        let (image, labels) = (renderer.render_linear(scene, &self.view), renderer.labels(scene, &self.view));
        let (image, labels) = (image.unwrap(), labels.unwrap());
        for &pixel in &self.shared {
            let found = image.pixel(pixel).unwrap();
            assert!((0..3).all(|i| (found[i] - color[i]).abs() < 0.005), "{case}: {pixel:?} is {found:?}");
            assert_eq!(labels.hit(pixel).map(|hit| hit.node), Some(node), "{case}: {pixel:?}");
        }
    }
}

#[test]
fn the_later_of_two_opaque_faces_wins_everywhere() {
    for (path, mut renderer) in every_path().into_iter().enumerate() {
        for seed in 0..24 {
            let mut pair = Pair::new(seed);
            let sorts = [OpaqueSort::State, OpaqueSort::Submission, OpaqueSort::FrontToBack, OpaqueSort::BackToFront];
            (pair.view.opaque_sort, pair.view.batching) = (sorts[seed as usize / 2 % 4], seed % 5 != 0);
            let (scene, [_, green]) = pair.scene([1.0; 2], |_, node| node);
            pair.assert_shows(&mut renderer, &scene, ([0.0, 1.0, 0.0], green), &format!("path {path}, seed {seed}"));
        }
    }
}

#[test]
fn a_render_layer_outranks_an_explicit_order_and_that_outranks_traversal() {
    for (path, mut renderer) in every_path().into_iter().enumerate() {
        for seed in 24..30 {
            let (pair, case) = (Pair::new(seed), format!("path {path}, seed {seed}"));
            let (scene, [red, _]) = pair.scene([1.0; 2], |i, node| node.order(-(i as i32)));
            pair.assert_shows(&mut renderer, &scene, ([1.0, 0.0, 0.0], red), &case);
            let (scene, [red, _]) = pair.scene([1.0; 2], |i, node| node.order(i as i32).render_layer(-(i as i16)));
            pair.assert_shows(&mut renderer, &scene, ([1.0, 0.0, 0.0], red), &case);
        }
    }
}

#[test]
fn a_blended_face_tints_what_comes_before_it_and_is_hidden_by_what_comes_after() {
    let cases = [([1.0, 0.5], [0.5, 0.5, 0.0]), ([0.5, 1.0], [0.0, 1.0, 0.0]), ([0.5, 0.5], [0.25, 0.5, 0.0])];
    for (path, mut renderer) in every_path().into_iter().enumerate() {
        for seed in 30..42 {
            let pair = Pair::new(seed);
            for (alphas, color) in cases {
                let (scene, [_, green]) = pair.scene(alphas, |_, node| node);
                pair.assert_shows(
                    &mut renderer,
                    &scene,
                    (color, green),
                    &format!("path {path}, seed {seed}, {alphas:?}"),
                );
            }
        }
    }
}

#[test]
fn a_tenth_of_a_millimetre_decides_from_a_metre_away() {
    for (path, mut renderer) in every_path().into_iter().enumerate() {
        for (angle, alpha) in [(0.0, 1.0), (0.5, 1.0), (1.0, 1.0), (0.0, 0.5), (1.0, 0.5)] {
            let mut scene = Scene::new();
            let near = add(&mut scene, Mesh::quad(), Material::unlit(Color::RED), |it| it.at([0.0, 0.0, 1e-4]));
            add(&mut scene, Mesh::quad(), Material::unlit(Color::GREEN.with_alpha(alpha)), |it| it.scaled([0.9; 3]));
            let mut view = view_from(DVec3::new(f64::sin(angle), 0.0, f64::cos(angle))).msaa(Msaa::X4);
            view.size = [480, 480];
            let (image, case) = (renderer.render_linear(&scene, &view).unwrap(), format!("path {path} at {angle}"));
            assert!(covered(&image) > 50_000 && image.pixels().iter().all(|pixel| pixel[1] == 0.0), "{case}");
            assert_eq!(renderer.pick(&scene, &view, [240, 240]).unwrap().unwrap().node, near, "{case}");
        }
    }
}

#[test]
fn traversal_decides_however_the_items_are_batched() {
    let mut scene = Scene::new();
    let (first, second) = (scene.add_mesh(Mesh::cube()).unwrap(), scene.add_mesh(Mesh::cube()).unwrap());
    let [plain, two_sided] = [false, true].map(|it| scene.add_material(Material::unlit(Color::WHITE).double_sided(it)));
    let kinds = [(first, plain.unwrap()), (second, two_sided.unwrap())];
    // The last item is of the kind that came first.
    for i in 0..601 {
        let ((mesh, material), tint) = (kinds[i % 2], if i == 600 { Color::BLUE } else { Color::RED });
        scene.add(Node::mesh(mesh, material).rotated(Quat::from_rotation_x(0.4)).tint(tint)).unwrap();
    }
    for mut renderer in every_path() {
        let image = renderer.render_linear(&scene, &view_from([3.0, 2.0, 9.0])).unwrap();
        assert!(covered(&image) > 50 && image.pixels().iter().all(|pixel| pixel[0] == 0.0));
    }
}
