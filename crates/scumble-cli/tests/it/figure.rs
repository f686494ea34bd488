//! The flags for scalars, clouds and volumes.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, extent};

const FRONT: &str = "--size 33x33 --msaa 1 --eye 0,0,9 --target 0,0,0";

/// Points at heights of -1, 0 and 1, and a ramp of 3 × 3 × 3 metres that rises towards -Z.
fn files() -> Sandbox {
    let (sandbox, properties) =
        (Sandbox::new(), ["x", "y", "z", "heat"].map(|it| format!("property float {it}\n")).concat());
    sandbox.write(
        "cloud.ply",
        format!("ply\nformat ascii 1.0\nelement vertex 3\n{properties}end_header\n0 -1 0 5\n0 0 0 9\n0 1 0 1\n"),
    );
    let header = "NRRD0004\ntype: float\nsizes: 3 3 3\naxis mins: -1 -1 -1\nunits: m m m\nencoding: text\n\n";
    sandbox.write("ramp.nrrd", header.to_owned() + &["20.5 ", "10.5 ", "0.5 "].map(|it| it.repeat(9)).concat());
    sandbox
}

fn pick(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.run(&format!("pick {arguments} {FRONT} --at 16,16")).succeeded().stdout.parse::<Value>().unwrap()[0].take()
}

#[test]
fn a_bare_cloud_is_coloured_by_height_or_by_any_of_its_scalars() {
    let sandbox = files();
    let middle = |flags: &str| sandbox.render(&format!("cloud.ply {FRONT} {flags}"))[(16, 16)].0;
    let near =
        |found: [u8; 4], wanted: [u8; 3]| assert!((0..3).all(|i| found[i].abs_diff(wanted[i]) <= 2), "{found:?}");
    near(middle(""), [33, 145, 140]);
    near(middle("--color-by heat"), [253, 231, 37]);
    near(middle("--color-by heat --palette gray --range 0,45"), [51; 3]);
    near(middle("--color-by heat --palette gray_r --range 1,729 --color-scale log"), [170; 3]);
    sandbox
        .run("render cloud.ply -o a.png --color-by cold")
        .assert_failed(1, r#"it can be coloured by "heat", "height""#);
    sandbox.run("render cloud.ply -o a.png --palette pink").assert_failed(2, "viridis");

    let wide = sandbox.render(&format!("cloud.ply {FRONT} --point-size 7 --point-shape square"));
    assert_eq!(extent(&wide).map(|[left, _, right, _]| right - left), Some(7));
    assert_eq!(pick(&sandbox, "cloud.ply --color-by heat")["value"], 9.0);
}

#[test]
fn a_volume_is_counted_cut_and_picked() {
    let sandbox = files();
    let report = sandbox.json("inspect ramp.nrrd");
    assert_eq!(json!([report["voxels"], report["splats"], report["bounds"]["max"]]), json!([27, 0, [1.5, 1.5, 1.5]]));
    for (flags, z, value) in [("--level 8.5", 0.2, 10.5), ("--slice z=0.1", -1.2, 20.5)] {
        let hit = pick(&sandbox, &format!("ramp.nrrd {flags}"));
        assert!((hit["position"][2].as_f64().unwrap() - z).abs() < 0.01 && hit["value"] == value, "{hit}");
    }
    let greatest = sandbox.render(&format!("ramp.nrrd {FRONT} --volume-mode maximum --range 0,102.5"));
    assert_eq!(greatest[(16, 16)].0, [51, 51, 51, 255]);
}

#[test]
fn guides_get_room_beside_the_scene_and_are_saved_with_it() {
    let (sandbox, flags) = (files(), "--size 400x300 --slice z --color-bar --scale-bar --axes --eye-dome");
    let figure = sandbox.render(&format!("ramp.nrrd {flags}"));
    assert!(
        extent(&figure).is_some_and(|[left, top, right, bottom]| left > 0
            && top > 0
            && (340..400).contains(&right)
            && bottom < 300)
    );
    sandbox.run(&format!("convert ramp.nrrd {flags} -o saved.json")).succeeded();
    assert!(sandbox.render("saved.json --size 400x300") == figure);
}
