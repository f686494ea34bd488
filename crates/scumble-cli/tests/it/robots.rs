//! Joints, packages, metadata and scalars on the command line.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const ROBOT: &str = r#"<robot name="lift"><link name="base"/>
    <link name="cab"><visual><geometry><mesh filename="package://parts/sail.obj"/></geometry></visual></link>
    <joint name="rise" type="prismatic"><parent link="base"/><child link="cab"/><axis xyz="0 0 1"/><limit upper="2"/></joint>
</robot>"#;

#[test]
fn a_robot_is_posed_by_flags_in_its_own_coordinates() {
    let sandbox = Sandbox::new();
    ["robot", "elsewhere"].iter().for_each(|name| std::fs::create_dir(sandbox.path(name)).unwrap());
    sandbox.write("robot/a.urdf", ROBOT);
    sandbox.write("elsewhere/sail.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    sandbox.run("inspect robot/a.urdf").assert_failed(1, "--package parts=FOLDER");

    let robot = "robot/a.urdf --package parts=elsewhere";
    let report = sandbox.json(&format!("inspect {robot} --joint rise=1.5"));
    assert_eq!((&report["up"], &report["bounds"]["max"]), (&json!("z"), &json!([1.0, 1.0, 1.5])));
    assert_eq!((&report["joints"][0]["value"], &report["joints"][0]["limits"]), (&json!(1.5), &json!([0.0, 2.0])));
    let pick = sandbox
        .run(&format!("pick {robot} --joint rise=3 --eye 0.2,0.2,9 --target 0.2,0.21,0 --at 640,360"))
        .succeeded();
    assert_eq!(pick.stderr, "warning: joint \"rise\" is set to 3, outside its limits of 0 to 2\n");
    let hit = &pick.stdout.parse::<Value>().unwrap()[0];
    assert!((hit["position"][2].as_f64().unwrap() - 3.0).abs() < 1e-4, "{hit}");
    assert_eq!(hit["metadata"], json!({ "robot": "lift", "joint": "rise", "joint_type": "prismatic" }));
    sandbox
        .run(&format!("inspect {robot} --joint raise=1"))
        .assert_failed(2, r#"no joint "raise" that moves; it has "rise""#);

    // The saved file needs no flag.
    sandbox.run(&format!("convert {robot} --joint rise=1.5 -o robot/b.json")).succeeded();
    assert_eq!(sandbox.json("inspect robot/b.json")["joints"], report["joints"]);
}

#[test]
fn a_scan_reports_its_points_and_a_pick_their_scalars() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pcd", "FIELDS x y z class\nPOINTS 2\nDATA ascii\n0 0 0 2\n1 0 0 6\n");
    let report = sandbox.json("inspect a.pcd");
    assert_eq!((&report["points"], &report["tree"][1]["scalars"]), (&json!(2), &json!(["class", "height"])));
    let pick = sandbox.run("pick a.pcd --eye 1,0,3 --target 1,0,0 --at 640,360 --radius 3").succeeded();
    assert_eq!(pick.stdout.parse::<Value>().unwrap()[0]["scalars"], json!({ "class": 6.0, "height": 0.0 }));
}
