//! The keys for lines, points, sprites, particles and grids.

use scumble_import::ErrorKind;
use scumble_scene::*;
use serde_json::json;

use super::{assert_content, fixture};
use crate::fixture::*;

const THREE: [[f32; 3]; 3] = [[0.0; 3], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0]];
const MASK: AlphaMode = AlphaMode::Mask(0.25);

fn vertices() -> Vertices {
    Vertices::new(THREE).with_colors([Color::RED, Color::GREEN, Color::BLUE]).with_sizes([1.0, 2.0, 3.0])
}

fn dot(loaded: &Loaded) -> Option<TextureRef> {
    Some(loaded.scene.textures().next().unwrap().0.into())
}

#[test]
fn every_key_of_lines_is_read() {
    let loaded = fixture("marks");
    let ring = Lines::ring(vertices()).width(Size::Pixels(3.0)).color(Color::YELLOW).cap(StrokeCap::Square);
    let ring = ring.join(StrokeJoin::Miter).miter_limit(2.0).dashes(Dashes::pixels([0.0, 4.0]).offset(1.0));
    assert_content(&loaded, "ring", ring.alpha_mode(AlphaMode::Add).lift(2.0));
    assert_content(&loaded, "strip", Lines::strips(THREE, [3]).cap(StrokeCap::Butt).join(StrokeJoin::Round));
    assert_content(&loaded, "pairs", Lines::pairs([THREE[0], THREE[1]]).alpha_mode(MASK));
    assert_content(&loaded, "axes", Lines::axes(2.0).width(0.5));
}

#[test]
fn every_key_of_points_sprites_and_grids_is_read() {
    let loaded = fixture("marks");
    let points = Points::new(vertices()).size(0.5).color(Color::CYAN).shape(PointShape::Soft);
    assert_content(&loaded, "points", points.alpha_mode(MASK).lift(0.0));
    let mut sprite = Sprite::default().height(Size::Pixels(8.0)).aspect(2.0).anchor([0.0, 1.0]).color(Color::RED);
    sprite.texture = dot(&loaded);
    let sprite = sprite.rotation(90f32.to_radians()).region([0.0, 0.25], [0.5, 1.0]).alpha_mode(MASK);
    assert_content(&loaded, "sprite", sprite);
    let grid = Grid::default().spacing(2.0).divisions(4).width(3.0).color(Color::RED).axis_colors(None);
    assert_content(&loaded, "grid", grid);
}

#[test]
fn every_key_of_particles_is_read() {
    let loaded = fixture("marks");
    let emitter = Emitter::new(5.0).seed(3).start(-1.0).duration(2.0).burst(0.5, 7).lifetime(1.0, 2.0).spread(0.5);
    let emitter = emitter.extent([1.0; 3]).velocity([0.0, 2.0, 0.0]).gravity([0.0, -3.0, 0.0]);
    let fountain = Particles::emitted(emitter.colors_over_life([Color::RED]).sizes_over_life([1.0, 0.0]));
    let trail = Trail::new(0.5).duration(1.0).segments(3);
    assert_content(&loaded, "fountain", fountain.size(Size::Pixels(4.0)).shape(PointShape::Disc).trail(trail));

    let mut comet = Particles::new([THREE[0]]).trail(Trail::new(Size::Pixels(1.0)));
    THREE[1..].iter().for_each(|&position| comet.advance([position]));
    assert_content(&loaded, "comet", comet);

    let mut dust = Particles::new(vertices()).color(Color::CYAN).shape(PointShape::Square).alpha_mode(MASK);
    dust.texture = dot(&loaded);
    assert_content(&loaded, "dust", dust);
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
