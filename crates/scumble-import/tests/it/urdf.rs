//! Robots.

use std::f64::consts::FRAC_PI_2;

use scumble_import::{ErrorKind, Options};
use scumble_scene::{Color, TextureSlot, UpAxis};

use crate::fixture::*;

const ROBOT: &str = include_str!("corpus/everything.urdf");
const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

fn with_mesh(reference: &str) -> String {
    let visual = format!(r#"<geometry><mesh filename="{reference}" scale="2 2 2"/></geometry>"#);
    let material = r#"<material name="blue"><color rgba="0 0 1 1"/></material>"#;
    format!(r#"<robot name="r"><link name="a"><visual>{visual}{material}</visual></link></robot>"#)
}

#[test]
fn links_are_named_nodes_that_every_kind_of_joint_moves() {
    let mut loaded = load_upright("a.urdf", ROBOT).unwrap();
    assert_eq!((loaded.scene.up(), loaded.warnings()), (UpAxis::Z, vec![]));
    loaded.assert_at("Hand ü", [0.0, 0.0, 3.0]);
    // The arm's X is the world's Y, and a mimic has its offset from the start.
    loaded.assert_at("right", [0.0, 0.25, 3.0]);

    let robot = loaded.imported.robots[0].clone();
    let free = Vec::from_iter(robot.free_joints().map(|joint| joint.name.as_str()));
    assert_eq!(free[..6], ["shoulder", "grip", "spin", "glide/x", "glide/y", "glide/theta"]);
    let limits = ["shoulder", "grip", "spin"].map(|name| robot.joint(name).unwrap().limits);
    assert_eq!(limits, [Some([-2.0, 2.0]), Some([0.0, 0.5]), None]);

    let values = [FRAC_PI_2, 0.5, 0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 0.1, 0.2, 0.3];
    robot.set_joints(&mut loaded.scene, &values).unwrap();
    loaded.assert_at("Hand ü", [0.0, 2.0, 1.0]);
    loaded.assert_at("left", [0.0, 2.0, 0.5]);
    loaded.assert_at("right", [0.0, 2.0, 1.25]);
    loaded.assert_at("puck", [1.0, 2.0, 0.0]);
    loaded.assert_at("drone", [4.0, 5.0, 6.0]);
    assert!((robot.joint("shoulder").unwrap().value(&loaded.scene).unwrap() - FRAC_PI_2).abs() < 1e-6);
    let error = robot.set_joint(&mut loaded.scene, "follow", 0.0).unwrap_err();
    assert!(error.to_string().ends_with(r#"it mimics "grip"; set that one"#), "{error}");
}

#[test]
fn visual_or_collision_shapes_have_their_sizes_and_materials() {
    let loaded = load_upright("a.urdf", ROBOT).unwrap();
    loaded.assert_bounds([-1.0, -2.0, 0.0], [1.0, 2.0, 3.2]);
    let material = |name| loaded.scene.material(loaded.part(name).material).unwrap();
    assert_eq!(material("base visual").color, Color::rgba(1.0, 0.0, 0.0, 0.5));
    assert!(material("tube").textures.contains_key(&TextureSlot::Color));

    let options = Options::new().collision(true);
    load_with(|scene| options.load_bytes(scene, "a.urdf", ROBOT.as_bytes()))
        .unwrap()
        .assert_bounds([-3.0; 3], [3.0; 3]);
}

#[test]
fn a_package_is_found_above_the_file_or_where_it_is_said_to_be() {
    let folder = Folder::new();
    folder
        .write("download/package.xml", "<package><name>arm</name></package>")
        .write("download/meshes/a b.obj", TRIANGLE);
    folder.write("hand/tip.obj", TRIANGLE).write("download/urdf/other.urdf", with_mesh("package://hand/tip.obj"));
    for reference in
        ["package://arm/meshes/a%20b.obj", "../meshes/a b.obj", "$(find arm)/meshes/a b.obj", "meshes/a b.obj"]
    {
        let loaded = folder.write("download/urdf/a.urdf", with_mesh(reference)).load("download/urdf/a.urdf").unwrap();
        assert_eq!(loaded.scene.material(loaded.part("a visual").material).unwrap().color, Color::rgb(0.0, 0.0, 1.0));
        // It is stood along the scene's Y.
        loaded.assert_bounds([0.0, 0.0, -2.0], [2.0, 0.0, 0.0]);
    }
    assert_fault(folder.load("download/urdf/other.urdf"), ErrorKind::NotFound, "--package hand=FOLDER");
    let options = Options::new().package("hand", folder.path("hand"));
    load_with(|scene| options.load(scene, folder.path("download/urdf/other.urdf"))).unwrap().part("a visual");

    folder.write("download/urdf/a.urdf", with_mesh("../../hand/tip.obj"));
    assert_fault(folder.load("download/urdf/a.urdf"), ErrorKind::Refused, "lies outside");
    folder.write("download/urdf/a.urdf", with_mesh("package://arm/../hand/tip.obj"));
    assert_fault(folder.load("download/urdf/a.urdf"), ErrorKind::NotFound, "not found");
}

#[test]
fn a_collada_mesh_keeps_its_unit_and_its_materials_but_not_its_axis() {
    let folder = Folder::new();
    folder.write("a.dae", include_str!("corpus/everything.dae").replace("Z_UP", "Y_UP"));
    folder.write("dots.png", png([1; 4])).write("a.urdf", with_mesh("a.dae"));
    let loaded = load_with(|scene| Options::new().adopt_up(true).load(scene, folder.path("a.urdf"))).unwrap();
    loaded.assert_bounds([0.0; 3], [10.0, 8.0, 5.0]);
    assert_eq!(loaded.scene.material(loaded.part("a visual").material).unwrap().name.as_deref(), Some("dotted"));
}

#[test]
fn what_is_wrong_with_a_robot_is_named() {
    let changed = |old, new| load_upright("a.urdf", ROBOT.replace(old, new));
    assert_fault(
        changed("0 0 0.5", "0 0 ${height}"),
        ErrorKind::UnknownFormat,
        "expand it with `xacro a.urdf > expanded-a.urdf`",
    );
    let with_macro = ROBOT.replace("<link name=\"left\"/>", "<xacro:finger/>");
    assert_fault(
        load_upright("arm.urdf.xacro", with_macro),
        ErrorKind::UnknownFormat,
        "`xacro arm.urdf.xacro > arm.urdf`",
    );
    assert_fault(
        changed(r#"<child link="arm"/>"#, r#"<child link="am"/>"#),
        ErrorKind::Invalid,
        r#"its child "am" is no link"#,
    );
    assert_fault(
        changed(r#"<child link="wheel"/>"#, r#"<child link="arm"/>"#),
        ErrorKind::Invalid,
        "child of two joints",
    );
    assert_fault(changed(r#""base"/><child link="arm""#, r#""left"/><child link="arm""#), ErrorKind::Cycle, "cycle");
    assert_fault(changed("2 4 1", "2 4"), ErrorKind::Invalid, "line 7");
    assert_fault(load_upright("a.urdf", &ROBOT[..500]), ErrorKind::Truncated, "cut short");
}
