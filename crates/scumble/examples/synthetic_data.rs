//! Writes a small data set into `synthetic_data/`: shapes strewn on a table, in sixteen worlds with a light and a calibrated
//! camera each. One batch draws them all, and a COCO file gets each object's mask, box and pose.

use std::f32::consts::TAU;

use scumble::glam::{DVec3, Quat};
use scumble::{
    Batch, Camera, Coco, Color, Environment, Headless, IdKind, Intrinsics, Light, Material, Mesh, Node, Output,
    Projection, Scene, Shadow, Shots, Transform, UpAxis, View, Worlds,
};

const WORLDS: usize = 16;
const SIZE: [u32; 2] = [320, 240];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene::new();
    scene.set_up(UpAxis::Z);
    let (slab, white) = (scene.add_mesh(Mesh::cube())?, scene.add_material(Material::new(Color::WHITE))?);
    scene.add(Node::mesh(slab, white).tint([0.3, 0.25, 0.2]).at([0.0, 0.0, -0.05]).scaled([8.0, 8.0, 0.1]))?;
    let sun = scene.add(Node::light(Light::directional(2.0).shadow(Shadow::new().resolution(1024).cascades(1))))?;
    let mut things = Vec::new();
    for (class, (name, mesh)) in (1..).zip([("box", Mesh::cube()), ("ball", Mesh::sphere()), ("cone", Mesh::cone())]) {
        let mesh = scene.add_mesh(mesh)?;
        for _ in 0..4 {
            let instance = things.len() as u32 + 1;
            things.push(scene.add(Node::mesh(mesh, white).named(name).class_label(class).instance_label(instance))?);
        }
    }

    let lens = Projection::intrinsics(Intrinsics::new(300.0, 300.0, 159.5, 119.5, SIZE));
    let (mut poses, mut tints, mut suns, mut cameras) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for world in 0..WORLDS {
        // A seed for each world lets any one be made again alone.
        let mut random = fastrand::Rng::with_seed(world as u64);
        let mut cells: Vec<u8> = (0..16).collect();
        random.shuffle(&mut cells);
        let mut between = |least: f32, most: f32| least + (most - least) * random.f32();
        for cell in &cells[..things.len()] {
            let size = between(0.25, 0.55);
            let [x, y] = [cell % 4, cell / 4].map(|step| f64::from(f32::from(step) - 1.5 + between(-0.1, 0.1)));
            let upright = Quat::from_rotation_z(between(0.0, TAU)) * Quat::from_rotation_x(TAU / 4.0);
            poses.push(
                Transform::from_translation([x, y, f64::from(size) / 2.0]).with_scale([size; 3]).with_rotation(upright),
            );
            tints.push(Color::srgb(between(0.1, 1.0), between(0.1, 1.0), between(0.1, 1.0)));
        }
        let mut above = |distance: f64| {
            let (sin, cos) = between(0.0, TAU).sin_cos();
            DVec3::new(cos.into(), sin.into(), between(0.7, 1.5).into()).normalize() * distance
        };
        suns.push(Transform::from_translation(above(1.0)).looking_at(DVec3::ZERO, DVec3::Z));
        cameras.push(Camera::look_at(above(5.5), DVec3::ZERO, DVec3::Z).with_projection(lens));
    }
    let mut worlds = Worlds::new(WORLDS);
    worlds.set_transforms(&things, &poses)?;
    worlds.set_tints(&things, &tints)?;
    worlds.set_transforms(&[sun], &suns)?;

    let mut view =
        View::new(cameras[0], SIZE).environment(Environment::studio().intensity(0.5)).background(Color::BLACK);
    let (mut renderer, classes) = (Headless::new()?, Output::Ids(IdKind::ClassLabel));
    let batch = Batch::new(&scene, &view, Shots::new(&cameras).worlds(&worlds));
    let mut pixels = renderer.render_batch(&batch, &[Output::Color, Output::Depth, classes])?;
    let colors: Vec<u8> = pixels.read(Output::Color)?;
    let millimetres = pixels
        .read::<f32>(Output::Depth)?
        .into_iter()
        .map(|it| if it.is_finite() { (1e3 * it).round() as u16 } else { 0 });
    let depths = Vec::from_iter(millimetres);
    let classes = Vec::from_iter(pixels.read::<u32>(classes)?.into_iter().map(|class| class as u8));

    std::fs::create_dir_all("synthetic_data")?;
    let mut coco = Coco::new();
    for (world, &camera) in cameras.iter().enumerate() {
        let layers = [("color", &colors[..], image::ColorType::Rgba8), ("classes", &classes, image::ColorType::L8)];
        for (what, all, kind) in
            layers.into_iter().chain([("depth", scumble::bytemuck::cast_slice(&depths), image::ColorType::L16)])
        {
            let own = &all[world * all.len() / WORLDS..][..all.len() / WORLDS];
            image::save_buffer(format!("synthetic_data/{world:03}-{what}.png"), own, SIZE[0], SIZE[1], kind)?;
        }
        view.camera = camera;
        coco.add(
            world as u32,
            &format!("{world:03}-color.png"),
            &renderer.objects(&worlds.world(&scene, world)?, &view)?,
        );
    }
    coco.save("synthetic_data/coco.json")?;
    println!("Wrote {WORLDS} worlds to synthetic_data/.");
    Ok(())
}
