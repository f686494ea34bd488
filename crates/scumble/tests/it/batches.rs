//! A world in a batch is the same world drawn alone.

use scumble::glam::{DVec3, Quat, Vec3};
use scumble::wgpu::util::DeviceExt;
use scumble::*;

use crate::support::*;

const SIZE: [u32; 2] = [45, 34];
const PIXELS: usize = 45 * 34;
const NODES: Output = Output::Ids(IdKind::Node);
const CLASSES: Output = Output::Ids(IdKind::ClassLabel);

/// Things on a floor, some of them carried by others, in five worlds with two cameras each.
struct Table {
    scene: Scene,
    things: Vec<NodeId>,
    lamp: NodeId,
    worlds: Worlds,
    cameras: Vec<Camera>,
    view: View,
}

impl Table {
    fn new(seed: u64) -> Self {
        let (mut scene, mut random) = (Scene::new(), Random::new(seed));
        add(&mut scene, Mesh::cube(), Material::default(), |it| it.at([0.0, -1.5, 0.0]).scaled([9.0, 0.2, 9.0]));
        let textures =
            [[255, 40, 40, 255], [40, 255, 40, 255]].map(|it| Texture::rgba8([2, 1], [it, [255; 4]].concat()));
        let materials = textures.map(|texture| {
            let texture = scene.add_texture(texture).unwrap();
            scene.add_material(Material::default().texture(TextureSlot::Color, texture)).unwrap()
        });
        let meshes = [Mesh::cube(), Mesh::torus()].map(|mesh| scene.add_mesh(mesh).unwrap());
        let thing = |i: usize| Node::mesh(meshes[i % 2], materials[0]).class_label(i as u32 + 3);
        let things = Vec::from_iter((0..4).map(|i| scene.add(thing(i)).unwrap()));
        scene.add_child(things[0], thing(5).at([0.0, 1.0, 0.0]).scaled([0.5; 3])).unwrap();
        let lamp = scene.add(Node::light(Light::point(30.0)).at([1.0, 3.0, 1.0])).unwrap();

        let mut worlds = Worlds::new(5);
        worlds.set_transforms(&things, &Vec::from_iter((0..20).map(|_| random.transform(1.2, 1.5)))).unwrap();
        worlds.set_tints(&things[..2], &Vec::from_iter((0..10).map(|_| random.color()))).unwrap();
        worlds.set_visibilities(&things[..1], &[true, false, true, true, false]).unwrap();
        worlds.set_materials(&things[3..], &[0, 1, 1, 0, 1].map(|it| materials[it])).unwrap();
        worlds.set_lights(&[lamp], &[0; 5].map(|_| Light::point(30.0).color(random.color()))).unwrap();
        let eye = |i: u32| (Quat::from_rotation_y(i as f32) * Vec3::new(0.0, 3.0, 5.0)).as_dvec3();
        let mut cameras = Vec::from_iter((0..10).map(|i| Camera::look_at(eye(i), DVec3::ZERO, DVec3::Y)));
        cameras[3].projection = Projection::orthographic(5.0);
        let view = View::new(cameras[0], SIZE).environment(Environment::studio().intensity(0.3));
        Self { scene, things, lamp, worlds, cameras, view }
    }

    fn batch(&self) -> Batch<'_> {
        Batch::new(&self.scene, &self.view, Shots::new(&self.cameras).worlds(&self.worlds))
    }

    fn alone(&self, number: usize) -> (Scene, View) {
        let mut view = self.view.clone();
        view.camera = self.cameras[number];
        (self.worlds.world(&self.scene, number / 2).unwrap(), view)
    }

    /// Returns the draws that the batch took.
    #[track_caller]
    fn assert_as_alone(&self, renderer: &mut Headless) -> usize {
        let mut pixels = renderer.render_batch(&self.batch(), &[Output::Color, Output::Depth, NODES, CLASSES]).unwrap();
        let draws = renderer.stats().draws;
        let (colors, depths) =
            (pixels.read::<[u8; 4]>(Output::Color).unwrap(), pixels.read::<f32>(Output::Depth).unwrap());
        let [ids, classes] = [NODES, CLASSES].map(|output| pixels.read::<u32>(output).unwrap());
        let (mut off_color, mut off_label) = (0, 0);
        for number in 0..self.cameras.len() {
            let (scene, view) = self.alone(number);
            let (image, labels) = (renderer.render(&scene, &view).unwrap(), renderer.labels(&scene, &view).unwrap());
            assert!(labels.depths().iter().filter(|depth| depth.is_finite()).count() > 50);
            for (index, color) in image.pixels().iter().enumerate() {
                let (at, hit) = (number * PIXELS + index, labels.hit([index as u32 % SIZE[0], index as u32 / SIZE[0]]));
                off_color += usize::from((0..4).any(|i| color[i].abs_diff(colors[at][i]) > 3));
                let id = hit.map_or(0, |hit| self.scene.pick_table().id_of(hit.node).unwrap());
                let is_deep =
                    hit.map_or(depths[at] == f32::INFINITY, |hit| (hit.depth - depths[at]).abs() < 2e-3 * hit.depth);
                off_label +=
                    usize::from((id, hit.map_or(0, |hit| hit.class_label), true) != (ids[at], classes[at], is_deep));
            }
        }
        // The two rasterisers may differ on a pixel in a thousand.
        assert!(off_color.max(off_label) * 1000 <= 10 * PIXELS, "{off_color} colours and {off_label} labels differ");
        draws
    }
}

fn computing() -> Headless {
    headless_with(Settings::default().raster_path(RasterPath::Compute))
}

#[test]
fn poses_visibility_tints_materials_lights_and_cameras_are_each_worlds_own() {
    let mut table = Table::new(1);
    for msaa in [Msaa::Off, Msaa::X4] {
        table.view = table.view.msaa(msaa).environment(Environment::studio().skybox(msaa == Msaa::X4));
        assert_eq!(table.assert_as_alone(&mut computing()), 2);
    }
}

#[test]
fn each_world_has_its_own_shadows() {
    let mut table = Table::new(2);
    let shadow = Shadow::new().resolution(128);
    let sun = table.scene.add(Node::light(Light::directional(2.0).shadow(shadow.cascades(2)))).unwrap();
    let from = |x: f64| Transform::from_translation([x, 2.0, 1.0]).looking_at(DVec3::ZERO, DVec3::Y);
    table.worlds.set_transforms(&[sun], &[-2.0, -1.0, 0.0, 1.0, 2.0].map(from)).unwrap();
    table.scene.set_content(table.lamp, Light::point(9.0).shadow(shadow.resolution(64))).unwrap();
    table
        .worlds
        .set_lights(&[table.lamp], &[9.0, 20.0, 5.0, 9.0, 1.0].map(|it| Light::point(it).shadow(shadow.resolution(64))))
        .unwrap();
    table.view.msaa = Msaa::Off;
    assert_eq!(table.assert_as_alone(&mut computing()), 2);
}

#[test]
fn blended_and_morphed_meshes_are_drawn_together_too() {
    let mut table = Table::new(3);
    add(&mut table.scene, Mesh::sphere(), Material::new(Color::BLUE.with_alpha(0.5)), |it| it.scaled([2.5; 3]));
    let swelling = Mesh::cube().with_morph_target(MorphTarget::new(Mesh::cube().positions));
    add(&mut table.scene, swelling, Material::default(), |it| it.at([2.0, 0.0, 0.0]).morph_weights([0.5]));
    assert_eq!(table.assert_as_alone(&mut computing()), 4);
}

#[test]
fn every_other_kind_and_change_is_drawn_a_view_at_a_time() {
    let mut table = Table::new(4);
    let Table { scene, worlds, things, cameras, .. } = &mut table;
    let glass = scene.add_material(Material::glass(Color::GREEN)).unwrap();
    scene.add_child(things[1], Node::sdf(Sdf::sphere(0.5), glass).at([1.0, 0.0, 0.0])).unwrap();
    scene.add_child(things[2], Node::text(Text::new("Hi").size(0.8)).at([0.0, 0.0, 0.6])).unwrap();
    let bar = Mesh::cube().with_joints(vec![[0; 4]; 24], vec![[1.0, 0.0, 0.0, 0.0]; 24]);
    add(scene, bar, Material::default(), |it| it.skin(Skin::new([(things[3], glam::Mat4::from_translation(Vec3::Y))])));
    worlds.set_tints(&things[1..2], &[1.0, 0.5, 1.0, 0.2, 1.0].map(|alpha| Color::RED.with_alpha(alpha))).unwrap();
    cameras[6].projection = Lens::Panorama.into();
    assert!(table.assert_as_alone(&mut headless()) > 40);
}

#[test]
fn a_batch_that_the_device_cannot_hold_is_split() {
    let mut table = Table::new(5);
    table.view.msaa = Msaa::X4;
    table.cameras = table.cameras.repeat(40);
    let read = |mut renderer: Headless| {
        let mut pixels = renderer.render_batch(&table.batch(), &[Output::Color, Output::Position]).unwrap();
        ([Output::Color, Output::Position].map(|it| pixels.read::<u32>(it).unwrap()), renderer.stats().draws)
    };
    let (whole, split) = (read(headless_with(Settings::default().core_only(true))), read(with_bindings_of(4 << 20)));
    assert!(whole.0 == split.0 && whole.1 == 2 && (4..40).contains(&split.1), "{} draws", split.1);
}

#[test]
fn every_label_is_that_of_a_single_view() {
    let (table, mut random) = (Table::new(6), Random::new(0));
    let (mut worlds, mut cameras) = (table.worlds.clone(), table.cameras.clone());
    worlds.set_transforms(&table.things, &Vec::from_iter((0..20).map(|_| random.transform(1.2, 1.5)))).unwrap();
    cameras.iter_mut().for_each(|camera| camera.position.y += 0.3);
    let vectors = [Output::Position, Output::Normal, Output::CameraNormal];
    let outputs = [&vectors[..], &[Output::Distance, Output::Albedo, Output::ForwardFlow]].concat();
    for mut renderer in [computing(), headless_with(Settings::default().raster_path(RasterPath::Hardware))] {
        let batch = table.batch().next(Shots::new(&cameras).worlds(&worlds));
        let mut pixels = renderer.render_batch(&batch, &outputs).unwrap();
        for number in [0, 3, 9] {
            let (scene, view) = table.alone(number);
            let labels = renderer.labels(&scene, &view).unwrap();
            let motion = Motion::between(&scene, &worlds.world(&table.scene, number / 2).unwrap(), cameras[number]);
            let albedo = renderer.albedo(&scene, &view).unwrap();
            let expected = [labels.positions(), labels.normals(), labels.camera_normals()].map(|it| it.concat());
            let others = [(Output::Distance, labels.distances()), (Output::ForwardFlow, labels.flow(&motion).concat())];
            for (output, expected) in vectors.into_iter().zip(expected).chain(others) {
                let found = &pixels.read::<f32>(output).unwrap()[number * expected.len()..];
                let is_same = |(a, b): (&f32, &f32)| a == b || (a - b).abs() < 2e-3 || (a.is_nan() && b.is_nan());
                assert!(
                    expected.iter().zip(found).filter(|&pair| !is_same(pair)).count() <= 6,
                    "{output:?} of {number}"
                );
            }
            let found = &pixels.read::<[u8; 4]>(Output::Albedo).unwrap()[number * PIXELS..];
            assert!(albedo.pixels().iter().zip(found).filter(|(a, b)| a != b).count() <= 2);
        }
    }
}

#[test]
fn poses_from_a_buffer_carry_their_subtrees_and_keep_their_scale() {
    let (mut table, mut random, mut renderer) = (Table::new(8), Random::new(0), computing());
    table.worlds = Worlds::new(5);
    table.scene.update_transform(table.things[0], |it| it.scale = Vec3::new(1.0, 2.0, 0.5)).unwrap();
    let poses = Vec::from_iter((0..10).map(|_| (random.vector(-1.0, 1.0), random.rotation())));
    let numbers = Vec::from_iter(poses.iter().flat_map(|(at, turn)| at.to_array().into_iter().chain(turn.to_array())));
    let (contents, usage) =
        (bytemuck::cast_slice(&numbers), wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
    let buffer =
        renderer.device().create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage });
    let mut driven = |table: &Table| {
        let shots = Shots::new(&table.cameras).worlds(&table.worlds).poses(&table.things[..2], &buffer);
        let mut pixels = renderer.render_batch(&Batch::new(&table.scene, &table.view, shots), &[NODES]).unwrap();
        pixels.read::<u32>(NODES).unwrap()
    };
    // An orthographic camera has the poses read back, and so has a view that is drawn singly.
    table.cameras[3] = table.cameras[2];
    let on_the_gpu = driven(&table);
    table.view.transparency = Transparency::Sorted;
    let read_back = driven(&table);

    let scale = |i: usize| table.scene.transform(table.things[i % 2]).unwrap().scale;
    let transforms = poses
        .iter()
        .enumerate()
        .map(|(i, &(at, turn))| Transform::from_translation(at).with_rotation(turn).with_scale(scale(i)));
    let transforms = Vec::from_iter(transforms);
    table.worlds.set_transforms(&table.things[..2], &transforms).unwrap();
    let expected: Vec<u32> = renderer.render_batch(&table.batch(), &[NODES]).unwrap().read(NODES).unwrap();
    for ids in [on_the_gpu, read_back] {
        let differing = ids.iter().zip(&expected).filter(|(a, b)| a != b).count();
        assert!(differing < 5 && expected.contains(&3), "{differing}");
    }
}

#[test]
fn what_a_buffer_poses_far_from_its_place_in_the_scene_casts_a_suns_shadow() {
    let (mut scene, mut renderer) = (Scene::new(), computing());
    add(&mut scene, Mesh::cube(), Material::default(), |it| it.scaled([9.0, 0.2, 9.0]));
    let cube = add(&mut scene, Mesh::cube(), Material::default(), |it| it);
    let down = Transform::IDENTITY.looking_at(DVec3::NEG_Y, DVec3::Z);
    scene.add(Node::light(Light::directional(2.0).shadow(Shadow::new().resolution(128))).transform(down)).unwrap();
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
    let contents = bytemuck::cast_slice(&[0f32, 40.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
    let buffer =
        renderer.device().create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage });
    let (cameras, driven) = ([Camera::look_at([0.0, 3.0, 3.0], [0.0, 0.1, 0.0], DVec3::Y)], [cube]);
    let view = View::new(cameras[0], [33, 33]).environment(Environment::studio().intensity(0.0));
    let batch = Batch::new(&scene, &view, Shots::new(&cameras).poses(&driven, &buffer));
    let colors: Vec<[u8; 4]> = renderer.render_batch(&batch, &[Output::Color]).unwrap().read(Output::Color).unwrap();
    assert!(colors[16 * 33 + 16][0] < 10 && colors[16 * 33 + 2][0] > 100, "{:?}", &colors[16 * 33..][..17]);
}

#[test]
fn parts_that_do_not_fit_together_are_errors() {
    let (mut table, mut renderer) = (Table::new(9), headless());
    let error = |batch: &Batch<'_>, output| headless().render_batch(batch, &[output]).unwrap_err().to_string();
    assert!(error(&table.batch(), Output::BackwardFlow).contains("needs Batch::previous"));
    let uneven = Batch::new(&table.scene, &table.view, Shots::new(&table.cameras[..7]).worlds(&table.worlds));
    assert!(error(&uneven, Output::Depth).contains("7 cameras cannot be shared out among 5 worlds"));
    let mut pixels = renderer.render_batch(&table.batch(), &[Output::Depth]).unwrap();
    assert!(pixels.read_into(Output::Depth, &mut [0f32; 3]).is_err() && pixels.read::<u32>(NODES).is_err());
    assert!(
        table.worlds.set_tints(&table.things, &[Color::RED]).unwrap_err().to_string().contains("1 tints for 4 nodes")
    );
    table.scene.remove(table.things[1]).unwrap();
    assert!(matches!(renderer.render_batch(&table.batch(), &[Output::Depth]), Err(Error::Scene(_))));
    let none = Batch::new(&table.scene, &table.view, Shots::new(&[]));
    assert!(renderer.render_batch(&none, &[Output::Color]).unwrap().read::<u8>(Output::Color).unwrap().is_empty());
}

#[test]
fn one_renderer_draws_a_lone_view_and_then_a_batch() {
    let (table, mut headless) = (Table::new(1), Headless::new().unwrap());
    let (scene, mut view) = table.alone(0);
    view.size = [300, 220];
    let lone = Batch::new(&scene, &view, Shots::new(&table.cameras[..1]));
    let pixels: Vec<[u8; 4]> = headless.render_batch(&lone, &[Output::Color]).unwrap().read(Output::Color).unwrap();
    assert_eq!(pixels, headless.render(&scene, &view).unwrap().pixels());
    let all: Vec<[u8; 4]> =
        headless.render_batch(&table.batch(), &[Output::Color]).unwrap().read(Output::Color).unwrap();
    assert_eq!(all.len(), 10 * PIXELS);
}

#[test]
fn albedo_has_each_draws_texture_whatever_else_is_asked_for() {
    let (mut scene, texels) = (Scene::new(), [[255, 0, 0, 255], [0, 128, 255, 255]]);
    for (side, texel) in [1u32, 2].into_iter().zip(texels) {
        let texture = scene.add_texture(Texture::rgba8([side; 2], texel.repeat(side.pow(2) as usize))).unwrap();
        let material = Material::default().texture(TextureSlot::Color, texture);
        add(&mut scene, Mesh::quad(), material, |it| it.at([f64::from(side) - 1.5, 0.0, 0.0]));
    }
    let camera = Camera::look_at(DVec3::Z, DVec3::ZERO, DVec3::Y).with_projection(Projection::orthographic(1.0));
    let (cameras, mut renderer) = ([camera; 2], computing());
    for msaa in [Msaa::Off, Msaa::X4] {
        let view = View::new(camera, [2, 1]).msaa(msaa);
        assert_eq!(renderer.albedo(&scene, &view).unwrap().pixels(), texels);
        for outputs in [&[Output::Albedo][..], &[Output::Color, Output::Albedo]] {
            let mut pixels = renderer.render_batch(&Batch::new(&scene, &view, Shots::new(&cameras)), outputs).unwrap();
            assert_eq!(pixels.read::<[u8; 4]>(Output::Albedo).unwrap(), texels.repeat(2));
        }
    }
}
