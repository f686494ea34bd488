//! Points and sprites, and what all marks promise: one picture on every path, and uploads of changes alone.

use scumble::glam::{DVec3, Vec3};
use scumble::*;

use crate::lines::{at, scene_of};
use crate::support::*;

#[test]
fn each_point_has_its_own_size_and_colour() {
    let vertices = Vertices::new([[-16.0, 0.0, 0.0], [16.0, 0.0, 0.0], [0.0; 3], [f32::NAN; 3]]);
    let vertices = vertices.with_colors([Color::RED, Color::BLUE, Color::GREEN, Color::GREEN]);
    let points = Points::new(vertices.with_sizes([1.0, 4.0, 0.0, 1.0])).size(Size::Pixels(2.0));
    let mut headless = headless();
    for (shape, large) in [(PointShape::Square, 64), (PointShape::Disc, 52)] {
        let scene = scene_of(Node::points(points.clone().shape(shape)).tint([0.5; 3]));
        let image = headless.render_linear(&scene, &flat_view(64.0)).unwrap();
        assert_eq!(covered(&image), 4 + large);
        assert_color(at(&image, -16, 0), [0.5, 0.0, 0.0]);
        assert_color(at(&image, 19, 0), [0.0, 0.0, 0.5]);
    }
}

#[test]
fn msaa_covers_the_edge_of_a_point_in_quarters() {
    let scene = scene_of(Node::points(Points::new([[0.25, 0.0, 0.0]]).size(8.0).shape(PointShape::Square)));
    let image = headless().render_linear(&scene, &flat_view(64.0).msaa(Msaa::X4)).unwrap();
    for (x, share) in [(-5, 0.0), (-4, 0.75), (0, 1.0), (4, 0.25)] {
        assert_color(at(&image, x, 0), [share; 3]);
    }
}

/// Red and green above blue and a hole.
fn quarters(scene: &mut Scene) -> TextureRef {
    let texels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]];
    TextureRef::new(scene.add_texture(Texture::rgba8([2, 2], texels.concat())).unwrap()).with_sampler(Sampler::NEAREST)
}

#[test]
fn a_sprite_faces_the_camera_upright_and_its_holes_are_not_picked() {
    let (mut headless, mut scene) = (headless(), Scene::new());
    let sprite = Sprite::new(quarters(&mut scene)).height(Size::Pixels(16.0));
    let node = scene.add(Node::sprite(sprite)).unwrap();
    for eye in [[0.0, 0.0, 5.0], [30.0, 20.0, -10.0]] {
        let image = headless.render_linear(&scene, &view_from(eye)).unwrap();
        assert_eq!(covered(&image), 3 * 64);
        assert_color(at(&image, -4, 4), [1.0, 0.0, 0.0]);
        assert_color(at(&image, 4, 4), [0.0, 1.0, 0.0]);
        assert_color(at(&image, -4, -4), [0.0, 0.0, 1.0]);
        let hit = headless.pick(&scene, &view_from(eye), [28, 28]).unwrap().unwrap();
        assert_eq!((hit.node, hit.kind, hit.primitive), (node, HitKind::Surface, None));
        assert!((f64::from(hit.depth) - DVec3::from(eye).length()).abs() < 1e-4);
        assert_eq!(headless.pick(&scene, &view_from(eye), [36, 36]).unwrap(), None);
    }
}

#[test]
fn a_sprite_shows_its_region_turned_about_its_anchor() {
    let mut scene = Scene::new();
    // The top row is twice as wide as it is tall. From its top left corner, a quarter turn stands it up.
    let sprite = Sprite::new(quarters(&mut scene)).region([0.0, 0.0], [1.0, 0.5]).height(8.0).anchor([0.0, 1.0]);
    scene.add(Node::sprite(sprite.rotation(90f32.to_radians()).alpha_mode(AlphaMode::Mask(0.5)))).unwrap();
    let image = headless().render_linear(&scene, &flat_view(64.0)).unwrap();
    assert_eq!(covered(&image), 128);
    assert_color(at(&image, 0, 0), [1.0, 0.0, 0.0]);
    assert_color(at(&image, 7, 15), [0.0, 1.0, 0.0]);
}

#[test]
fn blended_sprites_and_meshes_are_drawn_far_to_near() {
    let mut scene = Scene::new();
    let sprite = |color: Color, z: f64| Node::sprite(Sprite::default().color(color.with_alpha(0.5))).at([0.0, 0.0, z]);
    scene.add(sprite(Color::RED, 1.0)).unwrap();
    scene.add(sprite(Color::BLUE, -1.0)).unwrap();
    add_pane(&mut scene, Color::GREEN.with_alpha(0.5), 0.0);
    assert_color(centre(&headless().render_linear(&scene, &flat_view(4.0)).unwrap()), [0.5, 0.25, 0.125]);
}

/// Points and lines of every size about `origin`, some behind the camera, among cubes.
fn random_scene(seed: u64, origin: DVec3, alpha: f32) -> Scene {
    let (mut scene, mut random) = (Scene::new(), Random::new(seed));
    let root = scene.add(Node::empty().at(origin)).unwrap();
    for number in 0..12 {
        let vertices = Vertices::new((0..12).map(|_| random.vector(-3.0, 3.0)));
        let vertices =
            vertices.with_colors((0..12).map(|_| random.color())).with_sizes((0..12).map(|_| random.between(0.2, 2.0)));
        let size = random.choose(&[Size::Pixels(1.0), Size::Pixels(3.0), Size::World(0.05), Size::World(0.2)]);
        let color = Color::WHITE.with_alpha(random.choose(&[1.0, alpha]));
        let join = random.choose(&[StrokeJoin::Miter, StrokeJoin::Round, StrokeJoin::Bevel]);
        let node = match number % 4 {
            0 => Node::points(Points::new(vertices).size(size).color(color)),
            1 => Node::lines(Lines::strip(vertices).width(size).join(join).color(color)),
            2 => Node::lines(Lines::ring(vertices).width(size).dashes(Dashes::world([0.7, 0.3])).color(color)),
            _ => node(&mut scene, Mesh::cube(), Material::unlit(random.color())),
        };
        scene.add_child(root, node.transform(random.transform(1.0, 1.0)).pickable(number != 5)).unwrap();
    }
    scene
}

#[test]
fn batching_culling_and_the_core_path_give_the_same_bytes() {
    let (scene, view) = (random_scene(1, DVec3::ZERO, 0.5), view_from([1.0, 1.0, 3.0]).msaa(Msaa::X4));
    let [mut direct, mut indirect] = both_draw_paths();
    let expected = direct.render_linear(&scene, &view).unwrap();
    assert!(covered(&expected) > 1000);
    let mut plain = view.clone();
    (plain.batching, plain.culling) = (false, false);
    assert_same(&direct.render_linear(&scene, &plain).unwrap(), &expected);
    assert_same(&direct.render_linear(&scene, &view).unwrap(), &expected);
    assert_same(&indirect.render_linear(&scene, &view).unwrap(), &expected);
    assert_same(&headless_with(Settings::default().core_only(true)).render_linear(&scene, &view).unwrap(), &expected);
}

#[test]
fn marks_far_from_the_origin_look_as_they_do_at_it() {
    let (mut headless, far) = (headless(), DVec3::new(-2.3e6, 5.4e6, 2.5e6));
    let [here, there] = [DVec3::ZERO, far].map(|origin| {
        let mut view = view_from([1.0, 1.0, 3.0]);
        view.camera.position += origin;
        headless.render_linear(&random_scene(2, origin, 0.5), &view).unwrap()
    });
    assert!(differing(&here, &there, 0.005) <= 4);
}

#[test]
fn the_compute_and_the_hardware_rasteriser_agree_on_colours_and_ids() {
    let paths = [RasterPath::Hardware, RasterPath::Compute];
    let mut renderers = paths.map(|path| headless_with(Settings::default().raster_path(path).profile(true)));
    for (seed, msaa) in [(3, Msaa::Off), (4, Msaa::X4), (5, Msaa::Off)] {
        let (scene, mut view) = (random_scene(seed, DVec3::ZERO, 1.0), view_from([1.0, 1.0, 3.0]).msaa(msaa));
        view.size = [160, 120];
        let [hardware, compute] = renderers.each_mut().map(|headless| headless.render_linear(&scene, &view).unwrap());
        assert!(covered(&hardware) > 3000);
        let different = differing(&hardware, &compute, 0.005);
        assert!(different <= 19, "{different} pixels differ");
        assert_same(&renderers[1].render_linear(&scene, &view).unwrap(), &compute);
        let passes = &renderers[1].stats().gpu.as_ref().unwrap().passes;
        assert!(passes.iter().any(|pass| pass.name == "rasterise marks"));

        let [hardware, compute] = renderers.each_mut().map(|headless| headless.labels(&scene, &view).unwrap());
        let what =
            |labels: &Labels, i: u32| labels.hit([i % 160, i / 160]).map(|hit| (hit.node, hit.kind, hit.primitive));
        let different = (0..160 * 120).filter(|&i| what(&hardware, i) != what(&compute, i)).count();
        assert!(different <= 19, "{different} ids differ");
    }
}

#[test]
fn a_pixel_has_the_colour_of_the_point_that_is_picked_there() {
    let mut random = Random::new(6);
    let colors: Vec<Color> = (0..300).map(|_| random.color()).collect();
    let vertices = Vertices::new((0..300).map(|_| random.vector(-1.0, 1.0))).with_colors(colors.clone());
    let (scene, view) = (scene_of(Node::points(Points::new(vertices.clone()).size(0.2))), view_from([1.0, 1.0, 3.0]));
    let mut headless = headless();
    let (image, labels) = (headless.render_linear(&scene, &view).unwrap(), headless.labels(&scene, &view).unwrap());
    for pixel in (0..64 * 64).map(|i| [i % 64, i / 64]) {
        let point = labels.hit(pixel).map(|hit| (hit.primitive.unwrap() as usize, hit.position));
        assert_color(image.pixel(pixel).unwrap(), point.map_or(Color::BLACK, |(index, _)| colors[index]).to_array());
        assert!(
            point.is_none_or(|(index, position)| position.distance(vertices.positions()[index].as_dvec3()) < 0.101)
        );
    }
}

#[test]
fn many_nodes_and_instances_share_a_draw_and_keep_their_ids() {
    let (mut headless, mut scene) = (headless(), Scene::new());
    let dot = Points::new([[0.5, 0.5, 0.0]]).size(Size::Pixels(1.0));
    let rows = (0..20).map(|y| {
        let node = Node::points(dot.clone()).at([0.0, f64::from(y), 0.0]);
        scene.add(node.instances((0..20).map(|x| Instance::at([f64::from(x), 0.0, 0.0])))).unwrap()
    });
    let rows: Vec<NodeId> = rows.collect();
    assert_eq!(covered(&headless.render_linear(&scene, &flat_view(64.0)).unwrap()), 400);
    assert_eq!(headless.stats().draws, 1);
    let hit = headless.pick(&scene, &flat_view(64.0), [32 + 7, 31 - 13]).unwrap().unwrap();
    assert_eq!((hit.node, hit.instance, hit.primitive), (rows[13], Some(7), Some(0)));
}

#[test]
fn only_the_attribute_that_changed_is_uploaded() {
    let (mut headless, mut scene, view) = (headless(), Scene::new(), flat_view(64.0));
    let mut points = Points::new((0..10_000).map(|i| Vec3::X * i as f32));
    let node = scene.add(Node::points(points.clone())).unwrap();
    let mut upload = |points: &Points, expected: [f32; 3]| {
        scene.set_content(node, points.clone()).unwrap();
        assert_color(centre(&headless.render_linear(&scene, &view).unwrap()), expected);
        headless.stats().uploaded_bytes
    };
    assert!(upload(&points, [1.0; 3]) > 120_000);
    points.color = Color::YELLOW;
    assert!(upload(&points, [1.0, 1.0, 0.0]) < 1000);
    points.vertices = points.vertices.with_colors([Color::CYAN; 10_000]);
    assert!((80_000..81_000).contains(&upload(&points, [0.0, 1.0, 0.0])));
    points.vertices = points.vertices.with_positions((0..10_000).map(|i| Vec3::X * (i + 9) as f32));
    assert!((120_000..121_000).contains(&upload(&points, [0.0; 3])));
}

#[test]
fn more_segments_than_one_binding_holds_are_drawn_in_pages() {
    // A page of 128 MiB holds fewer than 900,000 dashed segments. Only the first and the last are in view.
    let position =
        |i: usize| Vec3::new([-10.0, 10.0][i % 2], [9.0, 99.0, -9.0][usize::from(i > 1) + i / 1_799_998], 0.0);
    let lines = Lines::pairs((0..1_800_000).map(position)).dashes(Dashes::world([5.0]));
    let (mut headless, scene) = (headless_with(Settings::default().core_only(true)), scene_of(Node::lines(lines)));
    let image = headless.render_linear(&scene, &flat_view(64.0)).unwrap();
    assert_eq!(covered(&image), 40);
    [9, -9].into_iter().for_each(|y| assert_color(at(&image, -8, y), [1.0; 3]));
}
