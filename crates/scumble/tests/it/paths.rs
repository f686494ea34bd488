//! Speed never changes the picture: batching, culling, the core path, and the two rasterisers.

use scumble::glam::Vec3;
use scumble::*;

use crate::support::*;

fn rasteriser(path: RasterPath) -> Headless {
    headless_with(Settings::default().raster_path(path).profile(true))
}

/// The instances that the compute rasteriser took in the last frame. It draws another to learn that.
fn compute_instances(renderer: &mut Headless, scene: &Scene, view: &View) -> u32 {
    renderer.render(scene, view).unwrap();
    renderer.stats().gpu.as_ref().expect("the renderer profiles, and an earlier frame is done").compute_instances
}

/// Small shapes in and around the view, with every kind of material that `material` makes.
fn crowd(random: &mut Random, mut material: impl FnMut(&mut Scene, &mut Random) -> Material) -> Scene {
    let mut scene = Scene::new();
    let coarse = Mesh::cylinder().with_lod_mesh(0.03, Mesh::cube());
    let flat = Mesh::new(Mesh::cone().positions, Mesh::cone().indices);
    let meshes = [Mesh::cube(), Mesh::cube(), Mesh::quad(), coarse, flat].map(|mesh| scene.add_mesh(mesh).unwrap());
    for _ in 0..700 {
        let material = material(&mut scene, random);
        let mut node = Node::mesh(random.choose(&meshes), scene.add_material(material).unwrap());
        node.transform = random.transform(5.0, 0.7);
        node.transform.scale.x *= random.choose(&[1.0, 1.0, -1.0]);
        scene.add(node).unwrap();
    }
    scene
}

fn crowd_view(random: &mut Random, msaa: Msaa) -> View {
    let mut view = view_from((random.rotation() * Vec3::Z * 11.0).as_dvec3()).msaa(msaa);
    view.size = [250, 190];
    view
}

#[test]
fn batching_culling_and_the_core_path_give_the_same_bytes() {
    let mut random = Random::new(1);
    let scene = crowd(&mut random, |_, random| {
        Material::new(random.color().with_alpha(random.choose(&[1.0, 1.0, 0.5]))).double_sided(random.0.bool())
    });
    let [hardware, compute] = [RasterPath::Hardware, RasterPath::Compute].map(|it| Settings::default().raster_path(it));
    let families = [
        vec![
            hardware.clone(),
            hardware.clone().draw_path(DrawPath::Direct),
            hardware.draw_path(DrawPath::Indirect).core_only(true),
        ],
        vec![
            compute.clone(),
            compute.clone().draw_path(DrawPath::Direct),
            compute.draw_path(DrawPath::Indirect).core_only(true),
        ],
    ];
    for family in families {
        let mut renderers: Vec<Headless> = family.into_iter().map(headless_with).collect();
        for sort in [OpaqueSort::State, OpaqueSort::Submission, OpaqueSort::FrontToBack] {
            let mut view = crowd_view(&mut random, Msaa::X4).opaque_sort(sort);
            let expected = renderers[0].render_linear(&scene, &view).unwrap();
            assert!(covered(&expected) > 10_000);
            for renderer in &mut renderers {
                for switches in [(true, true), (false, true), (true, false)] {
                    (view.batching, view.culling) = switches;
                    let image = renderer.render_linear(&scene, &view).unwrap();
                    let pair = image.pixels().iter().zip(expected.pixels()).find(|(a, b)| a != b);
                    assert_eq!(pair, None, "{:?}, {sort:?}, {switches:?}", renderer.renderer_mut().settings());
                }
            }
        }
    }
}

#[test]
fn the_size_of_a_small_triangle_changes_only_the_rounding_of_blended_colours() {
    for (alpha, tolerance) in [(1.0, 0.0), (0.5, 1e-3)] {
        let mut random = Random::new(2);
        let scene = crowd(&mut random, |_, random| Material::new(random.color().with_alpha(alpha)));
        let (view, settings) =
            (crowd_view(&mut random, Msaa::X4), Settings::default().raster_path(RasterPath::Compute));
        let [a, b] =
            [2.0, 40.0].map(|it| headless_with(settings.clone().small_size(it)).render_linear(&scene, &view).unwrap());
        assert_eq!((differing(&a, &b, tolerance), covered(&a) > 10_000), (0, true));
    }
}

/// Renders random crowds on both rasterisers, and allows one pixel in a thousand to differ by more than `tolerance`.
fn assert_rasterisers_agree(tolerance: f32, mut material: impl FnMut(&mut Scene, &mut Random) -> Material) {
    let (mut hardware, mut compute) = (rasteriser(RasterPath::Hardware), rasteriser(RasterPath::Compute));
    for seed in 0..4 {
        let mut random = Random::new(seed);
        let scene = crowd(&mut random, &mut material);
        let mut view = crowd_view(&mut random, if seed % 2 == 0 { Msaa::Off } else { Msaa::X4 });
        if seed >= 2 {
            view.camera.projection = Projection::orthographic(9.0);
        }
        let image = compute.render_linear(&scene, &view).unwrap();
        assert!(compute_instances(&mut compute, &scene, &view) > 300);
        let differing = differing(&image, &hardware.render_linear(&scene, &view).unwrap(), tolerance);
        assert!(differing * 1000 <= image.pixels().len(), "seed {seed}: {differing} pixels differ");
        assert_same(&compute.render_linear(&scene, &view).unwrap(), &image);
    }
}

#[test]
fn the_rasterisers_agree_on_which_surface_covers_each_sample() {
    assert_rasterisers_agree(0.002, |_, random| Material::unlit(random.color()).double_sided(random.0.bool()));
}

#[test]
fn the_rasterisers_agree_on_lit_and_textured_colours() {
    assert_rasterisers_agree(0.02, |scene, random| {
        if scene.textures().count() < 3 {
            let ramp = |i: u8| [100 + 4 * (i % 8), 100 + 4 * (i / 8), 200 + 20 * scene.textures().count() as u8, 255];
            let texels: Vec<u8> = (0..64).flat_map(ramp).collect();
            scene.add_texture(Texture::rgba8([8, 8], texels)).unwrap();
        }
        let textures: Vec<TextureId> = scene.textures().map(|(id, _)| id).collect();
        let texture = TextureRef::new(random.choose(&textures)).with_sampler(Sampler::LINEAR.with_wrap(Wrap::Clamp));
        let material = Material::new(random.color()).metallic(random.between(0.0, 1.0)).double_sided(random.0.bool());
        material.texture(random.choose(&[TextureSlot::Color, TextureSlot::Normal]), texture)
    });
}

#[test]
fn a_closed_mesh_has_no_cracks_in_the_compute_rasteriser() {
    let (mut scene, mut random) = (Scene::new(), Random::new(2));
    let ball = add(&mut scene, Mesh::sphere(), Material::unlit(Color::WHITE), |node| node);
    let mut renderer = rasteriser(RasterPath::Compute);
    for msaa in [Msaa::Off, Msaa::X4].repeat(5) {
        scene.update_transform(ball, |transform| transform.rotation = random.rotation()).unwrap();
        let view = flat_view(1.0).msaa(msaa);
        let image = renderer.render_linear(&scene, &view).unwrap();
        assert_eq!(compute_instances(&mut renderer, &scene, &view), 1);
        for (i, pixel) in (0..).zip(image.pixels()) {
            let from_centre = (f64::from(i % 64) - 31.5).hypot(f64::from(i / 64) - 31.5);
            assert!(from_centre > 30.5 || pixel[0] == 1.0, "pixel {i} is {pixel:?}");
        }
    }
}

#[test]
fn edges_through_pixel_centres_follow_the_hardware_fill_rule() {
    let mut scene = Scene::new();
    // Corners on pixel centres, with level, upright and diagonal edges.
    add(&mut scene, Mesh::quad(), Material::unlit(Color::RED), |node| node.at([-10.5, 0.5, 0.0]).scaled([10.0; 3]));
    let diamond = Mesh::new([[8.0, 0.0, 0.0], [0.0, 8.0, 0.0], [-8.0, 0.0, 0.0], [0.0, -8.0, 0.0]], [0, 1, 2, 0, 2, 3]);
    add(&mut scene, diamond, Material::unlit(Color::GREEN), |node| node.at([12.5, 0.5, 0.0]));
    let view = flat_view(64.0);
    let image = rasteriser(RasterPath::Compute).render_linear(&scene, &view).unwrap();
    assert_eq!(covered(&image), 100 + 128);
    assert_same(&image, &rasteriser(RasterPath::Hardware).render_linear(&scene, &view).unwrap());
}

#[test]
fn the_compute_rasteriser_takes_every_opaque_mesh() {
    let taken = |change: fn(Node) -> Node, material: Material, sort| {
        let mut scene = Scene::new();
        add(&mut scene, Mesh::cube(), material, change);
        let (mut renderer, view) = (rasteriser(RasterPath::Compute), view_from([0.0, 0.0, 9.0]).opaque_sort(sort));
        assert!(covered(&renderer.render_linear(&scene, &view).unwrap()) > 0);
        compute_instances(&mut renderer, &scene, &view)
    };
    let (plain, state) = (Material::default, OpaqueSort::State);
    assert_eq!(taken(|node| node, plain(), state), 1);
    assert_eq!(taken(|node| node, plain(), OpaqueSort::FrontToBack), 1);
    assert_eq!(taken(|node| node, plain(), OpaqueSort::Submission), 1);
    assert_eq!(taken(|node| node.order(1), plain(), state), 1);
    assert_eq!(taken(|node| node, plain().depth_bias(1, 0.0), state), 1);
    assert_eq!(taken(|node| node, plain().alpha_mode(AlphaMode::Mask(0.5)), state), 1);
    assert_eq!(taken(|node| node.scaled([9.0; 3]), plain(), state), 1);
}

#[test]
fn a_scene_builds_only_the_pipelines_that_it_needs() {
    let mut scene = Scene::new();
    add(&mut scene, Mesh::cube(), Material::default(), |node| node);
    scene.add(Node::light(Light::directional(1.0))).unwrap();
    let mut renderer = cold(&mut rasteriser(RasterPath::Hardware));
    renderer.render(&scene, &view_from([0.0, 0.0, 5.0])).unwrap();
    // One for the cube's depth, one for its colour, and one for the output.
    assert_eq!(renderer.stats().pipelines_built, 3);
}
