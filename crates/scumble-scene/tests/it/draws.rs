//! The list of draws, and the reasons for the breaks between them.

use scumble_scene::{BatchBreak, Material, Mesh, Node, Scene, Texture, TextureSlot, View};

#[test]
fn each_draw_says_what_sets_it_apart_from_the_one_before() {
    let mut scene = Scene::new();
    let [cube, quad] = [Mesh::cube(), Mesh::quad()].map(|mesh| scene.add_mesh(mesh).unwrap());
    let texture = scene.add_texture(Texture::rgba8([1, 1], [255; 4])).unwrap();
    let leaf = Material::default().double_sided(true).texture(TextureSlot::Color, texture);
    let materials = [Material::default(), Material::new([1.0, 0.0, 0.0]), leaf, Material::new([1.0, 1.0, 1.0, 0.5])];
    let [white, red, leaf, pane] = materials.map(|material| scene.add_material(material).unwrap());
    let parts = [(cube, white), (cube, red), (quad, red), (quad, leaf)];
    let nodes = parts.map(|(mesh, material)| scene.add(Node::mesh(mesh, material)).unwrap());
    scene.add(Node::mesh(quad, pane).at([0.0, 0.0, -1.0])).unwrap();
    scene.add(Node::mesh(cube, pane)).unwrap();

    let mut view = View::framing(&scene, [64, 64]);
    let draws = scene.draws(&view).unwrap();
    let found: Vec<_> = draws.iter().map(|draw| (draw.items, draw.triangles, draw.blended, &draw.breaks[..])).collect();
    let expected: [(_, _, _, &[BatchBreak]); 3] = [
        (3, 26, false, &[]),
        (1, 2, false, &[BatchBreak::Sidedness, BatchBreak::Textures]),
        (2, 14, true, &[BatchBreak::AlphaMode, BatchBreak::Sidedness, BatchBreak::Textures]),
    ];
    assert_eq!((found, draws[1].node), (expected.into(), nodes[3]));

    view.batching = false;
    let draws = scene.draws(&view).unwrap();
    assert_eq!((draws.len(), &draws[1].breaks[..]), (scene.plan(&view).unwrap().draws, &[BatchBreak::BatchingOff][..]));
}
