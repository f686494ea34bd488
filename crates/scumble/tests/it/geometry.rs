//! Meshes at the cost of their pixels: occlusion culling, levels of detail, few draws, and geometry beyond one binding.

use std::f32::consts::TAU;

use scumble::glam::{DVec3, Quat, Vec3};
use scumble::*;

use crate::support::*;

/// A closed, bumpy ring about 1 wide, of twice `side` squared triangles.
fn ring(side: u32, phase: f32) -> Mesh {
    let grid = || (0..side).flat_map(|i| (0..side).map(move |j| (i, j)));
    let positions = grid().map(|(i, j)| {
        let [u, v] = [i, j].map(|step| step as f32 / side as f32 * TAU);
        let tube = 0.14 + 0.03 * (5.0 * u + phase).sin() * (3.0 * v).cos();
        Vec3::new(u.cos(), 0.0, u.sin()) * (0.33 + tube * v.cos()) + Vec3::Y * tube * v.sin()
    });
    let corners = [(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)];
    Mesh::new(positions, grid().flat_map(|(i, j)| corners.map(|(di, dj)| (i + di) % side * side + (j + dj) % side)))
}

fn computing() -> Settings {
    Settings::default().raster_path(RasterPath::Compute).profile(true)
}

/// The clusters that are drawn of a still scene, once its figures have come back.
fn clusters(renderer: &mut Headless, scene: &Scene, view: &View) -> u32 {
    (0..3).for_each(|_| drop(renderer.render(scene, view).unwrap()));
    renderer.stats().gpu.as_ref().unwrap().clusters
}

/// Walls, and behind them plain, masked, morphed and blended things, some of them twice in one place.
fn maze(random: &mut Random) -> (Scene, Vec<NodeId>) {
    let mut scene = Scene::new();
    let holes = Vec::from_iter((0..16).flat_map(|i| [255, 255, 255, if i % 3 == 0 { 0 } else { 255 }]));
    let holes = scene.add_texture(Texture::rgba8([4, 4], holes)).unwrap();
    let masked = Material::default().texture(TextureSlot::Color, holes).alpha_mode(AlphaMode::Mask(0.5));
    let materials = [Material::default(), Material::default().double_sided(true), masked];
    let materials = materials.map(|material| scene.add_material(material).unwrap());
    let swelling = ring(12, 0.0).with_morph_target(MorphTarget::new(ring(12, 2.0).positions));
    let meshes = [Mesh::cube(), ring(20, 0.0), swelling].map(|mesh| scene.add_mesh(mesh).unwrap());
    let mut walls = Vec::new();
    for i in 0..400 {
        let (mesh, is_wall) = (random.choose(&meshes), i % 20 == 0);
        let mut node = Node::mesh(if is_wall { meshes[0] } else { mesh }, random.choose(&materials));
        node.transform = random.transform(5.0, if is_wall { 6.0 } else { 1.0 });
        if mesh == meshes[2] && !is_wall {
            node = node.morph_weights([0.8]);
        }
        if i % 7 == 0 {
            scene.add(node.clone().tint(random.color())).unwrap();
        }
        let id = scene.add(node.tint(random.color().with_alpha(if i % 30 == 1 { 0.5 } else { 1.0 }))).unwrap();
        walls.extend(is_wall.then_some(id));
    }
    let sun = Light::directional(2.0).shadow(Shadow::new().resolution(256).cascades(2));
    scene.add(Node::light(sun).rotated(Quat::from_rotation_x(-1.0))).unwrap();
    (scene, walls)
}

#[test]
fn occlusion_culling_changes_no_byte_while_the_camera_and_the_walls_move() {
    for core_only in [false, true] {
        let mut random = Random::new(u64::from(core_only));
        let (mut scene, mut walls) = maze(&mut random);
        let [mut on, mut off] =
            [true, false].map(|culls| headless_with(computing().core_only(core_only).occlusion_culling(culls)));
        let (mut angle, mut view) = (0.0, View::new(Camera::default(), [160, 120]));
        for frame in 0..12 {
            // It glides, with a cut now and then.
            angle += if frame % 4 == 3 { 2.0 } else { 0.05 };
            let eye = DVec3::new(f64::sin(angle), 0.2, f64::cos(angle)) * if frame < 7 { 12.0 } else { 6.0 };
            view.camera = Camera::look_at(eye, DVec3::ZERO, DVec3::Y);
            match frame {
                2 | 6 => scene.remove(walls.pop().unwrap()).unwrap(),
                5 => view.camera.projection = Projection::orthographic(9.0),
                9 => view = view.section(Section::new([0.0, 0.0, 1.0], DVec3::Z)),
                _ => scene.update_transform(walls[frame], |wall| wall.translation.y += 1.0).unwrap(),
            }
            assert_same(&on.render_linear(&scene, &view).unwrap(), &off.render_linear(&scene, &view).unwrap());
            let [a, b] = [&mut on, &mut off].map(|it| it.labels(&scene, &view).unwrap());
            assert!(a.ids(IdKind::Node) == b.ids(IdKind::Node) && a.depths() == b.depths(), "frame {frame}");
        }
        view.sections.clear();
        let [few, all] = [on, off].map(|mut renderer| clusters(&mut renderer, &scene, &view));
        assert!(0 < few && few * 3 < all * 2, "{few} of {all} clusters");
    }
}

#[test]
fn levels_of_detail_move_an_outline_by_no_more_than_their_error() {
    let mut scene = Scene::new();
    let node =
        add(&mut scene, ring(200, 0.0), Material::unlit(Color::WHITE), |it| it.rotated(Quat::from_rotation_x(1.0)));
    for core_only in [false, true] {
        let mut renderer = headless_with(Settings::default().core_only(core_only).profile(true));
        for (distance, error) in [(0.7, 1_i32), (1.5, 1), (1.5, 3), (4.0, 2)] {
            let mut view = view_from([0.0, 0.0, distance]);
            view.size = [200, 200];
            let full = renderer.render_linear(&scene, &view).unwrap();
            view.lod_error = error as f32;
            let (coarse, labels) = (renderer.render_linear(&scene, &view), renderer.labels(&scene, &view));
            let (coarse, labels) = (coarse.unwrap(), labels.unwrap());
            // A crack would be a pixel that differs from all of the full picture's around it.
            for [x, y] in (0..200).flat_map(|x| (0..200).map(move |y| [x, y])) {
                let own = coarse.pixel([x, y]).unwrap();
                let steps = (-error..=error).flat_map(|dx| (-error..=error).map(move |dy| (dx, dy)));
                let mut around =
                    steps.map(|(dx, dy)| full.pixel([x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)]));
                assert!(around.any(|it| it.is_none_or(|it| it == own)), "({x}, {y}) from {distance} within {error}");
                assert_eq!(labels.hit([x, y]).map(|hit| hit.node), (own[0] == 1.0).then_some(node));
            }
            let drawn = clusters(&mut renderer, &scene, &view);
            assert!(covered(&coarse) > 500 && (1..400).contains(&drawn), "{drawn} of 1,250 clusters from {distance}");
        }
    }
}

#[test]
fn different_meshes_and_textures_share_a_few_draws() {
    let mut scene = Scene::new();
    let color = |i: u32| [i % 20 * 13, i / 20 * 8, 255 - i % 7, 255].map(|channel| channel as u8);
    let place = |i: u32| DVec3::new(f64::from(i % 20) * 2.0 - 19.0, f64::from(i / 20) * 2.0 - 29.0, 0.0);
    for i in 0..600 {
        let side = [2, 4][i as usize % 2];
        let texture = scene.add_texture(Texture::rgba8([side; 2], color(i).repeat((side * side) as usize))).unwrap();
        let material = Material::unlit(Color::WHITE).texture(TextureSlot::Color, texture);
        add(&mut scene, [Mesh::cube, Mesh::sphere, Mesh::quad][i as usize % 3](), material, |it| {
            it.at(place(i)).scaled([1.9; 3])
        });
    }
    let mut view = flat_view(64.0);
    view.size = [256, 256];
    for core_only in [false, true] {
        let mut renderer = headless_with(Settings::default().core_only(core_only));
        let image = renderer.render(&scene, &view).unwrap();
        // Each size has 300 textures, which fill two pages.
        assert_eq!(renderer.stats().draws, 4);
        for i in 0..600 {
            let found = image.pixel(view.camera.project(place(i), view.size).unwrap().0.as_uvec2().into()).unwrap();
            assert!(found.iter().zip(color(i)).all(|(a, b)| a.abs_diff(b) <= 1), "{i} is {found:?}");
        }
    }
}

#[test]
fn a_floor_that_runs_behind_the_eye_ends_at_the_horizon() {
    for size in [100.0, 1e6] {
        let mut scene = Scene::new();
        let flat = Quat::from_rotation_x(-TAU / 4.0);
        let corners = Mesh::quad().positions.into_iter().map(|corner| (flat * corner).with_y(0.0) * size);
        add(&mut scene, Mesh::new(corners, Mesh::quad().indices), Material::unlit(Color::WHITE), |it| {
            it.at([0.0, -0.1, 0.0])
        });
        for mut renderer in every_path() {
            let view = view_from([3.0, 0.0, 4.0]);
            let image = renderer.render_linear(&scene, &view).unwrap();
            assert!(image.pixels().iter().enumerate().all(|(i, pixel)| (pixel[0] > 0.99) == (i >= 32 * 64)), "{size}");
            let hit = renderer.pick(&scene, &view, [10, 50]).unwrap().unwrap();
            assert!((hit.position.y + 0.1).abs() < 1e-3 * f64::from(size).sqrt(), "{hit:?}");
        }
    }
}

#[test]
fn geometry_clusters_and_samples_beyond_one_binding_give_the_same_bytes() {
    let (mut scene, mut random) = (Scene::new(), Random::new(5));
    let material = scene.add_material(Material::default()).unwrap();
    // 3 MiB of geometry, and 40,000 clusters of 32 bytes.
    for i in 0..12 {
        let mesh = scene.add_mesh(ring(80, i as f32)).unwrap();
        for _ in 0..17 {
            let mut node = Node::mesh(mesh, material).tint(random.color());
            node.transform = random.transform(6.0, 1.5);
            scene.add(node).unwrap();
        }
    }
    // Its samples take 2 MiB.
    let view = View::new(Camera::look_at([0.0, 0.0, 9.0], DVec3::ZERO, DVec3::Y), [300, 200]);
    let mut large = headless_with(Settings::default().core_only(true));
    let mut small = with_bindings_of(1 << 20);
    let expected = large.render_linear(&scene, &view).unwrap();
    assert!(differing(&expected, &large.render_linear(&Scene::new(), &view).unwrap(), 0.0) > 10_000);
    assert_same(&small.render_linear(&scene, &view).unwrap(), &expected);
    let [a, b] = [small, large].map(|mut renderer| renderer.labels(&scene, &view).unwrap().ids(IdKind::Node));
    assert!(a == b);
}

#[test]
fn a_compressed_copy_is_read_where_the_device_can_and_dropped_once_it_is_stale() {
    // BC7's mode 6 with both ends opaque and full in one channel, and all indices 0.
    let block = |channel: u32| (1 << 6 | 0x3fff << (7 + 14 * channel) | 0xffff_u128 << 49).to_le_bytes();
    let mut texture = Texture::rgba8([8, 8], [255, 0, 0, 255].repeat(64));
    texture
        .compressed
        .push(Compressed::new(BlockFormat::Bc7, vec![block(1).repeat(4), block(2).to_vec(), block(2).to_vec()]));
    let mut scene = Scene::new();
    let id = scene.add_texture(texture.clone()).unwrap();
    add(&mut scene, Mesh::quad(), Material::unlit(Color::WHITE).texture(TextureSlot::Color, id), |node| node);
    let (mut full, mut core) = (Headless::new().unwrap(), headless_with(Settings::default().core_only(true)));
    assert!(full.device().features().contains(wgpu::Features::TEXTURE_COMPRESSION_BC), "this test needs BC7");
    assert_color(centre(&full.render_linear(&scene, &flat_view(2.0)).unwrap()), [0.0, 1.0, 0.0]);
    assert_color(centre(&full.render_linear(&scene, &flat_view(32.0)).unwrap()), [0.0, 0.0, 1.0]);
    assert_color(centre(&core.render_linear(&scene, &flat_view(2.0)).unwrap()), [1.0, 0.0, 0.0]);
    scene.write_texture(id, [0, 0], &Texture::rgba8([1, 1], [255; 4])).unwrap();
    assert_color(centre(&full.render_linear(&scene, &flat_view(2.0)).unwrap()), [1.0, 0.0, 0.0]);

    texture.compressed[0].levels[1].pop();
    assert!(scene.add_texture(texture).unwrap_err().to_string().contains("compressed levels do not fit"));
}
