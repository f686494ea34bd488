//! The CPU evaluator of signed-distance shapes, and shapes in a scene.

use std::rc::Rc;

use proptest::prelude::*;
use scumble_scene::glam::{Quat, Vec3, vec3};
use scumble_scene::internal::Phase;
use scumble_scene::internal::methods::*;
use scumble_scene::{Color, Effect, Error, Material, Node, Profile, Sdf, Size, WhenHidden};

use crate::support::*;

#[track_caller]
fn assert_distances<const N: usize>(sdf: &Sdf, expected: [([f32; 3], f32); N]) {
    for (point, distance) in expected {
        assert!((sdf.distance(point) - distance).abs() < 1e-5, "{} at {point:?}, not {distance}", sdf.distance(point));
    }
}

#[test]
fn primitives_give_true_distances() {
    assert_distances(&Sdf::sphere(1.0), [([3.0, 4.0, 0.0], 4.0), ([0.0; 3], -1.0)]);
    assert_distances(&Sdf::cuboid([2.0, 4.0, 6.0]), [([4.0, 6.0, 0.0], 5.0), ([0.0, 0.0, 2.5], -0.5)]);
    assert_distances(&Sdf::rounded_cuboid([4.0; 3], 1.0), [([4.0, 5.0, 0.0], 4.0), ([2.0, 0.0, 0.0], 0.0)]);
    assert_distances(&Sdf::rounded_cuboid([2.0; 3], 9.0), [([3.0, 4.0, 0.0], 4.0)]);
    assert_distances(&Sdf::capsule(1.0, 2.0), [([3.0, -5.0, 0.0], 4.0), ([0.0, 0.5, 3.0], 2.0)]);
    assert_distances(&Sdf::cylinder(1.0, 2.0), [([4.0, 5.0, 0.0], 5.0), ([0.0, 0.75, 0.0], -0.25)]);
    assert_distances(&Sdf::cone(3.0, 4.0), [([0.0, 3.0, 0.0], 1.0), ([6.0, -6.0, 0.0], 5.0), ([0.0; 3], -1.2)]);
    assert_distances(&Sdf::torus(3.0, 1.0), [([0.0, 4.0, 0.0], 4.0), ([0.0, 0.0, 3.0], -1.0)]);
    assert_distances(
        &Sdf::ellipsoid([3.0, 1.0, 2.0]),
        [([5.0, 0.0, 0.0], 2.0), ([0.0, 0.0, 3.0], 1.0), ([0.0; 3], -1.0)],
    );
    let plate = Sdf::extrude(Profile::rectangle([2.0, 4.0]).translated([1.0, 0.0]), 2.0);
    assert_distances(&plate, [([5.0, 0.0, 5.0], 5.0), ([0.25, 0.0, 0.0], -0.25)]);
    assert_distances(&Sdf::extrude(Profile::star(4, 2.0, 0.5), 9.0), [([0.0, 3.0, 0.0], 1.0), ([0.0; 3], -0.5)]);
    assert_distances(&Sdf::revolve(Profile::circle(1.0).translated([3.0, 0.0])), [([0.0, 4.0, 0.0], 4.0)]);
    // The profile's edge on the axis is no surface.
    assert_distances(&Sdf::revolve(Profile::rectangle([1.0, 4.0]).translated([0.5, 0.0])), [([0.0; 3], -1.0)]);
}

#[test]
fn operations_give_the_distances_of_their_formulas() {
    let (left, right) = (Sdf::sphere(1.0).translated([-2.0, 0.0, 0.0]), Sdf::sphere(1.0).translated([2.0, 0.0, 0.0]));
    assert_distances(&left.clone().smooth_union(right, 0.8), [([0.0; 3], 0.8), ([4.0, 0.0, 0.0], 1.0)]);
    assert_distances(&Sdf::sphere(2.0).subtract(left), [([-1.5, 0.0, 0.0], 0.5), ([1.0, 0.0, 0.0], -1.0)]);
    assert_distances(&Sdf::sphere(2.0).shell(0.5), [([0.0; 3], 1.75), ([2.0, 0.0, 0.0], -0.25)]);
    let dome = Sdf::sphere(2.0).cut([0.0, -5.0, 0.0], -1.0);
    assert_distances(&dome, [([0.0; 3], 1.0), ([0.0, 3.0, 0.0], 1.0)]);
    assert_eq!((dome.bounds().min.y, dome.bounds().max.y), (1.0, 2.0));
    assert_eq!(dome.cast_ray([0.0, -9.0, 0.0], [0.0, 2.0, 0.0]), Some(5.0));
    assert_eq!(dome.cast_ray([0.0, 0.5, 0.0], Vec3::X), None);
    assert!(dome.normal([0.0, 1.0, 0.0]).distance(Vec3::NEG_Y) < 1e-3);
}

#[test]
fn a_cut_has_the_colour_of_the_cutter_or_else_of_what_is_cut() {
    let (block, drill) = (Sdf::cuboid([2.0; 3]).color(Color::RED), Sdf::cylinder(0.5, 9.0));
    assert_eq!(block.clone().subtract(drill.clone()).color_at([0.5, 0.0, 0.0]), Color::RED);
    assert_eq!(block.subtract(drill.color(Color::BLUE)).color(Color::GREEN).color_at([0.5, 0.0, 0.0]), Color::BLUE);
}

#[test]
fn long_chains_need_no_deep_stack_and_keep_tight_bounds() {
    let bead = |i: u32| Sdf::sphere(1.0).translated([i as f32, 0.0, 0.0]);
    let leftwards = (1..4000).fold(bead(0), |chain, i| chain.smooth_union(bead(i), 0.5));
    let rightwards = (1..4000).fold(bead(0), |chain, i| bead(i).smooth_union(chain, 0.5));
    for chain in [leftwards, rightwards] {
        assert_distances(&chain, [([-3.0, 0.0, 0.0], 2.0)]);
        assert!(chain.bounds().max.y <= 1.5);
    }
    assert!(Sdf::cone(0.4, 0.8).repeat([1.0; 3], [1000; 3]).node_count() <= 3);
}

/// A shape, and its distance as the definitions have it.
#[derive(Clone)]
struct Modelled(Sdf, Rc<dyn Fn(Vec3) -> f32>);

impl std::fmt::Debug for Modelled {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

fn modelled(sdf: Sdf, distance: impl Fn(Vec3) -> f32 + 'static) -> Modelled {
    Modelled(sdf, Rc::new(distance))
}

fn vector(least: f32, most: f32) -> impl Strategy<Value = Vec3> + Clone {
    prop::array::uniform3(least..most).prop_map(Vec3::from)
}

fn smooth_min(a: f32, b: f32, blend: f32) -> f32 {
    if (a - b).abs() >= blend { a.min(b) } else { a.min(b) - (blend - (a - b).abs()).powi(2) / (4.0 * blend) }
}

fn shapes() -> impl Strategy<Value = Modelled> {
    let primitive = (0..4usize, vector(0.2, 1.0), vector(-1.0, 1.0)).prop_map(|(kind, size, turn)| {
        let sdf =
            [Sdf::cuboid(size), Sdf::cone(size.x, size.y), Sdf::torus(size.x, 0.1), Sdf::ellipsoid(size)][kind].clone();
        let sdf = if turn.x > 0.0 { sdf } else { sdf.rotated(Quat::from_scaled_axis(turn)) };
        modelled(sdf.clone(), move |p| sdf.distance(p))
    });
    let repeated =
        (primitive.clone(), vector(0.5, 2.5), 1..5u32, 1..4u32).prop_map(|(Modelled(sdf, f), step, nx, ny)| {
            let place = move |i: u32| {
                step * vec3((i % nx) as f32 - (nx - 1) as f32 / 2.0, (i / nx) as f32 - (ny - 1) as f32 / 2.0, 0.0)
            };
            modelled(sdf.repeat(step, [nx, ny, 1]), move |p| {
                (0..nx * ny).map(|i| f(p - place(i))).fold(f32::MAX, f32::min)
            })
        });
    prop_oneof![primitive, repeated].prop_recursive(5, 16, 2, |inner| {
        (0..8, inner.clone(), inner, 0.0..0.6f32, vector(-1.5, 1.5)).prop_map(
            |(op, Modelled(a, f), Modelled(b, g), k, v)| {
                let (turn, factor) = (Quat::from_scaled_axis(v), 0.5 + 2.0 * k);
                match op {
                    0 => modelled(a.smooth_union(b, k), move |p| smooth_min(f(p), g(p), k)),
                    1 => modelled(a.smooth_subtract(b, k), move |p| -smooth_min(-f(p), g(p), k)),
                    2 => modelled(a.smooth_intersect(b, k), move |p| -smooth_min(-f(p), -g(p), k)),
                    3 => modelled(a.round(k), move |p| f(p) - k),
                    4 => modelled(a.shell(k), move |p| f(p).abs() - k / 2.0),
                    5 => modelled(a.mirror([true, false, true]), move |p| f(p.abs().with_y(p.y))),
                    6 => modelled(a.cut(v, k), move |p| f(p).max(p.dot(v.normalize()) - k)),
                    _ => modelled(a.scaled(factor).rotated(turn).translated(v), move |p| {
                        f(turn.inverse() * (p - v) / factor) * factor
                    }),
                }
            },
        )
    })
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_program_gives_what_its_tree_defines_and_stays_in_its_bounds(
        shape in shapes(),
        points in prop::collection::vec(vector(-3.0, 3.0), 60),
    ) {
        let Modelled(sdf, defined) = shape;
        let (min, max) = (sdf.bounds().min.as_vec3(), sdf.bounds().max.as_vec3());
        for pair in points.windows(2) {
            let (point, distance) = (pair[0], sdf.distance(pair[0]));
            prop_assert!((distance - defined(point)).abs() < 1e-4, "{distance} is not {}", defined(point));
            prop_assert!((min - point).max(point - max).max_element() <= distance.max(0.0) * sdf.axial_reach() + 1e-4);
            let near = point + pair[1] / 20.0;
            prop_assert!((sdf.distance(near) - distance).abs() <= near.distance(point) + 1e-3);
        }
    }

    #[test]
    fn an_ellipsoid_measures_along_its_normals(radii in vector(0.02, 2.0), toward in vector(-1.0, 1.0), off in 0.0..3.0f32) {
        let surface = toward.normalize() * radii;
        let point = surface + (surface / (radii * radii)).normalize() * off * off;
        let distance = Sdf::ellipsoid(radii).distance(point);
        prop_assert!((distance - off * off).abs() < 1e-4, "{distance}");
    }
}

#[test]
fn a_bad_size_is_an_error_that_names_the_node() {
    let (mut scene, mesh, material) = stage();
    let ball = || Sdf::sphere(1.0);
    let shapes = [
        (Sdf::sphere(-1.0), "a sphere's radius must be finite and not negative, but -1 was given"),
        (ball().union(Sdf::cuboid([1.0, f32::NAN, 1.0]).translated([1.0; 3])), "a box's size"),
        (Sdf::torus(f32::INFINITY, 1.0).subtract(ball()), "a torus's radii"),
        (Sdf::ellipsoid([1.0, 0.0, 1.0]), "must be positive"),
        (Sdf::revolve(Profile::polygon([[0.0, 0.0], [1.0, 0.0]])), "3 to 512 corners, not 2"),
        (Sdf::extrude(Profile::star(u32::MAX, 1.0, 0.5), 1.0), "3 to 512 corners"),
        (Sdf::extrude(Profile::circle(-1.0), 1.0), "a circle's radius"),
        (ball().smooth_union(ball(), -0.1), "a blend"),
        (ball().shell(f32::NAN), "thickness"),
        (ball().scaled(0.0), "scale"),
        (ball().cut([0.0; 3], 0.0), "normal"),
        (ball().repeat([1.0; 3], [0, 1, 1]), "counts"),
        (ball().repeat([0.5; 3], [1 << 20; 3]), "more than 8192 nodes"),
        (ball().scaled(1e30).scaled(1e30), "too large"),
    ];
    let effects = [
        (Node::sdf(ball(), material).glow(Color::RED, -1.0), "width"),
        (Node::sdf(ball(), material).halo([f32::NAN; 3], 1.0), "colour"),
        (Node::sdf(ball(), material).when_hidden(WhenHidden::Dim(2.0)), "from 0 to 1"),
        (Node::mesh(mesh, material).outline(Color::RED, 1.0), "only a signed-distance shape"),
        (Node::empty().selected(Color::RED, 65.0), "64 pixels"),
    ];
    for (node, cause) in shapes.map(|(sdf, cause)| (Node::sdf(sdf, material), cause)).into_iter().chain(effects) {
        let message = scene.add(node.named("blob")).unwrap_err().to_string();
        assert!(message.starts_with("node \"blob\": ") && message.contains(cause), "{message}");
    }
    assert_eq!(scene.len(), 0);
}

#[test]
fn edits_change_the_structure_only_when_they_change_the_items() {
    let (mut scene, _, material) = stage();
    let node = scene.add(Node::sdf(Sdf::sphere(1.0), material).scaled([2.0, 1.0, 1.0]).glow(Color::RED, 0.5)).unwrap();
    let structure = scene.render_list().structure;
    assert_near(scene.bounds().max, [2.5, 1.5, 1.5]);
    scene.set_sdf(node, Sdf::cuboid([4.0; 3])).unwrap();
    scene.update_effects(node, |effects| effects.glow = Some(Effect::new(Color::BLUE, 1.0))).unwrap();
    assert_eq!(scene.render_list().structure, structure);
    assert_near(scene.bounds().max, [5.0, 3.0, 3.0]);
    assert!(scene.set_sdf(node, Sdf::sphere(-1.0)).is_err());
    assert!(matches!(scene.remove_material(material), Err(Error::InUse { .. })));

    let counts = |scene: &scumble_scene::Scene| {
        (scene.render_list().items(Phase::Opaque).len(), scene.render_list().items(Phase::Blended).len())
    };
    scene.update_effects(node, |effects| effects.outline = Some(Effect::new(Color::RED, Size::Pixels(2.0)))).unwrap();
    assert_eq!(counts(&scene), (1, 1));
    scene.set_sdf(node, Sdf::sphere(1.0).color(Color::RED.with_alpha(0.5))).unwrap();
    assert_eq!(counts(&scene), (0, 2));
    let two_sided = scene.add_material(Material::default().double_sided(true)).unwrap();
    scene.set_material(node, two_sided).unwrap();
    assert_eq!(counts(&scene), (0, 3));
    scene.remove_material(material).unwrap();
}
