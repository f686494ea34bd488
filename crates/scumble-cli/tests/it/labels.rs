//! `scumble pick`, the label flags of `scumble render`, and sequences of frames.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// A translucent pane at z = 1 before two instances of a cube, whose nearer face is at z = 0.5.
fn pane_and_cubes() -> Value {
    json!([
        { "name": "pane", "mesh": "quad", "translation": [0, 0, 1], "material": { "color": [1, 0, 0, 0.3] } },
        { "name": "stack", "class_label": 7, "instance_label": 41, "children": [
            { "mesh": "cube", "scale": [3, 3, 1], "instances": [{ "translation": [0, 0, -2] }, {}] }
        ] }
    ])
}

/// 8 × 8 pixels of half a unit each.
fn flat_scene() -> Sandbox {
    Sandbox::with_scene(json!({ "camera": { "eye": [0, 0, 5], "height": 4 }, "nodes": pane_and_cubes() }))
}

/// The words of a NumPy file with this type and shape.
#[track_caller]
pub fn words(sandbox: &Sandbox, name: &str, descr: &str, shape: &str) -> Vec<u32> {
    let bytes = sandbox.read(name);
    let (header, values) = bytes.split_at(10 + usize::from(bytes[8]));
    let header = String::from_utf8_lossy(header);
    assert!(header.contains(descr) && header.contains(shape), "{header}");
    values.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

fn pick(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.run(&format!("pick a.json --size 8x8 {arguments}")).succeeded().stdout.parse().unwrap()
}

#[test]
fn pick_lists_each_nodes_nearest_hit_from_near_to_far() {
    let sandbox = flat_scene();
    let hits = pick(&sandbox, "--at 4,3");
    let summary = |hit: &Value| json!([hit["name"], hit["position"], hit["instance"], hit["path"]]);
    let expected = [
        json!(["pane", [0.25, 0.25, 1.0], null, ["a.json", "pane"]]),
        json!([null, [0.25, 0.25, 0.5], 1, ["a.json", "stack"]]),
    ];
    assert_eq!(hits.as_array().unwrap().iter().map(summary).collect::<Vec<_>>(), expected);
    assert_eq!([pick(&sandbox, "--at 0,0"), pick(&sandbox, "--at 8,0")], [json!([]), json!([])]);
    assert_eq!(pick(&sandbox, "--at 0,0 --radius 2")[0]["pixel"], json!([1, 1]));
    sandbox.run("pick a.json --at 1.5,2").assert_failed(2, "a column and a row");
}

#[test]
fn render_writes_ids_labels_depth_and_normals() {
    let sandbox = flat_scene();
    sandbox.render(
        "a.json --size 8x8 --ids i.npy --class-labels c.npy --instance-labels o.npy --depth d.npy --normals n.npy",
    );
    let row = |name, descr| words(&sandbox, name, descr, "(8, 8)")[24..32].to_vec();
    assert_eq!(row("i.npy", "<u4"), [0, 2, 2, 1, 1, 2, 2, 0]);
    assert_eq!(row("c.npy", "<u4"), [0, 7, 7, 0, 0, 7, 7, 0]);
    assert_eq!(row("o.npy", "<u4"), [0, 41, 41, 0, 0, 41, 41, 0]);
    assert_eq!(row("d.npy", "<f4")[..4], [f32::INFINITY, 4.5, 4.5, 4.0].map(f32::to_bits));
    assert_eq!(words(&sandbox, "n.npy", "<f4", "(8, 8, 3)")[72..78], [0.0, 0.0, 0.0, 0.0, 0.0, 1.0].map(f32::to_bits));
    let legend = |name| serde_json::from_slice::<Value>(&sandbox.read(name)).unwrap();
    assert_eq!((&legend("i.json")["1"]["name"], &legend("o.json")["41"]["name"]), (&json!("pane"), &json!("stack")));
}

#[test]
fn render_writes_the_labels_of_a_data_set() {
    let sandbox = flat_scene();
    sandbox.render(
        "a.json --size 8x8 --alpha-threshold 0.5 --distance d.png --positions p.npy --albedo albedo.png --coco c.json",
    );
    assert_eq!(image::open(sandbox.path("d.png")).unwrap().into_luma16()[(4, 3)].0, [4500]);
    assert_eq!(words(&sandbox, "p.npy", "<f4", "(8, 8, 3)")[84..87], [0.25, 0.25, 0.5].map(f32::to_bits));
    assert_eq!(sandbox.image("albedo.png")[(4, 3)].0, [255; 4]);
    let coco: Value = serde_json::from_slice(&sandbox.read("c.json")).unwrap();
    assert_eq!(
        [&coco["annotations"][0]["bbox"], &coco["categories"]],
        [&json!([1, 1, 6, 6]), &json!([{ "id": 7, "name": "stack" }])]
    );
    sandbox.run("render a.json --size 8x8 --bop b").assert_failed(1, "BOP needs a perspective camera");
    sandbox.run("render a.json --size 8x8 --fov 60 --bop b").succeeded();
    assert!(
        ["rgb/000000.png", "mask_visib/000000_000000.png", "scene_gt.json"]
            .iter()
            .all(|it| sandbox.path("b").join(it).exists())
    );
}

#[test]
fn flow_leads_to_the_frames_before_and_after() {
    // A quarter of a second, at 32 pixels to 12 units.
    const SLIDE: f32 = 0.25 * 8.0 * 32.0 / 12.0;
    let sandbox = sliding_triangle();
    let flags = "--times 0.25:0.5 --fps 4 --size 64x64 --positions p#.npy --forward-flow f#.npy --backward-flow b#.npy";
    sandbox.run(&format!("render a.gltf --eye 1,0,12 --target 1,0,0 --fov 90 {flags}")).succeeded();
    let numbers = |name, shape| Vec::from_iter(words(&sandbox, name, "<f4", shape).into_iter().map(f32::from_bits));
    let pixel = numbers("p0.npy", "(64, 64, 3)").iter().position(|it| it.is_finite()).unwrap() / 3;
    let [ahead, back] = ["f0.npy", "b0.npy"].map(|name| numbers(name, "(64, 64, 2)")[2 * pixel]);
    assert!((ahead - SLIDE).abs() < 1e-3 && (back + SLIDE).abs() < 1e-3, "{ahead} and {back}");
}

#[test]
fn a_z_up_world_keeps_its_coordinates_in_picks_and_in_a_lidars_points() {
    let sandbox = Sandbox::new();
    sandbox.write("floor.obj", "v -9 -9 1\nv 9 -9 1\nv 9 9 1\nv -9 9 1\nf 1 2 3 4");
    let hits =
        sandbox.run("pick floor.obj --world-up z --size 9x9 --at 4,4").succeeded().stdout.parse::<Value>().unwrap();
    assert!((hits[0]["position"][2].as_f64().unwrap() - 1.0).abs() < 1e-3 && hits[0]["normal"][2] == 1.0, "{hits}");
    let lidar = "--lidar cloud.ply --lidar-rays 3x16 --lidar-elevations -45:45";
    sandbox.run(&format!("render floor.obj --world-up z --eye 0,0,3 --target 5,0,3 {lidar}")).succeeded();
    let bounds = &sandbox.json("inspect cloud.ply --world-up z")["bounds"];
    let corners = ["min", "max"].map(|end| [0, 1, 2].map(|axis| (100.0 * bounds[end][axis].as_f64().unwrap()).round()));
    assert_eq!(corners, [[-200.0, -200.0, 100.0], [200.0, 200.0, 100.0]]);
}

#[test]
fn outputs_never_replace_an_input_or_each_other() {
    let sandbox = flat_scene();
    for (flags, code, message) in [
        ("--ids a.npy", 2, "a.json is an input"),
        ("--ids x.npy --depth x.npy", 2, "two outputs"),
        ("--normals x.png", 2, "must end in .npy"),
        ("--depth x.jpg", 2, "or in .png for 16 bits"),
        ("--coco a.json", 2, "a.json is an input"),
        ("--forward-flow x.npy", 2, "--times"),
        ("--times 0:1", 2, "put ####"),
        ("--frames 0:1", 2, "--times"),
        ("--camera side", 1, "camera \"side\" does not exist (the file has 0)"),
        ("--normals missing/n.npy", 1, "missing/n.npy"),
    ] {
        sandbox.run(&format!("render a.json --size 8x8 -o out.png {flags}")).assert_failed(code, message);
        assert_eq!(sandbox.files(), ["a.json"]);
    }
}

#[test]
fn a_list_of_calibrated_cameras_gives_a_frame_each_at_its_own_size() {
    let camera = |name: &str, distance: u32| {
        json!({
            "name": name,
            "intrinsics": { "fx": 40, "fy": 40, "cx": 2, "cy": 1, "size": [5, 3] },
            "extrinsics": { "rotation": [[1, 0, 0], [0, -1, 0], [0, 0, -1]], "translation": [0, 0, distance] }
        })
    };
    let cameras = [camera("near", 3), camera("middle", 5), camera("far", 9)];
    let sandbox = Sandbox::with_scene(json!({ "cameras": cameras, "nodes": pane_and_cubes() }));
    let outcome = sandbox.run("render a.json --all-cameras --frames 1: --depth d-##.npy").succeeded();
    assert!(outcome.stdout.is_empty() && outcome.stderr.contains("2/2 frames"), "{outcome:?}");
    assert_eq!(sandbox.files(), ["a.json", "d-01.npy", "d-02.npy"]);
    for (name, depth) in [("d-01.npy", 4.0), ("d-02.npy", 8.0)] {
        assert!((f32::from_bits(words(&sandbox, name, "<f4", "(3, 5)")[7]) - depth).abs() < 1e-5);
    }
    sandbox.run("render a.json --camera far --depth far.npy").succeeded();
    assert_eq!(sandbox.read("far.npy"), sandbox.read("d-02.npy"));
    sandbox.run("render a.json --all-cameras --frames 3:9 -o #.png").assert_failed(2, "the last frame is 2");
}

/// A glTF file of one triangle that slides from x = 0 to 8 in a second.
pub fn sliding_triangle() -> Sandbox {
    let numbers: [f32; 17] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 8.0, 0.0, 0.0];
    let accessor = |offset: u32, count: u32, kind: &str| json!({ "bufferView": 0, "byteOffset": 4 * offset, "componentType": 5126, "count": count, "type": kind });
    let gltf = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "a.bin", "byteLength": 68 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 68 }],
        "accessors": [accessor(0, 3, "VEC3"), accessor(9, 2, "SCALAR"), accessor(11, 2, "VEC3")],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "nodes": [{ "mesh": 0 }],
        "scenes": [{ "nodes": [0] }],
        "animations": [{
            "samplers": [{ "input": 1, "output": 2 }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }]
        }]
    });
    let sandbox = Sandbox::new();
    sandbox.write("a.gltf", gltf.to_string());
    sandbox.write("a.bin", numbers.map(f32::to_le_bytes).as_flattened());
    sandbox
}

#[test]
fn a_time_range_stays_in_one_frame_of_view_and_splits_into_equal_files() {
    let sandbox = sliding_triangle();
    let job = "render a.gltf --size 96x48 --times 0:1 --fps 4 --no-legend";
    sandbox.run(&format!("{job} --ids all#.npy")).succeeded();
    sandbox.run(&format!("{job} --ids part#.npy --frames 2:3")).succeeded();
    assert_eq!(sandbox.files(), ["a.bin", "a.gltf", "all0.npy", "all1.npy", "all2.npy", "all3.npy", "part2.npy"]);
    assert_eq!(sandbox.read("part2.npy"), sandbox.read("all2.npy"));
    let leftmost = [0, 1, 2, 3].map(|frame| {
        let ids = words(&sandbox, &format!("all{frame}.npy"), "<u4", "(48, 96)");
        (0..ids.len()).filter(|&i| ids[i] == 1).map(|i| i % 96).min().expect("the triangle is in view")
    });
    assert!(leftmost.is_sorted_by(|a, b| a < b), "{leftmost:?}");
}

#[test]
fn every_camera_of_the_example_sees_every_class() {
    let sandbox = Sandbox::new();
    sandbox.write("table.json", include_str!("../../../../examples/labels/table.json"));
    sandbox.run("render table.json --all-cameras --size 32x24 --class-labels #.npy").succeeded();
    for frame in 0..4 {
        let classes = words(&sandbox, &format!("{frame}.npy"), "<u4", "(24, 32)");
        assert!((0..4).all(|class| classes.contains(&class)), "frame {frame}");
    }
}

#[test]
fn nodes_are_hidden_isolated_and_ghosted_by_name() {
    let sandbox = flat_scene();
    let ids = |flags: &str| -> Vec<Value> {
        pick(&sandbox, &format!("--at 4,3 {flags}")).as_array().unwrap().iter().map(|hit| hit["id"].clone()).collect()
    };
    assert_eq!([ids("--hide stack"), ids("--isolate stack"), ids("--ghost pane")], [[1], [2], [2]]);
    assert_eq!(sandbox.render("a.json --size 8x8 --isolate pane --ghost pane")[(4, 3)][3], 15);
    sandbox.run("pick a.json --at 0,0 --hide roof").assert_failed(2, "no node is named \"roof\"");
}

#[test]
fn the_legend_lists_the_labels_of_single_instances() {
    let instances = json!([{ "translation": [-1, 0, 0] }, { "translation": [1, 0, 0], "instance_label": 9 }]);
    let nodes = json!([{ "name": "bolts", "mesh": "quad", "instance_label": 3, "instances": instances }]);
    let sandbox = Sandbox::with_scene(json!({ "camera": { "eye": [0, 0, 5], "height": 4 }, "nodes": nodes }));
    sandbox.render("a.json --size 8x8 --instance-labels o.npy");
    assert_eq!(words(&sandbox, "o.npy", "<u4", "(8, 8)")[24..32], [0, 3, 3, 0, 0, 9, 9, 0]);
    let legend: Value = serde_json::from_slice(&sandbox.read("o.json")).unwrap();
    assert_eq!(["3", "9"].map(|label| &legend[label]["name"]), ["bolts"; 2]);
}
