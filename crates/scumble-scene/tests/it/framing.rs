//! Framing a scene by its vertices.

use glam::{DVec3, Mat4, Quat, Vec3};
use scumble_scene::{
    Aabb, Camera, Material, Mesh, MorphTarget, Node, Points, Projection, Scene, Size, Skin, Transform,
};

const SIZE: [u32; 2] = [640, 480];

/// The points lie within the margin, touch it on two opposite sides, and are centred.
#[track_caller]
fn assert_tight(scene: &Scene, points: &[DVec3]) {
    for projection in [Projection::perspective(0.6), Projection::orthographic(3.0)] {
        let camera = Camera::look_at([0.5, 0.4, 1.0], DVec3::ZERO, DVec3::Y).with_projection(projection);
        let camera = camera.framing_scene(scene, SIZE);
        let ndc = |&point| (camera.project(point, SIZE).unwrap().0 / glam::dvec2(320.0, 240.0) - 1.0).extend(0.0);
        let shown = Aabb::from_points(points.iter().map(ndc));
        let (fill, farthest) = (shown.size().max_element() / 2.0, shown.max.max(-shown.min).max_element());
        assert!((fill * 1.08 - 1.0).abs() < 1e-4 && farthest * 1.08 < 1.0001, "{shown:?}");
        assert!(shown.center().length() < 0.03, "{shown:?}");
    }
}

#[test]
fn many_turned_meshes_far_from_the_origin_fill_the_image() {
    let (mut scene, mut points, cone) = (Scene::new(), Vec::new(), Mesh::cone());
    let (mesh, material) = (scene.add_mesh(cone.clone()).unwrap(), scene.add_material(Material::default()).unwrap());
    for n in (0..200u8).map(f32::from) {
        let place = DVec3::splat(1e7) + Vec3::new((n * 1.7).sin(), (n * 2.3).cos(), (n * 0.9).sin()).as_dvec3();
        let transform =
            Transform::from_translation(place).with_rotation(Quat::from_rotation_z(n)).with_scale([2.0, 1.0, 0.5]);
        scene.add(Node::mesh(mesh, material).transform(transform)).unwrap();
        points.extend(cone.positions.iter().map(|&point| transform.to_affine().transform_point3(point.into())));
    }
    assert_tight(&scene, &points);
}

#[test]
fn a_mesh_is_framed_as_it_is_morphed_and_skinned() {
    let mut scene = Scene::new();
    let mesh = Mesh::new([Vec3::ZERO, Vec3::X, Vec3::Y], [0, 1, 2])
        .with_morph_target(MorphTarget::new([Vec3::ZERO, Vec3::X, Vec3::ZERO]))
        .with_joints([[0, 1, 0, 0]; 3], [[1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0]]);
    let (mesh, material) = (scene.add_mesh(mesh).unwrap(), scene.add_material(Material::default()).unwrap());
    let joints = [0.0, 4.0].map(|y| (scene.add(Node::empty().at([0.0, y, 0.0])).unwrap(), Mat4::IDENTITY));
    let node = scene.add(Node::mesh(mesh, material)).unwrap();
    scene.set_skin(node, Some(Skin::new(joints))).unwrap();
    scene.set_morph_weights(node, &[0.5]).unwrap();
    assert_tight(&scene, &[DVec3::ZERO, DVec3::X * 1.5, DVec3::Y * 3.0]);
}

#[test]
fn a_round_point_cloud_fills_the_image_though_its_box_is_larger() {
    let (mut scene, cloud) = (Scene::new(), Mesh::sphere().positions);
    scene.add(Node::points(Points::new(cloud.iter().copied()).size(Size::Pixels(2.0)))).unwrap();
    assert_tight(&scene, &cloud.iter().map(|point| point.as_dvec3()).collect::<Vec<_>>());
}
