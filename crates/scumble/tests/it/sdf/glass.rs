//! Shapes of glass, and effects around glass.

use super::*;
use crate::glass::{THROUGH, add_wall, dark_scene};

fn add_glass(scene: &mut Scene, sdf: Sdf, material: Material, z: f64) {
    let material = scene.add_material(material).unwrap();
    scene.add(Node::sdf(sdf, material).at([0.0, 0.0, z])).unwrap();
}

// case: glass-stack
#[test]
fn stacked_glass_shapes_show_both_tints_and_what_blends_behind() {
    let mut scene = dark_scene();
    add_glass(&mut scene, Sdf::cuboid([2.0, 2.0, 0.2]), Material::glass([1.0, 0.5, 0.5]), 1.0);
    add_glass(&mut scene, Sdf::cuboid([2.0, 2.0, 0.2]), Material::glass([1.0, 1.0, 0.5]), 0.0);
    add_pane(&mut scene, Color::BLUE.with_alpha(0.5), -1.0);
    add_wall(&mut scene, Color::WHITE);
    let (view, t) = (flat_view(2.5).msaa(Msaa::X4), THROUGH * THROUGH);
    let image = draw(&scene, &view);
    assert_color(pixel_at(&image, &view, [0.8, 0.0, 0.0]), [t, t / 2.0, t / 4.0]);
    assert_color(centre(&image), [t / 2.0, t / 4.0, t / 4.0]);
}

#[test]
fn a_glass_ball_absorbs_over_its_true_thickness_and_turns_the_picture_round() {
    for sdf in [Sdf::sphere(1.0), as_tree(Sdf::sphere(1.0))] {
        let mut scene = dark_scene();
        add_glass(&mut scene, sdf, Material::glass(Color::WHITE).attenuation([1.0, 0.5, 1.0], 1.0), 0.0);
        add_wall(&mut scene, Color::WHITE);
        let view = flat_view(4.0);
        assert_color(centre(&draw(&scene, &view)), [THROUGH, THROUGH / 4.0, THROUGH]);

        // The focus is 1.5 behind the centre, so what lies beyond it on the left shows on the right.
        add(&mut scene, Mesh::quad(), Material::unlit(Color::RED), |node| node.at([-2.0, 0.0, -2.9]).scaled([4.0; 3]));
        let image = draw(&scene, &view);
        let blue = [-1.5, -0.4, 0.4, 1.5].map(|x| pixel_at(&image, &view, [x, 0.0, 0.0])[2] > 0.5);
        assert_eq!(blue, [false, true, false, true]);
    }
}

// case: glass-halo
#[test]
fn an_outline_in_front_paints_over_glass_and_one_behind_shows_only_through_it() {
    let mut scene = dark_scene();
    // Turned by 45°, a slab this thick shifts what is behind it sideways by sin(45° - 28.13°) / cos(28.13°) = 0.329.
    let slab = Sdf::cuboid([5.0, 9.0, 1.0]).rotated(glam::Quat::from_rotation_y(45f32.to_radians()));
    add_glass(&mut scene, slab, Material::glass([0.5, 0.5, 0.5]), 0.0);
    for (y, z, color) in [(1.0, 3.0, Color::RED), (-1.0, -2.5, Color::GREEN)] {
        add_shape(&mut scene, Sdf::sphere(0.5), Color::BLACK, |node| node.at([0.0, y, z]).outline(color, 0.2));
    }
    for transparency in [Transparency::Sorted, Transparency::Exact] {
        let view = flat_view(4.0).transparency(transparency);
        let image = draw(&scene, &view);
        let at = |x: f64, y: f64| pixel_at(&image, &view, [x, y, 0.0]);
        for x in [-0.6, 0.6] {
            assert_color(at(x, 1.0), [1.0, 0.0, 0.0]);
            assert_color(at(x + 0.329, 1.0), [0.0; 3]);
            assert_color(at(x, -1.0), [0.0; 3]);
            assert!((0.4..0.5).contains(&at(x + 0.329, -1.0)[1]), "{:?}", at(x + 0.329, -1.0));
        }
    }
}
