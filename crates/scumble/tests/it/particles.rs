//! Emitters, the order within a system, and trails. A unit is a pixel, as in the tests of lines.

use scumble::glam::Vec3;
use scumble::*;

use crate::glass::{THROUGH, add_sheet, add_wall, dark_scene};
use crate::lines::{at, scene_of};
use crate::support::*;
use crate::transparency::MODES;

fn squares(emitter: Emitter, size: f32) -> Node {
    Node::particles(Particles::emitted(emitter).size(size).shape(PointShape::Square))
}

fn draw_at(headless: &mut Headless, scene: &mut Scene, time: f64) -> LinearImage {
    scene.set_time(time).unwrap();
    headless.render_linear(scene, &flat_view(64.0)).unwrap()
}

#[test]
fn a_particle_follows_its_parabola_and_changes_over_its_life() {
    let emitter =
        Emitter::new(0.0).burst(1.0, 1).lifetime(4.0, 4.0).velocity([5.0, 20.0, 0.0]).gravity([0.0, -10.0, 0.0]);
    let emitter = emitter.colors_over_life([Color::RED, Color::GREEN, Color::BLUE]).sizes_over_life([1.0, 5.0]);
    let (mut headless, mut scene) = (headless(), scene_of(squares(emitter, 2.0)));
    for (time, [x, y], side, color) in [(4.0, [15, 15], 8, [0.0, 0.5, 0.5]), (2.0, [5, 15], 4, [0.5, 0.5, 0.0])] {
        let image = draw_at(&mut headless, &mut scene, time);
        assert_eq!(covered(&image), (side * side) as usize);
        assert_color(at(&image, x - side / 2, y - side / 2), color);
    }
    for time in [0.9, 5.0] {
        assert_eq!(covered(&draw_at(&mut headless, &mut scene, time)), 0);
    }
}

#[test]
fn a_rate_spaces_particles_evenly_however_late_it_is() {
    let emitter = Emitter::new(4.0).lifetime(2.0, 2.0).velocity([16.0, 0.0, 0.0]);
    let (mut headless, mut scene) = (headless(), scene_of(squares(emitter.clone(), 2.0)));
    assert_eq!(covered(&draw_at(&mut headless, &mut scene, 0.625)), 3 * 4);
    let steady = draw_at(&mut headless, &mut scene, 10.125);
    assert_eq!(covered(&steady), 8 * 4);
    (0..8).for_each(|number| assert_color(at(&steady, 2 + 4 * number, 0), [1.0; 3]));
    assert_same(&draw_at(&mut headless, &mut scene, 1e9 + 0.125), &steady);

    let mut brief = scene_of(squares(emitter.start(-1.0).duration(0.5), 2.0));
    assert_eq!(covered(&draw_at(&mut headless, &mut brief, 0.0)), 2 * 4);
}

#[test]
fn a_seed_and_a_time_give_one_picture_within_the_emitters_bounds() {
    let emitter = Emitter::new(400.0).lifetime(1.0, 2.0).spread(10.0).extent([8.0, 0.0, 0.0]).gravity([0.0, -4.0, 0.0]);
    let emitter = emitter.colors_over_life([Color::RED, Color::BLUE]);
    let scene_with = |seed| {
        scene_of(Node::particles(Particles::emitted(emitter.clone().seed(seed)).size(3.0)).at([0.0, 0.0, -30.0]))
    };
    let (mut headless, mut scene) = (headless(), scene_with(1));
    let first = draw_at(&mut headless, &mut scene, 3.0);
    assert!(differing(&draw_at(&mut headless, &mut scene, 7.0), &first, 0.01) > 300);
    assert_same(&draw_at(&mut headless, &mut scene, 3.0), &first);
    assert_same(&draw_at(&mut headless, &mut scene_with(1), 3.0), &first);
    assert!(differing(&draw_at(&mut headless, &mut scene_with(2), 3.0), &first, 0.01) > 300);

    let bounds = scene.bounds();
    assert_eq!((bounds.min.truncate().to_array(), bounds.max.truncate().to_array()), ([-25.5, -29.5], [25.5, 13.5]));
    let lit = (0..64 * 64).map(|i| (i % 64 - 32, i / 64 - 32)).filter(|&(x, y)| at(&first, x, y)[..3] != [0.0; 3]);
    assert!(lit.into_iter().all(|(x, y)| (-26..26).contains(&x) && (-30..14).contains(&y)));
}

#[test]
fn blended_particles_are_sorted_within_each_system_and_equal_depths_keep_their_order() {
    let (mut scene, mut random, mut layers) = (Scene::new(), Random::new(7), Vec::new());
    for (count, z) in [(700, -20.0), (1, -10.0), (300, 0.0)] {
        let whole = |random: &mut Random| (random.vector(-1.0, 1.0) * Vec3::new(28.0, 28.0, 3.0)).round() + Vec3::Z * z;
        let own: Vec<(Vec3, Color)> =
            (0..count).map(|_| (whole(&mut random), random.color().with_alpha(0.5))).collect();
        let vertices =
            Vertices::new(own.iter().map(|particle| particle.0)).with_colors(own.iter().map(|particle| particle.1));
        scene.add(Node::particles(Particles::new(vertices).size(4.0).shape(PointShape::Square))).unwrap();
        layers.extend(own);
    }
    layers.sort_by_key(|(position, _)| position.z as i32);

    let mut headless = headless();
    let image = headless.render_linear(&scene, &flat_view(64.0)).unwrap();
    assert_eq!(headless.stats().draws, 1);
    for (x, y) in (0..64 * 64).map(|i| (i % 64 - 32, i / 64 - 32)) {
        let over =
            layers.iter().filter(|(p, _)| (p.x - x as f32 - 0.5).abs() < 2.0 && (p.y - y as f32 - 0.5).abs() < 2.0);
        let expected = over.fold(Vec3::ZERO, |below, (_, color)| below.midpoint(Vec3::new(color.r, color.g, color.b)));
        assert_color(at(&image, x, y), expected.to_array());
    }
}

#[test]
fn soft_particles_fade_outwards_and_additive_ones_add_up() {
    let particles = Particles::new([[0.5, 0.5, 0.0]; 3]).size(16.0).color([0.25, 0.0, 0.0]).alpha_mode(AlphaMode::Add);
    let image = headless().render_linear(&scene_of(Node::particles(particles)), &flat_view(64.0)).unwrap();
    for (x, falloff) in [(0, 1.0), (4, 0.5625), (8, 0.0)] {
        assert_color(at(&image, x, 0), [0.75 * falloff, 0.0, 0.0]);
    }
}

#[test]
fn a_trail_fades_along_the_path_and_is_not_picked() {
    let trail = Trail::new(Size::Pixels(2.0)).duration(1.0).segments(4);
    let emitted = Particles::emitted(Emitter::new(0.0).burst(0.0, 1).lifetime(9.0, 9.0).velocity([16.0, 0.0, 0.0]));
    let mut supplied = Particles::new([[0.0; 3]]).trail(trail);
    (1..=6).for_each(|step| supplied.advance([[4.0 * step as f32, 0.0, 0.0]]));

    let mut headless = headless();
    for (particles, primitive) in [(emitted.trail(trail), None), (supplied, Some(0))] {
        let mut scene = scene_of(Node::particles(particles.size(2.0).shape(PointShape::Square)));
        let image = draw_at(&mut headless, &mut scene, 1.5);
        (0..23).for_each(|x| assert_color(at(&image, x, 0), [(x as f32 - 7.5).max(0.0) / 16.0; 3]));
        assert_eq!(scene.pick_table().candidates().len(), 1);
        assert_eq!(headless.pick(&scene, &flat_view(64.0), [32 + 20, 32]).unwrap(), None);
        assert_eq!(headless.pick(&scene, &flat_view(64.0), [32 + 24, 32]).unwrap().unwrap().primitive, primitive);
    }
}

// case: glass-stack
#[test]
fn the_particles_of_one_system_show_before_between_and_behind_stacked_glass() {
    let mut scene = dark_scene();
    add_sheet(&mut scene, Material::glass([1.0, 0.5, 0.5]), 1.0);
    add_sheet(&mut scene, Material::glass([1.0, 1.0, 0.5]), 0.0);
    add_wall(&mut scene, Color::WHITE);
    let particles = Particles::new([[-0.6, 0.0, 2.0], [-0.2, 0.0, 0.5], [0.2, 0.0, -1.0]]).size(0.3);
    scene.add(Node::particles(particles.shape(PointShape::Disc).color(Color::BLUE.with_alpha(0.5)))).unwrap();
    let (mut headless, t) = (headless(), THROUGH);
    let [r, g, b] = [t * t / 2.0, t * t / 4.0, t * t / 8.0];
    for mode in MODES {
        let view = flat_view(2.5).msaa(Msaa::X4).transparency(mode);
        let image = headless.render_linear(&scene, &view).unwrap();
        for (x, blue) in [(0.2, t * t / 8.0), (-0.2, t / 4.0), (-0.6, 0.5)] {
            assert_color(pixel_at(&image, &view, [x, 0.0, 0.0]), [r, g, b + blue]);
        }
    }
}

#[test]
fn exact_transparency_puts_a_pane_between_the_particles_of_one_system() {
    let vertices = Vertices::new([[0.0, 0.0, 1.0], [0.0, 0.0, -1.0]]).with_colors([Color::RED, Color::BLUE]);
    let mut scene = scene_of(
        Node::particles(Particles::new(vertices).size(1.0).shape(PointShape::Disc)).tint([1.0, 1.0, 1.0, 0.5]),
    );
    add_pane(&mut scene, Color::GREEN.with_alpha(0.5), 0.0);
    let view = flat_view(4.0).msaa(Msaa::X4).transparency(Transparency::Exact);
    assert_color(centre(&headless().render_linear(&scene, &view).unwrap()), [0.5, 0.25, 0.125]);
}
