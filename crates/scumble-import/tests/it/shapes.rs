//! The scene file's signed-distance shapes and their effects.

use glam::Quat;
use scumble_import::ErrorKind::{Invalid, Limit, Syntax, UnknownKey};
use scumble_scene::{Color, Content, Effect, Profile, Sdf, Selection, Size, WhenHidden};
use serde_json::{Value, json};

use crate::fixture::*;
use crate::scene_file_errors::assert_node_refused;

fn sdf(keys: Value) -> Sdf {
    let loaded = scene_file(json!({ "nodes": [{ "name": "a", "sdf": keys }] }));
    let Ok(Content::Sdf(shape)) = loaded.scene.content(loaded.node("a")) else { panic!("no shape") };
    shape.sdf.clone()
}

#[test]
fn each_key_builds_its_shape() {
    let (ball, rod) = (json!({ "sphere": { "radius": 1 } }), json!({ "cylinder": { "radius": 0.5, "height": 3 } }));
    let (sphere, cylinder) = (|| Sdf::sphere(1.0), || Sdf::cylinder(0.5, 3.0));
    let revolved = |profile: Value| json!({ "revolve": { "profile": profile } });
    let shapes = [
        (json!({ "box": { "size": [1, 2, 3] } }), Sdf::cuboid([1.0, 2.0, 3.0])),
        (json!({ "box": { "size": [1, 2, 3], "radius": 0.25 } }), Sdf::rounded_cuboid([1.0, 2.0, 3.0], 0.25)),
        (json!({ "capsule": { "radius": 1, "height": 2 } }), Sdf::capsule(1.0, 2.0)),
        (json!({ "cone": { "radius": 1, "height": 2 } }), Sdf::cone(1.0, 2.0)),
        (json!({ "torus": { "major_radius": 2, "minor_radius": 1 } }), Sdf::torus(2.0, 1.0)),
        (json!({ "ellipsoid": { "radii": [1, 2, 3] } }), Sdf::ellipsoid([1.0, 2.0, 3.0])),
        (
            json!({ "extrude": { "profile": { "star": { "tips": 5, "outer_radius": 2, "inner_radius": 1 } }, "depth": 3 } }),
            Sdf::extrude(Profile::star(5, 2.0, 1.0), 3.0),
        ),
        (
            revolved(json!({ "circle": { "radius": 1 }, "translation": [3, 0] })),
            Sdf::revolve(Profile::circle(1.0).at([3.0, 0.0])),
        ),
        (
            revolved(json!({ "rectangle": { "size": [1, 2] }, "round": 1 })),
            Sdf::revolve(Profile::rectangle([1.0, 2.0]).round(1.0)),
        ),
        (revolved(json!({ "regular": { "sides": 6, "radius": 1 } })), Sdf::revolve(Profile::regular(6, 1.0))),
        (
            revolved(json!({ "polygon": [[0, 0], [1, 0], [0, 1]] })),
            Sdf::revolve(Profile::polygon([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]])),
        ),
        (json!({ "union": [ball, rod, ball] }), sphere().union(cylinder()).union(sphere())),
        (json!({ "subtract": [ball, rod], "blend": 0.5 }), sphere().smooth_subtract(cylinder(), 0.5)),
        (json!({ "intersect": [ball, rod] }), sphere().intersect(cylinder())),
    ];
    shapes.into_iter().for_each(|(keys, expected)| assert_eq!(sdf(keys), expected));
}

#[test]
fn modifiers_apply_in_their_documented_order() {
    let found = sdf(json!({
        "repeat": { "spacing": [20, 0, 0], "count": [2, 1, 1] }, "mirror": ["z"], "translation": [1, 2, 3],
        "rotation": [0, 1, 0, 1], "scale": 2, "cut": { "normal": [0, 1, 0], "offset": 0.5, "blend": 0.125 },
        "shell": 0.25, "round": 0.5, "color": [1, 0, 0], "sphere": { "radius": 1 },
    }));
    let bowl = Sdf::sphere(1.0).color(Color::RED).round(0.5).shell(0.25).smooth_cut([0.0, 1.0, 0.0], 0.5, 0.125);
    let placed = bowl.scaled(2.0).rotated(Quat::from_xyzw(0.0, 1.0, 0.0, 1.0)).at([1.0, 2.0, 3.0]);
    assert_eq!(found, placed.mirror([false, false, true]).repeat([20.0, 0.0, 0.0], [2, 1, 1]));
}

#[test]
fn effects_belong_to_their_node_alone() {
    let loaded = scene_file(json!({ "nodes": [{
        "name": "ball", "sdf": { "sphere": { "radius": 1 } }, "when_hidden": 0.25,
        "glow": { "color": [0, 1, 1, 1], "width": 0.5 }, "halo": {},
        "outline": { "color": "#f00", "width": "3px", "when_hidden": "show" },
        "children": [{ "name": "cube", "mesh": "cube", "selection": { "color": "#00f", "pixels": 4 } }, { "name": "bare" }],
    }] }));
    let effects = |name| *loaded.scene.effects(loaded.node(name)).unwrap();
    let outline = Effect::new(Color::RED, Size::Pixels(3.0)).when_hidden(WhenHidden::Show);
    let bands = [Effect::new(Color::CYAN, 0.5), Effect::new(Color::WHITE, 0.1), outline].map(Some);
    assert_eq!([effects("ball").glow, effects("ball").halo, effects("ball").outline], bands);
    assert_eq!(effects("ball").when_hidden, WhenHidden::Dim(0.25));
    assert_eq!((effects("cube").glow, effects("cube").selection), (None, Some(Selection::new(Color::BLUE, 4.0))));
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
    assert_node_refused(r#"{ "sdf": { "cone": { "radius": 1 } } }"#, Syntax, r#"missing key "height""#);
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
    let deep = format!(r#"{{ "sdf": {}{ball}{} }}"#, r#"{ "union": ["#.repeat(64), "] }".repeat(64));
    assert_node_refused(&deep, Limit, "more than 64 deep");
}
