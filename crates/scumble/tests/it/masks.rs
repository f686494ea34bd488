//! Masks, patterns and nested clips, in pictures and in picks. One unit of each drawing is one pixel unless it says so.

use scumble::import::{Imported, Options};
use scumble::*;

use crate::support::*;
use crate::svg::assert_bytes;

const SIZE: [u32; 2] = [64, 32];
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];
const ALL: &str = "width='64' height='32'";
/// Red at the top left and the bottom right of each 8 × 8 tile.
const CHECKS: &str = "<pattern id='checks' width='8' height='8' patternUnits='userSpaceOnUse'>
    <path d='M0 0h4v8h4v-4h-8z' fill='red'/></pattern>";

fn load(body: &str) -> (Scene, Imported) {
    let file = format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 64 32'>{body}</svg>");
    let (mut scene, options) = (Scene::new(), Options::new().font(Font::from_bytes(crate::text::BLOCKS).unwrap()));
    let imported = options.load_bytes(&mut scene, "art.svg", file.as_bytes()).unwrap();
    assert_eq!(imported.warnings, []);
    (scene, imported)
}

fn draw(headless: &mut Headless, body: &str, size: [u32; 2]) -> Image {
    let (scene, imported) = load(body);
    headless.render(&scene, &imported.view(&scene, size).unwrap()).unwrap()
}

#[track_caller]
fn assert_pixels(headless: &mut Headless, body: &str, expected: &[([u32; 2], [u8; 4])]) {
    let image = draw(headless, body, SIZE);
    for &(pixel, color) in expected {
        assert_bytes(&image, pixel, color);
    }
}

fn red(alpha: u8) -> [u8; 4] {
    [255, 0, 0, alpha]
}

/// An image of two pixels side by side, as a URL.
fn two_pixels(pixels: [[u8; 4]; 2]) -> String {
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_raw(2, 1, pixels.concat()).unwrap().write_to(&mut png, image::ImageFormat::Png).unwrap();
    format!("data:image/png,{}", png.get_ref().iter().map(|byte| format!("%{byte:02x}")).collect::<String>())
}

#[test]
fn a_mask_lets_through_its_luminance_or_its_alpha() {
    let bars = "<rect width='8' height='32' fill='#fff'/><rect x='8' width='8' height='32' fill='#808080'/>
        <rect x='16' width='8' height='32' fill='lime' opacity='0.5'/><rect width='64' height='8' fill='#000'/>";
    let body =
        |kind: &str| format!("<mask id='m' mask-type='{kind}'>{bars}</mask><rect {ALL} fill='red' mask='url(#m)'/>");
    let mut headless = headless();
    // Green is 0.7154 of white.
    let luminance = [([4, 16], RED), ([12, 16], red(128)), ([20, 16], red(91)), ([4, 4], CLEAR), ([40, 16], CLEAR)];
    assert_pixels(&mut headless, &body("luminance"), &luminance);
    assert_pixels(
        &mut headless,
        &body("alpha"),
        &[([12, 16], RED), ([20, 16], red(128)), ([40, 4], RED), ([40, 16], CLEAR)],
    );
}

#[test]
fn masks_take_gradients_images_regions_and_other_masks() {
    let mut headless = headless();
    let ramp = "<linearGradient id='g'><stop stop-color='#000'/><stop offset='1' stop-color='#fff'/></linearGradient>
        <mask id='m' maskContentUnits='objectBoundingBox' height='0.6'><rect width='1' height='1' fill='url(#g)'/></mask>
        <g mask='url(#m)'><rect x='10.5' width='40' height='32' fill='blue'/><rect x='10.5' width='40' height='32' fill='red'/></g>";
    assert_pixels(&mut headless, ramp, &[([20, 8], red(64)), ([40, 15], red(191)), ([40, 16], CLEAR)]);

    let url = two_pixels([[255; 4], [51, 51, 51, 255]]);
    let nested = format!(
        "<mask id='half'><rect {ALL} fill='#fff' opacity='0.5'/></mask>
        <mask id='top'><rect width='64' height='16' fill='#fff'/></mask>
        <mask id='m' mask='url(#top)'><image {ALL} href='{url}' mask='url(#half)'/></mask>
        <rect {ALL} fill='red' mask='url(#m)'/>"
    );
    assert_pixels(&mut headless, &nested, &[([4, 4], red(128)), ([60, 4], red(26)), ([4, 20], CLEAR)]);
}

#[test]
fn a_clip_may_lie_on_one_part_of_a_clip_path() {
    let body = format!(
        "<clipPath id='left'><rect width='32' height='32'/></clipPath>
        <clipPath id='most'><rect x='8' width='56' height='32'/></clipPath>
        <clipPath id='c' clip-path='url(#most)' transform='translate(0 4)'>
            <rect width='64' height='8' clip-path='url(#left)'/><rect y='16' width='64' height='8'/>
        </clipPath><rect {ALL} fill='red' clip-path='url(#c)'/>"
    );
    let expected = [([16, 8], RED), ([16, 3], CLEAR), ([40, 8], CLEAR), ([40, 24], RED), ([4, 24], CLEAR)];
    assert_pixels(&mut headless(), &body, &expected);
}

#[test]
fn a_pattern_is_sharp_at_any_zoom_and_fades_to_its_mean() {
    let (body, mut headless) = (format!("{CHECKS}<rect {ALL} fill='url(#checks)'/>"), headless());
    for zoom in [1, 8] {
        let image = draw(&mut headless, &body, SIZE.map(|side| side * zoom));
        for (x, y) in (0..64 * zoom).flat_map(|x| (0..32 * zoom).map(move |y| (x, y))) {
            let is_red = (x / (4 * zoom) + y / (4 * zoom)) % 2 == 0;
            assert_bytes(&image, [x, y], if is_red { RED } else { CLEAR });
        }
    }
    let stripes =
        "<pattern id='p' width='4' height='4' patternUnits='userSpaceOnUse' patternTransform='rotate(20) scale(0.01)'>
        <rect width='1' height='4' fill='red'/></pattern>";
    let distant = draw(&mut headless, &format!("{stripes}<rect {ALL} fill='url(#p)'/>"), SIZE);
    assert!(distant.pixels().iter().all(|pixel| pixel[3].abs_diff(64) <= 1));
}

#[test]
fn tiles_meet_with_no_seam_and_are_cut_off_at_their_edges() {
    let mut headless = headless();
    let body = |transform: &str, content: &str| {
        format!(
            "<pattern id='p' width='5.3' height='3.7' patternUnits='userSpaceOnUse' patternTransform='{transform}'>
            {content}</pattern><rect {ALL} fill='url(#p)'/>"
        )
    };
    let solid = draw(&mut headless, &body("rotate(30) skewX(10)", "<rect width='5.3' height='3.7' fill='red'/>"), SIZE);
    assert!(solid.pixels().iter().all(|pixel| *pixel == RED));
    // The second tile's bar covers 5.3 to 6.3.
    let bars = body("", "<rect x='-2' y='-9' width='3' height='99' fill='red'/>");
    assert_pixels(&mut headless, &bars, &[([4, 3], CLEAR), ([5, 3], red(179)), ([6, 3], red(77))]);
}

#[test]
fn patterns_paint_strokes_and_text_and_hold_images_and_patterns() {
    let mut headless = headless();
    let stroked = format!(
        "{CHECKS}<rect x='4' y='4' width='24' height='24' fill='blue' stroke='url(#checks)' stroke-width='8' stroke-opacity='0.4'/>"
    );
    assert_pixels(
        &mut headless,
        &stroked,
        &[([2, 2], red(102)), ([6, 2], CLEAR), ([6, 6], [102, 0, 153, 255]), ([16, 16], BLUE)],
    );

    let text = |fill: &str| format!("{CHECKS}<text y='30' font-family='Blocks' font-size='40' fill='{fill}'>A</text>");
    let (plain, checked) = (draw(&mut headless, &text("red"), SIZE), draw(&mut headless, &text("url(#checks)"), SIZE));
    assert!(plain.pixels().contains(&RED));
    for (x, y) in (0..64).flat_map(|x| (0..32).map(move |y| (x, y))) {
        assert_bytes(&checked, [x, y], if (x / 4 + y / 4) % 2 == 0 { plain.pixel([x, y]).unwrap() } else { CLEAR });
    }

    let url = two_pixels([RED, BLUE]);
    let pictures = format!(
        "<pattern id='p' width='0.5' height='0.5' viewBox='0 0 2 1'>
        <image width='2' height='1' href='{url}' style='image-rendering: pixelated'/></pattern><rect {ALL} fill='url(#p)'/>"
    );
    assert_pixels(&mut headless, &pictures, &[([15, 2], RED), ([16, 2], BLUE), ([32, 20], RED), ([63, 31], BLUE)]);

    let nested = format!(
        "{CHECKS}<pattern id='p' x='2' width='20' height='32' patternUnits='userSpaceOnUse'>
        <rect width='12' height='32' fill='url(#checks)'/></pattern><rect {ALL} fill='url(#p)'/>"
    );
    assert_pixels(&mut headless, &nested, &[([42, 1], RED), ([46, 1], CLEAR), ([46, 5], RED), ([56, 5], CLEAR)]);
}

#[test]
fn a_pick_finds_the_target_where_it_shows_and_never_its_mask_or_pattern() {
    // The many dots give the group an index.
    let dots: String = (0..64).map(|x| format!("<rect x='{x}' y='31' width='1' height='1'/>")).collect();
    let (scene, imported) = load(&format!(
        "{CHECKS}<mask id='m'><rect id='window' width='16' height='8' fill='#fff'/></mask><rect id='paper' {ALL}/>{dots}
        <rect id='masked' width='32' height='30' mask='url(#m)'/><rect id='tiled' x='32' width='32' height='30' fill='url(#checks)'/>"
    ));
    let (view, mut headless) = (imported.view(&scene, SIZE).unwrap(), headless());
    let names = [[4, 4], [20, 4], [33, 1], [37, 1], [61, 21], [57, 21]]
        .map(|pixel| headless.pick(&scene, &view, pixel).unwrap().and_then(|hit| scene.name(hit.node).unwrap()));
    assert_eq!(names, ["masked", "paper", "tiled", "paper", "tiled", "paper"].map(Some));
}

#[test]
fn a_scene_file_gives_a_group_its_role() {
    let file = r##"{ "version": 1, "nodes": [{ "painter": true, "path": { "rect": [2, 2] }, "children": [
        { "painter": { "role": { "pattern": [1, 1] } }, "path": { "polygon": [[0, 0], [0.5, 0], [0.5, 1], [0, 1]], "fill": "#f00" } },
        { "painter": { "role": "alpha-mask" }, "path": { "rect": [2, 1] } }
    ] }] }"##;
    let mut scene = Scene::new();
    Options::new().load_bytes(&mut scene, "roles.json", file.as_bytes()).unwrap();
    let view = flat_view(2.0).background(Color::TRANSPARENT);
    let image = headless().render_linear(&scene, &view).unwrap();
    assert_color(pixel_at(&image, &view, [-0.75, 0.25, 0.0]), [1.0, 0.0, 0.0, 1.0]);
    assert_color(pixel_at(&image, &view, [-0.25, 0.25, 0.0]), [0.0; 4]);
    assert_color(pixel_at(&image, &view, [0.25, 0.75, 0.0]), [0.0; 4]);

    let flat = Node::empty().painter(Painter::new().role(PainterRole::Pattern([1.0, 0.0])));
    assert!(scene.add(flat).unwrap_err().to_string().contains("a pattern's width and height must be positive"));
}
