//! Bounds are the smallest box, for every kind of node and however it is turned.

use std::f32::consts::FRAC_PI_4;
use std::f64::consts::FRAC_1_SQRT_2;

use scumble_scene::glam::{DVec3, Mat4, Quat, Vec3};
use scumble_scene::*;

use crate::support::{assert_near, stage};

const DIAMOND: [Vec3; 4] = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y];

fn eighth_turn() -> Quat {
    Quat::from_rotation_z(FRAC_PI_4)
}

/// The bounds of a node that is turned by 45° about Z.
fn turned(mut scene: Scene, node: Node) -> Aabb {
    let node = scene.add(node.rotated(eighth_turn())).unwrap();
    assert_eq!(scene.subtree_bounds(node).unwrap(), scene.bounds());
    scene.bounds()
}

#[test]
fn a_turned_diamond_of_any_kind_is_a_square() {
    let (mut scene, _, material) = stage();
    let mesh = scene.add_mesh(Mesh::new(DIAMOND, [0, 1, 2, 0, 2, 3])).unwrap();
    let outline = DIAMOND.map(|corner| corner.truncate());
    let path = PathShape::new(Path::polygon(outline.map(|corner| corner.as_dvec2()))).fill(Color::RED);
    let nodes = [
        Node::mesh(mesh, material),
        Node::mesh(mesh, material).painter(Painter::new()),
        Node::lines(Lines::ring(DIAMOND)),
        Node::points(Points::new(DIAMOND)),
        Node::particles(Particles::new(DIAMOND).size(0.0)),
        Node::path(path.clone()),
        Node::path(path).painter(Painter::new()),
        Node::sdf(Sdf::extrude(Profile::polygon(outline), 0.0), material),
    ];
    for node in nodes {
        let bounds = turned(scene.clone(), node);
        assert_near(bounds.max, [FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0]);
        assert_near(bounds.min, -bounds.max);
    }
}

#[test]
fn what_is_round_or_faces_the_camera_keeps_its_box_when_turned() {
    let (scene, _, material) = stage();
    let nodes = [
        (Node::sdf(Sdf::sphere(1.0), material), [1.0; 3]),
        (Node::sdf(Sdf::sphere(1.0).subtract(Sdf::cuboid([0.5; 3])).scaled(2.0), material), [2.0; 3]),
        (Node::points(Points::new([Vec3::ZERO]).size(2.0)), [1.0; 3]),
        (Node::sprite(Sprite::default().height(2.0)), [1.0; 3]),
        (Node::path(PathShape::new(Path::circle(1.0)).fill(Color::RED)), [1.0, 1.0, 0.0]),
    ];
    for (node, max) in nodes {
        assert_near(turned(scene.clone(), node).max, max);
    }
}

#[test]
fn each_point_counts_with_its_own_size() {
    let vertices = Vertices::new([Vec3::ZERO, Vec3::X * 2.0]).with_sizes([2.0, 0.5]);
    let bounds = turned(Scene::new(), Node::points(Points::new(vertices).size(1.0)));
    assert_near(bounds.max, [2f64.sqrt() + 0.25, 2f64.sqrt() + 0.25, 1.0]);
    assert_near(bounds.min, [-1.0; 3]);
}

#[test]
fn turned_text_is_as_large_as_its_outlines() {
    // The stroke of a slash is at about 70°, so turned by 20° more it is a narrow upright bar.
    let mut scene = Scene::new();
    scene.add(Node::text(Text::new("/")).rotated(Quat::from_rotation_z(17f32.to_radians()))).unwrap();
    let size = scene.bounds().size();
    assert!(size.x < 0.1 && size.y > 0.8, "{size}");
}

#[test]
fn a_turned_shape_touches_each_side_of_its_bounds() {
    let (scene, _, material) = stage();
    let rotation = Quat::from_scaled_axis(Vec3::new(0.4, 0.7, -0.5));
    let ball = || Sdf::sphere(0.3).translated([0.6, 0.2, 0.1]);
    let shapes = [
        Sdf::cone(0.5, 2.0).rotated(rotation).scaled(1.5),
        Sdf::cylinder(0.3, 1.0).union(Sdf::torus(1.0, 0.1).translated([0.5, 0.0, 0.0])),
        Sdf::ellipsoid([1.0, 0.5, 0.2]).union(Sdf::capsule(0.2, 2.0)),
        ball().mirror([true, true, false]).translated([1.0, 2.0, 0.0]),
        ball().repeat([2.0; 3], [3, 1, 2]),
        Sdf::rounded_cuboid([1.0, 2.0, 0.5], 0.2).shell(0.1),
    ];
    for sdf in shapes {
        let mut scene = scene.clone();
        scene.add(Node::sdf(sdf.clone(), material).rotated(rotation)).unwrap();
        let bounds = scene.bounds();
        for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            // From far away, the distance to a solid is that to the plane that touches it.
            let distance = sdf.distance(rotation.inverse() * Vec3::AXES[axis] * side * 3000.0);
            let found = if side > 0.0 { bounds.max[axis] } else { -bounds.min[axis] };
            assert!((found - f64::from(3000.0 - distance)).abs() < 0.005, "{found} along {axis} of {sdf:?}");
        }
    }
}

#[test]
fn many_turned_instances_have_the_box_of_all_their_vertices() {
    let (mut scene, _, material) = stage();
    let sphere = Mesh::sphere();
    let count = sphere.positions.len();
    let skinned = sphere.clone().with_joints(vec![[0; 4]; count], vec![[1.0, 0.0, 0.0, 0.0]; count]);
    let joint = scene.add(Node::empty()).unwrap();
    let place = |n: f32| {
        let rotation = Quat::from_scaled_axis(Vec3::new(n.sin(), (1.7 * n).cos(), (2.3 * n).sin()));
        Transform::from_translation([f64::from(n), 0.0, 0.0]).with_rotation(rotation).with_scale([1.0, 2.0, 0.5])
    };
    let transforms: Vec<Transform> = (0..250u8).map(|n| place(n.into())).collect();
    let points = |transform: &Transform| {
        let matrix = transform.to_affine();
        sphere.positions.iter().map(move |point| matrix.transform_point3(point.as_dvec3()))
    };
    let expected = Aabb::from_points(transforms.iter().flat_map(points));
    let nodes = [
        Node::mesh(scene.add_mesh(sphere.clone()).unwrap(), material),
        Node::mesh(scene.add_mesh(skinned).unwrap(), material).skin(Skin::new([(joint, Mat4::IDENTITY)])),
        Node::points(Points::new(sphere.positions.iter().copied())),
    ];
    for node in nodes {
        let node = scene.add(node.instances(transforms.iter().copied().map(Instance::new))).unwrap();
        let found = scene.subtree_bounds(node).unwrap();
        assert_near(found.min, expected.min);
        assert_near(found.max, expected.max);
    }
}

#[test]
fn a_mesh_that_a_joint_turns_is_measured_by_its_vertices() {
    let (mut scene, _, material) = stage();
    let mesh = Mesh::new(DIAMOND, [0, 1, 2, 0, 2, 3]).with_joints([[0; 4]; 4], [[1.0, 0.0, 0.0, 0.0]; 4]);
    let mesh = scene.add_mesh(mesh).unwrap();
    let joint = scene.add(Node::empty().rotated(eighth_turn()).at([1e7, 0.0, 0.0])).unwrap();
    scene.add(Node::mesh(mesh, material).skin(Skin::new([(joint, Mat4::IDENTITY)]))).unwrap();
    assert_near(scene.bounds().max - DVec3::X * 1e7, [FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0]);
    scene.update_transform(joint, |transform| transform.scale = Vec3::ZERO).unwrap();
    assert!(scene.bounds().is_empty());
}
