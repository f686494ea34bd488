//! The scene file's paths, text, painter groups and clips.

use scumble_import::ErrorKind::{Invalid, NotFound};
use scumble_scene::*;
use serde_json::json;

use super::{assert_content, fixture};
use crate::fixture::*;

#[test]
fn a_path_takes_each_of_its_keys() {
    let white = |path: Path| PathShape::new(path).fill(Color::WHITE);
    let ramp = Gradient::linear([0.0, 0.0], [1.0, 2.0]).stop(0.0, Color::RED).stop(1.0, Color::BLUE);
    let (focus, center) = ([1.0, 0.0].into(), [0.0, 0.0].into());
    let focused = Gradient::new(GradientKind::Radial { focus, focus_radius: 0.5, center, radius: 2.0 });
    let stroke = Stroke::new(Gradient::radial([1.0, 0.0], 2.0).stop(0.5, Color::GREEN), 0.5);
    let stroke = stroke.cap(StrokeCap::Round).join(StrokeJoin::Bevel).miter_limit(2.0).dashes([1.0, 2.0], 3.0);
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]];
    let shapes = [
        ("string", white(Path::polygon(corners))),
        ("d", white(Path::polygon(corners))),
        ("polygon", white(Path::polygon(corners)).fill_rule(FillRule::EvenOdd)),
        ("rect", white(Path::rounded_rect([2.0, 1.0], 0.25))),
        ("ellipse", white(Path::ellipse([2.0, 1.0])).fill(Color::RED)),
        ("circle", white(Path::circle(2.0)).fill(ramp.spread(GradientSpread::Repeat))),
        ("focus", white(Path::circle(2.0)).fill(focused.stop(0.0, Color::RED).spread(GradientSpread::Reflect))),
        ("polyline", PathShape::new(Path::polyline(corners)).stroke(stroke)),
    ];
    let loaded = fixture("vector");
    shapes.into_iter().for_each(|(name, shape)| assert_content(&loaded, name, Node::path(shape).content));
}

#[test]
fn a_text_takes_each_of_its_keys() {
    let long = Text::new("Hi").size(Size::Pixels(14.0)).fill(Color::RED).wrap(90.0).align(TextAlign::Center);
    let texts = [
        ("short", Text::new("Hi")),
        ("long", long.line_height(1.5).anchor([0.0, 1.0]).offset([4.0, 5.0]).facing_camera(true)),
        ("start", Text::new("").align(TextAlign::Start)),
        ("end", Text::new("").align(TextAlign::End)),
        ("left", Text::new("").align(TextAlign::Left)),
        ("right", Text::new("").align(TextAlign::Right)),
        ("justify", Text::new("").align(TextAlign::Justify)),
    ];
    let loaded = fixture("vector");
    texts.into_iter().for_each(|(name, text)| assert_content(&loaded, name, Node::text(text).content));
    // Fonts are equal only if they were read once.
    let [short, one, list] = ["short", "one font", "fonts"].map(|name| loaded.scene.content(loaded.node(name)));
    assert!(one == list && one != short);
}

#[test]
fn any_node_can_be_a_painter_group_and_a_clip() {
    let loaded = fixture("vector");
    let painters =
        ["no group", "card", "marker", "linear"].map(|name| loaded.scene.painter(loaded.node(name)).unwrap());
    let marker = Painter::new().opacity(0.5).blend_space(BlendSpace::Srgb).facing_camera(true).in_pixels(true);
    assert_eq!(
        painters,
        [None, Some(Painter::new()), Some(marker), Some(Painter::new().blend_space(BlendSpace::Linear))]
    );
    assert_eq!(loaded.scene.clip(loaded.node("card")), Ok(Some(&Path::circle(1.0).into())));
}

#[test]
fn a_font_that_cannot_be_read_is_named() {
    let folder = Folder::new();
    for (font, kind, cause) in [("b.ttf", Invalid, "not a TrueType or OpenType font"), ("c.ttf", NotFound, "not found")]
    {
        let file = json!({ "version": 1, "nodes": [{ "text": { "font": font } }] }).to_string();
        let error = folder.write("b.ttf", "no font").write("a.json", file).load("a.json").map(drop).unwrap_err();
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
        (json!({ "path": { "rect": [1, 1], "circle": 1 } }), r#"a path cannot have both "rect" and "circle""#),
        (json!({ "path": { "circle": 1e30 } }), r#"node "it": a path's coordinates must be finite"#),
        (json!({ "path": { "circle": 1, "fil": "#fff" } }), r#"the nearest known key is "fill""#),
        (json!({ "path": { "circle": 1, "fill": { "radius": 1 } } }), "a gradient needs at least one stop"),
        (json!({ "path": { "circle": 1, "stroke": { "width": -1 } } }), "width must be finite and not negative"),
        (json!({ "path": "M 0 0", "text": "" }), r#"cannot have both "path" and "text""#),
        (json!({ "text": { "size": "big" } }), r#"a string such as "4px""#),
        (json!({ "text": { "size": 0 } }), "a text's size must be positive"),
        (json!({ "painter": { "opacity": 2 } }), "opacity must lie between 0 and 1"),
        (json!({ "painter": "yes" }), "expected true, false or an object of settings"),
        (json!({ "clip": { "circle": 1, "fill": "#fff" } }), r#"a clip has no "fill""#),
    ];
    for (mut node, cause) in cases {
        node["name"] = json!("it");
        let error =
            load("a.json", json!({ "version": 1, "nodes": [node] }).to_string().as_bytes()).map(drop).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn each_role_of_a_group_has_its_name() {
    use scumble_scene::PainterRole::{AlphaMask, LuminanceMask, Pattern, Picture};
    let loaded = fixture("roles");
    let found =
        ["picture", "luminance", "alpha", "pattern"].map(|name| loaded.scene.painter(loaded.node(name)).unwrap());
    assert_eq!(
        found,
        [Picture, LuminanceMask, AlphaMask, Pattern([2.0, 3.0])].map(|role| Some(Painter::new().role(role)))
    );
}
