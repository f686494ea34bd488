//! A renderer that has followed a scene's changes draws what a new one would, and uploads little to do so.

use scumble::glam::Vec3;
use scumble::*;

use crate::support::*;

fn cubes(count: usize, random: &mut Random) -> (Scene, Vec<NodeId>) {
    let mut scene = Scene::new();
    let cube = node(&mut scene, Mesh::cube(), Material::default());
    let nodes = (0..count).map(|_| scene.add(cube.clone().transform(random.transform(2.0, 0.1))).unwrap()).collect();
    (scene, nodes)
}

#[test]
fn a_still_scene_costs_the_cpu_nothing_for_each_object() {
    let (scene, _) = cubes(5000, &mut Random::new(1));
    let mut renderer = cold(&mut headless());
    renderer.render(&scene, &view_from([0.0, 0.0, 8.0])).unwrap();
    assert_eq!(renderer.stats().items_sorted, 5000);
    renderer.render(&scene, &view_from([8.0, 1.0, 0.0])).unwrap();
    let stats = renderer.stats();
    assert_eq!((stats.items, stats.items_sorted, stats.draws, stats.pipelines_built), (5000, 0, 1, 0));
    assert!(stats.uploaded_bytes < 1024, "{} bytes", stats.uploaded_bytes);
}

#[test]
fn only_what_moves_is_uploaded() {
    let mut random = Random::new(2);
    let (mut scene, nodes) = cubes(10_000, &mut random);
    let (mut renderer, view) = (headless(), view_from([0.0, 0.0, 8.0]));
    let before = renderer.render_linear(&scene, &view).unwrap();
    for step in [5000, 97, 1] {
        let moving: Vec<NodeId> = nodes.iter().copied().step_by(step).collect();
        scene.update_transforms(&moving, |_, transform| transform.translation *= 0.9).unwrap();
        let after = renderer.render_linear(&scene, &view).unwrap();
        assert_eq!(renderer.stats().items_sorted, 0);
        assert!(renderer.stats().uploaded_bytes < 1024 + 64 * moving.len() as u64, "{:?}", renderer.stats());
        assert_same(&after, &headless().render_linear(&scene, &view).unwrap());
    }
    assert!(differing(&before, &renderer.render_linear(&scene, &view).unwrap(), 0.0) > 100);
}

/// Makes one random change of any kind.
fn edit(scene: &mut Scene, random: &mut Random) {
    let nodes: Vec<NodeId> = scene.nodes().collect();
    let meshes: Vec<MeshId> = scene.meshes().map(|(id, _)| id).collect();
    let materials: Vec<MaterialId> = scene.materials().map(|(id, _)| id).collect();
    let textures: Vec<TextureId> = scene.textures().map(|(id, _)| id).collect();
    let (node, mesh, material) = (random.choose(&nodes), random.choose(&meshes), random.choose(&materials));
    let shape = random.choose(&[Mesh::cube as fn() -> Mesh, Mesh::cone, Mesh::quad])();
    let side = random.0.u32(1..4);
    let texture = Texture::rgba8([side; 2], (0..4 * side * side).map(|_| random.0.u8(..)).collect::<Vec<_>>());
    let (transform, color) = (random.transform(1.0, 1.2), random.color().with_alpha(random.choose(&[1.0, 1.0, 0.5])));
    match random.0.u32(..15) {
        0 | 1 => scene.set_transform(node, transform).unwrap(),
        2 => scene.update_transform(node, |transform| transform.scale.x *= -1.0).unwrap(),
        3 => drop(scene.add_child(node, Node::mesh(mesh, material).transform(transform)).unwrap()),
        4 if nodes.len() > 12 && scene.parent(node).unwrap().is_some() => scene.remove(node).unwrap(),
        5 => scene.set_tint(node, color).unwrap(),
        6 => scene.update_material(material, |material| material.color = color).unwrap(),
        7 => drop(scene.replace_mesh(mesh, shape).unwrap()),
        8 => scene.update_mesh(mesh, |mesh| mesh.positions.iter_mut().for_each(|p| *p += Vec3::X * 0.4)).unwrap(),
        9 if !textures.is_empty() => drop(scene.replace_texture(random.choose(&textures), texture).unwrap()),
        10 => {
            let textured = Material::new(color).texture(TextureSlot::Color, scene.add_texture(texture).unwrap());
            add(scene, shape, textured, |node| node.transform(transform));
        }
        11 => drop(scene.add_instance(node, Instance::new(transform).tint(color)).unwrap()),
        12 => scene.remove_unused(),
        13 => scene.begin_step(),
        _ => scene.set_step_fraction(random.choose(&[0.3, 0.6, 1.0])),
    }
}

#[test]
fn after_any_edits_a_renderer_draws_what_a_new_one_would() {
    let settings = [Settings::default(), Settings::default().raster_path(RasterPath::Compute)];
    for (seed, settings) in (0..).zip(settings) {
        let mut random = Random::new(seed);
        let (mut scene, _) = cubes(8, &mut random);
        let [mut eager, mut lazy, mut fresh] = [(); 3].map(|()| headless_with(settings.clone()));
        let view = view_from([1.0, 2.0, 6.0]);
        for round in 0..80 {
            (0..2).for_each(|_| edit(&mut scene, &mut random));
            fresh.renderer_mut().forget(&scene);
            let expected = fresh.render_linear(&scene, &view).unwrap();
            assert_same(&eager.render_linear(&scene, &view).unwrap(), &expected);
            if round % 7 == 6 {
                assert_same(&lazy.render_linear(&scene, &view).unwrap(), &expected);
            }
        }
        assert!(covered(&eager.render_linear(&scene, &view).unwrap()) > 200);
    }
}

#[test]
fn an_encoder_that_is_never_submitted_loses_nothing() {
    let mut scene = Scene::new();
    add_pane(&mut scene, Color::GREEN, 0.0);
    let (mut renderer, view) = (headless(), view_from([0.0, 0.0, 5.0]));
    let target = crate::embedding::texture(&renderer, [64, 64], wgpu::TextureFormat::Rgba8Unorm);
    let mut encoder = renderer.device().create_command_encoder(&Default::default());
    renderer.renderer_mut().render(&mut encoder, &scene, &view, Target::new(&target)).unwrap();
    drop(encoder);
    assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), [0.0, 1.0, 0.0]);
}

#[test]
fn tables_larger_than_one_binding_are_split() {
    // 4,096 transforms fill one binding.
    let mut small = with_bindings_of(1 << 18);
    let mut random = Random::new(3);
    let (mut scene, nodes) = cubes(7000, &mut random);
    let view = view_from([0.0, 0.0, 8.0]);
    for _ in 0..2 {
        let expected = headless_with(Settings::default().core_only(true)).render_linear(&scene, &view).unwrap();
        assert_same(&small.render_linear(&scene, &view).unwrap(), &expected);
        let moving: Vec<NodeId> = nodes.iter().copied().step_by(5).collect();
        scene.update_transforms(&moving, |_, transform| transform.translation *= 0.5).unwrap();
    }
    let error = small.render(&cubes(9000, &mut random).0, &view).unwrap_err();
    assert_eq!(error.to_string(), "the table of transforms needs 576064 bytes, but the limit is 524288");
}
