//! Builds a small scene and saves it as `first_picture.png`.

use scumble::{Color, Headless, Material, Mesh, Node, Scene, View};

fn main() -> scumble::Result<()> {
    let mut scene = Scene::new();
    let (torus, ball) = (scene.add_mesh(Mesh::torus())?, scene.add_mesh(Mesh::sphere())?);
    let gold = scene.add_material(Material::new([1.0, 0.77, 0.34]).metallic(1.0).roughness(0.3))?;
    let pane = scene.add_material(Material::new(Color::rgba(0.1, 0.4, 1.0, 0.6)))?;
    scene.add(Node::mesh(torus, gold).scaled([2.0; 3]))?;
    scene.add(Node::mesh(ball, pane).at([0.0, 0.4, 0.0]))?;

    let view = View::framing(&scene, [1280, 720]);
    Headless::new()?.render(&scene, &view)?.save("first_picture.png")
}
