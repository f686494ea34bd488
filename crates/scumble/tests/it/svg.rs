//! SVG files, as a browser shows them.

use std::path::{Path, PathBuf};

use scumble::import::{Imported, Options};
use scumble::*;

use crate::support::*;

fn load(body: &str) -> (Scene, Imported) {
    let file = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="10 20 64 32">{body}</svg>"#);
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
pub fn assert_bytes(image: &Image, pixel: [u32; 2], expected: [u8; 4]) {
    let found = image.pixel(pixel).unwrap();
    assert!(
        found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1),
        "at {pixel:?}: found {found:?}, expected {expected:?}"
    );
}

#[test]
fn the_view_box_fills_the_image_upright_and_cuts_off_the_rest() {
    let body =
        r##"<rect x="-99" y="-99" width="999" height="999" fill="#fff"/><path d="M10 20h8v4h-8z" fill="#369"/>"##;
    let mut headless = headless();
    for (size, [left, top]) in [([64, 32], [0, 0]), ([64, 64], [0, 16]), ([96, 32], [16, 0])] {
        let image = draw(&mut headless, body, size);
        assert_bytes(&image, [left + 7, top + 3], [0x33, 0x66, 0x99, 255]);
        assert_bytes(&image, [left + 8, top + 4], [255; 4]);
        assert_eq!(image.pixels().iter().filter(|pixel| pixel[3] != 0).count(), 64 * 32);
    }
}

#[test]
fn paint_gradients_and_groups_blend_in_srgb() {
    let body = r##"
        <linearGradient id="ramp"><stop stop-color="#000"/><stop offset="1" stop-color="#fff"/></linearGradient>
        <path d="M10 20h32v8h-32z" fill="red"/><path d="M26 20h32v8h-32z" fill="blue" fill-opacity="0.5"/>
        <path d="M10.5 28h40v8h-40z" fill="url(#ramp)"/>
        <g opacity="0.5"><path d="M10 36h8v8h-8z" fill="red"/><path d="M10 36h8v8h-8z" fill="lime"/></g>
        <path d="M30 40h8v8h-8z" fill="red" stroke="blue" stroke-width="4" paint-order="stroke"/>"##;
    let image = draw(&mut headless(), body, [64, 32]);
    assert_bytes(&image, [20, 4], [128, 0, 128, 255]);
    assert_bytes(&image, [40, 4], [0, 0, 255, 128]);
    assert_bytes(&image, [10, 12], [64, 64, 64, 255]);
    assert_bytes(&image, [4, 20], [0, 255, 0, 128]);
    assert_bytes(&image, [20, 24], [255, 0, 0, 255]);
}

#[test]
fn elements_are_picked_by_their_ids_and_not_where_they_are_clipped() {
    let (scene, imported) = load(
        r##"<clipPath id="left"><path d="M10 20h24v32h-24z"/></clipPath>
        <clipPath id="top-left" clip-path="url(#left)"><path d="M10 20h64v16h-64z"/></clipPath>
        <g id="country"><path d="M10 20h48v32h-48z"/></g>
        <rect id="lake" x="10" y="20" width="64" height="32" clip-path="url(#top-left)"/>
        <text id="name" x="64" y="28" font-family="Blocks" font-size="10">A</text>"##,
    );
    let (view, mut headless) = (imported.view(&scene, [64, 32]).unwrap(), headless());
    let names = [[8, 8], [8, 24], [30, 8], [60, 5], [60, 24]]
        .map(|pixel| headless.pick(&scene, &view, pixel).unwrap().and_then(|hit| scene.name(hit.node).unwrap()));
    assert_eq!(names, [Some("lake"), Some("country"), Some("country"), Some("name"), None]);
}

#[test]
fn an_embedded_image_is_upright() {
    let mut png = std::io::Cursor::new(Vec::new());
    let pixels = image::RgbaImage::from_raw(1, 2, vec![200, 100, 0, 255, 0, 50, 250, 255]).unwrap();
    pixels.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let data: String = png.get_ref().iter().map(|byte| format!("%{byte:02x}")).collect();
    let body = format!(r#"<image x="10" y="20" width="16" height="32" href="data:image/png,{data}"/>"#);
    let image = draw(&mut headless(), &body, [64, 32]);
    assert_bytes(&image, [8, 2], [200, 100, 0, 255]);
    assert_bytes(&image, [8, 30], [0, 50, 250, 255]);
    assert_bytes(&image, [17, 30], [0; 4]);
}

#[test]
fn a_photograph_is_turned_as_its_exif_data_says() {
    use image::{ImageEncoder, metadata::Orientation};
    let stored = image::RgbaImage::from_fn(8, 4, |x, y| image::Rgba([x as u8 * 30, y as u8 * 60, 0, 255]));
    let mut headless = headless();
    for tag in 1..=8 {
        let mut png = Vec::new();
        let mut encoder = image::codecs::png::PngEncoder::new(&mut png);
        // A TIFF directory with one entry: the orientation.
        let exif = [&b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..], &[tag], &[0; 6]].concat();
        encoder.set_exif_metadata(exif).unwrap();
        encoder.write_image(&stored, 8, 4, image::ExtendedColorType::Rgba8).unwrap();
        let data: String = png.iter().map(|byte| format!("%{byte:02x}")).collect();
        let drawn = draw(&mut headless, &format!(r#"<image x="10" y="20" href="data:image/png,{data}"/>"#), [64, 32]);

        let mut upright = image::DynamicImage::from(stored.clone());
        upright.apply_orientation(Orientation::from_exif(tag).unwrap());
        for (x, y, expected) in upright.to_rgba8().enumerate_pixels() {
            assert_bytes(&drawn, [x, y], expected.0);
        }
    }
}

fn svg_folder() -> PathBuf {
    Path::new(&std::env::var_os("SCUMBLE_SAMPLES").expect("set SCUMBLE_SAMPLES to the folder of samples")).join("svg")
}

#[test]
#[ignore = "needs SCUMBLE_SAMPLES"]
fn every_sample_matches_its_png() {
    let entries = |folder: PathBuf| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pngs = entries(svg_folder()).flat_map(entries).filter(|path| path.extension().is_some_and(|it| it == "png"));
    let premultiplied = |[r, g, b, a]: [u8; 4]| [r, g, b, 255].map(|value| f32::from(value) * f32::from(a) / 255.0);
    let (mut headless, mut count) = (headless(), 0);
    for png in pngs {
        let mut scene = Scene::new();
        let imported = import::load(&mut scene, png.with_extension("svg")).unwrap();
        let found = headless.render(&scene, &imported.view(&scene, [500, 500]).unwrap()).unwrap();
        let expected = image::open(&png).unwrap().into_rgba8();
        let is_off = |(a, b): &(&[u8; 4], &image::Rgba<u8>)| {
            premultiplied(**a).iter().zip(premultiplied(b.0)).any(|(a, b)| (a - b).abs() > 16.0)
        };
        let off = found.pixels().iter().zip(expected.pixels()).filter(is_off).count();
        assert!(off <= 2500 && imported.warnings.is_empty(), "{}: {off} pixels are off", png.display());
        count += 1;
    }
    assert!(count >= 60, "only {count} pairs were found");
}

#[test]
#[ignore = "needs SCUMBLE_SAMPLES"]
fn the_tiger_takes_two_draws_and_keeps_its_colours_when_tilted() {
    let (mut scene, mut headless) = (Scene::new(), headless());
    let tiger = import::load(&mut scene, svg_folder().join("tiger/Ghostscript_Tiger.svg")).unwrap();
    let view = tiger.view(&scene, [256, 256]).unwrap().msaa(Msaa::Off);
    assert_eq!(scene.plan(&view).unwrap().draws, 2);
    let face_on = headless.render_linear(&scene, &view).unwrap();
    // Stretched by as much as the tilt shortens it, it must look as before.
    let tilt = 70f32.to_radians();
    let tilted =
        Transform::IDENTITY.with_rotation(glam::Quat::from_rotation_x(tilt)).with_scale([1.0, tilt.cos().recip(), 1.0]);
    scene.set_transform(tiger.root, tilted).unwrap();
    assert!(
        covered(&face_on) > 20_000 && differing(&face_on, &headless.render_linear(&scene, &view).unwrap(), 0.005) < 20
    );
}
