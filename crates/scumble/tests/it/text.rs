//! Text: shaping, layout, fonts, and the ways that it can stand.

use scumble::glam::Quat;
use scumble::*;

use crate::path_shapes::{red_area, scene_of, smooth_view};
use crate::support::*;

/// 1,000 units to the em, of which 800 are above the baseline. "A" and "漢" fill the em, and "b" its left half.
pub const BLOCKS: &[u8] = include_bytes!("blocks.ttf");

fn blocks(string: &str) -> Text {
    Text::new(string).font(Font::from_bytes(BLOCKS).unwrap())
}

/// The first column and row with any red, and the first past it.
fn inked(image: &LinearImage) -> [u32; 4] {
    let inked = (0..).zip(image.pixels()).filter(|(_, pixel)| pixel[0] > 0.01);
    inked.map(|(index, _)| [index % 64, index / 64]).fold([64, 64, 0, 0], |[left, top, right, bottom], [x, y]| {
        [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
    })
}

fn width(string: &str) -> f64 {
    Text::new(string).measure().unwrap().x
}

#[test]
fn pairs_are_kerned_and_arabic_letters_join() {
    assert!(width("AV") < width("A") + width("V") - 0.03);
    assert!((width("HH") - 2.0 * width("H")).abs() < 1e-6);
    assert!(width("بببب") < 0.6 * 4.0 * width("ب"));
}

#[test]
fn right_to_left_text_starts_on_the_right() {
    let mut headless = headless();
    let mut draw = |text: Text| headless.render_linear(&scene_of([Node::text(text)]), &smooth_view()).unwrap();
    let at_right = |string: &str| Text::new(string).size(20.0).wrap(60.0);
    let (word, first_letter) = (draw(at_right("שלום")), draw(at_right("ש")));
    let [left, _, right, _] = inked(&first_letter);
    assert!(left > 44 && right > 58 && inked(&word)[0] < 24);
    let same_letter = |index: usize| index as u32 % 64 <= left || word.pixels()[index] == first_letter.pixels()[index];
    assert!((0..64 * 64).all(same_letter));
}

#[test]
fn each_character_takes_the_first_font_that_has_it() {
    assert_eq!(blocks("A漢").measure().unwrap().x, 2.0);
    assert!((blocks("AжA").measure().unwrap().x - 2.0 - width("ж")).abs() < 1e-6);
    let second = Text::new("A漢").font(Font::default()).font(Font::from_bytes(BLOCKS).unwrap());
    assert!((second.measure().unwrap().x - 1.0 - width("A")).abs() < 1e-6);
}

#[test]
fn lines_wrap_align_and_hang_from_their_anchor() {
    let wrapped = || blocks("AAA A").size(10.0).wrap(40.0);
    let second_line = |image: &LinearImage| (0..64).position(|x| image.pixel([x, 37]).unwrap()[0] == 1.0);
    let cases = [
        (wrapped(), [12, 22, 42, 42], Some(12)),
        (wrapped().align(TextAlign::Center), [17, 22, 47, 42], Some(27)),
        (wrapped().align(TextAlign::End), [22, 22, 52, 42], Some(42)),
        (blocks("AAA\r\nA").size(10.0), [17, 22, 47, 42], Some(17)),
        (blocks("AA\nAA").size(10.0).line_height(2.0), [22, 17, 42, 47], Some(22)),
        (blocks("AAAA").size(10.0).anchor([0.5, 0.0]).offset([3.0, 5.0]), [15, 17, 55, 27], None),
    ];
    let mut headless = headless();
    for (text, around, start) in cases {
        let image = headless.render_linear(&scene_of([Node::text(text)]), &smooth_view()).unwrap();
        assert_eq!((inked(&image), second_line(&image), red_area(&image)), (around, start, 400.0));
    }
}

#[test]
fn glyphs_that_touch_show_no_seam() {
    let scene = scene_of([Node::text(blocks("AAAA").size(10.3).fill(Color::RED.with_alpha(0.5)))]);
    let image = headless().render_linear(&scene, &smooth_view()).unwrap();
    (12..52).for_each(|x| assert_color(image.pixel([x, 32]).unwrap(), [0.5]));
}

#[test]
fn a_label_in_pixels_keeps_its_size_and_faces_any_camera() {
    let label = Node::text(blocks("Ab").size(Size::Pixels(8.0)).facing_camera(true));
    let (scene, mut headless) = (scene_of([label.rotated(Quat::from_rotation_x(1.0)).scaled([3.0; 3])]), headless());
    for view in [view_from([0.0, 0.0, 2.0]), view_from([-300.0, 200.0, -50.0]), flat_view(7.0)] {
        assert_eq!(inked(&headless.render_linear(&scene, &view).unwrap()), [24, 28, 36, 36]);
        let doubled = view.viewport([0.0; 2], [32.0; 2], 2.0);
        assert_eq!(inked(&headless.render_linear(&scene, &doubled).unwrap()), [16, 24, 40, 40]);
    }
    let mut behind = view_from([0.0, 0.0, 2.0]);
    behind.camera.position.z = -2.0;
    assert_eq!(covered(&headless.render_linear(&scene, &behind).unwrap()), 0);
}

#[test]
fn a_label_in_world_units_shrinks_with_distance_and_is_hidden_and_picked_like_any_surface() {
    let mut scene = scene_of([Node::text(blocks("Ab").facing_camera(true))]);
    let (label, mut headless) = (scene.roots().next().unwrap(), headless());
    let from = |x: f64| {
        let mut view = view_from([x, 0.0, 0.0]);
        view.camera.projection = Projection::perspective(90f32.to_radians());
        view
    };
    assert_eq!(inked(&headless.render_linear(&scene, &from(2.0)).unwrap()), [16, 24, 40, 40]);
    assert_eq!(inked(&headless.render_linear(&scene, &from(-4.0)).unwrap()), [24, 28, 36, 36]);
    let cube = add(&mut scene, Mesh::cube(), Material::unlit(Color::BLUE), |cube| cube.at([0.6, 0.0, 0.5]));
    assert_eq!(inked(&headless.render_linear(&scene, &from(2.0)).unwrap()), [32, 24, 40, 40]);
    let picked = [20, 36, 44].map(|x| headless.pick(&scene, &from(2.0), [x, 32]).unwrap().map(|hit| hit.node));
    assert_eq!(picked, [Some(cube), Some(label), None]);
}

#[test]
fn text_with_no_marks_draws_nothing() {
    let scene = scene_of(["", " \t\n", "\u{feff}\0"].map(|string| Node::text(Text::new(string))));
    assert!(scene.bounds().is_empty());
    assert_eq!(covered(&headless().render_linear(&scene, &smooth_view()).unwrap()), 0);
}

#[test]
fn a_damaged_font_is_refused_or_draws_what_it_can() {
    assert_eq!(Font::from_bytes(*b"hello").unwrap_err().to_string(), "font: it is not a TrueType or OpenType font");
    let mut random = Random::new(1);
    for length in 0..BLOCKS.len() {
        let mut damaged = BLOCKS.to_vec();
        damaged[length] = random.0.u8(..);
        for font in [&BLOCKS[..length], &damaged].into_iter().flat_map(Font::from_bytes) {
            let bounds = scene_of([Node::text(Text::new("Ab 漢").font(font))]).bounds();
            assert!(bounds.size().is_finite());
        }
    }
}

#[test]
fn a_new_string_shows_without_a_change_of_structure() {
    let (mut renderer, view) = (headless(), flat_view(64.0));
    for parent in [Node::empty(), Node::empty().painter(Painter::new())] {
        let mut scene = Scene::new();
        let parent = scene.add(parent).unwrap();
        let label = scene.add_child(parent, Node::text(blocks(""))).unwrap();
        let structure = scene.structure_version();
        for (string, pixels) in [("A", 100), ("AAA", 300), ("", 0), ("AA", 200)] {
            scene.set_content(label, blocks(string).size(10.0)).unwrap();
            assert_eq!(covered(&renderer.render_linear(&scene, &view).unwrap()), pixels, "{string}");
        }
        assert_eq!(scene.structure_version(), structure);
    }
}
