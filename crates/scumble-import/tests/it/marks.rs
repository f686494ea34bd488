//! The keys for lines, points, sprites, particles and grids.

use scumble_import::ErrorKind;
use scumble_scene::*;
use serde_json::{Value, json};

use crate::fixture::*;

#[track_caller]
fn assert_content(mut node: Value, expected: impl Into<Content>) {
    node["name"] = "it".into();
    let loaded = scene_file(json!({ "nodes": [node] }));
    assert_eq!(loaded.scene.content(loaded.node("it")).unwrap(), &expected.into());
    assert_eq!(loaded.warnings(), [""; 0]);
}

const THREE: [[f32; 3]; 3] = [[0.0; 3], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0]];

#[test]
fn every_key_of_lines_points_sprites_and_grids_is_read() {
    let vertices =
        Vertices::new(THREE).with_colors([Color::RED, Color::GREEN, Color::BLUE]).with_sizes([1.0, 2.0, 3.0]);
    let colors = ["#f00", "#0f0", "#00f"];
    assert_content(
        json!({ "tint": "#fff", "lines": { "positions": THREE, "colors": colors, "widths": [1, 2, 3], "mode": "ring",
            "counts": [3], "width": "3px", "color": "#ff0", "cap": "square", "join": "miter", "miter_limit": 2,
            "dashes": [0, "4px"], "dash_offset": 1, "alpha_mode": "add", "lift": 2 } }),
        (Lines::ring(vertices.clone()).width(Size::Pixels(3.0)).color(Color::YELLOW).cap(StrokeCap::Square))
            .join(StrokeJoin::Miter)
            .miter_limit(2.0)
            .dashes(Dashes::pixels([0.0, 4.0]).offset(1.0))
            .alpha_mode(AlphaMode::Add)
            .lift(2.0),
    );
    assert_content(json!({ "axes": { "length": 2, "width": 0.5 } }), Lines::axes(2.0).width(0.5));
    assert_content(
        json!({ "points": { "positions": THREE, "colors": colors, "sizes": [1, 2, 3], "size": 0.5, "color": "#0ff",
            "shape": "soft", "alpha_cutoff": 0.25, "lift": 0 } }),
        Points::new(vertices)
            .size(0.5)
            .color(Color::CYAN)
            .shape(PointShape::Soft)
            .alpha_mode(AlphaMode::Mask(0.25))
            .lift(0.0),
    );
    assert_content(
        json!({ "sprite": { "height": "8px", "aspect": 2, "anchor": [0, 1], "rotation": 90, "color": "#f00" } }),
        Sprite::default()
            .height(Size::Pixels(8.0))
            .aspect(2.0)
            .anchor([0.0, 1.0])
            .rotation(90f32.to_radians())
            .color(Color::RED),
    );
    assert_content(
        json!({ "grid": { "spacing": 2, "divisions": 4, "width": "3px", "color": "#f00", "axis_colors": [] } }),
        Grid::default().spacing(2.0).divisions(4).width(3.0).color(Color::RED).axis_colors(None),
    );
}

#[test]
fn every_key_of_particles_is_read() {
    let emitter = Emitter::new(5.0).seed(3).start(-1.0).duration(2.0).burst(0.5, 7).lifetime(1.0, 2.0).spread(0.5);
    let emitter = emitter.extent([1.0; 3]).velocity([0.0, 2.0, 0.0]).gravity([0.0, -3.0, 0.0]);
    assert_content(
        json!({ "particles": { "size": "4px", "shape": "disc", "trail": { "width": 0.5, "duration": 1, "segments": 3 },
            "emitter": { "rate": 5, "seed": 3, "start": -1, "duration": 2, "bursts": [{ "time": 0.5, "count": 7 }],
                "lifetime": [1, 2], "spread": 0.5, "extent": [1, 1, 1], "velocity": [0, 2, 0], "gravity": [0, -3, 0],
                "colors_over_life": ["#f00"], "sizes_over_life": [1, 0] } } }),
        Particles::emitted(emitter.colors_over_life([Color::RED]).sizes_over_life([1.0, 0.0]))
            .size(Size::Pixels(4.0))
            .shape(PointShape::Disc)
            .trail(Trail::new(0.5).duration(1.0).segments(3)),
    );
    let mut moved = Particles::new([THREE[0]]).trail(Trail::new(Size::Pixels(1.0)));
    THREE[1..].iter().for_each(|&position| moved.advance([position]));
    let keys = json!({ "positions": [THREE[2]], "earlier_positions": [[THREE[1]], [THREE[0]]], "trail": {} });
    assert_content(json!({ "particles": keys }), moved);
}

#[test]
fn posing_a_file_sets_the_time_of_its_emitters() {
    let mut loaded = scene_file(json!({ "nodes": [{ "particles": { "emitter": { "rate": 1 } } }] }));
    loaded.imported.pose(&mut loaded.scene, 2.5).unwrap();
    assert_eq!(loaded.scene.time(), 2.5);
}

#[test]
fn mistakes_in_marks_give_their_line() {
    let cases = [
        (r#""lines": { "positions": [[0, 0, 0]], "mode": "pairs" }"#, ErrorKind::Invalid, "even number of positions"),
        (r#""lines": { "dashes": [1, "2px"] }"#, ErrorKind::Invalid, "all in pixels or all in world units"),
        (r#""points": { "size": "-1px" }"#, ErrorKind::Invalid, r#"node "it": its size is negative or not finite"#),
        (r#""particles": { "emitter": { "gravty": 1 } }"#, ErrorKind::UnknownKey, r#""gravity""#),
        (r#""grid": {}, "axes": {}"#, ErrorKind::Invalid, "make one a child"),
    ];
    for (keys, kind, cause) in cases {
        let text = format!("{{ \"version\": 1, \"nodes\": [\n{{ \"name\": \"it\", {keys} }}] }}");
        let error = load("a.json", text.as_bytes()).unwrap_err();
        assert_eq!((error.kind(), error.line()), (kind, Some(2)), "{error}");
        assert!(error.to_string().ends_with(cause), "{error}");
    }
}
