//! Glass shows what is behind it, and nothing that is in front.

use scumble::glam::Quat;
use scumble::*;

use crate::support::*;
use crate::transparency::MODES;

/// A scene whose one light is dark, so that glass has no highlights and mirrors no studio.
pub fn dark_scene() -> Scene {
    let mut scene = Scene::new();
    scene.add(Node::light(Light::directional(0.0))).unwrap();
    scene
}

/// What smooth glass lets through face on: all but its 4% reflection.
pub const THROUGH: f32 = 0.96;

pub fn add_wall(scene: &mut Scene, color: Color) -> NodeId {
    add(scene, Mesh::quad(), Material::unlit(color), |node| node.at([0.0, 0.0, -3.0]).scaled([30.0; 3]))
}

pub fn add_sheet(scene: &mut Scene, material: Material, z: f64) -> NodeId {
    add(scene, Mesh::quad(), material, |node| node.at([0.0, 0.0, z]).scaled([2.0; 3]))
}

// case: glass-stack
#[test]
fn stacked_glass_shows_both_tints_and_what_blends_between_and_behind() {
    let mut scene = dark_scene();
    add_sheet(&mut scene, Material::glass([1.0, 0.5, 0.5]), 1.0);
    add_sheet(&mut scene, Material::glass([1.0, 1.0, 0.5]), 0.0);
    add_wall(&mut scene, Color::WHITE);
    for (x, z) in [(-0.6, 2.0), (-0.2, 0.5), (0.2, -1.0)] {
        add(&mut scene, Mesh::quad(), Material::unlit(Color::BLUE.with_alpha(0.5)), |node| {
            node.at([x, 0.0, z]).scaled([0.3; 3])
        });
    }
    let (mut renderer, t) = (headless(), THROUGH);
    for mode in MODES {
        let view = flat_view(2.5).msaa(Msaa::X4).transparency(mode);
        let image = renderer.render_linear(&scene, &view).unwrap();
        let at = |x| pixel_at(&image, &view, [x, 0.0, 0.0]);
        let [r, g, b] = [t * t, t * t / 2.0, t * t / 4.0];
        assert_color(at(0.7), [r, g, b, 1.0]);
        assert_color(at(0.2), [r / 2.0, g / 2.0, b]);
        assert_color(at(-0.2), [r / 2.0, g / 2.0, b / 2.0 + t / 4.0]);
        assert_color(at(-0.6), [r / 2.0, g / 2.0, b / 2.0 + 0.5]);
        // No seam where the triangles of a sheet meet.
        (0..8).for_each(|i| {
            [1.0, -1.0].into_iter().for_each(|sign| {
                let along = 0.5 + 0.04 * f64::from(i);
                assert_color(pixel_at(&image, &view, [along, sign * along, 0.0]), [r, g, b]);
            })
        });
    }
}

#[test]
fn glass_shows_through_glass_up_to_the_views_limit() {
    let mut scene = dark_scene();
    add_wall(&mut scene, Color::WHITE);
    for i in 0..5 {
        add_sheet(&mut scene, Material::glass([0.5, 1.0, 1.0]), f64::from(i) * 0.1);
    }
    let (mut renderer, mut view) = (headless(), flat_view(2.5));
    for layers in [1, 2, 4] {
        view.glass_layers = layers;
        assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), [(THROUGH / 2.0).powi(layers as i32)]);
    }
}

#[test]
fn crossing_glass_is_stacked_pixel_by_pixel() {
    let mut scene = dark_scene();
    for (glow, tint, angle) in [(Color::RED, Color::RED, 0.2), (Color::BLUE, Color::WHITE, -0.2)] {
        add(&mut scene, Mesh::quad(), Material::glass(tint).emissive(glow), |node| {
            node.rotated(Quat::from_rotation_y(angle))
        });
    }
    let image = headless().render_linear(&scene, &flat_view(1.0)).unwrap();
    assert_color(image.pixel([16, 32]).unwrap(), [1.0, 0.0, 0.0]);
    assert_color(image.pixel([48, 32]).unwrap(), [THROUGH, 0.0, 1.0]);
}

// case: glass-foreground
#[test]
fn what_is_in_front_of_glass_is_absent_from_its_refraction() {
    let mut renderer = headless();
    for roughness in [0.0, 0.6] {
        let mut scene = dark_scene();
        add_wall(&mut scene, Color::GREEN);
        let glass = Material::glass(Color::WHITE).thickness(1.0).roughness(roughness);
        add(&mut scene, Mesh::sphere(), glass, |node| node.scaled([2.0; 3]));
        add(&mut scene, Mesh::cube(), Material::unlit(Color::RED), |node| node.at([0.0, 0.0, 2.0]).scaled([0.75; 3]));
        let view = flat_view(2.0).msaa(Msaa::X4);
        let image = renderer.render_linear(&scene, &view).unwrap();
        for (i, pixel) in (0u32..).zip(image.pixels()) {
            let on_cube = (20..44).contains(&(i % 64)) && (20..44).contains(&(i / 64));
            // A reflection of the cube is right, and is under a twentieth as bright.
            assert!(
                if on_cube { pixel[0] == 1.0 } else { pixel[0] < 0.05 && pixel[1] > 0.3 },
                "pixel {i} is {pixel:?}"
            );
        }
    }
}

// case: glass-stale
#[test]
fn no_frame_of_glass_depends_on_an_earlier_one() {
    let mut scene = Scene::new();
    let wall = add_wall(&mut scene, Color::GREEN);
    let pane = add_pane(&mut scene, Color::RED.with_alpha(0.5), -2.0);
    add(&mut scene, Mesh::sphere(), Material::glass([0.6, 0.8, 1.0]).thickness(1.0).roughness(0.3), |node| {
        node.scaled([3.0; 3])
    });
    let (mut renderer, mut view) = (headless(), view_from([0.0, 0.0, 5.0]).msaa(Msaa::X4));
    view.size = [300, 90];
    renderer.render(&scene, &view).unwrap();
    [wall, pane].into_iter().for_each(|node| scene.remove(node).unwrap());
    (view.size, view.background) = ([61, 63], Color::TRANSPARENT);
    let image = renderer.render_linear(&scene, &view).unwrap();
    assert_same(&image, &headless().render_linear(&scene, &view).unwrap());
    assert!(centre(&image)[3] > 0.3 && centre(&image)[2] > centre(&image)[0]);
    assert_eq!(image.pixel([0, 0]), Some([0.0; 4]));
}

#[test]
fn a_tilted_slab_shifts_the_picture_by_snells_law_unless_refraction_is_off() {
    let mut scene = dark_scene();
    // The wall's edge is at x = 0.
    add(&mut scene, Mesh::quad(), Material::unlit(Color::GREEN), |node| node.at([5.0, 0.0, -3.0]).scaled([10.0; 3]));
    let tilt = Quat::from_rotation_y(std::f32::consts::FRAC_PI_4);
    add(&mut scene, Mesh::quad(), Material::glass(Color::WHITE).thickness(0.25), |node| {
        node.rotated(tilt).scaled([4.0; 3])
    });
    let (mut renderer, mut view) = (headless(), flat_view(2.0));
    // A ray at 45° goes on at 28.1°, so 1 unit along it is sin 16.9° = 0.290 to the left: 9.3 pixels.
    for (refraction, edge) in [(true, 41), (false, 32)] {
        view.refraction = refraction;
        let image = renderer.render_linear(&scene, &view).unwrap();
        assert_eq!((0..64).find(|&x| image.pixel([x, 32]).unwrap()[1] > 0.45), Some(edge));
    }
}

#[test]
fn a_volume_absorbs_by_its_thickness_and_glass_tints_the_background() {
    let mut scene = dark_scene();
    add_sheet(&mut scene, Material::glass(Color::WHITE).thickness(0.5).attenuation([0.5, 1.0, 0.8], 0.5), 0.0);
    // The node's scale of 2 makes it two attenuation distances thick.
    let image = headless().render_linear(&scene, &flat_view(1.0).background(Color::WHITE)).unwrap();
    assert_color(centre(&image), [THROUGH * 0.25, THROUGH, THROUGH * 0.64, 1.0]);
}

#[test]
fn glass_mirrors_what_is_in_front_of_it_and_not_what_is_behind() {
    let mut scene = dark_scene();
    // Black, so that nothing passes, and at 45°, so that it mirrors what is to its right.
    let tilt = Quat::from_rotation_y(std::f32::consts::FRAC_PI_4);
    add(&mut scene, Mesh::quad(), Material::glass(Color::BLACK), |node| node.rotated(tilt).scaled([2.0; 3]));
    let bright = |color: Color| Material::unlit(color * Color::rgb(10.0, 10.0, 10.0)).double_sided(true);
    let facing = Quat::from_rotation_y(-0.9);
    add(&mut scene, Mesh::quad(), bright(Color::GREEN), |node| {
        node.at([1.4, 0.5, 0.0]).rotated(facing).scaled([1.0, 0.8, 1.0])
    });
    add(&mut scene, Mesh::quad(), bright(Color::RED), |node| {
        node.at([1.4, -0.5, -2.0]).rotated(facing).scaled([1.0, 0.8, 1.0])
    });
    let view = flat_view(4.0);
    let image = headless().render_linear(&scene, &view).unwrap();
    let mirrored = pixel_at(&image, &view, [0.0, 0.5, 0.0]);
    assert!((0.4..0.7).contains(&mirrored[1]), "{mirrored:?}");
    assert_color(pixel_at(&image, &view, [0.0, -0.5, 0.0]), [0.0; 3]);
}

#[test]
fn glass_writes_depth_and_is_picked() {
    let mut scene = dark_scene();
    add_wall(&mut scene, Color::WHITE);
    let glass = add_sheet(&mut scene, Material::glass(Color::RED), 1.0);
    let later = add_pane(&mut scene, Color::BLUE, 0.0);
    scene.update_properties(later, |properties| properties.render_layer = Some(1)).unwrap();
    let (mut renderer, view) = (headless(), flat_view(2.5));
    assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), [THROUGH, 0.0, 0.0]);
    assert_eq!(renderer.pick(&scene, &view, [32, 32]).unwrap().map(|hit| hit.node), Some(glass));
}

#[test]
fn plain_glass_looks_the_same_after_textured_glass() {
    let glass = Material::new(Color::rgb(0.2, 0.4, 0.9)).roughness(0.0).transmission(1.0);
    let pixel = |textured: bool| {
        let mut scene = Scene::new();
        let white = scene.add_texture(Texture::rgba8([1, 1], [255; 4])).unwrap();
        let first = if textured { glass.clone().texture(TextureSlot::Color, white) } else { glass.clone() };
        add(&mut scene, Mesh::quad(), Material::unlit(Color::WHITE), |node| node.scaled([4.0; 3]));
        add(&mut scene, Mesh::quad(), first, |node| node.at([1.2, 0.0, 0.5]));
        add(&mut scene, Mesh::quad(), glass.clone(), |node| node.at([0.0, 0.0, 1.0]));
        centre(&headless().render_linear(&scene, &flat_view(4.0)).unwrap())
    };
    assert!(pixel(false)[2] > 0.8);
    assert_eq!(pixel(true), pixel(false));
}
