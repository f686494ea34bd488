//! Seeded random scenes in which each object has an unlit colour of its own: colour, id and a CPU ray caster agree.

use scumble::glam::{DMat3, DVec3};
use scumble::*;

use crate::reference::Reference;
use crate::support::*;

const SIZE: [u32; 2] = [56, 40];

fn pixels() -> impl Iterator<Item = [u32; 2]> {
    (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| [x, y]))
}

/// A colour for each number below 1,000, a tenth or more from any other.
fn color_of(number: u32) -> Color {
    [1, 10, 100].map(|digit| (number / digit % 10 + 1) as f32 / 10.0).into()
}

/// Nested, mirrored, sheared, instanced, morphed, hidden and half-way through a step.
fn random_scene(random: &mut Random) -> Scene {
    let mut scene = Scene::new();
    let shards = Mesh::new((0..18).map(|_| random.vector(-0.6, 0.6)).collect::<Vec<_>>(), 0..18);
    let offsets = MorphTarget::new((0..18).map(|_| random.vector(-0.3, 0.3)).collect::<Vec<_>>());
    let meshes =
        [Mesh::cube(), Mesh::quad(), shards.with_morph_target(offsets)].map(|mesh| scene.add_mesh(mesh).unwrap());
    let materials =
        [false, true].map(|two| scene.add_material(Material::unlit(Color::WHITE).double_sided(two)).unwrap());
    let mut parents = vec![scene.add(Node::empty()).unwrap()];
    for number in (0..120).step_by(4) {
        let mut transform = random.transform(1.5, 1.4);
        transform.scale.x *= random.choose(&[1.0, -1.0]);
        let node = Node::mesh(random.choose(&meshes), random.choose(&materials)).transform(transform);
        let node = node.visible(random.0.u32(..12) > 0).layers(random.choose(&[1, 1, 1, 3, 2]));
        let node = match random.0.u32(..4) {
            0 => node.instances((0..4).map(|i| Instance::new(random.transform(1.0, 0.8)).tint(color_of(number + i)))),
            1 => node.tint(color_of(number)).morph_weights([random.between(-1.0, 1.0)]),
            _ => node.tint(color_of(number)),
        };
        let parent = random.choose(&parents[..parents.len().min(4)]);
        parents.push(scene.add_child(parent, node).unwrap());
    }
    scene.begin_step();
    scene.set_transform(parents[1], random.transform(1.0, 1.2)).unwrap();
    scene.set_step_fraction(0.5);
    scene
}

fn random_view(random: &mut Random, lens: u64) -> View {
    let mut view = view_from(random.rotation().as_dquat() * DVec3::Z * 6.0).layers(1);
    view.size = SIZE;
    match lens % 3 {
        0 => view.camera.projection = Projection::perspective(0.8).near(4.5),
        1 => view.camera.projection = Projection::orthographic(5.0).far(7.0),
        _ => {
            let rotation = DMat3::from_quat(random.rotation().as_dquat().normalize());
            view.camera = Camera::from_opencv(Intrinsics::new(50.0, 44.0, 24.0, 22.5, SIZE), rotation, DVec3::Z * 6.0);
        }
    }
    view.opaque_sort(random.choose(&[OpaqueSort::State, OpaqueSort::Submission, OpaqueSort::FrontToBack]))
}

fn color_of_hit(scene: &Scene, hit: &Hit) -> Color {
    scene.tint(hit.node).unwrap() * hit.instance.map_or(Color::WHITE, |i| scene.instance(hit.node, i).unwrap().tint)
}

#[test]
fn colour_id_and_a_ray_caster_agree_on_random_scenes() {
    let mut renderers = [Settings::default(), Settings::default().raster_path(RasterPath::Compute)].map(headless_with);
    let mut compared = 0;
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let (scene, view) = (random_scene(&mut random), random_view(&mut random, seed));
        let reference = Reference::new(&scene, &view);
        let expected: Vec<_> = pixels().map(|pixel| reference.away_from_edges(pixel)).collect();
        for renderer in &mut renderers {
            let (image, labels) =
                (renderer.render_linear(&scene, &view).unwrap(), renderer.labels(&scene, &view).unwrap());
            for (pixel, surfaces) in pixels().zip(&expected) {
                let (color, hit) = (image.pixel(pixel).unwrap(), labels.hit(pixel));
                assert_color(color, hit.map_or(Color::BLACK, |hit| color_of_hit(&scene, &hit)).to_array());
                let Some(surfaces) = surfaces else { continue };
                let nearest = surfaces.first();
                assert_eq!(
                    hit.map(|h| (h.node, h.instance)),
                    nearest.map(|s| (s.node, s.instance)),
                    "{seed} {pixel:?}"
                );
                if let Some((hit, surface)) = hit.zip(nearest) {
                    assert_color(color, surface.color.to_array());
                    // Snapping corners to subpixels moves a slanted surface along the ray, but hardly off its plane.
                    let off_plane = (hit.position - surface.position).dot(surface.normal).abs();
                    assert!(
                        off_plane < 2e-3 && (f64::from(hit.depth) - surface.depth).abs() < 0.1,
                        "{hit:?} {surface:?}"
                    );
                    assert!(hit.normal.as_dvec3().dot(surface.normal) > 0.999, "{hit:?} {surface:?}");
                    compared += 1;
                }
            }

            // A query of one pixel culls more, and must find the same.
            for (pixel, surfaces) in pixels().zip(&expected).skip(seed as usize).step_by(149) {
                let hits = renderer.pick_all(&scene, &view, pixel).unwrap();
                assert_eq!(hits.first(), labels.hit(pixel).as_ref());
                let Some(surfaces) = surfaces else { continue };
                let mut objects: Vec<_> = surfaces.iter().map(|surface| (surface.node, surface.instance)).collect();
                let mut seen = std::collections::HashSet::new();
                objects.retain(|&object| seen.insert(object));
                assert_eq!(hits.iter().map(|hit| (hit.node, hit.instance)).collect::<Vec<_>>(), objects);
            }
        }
    }
    assert!(compared > 5000, "only {compared} pixels were compared");
}

#[test]
fn the_two_rasterisers_give_the_same_ids_and_each_follows_its_own_colours() {
    let mut random = Random::new(7);
    let mut scene = Scene::new();
    let meshes = [Mesh::cube(), Mesh::cone()].map(|mesh| scene.add_mesh(mesh).unwrap());
    let material = scene.add_material(Material::unlit(Color::WHITE)).unwrap();
    for number in 0..1000 {
        let node = Node::mesh(random.choose(&meshes), material).transform(random.transform(2.0, 0.3));
        scene.add(node.tint(color_of(number))).unwrap();
    }
    let mut view = view_from([2.0, 3.0, 6.0]);
    view.size = [160, 120];
    let [hardware, compute] = [RasterPath::Hardware, RasterPath::Compute].map(|path| {
        let mut renderer = headless_with(Settings::default().raster_path(path).profile(true));
        let image = renderer.render_linear(&scene, &view).unwrap();
        let ids = renderer.labels(&scene, &view.clone().msaa(Msaa::X4)).unwrap().ids(IdKind::Node);
        for (&color, &id) in image.pixels().iter().zip(&ids) {
            assert_color(color, id.checked_sub(1).map_or(Color::BLACK, color_of).to_array());
        }
        assert_same(&renderer.render_linear(&scene, &view).unwrap(), &image);
        let small = renderer.stats().gpu.as_ref().unwrap().compute_instances;
        assert_eq!(small > 500, path == RasterPath::Compute, "{small} instances were rasterised in compute");
        ids
    });
    let differing = hardware.iter().zip(&compute).filter(|(a, b)| a != b).count();
    assert!(differing * 1000 <= hardware.len(), "{differing} ids differ");
    assert!(hardware.iter().filter(|&&id| id != 0).count() > 4000);
}
