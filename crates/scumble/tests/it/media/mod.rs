//! Splats and volumes, alone and among other surfaces.

mod compositor;
mod splats;
mod volumes;

use compositor::{Compositor, Shape, Thing, scene_with};
use scumble::glam::{Quat, Vec3};
use scumble::*;

use crate::support::*;

/// With harmonics up to a degree, and colours that stay below 1.
fn cloud(random: &mut Random, count: usize, size: f32, degree: usize) -> Splats {
    let splat = |_| Splat {
        position: random.vector(-1.0, 1.0),
        scale: random.vector(0.1 * size, size),
        rotation: (random.rotation() * 3.0).to_array(),
        color: random.vector(0.0, 0.75),
        opacity: random.between(0.05, 1.0),
    };
    let splats = Splats::new(Vec::from_iter((0..count).map(splat)));
    splats.with_harmonics(Vec::from_iter((0..count * Splats::HARMONICS[degree]).map(|_| random.vector(-0.1, 0.1))))
}

/// A cube of so many voxels from -1 to 1, with the values of a function at their centres.
fn sampled(side: u32, value: impl Fn(Vec3) -> f32) -> Voxels {
    let step = 2.0 / side as f32;
    let center =
        |i: u32| Vec3::from([i % side, i / side % side, i / side / side].map(|it| (it as f32 + 0.5) * step - 1.0));
    let voxels = Voxels::new([side; 3], Vec::from_iter((0..side.pow(3)).map(|i| value(center(i))))).unwrap();
    voxels.spacing([f64::from(step); 3]).origin([f64::from(step) / 2.0 - 1.0; 3])
}

/// A lumpy ball of mist, with empty bricks around it.
fn mist(random: &mut Random, palette: &str) -> Volume {
    let wave = random.vector(-5.0, 5.0);
    let voxels = sampled(20, |at| 1.0 - at.length() + 0.2 * at.dot(wave).sin());
    let map = ColorMap::from_name(palette).unwrap().range([0.1, 0.9]);
    Volume::new(voxels).color_map(map).opacity([[0.0, 0.0], [0.1, 0.0], [0.5, 0.06], [1.0, 0.02]]).lit(false)
}

/// Panes that cross, of which every third is opaque. Under MSAA they face the camera, as a blended fragment has one depth.
fn panes(random: &mut Random, count: usize, view: &View) -> Vec<Thing> {
    let pane = |number: usize| {
        let mut transform = random.transform(0.9, 1.6);
        if view.msaa != Msaa::Off {
            transform.rotation = view.camera.rotation.as_quat() * Quat::from_rotation_z(random.between(0.0, 6.0));
        }
        Thing::pane(random.color().with_alpha(if number % 3 == 2 { 1.0 } else { random.between(0.2, 0.8) }), transform)
    };
    (0..count).map(pane).collect()
}

fn small_view(eye: [f64; 3]) -> View {
    let mut view = view_from(eye).background([0.05, 0.1, 0.2]);
    view.size = [56, 41];
    view
}

/// Edges of panes are snapped, so a pixel in two hundred may differ.
#[track_caller]
fn assert_composited(headless: &mut [Headless], things: &[Thing], view: &View) {
    let (wanted, (scene, _)) = (Compositor::new(things, view).picture(), scene_with(things));
    let count = wanted.pixels().len();
    let plain = LinearImage::from_pixels(view.size, vec![view.background.to_array(); count]).unwrap();
    assert!(differing(&wanted, &plain, 0.02) > count / 10);
    for (path, headless) in headless.iter_mut().enumerate() {
        let found = headless.render_linear(&scene, view).unwrap();
        let off = differing(&found, &wanted, 0.008);
        assert!(off <= count / 200, "{off} pixels differ on path {path}; {} by much", differing(&found, &wanted, 0.04));
    }
}

fn mixture(seed: u64, view: &View) -> Vec<Thing> {
    let mut random = Random::new(seed);
    let mut things = panes(&mut random, 6, view);
    for (degree, palette) in [(3, "viridis"), (0, "magma")] {
        things.push(Thing::new(Shape::Splats(cloud(&mut random, 60, 0.2, degree)), random.transform(0.5, 1.4)));
        things.push(Thing::new(Shape::Volume(mist(&mut random, palette)), random.transform(0.6, 1.5)));
    }
    things
}

#[test]
fn splats_volumes_and_panes_blend_in_the_order_of_their_depths_on_every_path() {
    let mut paths = every_path();
    for (seed, msaa) in [(1, Msaa::Off), (2, Msaa::X4)] {
        let view = small_view([1.5, 1.0, 3.5]).msaa(msaa);
        assert_composited(&mut paths, &mixture(seed, &view), &view);
    }
}

#[test]
fn sections_cut_them_all_and_any_mode_of_transparency_is_exact_with_them() {
    let mut view = small_view([-2.0, 1.0, 3.0]).section(Section::new([0.1, 0.0, 0.0], [0.3, 0.2, 1.0]).capped(false));
    view.camera.projection = Projection::orthographic(3.0);
    assert_composited(&mut [headless()], &mixture(3, &view), &view.transparency(Transparency::Weighted));
}

#[test]
fn a_view_drawn_in_bands_is_the_same() {
    let view = small_view([0.5, 2.0, 3.0]);
    let banded = headless_with(Settings::default().fragment_budget(6.0, 56 * 7 * 6 * 28));
    assert_composited(&mut [banded], &mixture(4, &view), &view);
}

#[test]
fn clear_glass_shows_them_as_they_are_on_both_its_sides() {
    let view = small_view([0.0, 0.0, 4.0]);
    let mut things = mixture(5, &view);
    // The glass ends a run of splats, which then blend linearly.
    for thing in &mut things {
        if let Shape::Splats(splats) = &mut thing.shape {
            splats.blend_space = BlendSpace::Linear;
        }
    }
    let (mut scene, _) = scene_with(&things);
    let glass = Material::glass(Color::WHITE).ior(1.0).specular(0.0, Color::WHITE);
    add(&mut scene, Mesh::quad(), glass, |it| it.scaled([9.0; 3]));
    let found = headless().render_linear(&scene, &view).unwrap();
    assert!(differing(&found, &Compositor::new(&things, &view).picture(), 0.02) < 20);
}

#[test]
fn a_robot_stands_in_a_scanned_room_in_each_world_of_a_batch() {
    let (mut random, view, mut headless) = (Random::new(6), small_view([0.0, 1.0, 4.0]), headless());
    let room = Thing::new(Shape::Splats(cloud(&mut random, 200, 0.2, 1)), Transform::IDENTITY);
    let mut things = [room, Thing::pane(Color::RED, Transform::IDENTITY)];
    let ((scene, nodes), mut worlds) = (scene_with(&things), Worlds::new(3));
    let poses = [0; 3].map(|_| random.transform(0.7, 2.0));
    worlds.set_transforms(&nodes[1..], &poses).unwrap();
    let cameras = [view.camera; 3];
    let batch = Batch::new(&scene, &view, Shots::new(&cameras).worlds(&worlds));
    let mut pixels = headless.render_batch(&batch, &[Output::Color, Output::Depth]).unwrap();
    let (colors, depths) = (pixels.read::<[u8; 4]>(Output::Color).unwrap(), pixels.read::<f32>(Output::Depth).unwrap());
    for ((pose, colors), depths) in poses.into_iter().zip(colors.chunks(56 * 41)).zip(depths.chunks(56 * 41)) {
        things[1].transform = pose;
        let (alone, _) = scene_with(&things);
        assert_composited(std::slice::from_mut(&mut headless), &things, &view);
        assert_eq!(colors, headless.render(&alone, &view).unwrap().pixels());
        assert_eq!(depths, headless.labels(&alone, &view).unwrap().depths());
    }
}
