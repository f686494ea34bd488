//! Materials, lights and tone mappers, against values worked out by hand.

use std::f32::consts::PI;

use scumble::glam::{Affine2, Quat, Vec2, Vec3};
use scumble::*;

use crate::support::*;

/// A quad that fills `flat_view(1.0)`, in a material that may use the scene's textures.
fn quad_scene(mesh: Mesh, material: impl FnOnce(&mut Scene) -> Material) -> Scene {
    let mut scene = Scene::new();
    let material = material(&mut scene);
    add(&mut scene, mesh, material, |node| node);
    scene
}

fn texel(scene: &mut Scene, bytes: [u8; 4]) -> TextureId {
    scene.add_texture(Texture::rgba8([1, 1], bytes)).unwrap()
}

fn face_on(scene: &Scene) -> LinearImage {
    headless().render_linear(scene, &flat_view(1.0)).unwrap()
}

fn with_light(mut scene: Scene, light: Node) -> Scene {
    scene.add(light).unwrap();
    scene
}

fn sun() -> Node {
    Node::light(Light::directional(PI))
}

/// Red, green, blue and clear white, left to right and top to bottom.
fn four_texels(scene: &mut Scene) -> TextureRef {
    let bytes = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]].concat();
    TextureRef::new(scene.add_texture(Texture::rgba8([2, 2], bytes)).unwrap()).with_sampler(Sampler::NEAREST)
}

#[track_caller]
fn assert_quarters(image: &LinearImage, expected: [Color; 4]) {
    for (pixel, color) in [[16, 16], [48, 16], [16, 48], [48, 48]].into_iter().zip(expected) {
        assert_color(image.pixel(pixel).unwrap(), color.to_array());
    }
}

#[test]
fn a_texture_is_upright_and_its_alpha_follows_the_mode() {
    for (mode, last) in
        [(AlphaMode::Opaque, Color::WHITE), (AlphaMode::Mask(0.5), Color::BLACK), (AlphaMode::Blend, Color::BLACK)]
    {
        let scene = quad_scene(Mesh::quad(), |scene| {
            Material::unlit(Color::WHITE).alpha_mode(mode).texture(TextureSlot::Color, four_texels(scene))
        });
        assert_quarters(&face_on(&scene), [Color::RED, Color::GREEN, Color::BLUE, last]);
    }
}

#[test]
fn a_texture_follows_its_coordinate_set_transform_and_wrapping() {
    let wraps = [
        (Wrap::Repeat, [Color::GREEN, Color::RED, Color::WHITE, Color::BLUE]),
        (Wrap::Clamp, [Color::GREEN, Color::GREEN, Color::WHITE, Color::WHITE]),
    ];
    for (wrap, expected) in wraps {
        let mut mesh = Mesh::quad();
        mesh.uvs.swap(0, 1);
        let scene = quad_scene(mesh, |scene| {
            let mut texture = four_texels(scene).with_sampler(Sampler::NEAREST.with_wrap(wrap));
            (texture.uv_set, texture.uv_transform) = (1, Affine2::from_translation(Vec2::new(0.5, 0.0)));
            Material::unlit(Color::WHITE).texture(TextureSlot::Color, texture)
        });
        assert_quarters(&face_on(&scene), expected);
    }
}

#[test]
fn factor_texture_and_vertex_colour_multiply_in_linear_light() {
    let mesh = Mesh::quad().with_colors([[1.0, 0.5, 1.0]; 4]);
    let scene =
        quad_scene(mesh, |scene| Material::unlit([1.0, 1.0, 0.25]).texture(TextureSlot::Color, texel(scene, [188; 4])));
    // sRGB 188 is 0.503.
    assert_color(centre(&face_on(&scene)), [0.503, 0.2515, 0.126, 1.0]);
}

#[test]
fn a_distant_checkerboard_fades_to_its_mean_light_at_any_size() {
    for side in [512u32, 375] {
        let scene = quad_scene(Mesh::quad(), |scene| {
            let bytes: Vec<u8> =
                (0..side * side).flat_map(|i| [255 * ((i + i / side * (1 - side % 2)) % 2) as u8; 4]).collect();
            Material::unlit(Color::WHITE)
                .texture(TextureSlot::Color, scene.add_texture(Texture::rgba8([side; 2], bytes)).unwrap())
        });
        let image = headless().render_linear(&scene, &flat_view(4.0)).unwrap();
        for pixel in [[26, 26], [31, 33], [37, 30]] {
            assert!((image.pixel(pixel).unwrap()[0] - 0.5).abs() < 0.02, "{side}: {:?}", image.pixel(pixel));
        }
    }
}

#[test]
fn a_metal_reflects_its_colour_by_the_microfacet_terms() {
    // Roughness 0.8 (204), so alpha is 0.64. Face on, D = 1 / (π α²) and V = 1 / 4: the colour times 0.6104.
    // The lobe sums to E = 0.5552, and the light that bounces between facets multiplies it by 1 + colour × (1 / E - 1).
    let scene = quad_scene(Mesh::quad(), |scene| {
        let material = Material::new([1.0, 0.5, 0.0]).metallic(1.0).roughness(1.0);
        material.texture(TextureSlot::MetallicRoughness, texel(scene, [0, 204, 255, 255]))
    });
    assert_color(centre(&face_on(&with_light(scene, sun()))), [1.0995, 0.4275, 0.0]);
}

#[test]
fn point_and_spot_lights_fade_with_distance_range_and_angle() {
    let matte = || quad_scene(Mesh::quad(), |_| Material::default().roughness(1.0));
    let lit = |light: Light, place: fn(Node) -> Node| {
        centre(&face_on(&with_light(matte(), place(Node::light(light).at([0.0, 0.0, 2.0])))))
    };
    assert_color(lit(Light::point(PI), |node| node), [MATTE / 4.0; 3]);
    assert_color(
        lit(Light::point(PI).range(4.0).color(Color::RED), |node| node),
        [MATTE / 4.0 * (15.0 / 16.0), 0.0, 0.0],
    );
    assert_color(lit(Light::spot(PI, 0.1, 0.3), |node| node), [MATTE / 4.0; 3]);
    assert_color(lit(Light::spot(PI, 0.1, 0.3), |node| node.rotated(Quat::from_rotation_y(0.4))), [0.0; 3]);
}

#[test]
fn a_normal_map_tilts_the_same_way_with_or_without_tangents() {
    let brightness = |mesh: &Mesh, map: [u8; 4], from: [f64; 3]| {
        let scene = quad_scene(mesh.clone(), |scene| {
            Material::default().roughness(1.0).texture(TextureSlot::Normal, texel(scene, map))
        });
        centre(&face_on(&with_light(scene, sun().at(from).looking_at([0.0; 3]))))[0]
    };
    let mut without = Mesh::quad();
    without.tangents.clear();
    let mut with = Mesh::quad();
    with.tangents = vec![[1.0, 0.0, 0.0, 1.0]; 4];
    for mesh in [without, with] {
        // Each map tilts the normal by 45°: to the right, and then upwards.
        for (map, [x, y]) in [([218, 128, 218, 255], [1.0, 0.0]), ([128, 218, 218, 255], [0.0, 1.0])] {
            assert!((brightness(&mesh, map, [x, y, 1.0]) - MATTE).abs() < 0.01);
            assert!(brightness(&mesh, map, [-x, -y, 1.0]) < 0.01);
        }
    }
}

#[test]
fn occlusion_darkens_the_environment_and_emission_is_added() {
    let open = centre(&face_on(&quad_scene(Mesh::quad(), |_| Material::default())));
    assert!(open[0] > 0.5 && open[0] < 1.0);
    let scene = quad_scene(Mesh::quad(), |scene| {
        let material =
            Material::default().emissive([4.0, 0.0, 0.0]).texture(TextureSlot::Emissive, texel(scene, [188; 4]));
        material.texture(TextureSlot::Occlusion, texel(scene, [51, 0, 0, 255]))
    });
    assert_color(centre(&face_on(&scene)), [0.2 * open[0] + 4.0 * 0.503, 0.2 * open[1], 0.2 * open[2]]);
}

#[test]
fn a_back_face_shows_only_if_two_sided_and_is_lit_on_its_own_side() {
    for (double_sided, expected) in [(false, 0.0), (true, MATTE)] {
        let mut scene = with_light(Scene::new(), sun());
        let material = Material::default().roughness(1.0).double_sided(double_sided);
        add(&mut scene, Mesh::quad(), material, |node| node.rotated(Quat::from_rotation_y(PI)));
        assert_color(centre(&face_on(&scene)), [expected; 3]);
    }
}

#[test]
fn depth_bias_lets_an_earlier_decal_win() {
    let mut scene = Scene::new();
    add(&mut scene, Mesh::quad(), Material::unlit(Color::RED).depth_bias(4, 1.0), |node| node.scaled([0.5; 3]));
    add_pane(&mut scene, Color::BLUE, 0.0);
    let image = headless().render_linear(&scene, &view_from([1.5, 1.0, 2.0])).unwrap();
    assert_color(centre(&image), [1.0, 0.0, 0.0]);
}

#[test]
fn additive_surfaces_add_without_covering() {
    let mut scene = Scene::new();
    add_pane(&mut scene, Color::BLUE, 0.0);
    let glow = Material::unlit(Color::RED.with_alpha(0.5)).alpha_mode(AlphaMode::Add);
    add(&mut scene, Mesh::quad(), glow, |node| node.at([0.0, 0.0, 1.0]));
    assert_color(centre(&face_on(&scene)), [0.5, 0.0, 1.0, 1.0]);
}

#[test]
fn lines_and_points_without_normals_are_drawn_unlit() {
    let y = 0.5 / 64.0;
    let line = Mesh::new([Vec3::new(-0.25, y, 0.0), Vec3::new(0.25, y, 0.0)], [0, 1]).with_topology(Topology::Lines);
    let point = Mesh::new([Vec3::new(y, y, 0.0)], [0]).with_topology(Topology::Points);
    for (mesh, least) in [(line, 31), (point, 1)] {
        let image = face_on(&quad_scene(mesh, |_| Material::new(Color::GREEN)));
        assert!(covered(&image) >= least);
        assert_color(image.pixel([32, 31]).unwrap(), [0.0, 1.0, 0.0]);
    }
}

#[test]
fn msaa_covers_an_edge_in_quarters() {
    let mut scene = Scene::new();
    // The right edge passes through the middle of column 48.
    add(&mut scene, Mesh::quad(), Material::unlit(Color::WHITE), |node| node.at([0.5 / 32.0, 0.0, 0.0]));
    let view = flat_view(2.0).msaa(Msaa::X4).background(Color::TRANSPARENT);
    let mut renderer = headless();
    assert_color(renderer.render_linear(&scene, &view).unwrap().pixel([48, 32]).unwrap(), [0.5; 4]);
    // Half is 127.5, which devices round either way.
    assert!(matches!(renderer.render(&scene, &view).unwrap().pixel([48, 32]), Some([255, 255, 255, 127 | 128])));
}
