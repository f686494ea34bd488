//! Pictures of third-party files, from the folder that `SCUMBLE_SAMPLES` names.

use std::path::Path;

use image::RgbaImage;

use crate::sandbox::{Outcome, Sandbox, extent};

fn render(sample: &str, flags: &str) -> RgbaImage {
    let samples = std::env::var_os("SCUMBLE_SAMPLES").expect("set SCUMBLE_SAMPLES to the folder of samples");
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&format!("render -o out.png --size 320x180 {flags}"));
    Outcome::of(command.arg(Path::new(&samples).join("gltf").join(sample))).succeeded();
    sandbox.image("out.png")
}

#[test]
#[ignore = "needs SCUMBLE_SAMPLES"]
fn the_fox_is_framed_and_orange_and_moves() {
    let still = render("Fox/glTF-Binary/Fox.glb", "");
    let [left, top, right, bottom] = extent(&still).unwrap();
    assert!(left > 0 && top > 0 && right < 320 && bottom < 180 && bottom - top > 144, "{:?}", extent(&still));
    let fur: Vec<_> = still.pixels().filter(|pixel| pixel[3] == 255).map(|pixel| pixel.0.map(i32::from)).collect();
    assert!(fur.iter().filter(|[r, g, b, _]| r - g > 25 && g - b > 25).count() > fur.len() / 2);

    let [early, late] = ["--time 0", "--time 1"]
        .map(|time| render("Fox/glTF-Binary/Fox.glb", &format!("{time} --eye 200,90,120 --target 0,40,0")));
    assert!(early.pixels().zip(late.pixels()).filter(|(a, b)| a[3].abs_diff(b[3]) > 128).count() > 100);
}

#[test]
#[ignore = "needs SCUMBLE_SAMPLES"]
fn every_container_gives_the_same_picture() {
    let forms = ["glTF-Binary/BoxTextured.glb", "glTF/BoxTextured.gltf", "glTF-Embedded/BoxTextured.gltf"];
    let [binary, separate, embedded] = forms.map(|form| render(&format!("BoxTextured/{form}"), ""));
    assert!(extent(&binary).is_some() && binary == separate && binary == embedded);
}

#[test]
#[ignore = "needs SCUMBLE_SAMPLES"]
fn a_compressed_texture_looks_nearly_as_the_decoded_one() {
    let [plain, blocks] = ["", "--compressed-textures"].map(|it| render("CesiumBalloonKTX2/CesiumBalloonKTX2.glb", it));
    let difference: u32 = plain.iter().zip(blocks.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    let covered = plain.pixels().filter(|pixel| pixel[3] > 0).count() as u32;
    assert!(0 < difference && difference < 3 * 6 * covered, "{difference} over {covered} pixels");
}
