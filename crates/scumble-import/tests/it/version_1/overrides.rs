use scumble_scene::{Color, Instance, Overrides, Size};

use super::fixture;

#[test]
fn overrides_and_the_labels_of_instances() {
    let loaded = fixture("overrides");
    let (scene, overrides) = (&loaded.scene, loaded.scene.overrides(loaded.node("group")).unwrap());
    let material = overrides.material.unwrap();
    let sizes = Overrides::new().line_width(Size::Pixels(3.0)).point_size(Size::World(0.5));
    assert_eq!(overrides, sizes.tint(Color::RED.with_alpha(0.5)).material(material));
    assert_eq!(scene.material(material).unwrap().roughness, 0.25);
    assert_eq!(scene.instance(loaded.node("copies"), 0), Ok(Instance::at([0.0; 3]).instance_label(4).class_label(2)));

    let material = scene.overrides(loaded.node("part")).unwrap().material.unwrap();
    assert_eq!((scene.material(material).unwrap().metallic, scene.tint(loaded.node("part"))), (1.0, Ok(Color::GREEN)));
}
