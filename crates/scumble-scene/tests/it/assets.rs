//! Shared meshes, materials and textures.

use scumble_scene::internal::Phase;
use scumble_scene::internal::methods::*;
use scumble_scene::{Color, Error, Material, Mesh, Node, Part, Texture, TextureSlot};

use crate::support::stage;

#[test]
fn an_asset_cannot_be_removed_until_its_last_user_goes() {
    let (mut scene, mesh, material) = stage();
    let other = scene.add_material(Material::default()).unwrap();
    let parent = scene.add(Node::parts([Part { mesh, material }; 2])).unwrap();
    let child = scene.add_child(parent, Node::mesh(mesh, material)).unwrap();
    assert!(matches!(scene.remove_mesh(mesh), Err(Error::InUse { users: 3, .. })));
    scene.set_material(child, other).unwrap();
    assert!(matches!(scene.remove_material(material), Err(Error::InUse { users: 2, .. })));
    assert!(matches!(scene.remove_material(other), Err(Error::InUse { users: 1, .. })));

    scene.remove(parent).unwrap();
    assert!(scene.remove_mesh(mesh).is_ok());
    assert_eq!(scene.add_mesh(Mesh::quad()).unwrap().index(), mesh.index());
    assert!(matches!(scene.mesh(mesh), Err(Error::StaleHandle { kind: "mesh", .. })));
}

#[test]
fn textures_are_held_by_materials() {
    let (mut scene, mesh, material) = stage();
    scene.add(Node::mesh(mesh, material)).unwrap();
    let [first, second] = [(); 2].map(|()| scene.add_texture(Texture::rgba8([1, 1], [0; 4])).unwrap());
    let textured = |texture| Material::default().texture(TextureSlot::Color, texture);
    scene.add_material(textured(first)).unwrap();
    scene.replace_material(material, textured(first)).unwrap();
    assert!(matches!(scene.remove_texture(first), Err(Error::InUse { users: 2, .. })));
    scene.replace_material(material, textured(second)).unwrap();
    scene.remove_unused();
    assert_eq!(scene.textures().map(|(id, _)| id).collect::<Vec<_>>(), [second]);
    assert_eq!((scene.materials().count(), scene.meshes().count()), (1, 1));
}

#[test]
fn a_refused_call_names_the_culprit_and_changes_nothing() {
    let (mut scene, mesh, material) = stage();
    let version = scene.version();
    let nan = Color::rgb(f32::NAN, 0.0, 0.0);
    let errors = [
        scene.add_mesh(Mesh::new([[0.0; 3]], [0, 0, 1]).named("fin")).unwrap_err(),
        scene.update_material(material, |material| material.roughness = f32::NAN).unwrap_err(),
        scene.add_texture(Texture::rgba8([2, 2], [0; 4]).named("sky")).unwrap_err(),
        scene.add(Node::mesh(mesh, material).named("hull").tint(nan)).unwrap_err(),
    ];
    let expected = [
        "mesh \"fin\": index 1 is past its 1 vertices",
        "material: roughness is not finite",
        "texture \"sky\": 2 × 2 pixels need 16 values, not 4",
        "node \"hull\": a tint is not finite",
    ];
    assert_eq!(errors.map(|error| error.to_string()), expected);
    assert_eq!(scene.version(), version);
    assert!(scene.remove_mesh(mesh).is_ok());
}

#[test]
fn only_draw_state_rebuilds_the_render_list() {
    let (mut scene, mesh, material) = stage();
    scene.add(Node::mesh(mesh, material)).unwrap();
    let structure = scene.render_list().structure;
    scene.update_material(material, |material| material.color = Color::RED).unwrap();
    scene.update_mesh(mesh, |mesh| mesh.positions.iter_mut().for_each(|position| *position *= 4.0)).unwrap();
    assert_eq!((scene.render_list().structure, scene.bounds().max.x), (structure, 2.0));
    scene.update_material(material, |material| material.color.a = 0.5).unwrap();
    assert_eq!(scene.render_list().items(Phase::Blended).len(), 1);
}
