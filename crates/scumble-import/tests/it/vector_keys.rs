//! The scene file's paths, text, painter groups and clips.

use scumble_import::ErrorKind::{Invalid, NotFound};
use scumble_scene::*;
use serde_json::{Value, json};

use crate::fixture::*;

fn node_of(mut keys: Value) -> (Content, Option<Painter>, Option<Clip>) {
    keys["name"] = json!("it");
    let loaded = scene_file(json!({ "nodes": [keys] }));
    let (scene, node) = (&loaded.scene, loaded.node("it"));
    assert_eq!(loaded.warnings(), [""; 0]);
    (scene.content(node).unwrap().clone(), scene.painter(node).unwrap(), scene.clip(node).unwrap().cloned())
}

#[test]
fn a_path_takes_each_of_its_keys() {
    let white = |path: Path| PathShape::new(path).fill(Color::WHITE);
    let ramp = Gradient::linear([0.0, 0.0], [1.0, 2.0]).stop(0.0, Color::RED).stop(1.0, Color::BLUE);
    let stroke = Stroke::new(Gradient::radial([1.0, 0.0], 2.0).stop(0.5, Color::GREEN), 0.5);
    let stroke = stroke.cap(StrokeCap::Round).join(StrokeJoin::Bevel).miter_limit(2.0).dashes([1.0, 2.0], 3.0);
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]];
    let cases = [
        (json!("M 0 0 h 1 v 1 z"), white(Path::polygon(corners))),
        (
            json!({ "polygon": corners, "fill_rule": "evenodd" }),
            white(Path::polygon(corners)).fill_rule(FillRule::EvenOdd),
        ),
        (json!({ "rect": [2, 1], "corner_radius": 0.25 }), white(Path::rounded_rect([2.0, 1.0], 0.25))),
        (json!({ "ellipse": [2, 1], "fill": [1, 0, 0] }), white(Path::ellipse([2.0, 1.0])).fill(Color::RED)),
        (
            json!({ "circle": 2, "fill": { "from": [0, 0], "to": [1, 2], "stops": [[0, "#f00"], [1, "#00f"]], "spread": "repeat" } }),
            white(Path::circle(2.0)).fill(ramp.spread(Spread::Repeat)),
        ),
        (
            json!({ "polyline": corners, "stroke": {
                "color": { "center": [1, 0], "radius": 2, "stops": [[0.5, "#0f0"]] }, "width": 0.5,
                "cap": "round", "join": "bevel", "miter_limit": 2, "dashes": [1, 2], "dash_offset": 3
            } }),
            PathShape::new(Path::polyline(corners)).stroke(stroke),
        ),
    ];
    for (path, expected) in cases {
        assert_eq!(node_of(json!({ "path": path, "tint": "#888" })).0, Node::path(expected).content);
    }
}

#[test]
fn a_text_takes_each_of_its_keys() {
    assert_eq!(node_of(json!({ "text": "Hi" })).0, Node::text(Text::new("Hi")).content);
    let keys = json!({ "string": "Hi", "size": "14px", "color": "#f00", "wrap": 90, "align": "center",
        "line_height": 1.5, "anchor": [0, 1], "offset": [4, 5], "facing_camera": true });
    let text = Text::new("Hi").size(Size::Pixels(14.0)).fill(Color::RED).wrap(90.0).align(TextAlign::Center);
    let text = text.line_height(1.5).anchor([0.0, 1.0]).offset([4.0, 5.0]).facing_camera(true);
    assert_eq!(node_of(json!({ "text": keys })).0, Node::text(text).content);
}

#[test]
fn any_node_can_be_a_painter_group_and_a_clip() {
    assert_eq!(node_of(json!({ "painter": false })).1, None);
    let (_, painter, clip) = node_of(json!({ "mesh": "quad", "painter": true, "clip": { "circle": 1 } }));
    assert_eq!((painter, clip), (Some(Painter::new()), Some(Path::circle(1.0).into())));
    let keys = json!({ "opacity": 0.5, "blend_space": "srgb", "facing_camera": true, "in_pixels": true });
    let expected = Painter::new().opacity(0.5).blend_space(BlendSpace::Srgb).facing_camera(true).in_pixels(true);
    assert_eq!(node_of(json!({ "painter": keys })).1, Some(expected));
}

#[test]
fn a_font_is_found_beside_the_file_and_read_once() {
    let file = |font: &str| {
        let nodes = ["a", "b"].map(|name| json!({ "name": name, "text": { "string": "Hi", "font": [font] } }));
        json!({ "version": 1, "nodes": nodes }).to_string()
    };
    let folder = Folder::new();
    folder.write("my fonts/a.ttf", Font::default()).write("b.ttf", "no font").write("a.json", file("my fonts/a.ttf"));
    let loaded = folder.load("a.json").unwrap();
    let [a, b] = ["a", "b"].map(|name| loaded.scene.content(loaded.node(name)).unwrap());
    assert!(a == b && *a != Node::text(Text::new("Hi")).content);
    for (font, kind, cause) in [("b.ttf", Invalid, "not a TrueType or OpenType font"), ("c.ttf", NotFound, "not found")]
    {
        let error = folder.write("a.json", file(font)).load("a.json").map(drop).unwrap_err();
        assert!(
            error.kind() == kind && error.to_string().contains(cause) && error.to_string().contains(font),
            "{error}"
        );
    }
}

#[test]
fn mistakes_are_named() {
    let cases = [
        (json!({ "path": "M 0 0 L x" }), "path data: invalid number at position 9"),
        (json!({ "path": { "rect": [1, 1], "circle": 1 } }), r#"a path has one of "d", "rect""#),
        (json!({ "path": { "circle": 1e30 } }), r#"node "it": a path's coordinates must be finite"#),
        (json!({ "path": { "circle": 1, "fil": "#fff" } }), r#"the nearest known key is "fill""#),
        (json!({ "path": { "circle": 1, "fill": { "radius": 1 } } }), "a gradient needs at least one stop"),
        (json!({ "path": { "circle": 1, "stroke": { "width": -1 } } }), "width must be finite and not negative"),
        (json!({ "path": "M 0 0", "text": "" }), r#"cannot have both "path" and "text""#),
        (json!({ "text": { "size": "big" } }), r#"a string such as "4px""#),
        (json!({ "text": { "size": 0 } }), "a text's size must be positive"),
        (json!({ "painter": { "opacity": 2 } }), "opacity must lie between 0 and 1"),
        (json!({ "painter": "yes" }), "expected true, false or a painter group"),
        (json!({ "clip": { "circle": 1, "fill": "#fff" } }), r#"a clip has no "fill""#),
    ];
    for (mut node, cause) in cases {
        node["name"] = json!("it");
        let error =
            load("a.json", json!({ "version": 1, "nodes": [node] }).to_string().as_bytes()).map(drop).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
