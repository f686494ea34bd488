//! The scene file's signed-distance shapes and their effects.

use glam::Quat;
use scumble_import::ErrorKind::{Invalid, Syntax, UnknownKey};
use scumble_scene::{Color, Content, Effect, Profile, Sdf, SelectionOutline, Size, WhenHidden};

use super::fixture;
use crate::fixture::*;
use crate::scene_file_errors::assert_node_refused;

fn sdf<'a>(loaded: &'a Loaded, name: &str) -> &'a Sdf {
    let Ok(Content::Sdf(shape)) = loaded.scene.content(loaded.node(name)) else { panic!("no shape") };
    &shape.sdf
}

#[test]
fn each_key_builds_its_shape_and_has_a_default() {
    let slab = |profile| Sdf::extrude(profile, 1.0);
    let half = slab(Profile::regular(6, 0.5)).cut([0.0, 1.0, 0.0], 0.0);
    let wheel = Sdf::torus(0.375, 0.125).union(Sdf::ellipsoid([0.5; 3]));
    let shapes = [
        ("box", Sdf::rounded_cuboid([1.0, 2.0, 3.0], 0.25)),
        ("capsule", Sdf::capsule(1.0, 2.0)),
        ("cone", Sdf::cone(1.0, 2.0)),
        ("torus", Sdf::torus(2.0, 1.0)),
        ("ellipsoid", Sdf::ellipsoid([1.0, 2.0, 3.0])),
        ("star", Sdf::extrude(Profile::star(7, 2.0, 1.0), 3.0)),
        ("circle", Sdf::revolve(Profile::circle(1.0).translated([3.0, 0.0]))),
        ("rectangle", Sdf::revolve(Profile::rectangle([1.0, 2.0]).round(1.0))),
        ("regular", Sdf::revolve(Profile::regular(5, 1.0))),
        ("polygon", Sdf::revolve(Profile::polygon([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]))),
        ("union", Sdf::sphere(0.5).union(Sdf::cylinder(0.5, 1.0)).union(Sdf::cuboid([1.0; 3]))),
        ("subtract", wheel.smooth_subtract(Sdf::revolve(Profile::circle(0.5)), 0.5)),
        ("intersect", slab(Profile::star(5, 0.5, 0.25)).intersect(half).intersect(slab(Profile::rectangle([1.0; 2])))),
    ];
    let loaded = fixture("shapes");
    shapes.iter().for_each(|(name, expected)| assert_eq!(sdf(&loaded, name), expected));
}

#[test]
fn modifiers_apply_in_their_documented_order() {
    let bowl = Sdf::sphere(1.0).color(Color::RED).round(0.5).shell(0.25).smooth_cut([1.0, 0.0, 0.0], 0.5, 0.125);
    let placed = bowl.scaled(2.0).rotated(Quat::from_xyzw(0.0, 1.0, 0.0, 1.0)).translated([1.0, 2.0, 3.0]);
    let expected = placed.mirror([false, false, true]).repeat([20.0, 0.0, 0.0], [2, 1, 1]);
    assert_eq!(sdf(&fixture("shapes"), "modified"), &expected);
}

#[test]
fn effects_belong_to_their_node_alone() {
    let loaded = fixture("shapes");
    let effects = |name| *loaded.scene.effects(loaded.node(name)).unwrap();
    let outline = Effect::new(Color::RED, Size::Pixels(3.0)).when_hidden(WhenHidden::Show);
    let bands = [Effect::new(Color::CYAN, 0.5), Effect::new(Color::WHITE, 0.1).when_hidden(WhenHidden::Hide), outline]
        .map(Some);
    assert_eq!([effects("ball").glow, effects("ball").halo, effects("ball").outline], bands);
    assert_eq!(effects("ball").when_hidden, WhenHidden::Dim(0.25));
    assert_eq!(
        (effects("cube").glow, effects("cube").selection),
        (None, Some(SelectionOutline::new(Color::BLUE, 4.0)))
    );
    assert_eq!(loaded.scene.content(loaded.node("bare")), Ok(&Content::Empty));
}

#[test]
fn a_mistake_in_a_shape_gives_its_line_and_its_cause() {
    let ball = r#"{ "sphere": { "radius": 1 } }"#;
    let negative = r#"node "pea": a sphere's radius must be finite and not negative, but -1 was given"#;
    assert_node_refused(
        r#"{ "name": "pea", "sdf": { "union": [{ "sphere": { "radius": -1 } }] } }"#,
        Invalid,
        negative,
    );
    assert_node_refused(r#"{ "sdf": { "sphere": { "radius": 1e39 } } }"#, Invalid, "but inf was given");
    assert_node_refused(r#"{ "sdf": { "spere": {} } }"#, UnknownKey, r#""sphere""#);
    assert_node_refused(r#"{ "sdf": { "sphere": { "radus": 1 } } }"#, UnknownKey, r#""radius""#);
    assert_node_refused(r#"{ "sdf": {} }"#, Invalid, r#""intersect"]"#);
    assert_node_refused(r#"{ "sdf": { "union": [] } }"#, Invalid, "cannot be empty");
    assert_node_refused(
        &format!(r#"{{ "sdf": {{ "union": [{ball}], "subtract": [{ball}] }} }}"#),
        Invalid,
        r#"and "subtract""#,
    );
    assert_node_refused(&format!(r#"{{ "sdf": {ball}, "mesh": "cube" }}"#), Invalid, "make one a child");
    assert_node_refused(r#"{ "mesh": "cube", "glow": {} }"#, Invalid, "a selection outlines any node");
    assert_node_refused(&format!(r#"{{ "sdf": {ball}, "when_hidden": "dim" }}"#), Syntax, r#"not "dim""#);
    assert_node_refused(r#"{ "selection": { "width": 2 } }"#, Syntax, r#"in pixels, such as "2px""#);
}
