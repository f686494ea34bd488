//! Writes a small data set into `synthetic_data/`: shapes strewn on a table, from random calibrated cameras, each frame
//! as a picture with its class labels, instance labels and depth.

use std::f32::consts::TAU;

use scumble::glam::{DVec3, Quat};
use scumble::{
    Camera, Color, Environment, FrameFiles, Headless, IdKind, Intrinsics, Light, Material, Mesh, Node, Projection,
    Scene, Shadow, Transform, View,
};

const FRAMES: u32 = 8;
const SIZE: [u32; 2] = [640, 480];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene::new();
    let (slab, white) = (scene.add_mesh(Mesh::cube())?, scene.add_material(Material::new(Color::WHITE))?);
    let table = Node::mesh(slab, white).named("table").tint([0.3, 0.25, 0.2]).class_label(1);
    scene.add(table.at([0.0, -0.05, 0.0]).scaled([8.0, 0.1, 8.0]))?;
    let sun = scene.add(Node::light(Light::directional(2.0).shadow(Shadow::new())))?;

    // The nodes are made once. Moving and tinting them costs far less than building a scene for each frame.
    let mut things = Vec::new();
    for (class, (name, mesh)) in (2..).zip([("box", Mesh::cube()), ("ball", Mesh::sphere()), ("cone", Mesh::cone())]) {
        let mesh = scene.add_mesh(mesh)?;
        for _ in 0..4 {
            let instance = things.len() as u32 + 1;
            things.push(scene.add(Node::mesh(mesh, white).named(name).class_label(class).instance_label(instance))?);
        }
    }

    std::fs::create_dir_all("synthetic_data")?;
    let lens = Projection::intrinsics(Intrinsics::new(600.0, 600.0, 319.5, 239.5, SIZE));
    let studio = Environment::studio().intensity(0.5);
    let mut renderer = Headless::new()?;
    let mut writer = renderer.frame_writer();
    for frame in 0..FRAMES {
        // A seed for each frame lets any one be made again alone.
        let mut random = fastrand::Rng::with_seed(frame.into());
        let mut cells: Vec<u8> = (0..16).collect();
        random.shuffle(&mut cells);
        let mut between = |least: f32, most: f32| least + (most - least) * random.f32();
        for (&thing, cell) in things.iter().zip(cells) {
            let size = between(0.25, 0.55);
            let [x, z] = [cell % 4, cell / 4].map(|step| f64::from(f32::from(step) - 1.5 + between(-0.1, 0.1)));
            let place = Transform::from_translation([x, f64::from(size) / 2.0, z]).with_scale([size; 3]);
            scene.set_transform(thing, place.with_rotation(Quat::from_rotation_y(between(0.0, TAU))))?;
            scene.set_tint(thing, Color::srgb(between(0.1, 1.0), between(0.1, 1.0), between(0.1, 1.0)))?;
        }
        let mut above = |distance: f32| {
            let (sin, cos) = between(0.0, TAU).sin_cos();
            DVec3::new(cos.into(), between(0.7, 1.5).into(), sin.into()).normalize() * f64::from(distance)
        };
        scene.set_transform(sun, Transform::from_translation(above(1.0)).looking_at(DVec3::ZERO, DVec3::Y))?;
        let camera = Camera::look_at(above(5.5), DVec3::ZERO, DVec3::Y).with_projection(lens);

        let name = |what: &str| format!("synthetic_data/{frame:03}-{what}");
        let files = FrameFiles::new()
            .color(name("color.png"))
            .ids(IdKind::ClassLabel, name("classes.npy"))
            .ids(IdKind::InstanceLabel, name("instances.npy"))
            .depths(name("depth.npy"));
        writer.write(&scene, &View::new(camera, SIZE).environment(studio.clone()).background(Color::BLACK), files)?;
    }
    writer.finish()?;
    println!("Wrote {FRAMES} frames to synthetic_data/.");
    Ok(())
}
