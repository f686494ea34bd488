//! Specular, clear coat, sheen, iridescence and anisotropy, against values worked out by hand.

use std::f32::consts::{FRAC_PI_2, PI};

use scumble::*;

use crate::support::*;

/// The centre of a quad that faces the camera: in a white environment, or lit by π lux from one place.
fn seen(renderer: &mut Headless, light: Option<[f64; 3]>, material: impl FnOnce(&mut Scene) -> Material) -> [f32; 4] {
    let mut scene = Scene::new();
    let material = material(&mut scene);
    add(&mut scene, Mesh::quad(), material, |node| node);
    let mut view = flat_view(1.0);
    match light {
        Some(from) => drop(scene.add(Node::light(Light::directional(PI)).at(from).looking_at([0.0; 3])).unwrap()),
        None => view = view.environment(Environment::uniform(Color::WHITE)),
    }
    centre(&renderer.render_linear(&scene, &view).unwrap())
}

fn texel(scene: &mut Scene, values: [f32; 4]) -> TextureId {
    scene.add_texture(Texture::rgba32_float([1, 1], values)).unwrap()
}

fn black() -> Material {
    Material::new(Color::BLACK).roughness(0.0)
}

/// It reflects nothing but what a test adds.
fn soot() -> Material {
    black().specular(0.0, Color::WHITE)
}

#[test]
fn specular_scales_and_tints_a_dielectric_and_leaves_a_metal() {
    let (renderer, tint) = (&mut headless(), [10.0, 5.0, 100.0]);
    assert_color(seen(renderer, None, |_| black().specular(0.5, tint)), [0.2, 0.1, 0.5]);
    assert_color(
        seen(renderer, None, |_| Material::new([0.5; 3]).roughness(0.0).metallic(1.0).specular(0.5, tint)),
        [0.5; 3],
    );
    let textured = seen(renderer, None, |scene| {
        let map = texel(scene, [0.5, 1.0, 0.1, 0.5]);
        black().specular(1.0, tint).texture(TextureSlot::Specular, map).texture(TextureSlot::SpecularColor, map)
    });
    assert_color(textured, [0.1, 0.1, 0.2]);
}

#[test]
fn a_clear_coat_reflects_four_percent_and_dims_what_is_under_it() {
    let renderer = &mut headless();
    let glowing = || soot().emissive([1.0, 0.0, 0.0]).clearcoat(1.0, 0.0);
    assert_color(seen(renderer, None, |_| glowing()), [1.0, 0.04, 0.04]);
    let half =
        seen(renderer, None, |scene| glowing().texture(TextureSlot::Clearcoat, texel(scene, [0.5, 0.0, 0.0, 0.0])));
    assert_color(half, [1.0, 0.02, 0.02]);
}

#[test]
fn a_clear_coat_has_its_own_normal_and_roughness() {
    let renderer = &mut headless();
    // The map tilts a normal to halfway between the camera and the light, 22.5° from each.
    let mut tilting = |slot| {
        seen(renderer, Some([1.0, 0.0, 1.0]), |scene| {
            let (sin, cos) = (PI / 8.0).sin_cos();
            let (normal, roughness) =
                (texel(scene, [0.5 + sin / 2.0, 0.5, 0.5 + cos / 2.0, 1.0]), texel(scene, [0.0, 0.3, 0.0, 0.0]));
            soot().clearcoat(1.0, 1.0).texture(slot, normal).texture(TextureSlot::ClearcoatRoughness, roughness)
        })[0]
    };
    // π F D V cos = 0.04 / (4 α² cos 22.5°), with α = 0.09.
    assert!((tilting(TextureSlot::ClearcoatNormal) - 1.336).abs() < 0.02);
    assert!(tilting(TextureSlot::Normal) < 0.01);
}

#[test]
fn sheen_follows_its_distribution_and_its_textures() {
    // At roughness 1 and with the light 60° off: D = 3 sin 30° / 2π, V = 1 / 4 and the cosine is 1 / 2.
    let (renderer, light) = (&mut headless(), Some([3f64.sqrt(), 0.0, 1.0]));
    assert_color(seen(renderer, light, |_| soot().sheen([1.0, 0.5, 0.0], 1.0)), [0.0938, 0.0469, 0.0]);
    // At roughness √½, D = 4 sin² 30° / 2π.
    let textured = seen(renderer, light, |scene| {
        let map = texel(scene, [0.0, 1.0, 0.5, 0.5f32.sqrt()]);
        soot().sheen(Color::WHITE, 1.0).texture(TextureSlot::SheenColor, map).texture(TextureSlot::SheenRoughness, map)
    });
    assert_color(textured, [0.0, 0.0625, 0.0313]);
}

#[test]
fn a_film_cancels_or_strengthens_green_by_its_thickness() {
    let renderer = &mut headless();
    // A film of index 2 on an index of 4 is an ideal anti-reflection coating when a quarter of a wave thick, and has no
    // effect, leaving (3 / 5)², when half a wave thick. Green is about 540 nm.
    let mut green = |strength: f32, waves: f32| {
        seen(renderer, None, |scene| {
            let mut material = black().ior(4.0).iridescence(1.0, 270.0);
            (material.iridescence_ior, material.iridescence_thickness[0]) = (2.0, 0.0);
            let map = texel(scene, [strength, waves, 0.0, 0.0]);
            material.texture(TextureSlot::Iridescence, map).texture(TextureSlot::IridescenceThickness, map)
        })[1]
    };
    assert!(green(1.0, 0.25) < 0.02);
    assert!((green(1.0, 0.5) - 0.36).abs() < 0.02);
    assert!((green(0.5, 0.25) - 0.18).abs() < 0.02);
    assert!((green(1.0, 0.0) - 0.36).abs() < 0.005);
}

#[test]
fn anisotropy_stretches_the_highlight_along_its_direction() {
    let renderer = &mut headless();
    let brushed = |rotation| Material::default().metallic(1.0).roughness(0.2).anisotropy(0.8, rotation);
    let (right, above, between) = (Some([1.0, 0.0, 2.0]), Some([0.0, 1.0, 2.0]), Some([1.0, 1.0, 8f64.sqrt()]));
    let along = seen(renderer, right, |_| brushed(0.0))[0];
    assert!(along > 5.0 && seen(renderer, above, |_| brushed(0.0))[0] < 0.05);
    let same = |color: [f32; 4]| (color[0] / along - 1.0).abs() < 0.01;
    assert!(same(seen(renderer, above, |_| brushed(FRAC_PI_2))));
    assert!(same(seen(renderer, between, |_| brushed(PI / 4.0))));
    let mut mapped = |light, rotation| {
        seen(renderer, light, |scene| {
            brushed(rotation).texture(TextureSlot::Anisotropy, texel(scene, [0.5, 1.0, 1.0, 1.0]))
        })
    };
    assert!(same(mapped(above, 0.0)) && same(mapped(between, -PI / 4.0)));
}

pub fn with_every_layer() -> Material {
    let base = Material::new([0.6, 0.3, 0.1]).metallic(0.5).specular(0.7, Color::CYAN).clearcoat(0.8, 0.3);
    base.sheen(Color::BLUE, 0.5).iridescence(1.0, 350.0).anisotropy(0.6, 1.0)
}

#[test]
fn layers_are_draw_state_and_their_numbers_are_not() {
    let mut scene = Scene::new();
    let sphere = scene.add_mesh(Mesh::sphere()).unwrap();
    let plain = Material::default;
    for material in [plain(), plain().clearcoat(0.0, 0.7), plain().clearcoat(0.5, 0.1), plain().clearcoat(1.0, 0.9)] {
        let material = scene.add_material(material).unwrap();
        scene.add(Node::mesh(sphere, material)).unwrap();
    }
    assert_eq!(scene.plan(&flat_view(2.0)).unwrap().draws, 2);
}

#[test]
fn a_layer_that_is_added_later_shows_alike_on_both_rasterisers() {
    let mut scene = Scene::new();
    add(&mut scene, Mesh::cube(), Material::new(Color::GREEN), |node| node.at([0.0, 0.0, -2.0]));
    let (sphere, material) =
        (scene.add_mesh(Mesh::sphere()).unwrap(), scene.add_material(Material::default()).unwrap());
    scene.add(Node::mesh(sphere, material)).unwrap();
    scene.add(Node::light(Light::directional(1.0))).unwrap();
    let view = flat_view(1.2).environment(Environment::studio());
    let mut renderers =
        [RasterPath::Hardware, RasterPath::Compute].map(|path| headless_with(Settings::default().raster_path(path)));
    let before = renderers[0].render_linear(&scene, &view).unwrap();
    scene.replace_material(material, with_every_layer()).unwrap();
    let [hardware, compute] = renderers.each_mut().map(|renderer| renderer.render_linear(&scene, &view).unwrap());
    assert!(differing(&before, &hardware, 0.05) > 2000);
    assert!(differing(&hardware, &compute, 0.01) <= 4);
}

pub const SLOTS: [TextureSlot; 17] = {
    use TextureSlot::*;
    [
        Color,
        MetallicRoughness,
        Occlusion,
        Emissive,
        Transmission,
        Thickness,
        Specular,
        SpecularColor,
        Clearcoat,
        ClearcoatRoughness,
        SheenColor,
        SheenRoughness,
        Iridescence,
        IridescenceThickness,
        Anisotropy,
        Normal,
        ClearcoatNormal,
    ]
};

#[test]
fn a_material_with_every_texture_draws_within_the_core_limits() {
    let renderer = &mut headless_with(Settings::default().core_only(true));
    let mut textured = |images: usize| {
        let color = seen(renderer, None, |scene| {
            // Those of one size would share a binding.
            let of_width = |width: usize| Texture::rgba8([width as u32, 1], vec![255; 4 * width]);
            let white: Vec<_> = (1..=images).map(|width| scene.add_texture(of_width(width)).unwrap()).collect();
            let flat = texel(scene, [0.5, 0.5, 1.0, 1.0]);
            let maps = white.into_iter().cycle().take(15).chain([flat; 2]);
            SLOTS
                .into_iter()
                .zip(maps)
                .fold(with_every_layer().transmission(0.5), |material, (slot, map)| material.texture(slot, map))
        });
        (color, renderer.take_warnings())
    };
    let ((shared, none), (apart, warnings)) = (textured(1), textured(15));
    assert!(none.is_empty() && matches!(warnings[..], [Warning::TooManyTextures { limit: 9, .. }]));
    assert_color(apart, shared);
}
