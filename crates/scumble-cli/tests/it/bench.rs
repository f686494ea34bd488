//! `scumble bench`. Times vary, so only their presence is checked.

use crate::sandbox::Sandbox;

#[test]
fn assemble_draws_every_instance_and_reports_both_times() {
    let report = Sandbox::new().json("bench assemble --count 50000 --transparent 0 --frames 2 --threads 2");
    assert_eq!(["drawn", "draws", "threads"].map(|key| &report[key]), [50_000, 64 * 16, 2]);
    assert!(["ns_per_instance", "copy_ns_per_instance"].iter().all(|key| report[key].as_f64().unwrap() > 0.0));
}

#[test]
fn pick_gets_its_answers_and_reports_what_they_cost() {
    let report = Sandbox::new().json("bench pick --count 200 --scale 60 --warmup 2 --frames 2");
    assert!(report["hits"].as_u64() > Some(0) && report["answered_within_frames"].as_u64() <= Some(2), "{report}");
    let times = ["frame_ms", "frame_without_pick_ms", "blocking_pick_ms", "labelled_frames_per_second"];
    assert!(times.iter().all(|key| report[key].as_f64().unwrap() > 0.0));
}

#[test]
fn cubes_take_one_draw_and_one_more_for_all_that_blend() {
    let report = Sandbox::new().json("bench cubes --count 2000 --moving 0.5 --transparent 0.1 --warmup 0 --frames 1");
    assert_eq!(report["draws"], 2);
    assert!(report["adapter"].is_string() && report["covered_pixels"].as_u64() > Some(5000), "{report}");
    assert!(["frame_ms", "first_frame_ms"].iter().all(|key| report[key].as_f64().unwrap() > 0.0));
}

#[test]
fn points_lines_and_particles_are_each_one_draw_that_covers_pixels() {
    for benchmark in ["points", "cloud", "splats", "volume", "volume --mode surface", "lines", "particles --supplied"] {
        let report = Sandbox::new().json(&format!("bench {benchmark} --count 250 --frames 1 --warmup 0"));
        assert_eq!(report["draws"], 1);
        assert!(report["covered_pixels"].as_u64().unwrap() > 250 && report["frame_ms"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn the_shape_benchmarks_draw_something_in_one_draw() {
    for benchmark in ["sdf --count 100", "csg --count 10"] {
        let report = Sandbox::new().json(&format!("bench {benchmark} --frames 1 --warmup 0"));
        assert!(report["draws"] == 1 && report["covered_pixels"].as_u64().unwrap() > 1000, "{report}");
    }
}

#[test]
fn edit_times_the_cases_that_are_asked_for() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("bench edit --count 100 --only mixed --only append --frames 1 --warmup 0 --msaa 1");
    for case in ["mixed_1000", "append_points"] {
        assert!(report[case]["added_ms"].is_number() && report[case]["uploaded_bytes"].as_u64() > Some(0), "{report}");
    }
    assert!(report["reparent"].is_null());
    sandbox.run("bench edit --only nothing").assert_failed(2, "no case has such a name");
}

#[test]
fn the_scenes_of_geometry_are_each_one_draw_that_covers_pixels() {
    let scenes =
        ["inside --count 3000", "plant --count 40", "scan --count 5000", "forest --count 60", "textures --count 40"];
    for scene in scenes {
        let report = Sandbox::new().json(&format!("bench {scene} --frames 1 --warmup 0 --msaa 1 --unlit"));
        assert!(report["draws"] == 1 && report["covered_pixels"].as_u64() > Some(3000), "{scene}: {report}");
    }
}

#[test]
fn worlds_are_one_draw_in_which_every_part_shows() {
    for flags in ["", "--shadows --read-back"] {
        let report = Sandbox::new().json(&format!("bench worlds --count 3 --side 64 --frames 1 --warmup 1 {flags}"));
        assert_eq!([&report["draws"], &report["distinct_ids"]], [1, 32]);
        assert!(report["views_per_second"].as_f64() > Some(0.0));
    }
}
