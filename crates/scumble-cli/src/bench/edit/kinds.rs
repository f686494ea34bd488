//! Edits to vector art, points, vertices, texels and sections. The sizes are those for a count of a million.

use scumble::glam::{DVec2, DVec3, Vec3};
use scumble::{
    Camera, Color, Material, Mesh, MeshVertices, Node, NodeId, Painter, Path, PathShape, Points, Scene, Section, Size,
    Text, Texture, TextureSlot, Vertices, View,
};

use super::Cases;
use crate::Result;
use crate::bench::frames::SIZE;
use crate::bench::random::Random;

fn view() -> View {
    View::new(Camera::look_at([0.0, 0.0, 150.0], DVec3::ZERO, DVec3::Y), SIZE).background(Color::BLACK)
}

/// A point that the camera sees.
fn position(random: &mut Random) -> Vec3 {
    random.vector(-0.5, 0.5) * Vec3::new(190.0, 106.0, 30.0)
}

/// A painter group of filled shapes, each with its own outline.
fn drawing(scene: &mut Scene, count: usize) -> Result<Vec<NodeId>> {
    let (group, mut random) = (scene.add(Node::empty().painter(Painter::new()))?, Random(1));
    let shape = |_| {
        let shape = PathShape::new(Path::ellipse(random.vector(0.3, 0.8).as_dvec3().truncate()));
        Node::path(shape.fill(Color::from(random.vector(0.1, 1.0).to_array())))
            .at(position(&mut random).with_z(0.0).as_dvec3())
    };
    Ok(scene.add_nodes(Some(group), &Vec::from_iter((0..count).map(shape)))?)
}

/// Rows and columns of vertices, as a surface of so many quads, placed by `at` from coordinates between 0 and 1.
fn surface([columns, rows]: [u32; 2], at: impl Fn(f32, f32) -> Vec3) -> Mesh {
    let cells = |columns: u32, rows: u32| (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)));
    let positions = cells(columns + 1, rows + 1).map(|(x, y)| at(x as f32 / columns as f32, y as f32 / rows as f32));
    let corners = [0, 1, columns + 2, 0, columns + 2, columns + 1];
    Mesh::new(positions, cells(columns, rows).flat_map(|(x, y)| corners.map(|corner| y * (columns + 1) + x + corner)))
}

pub(super) fn run(cases: &mut Cases<'_>, count: usize) -> Result {
    let (share, mut random) = (|part: usize| count.div_ceil(part), Random(4));
    for (name, moving) in [("one_member", 1), ("a_hundredth_of_the_members", share(1000))] {
        cases.compare(name, |scene| {
            let members = drawing(scene, share(10))?;
            let movers = Vec::from_iter(members.iter().copied().step_by(members.len() / moving));
            Ok((view(), move |scene: &mut Scene, _: &mut View, tick: u32| {
                let step = DVec2::from_angle(f64::from(tick) * 0.1).extend(0.0) * 0.05;
                Ok(scene.update_transforms(&movers, |_, transform| transform.translation += step)?)
            }))
        })?;
    }
    cases.compare("one_text", |scene| {
        let label = |number: usize| Text::new(format!("Sensor {number}")).size(Size::Pixels(12.0)).facing_camera(true);
        let labels = (0..share(100)).map(|number| Node::text(label(number)).at(position(&mut random).as_dvec3()));
        let labels = scene.add_nodes(None, &Vec::from_iter(labels))?;
        Ok((view(), move |scene: &mut Scene, _: &mut View, tick: u32| {
            Ok(scene.set_content(labels[0], label(tick as usize))?)
        }))
    })?;
    cases.compare("append_points", |scene| {
        let mut points = |count: usize| {
            let positions = Vertices::new((0..count).map(|_| position(&mut random)));
            positions.with_colors((0..count).map(|_| Color::from(random.vector(0.1, 1.0).to_array())))
        };
        let (cloud, more) =
            (scene.add(Node::points(Points::new(points(10 * count)).size(Size::Pixels(1.0))))?, points(share(100)));
        Ok((view(), move |scene: &mut Scene, _: &mut View, _| Ok(scene.append_points(cloud, more.clone())?)))
    })?;
    cases.compare("vertices_and_texels", |scene| {
        let side = count.isqrt() as u32;
        let mesh = surface([side; 2], |u, v| Vec3::new(190.0 * (u - 0.5), 106.0 * (v - 0.5), 0.0));
        let uvs = Vec::from_iter(mesh.positions.iter().map(|position| position.truncate() / 190.0));
        let (mesh, texels) = (scene.add_mesh(mesh.with_uvs(uvs))?, |side: u32, value| {
            Texture::rgba8([side; 2], vec![value; (4 * side * side) as usize])
        });
        let texture = scene.add_texture(texels(4 * side.min(1024), 200))?;
        let material = scene.add_material(Material::default().texture(TextureSlot::Color, texture))?;
        scene.add(Node::mesh(mesh, material))?;
        Ok((view(), move |scene: &mut Scene, _: &mut View, tick: u32| {
            let first = ((tick % side) * (side + 1)) as usize;
            let row = scene.vertices(mesh, first..first + side as usize)?.positions;
            scene.write_vertices(
                mesh,
                first,
                &MeshVertices::new(row.iter().map(|position| *position + 0.01 * Vec3::Z)),
            )?;
            Ok(scene.write_texture(texture, [tick % side.min(1024); 2], &texels(side.min(64), 255))?)
        }))
    })?;
    cases.compare("drag_section", |scene| {
        let material = scene.add_material(Material::default())?;
        for _ in 0..share(200) {
            // A ring of 2,000 triangles, each of its own size.
            let radii = random.vector(0.5, 1.0) * Vec3::new(3.0, 1.0, 1.0);
            let ring = surface([40, 25], |u, v| {
                let (around, across) = (Vec3::from(turn(u)), turn(v));
                around * (radii.x + radii.y * across[0]) + Vec3::Z * radii.y * across[1]
            });
            let part = Node::mesh(scene.add_mesh(ring)?, material)
                .at((position(&mut random) * Vec3::new(0.9, 0.9, 3.0)).as_dvec3());
            scene.add(part.rotated(scumble::glam::Quat::from_scaled_axis(random.vector(-3.0, 3.0))))?;
        }
        Ok((view().section(Section::new(DVec3::ZERO, DVec3::Z)), |_: &mut Scene, view: &mut View, tick: u32| {
            view.sections[0].point.z = (f64::from(tick) * 0.3).sin();
            Ok(())
        }))
    })
}

/// The point of the unit circle in the XY plane after a fraction of a turn. A whole turn gives the very point that none does.
fn turn(fraction: f32) -> [f32; 3] {
    let (sin, cos) = (fraction.fract() * std::f32::consts::TAU).sin_cos();
    [cos, sin, 0.0]
}
