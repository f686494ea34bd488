//! Random shapes against the CPU evaluator.

use scumble::glam::Vec3;

use super::*;

fn primitive(random: &mut Random, kind: u32) -> Sdf {
    let size = random.vector(0.3, 0.9);
    match kind {
        0 => Sdf::sphere(size.x * 0.6),
        1 => Sdf::cuboid(size),
        2 => Sdf::rounded_cuboid(size, 0.1),
        3 => Sdf::capsule(size.x / 3.0, size.y),
        4 => Sdf::cylinder(size.x / 2.0, size.y),
        5 => Sdf::cone(size.x / 2.0, size.y),
        6 => Sdf::torus(size.x / 2.0, size.y / 5.0),
        7 => Sdf::ellipsoid(size * 0.6),
        8 => Sdf::extrude(Profile::star(5, size.x, size.x / 2.0).round(0.03), size.y / 2.0),
        _ => {
            Sdf::revolve(Profile::polygon([[0.0, -0.4], [size.x, -0.3], [0.15, 0.0], [size.y / 2.0, 0.4], [0.0, 0.3]]))
        }
    }
}

/// A tree of this many primitives, before any is repeated.
pub fn tree(random: &mut Random, leaves: usize) -> Sdf {
    let sdf = if leaves == 1 {
        let kind = random.0.u32(..10);
        primitive(random, kind).rotated(random.rotation()).translated(random.vector(-0.9, 0.9)).color(random.color())
    } else {
        let lesser = random.0.usize(1..=leaves / 2);
        let (a, b, blend) = (tree(random, leaves - lesser), tree(random, lesser), random.choose(&[0.0, 0.1, 0.3]));
        match random.0.u32(..8) {
            0 | 1 => a.smooth_subtract(b, blend),
            2 => a.smooth_intersect(b.round(0.7), blend),
            _ => a.smooth_union(b, blend),
        }
    };
    match random.0.u32(..24) {
        0 => sdf.round(0.05),
        1 => sdf.shell(0.08).smooth_cut(random.vector(-1.0, 1.0), 0.2, 0.02),
        2 => sdf.mirror([true, false, random.0.bool()]),
        3 if leaves < 4 => sdf.scaled(0.3).repeat(random.vector(0.3, 0.9), [3, 2, 1]).rotated(random.rotation()),
        4 => sdf.scaled(0.8).rotated(random.rotation()).translated(random.vector(-0.3, 0.3)),
        _ => sdf,
    }
}

/// Checks the id, depth and colour of every pixel but the few whose ray grazes a surface.
fn assert_agrees(renderer: &mut Headless, scene: &Scene, view: &View, least_covered: usize) {
    let (labels, image) = (renderer.labels(scene, view).unwrap(), renderer.render_linear(scene, view).unwrap());
    let shape_of = |node| {
        let Content::Sdf(shape) = scene.content(node).unwrap() else { panic!("the scene holds only shapes") };
        (node, &shape.sdf, scene.world_transform(node).unwrap().inverse())
    };
    let shapes: Vec<_> = scene.pick_table().candidates().iter().map(|candidate| shape_of(candidate.node)).collect();
    let (mut hits, mut grazing) = (0, 0);
    for pixel in pixels(view) {
        let (origin, step) = ray(view, pixel);
        let cast = shapes.iter().filter_map(|&(node, sdf, local)| {
            let (origin, step) = (local.transform_point3(origin).as_vec3(), local.transform_vector3(step).as_vec3());
            sdf.cast_ray(origin, step).map(|depth| (node, depth, sdf.color_at(origin + step * depth)))
        });
        match (labels.hit(pixel), cast.min_by(|a, b| a.1.total_cmp(&b.1))) {
            (None, None) => assert_color(image.pixel(pixel).unwrap(), [0.0; 3]),
            (Some(hit), Some((node, depth, color))) if hit.node == node && (hit.depth - depth).abs() < 0.003 => {
                let mut channels = image.pixel(pixel).unwrap().into_iter().zip(color.to_array());
                grazing += usize::from(channels.any(|(found, expected)| (found - expected).abs() > 0.02));
                hits += 1;
            }
            (Some(hit), cast) => {
                // The march may stop short, but only where the ray is within a fiftieth of a pixel of a surface.
                let &(_, sdf, local) = shapes.iter().find(|shape| shape.0 == hit.node).unwrap();
                let off = sdf.distance(local.transform_point3(hit.position).as_vec3());
                assert!(
                    off.abs() < 0.002 && cast.is_none_or(|cast| hit.depth < cast.1 + 0.02),
                    "{hit:?}: {cast:?}, {off}"
                );
                grazing += 1;
            }
            (None, Some(cast)) => panic!("a hole at {pixel:?}: {cast:?}"),
        }
    }
    assert!(hits >= least_covered && grazing <= 4 + hits / 25, "{grazing} grazing of {hits}");
}

fn random_view(random: &mut Random) -> View {
    let mut view = view_from((random.rotation() * Vec3::Z * 5.0).as_dvec3());
    let shifted = Intrinsics::new(70.0, 80.0, 25.0, 36.0, [64, 64]);
    let lenses = [Projection::default(), Projection::orthographic(4.0), Projection::intrinsics(shifted).far(50.0)];
    view.camera.projection = random.choose(&lenses);
    view
}

#[test]
fn every_primitive_agrees_with_the_evaluator_under_any_transform() {
    for seed in 0..8 {
        let (mut scene, mut random) = (Scene::new(), Random::new(seed));
        for kind in 0..10 {
            let sdf = primitive(&mut random, kind).scaled(1.2).rotated(random.rotation()).color(random.color());
            let mut transform = random.transform(1.3, 1.5);
            (transform.scale.x, transform.shear.y) =
                (transform.scale.x * random.choose(&[-1.0, 1.0]), random.between(0.0, 0.5));
            add_shape(&mut scene, sdf, Color::WHITE, |node| node.transform(transform));
        }
        let view = random_view(&mut random);
        on_both_paths(|renderer| assert_agrees(renderer, &scene, &view, 300));
    }
}

#[test]
fn random_trees_agree_with_the_evaluator_pruned_or_not() {
    let mut unpruned = headless_with(Settings::default().raster_path(RasterPath::Hardware).prune_shapes(false));
    for seed in 0..6 {
        let (mut scene, mut random) = (Scene::new(), Random::new(seed));
        for leaves in [3, 9, 25] {
            let (sdf, transform) = (tree(&mut random, leaves), random.transform(0.7, 1.2));
            add_shape(&mut scene, sdf, Color::WHITE, |node| node.transform(transform));
        }
        let view = random_view(&mut random);
        on_both_paths(|renderer| assert_agrees(renderer, &scene, &view, 100));
        assert_agrees(&mut unpruned, &scene, &view, 100);
    }
}

#[test]
fn a_tree_of_a_thousand_nodes_agrees_with_the_evaluator() {
    let (mut scene, mut random) = (Scene::new(), Random::new(1));
    let mut bead =
        || Sdf::sphere(random.between(0.05, 0.15)).translated(random.vector(-1.2, 1.2)).color(random.color());
    let cloud = (0..500).fold(bead(), |cloud, _| cloud.smooth_union(bead(), 0.1));
    add_shape(&mut scene, cloud, Color::WHITE, |node| node);
    let view = view_from([1.0, 2.0, 4.5]);
    assert_agrees(&mut renderer(RasterPath::Compute), &scene, &view, 1000);
}

#[test]
fn batching_and_culling_never_change_the_bytes() {
    let (mut scene, mut random) = (Scene::new(), Random::new(5));
    let cube = node(&mut scene, Mesh::cube(), Material::default());
    for number in 0..300 {
        let (sdf, transform) = (tree(&mut random, 1 + number % 3), random.transform(4.0, 0.8));
        let color = random.color().with_alpha(random.choose(&[1.0, 1.0, 0.5]));
        let glowing = |node: Node| if number % 12 == 0 { node.glow(color, 0.3) } else { node };
        add_shape(&mut scene, sdf, color, |node| glowing(node.transform(transform)));
        scene.add(cube.clone().transform(random.transform(4.0, 0.3))).unwrap();
    }
    for opaque_sort in [OpaqueSort::State, OpaqueSort::Submission] {
        let view = view_from([1.0, 0.5, 3.0]).opaque_sort(opaque_sort);
        on_both_paths(|renderer| {
            let expected = renderer.render_linear(&scene, &view).unwrap();
            assert!(covered(&expected) > 2000);
            for (batching, culling) in [(false, true), (true, false), (true, true)] {
                let mut view = view.clone();
                (view.batching, view.culling) = (batching, culling);
                assert_same(&renderer.render_linear(&scene, &view).unwrap(), &expected);
            }
        });
    }
}
